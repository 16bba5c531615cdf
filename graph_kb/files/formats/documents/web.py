"""Reads a web page's article. Nothing that it links to is fetched."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any
from urllib.parse import urljoin, urlsplit

from graph_kb.files.formats.bibliography.entries import add_marks
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.documents.markup import keep_what_is_shown, parse_html, text_of
from graph_kb.files.formats.documents.parts import document_contents, extractor
from graph_kb.files.formats.documents.registration import add_registrations
from graph_kb.files.formats.documents.web_addresses import saved_from
from graph_kb.files.formats.documents.web_metadata import describe
from graph_kb.files.formats.file import File
from graph_kb.files.values.bylines import agencies_in_dateline
from graph_kb.text.addresses import normal_url
from graph_kb.text.identifiers import names_a_work, normal_identifier

_CHARSET = re.compile(rb"""charset\s*=\s*["']?([\w-]+)""", re.I)
_AROUND_THE_ARTICLE = (
    "//nav | //*[@role='navigation' or @role='banner' or @role='contentinfo']"
    " | //*[self::header or self::footer or self::aside][not(ancestor::article or ancestor::main)]"
)
# Links that lead to no work: sharing, subscribing, licences, and a site's lists of articles.
_NO_WORK = re.compile(
    r"/(?:share|sharer|sharing|shareArticle|intent|subscribe|newsletters?|log-?in|sign-?(?:in|up)"
    r"|tags?|topics?|categor(?:y|ies)|authors?|licenses|privacy)(?:[/.?]|$)"
)
# The library is tuned to articles, and may drop lines of a page that is shorter than this.
_SHORTEST_ARTICLE = 500

logging.getLogger("trafilatura").addHandler(logging.NullHandler())
# The library loads a downloader, which is never used.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")


def source_of(file: File) -> str:
    """The file as text, in the encoding that it declares."""
    charset = _CHARSET.search(file.data[:4096])
    return file.text(charset[1].decode() if charset else "utf-8")


def page_of(file: File) -> Any:
    return parse_html(file, source_of(file))


def read(file: File) -> FileContents:
    page = page_of(file)
    if page.xpath("//title[contains(., '<p></p>')]"):
        raise file.unreadable("has a <title> that is never closed; add </title> after the title.")
    with file.parsed_as("HTML"):
        draft = describe(page, saved_from(source_of(file)))
        keep_what_is_shown(page)
        body = _article(page)
        draft.text, draft.extractor = text_of(body), extractor("trafilatura")
    links = (each.get("href") or each.get("target") or "" for each in body.iter("a", "ref"))
    # The library drops a line that is little but a link, such as "Source: the study".
    papers = filter(names_a_work, works_linked(page.xpath("//a/@href"), draft.url))
    own = {normal_identifier(each or "") for each in (draft.url, draft.doi, *draft.identifiers)}
    draft.cites = sorted({*draft.cites, *papers, *works_linked(links, draft.url)} - own)
    if agencies := agencies_in_dateline(draft.text):
        draft.authors = list(dict.fromkeys([*draft.authors, *agencies]))
        draft.kind = "news"
    contents = document_contents(file, add_registrations(draft))
    # Only a paper's page: a news story's headline may begin with "Retracted:" too.
    if draft.doi or draft.identifiers:
        add_marks(contents, draft, draft.authors)
    return contents


def _article(page: Any) -> Any:
    """The element that holds the article, without navigation, comments and advertising."""
    around, length = page.xpath(_AROUND_THE_ARTICLE), len(text_of(page))
    inside = {paragraph for element in around for paragraph in element.iter("p")}
    has_prose = any(each not in inside and each.text_content().strip() for each in page.iter("p"))
    for element in around:
        # An element that was never closed holds the rest of the page.
        if element.xpath(".//article | .//main") or (
            not has_prose and 2 * len(text_of(element)) > length
        ):
            element.tag = "div"
            element.attrib.clear()
        else:
            element.drop_tree()
    if len(text_of(page)) < _SHORTEST_ARTICLE:
        return page
    # Imported late, since it is slow to load.
    import trafilatura

    found: Any = trafilatura.bare_extraction(
        deepcopy(page), favor_recall=True, include_comments=False, include_links=True
    )
    return page if found is None or not text_of(found.body) else found.body


def works_linked(links: Iterable[str], base: str | None) -> Iterator[str]:
    """The identifiers of the links that lead to a work or an article."""
    for link in links:
        with suppress(ValueError):
            url = normal_url(urljoin(base or "", link.strip()))
            if not (url and (identifier := normal_identifier(url))):
                continue
            parts = urlsplit(url)
            is_page = (parts.path.strip("/") or parts.query) and not _NO_WORK.search(parts.path)
            if is_page or names_a_work(identifier):
                yield identifier
