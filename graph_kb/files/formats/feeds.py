"""Reads RSS and Atom feeds. Each entry is a document, and nothing that it links to is fetched."""

import html
import io
import re
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any, TypeAlias
from urllib.parse import urlsplit

from graph_kb.files.formats import xml_tree
from graph_kb.files.formats.bibliography.entries import plain_text, read_entry
from graph_kb.files.formats.contents import DocumentDraft, FileContents
from graph_kb.files.formats.documents.markup import keep_what_is_shown, parse_html, text_of
from graph_kb.files.formats.documents.parts import check_length, extractor, real_title
from graph_kb.files.formats.documents.web import works_linked
from graph_kb.files.formats.documents.web_metadata import authors_of
from graph_kb.files.formats.file import File
from graph_kb.files.formats.stated_dates import stated_date
from graph_kb.files.values.bylines import agencies_in_dateline, authors_in_byline
from graph_kb.files.values.name_lists import people_in
from graph_kb.files.values.names import Author
from graph_kb.files.values.origins import source_at
from graph_kb.files.values.sites import is_paper_address
from graph_kb.model.content import FEED_EXTRACTOR
from graph_kb.text.addresses import normal_url, site_name, url_key
from graph_kb.text.identifiers import names_a_work, normal_identifier
from graph_kb.text.lookups import normal_doi, one_line, title_key

_Fields: TypeAlias = dict[str, Any]

# A DOCTYPE with declarations of its own does not fit.
_PROLOG = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*>)*+", re.S)
_ROOT = re.compile(r"<((?:\w+:)?(?:rss|feed|RDF))[\s>]")
# feedparser would take a picture's caption for the entry's text.
_CAPTION = re.compile(r"(?<=[</]media:)description\b")
# A parameter that counts the readers who came by the feed, such as `at_campaign=rss`.
_FROM_FEED = re.compile(r"(?<![a-z])rss(?![a-z])", re.I)
# The place in "Ada Fox in Leeds and Bo Ek in Oslo".
_PLACE = re.compile(r"(?<=\w) in [A-Z].*?(?=,? and |;|$)")
_IDENTIFIERS = ("prism_doi", "arxiv_doi", "dc_identifier", "id")


def recognizes(file: File) -> bool:
    root, *inner = xml_tree.opening_tags(file) or [""]
    return root in ("rss", "feed") or (root == "RDF" and "channel" in inner)


def read(file: File) -> FileContents:
    contents = FileContents(feeds=[file.dataset])
    feed, entries = _parse(file, contents)
    if not entries:
        raise file.unreadable("is a feed with no entries; save it again when it has some.")
    titles: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        titles[url_key(_address(entry) or "")].add(title_key(entry.get("title", "")))
    # A link that several entries share, or that leads to the front page, tells none of them.
    shared = {key for key, each in titles.items() if len(each) > 1}
    shared.add(url_key(_address(feed) or ""))
    for number, entry in enumerate(entries, 1):
        place, url = f"{file.name}, entry {number}", _address(entry)
        own_url = None if url_key(url or "") in shared else url
        if _work_identifiers(entry) or is_paper_address(url or ""):
            contents.extend(_paper(file, entry, place, own_url))
            continue
        draft = _story(file, entry, feed, place, own_url)
        if draft.text or draft.url:
            contents.documents.append(draft)
        else:
            contents.warn("SKIPPED", "It has no title, text or link, and was not read.", place)
    return contents


def _parse(file: File, contents: FileContents) -> tuple[_Fields, list[_Fields]]:
    """The feed's own fields, and its entries. feedparser never sees a DTD."""
    import feedparser

    text = xml_tree.NOT_IN_XML.sub(" ", xml_tree.source_of(file))
    start = prolog.end() if (prolog := _PROLOG.match(text)) else 0
    if text.startswith("<!DOCTYPE", start):
        raise file.unreadable(
            "has a DOCTYPE that may define entities, which are not expanded; remove the DOCTYPE."
        )
    if not (root := _ROOT.match(text, start)):
        raise file.unreadable("is not an RSS or Atom feed; save the feed's XML, and not a page.")
    # The empty lines keep the numbers in the parser's messages right.
    markup = "\n" * text.count("\n", 0, start) + _CAPTION.sub("caption", text[start:])
    # It would fetch an address or open a path, so it is given a stream.
    stream = io.BytesIO(f'<?xml version="1.0" encoding="utf-8"?>{markup}'.encode())
    with file.parsed_as("a feed"):
        # Its sanitizer would remove the styles that hide text.
        parsed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    if parsed.bozo:
        if not re.search(rf"</{root[1]}\s*>", text[text.rfind(f"<{root[1]}") :]):
            raise file.unreadable(f"is cut off before its </{root[1]}>; save the feed again.")
        fault = one_line(parsed.bozo_exception).replace("<unknown>:", "line ")
        message = (
            f"It is not well-formed XML ({fault}), so entries may be missing or garbled. Entries "
            f"read: {len(parsed.entries):,}; check them, or save the feed again."
        )
        contents.warn("MALFORMED", message, file.name)
    # As plain dicts, since feedparser's own answer some missing keys with another's value.
    return dict(parsed.feed), [dict(entry) for entry in parsed.entries]


