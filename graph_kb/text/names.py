"""Whether two spellings may name one person or body.

Verdicts depend on these functions, so they use no library, and changing them changes the rules.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from graph_kb.text.lexicon import word_set
from graph_kb.text.name_words import AROUND_A_TEAM, FAMILY_FIRST, PARTICLES, SHORTENED, TEAMS
from graph_kb.text.plain_names import (
    LONGEST,
    REMARK,
    are_degrees,
    is_whole_name,
    may_be_initials,
    names_a_body,
    plain_name,
    reads_as_person,
    without_remarks,
)
from graph_kb.text.runs import is_cjk, plain_letters, words_of

_TITLE = re.compile(
    r"^(?:(?:dr|prof|professor|mr|mrs|ms|sir|dame|priv\.-doz|univ\.-prof)\b\.?[ -]+"
    r"(?:(?:med|dent|vet|phil|rer|nat|pol|jur|ing|habil|h\. ?c)\. *)*)+(?=\S+ \S|\S{2})",
    re.I,
)
_SUFFIX = re.compile(r"[, ]+(?:[JS][Rr]|II|III|IV|2nd|3rd|4th|Ph\.?D)\b\.?(?=,| |$)")
_WITH_A_YEAR = re.compile(r"(\D+?),? (?:1[89]|20)\d\d[a-z]?")
# After one of these, a number that looks like a year tells two sources apart.
NUMBERED = word_set(
    "agent case device id informant interview interviewee no number observer participant patient"
    " reader report respondent reviewer sample sensor site source speaker station subject unit"
    " user witness"
)
# "ü" is written "u" or "ue", and so on. Not at a word's end, since Xu and Xue are two names.
_SPELT_OUT = re.compile(r"(?<=[aou])e(?=[^\Waeiouy])|(?<=a)a")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_DOMAIN = re.compile(r"site:(?:the)?([\w-]{3,})\..*|(?:the)?([\w-]{3,})\.[a-z]{2,}")
_VOWEL = re.compile("[AEIOUY]")
_PATRONYMIC = re.compile(r"\w+(?:[oe]vi?[tc]+h|[oei]vna|ichna|ovych|[iy]ich)", re.I)
_TWO_SYLLABLES = re.compile(r"(?:[^\Waeiou]{0,2}[aeiou]{1,3}(?:ng|[nklm])?[ -]?){1,2}", re.I)
_MOST_WORDS = 8


class PersonName(NamedTuple):
    """One way to read a name. `family` is its letters alone; `given` are names or initials."""

    family: str
    given: tuple[str, ...]


class NameDetail(IntEnum):
    """How much a name says of who someone is."""

    ONE_WORD = auto()
    INITIALS = auto()
    # A full given name, or a label such as "Witness 4", which is not a person's name at all.
    FULL = auto()


@lru_cache(maxsize=100_000)
def detail_of(name: str | None, family: str | None, given: str | None) -> NameDetail:
    """ "Wang" is one word, "Wang Y" and "Wang YJ" have initials, and "Wang, Yan" is full."""
    readings = readings_of(name, family, given)
    givens = [each.given for each in readings if each.given]
    initials = [names for names in givens if max(map(len, names)) == 1]
    # Capitals that can be read both ways are more often initials in "Wang YU" than in "Jean ROUX".
    if initials and (len(initials) == len(givens) or min(map(len, initials)) <= 2):
        return NameDetail.INITIALS
    # A name in Chinese, Japanese or Korean script is whole without a space.
    is_one_word = readings and not givens and all(len(words_of(r.family)) == 1 for r in readings)
    return NameDetail.ONE_WORD if is_one_word else NameDetail.FULL


def name_keys(name: str, *, is_person: bool) -> set[str]:
    """Two names that share a key differ only in case, accents, punctuation or a leading "The".

    A person's name may also have its words in another order, and a body's may be shortened.
    """
    plain = plain_name(name)
    if ";" in plain and is_cjk(plain.replace(";", "")):
        # An earlier release stored a list with full-width separators as one name.
        return {key for each in plain.split(";") for key in name_keys(each, is_person=is_person)}
    words = words_of(plain_letters(plain.replace("&", " and ")))
    words = words[1:] if words[:1] == ["the"] else words
    keys = {_joined(words)}
    if is_person and len(words) > 1 and all(word.isalpha() and len(word) > 1 for word in words):
        keys.add(" ".join(sorted(words)))
    if is_cjk(bare := without_remarks(plain).replace(",", " ")):
        parts = bare.split()
        keys |= {_joined(words_of("".join(each))) for each in (parts, parts[::-1])}
    elif len(words) > 1:
        words = [SHORTENED.get(word, word) for word in words]
        keys.add(_joined([word for word in words if word != "of"]))
        if not TEAMS.isdisjoint(words) and (own := set(words) - TEAMS - AROUND_A_TEAM):
            keys.add(f"team:{' '.join(sorted(own))}")
    return keys - {""}


def _joined(words: Sequence[str]) -> str:
    # Figures stay apart, so that "Unit 1 12" is not "Unit 11 2".
    return "".join(f" {word} " if word.isdigit() else word for word in words)


def has_affiliation(name: str) -> bool:
    """Whether a body is named only in brackets, as in "Ada Fox (Harbour University)"."""
    return any(names_a_body(each[1:-1]) for each in REMARK.findall(name)) and not names_a_body(name)


def site_keys(site: str) -> set[str]:
    """For a domain such as `site:quaypost.co.uk`, the keys of the name in it, as of "Quay Post"."""
    match = _DOMAIN.fullmatch(site)
    return name_keys(match[1] or match[2], is_person=False) if match else set()


@lru_cache(maxsize=100_000)
def readings_of(name: str | None, family: str | None, given: str | None) -> frozenset[PersonName]:
    """Every way to read a person's name, since "Ana Vidal Roca" does not show where it divides."""
    divisions = [(family, given or "")] if family else []
    bare = bare_name(name or "")
    # A name with a figure or an at sign is a label or an address, and is only compared whole.
    if bare and not re.search(r"[\d@]", bare):
        divisions += _divisions(bare, has_parts=bool(family))
    divisions += [other for each in divisions for other in _redivided(*each)]
    readings = {
        PersonName(key, names)
        for family_name, given_names in divisions
        for key in _family_keys(family_name)
        for names in _given_readings(given_names, in_capitals=family_name.isupper())
    }
    # "Vidal Roca" may be a family name alone. A space in the key keeps "Yan Li" from "Yanli".
    words = words_of(plain_letters(bare))
    if 1 < len(words) <= _MOST_WORDS and max(map(len, words)) > 4 and "," not in bare:
        readings.add(PersonName(" ".join(words), ()))
    return frozenset(readings)


