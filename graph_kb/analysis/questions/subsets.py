"""A claim's reports, loaded once, and the count of any subset of them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import cast

from graph_kb.analysis.attributes import CLAIMS_AT_ONCE, report_attributes
from graph_kb.analysis.explanation import counter_of
from graph_kb.counting.independence import NO_WITNESS
from graph_kb.counting.lead import is_too_open
from graph_kb.counting.origins import CountUnit
from graph_kb.counting.standings import Cited, Tally, is_report, screen, split_off_repeats, tally
from graph_kb.counting.states import ClaimAssessor
from graph_kb.errors import check_choice
from graph_kb.loading.context import ReadContext
from graph_kb.model.content import Citation, Document, Evidence
from graph_kb.model.counts import Counts
from graph_kb.model.scalars import Scalar
from graph_kb.presentation.count_wording import (
    RANGE_NOTE,
    STUDIES_NOTE,
    UNIT_WORDS,
    has_range,
    lines_figure,
)
from graph_kb.store.rows import chunks
from graph_kb.text.phrases import counted

_COUNTS = ("reports", "independent", "independent_at_most", "exact")
COUNT_COLUMNS = tuple(f"{side}_{name}" for side in ("support", "refutation") for name in _COUNTS)


def count_columns(unit: CountUnit) -> list[str]:
    """`COUNT_COLUMNS`, named so that a table of studies cannot be taken for one of lines."""
    return [c if unit == "lines" else c.replace("independent", unit) for c in COUNT_COLUMNS]


def summary_columns(unit: CountUnit) -> list[str]:
    return [f"{n} {side}" for side in ("for", "against") for n in ("Reports", unit.capitalize())]


def count_cells(support: Counts, refutation: Counts) -> list[int]:
    """The cells under `COUNT_COLUMNS`."""
    return [getattr(side, name) for side in (support, refutation) for name in _COUNTS]


def summary_cells(*sides: Counts) -> list[str]:
    """The cells under `summary_columns`."""
    return [cell for s in sides for cell in (f"{s.reports:,}", lines_figure(s, short=True))]


def note(number: int, noun: str, said: str, plural: str | None = None) -> list[str]:
    """A list of one sentence, with the counted noun at its `{}`; empty if the number is 0."""
    return [said.format(counted(number, noun, plural))] if number else []


def too_open_note(counts: Iterable[Sequence[Counts]], noun: str) -> list[str]:
    """Say in how many of these pairs of sides the lead is unknown, and why."""
    unknown = [sides for sides in counts if is_too_open(*sides)]
    said = "Too open to tell who leads: {}. The ranges overlap, which does not mean a balance."
    if untraced := sum(any(side.untraced for side in sides) for sides in unknown):
        said += f" In {untraced:,}, there are untraced reports, which do not say what they rest on."
    return note(len(unknown), noun, said)


def unfit_note(number: int, unit: CountUnit = "lines") -> list[str]:
    said = f"Among the reports, but in no {UNIT_WORDS[unit].one}: {{}} that cannot count."
    return note(number, "report", said)


class ClaimReports:
    """The citations of one claim that are not themselves retracted or succeeded."""

    def __init__(self, assessor: ClaimAssessor, claim: str, unit: CountUnit = "lines") -> None:
        self.claim, self.assessor, self.unit = claim, assessor, unit
        self.independence = counter_of(assessor, unit)
        self.facts, self.resolver = assessor.facts, assessor.resolver
        self.assessment = assessor.assess(claim)
        # For and against, counted in `unit`.
        self.tallies: Sequence[Tally] = (self.assessment.support, self.assessment.refutation)
        if unit == "studies":
            cited = ([each.citation for each in side.with_repeats] for side in self.tallies)
            self.tallies = list(map(assessor.studies_among, cited))
        sides = [each for side in self.tallies for each in side.cited]
        # Those for and against. Neutral ones take no part in any count.
        self.sided = [each.citation for each in sides if is_report(self.facts, each)]
        self._standings = {each.citation.id: each.standing for each in sides}
        # The earlier form of an edited citation is not left out: its successor stands for it.
        self._retracted = sum(
            not is_report(self.facts, each) and not self.facts.successor(each.citation.id)
            for each in sides
        )

    @classmethod
    def load(cls, context: ReadContext, claim: str, unit: str = "lines") -> "ClaimReports":
        check_choice(unit, UNIT_WORDS, "something to count")
        id = context.require(claim, "claim").record.id
        return cls(context.assessor([id]), id, cast(CountUnit, unit))

    @classmethod
    def load_each(cls, context: ReadContext, claims: Collection[str]) -> Iterator["ClaimReports"]:
        for batch in chunks(list(claims), CLAIMS_AT_ONCE):
            assessor = context.assessor(batch, neutral=True)
            yield from (cls(assessor, claim) for claim in batch)

    @cached_property
    def neutral(self) -> list[Cited]:
        mentions = (c for c in self.facts.citations_of(self.claim) if c.stance == "neutral")
        screened = [screen(self.resolver, c) for c in sorted(mentions, key=lambda c: c.id)]
        once, _ = split_off_repeats(self.facts, screened)
        return [each for each in once if is_report(self.facts, each)]

    @property
    def every(self) -> list[Citation]:
        return [*self.sided, *(each.citation for each in self.neutral)]

    def is_withdrawn(self, citation: Citation) -> bool:
        """Whether its evidence, or that evidence's own document or source, is retracted."""
        return self.resolver.lineage(citation.evidence).reading.withdrawn_by is not None

    def is_unfit(self, citation: str) -> bool:
        """Whether a report is for or against, and yet can give no line, as after a retraction."""
        standing = self._standings.get(citation)
        return standing is not None and not (standing.eligible or standing.doubtful)

    def count(self, citations: Iterable[Citation]) -> tuple[Counts, Counts]:
        """For and against, counted afresh, each citation with its whole lineage."""
        support, refutation = self.tally(citations)
        return support.counts, refutation.counts

    def tally(self, citations: Iterable[Citation], near: Sequence[Tally] = ()) -> list[Tally]:
        """For and against. `near` has the tallies of nearly the same citations, to start from."""
        listed, tallies = list(citations), []
        for side, stance in enumerate(("supports", "refutes")):
            own = [each for each in listed if each.stance == stance]
            # All of a side's reports get a whole search, so that they give the claim's own figures.
            is_part = len(own) < self.tallies[side].counts.reports
            witness = near[side].witness if near and is_part else NO_WITNESS
            tallies.append(tally(self.resolver, self.independence, own, witness))
        return tallies

    def count_where(self, keep: Callable[[Citation], bool]) -> tuple[Counts, Counts]:
        return self.count(filter(keep, self.sided))

    def evidence(self, citation: Citation) -> Evidence:
        return self.facts.get(citation.evidence, Evidence)

    def document(self, citation: Citation) -> Document | None:
        id = self.evidence(citation).document
        return self.facts.get(id, Document) if id else None

    def date(self, citation: Citation) -> datetime | None:
        """A report's own date, and not that of what it derives from."""
        return self.resolver.stated_date(self.resolver.lineage(citation.evidence).reading)

    def attributes(self, citation: Citation) -> Mapping[str, Scalar]:
        return report_attributes(self.facts, citation)

    def left_out(self, counts: Iterable[Sequence[Counts]] = ()) -> list[str]:
        """The notes that every recount has: what took no part, and which figures are bounds."""
        sides = [side for pair in counts for side in pair]
        notes = [
            *note(len(self.neutral), "neutral report", "Left out: {}."),
            *self.retracted_note(),
            *unfit_note(sum(self.is_unfit(each.id) for each in self.sided), self.unit),
        ]
        if self.unit == "studies":
            notes.append(STUDIES_NOTE)
        if has_range(*sides):
            notes.append(RANGE_NOTE)
        if not all(side.exact for side in sides):
            notes.append("A count that is not exact is a lower bound: its search was cut short.")
        return notes

    def retracted_note(self) -> list[str]:
        return note(self._retracted, "citation", "Left out: {} taken off this claim.")
