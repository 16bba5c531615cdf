"""The thresholds that verdicts depend on."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from enum import StrEnum, auto
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, FailFast, Field, PlainValidator

from graph_kb.model.scalars import Flag, Fraction, Label

_MAX_DAYS = 365_000


def _days(value: object) -> object:
    if value == "never" or (type(value) is int and 1 <= value <= _MAX_DAYS):
        return value
    raise ValueError(f'must be a whole number of days from 1 to {_MAX_DAYS:,}, or "never"')


_DayCount = int | Literal["never"]
Days = Annotated[_DayCount, PlainValidator(_days, json_schema_input_type=_DayCount)]
_Positive = Annotated[int, Field(strict=True, ge=1, le=10**9)]


def as_duration(days: Days) -> timedelta | None:
    return None if isinstance(days, str) else timedelta(days=days)


class LikenessKind(StrEnum):
    """Why two records are probably one origin."""

    NAME = auto()
    TITLE = auto()
    COPY = auto()
    RETELLING = auto()
    STUDY = auto()


# `name` stands for the names of studies too.
_OPTIONAL_KINDS = tuple(kind for kind in LikenessKind if kind is not LikenessKind.STUDY)


def _likeness_kinds(value: object) -> tuple[LikenessKind, ...]:
    if isinstance(value, list | tuple):
        named = {str(each).lower() for each in value}
        if named <= set(_OPTIONAL_KINDS):
            return tuple(kind for kind in LikenessKind if kind in named)
    raise ValueError(f"must be a list of some of {', '.join(_OPTIONAL_KINDS)}")


_LikenessKinds = Annotated[tuple[LikenessKind, ...], BeforeValidator(_likeness_kinds)]


class Policy(BaseModel):
    """The policy in force. A change to a default is a change of rules."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    corroborate_at: _Positive = 2
    promote_at: _Positive = 2
    min_strength: Fraction = 0.5
    verbatim_words: _Positive = 12
    require_verified_quotes: Flag = False
    likenesses: _LikenessKinds = _OPTIONAL_KINDS
    copy_share: Fraction = 0.2
    count_untraced: Flag = False
    count_ai_citations: Flag = False
    max_parents: _Positive = 1024
    packing_steps: _Positive = 1_000_000
    candidate_days: Days = "never"
    single_valued: Annotated[tuple[Label, ...], FailFast()] = ()
    default_kind: Label = "finding"
    half_life_days: dict[Label, Days] = {
        "finding": "never",
        "fact": 730,
        "decision": 365,
        "hypothesis": 180,
        "status": 30,
    }

    @property
    def likeness_kinds(self) -> tuple[LikenessKind, ...]:
        """The kinds that are sought: `likenesses`, and with names those of studies."""
        studies = [LikenessKind.STUDY] if LikenessKind.NAME in self.likenesses else []
        return *self.likenesses, *studies

    def changed(self, changes: Iterable[Mapping[str, Any]]) -> "Policy":
        """Apply changes in order. Half-lives merge by kind, so a kind in use never vanishes."""
        policy = self
        for values in changes:
            half_lives = {**policy.half_life_days, **values.get("half_life_days", {})}
            policy = self.model_validate({**dict(policy), **values, "half_life_days": half_lives})
        return policy
