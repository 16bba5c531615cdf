"""Divides a list of names. Every reader that may meet several in one place divides them here."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from graph_kb.files.values.identifiers import orcid_link
from graph_kb.files.values.names import (
    Author,
    author_named,
    identified,
    identity_in,
    is_initials,
    is_suffix,
)
from graph_kb.text import name_words as words
from graph_kb.text.lookups import one_line, title_key
from graph_kb.text.names import NUMBERED
from graph_kb.text.placeholders import is_nobody
from graph_kb.text.plain_names import (
    FOR_A_GROUP,
    LONGEST,
    REMARK,
    are_degrees,
    is_ordinary,
    is_role,
    is_whole_name,
    names_a_body,
    plain_name,
    reads_as_person,
    without_markup,
    without_others,
    without_remarks,
)
from graph_kb.text.runs import CJK, is_cjk, without_accents

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
# A list as Python, JSON or R prints it.
_PRINTED_LIST = re.compile(rf"(?:\[|c?\()\s*(?:(?:u?{_QUOTED}|None|null|nan|NA)[,\s]*)+[\])]")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))")
_BETWEEN = re.compile(r"[;|\n•]| [/·] ")
_AND = re.compile(r",? (?:and|AND|&) ")
# These stand in the names of bodies too, so they divide only people.
_FOREIGN_AND = re.compile(" (?:und|et|och|og) ")
_OMISSION = re.compile(r",? ?(?:…|\. ?\. ?\.(?!\.)),? ?(?:& )?(?=\w)")
_FOOTNOTE = re.compile(rf"(?<=[a-z{CJK}])\d\d?$")
_FOR_A_GROUP = re.compile(rf",? (?:and )?{FOR_A_GROUP}")
# What divides names does not do so within brackets, so there it is swapped for private characters.
_DIVIDERS, _STAND_INS = ",;|/ ", "\U000f0000\U000f0001\U000f0002\U000f0003\U000f0004"
_HIDE, _SHOW = str.maketrans(_DIVIDERS, _STAND_INS), str.maketrans(_STAND_INS, _DIVIDERS)
# Scopus once ran an author's affiliations on to the initials, as in "Fox, A.a b".
_AFFILIATIONS = re.compile(
    r"(?<=[A-ZÀ-Þ]\.)[a-z]{1,2}(?: [a-z]{1,2}){0,30}(?= ?(?:[,;]| and |$))", re.M
)
_SCOPUS_ID = re.compile(r" ?\((\d{8,12})\)$")
_LIFE_DATES = re.compile(r"\d{4}-(?:\d{4})?\.?(?: author\.?)?")


def authors_in(cell: str) -> list[Author]:
    """The authors in a cell that someone typed, in which "Ada Fox, Bo Gray" is two people."""
    return _each_once(map(author_named, _names_in(cell, is_field=False)))


def people_in(*fields: str) -> list[Author]:
    """The authors in a bibliography's fields, in which "Vidal Roca, Ana Maria" is one person."""
    return _each_once(chain.from_iterable(map(_people_in_field, fields)))


def _people_in_field(field: str) -> tuple[Author | None, ...]:
    return _read_short_field(field) if len(field) <= LONGEST else _read_field(field)


def _read_field(field: str) -> tuple[Author | None, ...]:
    text = _AFFILIATIONS.sub("", re.sub(r"[^\S\n]+", " ", field))
    return tuple(map(one_name, _names_in(text, is_field=True)))


# An author is named again in each of their papers.
_read_short_field = lru_cache(maxsize=100_000)(_read_field)


def several_in(text: str) -> list[Author]:
    """The authors in a field for one name, if it clearly holds a list. Otherwise, none."""
    found = people_in(text)
    are_whole = all(each.kind != "person" or reads_as_person(each.name) for each in found)
    has_person = any(each.kind == "person" for each in found)
    return found if len(found) > 1 and are_whole and has_person else []


def one_name(text: str) -> Author | None:
    """The author in a bibliography's field that holds exactly one name."""
    scopus = _SCOPUS_ID.search(text := one_line(text))
    author = author_named(_SCOPUS_ID.sub("", text))
    return author and identified(author, [f"scopus:{scopus[1]}"] if scopus else [])


def with_orcids(authors: list[Author], listed: Iterable[tuple[str, str]]) -> list[Author]:
    """Give out ORCIDs that are listed by name, each only if exactly one author fits."""
    authors, listed = list(authors), list(listed)
    keys = list(map(_family_and_initial, authors)) if listed else []
    for name, orcid in listed:
        key = _family_and_initial(named) if (named := one_name(name)) else None
        if key and keys.count(key) == 1 and orcid_link(orcid):
            authors[keys.index(key)] = identified(authors[keys.index(key)], [orcid])
    return authors


