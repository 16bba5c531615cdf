"""Tests what a header suggests against the column's values.

A guess stands, is plainly wrong, or is in doubt. Doubt matters only if it ties or drops rows.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from graph_kb.files.formats.tables import cells
from graph_kb.files.formats.tables.grids import header_key
from graph_kb.files.formats.tables.references import reference_in
from graph_kb.files.values.labels import (
    is_class,
    is_study_name,
    label_in,
    number_in,
    surname_of,
    year_in,
)
from graph_kb.files.values.name_lists import authors_in
from graph_kb.files.values.vocabulary import SUM_QUALIFIERS, SUM_WORDS
from graph_kb.text.lookups import title_key

STUDY_FIELDS = ("context", "studies")
_WORK_FIELDS = ("doi", "title", "document", "pmid", "url")
# A column ties many rows if it takes away this many teams, and a quarter of them.
_MANY = 4
_FIRST_NUMBERS = 1000
_OF_REFERENCES = re.compile(r"ref|citation|biblio|publication|apa")


@dataclass
class Column:
    """A column's first cells, with "" for each that is empty. `field` is what it is read as."""

    header: str
    cells: list[str]
    fields: Sequence[str] = ()
    is_mapped: bool = False

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, self.cells))

    def mostly(self, test: Callable[[str], object]) -> bool:
        passed = {value for value in set(self.values) if test(value)}
        return 2 * sum(value in passed for value in self.values) > len(self.values)

    @property
    def is_numbering(self) -> bool:
        return self.mostly(number_in) and counts_from_the_start(self.values)

    @property
    def is_own_name(self) -> bool:
        """Whether its header is its field's own name, and so more than a hint."""
        return any(header_key(name) in header_key(self.header) for name in self.fields)


class Verdict(NamedTuple):
    """What the values show. With neither a `field` nor a `question`, the column is an attribute."""

    reason: str
    field: str | None = None
    # What it would mean if the guess were right.
    question: str | None = None


@dataclass
class Sheet:
    """A table's columns, and what they say of each row's authors."""

    columns: list[Column] = field(default_factory=list)

    def having(self, *names: str) -> list[Column]:
        return [each for name in names for each in self.columns if name in each.fields]

    def teams(self, without: Column) -> list[str]:
        """Each row's first author, by the other columns, or "" where they name none."""
        others = [c for c in self.having("source", "document", *STUDY_FIELDS) if c is not without]
        named = ([_first_author(cell, each) for cell in each.cells] for each in others)
        return _first_filled([[""] * len(without.cells), *named])

    def works(self, without: Column) -> list[str]:
        """What tells each row's paper from the others, as far as the other columns show."""
        teams, dates = self.teams(without), self.having("date", "year")[:1]
        for date in dates:
            teams = [team and f"{team} {d}" for team, d in zip(teams, date.cells, strict=True)]
        labels = (
            [label.name if (label := label_in(cell)) else "" for cell in each.cells]
            for each in self.having("source", *STUDY_FIELDS)
            if each is not without
        )
        return _first_filled([*(c.cells for c in self.having(*_WORK_FIELDS)), *labels, teams])

    @property
    def lists_papers(self) -> bool:
        return (
            bool(self.having("doi", "pmid"))
            or any(each.mostly(year_in) for each in self.having("date", "year"))
            or any(each.mostly(label_in) for each in self.having("source", *STUDY_FIELDS))
            or any(each.mostly(reference_in) for each in self.having("document"))
        )


def verdict_on(column: Column, sheet: Sheet) -> Verdict | None:
    """None, if the values bear the header out or the user chose the column."""
    if column.is_mapped or not column.values:
        return None
    rules = (rule for name in column.fields or ("",) for rule in _RULES.get(name, ()))
    return next(filter(None, (rule(column, sheet) for rule in rules)), None)


def counts_from_the_start(values: Iterable[str]) -> bool:
    """Whether numbers are a count, unlike the years of birth cohorts or a database's ids."""
    numbers = filter(None, map(number_in, values))
    return any(int(re.sub(r"\D", "", number)) < _FIRST_NUMBERS for number in numbers)