def bare_name(name: str) -> str:
    """A person's plain name without titles, suffixes, remarks in brackets and a paper's year."""
    bare = REMARK.sub("", plain_name(name[:LONGEST]))
    bare = " ".join(_TITLE.sub("", _SUFFIX.sub("", bare)).split())
    cited = _WITH_A_YEAR.fullmatch(bare)
    return cited[1] if cited and cited[1].split()[-1].casefold() not in NUMBERED else bare


def abbreviations_of(name: str) -> set[str]:
    """A body's abbreviations: its initials, such as "WHO", and any that it gives in brackets."""
    words = REMARK.sub("", name[:LONGEST]).removeprefix("The ").split()
    capitals = "".join(word[0] for word in words if word[0].isupper())
    found = {capitals, *re.findall(r"\(([A-Z]+)\)", name)}
    return {letters for letters in found if len(letters) > 2}


def may_be_one_source(one: str, other: str) -> bool:
    """Whether two names may be those of one person or body, judged by their spelling alone."""
    if one in abbreviations_of(other) or other in abbreviations_of(one):
        return True
    return not name_keys(one, is_person=True).isdisjoint(name_keys(other, is_person=True)) or any(
        first.family == second.family and given_names_agree(first.given, second.given)
        for first in readings_of(one, None, None)
        for second in readings_of(other, None, None)
    )


