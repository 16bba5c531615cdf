"""What a web page says of itself, in its meta tags, JSON-LD and microdata."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from graph_kb.files.formats.contents import DocumentDraft
from graph_kb.files.formats.documents.agencies import agency_named
from graph_kb.files.formats.documents.parts import real_title
from graph_kb.files.values.dates import lenient_date
from graph_kb.files.values.names import Author, author_named, authors_in, identity_in
from graph_kb.files.values.sites import site_name
from graph_kb.text.addresses import normal_url
from graph_kb.text.lookups import dois_in, normal_doi, one_line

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
_BYLINES = "//a[@rel='author'] | //*[@itemprop='author'][not(ancestor::*[@itemprop='comment'])]"
# Names that many unrelated sites give their writers.
_NOBODY = re.compile(
    r"admin(?:istrator)?|editors?|staff(?: writers?| reporters?)?|news ?(?:desk|room)|guest|@\w+",
    re.I,
)
_LONGEST_NAME = 200


def describe(page: Any) -> DocumentDraft:
    """A draft with all that the page states of itself. Nothing is guessed from its prose."""
    meta: dict[str, list[str]] = defaultdict(list)
    for tag in page.iter("meta"):
        name = tag.get("name") or tag.get("property") or tag.get("itemprop") or ""
        if content := one_line(tag.get("content", "")):
            meta[name.lower()].append(content)
    article, by_id = _linked_data(page)
    links = page.xpath("//link[@rel='canonical']/@href")
    url = next(
        filter(None, map(normal_url, [*links, *meta["og:url"], *_texts(article, "url")])), None
    )
    # An SVG icon may have a <title> too, which is not the page's.
    titles = [*meta["citation_title"], *page.xpath("//title[not(ancestor::svg)]/text()")]
    titles += [*_texts(article, "headline"), *meta["og:title"]]
    dates = [*(d for name in _DATES for d in meta[name]), *_texts(article, "datePublished")]
    dates += page.xpath("//*[@itemprop='datePublished']/@datetime")
    dates += [date for name in _OTHER_DATES for date in meta[name]]
    dois = map(normal_doi, [*meta["citation_doi"], *meta["prism.doi"], *meta["dc.identifier"]])
    kind = _kind(meta, article)
    authors = list(filter(None, map(author_named, meta["citation_author"])))
    is_paper = bool(authors) or kind == "article"
    authors = authors or _authors(page, meta, article, by_id)
    # A journal's or a repository's site is no origin of the papers on it.
    site = [Author(site_name(url), "publication")] if url and not is_paper else []
    return DocumentDraft(
        title=next(filter(None, map(real_title, titles)), None),
        doi=next(filter(None, dois), None),
        url=url,
        kind=kind,
        published_at=next(filter(None, map(lenient_date, dates)), None),
        authors=list(dict.fromkeys([*authors, *site])),
        identifiers=[f"pmid:{pmid}" for pmid in meta["citation_pmid"] if pmid.isdecimal()],
        cites=[
            f"doi:{doi}" for doi in dois_in(" ".join(meta["citation_reference"]).replace(";", " "))
        ],
        attributes={"site": meta["og:site_name"][0]} if meta["og:site_name"] else {},
    )


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _texts(node: dict[str, Any], name: str) -> list[str]:
    return [one_line(html.unescape(v)) for v in _listed(node.get(name)) if isinstance(v, str)]


def _linked_data(page: Any) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """The JSON-LD node of the page's article, and all the nodes by their ids."""
    nodes: list[dict[str, Any]] = []
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        # Sites often get it wrong, and browsers show the page all the same.
        with suppress(ValueError):
            for top in _listed(json.loads(script, strict=False)):
                if isinstance(top, dict):
                    inner = [*_listed(top.get("@graph")), *_listed(top.get("mainEntity"))]
                    nodes += [top, *(node for node in inner if isinstance(node, dict))]
    articles = (node for ending in _KINDS for node in nodes if _has_type(node, ending))
    return next(articles, {}), {id: node for node in nodes for id in _texts(node, "@id")}


def _has_type(node: dict[str, Any], ending: str) -> bool:
    return any(type.endswith(ending) for type in _texts(node, "@type"))


def _kind(meta: dict[str, list[str]], article: dict[str, Any]) -> str | None:
    stated = next((kind for ending, kind in _KINDS.items() if _has_type(article, ending)), None)
    if meta["citation_journal_title"] or meta["citation_doi"] or meta["citation_author"]:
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
    page: Any, meta: dict[str, list[str]], article: dict[str, Any], by_id: dict[str, dict[str, Any]]
) -> list[Author]:
    """The authors, from the most exact kind of markup that names any."""
    stated = [a for author in _listed(article.get("author")) for a in _linked_author(author, by_id)]
    bylines = [
        "".join(each.xpath(".//*[@itemprop='name']//text()")) or each.text_content()
        for each in page.xpath(_BYLINES)
    ]
    for names in (*(meta[name] for name in _AUTHORS), bylines):
        stated = stated or [author for name in names for author in _in_byline(name)]
    return stated


def _linked_author(value: object, by_id: dict[str, dict[str, Any]]) -> Iterator[Author]:
    node = value if isinstance(value, dict) else {"name": value}
    node = next((by_id[id] for id in _texts(node, "@id") if id in by_id), {}) | node
    whole = " ".join([*_texts(node, "givenName"), *_texts(node, "familyName")])
    orcid = next(filter(None, map(identity_in, _texts(node, "sameAs") + _texts(node, "@id"))), None)
    for name in _texts(node, "name") or [whole]:
        if _has_type(node, "Organization") and 0 < len(name) <= _LONGEST_NAME:
            yield agency_named(name) or Author(name, "organization")
        else:
            found = _in_byline(name)
            yield from [found[0]._replace(id=orcid)] if orcid and len(found) == 1 else found


def _in_byline(text: str) -> list[Author]:
    text = re.sub(r"^(?:written |posted )?by:? ", "", one_line(text), flags=re.I)
    if normal_url(text) or len(text) > 10 * _LONGEST_NAME:
        return []
    return [
        agency_named(author.name) or author
        for author in authors_in(text)
        if not _NOBODY.fullmatch(author.name) and len(author.name) <= _LONGEST_NAME
    ]
