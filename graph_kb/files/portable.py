"""Turns a store's entries into records that another store accepts, and counts no higher.

An import is one batch by one writer. So what the log knew of a record goes in a `transfer`, and
the engine's own decisions go as ordinary records.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from graph_kb.counting.workflow import is_promotion
from graph_kb.loading.context import ReadContext
from graph_kb.loading.reach import erased_by
from graph_kb.model.actions import Redact, Reinstate, Retract, Transfer
from graph_kb.model.actors import POLICY_ACTOR
from graph_kb.model.content import AUTO_PREFIX, EXPORTED_PREFIX, Evidence, Notice, stable_id
from graph_kb.model.log import Entry
from graph_kb.model.records import Record
from graph_kb.model.scalars import MAX_ID_BYTES

# The types whose writer bears on a count, and those that count for nothing once erased.
_ATTRIBUTING = ("document", "evidence", "citation", "amend")
_VOID_IF_ERASED = ("source", "document", "evidence", "notice")


def portable_records(context: ReadContext, pages: Iterable[Sequence[Entry]]) -> Iterator[Record]:
    """The entries' records, in order, with what must go beside them."""
    view = context.view
    redactions = [entry.record for entry in view.entries(view.ids(["redact"])).values()]
    redacted = erased_by(view, redactions)
    needs_dates = any(
        isinstance(entry.record, Notice) and entry.record.kind == "reinstatement"
        for entry in view.entries(view.ids(["notice"])).values()
    )
    renamed: set[str] = set()
    for page in pages:
        over_limit = _with_too_many_parents(context, page)
        for entry in page:
            record = entry.record
            if _is_made_anew(entry) and record.id not in redacted:
                continue
            if needs_dates and _is_undated_notice(record):
                # Which of two notices is later would otherwise be lost.
                assert isinstance(record, Notice)
                record = replace(record, issued_at=entry.revision.time)
            if record is not entry.record or record.id.startswith(AUTO_PREFIX):
                renamed.add(record.id)
                record = replace(record, id=EXPORTED_PREFIX + record.id)
            if isinstance(record, Retract | Reinstate | Redact | Transfer) and (
                record.target in renamed
            ):
                record = replace(record, target=EXPORTED_PREFIX + record.target)
            yield record
            yield from _transfer(entry, record.id in over_limit)
            if entry.erased and record.type in _VOID_IF_ERASED and entry.record.id not in redacted:
                id = stable_id(EXPORTED_PREFIX, "redact", record.id)
                yield Redact(id=id, target=record.id, reason="Redacted in a later revision.")


def _is_made_anew(entry: Entry) -> bool:
    """Whether the importing store makes it again, by its own rules."""
    is_engines = entry.actor == POLICY_ACTOR and entry.record.type == "policy"
    return is_engines or entry.record.type == "algorithm" or is_promotion(entry)


def _is_undated_notice(record: Record) -> bool:
    fits = len((EXPORTED_PREFIX + record.id).encode()) <= MAX_ID_BYTES
    return isinstance(record, Notice) and record.issued_at is None and fits


def _with_too_many_parents(context: ReadContext, page: Sequence[Entry]) -> set[str]:
    """The evidence that was written before the policy's `max_parents` was lowered."""
    if not context.policy_version:
        return set()
    edges = context.view.edges([entry.record.id for entry in page], ["DERIVED_FROM"], "out")
    counts = Counter(child for child, _ in {(edge.source, edge.target) for edge in edges})
    return {id for id, count in counts.items() if count > context.policy.max_parents}


def _transfer(entry: Entry, is_over_limit: bool) -> Iterator[Transfer]:
    record = entry.record
    by_ai = entry.actor.kind == "ai" and record.type in _ATTRIBUTING
    admitted = is_over_limit or (isinstance(record, Evidence) and bool(record.premises))
    if by_ai or admitted:
        yield Transfer(
            id=stable_id(EXPORTED_PREFIX, "transfer", record.id, str(by_ai), entry.revision.hash),
            target=record.id,
            written_by_ai=by_ai,
            premises_admitted=admitted,
            reason="As it was in the store that exported it.",
        )
