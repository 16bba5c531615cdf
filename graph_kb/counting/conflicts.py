"""Which lines conflict: the groups that the packing search is run on."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from graph_kb.algorithms.graphs import Partition, ancestors_first, marks_above
from graph_kb.algorithms.packing import union
from graph_kb.counting.likeness.finder import LikenessFinder
from graph_kb.counting.likeness.grouping import AlikeOrigins, without_repeats
from graph_kb.counting.likeness.namesakes import SharedName, with_two_names
from graph_kb.counting.origins import Origin


class OpenConflict(NamedTuple):
    """A likeness, and the lines that carry each of its origins, as bits."""

    alike: AlikeOrigins
    sides: Sequence[int]

    @property
    def clique(self) -> int:
        return union(self.sides)


class ConflictGroup(NamedTuple):
    """Lines that conflict with no line outside the group.

    A clique is a set of lines that share an origin; bit `n` stands for `lines[n]`.
    """

    lines: Sequence[str]
    recorded: Collection[int] = ()
    open: Sequence[OpenConflict] = ()
    # Short names, such as "Wang Y", and the cliques that hold if each is one person's.
    names: Sequence[SharedName] = ()
    by_name: Collection[int] = ()

    @property
    def cliques(self) -> set[int]:
        """With every likeness taken as a shared origin."""
        return {*self.recorded, *(each.clique for each in self.open), *self.by_name}

    def with_names_open(self, finder: LikenessFinder) -> "ConflictGroup":
        """The same conflicts, with a likeness for the reports that share just one short name."""
        tied = with_two_names(self.names)
        found = [
            OpenConflict(alike, [name.lines[each] for each in alike.origins])
            for name in self.names
            if not all(name.lines.keys() <= tied[each] for each in name.lines)
            for alike in finder.open(name.matches(tied))
        ]
        kept = set(without_repeats(each.alike for each in (*self.open, *found)))
        conflicts = [*self.open, *(each for each in found if each.alike in kept)]
        return ConflictGroup(self.lines, self.recorded, conflicts)


def conflict_groups(
    lines: Sequence[str],
    parents: Callable[[str], Sequence[str]],
    finder: LikenessFinder,
    likenesses: Sequence[AlikeOrigins],
) -> Iterator[ConflictGroup]:
    """The smallest group first, each with its lines in the order given."""
    partition: Partition[str] = Partition()
    carrier: dict[Origin, str] = {}
    shared = set()
    for id in ancestors_first(lines, parents):
        for parent in parents(id):
            partition.join(parent, id)
        for origin in finder.origins.of(id):
            if carrier.setdefault(origin, id) != id:
                shared.add(origin)
                partition.join(carrier[origin], id)
    for alike in likenesses:
        shared.update(alike.origins)
        partition.join_all(carrier[each] for each in alike.origins)
    by_group: dict[str, list[AlikeOrigins]] = defaultdict(list)
    for alike in likenesses:
        by_group[partition.find(carrier[alike.origins[0]])].append(alike)
    for group in sorted(partition.groups(lines), key=len):
        if len(group) == 1:
            yield ConflictGroup(group)
        else:
            carriers = _Carriers(group, parents, finder, shared)
            yield carriers.conflicts(by_group[partition.find(group[0])])


class _Carriers:
    """The lines of one group that carry each of the `shared` origins, as bits."""

    def __init__(
        self,
        lines: Sequence[str],
        parents: Callable[[str], Sequence[str]],
        finder: LikenessFinder,
        shared: set[Origin],
    ) -> None:
        self._lines, self._finder, origins = lines, finder, finder.origins
        self._of_origin: dict[Origin, int] = defaultdict(int)
        # Lines that share a record share a root too, so the roots speak for every record.
        self._of_roots: set[int] = set()
        # A carrier is in one of these three. Of a short name, with its evidence. Of a paper's
        # origin while it names one study in that paper, by paper. Or of the origin as a whole.
        self._of_short_name: dict[Origin, list[tuple[str, int]]] = defaultdict(list)
        self._of_one_study: dict[Origin, dict[Origin, set[int]]] = defaultdict(dict)
        self._of_whole: dict[Origin, int] = defaultdict(int)
        for id, resting in lines_resting_on(lines, parents):
            if not parents(id) and resting & (resting - 1):
                self._of_roots.add(resting)
            for origin in origins.of(id) & shared:
                self._of_origin[origin] |= resting
                if finder.namesakes.is_short(origin):
                    self._of_short_name[origin].append((id, resting))
                elif origins.is_one_study_of(id, origin):
                    papers = self._of_one_study[origin]
                    papers.setdefault(origins.report_of(id), set()).add(resting)
                else:
                    self._of_whole[origin] |= resting

    def conflicts(self, likenesses: Sequence[AlikeOrigins]) -> ConflictGroup:
        alike_lines = [
            OpenConflict(alike, sides)
            for alike in likenesses
            for sides in _choices([self._by_study(origin) for origin in alike.origins])
        ]
        tied, names = self._finder.namesakes.ties(self._of_short_name)
        by_name = {clique for name in names for clique in _cliques_of(name, self._finder)}
        return ConflictGroup(self._lines, tied.union(self._recorded()), alike_lines, names, by_name)

    def _by_study(self, origin: Origin) -> list[int]:
        """An origin's cliques: one, or one for each study that a record names in its paper."""
        if origin not in self._of_one_study:
            return [self._of_origin[origin]]
        papers, whole = self._of_one_study[origin].values(), self._of_whole.get(origin, 0)
        return [lines | whole for studies in papers for lines in studies]

    def _recorded(self) -> Iterator[int]:
        yield from (*self._of_roots, *self._of_whole.values())
        for origin, papers in self._of_one_study.items():
            yield from self._by_study(origin)
            across = (pair for two in combinations(papers.values(), 2) for pair in product(*two))
            yield from (one | other for one, other in across)


def _choices(parts: Sequence[Sequence[int]]) -> Iterator[Sequence[int]]:
    """The sides of a likeness, where a paper's several studies do not conflict with each other."""
    whole = [each[0] for each in parts if len(each) == 1]
    split = [each for each in parts if len(each) > 1]
    if len(parts) == 2 or len(split) < 2:
        return product(*parts)
    return ((*whole, *pair) for two in combinations(split, 2) for pair in product(*two))


def _cliques_of(name: SharedName, finder: LikenessFinder) -> Iterator[int]:
    if not any(report in finder.partings for report in name.lines):
        yield union(name.lines.values())
        return
    for alike in finder.open(name.matches({})):
        yield union(name.lines[each] for each in alike.origins)


def lines_resting_on(
    lines: Sequence[str], parents: Callable[[str], Sequence[str]]
) -> Iterator[tuple[str, int]]:
    """Each record of the lineages, with the lines that rest on it as bits."""
    numbers = {id: number for number, id in enumerate(lines)}
    return marks_above(numbers, lambda id: 1 << numbers[id], parents)
