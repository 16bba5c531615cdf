"""Papers that have in common only an author such as "Wang Y", who may be two people."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from graph_kb.algorithms.packing import members, union
from graph_kb.counting.evidence import EvidenceResolver, Reading
from graph_kb.counting.likeness.rule import Matches
from graph_kb.counting.origins import Origin, Origins
from graph_kb.model.content import Source
from graph_kb.model.policy import LikenessKind
from graph_kb.text.identifiers import names_a_work
from graph_kb.text.kinds import is_record, is_research
from graph_kb.text.names import NameDetail, detail_of


class SharedName(NamedTuple):
    """A short name, and for each report that has it, the lines that rest on that report as bits."""

    source: str
    lines: Mapping[Origin, int]

    def matches(self, tied: Mapping[Origin, frozenset[Origin]]) -> Iterator[Matches]:
        """Its reports are all alike, but for those that `tied` has for each."""
        ids = [id for _, id in self.lines]
        every = Matches(LikenessKind.NAME, ids, ids, through=self.source)
        yield every._replace(are_tied=True)
        by_ties: dict[frozenset[Origin], list[str]] = defaultdict(list)
        for report in self.lines:
            by_ties[tied.get(report, frozenset())].append(report[1])
        for ties, ones in by_ties.items():
            if others := [each[1] for each in self.lines if each not in ties]:
                yield every._replace(ones=ones, others=others)


def with_two_names(names: Sequence[SharedName]) -> dict[Origin, frozenset[Origin]]:
    """For each report, those with which it has two of these names in common, itself included."""
    numbers: dict[Origin, int] = {}
    once: dict[Origin, int] = defaultdict(int)
    twice: dict[Origin, int] = defaultdict(int)
    for name in names:
        reports = union(1 << numbers.setdefault(each, len(numbers)) for each in name.lines)
        for report in name.lines:
            twice[report] |= once[report] & reports
            once[report] |= reports
    listed = list(numbers)
    sets = {bits: frozenset(listed[n] for n in members(bits)) for bits in set(twice.values())}
    return {report: sets[bits] for report, bits in twice.items()}


class Namesakes:
    """Tells the ties that short names prove from those that they only suggest."""

    def __init__(self, resolver: EvidenceResolver, origins: Origins) -> None:
        self._resolver, self._origins, self._facts = resolver, origins, resolver.facts
        self._details: dict[str, NameDetail] = {}

    def is_short(self, origin: Origin) -> bool:
        """Whether it is a person with no identifier and no full given name, in any spelling."""
        is_sought = origin[0] == "source" and LikenessKind.NAME in self._facts.policy.likenesses
        return is_sought and self._detail(origin[1]) is not NameDetail.FULL

    def ties(
        self, carriers: Mapping[Origin, Sequence[tuple[str, int]]]
    ) -> tuple[set[int], list[SharedName]]:
        """The recorded ties, and the names that may be a coincidence.

        `carriers` has the evidence that carries each short name, with the lines that rest on it.
        """
        recorded: set[int] = set()
        names: list[SharedName] = []
        for (_, source), carrying in sorted(carriers.items()):
            lines: dict[Origin, int] = defaultdict(int)
            others = 0
            for evidence, resting in carrying:
                reading = self._resolver.lineage(evidence).reading
                lines[self._origins.named(reading.report)] |= resting
                others |= 0 if self._is_on_a_paper(source, reading) else resting
            recorded.add(others)
            if others != union(lines.values()) and len(lines) > 1:
                names.append(SharedName(source, lines))
        return (recorded | _by_two_names(names)) - {0}, names

    def _detail(self, group: str) -> NameDetail:
        if group not in self._details:
            identities = self._resolver.identities
            members = map(self._facts.record, identities.members(group))
            details = [
                detail_of(each.name, each.family, each.given)
                if isinstance(each, Source) and each.kind == "person"
                else NameDetail.FULL
                for each in members
            ]
            self._details[group] = (
                NameDetail.FULL if identities.identifiers(group) else max(details)
            )
        return self._details[group]

    def _is_on_a_paper(self, source: str, reading: Reading) -> bool:
        """Initials suggest an author. A lone word, such as "Dev", needs more to go on."""
        record, copies = reading.record, reading.work.copies if reading.work else ()
        kinds = [each.kind for each in copies if each.kind] + [record.kind or ""]
        if any(map(is_record, kinds)) or any(unit.sources for unit in reading.units):
            return False
        # Whoever traced these reports to one name meant one source.
        if source in map(self._resolver.identities.group_of, reading.rests_on):
            return False
        if record.studies or any(each.studies for each in copies) or any(map(is_research, kinds)):
            return True
        return bool(record.document) and (
            self._detail(source) is NameDetail.INITIALS
            or any(map(names_a_work, self._resolver.identities.identifiers(copies[0].id)))
        )


def _by_two_names(names: Sequence[SharedName]) -> set[int]:
    """The lines of the reports that have two short names in common, which is no coincidence."""
    by_reports: dict[frozenset[Origin], list[SharedName]] = defaultdict(list)
    for name in names:
        by_reports[frozenset(name.lines)].append(name)
    # The authors of a large team all have the same reports, so one stands for the rest.
    tied = {union(same[0].lines.values()) for same in by_reports.values() if len(same) > 1}
    rivals: dict[int, int] = defaultdict(int)
    on_report: dict[Origin, list[SharedName]] = defaultdict(list)
    for name in (same[0] for same in by_reports.values() if len(same) == 1):
        lines = union(name.lines.values())
        # Large teams have thousands of names, and after a few, nearly all add no tie.
        if all(lines & ~rivals[line] == 0 for line in members(lines)):
            continue
        shared: dict[str, int] = defaultdict(int)
        for report, own in name.lines.items():
            for other in on_report[report]:
                shared[other.source] |= own & other.lines[report]
            on_report[report].append(name)
        for clique in set(shared.values()) - tied:
            tied.add(clique)
            for line in members(clique):
                rivals[line] |= clique
    return tied
