"""Every read, as thin calls into the engine. A snapshot answers them all at one revision.

A method imports its own part of the engine, so that a program loads only what it uses.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from graph_kb.analysis.attributes import check_attributes, for_stores
from graph_kb.analysis.claims import AssessedClaim, claim_table, read_claims, with_records
from graph_kb.analysis.lineage import Direction, Lineage, trace_claim, trace_lineages
from graph_kb.errors import NotFoundError, check_choice, check_not_negative
from graph_kb.grounding.packs import DEFAULT_BUDGET, ContextPack
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import standing_edges
from graph_kb.model.graph import EDGE_TYPES, Edge, EdgeType, Heading
from graph_kb.model.log import Revision
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.model.scalars import id_list, normal_id
from graph_kb.model.selection import (
    DEFAULT_LINKS,
    ClaimFilter,
    ClaimOrder,
    ClusterLink,
    ClusterOrder,
    SearchOrder,
    TaskKind,
)
from graph_kb.presentation.table import Listing, Table

if TYPE_CHECKING:
    import networkx

    from graph_kb.analysis.annotations import Annotations
    from graph_kb.analysis.assumptions import Assumptions
    from graph_kb.analysis.clusters import Cluster
    from graph_kb.analysis.conflicts import Conflict
    from graph_kb.analysis.decisions.log import DecisionGroup
    from graph_kb.analysis.dependents import Dependents
    from graph_kb.analysis.details import RecordDetails
    from graph_kb.analysis.explanation import Explanation
    from graph_kb.analysis.groups import ClaimGroups
    from graph_kb.analysis.history import Event
    from graph_kb.analysis.impact import Impact
    from graph_kb.analysis.likenesses import Likeness
    from graph_kb.analysis.pivots import Pivots
    from graph_kb.analysis.proposals import Proposal
    from graph_kb.analysis.provenance import Provenance
    from graph_kb.analysis.published import Published
    from graph_kb.analysis.questions.after_retraction import AfterRetraction
    from graph_kb.analysis.questions.breakdown import Breakdown
    from graph_kb.analysis.questions.flow import CitationFlow
    from graph_kb.analysis.questions.fragility import Fragility
    from graph_kb.analysis.questions.influence import Influence
    from graph_kb.analysis.questions.overlap import Overlap
    from graph_kb.analysis.questions.reports import Reports
    from graph_kb.analysis.questions.timeline import Timeline
    from graph_kb.analysis.queue import Task
    from graph_kb.analysis.studies import Studies
    from graph_kb.analysis.suggestions import Suggestion, SuggestionKind
    from graph_kb.analysis.turns import Turn
    from graph_kb.analysis.unchecked import UncheckedStance
    from graph_kb.analysis.usage import Usage
    from graph_kb.grounding.comparer import ClaimComparer
    from graph_kb.grounding.entailment import EntailmentModel
    from graph_kb.grounding.finding import FoundPassage
    from graph_kb.grounding.search import Hit
    from graph_kb.grounding.search_all import Matches
    from graph_kb.grounding.trace import Trace
    from graph_kb.publishing.figures.figure import Figure
    from graph_kb.publishing.report.evidence_report import EvidenceReport
    from graph_kb.tracing.results import Clue, Tracing

_T = TypeVar("_T")
_ANY_CLAIM = ClaimFilter()


def _one(context: ReadContext, id: str, type: str | None, found: Mapping[str, _T]) -> _T:
    if not found:
        context.require(id, type)
        raise NotFoundError(id)
    return found[normal_id(id)]


def _bounded(limit: int | None) -> int | None:
    check_not_negative(limit, "A limit")
    return limit and min(limit, 2**31 - 1)


class Reads(ABC):
    """The questions that both a knowledge base and a snapshot of one answer.

    A singular method raises `NotFoundError`; its plural leaves unknown ids out.
    """

    @abstractmethod
    def _context(self) -> ReadContext:
        """What to read. Call it once for each answer, so that an answer has one revision."""

    @property
    def revision(self) -> int:
        """The number of the revision that is read; 0 for an empty store."""
        return self._context().view.revision

    @property
    def policy(self) -> Policy:
        """The policy in force."""
        return self._context().policy

    @property
    def policy_version(self) -> int:
        """The revision that last changed the policy; 0 for the defaults."""
        return self._context().policy_version

    @property
    def needs_upgrade(self) -> bool:
        """Whether an earlier release's store was opened as it is. Counts are today's either way."""
        return not self._context().store.is_current()

    def claim(self, id: str) -> AssessedClaim:
        """A claim with its states and counts."""
        context = self._context()
        return _one(context, id, "claim", read_claims(context, id_list(id)))

    def claims(
        self,
        where: ClaimFilter = _ANY_CLAIM,
        *,
        order: ClaimOrder = ClaimOrder.ID,
        after: tuple[int, str] | None = None,
        limit: int | None = None,
    ) -> Listing[AssessedClaim]:
        """The matching claims. `after` is the `position` of the last one on the page before."""
        context = self._context()
        found = context.view.find_claims(
            for_stores(context, where), context.now, ClaimOrder(order), after, _bounded(limit)
        )
        return Listing(with_records(context, found).values(), claim_table)

    def count_claims(self, where: ClaimFilter = _ANY_CLAIM) -> int:
        """The number of claims that match."""
        context = self._context()
        return context.view.count_claims(for_stores(context, where), context.now)

    def group_claims(
        self,
        by: str,
        where: ClaimFilter = _ANY_CLAIM,
        *,
        link_by: Collection[ClusterLink] = DEFAULT_LINKS,
    ) -> ClaimGroups:
        """The claims, disputes and clusters within each value of an attribute, such as an event."""
        from graph_kb.analysis.groups import group_claims

        context = self._context()
        return group_claims(context, by, where, set(map(ClusterLink, link_by)))

    def check_attributes(self, names: Iterable[str]) -> None:
        """Raise an `InputError` if one of these is an attribute of no claim and of no report."""
        check_attributes(self._context(), names)

    def published(
        self,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        where: ClaimFilter = _ANY_CLAIM,
    ) -> Published:
        """The reports whose own dates lie between these two, by claim. Both ends are included.

        An `until` such as "2014-10" or "2014-10-26" takes in all of that month or day, in UTC.
        """
        from graph_kb.analysis.published import published_between

        context = self._context()
        return published_between(context, since, until, where)

    def explain(self, id: str) -> Explanation:
        """Why a claim counts as it does: a reason for each state and for each citation."""
        from graph_kb.analysis.explanation import explain

        context = self._context()
        return _one(context, id, "claim", explain(context, id_list(id)))

    def explanations(self, ids: Iterable[str]) -> dict[str, Explanation]:
        """`explain` for several claims, by id."""
        from graph_kb.analysis.explanation import explain

        return explain(self._context(), id_list(ids))

    def studies(self, claim: str) -> Studies:
        """How many studies stand on each side of a claim, and which are on both."""
        from graph_kb.analysis.studies import studies_of

        context = self._context()
        return _one(context, claim, "claim", studies_of(context, id_list(claim)))

    def studies_of(self, claims: Iterable[str]) -> dict[str, Studies]:
        """`studies` for several claims, by id."""
        from graph_kb.analysis.studies import studies_of

        return studies_of(self._context(), id_list(claims))

    def reports(self, claim: str, *, count: str = "lines") -> Reports:
        """One row for each of a claim's reports, and the independent lines that they form.

        Here and in the timeline, breakdown, figures and report, `count` is "lines" or "studies".
        """
        from graph_kb.analysis.questions.reports import list_reports
        from graph_kb.analysis.questions.subsets import ClaimReports

        return list_reports(ClaimReports.load(self._context(), claim, count))

    def sources(self, claim: str) -> Table:
        """One row for each source that a claim's reports come from or rest on."""
        from graph_kb.analysis.questions.sources import source_table
        from graph_kb.analysis.questions.subsets import ClaimReports

        return source_table(ClaimReports.load(self._context(), claim))

    def timeline(self, claim: str, *, count: str = "lines", scale: str | None = None) -> Timeline:
        """A claim's counts at the end of each period, from the reports published by then.

        `scale` is "hour", "day", "week", "month" or "year". By default the dates decide.
        """
        from graph_kb.analysis.questions.subsets import ClaimReports
        from graph_kb.analysis.questions.timeline import timeline

        return timeline(ClaimReports.load(self._context(), claim, count), scale)

    def breakdown(self, claim: str, by: str | None = None, *, count: str = "lines") -> Breakdown:
        """A claim's counts within each value of an attribute, or of its documents' `kind`.

        Without `by`, it takes a field that divides the reports into a few groups.
        """
        from graph_kb.analysis.questions.breakdown import breakdown
        from graph_kb.analysis.questions.subsets import ClaimReports

        return breakdown(ClaimReports.load(self._context(), claim, count), by)

    def influence(self, claim: str, *, limit: int = 20) -> Influence:
        """The sources and studies behind the most reports, and the counts without each."""
        from graph_kb.analysis.questions.influence import influence
        from graph_kb.analysis.questions.subsets import ClaimReports

        return influence(ClaimReports.load(self._context(), claim), _bounded(limit) or 0)

    def fragility(self, claim: str) -> Fragility:
        """The fewest sources whose retraction leaves no support, and the fewest to end its lead."""
        from graph_kb.analysis.questions.fragility import fragility
        from graph_kb.analysis.questions.subsets import ClaimReports

        return fragility(ClaimReports.load(self._context(), claim))

    def overlap(self, claim: str) -> Overlap:
        """How far the reviews cited on a claim include the same studies, whole and by pair."""
        from graph_kb.analysis.questions.overlap import overlap
        from graph_kb.analysis.questions.subsets import ClaimReports

        return overlap(ClaimReports.load(self._context(), claim))

    def citation_flow(self, claim: str) -> CitationFlow:
        """The documents of each stance, and the references between them that each receives."""
        from graph_kb.analysis.questions.flow import citation_flow
        from graph_kb.analysis.questions.subsets import ClaimReports

        context = self._context()
        return citation_flow(context, ClaimReports.load(context, claim))

    def after_retraction(self, document: str) -> AfterRetraction:
        """The works that cite a document, by year, before and after it was retracted."""
        from graph_kb.analysis.questions.after_retraction import after_retraction

        return after_retraction(self._context(), document)

    def figure(
        self,
        claim: str,
        kind: str = "evidence-map",
        *,
        by: str | None = "kind",
        count: str = "lines",
        scale: str | None = None,
        fold: bool = True,
        heading: bool = True,
        note: str | None = None,
        link: Callable[[Any], str | None] | None = None,
    ) -> Figure:
        """Draw a claim's "evidence-map", "timeline", "breakdown" (`by` an attribute) or "overlap".

        `fold` lets a large map's smallest lines share rows, and `note` goes at the foot. `link`
        gives a mark's address, from its `CitedReport`, `Period`, `Subgroup` or `ReviewPair`.
        """
        from graph_kb.publishing.figures.drawing import draw

        context = self._context()
        return draw(
            context,
            claim,
            kind,
            by=by,
            count=count,
            scale=scale,
            fold=fold,
            heading=heading,
            note=note,
            link=link,
        )

    def evidence_report(
        self, claims: str | Iterable[str], *, by: str | Iterable[str] = (), count: str = "lines"
    ) -> EvidenceReport:
        """A report to send or print, on one claim or several. `by` names attributes to chart."""
        from graph_kb.publishing.report.contents import compose

        return compose(self._context(), claims, by, count)

    def record(self, id: str) -> RecordDetails:
        """Any record, as amended, with what has happened to it."""
        from graph_kb.analysis.details import read_details

        context = self._context()
        return _one(context, id, None, read_details(context, id_list(id)))

    def records(self, ids: Iterable[str]) -> dict[str, RecordDetails]:
        """`record` for several ids."""
        from graph_kb.analysis.details import read_details

        return read_details(self._context(), id_list(ids))

    def annotations(self, document: str) -> Annotations:
        """A document's quotes, those from its earlier versions too, and its copies."""
        from graph_kb.analysis.annotations import annotations_of

        return annotations_of(self._context(), document)

    def usage(self, ids: str | Iterable[str]) -> dict[str, Usage]:
        """The quotes from each document, or the records that name each source, as they are now."""
        from graph_kb.analysis.usage import usage_of

        return usage_of(self._context(), id_list(ids))

    def documents_without_source(self) -> list[RecordDetails]:
        """The documents whose quotes add no line unless they name a source, by title.

        Their records come without texts.
        """
        from graph_kb.grounding.catalogue import without_source

        return without_source(self._context())

    def turns(self, conversation: str) -> list[Turn]:
        """Who said what and when, in order: a transcript's messages, and the turns added since."""
        from graph_kb.analysis.turns import turns_of

        return turns_of(self._context(), conversation)

    def lookup(self, reference: str, *types: str) -> list[RecordDetails]:
        """The records that a reference may mean, of these types or of any.

        It is tried as an id; an identifier, such as a DOI or an ORCID; a row's key; an exact title,
        name or claim; and the start of an id. The first of these that matches decides.
        """
        from graph_kb.analysis.lookup import look_up

        return look_up(self._context(), reference, types)

    def resolve(self, reference: str, *types: str) -> RecordDetails:
        """The one record that `lookup` finds. With several, the `InputError` lists them."""
        from graph_kb.analysis.lookup import resolve

        return resolve(self._context(), reference, types)

    def ids(self, *types: str, after: str = "", limit: int | None = None) -> list[str]:
        """The ids of the records of these types, in order."""
        return self._context().view.ids(types, after, _bounded(limit))

    def count(self, *types: str) -> int:
        """The number of records of these types."""
        return self._context().view.count(types)

    def edges(
        self,
        ids: str | Iterable[str],
        types: Collection[EdgeType] = EDGE_TYPES,
        heading: Heading = "out",
        *,
        retracted: bool = False,
    ) -> list[Edge]:
        """The edges out of or into these records; with `retracted`, those withdrawn too."""
        view = self._context().view
        found = view.edges(id_list(ids), types, heading)
        return sorted(found if retracted else standing_edges(view, found))

    def lineage(
        self, id: str, direction: Direction = Direction.UPSTREAM, max_depth: int | None = None
    ) -> Lineage:
        """The ancestors or descendants of a piece of evidence."""
        context = self._context()
        return _one(context, id, "evidence", _lineages(context, id, direction, max_depth))

    def lineages(
        self,
        ids: Iterable[str],
        direction: Direction = Direction.UPSTREAM,
        max_depth: int | None = None,
    ) -> dict[str, Lineage]:
        """`lineage` for several pieces of evidence, by id."""
        return _lineages(self._context(), ids, direction, max_depth)

    def claim_lineage(self, claim: str, max_depth: int | None = None) -> Lineage:
        """A claim's reports as a downstream lineage: the claim, their roots, and what follows."""
        context = self._context()
        check_not_negative(max_depth, "A depth")
        return trace_claim(context.view, context.require(claim, "claim").record.id, max_depth)

    def dependents(self, id: str) -> Dependents:
        """The evidence and claims that depend on a source, document, algorithm or evidence."""
        from graph_kb.analysis.dependents import dependents_of

        context = self._context()
        return dependents_of(context, context.require(id).record.id)

    def count_dependents(self, evidence: Iterable[str]) -> dict[str, int]:
        """For each record behind some evidence, how many of the ids given depend on it.

        An id that is given twice counts twice.
        """
        from graph_kb.analysis.dependents import count_dependents

        ids = [evidence] if isinstance(evidence, str) else evidence
        return count_dependents(self._context(), [normal_id(id) for id in ids])

    def path(self, start: str, end: str) -> list[Edge] | None:
        """The fewest edges that join two records, whichever way each points; None if none do."""
        from graph_kb.analysis.paths import shortest_path

        context = self._context()
        return shortest_path(context.view, context.require(start), context.require(end))

    def provenance(self, claim: str | None = None) -> Provenance:
        """All that stands behind a claim, or else the whole graph, as nodes and typed edges."""
        from graph_kb.analysis.provenance import provenance_of, whole_graph

        context = self._context()
        if claim is None:
            return whole_graph(context)
        return provenance_of(context, context.require(claim, "claim").record.id)

    def to_networkx(self, claim: str | None = None) -> networkx.MultiDiGraph[str]:
        """`provenance`, as a networkx graph."""
        return self.provenance(claim).to_networkx()

    def clusters(
        self,
        link_by: Collection[ClusterLink] = DEFAULT_LINKS,
        *,
        of: str | Iterable[str] | None = None,
        where: ClaimFilter | None = None,
        min_size: int = 1,
        min_independent: int = 0,
        order: ClusterOrder = ClusterOrder.SIZE,
        after: tuple[int, str] | None = None,
        limit: int | None = None,
    ) -> Listing[Cluster]:
        """Contested claims, grouped: all clusters, or those `of` some claims.

        `where` keeps the clusters that have a matching claim. `min_independent` applies to each
        camp. `after` is the `position` of a page's last cluster.
        """
        from graph_kb.analysis.cluster_index import cluster_index, whole_clusters
        from graph_kb.analysis.cluster_tables import cluster_table

        context = self._context()
        index = cluster_index(context, frozenset(map(ClusterLink, link_by)))
        found = index.select(
            ClusterOrder(order),
            _chosen(context, of, where),
            min_size,
            min_independent,
            after,
        )
        listed = list(islice(found, _bounded(limit)))
        return Listing(whole_clusters(context, index, listed), cluster_table)

    def count_clusters(
        self,
        link_by: Collection[ClusterLink] = DEFAULT_LINKS,
        *,
        where: ClaimFilter | None = None,
        min_size: int = 1,
        min_independent: int = 0,
    ) -> int:
        """The number that `clusters` would list, at much less cost."""
        from graph_kb.analysis.cluster_index import cluster_index

        context = self._context()
        index = cluster_index(context, frozenset(map(ClusterLink, link_by)))
        among = _chosen(context, None, where)
        return sum(1 for _ in index.select(ClusterOrder.SIZE, among, min_size, min_independent))

    def pivots(self, where: ClaimFilter = _ANY_CLAIM, *, limit: int = 20) -> Pivots:
        """What would settle most: the sources, documents and open doubts that disputes turn on.

        It also has the disputes that are ties, or that have one denier. For one cluster, give
        `ClaimFilter(ids=...)` with its claims.
        """
        from graph_kb.analysis.pivots import find_pivots

        context = self._context()
        return find_pivots(context, for_stores(context, where), _bounded(limit) or 0)

    def history(self, id: str) -> list[Event]:
        """Each revision that changed a claim or acted on it, oldest first."""
        from graph_kb.analysis.history import histories

        context = self._context()
        return _one(context, id, "claim", histories(context, id_list(id)))

    def histories(self, ids: Iterable[str]) -> dict[str, list[Event]]:
        """`history` for several claims, by id."""
        from graph_kb.analysis.history import histories

        return histories(self._context(), id_list(ids))

    def decisions(
        self,
        about: str | None = None,
        *,
        before: int | None = None,
        limit: int = 20,
        each: int | None = None,
    ) -> list[DecisionGroup]:
        """What people decided, by revision and newest first: all, or `about` a claim or a record.

        `before` is the revision of a page's last group. `each` is the most to list of one group.
        """
        from graph_kb.analysis.decisions.log import read_decisions

        return read_decisions(self._context(), about, before, _bounded(limit) or 0, _bounded(each))

    def changes_after(self, revision: int) -> list[Event]:
        """Every verdict written since a revision, in order, without its causes."""
        from graph_kb.analysis.history import changes_after

        return changes_after(self._context(), revision)

    def queue(
        self,
        kinds: Collection[TaskKind] = tuple(TaskKind),
        *,
        after: tuple[int, int, str, str] | None = None,
        limit: int | None = None,
    ) -> Listing[Task]:
        """What a curator should look at, most pressing first.

        `after` is the `task_position` of a page's last task.
        """
        from graph_kb.analysis.queue import task_table, work_queue

        tasks = work_queue(self._context(), set(map(TaskKind, kinds)), after)
        return Listing(islice(tasks, _bounded(limit)), task_table)

    def proposals(self) -> list[Proposal]:
        """The proposals that await a curator, except a curator's own notices on no stored work."""
        from graph_kb.analysis.proposals import pending_proposals

        return pending_proposals(self._context())

    def unchecked(
        self, claim: str | None = None, *, limit: int | None = None
    ) -> list[UncheckedStance]:
        """The stances that only an AI has judged, on one claim or on all open ones."""
        from graph_kb.analysis.unchecked import unchecked_stances

        context = self._context()
        about = None if claim is None else context.require(claim, "claim").record.id
        return list(islice(unchecked_stances(context, about), _bounded(limit)))

    def conflicts(self, claims: str | Iterable[str]) -> dict[str, list[Conflict]]:
        """By id: the open claims that contradict each, or say the same with another figure."""
        from graph_kb.analysis.conflicts import conflicts_of

        context = self._context()
        return conflicts_of(context, list(read_claims(context, id_list(claims)).values()))

    def likenesses(
        self,
        claim: str | None = None,
        *,
        kinds: Collection[LikenessKind] = tuple(LikenessKind),
        all_open: bool = False,
        members: Collection[str] = (),
    ) -> Listing[Likeness]:
        """The open likenesses that change a count, of one claim or of any, the weightiest first.

        With `all_open`, also those that change none. Papers that may be one study because they
        share authors come last, and only for one claim or where `kinds` is just `study`.
        `members` keeps those with all these records, and narrows a group to them: one member
        gives its pairs with the others.
        """
        from graph_kb.analysis.likenesses import likeness_table, open_likenesses

        context = self._context()
        about = None if claim is None else context.require(claim, "claim").record.id
        wanted, named = set(map(LikenessKind, kinds)), set(id_list(members))
        found = open_likenesses(context, about, wanted, all_open=all_open, members=named)
        return Listing(found, likeness_table)

    def tracing(self, claim: str) -> Tracing:
        """A claim's untraced reports, proposals of what they rest on, and what is traced so far."""
        from graph_kb.tracing.overview import tracing_of

        return tracing_of(self._context(), claim)

    def tracings_in(self, revision: int) -> list[str]:
        """The amendments with which a revision traced reports, while they stand or wait."""
        from graph_kb.tracing.overview import standing_tracings

        return standing_tracings(self._context(), revision) or []

    def attributions(self, document: str, start: int, end: int) -> list[Clue] | None:
        """The sources that a document names around a passage, the likeliest first.

        It is None if a quote from that document needs no tracing.
        """
        from graph_kb.tracing.overview import clues_at

        return clues_at(self._context(), document, start, end)

    def suggestions(
        self,
        claim: str | None = None,
        *,
        limit: int = 1000,
        kind: SuggestionKind | str | None = None,
        comparer: ClaimComparer | None = None,
    ) -> list[Suggestion]:
        """Pairs of claims that look alike or at odds, but too loosely to be disputed.

        A `comparer` adds its models' proposals. `contradict`, `transition` or `distinct` ends one.
        """
        from graph_kb.analysis.suggestions import SuggestionKind, suggest_pairs
        from graph_kb.grounding.meaning import with_meaning

        context, most = self._context(), _bounded(limit) or 0
        about = None if claim is None else context.require(claim, "claim").record.id
        if kind is not None:
            check_choice(kind, list(SuggestionKind), "a kind")
        kinds = [each for each in SuggestionKind if kind in (None, each)]
        found = suggest_pairs(context, about, kinds, most)
        return with_meaning(context, about, found, comparer, kinds, most) if comparer else found

    def revisions(self, numbers: Iterable[int]) -> dict[int, Revision]:
        """The headers of these revisions, by number."""
        context = self._context()
        return context.store.log.revisions([n for n in numbers if 0 < n <= context.view.revision])

    def added_in(self, numbers: Iterable[int]) -> dict[int, list[str]]:
        """The ids of the records that each of these revisions added, in order."""
        context = self._context()
        return context.store.log.manifests([n for n in numbers if 0 < n <= context.view.revision])

    def without(self, ids: str | Iterable[str]) -> Snapshot:
        """Everything as it would read with these records retracted. Nothing is written."""
        from graph_kb.analysis.what_if import try_retracting

        return Snapshot(try_retracting(self._context(), ids)[0])

    def impact(self, ids: str | Iterable[str]) -> Impact:
        """What retracting these records would do. Nothing is written."""
        from graph_kb.analysis.impact import impact_between
        from graph_kb.analysis.what_if import try_retracting

        before = self._context()
        return impact_between(before, *try_retracting(before, ids))

    def search(
        self,
        text: str,
        *,
        types: str | Iterable[str] = ("claim", "evidence", "document"),
        limit: int = 20,
        sources: str | Iterable[str] | None = None,
        documents: str | Iterable[str] | None = None,
        where: ClaimFilter | None = None,
        include_withdrawn: bool = False,
    ) -> list[Hit]:
        """The records that hold the words, best first. The words are never query syntax.

        `sources` and `documents` keep evidence and documents only; `where` keeps claims only.
        """
        from graph_kb.grounding.search import Filters, search

        context = self._context()
        filters = Filters.read(context, types, sources, documents, where, include_withdrawn)
        return search(context, text, filters, limit)

    def search_all(
        self,
        text: str = "",
        *,
        types: str | Iterable[str] = ("claim", "evidence", "document", "source"),
        sources: str | Iterable[str] | None = None,
        documents: str | Iterable[str] | None = None,
        where: ClaimFilter | None = None,
        kinds: str | Iterable[str] | None = None,
        since: datetime | str | None = None,
        before: datetime | str | None = None,
        include_withdrawn: bool = False,
        order: SearchOrder | str = SearchOrder.RELEVANCE,
        offset: int = 0,
        limit: int = 20,
    ) -> Matches:
        """A page of the records that have all the words, with their total. Quote a phrase.

        With no words, it lists records. `since` and `before` bound the date on which a document
        was published or evidence was observed. The other filters are those of `search`.
        """
        from graph_kb.grounding.search import Filters
        from graph_kb.grounding.search_all import Conditions, search_all

        context = self._context()
        filters = Filters.read(context, types, sources, documents, where, include_withdrawn)
        conditions = Conditions.read(kinds, since, before)
        return search_all(context, text, filters, conditions, order, offset, limit)

    def find_evidence(
        self,
        claim: str,
        *,
        limit: int = 25,
        documents: str | Iterable[str] | None = None,
        model: EntailmentModel | None = None,
    ) -> Listing[FoundPassage]:
        """The stored passages that best match a claim, and what citing each would add to it.

        `claim` is an id, or a text of several words, which need not be stored. Passages that are
        cited on it or dismissed for it are left out. A `model` suggests stances. The result's table
        is a sheet that `import_files` takes once its stances are filled in.
        """
        from graph_kb.files.matching.selections import claim_to_look_for
        from graph_kb.grounding.finding import find_evidence
        from graph_kb.grounding.search import named_documents

        context = self._context()
        sought, among = claim_to_look_for(context, claim), named_documents(context, documents)
        return find_evidence(context, sought, among, limit, model)

    def context(
        self,
        question: str,
        *,
        budget: int = DEFAULT_BUDGET,
        coherent_only: bool = False,
        include_conversations: bool = True,
        include_instructions: bool = False,
    ) -> ContextPack:
        """The open, fresh claims that bear on a question, in `budget` characters of Markdown."""
        from graph_kb.grounding.context import Options, context_pack

        options = Options(budget, coherent_only, include_conversations, include_instructions)
        return context_pack(self._context(), question, options)

    def trace(
        self,
        text: str,
        *,
        documents: str | Iterable[str] | None = None,
        model: EntailmentModel | None = None,
    ) -> Trace:
        """Label each sentence of an answer, by all the stored text or by these documents alone.

        A `model` gives its opinion of each sentence that is not grounded. It changes no label.
        """
        from graph_kb.grounding.search import named_documents
        from graph_kb.grounding.trace import trace

        context = self._context()
        return trace(context, text, named_documents(context, documents), model)


