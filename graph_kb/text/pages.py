"""Finds what a page's layout adds to its text: running heads, page numbers and line numbers.

Verdicts depend on this module, so a change to what it finds is a change of rules.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from graph_kb.text.dois import DOI_PREFIX
from graph_kb.text.quotes import Span

_EDGE_LINES = 4
_LONGEST_HEAD = 100
_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
_PAGE = re.compile(r"[^\f]+")
_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,6}(?![0-9])")
_PAGE_NUMBER = re.compile(
    r"(?:page |p\. ?|[-–] ?)?([0-9]{1,6})(?: ?(?:of|/) ?[0-9]+| ?[-–])?", re.I
)
_YEAR = re.compile(r"\b(?:19|20)[0-9]{2}\b")
_IMPRINT = re.compile(rf"{_YEAR.pattern}|\bet al\b|©|\b{DOI_PREFIX}/")
_LINK = re.compile(r"\S*(?:/|www\.)\S*")
_SMALL_WORDS = frozenset(
    {"al", "and", "de", "doi", "et", "for", "in", "of", "on", "pp", "the", "vol"}
)
_LEADING = re.compile(r"([0-9]{1,5})(?:\s|$)")
_TRAILING = re.compile(r"\s([0-9]{1,5})$")
_FEWEST_NUMBERED = 3
# A shorter run of four-digit numbers is more likely a table's years.
_FEWEST_NUMBERED_PAST_999 = 20


def without_layout(text: str, pages: Sequence[Span]) -> str:
    """The text with spaces in place of what its layout added, so that offsets stay valid.

    Without `pages`, form feeds divide the text. One that has neither keeps its numbers.
    """
    pages = pages or ([page.span() for page in _PAGE.finditer(text)] if "\f" in text else ())
    lines = [list(_LINE.finditer(text, *page)) for page in pages]
    numbers = list(_line_numbers(lines))
    numbered = _blanked(text, numbers)
    lines = [list(_LINE.finditer(numbered, *page)) for page in pages] if numbers else lines
    return _blanked(numbered, list(_heads_and_feet(lines)))


def _blanked(text: str, spans: list[Span]) -> str:
    pieces, copied = [], 0
    for start, end in sorted(spans):
        if end > (start := max(start, copied)):
            pieces += [text[copied:start], " " * (end - start)]
            copied = end
    return "".join([*pieces, text[copied:]])


def _heads_and_feet(pages: list[list[re.Match[str]]]) -> Iterator[Span]:
    """The lines at a page's edge that recur on other pages, or that only name the publication."""
    edges = [
        (number, lines[:_EDGE_LINES])
        for number, page in enumerate(pages, 1)
        for lines in (page, page[::-1])
    ]
    pages_with: dict[str, set[int]] = defaultdict(set)
    for number, lines in edges:
        for line in lines:
            for form in _forms(line[0], number):
                pages_with[form].add(number)
    for number, lines in edges:
        for line in lines:
            recurs = any(len(pages_with[form]) > 1 for form in _forms(line[0], number))
            counted = _PAGE_NUMBER.fullmatch(line[0])
            if not (recurs or (counted and int(counted[1]) == number) or _is_imprint(line[0])):
                break
            yield line.span()


def _forms(line: str, page: int) -> Iterator[str]:
    """The patterns by which a running head is recognised on a later page, where a number grows."""
    if line != line.lower() or _LINK.search(line):
        yield line
    for number in list(_NUMBER.finditer(line))[-12:]:
        yield f"{line[: number.start()]}\0{int(number[0]) - page}\0{line[number.end() :]}"


def _is_imprint(line: str) -> bool:
    """Whether a line reads like "Journal of Roofs 4 (2020)", and not like part of a sentence."""
    if len(line) > _LONGEST_HEAD or not _IMPRINT.search(line):
        return False
    # With only a year, as in "Fox et al. (2020)", it may be a citation within a sentence.
    if not re.search("[0-9©]", _YEAR.sub("", line, count=1)):
        return False
    words = re.findall(r"[^\W\d_]{2,}", _LINK.sub("", line))
    named = [word for word in words if word not in _SMALL_WORDS]
    return bool(named) and all(word[0].isupper() for word in named) and not line[0].islower()


def _line_numbers(pages: list[list[re.Match[str]]]) -> Iterator[Span]:
    """The numbers that count lines, at either end of every line or of every fifth."""
    lines = [(line, len(page)) for page in pages for line in page]
    for find, step in product((_LEADING.match, _TRAILING.search), (1, 5)):
        # Each run of numbers, by the line at which it would go on and the number due there.
        runs: dict[tuple[int, int], list[Span]] = {}
        for at, (line, _) in enumerate(lines):
            if (found := find(line[0])) and (number := int(found[1])) % step == 0:
                run = runs[at + step, number + step] = runs.pop((at, number), [])
                run.append((line.start() + found.start(1), line.start() + found.end(1)))
        long = {
            (at, due)
            for (at, due), run in runs.items()
            if len(run)
            >= (_FEWEST_NUMBERED_PAST_999 if due - step * len(run) > 999 else _FEWEST_NUMBERED)
        }
        ends = {due for _, due in long}
        starts = {due - step * len(runs[at, due]) for at, due in long}
        for (at, due), run in runs.items():
            first, on_page = due - step * len(run), lines[at - step][1]
            # A short page has too few for a long run. Its numbers count from its top, or go on
            # from those of another page, or to them.
            is_short = on_page <= step * (len(run) + 1) + _EDGE_LINES // 2
            counts_own = len(run) > 1 and (first == step or on_page <= len(run) + 1) and due < 999
            if (at, due) in long or (is_short and (counts_own or first in ends or due in starts)):
                yield from run
