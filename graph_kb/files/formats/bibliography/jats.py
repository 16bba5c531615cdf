"""JATS, the XML in which PubMed Central and publishers give out whole articles."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import tostring

from graph_kb.files.formats.bibliography.entries import page_range, pubmed_ids, read_entry
from graph_kb.files.formats.bibliography.publisher_flags import Mark
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.documents.parts import Parts, document_contents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.xml_tree import Element, opening_tags, parse, text, texts
from graph_kb.files.values.identifiers import orcid_link
from graph_kb.files.values.name_lists import people_in
from graph_kb.files.values.names import Author, organization, person
from graph_kb.model.dates import lenient_date
from graph_kb.text.lookups import one_line

_LINK = "{http://www.w3.org/1999/xlink}href"
_BLOCKS = re.compile(
    "p|sec|title|label|caption|list-item|tr|disp-quote|disp-formula|def-item|fn|fig|table-wrap"
)
# JATS 1.4 has <collab-name> in place of <collab>.
_GROUPS = ("collab", "collab-name", "on-behalf-of")
_CELLS = ("td", "th", "break")
# A formula comes as MathML and again as a whole LaTeX file.
_UNREAD = ("tex-math", "annotation", "object-id", "ref-list")
_MAY_STATE_A_REGISTRATION = (
    "front//fn",
    "front//funding-statement",
    "front/notes",
    "body",
    "back",
)
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def recognizes(file: File) -> bool:
    tags = opening_tags(file)
    return bool(tags) and tags[0] != "html" and "article" in tags and "front" in tags


def read(file: File) -> FileContents:
    articles = [a for a in parse(file).iter("article") if a.find("front/article-meta") is not None]
    if not articles:
        raise file.unreadable("has no JATS <article>; check the file, or use --as.")
    contents = FileContents()
    with file.parsed_as("JATS"):
        for number, article in enumerate(articles, 1):
            # A file is known by its name, so each article of a set needs its own.
            name = f"{file.name}[{text(article, 'front/article-meta/article-id') or number}]"
            own = file if len(articles) == 1 else File(name, tostring(article), file.options)
            contents.extend(_article(own, article))
    return contents


def _article(file: File, article: Element) -> FileContents:
    contents = _description(file.name, article)
    # Without its body, it is an entry: a quote from the body would be refused as not there.
    if not contents.documents or not text(article, "body"):
        return contents
    entry, parts = contents.documents.pop(), Parts(file, "section")
    parts.add("Title", entry.title or "")
    for label, elements in _sections(article):
        lines = map(one_line, "".join(map(_prose, elements)).split("\n"))
        parts.add(label, "\n".join(filter(None, lines)))
    whole = parts.to_draft("defusedxml")
    draft = replace(entry, text=whole.text, parts=whole.parts, extractor=whole.extractor)
    contents.extend(document_contents(file, draft))
    return contents


def _sections(article: Element) -> Iterator[tuple[str, list[Element]]]:
    yield "Abstract", article.findall("front/article-meta/abstract")
    yield "Text", [each for each in article.iterfind("body/*") if each.tag != "sec"]
    for section in article.iterfind("body/sec"):
        yield text(section, "title")[:200] or "Text", [section]
    yield "Figures and tables", [*article.findall("floats-group"), *article.findall("floats-wrap")]
    yield "Back matter", article.findall("back/*")


def _prose(element: Element, unread: tuple[str, ...] = _UNREAD) -> str:
    """An element's text, with a line for each paragraph, heading and row of a table."""
    if element.tag in unread:
        return ""
    inner = (element.text or "").replace("\n", " ") + "".join(
        _prose(child, unread) + (child.tail or "").replace("\n", " ") for child in element
    )
    if element.tag == "sup" and not inner.strip("0123456789+-−,–"):
        # Otherwise 10 to the power of 5 would read as 105.
        return inner.translate(_RAISED)
    return (
        f"\n{inner}\n"
        if _BLOCKS.fullmatch(element.tag)
        else f" {inner} "
        if element.tag in _CELLS
        else inner
    )


