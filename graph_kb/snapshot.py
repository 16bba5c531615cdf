"""A knowledge base held still, and the what-ifs that can be tried on it."""

from collections.abc import Iterable
from datetime import datetime

from graph_kb.analysis.impact import Impact, impact_between
from graph_kb.errors import InputError
from graph_kb.grounding.reads import GroundingReads
from graph_kb.model.actions import Retract
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.content import stable_id
from graph_kb.model.graph import RETRACTABLE
from graph_kb.model.log import Revision
from graph_kb.moment import Moment
from graph_kb.reads import Reads, id_list
from graph_kb.writing.intake import Intake
from graph_kb.writing.plan import plan_batch


class WhatIfs(Reads):
    def without(self, ids: str | Iterable[str]) -> "Snapshot":
        """Everything as it would read with these records retracted. Nothing is written."""
        return Snapshot(_try_retracting(self._moment(), ids)[0])

    def impact(self, ids: str | Iterable[str]) -> Impact:
        """What retracting these records would do. Nothing is written."""
        before = self._moment()
        return impact_between(before, *_try_retracting(before, ids))


class Snapshot(WhatIfs, GroundingReads):
    """Answers every read at one revision and one time, whatever is written meanwhile."""

    def __init__(self, moment: Moment) -> None:
        self._held = moment

    def _moment(self) -> Moment:
        return self._held

    @property
    def time(self) -> datetime:
        """The clock by which claims go stale."""
        return self._held.now

    def __repr__(self) -> str:
        return f"<Snapshot of revision {self.revision} at {self.time:%Y-%m-%d %H:%M:%S}>"


def _try_retracting(moment: Moment, ids: str | Iterable[str]) -> tuple[Moment, list[Retract]]:
    view, targets = moment.view, id_list(ids)
    found = view.entries(targets)
    for id in targets:
        type = (found.get(id) or moment.require(id)).record.type
        if type not in RETRACTABLE:
            raise InputError(f"{id!r} is a {type}; only these retract: {', '.join(RETRACTABLE)}.")
    pending = Revision(view.revision + 1, moment.now, LOCAL_ADMIN)
    retractions = [
        Retract(id=stable_id("auto:what-if:", id, str(pending.number)), target=id, reason="What if")
        for id in targets
    ]
    plan = plan_batch(view, pending, Intake((), LOCAL_ADMIN), decided=retractions)
    return Moment(moment.store, plan.overlay, moment.now), retractions
