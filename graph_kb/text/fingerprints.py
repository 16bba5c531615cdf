"""Wording that two texts share: as hashes of runs of words, and as passages.

Fingerprints are stored, so how they are made is part of the stored format.
"""

import re
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

from graph_kb.text.quotes import Span
from graph_kb.text.runs import joined_words, runs_in, word_runs

# The length of the runs in a stored fingerprint: the policy's default `verbatim_words`.
STORED_RUN_WORDS = 12
_HASH_BYTES = 8

# A word that a line's end breaks is one piece, as it is in a fingerprint.
_PIECE = re.compile(r"(?:[-‐]\s*\n\s*|\S)+")


def fingerprint_of(text: str, run_words: int = STORED_RUN_WORDS) -> bytes:
    """Eight bytes for each distinct run of words, in the order in which they first come."""
    return b"".join(dict.fromkeys(_hashes(runs_in(joined_words(text), run_words))))


def quote_fingerprint(quote: str, run_words: int) -> bytes:
    """A quote's fingerprint, with its hyphenated words taken both joined and apart."""
    return b"".join(_hashes(sorted(word_runs(quote, run_words))))


def runs_of(fingerprint: bytes) -> Sequence[int]:
    """The hashes in a fingerprint, as numbers."""
    runs = array("Q", fingerprint)
    if sys.byteorder == "big":
        runs.byteswap()
    return runs


def shared_passages(one: str, other: str, run_words: int) -> Iterator[tuple[Span, Span]]:
    """Each stretch of at least `run_words` words that both texts have, in the first one's order."""
    (ours, our_spans), (theirs, their_spans) = _placed_words(one), _placed_words(other)
    first_at: dict[str, int] = {}
    for at, run in enumerate(runs_in(theirs, run_words)):
        first_at.setdefault(run, at)
    taken = 0
    for here, run in enumerate(runs_in(ours, run_words)):
        if here < taken or (there := first_at.get(run)) is None:
            continue
        length, most = run_words, min(len(ours) - here, len(theirs) - there)
        while length < most and ours[here + length] == theirs[there + length]:
            length += 1
        taken = here + length
        yield (
            (our_spans[here][0], our_spans[taken - 1][1]),
            (their_spans[there][0], their_spans[there + length - 1][1]),
        )


def _placed_words(text: str) -> tuple[list[str], list[Span]]:
    placed = [(w, piece.span()) for piece in _PIECE.finditer(text) for w in joined_words(piece[0])]
    return [word for word, _ in placed], [span for _, span in placed]


def longest_shared_passage(one: str, other: str, run_words: int) -> str:
    """The longest stretch of the first text that is made of runs that the other has too."""
    words, theirs = joined_words(one), set(runs_in(joined_words(other), run_words))
    best_start = best_runs = runs = 0
    for at, run in enumerate(runs_in(words, run_words)):
        runs = runs + 1 if run in theirs else 0
        if runs > best_runs:
            best_start, best_runs = at + 1 - runs, runs
    return " ".join(words[best_start : best_start + best_runs + run_words - 1]) if best_runs else ""


def _hashes(runs: Iterable[str]) -> Iterable[bytes]:
    return (blake2b(run.encode(), digest_size=_HASH_BYTES).digest() for run in runs)
