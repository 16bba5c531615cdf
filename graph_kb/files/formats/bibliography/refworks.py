"""RefWorks' tagged text, which CNKI and many library catalogues also write."""

import re

from graph_kb.files.formats.bibliography.entries import (
    labelled_ids,
    page_range,
    pubmed_ids,
    read_entry,
)
from graph_kb.files.formats.bibliography.tagged import OPENING, Tags, entries_in, tagged_text
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.values.name_lists import people_in
from graph_kb.model.dates import lenient_date

_START = re.compile(r"(?:(?:.*:.*|.{0,40})\n)*? *RT \w.*\n\s*[A-Z][A-Z0-9] +\S")
# CNKI writes the volume's tag in lower case.
_TAG = re.compile(r"^([A-Z][A-Z0-9]|vo|PMID|PMCID)(?:[^\S\n]+|$)", re.M)


def recognizes(file: File) -> bool:
    return bool(_START.match(tagged_text(file, OPENING)))


def read(file: File) -> FileContents:
    contents = FileContents()
    lines = [line.strip() for line in tagged_text(file).split("\n")]
    for place, own in entries_in(file, lines, "RT "):
        contents.extend(_entry(place, Tags.of(Tags.pairs_in(_TAG, own))))
    if not (contents.documents or contents.findings):
        raise file.unreadable("has no RefWorks entries; each begins like `RT Journal Article`.")
    return contents


def _entry(place: str, tags: Tags) -> FileContents:
    return read_entry(
        place,
        title=tags.text("T1"),
        doi=tags.first("DO"),
        urls=tags.all("UL LK"),
        authors=people_in(*tags.all("A1")),
        editors=people_in(*tags.all("A2")),
        date=lenient_date(tags.first("YR"), re.sub(r"\d{4}", "", tags.first("FD")))
        or lenient_date(tags.first("FD")),
        identifiers=[
            *pubmed_ids(tags.first("PMID PM"), tags.first("PMCID")),
            *labelled_ids("\n".join(tags.all("NO AN")).replace(";", "\n")),
        ],
        types=tags.all("RT"),
        abstract=tags.text("AB"),
        journal=tags.first("JF JO T2"),
        volume=tags.first("VO vo"),
        issue=tags.first("IS"),
        pages=page_range(tags.first("SP"), tags.first("OP")),
    )
