"""Applies a table's `retracted` column."""

from collections.abc import Mapping

from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.resolved_rows import ResolvedRow
from graph_kb.files.matching.sync.forms import RowForm
from graph_kb.files.matching.sync.writer import DatasetWriter
from graph_kb.model.retractions import standing_retractions


def subject_of(resolved: ResolvedRow) -> str:
    """The id of a row's document or else its evidence, which its mark applies to."""
    return resolved.document.id if resolved.document else resolved.evidence


class RetractionMarks:
    """Retracts the subjects whose `retracted` cell is newly yes. Clearing it undoes only that."""

    def __init__(
        self, context: ImportContext, writer: DatasetWriter, rows: list[ResolvedRow]
    ) -> None:
        self._context, self._writer, records = context, writer, writer.records
        marked = {subject_of(each): each.row.place for each in rows if each.row.retracted}
        for target, place in marked.items():
            if records.has_retracted(target):
                context.keep(records.entries[records.retraction_history[target][-1].id], place)
            else:
                reason = "Marked as retracted in a data set."
                writer.add(place, "retract", target=target, reason=reason)
        places = {subject_of(each): each.row.place for each in rows}
        self._unmarked = {id: place for id, place in places.items() if id not in marked}

    def cleared(self, edited: Mapping[str, RowForm]) -> dict[str, str]:
        """The subjects that were marked and no longer are, with their places.

        `edited` has the old form of each edited row, by its new subject.
        """
        records = self._writer.records
        forms = {id: [id] for id in self._unmarked}
        for id, old in edited.items():
            if id in forms:
                forms[id].append(old.document or old.evidence.id)
        forms = {id: ids for id, ids in forms.items() if any(map(records.has_retracted, ids))}
        facts = self._context.facts([id for ids in forms.values() for id in ids])
        cleared = {}
        for id, ids in forms.items():
            earlier = (form for each in ids for form in facts.predecessors(each))
            standing = standing_retractions(facts.decisions_on({*ids, *earlier}))
            # A form that an edit brings back keeps its own mark, though a later form lost that.
            standing += standing_retractions(facts.decisions_on([id]))
            if any(each.record.id in records.entries for each in standing):
                cleared[id] = self._unmarked[id]
        return cleared

    def clear(self, cleared: Mapping[str, str]) -> None:
        for id, place in cleared.items():
            self._writer.add(place, "reinstate", target=id, reason="No longer marked as retracted.")
