"""Splits a text into sentences. In doubt it does not split, so no qualifier is cut off."""

import re
from collections.abc import Iterator
from itertools import chain

from graph_kb.text.boundaries import is_within_word
from graph_kb.text.lexicon import SHORT_TITLES
from graph_kb.text.quotes import Span

_MARKER = r"(?:[-*+•>]|#{1,6}|\d{1,2}[.)])[ \t]+"
_LEADING = re.compile(rf"[\s\ufeff]*(?:{_MARKER})*")
_ITEM = re.compile(_MARKER)
_BOUNDARY = re.compile(
    r"(?P<stop>(?<![.!?])[.!?]++[\"'”’)\]*_]*+(?:\[[\d,\s–-]{1,30}\])*+)(?P<gap>\s++)"
    r"|[。！？।؟][”」』]?|(?P<line>\n\s*+)"
)
_ABBREVIATIONS = (
    *(title.capitalize() for title in sorted(SHORT_TITLES)),
    *("al", "Al", "approx", "Approx", "ca", "cf", "Cf", "viz", "v", "vs", "e.g", "E.g", "i.e"),
    *("eq", "eqs", "Eq", "Eqs", "fig", "figs", "Fig", "Figs", "Ref", "Refs", "incl", "excl", "esp"),
    *("Jr", "Mt", "St", "Ft", "Dept", "Univ", "Assoc", "Asst"),
)
# For a pattern that goes on with a full stop: that stop is not the one of "Dr." or "e.g.".
NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(each)})" for each in _ABBREVIATIONS)
_FULL_STOP = re.compile(rf"{NOT_ABBREVIATED}\.")
# These may end a sentence as well, so the next word decides.
_MAY_END = re.compile(r"\b(?:Inc|Corp|Ltd|Co|Bros|Sr|Esq|Ave|Rd|Blvd|[ap]\.m)$")
_INITIAL = re.compile(r"(?:^|[\s(.])[A-Z]$")
_LETTERED = re.compile(
    r"\b(?:appendix|arm|class|drug|grade|group|hepatitis|phase|plan|stage|type|vitamin) [a-z]$",
    re.IGNORECASE,
)
_OPENER = re.compile(r"(?:The|This|These|There|It|In|We|They|However|But|All|No)\b")
_FOOTNOTED = re.compile(r"[^\d][.!?] ?[\[(]?\d[\d,–-]*[\])]?$")
_BEFORE_A_NUMBER = re.compile(
    r"\b(?:[Nn]os?|pp?|[Vv]ols?|Art|Ch|Sec|Suppl|Tab|Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sept?|Oct|Nov|Dec)$"
)
_UNFINISHED = re.compile(
    r"(?:[,;(-]|\b(?:a|an|the|and|or|that|if|whether|not|no|never|of|in|on|at|to|by|for|with|from"
    r"|than|is|are|was|were))$",
    re.IGNORECASE,
)
# After an aside, as in "A man — who else? — said so."
_GOES_ON = re.compile(r"[^\S\n]+(?:[,;]|(?:[—–]|--?)[^\S\n]*[a-z])")
_LONGEST_HEADING = 40
_LOOK_BACK = 200


def sentence_spans(text: str) -> Iterator[Span]:
    """Yield the offsets of each sentence, without list markers or surrounding white space.

    Every span holds a letter or a digit.
    """
    start = 0
    for match in _BOUNDARY.finditer(text):
        if _ends_sentence(text, match):
            yield from _trimmed(text, start, match.end())
            start = match.end()
    yield from _trimmed(text, start, len(text))


def starts_paragraph(gap: str) -> bool:
    """Whether what lies between two sentences is a blank line, and no list goes on after it."""
    return gap.count("\n") > 1 and gap.isspace()


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    gap, following = match["gap"] or match["line"], text[match.end() : match.end() + 1]
    if gap is None or gap.count("\n") > 1 or ("\n" in gap and _ITEM.match(text, match.end())):
        return True
    line = text[max(0, match.start() - _LOOK_BACK) : match.start()].rpartition("\n")[2].strip()
    if match["line"]:
        if line.startswith(("#", "|")):
            return True
        is_heading = len(line) <= _LONGEST_HEADING and not _UNFINISHED.search(line)
        is_ended = is_heading or line.endswith(":") or bool(_FOOTNOTED.search(line))
        return is_ended and not following.islower()
    if match["stop"] != ".":
        return not following.islower() and not _GOES_ON.match(text, match.start("gap"))
    if _ITEM.fullmatch(f"{line}. ") or not _FULL_STOP.match(text, match.start()):
        return False
    if _MAY_END.search(line[-8:]) or (_INITIAL.search(line) and not _LETTERED.search(line)):
        return bool(_OPENER.match(text, match.end()))
    if following.isdigit() and _BEFORE_A_NUMBER.search(line[-8:]):
        return False
    return "\n" in gap or not following.islower()


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    if leading := _LEADING.match(text, start, end):
        start = leading.end()
    sentence = text[start:end].rstrip()
    if any(map(str.isalnum, sentence)):
        yield start, start + len(sentence)


def pieces_of(text: str, sentence: Span, longest: int) -> Iterator[Span]:
    """A sentence or, if it is too long, its parts, cut at the ends of lines or words."""
    start, end = sentence
    while end - start > longest:
        limit = start + longest
        places = range(limit - 1, start + longest // 4 - 1, -1)
        gaps = (at for gap in "\n " for at in places if text[at] == gap)
        cut = next((at for at in chain(gaps, places) if not is_within_word(text, at)), limit)
        yield start, start + len(text[start:cut].rstrip())
        start = cut
        while text[start].isspace():
            start += 1
    yield start, end
