"""The one place where counts become words. Every interface and message shows them through it."""

from typing import NamedTuple

from graph_kb.model.counts import Counts
from graph_kb.text.phrases import counted as counted

RANGE_NOTE = (
    "The lower figure counts only what the records show to be independent; the higher rules out "
    "only what they prove to be shared. Rely on the lower."
)
STUDIES_NOTE = (
    "A study is one sample. A line shares neither a sample nor an author with another. "
    "Neither count is an effect size."
)


class UnitWords(NamedTuple):
    """What a count's unit is called: in short, and in full."""

    one: str
    many: str
    one_in_full: str
    many_in_full: str


UNIT_WORDS = {
    "lines": UnitWords("line", "lines", "independent line", "independent lines"),
    "studies": UnitWords("study", "studies", "study", "studies"),
}


def has_range(*sides: Counts) -> bool:
    """Whether any of these counts is exact, and has a higher upper figure."""
    return any(side.exact and side.independent < side.independent_at_most for side in sides)


def lines_figure(counts: Counts, *, short: bool = False) -> str:
    """The number of independent lines: "3", or a range, "3 to 5" (`short`: "3–5").

    Where the search was cut short, it is a lower bound: "at least 3" (`short`: "≥3").
    """
    least, most = counts.independent, counts.independent_at_most
    return range_figure(least, most, exact=counts.exact, short=short)


def range_figure(lower: int, upper: int, *, exact: bool, short: bool = False) -> str:
    least, most = f"{lower:,}", f"{upper:,}"
    if not exact:
        return f"≥{least}" if short else f"at least {least}"
    return least if least == most else f"{least}–{most}" if short else f"{least} to {most}"


def lines_phrase(counts: Counts, unit: str = "lines") -> str:
    """For example, "at least 3 independent lines"; or "3 to 5 studies", from a tally of those."""
    figure, words = lines_figure(counts), UNIT_WORDS[unit]
    return f"{figure} {words.one_in_full if figure.split()[-1] == '1' else words.many_in_full}"


def lead_phrase(lead: str, unit: str = "lines") -> str:
    """A `Lead` in words, such as "the side for has more lines"."""
    who = "neither side is known to have" if lead == "neither" else f"the side {lead} has"
    return f"{who} more {unit}"


def doubts_sentence(counts: Counts, unit: str = "lines") -> str:
    """For example, "At least 1 line. 12 reports do not say what they rest on." Empty if none do."""
    sentences = []
    if number := counts.untraced:
        verb = "does not say what it rests on" if number == 1 else "do not say what they rest on"
        if unit == "studies":
            verb = "does not say which study it tells of"
            verb = verb if number == 1 else "do not say which study they tell of"
        sentences.append(f"{counted(number, 'report')} {verb}.")
    if number := counts.notice_pending:
        verb = "has a retraction notice" if number == 1 else "have retraction notices"
        sentences.append(f"{counted(number, 'report')} {verb} for a curator to judge.")
    if number := counts.unchecked:
        verb = "has a stance" if number == 1 else "have stances"
        sentences.append(f"{counted(number, 'report')} {verb} that only an AI has judged.")
    if number := counts.authorless:
        sentences.append(f"{counted(number, 'report')} name{'s' * (number == 1)} no author.")
    if sentences and counts.independent and counts.independent < counts.independent_at_most:
        sentences.insert(0, f"At least {counted(counts.independent, UNIT_WORDS[unit].one, unit)}.")
    return " ".join(sentences)


def doubts(support: Counts, refutation: Counts, unit: str = "lines") -> str:
    """`doubts_sentence` for both sides. The side is named where there are reports against."""
    if not refutation.reports:
        return doubts_sentence(support, unit)
    sides = (
        ("For", doubts_sentence(support, unit)),
        ("Against", doubts_sentence(refutation, unit)),
    )
    return " ".join(f"{name}: {words[0].lower()}{words[1:]}" for name, words in sides if words)


def reports_phrase(counts: Counts) -> str:
    """For example, "12 reports"."""
    return counted(counts.reports, "report")


def breakdown(counts: Counts) -> str:
    """For example, "12 cited, 10 live, 3 independent"."""
    return f"{counts.reports:,} cited, {counts.live:,} live, {lines_figure(counts)} independent"


def studies_summary(support: Counts, refutation: Counts) -> str:
    """Both sides' tallies of studies, as in "3 to 5 studies for; none against"."""
    against = lines_figure(refutation) if refutation.reports else "none"
    return f"{lines_phrase(support, 'studies')} for; {against} against"


def summary(support: Counts, refutation: Counts, neutral: int = 0, unit: str = "lines") -> str:
    """Both sides of a claim, as in "12 reports, 3 independent lines for; none against".

    The number of `neutral` reports is told only where there are no others.
    """
    if not support.reports and not refutation.reports:
        if neutral:
            return f"{counted(neutral, 'neutral report')}; none for or against"
        return "No evidence cited for or against"
    supporting = f"{reports_phrase(support)}, {lines_phrase(support, unit)} for"
    if not refutation.reports:
        return f"{supporting}; none against"
    return f"{supporting}; {reports_phrase(refutation)}, {lines_figure(refutation)} against"
