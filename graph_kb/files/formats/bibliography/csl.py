"""CSL-JSON, as Zotero and Pandoc write it, and Crossref's answers, which extend it."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from graph_kb.files.formats.bibliography.entries import labelled_ids, pubmed_ids, read_entry
from graph_kb.files.formats.bibliography.json_values import at, listed, read_items, text
from graph_kb.files.formats.bibliography.publisher_flags import Mark, notice_kind
from graph_kb.files.formats.contents import PREPRINTS, PUBLISHED_AS, FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.values.identifiers import doi_link, orcid_link
from graph_kb.files.values.name_lists import one_name, people_in, several_in
from graph_kb.files.values.names import Author, identified, person
from graph_kb.model.dates import lenient_date
from graph_kb.model.records import RECORD_CLASSES
from graph_kb.text.lookups import normal_doi

_CSL_FIELDS = frozenset({"author", "editor", "issued", "DOI", "URL", "container-title"})
_STATUS = re.compile(r"^status: *(.*)", re.I | re.M)


def _is_answer(value: object) -> bool:
    return isinstance(value, dict) and "message-type" in value


def _items_in(value: object) -> list[Any]:
    """The items, out of any of Crossref's envelopes: one answer, or a list of them."""
    items = []
    for each in listed(value):
        each = at(each, "message") if _is_answer(each) else each
        items += listed(each, "items") if isinstance(each, dict) and "items" in each else [each]
    return items


def recognizes(file: File) -> bool:
    """Whether JSON holds CSL items. Our own records have a `type` and may have a `title` too."""
    if any(map(_is_answer, listed(file.json()))):
        return True
    items = [item for item in _items_in(file.json()) if isinstance(item, dict)]
    record_types = {str(item.get("type")) for item in items} & RECORD_CLASSES.keys()
    if any(item.keys() & _CSL_FIELDS for item in items):
        # CSL has these types as well.
        return record_types <= {"dataset", "document", "review"}
    return bool(items) and record_types <= {"dataset"} and all("title" in item for item in items)


def read(file: File) -> FileContents:
    for answer in filter(_is_answer, listed(file.json())):
        if (type := text(answer, "message-type")) not in ("work", "work-list"):
            raise file.unreadable(
                f"is Crossref's answer of the type {type[:40]!r}; save one from its /works route."
            )
    return read_items(file, _items_in(file.json()), read_item)


def read_item(place: str, item: dict[str, Any]) -> FileContents:
    """One CSL item, or one of Crossref's works."""
    fields = {name.lower(): value for name, value in item.items()}
    names = listed(fields, "author") or listed(fields, "authors")
    contents = read_entry(
        place,
        title=text(fields, "title"),
        subtitle=text(fields, "subtitle"),
        doi=text(fields, "doi"),
        urls=[text(fields, "url")],
        authors=[author for name in names for author in _authors(name)],
        editors=[author for name in listed(fields, "editor") for author in _authors(name)],
        date=_date(fields.get("issued")),
        identifiers=[
            *pubmed_ids(text(fields, "pmid"), text(fields, "pmcid")),
            *labelled_ids(text(fields, "note")),
        ],
        types=[text(fields, "type"), text(fields, "genre")],
        abstract=text(fields, "abstract"),
        registrations=[
            text(trial, "clinical-trial-number")
            for trial in listed(fields, "clinical-trial-number")
        ],
        references=[text(r, "DOI") or text(r, "unstructured") for r in listed(fields, "reference")],
        journal=text(fields, "container-title"),
        volume=text(fields, "volume"),
        issue=text(fields, "issue"),
        pages=text(fields, "page") or text(fields, "article-number"),
        marks=_marks(fields),
        # Zotero has no such field, and keeps it in the note.
        status=text(fields, "status") or ";".join(_STATUS.findall(text(fields, "note"))),
    )
    for draft in contents.documents:
        draft.attributes = {**draft.attributes, **_preprint_relations(fields)}
    return contents


def _preprint_relations(fields: dict[str, Any]) -> dict[str, str]:
    def related(relation: str) -> list[str]:
        dois = {normal_doi(text(each, "id")) for each in listed(fields, "relation", relation)}
        return sorted(filter(None, dois - {normal_doi(text(fields, "doi"))}))

    articles = related("is-preprint-of")
    found = {
        # A preprint that became two articles does not make them one.
        PUBLISHED_AS: articles[0] if len(articles) == 1 else "",
        PREPRINTS: " ".join(related("has-preprint")),
    }
    return {name: value for name, value in found.items() if value}


def _marks(fields: dict[str, Any]) -> Iterator[Mark]:
    """`updated-by` lists the notices on this work. A notice lists its works in `update-to`."""
    for relation in ("updated-by", "update-to"):
        for update in listed(fields, relation):
            kind, other = notice_kind(text(update, "type")), normal_doi(text(update, "DOI"))
            date = _date(at(update, "updated"))
            if kind and relation == "updated-by":
                yield Mark(kind, date, doi_link(other) if other else None)
            elif kind and other:
                own = normal_doi(text(fields, "doi"))
                yield Mark(kind, date, doi_link(own) if own else None, about=[other])


def _authors(name: object) -> list[Author | None]:
    if not isinstance(name, dict):
        return [*people_in(text(name))]
    orcid = [orcid_link(text(name, "ORCID")) or ""]
    whole = text(name, "literal") or text(name, "name")
    if not text(name, "given") and (several := several_in(whole or text(name, "family"))):
        return [*several]
    if whole or ("," in text(name, "family") and not text(name, "given")):
        whole = whole or text(name, "family")
        return [(author := one_name(whole)) and identified(author, orcid)]
    particles = (text(name, part) for part in ("dropping-particle", "non-dropping-particle"))
    family = " ".join([*particles, text(name, "family")])
    return [person(family, text(name, "given"), text(name, "suffix"), orcid)]


def _date(issued: object) -> datetime | None:
    if isinstance(issued, dict):
        parts = text(issued, "date-parts").replace(".0", "")
        issued = parts or issued.get("raw") or issued.get("literal")
    return lenient_date(issued)
