"""Decides whether a passage states a sentence or denies it, by its words and their order."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.text import clauses, lexicon
from graph_kb.text.clauses import Tokens
from graph_kb.text.qualifiers import drops_qualifier
from graph_kb.text.statements import (
    MAX_STATEMENT_LENGTH,
    conflict_in_wording,
    read_statement,
    statement_in,
)
from graph_kb.text.wording import split_words

_MARKS = r" ?(?:\[\^?[\d,\s–-]{1,30}\]){1,10}"
_FOOTNOTES = re.compile(rf"(?<=[.!?]){_MARKS}|{_MARKS}(?=\.)")
# After one of these, figures in square brackets are a value and no footnote.
_BEFORE_A_VALUE = re.compile(
    r"(?:[=:]|\b(?:is|are|was|were|of|in|to|ci|iqr|sd|range|interval))$", re.IGNORECASE
)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|__|`)(?=\S)([^*`\n]+?)(?<=\S)\1(?![\w*])")
_LINE_END_HYPHEN = re.compile(r"(?<=[a-z])[-‐\u00ad]\s*\n\s*(?=[a-z])|\u00ad")
# A longer passage is a table or a list, not a sentence: only the whole of it is compared.
_MOST_TOKENS = 300


def _without_markup(text: str) -> str:
    """The text without footnote marks and Markdown emphasis."""

    def unless_value(match: re.Match[str]) -> str:
        before = text[max(0, match.start() - 10) : match.start()]
        return match[0] if _BEFORE_A_VALUE.search(before) else ""

    return _EMPHASIS.sub(r"\2", _FOOTNOTES.sub(unless_value, text))


class _Reading(NamedTuple):
    """One way to read a text. `order` gives the position in `written` of each of `tokens`."""

    tokens: Tokens
    written: Tokens
    order: Sequence[int]


@lru_cache(maxsize=4096)
def _readings(text: str) -> list[_Reading]:
    """The ways to read a text: with and without its markup, and with its opening phrase moved."""
    readings: list[_Reading] = []
    for spelling in dict.fromkeys(
        [text, _without_markup(text), _LINE_END_HYPHEN.sub("", _without_markup(text))]
    ):
        tokens = clauses.read_tokens(spelling)
        for order in (range(len(tokens)), clauses.order_with_opening_moved(tokens)):
            reading = _Reading([tokens[index] for index in order], tokens, order)
            if tokens and reading not in readings:
                readings.append(reading)
    return readings


def states(passage: str, sentence: str) -> bool:
    """Whether the passage asserts the sentence's words, in their order, with no qualifier."""
    return any(
        not drops_qualifier(source, kept) for source, kept in _matches(passage, sentence)
    ) or _differ_in_voice(passage, sentence)


def states_loosely(passage: str, sentence: str) -> bool:
    """Like `states`, but the sentence may drop a qualifier, such as "at trace doses"."""
    return any(_matches(passage, sentence)) or _differ_in_voice(passage, sentence)


def _matches(passage: str, sentence: str) -> Iterator[tuple[Tokens, set[int]]]:
    """Each match of the sentence: the passage's tokens, and the positions of those it keeps."""
    stop_if_asked()
    if len(sentence) > 3 * len(passage) + 200:
        return
    for source, wanted in product(_readings(passage), _readings(sentence)):
        for kept in _asserted_parts(source.tokens, wanted.tokens):
            yield source.written, {source.order[index] for index in kept}


def _asserted_parts(source: Tokens, wanted: Tokens) -> Iterator[Sequence[int]]:
    """The positions at which `wanted` is the whole of `source`, or a part that it asserts."""
    keys = [token.key for token in wanted]
    if keys == [token.key for token in source]:
        yield range(len(source))
    elif len(source) <= _MOST_TOKENS and len(wanted) > 1:
        shorten = clauses.may_be_shortened(wanted)
        for start, token in enumerate(source):
            if token.key == keys[0] and (
                clauses.opens_clause(source, start)
                or (shorten and clauses.follows_opening(source, start))
            ):
                for kept in _matches_from(source, start, keys, shorten):
                    if _may_end(source, kept[-1] + 1, shorten):
                        yield kept


def _may_end(source: Tokens, index: int, shorten: bool) -> bool:
    return any(
        clauses.closes_clause(source, end) or (shorten and clauses.precedes_phrase(source, end))
        for end in (index, *_past_degree(source, index, shorten))
    )


def _matches_from(source: Tokens, start: int, keys: list[str], shorten: bool) -> list[list[int]]:
    """The positions of `keys` from `start` on: one match for each place at which one can end.

    A match may skip brackets and, if `shorten` is set, words of degree such as "sharply".
    """
    by_end = {start: [start]}
    for key in keys[1:]:
        by_end = {
            index: [*kept, index]
            for last, kept in by_end.items()
            for index in _next_positions(source, last + 1, shorten)
            if source[index].key == key
        }
    return list(by_end.values())


def _next_positions(source: Tokens, index: int, shorten: bool) -> Iterator[int]:
    while index < len(source):
        yield index
        if not (step := source[index].aside or (shorten and clauses.degree_at(source, index))):
            return
        index += step


def _past_degree(source: Tokens, index: int, shorten: bool) -> list[int]:
    step = shorten and index < len(source) and clauses.degree_at(source, index)
    return [index + step] if step else []


def _differ_in_voice(passage: str, sentence: str) -> bool:
    """Whether one is the passive of the other: "Acme sued Beta", "Beta was sued by Acme"."""
    if max(len(passage), len(sentence)) > MAX_STATEMENT_LENGTH:
        return False
    words = [{word.text for word in split_words(text)} for text in (passage, sentence)]
    if (words[0] ^ words[1]) - lexicon.ARTICLES not in ({"by", "was"}, {"by", "were"}):
        return False
    one, other = read_statement(passage), read_statement(sentence)
    return one.comparable and one.stems == other.stems and one.denial is other.denial is None


def denies(passage: str, sentence: str) -> bool:
    """Whether a clause of the passage and the sentence would be a detected contradiction."""
    stop_if_asked()
    if (
        max(len(passage), len(sentence)) > MAX_STATEMENT_LENGTH
        or not _without_markup(sentence).strip()
    ):
        return False
    said = statement_in(_without_surrogates(_without_markup(sentence)))
    return any(
        conflict_in_wording(said, statement_in(_without_surrogates(clause)))
        for clause in {passage, *_clauses(passage)}
    )


def _without_surrogates(text: str) -> str:
    return text.encode(errors="replace").decode()


def _clauses(passage: str) -> Iterator[str]:
    """Yield the clauses that a passage asserts, each in full and in its essential words."""
    for tokens in (reading.tokens for reading in _readings(passage)):
        starts = [index for index in range(len(tokens)) if clauses.opens_clause(tokens, index)]
        for end in range(1, len(tokens) + 1):
            is_whole = clauses.closes_clause(tokens, end)
            # "Rose in 2025 to 4m" denies "fell in 2025"; "rose in 2025" does not deny "fell".
            if is_whole or (
                tokens[end - 1].word.is_figure and clauses.precedes_phrase(tokens, end)
            ):
                for clause in (tokens[start:end] for start in starts if start < end):
                    if is_whole or not clauses.is_negative(clause):
                        yield " ".join(token.text for token in clause)
                        yield " ".join(_essential_words(clause))


def _essential_words(clause: Tokens) -> Iterator[str]:
    index, shorten = 0, clauses.may_be_shortened(clause)
    while index < len(clause):
        step = index and (clause[index].aside or (shorten and clauses.degree_at(clause, index)))
        if not step:
            yield clause[index].text
        index += step or 1
