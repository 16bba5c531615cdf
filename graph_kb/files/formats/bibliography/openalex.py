"""OpenAlex's works as JSON: one work, a list of them, or a page of results."""

import re
from typing import Any

from graph_kb.files.formats.bibliography.entries import page_range, read_entry
from graph_kb.files.formats.bibliography.json_values import at, listed, read_items, text
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.values.identifiers import orcid_link
from graph_kb.files.values.name_lists import one_name
from graph_kb.files.values.names import Author, identified
from graph_kb.model.dates import lenient_date

_ID = re.compile(r"https?://openalex\.org/([AW]\d+)", re.I)
# OpenAlex files every author whom it could not tell apart under one of these.
_NOBODY = ("A9999999999", "A5317838346")
# In a list of works, each has at most so many authors.
MOST_LISTED = 100


def openalex_id(link: str) -> str:
    """The identifier in a link to a work or an author, or an empty text."""
    found = _ID.fullmatch(link.strip())
    return f"openalex:{found[1]}" if found and found[1].upper() not in _NOBODY else ""


def openalex_author(name: str, link: str, orcid: str) -> Author | None:
    author = one_name(name)
    return author and identified(author, [orcid_link(orcid) or "", openalex_id(link)])


def _works_in(value: object) -> list[Any]:
    pages = listed(value)
    return [
        w for p in pages for w in (listed(p, "results") if at(p, "results") is not None else [p])
    ]


def recognizes(file: File) -> bool:
    first = next(iter(_works_in(file.json())), None)
    is_work = openalex_id(text(first, "id")).upper().startswith("OPENALEX:W")
    # One of our own documents may have such an id too.
    return at(first, "authorships") is not None or (is_work and at(first, "type") != "document")


def read(file: File) -> FileContents:
    return read_items(file, _works_in(file.json()), _work)


def _work(place: str, work: dict[str, Any]) -> FileContents:
    contents = read_entry(
        place,
        title=text(work, "title") or text(work, "display_name"),
        doi=text(work, "doi"),
        urls=[text(work, "primary_location", "landing_page_url")],
        authors=[
            openalex_author(
                text(each, "author", "display_name") or text(each, "raw_author_name"),
                text(each, "author", "id"),
                text(each, "author", "orcid"),
            )
            for each in listed(work, "authorships")
        ],
        date=lenient_date(text(work, "publication_date") or text(work, "publication_year")),
        identifiers=[
            openalex_id(text(work, "id")),
            *(text(work, "ids", scheme) for scheme in ("pmid", "pmcid")),
        ],
        types=[text(work, "type"), "retracted" if work.get("is_retracted") is True else ""],
        abstract=text(work, "abstract") or _abstract(work.get("abstract_inverted_index")),
        references=[openalex_id(str(link)) for link in listed(work, "referenced_works")],
        journal=text(work, "primary_location", "source", "display_name"),
        volume=text(work, "biblio", "volume"),
        issue=text(work, "biblio", "issue"),
        pages=page_range(text(work, "biblio", "first_page"), text(work, "biblio", "last_page")),
    )
    positions = [text(each, "author_position") for each in listed(work, "authorships")]
    is_cut = len(positions) == MOST_LISTED and positions[-1] != "last"
    if work.get("is_authors_truncated", is_cut):
        warn_of_cut_list(contents, place)
    return contents


def warn_of_cut_list(contents: FileContents, place: str) -> None:
    message = (
        f"OpenAlex lists only this work's first {MOST_LISTED} authors, so a tie through the others "
        "would be missed; run `graph-kb enrich`, or import the single work from OpenAlex."
    )
    contents.warn("NOT_CARRIED_OVER", message, place)


def _abstract(index: object) -> str:
    """An abstract comes as each word with its positions."""
    words = index if isinstance(index, dict) else {}
    placed = ((at, word) for word in words for at in listed(words, word) if isinstance(at, int))
    return " ".join(word for _, word in sorted(placed))
