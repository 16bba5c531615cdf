"""EndNote's XML, and its tagged format (`.enw`), which Google Scholar also writes."""

import re

from graph_kb.files.formats import xml_tree
from graph_kb.files.formats.bibliography.entries import pubmed_ids, read_entry
from graph_kb.files.formats.bibliography.tagged import (
    OPENING,
    Tags,
    ends_mid_line,
    refuse_cut_off,
    tagged_text,
)
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.values.name_lists import people_in
from graph_kb.files.values.names import Author, organization
from graph_kb.model.dates import lenient_date

_START = re.compile(r"\s*%0\b.*\n\s*%\S ")
_LINE = re.compile(r"\s*%(\S)(?:\s+(.*)|$)")
# Where the XML has what each tag holds.
_PATHS = {
    "A": "contributors/authors/author",
    "E": "contributors/secondary-authors/author",
    "T": "titles/title",
    "J": "periodical/full-title",
    "B": "titles/secondary-title",
    "D": "dates/year",
    "8": "dates/pub-dates/date",
    "V": "volume",
    "N": "number",
    "P": "pages",
    "R": "electronic-resource-num",
    "U": "urls/related-urls/url",
    ">": "urls/pdf-urls/url",
    "X": "abstract",
    "9": "work-type",
    "M": "accession-num",
    "2": "custom2",
    "W": "remote-database-provider",
    "~": "remote-database-name",
}


def recognizes(file: File) -> bool:
    opening = xml_tree.opening_tags(file)
    if opening:
        return opening[:2] == ["xml", "records"] or "ref-type" in opening[:10]
    return bool(_START.match(tagged_text(file, OPENING)))


def read(file: File) -> FileContents:
    contents = FileContents()
    entries = _records(file) if xml_tree.opening_tags(file) else _tagged_entries(file, contents)
    if not entries:
        raise file.unreadable("has no EndNote entries; each is a <record>, or begins with `%0`.")
    for place, tags in entries:
        contents.extend(_entry(place, tags))
    return contents


def _records(file: File) -> list[tuple[str, Tags]]:
    entries = []
    for number, record in enumerate(xml_tree.parse(file).iter("record"), 1):
        values = {tag: xml_tree.texts(record, path) for tag, path in _PATHS.items()}
        values["0"] = [each.get("name", "") for each in record.iterfind("ref-type")]
        entries.append((f"{file.name}, item {number}", Tags(values)))
    return entries


def _tagged_entries(file: File, contents: FileContents) -> list[tuple[str, Tags]]:
    """An entry begins at `%0`, unless that is a further type in the middle of one."""
    entries: list[tuple[int, list[tuple[str, str]]]] = []
    lines = tagged_text(file).split("\n")
    after_blank = True
    for at, line in enumerate(lines):
        tagged = _LINE.match(line)
        if tagged and tagged[1] == "0" and (after_blank or _has_own_title(lines, at)):
            entries.append((at + 1, []))
        if entries and line.strip():
            pairs = entries[-1][1]
            pairs.append((tagged[1], (tagged[2] or "").strip()) if tagged else (pairs[-1][0], line))
        after_blank = not line.strip()
    if entries and ends_mid_line(file):
        # No line closes an entry, so the last is judged by what all the others have.
        *others, last = ({tag for tag, _ in pairs} for _, pairs in entries)
        usual = set.intersection(*others) if others else {"T", "A"}
        if usual - last:
            refuse_cut_off(contents, f"{file.name}:{entries[-1][0]}", "the end of the last line")
    return [(f"{file.name}:{line}", Tags.of(pairs)) for line, pairs in entries]


def _has_own_title(lines: list[str], start: int) -> bool:
    tags = (m[1] for at in range(start + 1, len(lines)) if (m := _LINE.match(lines[at])))
    return next((tag for tag in tags if tag in "0T"), "") == "T"


def _names(fields: list[str]) -> list[Author | None]:
    """EndNote marks a group's name with a comma at its end, and doubles any comma inside it."""
    authors: list[Author | None] = []
    for name in fields:
        is_group = (name.endswith(",") and name.count(",") == 1) or ",," in name
        authors += [organization(name.replace(",,", ","))] if is_group else people_in(name)
    return authors


def _entry(place: str, tags: Tags) -> FileContents:
    from_pubmed = re.search("pubmed|medline|nlm", " ".join(tags.all("W ~")), re.I)
    accession = tags.first("M")
    return read_entry(
        place,
        title=tags.text("T"),
        doi=tags.first("R"),
        urls=tags.all("U"),
        authors=_names(tags.all("A")),
        editors=_names(tags.all("E")),
        date=lenient_date(tags.first("D"), re.sub(r"\d{4}", "", tags.first("8")))
        or lenient_date(tags.first("8")),
        attachments=";".join(tags.all(">")),
        identifiers=[
            *pubmed_ids(accession if from_pubmed and accession.isdecimal() else ""),
            *(value for value in tags.all("2 M") if value.startswith(("PMC", "WOS:"))),
        ],
        types=[tags.first("0"), *tags.all("9")],
        abstract=tags.text("X"),
        journal=tags.first("J B"),
        volume=tags.first("V"),
        issue=tags.first("N"),
        pages=tags.first("P"),
    )
