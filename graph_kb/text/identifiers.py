"""Identifiers in their normal form, `scheme:value`, however they were written.

Verdicts depend on these functions, so a change to what they return is a change of rules.
"""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

from graph_kb.text.addresses import normal_url, url_key
from graph_kb.text.dois import DOI, DOI_PREFIX, plain_doi, with_plain_dois, without_version

# Documents that share an identifier of one of these schemes are one work.
WORK_SCHEMES = ("doi", "pmid", "pmcid", "arxiv")

_ARXIV = r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z-]+)?/\d{7})(?:v\d+)?(?:\.pdf)?"
_ORCID = r"(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dx])"
_WRITTEN = {
    "doi": re.compile(rf"(?:doi\b:? ?|(?:info|urn):doi[/:])*({DOI})"),
    "pmid": re.compile(r"(?:pmid|pubmed(?: id)?|medline)[:# ]*0*(\d{1,9})(?:\.0)?"),
    "pmcid": re.compile(r"(?:pmcid[: ]*(?:pmc)?|pmc[: ]*)0*(\d{1,9})(?:\.\d+)?"),
    "arxiv": re.compile(rf"arxiv(?: preprint arxiv)?[: ]*(?:abs/)?{_ARXIV}(?: ?\[[\w.-]+\])?"),
    "orcid": re.compile(rf"(?:orcid(?: id)?[: ]*)?{_ORCID}"),
    "scopus": re.compile(r"scopus(?: ?id| author id)?[: ]*(\d+)(?:\.0)?"),
    "email": re.compile(r"(?:mailto:|email: ?)?([^\s@:/]+@[^\s@/]+\.\w+)"),
    "site": re.compile(r"(?:site: ?)?(?:www\.)?((?:[\w-]+\.)+[^\W\d_]{2,})"),
}
# A library's proxy adds its own domain to a host, and may turn the host's dots into hyphens.
_NCBI = r"ncbi[.-]nlm[.-]nih[.-]gov[^/]*"
_LINKED = {
    "pmid": re.compile(
        rf"(?:pubmed[.-]{_NCBI}|{_NCBI}(?:/m)?/pubmed|pubmed\.gov"
        r"|europepmc\.org/(?:abstract|article)/med)/(?:\?term=)?0*(\d{1,9})\b"
    ),
    "pmcid": re.compile(rf"(?:{_NCBI}|europepmc\.org)/(?:\w+/){{0,3}}pmc0*(\d{{1,9}})\b"),
    "arxiv": re.compile(rf"arxiv[.-]org[^/]*/(?:abs|pdf|html|format)/{_ARXIV}(?:$|[/?])"),
    "orcid": re.compile(rf"orcid\.org/{_ORCID}"),
    "scopus": re.compile(r"scopus[.-]com[^/]*/.*\bauthorid=(\d+)"),
}
_DOI_IN_LINK = re.compile(rf"(?:/|\b(?:doi|id)(?:[=:]|%3a))({DOI_PREFIX}(?:/|%2f)[^\s?#]+)")
# The parameters of a link that was escaped to stand inside another.
_AFTER_A_DOI = re.compile(r"\s|[?&][\w.-]+=")
_NATURE_ARTICLE = re.compile(r"\bnature[.-]com[^/]*/articles/([\w.-]+)")
# What publishers put after a DOI to choose a view of the article.
_VIEW = re.compile(
    r"(?:;jsessionid=.*|[/.](?:full(?:text|-text)?|abs(?:tract)?|e?pdf|html?|xml|epub|meta|summary"
    r"|references|figures|tables|metrics|citedby|suppinfo|download|long|short|pdfplus|full-xml)(?:\+html)?|/"
    # The title in words, which some publishers add.
    r"|/(?=[a-z0-9-]*?[a-z]{3}-[a-z]+-[a-z]{3})[a-z0-9-]+)$"
)
_OXFORD_PAGE = re.compile(r"(10\.1093/[^/]+/[^/]+)/\d{6,8}(?:/[^/]+\.pdf)?")
# In an old arXiv id, such as math.GT/0309136, the subject class is no part of the id.
_SUBJECT_CLASS = re.compile(r"\.[a-z-]+(?=/)")
_ARXIV_DOI = re.compile(rf"10\.48550/arxiv\.{_ARXIV}")
_ADDRESS_WITHOUT_SCHEME = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}/\S*", re.I)
_LABEL_OF_A_LINK = re.compile(r"^(?:url: ?|doi:? ?(?=http|(?:dx\.)?doi\.org))(?:https?://)?", re.I)
_OTHER_SCHEME = re.compile(r"([a-z][^:]{0,30}): ?(\S.*)")


