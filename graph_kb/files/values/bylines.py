"""The people and agencies in a byline, without its job titles, places and generic names."""

import re

from graph_kb.files.values.name_lists import authors_in
from graph_kb.files.values.names import Author
from graph_kb.text.addresses import normal_url
from graph_kb.text.agencies import agency_name, dateline_credits
from graph_kb.text.lexicon import word_set
from graph_kb.text.lookups import one_line, title_key
from graph_kb.text.runs import without_accents

LONGEST_NAME = 200
# A generic name has one of these words, and besides only the qualifiers.
_ROLES = word_set(
    "admin administrator webmaster staff team desk newsdesk webdesk newsroom room bureau board"
    " editor editors editorial writer writers reporter reporters correspondent correspondents"
    " contributor contributors columnist journalist author guest agency agencies wire wires"
    " redaktion redaktionen onlineredaktion redaktionsteam redakteur redakteurin gastautor"
    " agenturen redaction redactie redazione redaccion redacao redakcja redakce redaktionen"
    " redaksjonen redaksi toimitus equipe equipo agences agencias редакция 編集部 编辑部"
    # The accounts that a site's software makes.
    " user superuser wordpress wpadmin joomla moderator administrador administrateur autor gast"
)
_QUALIFIERS = word_set(
    "the our a an and la le de die der da unsere senior chief special deputy managing associate"
    " contributing freelance in house own news web online digital site content service services"
    " report reports post national international foreign world local city political politics"
    " business economics finance science health medical technology tech environment education"
    " sport sports entertainment features social media trending super default test demo"
)
_COMPANY = re.compile(r"\b(?:GmbH|AG|KG|Verlag|Ltd|Limited|LLC|Inc|plc|B\.?V|S\.?p\.?A|SAS|Pty)\b")
_PLACES = word_set(
    "argentina australia austria osterreich belgium brazil brasil canada china denmark egypt"
    " england finland france germany deutschland greece india indonesia ireland israel italy"
    " italia japan kenya mexico netherlands the-netherlands nederland new-zealand nigeria norway"
    " pakistan poland portugal russia scotland singapore south-africa south-korea spain espana"
    " sweden switzerland schweiz suisse turkey uk ukraine united-kingdom united-states us usa"
    " u-s u-s-a wales beijing berlin brussels geneva hong-kong jerusalem london los-angeles"
    " madrid moscow new-delhi new-york paris rome san-francisco sydney tokyo toronto washington"
)
_STREET_OR_POSTCODE = re.compile(r"\b\d{4,6}\b|^\d+\w? \w|[^\W\d]\.? \d+\w?$")
_BY = re.compile(r"^(?:(?:written |posted |reporting )?by:?|von:?(?= \S+ \S)|par|por) ", re.I)
_BETWEEN = re.compile(r"( ?[,;|/•·] ?| [-–—] | (?:and|und|&|for|via|with) )", re.I)
_REMARK = re.compile(r" ?\(([^()]*)\)")
_MOST_AGENCY_WORDS = 4


def is_generic(name: str) -> bool:
    """Whether many unrelated sites sign with this name, as with "Editorial Team"."""
    words = set(_key(name).split())
    return bool(words & _ROLES) and words <= _ROLES | _QUALIFIERS


def authors_in_byline(byline: str) -> list[Author]:
    """The people and bodies that a byline names, and then its agencies by their usual names."""
    if not (text := _names_in(byline)):
        return []
    agencies: list[str] = []

    def without_credits(text: str) -> str:
        kept, parts = "", ["", *_BETWEEN.split(text)]
        for between, piece in zip(parts[::2], parts[1::2], strict=True):
            name, agency = _split_at_agency(piece)
            agencies.extend(filter(None, [agency]))
            if name and not is_generic(name):
                kept += between + name if kept else name
        return kept

    text = _REMARK.sub(lambda remark: remark[0] if without_credits(remark[1]) else "", text)
    named = [a for a in authors_in(_without_address(without_credits(text))) if _is_a_name(a.name)]
    return list(dict.fromkeys([*named, *(Author(name, "organization") for name in agencies)]))


def agency_named(name: str) -> Author | None:
    known = agency_name(name)
    return Author(known, "organization") if known else None


def agencies_in_dateline(text: str) -> list[Author]:
    agencies = (agency_named(name) for name, _ in dateline_credits(text))
    return list(dict.fromkeys(filter(None, agencies)))


def names_as_written(byline: str) -> list[str]:
    """All that a byline would name if it were a plain list of authors."""
    return [author.name for author in authors_in(_names_in(byline))]


def _names_in(byline: str) -> str:
    text = _BY.sub("", one_line(re.sub(r"\{\{[^{}]*\}\}", "", byline)))
    return "" if normal_url(text) or len(text) > 10 * LONGEST_NAME else text


def _is_a_name(name: str) -> bool:
    # A handle in a page's tags is as often the site's or its theme's, and "%author%" a template's.
    return (
        len(name) <= LONGEST_NAME
        and not is_generic(name)
        and not re.fullmatch(r"@\w+|[%$<].*", name)
    )


def _key(text: str) -> str:
    return title_key(without_accents(text[:LONGEST_NAME]))


def _split_at_agency(piece: str) -> tuple[str, str | None]:
    """The name and the agency in "Ada Fox Associated Press" or "AP Science Writer"."""
    words = piece.split()
    for start in range(len(words)):
        # "Michael R. Bloomberg" and "Wang Xinhua" are people.
        follows_a_name = start > 1 and len(words[start - 1].strip(".")) > 1
        for end in range(min(len(words), start + _MOST_AGENCY_WORDS), start, -1):
            written, title = " ".join(words[start:end]), " ".join(words[end:])
            if not (agency := agency_name(written)) or (title and not is_generic(title)):
                continue
            # So are "Efe" and "Ani".
            is_given_name = len(written) < 4 and written.istitle()
            if not is_given_name and (not start or follows_a_name or end - start > 1):
                return " ".join(words[:start]), agency
    return piece, None


def _without_address(text: str) -> str:
    """Without what follows a company's name, or else without a place and the town before it."""
    first, *others = pieces = text.split(", ")
    if others and _COMPANY.search(first) and not re.search(r"[;|]| and ", text):
        return first
    # "London, Jack" and "Fox, Paris" are people.
    if " " not in first and len(pieces) < 3:
        return text
    for at, piece in enumerate(others, 1):
        if _STREET_OR_POSTCODE.search(piece):
            return ", ".join(pieces[:at])
        if _key(piece).replace(" ", "-") in _PLACES:
            has_town = at > 1 and " " not in pieces[at - 1] and not _COMPANY.match(pieces[at - 1])
            return ", ".join(pieces[: at - has_town])
    return text
