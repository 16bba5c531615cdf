"""The step that all bibliography readers share, so that each gives the same document."""

import html
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from urllib.parse import unquote

from graph_kb.files.formats.bibliography.publisher_flags import (
    Mark,
    is_marked_replaced,
    is_marked_retracted,
)
from graph_kb.files.formats.contents import (
    EMPTY_ENTRY,
    STUDY,
    DocumentDraft,
    FileContents,
    NoticeDraft,
)
from graph_kb.files.formats.documents.registration import own_registrations
from graph_kb.files.values.names import Author
from graph_kb.model.findings import excerpt
from graph_kb.text.addresses import normal_url
from graph_kb.text.identifiers import names_a_work, normal_identifier
from graph_kb.text.kinds import is_secondary
from graph_kb.text.lookups import dois_in, normal_doi, one_line, title_key
from graph_kb.text.notice_titles import RESEARCH_ARTICLE, only_looks_like_a_notice
from graph_kb.text.placeholders import is_placeholder
from graph_kb.text.registries import trial_numbers

_MARKUP = re.compile(r"</?(?:i|b|em|strong|su[bp]|inf|span|scp?)\b[^>]*>")
_ATTACHED = re.compile(r"([^/\\:;]+\.pdf)(?=$|[:;])", re.I)
_PUBMED_ID = re.compile(r"\bPMID:? ?\d{1,9}\b|\bPMC\d{4,9}\b")

# The codes of RIS, BibTeX, CSL and Crossref, where they do not speak for themselves.
_CODES = {
    "book chapter": "chap echap inbook incollection chapter booksection",
    "book": "ebook edbook monograph collection",
    "conference paper": "conf cpaper inproceedings conference paperconference proceedingsarticle",
    "thesis": "thes phdthesis mastersthesis dissertation",
    "report": "rprt techreport",
    "news": "newspaperarticle articlenewspaper",
    "magazine article": "mgzn articlemagazine",
    "blog post": "blog postweblog",
    "encyclopedia article": "encyc entryencyclopedia inreference referenceentry",
    "web page": "elec online webpage",
    # Reference managers give these types to web pages too, so they do not make it a paper.
    "miscellaneous": "misc gen generic document",
    "preprint": "postedcontent",
    "dataset": "data",
    "review": "reviewarticle shortsurvey",
}
_SPELT_OUT = {code: kind for kind, codes in _CODES.items() for code in codes.split()}
# The fields that hold a type also hold subjects, funders and DOIs, so only known words are kept.
_KNOWN = re.compile(
    r"\b(?:trial|study|protocol|letter|preprint|erratum|correction|retraction|guideline|book"
    r"|thesis|reports?|conference|proceedings|dataset|web page|software|patent|miscellaneous)\b"
)
_MOST_WORDS = 6


def read_entry(
    place: str,
    *,
    title: str,
    doi: str,
    urls: Iterable[str],
    authors: Iterable[Author | None],
    date: datetime | None,
    subtitle: str = "",
    editors: Iterable[Author | None] = (),
    attachments: str = "",
    identifiers: Iterable[str] = (),
    types: Sequence[str] = (),
    abstract: str = "",
    registrations: Iterable[str] = (),
    full_text: str = "",
    references: Iterable[str] = (),
    journal: str = "",
    volume: str = "",
    issue: str = "",
    pages: str = "",
    marks: Iterable[Mark] = (),
    study: str = "",
    status: str = "",
    has_exact_types: bool = False,
) -> FileContents:
    """One entry's fields as a document and its notices, or a warning if it is empty.

    `identifiers` and `references` may be in any spelling, and what is no identifier is left out.
    `study` is the name under which a review lists it, and stands in for a missing title.
    `status` is its state of publication, which may say that it is retracted.
    With `has_exact_types`, as in PubMed, a notice is never a plain "Journal Article".
    """
    links = list(filter(None, map(normal_url, urls)))
    others = _normal([*(written := list(identifiers)), *filter(names_a_work, _normal(links))])
    dois = [
        doi,
        *doi.split()[:1],
        *links,
        *written,
        *(each for each in others if each.startswith("doi:")),
    ]
    attached = _ATTACHED.search(unquote(attachments[:4096]))
    title, subtitle, kind = plain_text(title), plain_text(subtitle), kind_of(types)
    if not title or subtitle.casefold() in title.casefold():
        title, subtitle = title or subtitle, ""
    named = list(filter(None, authors))
    # An editor answers for a book, but has no part in a journal's unsigned article.
    if not named and not (journal and kind == "paper"):
        named = list(filter(None, editors))
    details = {"journal": journal, "volume": volume, "issue": issue, "pages": pages}
    if subtitle:
        # A table may name it by this alone.
        details["main_title"] = title
        title += f" {subtitle}" if title[-1] in ":.?!" else f": {subtitle}"
    is_typed = has_exact_types or RESEARCH_ARTICLE in map(title_key, types)
    if named and only_looks_like_a_notice(title, abstract, is_typed_as_paper=is_typed):
        kind = RESEARCH_ARTICLE if kind == "paper" else f"{kind}; {RESEARCH_ARTICLE}"
    stated = own_registrations(title, kind, full_text)
    if study := one_line(study):
        # Reviews cite a registry's record with its address in the place of a journal.
        stated += [journal, *links]
    # A registry's own record has its number in the place of an author.
    trials = trial_numbers("\n".join([*registrations, abstract, *stated, *(a.name for a in named)]))
    draft = DocumentDraft(
        place=place,
        title=title or None,
        doi=next(filter(None, map(normal_doi, dois)), None),
        url=next(iter(links), None),
        file=one_line(attached[1]) if attached else None,
        kind=kind,
        published_at=date,
        authors=named,
        identifiers=[each for each in others if not each.startswith(("doi:", "url:"))],
        studies=list(dict.fromkeys(filter(None, [study, *trials]))),
        in_review={STUDY: study} if study else {},
        cites=list(dict.fromkeys(each for text in references for each in _cited_in(text))),
        attributes={name: plain_text(v) for name, v in details.items() if not is_placeholder(v)},
    )
    contents = FileContents()
    if not is_placeholder(doi) and not any(map(normal_doi, [doi, *doi.split()[:1]])):
        contents.warn("NOT_CARRIED_OVER", f"{doi[:80]!r} is not a DOI; correct it.", place)
    if not (draft.title or draft.doi):
        draft.title = study or (None if draft.url else _in_place_of_a_title(draft))
    if not (draft.title or draft.doi or draft.url):
        contents.warn("SKIPPED", EMPTY_ENTRY, place)
        return contents
    contents.documents.append(draft)
    add_marks(contents, draft, named, [*types, status], marks)
    return contents


