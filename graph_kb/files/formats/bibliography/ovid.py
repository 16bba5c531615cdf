"""Ovid's text exports, in which an entry begins with `<1>`, and its fields have labels or tags."""

import re

from graph_kb.files.formats.bibliography.entries import pubmed_ids, read_entry
from graph_kb.files.formats.bibliography.publisher_flags import pubmed_link
from graph_kb.files.formats.bibliography.tagged import Tags, entries_in, tagged_text
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.values.name_lists import people_in
from graph_kb.files.values.names import organization
from graph_kb.model.dates import lenient_date

# The search strategy may stand above the first entry.
_OPENING = 50_000
_NUMBER = re.compile(r"^<\d+\.? ?>", re.M)
_TAG = re.compile(r"^([A-Z][A-Z0-9]) {1,2}[-–—](?: +|$)", re.M)
# The labels that are read, for each tag. A label has a line of its own, above its indented value.
_LABELS = {
    "UI": "Unique Identifier",
    "DB": "Database",
    "TI": "Title",
    "AU": "Author, Authors",
    "FA": "Authors Full Name, Author Full Name, Author Full Names",
    "CA": "Corporate Author, Corporate Authors, Institutional Author, Group Author",
    "SO": "Source",
    "AB": "Abstract",
    "DO": "DOI, DOI Number, Digital Object Identifier",
    "PM": "PMID, PubMed ID",
    "PT": "Publication Type, Document Type",
    "YR": "Year of Publication, Publication Year",
    "CN": "Clinical Trial Number, Clinical Trial Numbers",
    "CM": "Comments",
}
_TAGS = {label: tag for tag, labels in _LABELS.items() for label in labels.split(", ")}
_LABEL = re.compile(r"^([A-Z].{0,60}?) *\n(?=[ \t])", re.M)
_FIRST_FIELD = re.compile(rf"{_NUMBER.pattern}\s*\n(?:{_TAG.pattern}|{_LABEL.pattern})", re.M)
# A full stop ends each name: "Fox AB. Gray C." and "Fox, Ada B. Gray, Cy."
_AFTER_A_FULL_NAME = re.compile(r"(?<=\.)(?<!\bSt\.)\s+(?!MD,|PhD,)(?=[^,.]+,)")
_AFTER_INITIALS = re.compile(r"(?:(?<=[A-Z])|(?<=Jr))\.\s+(?=\w[^\s.])")
_NOTICE = re.compile(r"(Retraction|Erratum|Expression of concern) in:? (.*?PMID: ?(\d+)|.*)", re.I)


def recognizes(file: File) -> bool:
    text = tagged_text(file, _OPENING)
    return bool(_FIRST_FIELD.search(text) and re.search(r"(?m)^(?:Title *$|TI {1,2}[-–—] )", text))


def read(file: File) -> FileContents:
    contents = FileContents()
    lines = _NUMBER.sub("\0", tagged_text(file)).split("\n")
    for place, own in entries_in(file, lines, "\0"):
        pairs = Tags.pairs_in(_TAG if _TAG.match("".join(own[1:2])) else _LABEL, own)
        contents.extend(_entry(place, Tags.of((_TAGS.get(tag, tag), v) for tag, v in pairs)))
    if not (contents.documents or contents.findings):
        raise file.unreadable("has no Ovid entries; each begins with a line like `<1>`.")
    return contents


def _entry(place: str, tags: Tags) -> FileContents:
    source = tags.first("SO")
    years = re.findall(r"(?<![\w(:-])(?:1[89]|20)\d\d(?![\w-])", source)
    date = lenient_date(tags.first("YR") or "".join(years[-1:]))
    # Only MEDLINE's own number is a PMID, and only MEDLINE has no other.
    is_medline = "medline" in tags.first("DB").lower() or not (tags.all("DB") or tags.all("PM"))
    pmid = "".join((tags.first("PM") or tags.first("UI") * is_medline).split()[:1])
    groups = (name for field in tags.all("CA") for name in field.split(";"))
    return read_entry(
        place,
        title=re.sub(r"(?<=\.) ?\[[\w .]{1,30}\]\.?$", "", tags.text("TI")),
        doi=tags.first("DO"),
        urls=[],
        authors=[*people_in(*map(_listed, tags.best("FA AU"))), *map(organization, groups)],
        date=date,
        identifiers=pubmed_ids(pmid),
        types=[each for field in tags.all("PT") for each in field.split(". ")],
        abstract=tags.text("AB"),
        registrations=tags.all("CN"),
        journal=source.partition(". ")[0].rstrip("."),
        marks=[
            mark
            for kind, citation, number in _NOTICE.findall(tags.text("CM"))
            for mark in pubmed_link(f"{kind}In", citation, number, date)
        ],
    )


def _listed(names: str) -> str:
    """A field's names with semicolons between them, and without the marks of affiliations."""
    if ";" not in names:
        names = (_AFTER_A_FULL_NAME if "," in names else _AFTER_INITIALS).sub(";", names)
    return re.sub(r"[+#]|\[\w{1,2}\]|(?<=\w\w)\.(?=;|$)", "", names)
