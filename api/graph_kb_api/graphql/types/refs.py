"""Names for the types that refer to one another across modules. For annotations only."""

from typing import TYPE_CHECKING, Annotated

import strawberry

if TYPE_CHECKING:
    from graph_kb_api.graphql.types.actions import Action
    from graph_kb_api.graphql.types.changes import ClaimEvent
    from graph_kb_api.graphql.types.citations import Citation, Mention
    from graph_kb_api.graphql.types.claims import Claim
    from graph_kb_api.graphql.types.clusters import Cluster
    from graph_kb_api.graphql.types.documents import Source
    from graph_kb_api.graphql.types.evidence import Evidence
    from graph_kb_api.graphql.types.log import Revision
else:
    Action = Annotated["Action", strawberry.lazy(".actions")]
    Citation = Annotated["Citation", strawberry.lazy(".citations")]
    Claim = Annotated["Claim", strawberry.lazy(".claims")]
    ClaimEvent = Annotated["ClaimEvent", strawberry.lazy(".changes")]
    Cluster = Annotated["Cluster", strawberry.lazy(".clusters")]
    Evidence = Annotated["Evidence", strawberry.lazy(".evidence")]
    Mention = Annotated["Mention", strawberry.lazy(".citations")]
    Revision = Annotated["Revision", strawberry.lazy(".log")]
    Source = Annotated["Source", strawberry.lazy(".documents")]

__all__ = [
    "Action",
    "Citation",
    "Claim",
    "ClaimEvent",
    "Cluster",
    "Evidence",
    "Mention",
    "Revision",
    "Source",
]
