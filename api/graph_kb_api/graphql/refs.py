"""Names for the types that refer to one another across modules. For annotations only."""

from typing import TYPE_CHECKING, Annotated

import strawberry

if TYPE_CHECKING:
    from graph_kb_api.graphql.actions import Action
    from graph_kb_api.graphql.changes import ClaimChange, ClaimEvent
    from graph_kb_api.graphql.citations import Citation, Mention
    from graph_kb_api.graphql.claims import Claim
    from graph_kb_api.graphql.clusters import Cluster
    from graph_kb_api.graphql.evidence import Evidence
    from graph_kb_api.graphql.log import Revision
else:
    Action = Annotated["Action", strawberry.lazy(".actions")]
    Citation = Annotated["Citation", strawberry.lazy(".citations")]
    Claim = Annotated["Claim", strawberry.lazy(".claims")]
    ClaimChange = Annotated["ClaimChange", strawberry.lazy(".changes")]
    ClaimEvent = Annotated["ClaimEvent", strawberry.lazy(".changes")]
    Cluster = Annotated["Cluster", strawberry.lazy(".clusters")]
    Evidence = Annotated["Evidence", strawberry.lazy(".evidence")]
    Mention = Annotated["Mention", strawberry.lazy(".citations")]
    Revision = Annotated["Revision", strawberry.lazy(".log")]

__all__ = [
    "Action",
    "Citation",
    "Claim",
    "ClaimChange",
    "ClaimEvent",
    "Cluster",
    "Evidence",
    "Mention",
    "Revision",
]