def is_sum(cell: str) -> bool:
    """Whether a cell heads a row that sums the others, as "Total (95% CI)" does."""
    if len(cell) > 80:
        return False
    words = {word for word in title_key(cell.partition("(")[0]).split() if not word.isdecimal()}
    return bool(words & SUM_WORDS) and words <= SUM_WORDS | SUM_QUALIFIERS and words != {"model"}


def _first_filled(columns: Iterable[list[str]]) -> list[str]:
    return [next(filter(None, row), "") for row in zip(*columns, strict=True)]


def _first_author(cell: str, column: Column) -> str:
    if label := label_in(cell):
        return title_key(label.names[0])
    reference = reference_in(cell)
    authors = reference.authors if reference else ()
    if "source" in column.fields and not reference:
        authors = tuple(authors_in(cell))
    return title_key(surname_of(authors[0])) if authors else ""


def _spread(values: Iterable[str | None], over: Iterable[str | None]) -> dict[str, set[str]]:
    spread = defaultdict(set)
    for value, each in zip(values, over, strict=True):
        if value and each:
            spread[value].add(each)
    return spread


def _would_tie(column: Column, teams: list[str], is_name: Callable[[str], bool]) -> str | None:
    """What the values that are not plainly names would do, if they would tie many teams."""
    spread = {v: own for v, own in _spread(column.cells, teams).items() if not is_name(v)}
    lost = sum(len(own) - 1 for own in spread.values())
    if lost < max(_MANY, len(set(teams) - {""}) / _MANY):
        return None
    widest = max(spread, key=lambda value: len(spread[value]))
    rows = sum(len(spread.get(value, ())) > 1 for value in column.values)
    return f"it would tie {rows:,} rows of unrelated authors, by values such as {widest[:60]!r}"


def _classes(column: Column, sheet: Sheet) -> Verdict | None:
    # A lone "hospital" or "survey" may well be who spoke, or where. Among papers it is neither.
    if column.mostly(is_class) and sheet.lists_papers:
        return Verdict("its values are classes, and no names")
    return _flags(column, sheet)


def _flags(column: Column, sheet: Sheet) -> Verdict | None:
    is_wrong = column.mostly(lambda cell: title_key(cell) in ("yes", "no", "true", "false"))
    return Verdict("it holds yes and no") if is_wrong else None


def _references(column: Column, sheet: Sheet) -> Verdict | None:
    may_be = column.fields or _OF_REFERENCES.search(header_key(column.header))
    if may_be and not sheet.having("document") and column.mostly(reference_in):
        return Verdict("it holds full references", "document")
    return None


def _labels(column: Column, sheet: Sheet) -> Verdict | None:
    """A column such as `studlab`, if it is the first of labels and they are the rows' own."""
    if any(each.mostly(label_in) for each in sheet.having("source", "document", *STUDY_FIELDS)):
        return None
    if not column.mostly(label_in):
        return None
    teams = sheet.teams(column)
    if any(teams):
        own = (_first_author(cell, column) for cell in column.cells)
        fits = 2 * sum(a == b for a, b in zip(own, teams, strict=True) if a) > len(column.values)
    else:
        first = next(each for each in sheet.columns if each.mostly(label_in))
        fits = first is column and not sheet.having("quote", *_WORK_FIELDS, *STUDY_FIELDS)
    return Verdict("it holds authors and years", "studies") if fits else None


def _numbered_studies(column: Column, sheet: Sheet) -> Verdict | None:
    """Numbers are the sheet's own ids of studies, unless they start again in each paper."""
    if not column.is_numbering:
        return None
    numbers, works = list(map(number_in, column.cells)), sheet.works(column)
    teams = _first_filled([sheet.teams(column), works])
    by_number, by_work = _spread(numbers, teams), _spread(works, numbers)
    starting = {team for n, own in by_number.items() if re.fullmatch(r"1\D?", n) for team in own}
    count = len(set(teams) - {""})
    if len(starting) > max(1, count / 2) and any(len(own) > 1 for own in by_work.values()):
        return Verdict("it numbers each paper's experiments", "experiment")
    tied = sum(len(by_number.get(number or "", ())) > 1 for number in numbers)
    if tied >= _MANY - 1 and (len(starting) > count / 2 or 2 * len(by_number) <= count):
        reason = f"its numbers would tie {tied:,} rows of unrelated authors"
        return Verdict(reason, question="rows with one number share a study")
    return None


