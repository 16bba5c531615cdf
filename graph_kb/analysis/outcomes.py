"""What an action did to the claims."""

from collections.abc import Sequence
from dataclasses import dataclass

from graph_kb.analysis.claims import read_claims
from graph_kb.analysis.history import ClaimChange
from graph_kb.analysis.impact import Impact, impact_between
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Action, Retract
from graph_kb.model.findings import Report
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.store.protocol import Store
from graph_kb.writing.plan import Plan


@dataclass(frozen=True, slots=True)
class Outcome:
    """What an action did or, in a dry run, would do. Only a retraction has an `impact`."""

    report: Report
    # The ids of the actions written, the engine's own among them.
    actions: Sequence[str]
    changes: Sequence[ClaimChange]
    impact: Impact | None = None
    # The records whose free text a redaction erases.
    erased: Sequence[str] = ()

    __repr__ = brief_repr


def outcome_of(store: Store, plan: Plan) -> Outcome:
    """Compare the claims before and after a plan, whether or not it was committed."""
    planned = plan.overlay
    now = planned.pending.time
    before = ReadContext(store, store.view(planned.base.revision), now)
    # The transaction is over, so the plan is read over the store from here on.
    planned.base = before.view
    after = ReadContext(store, planned, now)
    old, new = (read_claims(context, planned.new_verdicts) for context in (before, after))
    changes = [ClaimChange(old.get(id), new[id]) for id in sorted(new)]
    records = [entry.record for entry in planned.new_entries.values()]
    retractions = [record for record in records if isinstance(record, Retract)]
    return Outcome(
        plan.report,
        [record.id for record in records if isinstance(record, Action)],
        [change for change in changes if change.differences],
        impact_between(before, after, retractions) if retractions else None,
        sorted(plan.erased),
    )
