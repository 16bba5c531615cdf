"""Reads a full reference in a cell, in the styles of APA, Harvard, Vancouver, Nature and MLA."""

import re
from functools import lru_cache
from typing import NamedTuple

from graph_kb.files.formats.bibliography.entries import plain_text
from graph_kb.files.values.labels import PARTICLES, UNDATED, label_in
from graph_kb.files.values.name_lists import authors_in, has_initials, people_in
from graph_kb.files.values.names import Author, kind_of
from graph_kb.text.lookups import dois_in
from graph_kb.text.sentences import NOT_ABBREVIATED

_LONGEST = 2000
_MOST_WORDS_A_NAME = 5
_YEAR = r"(?:1[89]|20)\d\d"
_NUMBERED = re.compile(r"^(?:\[\d+\]|\d{1,3}[.)]) ?")
_AFTER_NAMES = re.compile(
    rf"\((?:({_YEAR})[a-z]?|{UNDATED}|n\.d\.)(?:, [^()]{{1,20}})?\)[.,:]? ?"
    rf"|(?<=[.,]) ({_YEAR})[a-z]?[.,:] ",
    re.I,
)
_QUOTED = re.compile(r'[.,] ["“](.+?)[.,]?["”]')
_FAMILY = rf"(?:{PARTICLES} ){{0,2}}[^\W\d_a-z][\w'’-]+(?: [^\W\d_a-z][\w'’-]+)??"
_DOTTED = r"[A-ZÀ-Þ]\.(?:[ -]?[A-ZÀ-Þ]\.){0,3}"
# One list keeps to one form, so that the "A" which opens a title is nobody's initial.
_LISTS = [
    re.compile(rf"{name}(?:(?:,? (?:and|&)|[,;]) {name})*(?:,? et al\.?)?{end} ")
    for name, end in (
        (rf"{_FAMILY} [A-ZÀ-Þ]{{1,3}}(?: Jr)?", r"(?:[.:]|(?<=\.))"),
        (rf"{_FAMILY},? {_DOTTED}", "[,:]?"),
        (rf"{_DOTTED} {_FAMILY}", "[.,:]"),
    )
]
_LOCATED = re.compile(r"\d ?[;:(,] ?\(?e?\d|\bdoi\b|\bpp\.", re.I)
_TITLE_END = re.compile(
    rf"(?<!\b[A-Z]){NOT_ABBREVIATED}\.['’\"”]?(?: |$)"
    r"|(?<=[?!]) (?=[^.?!]*[.,] \d)| https?://"
)
_NO_TITLE = re.compile(
    rf"(?:{UNDATED}|personal communication|raw data|data and|manuscript)\b", re.I
)
_JOINING = re.compile(rf"{PARTICLES}|and|et|al|\w")


class Reference(NamedTuple):
    authors: tuple[Author, ...]
    year: str | None
    title: str
    doi: str | None


@lru_cache(maxsize=10_000)
def reference_in(cell: str) -> Reference | None:
    """The reference that a cell is, if it shows plainly where its authors end."""
    if len(cell) > _LONGEST or not re.search(rf"{_YEAR}|\((?i:{UNDATED}|n\.d\.)", cell):
        return None
    text = _NUMBERED.sub("", plain_text(cell))
    if not (parts := _year_first(text) or _title_quoted(text) or _list_first(text)):
        return None
    names, year, rest = parts
    names = re.sub(r",? ?(?:\.\.\.|…|\. \. \.) ?", ", ", names)
    names = re.sub(r"(?<=\w\w)\.$", "", names.strip(" ,:"))
    authors = people_in(names) if has_initials(names) else authors_in(names)
    title = _TITLE_END.split(rest)[0].strip(" ,")
    # A bare "Unpublished data" would make one document of all that is so described.
    title = text if _NO_TITLE.match(title) or " " not in title else title
    return Reference(tuple(authors), year, title, min(dois_in(text), default=None))


def _year_first(text: str) -> tuple[str, str | None, str] | None:
    if not (found := _AFTER_NAMES.search(text)):
        return None
    names, rest = text[: found.start()].strip(" ,"), text[found.end() :]
    # A page, an experiment or an arm may follow a label, and is no title.
    label, words = label_in(text), re.findall(r"[^\W\d]{3,}", rest)
    least = _MOST_WORDS_A_NAME if label and label.experiment else 2
    if len(words) < least or rest[0] in "-–([" or not _are_names(names):
        return None
    quoted = re.match(r"['\"‘“](.+?)[.,]?['\"’”][.,]? ", rest)
    return names, found[1] or found[2], quoted[1] if quoted else rest


def _title_quoted(text: str) -> tuple[str, str | None, str] | None:
    found = _QUOTED.search(text)
    if not found or not _are_names(names := text[: found.start() + 1], is_marked=True):
        return None
    return names, _year_of(text[found.end() :]), found[1]


def _list_first(text: str) -> tuple[str, str | None, str] | None:
    found = next(filter(None, (form.match(text) for form in _LISTS)), None)
    if not found or not (title := _TITLE_END.split(rest := text[found.end() :])[0]):
        return None
    # "Vitamin D. A review, 2010" has one name's form, and no volume or page.
    is_plain = "," in found[0] or _LOCATED.search(rest)
    year = _year_of(rest[len(title) :])
    return (found[0], year, rest) if is_plain and year else None


def _year_of(text: str) -> str | None:
    """The year after a title. A page or a DOI may look like one."""
    forms = (rf"\(({_YEAR})\)", rf"(?<![\w./:–-])({_YEAR})(?![\d–-])")
    return next((found[1] for form in forms if (found := re.search(form, text))), None)


def _are_names(text: str, *, is_marked: bool = False) -> bool:
    """Whether it is a list of people or one body, and so not the start of a title."""
    if re.search(r"\d|[:?]|(?<!\bJr)(?<!\bal)(?<=\w\w)\. (?!\.)", text):
        return False
    if kind_of(text) == "organization" and not has_initials(text):
        return len(text.split()) <= 2 * _MOST_WORDS_A_NAME
    words = re.findall(r"[\w'’-]+", text)
    pieces = re.split(r"[,;&]| and ", text)
    return (
        bool(is_marked or has_initials(text) or re.search(r"&|\bet al\b|^[^,]+ and [^,]+$", text))
        and all(not word[0].islower() or _JOINING.fullmatch(word) for word in words)
        and all(len(piece.split()) <= _MOST_WORDS_A_NAME for piece in pieces)
    )
