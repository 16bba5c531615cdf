"""The fewest removals that leave no line, or that leave one side no larger than another.

Lines and removals are numbers. These are integer programs, which HiGHS solves.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from graph_kb.algorithms.packing import Budget, members, pack
from graph_kb.control.cancellation import stop_if_asked, work_limits

_MOST_NODES = 2_000
_MOST_ROUNDS = 50
_NEARLY = 1.05
# The limit on nodes gives every machine the same answer. This one only stops a runaway search.
_MOST_SECONDS = 10.0


class Group(NamedTuple):
    """Lines that conflict only with each other. In a clique, bit `n` stands for line `n`."""

    # For each line, the removals that take it away.
    removed_by: Sequence[Collection[int]]
    cliques: Collection[int]


class Choice(NamedTuple):
    """Removals that do what was asked. Unless `exact`, fewer may do it too."""

    removals: set[int]
    exact: bool


class _Program:
    """Variables that are whole numbers from 0, and rows of the form `sum >= bound`."""

    def __init__(self) -> None:
        import highspy

        self._solver = highspy.Highs()  # type: ignore[no-untyped-call]
        self._solver.setOptionValue("output_flag", False)
        self._solver.setOptionValue("parallel", "off")
        self._solver.setOptionValue("mip_rel_gap", 0.0)
        self._solver.setOptionValue("mip_max_nodes", _MOST_NODES)
        if limits := work_limits():
            self._solver.cbMipInterrupt.subscribe(
                lambda event: event.interrupt(limits.should_stop())
            )
        self._removals: dict[int, int] = {}
        self._seconds = _MOST_SECONDS

    def variable(self, cost: int = 0, most: int = 1) -> int:
        import highspy

        column: int = self._solver.getNumCol()
        self._solver.addCol(cost, 0, most, 0, [], [])
        self._solver.changeColIntegrality(column, highspy.HighsVarType.kInteger)
        return column

    def removal(self, number: int) -> int:
        """The variable that says whether a removal is made. Their sum is minimised."""
        if number not in self._removals:
            self._removals[number] = self.variable(cost=1)
        return self._removals[number]

    def require(self, plus: Iterable[int], minus: Iterable[int], at_least: int) -> None:
        stop_if_asked()
        terms: Mapping[int, int] = dict.fromkeys(plus, 1) | dict.fromkeys(minus, -1)
        self._solver.addRow(at_least, float("inf"), len(terms), [*terms], [*terms.values()])

    def packing(self, groups: Iterable[Group]) -> list[int]:
        """Variables for lines that are not removed, and no two of which conflict."""
        kept = []
        for group in groups:
            lines = [self.variable() for _ in group.removed_by]
            for line, removals in zip(lines, group.removed_by, strict=True):
                for removal in sorted(removals):
                    self.require([], [line, self.removal(removal)], -1)
            for clique in sorted(group.cliques):
                self.require([], [lines[n] for n in members(clique)], -1)
            kept += lines
        return kept

    def solve(self) -> Choice | None:
        import highspy

        self._solver.setOptionValue("time_limit", max(self._seconds, 0.0))
        started = self._solver.getRunTime()
        self._solver.run()
        stop_if_asked()
        self._seconds -= self._solver.getRunTime() - started
        solution = self._solver.getSolution()
        if not solution.value_valid:
            return None
        values = solution.col_value
        made = {number for number, column in self._removals.items() if values[column] > 0.5}
        return Choice(made, self._solver.getModelStatus() == highspy.HighsModelStatus.kOptimal)


def fewest_to_none(groups: Sequence[Group]) -> Choice:
    """The fewest removals that take away every line that can be taken."""
    lines = [sorted(removals) for group in groups for removals in group.removed_by if removals]
    if not lines:
        return Choice(set(), True)
    program = _Program()
    for removals in lines:
        program.require(map(program.removal, removals), [], 1)
    found = program.solve()
    if found and not any(map(found.removals.isdisjoint, lines)):
        return found
    return Choice({removals[0] for removals in lines}, False)


def fewest_to_tie(ours: Sequence[Group], theirs: Sequence[Group], lead: int, steps: int) -> Choice:
    """The fewest removals after which our largest packing is no larger than theirs.

    The lines that one removal takes all conflict, so it narrows the `lead` by at most 1.
    """
    best = _by_covering(ours, theirs) or Choice(fewest_to_none(ours).removals, False)
    if len(best.removals) <= lead:
        return Choice(best.removals, True)
    # Each round assumes only the packings of ours that it has met, so it gives a lower bound.
    program = _Program()
    sizes = [program.variable(most=len(group.removed_by)) for group in ours]
    program.require(program.packing(theirs), sizes, 0)
    gone = [[program.variable() for _ in group.removed_by] for group in ours]
    for group, variables in zip(ours, gone, strict=True):
        for removals, variable in zip(group.removed_by, variables, strict=True):
            program.require(map(program.removal, sorted(removals)), [variable], 0)
    trial: Choice | None = Choice(set(), True)
    budget = Budget(steps)
    for _ in range(_MOST_ROUNDS):
        if trial is None or not trial.exact:
            break
        if len(trial.removals) >= len(best.removals):
            return Choice(best.removals, True)
        left = [_packed(group, trial.removals, budget) for group in ours]
        rival = sum(len(_packed(group, trial.removals, budget)) for group in theirs)
        if budget.left < 0:
            break
        if sum(map(len, left)) <= rival:
            return trial
        for size, variables, lines in zip(sizes, gone, left, strict=True):
            program.require([size, *(variables[n] for n in lines)], [], len(lines))
        trial = program.solve()
    return Choice(best.removals, False)


def few_to_tie(
    ours: Sequence[Group], theirs: Sequence[Group], cover: set[int], lead: int, steps: int
) -> Choice | None:
    """Removals that tie the sides and are nearly as few as the `lead`, if they are easy to find.

    `cover` takes away all our lines that can be taken. Each of its removals that is not made leaves
    us one line at most, so this makes all but as many as they have lines, and spares those lines.
    """
    budget = Budget(steps)
    spared = [group.removed_by[n] for group in theirs for n in _packed(group, set(), budget)]
    harmless = sorted(cover.difference(*spared))
    lasting = sum(not removals for group in ours for removals in group.removed_by)
    needed = max(0, len(cover) + lasting - len(spared))
    is_found = needed <= min(len(harmless), _NEARLY * lead)
    return Choice(set(harmless[:needed]), False) if is_found else None


def _by_covering(ours: Sequence[Group], theirs: Sequence[Group]) -> Choice | None:
    """Removals after which as many cliques as they have lines cover ours. That proves a tie."""
    program = _Program()
    covers = []
    for group in ours:
        covering: dict[int, list[int]] = defaultdict(list)
        alone = (1 << n for n in range(len(group.removed_by)))
        for clique in sorted({*group.cliques, *alone}):
            covers.append(program.variable())
            for line in members(clique):
                covering[line].append(covers[-1])
        for line, removals in enumerate(group.removed_by):
            program.require([*covering[line], *map(program.removal, sorted(removals))], [], 1)
    program.require(program.packing(theirs), covers, 0)
    return program.solve()


def _packed(group: Group, removals: set[int], budget: Budget) -> list[int]:
    """The largest packing among the lines that these removals leave."""
    left = [n for n, each in enumerate(group.removed_by) if removals.isdisjoint(each)]
    if len(left) < 2:
        return left
    bits = {line: 1 << n for n, line in enumerate(left)}
    cliques = {sum(bits.get(line, 0) for line in members(clique)) for clique in group.cliques}
    packing = pack(len(left), {each for each in cliques if each & (each - 1)}, budget)
    return [left[n] for n in packing.chosen]