@lru_cache(maxsize=100_000)
def normal_identifier(text: str) -> str | None:
    """An identifier in normal form, such as `doi:10.1000/xyz`, or None if the text is not one.

    A link gives the identifier inside it, or else `url:` and the address. Any other
    `scheme:value` is kept, in lower case. The versions of a work have one normal form.
    """
    found = _read(text)
    return None if found and _is_false_orcid(found) else found


def is_false_orcid(text: str) -> bool:
    """Whether it is written as an ORCID, but is all zeros or has the wrong check digit."""
    return sum(map(str.isdecimal, text)) >= 15 and _is_false_orcid(_read(text) or "")


def _is_false_orcid(identifier: str) -> bool:
    scheme, _, value = identifier.partition(":")
    if scheme != "orcid":
        return False
    *digits, check = (10 if each == "x" else int(each) for each in value.replace("-", ""))
    # ISO 7064, MOD 11-2.
    total = sum(digit * 2**place for place, digit in enumerate(reversed(digits), 1))
    return not total or (total + check) % 11 != 1


def _read(text: str) -> str | None:
    text = " ".join(with_plain_dois(unicodedata.normalize("NFKC", text)).split())
    text = _LABEL_OF_A_LINK.sub("https://", text)
    link = "https://" + text if _ADDRESS_WITHOUT_SCHEME.fullmatch(text) else text
    # Parsing a link is slow, and a list of notices has these by the ten thousand.
    if not link.startswith(("doi:", "pmid:")) and (url := normal_url(link)):
        return _in_link(url.casefold()) or f"url:{url_key(url)}"
    folded = text.casefold()
    for scheme, pattern in _WRITTEN.items():
        if match := pattern.fullmatch(folded):
            return _spell(scheme, match)
    other = _OTHER_SCHEME.fullmatch(folded)
    return f"{other[1]}:{other[2]}" if other and other[1] not in _WRITTEN else None


def scheme_of(identifier: str) -> str:
    """The scheme of a normal form. A data set's own ids, `dataset:NAME:ID`, have one a data set."""
    if identifier.startswith("dataset:"):
        return identifier.rpartition(":")[0]
    return identifier.partition(":")[0]


def names_a_work(identifier: str) -> bool:
    return identifier.partition(":")[0] in WORK_SCHEMES


def _doi_in_link(url: str) -> str | None:
    """The DOI in a link. It keeps an escaped `#`, `?` or `&`, and a plain `&` before the query."""
    if not (match := _DOI_IN_LINK.search(url)):
        return None
    escaped = match[1].partition("&")[0] if "?" in url[: match.start()] else match[1]
    doi = _AFTER_A_DOI.split(unquote(escaped).casefold())[0]
    return doi if doi.partition("/")[2] else None


def _in_link(escaped: str) -> str | None:
    url = unquote(escaped).casefold()
    doi = _doi_in_link(escaped) or _doi_in_link(url)
    if not doi and (article := _NATURE_ARTICLE.search(url)):
        doi = f"10.1038/{article[1]}"
    if doi:
        if re.search(r"academic[.-]oup", url) and (page := _OXFORD_PAGE.fullmatch(doi)):
            doi = page[1]
        # At the resolver, the whole path is the DOI.
        while "doi.org/" not in url and (view := _VIEW.search(doi)) and "/" in doi[: view.start()]:
            doi = doi[: view.start()]
        return _doi(doi.rstrip("/"))
    for scheme, pattern in _LINKED.items():
        if match := pattern.search(url):
            return _spell(scheme, match)
    return None


def _spell(scheme: str, match: re.Match[str]) -> str:
    if scheme == "doi":
        return _doi(match[1])
    if scheme == "arxiv":
        return "arxiv:" + _SUBJECT_CLASS.sub("", match[1])
    prefix = "pmc" if scheme == "pmcid" else ""
    return f"{scheme}:{prefix}{'-'.join(match.groups())}"


def _doi(written: str) -> str:
    doi = plain_doi(written)
    arxiv = _ARXIV_DOI.fullmatch(doi)
    return _spell("arxiv", arxiv) if arxiv else f"doi:{without_version(doi)}"
