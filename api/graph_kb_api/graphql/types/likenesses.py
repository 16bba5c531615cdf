"""Records that are probably one origin."""

from collections.abc import Sequence

import strawberry

from graph_kb import results
from graph_kb.results import LikenessKind
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import refs
from graph_kb_api.graphql.types.fields import read, records_at
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import Connection, Found, Page, page_at


@strawberry.type(
    description="A pair or a group that counts as one origin until a curator settles it."
)
class Likeness(Found[results.Likeness]):
    kind: LikenessKind = read("found.kind", "How they are alike.")
    reason: str = read("found.reason", "What matched, in a sentence.")
    gain: int = read("found.gain", "The lines that `claims` gain if it alone is a coincidence.")
    study_score: int | None = read(
        "found.study_score",
        "Only for papers that share authors, which bears on `studyCount` alone: from 0 to 100, "
        "higher if they are likelier to be one study.",
    )
    profiles: list[str] = read(
        "found.profiles", "For each member, what helps to judge it. Empty under a citation."
    )
    members: list[Node] = records_at(
        "found.members",
        "Sources, documents or evidence that has none: two, or a group's ten or more.",
    )
    group: str | None = read("found.group", "Only for a group: a key for what its members share.")
    claims: Connection[refs.Claim] = page_at(
        "found.claims", "The claims whose range it helps to hold open. Empty under a citation."
    )


def page_of_likenesses(
    scope: Scope, found: Sequence[results.Likeness], page: Page
) -> Connection[Likeness]:
    return page.of(found, results.Likeness.position, Likeness.each(scope))
