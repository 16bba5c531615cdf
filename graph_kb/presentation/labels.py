"""How records, identifiers and origins are named to a reader."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Protocol, TypeVar

from graph_kb.model.content import Claim, Document, Evidence, Notice, Source
from graph_kb.model.records import Record
from graph_kb.text.phrases import clipped

_HASHED = re.compile(r"[0-9a-f]{16}$")
_TURN_LENGTH = 80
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
            return record.name or record.id
        case Document() if record.turn_of and record.text and not record.title:
            return quoted(record.text, _TURN_LENGTH)
        case Document():
            return record.title or record.id
        case Evidence():
            return record.quote or record.text or record.id
        case Claim():
            return record.text
        case Notice():
            return f"{record.kind.capitalize()} of {record.title or record.identifiers[0]}"
    return f"{record.name} {record.version}" if record.type == "algorithm" else record.id


def identifier_in_words(identifier: str) -> str:
    """Such as "the DOI 10.1000/xyz"."""
    scheme, _, value = identifier.partition(":")
    name = _SCHEME_NAMES.get(scheme)
    return f"the {name} {value}" if name else f"the identifier {identifier}"


def moment(time: datetime) -> str:
    """A date, with its hour and minute if it has them."""
    has_clock = time.hour or time.minute
    return f"{time:%Y-%m-%d %H:%M} UTC" if has_clock else time.date().isoformat()


def quoted(text: str, longest: int = 120) -> str:
    """The text on one line in quotation marks, cut to about `longest` characters."""
    return f"“{clipped(text, longest + 1)}”"
