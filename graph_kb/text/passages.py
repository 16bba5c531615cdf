"""Finds a quote as people copy it: with other spaces and hyphens, and without a page's layout.

This is tried where `find_quote` finds nothing. Verdicts depend on it.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from graph_kb.text.boundaries import splits_a_word
from graph_kb.text.pages import without_layout
from graph_kb.text.quotes import MOST_CANDIDATES, Span, fold
from graph_kb.text.spacing import Gap, say_the_same

_RUN = re.compile("[^-\u00ad ^]+")
_LONGEST_WORD = 24
_LONGEST_COMPARED = 400
_LONGEST_SEARCHED = 2_000_000


class _Unspaced:
    """A text's folded characters without spaces and dashes, and where each came from."""

    def __init__(self, text: str) -> None:
        self.text, self._folded = text, fold(text)
        runs = list(_RUN.finditer(self._folded.text))
        self.chars = "".join(run[0] for run in runs)
        self._in_folded = [run.start() for run in runs]
        self._starts = [0, *accumulate(len(run[0]) for run in runs)]

    def span(self, at: int) -> Span:
        run = bisect_right(self._starts, at) - 1
        index = self._in_folded[run] + at - self._starts[run]
        return self._folded.original(index, index + 1)

    def gaps(self, start: int, end: int) -> list[Gap]:
        """The gap before each of these characters, and the one after the last."""
        text = self.text
        spans = [
            self.span(at) if 0 <= at < len(self.chars) else (0, 0) if at < 0 else (len(text),) * 2
            for at in range(start - 1, end + 1)
        ]
        return [
            Gap.between(text[slice(*one)], text[one[1] : other[0]], text[slice(*other)])
            for one, other in pairwise(spans)
        ]


@lru_cache(maxsize=16)
def _readings(text: str, pages: tuple[Span, ...]) -> list[_Unspaced]:
    """The text with its layout, which a quote may have copied, and without."""
    return [_Unspaced(each) for each in dict.fromkeys([text, without_layout(text, pages)])]


def find_whole_words(quote: str, text: str, pages: Sequence[Span] = ()) -> Span | None:
    """The first passage that differs only in spacing and layout, and cuts no word or figure.

    `pages` are the spans of the text's pages.
    """
    wanted = _Unspaced(quote.strip())
    if not (size := len(wanted.chars)):
        return None
    own: list[Gap] = []
    for reading in _readings(text, tuple(pages)):
        at = -1
        for _ in range(MOST_CANDIDATES):
            if (at := reading.chars.find(wanted.chars, at + 1)) < 0:
                break
            own, found = own or wanted.gaps(0, size), reading.gaps(at, at + size)
            start, end = reading.span(at)[0], reading.span(at + size - 1)[1]
            # A dash at either end of the quote may be a sign, so the text must have it too.
            if "-" in own[0].shape:
                start -= len(found[0].written.lstrip())
            if "-" in own[-1].shape:
                end += len(found[-1].written.rstrip())
            has_dashes = all("-" in found[n].shape for n in (0, -1) if "-" in own[n].shape)
            if (
                has_dashes
                and not splits_a_word(reading.text, (start, end), quote)
                and say_the_same(wanted.chars, own, found)
            ):
                return start, end
    return None


def nearest_passage(quote: str, text: str) -> str | None:
    """The words of a text that are most like a quote, if any are much like it. For messages."""
    from rapidfuzz import fuzz

    wanted = " ".join(quote.split())[:_LONGEST_COMPARED]
    text = " ".join(text[:_LONGEST_SEARCHED].split())
    if not (found := fuzz.partial_ratio_alignment(wanted, text, score_cutoff=60)):
        return None
    start = max(text.rfind(" ", 0, found.dest_start + 1) + 1, found.dest_start - _LONGEST_WORD)
    end = (text + " ").find(" ", max(found.dest_end - 1, start))
    return text[start : min(end, found.dest_end + _LONGEST_WORD)]
