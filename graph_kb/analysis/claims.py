"""Reads claims together with their states and counts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import cast

from graph_kb.counting.facts import Facts
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import actions_on, neighbours
from graph_kb.model.content import Claim
from graph_kb.model.counts import Counts
from graph_kb.model.selection import ClaimOrder
from graph_kb.model.verdict import Balance, Coherence, EpistemicState, Status, SupportDate, Verdict
from graph_kb.presentation import count_wording
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.presentation.display import for_notebook
from graph_kb.presentation.labels import on_date
from graph_kb.presentation.markup import Markup, element
from graph_kb.presentation.table import Table, table_of


@dataclass(frozen=True, slots=True)
class AssessedClaim:
    """A claim with its verdict at one revision and time."""

    id: str
    text: str
    kind: str
    status: Status
    epistemic_state: EpistemicState
    coherence: Coherence
    contested: bool
    closed: bool
    balance: Balance
    support: Counts
    refutation: Counts
    last_supported_at: datetime
    stale_at: datetime | None
    revision: int
    policy_version: int
    record: Claim = field(repr=False)
    _verdict: Verdict = field(repr=False)
    # What `last_supported_at` is the date of.
    support_date: SupportDate = SupportDate.STATED
    # An edited form has taken its place, and lists leave it out.
    succeeded: bool = False

    __repr__ = brief_repr

    @property
    def summary(self) -> str:
        """Its numbers of reports and of independent lines, in a sentence."""
        return count_wording.summary(self.support, self.refutation)

    @property
    def doubts(self) -> str:
        """Such as "At least 1 line. 12 reports do not say what they rest on." Or else empty."""
        return count_wording.doubts(self.support, self.refutation)

    @property
    def closed_as(self) -> str | None:
        """Why it is closed: "falsified", or else its status. None if it is open."""
        if self.coherence is Coherence.FALSIFIED:
            return self.coherence.value
        return self.status.value if self.closed else None

    @property
    def last_support(self) -> str:
        """When it was last supported, in words that say what the date is of."""
        if self.support_date is SupportDate.NONE:
            return "nothing that counts supports it"
        if self.support_date is SupportDate.RECORDED:
            return f"undated support, recorded on {self.last_supported_at:%Y-%m-%d}"
        return f"last supported {on_date(self.last_supported_at)}"

    def position(self, order: ClaimOrder) -> tuple[int, str]:
        """Its place in a listing: pass it as `after` to get the next page."""
        return order.key(self.id, self._verdict)

    def _repr_html_(self) -> str:
        return for_notebook(*claim_as_html(self))


def states_in_words(claim: AssessedClaim) -> str:
    return " · ".join((claim.status, claim.epistemic_state.replace("_", " "), claim.coherence))


def claim_as_html(claim: AssessedClaim) -> list[Markup]:
    has_range = count_wording.has_range(claim.support, claim.refutation)
    note = claim.doubts or (count_wording.RANGE_NOTE if has_range else "")
    return [
        element("p", element("strong", claim.text)),
        element("p", f"{claim.summary}. {note}"),
        element("p", f"{states_in_words(claim)} · revision {claim.revision}"),
    ]


def assessed(
    claim: Claim, verdict: Verdict, now: datetime, revision: int, policy_version: int
) -> AssessedClaim:
    return AssessedClaim(
        id=claim.id,
        text=claim.text,
        kind=verdict.kind,
        status=verdict.status,
        epistemic_state=verdict.state_at(now),
        coherence=verdict.coherence,
        contested=verdict.contested,
        closed=verdict.closed,
        balance=verdict.balance,
        support=verdict.support,
        refutation=verdict.refutation,
        last_supported_at=verdict.last_supported_at,
        stale_at=verdict.stale_at,
        revision=revision,
        policy_version=policy_version,
        record=claim,
        _verdict=verdict,
        support_date=verdict.support_date,
        succeeded=verdict.succeeded,
    )


def with_records(
    context: ReadContext, verdicts: Mapping[str, Verdict], facts: Facts | None = None
) -> dict[str, AssessedClaim]:
    """Join verdicts to their claims, in the order given."""
    view = context.view
    if facts is None:
        view.preload(verdicts)
        actions = actions_on(view, verdicts)
        amendments = {id for id, entry in actions.items() if entry.record.type == "amend"}
        ids = {*verdicts, *neighbours(view, amendments, ["TARGETS"], "in")}
        facts = Facts(view.entries(ids) | {id: actions[id] for id in amendments}, context.policy)
    now, version = context.now, context.policy_version
    return {
        id: assessed(cast(Claim, facts.record(id)), verdict, now, view.revision, version)
        for id, verdict in verdicts.items()
    }


def read_claims(context: ReadContext, ids: Collection[str]) -> dict[str, AssessedClaim]:
    context.view.preload(ids)
    return with_records(context, context.view.verdicts(ids))


def claim_table(claims: Sequence[AssessedClaim]) -> Table:
    """Programs read these columns by position, so a new one goes at the end."""
    sides, later = ("support", "refutation"), ("reports", "independent_at_most")
    first, doubts = ("citations", "live", "independent", "exact"), ("untraced", "notice_pending")
    columns = (
        *("id", "claim", "kind", "status", "epistemic_state", "coherence", "contested", "balance"),
        *(f"{side}_{count}" for side in sides for count in first),
        "last_supported_at",
        *(f"{side}_{count}" for side in sides for count in later),
        *(f"{side}_{count}" for side in sides for count in doubts),
    )
    rows = (
        (
            *(c.id, c.text, c.kind, c.status, c.epistemic_state, c.coherence, c.contested),
            c.balance,
            *(getattr(side, count) for side in (c.support, c.refutation) for count in first),
            c.last_supported_at,
            *(getattr(side, count) for side in (c.support, c.refutation) for count in later),
            *(getattr(side, count) for side in (c.support, c.refutation) for count in doubts),
        )
        for c in claims
    )
    return table_of("claims", columns, rows)
