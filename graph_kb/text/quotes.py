"""Finds a quote in a text, ignoring differences of typography and line breaks.

Both texts are *folded*: white space, Unicode forms, quotation marks and dashes each get one form.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from graph_kb.text.boundaries import splits_a_word

Span: TypeAlias = tuple[int, int]

# How many places a quote is tried at.
MOST_CANDIDATES = 1_000

# Stands for a hyphen at a line's end, which may be part of the word or only of the layout.
_BREAK = "\u00ad"
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛′`", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
_MARKS = "\u0300-\u036f\u1160-\u11ff\u1ab0-\u1aff\u20d0-\u20ff\u3099\u309a\uff9e\uff9f"
_IRREGULAR = re.compile(
    # Plain words with one space or line break after each. They are matched to be skipped at once.
    r"(?P<plain>(?<![!-~])(?:[!-,.-_a-~]++[ \n](?=[!-~]))++)"
    r"|(?P<hyphen>(?<=\w)[-‐\u00ad][^\S\r\n]*[\r\n]\s*(?=\w))"
    r"|(?P<space>\s{2,}|[^\S ])"
    rf"|\S[{_MARKS}]+|`|[^\x00-\x7f\s](?:(?![‐\u00ad])[^\x00-\x7f\s][{_MARKS}]*)*"
)


class Folded(NamedTuple):
    """A folded text, and where each rewritten piece of it came from."""

    text: str
    starts: list[int]
    # For each piece: its end in the folded text, and its span in the original.
    pieces: list[tuple[int, int, int]]

    def original(self, start: int, end: int) -> Span:
        return self._origin(start)[0], self._origin(end - 1)[1]

    def _origin(self, index: int) -> Span:
        at = bisect_right(self.starts, index) - 1
        folded_end, start, end = self.pieces[at] if at >= 0 else (0, 0, 0)
        if index < folded_end:
            return start, end
        return end + index - folded_end, end + index - folded_end + 1


def _plain(piece: str) -> str:
    return unicodedata.normalize("NFKC", piece).translate(_PLAIN)


def _rewrites(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _IRREGULAR.finditer(text):
        if match.lastgroup == "plain":
            continue
        if match.lastgroup:
            yield *match.span(), _BREAK if match.lastgroup == "hyphen" else " "
        elif _plain(match[0]) != match[0]:
            for start, end in _clusters(text, *match.span()):
                yield start, end, _plain(text[start:end])


def _clusters(text: str, start: int, end: int) -> Iterator[Span]:
    """Split a run into the smallest pieces that normalise alone as they do together."""
    for index in range(start + 1, end):
        held, char = text[start:index], text[index]
        if not unicodedata.combining(char) and _plain(held + char) == _plain(held) + _plain(char):
            yield start, index
            start = index
    yield start, end


def fold(text: str) -> Folded:
    parts, starts, pieces = [], [], []
    copied = length = 0
    for start, end, plain in _rewrites(text):
        parts += [text[copied:start], plain]
        starts.append(length + start - copied)
        length = starts[-1] + len(plain)
        pieces.append((length, start, end))
        copied = end
    return Folded("".join([*parts, text[copied:]]).replace("\n", " "), starts, pieces)


# Cached, because a batch usually has many quotes from the same document.
_fold_document = lru_cache(maxsize=32)(fold)


def _across_breaks(quote: str) -> re.Pattern[str]:
    """A pattern that matches a folded quote wherever line-end hyphens fall in either text."""
    parts = []
    for before, char, after in zip(" " + quote, quote, quote[1:] + " ", strict=False):
        if char == _BREAK:
            parts.append(f"(?:{_BREAK}|- ?)?")
        elif char == "-":
            parts.append(f"[-{_BREAK}]")
        elif char == " " and before == "-":
            parts.append(f"(?: |(?<={_BREAK}))")
        else:
            joins_letters = char.isalpha() and after.isalpha()
            parts.append(re.escape(char) + (f"{_BREAK}?" if joins_letters else ""))
    return re.compile("".join(parts))


def find_quote(quote: str, text: str) -> Span | None:
    """The first of a quote's `occurrences` that splits no word or figure."""
    spans = islice(occurrences(quote, text), MOST_CANDIDATES)
    return next((span for span in spans if not splits_a_word(text, span, quote)), None)


def is_at(quote: str, text: str, start: int, end: int) -> bool:
    """Whether these offsets hold exactly the quote, and split no word or figure."""
    is_there = end <= len(text) and text[start:end] == quote
    return is_there and not splits_a_word(text, (start, end), quote)


def occurrences(quote: str, text: str) -> Iterator[Span]:
    """The exact spans of a quote, and then those that fold to the same."""
    yield from _exact(quote, text)
    wanted, folded = fold(quote).text.strip(), _fold_document(text)
    if not wanted:
        return
    yield from (folded.original(*span) for span in _exact(wanted, folded.text))
    has_breaks = _BREAK in wanted or _BREAK in folded.text
    if has_breaks and _bare(wanted) in _bare_document(folded.text):
        for match in _across_breaks(wanted).finditer(folded.text):
            yield folded.original(*match.span())


def _exact(quote: str, text: str) -> Iterator[Span]:
    start = -1
    while (start := text.find(quote, start + 1)) >= 0:
        yield start, start + len(quote)


def _bare(folded: str) -> str:
    """The text without hyphens and spaces, for a quick test before a pattern is compiled."""
    return folded.replace(_BREAK, "").replace("-", "").replace(" ", "")


_bare_document = lru_cache(maxsize=32)(_bare)
