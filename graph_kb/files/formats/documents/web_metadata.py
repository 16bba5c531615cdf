"""What a web page says of itself, in its meta tags, JSON-LD and microdata."""

import html
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from graph_kb.files.formats.bibliography.json_values import listed
from graph_kb.files.formats.contents import DocumentDraft
from graph_kb.files.formats.documents.parts import real_title
from graph_kb.files.formats.documents.web_addresses import first_address, site_of
from graph_kb.files.values.bylines import (
    LONGEST_NAME,
    agency_named,
    authors_in_byline,
    is_generic,
    names_as_written,
)
from graph_kb.files.values.name_lists import authors_in, people_in
from graph_kb.files.values.names import Author, identity_in
from graph_kb.files.values.origins import source_at
from graph_kb.files.values.sites import is_carrier, names_a_carrier
from graph_kb.model.dates import lenient_date
from graph_kb.text.addresses import normal_url, site_name
from graph_kb.text.lookups import dois_in, normal_doi, one_line
from graph_kb.text.placeholders import is_nobody

# The kind for each of schema.org's types that ends so, the most telling first.
_KINDS = {
    "ScholarlyArticle": "article",
    "NewsArticle": "news",
    "BlogPosting": "blog",
    "Posting": "comment",
    "Report": "report",
    "Article": "news or blog",
}
_DATES = ("citation_publication_date", "citation_date", "article:published_time", "datepublished")
_OTHER_DATES = (
    "dc.date.issued",
    "dcterms.issued",
    "dc.date",
    "parsely-pub-date",
    "pubdate",
    "date",
)
_AUTHORS = ("author", "dc.creator", "dcterms.creator", "article:author", "parsely-author", "byl")
_BYLINES = (
    "//a[@rel='author']"
    " | //*[@itemprop='author'][not(ancestor::*[@itemprop='comment' or @itemprop='itemReviewed'])]"
)


def describe(page: Any, saved_from: str) -> DocumentDraft:
    """A draft with all that the page states of itself. Nothing is guessed from its prose."""
    meta: dict[str, list[str]] = defaultdict(list)
    for tag in page.iter("meta"):
        name = tag.get("name") or tag.get("property") or tag.get("itemprop") or ""
        if content := one_line(tag.get("content", "")):
            meta[name.lower()].append(content)
    article, by_id = _linked_data(page)
    links = page.xpath("//link[@rel='canonical']/@href")
    links += [*meta["og:url"], *_texts(article, "url"), *_texts(article, "mainEntityOfPage")]
    links += (id for node in _nodes(article, "mainEntityOfPage", {}) for id in _texts(node, "@id"))
    url = first_address([*links, saved_from, *meta["twitter:url"], *meta["parsely-link"]])
    # An SVG icon may have a <title> too, which is not the page's.
    titles = [*meta["citation_title"], *page.xpath("//title[not(ancestor::svg)]/text()")]
    titles += [*_texts(article, "headline"), *meta["og:title"]]
    dates = [*(d for name in _DATES for d in meta[name]), *_texts(article, "datePublished")]
    dates += page.xpath("//*[@itemprop='datePublished']/@datetime")
    dates += [date for name in _OTHER_DATES for date in meta[name]]
    dois = map(normal_doi, [*meta["citation_doi"], *meta["prism.doi"], *meta["dc.identifier"]])
    kind = _kind(meta, article)
    authors = people_in(*meta["citation_author"], *meta["bepress_citation_author"])
    authors = authors or authors_in(";".join(meta["citation_authors"]))
    is_paper = bool(authors) or kind == "article"
    written: list[str] = []
    authors = authors or _authors(page, meta, article, by_id, written)
    # A journal's or a repository's site is no origin of the papers on it.
    site = None if is_paper else source_at(url) if url else _site(page, meta, article, by_id)
    if site:
        authors.append(site)
    elif not is_paper:
        # A platform or an aggregator may sign what it carries, and name whom it has it from.
        carrier = meta["og:site_name"] if url and is_carrier(site_name(url)) else []
        authors = [author for author in authors if author.name not in carrier]
        authors += [a for a in _providers(article, by_id) if a.name not in carrier]
    authors = [author for author in authors if is_paper or not names_a_carrier(author.name)]
    passed_over = {name for byline in written for name in (byline, *names_as_written(byline))}
    passed_over |= {site_name(url)} if url and not is_paper else set()
    return DocumentDraft(
        title=next(filter(None, map(real_title, titles)), None),
        doi=next(filter(None, dois), None),
        url=url,
        kind=kind,
        published_at=next(filter(None, map(lenient_date, dates)), None),
        authors=list(dict.fromkeys(authors)),
        passed_over=sorted(passed_over.difference(author.name for author in authors)),
        identifiers=[f"pmid:{pmid}" for pmid in meta["citation_pmid"] if pmid.isdecimal()],
        cites=[
            f"doi:{doi}" for doi in dois_in(" ".join(meta["citation_reference"]).replace(";", " "))
        ],
        attributes={"site": meta["og:site_name"][0]} if meta["og:site_name"] else {},
    )


