"""Gives each row of a data set its citation, its links, and a record of what was read."""

from collections import defaultdict
from collections.abc import Mapping

from graph_kb.files.formats.contents import READER_VERSION
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.known import KnownDocument
from graph_kb.files.matching.documents.matcher import kind_kept
from graph_kb.files.matching.resolved_rows import ResolvedRow
from graph_kb.files.matching.sources import SourceMatcher
from graph_kb.files.matching.sync.corrections import Description, description_in
from graph_kb.files.matching.sync.stored_rows import checksum_of
from graph_kb.files.matching.sync.writer import DatasetWriter
from graph_kb.model.content import Citation
from graph_kb.model.scalars import Scalar
from graph_kb.text.kinds import is_first_hand, is_secondary


class RowCitations:
    """Adds the rows' new citations, references and kinds to the import, when it is created."""

    def __init__(
        self, context: ImportContext, writer: DatasetWriter, name: str, rows: list[ResolvedRow]
    ) -> None:
        self._context, self._writer, self._records = context, writer, writer.records
        self._name = name
        # The first row of each citation.
        self.rows: dict[str, ResolvedRow] = {}
        # The citations of which only the other columns have changed, with those columns' names.
        self.annotated: dict[str, list[str]] = {}
        # Whether a row that is otherwise the same has another key than before.
        self.keys_have_moved = False
        self._gave: dict[ResolvedRow, list[str]] = defaultdict(list)
        self._cite(rows)
        self._link(rows)
        self._give_kinds(rows)

    def _cite(self, rows: list[ResolvedRow]) -> None:
        stored = self._records.rows if not all(each.stored for each in rows) else []
        known = {(_cited(each), _filled(each.attributes)): each.id for each in stored}
        said = {
            each: (_citing(each), _filled(self._attributes(each)))
            for each in rows
            if not each.stored
        }
        taken = {each.stored.citation.id if each.stored else known.get(said[each]) for each in rows}
        spare: dict[object, dict[object, list[Citation]]] = defaultdict(lambda: defaultdict(list))
        for citation in stored:
            entry = self._records.entries[citation.id]
            if citation.id not in taken and not entry.erased and self._may_write_on(citation.id):
                spare[_cited(citation)][citation.attributes.get("row")].append(citation)
        for each in rows:
            if each.stored:
                id = each.stored.citation.id
            else:
                id = known.get(said[each]) or self._write(each, spare[_citing(each)])
                known[said[each]] = id
            self._writer.keep(each.row.place, id)
            if self.rows.setdefault(id, each) is not each:
                first = self.rows[id].row.place
                message = f"It repeats the row at {first}; the two are one citation."
                self._context.warn("REPEATED_ROW", message, each.row.place)

    def _attributes(self, resolved: ResolvedRow) -> dict[str, Scalar]:
        row = resolved.row
        key = {"row": row.key} if row.key else {}
        return {**row.attributes, "dataset": self._name.casefold(), **key}

    def _write(self, resolved: ResolvedRow, spare: dict[object, list[Citation]]) -> str:
        """Amend a citation that differs only in its attributes, or else add one."""
        row, attributes = resolved.row, self._attributes(resolved)
        if not (same := spare.get(row.key) or next(filter(None, spare.values()), None)):
            fields = {"evidence": resolved.evidence, "claim": resolved.claim, "stance": row.stance}
            return self._writer.add(
                row.place, "citation", **fields, strength=row.strength, attributes=attributes
            )
        citation = same.pop(0)
        now = dict.fromkeys(citation.attributes, "") | attributes
        changes = {name: v for name, v in now.items() if citation.attributes.get(name, "") != v}
        reason = "Its row's other columns were edited."
        self._writer.add(row.place, "amend", target=citation.id, attributes=changes, reason=reason)
        self.annotated[citation.id] = list(changes)
        self.keys_have_moved |= "row" in changes and "row" in citation.attributes
        return citation.id

    def _link(self, rows: list[ResolvedRow]) -> None:
        context, writer = self._context, self._writer
        documents = {each.row: each.document for each in rows}
        for each in rows:
            place, gave, document = each.row.place, self._gave[each], each.document
            if parents := each.added_parents:
                proposed = not context.may_amend_record(each.evidence)
                id = writer.ensure_amendment(
                    place, each.evidence, parents=parents, proposed=proposed
                )
                gave.append(id)
            if not document or document.erased:
                continue
            if authors := each.authors:
                proposed = bool(document.writer) and not context.may_amend_record(document.id)
                id = writer.ensure_amendment(place, document.id, sources=authors, proposed=proposed)
                gave.append(id)
            for cited in filter(None, map(documents.get, each.row.cites)):
                gave.append(writer.ensure_reference(place, document.id, cited.id))

    def _give_kinds(self, rows: list[ResolvedRow]) -> None:
        """Give each document the most telling kind that its rows have, while they have it."""
        context, writer, dataset = self._context, self._writer, self._records.id
        said: dict[KnownDocument, dict[str, ResolvedRow]] = defaultdict(dict)
        for each in rows:
            if each.row.kind and each.document and not each.document.erased:
                said[each.document].setdefault(each.row.kind, each)
        for document, kinds in said.items():
            kind = max(kinds, key=lambda kind: (is_secondary(kind), is_first_hand(kind), kind))
            first, id = kinds[kind], document.id
            if writer.has_given_kind(id, kind) or document.details.takes_kind(kind, dataset):
                proposed = bool(document.writer) and not context.may_amend_record(id)
                given = writer.ensure_amendment(first.row.place, id, kind=kind, proposed=proposed)
                self._gave[first].append(given)
            elif not first.stored and (message := kind_kept(document, kind, dataset)):
                context.warn("DOCUMENT_KEPT", message, first.row.place)

    def _may_write_on(self, citation: str) -> bool:
        entry = self._records.entries.get(citation)
        return entry is None or self._context.may_amend(entry.actor)

    def record_readings(self, sources: SourceMatcher) -> None:
        """Store each reading that is new, or that gave something else than the last."""
        for id, resolved in self.rows.items():
            if resolved.is_redacted or not self._may_write_on(id):
                continue
            last, gave = self._records.readings.get(id), tuple(sorted(set(self._gave[resolved])))
            said = description_in(resolved, sources)
            row = resolved.row
            # It can differ where the records do not, as when the rows beside it have changed.
            checksum = (
                last.checksum if last and resolved.stored else checksum_of(row, self._records.id)
            )
            is_current = last and last.reader == READER_VERSION and id not in self.annotated
            before = (Description.of(last), tuple(last.gave), last.checksum) if last else None
            if is_current and before == (said, gave, checksum):
                continue
            read = {"key": row.key, "checksum": checksum, **said._asdict()}
            self._writer.add(
                row.place, "row", citation=id, reader=READER_VERSION, gave=gave, **read
            )


def _cited(citation: Citation) -> object:
    return citation.evidence, citation.claim, citation.stance, citation.strength


def _citing(resolved: ResolvedRow) -> object:
    return resolved.evidence, resolved.claim, resolved.row.stance, resolved.row.strength


def _filled(attributes: Mapping[str, Scalar]) -> frozenset[tuple[str, Scalar]]:
    """An amendment cannot delete an attribute, so it empties it."""
    return frozenset(pair for pair in attributes.items() if pair[1] != "")
