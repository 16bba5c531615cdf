"""Which eligible records are independent lines, what the others share, and the linchpins."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache, partial
from typing import NamedTuple

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.algorithms.packing import Budget, pack, union
from graph_kb.counting.conflicts import ConflictGroup, conflict_groups, lines_resting_on
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.likeness.finder import LikenessFinder
from graph_kb.counting.likeness.grouping import AlikeOrigins, preference, without_repeats
from graph_kb.counting.likeness.rule import Match
from graph_kb.counting.origins import CountUnit, Origin, Origins

_UNDATED = datetime.max.replace(tzinfo=UTC)
# A search that follows one that was cut short gets this share of the steps.
_SHARE_OF_STEPS_AFTER_A_CUT = 1 / 40


class Witness(NamedTuple):
    """The largest set of independent lines that was found."""

    lines: set[str]
    exact: bool
    # The most lines that there could be if every likeness were a coincidence and no doubt held.
    at_most: int
    # Whether the search for that figure ended. If not, the figure may be higher than it need be.
    is_bound_exact: bool = True
    steps: int = 0


NO_WITNESS = Witness(set(), True, 0)


class Overlap(NamedTuple):
    """Why a record is not counted: what it shares with a counted one, or how they are alike."""

    counted: str
    origins: list[Origin]
    matches: list[Match]


def _likenesses_among(
    finder: LikenessFinder, resolver: EvidenceResolver, lines: tuple[str, ...]
) -> list[AlikeOrigins]:
    return finder.among(ancestors_first(lines, resolver.facts.parents))


class Independence:
    """Answers questions about a set of eligible evidence."""

    def __init__(self, resolver: EvidenceResolver, unit: CountUnit = "lines") -> None:
        self._resolver = resolver
        self._policy = resolver.facts.policy
        self._parents = resolver.facts.parents
        self.origins = Origins(resolver, unit)
        self.finder = LikenessFinder(resolver, self.origins)
        # An explanation asks several questions about the same lines. A method here would make a
        # cycle, which keeps the facts in memory until a collection.
        self._likenesses = lru_cache(maxsize=4)(partial(_likenesses_among, self.finder, resolver))

    def witness(
        self,
        eligible: Collection[str],
        untraced: Collection[str] = (),
        pending: Collection[str] = (),
        near: Witness = NO_WITNESS,
    ) -> Witness:
        """The independent lines. The `untraced` and `pending` records raise only the upper figure.

        Where no record is eligible, one of the untraced stands for whatever they all rest on.

        `near` is the witness of nearly the same records. Where its search was cut short, this one
        would be too, so it is kept brief and starts from those lines.
        """
        found = self._packed(eligible, near)
        if not untraced and not pending:
            return found
        lines = found.lines or set(self._without_descendants(untraced)[:1])
        budget, at_most, is_bound_exact = self._budget(near.is_bound_exact), 0, True
        possible = self._without_descendants({*eligible, *untraced, *pending})
        for group in conflict_groups(possible, self._parents, self.finder, ()):
            packing = pack(len(group.lines), group.recorded, budget)
            at_most, is_bound_exact = at_most + packing.at_most, is_bound_exact and packing.exact
        return Witness(lines, found.exact, at_most, is_bound_exact, found.steps + budget.spent)

    def _budget(self, may_end: bool) -> Budget:
        steps = self._policy.packing_steps
        return Budget(steps if may_end else int(steps * _SHARE_OF_STEPS_AFTER_A_CUT))

    def _packed(self, eligible: Collection[str], near: Witness) -> Witness:
        """The most records that share no origin and have no likeness, pair by pair."""
        budget, budget_of_bound = self._budget(near.exact), self._budget(near.is_bound_exact)
        earlier = () if near.exact else near.lines
        lines: set[str] = set()
        exact, at_most, is_bound_exact = True, 0, True
        for group in self.conflicts(eligible):
            if len(group.lines) == 1:
                lines.add(group.lines[0])
                at_most += 1
                continue
            start = union(1 << n for n, id in enumerate(group.lines) if id in earlier)
            packing = pack(len(group.lines), group.cliques, budget, start)
            lines.update(group.lines[line] for line in packing.chosen)
            exact = exact and packing.exact
            if group.open or group.names:
                packing = pack(len(group.lines), group.recorded, budget_of_bound)
            at_most, is_bound_exact = at_most + packing.at_most, is_bound_exact and packing.exact
        return Witness(lines, exact, at_most, is_bound_exact, budget.spent + budget_of_bound.spent)

    def conflicts(self, eligible: Collection[str]) -> Iterable[ConflictGroup]:
        """The records that could be counted, grouped by the origins and likenesses between them."""
        lines = self._without_descendants(eligible)
        if len(lines) < 2:
            return [ConflictGroup(lines)] if lines else []
        alike = self._likenesses(tuple(lines))
        return conflict_groups(lines, self._parents, self.finder, alike)

    def _without_descendants(self, eligible: Collection[str]) -> list[str]:
        """Those with no eligible ancestor, in order of preference. The rest can add nothing."""
        if len(eligible) < 2:
            return list(eligible)
        lineage = self._resolver.lineage
        depths = {id: lineage(id).depth for id in eligible}
        shallowest = min(depths.values())

        def parents(id: str) -> Sequence[str]:
            return self._parents(id) if lineage(id).depth > shallowest else ()

        echoes: set[str] = set()
        for id in ancestors_first(eligible, parents):
            if any(parent in depths or parent in echoes for parent in parents(id)):
                echoes.add(id)
        return sorted(depths.keys() - echoes, key=self.preference)

    def preference(self, id: str) -> tuple[int, bool, datetime, str]:
        """Sorts the nearest to a root first, then primary before secondary, then the earlier."""
        lineage = self._resolver.lineage(id)
        document = lineage.reading.record.document
        is_secondary = bool(document and self._resolver.identities.is_secondary(document))
        return lineage.depth, is_secondary, lineage.newest_stated or _UNDATED, id

    def linchpins(self, eligible: Collection[str]) -> set[Origin]:
        """The origins common to every line."""
        lines = self._without_descendants(eligible)
        if not lines:
            return set()
        carried = dict.fromkeys(self._lineage_origins(lines[0]), 0)
        for id, resting in lines_resting_on(lines, self._parents):
            for origin in self.origins.of(id):
                if origin in carried:
                    carried[origin] |= resting
        return {origin for origin, resting in carried.items() if resting.bit_count() == len(lines)}

    def _lineage_origins(self, id: str) -> Iterator[Origin]:
        for record in ancestors_first([id], self._parents):
            yield from self.origins.of(record)

    def overlaps(self, witness: Collection[str], others: Collection[str]) -> dict[str, Overlap]:
        """For each other record: the counted one that it shares most with, and what they share.

        Where two lines share a record they share its ancestors too; those are not listed.
        """
        owner = {origin: id for id in witness for origin in self._lineage_origins(id)}
        counted_records = set(ancestors_first(witness, self._parents))
        # A likeness to a counted line is passed down a lineage as if it were one of its origins.
        matches: dict[Origin, Match] = {}
        stand_ins: dict[Origin, list[Origin]] = defaultdict(list)
        lines = tuple(self._without_descendants({*witness, *others}))
        pairs = [pair for each in self._likenesses(lines) for pair in each.pairs_with(owner)]
        pairs.sort(key=lambda each: preference(each.match))
        for number, ((one, other), match, _) in enumerate(without_repeats(pairs)):
            stand_in: Origin = ("likeness", f"{number:09}")
            matches[stand_in], owner[stand_in] = match, owner.get(one) or owner[other]
            stand_ins[other if one in owner else one].append(stand_in)

        def parents(id: str) -> Sequence[str]:
            return () if id in counted_records else self._parents(id)

        hits: dict[str, frozenset[Origin]] = {}
        for id in ancestors_first(others, parents):
            carried = self.origins.of(id)
            alike = (each for origin in carried for each in stand_ins.get(origin, ()))
            own = frozenset(origin for origin in carried if origin in owner).union(alike)
            most, *rest = sorted([own, *(hits[p] for p in parents(id))], key=len, reverse=True)
            # An echo that adds nothing reuses its parent's set, so a long chain stays linear.
            hits[id] = most if all(part <= most for part in rest) else most.union(*rest)
        named: dict[frozenset[Origin], Overlap] = {}
        for shared in {hits[id] for id in others}:
            # An origin that is really shared is a better reason than any likeness.
            reasons = shared.difference(matches) or shared
            tally = Counter(owner[origin] for origin in reasons)
            counted = min(tally, key=lambda id: (-tally[id], id))
            theirs = sorted(origin for origin in reasons if owner[origin] == counted)
            named[shared] = Overlap(
                counted,
                [origin for origin in theirs if origin not in matches],
                [matches[origin] for origin in theirs if origin in matches],
            )
        return {id: named[hits[id]] for id in others}
