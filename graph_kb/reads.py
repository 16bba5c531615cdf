"""The questions that a knowledge base, or a snapshot of one, answers."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from operator import methodcaller
from typing import TYPE_CHECKING, TypeVar

from graph_kb.analysis.claims import AssessedClaim, read_claims, with_records
from graph_kb.analysis.cluster_index import as_read_at, cluster_index
from graph_kb.analysis.clusters import DEFAULT_LINKS, Cluster, ClusterLink, ClusterOrder
from graph_kb.analysis.details import RecordDetails, read_details
from graph_kb.analysis.explanation import Explanation, explain
from graph_kb.analysis.history import Event, changes_after, histories
from graph_kb.analysis.lineage import Direction, Lineage, trace_lineages
from graph_kb.analysis.paths import shortest_path
from graph_kb.analysis.provenance import Provenance, provenance_of, whole_graph
from graph_kb.analysis.queue import Task, TaskKind, work_queue
from graph_kb.analysis.suggestions import Suggestion, suggest_pairs
from graph_kb.errors import InputError, NotFoundError
from graph_kb.loading import standing_edges
from graph_kb.model.graph import EDGE_TYPES, Edge, EdgeType, Heading
from graph_kb.model.log import Revision
from graph_kb.model.policy import Policy
from graph_kb.model.scalars import normal_id
from graph_kb.model.selection import ClaimFilter, ClaimOrder
from graph_kb.moment import Moment, Reader

if TYPE_CHECKING:
    import networkx

_T = TypeVar("_T")
_ANY_CLAIM = ClaimFilter()


def id_list(ids: str | Iterable[str]) -> list[str]:
    """One id or several, in their stored form."""
    return list(dict.fromkeys(map(normal_id, [ids] if isinstance(ids, str) else ids)))


def _one(moment: Moment, id: str, type: str | None, found: Mapping[str, _T]) -> _T:
    if not found:
        moment.require(id, type)
        raise NotFoundError(id)
    return found[normal_id(id)]


def _bounded(limit: int | None) -> int | None:
    if limit is not None and limit < 0:
        raise InputError(f"A limit of {limit} is negative; give 0 or more.")
    return limit and min(limit, 2**31 - 1)


class Reads(Reader):
    """A singular method raises `NotFoundError`; its plural leaves unknown ids out."""

    @property
    def revision(self) -> int:
        """The number of the revision that is read; 0 for an empty store."""
        return self._moment().view.revision

    @property
    def policy(self) -> Policy:
        return self._moment().policy

    @property
    def policy_version(self) -> int:
        """The revision that last changed the policy; 0 for the defaults."""
        return self._moment().policy_version

    def claim(self, id: str) -> AssessedClaim:
        """A claim with its states and counts."""
        moment = self._moment()
        return _one(moment, id, "claim", read_claims(moment, id_list(id)))

    def claims(
        self,
        where: ClaimFilter = _ANY_CLAIM,
        *,
        order: ClaimOrder = ClaimOrder.ID,
        after: tuple[int, str] | None = None,
        limit: int | None = None,
    ) -> list[AssessedClaim]:
        """The matching claims. `after` is the `position` of the last one on the page before."""
        moment = self._moment()
        found = moment.view.find_claims(
            where, moment.now, ClaimOrder(order), after, _bounded(limit)
        )
        return list(with_records(moment, found).values())

    def count_claims(self, where: ClaimFilter = _ANY_CLAIM) -> int:
        moment = self._moment()
        return moment.view.count_claims(where, moment.now)

    def explain(self, id: str) -> Explanation:
        """Why a claim counts as it does: a reason for each state and for each citation."""
        moment = self._moment()
        return _one(moment, id, "claim", explain(moment, id_list(id)))

    def explanations(self, ids: Iterable[str]) -> dict[str, Explanation]:
        return explain(self._moment(), id_list(ids))

    def record(self, id: str) -> RecordDetails:
        """Any record, as amended, with what has happened to it."""
        moment = self._moment()
        return _one(moment, id, None, read_details(moment, id_list(id)))

    def records(self, ids: Iterable[str]) -> dict[str, RecordDetails]:
        return read_details(self._moment(), id_list(ids))

    def ids(self, *types: str, after: str = "", limit: int | None = None) -> list[str]:
        """The ids of the records of these types, in order."""
        return self._moment().view.ids(types, after, _bounded(limit))

    def count(self, *types: str) -> int:
        return self._moment().view.count(types)

    def edges(
        self,
        ids: str | Iterable[str],
        types: Collection[EdgeType] = EDGE_TYPES,
        heading: Heading = "out",
        *,
        retracted: bool = False,
    ) -> list[Edge]:
        """The edges out of or into these records; with `retracted`, those withdrawn too."""
        view = self._moment().view
        found = view.edges(id_list(ids), types, heading)
        return sorted(found if retracted else standing_edges(view, found))

    def lineage(
        self, id: str, direction: Direction = Direction.UPSTREAM, max_depth: int | None = None
    ) -> Lineage:
        """The ancestors or descendants of a piece of evidence."""
        moment = self._moment()
        return _one(moment, id, "evidence", _lineages(moment, id, direction, max_depth))

    def lineages(
        self,
        ids: Iterable[str],
        direction: Direction = Direction.UPSTREAM,
        max_depth: int | None = None,
    ) -> dict[str, Lineage]:
        return _lineages(self._moment(), ids, direction, max_depth)

    def path(self, start: str, end: str) -> list[Edge] | None:
        """The fewest edges that join two records, whichever way each points; None if none do."""
        moment = self._moment()
        return shortest_path(moment.view, moment.require(start), moment.require(end))

    def provenance(self, claim: str | None = None) -> Provenance:
        """All that stands behind a claim, or else the whole graph, as nodes and typed edges."""
        moment = self._moment()
        if claim is None:
            return whole_graph(moment)
        return provenance_of(moment, moment.require(claim, "claim").record.id)

    def to_networkx(self, claim: str | None = None) -> "networkx.MultiDiGraph[str]":
        """`provenance`, as a networkx graph."""
        return self.provenance(claim).to_networkx()

    def clusters(
        self,
        link_by: Collection[ClusterLink] = DEFAULT_LINKS,
        *,
        of: str | Iterable[str] | None = None,
        min_size: int = 1,
        min_independent: int = 0,
        order: ClusterOrder = ClusterOrder.SIZE,
        after: tuple[int, str] | None = None,
        limit: int | None = None,
    ) -> list[Cluster]:
        """Contested claims, grouped: all clusters, or those `of` some claims.

        `min_independent` applies to each side. `after` is the `position` of a page's last cluster.
        """
        moment, position = self._moment(), methodcaller("position", ClusterOrder(order))
        index = cluster_index(moment, frozenset(map(ClusterLink, link_by)))
        ranked = (
            index.ranked(ClusterOrder(order))
            if of is None
            else sorted(index.holding(id_list(of)), key=position)
        )
        kept = (
            as_read_at(moment, cluster)
            for cluster in ranked[bisect_right(ranked, after, key=position) if after else 0 :]
            if cluster.size >= min_size
            and min(cluster.support.independent, cluster.refutation.independent) >= min_independent
        )
        return list(islice(kept, _bounded(limit)))

    def history(self, id: str) -> list[Event]:
        """Each revision that changed a claim or acted on it, oldest first."""
        moment = self._moment()
        return _one(moment, id, "claim", histories(moment, id_list(id)))

    def histories(self, ids: Iterable[str]) -> dict[str, list[Event]]:
        return histories(self._moment(), id_list(ids))

    def changes_after(self, revision: int) -> list[Event]:
        """Every verdict written since a revision, in order, without its causes."""
        return changes_after(self._moment(), revision)

    def queue(self, kinds: Collection[TaskKind] = tuple(TaskKind)) -> list[Task]:
        """What a curator should look at, most pressing first."""
        return work_queue(self._moment(), set(map(TaskKind, kinds)))

    def suggestions(self, claim: str | None = None, *, limit: int = 1000) -> list[Suggestion]:
        """Pairs of claims that look alike or at odds, but too loosely to be disputed."""
        moment = self._moment()
        about = None if claim is None else moment.require(claim, "claim").record.id
        return suggest_pairs(moment, about, _bounded(limit) or 0)

    def revisions(self, numbers: Iterable[int]) -> dict[int, Revision]:
        moment = self._moment()
        return moment.store.log.revisions([n for n in numbers if 0 < n <= moment.view.revision])

    def added_in(self, numbers: Iterable[int]) -> dict[int, list[str]]:
        """The ids of the records that each of these revisions added, in order."""
        moment = self._moment()
        return moment.store.log.manifests([n for n in numbers if 0 < n <= moment.view.revision])


def _lineages(
    moment: Moment, ids: str | Iterable[str], direction: Direction, max_depth: int | None
) -> dict[str, Lineage]:
    if max_depth is not None and max_depth < 0:
        raise InputError(f"A depth of {max_depth} is negative; give 0 or more, or no limit.")
    return trace_lineages(moment.view, id_list(ids), Direction(direction), max_depth)
