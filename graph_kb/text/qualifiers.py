"""Tells whether the words that a restatement leaves out limit what it keeps.

"Revenue rose in 2025" shows that revenue rose, but "Salt is harmless at trace doses" does not show
that salt is harmless. Only a cause, an amount, the date of an event and a note in brackets can be
left out. Any other phrase is a qualifier.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise

from graph_kb.text import clauses, lexicon
from graph_kb.text.clauses import Token, Tokens

_CAUSES = lexicon.word_set("because due thanks driven")
_DATING = lexicon.word_set("in on during since from to")
# A phrase begins at one of these, so one that holds another is two phrases.
_LEADING = (lexicon.PREPOSITIONS - {"of", "per", "about"}) | _CAUSES
_CONDITIONS = lexicon.word_set("when whenever where while once following")
_FOCUSING = lexicon.word_set("not never just mostly mainly")


def drops_qualifier(source: Tokens, kept: Collection[int]) -> bool:
    """Whether the tokens at the positions `kept` say more, on their own, than `source` does."""
    statement = [source[index] for index in sorted(kept)]
    opening = _end_of_opening(source)
    start, end = min((n for n in kept if n >= opening), default=0), max(kept) + 1
    clause_end = clauses.end_of_clause(source, end)
    left_out = [index for index in range(start, clause_end) if index not in kept]
    brackets = [source[n : n + source[n].aside] for n in left_out if source[n].aside]
    beside = ([source[n] for n in range(opening) if n not in kept], source[end:clause_end])
    return (
        _is_exception(source[clause_end + 1 :])
        or not all(_is_note(each) or _only_adds(each, statement) for each in brackets)
        or not all(_only_adds(each, statement) for each in map(_without_brackets, beside))
    )


def _opens_phrase(token: Token) -> bool:
    return token.text in _LEADING or token.text in _CONDITIONS


def _end_of_opening(source: Tokens) -> int:
    """Where an opening phrase ends, which bears on every clause after it; 0 if there is none."""
    pauses = (index for index, token in enumerate(source) if index and token.after_pause)
    return next(pauses, 0) if _opens_phrase(source[0]) else 0


def _is_exception(clause: Tokens) -> bool:
    """Whether the next clause is about the same statement, as in "…, but not at high doses"."""
    first = next((token for token in clause if token.text not in _FOCUSING), None)
    return first is not None and _opens_phrase(first) and first.text not in _CAUSES


def _is_note(brackets: Tokens) -> bool:
    """Whether brackets hold a figure or a name, as "(P < 0.05)" and "(WHO)" do."""
    return brackets[0].opens_note and not _opens_phrase(brackets[0])


def _without_brackets(tokens: Tokens) -> Tokens:
    inside = {n for start, token in enumerate(tokens) for n in range(start, start + token.aside)}
    return [token for index, token in enumerate(tokens) if index not in inside]


def _phrases(tokens: Tokens) -> Iterator[Tokens]:
    starts = [n for n, t in enumerate(tokens) if not n or t.after_pause or _opens_phrase(t)]
    return (tokens[start:end] for start, end in pairwise([*starts, len(tokens)]))


def _only_adds(left_out: Tokens, statement: Tokens) -> bool:
    """Whether these words only say why, how much or on what date."""
    for first, *rest in _phrases(left_out):
        if first.text in _CAUSES:
            return True
        if not rest:
            adds = first.text == "up" or clauses.degree_at([first], 0) > 0
        elif first.text in _DATING and _is_date(rest):
            adds = _is_event(statement)
        else:
            # "Rose to 4m" gives an amount, but "was safe from 1 mg" gives a limit.
            is_change = _is_event(statement) and not any(
                t.text in lexicon.COPULAS for t in statement
            )
            measures = first.text == "by" or (first.text in ("to", "from") and is_change)
            adds = measures and any(token.word.is_figure for token in rest[:2])
        if not adds:
            return False
    return True


def _is_date(tokens: Tokens) -> bool:
    named = [t for t in tokens if t.text.lower() in lexicon.CALENDAR or clauses.is_year_or_date(t)]
    days = [t for t in tokens if t.word.is_figure and t not in named]
    return bool(named) and len(named) + len(days) == len(tokens)


def _is_event(statement: Tokens) -> bool:
    """Whether it tells of the past or the future. In the present, a date is a condition."""
    tenses = (lexicon.AUXILIARY_TENSES.get(token.text) for token in statement)
    if tense := next(filter(None, tenses), None):
        return tense != "present"
    return any(token.word.is_past for token in statement)
