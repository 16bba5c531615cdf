"""Whether two titles are nearly one.

Verdicts depend on these functions, so changing them changes the rules. The library only computes an
edit distance, which is the same in every version.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from graph_kb.text.lexicon import word_set
from graph_kb.text.lookups import without_mark
from graph_kb.text.runs import plain_letters, words_of

_LEAST_WORDS = 3
_LEAST_LETTERS = 20
# A title may lose its subtitle only where this much is left.
_LEAST_WORDS_BEFORE_A_SUBTITLE = 6
_LETTERS_PER_TYPO = 12
_END_LETTERS = 12
_LONGEST = 1_000

_MARKUP = re.compile(r"</?\w+>")
_PREFIX = re.compile(r"^\W*preprint\s*:", re.I)
# What databases append: "[Chinese]", "[Review] [32 refs]", "(Structured abstract)".
_SUFFIX = re.compile(r"(?<=\S)[\s.]*(?:\[[^\[\]]*\]?|\([^()]*\))[\s.]*$")
_SUBTITLE = re.compile(r"[:?]|[.;] | [-–—]+ |--|—")
_ARTICLES = frozenset({"a", "an", "the"})
_SERIAL = re.compile(r"\d+|i{1,3}|iv|vi{0,3}")
# A title made of these words alone fits many unrelated documents.
_COMMON = word_set(
    "abstract abstracts and annual article author authors available book brief case chapter"
    " comment commentary comments conference contents correction correspondence discussion"
    " editor editorial editors erratum error for found from guest home in index introduction"
    " invited issue letter letters meeting news no not note of on oral page poster posters"
    " preface presentations proceedings reply report response review reviews section session"
    " special table this title to untitled"
)


class Title(NamedTuple):
    """A title's letters without spaces, and the figures that must not differ."""

    letters: str
    words: frozenset[str]
    figures: tuple[str, ...]
    is_whole: bool

    @property
    def keys(self) -> list[tuple[object, ...]]:
        """The keys to index it by: its figures, with its start and with its end."""
        return [
            (self.figures, "start", self.letters[:_END_LETTERS]),
            (self.figures, "end", self.letters[-_END_LETTERS:]),
        ]


@lru_cache(maxsize=100_000)
def forms_of(title: str) -> frozenset[Title]:
    """A title as written, without a database's suffixes, and without its subtitle.

    There is none for a title that is too short or too common to tell a document by.
    """
    spellings = [_PREFIX.sub("", without_mark(_MARKUP.sub("", title[:_LONGEST]))).strip()]
    while suffix := _SUFFIX.search(spellings[-1]):
        if re.search(r"(?i)\b(?:part|vol|no)\b|\(\d{1,2}\)", suffix[0]):
            break
        spellings.append(spellings[-1][: suffix.start()])
    forms = [_form(spelling, _LEAST_WORDS, is_whole=True) for spelling in spellings]
    forms += [
        _form(spellings[-1][: mark.start()], _LEAST_WORDS_BEFORE_A_SUBTITLE, is_whole=False)
        for mark in _SUBTITLE.finditer(spellings[-1])
    ]
    return frozenset(filter(None, forms))


def are_nearly_one(one: Title, other: Title) -> bool:
    """Whether two titles differ only by typing slips, or by one having lost its subtitle."""
    if one.figures != other.figures or not (one.is_whole or other.is_whole):
        return False
    if one.letters == other.letters:
        return True
    most = min(len(one.letters), len(other.letters)) // _LETTERS_PER_TYPO
    if Levenshtein.distance(one.letters, other.letters, score_cutoff=most) > most:
        return False
    return not _swaps_a_word(one, other)


def _swaps_a_word(one: Title, other: Title) -> bool:
    """Whether each title has a word that the other lacks, as "in men" and "in women" do."""

    def has_own_word(first: Title, second: Title) -> bool:
        return any(
            not any(_is_misspelling(word, rival) for rival in second.words - first.words)
            and (len(word) < 4 or word not in second.letters)
            for word in first.words - second.words - _COMMON
        )

    return has_own_word(one, other) and has_own_word(other, one)


def _is_misspelling(one: str, other: str) -> bool:
    most = min(len(one), len(other)) // 4
    return Levenshtein.distance(one, other, score_cutoff=most) <= most


def _form(text: str, least_words: int, *, is_whole: bool) -> Title | None:
    words = [word for word in words_of(plain_letters(text)) if word not in _ARTICLES]
    letters = "".join(words)
    is_common = all(word in _COMMON or word.isdigit() for word in words)
    # Chinese and Japanese have one character a word, so many words make up for few letters.
    is_short = len(letters) < _LEAST_LETTERS and len(words) < 2 * _LEAST_WORDS_BEFORE_A_SUBTITLE
    if len(words) < least_words or is_short or is_common:
        return None
    figures = [f for w in words for f in ([w] if _SERIAL.fullmatch(w) else re.findall(r"\d+", w))]
    return Title(letters, frozenset(words), tuple(figures), is_whole)
