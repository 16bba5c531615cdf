"""How much each open likeness matters to a count."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from graph_kb.algorithms.packing import Budget, members, pack
from graph_kb.counting.conflicts import ConflictGroup
from graph_kb.counting.likeness.finder import LikenessFinder
from graph_kb.counting.likeness.grouping import AlikeOrigins

# Finding a likeness's gain takes a search of its own, so only the widest in a group get one.
_MOST_SEARCHED = 200
_MOST_LINES_SEARCHED = 50_000
_STEPS_FOR_ONE = 20_000


class Consequence(NamedTuple):
    alike: AlikeOrigins
    # Whether it helps to hold the range open, alone or together with others.
    changes_count: bool
    # The lines that the count gains if it alone is a coincidence; 0 where that was not searched.
    gain: int


def consequences(
    groups: Iterable[ConflictGroup], finder: LikenessFinder, steps: int
) -> Iterator[Consequence]:
    """One for each likeness that joins two different lines."""
    budget = Budget(steps)
    for group in (each.with_names_open(finder) for each in groups if each.open or each.names):
        size, cliques = len(group.lines), group.cliques
        packing = pack(size, cliques, budget)
        count = len(packing.chosen)
        # The difference between two searches that were cut short would be noise.
        searched = min(_MOST_SEARCHED, _MOST_LINES_SEARCHED // size) if packing.exact else 0
        is_open = pack(size, group.recorded, budget).at_most > count
        rivals = [1 << line for line in range(size)]
        for clique in group.recorded:
            for line in members(clique):
                rivals[line] |= clique
        joining = [each for each in group.open if each.clique.bit_count() > 1]
        # For each, the pairs of lines that it joins, and that share no recorded origin.
        pairs = [_pairs_joined(each.sides, rivals) for each in joining]
        uses = Counter(each.clique for each in joining)
        ranked = sorted(zip(pairs, joining, strict=True), key=lambda item: -item[0])
        for rank, (joined, conflict) in enumerate(ranked):
            clique, gain = conflict.clique, 0
            if is_open and joined and uses[clique] == 1 and rank < searched:
                without = pack(size, cliques - {clique}, Budget(_STEPS_FOR_ONE))
                gain = max(0, len(without.chosen) - count)
            yield Consequence(conflict.alike, is_open and joined > 0, gain)


def _pairs_joined(sides: Sequence[int], rivals: Sequence[int]) -> int:
    pairs = later = 0
    for side in reversed(sides):
        pairs += sum((later & ~rivals[line]).bit_count() for line in members(side))
        later |= side
    return pairs
