"""Takes a batch through intake, validation and commit, or tries it without committing."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import uuid4

from graph_kb.control.garbage import collecting_rarely
from graph_kb.control.idempotency import next_id_parts, note_already_stored
from graph_kb.control.progress import Progress, no_progress
from graph_kb.errors import InputError, RefusedError
from graph_kb.loading.context import ReadContext
from graph_kb.model.actors import Actor
from graph_kb.model.content import stable_id
from graph_kb.model.graph import LINKS
from graph_kb.model.log import Revision
from graph_kb.model.records import Located, Record
from graph_kb.model.scalars import MAX_ID_BYTES
from graph_kb.store.protocol import Store, View
from graph_kb.writing.commit import commit, next_revision
from graph_kb.writing.intake import Intake, Item
from graph_kb.writing.plan import Plan, plan_batch
from graph_kb.writing.recounting import Recounter
from graph_kb.writing.rivals import refuse_if_decided


@dataclass(frozen=True)
class Submitter:
    """Writes batches to a store as one actor."""

    store: Store
    actor: Actor
    clock: Callable[[], datetime]
    # The revision that the actor had before them when they decided, if that is known.
    seen: int | None = None

    @collecting_rarely()
    def submit(
        self,
        items: Iterable[Item] = (),
        *,
        match: Callable[[ReadContext], Iterable[Item]] | None = None,
        decide: Callable[[View, datetime], Iterable[Record]] | None = None,
        dataset: str | None = None,
        dry_run: bool = False,
        progress: Progress = no_progress,
        all_findings: bool = False,
    ) -> Plan:
        """Submit one batch, or raise `RefusedError`.

        `items` are read before the write lock is taken. `match` adds those that depend on what is
        stored, and `decide` the engine's own records; both run under the lock.
        """
        if dataset is not None and not (0 < len(dataset) <= MAX_ID_BYTES and dataset.isprintable()):
            raise InputError(f"Name the data set in 1 to {MAX_ID_BYTES} printable characters.")
        intake = Intake(items, self.actor, all_findings=all_findings)

        def planner(view: View, pending: Revision, recounter: Recounter | None = None) -> Plan:
            if match:
                intake.extend(match(ReadContext(self.store, view, pending.time)))
            decided = decide(view, pending.time) if decide else ()
            plan = plan_batch(view, pending, intake, decided, progress, recounter)
            if self.seen is not None and self.seen < view.revision:
                refuse_if_decided(view, plan.overlay.new_entries.values(), self.seen)
            return plan

        if dry_run:
            pending = next_revision(self.store.log.head(), self.clock(), self.actor, dataset)
            plan = planner(self.store.view(pending.number - 1), pending)
            plan.report = replace(plan.report, dry_run=True)
        else:
            plan = commit(self.store, planner, self.actor, self.clock, dataset, progress)
        if not plan.report.accepted:
            raise RefusedError(plan.report)
        if plan.report.unchanged and not (plan.report.inserted or dry_run):
            note_already_stored()
        return plan


def new_action(type: str, reason: str, fields: Mapping[str, Any]) -> Located:
    """An action with an id that is made up for it."""
    targets = [fields.get(link.field) for link in LINKS[type]]
    # The id depends on no free text, so a redaction leaves nothing that confirms a guess.
    parts = next_id_parts(json.dumps([type, targets], default=str))
    id = stable_id(f"{type}:", *parts) if parts else f"{type}:{uuid4().hex}"
    return Located({**fields, "type": type, "reason": reason, "id": id}, type)