def _site(
    page: Any, meta: dict[str, list[str]], article: dict[str, Any], by_id: dict[str, dict[str, Any]]
) -> Author | None:
    """The site of a page that does not give its address: by another address, or else by name."""
    publishers = _nodes(article, "publisher", by_id)
    publishers += (node for node in by_id.values() if _has_type(node, "WebSite"))
    names = [*meta["og:site_name"], *(name for node in publishers for name in _texts(node, "name"))]
    named = (each[:LONGEST_NAME] for each in names if not (is_nobody(each) or is_generic(each)))
    return site_of(page, (url for node in publishers for url in _texts(node, "url"))) or next(
        (Author(name, "publication") for name in named), None
    )


def _texts(node: dict[str, Any], name: str) -> list[str]:
    return [one_line(html.unescape(v)) for v in listed(node, name) if isinstance(v, str)]


def _linked_data(page: Any) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """The JSON-LD node of the page's article, and all the nodes by their ids."""
    nodes: list[dict[str, Any]] = []
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        # Sites often get it wrong, and browsers show the page all the same.
        with suppress(ValueError):
            for top in listed(json.loads(script, strict=False)):
                if isinstance(top, dict):
                    inner = [*listed(top, "@graph"), *listed(top, "mainEntity")]
                    nodes += [top, *(node for node in inner if isinstance(node, dict))]
    articles = (node for ending in _KINDS for node in nodes if _has_type(node, ending))
    return next(articles, {}), {id: node for node in nodes for id in _texts(node, "@id")}


def _has_type(node: dict[str, Any], ending: str) -> bool:
    return any(type.endswith(ending) for type in _texts(node, "@type"))


def _kind(meta: dict[str, list[str]], article: dict[str, Any]) -> str | None:
    stated = next((kind for ending, kind in _KINDS.items() if _has_type(article, ending)), None)
    if (
        meta["citation_journal_title"]
        or meta["citation_doi"]
        or meta["citation_author"]
        or meta["citation_authors"]
    ):
        types = [
            *meta["citation_article_type"],
            *meta["dc.type"],
            stated if stated == "news" else "",
        ]
        return next((type.lower()[:50] for type in types if type), "article")
    if any(generator.startswith("MediaWiki") for generator in meta["generator"]):
        return "encyclopedia"
    return stated or (_KINDS["Article"] if "article" in meta["og:type"] else None)


def _authors(
    page: Any,
    meta: dict[str, list[str]],
    article: dict[str, Any],
    by_id: dict[str, dict[str, Any]],
    written: list[str],
) -> list[Author]:
    """The authors, from the most exact kind of markup that names any. Adds to `written` the
    bylines that it read.
    """
    nodes = _nodes(article, "author", by_id)
    written += (name for node in nodes for name in _names(node))
    stated = [author for node in nodes for author in _linked_author(node)]
    bylines = [
        "".join(each.xpath(".//*[@itemprop='name']//text()")) or each.text_content()
        for each in page.xpath(_BYLINES)
    ]
    for names in (*(meta[name] for name in _AUTHORS), bylines):
        if not stated:
            written += names
            stated = [author for name in names for author in authors_in_byline(name)]
    return stated


def _providers(article: dict[str, Any], by_id: dict[str, dict[str, Any]]) -> Iterator[Author]:
    """The outlets that an aggregator has the story from, by name and by site."""
    for field in ("provider", "sourceOrganization"):
        for node in _nodes(article, field, by_id):
            yield from _linked_author(node | {"@type": "Organization"})
            yield from filter(None, map(source_at, _texts(node, "url")))


def authors_of(
    node: dict[str, Any], by_id: dict[str, dict[str, Any]], *fields: str
) -> list[Author]:
    """Whom these fields of a JSON-LD node name. One with no type is taken for a body."""
    named = (each for field in fields for each in _nodes(node, field, by_id))
    return [author for each in named for author in _linked_author({"@type": "Organization"} | each)]


def _nodes(
    article: dict[str, Any], field: str, by_id: dict[str, dict[str, Any]]
) -> list[dict[str, Any]]:
    """A field's values, each with what the page says elsewhere of the same id."""
    nodes = (v if isinstance(v, dict) else {"name": v} for v in listed(article, field))
    return [next((by_id[id] for id in _texts(n, "@id") if id in by_id), {}) | n for n in nodes]


def _names(node: dict[str, Any]) -> list[str]:
    whole = " ".join([*_texts(node, "givenName"), *_texts(node, "familyName")])
    return _texts(node, "name") or [whole]


def _linked_author(node: dict[str, Any]) -> Iterator[Author]:
    orcid = next(filter(None, map(identity_in, _texts(node, "sameAs") + _texts(node, "@id"))), None)
    for name in _names(node):
        if _has_type(node, "Organization") and 0 < len(name) <= LONGEST_NAME:
            if not (is_generic(name) or is_nobody(name) or normal_url(name)):
                yield agency_named(name) or Author(name, "organization")
        else:
            found = authors_in_byline(name)
            yield from [found[0]._replace(id=orcid)] if orcid and len(found) == 1 else found