def _family_and_initial(author: Author) -> str:
    spelt = f"{author.family or author.name} {(author.given or '')[:1]}"
    return title_key(without_accents(spelt))


def has_initials(text: str) -> bool:
    """Whether a text begins like a person's name: "Fox, A.", "Fox AB" or "A. Fox"."""
    first, second, *_ = (piece.strip() for piece in f"{_AND.split(text)[0]},".split(","))
    return not names_a_body(first) and (is_initials(second) or _has_own_initials(first))


def may_be_two_names(cell: str) -> bool:
    """Whether a cell such as "Smith, Taylor", read as one person, could be two."""
    pieces = [piece.strip() for piece in cell.split(",")]
    are_words = len(pieces) == 2 and all(p.isalpha() and not is_initials(p, 2) for p in pieces)
    return are_words and [each.family for each in authors_in(cell)] == pieces[:1]


def _each_once(authors: Iterable[Author | None]) -> list[Author]:
    found = list(dict.fromkeys(filter(None, authors)))
    # Among whole names, a lone "MD" is a degree. Notes may name all their speakers by initials.
    kept = [each for each in found if each.name.replace(".", "") not in words.USUAL_DEGREES]
    return kept if any(is_whole_name(each.name) for each in kept) else found


def _names_in(text: str, *, is_field: bool) -> Iterator[str]:
    listed = text.split("; ")
    if (is_field or len(listed) > 1 or "," not in text) and all(map(is_ordinary, listed)):
        yield from listed
        return
    if _PRINTED_LIST.fullmatch(text := text.strip()):
        text = "".join(f"{_unescaped(item[1:-1])};" for item in re.findall(_QUOTED, text))
    elif re.match(r"\[\s*\{\s*['\"]", text):
        text = _names_in_objects(text)
    text = _without_footnotes(_OMISSION.sub(", ", without_markup(text)))
    if text[:1] == "[" and REMARK.fullmatch(text) and not is_nobody(text):
        text = text[1:-1]
    parts = _BETWEEN.split(REMARK.sub(lambda remark: _hidden(remark[0]), text))
    # Once semicolons divide the names, a comma is within one.
    is_field = is_field or len(parts) > 1
    for part in parts:
        for groups in map(_split_at_and, _split_at_group(without_others(one_line(part)))):
            # In "Smith, Jones and Lee", the last name shows that the others are surnames too.
            are_surnames = not is_field and len(groups) > 1 and " " not in groups[-1]
            for group in groups:
                names = _split_at_commas(group, is_field, are_surnames)
                yield from (name.translate(_SHOW) for name in names)


