"""One person's or body's name, as any file spells it. Every reader makes its authors here."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from graph_kb.files.values import handles
from graph_kb.files.values.identifiers import orcid_link
from graph_kb.files.values.sites import site_identifier
from graph_kb.files.values.vocabulary import OUTLET_SURNAMES, OUTLET_WORDS
from graph_kb.model.content import SourceKind
from graph_kb.text.assistants import is_assistant
from graph_kb.text.identifiers import is_false_orcid
from graph_kb.text.lookups import one_line
from graph_kb.text.name_words import COMPANY_FORMS, GENERATIONS, USUAL_DEGREES
from graph_kb.text.names import bare_name, may_put_family_first
from graph_kb.text.placeholders import is_nobody, is_placeholder
from graph_kb.text.plain_names import (
    are_degrees,
    is_whole_name,
    may_be_initials,
    names_a_body,
    plain_name,
    without_remarks,
)
from graph_kb.text.runs import is_cjk

_MOST_WORDS = 6
_SUFFIXES = (GENERATIONS | COMPANY_FORMS) - {"JR", "SR"}
_REMARK_AT_END = re.compile(r"([^<(\[]*?) ?([<(\[]([^<(\[]+)[>)\]])")
_AFFILIATIONS = re.compile(r"(?:[, ]*\d\d?\b)+ ?")
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+\.\w+")


class Author(NamedTuple):
    """A source as a file names it. `id` may be a handle. Without one, only the name tells."""

    name: str
    kind: SourceKind = "person"
    id: str | None = None
    family: str | None = None
    given: str | None = None
    # Such as `scopus:123`, in any form that `normal_identifier` reads.
    identifiers: tuple[str, ...] = ()


def identity_in(text: str) -> str | None:
    """The id that an ORCID stands for, or the handle of an email address."""
    if _EMAIL.fullmatch(text):
        return handles.email_handle(text)
    return orcid_link(text)


def kind_of(name: str, otherwise: SourceKind = "person") -> SourceKind:
    """What kind of source a name shows itself to be. Every reader asks here."""
    if is_assistant(name):
        return "ai"
    if site_identifier(name):
        return "publication"
    if otherwise != "person":
        return otherwise
    if names_a_body(name):
        return "organization"
    first, *others = without_remarks(name).split() or [""]
    if others and others[-1].lower() in OUTLET_WORDS and not _may_be_surname(others[-1], first):
        return "publication"
    return "organization" if first == "The" and others and not is_initials(others[0]) else "person"


def _may_be_surname(word: str, first: str) -> bool:
    return word.lower() in OUTLET_SURNAMES and first != "The"


@lru_cache(maxsize=100_000)
def author_named(written: str, id: str | None = None) -> Author | None:
    """The author in a text that holds one name, if any. "Fox, Ada" becomes "Ada Fox"."""
    name, remark, address = plain_name(written), "", ""
    if found := _REMARK_AT_END.fullmatch(name):
        if identity_in(found[3]):
            name, address = plain_name(found[1]), found[3]
        elif is_false_orcid(found[3]) or ("," in found[1] and _AFFILIATIONS.fullmatch(found[3])):
            # The numbers of a person's affiliations differ from paper to paper.
            name = found[1]
        elif found[1] and not (is_nobody(name) or is_assistant(name)):
            name, remark = plain_name(found[1]) or found[1], f" {found[2]}"
    if address and is_nobody(name):
        name = address
    # With an id, as a mail's sender has, "The Editor" is somebody.
    if (is_placeholder if id else is_nobody)(name + remark) or is_false_orcid(name):
        return None
    if not (address or names_a_body(name)) and identity_in(name):
        address = name
    family, given, name = (None, None, name) if names_a_body(name) else _divided(name)
    if (kind := kind_of(name)) != "person":
        family = given = None
    identifiers = (address,) if address else ()
    return Author(name + remark, kind, id or identity_in(address), family, given, identifiers)


def _divided(name: str) -> tuple[str | None, str | None, str]:
    """The family and given names, if the spelling shows them, and the name in its usual order."""
    first, *others = [part.strip() for part in name.split(",") if part.strip()] or [name]
    suffixes = [part for part in others if is_suffix(part)]
    given = [part for part in others if part not in suffixes]
    # "Ada Fox, MD" and "Vidal Roca, MD" look the same, so the count reads them both ways.
    if len(given) > 1 or (
        "".join(given).replace(".", "") in USUAL_DEGREES and is_whole_name(first)
    ):
        return None, None, name
    if given:
        return first, given[0], _in_order(first, given[0], *suffixes)
    words = first.split()
    end = len(words)
    while end > 1 and is_initials(words[end - 1]):
        end -= 1
    name = " ".join([first, *suffixes])
    # In "YAN LI", either word may be the family name.
    if end == len(words) or (first.isupper() and "." not in first):
        return None, None, name
    return " ".join(words[:end]), " ".join(words[end:]), name


def _in_order(family: str, given: str, *suffixes: str) -> str:
    return family + given if is_cjk(family + given) else " ".join([given, family, *suffixes])


def is_suffix(text: str) -> bool:
    """Whether it is "Jr." or "Ltd", say. In "Fox, JR" the capitals are initials."""
    return text.rstrip(".") in _SUFFIXES


def is_initials(text: str, most: int = 3) -> bool:
    """`most` is how many capitals without full stops are initials, and not an abbreviation."""
    letters = re.sub(r"[\s.‐-]", "", text)
    return letters.isalpha() and letters.isupper() and len(letters) <= (5 if "." in text else most)


def person(
    family: str, given: str = "", suffix: str = "", identifiers: Iterable[str] = ()
) -> Author | None:
    """An author whose name comes in parts. A bare ORCID may be among the `identifiers`."""
    if given and is_nobody(f"{family}, {given}"):
        return None
    family, given = plain_name(family), one_line(given)
    suffix = "" if are_degrees(suffix) else suffix
    # With its family name before them, "MD" can be told from a degree.
    given = plain_name(f"{family}, {given}").removeprefix(family).strip(" ,") if given else ""
    author = author_named(_in_order(family, given, suffix))
    if author and family and given and not (names_a_body(family) or is_assistant(given)):
        author = author._replace(kind="person", family=family, given=given)
    return author and identified(author, identifiers)


def organization(name: str) -> Author | None:
    """An author that the file marks as a group. Its name is neither split nor reordered."""
    return None if is_nobody(name) else Author(plain_name(name), "organization")


def identified(author: Author, identifiers: Iterable[str]) -> Author:
    """The author with more identifiers. An ORCID is also its id."""
    written = [each for each in identifiers if each.rpartition(":")[2].strip()]
    orcid = next(filter(None, map(orcid_link, written)), None)
    found = (*author.identifiers, *(orcid_link(each) or each for each in written))
    return author._replace(id=author.id or orcid, identifiers=tuple(dict.fromkeys(found)))


def name_parts(name: str) -> tuple[str, str] | None:
    """The family and given names in "Jan van den Berg" or "Berg JM", or None if in doubt."""
    # Imported here, since it is slow to load and only an import of new people needs it.
    from bibtexparser.middlewares.names import parse_single_name_into_parts

    words = bare_name(name).split()
    if not 1 < len(words) <= _MOST_WORDS or re.search(r"[\d@,{}\\~]", "".join(words)):
        return None
    # Chinese, Japanese and Korean names put the family first, and "YAN LI" shows no order.
    if not any(map(str.islower, "".join(words))):
        return None
    end = len(words)
    while end > 1 and may_be_initials(words[end - 1]):
        end -= 1
    if end < len(words):
        return " ".join(words[:end]), " ".join(words[end:])
    if may_put_family_first(words):
        return None
    parts = parse_single_name_into_parts(" ".join(words), strict=False)
    return (" ".join(parts.von + parts.last), " ".join(parts.first)) if parts.first else None
