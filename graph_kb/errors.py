"""The errors that callers handle, and the checks of arguments that raise them.

Each message names the cause and the fix.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from types import MappingProxyType

from graph_kb.model.findings import MAX_FINDINGS, Finding, Report
from graph_kb.model.records import suggest
from graph_kb.model.scalars import parse_time


class GraphKBError(Exception):
    """The base of every error that graph-kb raises on purpose."""


class InputError(GraphKBError):
    """An argument is wrong, or a file cannot be read.

    For an import, `files` names every file that cannot be read, each with the reason.
    """

    files: Mapping[str, str] = MappingProxyType({})


class NotFoundError(InputError):
    """No record of the wanted type has this id."""

    def __init__(self, id: str, wanted: str = "record", hint: str | None = None) -> None:
        # What has no prefix such as "claim:" may be a title or some words, and not an id.
        fits = "has the id" if hint or re.fullmatch(r"[a-z]+:\S+", str(id)) else "matches"
        hint = hint or "check the spelling and the capitals, or search for its words"
        super().__init__(f"No {wanted} {fits} {id!r}; {hint}.")
        self.id = id


class ColumnsError(InputError):
    """A table lacks a column that it needs, or has one whose meaning is in doubt.

    `columns` has its headers, each with an example. For a doubt, `answers` has the field and the
    column to map if the header means what it seems to, and then those to map if it does not.
    """

    def __init__(
        self,
        message: str,
        columns: Mapping[str, str] | None = None,
        answers: Sequence[tuple[str, str]] = (),
    ) -> None:
        super().__init__(message)
        self.columns, self.answers = columns or {}, answers


class RefusedError(GraphKBError):
    """A batch broke a rule, and nothing was written."""

    def __init__(self, report: Report) -> None:
        errors = [str(finding) for finding in report.findings if finding.severity == "error"]
        super().__init__("\n".join(["Refused; nothing was written.", *errors]))
        self.report = report


class StoreError(GraphKBError):
    """The store cannot be opened, reached, read or written."""


class BusyError(StoreError):
    """The write lock was not free in time, and nothing was written. Trying again is safe."""


def refusal(findings: Sequence[Finding], revision: int) -> RefusedError:
    """The error for findings that were made outside a batch's validation."""
    first = tuple(findings[:MAX_FINDINGS])
    return RefusedError(Report(False, revision, findings=first, total_findings=len(findings)))


def check_choice(given: object, known: Collection[str], what: str) -> None:
    """Refuse an argument that is not among the known words, and suggest the nearest."""
    if not isinstance(given, str) or given not in known:
        raise InputError(f"{given!r} is not {what}; {suggest(str(given), known)}")


def check_text(**arguments: object) -> None:
    """Refuse an argument that should be text, and is not."""
    for name, given in arguments.items():
        if not isinstance(given, str):
            raise InputError(f"`{name}` takes text, and was given {type(given).__name__}.")


def check_not_negative(given: int | None, what: str) -> None:
    """Refuse a negative argument. `what` names it, as in "A limit"."""
    if given is not None and given < 0:
        raise InputError(f"{what} of {given} is negative; give 0 or more.")


def read_time(given: datetime | str) -> datetime:
    """An argument as a time, or an `InputError` that says how to write one."""
    try:
        return parse_time(given)
    except ValueError as error:
        raise InputError(f"{given!r} {error}.") from None
