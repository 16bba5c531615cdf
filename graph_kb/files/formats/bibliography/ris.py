"""Reads RIS bibliographies."""

import re

from graph_kb.files.formats.bibliography.entries import (
    labelled_ids,
    page_range,
    pubmed_ids,
    read_entry,
)
from graph_kb.files.formats.bibliography.reviews import NOT_INCLUDED, warn_of_left_out
from graph_kb.files.formats.bibliography.tagged import (
    OPENING,
    Tags,
    check_closed,
    check_start,
    entries_in,
    tagged_text,
)
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.values.name_lists import people_in, with_orcids
from graph_kb.model.dates import lenient_date
from graph_kb.text.lookups import normal_doi, one_line

_TAG = re.compile(r"^[^\S\n]*([A-Z][A-Z0-9])[^\S\n]{1,2}[-–—](?:[^\S\n]|$)", re.M)
# Rayyan writes the tags that it does not know after the value of the one before.
_SECOND_TAG = re.compile(r" (?<=\S ) +(?=[A-Z][A-Z0-9]  - )")
# Above the first entry there may be a number, or lines such as "Provider: ...".
_START = re.compile(r"(?:(?:.*:.*|.{0,40})\n)*?TY  - .*\n\s*[A-Z][A-Z0-9]  - ")
# How the other lists of a Cochrane data package are named, once it is unpacked.
_OTHER_LIST = re.compile(rf"(?:^|[-/])({'|'.join(NOT_INCLUDED)})(?: \(\d+\))?\.ris$", re.I)
_OTHER_REFERENCES = "-other-references/"
_TITLES = ("TI", "T1")
_LISTS = (
    "TY AU A1 A2 A3 ED AI DA PY Y1 DO DI UR L1 L2 L3 M3 PT AB N1 N2 AN ID PM C2 C3 C5 CR DB DP "
    "JF JO T2 JA J2 VL IS SP EP C7 BT NS"
)


def recognizes(file: File) -> bool:
    return bool(_START.match(_TAG.sub(r"\1  - ", tagged_text(file, OPENING))))


def study_names(file: File) -> set[str]:
    """The studies that the entries name in `NS`, as RevMan and Covidence write it."""
    names = re.findall(r"(?m)^NS  - *(.*\S)", _TAG.sub(r"\1  - ", tagged_text(file)))
    return set(map(one_line, names))


def read(file: File) -> FileContents:
    import rispy  # type: ignore[import-untyped]

    contents = FileContents()
    if _OTHER_REFERENCES in file.name:
        message = "These are a review's other references, not its studies, and are left out."
        contents.warn("NOT_CARRIED_OVER", message, file.name)
        return contents
    if (status := _OTHER_LIST.search(file.name)) and (count := len(study_names(file))):
        warn_of_left_out(file, contents, {status[1].lower(): count})
        return contents
    lists = _LISTS.split()
    names = {tag: tag for tag in (*_TITLES, *lists)}
    parser = rispy.RisParser(mapping=names, list_tags=lists[1:], skip_unknown_tags=True)
    text = _TAG.sub(lambda tag: f"{tag[1]}  - ", tagged_text(file))
    # One at a time, since rispy drops or merges an entry that lacks its closing line.
    entries = list(entries_in(file, text.split("\n"), "TY  - "))
    if not entries:
        raise file.unreadable("has no RIS entries; each begins with a line like `TY  - JOUR`.")
    check_start(contents, file, text, "TY  - ", "ER  - ")
    for place, lines in entries:
        closings = sum(line.startswith("ER  - ") for line in lines)
        check_closed(contents, place, closings, "TY  - ", "ER  - ")
        with file.parsed_as("RIS"):
            values = parser.parse(_SECOND_TAG.sub("\n", "\n".join([*lines, "ER  - "])))[0]
        contents.extend(_entry(place, Tags(values)))
    return contents


def _entry(place: str, tags: Tags) -> FileContents:
    dates = (lenient_date(tags.first(tag)) for tag in ("DA", "PY", "Y1"))
    orcids = ((name, rest) for name, _, rest in (v.partition("; ") for v in tags.all("AI")))
    is_book = tags.first("TY") in ("BOOK", "EDBOOK", "EBOOK")
    return read_entry(
        place,
        title=tags.text("TI T1 BT" if is_book else "TI T1"),
        doi=tags.first("DO DI"),
        urls=[url for line in tags.all("UR") for url in re.split(r" +(?=https?://)", line)],
        authors=with_orcids(
            people_in(*tags.all("A1 AU")), ((n, rest.removeprefix("ORCID: ")) for n, rest in orcids)
        ),
        editors=people_in(*tags.best("A2 ED A3")),
        date=next(filter(None, dates), None),
        attachments=";".join(tags.all("L1")),
        identifiers=_identifiers(tags),
        types=tags.all("TY M3 PT"),
        abstract=" ".join(tags.all("AB N2")),
        registrations=tags.all("C3 AN"),
        references=tags.all("CR") or _scopus_references(tags),
        journal=tags.first("JF T2 JO JA J2"),
        volume=tags.first("VL"),
        issue=tags.first("IS"),
        pages=page_range(tags.first("SP C7"), tags.first("EP")),
        study=tags.first("NS"),
    )


def _identifiers(tags: Tags) -> list[str]:
    """A bare number is a PMID only in the tag where the entry's database is known to put one."""
    database = " ".join(tags.all("DB DP")).lower()
    if "scopus" in database or "embase" in database:
        pmid = tags.first("C2" if "scopus" in database else "C5")
    else:
        pmid = tags.first("AN") if re.search("pubmed|medline|nlm", database) else ""
    labelled = re.findall(r"\b(?:PMC\d+|PUBMED \d+|WOS:\w+)", " ".join(tags.all("C2 C3 AN")))
    return [
        *filter(normal_doi, tags.all("L3 M3 L2 N1 ID AN")),
        *pubmed_ids(tags.first("PM") or (pmid if pmid.isdecimal() else "")),
        *labelled,
        *labelled_ids("\n".join(tags.all("N1"))),
    ]


def _scopus_references(tags: Tags) -> list[str]:
    return [" ".join(tags.all("N1")).partition("References: ")[2]]