def _names_in_objects(text: str) -> str:
    """The names in a printed list such as `[{'name': 'Ada Fox'}]`, or else the text as it is."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, LookupError, RecursionError, MemoryError):
            return "".join(
                f"{each['name']};" if "name" in each else f"{each['family']}, {each['given']};"
                for each in parse(text)
            )
    return text


def _without_footnotes(text: str) -> str:
    """Without the figures in "Ada Fox1, Bo Gray2". In "Witness1, Witness2" they are no notes."""
    written = [piece.strip() for piece in re.split("[,;]| and ", text) if piece.strip()]
    names = [_FOOTNOTE.sub("", piece) for piece in written]
    if names == written or not 1 < len(names) == len(set(names)):
        return text
    are_people = all(
        (reads_as_person(name) and name.split()[-1].lower() not in NUMBERED)
        or (is_cjk(name) and name[0] in words.FAMILY_CHARACTERS)
        for name in names
    )
    return ";".join(names) if are_people else text


def _hidden(remark: str) -> str:
    return without_others(remark) and remark.translate(_HIDE)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: found[3] or chr(int(found[1] or found[2], 16)), text)


def _split_at_group(text: str) -> list[str]:
    """The people and their group in "Ada Fox, for the KELP Study Group"."""
    people, *group = _FOR_A_GROUP.split(text, maxsplit=1)
    is_two = group and names_a_body(group[0]) and is_whole_name(people) and not names_a_body(people)
    return [people, *group] if is_two else [text]


def _split_at_and(text: str) -> list[str]:
    pieces = _FOREIGN_AND.split(text)
    if not all(reads_as_person(" ".join(piece.split(",")[-2:])) for piece in pieces):
        pieces = [text]
    pieces = [each for piece in pieces for each in _AND.split(piece)]
    is_one_body = (
        names_a_body(text)
        and not has_initials(text)
        and (any(" " not in piece for piece in pieces) or re.search(" (of|for|on) ", pieces[0]))
    )
    return [text] if is_one_body else pieces


def _split_at_commas(text: str, is_field: bool, are_surnames: bool) -> list[str]:
    if is_nobody(text.translate(_SHOW)):
        return []
    if is_field and names_a_body(text) and not has_initials(text):
        return [text]
    if is_cjk(text.replace(",", "")) and _are_whole_cjk_names(names := re.split("[, ]+", text)):
        return names
    pieces = _pieces(text, is_field)
    heads = [without_remarks(plain_name(own[0])) for own in pieces]
    are_pairs = _are_pairs(heads) if is_field else not are_surnames and _is_one_name(heads)
    names, is_open = [], False
    for head, own in zip(heads, pieces, strict=True):
        is_given = is_open and (are_pairs or is_initials(head, 3 if is_field else 2))
        names.append(", ".join([names.pop(), *own] if is_given else own))
        # Degrees end a name, though "MD" in "Gray MD" is initials.
        has_degrees = any(map(are_degrees, own[1:])) or are_degrees(own[0].removeprefix(head))
        is_open = not (is_given or has_degrees)
    return names


def _pieces(text: str, is_field: bool) -> list[list[str]]:
    """What stands between commas, each with its suffixes and degrees, and without roles."""
    written = list(filter(None, map(str.strip, text.split(","))))
    pieces: list[list[str]] = []
    for piece, following in zip(written, [*written[1:], ""], strict=False):
        before, bare = pieces[-1][0] if pieces else "", without_remarks(piece)
        is_family = bare in words.ALSO_FAMILY_NAMES and (
            text.isupper() or (is_initials(following) and not are_degrees(following))
        )
        is_after_a_name = is_whole_name(before) or (bool(pieces) and len(pieces) % 2 == 0)
        is_degree = (
            are_degrees(bare) and not is_family and (is_after_a_name or not is_initials(bare))
        )
        if pieces and (is_suffix(bare) or is_degree):
            pieces[-1].append(piece)
        elif is_initials(following) or not _is_no_name(
            piece.translate(_SHOW), before, is_after_a_name, is_field
        ):
            pieces.append([piece])
    return pieces


def _is_no_name(piece: str, before: str, is_after_a_name: bool, is_field: bool) -> bool:
    """Whether a piece is a role or a placeholder, and not half of "Fox, N.R." or "Null, Ada"."""
    if is_role(piece, words.JOBS, words.SHORT_ROLES) and not is_role(piece):
        # Ed is the given name in "Vidal Roca, Ed".
        is_given = piece.istitle() and len(piece) < 4 and "." not in piece and " " in before
        return is_after_a_name and not (is_given and not _has_own_initials(before))
    if is_initials(piece) or piece.lower() in words.ALSO_NAMES:
        is_alone = _has_own_initials(before) or (is_whole_name(before) and not is_field)
        return is_alone and "." not in piece and not piece.istitle() and is_nobody(piece)
    return bool(_LIFE_DATES.fullmatch(piece)) or (
        is_nobody(piece) and bool(before or not is_role(piece))
    )


def _are_pairs(pieces: list[str]) -> bool:
    """Whether a field's pieces are family and given names in turn."""
    if len(pieces) % 2 or not pieces:
        return False
    if _has_own_initials(pieces[0]):
        # An export may put an initial with the family name: "M. Fox, Ada".
        return len(pieces) == 2 and "." in pieces[0] and pieces[1].isalpha() and pieces[1].istitle()
    # A family name has no initial in its middle, as "Ada M. Fox" has.
    if re.search(r"\w\w \w\. \w\w", pieces[0]) and reads_as_person(pieces[1]):
        return False
    return len(pieces) == 2 or not all(" " in piece for piece in pieces[::2])


def _is_one_name(pieces: list[str]) -> bool:
    """Whether a cell's pieces are one family name and its given names."""
    if len(pieces) != 2 or any(names_a_body(each) or identity_in(each) for each in pieces):
        return False
    family, given = pieces
    are_abbreviations = family.isupper() and given.isupper() and len(family) <= 4
    has_particle = family.partition(" ")[0].lower() in words.PARTICLES
    return not are_abbreviations and (" " not in family or has_particle)


def _are_whole_cjk_names(pieces: list[str]) -> bool:
    """Whether they are several people, and not a family name and a given name."""
    lengths = set(map(len, pieces))
    start_alike = all(piece[:1] in words.FAMILY_CHARACTERS for piece in pieces)
    return min(lengths) > 1 and (start_alike or lengths == {3} or len(pieces) > 2)


def _has_own_initials(text: str) -> bool:
    family, _, last = text.rpartition(" ")
    ends_in_initials = family and is_initials(last) and ("." in last or not family.isupper())
    return bool((ends_in_initials and not is_suffix(last)) or re.match(r"\w\. ", text))
