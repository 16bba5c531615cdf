"""MEDLINE, which PubMed saves as "PubMed format" and as `.nbib`. ERIC's `.nbib` is alike.

It is read here, line by line, since an ORCID belongs to the author on the line above it.
Biopython's reader groups the lines by tag, and so loses that.
"""

import re

from graph_kb.files.formats.bibliography.entries import pubmed_ids, read_entry
from graph_kb.files.formats.bibliography.publisher_flags import pubmed_link
from graph_kb.files.formats.bibliography.tagged import (
    OPENING,
    Tags,
    entries_in,
    refuse_cut_off,
    tagged_text,
)
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.values.identifiers import orcid_link
from graph_kb.files.values.name_lists import one_name
from graph_kb.files.values.names import Author, identified, organization
from graph_kb.model.dates import lenient_date

# A line that goes on from the one above is indented by six spaces.
_TAG = re.compile(r"^[^\S\n]{0,4}([A-Z]{2,4})[^\S\n]{0,3}[-–—](?:[^\S\n]+|$)", re.M)
_START = re.compile(r"(?:(?:.*:.*|.{0,40})\n)*?(?:PMID- \d+|OWN- ERIC)\s*\n[A-Z]{2,4}- ")
_FIELD = re.compile(r"^([A-Z]{2,4})- ", re.M)
_LINKS = {
    "RIN": "RetractionIn",
    "RRI": "RetractedandRepublishedIn",
    "RRF": "RetractedandRepublishedFrom",
    "ROF": "RetractionOf",
    "ECI": "ExpressionOfConcernIn",
    "ECF": "ExpressionOfConcernFor",
    "EIN": "ErratumIn",
    "PRIN": "PartialRetractionIn",
}


def recognizes(file: File) -> bool:
    return bool(_START.match(_TAG.sub(r"\1- ", tagged_text(file, OPENING))))


def read(file: File) -> FileContents:
    lines = _TAG.sub(r"\1- ", tagged_text(file)).split("\n")
    entries = list(entries_in(file, lines, "PMID- ", "OWN- ERIC"))
    if not entries:
        raise file.unreadable("has no MEDLINE entries; each begins with a line like `PMID- 123`.")
    contents, is_exported = FileContents(), False
    for place, lines in entries:
        pairs = Tags.pairs_in(_FIELD, lines)
        tags = [tag for tag, _ in pairs]
        if tags.count("TI") > 1:
            message = "The entry after this one has no `PMID- ` line; add it."
            contents.refuse("INVALID_RECORD", message, place)
        # PubMed begins an article's entry with OWN, and ends it with SO.
        is_exported = is_exported or (tags[0] == "PMID" and ("OWN" in tags or "SO" in tags))
        if is_exported and tags[0] == "PMID" and {"SO", "BTI"}.isdisjoint(tags):
            refuse_cut_off(contents, place, "this entry's last line, `SO  - `,")
        contents.extend(_entry(place, pairs))
    return contents


def _entry(place: str, pairs: list[tuple[str, str]]) -> FileContents:
    tags = Tags.of(pairs)
    date = lenient_date(tags.first("DP"))
    locations = tags.all("LID AID")
    doi = next((each.removesuffix("[doi]").strip() for each in locations if "[doi]" in each), "")
    return read_entry(
        place,
        title=tags.first("TI BTI TT"),
        doi=doi,
        urls=locations,
        authors=_authors(pairs),
        editors=map(one_name, tags.best("FED ED")),
        date=date,
        identifiers=pubmed_ids(tags.first("PMID"), tags.first("PMC")),
        has_exact_types=True,
        types=tags.all("PT"),
        abstract=" ".join(tags.all("AB OAB")),
        registrations=tags.all("SI"),
        journal=tags.first("JT TA"),
        volume=tags.first("VI"),
        issue=tags.first("IP"),
        pages=tags.first("PG"),
        marks=[
            mark
            for tag, relation in _LINKS.items()
            for link in tags.all(tag)
            for mark in pubmed_link(relation, link, _pmid_in(link), date, doi)
        ],
    )


def _pmid_in(link: str) -> str:
    return found[1] if (found := re.search(r"PMID: ?(\d+)", link)) else ""


def _authors(pairs: list[tuple[str, str]]) -> list[Author | None]:
    """Each author has a full name (FAU) and then a short one (AU); older entries only the short."""
    authors: list[Author | None] = []
    named_by = ""
    for tag, value in pairs:
        if tag == "FAU" or (tag == "AU" and named_by != "FAU"):
            authors.append(one_name(value))
        elif tag == "CN":
            authors.append(organization(value))
        elif tag == "AUID" and named_by in ("FAU", "AU") and (last := authors[-1]):
            authors[-1] = identified(last, [orcid_link(value) or ""])
        if tag in ("FAU", "AU", "CN", "FIR", "IR", "FED", "ED"):
            named_by = tag
    return authors
