"""Finds what was changed, added or deleted behind the engine's back."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from graph_kb.control.progress import Progress
from graph_kb.counting.keys import IDENTIFIED_TYPES, fingerprints_of, lookup_keys
from graph_kb.errors import InputError
from graph_kb.integrity.hashes import breaks_in_chain, is_intact, record_in
from graph_kb.integrity.reading import between_redactions, headers, newest
from graph_kb.integrity.replay import Replay
from graph_kb.model.findings import Finding
from graph_kb.model.graph import COUNTED_EDGES, Edge, edges_of
from graph_kb.model.log import GENESIS_HASH, Entry, Revision
from graph_kb.model.records import Record
from graph_kb.model.verdict import Verdict, VerdictVersion
from graph_kb.store.protocol import Store, View
from graph_kb.store.rows import DamagedError, chunks, known_fields
from graph_kb.writing.rules.cycles import check_circular_support, check_derivation_cycles

_ANY_REVISION = (-(2**63), 2**63 - 1)

# A claim's wording bears on these, so they cannot be worked out again once it is erased.
_FROM_WORDING = ("effective_kind", "stale_at", "authoritative_until")


@dataclass(frozen=True, slots=True)
class Verification:
    """The store is `sound` when nothing was found. `head` is its newest revision's hash."""

    sound: bool
    revision: int
    head: str
    records: int
    # Rules and verdicts were checked up to this revision. Damage can stop that short.
    replayed: int
    # The revision that has the hash that was asked for.
    anchor: int | None
    findings: Sequence[Finding]


class _Row(NamedTuple):
    """A stored record's place and digest. `record` is None when it can no longer be read."""

    place: tuple[int, int]
    digest: bytes
    record: Record | None
    erased: bool


def verify(store: Store, head: str | None, progress: Progress, *, history: bool) -> Verification:
    if head is not None and not re.fullmatch("[0-9a-f]{64}", head := head.strip().lower()):
        raise InputError(
            "A head hash is 64 hexadecimal digits; give it whole, as verify prints it."
        )
    return between_redactions(
        store, lambda numbers: _Audit(store, numbers, progress).run(head, history)
    )


