"""The sources that typed text names: people, bodies, sites, accounts and their addresses."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from graph_kb.files.values.name_lists import authors_in
from graph_kb.files.values.names import Author, kind_of
from graph_kb.files.values.sites import account_at, is_paper_address, names_a_carrier, site_at
from graph_kb.text.addresses import normal_url
from graph_kb.text.agencies import agency_name
from graph_kb.text.identifiers import names_a_work, normal_identifier
from graph_kb.text.lookups import normal_doi, one_line, title_key
from graph_kb.text.placeholders import is_nobody

_T = TypeVar("_T")

FILE_NAME = re.compile(
    r".+\.(pdf|docx|pptx|xlsx|eml|x?html?|nxml|md|markdown|txt|text|rst|json)", re.I
)
_BARE_ADDRESS = re.compile(r"(?:[a-z0-9-]+\.)+[a-z]{2,}/\S*")
# A semicolon before a parameter is part of an address.
_BETWEEN = re.compile(r"[|\n]|;(?!\w+=|!)|[\s,](?=[(<]?https?://(?!(?:www\.)?orcid))")
_HANDLES = re.compile(r"(?<=\w),? (?:and |& )?(?=@\w)")
_OWN = re.compile(
    r"(?:(?:its|their|our|my|the outlet s) )?(?:own|original|first ?hand)"
    r"(?: (?:report(?:ing|ers?)?|research|work|investigation|observations?|account|data))?"
    r"|(?:it)?self(?: reported)?|themselves|eigene recherchen?|eigenrecherche"
)
_UNSAID = re.compile(
    r"untraced|not traced|unclear|unsure|not sure|unstated|unsourced|uncited|not said|nothing|no"
    r"|tb[acd]|pending|to (?:be \w+|trace)"
    r"|nr|to ?do|to check|(?:do|does|did) ?n[o ]?t (?:say|know)|none (?:given|stated|named|cited)"
    r"|no sources?(?: given| named| cited)?|unbekannt|(?:the )?(?:internet|web)|online|elsewhere"
    # Each wording of "sources say" would be a name of its own, and so a line.
    r"|(?:(?:an?|one|two|other|another|several|multiple|many|some|various|anonymous|unnamed|unknown"
    r"|unidentified|unconfirmed|informed|senior|local|social|online|news|press|media|earlier) )*"
    r"(?:(?:source|report|rumou?r|official|insider|outlet|article|tweet)s?|media|posts|hearsay"
    r"|(?:people|persons?)(?= ))(?: (?:say|said|(?:familiar with|close to|briefed on) the \w+))?"
)
# With no name in it, "a viral post" or "press release" describes a source and names none.
_DESCRIPTION = re.compile(
    r"[Aa]n? [a-z -]+|[A-Za-z]?[a-z -]*\b(?i:post|release|statement|copy|wire|story|video|photo"
    r"|study|paper|research|blog|thread|leak|spokes(?:wo)?man|spokesperson|(?:eye)?witness)(?:e?s)?"
)
_LEAD = re.compile(r"^(?:[Aa]ccording to|[Bb]ased on|[Cc]iting|[Qq]uoting|via|per|from):? (?=\S)")


class Named(NamedTuple):
    """What a cell of sources holds. `links` are its addresses, DOIs and file names."""

    authors: list[Author]
    links: list[str]
    # The platforms and aggregators that it names, which are no source.
    carriers: Sequence[str] = ()

    @property
    def sources(self) -> list[Author]:
        """The names, and then the sites and accounts."""
        return list(dict.fromkeys([*self.authors, *filter(None, map(source_at, self.links))]))


def source_at(address: str) -> Author | None:
    """The account, newsletter or site behind an address. A paper's or a carrier's has none."""
    if not (url := normal_url(address)) or normal_doi(url) or is_paper_address(url):
        return None
    if account := account_at(url):
        return Author(account[0], "publication", identifiers=account[1:])
    site = site_at(url)
    return Author(site, kind_of(site, "publication")) if site else None


def named_in(cell: str) -> Named:
    """Divide a cell into names and links. A platform is neither."""
    if _is_link(cell) and not normal_url(cell) and "://" not in cell:
        return Named([], [_with_scheme(cell)])
    pieces = list(map(_with_scheme, pieces_of(cell)))
    pieces = [piece[1:-1] if piece.startswith(("(http", "<http")) else piece for piece in pieces]
    links = [piece for piece in pieces if normal_url(piece) and _is_link(piece)]
    names = "; ".join(p for p in pieces if p not in links) if links else cell
    authors = authors_in(_HANDLES.sub("; ", names) if names.startswith("@") else names)
    carriers = [author.name for author in authors if names_a_carrier(author.name)]
    return Named([author for author in authors if author.name not in carriers], links, carriers)


def pieces_of(cell: str) -> list[str]:
    """A cell's parts between semicolons, bars and line ends, and before each address."""
    return list(filter(None, (one_line(piece).strip(" ,") for piece in _BETWEEN.split(cell))))


