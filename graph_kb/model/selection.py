"""Which claims, clusters, tasks or search results to list, and in what order."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from typing import TypeAlias

from graph_kb.model.scalars import Scalar, id_list
from graph_kb.model.verdict import Balance, Coherence, EpistemicState, Status, Verdict

_Attributes: TypeAlias = Mapping[str, Scalar | Iterable[Scalar]] | Iterable[tuple[str, Scalar]]


@dataclass(frozen=True, kw_only=True, init=False)
class ClaimFilter:
    """Which claims to keep. Every condition given must hold.

    Give one value, or several of which any may match. A state may be given by its name, as in
    `status="candidate"`; an unknown name raises `ValueError`. A claim that an edited form has
    succeeded is left out, unless `ids` names it or `include_succeeded` is set.

    `attributes` is such as `{"event": "flood"}`. A claim that lacks an attribute has its reports'
    values of it. Case and spacing do not matter.
    """

    ids: Collection[str] | None = None
    status: Collection[Status] | None = None
    epistemic_state: Collection[EpistemicState] | None = None
    coherence: Collection[Coherence] | None = None
    balance: Collection[Balance] | None = None
    kind: Collection[str] | None = None
    contested: bool | None = None
    min_independent: int | None = None
    max_independent: int | None = None
    include_succeeded: bool = False
    # Whether the count for it, or against it, is below its `independent_at_most`.
    has_range: bool | None = None
    # Take a claim whose promotion has lapsed as active, for `status`.
    lapsed_as_active: bool = False
    # Whether it has a citation whose stance only an AI has judged.
    has_unchecked: bool | None = None
    # Pairs of a name and a value. Stores and `matches` never see them.
    attributes: Collection[tuple[str, Scalar]] | None = None

    def __init__(
        self,
        *,
        ids: str | Iterable[str] | None = None,
        status: str | Iterable[str] | None = None,
        epistemic_state: str | Iterable[str] | None = None,
        coherence: str | Iterable[str] | None = None,
        balance: str | Iterable[str] | None = None,
        kind: str | Iterable[str] | None = None,
        contested: bool | None = None,
        min_independent: int | None = None,
        max_independent: int | None = None,
        include_succeeded: bool = False,
        has_range: bool | None = None,
        lapsed_as_active: bool = False,
        has_unchecked: bool | None = None,
        attributes: _Attributes | None = None,
    ) -> None:
        vars(self).update(
            ids=None if ids is None else frozenset(id_list(ids)),
            status=_members("status", status, Status),
            epistemic_state=_members("epistemic_state", epistemic_state, EpistemicState),
            coherence=_members("coherence", coherence, Coherence),
            balance=_members("balance", balance, Balance),
            kind=None if kind is None else _values(kind),
            contested=contested,
            min_independent=min_independent,
            max_independent=max_independent,
            include_succeeded=include_succeeded or ids is not None,
            has_range=has_range,
            lapsed_as_active=lapsed_as_active,
            has_unchecked=has_unchecked,
            attributes=tuple(_pairs(attributes)) if attributes else None,
        )

    def matches(self, claim: str, verdict: Verdict, now: datetime) -> bool:
        """Whether a claim passes the filter. Each store's query must agree with this."""
        status = Status.ACTIVE if self.lapsed_as_active and verdict.lapsed else verdict.status
        choices = (
            (claim, self.ids),
            (status, self.status),
            (verdict.state_at(now), self.epistemic_state),
            (verdict.coherence, self.coherence),
            (verdict.balance, self.balance),
            (verdict.kind, self.kind),
        )
        independent, sides = verdict.support.independent, (verdict.support, verdict.refutation)
        return (
            all(allowed is None or value in allowed for value, allowed in choices)
            and (self.include_succeeded or not verdict.succeeded)
            and self.contested in (None, verdict.contested)
            and self.has_range in (None, any(s.independent < s.independent_at_most for s in sides))
            and self.has_unchecked in (None, any(side.unchecked for side in sides))
            and (self.min_independent is None or independent >= self.min_independent)
            and (self.max_independent is None or independent <= self.max_independent)
        )


def _values(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _pairs(given: _Attributes) -> Iterator[tuple[str, Scalar]]:
    if isinstance(given, str):
        raise ValueError(f'attributes cannot be {given!r}; give them as {{"event": "flood"}}.')
    for name, values in given.items() if isinstance(given, Mapping) else given:
        several = (
            [values] if isinstance(values, str) or not isinstance(values, Iterable) else values
        )
        yield from ((name, value) for value in several)


def _members(
    field: str, given: str | Iterable[str] | None, enum: type[StrEnum]
) -> tuple[StrEnum, ...] | None:
    if given is None:
        return None
    values = _values(given)
    if unknown := [value for value in values if value not in list(enum)]:
        raise ValueError(f"{field} cannot be {unknown[0]!r}; give one of {', '.join(enum)}.")
    return tuple(map(enum, values))


class ClaimOrder(StrEnum):
    """By id, or by a count from the highest down, and then by id."""

    ID = auto()
    MOST_SUPPORTED = auto()
    MOST_REFUTED = auto()
    MOST_CITED = auto()
    MOST_INFLATED = auto()

    @property
    def weights(self) -> dict[str, int]:
        """The verdict columns whose weighted sum is the rank. The lowest rank comes first."""
        return _WEIGHTS[self]

    def key(self, claim: str, verdict: Verdict) -> tuple[int, str]:
        """A claim's place in this order."""
        columns = verdict.to_columns() if self.weights else {}
        return sum(columns[name] * weight for name, weight in self.weights.items()), claim


_WEIGHTS = {
    ClaimOrder.ID: {},
    ClaimOrder.MOST_SUPPORTED: {"support_independent": -1},
    ClaimOrder.MOST_REFUTED: {"refutation_independent": -1},
    ClaimOrder.MOST_CITED: {"support_reports": -1, "refutation_reports": -1},
    ClaimOrder.MOST_INFLATED: {"support_reports": -1, "support_independent": 1},
}


class ClusterLink(StrEnum):
    """An open contradiction; or live citations whose roots share a record, document or source."""

    CONTRADICTION = auto()
    EVIDENCE = auto()
    DOCUMENT = auto()
    SOURCE = auto()


DEFAULT_LINKS = (ClusterLink.CONTRADICTION, ClusterLink.EVIDENCE)


class ClusterOrder(StrEnum):
    """Highest first: by claims, by both camps' lines, or by the lines of the weaker camp."""

    SIZE = auto()
    EVIDENCE = auto()
    CONFLICT = auto()


class TaskKind(StrEnum):
    """Why a claim needs a curator, most pressing first."""

    CHALLENGE = auto()
    CONTRADICTION = auto()
    APPEAL = auto()
    PROPOSAL = auto()
    CONCERN = auto()
    LOST_SUPPORT = auto()
    UNCHECKED = auto()
    UNTRACED = auto()
    LIKENESS = auto()
    STALE = auto()
    LINCHPIN = auto()
    PIVOT = auto()
    TIE = auto()
    ONE_DENIER = auto()


class SearchOrder(StrEnum):
    """NEWEST and OLDEST go by a record's own date. The orders by a count put claims first."""

    RELEVANCE = auto()
    NEWEST = auto()
    OLDEST = auto()
    LAST_ADDED = auto()
    TITLE = auto()
    ID = auto()
    MOST_SUPPORTED = auto()
    MOST_REFUTED = auto()
    MOST_CITED = auto()
    MOST_INFLATED = auto()
