"""How reviewers name a study: "Orvane et al., 2010a", "Exp 2", "NHS and HPFS"."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from graph_kb.files.values.names import Author, name_parts
from graph_kb.files.values.vocabulary import CLASS_WORDS, NOT_SURNAMES, STUDY_WORDS
from graph_kb.text.cohorts import cohorts_in
from graph_kb.text.lookups import one_line, title_key
from graph_kb.text.plain_names import without_others

UNDATED = r"in[ -]press|forthcoming|unpublished|submitted|under review|ongoing|in prep(?:aration)?"
PARTICLES = r"(?:van|von|de[nrl]?|della|d[aiu]|dos|l[ae]|te[nr]?|al|el|bin|ben|st\.?)"
_LONGEST = 200
_YEAR = r"(?:1[89]|20)\d\d"
_LABEL = re.compile(
    rf"(?:\[?\d{{1,3}}[.\])] ?)?(?P<names>\D+?)[ ,_(\[-]*(?P<year>{_YEAR}[a-z]?|{UNDATED})"
    r"(?!\w| ?[-–/] ?\d\d)[)\]]?(?P<rest>.*)",
    re.I,
)
_BETWEEN_NAMES = re.compile(r",? (?:and|&) |, | ?& ?")
_INITIALS = re.compile(r",? (?:[A-Z]\.? ?-?){1,2}(?=$|,| &| and )")
_SURNAME = re.compile(rf"(?:(?i:{PARTICLES})[ -]|[dl]['’]){{0,2}}([^\W\d_][\w'’-]+(?: [\w'’-]+)?)")
_PART = r"(?:stud(?:y|ie)|exp(?:eriment|t)?|trial|sample)[. _#]*(?:no\.? ?)?"
_EXPERIMENT = re.compile(rf"\b{_PART}(\d{{1,2}}[a-z]?)\b", re.I)
_NUMBER = re.compile(rf"(?:{_PART}|[#\[])?0*(\d{{1,6}}[a-z]?)(?:[.,]0+|[.\]])?", re.I)
_YEAR_CELL = re.compile(
    rf"\(?({_YEAR})(?: ?([a-z])|[.,]\d+| ?[-–/,;&] ?(?:{_YEAR}|\d\d))?\)?\*?(?: \(\D*\))?"
)
# A part of a study, a country or an age, which many studies have.
_DETAIL = re.compile(
    r"[IVX]+|USA?|UK|EU|(?i:(?:wave|phase|cycle) \w+|(?:aged? ?)?[\W\d]*\b\d\d?\W*(?:y|years)?)"
)
_REFERENCE_NUMBERS = re.compile(r" ?\[\d{1,3}(?:[,–-] ?\d{1,3})*\]")
_BETWEEN_STUDIES = re.compile(r",? (?:and|&) | ?[,+/] ?")


class Label(NamedTuple):
    """Surnames and a year. `rest` is what follows them, such as an experiment or an arm."""

    names: tuple[str, ...]
    year: str
    rest: str = ""

    @property
    def name(self) -> str:
        """The one spelling of all its forms: "Orvane 2010a"."""
        return f"{self.names[0]} {self.year}"

    @property
    def full_name(self) -> str:
        return f"{' & '.join(self.names)} {self.year}"

    @property
    def authors(self) -> list[Author]:
        return [Author(name) for name in self.names]

    @property
    def experiment(self) -> str | None:
        return found[1].lower() if (found := _EXPERIMENT.search(self.rest)) else None


@lru_cache(maxsize=10_000)
def label_in(cell: str) -> Label | None:
    """The label that a cell is. "NHANES 2005" and "Census 2020" name no author, and are none."""
    if len(cell) > _LONGEST or not (found := _LABEL.fullmatch(without_numbers(one_line(cell)))):
        return None
    rest = found["rest"].rstrip(" .*†")
    if re.match(r" ?[^\W\d]|\.\w", rest) and not _EXPERIMENT.match(rest.strip()):
        return None
    names = surnames_in(found["names"])
    return Label(names, found["year"].lower(), rest.strip()) if names else None


def surnames_in(text: str) -> tuple[str, ...]:
    """The names in "Orvane et al." or "Orvane & Pellick", if it holds nothing else."""
    if len(text) > _LONGEST:
        return ()
    text = without_numbers(text).strip(" ,").replace("_", " ")
    plain = without_others(text)
    names = tuple(_BETWEEN_NAMES.split(_INITIALS.sub("", plain)))
    if plain != text:
        # "Et al." leaves no doubt, whatever the letter case.
        return names if all(map(_SURNAME.fullmatch, names)) else ()
    return names if all(map(_is_surname, names)) and not cohorts_in(text) else ()


def without_numbers(cell: str) -> str:
    """Without the "[12]" that points to a review's list of references."""
    return _REFERENCE_NUMBERS.sub("", cell).strip()


def _is_surname(name: str) -> bool:
    if not (found := _SURNAME.fullmatch(name)) or re.search(r"\d", name):
        return False
    is_cased = all(not word[0].islower() and not word.isupper() for word in found[1].split())
    return is_cased and NOT_SURNAMES.isdisjoint(title_key(name).split())


def surname_of(author: Author) -> str:
    parts = name_parts(author.name) if author.kind == "person" and not author.family else None
    return author.family or (parts[0] if parts else author.name)


def year_in(cell: str) -> str | None:
    """The year in "2010", "2010a" or "2012/2013", with its letter; or words like "in press"."""
    # A spreadsheet may have grouped its thousands.
    if found := _YEAR_CELL.fullmatch(re.sub(r"^([12])[,.'\s](?=\d{3}$)", r"\1", cell)):
        return found[1] + (found[2] or "")
    return cell.lower() if re.fullmatch(UNDATED, cell, re.I) else None


def number_in(cell: str) -> str | None:
    """The number in "2", "2b" or "Study 2"."""
    return found[1].lower() if (found := _NUMBER.fullmatch(cell)) else None


def is_class(cell: str) -> bool:
    """Whether it names a design, a kind of publication or a setting, which many studies share."""
    words = title_key(cell[:_LONGEST]).split()
    return bool(words) and CLASS_WORDS.issuperset(words)


def is_study_name(cell: str) -> bool:
    """Whether it shows itself to be a proper name: by capitals, digits or a word like "trial"."""
    cell = cell[:_LONGEST]
    if _DETAIL.fullmatch(cell):
        return False
    is_marked = re.search(r"[A-Z]\w*[A-Z]|\d", cell) or STUDY_WORDS & set(title_key(cell).split())
    return bool(is_marked or cohorts_in(cell)) and not is_class(cell)


def several_studies(cell: str, named_alone: Container[str]) -> list[str]:
    """The studies in "NHS, HPFS". There are none in "Health and Retirement Study"."""
    pieces = _BETWEEN_STUDIES.split(cell) if len(cell) <= _LONGEST else []
    are_names = all(
        piece.casefold() in named_alone
        or (is_study_name(piece) and piece.count("(") == piece.count(")"))
        for piece in pieces
    )
    is_year = any(map(year_in, pieces))
    return pieces if len(pieces) > 1 and are_names and not is_year else []