def rests_on_in(cell: str) -> tuple[Named, bool]:
    """What a `rests on` cell names, and whether it says that the report is its own reporting."""
    if not cell:
        return joined([]), False
    pieces = [name for piece in pieces_of(cell) for name in _credits(piece)]
    is_own = any(map(is_own_reporting, pieces))
    works = list(filter(_is_work, pieces))
    kept = "; ".join(piece for piece in pieces if not (piece in works or names_nobody(piece)))
    named = joined([named_in(kept), Named([], works)])
    is_own = is_own or any(is_own_reporting(author.name) for author in named.authors)
    return named._replace(authors=[a for a in named.authors if not names_nobody(a.name)]), is_own


def joined(cells: Iterable[Named]) -> Named:
    """What several cells hold together, with each name and link once."""
    authors, links, carriers = zip(Named([], []), *cells, strict=True)
    return Named(_each_once(authors), _each_once(links), _each_once(carriers))


def _each_once(groups: Iterable[Iterable[_T]]) -> list[_T]:
    return list(dict.fromkeys(chain.from_iterable(groups)))


def _credits(piece: str) -> list[str]:
    """Without "according to", and divided where a comma cannot follow a family name."""
    parts = (piece := _LEAD.sub("", piece)).split(", ")
    return parts if any(agency_name(part) or _is_work(part) for part in parts) else [piece]


def _is_work(text: str) -> bool:
    return "://" not in text and names_a_work(normal_identifier(text) or "")


def is_title_length(text: str) -> bool:
    """Whether a document of this title is what is meant. A shorter one may be an outlet's name."""
    return len(text.split()) > 2


def reads_like_a_title(text: str) -> bool:
    """Whether it has more plain words, or more words, than a name or a list of names has."""
    words = text.split()
    plain = [word for word in words if word.isalpha() and word.islower() and len(word) > 3]
    return len(plain) > 2 or (len(words) > 8 and text.count(",") < 2)


def is_own_reporting(text: str) -> bool:
    return bool(_OWN.fullmatch(_words(text)))


def names_nobody(text: str) -> bool:
    plain = text.strip().partition(" (")[0][:200]
    is_described = _DESCRIPTION.fullmatch(plain) and not re.search(r"\s[A-Z]", plain)
    is_vague = is_described or _UNSAID.fullmatch(_words(text))
    return is_nobody(plain) or is_own_reporting(text) or bool(is_vague)


def _words(text: str) -> str:
    """Without a remark in brackets. An account or a site is a name, whatever its words."""
    return "" if re.search(r"@|\w\.\w\w", text) else title_key(text[:200].partition("(")[0])


def _with_scheme(cell: str) -> str:
    return f"https://{cell}" if _BARE_ADDRESS.fullmatch(cell) else cell


def _is_link(cell: str) -> bool:
    is_address = " " not in cell and normal_url(cell) and "orcid.org" not in cell
    return bool(is_address or normal_doi(cell) or FILE_NAME.fullmatch(cell))
