"""Finds the decisions that a sync left on a row's old form, as the first release's did."""

from collections.abc import Iterator

from graph_kb.files.matching.sync.decisions import Decisions, describe_decision
from graph_kb.files.matching.sync.edits import edits_of
from graph_kb.files.matching.sync.forms import row_forms
from graph_kb.files.matching.sync.pairing import are_close, pair_rows
from graph_kb.files.matching.sync.records import DatasetRecords, all_datasets
from graph_kb.files.matching.sync.respelling import Sameness
from graph_kb.loading.context import ReadContext
from graph_kb.model.findings import Finding


def stranded_decisions(context: ReadContext) -> list[Finding]:
    """One finding for each decision, and each record that it should hold for."""
    datasets = all_datasets(context.view)
    return [finding for records in datasets for finding in _in_dataset(context, records)]


def _in_dataset(context: ReadContext, records: DatasetRecords) -> Iterator[Finding]:
    # The rows that each sync dropped. One row may have been edited by several.
    by_revision: dict[int, list[str]] = {}
    dropped = [row for row in records.dropped_rows() if row.id in records.retraction_history]
    for row in dropped:
        retraction = records.entries[records.retraction_history[row.id][0].id]
        by_revision.setdefault(retraction.revision.number, []).append(row.id)
    if not dropped:
        return
    added_in = {row.id: records.first_forms[row.id].revision.number for row in records.rows}
    later = [row for row in records.rows if added_in[row.id] >= min(by_revision)]
    authors = records.authors(standing=False)
    named = set().union(*authors.values())
    decisions = Decisions(context.view, context.policy, [*dropped, *later], named)
    facts = decisions.facts
    old_forms = {form.citation.id: form for form in row_forms(facts, dropped, authors)}
    new_forms = row_forms(facts, later, records.authors(standing=True))
    cited = {row.claim for row in records.rows}
    reported: set[tuple[str, str | None]] = set()
    for revision, ids in by_revision.items():
        candidates = [form for form in new_forms if added_in[form.citation.id] >= revision]
        certain, _ = pair_rows([old_forms[id] for id in ids], candidates)
        pairs = {
            new: old
            for new, old in certain.items()
            if added_in[new.citation.id] == revision or are_close(old, new)
        }
        unused = {old.citation.claim for old in pairs.values()} - cited
        claims = (facts.entries[new.citation.claim] for new in pairs)
        unused |= {claim.record.id for claim in claims if claim.revision.number >= revision}
        for edit in edits_of(facts, pairs, unused):
            if edit.sameness is not Sameness.SAME or edit[:2] in reported:
                continue
            reported.add(edit[:2])
            for decision in decisions.lowering(edit.old, edit.new):
                yield Finding(
                    "STRANDED_DECISION",
                    f"{describe_decision(decision)} is on {edit.old}, an earlier form of "
                    f"{decisions.name(edit.old)} in the row {edit.row.description}. "
                    f"Decide again on {edit.new}, or add a `succession` from one to the other.",
                    edit.new,
                    f"data set {records.name!r}",
                    "warning",
                )
