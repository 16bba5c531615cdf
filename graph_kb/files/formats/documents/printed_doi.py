"""Finds the DOI that a paper prints as its own.

A wrong DOI would make two papers one work, so where there is any doubt, none is read.
"""

import re
from collections import Counter
from collections.abc import Iterator

from graph_kb.text.dois import DOI
from graph_kb.text.lookups import dois_in

_EDGE_LINES = 3
_LINES_BEFORE = 4
_DOI = re.compile(DOI)
_ALONE = re.compile(
    r"(?:(?:digital object identifier|doi)\b\W{0,3})*(?:(?:https?://)?(?:dx\.)?doi\.org/)?"
    rf"{DOI}",
    re.I,
)
_REFERENCES = re.compile(
    r"[\d. ]*(?:references?(?: list| and notes)?|bibliography|(?:literature|works) cited|notes"
    r"|sources|further reading|literatur(?:verzeichnis)?|références|referencias):?",
    re.I,
)
_OWN_CITATION = re.compile(
    r"\b(?:cite this (?:article|paper|as)|to link to this article|acm reference format)\b"
    r"|^(?:citation|cite as)\b",
    re.I,
)
_OTHER_WORK = re.compile(
    r"\b(?:(?:correction|erratum|corrigendum|addendum|reply|response|refers?|related) to"
    r"|comment(?:ary)? on|retraction|original article (?:can|is|was)|linked article|see"
    r"|(?:data|code|materials?) (?:\w+ ){0,3}(?:available|deposited)|supplement\w*)\b",
    re.I,
)
# "[1] …", "12. …", "Fox, A.", "Fox A, Gray B" and "… et al. (2020)".
_REFERENCE = re.compile(
    r"\[\d+\] |\d+\. |[A-Z][\w'’-]+, [A-Z]\.|[A-Z][\w'’-]+ [A-Z]{1,2}[,.] |.*\bet al\b"
    r"|.*\(\d{4}[a-z]?\)\."
)
# What publishers' templates print until an article has a DOI.
_PLACEHOLDER = re.compile(r"xxxx|nnnn|\.doi$|0000000$|1122445\.1122456")


def printed_doi(pages: list[str]) -> str | None:
    """The DOI in a paper's running head or foot, or else in the imprint of its first page."""
    lines = [[line.strip() for line in page.splitlines() if line.strip()] for page in pages]
    at_edges = Counter(doi for page in lines for doi in _at_edges(page))
    running = {doi for doi, count in at_edges.items() if count > max(1, len(pages) / 2)}
    found = running or set(_in_imprint(lines[0]))
    found = {doi for doi in found if not _PLACEHOLDER.search(doi)}
    return found.pop() if len(found) == 1 else None


def _at_edges(page: list[str]) -> set[str]:
    page = _before_references(page)
    edges = {*range(len(page))[:_EDGE_LINES], *range(len(page))[-_EDGE_LINES:]}
    return {doi for at in edges if not _is_of_another(page, at) for doi in _whole_dois(page, at)}


def _in_imprint(page: list[str]) -> Iterator[str]:
    page = _before_references(page)
    for at, line in enumerate(page):
        if not (dois := _whole_dois(page, at)):
            continue
        near = page[max(at - _LINES_BEFORE, 0) : at + 1]
        # A line that follows an unfinished sentence belongs to that sentence.
        ends_sentence = at > 0 and re.search(r"(?::|\b(?:at|in|from|by))$", page[at - 1])
        is_labelled = _ALONE.fullmatch(line) and not ends_sentence
        is_masthead = at < 2 and re.search(r"\b(?:19|20)\d\d\b.*\bdoi\b", line, re.I)
        if any(map(_OWN_CITATION.search, near)) or (
            (is_labelled or is_masthead)
            and not any(map(_REFERENCE.match, near))
            and not _is_of_another(page, at)
        ):
            yield from dois


def _is_of_another(page: list[str], at: int) -> bool:
    return bool(_OTHER_WORK.search(" ".join(page[max(at - 1, 0) : at + 1])))


def _before_references(page: list[str]) -> list[str]:
    end = next((at for at, line in enumerate(page) if _REFERENCES.fullmatch(line)), len(page))
    return page[:end]


def _whole_dois(page: list[str], at: int) -> set[str]:
    """A line's DOIs, except one that goes on in the next line."""
    line, following = page[at], "".join(page[at + 1 : at + 2])
    goes_on = line.endswith(("-", "/", "_")) or re.match(r"[a-z\d][\w.()-]*\d\.?$", following)
    is_cut = goes_on and not (line[-1].isalnum() and following.isdecimal() and len(following) < 4)
    return {
        doi
        for found in _DOI.finditer(line)
        if not (is_cut and found.end() == len(line))
        for doi in dois_in(found[0])
    }
