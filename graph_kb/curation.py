"""One method for each action. Each makes the action's id up, and commits it as a batch."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypedDict, Unpack
from uuid import uuid4

from graph_kb.analysis.claims import read_claims
from graph_kb.analysis.history import ClaimChange
from graph_kb.analysis.impact import Impact, impact_between
from graph_kb.model.actions import Action, Retract, ReviewOutcome, SettableStatus
from graph_kb.model.content import Unit
from graph_kb.model.records import Located
from graph_kb.model.scalars import Scalar
from graph_kb.moment import Moment
from graph_kb.reads import id_list
from graph_kb.rules.report import Finding, Report
from graph_kb.session import Session
from graph_kb.writing.decisions import overdue_candidates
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


class Amendment(TypedDict, total=False):
    sources: Sequence[str]
    parents: Sequence[str]
    context: str | None
    title: str | None
    name: str | None
    uri: str | None
    published_at: datetime | str | None
    text: str | None
    units: Sequence[Unit]
    attributes: Mapping[str, Scalar]


class CurationMethods(Session):
    def challenge(self, claim: str, reason: str, *, dry_run: bool = False) -> Outcome:
        """Dispute a claim, until the challenge is retracted."""
        return self._act("challenge", reason, dry_run, {"claim": claim})

    def contradict(self, one: str, other: str, reason: str, *, dry_run: bool = False) -> Outcome:
        """Declare that two claims cannot both hold."""
        return self._act("contradiction", reason, dry_run, {"claims": [one, other]})

    def confirm(self, claim: str, reason: str, *, dry_run: bool = False) -> Outcome:
        """Vouch for a claim, as a person."""
        return self._act("confirm", reason, dry_run, {"claim": claim})

    def review(
        self, claim: str, coherence: ReviewOutcome, reason: str, *, dry_run: bool = False
    ) -> Outcome:
        """Say whether others may build on a claim."""
        return self._act("review", reason, dry_run, {"claim": claim, "coherence": str(coherence)})

    def transition(
        self,
        claim: str,
        status: SettableStatus,
        reason: str,
        *,
        superseded_by: str | None = None,
        dry_run: bool = False,
    ) -> Outcome:
        """Move a claim through the workflow."""
        fields = {"claim": claim, "status": str(status), "superseded_by": superseded_by}
        return self._act("transition", reason, dry_run, fields)

    def same_origin(self, members: Iterable[str], reason: str, *, dry_run: bool = False) -> Outcome:
        """Record that sources or documents are one origin."""
        return self._act("same_origin", reason, dry_run, {"members": id_list(members)})

    def amend(
        self, target: str, reason: str, *, dry_run: bool = False, **learnt: Unpack[Amendment]
    ) -> Outcome:
        """Record what was learnt later. `sources` and `parents` are added; the rest are set."""
        return self._act("amend", reason, dry_run, {**learnt, "target": target})

    def retract(self, ids: str | Iterable[str], reason: str, *, dry_run: bool = False) -> Outcome:
        """Withdraw records, and report what fell with them."""
        return self._act("retract", reason, dry_run, *_targets(ids))

    def reinstate(self, ids: str | Iterable[str], reason: str, *, dry_run: bool = False) -> Outcome:
        """Undo retractions."""
        return self._act("reinstate", reason, dry_run, *_targets(ids))

    def redact(self, ids: str | Iterable[str], reason: str, *, dry_run: bool = False) -> Outcome:
        """Retract records for good, and erase their free text."""
        return self._act("redact", reason, dry_run, *_targets(ids))

    def set_policy(
        self, values: Mapping[str, Any], reason: str, *, dry_run: bool = False
    ) -> Outcome:
        """Change some of the policy, from this revision on."""
        return self._act("policy", reason, dry_run, {"values": dict(values)})

    def maintain(self, *, dry_run: bool = False) -> Outcome:
        """Archive the claims that have been candidates for over `candidate_days`."""
        if not self.actor.is_at_least("curator"):
            refusal = Finding("FORBIDDEN", "Only a curator may run maintenance; ask one to do it.")
            return self._outcome(self._write([refusal], dry_run=dry_run))
        return self._outcome(self._write(decide=overdue_candidates, dry_run=dry_run))

    def _act(self, type: str, reason: str, dry_run: bool, *each: Mapping[str, Any]) -> Outcome:
        actions = [
            Located({**fields, "type": type, "id": f"{type}:{uuid4().hex}", "reason": reason}, type)
            for fields in each
        ]
        return self._outcome(self._write(actions, dry_run=dry_run))

    def _outcome(self, plan: Plan) -> Outcome:
        planned = plan.overlay
        now = planned.pending.time
        before = Moment(self._store, self._store.view(planned.base.revision), now)
        # The transaction is over, so the plan is read over the store from here on.
        planned.base = before.view
        after = Moment(self._store, planned, now)
        old, new = (read_claims(moment, planned.new_verdicts) for moment in (before, after))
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


def _targets(ids: str | Iterable[str]) -> list[dict[str, str]]:
    return [{"target": id} for id in id_list(ids)]