def given_names_agree(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two lists of given names match: "G" matches "Gina M", but "Gina" does not "Gus"."""
    for at, (first, second) in enumerate(zip(one, other, strict=False)):
        if first == second:
            continue
        if min(len(first), len(second)) > 1 and _begin_alike(first, second):
            # "Chris J" may be "Christopher J", and "Xiao Yan" may be "Xiaoyan".
            rest = one[at + 1 :], other[at + 1 :]
            whole = "".join(one[at:]), "".join(other[at:])
            shorter_goes_on = rest[len(first) > len(second)]
            if shorter_goes_on and len(shorter_goes_on[0]) > 1 and not all(rest):
                return _begin_alike(*whole)
        elif not _begin_alike(first, second):
            return False
    return True


def _begin_alike(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _divisions(name: str, *, has_parts: bool) -> Iterator[tuple[str, str]]:
    """The possible family names in a name, each with its given names."""
    if "," in name:
        family, _, given = name.partition(",")
        yield family, given
        return
    words = name.split()
    if len(words) > _MOST_WORDS:
        return
    end = len(words)
    while end > 1 and may_be_initials(words[end - 1]):
        end -= 1
        yield " ".join(words[:end]), " ".join(words[end:])
    # "Family GM" has no other reading, but "GM FAMILY", "YAN LI" and "Jean ROUX" have.
    if end < len(words) and not name.isupper() and not _may_be_a_name(words[-1], False):
        return
    if len(words) == 1 and not has_parts:
        yield name, ""
    if _is_slavic(words) or (not has_parts and may_put_family_first(words)):
        yield words[0], " ".join(words[1:])
    for at in range(1, len(words)):
        # Initials are never part of a family name.
        if not any(len(word.strip(".")) == 1 and word.isupper() for word in words[at:]):
            yield " ".join(words[at:]), " ".join(words[:at])


def _is_slavic(words: Sequence[str]) -> bool:
    """Whether a name is in Cyrillic or ends in a patronymic, and so may put the family first."""
    is_cyrillic = len(words) > 1 and re.match("[\u0400-\u04ff]", words[0])
    return bool(is_cyrillic or (len(words) > 2 and _PATRONYMIC.fullmatch(words[-1])))


def may_put_family_first(words: Sequence[str]) -> bool:
    """Whether it may be a Chinese or Korean name in its own order, as "Lin Haitao" is."""
    first, given = words[0].lower(), " ".join(words[1:]).lower()
    if first not in FAMILY_FIRST or not _TWO_SYLLABLES.fullmatch(given):
        return False
    # Where both may be family names, as in "Wang Wei", the more common one is.
    return given not in FAMILY_FIRST[: FAMILY_FIRST.index(first) + 1]


def hidden_people(name: str, family: str | None, given: str | None, kind: str) -> list[str]:
    """The people whom a source may really be, where a file has given their names wrongly.

    The body "Obuya Tendai" may be a person, and the person "Ada Fox, Bo Gray" may be two.
    """
    if kind == "organization" and reads_as_person(name):
        return [name, name.replace(" ", ", ", 1)]
    halves = [family or "", given or ""]
    is_two = all(reads_as_person(each) and not may_be_initials(each.split()[-1]) for each in halves)
    return halves if is_two else []


def _redivided(family: str, given: str) -> Iterator[tuple[str, str]]:
    """Other readings, where a degree was taken for initials, or an initial for a family name."""
    if are_degrees(given) and is_whole_name(family) and "," not in family:
        yield from _divisions(family, has_parts=True)
    initials = re.findall(r"\b[^\W\d]\.", family)
    if initials and given and (rest := re.sub(r"\b[^\W\d]\.", "", family).strip()):
        yield rest, " ".join([given, *initials])


def _may_be_a_name(capitals: str, in_capitals: bool) -> bool:
    """Whether a word in capitals may be a name rather than initials."""
    is_long_enough = len(capitals) > (1 if in_capitals else 2)
    return is_long_enough and capitals.isalpha() and bool(_VOWEL.search(capitals))


def _spellings(text: str) -> set[str]:
    plain = plain_letters(text).casefold()
    spelt_out = plain_letters(text.casefold().translate(_UMLAUTS))
    return {plain, spelt_out, _SPELT_OUT.sub("", plain)}


def _family_keys(family: str) -> set[str]:
    """A family name's spellings: with and without particles and spaces, "ü" as "u" and "ue"."""
    keys = set()
    for words in map(words_of, _spellings(family)):
        keys |= {"".join(words), "".join(word for word in words if word not in PARTICLES)}
        keys.add(" ".join(words))
    return keys - {""}


def _given_readings(given: str, *, in_capitals: bool) -> set[tuple[str, ...]]:
    """The names or initials in it. "JAN" may be one name or three initials, so both are kept."""
    pieces = re.findall(r"[^\W\d_]+", plain_letters(given).replace("'", "").replace("’", ""))
    # Some databases put a particle after the given names: "Berg, Jan van den".
    while len(pieces) > 1 and pieces[-1] in PARTICLES:
        pieces.pop()
    as_names: list[str] = []
    as_initials: list[str] = []
    for piece in pieces:
        is_name = not may_be_initials(piece) or _may_be_a_name(piece, in_capitals)
        # Where all is in capitals, "JANE" is a name, or it would be like "JOHN".
        is_only_a_name = not may_be_initials(piece) or (in_capitals and is_name and len(piece) > 3)
        as_names += [piece] if is_name else piece
        as_initials += [piece] if is_only_a_name else piece
    folded = [[part.casefold() for part in parts] for parts in (as_names, as_initials)]
    folded.append([_SPELT_OUT.sub("", name) for name in folded[0]])
    return set(map(tuple, folded))
