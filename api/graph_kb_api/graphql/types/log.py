"""Revisions, and the policy in force."""

from datetime import datetime

import strawberry

from graph_kb import Snapshot
from graph_kb.model import log, policy
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types.fields import about, field, read
from graph_kb_api.graphql.types.nodes import Actor, Node
from graph_kb_api.graphql.types.paging import Connection, Paged


@strawberry.type(description="One accepted batch, and one link of the hash chain.")
class Revision:
    scope: strawberry.Private[Scope]
    header: strawberry.Private[log.Revision]

    number: int = read("header.number", "Revisions count up from 1.")
    time: datetime = read("header.time", "When it was committed.")
    actor: Actor = read("header.actor", "Who submitted it.")
    dataset: str | None = read("header.dataset", "The name that its writer gave the batch.")
    hash: str = read("header.hash", "SHA-256 over its header and its records' digests.")
    previous_hash: str = read("header.previous", "The hash of the revision before.")

    @field("The records that it added, in order.")
    async def records(self, page: Paged) -> Connection[Node]:
        ids = await self.scope.loader(Snapshot.added_in).load(self.header.number)
        return page.in_order(ids or (), self.scope.nodes)

    @field("The revision before.")
    async def previous(self) -> "Revision | None":
        return await revision_in(self.scope, self.header.number - 1)

    @field("The revision after, unless this is the one being read.")
    async def next(self) -> "Revision | None":
        return await revision_in(self.scope, self.header.number + 1)


async def revision_in(scope: Scope, number: int) -> Revision | None:
    header = await scope.loader(Snapshot.revisions).load(number)
    return Revision(scope=scope, header=header) if header else None


@strawberry.type(description="How long a kind of claim lasts without new support.")
class HalfLife:
    kind: str = about("The kind of claim.")
    days: int | None = about("Null for never.")


@strawberry.type(description="The thresholds that verdicts depend on.")
class Policy:
    values: strawberry.Private[policy.Policy]

    version: int = about("The revision that last changed it; 0 for the defaults.")
    corroborate_at: int = read("values.corroborate_at", "The lines that corroborate a claim.")
    promote_at: int = read("values.promote_at", "The lines that make a candidate active.")
    min_strength: float = read("values.min_strength", "A weaker citation is not live.")
    verbatim_words: int = read("values.verbatim_words", "A shared run this long is one origin.")
    require_verified_quotes: bool = read(
        "values.require_verified_quotes", "Whether only verified quotes count."
    )
    likenesses: list[policy.LikenessKind] = read("values.likenesses", "The kinds that are sought.")
    copy_share: float = read(
        "values.copy_share", "The share of a text's wording that makes a COPY."
    )
    count_ai_citations: bool = read(
        "values.count_ai_citations", "Whether a stance that an AI chose counts unchecked."
    )
    max_parents: int = read("values.max_parents", "The most parents that evidence may have.")
    packing_steps: int = read("values.packing_steps", "The search budget for an exact count.")
    single_valued: list[str] = read("values.single_valued", "Predicates with one object at a time.")
    default_kind: str = read("values.default_kind", "The kind of a claim that names none.")

    @field("The age at which `maintain` archives; null for never.")
    def candidate_days(self) -> int | None:
        return _days(self.values.candidate_days)

    @field("Every kind of claim, with its half-life.")
    def half_lives(self) -> list[HalfLife]:
        lives = self.values.half_life_days.items()
        return [HalfLife(kind=kind, days=_days(days)) for kind, days in lives]


def _days(days: int | str) -> int | None:
    return days if isinstance(days, int) else None
