"""Authors as bibliographies write them: in parts, one to a field, or several to a field."""

import re
from collections.abc import Iterable, Iterator

from graph_kb.files.values.identifiers import orcid_link
from graph_kb.files.values.names import Author, author_named, is_placeholder
from graph_kb.text.lookups import one_line, title_key, without_accents

# Scopus once ran an author's affiliations on to the initials, as in "Fox, A.a b".
_AFFILIATIONS = re.compile(
    r"(?<=[A-ZÀ-Þ]\.)[a-z]{1,2}(?: [a-z]{1,2}){0,30}(?= ?(?:[,;]| and |$))|[*†‡¹²³⁰⁴-⁹]+"
)
_ROLE = re.compile(r" ?\((?:eds?|editors?|hrsg)\.?\)|, (?:(?-i:eds?\.)|editors?\.?)$", re.I)
# After a whole name, "Ed" is no given name, and "MD" is no pair of initials.
_AFTER_A_NAME = re.compile(r"^([^,]+,[^,]+), (?:Eds?|Comp|Trans|MD|MPH|MSc|RN)\.?$")
_SCOPUS_ID = re.compile(r" ?\((\d{8,12})\)$")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd|PhD)\.?")
_LIFE_DATES = re.compile(r"\d{4}-(?:\d{4})?\.?")
_AND = re.compile(r",? (?:and|AND|&) ")
_ET_AL = re.compile(r",? et\.? al\b\.?", re.I)


def person(
    family: str, given: str = "", suffix: str = "", identifiers: Iterable[str] = ()
) -> Author | None:
    """An author whose name comes in parts. A bare ORCID may be among the `identifiers`."""
    family, given = one_line(family), one_line(given)
    author = author_named(f"{given} {family} {suffix}")
    if author and family and given:
        author = author._replace(kind="person", family=family, given=given)
    return author and identified(author, identifiers)


def organization(name: str) -> Author | None:
    """An author that the file marks as a group. Its name is neither split nor reordered."""
    name = one_line(name).strip(" ,")
    return None if is_placeholder(name) else Author(name, "organization")


def identified(author: Author, identifiers: Iterable[str]) -> Author:
    """The author with more identifiers. An ORCID is also its id."""
    written = [each for each in identifiers if each.rpartition(":")[2].strip()]
    orcid = next(filter(None, map(orcid_link, written)), None)
    found = (*author.identifiers, *(orcid_link(each) or each for each in written))
    return author._replace(id=author.id or orcid, identifiers=tuple(dict.fromkeys(found)))


def with_orcids(authors: list[Author], listed: Iterable[tuple[str, str]]) -> list[Author]:
    """Give out ORCIDs that are listed by name, each only if exactly one author fits."""
    authors, keys = list(authors), list(map(_family_and_initial, authors))
    for name, orcid in listed:
        key = _family_and_initial(named) if (named := one_name(name)) else None
        if key and keys.count(key) == 1 and orcid_link(orcid):
            authors[keys.index(key)] = identified(authors[keys.index(key)], [orcid])
    return authors


def _family_and_initial(author: Author) -> str:
    spelt = f"{author.family or author.name} {(author.given or '')[:1]}"
    return title_key(without_accents(spelt))


def one_name(text: str) -> Author | None:
    """The author in a text that holds exactly one name, in any order."""
    text = _ROLE.sub("", one_line(text))
    scopus = _SCOPUS_ID.search(text)
    text = _SCOPUS_ID.sub("", text)
    if not (author := author_named(text)):
        return None
    if author.kind == "person" and not author.family and (parts := _parts(text)):
        author = author._replace(family=parts[0], given=parts[1])
    return identified(author, [f"scopus:{scopus[1]}"] if scopus else [])


def _parts(name: str) -> tuple[str, str] | None:
    """The family and given names, if the spelling shows where they divide."""
    pieces = [p.strip() for p in name.split(",") if p.strip() and not _SUFFIX.fullmatch(p.strip())]
    if len(pieces) == 2 and "@" not in name:
        return pieces[0], pieces[1]
    words = pieces[0].split() if len(pieces) == 1 else []
    end = len(words)
    while end > 1 and _is_initials(words[end - 1]):
        end -= 1
    # In "YAN LI", either word may be the family name.
    if end < len(words) and ("." in name or not name.isupper()):
        return " ".join(words[:end]), " ".join(words[end:])
    return None


def people_in(*fields: str) -> list[Author]:
    """The authors in fields that should each hold one name, and may hold a list."""
    names = (
        name
        for field in fields
        for piece in map(one_line, re.split(r"[;|\n]", field))
        for name in _split(_ROLE.sub("", _ET_AL.sub("", _AFFILIATIONS.sub("", piece))).strip())
    )
    return list(dict.fromkeys(filter(None, map(one_name, names))))


def has_initials(text: str) -> bool:
    """Whether a text begins like a person's name: "Fox, A.", "Fox AB" or "A. Fox"."""
    first, second, *_ = (piece.strip() for piece in f"{_AND.split(text)[0]},".split(","))
    if _is_organization(first):
        return False
    return _is_initials(second) or _ends_in_initials(first) or bool(re.match(r"\w\. ", first))


def _split(text: str) -> Iterator[str]:
    text = _AFTER_A_NAME.sub(r"\1", text)
    if _is_organization(text) and not has_initials(text):
        yield text
        return
    for group in _AND.split(text.removeprefix("and ")):
        pieces: list[str] = []
        suffixes: dict[int, str] = {}
        for piece in filter(None, (each.strip() for each in group.split(","))):
            if pieces and _SUFFIX.fullmatch(piece):
                suffixes[len(pieces) - 1] = f", {piece}"
            elif not _LIFE_DATES.fullmatch(piece):
                pieces.append(piece)
        for span in _names_among(pieces):
            yield ", ".join(pieces[at] + suffixes.get(at, "") for at in span)


def _names_among(pieces: list[str]) -> list[list[int]]:
    """Which of the pieces between commas belong together, as "Fox" and "Ada" do."""
    count = len(pieces)
    is_whole_name = count > 1 and (_ends_in_initials(pieces[0]) or re.match(r"\w\. ", pieces[0]))
    are_whole_names = count > 2 and all(" " in piece for piece in pieces[::2])
    if count % 2 == 0 and not is_whole_name and not are_whole_names:
        return [[at, at + 1] for at in range(0, count, 2)]
    spans: list[list[int]] = []
    for at, piece in enumerate(pieces):
        if spans and len(spans[-1]) == 1 and _is_initials(piece):
            spans[-1].append(at)
        else:
            spans.append([at])
    return spans


def _is_organization(text: str) -> bool:
    return (author := author_named(text)) is not None and author.kind == "organization"


def _is_initials(text: str) -> bool:
    letters = re.sub(r"[\s.‐-]", "", text)
    return letters.isalpha() and letters.isupper() and len(letters) <= (5 if "." in text else 3)


def _ends_in_initials(text: str) -> bool:
    family, _, last = text.rpartition(" ")
    return bool(family) and _is_initials(last) and ("." in last or not family.isupper())
