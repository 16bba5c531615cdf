"""Compares a data set with its last import, to find the rows added, changed and gone."""

from graph_kb.files.formats.contents import READER_VERSION
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.resolved_rows import ResolvedRow
from graph_kb.files.matching.sync.citations import RowCitations
from graph_kb.files.matching.sync.forms import RowForm, folded, label_of
from graph_kb.files.matching.sync.marks import RetractionMarks, subject_of
from graph_kb.files.matching.sync.ownership import (
    DatasetChoice,
    find_dataset,
    how_to_edit,
    other_holders,
)
from graph_kb.files.matching.sync.records import DatasetRecords
from graph_kb.files.matching.sync.row_changes import RowChanges
from graph_kb.files.matching.sync.stored_rows import checksum_of
from graph_kb.files.matching.sync.writer import DatasetWriter
from graph_kb.files.report import DatasetChanges
from graph_kb.model.actions import Amend
from graph_kb.model.content import Reference
from graph_kb.model.findings import excerpt
from graph_kb.model.imported import dataset_of
from graph_kb.model.log import Entry


class DatasetComparison:
    """A data set's rows, compared with the records that its last import stored.

    Creating it adds the rows' new records to the import.
    """

    def __init__(
        self,
        context: ImportContext,
        name: str,
        rows: list[ResolvedRow],
        choice: DatasetChoice,
        records: DatasetRecords | None,
    ) -> None:
        self._context, self.name, self._choice = context, name, choice
        self._place = rows[0].row.file if rows else name
        self._claims = tuple(dict.fromkeys(resolved.claim for resolved in rows))
        self._records = records or find_dataset(context, name, rows, choice, self._place)
        self.writer = DatasetWriter(context, self._records)
        self.citations = RowCitations(context, self.writer, name, rows)
        self.rows = self.citations.rows
        # The successor of each record that `apply` retires.
        self.retired: dict[str, str] = {}
        self._marks = RetractionMarks(context, self.writer, rows)

    def apply(self, *, is_feed: bool) -> DatasetChanges:
        """With `sync`, retract what is gone, and let each edited row succeed its old form."""
        stale = self._without_accepted(self.writer.stale())
        stale = self._without_past_entries(stale) if is_feed else stale
        edits = self._row_changes(stale)
        pairs = {new.citation.id: old for new, old in edits.pairs.items()} if edits else {}
        stale = self._without_others(stale, {old.citation.id for old in pairs.values()})
        leaving = {entry.record.id for entry in stale}
        gone = [row for row in edits.gone if row.citation.id in leaving] if edits else []
        cleared = self._marks.cleared({subject_of(self.rows[id]): old for id, old in pairs.items()})
        changed = self._changed(stale, pairs, cleared)
        added = sum(id not in self._records.entries and id not in pairs for id in self.rows)
        unchanged = len(self.rows) - added - len(changed)
        changes = DatasetChanges(self.name, added, len(changed), len(gone), unchanged, self._claims)
        reread = self._read_otherwise(edits, changed)
        replaced = {pairs[id].citation.id for id in reread & pairs.keys()}
        is_edited = not reread.issuperset(changed) or any(
            entry.record.id not in replaced and (entry.record.type == "citation" or not reread)
            for entry in stale
        )
        if (is_edited or cleared) and not self._choice.sync:
            self._context.refuse("SYNC_NEEDED", _why_refused(changes, self.name), self._place)
        else:
            successors: set[str] = set()
            if edits:
                ending = leaving | self._context.retracting
                self.retired, successors = edits.write_successions(ending)
            # A succession ends a citation too, and may do so where a curator has reinstated it.
            for id in sorted(leaving - self._reinstated(leaving.intersection(self.retired))):
                self.writer.drop(self._place, id)
            self._marks.clear(cleared)
            self._revive_claims(successors)
        for id in (id for id in changed if id not in reread):
            self._report_change(id, pairs.get(id))
        if reread:
            message = (
                "Rows that nobody edited, but that change because a row they name was edited or "
                f"the sheet is now read differently: {len(reread):,}. This is the first."
            )
            first = next(self.rows[id] for id in changed if id in reread)
            self._context.warn("READ_AGAIN", message, first.row.place)
        for each in self.rows.values() if self._choice.sync else ():
            if each.not_corrected:
                self._context.warn("DOCUMENT_KEPT", each.not_corrected, each.row.place)
        keepers = other_holders(self._context.view, [row.citation for row in gone])
        for row in gone:
            message = f"This row is gone: {row.description}."
            if other := keepers.get(row.citation.id):
                message += f" It still counts, since the data set {other!r} has it too."
            self._context.warn("ROW_GONE", message, self._place, row.citation.id)
        return changes

    def _read_otherwise(self, edits: RowChanges | None, changed: list[str]) -> set[str]:
        """The changed rows that nobody has edited, and that therefore need no sync.

        Checksums of two readers cannot be compared. A row that an older one read must keep its
        claim, stance and words, and still name every origin that it did.
        """
        certain = (
            {new.citation.id: (new, old) for new, old in edits.certain.items()} if edits else {}
        )
        found = set()
        for id in changed:
            new, old = certain.get(id, (None, None))
            reading = self._records.readings.get(old.citation.id if old else id)
            if reading and reading.reader == READER_VERSION:
                is_unedited = reading.checksum == checksum_of(self.rows[id].row, self._records.id)
            elif edits and id in edits.losing_origins:
                is_unedited = False
            elif new and old:
                is_unedited = _gist(new) == _gist(old)
            else:
                is_unedited = id in self._records.entries
            if is_unedited:
                found.add(id)
        return found

    def _row_changes(self, stale: list[Entry]) -> RowChanges | None:
        has_new_rows = not self.rows.keys() <= self._records.entries.keys()
        if not (stale or (has_new_rows and self._records.dropped_rows())):
            return None
        if (view := self._context.view_with_new_records()) is None:
            return None
        ids = {entry.record.id for entry in stale}
        citations = [row for row in self._records.rows if row.id in ids]
        return RowChanges(self._context, view, self.writer, self.citations, citations)

    def _reinstated(self, ids: set[str]) -> set[str]:
        facts = self._context.facts(ids)
        forms = ((id, form) for id in ids for form in (id, *facts.predecessors(id)))
        return {id for id, form in forms if facts.actions_on(form, "reinstate")}

    def _without_accepted(self, stale: list[Entry]) -> list[Entry]:
        """A proposal that a curator has accepted is their decision, and outlives its row."""
        proposals = {e.record.id for e in stale if getattr(e.record, "proposed", False)}
        accepted = self._reinstated(proposals)
        return [entry for entry in stale if entry.record.id not in accepted]

    def _without_past_entries(self, stale: list[Entry]) -> list[Entry]:
        """A feed lists only its latest entries, so what it no longer lists is not withdrawn."""
        documents = (each.document for each in self.rows.values())
        listed = {version for each in documents if each for version in each.versions}
        # A citation is about its evidence, and an amendment about its target.
        about = [getattr(e.record, "evidence", getattr(e.record, "target", "")) for e in stale]
        found = self._context.view.entries(set(about))
        document_of = {id: getattr(entry.record, "document", id) for id, entry in found.items()}
        return [e for e, id in zip(stale, about, strict=True) if document_of.get(id) in listed]

    def _without_others(self, stale: list[Entry], edited: set[str]) -> list[Entry]:
        """Other people's rows are retracted only by a curator who names the data set."""
        context, records = self._context, self._records
        is_curator = context.actor.is_at_least("curator")
        if is_curator and self._choice.named:
            return stale
        writers = {
            entry.record.id: (records.first_forms[entry.record.id] if is_curator else entry).actor
            for entry in stale
        }
        others = {id: w.name for id, w in writers.items() if not w.is_same_as(context.actor)}
        rows = [row.id for row in records.rows if row.id in others]
        if rows:
            how = how_to_edit(context, records, self.name)
            whose = (
                f"rows of the data set {self.name!r} that {others[rows[0]]} wrote: {len(rows):,}"
            )
            if edited.isdisjoint(rows) and records.belongs_to(context.actor):
                message = f"It lacks {whose}. They stay; to retract them, {how}."
                context.warn("OTHERS_ROWS", message, self._place)
            else:
                message = (
                    f"It changes or lacks {whose}. To edit those, {how}. If this is another "
                    "data set, give it another name with --dataset NAME."
                )
                context.refuse("SYNC_NEEDED" if is_curator else "FORBIDDEN", message, self._place)
        return [entry for entry in stale if entry.record.id not in others]

    def _changed(
        self, stale: list[Entry], pairs: dict[str, RowForm], cleared: dict[str, str]
    ) -> list[str]:
        """The rows that are edits, and those whose document's authors, links or mark differ."""
        relinked = {e.record.target for e in stale if isinstance(e.record, Amend)} | set(cleared)
        relinked |= {e.record.citing for e in stale if isinstance(e.record, Reference)}
        return [
            id
            for id, resolved in self.rows.items()
            if id in pairs
            or id in self.citations.annotated
            or (
                id in self._records.entries
                and (resolved.corrects or relinked & {subject_of(resolved), resolved.evidence})
            )
        ]

    def _report_change(self, id: str, old: RowForm | None) -> None:
        resolved = self.rows[id]
        columns = [f"column {excerpt(name)}" for name in self.citations.annotated.get(id, ())]
        named = _parts_changed(old, resolved) if old else columns
        parts = " and ".join(named + ["document"] * resolved.corrects)
        message = f"This row has changed in its {parts}." if parts else "This row has changed."
        if old and (lost := _origins_lost(old, resolved)):
            message += f" It has lost its {lost}, and so may count as a line of its own."
        self._context.warn("ROW_CHANGED", message, resolved.row.place)

    def _revive_claims(self, revived: set[str]) -> None:
        """A new row may spell a claim as it was before an edit. It must not vanish from lists."""
        new = {r.claim: r for id, r in self.rows.items() if id not in self._records.entries}
        verdicts = self._context.view.verdicts(new.keys() - revived)
        retired = [id for id, verdict in verdicts.items() if verdict.succeeded]
        facts = self._context.facts(retired)
        for id in retired:
            later, retirement = facts.successor(id) or id, facts.retirement(id)
            outcome = "this form is in no list"
            if retirement and dataset_of(retirement.record):
                self.writer.add_succession(new[id].row.place, later, id, keep=True)
                outcome = "now both forms are listed"
            now = excerpt(label_of(facts, later))
            message = f"Its claim has been edited to {now}, and {outcome}; use that spelling."
            self._context.warn("SUCCEEDED", message, new[id].row.place, id)


