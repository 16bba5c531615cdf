"""The largest set of lines that share no origin: maximum set packing, under a step budget.

Lines are numbered in order of preference, and a set of lines is the bits of an integer. A clique
is the set of lines that carry one origin, so at most one of them can be chosen. Two lines conflict
when they are in one clique. The result depends on the numbering alone.

For example, take four papers: 0 by Ann, 1 by Ann and Bo, 2 by Bo, and 3 by Cy. The cliques are
0b0011 (Ann) and 0b0110 (Bo).

1. Reduce. Paper 1 conflicts with paper 0 and with everything that paper 0 conflicts with, so paper
   0 is at least as good, and paper 1 is dropped. Now 0, 2 and 3 conflict with nothing, and are
   chosen. Most real claims end here.
2. Split what is left into parts that do not conflict with each other.
3. Match. Suppose three papers by Ann and Bo, Bo and Cy, and Cy and Ann. Nothing reduces, but each
   is in just two cliques, so the authors are vertices, the papers are edges, and the answer is a
   maximum matching: one paper.
4. Search any other part. Start from a greedy choice, which in a large part `local_search` enlarges.
   Take the line with the most conflicts, and try both without it and with it, reducing again each
   time. Give up a branch when its chosen lines, plus the number of cliques that cover the rest,
   cannot beat the best choice so far.

If the budget runs out, the best choice so far is the answer, and the cover gives an upper bound.

The outcomes of the latest long searches are kept, since a write or a question often leaves a part
as it was. One is reused, and its steps are charged again, only where a new search would repeat it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from hashlib import sha256
from operator import or_
from threading import Lock
from typing import NamedTuple

from graph_kb.algorithms.local_search import enlarged
from graph_kb.algorithms.matching import maximum_matching
from graph_kb.control.cancellation import stop_if_asked

# Branching alone settles a smaller part.
_LEAST_LINES_FOR_SWAPS = 80
_SWAP_STEPS_FOR_A_LINE = 400
_LEAST_STEPS_TO_KEEP = 1_000
_MOST_SEARCHES_KEPT = 256


class Budget:
    """The steps that a search may still take. Not seconds, so that every machine agrees."""

    def __init__(self, steps: int) -> None:
        self.left = self._steps = steps

    @property
    def spent(self) -> int:
        return self._steps - self.left

    def spend(self, steps: int) -> bool:
        stop_if_asked()
        self.left -= steps
        return self.left >= 0


def union(sets: Iterable[int]) -> int:
    """Of sets that are written as bits."""
    return reduce(or_, sets, 0)


def members(lines: int) -> Iterator[int]:
    """The numbers of the bits that are set, lowest first."""
    # From the top, since that needs no negation, and the integer gets shorter.
    found = []
    while lines:
        found.append(highest := lines.bit_length() - 1)
        lines ^= 1 << highest
    return reversed(found)


def _first(lines: int) -> int:
    return (lines ^ (lines - 1)).bit_length() - 1


class Packing(NamedTuple):
    """A choice of lines to which none can be added. Unless `exact`, a larger one may exist."""

    chosen: list[int]
    exact: bool
    # No choice is larger than this.
    at_most: int


def pack(count: int, cliques: Collection[int], budget: Budget, start: int = 0) -> Packing:
    """Choose as many of `count` lines as possible, with no two from one clique.

    A search tries the lines in `start` first. They may conflict.
    """
    everything = (1 << count) - 1
    if count == 1 or everything in cliques:
        return Packing([0], True, 1)
    conflicts = _Conflicts(count, cliques)
    chosen, rest = conflicts.reduce(everything, everything)
    exact, at_most = True, chosen.bit_count()
    # Small parts go first, so that one hard part does not use up their steps.
    for part in sorted(conflicts.components(rest), key=int.bit_count):
        best, proven = conflicts.match(part, budget) or conflicts.search(part, budget, start)
        chosen, exact = chosen | best, exact and proven
        at_most += best.bit_count() if proven else conflicts.upper_bound(part)
    return Packing(list(members(chosen)), exact, at_most)


class _Search(NamedTuple):
    """The outcome of a search of one part."""

    best: int
    proven: bool
    steps_given: int
    steps_taken: int

    def is_repeated_with(self, steps: int) -> bool:
        return steps == self.steps_given or (self.proven and steps > self.steps_taken)


# By a digest of all else that a search depends on. The one used longest ago is first.
_searches: dict[bytes, _Search] = {}
_searches_lock = Lock()


def _search(count: int, cliques: Collection[int], budget: Budget, start: int) -> _Search:
    """Searches a part whose lines are numbered from 0, unless the outcome is known."""
    given = budget.left
    swap_steps = min(given // 2, _SWAP_STEPS_FOR_A_LINE * count)
    key = sha256(" ".join(map(hex, (count, start, swap_steps, *sorted(cliques)))).encode()).digest()
    found = _searches.get(key)
    if found and found.is_repeated_with(given):
        budget.spend(found.steps_taken)
    else:
        best, proven = _Conflicts(count, cliques).branch_and_bound(budget, start, swap_steps)
        found = _Search(best, proven, given, given - budget.left)
    if found.steps_taken >= _LEAST_STEPS_TO_KEEP:
        with _searches_lock:
            _searches.pop(key, None)
            _searches[key] = found
            if len(_searches) > _MOST_SEARCHES_KEPT:
                del _searches[next(iter(_searches))]
    return found


class _Conflicts:
    def __init__(self, count: int, cliques: Collection[int]) -> None:
        # A line conflicts with itself, which makes "take it, drop its rivals" one operation.
        self.rivals = [1 << line for line in range(count)]
        self.cliques: list[list[int]] = [[] for _ in range(count)]
        for clique in sorted(cliques):
            stop_if_asked()
            for line in members(clique):
                self.rivals[line] |= clique
                self.cliques[line].append(clique)

    def reduce(self, alive: int, pending: int, budget: Budget | None = None) -> tuple[int, int]:
        """The lines that can be chosen outright, and those that are still undecided.

        If A conflicts with B and with everything that B conflicts with, B is at least as good, so
        A is dropped. A line with no conflict left is chosen. Only `pending` lines are tried as B.
        """
        rivals, chosen, steps = self.rivals, 0, 0
        while pending := pending & alive:
            stop_if_asked()
            bit = pending & -pending
            pending ^= bit
            own = rivals[bit.bit_length() - 1] & alive
            worse = unchecked = own ^ bit
            while worse and unchecked:
                # Keep only the lines that conflict with this rival too. Taking rivals from both
                # ends in turn empties the set soonest.
                rival = unchecked.bit_length() - 1 if steps & 1 else _first(unchecked)
                worse &= rivals[rival]
                unchecked ^= 1 << rival
                steps += 1
            alive ^= worse
            for line in members(worse):
                pending |= rivals[line]
            if own ^ worse == bit:
                chosen, alive = chosen | bit, alive ^ bit
        if budget:
            budget.spend(steps)
        return chosen, alive

    def components(self, alive: int) -> Iterator[int]:
        while alive:
            part = frontier = alive & -alive
            while frontier:
                frontier = self._rivals_of(frontier) & alive & ~part
                part |= frontier
            yield part
            alive ^= part

    def _rivals_of(self, lines: int) -> int:
        found = 0
        for line in members(lines):
            found |= self.rivals[line]
        return found

    def match(self, part: int, budget: Budget) -> tuple[int, bool] | None:
        """Solves the packing as a maximum matching, where each line is in at most two cliques."""
        numbers: dict[int, int] = {}
        lines: dict[tuple[int, int], int] = {}
        for line in members(part):
            ends = _widest({clique & part for clique in self.cliques[line]})
            if len(ends) != 2:
                return None
            one, other = sorted(numbers.setdefault(end, len(numbers)) for end in ends)
            lines.setdefault((one, other), line)
        mate, proven = maximum_matching(list(lines), budget.spend)
        return sum(1 << line for (a, b), line in lines.items() if mate.get(a) == b), proven

    def search(self, part: int, budget: Budget, start: int) -> tuple[int, bool]:
        """Searches a part with its lines numbered afresh, so that no other line bears on it."""
        lines = list(members(part))
        cliques: dict[int, int] = defaultdict(int)
        for number, line in enumerate(lines):
            for clique in self.cliques[line]:
                cliques[clique] |= 1 << number
        shared = {clique for clique in cliques.values() if clique & (clique - 1)}
        start = union(1 << number for number, line in enumerate(lines) if start >> line & 1)
        found = _search(len(lines), shared, budget, start)
        return union(1 << lines[number] for number in members(found.best)), found.proven

    def branch_and_bound(self, budget: Budget, start: int, swap_steps: int) -> tuple[int, bool]:
        """The best choice that is found among all the lines, and whether none is larger."""
        rivals, part = self.rivals, (1 << len(self.rivals)) - 1
        best = self._greedy(part, self._greedy(start, 0))
        if part.bit_count() >= _LEAST_LINES_FOR_SWAPS:
            best = self._enlarged(best, budget, swap_steps)
        stack = [(0, part, 0)]
        while stack and budget.left > 0:
            chosen, alive, changed = stack.pop()
            forced, alive = self.reduce(alive, changed, budget)
            chosen |= forced
            budget.spend(1 + 2 * alive.bit_count())
            if chosen.bit_count() + self.upper_bound(alive) <= best.bit_count():
                continue
            if not alive:
                best = chosen
                continue
            line = max(members(alive), key=lambda n: (rivals[n] & alive).bit_count())
            lost = rivals[line] & alive
            stack.append((chosen | 1 << line, alive ^ lost, self._rivals_of(lost)))
            stack.append((chosen, alive ^ 1 << line, lost))
        return self._greedy(part, best), not stack

    def _enlarged(self, start: int, budget: Budget, steps: int) -> int:
        """Improves a choice by local search, with about so many of the budget's steps."""
        rivals = {line: each ^ 1 << line for line, each in enumerate(self.rivals)}
        if sum(each.bit_count() for each in rivals.values()) > steps:
            return start
        listed = {line: list(members(each)) for line, each in rivals.items()}
        best, taken = enlarged(listed, list(members(start)), steps)
        budget.spend(taken)
        return sum(1 << line for line in best)

    def _greedy(self, part: int, chosen: int) -> int:
        """Add lines while any fits, those with the fewest rivals first."""
        free = part & ~self._rivals_of(chosen)
        for line in sorted(members(free), key=lambda n: (self.rivals[n] & part).bit_count()):
            if free >> line & 1:
                chosen |= 1 << line
                free &= ~self.rivals[line]
        return chosen

    def upper_bound(self, alive: int) -> int:
        """Cover the lines with cliques: each can give one line at most."""
        cliques = 0
        while alive:
            cliques += 1
            stop_if_asked()
            candidates = alive
            while candidates:
                bit = 1 << (line := _first(candidates))
                alive ^= bit
                candidates = candidates & self.rivals[line] ^ bit
        return cliques


def _widest(cliques: set[int]) -> list[int]:
    """The cliques that lie inside no other, up to the first three."""
    widest: list[int] = []
    for clique in sorted(cliques, reverse=True):
        if all(clique & ~other for other in widest):
            widest.append(clique)
            if len(widest) == 3:
                break
    return widest
