"""Turns what the rules find into open likenesses: a group where many share one thing, else pairs.

Every two members of a group are alike or tied already, so a group counts as its pairs would.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from graph_kb.algorithms.cliques import take_cliques
from graph_kb.algorithms.graphs import Partition
from graph_kb.algorithms.packing import members, union
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.likeness.partings import Partings
from graph_kb.counting.likeness.rule import Match, Matches, group_key, rule_of
from graph_kb.counting.origins import Origin
from graph_kb.model.policy import LikenessKind

# Fewer records make few enough pairs to judge one by one, and the answers often differ.
LEAST_IN_A_GROUP = 10
_RANK = {kind: rank for rank, kind in enumerate(LikenessKind)}


class AlikeOrigins(NamedTuple):
    """Two origins, or a group, that count as one until a curator says otherwise, and why."""

    origins: tuple[Origin, ...]
    match: Match
    # In a group: the match between two members, unless the records tie them already.
    between: Callable[[Origin, Origin], Match | None] | None = None

    def pairs_with(self, chosen: Collection[Origin]) -> Iterator["AlikeOrigins"]:
        """Its pairs that have exactly one of these origins."""
        inside = [each for each in self.origins if each in chosen]
        for other in (each for each in self.origins if each not in chosen):
            for one in inside:
                if not self.between:
                    yield self
                elif match := self.between(one, other):
                    yield AlikeOrigins((one, other), match)


def grouped(
    found: Iterable[Matches], named: Callable[[str], Origin], partings: Partings
) -> list[AlikeOrigins]:
    """The likenesses that no curator has ended, in an order fixed by their ids."""
    named = cache(named)
    by_thing: dict[object, list[Matches]] = defaultdict(list)
    for each in found:
        if each.ones and each.others:
            by_thing[group_key(each), each.authors].append(each)
    parts = (part for each in by_thing.values() for part in _connected(each, named))
    things = (_SharedThing(each, named, partings) for each in parts)
    alike = [likeness for thing in things for likeness in thing.likenesses()]
    return without_repeats(sorted(alike, key=lambda each: preference(each.match)))


def _connected(found: list[Matches], named: Callable[[str], Origin]) -> Iterable[list[Matches]]:
    """In parts with no origin in common, since the matches of all names have one key."""
    if len(found) == 1:
        return [found]
    linked: Partition[Origin] = Partition()
    for each in found:
        linked.join_all(map(named, (*each.ones, *each.others)))
    parts: dict[Origin, list[Matches]] = defaultdict(list)
    for each in found:
        parts[linked.find(named(min(each.ones)))].append(each)
    return parts.values()


def without_repeats(likenesses: Iterable[AlikeOrigins]) -> list[AlikeOrigins]:
    """Without each pair that an earlier likeness holds, since parting it would end that one too."""
    kept: list[AlikeOrigins] = []
    pairs: set[frozenset[Origin]] = set()
    groups: dict[Origin, set[int]] = defaultdict(set)
    for each in likenesses:
        if each.match.rest:
            for origin in each.origins:
                groups[origin].add(len(kept))
        else:
            one, other = each.origins
            if (pair := frozenset(each.origins)) in pairs or (
                one in groups and not groups[one].isdisjoint(groups.get(other, ()))
            ):
                continue
            pairs.add(pair)
        kept.append(each)
    return kept


def preference(match: Match) -> tuple[object, ...]:
    """Of several matches between two origins, the most telling one gives the reason."""
    rank = _RANK[match.kind], bool(match.authors), -(match.share or 0)
    through = "" if match.through == match.other else match.through or ""
    return *rank, through, match.one, match.other, match.names, match.rest


class _Sides(NamedTuple):
    """`Matches` whose two sides are origins, each with the least id that stands for it."""

    ones: Mapping[Origin, str]
    others: Mapping[Origin, str]
    matches: Matches

    def pair(self, one: Origin, other: Origin) -> AlikeOrigins:
        first, second = self.ones[one], self.others[other]
        if second < first and rule_of(self.matches.kind).is_unordered:
            return AlikeOrigins((other, one), self.matches.pair(second, first))
        return AlikeOrigins((one, other), self.matches.pair(first, second))


class _SharedThing:
    """The matches that come from one thing, such as a cited page."""

    def __init__(
        self, found: Sequence[Matches], named: Callable[[str], Origin], partings: Partings
    ) -> None:
        def side(ids: Iterable[str]) -> dict[Origin, str]:
            return {named(id): id for id in sorted(ids, reverse=True)}

        self._sides = [_Sides(side(each.ones), side(each.others), each) for each in found]
        self._partings, self._key = partings, group_key(found[0])

    def likenesses(self) -> Iterator[AlikeOrigins]:
        """The groups, and then the pairs that they leave over."""
        ids = self._with_many_matches()
        crowd = sorted(ids, key=ids.__getitem__)
        numbers = {origin: number for number, origin in enumerate(crowd)}

        def bits(origins: Iterable[Origin]) -> int:
            return union(1 << numbers[each] for each in origins if each in numbers)

        left, neighbours = self._graph(numbers, bits)
        for clique in take_cliques(left, neighbours, LEAST_IN_A_GROUP):
            origins = tuple(crowd[number] for number in members(clique))
            match = self._sides[0].matches.group([ids[each] for each in origins])
            yield AlikeOrigins(origins, match, self._between)
        for each in (each for each in self._sides if not each.matches.are_tied):
            stop_if_asked()
            inside = bits(each.others) if crowd else 0
            outside = [other for other in each.others if other not in numbers] if inside else ()
            for one in each.ones:
                others: Iterable[Origin] = each.others
                if inside and one in numbers:
                    others = [*outside, *(crowd[n] for n in members(inside & left[numbers[one]]))]
                yield from (each.pair(one, other) for other in others if self._is_open(one, other))

    def _is_open(self, one: Origin, other: Origin) -> bool:
        if one not in self._partings:
            return one != other
        return one != other and not any(other in each for each in self._partings.of(one, self._key))

    def _with_many_matches(self) -> dict[Origin, str]:
        """The origins that may be in a group, each with its least id."""
        matches: Counter[Origin] = Counter()
        ids: dict[Origin, str] = {}
        for ones, others, _ in self._sides:
            for own, theirs in ((ones, others), (others, ones)):
                for origin, id in own.items():
                    matches[origin] += len(theirs)
                    ids[origin] = min(id, ids.get(origin, id))
        found = {each: ids[each] for each, n in matches.items() if n >= LEAST_IN_A_GROUP - 1}
        return found if len(found) >= LEAST_IN_A_GROUP else {}

    def _graph(
        self, numbers: Mapping[Origin, int], bits: Callable[[Iterable[Origin]], int]
    ) -> tuple[list[int], list[int]]:
        """For each of these origins, as bits: those that it is like, and those like or tied."""
        alike, tied = [0] * len(numbers), [0] * len(numbers)
        for ones, others, matches in self._sides if numbers else ():
            edges = tied if matches.are_tied else alike
            for own, theirs in ((ones, bits(others)), (others, bits(ones))):
                for origin in own.keys() & numbers.keys() if theirs else ():
                    edges[numbers[origin]] |= theirs
        parted = cache(bits)
        for origin, number in numbers.items():
            ended = union(map(parted, self._partings.of(origin, self._key))) | 1 << number
            alike[number] &= ~ended
            tied[number] &= ~ended
        return alike, [one | other for one, other in zip(alike, tied, strict=True)]

    @cached_property
    def _sides_from(self) -> Mapping[Origin, list[_Sides]]:
        found: dict[Origin, list[_Sides]] = defaultdict(list)
        for each in self._sides:
            for origin in () if each.matches.are_tied else each.ones:
                found[origin].append(each)
        return found

    def _between(self, one: Origin, other: Origin) -> Match | None:
        found = (
            each.pair(first, second).match
            for first, second in ((one, other), (other, one))
            for each in self._sides_from.get(first, ())
            if second in each.others
        )
        return min(found, key=preference, default=None)
