"""One side of a claim in sections, so that a write counts again only those that it touches.

No record of a section shares an origin with one of another, or could be like it. So the one counter
can count each section alone, and their sum is what it gives for the whole side.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.algorithms.linking import Key, Link, LinkedSets
from graph_kb.counting.standings import Cited, Tally, tally
from graph_kb.counting.states import ClaimAssessor, SideSummary, SupportDates
from graph_kb.model.content import Citation
from graph_kb.model.counts import COUNT_NAMES, Counts
from graph_kb.model.verdict import Standing

_BYTES_OF_A_CITATION = 1_500
_COUNTS_THAT_ADD_UP = [name for name in COUNT_NAMES if name not in ("independent", "exact")]


class _Total(NamedTuple):
    """The figures of one section, or of several together."""

    # The eligible lines, the steps of their search, and the sections with an opposing report.
    # Then `_COUNTS_THAT_ADD_UP`.
    sums: Sequence[int] = (0,) * (3 + len(_COUNTS_THAT_ADD_UP))
    dates: Sequence[datetime | None] = SupportDates()


def _together(totals: Iterable[_Total]) -> _Total:
    sums, dates = zip(_Total(), *totals, strict=True)
    return _Total(
        [sum(column) for column in zip(*sums, strict=True)],
        [max(filter(None, column), default=None) for column in zip(*dates, strict=True)],
    )


class _Section(NamedTuple):
    total: _Total
    cited: Sequence[Cited]
    # The untraced citation that is counted for want of an eligible one, after its place in order.
    stand_in: tuple[tuple[object, ...], Cited] | None


class Sections:
    """The citations of one stance on a claim, with the figures of each section."""

    def __init__(self, claim: str, stance: str) -> None:
        self._claim, self._stance = claim, stance
        self._linked = LinkedSets()
        # Both are by evidence: the ids of its citations, and the section that it is the first of.
        self._citations: dict[str, set[str]] = defaultdict(set)
        self._sections: dict[str, _Section] = {}
        self._total = _Total()
        self._uncounted: list[Sequence[str]] = []

    @property
    def size(self) -> int:
        """Roughly the bytes that it takes."""
        return self._linked.size + _BYTES_OF_A_CITATION * len(self._citations)

    def file(self, assessor: ClaimAssessor, citations: Iterable[Citation]) -> set[str]:
        """Take in new or changed citations, and return the ids of all that `count` will need."""
        own = [each for each in citations if each.stance == self._stance]
        for citation in own:
            self._citations[citation.evidence].add(citation.id)
        evidence = {citation.evidence for citation in own}
        self._linked.add(_links_under(assessor, evidence))
        self._uncounted = list({s[0]: s for s in map(self._linked.set_of, evidence)}.values())
        return {id for records in self._uncounted for id in self._cited_in(records)}

    def _cited_in(self, records: Iterable[str]) -> Iterator[str]:
        return (id for record in records for id in self._citations.get(record, ()))

    def count(self, assessor: ClaimAssessor) -> None:
        """Count the sections that the citations just filed are in."""
        outdated = [self._sections.pop(id, None) for records in self._uncounted for id in records]
        totals = [self._total]
        for records in self._uncounted:
            citations = [assessor.facts.get(id, Citation) for id in self._cited_in(records)]
            tally = assessor.tally(self._claim, citations)
            self._sections[records[0]] = section = _section_of(assessor, tally)
            totals.append(section.total)
        self._total = _together(
            [s.total for s in self._sections.values()] if any(outdated) else totals
        )

    def summary(self, packing_steps: int) -> SideSummary | None:
        """The whole side. None if its sections' searches may have taken steps from each other."""
        return _summary_of(self._total, packing_steps)

    def standings(self) -> Iterator[Cited]:
        """Every citation. One untraced is counted only where the whole side has none eligible."""
        sections, has_lines = self._sections.values(), self._total.sums[0]
        stand_ins = sorted(each.stand_in for each in sections if each.stand_in)
        yield from (cited for each in sections for cited in each.cited)
        for place, (_, cited) in enumerate(stand_ins):
            yield cited._replace(standing=Standing.UNTRACED) if place or has_lines else cited


class TriedCitations:
    """A counted side, with some further citations that are each tried on it alone."""

    def __init__(self, assessor: ClaimAssessor, side: Tally, tried: Iterable[Citation]) -> None:
        self._assessor, self._side = assessor, side
        self._total = _section_of(assessor, side).total
        self._linked = LinkedSets()
        if cited := {each.citation.evidence for each in side.with_repeats}:
            self._linked.add(_links_under(assessor, cited.union(c.evidence for c in tried)))

    def near(self, citation: Citation) -> list[Cited]:
        """The side's citations that this one could bear on."""
        section = set(self._linked.set_of(citation.evidence))
        return [each for each in self._side.with_repeats if each.citation.evidence in section]

    def counts_with(self, citation: Citation) -> Counts:
        """Those of the whole side, with one more citation."""
        steps = self._assessor.facts.policy.packing_steps
        if _summary_of(self._total, steps):
            near = [each.citation for each in self.near(citation)]
            before, after = (
                _section_of(self._assessor, self._tally(each)).total.sums
                for each in (near, [*near, citation])
            )
            sums = zip(self._total.sums, before, after, strict=True)
            if summary := _summary_of(
                _Total([whole - old + new for whole, old, new in sums]), steps
            ):
                return summary.counts
        return self._tally([*(each.citation for each in self._side.with_repeats), citation]).counts

    def _tally(self, citations: list[Citation]) -> Tally:
        return tally(self._assessor.resolver, self._assessor.independence, citations)


def _summary_of(total: _Total, packing_steps: int) -> SideSummary | None:
    lines, steps, opposing, *sums = total.sums
    # With three quarters left, a search of the whole side goes as each section's did.
    if steps > packing_steps // 4:
        return None
    figures = dict(zip(_COUNTS_THAT_ADD_UP, sums, strict=True))
    lines = lines or min(1, figures["untraced"] + figures["authorless"])
    counts = Counts(independent=lines, exact=True, **figures)
    return SideSummary(counts, bool(opposing), SupportDates(*total.dates))


def _section_of(assessor: ClaimAssessor, tally: Tally) -> _Section:
    counts, is_opposing, dates = assessor.summary_of(tally)
    cited, stand_in = [], None
    for each in tally.with_repeats:
        if each.standing is Standing.COUNTED and each.is_untraced:
            stand_in = assessor.independence.preference(each.citation.evidence), each
        else:
            cited.append(each)
    lines = 0 if stand_in else counts.independent
    adding_up = (getattr(counts, name) for name in _COUNTS_THAT_ADD_UP)
    total = _Total((lines, tally.witness.steps, is_opposing, *adding_up), dates)
    return _Section(total, cited, stand_in)


def _links_under(assessor: ClaimAssessor, evidence: Collection[str]) -> Iterator[tuple[str, Link]]:
    """For each record of these lineages, all through which it could bear on another's standing."""
    parents, independence = assessor.facts.parents, assessor.independence
    for id in ancestors_first(evidence, parents):
        origins = (*independence.origins.of(id), *(("evidence", each) for each in parents(id)))
        yield from ((id, link) for link in (*map(Key, origins), *independence.finder.links(id)))