class _Audit:
    def __init__(self, store: Store, numbers: Sequence[int], progress: Progress) -> None:
        self._store = store
        self._numbers = numbers
        self._last = max(numbers, default=0)
        self._progress = progress
        self._findings: list[Finding] = []
        # Findings on what claims a later revision. They stand unless that has since been written.
        self._late: list[tuple[int, Finding]] = []
        self._revisions: list[tuple[Revision, list[_Row]]] = []
        self._lost: set[str] = set()

    def _note(self, code: str, message: str, id: str | None = None, revision: int = 0) -> None:
        if revision > self._last:
            self._late.append((revision, Finding(code, message, id)))
        else:
            self._findings.append(Finding(code, message, id))

    def run(self, wanted: str | None, history: bool) -> Verification:
        was_staging = self._store.log.is_staging()
        self._check_chain(self._read_rows())
        self._check_edges()
        replayed = self._check_rules_and_cache(history)
        # A cache that awaits its rebuild is never read, and may be half written.
        unread = () if self._store.is_current() else ("VERDICT_MISMATCH",)
        self._findings += (each for each in self._store.log.faults() if each.code not in unread)
        # Staged rows are seen by no reader, and will be published or deleted.
        if not (was_staging or self._store.log.is_staging()):
            written = newest(self._store.log)
            self._findings += [finding for number, finding in self._late if number > written]
        hashes = {GENESIS_HASH: 0} | {each.hash: each.number for each, _ in self._revisions}
        if wanted is not None and wanted not in hashes:
            message = "No revision has that hash: the log was rewritten or cut, or is another."
            self._note("HEAD_NOT_FOUND", message)
        return Verification(
            sound=not self._findings,
            revision=self._last,
            head=self._revisions[-1][0].hash if self._revisions else GENESIS_HASH,
            records=sum(len(rows) for _, rows in self._revisions),
            replayed=replayed,
            anchor=hashes.get(wanted or ""),
            findings=tuple(dict.fromkeys(self._findings)),
        )

    def _read_rows(self) -> dict[str, _Row]:
        rows: dict[str, _Row] = {}
        for row in self._store.log.scan_records():
            if len(rows) % 5000 == 0:
                self._progress("Hashing", len(rows), None)
            if row.id in rows:
                self._note("RECORD_ADDED", "A second record has this id.", row.id)
                continue
            record = record_in(row)
            if record is None or not is_intact(row):
                known, message = known_fields(row.fields), "Its fields do not match its digest."
                if known and (strays := sorted(row.fields.keys() - known.keys())):
                    message = (
                        f"It has {', '.join(map(repr, strays))}, which the engine never wrote."
                    )
                self._note("RECORD_CHANGED", message, row.id)
                record = record_in(row._replace(fields=known))
            rows[row.id] = _Row((row.revision, row.position), row.digest, record, row.salt is None)
        return rows

    def _check_chain(self, unlisted: dict[str, _Row]) -> None:
        before = None
        for revision, manifest in headers(self._store.log, self._numbers):
            number, rows = revision.number, []
            for position, id in enumerate(manifest):
                row = unlisted.pop(id, None)
                if row is None or row.record is None:
                    self._lost.add(id)
                if row is None:
                    self._note("RECORD_DELETED", f"Revision {number} added it, and it is gone.", id)
                    continue
                if row.place != (number, position):
                    self._note(
                        "RECORD_CHANGED", f"It was moved from its place in revision {number}.", id
                    )
                rows.append(row)
            digests = [row.digest for row in rows] if len(rows) == len(manifest) else None
            for problem in breaks_in_chain(revision, before, digests):
                self._note("REVISION_CHANGED", problem)
            self._revisions.append((revision, rows))
            before = revision
        gaps = list(self._gaps())
        for gap in gaps:
            which = f"{gap[0]} to {gap[-1]} are" if gap[1:] else f"{gap[0]} is"
            self._note("REVISION_LOST", f"Revision {which} missing, or cannot be read.")
        for id, row in unlisted.items():
            self._lost.add(id)
            if not any(row.place[0] in gap for gap in gaps):
                self._note("RECORD_ADDED", "No revision added it.", id, row.place[0])

    def _gaps(self) -> Iterator[range]:
        read = [revision.number for revision, _ in self._revisions]
        for before, after in zip([0, *read], [*read, self._last + 1], strict=True):
            if after > before + 1:
                yield range(before + 1, after)

    def _check_edges(self) -> None:
        self._progress("Comparing edges", 0, None)
        stored = Counter(self._store.log.scan_edges())
        lineage = ("DERIVED_FROM", "RELIES_ON", *COUNTED_EDGES)
        resting = [edge for edge in stored if edge.type in lineage]
        for revision, rows in self._revisions:
            for row in rows:
                for edge in edges_of(row.record, revision.number) if row.record else ():
                    if stored[edge]:
                        stored[edge] -= 1
                    else:
                        message = f"It states the edge {_spelled(edge)}, which is gone."
                        self._note("EDGE_DELETED", message, edge.via)
        added = [edge for edge, count in stored.items() if count and edge.via not in self._lost]
        for edge in sorted(added, key=str):
            message = f"No record states the edge {_spelled(edge)}."
            self._note("EDGE_ADDED", message, edge.source, edge.revision)
        # The cycle rules blame the edges of one revision, so the added ones get their own.
        renumbered = {edge: edge._replace(revision=-1, via=edge.source) for edge in added}
        resting = [renumbered.get(edge, edge) for edge in resting]
        cycles = list(check_derivation_cycles([e for e in resting if e.type == lineage[0]], -1))
        self._findings += cycles or check_circular_support(resting, -1)

    def _stored_verdicts(self) -> "VerdictAudit | None":
        try:
            versions = self._store.log.verdict_changes(*_ANY_REVISION)
        except DamagedError:
            self._note("VERDICT_MISMATCH", "A stored verdict cannot be read.")
            return None
        for claim, number, _ in (v for v in versions if v.revision > self._last):
            self._note("VERDICT_MISMATCH", "No revision wrote its verdict.", claim, number)
        return VerdictAudit(versions)

    def _check_rules_and_cache(self, history: bool) -> int:
        # An earlier release's cache is never read, so it needs no check.
        replay, has_cache = Replay(self._store.view(0)), self._store.is_current()
        verdicts = self._stored_verdicts() if has_cache else None
        for revision, rows in self._revisions:
            if not replay.assessable or revision.number != replay.view.revision + 1:
                break
            self._progress("Replaying", revision.number - 1, self._last)
            records = [row.record for row in rows if row.record]
            erased = [row.record.id for row in rows if row.record and row.erased]
            place = f"revision {revision.number}"
            errors = replay.advance(revision, records, erased)
            self._findings += [replace(error, location=place) for error in errors]
            is_last = revision.number == self._last
            if verdicts and replay.assessable and (history or is_last):
                verdicts.compare(replay, everything=is_last)
        # A redaction that was not reached would have accounted for some of these.
        if replay.view.revision == self._last:
            self._findings += replay.wrong_erasures()
            # A record that was changed explains its own index rows.
            if has_cache and not self._findings:
                stored = self._store.view(self._last)
                self._findings += index_faults(stored, replay.view.new_entries.values())
            self._findings += verdicts.findings() if verdicts else ()
        return replay.view.revision


