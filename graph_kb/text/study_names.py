"""Whether two names may be those of one study, as "HHS" and "Harbour Health Survey" may.

Verdicts depend on these functions, so a change to what they return is a change of rules.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from graph_kb.text.cohorts import cohorts_in
from graph_kb.text.names import abbreviations_of
from graph_kb.text.registries import without_trial_numbers
from graph_kb.text.runs import words_of

_LONGEST = 300
_LEAST_LETTERS = 3
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
ACRONYM = re.compile(r"\b[A-Z][A-Z0-9]{2,}\b")
_STUDY_WORD = re.compile(r"\b(?:study|trial|cohort|survey|project|registry|biobank)\b", re.I)
_GENERIC_ENDS = re.compile(r"^the |(?: (?:study|trial|cohort|project|follow up))+$")
_YEARS = re.compile(r"\b(?:19|20)\d\d(?: ?[-–/] ?(?:19|20)?\d\d)?\b|\b(?:wave|cycle)s? \w+", re.I)
_PART = re.compile(r" (?:phase )?(\d\d?|i{1,3}|iv|vi{0,3})$")
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6", "vii": "7", "viii": "8"}


class StudyName(NamedTuple):
    """One way to read a study's name."""

    base: str
    # Its number in a series, as in "KELP-2", or a remark in brackets.
    part: str = ""
    # The initials of a name that does not give them itself.
    is_guessed: bool = False

    def fits(self, other: "StudyName") -> bool:
        is_one_part = self.part == other.part or not (self.part and other.part)
        return self.base == other.base and is_one_part and not (self.is_guessed & other.is_guessed)


@lru_cache(maxsize=100_000)
def study_names(text: str) -> frozenset[StudyName]:
    """A name in full, by an acronym in brackets, by its initials, and as a well-known cohort."""
    text = without_trial_numbers(text[:_LONGEST])
    known = {cohort_name(each) for each in cohorts_in(text)}
    if not (known or ACRONYM.search(text) or _STUDY_WORD.search(text)):
        # A year or a number is what tells labels and meetings apart, as in "Orvane 2010".
        base, remark = _base(_BRACKETS.sub(" ", text)), " ".join(_BRACKETS.findall(text))
        return frozenset({StudyName(base, " ".join(words_of(remark)))} if base else ())
    text = _YEARS.sub(" ", text)
    outside = _BRACKETS.sub(" ", text)
    inside = (
        each
        for each in _BRACKETS.findall(text)
        if _may_shorten(each, outside) or _may_shorten(outside, each)
    )
    stated = set(filter(None, map(_in_parts, (outside, *inside))))
    initials = (StudyName(each.lower(), is_guessed=True) for each in abbreviations_of(outside))
    part = max((each.part for each in (*known, *stated)), default="")
    return frozenset(each._replace(part=each.part or part) for each in (*known, *stated, *initials))


def cohort_name(cohort: str) -> StudyName:
    return _in_parts(cohort) or StudyName(cohort)


def _base(text: str) -> str:
    base = _GENERIC_ENDS.sub("", " ".join(words_of(text)))
    return base if len(base) >= _LEAST_LETTERS and not _STUDY_WORD.fullmatch(base) else ""


def _in_parts(text: str) -> StudyName | None:
    name, part = _base(text), ""
    if found := _PART.search(name):
        name, part = _base(name[: found.start()]), _ROMAN.get(found[1], found[1])
    return StudyName(name, part) if name else None


def _may_shorten(short: str, long: str) -> bool:
    """Whether it starts with an acronym whose letters the other has in order, unlike "(USA)"."""
    acronym, letters = ACRONYM.match(short.strip()), iter(long.upper())
    return bool(acronym and all(each in letters for each in acronym[0] if each.isalpha()))
