"""The engine's messages as a person reads them, and what a write added, in words.

A message marks a field or a command with backticks. Where the next command needs a record's id,
the message names the record and then gives `with_id`, which a page leaves out.
"""

import re
from collections.abc import Mapping, Sequence

from graph_kb.model.findings import Finding
from graph_kb.model.new_ids import is_chosen
from graph_kb.presentation.labels import noun_for, quoted
from graph_kb.text.phrases import counted

# Quoted text is the user's own, and is matched only so that it is passed over.
_MARKED = re.compile(
    r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|“[^”]*”)"""
    r"|`(?P<literal>[^`]+)`|(?P<id> \(id \S+\))|(?P<unknown>the id '\S*[0-9a-f]{16}')"
)
_FIRST = ("document", "claim", "evidence", "source", "citation")
_BOOKKEEPING = ("dataset", "row", "algorithm", "transfer")


def with_id(name: str, id: str) -> str:
    """A record's name in a message, with the id that a command needs to act on it."""
    return f"{name} (id {id})"


def readable(message: str, *, ids: bool = False) -> str:
    """A message with quotation marks for its backticks. `ids` keeps those that commands need."""

    def replace(match: re.Match[str]) -> str:
        if match["literal"]:
            return f"“{match['literal']}”"
        if ids:
            return match[0]
        return "" if match["id"] else "that id" if match["unknown"] else match[0]

    return _MARKED.sub(replace, message)


def finding_line(finding: Finding) -> str:
    """A refusal or a warning for a terminal: its place, its cause, and last an id that was chosen.

    An id that the engine made up for a record that it did not store would tell a reader nothing.
    """
    is_known = finding.record and is_chosen(finding.record)
    return _line(finding.location, finding.message, finding.record if is_known else None)


def stored_finding_line(finding: Finding, name: str | None = None) -> str:
    """A finding on a stored record, for a terminal. The id and the code to look up come last."""
    place = ": ".join(filter(None, (finding.location, name and quoted(name, 70))))
    return f"{_line(place, finding.message, finding.record)} [{finding.code}]"


def _line(place: str | None, message: str, id: str | None) -> str:
    said = ": ".join(filter(None, (place, readable(message, ids=True))))
    return with_id(said, id) if id and repr(id) not in message else said


def added_in_words(added: Mapping[str, int]) -> str:
    """Such as "200 documents and 1 claim", from the number of new records of each type."""
    types = dict.fromkeys(t for t in (*_FIRST, *added) if t in added and t not in _BOOKKEEPING)
    parts = [counted(added[type], noun_for(type), noun_for(type, plural=True)) for type in types]
    if not parts:
        return "only notes on where the records came from" if added else "nothing new"
    return listed(parts)


def listed(parts: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def first_few(parts: Sequence[str], most: int, separator: str = ", ") -> str:
    """Such as "a, b and 3 more"."""
    rest = f" and {len(parts) - most:,} more" if len(parts) > most else ""
    return separator.join(parts[:most]) + rest