class Snapshot(Reads):
    """Answers every read at one revision and one time, whatever is written meanwhile."""

    def __init__(self, moment: ReadContext) -> None:
        self._held = moment

    def _context(self) -> ReadContext:
        return self._held

    @property
    def time(self) -> datetime:
        """The clock by which claims go stale."""
        return self._held.now

    @property
    def assumptions(self) -> Assumptions:
        """Its "as of" and what-if. `assumptions.mark(result)` is a table that states them."""
        from graph_kb.analysis.assumptions import assumptions_of

        return assumptions_of(self._held)

    def __repr__(self) -> str:
        return f"<Snapshot of revision {self.revision} at {self.time:%Y-%m-%d %H:%M:%S}>"


def context_of(reads: Reads) -> ReadContext:
    """What a knowledge base or a snapshot reads, for the checks, which are built on both."""
    return reads._context()


def _chosen(
    context: ReadContext, ids: str | Iterable[str] | None, where: ClaimFilter | None
) -> Collection[str] | None:
    """The claims that are among these and that match; None if neither is given."""
    given = None if ids is None else id_list(ids)
    if where is None or where == _ANY_CLAIM:
        return given
    found = context.view.find_claims(for_stores(context, where), context.now).keys()
    return found if given is None else found & given


def _lineages(
    context: ReadContext, ids: str | Iterable[str], direction: Direction, max_depth: int | None
) -> dict[str, Lineage]:
    check_not_negative(max_depth, "A depth")
    return trace_lineages(context.view, id_list(ids), Direction(direction), max_depth)