def _plain_words(column: Column, sheet: Sheet) -> Verdict | None:
    teams = _first_filled([sheet.teams(column), sheet.works(column)])
    reason = _would_tie(column, teams, is_study_name)
    return Verdict(reason, question="rows with one value share a study") if reason else None


def _journals(column: Column, sheet: Sheet) -> Verdict | None:
    """Beside a paper's authors, a "Source" is as often its journal or how it was found."""
    if header_key(column.header) != "source" or not sheet.lists_papers:
        return None
    reason = _would_tie(column, sheet.teams(column), lambda value: False)
    return Verdict(reason, question="it names who made the reports") if reason else None


def _numbered_names(column: Column, sheet: Sheet) -> Verdict | None:
    """A reference's number in one sheet is another paper's in the next."""
    if column.is_numbering and not sheet.having("quote") and sheet.lists_papers:
        return Verdict(
            "it numbers the sheet's papers", "studies" if not any(sheet.teams(column)) else None
        )
    return None


def _counts(column: Column, sheet: Sheet) -> Verdict | None:
    if column.is_own_name or not column.mostly(lambda cell: cell[0].isdecimal()):
        return None
    if any(cell[0].isdecimal() and cells.read_key(cell) not in "01" for cell in column.values):
        return Verdict("it holds counts, and not yes or no")
    if marked := sum(cells.read_key(cell) == "1" for cell in column.values):
        reason = f"its 1s may be counts, and would retract {marked:,} of the rows"
        return Verdict(reason, question="1 means that the report was retracted")
    return None


def _shares(column: Column, sheet: Sheet) -> Verdict | None:
    """A forest plot's weights are shares of a whole, or inverse variances."""
    numbers = [n for cell in column.values if (n := cells.number_of(cell)) is not None]
    if column.is_own_name or not numbers:
        return None
    is_whole = len(numbers) > 2 and abs(sum(numbers) - 1) < 0.02
    in_per_cent = "%" in column.header or (sheet.lists_papers and "%" in column.values[0])
    if is_whole or in_per_cent or max(numbers) > 1:
        return Verdict("it holds a study's weight or a measure, and no strength from 0 to 1")
    return None


def _no_dates(column: Column, sheet: Sheet) -> Verdict | None:
    def is_other(cell: str) -> bool:
        return is_class(cell) or bool(re.fullmatch(r"[YNyn]|-?\d{1,2}(?:[.,]\d+)?", cell))

    is_wrong = column.mostly(is_other) and not any(
        re.search(r"\b(?:19|20)\d\d\b", v) for v in column.values
    )
    return Verdict("it holds no dates") if is_wrong else None


def _no_kinds_of_source(column: Column, sheet: Sheet) -> Verdict | None:
    is_wrong = any(map(is_class, column.values)) and not column.mostly(cells.is_source_kind)
    return Verdict("it holds kinds of publication") if is_wrong else None


def _no_quotes(column: Column, sheet: Sheet) -> Verdict | None:
    return None if sheet.having("quote") else Verdict("the table has no quotes to have offsets")


def _no_numbers(column: Column, sheet: Sheet) -> Verdict | None:
    is_borne_out = sheet.lists_papers and column.is_numbering
    return None if is_borne_out else Verdict("it numbers no paper's experiments")


_OF_STUDIES = (_classes, _references, _numbered_studies, _plain_words)
# The tests of each field, in order. Those of "" are for a column whose header suggests nothing.
_RULES: dict[str, Sequence[Callable[[Column, Sheet], Verdict | None]]] = {
    "": (_references, _labels),
    "context": _OF_STUDIES,
    "studies": _OF_STUDIES,
    "experiment": (_no_numbers,),
    "source": (_classes, _references, _numbered_names, _journals),
    "document": (_classes, _numbered_names),
    "derived_from": (_flags,),
    "retracted": (_counts,),
    "strength": (_shares,),
    "date": (_no_dates,),
    "source_kind": (_no_kinds_of_source,),
    "start": (_no_quotes,),
    "end": (_no_quotes,),
}
