"""Which pairs of papers are likeliest to be one study. It orders a list, and bears on no count."""

from datetime import datetime
from typing import NamedTuple

from graph_kb.text.lexicon import word_set
from graph_kb.text.runs import words_of
from graph_kb.text.study_names import ACRONYM

_LONGEST_TITLE = 1_000
_MANY_AUTHORS = 6
_FAR_YEARS = 8
# Words that the titles of unrelated trials have in common.
_USUAL = word_set(
    "a after among an and as at between blind by clinical compared comparison controlled double"
    " effect effects efficacy for from in multicenter multicentre of on or patients phase placebo"
    " randomised randomized rct results safety study the to treatment trial versus vs with"
)


class Paper(NamedTuple):
    title: str
    authors: int
    date: datetime | None


def study_score(one: Paper, other: Paper, *, shared_authors: int) -> int:
    """From 0 to 100, by shared authors, alike titles, a shared acronym and near years."""
    titles = one.title[:_LONGEST_TITLE], other.title[:_LONGEST_TITLE]
    first, second = (set(words_of(title)) - _USUAL for title in titles)
    acronyms = set.intersection(*(set(ACRONYM.findall(title)) for title in titles))
    years = abs(one.date.year - other.date.year) if one.date and other.date else _FAR_YEARS / 2
    score = (
        20 * shared_authors / max(shared_authors, one.authors + other.authors - shared_authors)
        + 20 * min(1, shared_authors / _MANY_AUTHORS)
        + 40 * len(first & second) / max(1, min(len(first), len(second)))
        + 10 * any(each.lower() not in _USUAL for each in acronyms)
        + 10 * max(0, 1 - years / _FAR_YEARS)
    )
    return round(score)
