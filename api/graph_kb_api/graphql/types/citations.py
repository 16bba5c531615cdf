"""What evidence says about a claim, whether it counts, and the table row that it came from."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto
from typing import cast

import strawberry

from graph_kb import Snapshot, Standing, results
from graph_kb.model.counts import Counts
from graph_kb.model.scalars import normal_id
from graph_kb.presentation.count_wording import doubts_sentence
from graph_kb.results import ExplainedCitation, Side, StudyCount
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import enums, refs
from graph_kb_api.graphql.types.evidence import Evidence
from graph_kb_api.graphql.types.fields import about, field, load, read, record_at
from graph_kb_api.graphql.types.likenesses import Likeness, page_of_likenesses
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import Connection, Found, Key, Paged, each, read_position

_STANDING_RANKS = {standing: rank for rank, standing in enumerate(Standing)}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# After any date in microseconds, whichever way the dates run.
_UNDATED = 2**61


@strawberry.enum(
    description="STANDING puts counted ones first. NEWEST and OLDEST go by `Citation.date`, with "
    "undated ones last. STRONGEST goes by `strength`."
)
class CitationOrder(StrEnum):
    STANDING = auto()
    NEWEST = auto()
    OLDEST = auto()
    STRONGEST = auto()

    def key(self, explained: ExplainedCitation) -> Key:
        citation = explained.citation
        if self is CitationOrder.STANDING:
            return _STANDING_RANKS[explained.standing], citation.evidence, citation.id
        return self.value, self._rank(explained), citation.id

    def _rank(self, explained: ExplainedCitation) -> int:
        if self is CitationOrder.STRONGEST:
            return -round(explained.citation.strength * 2**53)
        if explained.date is None:
            return _UNDATED
        since_epoch = (explained.date - _EPOCH) // timedelta(microseconds=1)
        return since_epoch if self is CitationOrder.OLDEST else -since_epoch

    def check_cursor(self, after: str | None) -> None:
        """Refuses a cursor of another order. Paging checks one for STANDING, by its shape."""
        if self is not CitationOrder.STANDING:
            read_position(after, self)


@strawberry.input(description="Every condition given must hold. A list matches any of its items.")
class CitationFilter:
    sources: list[strawberry.ID] | None = about("Its evidence has such a source.", default=None)
    documents: list[strawberry.ID] | None = about("It quotes such a document.", default=None)
    since: datetime | None = about("Its `date` is this or later.", default=None)
    before: datetime | None = about("Its `date` is earlier than this.", default=None)
    min_strength: float | None = about("Its `strength` is at least this.", default=None)
    written_by_ai: bool | None = about("An AI wrote the citation, or not.", default=None)

    def __post_init__(self) -> None:
        self._sources, self._documents = (
            None if ids is None else set(map(normal_id, ids))
            for ids in (self.sources, self.documents)
        )

    def keeps(self, explained: ExplainedCitation) -> bool:
        date = explained.date
        return (
            (self._sources is None or not self._sources.isdisjoint(explained.sources))
            and (self._documents is None or explained.document in self._documents)
            and (self.since is None or (date is not None and date >= self.since))
            and (self.before is None or (date is not None and date < self.before))
            and (self.min_strength is None or explained.citation.strength >= self.min_strength)
            and self.written_by_ai in (None, explained.written_by_ai)
        )


@strawberry.type(description="Something that a line of evidence rests on.")
class Origin(Found[results.Origin]):
    kind: str = read(
        "found.kind", "evidence, source, document, identifier, text, study, context or wording."
    )
    value: str = read("found.value", "An id, a text's hash, a context or a run of words.")
    label: str = read("found.label", "In words, such as `the source Reuters`.")

    @field("The evidence, source or document, where it is one.")
    async def node(self) -> Node | None:
        is_record = self.found.kind in ("evidence", "source", "document")
        return cast(Node | None, await self.scope.node(self.found.value if is_record else None))


@strawberry.interface(description="A record that ties a piece of evidence to a claim.")
class Attachment(Node):
    stance: enums.Stance = read("record.stance", "Which side it takes.")
    strength: float = read("record.strength", "From 0 to 1.")
    evidence: Evidence = record_at("record.evidence", "The evidence.")
    claim: refs.Claim = record_at("record.claim", "The claim.")


@strawberry.type(description="A neutral citation. It has no standing, and never counts.")
class Mention(Attachment):
    pass


@strawberry.type(description="Evidence for or against a claim.")
class Citation(Attachment):
    known: strawberry.Private[ExplainedCitation | None] = None
    standing: Standing = load("explained.standing", "Whether it counts, or else why not.")
    reason: str = load("explained.reason", "Its standing, in a sentence.")
    date: datetime | None = load(
        "explained.date", "When its evidence was observed, or else when its document was published."
    )
    cause: Node | None = record_at(
        "explained.cause", "The record that keeps it from being eligible."
    )

    @property
    async def explained(self) -> ExplainedCitation:
        if self.known is None:
            by_id = await self.scope.loader(_explained_citations).load(self.record.claim)
            self.known = by_id[self.record.id]
        return self.known

    @field("For SHARED_ORIGIN: the counted citation whose line it is in.")
    async def overlaps(self) -> "Citation | None":
        counted = (await self.explained).overlaps
        return Citation(scope=self.scope, record=counted) if counted else None

    @field("For SHARED_ORIGIN: what it shares with that one.")
    async def shared_origins(self, page: Paged) -> Connection[Origin]:
        return page.in_order((await self.explained).shared_origins, Origin.each(self.scope))

    @field("For SHARED_ORIGIN with nothing recorded in common: how it is alike to that one.")
    async def likenesses(self, page: Paged) -> Connection[Likeness]:
        return page_of_likenesses(self.scope, (await self.explained).likenesses, page)


@strawberry.type(description="A table, or a cited bibliography, that was imported.")
class Dataset(Node):
    name: str | None = read("record.name", "Its name, which is its file's unless one was given.")


@strawberry.type(description="One reading of a data set's row.")
class DatasetRow(Node):
    key: str | None = read("record.key", "What its key column says.")
    citation: Citation = record_at("record.citation", "The citation that it gave.")


@strawberry.type(description="The numbers of citations and of independent lines.")
class Tally:
    counts: strawberry.Private[Counts]

    citation_count: int = read("counts.citations", "Every citation ever made.")
    report_count: int = read("counts.reports", "Those not themselves retracted or succeeded.")
    live_count: int = read("counts.live", "Those not retracted, outdated, tainted or weak.")
    independent_count: int = read(
        "counts.independent",
        "The most eligible citations that share no origin, pair by pair. A side whose only lines "
        "are untraced has one.",
    )
    independent_at_most: int = read(
        "counts.independent_at_most",
        "The count if every open likeness were a coincidence, and every doubtful citation sound.",
    )
    untraced_count: int = read("counts.untraced", "The reports that do not say what they rest on.")
    authorless_count: int = read(
        "counts.authorless", "The reports that name a study, and no author."
    )
    notice_pending_count: int = read(
        "counts.notice_pending", "The reports whose retraction notice awaits a curator."
    )
    unchecked_count: int = read(
        "counts.unchecked", "The reports whose stance only an AI has judged."
    )
    exact: bool = read("counts.exact", "If false, `independentCount` is a lower bound.")

    @field('Such as "At least 1 line. 12 reports do not say what they rest on." Null without any.')
    def doubts(self) -> str | None:
        return doubts_sentence(self.counts) or None


@strawberry.type(description="One side of a claim: its counts, and the citations behind them.")
class Corroboration(Tally):
    scope: strawberry.Private[Scope]
    claim: strawberry.Private[str]
    supporting: strawberry.Private[bool]

    async def _side(self) -> Side:
        whole = await self.scope.explanation(self.claim)
        return whole.support if self.supporting else whole.refutation

    async def _studies(self) -> StudyCount:
        whole = await self.scope.loader(Snapshot.studies_of).load(self.claim)
        return whole.support if self.supporting else whole.refutation

    @field("`independentCount` without authors and outlets, and with each `STUDY` likeness as one.")
    async def study_count(self) -> int:
        return (await self._studies()).count

    @field("The studies if every open likeness were a coincidence, and every doubt unfounded.")
    async def studies_at_most(self) -> int:
        return (await self._studies()).at_most

    @field("`standing: [COUNTED]` gives the witness. A filter picks rows, and counts nothing anew.")
    async def citations(
        self,
        page: Paged,
        standing: list[Standing] | None = None,
        filter: CitationFilter | None = None,
        order_by: CitationOrder = CitationOrder.STANDING,
    ) -> Connection[Citation]:
        order_by.check_cursor(page.after)
        side = await self._side()
        kept = [
            c
            for c in (*side.citations, *side.taken_back)
            if (standing is None or c.standing in standing) and (not filter or filter.keeps(c))
        ]
        build = each(lambda c: Citation(scope=self.scope, record=c.citation, known=c))
        return page.of(kept, order_by.key, build)

    @field("The origins of every eligible line: lose one, and all fall.")
    async def linchpins(self, page: Paged) -> Connection[Origin]:
        return page.in_order((await self._side()).linchpins, Origin.each(self.scope))


def _explained_citations(
    snapshot: Snapshot, claims: list[str]
) -> dict[str, dict[str, ExplainedCitation]]:
    return {
        id: {
            each.citation.id: each
            for side in (whole.support, whole.refutation)
            for each in (*side.citations, *side.repeats, *side.taken_back)
        }
        for id, whole in snapshot.explanations(claims).items()
    }