def _in_place_of_a_title(draft: DocumentDraft) -> str | None:
    """A title for an untitled entry, so that it is kept: its authors may tie other papers."""
    year = str(draft.published_at.year) if draft.published_at else ""
    known = [*(author.name for author in draft.authors[:3]), *draft.identifiers[:1]]
    described = ", ".join(filter(None, [*known, year, *draft.attributes.values()]))
    return f"Untitled: {described}"[:500] if known else None


def pubmed_ids(pmid: str = "", pmcid: str = "") -> list[str]:
    """The identifiers in fields that are known to hold a PMID and a PMCID."""
    numbers = (re.fullmatch(r"[A-Za-z: ]*0*([1-9]\d*)(?:\.\d+)?", v.strip()) for v in (pmid, pmcid))
    schemes = zip(("pmid", "pmcid"), numbers, strict=True)
    return [f"{scheme}:{number[1]}" for scheme, number in schemes if number]


def labelled_ids(notes: str) -> list[str]:
    """The identifiers on lines such as "PMID: 123", which reference managers keep in notes."""
    return re.findall(r"(?im)^ *((?:PMID|PMCID|arXiv|DOI): ?\S+)(?: \[[\w.-]+\])? *$", notes)


def page_range(first: str, last: str) -> str:
    return "-".join(dict.fromkeys(filter(None, (first.strip(), last.strip()))))


def plain_text(text: str) -> str:
    """A field on one line, without the HTML that databases leave in it."""
    return one_line(html.unescape(_MARKUP.sub("", text)))


def _normal(written: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(normal_identifier, written))))


def _cited_in(reference: str) -> list[str]:
    """The works that a reference, or a list of them, names by an identifier."""
    if " " not in reference and reference.startswith(("pmid:", "pmcid:", "arxiv:", "openalex:")):
        return _normal([reference])
    # Web of Science puts a reference's several DOIs in square brackets.
    dois = (d.rstrip("]") if "[" not in d else d for d in sorted(dois_in(reference)))
    return _normal([*dois, *_PUBMED_ID.findall(reference)])


def add_marks(
    contents: FileContents,
    draft: DocumentDraft,
    authors: Sequence[Author],
    types: Sequence[str] = (),
    marks: Iterable[Mark] = (),
) -> None:
    """Add the notices that an entry or a row tells of, and any that its title or type shows."""
    marks, title = list(marks), draft.title or ""
    if not any(mark.kind == "retraction" and not mark.about for mark in marks):
        if is_marked_replaced(title):
            reason = "Marked as retracted and replaced."
            marks.append(Mark("retraction", reason=reason, is_replaced=True))
        elif is_marked_retracted(title, types):
            marks.append(Mark("retraction", reason="Marked as retracted in a bibliography."))
        if title.startswith("Withdrawn:"):
            outcome = "is withdrawn" if is_marked_retracted(title, types) else "still counts"
            message = (
                f"{excerpt(title)} may begin with a publisher's mark or with its subject, and "
                f"{outcome}. Write a mark as WITHDRAWN:, and a subject without the colon."
            )
            contents.warn("NOT_CARRIED_OVER", message, draft.place)
    own = (
        list(filter(names_a_work, _normal([draft.doi or "", *draft.identifiers]))) if marks else []
    )
    for mark in marks:
        notice = NoticeDraft(
            place=draft.place,
            identifiers=_normal(mark.about) if mark.about else own,
            kind=mark.kind,
            issued_at=mark.issued_at,
            reason=mark.reason,
            uri=mark.uri,
            is_replaced=mark.is_replaced,
        )
        if notice.identifiers:
            contents.notices.append(notice)
        elif mark.is_replaced and title and authors:
            notice.title, notice.authors = title, [author.name for author in authors]
            contents.notices.append(notice)
        elif mark.kind == "retraction" and not mark.about:
            draft.is_retracted = True


def kind_of(types: Iterable[str]) -> str:
    """A `kind` such as "meta analysis; review". An ordinary article is a "paper"."""
    kinds = []
    for piece in (piece for each in types for piece in re.split(r"[;|,]", each)):
        words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", piece).lower())
        kind = _SPELT_OUT.get("".join(words), " ".join(words))
        if len(words) <= _MOST_WORDS and (is_secondary(kind) or _KNOWN.search(kind)):
            kinds.append(kind)
    return "; ".join(sorted(set(kinds))) or "paper"
