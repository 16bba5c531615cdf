"""The schema's enums. Their values come from the model, so the two cannot drift apart."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, Any, get_args

import strawberry

from graph_kb import (
    Balance,
    ClaimOrder,
    Coherence,
    EpistemicState,
    QuoteState,
    Standing,
    Status,
    results,
)
from graph_kb.model import actions, actors, content, graph, records
from graph_kb.results import (
    ClusterLink,
    ClusterOrder,
    Direction,
    Lead,
    LikenessKind,
    PivotKind,
    Scale,
    SuggestionKind,
    SupportDate,
    TaskKind,
)

_STANDINGS = """Whether a citation counts, or else the first reason why not.

- COUNTED: one of the largest set of pairwise independent citations. On a side whose only lines
  are untraced, one of those.
- SHARED_ORIGIN: eligible, but it shares an origin with a counted one, or is alike to it.
- UNTRACED: a root of its lineage is second-hand, and does not say what it rests on; or it
  names its study and no author.
- UNCHECKED: an AI chose its stance, which neither its wording nor another actor bears out.
- NOTICE_PENDING: a notice that retracts a work in its lineage awaits a curator.
- UNVERIFIED: its lineage has a misquote, or lacks a verified quote that the policy wants.
- UNATTRIBUTED: a root of its lineage has no source.
- INFERRED: its lineage relies on a premise.
- AI_OUTPUT: its lineage holds something that an AI said or wrote.
- WEAK: its strength is under the policy's minimum.
- TAINTED: an ancestor is withdrawn or outdated, or a premise is no longer admissible.
- OUTDATED: the newest version of its document lacks the quote.
- RETRACTED: it is retracted, or its evidence is withdrawn.

UNTRACED, UNCHECKED and NOTICE_PENDING count toward `independentAtMost` alone."""

strawberry.enum(Standing, description=_STANDINGS)
for _enum in (
    *(Balance, ClaimOrder, Coherence, EpistemicState, QuoteState, Status),
    *(ClusterLink, ClusterOrder, Direction, LikenessKind, SuggestionKind, SupportDate, TaskKind),
    *(Lead, PivotKind, Scale),
):
    strawberry.enum(_enum, description=_enum.__doc__)


def _of(name: str, values: Iterable[str], description: str) -> Any:
    make: Any = StrEnum
    return strawberry.enum(make(name, {v.upper(): v for v in values}), description=description)


if TYPE_CHECKING:
    ActionType = StrEnum
    ActorKind = StrEnum
    ClueKind = StrEnum
    ConflictKind = StrEnum
    EdgeType = StrEnum
    NoticeKind = StrEnum
    Role = StrEnum
    SettableStatus = StrEnum
    Severity = StrEnum
    SourceKind = StrEnum
    Stance = StrEnum
    Tier = StrEnum
else:
    ActionType = _of("ActionType", records.ACTION_TYPES, "The kinds of action.")
    ActorKind = _of("ActorKind", actors.ACTOR_KINDS, "Only a human confirms or reviews.")
    ClueKind = _of("ClueKind", get_args(results.ClueKind), "How a report points to its origin.")
    ConflictKind = _of(
        "ConflictKind", get_args(results.ConflictKind), "Only a CONTRADICTION disputes."
    )
    EdgeType = _of("EdgeType", graph.EDGE_TYPES, "How one record bears on another.")
    NoticeKind = _of("NoticeKind", get_args(content.NoticeKind), "What a publisher says of a work.")
    Role = _of("Role", actors.ROLES, "What an actor may write. Each includes those before it.")
    SettableStatus = _of(
        "SettableStatus", get_args(actions.SettableStatus), "Only a challenge makes DISPUTED."
    )
    Severity = _of("Severity", ("error", "warning"), "One error refuses a whole batch.")
    SourceKind = _of("SourceKind", get_args(content.SourceKind), "What an AI says never counts.")
    Stance = _of("Stance", get_args(content.Stance), "What evidence says about a claim.")
    Tier = _of("Tier", get_args(content.Tier), "A system of record can make a claim authoritative.")


@strawberry.enum(description="What is counted: independent lines, or studies, whoever made them.")
class CountUnit(StrEnum):
    LINES = "lines"
    STUDIES = "studies"
