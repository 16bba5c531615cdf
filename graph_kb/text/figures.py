"""Separates a statement's figures and dates from its words, to find claims that differ in one."""

from itertools import groupby

from graph_kb.text import lexicon
from graph_kb.text.statements import Statement, Term

# A text with more figures than this is a table of results, and no one fact.
_MOST_FIGURES = 4


def frames_of(statement: Statement) -> dict[tuple[str, ...], frozenset[str]]:
    """For each of a statement's figures and dates: its words with that left blank, and the figure.

    "The launch is on 3 March" gives "launch #", and "3 March".
    """
    if not statement.comparable or statement.denial is not None:
        return {}
    if not any(map(_is_figure, statement.terms)):
        return {}
    runs = [list(run) for _, run in groupby(statement.terms, _is_figure)]
    places = [at for at, run in enumerate(runs) if _is_figure(run[0])]
    # The figure in "Room 3 is free" names the subject, so "Room 4 is free" is about another.
    places = [at for at in places if at > 1 or (at and (len(runs[0]) > 1 or runs[1][0].tense))]
    words = [sorted(map(_figure, run)) if _is_figure(run[0]) else _stems(run) for run in runs]
    return {
        (
            *(w for run in words[:at] for w in run),
            "#",
            *(w for run in words[at + 1 :] for w in run),
        ): frozenset(words[at])
        for at in (places if len(places) <= _MOST_FIGURES else ())
    }


def _is_figure(term: Term) -> bool:
    return term.word.is_figure or (
        term.word.text != "may" and term.word.text.lower() in lexicon.CALENDAR
    )


def _figure(term: Term) -> str:
    """Its value, without an ending as in "3rd"."""
    stem = term.word.stem.lower()
    return stem[:-2] if stem[-2:] in ("st", "nd", "rd", "th") and stem[:-2].isdigit() else stem


def _stems(terms: list[Term]) -> list[str]:
    return [term.word.stem for term in terms if term.word.text not in ("on", "at", "in", "of")]
