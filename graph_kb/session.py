"""An open store, an actor and a clock: what each group of the facade's methods builds on."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self, TypeAlias

from graph_kb.collector import collector_paused
from graph_kb.commit import commit, next_revision
from graph_kb.errors import InputError, RefusedError
from graph_kb.grounding.reads import GroundingReads
from graph_kb.model.actors import LOCAL_ADMIN, Actor
from graph_kb.model.log import Revision
from graph_kb.model.records import Record
from graph_kb.model.scalars import MAX_ID_BYTES, parse_time
from graph_kb.moment import Moment
from graph_kb.snapshot import Snapshot, WhatIfs
from graph_kb.store import open_store
from graph_kb.store.protocol import View
from graph_kb.writing.intake import Intake, Item
from graph_kb.writing.plan import Plan, Progress, no_progress, plan_batch

# A revision's number, or a time.
When: TypeAlias = int | datetime | str


def _system_clock() -> datetime:
    return datetime.now(UTC)


class Session(WhatIfs, GroundingReads):
    def __init__(
        self,
        location: str | Path | None = None,
        *,
        create: bool = True,
        actor: Actor = LOCAL_ADMIN,
        clock: Callable[[], datetime] = _system_clock,
    ) -> None:
        """Open a SQLite file or a Neo4j URL. With neither, use a file that goes on closing."""
        self._scratch = None
        if location is None:
            self._scratch = TemporaryDirectory(prefix="graph-kb-")
            location = Path(self._scratch.name, "graph-kb.db")
        self._store = open_store(location, create=create)
        self._clock = clock
        self.location = str(location)
        self.actor = actor

    def close(self) -> None:
        self._store.close()
        if self._scratch:
            self._scratch.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def acting_as(self, actor: Actor) -> Self:
        """The same open store, writing as someone else."""
        other = copy.copy(self)
        other.actor = actor
        return other

    def _moment(self) -> Moment:
        head = self._store.log.head()
        now = max(self._clock(), head.time) if head else self._clock()
        return Moment(self._store, self._store.view(head.number if head else 0), now)

    def at(self, when: When | None = None) -> Snapshot:
        """Read as of a revision's number or a time, under the policy and the clock of that moment.

        With neither, hold the present still, so that several reads agree.
        """
        present, log = self._moment(), self._store.log
        if when is None:
            return Snapshot(present)
        if isinstance(when, int):
            if not 0 <= when <= present.view.revision:
                year = f", or {when}-01 for that year" if 1000 <= when <= 9999 else ""
                raise InputError(
                    f"There is no revision {when}; give 0 to {present.view.revision}{year}."
                )
            number, time = when, log.revisions([when])[when].time if when else present.now
        else:
            try:
                time = parse_time(when)
            except ValueError as error:
                raise InputError(f"{when!r} {error}.") from None
            number = log.revision_at(time)
        return Snapshot(Moment(self._store, self._store.view(number), time))

    @collector_paused()
    def _write(
        self,
        items: Iterable[Item] = (),
        *,
        fit: Callable[[Snapshot], Iterable[Item]] | None = None,
        decide: Callable[[View, datetime], Iterable[Record]] | None = None,
        dataset: str | None = None,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Plan:
        """Submit one batch, or raise `RefusedError`.

        `items` are read before the write lock is taken. `fit` adds those that depend on what is
        stored, and `decide` the engine's own records; both run under the lock.
        """
        if dataset is not None and not (0 < len(dataset) <= MAX_ID_BYTES and dataset.isprintable()):
            raise InputError(f"Name the data set in 1 to {MAX_ID_BYTES} printable characters.")
        intake = Intake(items, self.actor)

        def planner(view: View, pending: Revision) -> Plan:
            if fit:
                intake.extend(fit(Snapshot(Moment(self._store, view, pending.time))))
            decided = decide(view, pending.time) if decide else ()
            return plan_batch(view, pending, intake, decided, progress)

        if dry_run:
            pending = next_revision(self._store.log.head(), self._clock(), self.actor, dataset)
            plan = planner(self._store.view(pending.number - 1), pending)
            plan.report = replace(plan.report, dry_run=True)
        else:
            plan = commit(self._store, planner, self.actor, self._clock, dataset, progress)
        if not plan.report.accepted:
            raise RefusedError(plan.report)
        return plan