def _description(place: str, article: Element) -> FileContents:
    (meta, *_) = article.iterfind("front/article-meta")

    def own_id(type: str) -> str:
        return text(meta, f"article-id[@pub-id-type='{type}']")

    def contributors(role: str) -> list[Author | None]:
        listed = meta.iterfind("contrib-group/contrib")
        return [a for c in listed if c.get("contrib-type", "author") == role for a in _authors(c)]

    dates = (
        lenient_date(*(text(date, part) for part in ("year", "month", "day")))
        for date in meta.iterfind("pub-date")
        if not (date.get("pub-type") or date.get("date-type") or "").startswith(("pmc", "nihms"))
    )
    # Of a date given as a year and again in full, the full one is the later.
    known = sorted(filter(None, dates), key=lambda date: (date.year, date.day == 1, date))
    date = next(iter(known), None)
    return read_entry(
        place,
        title=_without(meta, "title-group/article-title", "xref", "fn"),
        subtitle=text(meta, "title-group/subtitle"),
        doi=own_id("doi"),
        urls=[],
        authors=[
            *contributors("author"),
            *map(organization, texts(meta, "contrib-group/on-behalf-of")),
        ],
        editors=contributors("editor"),
        date=date,
        identifiers=pubmed_ids(own_id("pmid"), own_id("pmc") or own_id("pmcid")),
        types=[article.get("article-type", "")],
        abstract=" ".join(map(_prose, meta.iterfind("abstract"))),
        registrations=[
            *(each.get("document-id", "") for each in meta.iter("related-object")),
            *(each.get(_LINK, "") for each in meta.iterfind("abstract//ext-link")),
            *(t for t in texts(meta, "custom-meta-group/custom-meta") if "trial" in t[:40].lower()),
        ],
        full_text="\n\n".join(
            _prose(each, (*_UNREAD, "table-wrap"))
            for path in _MAY_STATE_A_REGISTRATION
            for each in article.iterfind(path)
        ),
        references=[cited for each in article.iterfind("back//ref") for cited in _cited(each)],
        journal=text(article, "front/journal-meta//journal-title"),
        volume=text(meta, "volume"),
        issue=text(meta, "issue"),
        pages=page_range(text(meta, "fpage", "elocation-id"), text(meta, "lpage")),
        marks=[
            Mark("retraction")
            for _ in meta.iterfind("related-article[@related-article-type='retraction-forward']")
        ],
    )


def _without(element: Element, path: str, *unwanted: str) -> str:
    """The text at a path, less that of some of its children."""
    if (found := element.find(path)) is None:
        return ""
    kept = ((_prose(c) if c.tag not in unwanted else "") + (c.tail or "") for c in found)
    return one_line((found.text or "") + "".join(kept))


def _authors(contributor: Element) -> list[Author | None]:
    """A person; or a group, by each of its names, and its members."""
    groups = (each for each in contributor.iter() if each.tag in _GROUPS)
    names = [_without(each, ".", "contrib-group", "xref") for each in groups]
    people = (person for each in contributor.iter("contrib") for person in _person(each))
    return list(dict.fromkeys([*map(organization, names), *people]))


def _person(contributor: Element) -> list[Author | None]:
    names = (
        *contributor.iterfind("*[surname]"),
        *contributor.iterfind("name-alternatives/*[surname]"),
    )
    name = next(iter(names), None)
    if name is None:
        return [
            *people_in(text(contributor, "string-name", "name-alternatives/string-name", "name"))
        ]
    orcid = orcid_link(text(contributor, "contrib-id[@contrib-id-type='orcid']")) or ""
    family, given, suffix = (text(name, part) for part in ("surname", "given-names", "suffix"))
    return [person(family, given, suffix, [orcid])]


def _cited(reference: Element) -> list[str]:
    pmid, pmcid, doi = (
        text(reference, f".//pub-id[@pub-id-type='{type}']") for type in ("pmid", "pmcid", "doi")
    )
    links = (each.get(_LINK, "") for each in reference.iter("ext-link"))
    return [*pubmed_ids(pmid, pmcid), doi or " ".join([*links, *reference.itertext()])]
