"""The first look at a batch: which items are records, and which of them are new."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

from graph_kb.model.actions import Redact, Reinstate, Retract, Transfer
from graph_kb.model.actors import Actor
from graph_kb.model.content import (
    ALGORITHM_PREFIX,
    AUTO_PREFIX,
    EXPORTED_PREFIX,
    Citation,
    Reference,
)
from graph_kb.model.digests import canonical_json
from graph_kb.model.erasure import split_free_text
from graph_kb.model.findings import Finding, Findings
from graph_kb.model.inherited import unexported
from graph_kb.model.log import Entry
from graph_kb.model.records import (
    RECORD_CLASSES,
    InvalidRecordError,
    Located,
    Record,
    parse_record,
    to_fields,
)
from graph_kb.model.scalars import MAX_ID_BYTES, normal_id
from graph_kb.store.protocol import View
from graph_kb.writing.rules.roles import check_role

_RECORD_CLASSES = frozenset(RECORD_CLASSES.values())
_CHUNK = 20_000


# A reader passes on what it could not read as a finding, so that one report lists everything.
Item: TypeAlias = Record | Mapping[str, Any] | Located | Finding


class Intake:
    """The distinct, well-formed records of a batch, in order, and the findings so far."""

    def __init__(self, items: Iterable[Item], actor: Actor, *, all_findings: bool = False) -> None:
        self.records: dict[str, Record] = {}
        self.unreadable: set[str] = set()
        self.findings = Findings(keep_all=all_findings)
        self.unchanged = 0
        self._actor = actor
        self._places: dict[str, tuple[str, int | None]] = {}
        # The entries that an import has just read from the store, and submits as they are.
        self._stored: dict[str, Entry] = {}
        self.extend(items)

    def extend(self, items: Iterable[Item]) -> None:
        for number, item in enumerate(items, 1):
            if isinstance(item, Finding):
                self.report([item])
            elif isinstance(item, Located) and isinstance(entry := item.value, Entry):
                self._stored[entry.record.id] = entry
                self._take(entry.record, item.file, item.line)
            elif isinstance(item, Located):
                self._take(item.value, item.file, item.line)
            else:
                self._take(item, "item", number)

    def report(self, findings: Iterable[Finding]) -> None:
        """Add findings, each with the file and line of its record."""
        for finding in findings:
            if finding.location is None and finding.record in self._places:
                finding = replace(finding, location=_spell(*self._places[finding.record]))
            self.findings.add(finding)

    def _take(self, value: Any, file: str, line: int | None) -> None:
        try:
            record: Record = value if type(value) in _RECORD_CLASSES else parse_record(value)
            if record.id.startswith((AUTO_PREFIX, ALGORITHM_PREFIX)):
                prefix = record.id.partition(":")[0]
                raise InvalidRecordError([f"ids that begin `{prefix}:` are reserved; use another"])
            if record.type == "algorithm":
                raise InvalidRecordError(["an algorithm is made on first use; leave this one out"])
        except InvalidRecordError as error:
            id = _id_of(value)
            self.unreadable.update([id] if id else [])
            place = _spell(file, line)
            self.report(Finding("INVALID_RECORD", _sentence(p), id, place) for p in error.problems)
            return
        earlier = self.records.setdefault(record.id, record)
        if earlier is record:
            self._places.setdefault(record.id, (file, line))
            if refusal := check_role(record, self._actor):
                self.report([refusal])
        elif fields := _differences(to_fields(earlier), to_fields(record)):
            first = _spell(*self._places[record.id])
            message = f"{first} has this id too, and differs in {fields}; give one another id."
            self.report([Finding("IDENTITY_CONFLICT", message, record.id, _spell(file, line))])

    def drop_stored(self, view: View) -> None:
        """Keep only the new records. A stored id must come with the same content."""
        if not view.revision:
            return
        self._drop_exported(view)
        ids = list(self.records)
        for start in range(0, len(ids), _CHUNK):
            chunk = ids[start : start + _CHUNK]
            read = view.entries([id for id in chunk if id not in self._stored])
            for id in chunk:
                if stored := self._stored.get(id) or read.get(id):
                    self._compare(stored, self.records.pop(id))

    def _drop_exported(self, view: View) -> None:
        """Leave out what an export wrote about records that this store has in the original."""
        originals = {
            id: record.target
            if isinstance(record, Transfer | Redact) and unexported(id) == id
            else id.removeprefix(EXPORTED_PREFIX)
            for id, record in self.records.items()
            if id.startswith(EXPORTED_PREFIX)
        }
        stored = view.entries(set(originals.values())) if originals else {}
        known = {id: original for id, original in originals.items() if original in stored}
        for id, record in list(self.records.items()) if known else ():
            if id in known:
                del self.records[id]
                self.unchanged += 1
            elif isinstance(record, Retract | Reinstate | Redact) and record.target in known:
                self.records[id] = replace(record, target=known[record.target])

    def _compare(self, stored: Entry, record: Record) -> None:
        is_same = stored.record is record and not stored.erased
        if is_same or (stored.record == record and not record.attributes):
            self.unchanged += 1
            return
        old, new = to_fields(stored.record), to_fields(record)
        if stored.erased:
            old, new = split_free_text(old)[0], split_free_text(new)[0]
        if fields := _differences(old, new):
            message = (
                f"The stored record with this id differs in {fields}. Records never change: "
                "use a new id, or amend or retract the stored one."
            )
            self.report([Finding("IDENTITY_CONFLICT", message, record.id)])
            return
        self.unchanged += 1
        if stored.erased:
            message = "It was redacted, and its text is not stored again."
            self.report([Finding("REDACTED", message, record.id, severity="warning")])


def _differences(one: Mapping[str, Any], other: Mapping[str, Any]) -> str:
    # Compared as JSON, since Python holds True and 1 to be equal.
    names = sorted(one.keys() | other.keys()) if one["type"] == other["type"] else ["type"]
    differing = (n for n in names if canonical_json(one.get(n)) != canonical_json(other.get(n)))
    return ", ".join(f"`{name}`" for name in differing)


def _id_of(value: object) -> str | None:
    id = value.get("id") if isinstance(value, Mapping) else getattr(value, "id", None)
    if not isinstance(id, str):
        return _derived_id(value) if id is None else None
    return normal_id(id[:MAX_ID_BYTES].encode(errors="replace").decode())


def _derived_id(value: object) -> str | None:
    """The id that a link would get, unless what it links is itself malformed."""
    with suppress(ValueError):
        match value:
            case {"type": "citation", "evidence": evidence, "claim": claim, "stance": stance}:
                return Citation(evidence=evidence, claim=claim, stance=stance).id
            case {"type": "reference", "citing": citing, "cited": cited}:
                return Reference(citing=citing, cited=cited).id
    return None


def _spell(file: str, line: int | None) -> str:
    return file if line is None else f"{file}:{line}"


def _sentence(problem: str) -> str:
    problem = problem.encode(errors="replace").decode()
    return problem[0].upper() + problem[1:] + ("" if problem.endswith("?") else ".")