def _gist(row: RowForm) -> object:
    return row.citation.claim, row.citation.stance, row.words


def _why_refused(changes: DatasetChanges, name: str) -> str:
    since = (
        f"The data set {name!r} was imported before. Rows since: {changes.added} added, "
        f"{changes.changed} changed, {changes.gone} gone."
    )
    if changes.added and changes.gone > changes.changed + changes.unchanged:
        share = "most" if changes.changed or changes.unchanged else "all"
        return (
            f"{since} This looks like another data set: to keep both, rename the file or use "
            f"--dataset NAME. Using --sync would retract {share} of the earlier rows."
        )
    return (
        f"{since} If this is another data set, keep both with --dataset NAME. If it is an edit, "
        "use --sync, which retracts what it no longer says."
    )


def _parts_changed(old: RowForm, resolved: ResolvedRow) -> list[str]:
    row, was = resolved.row, old.evidence
    differs = {
        "claim": old.citation.claim != resolved.claim,
        "stance": old.citation.stance != row.stance,
        "quote": folded(was.quote or "") != folded(row.quote or ""),
        "text": bool(row.text) and folded(was.text or "") != folded(row.text or ""),
        "date": was.observed_at != row.date,
        "strength": old.citation.strength != row.strength,
        "context": was.context != row.context,
        "sources": set(was.sources) != set(resolved.sources),
        "`rests on`": set(was.rests_on) != set(resolved.rests_on),
        "parent rows": set(was.parents) != {getattr(p, "evidence", p) for p in resolved.parents},
    }
    stored = old.citation.attributes
    differs |= {
        f"column {excerpt(name)}": stored[name] != cell
        for name, cell in row.attributes.items()
        if name in stored
    }
    return [part for part, is_different in differs.items() if is_different]


def _origins_lost(old: RowForm, resolved: ResolvedRow) -> str:
    origins = {
        "`derived_from`": (old.evidence.parents, resolved.parents),
        "`context`": (old.evidence.context, resolved.row.context),
        "`document`": (old.document, resolved.document),
    }
    return " and ".join(name for name, (before, now) in origins.items() if before and not now)
