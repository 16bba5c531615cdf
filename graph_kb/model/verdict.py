"""What the engine concludes about a claim."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, NamedTuple

from graph_kb.model.counts import COUNT_NAMES, Counts
from graph_kb.model.scalars import format_time


class Status(StrEnum):
    """Where a claim is in the workflow."""

    CANDIDATE = auto()
    ACTIVE = auto()
    DISPUTED = auto()
    SUPERSEDED = auto()
    REJECTED = auto()
    ARCHIVED = auto()


class EpistemicState(StrEnum):
    """How well a claim is supported now, or that it is disputed."""

    ASSERTED = auto()
    CORROBORATED = auto()
    HUMAN_CONFIRMED = auto()
    AUTHORITATIVE = auto()
    DISPUTED = auto()
    STALE = auto()


class Coherence(StrEnum):
    """Whether others may build on a claim."""

    SPECULATIVE = auto()
    COHERENT = auto()
    CONTESTED = auto()
    FALSIFIED = auto()


class Balance(StrEnum):
    """Which sides have an independent line."""

    SUPPORTED = auto()
    REFUTED = auto()
    MIXED = auto()
    NONE = auto()


class QuoteState(StrEnum):
    """Whether a quote was found in its document, and is in the newest version."""

    VERIFIED = auto()
    UNVERIFIED = auto()
    OUTDATED = auto()


class Standing(StrEnum):
    """Whether a citation counts, or else the first reason why not."""

    COUNTED = auto()
    SHARED_ORIGIN = auto()
    UNTRACED = auto()
    UNCHECKED = auto()
    NOTICE_PENDING = auto()
    UNVERIFIED = auto()
    UNATTRIBUTED = auto()
    INFERRED = auto()
    AI_OUTPUT = auto()
    WEAK = auto()
    TAINTED = auto()
    OUTDATED = auto()
    RETRACTED = auto()

    @property
    def live(self) -> bool:
        """Whether it is neither retracted, outdated, tainted nor weak."""
        return self not in _NOT_LIVE

    @property
    def eligible(self) -> bool:
        """Whether it counts, or would if it shared no origin with one that does."""
        return self in _ELIGIBLE

    @property
    def doubtful(self) -> bool:
        """Whether it counts toward the upper figure alone, until someone ends the doubt."""
        return self in _DOUBTFUL


_NOT_LIVE = {Standing.WEAK, Standing.TAINTED, Standing.OUTDATED, Standing.RETRACTED}
_ELIGIBLE = {Standing.COUNTED, Standing.SHARED_ORIGIN}
_DOUBTFUL = {Standing.UNTRACED, Standing.UNCHECKED, Standing.NOTICE_PENDING}
_CLOSING = {Status.SUPERSEDED, Status.REJECTED, Status.ARCHIVED}


def is_closed(status: Status, coherence: Coherence) -> bool:
    return status in _CLOSING or coherence is Coherence.FALSIFIED


class SupportDate(StrEnum):
    """What a claim's `last_supported_at` is the date of."""

    # The newest dated evidence or confirmation.
    STATED = auto()
    # Its evidence has no dates, so this is when that was recorded.
    RECORDED = auto()
    # Nothing supports it. The date only starts its half-life.
    NONE = auto()


@dataclass(frozen=True, slots=True)
class Verdict:
    """A claim's states and counts. Only `state_at` depends on the clock, so it can be stored."""

    kind: str
    status: Status
    coherence: Coherence
    contested: bool
    support: Counts
    refutation: Counts
    last_supported_at: datetime
    earned: EpistemicState
    authoritative_until: datetime | None
    stale_at: datetime | None
    support_date: SupportDate
    # An edited form of the claim has taken its place.
    succeeded: bool
    # The engine made it active, and it is a candidate again for want of lines.
    lapsed: bool

    def state_at(self, now: datetime) -> EpistemicState:
        if self.stale_at and now >= self.stale_at:
            return EpistemicState.STALE
        if self.authoritative_until and now < self.authoritative_until:
            return EpistemicState.AUTHORITATIVE
        return self.earned

    @property
    def closed(self) -> bool:
        return is_closed(self.status, self.coherence)

    @property
    def balance(self) -> Balance:
        if self.support.independent:
            return Balance.MIXED if self.refutation.independent else Balance.SUPPORTED
        return Balance.REFUTED if self.refutation.independent else Balance.NONE

    def to_columns(self) -> dict[str, Any]:
        """The flat form that stores keep. Times are text that sorts."""
        until, stale = self.authoritative_until, self.stale_at
        return {
            "effective_kind": self.kind,
            "status": self.status.value,
            "coherence": self.coherence.value,
            "contested": self.contested,
            "balance": self.balance.value,
            **self.support.as_columns("support"),
            **self.refutation.as_columns("refutation"),
            "last_supported_at": format_time(self.last_supported_at),
            "earned_state": self.earned.value,
            "authoritative_until": until and format_time(until),
            "stale_at": stale and format_time(stale),
            "support_date": self.support_date.value,
            "succeeded": self.succeeded,
            "lapsed": self.lapsed,
        }

    @classmethod
    def from_columns(cls, columns: Mapping[str, Any]) -> "Verdict":
        """The inverse of `to_columns`."""

        def counts(names: tuple[str, ...]) -> Counts:
            citations, live, independent, exact, *others = (columns[name] for name in names)
            return Counts(citations, live, independent, bool(exact), *others)

        until, stale = columns.get("authoritative_until"), columns.get("stale_at")
        return cls(
            kind=columns["effective_kind"],
            status=Status(columns["status"]),
            coherence=Coherence(columns["coherence"]),
            contested=bool(columns["contested"]),
            support=counts(_SUPPORT_COLUMNS),
            refutation=counts(_REFUTATION_COLUMNS),
            last_supported_at=datetime.fromisoformat(columns["last_supported_at"]),
            earned=EpistemicState(columns["earned_state"]),
            authoritative_until=datetime.fromisoformat(until) if until else None,
            stale_at=datetime.fromisoformat(stale) if stale else None,
            support_date=SupportDate(columns["support_date"]),
            succeeded=bool(columns["succeeded"]),
            lapsed=bool(columns["lapsed"]),
        )


_SUPPORT_COLUMNS = tuple(f"support_{name}" for name in COUNT_NAMES)
_REFUTATION_COLUMNS = tuple(f"refutation_{name}" for name in COUNT_NAMES)
VERDICT_COLUMNS = (
    *("effective_kind", "status", "coherence", "contested", "balance"),
    *_SUPPORT_COLUMNS,
    *_REFUTATION_COLUMNS,
    *("last_supported_at", "earned_state", "authoritative_until", "stale_at"),
    *("support_date", "succeeded", "lapsed"),
)


class VerdictVersion(NamedTuple):
    """A claim's verdict from one revision on, until its next version."""

    claim: str
    revision: int
    verdict: Verdict
