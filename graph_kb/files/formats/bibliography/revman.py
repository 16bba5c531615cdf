"""RevMan 5, the XML in which Cochrane reviews were written."""

from collections import defaultdict

from graph_kb.files.formats.bibliography.entries import pubmed_ids, read_entry
from graph_kb.files.formats.bibliography.reviews import (
    NOT_INCLUDED,
    Study,
    conclude,
    registrations_in,
    reports_of,
)
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.xml_tree import Element, opening_tags, parse, text
from graph_kb.files.values.name_lists import people_in
from graph_kb.model.dates import lenient_date
from graph_kb.text.identifiers import names_a_work, normal_identifier
from graph_kb.text.lookups import one_line

_ROOT = "COCHRANE_REVIEW"
_RISKS = {"YES": "Low risk", "NO": "High risk", "UNKNOWN": "Unclear risk"}
_TYPES = {"CONFERENCE_PROC": "conference paper", "BOOK_SECTION": "book chapter"}
# Until 2004, MEDLINE had numbers of its own. They are the PMIDs of papers from 2010 on.
_LAST_YEAR_OF_OLD_IDS, _LEAST_OLD_ID = 2004, 20_000_000


def recognizes(file: File) -> bool:
    return opening_tags(file)[:1] == [_ROOT]


def read(file: File) -> FileContents:
    if (review := parse(file)).tag != _ROOT:
        raise file.unreadable(f"has no <{_ROOT}>; save it from RevMan 5, or use --as.")
    contents, judgements = FileContents(), _judgements(review)
    for number, element in enumerate(review.iterfind(".//INCLUDED_STUDIES/STUDY"), 1):
        id = element.get("ID", "")
        if not (name := one_line(element.get("NAME") or id.removeprefix("STD-"))):
            raise file.unreadable(f"has no NAME for its included study {number}; add one.")
        year, data_source = element.get("YEAR", ""), element.get("DATA_SOURCE", "")
        study = Study(name, year, data_source, _identifiers(element), judgements.get(id, {}))
        place, entries = f"{file.name}[{name}]", FileContents()
        for reference in element.iterfind("REFERENCE"):
            entries.extend(_entry(place, reference, name))
        contents.extend(reports_of(study, place, entries))
    others = {
        each: len(review.findall(f".//{each.upper()}_STUDIES/STUDY")) for each in NOT_INCLUDED
    }
    return conclude(file, contents, others)


def _judgements(review: Element) -> dict[str, dict[str, str]]:
    """Each study's risk of bias, by domain. A domain may be judged for several outcomes."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    # In a review of test accuracy, "yes" and "no" answer other questions.
    for item in () if review.get("TYPE") == "DIAGNOSTIC" else review.iter("QUALITY_ITEM"):
        risks: dict[str, set[str]] = defaultdict(set)
        for entry in item.iter("QUALITY_ITEM_DATA_ENTRY"):
            if risk := _RISKS.get(entry.get("RESULT", "")):
                risks[entry.get("STUDY_ID", "")].add(risk)
        for study, its_risks in risks.items():
            found[study][text(item, "NAME") or "risk of bias"] = "; ".join(sorted(its_risks))
    return found


def _identifiers(element: Element) -> list[tuple[str, str]]:
    listed = element.iterfind("IDENTIFIERS/IDENTIFIER")
    return [(each.get("TYPE", ""), each.get("VALUE", "").strip()) for each in listed]


def _entry(place: str, reference: Element, study: str) -> FileContents:
    identifiers, type = _identifiers(reference), reference.get("TYPE", "")
    by_type, date = dict(identifiers), lenient_date(text(reference, "YR"))
    medline = by_type.get("MEDLINE", "")
    is_old = date is None or date.year <= _LAST_YEAR_OF_OLD_IDS
    if is_old and medline.isdecimal() and int(medline[:12]) >= _LEAST_OLD_ID:
        medline = ""
    others = (normal_identifier(value) or "" for type, value in identifiers if type == "OTHER")
    source = text(reference, "SO")
    return read_entry(
        place,
        title=text(reference, "TI", "TO") or (source if type == "BOOK" else ""),
        doi=by_type.get("DOI", ""),
        urls=[],
        authors=people_in(text(reference, "AU")),
        editors=people_in(text(reference, "ED")),
        date=date,
        identifiers=[*pubmed_ids(by_type.get("PUBMED") or medline), *filter(names_a_work, others)],
        types=[_TYPES.get(type, type)],
        registrations=registrations_in(identifiers),
        journal=source,
        volume=text(reference, "VL"),
        issue=text(reference, "NO"),
        pages=text(reference, "PG"),
        study=study,
    )