def _address(fields: _Fields) -> str | None:
    links = (fields.get(name, "") for name in ("feedburner_origlink", "link", "href"))
    if not (url := next(filter(None, map(normal_url, links)), None)):
        return None
    parts = urlsplit(url)
    query = "&".join(each for each in parts.query.split("&") if not _FROM_FEED.search(each))
    return parts._replace(query=query).geturl()


def _work_identifiers(entry: _Fields) -> list[str]:
    found = (normal_identifier(entry.get(name, "")) or "" for name in _IDENTIFIERS)
    return list(filter(names_a_work, found))


def _date(file: File, entry: _Fields) -> datetime | None:
    for name in ("published", "updated"):
        if (parsed := entry.get(f"{name}_parsed")) and parsed.tm_year > 1000:
            year, month, day, hour, minute = parsed[:5]
            return datetime(year, month, day, hour, minute, min(parsed.tm_sec, 59), tzinfo=UTC)
        if date := stated_date(file, entry.get(name, "")):
            return date
    return None


def _names(fields: _Fields) -> list[str]:
    return [plain_text(each["name"]) for each in fields.get("authors", ()) if each.get("name")]


def _shown(file: File, detail: _Fields | None) -> Any:
    """A field as an HTML element, without what a browser would hide."""
    markup = detail["value"] if detail else ""
    if detail and "html" not in detail["type"]:
        markup = html.escape(markup).replace("\n", "<br>")
    keep_what_is_shown(element := parse_html(file, markup))
    return element


def _title(file: File, entry: _Fields) -> str:
    return one_line(text_of(_shown(file, entry.get("title_detail"))))


def _paper(file: File, entry: _Fields, place: str, url: str | None) -> FileContents:
    """An entry of a journal's or an index's feed, read as a bibliography's is."""
    identifiers = _work_identifiers(entry)
    return read_entry(
        place,
        title=_title(file, entry),
        doi=next(filter(None, map(normal_doi, identifiers)), ""),
        urls=[url or ""],
        authors=people_in(*_names(entry)),
        date=_date(file, entry),
        identifiers=identifiers,
        types=[entry.get("dc_type", ""), entry.get("prism_section", "")],
        abstract=text_of(_body(file, entry)),
        journal=entry.get("prism_publicationname", ""),
    )


def _story(file: File, entry: _Fields, feed: _Fields, place: str, url: str | None) -> DocumentDraft:
    # Bing names the publisher in an element of its own.
    source = dict(entry.get("source") or {"title": entry.get("news_source", "")})
    publisher = plain_text(source.get("title", ""))
    # An aggregator ends a headline with its publisher.
    title, body = _title(file, entry).removesuffix(f" - {publisher}"), _body(file, entry)
    text = "\n".join(filter(None, (title, text_of(body))))
    check_length(file, len(text))
    authors = [*_sources(entry, feed, source, publisher), *agencies_in_dateline(text)]
    links = works_linked(body.xpath("//a/@href"), _address(entry))
    return DocumentDraft(
        place=place,
        title=real_title(title),
        url=url,
        kind=file.options.kind or "news or blog",
        published_at=_date(file, entry),
        authors=list(dict.fromkeys(authors)) or file.options.named_authors(),
        text=text or None,
        extractor=extractor(FEED_EXTRACTOR),
        cites=sorted(set(links) - {normal_identifier(url or "")}),
    )


def _body(file: File, entry: _Fields) -> Any:
    """The fullest of an entry's texts. One that is mostly links lists other stories."""
    details = [*entry.get("content", ()), entry.get("summary_detail")]
    bodies = [
        body
        for body in (_shown(file, each) for each in details)
        if 2 * sum(len(text_of(link)) for link in body.iter("a")) < len(text_of(body))
    ]
    caption = {"type": "text/plain", "value": str(entry.get("media_caption") or "")}
    return max(bodies, key=lambda body: len(text_of(body))) if bodies else _shown(file, caption)


def _sources(entry: _Fields, feed: _Fields, source: _Fields, publisher: str) -> list[Author]:
    """An entry's byline, and who published it. A feed that passes it on is neither."""
    url, home, origin = _address(entry), _address(feed), _address(source)
    site, feeds_site = (source_at(each) if each else None for each in (url, home))
    outlets = []
    # One aggregator may name another.
    if not origin or source_at(origin):
        outlets = [
            *authors_of({"name": publisher}, {}, "name"),
            *filter(None, [source_at(origin or "")]),
        ]
    if not (publisher or origin):
        # A video's address names no account, but its channel's feed does.
        site = site or (feeds_site if not url or site_name(url) == site_name(home or "") else None)
    elif site == feeds_site and site not in outlets:
        site = None
    is_own = site is not None and site == feeds_site
    # Atom's entries inherit their authors. RSS has only a managing editor there.
    inherited = _names(feed) if is_own and "id" in feed else []
    bylines = _names(entry) or _names(source) or inherited
    return [
        *(
            author
            for byline in bylines
            if is_own or byline != feed.get("title")
            for author in authors_in_byline(_PLACE.sub("", byline))
        ),
        *outlets,
        *filter(None, [site]),
    ]
