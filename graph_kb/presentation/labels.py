"""How records, identifiers and origins are named to a reader."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Protocol, TypeVar

from graph_kb.model.content import Algorithm, Claim, Document, Evidence, Notice, Source
from graph_kb.model.datasets import Dataset
from graph_kb.model.records import Record
from graph_kb.model.verdict import Standing
from graph_kb.text.phrases import clipped
from graph_kb.text.studies import is_confirmation

_HASHED = re.compile(r"[0-9a-f]{16}$")
_PREFIXED = re.compile(r"([a-z]+):(?!//)(\S.*)")
_TURN_LENGTH = 80
_LONGEST_CODE = 4
_CONFIRMED = "an origin that a curator confirmed"
# The types whose names are not what a reader would call them.
_NOUNS = {
    "amend": "amendment",
    "confirm": "confirmation",
    "dataset": "data set",
    "distinct": "ruling of distinct",
    "policy": "change of policy",
    "redact": "redaction",
    "reinstate": "reinstatement",
    "retract": "retraction",
    "same_origin": "merge",
    "succession": "edit",
    "transition": "change of status",
}
# Not "echo": a team's second trial adds no line, and repeats nothing.
_STANDINGS: dict[str, str] = {Standing.SHARED_ORIGIN: "same line", Standing.AI_OUTPUT: "AI output"}
_SCHEME_NAMES = {
    "doi": "DOI",
    "pmid": "PMID",
    "pmcid": "PMCID",
    "arxiv": "arXiv id",
    "url": "address",
}


class _Origin(Protocol):
    @property
    def kind(self) -> str: ...


_T = TypeVar("_T", bound=_Origin)


def studies_first(origins: Iterable[_T]) -> list[_T]:
    """One study or context explains why reports share authors, so it is named before them."""
    return sorted(origins, key=lambda origin: origin.kind not in ("study", "context"))


def is_hashed(id: str) -> bool:
    """Whether an id is a digest, which tells a reader nothing."""
    return bool(_HASHED.search(id))


def label_of(record: Record) -> str:
    """What a person would call a record."""
    match record:
        case Source():
            return record.name or _unnamed(record.id, record.identifiers, "An unnamed source")
        case Document() if record.turn_of and record.text and not record.title:
            return quoted(record.text, _TURN_LENGTH)
        case Document():
            known_by = (*record.identifiers, *filter(None, [record.uri]))
            return record.title or _unnamed(record.id, known_by, "An untitled document")
        case Evidence():
            return record.quote or record.text or _unnamed(record.id, (), "An unnamed report")
        case Claim():
            return record.text
        case Notice():
            return f"{record.kind.capitalize()} of {record.title or record.identifiers[0]}"
        case Algorithm():
            return f"{record.name} {record.version}"
        case Dataset() if record.name:
            return record.name
    return noun_for(record.type).capitalize()


def _unnamed(id: str, identifiers: Sequence[str], otherwise: str) -> str:
    """A record with no name goes by the id that a person chose for it, or by an identifier."""
    return next(iter(identifiers), otherwise) if is_hashed(id) else without_prefix(id)


def without_prefix(name: str) -> str:
    """An id or a study as a reader knows it: "He1999" for "result:He1999"."""
    return prefixed[2] if (prefixed := _PREFIXED.fullmatch(name)) else name


def as_given(record: Record) -> str:
    """A record in a message to its writer: by the id that they gave it, or else by its label."""
    return quoted(label_of(record), 70) if is_hashed(record.id) else repr(record.id)


def noun_for(type: str, *, plural: bool = False) -> str:
    """What a reader calls a type of record, such as "amendment" for `amend`."""
    noun = "piece of evidence" if type == "evidence" else _NOUNS.get(type, type)
    head, of, rest = noun.partition(" of ")
    return f"{head}s{of}{rest}" if plural else noun


def study_name(name: str) -> str:
    """A study or a context as a label. A code such as "S3" is told what it is."""
    if is_confirmation(name):
        return _CONFIRMED.capitalize()
    name = without_prefix(name)
    return f"Study {name}" if len(name) <= _LONGEST_CODE else name


def shown_value(value: str) -> str:
    """A study, a context or an identifier as a value: as written, unless it is a study's code."""
    return study_name(value) if is_confirmation(value) or value.startswith("study:") else value


def study_in_words(kind: str, name: str) -> str:
    """A study or a context inside a sentence, such as "the study S4" for "study:S4"."""
    if is_confirmation(name):
        return _CONFIRMED
    prefixed = _PREFIXED.fullmatch(name)
    return f"the {prefixed[1]} {prefixed[2]}" if prefixed else f"the {kind} {name}"


def identifier_in_words(identifier: str) -> str:
    """Such as "the DOI 10.1000/xyz"."""
    scheme, _, value = identifier.partition(":")
    name = _SCHEME_NAMES.get(scheme)
    return f"the {name} {value}" if name else f"the identifier {identifier}"


def given_date(time: datetime) -> str:
    """A date from a record, no more precise than it can have been given.

    A year or a month is stored as its first instant, so the first of a month is shown as that
    month, and 1 January as its year. That may say less than was given, but never more.
    """
    day = time.date().isoformat()
    is_midnight = not (time.hour or time.minute or time.second or time.microsecond)
    return day.removesuffix("-01").removesuffix("-01") if is_midnight and time.day == 1 else day


def on_date(time: datetime) -> str:
    """Such as "on 2021-03-04" or "in 2021"."""
    date = given_date(time)
    return f"{'on' if date.count('-') == 2 else 'in'} {date}"


def moment(time: datetime) -> str:
    """A date, with its hour and minute if it has them."""
    has_clock = time.hour or time.minute
    return f"{time:%Y-%m-%d %H:%M} UTC" if has_clock else given_date(time)


def quoted(text: str, longest: int = 120) -> str:
    """The text on one line in quotation marks, cut to about `longest` characters."""
    return f"“{clipped(text, longest + 1)}”"


def attribute_label(name: str) -> str:
    """What a reader calls an attribute. Only the one that an import adds needs other words."""
    return "Row in its sheet" if name == "row_key" else name


def words(name: str) -> str:
    """A constant's name, such as a standing or a state, as a person would say it."""
    return _STANDINGS.get(name) or name.lower().replace("_", " ")