def _spelled(edge: Edge) -> str:
    return f"{edge.source!r} -{edge.type}-> {edge.target!r}"


def index_faults(stored: View, entries: Iterable[Entry]) -> Iterator[Finding]:
    """Compare what a store has filed with what these entries, read from its log, call for."""
    entries = list(entries)
    for id in sorted(_unfiled(stored, entries)):
        yield Finding("INDEX_MISMATCH", "It is not filed under all its look-up keys.", id)
    for page in chunks((entry for entry in entries if entry.record.type in IDENTIFIED_TYPES), 500):
        ids = [entry.record.id for entry in page]
        wanted = fingerprints_of(entry.record for entry in page if not entry.erased)
        found = stored.fingerprints(ids)
        for id in ids:
            if wanted.get(id) != found.get(id):
                yield Finding("INDEX_MISMATCH", "Its stored fingerprint is not its text's.", id)


def _unfiled(stored: View, entries: Collection[Entry]) -> set[str]:
    """The ids of the entries that the store has not filed under all their keys."""
    wanted: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        for key in () if entry.erased else lookup_keys(entry.record):
            wanted[key].append(entry.record.id)
    unfiled: set[str] = set()
    for keys in chunks(wanted):
        filed = stored.records_by_key(keys)
        for key in keys:
            unfiled |= set(wanted[key]).difference(filed.get(key, ()))
    return unfiled


class VerdictAudit:
    """Holds the stored versions, in order of revision, and notes each that a replay contradicts."""

    def __init__(self, versions: Iterable[VerdictVersion]) -> None:
        self._coming = deque(versions)
        self._stored: dict[str, Verdict] = {}
        self._wrong: dict[str, str] = {}

    def compare(self, replay: Replay, *, everything: bool) -> None:
        """Check the replay's latest revision: what it reached and what it wrote, or everything."""
        view = replay.view
        verdicts = replay.assess(view.ids(["claim"])) if everything else replay.recount()
        written = set()
        while self._coming and self._coming[0].revision <= view.revision:
            claim, _, self._stored[claim] = self._coming.popleft()
            if claim in view.new_entries and view.new_entries[claim].record.type == "claim":
                written.add(claim)
            else:
                self._wrong[claim] = (
                    f"At revision {view.revision} it has a verdict, but is no claim."
                )
        # Their earlier verdicts were reached with text that is now gone.
        for claim in replay.reached_by_redaction(written):
            self._wrong.pop(claim, None)
        for claim, fresh in (verdicts | replay.assess(written - verdicts.keys())).items():
            stored = self._stored.get(claim)
            if stored != fresh and (
                how := _difference(stored, fresh, view.new_entries[claim].erased)
            ):
                self._wrong.setdefault(claim, f"At revision {view.revision}, {how}.")

    def findings(self) -> Iterator[Finding]:
        for claim, message in sorted(self._wrong.items()):
            yield Finding("VERDICT_MISMATCH", message, claim)


def _difference(stored: Verdict | None, fresh: Verdict, erased: bool) -> str:
    if stored is None:
        return "it has no stored verdict"
    old, new = stored.to_columns(), fresh.to_columns()
    return "; ".join(
        f"`{name}` is stored as {old[name]}, and the records give {new[name]}"
        for name in new
        if old[name] != new[name] and not (erased and name in _FROM_WORDING)
    )
