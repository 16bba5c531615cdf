"""Web of Science: plain text, which it also saves as `.ciw`, and tab-delimited text."""

import re
from collections.abc import Sequence

from graph_kb.files.formats.bibliography.entries import page_range, pubmed_ids, read_entry
from graph_kb.files.formats.bibliography.headers import as_exported
from graph_kb.files.formats.bibliography.tagged import (
    OPENING,
    Tags,
    check_closed,
    check_start,
    ends_mid_line,
    entries_in,
    refuse_cut_off,
    tagged_text,
)
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.tables.delimited import delimited_grids, opening_rows
from graph_kb.files.values.name_lists import people_in, with_orcids
from graph_kb.files.values.names import organization
from graph_kb.model.dates import lenient_date

_TAGS = "PT AU AF BA BF BE CA GP OI TI SO DT AB CR PD PY EA VL IS BP EP AR DI PM UT"
_UNREAD_TAGS = (
    "FN VR ER EF ED SE BS LA CT CY CL SP HO DE ID C1 C3 RP EM RI FU FP FX NR TC Z9 U1 U2 PU PI PA "
    "SN EI BN J9 JI PN SU SI MA DL D2 EY PG P2 WC WE SC GA OA HC HP DA ZA ZB ZR ZS Z8 TT"
)
# A line without a tag goes on from the one above, even if it has lost its indent. The second
# pattern is a name such as "DE VRIES, J", whose first word is also a tag.
_CONTINUED = re.compile(
    rf"^(?:[ \t]+|(?!(?:{'|'.join(f'{_TAGS} {_UNREAD_TAGS}'.split())})(?:\s|$))"
    r"|(?=(?:DE|DI|DA|LA) [A-Za-z' -]+, [A-Z][\w. -]{0,20}$))(?=\S)",
    re.M,
)
_PLAIN = re.compile(r"\s*(?:FN .*\s+VR \d|PT [A-Z] *\s+[A-Z][A-Z0-9] \S)")
_COLUMNS = frozenset({"PT", "TI", "SO", "PY"})


def _is_header(cells: Sequence[str]) -> bool:
    return _COLUMNS.issubset(cell.strip().upper() for cell in cells)


def _is_table(file: File) -> bool:
    """A spreadsheet may have saved it again, with another delimiter or a title above it."""
    return any(_is_header(cells) for rows in opening_rows(file) for cells in rows)


def recognizes(file: File) -> bool:
    # Whoever names its columns with --map means it as a table of citations.
    is_mapped = any(file.options.columns.values()) and file.suffix in (".csv", ".tsv")
    return bool(_PLAIN.match(tagged_text(file, OPENING))) or (not is_mapped and _is_table(file))


def read(file: File) -> FileContents:
    contents = FileContents()
    entries = _rows(file, contents) if _is_table(file) else _plain_entries(file, contents)
    if not entries:
        raise file.unreadable("has no Web of Science entries; each begins with a line like `PT J`.")
    for place, tags in entries:
        contents.extend(_entry(place, tags))
    return contents


def _rows(file: File, contents: FileContents) -> list[tuple[str, Tags]]:
    tags: list[str] = []
    entries = []
    for line, cells in (row for grid in delimited_grids(file, _is_header) for row in grid.rows):
        if _is_header(cells):
            tags = [cell.upper() for cell in cells]
        elif tags:
            values = dict(zip(tags, map(as_exported, cells), strict=False))
            entries.append((f"{file.name}:{line}", Tags(values)))
    # Every entry has an accession number, in one of the last columns.
    if entries and "UT" in tags and not entries[-1][1].first("UT") and ends_mid_line(file):
        refuse_cut_off(contents, entries[-1][0], "the end of this row")
    return entries


def _plain_entries(file: File, contents: FileContents) -> list[tuple[str, Tags]]:
    import rispy  # type: ignore[import-untyped]

    tags = _TAGS.split()
    parser = rispy.WokParser(
        mapping={tag: tag for tag in tags}, list_tags=tags[1:], skip_unknown_tags=True
    )
    text, entries = _CONTINUED.sub("   ", tagged_text(file)), []
    check_start(contents, file, text, "PT ", "ER")
    for place, lines in entries_in(file, text.split("\n"), "PT "):
        check_closed(contents, place, sum(line.rstrip() == "ER" for line in lines), "PT", "ER")
        with file.parsed_as("a Web of Science export"):
            entries.append((place, Tags(parser.parse_lines(iter([*lines, "ER"]))[0])))
    # A file that begins with FN ends with EF, which also shows a cut between two entries.
    marks = re.findall(r"(?m)^(?:FN |EF\b)", text)
    if entries and marks[-1:] == ["FN "] and not contents.findings:
        refuse_cut_off(contents, entries[-1][0], "the file's last line, `EF`,")
    return entries


def orcids_in(field: str) -> list[tuple[str, str]]:
    """The names and ORCIDs in a list such as "Fox, Ada/0000-...; ..."."""
    return [(name, orcid) for name, _, orcid in (each.rpartition("/") for each in field.split(";"))]


def _entry(place: str, tags: Tags) -> FileContents:
    people = with_orcids(people_in(*tags.best("AF AU BF BA")), orcids_in(tags.text("OI")))
    groups = [name for line in tags.all("CA") for name in line.split(";")]
    return read_entry(
        place,
        title=tags.text("TI"),
        doi=tags.first("DI"),
        urls=[],
        authors=[*people, *map(organization, groups)],
        # A book's group author (GP) is mostly the publisher of a conference's proceedings.
        editors=people_in(*tags.all("BE")) or map(organization, tags.all("GP")),
        date=lenient_date(tags.first("PY"), re.sub(r"\d{4}", "", tags.first("PD")))
        or lenient_date(tags.first("EA")),
        identifiers=[*pubmed_ids(tags.first("PM")), tags.first("UT")],
        types=[tags.text("DT")],
        abstract=tags.text("AB"),
        references=tags.all("CR"),
        journal=tags.text("SO"),
        volume=tags.first("VL"),
        issue=tags.first("IS"),
        pages=page_range(tags.first("BP AR"), tags.first("EP")),
    )
