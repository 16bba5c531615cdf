"""The records that do something. Only these change a state or the policy."""

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias, TypedDict

from pydantic import AfterValidator

from graph_kb.model.content import (
    Document,
    Evidence,
    Source,
    Unit,
    Units,
    sources_of_units,
    validated,
)
from graph_kb.model.policy import Policy
from graph_kb.model.scalars import (
    Attributes,
    Flag,
    FullText,
    Id,
    Ids,
    Label,
    Labels,
    Offset,
    Passage,
    Scalar,
    Time,
)

ReviewOutcome: TypeAlias = Literal["speculative", "coherent", "contested", "falsified"]
SettableStatus: TypeAlias = Literal["candidate", "active", "superseded", "rejected", "archived"]


@validated
class Action:
    """What every action has."""

    id: Id
    reason: Passage
    attributes: Attributes = dataclasses.field(default_factory=dict)


@validated
class Challenge(Action):
    """Disputes a claim until it is retracted."""

    type: Literal["challenge"] = "challenge"
    claim: Id


@validated
class Contradiction(Action):
    """Contests two claims that cannot both hold. For `copy_of`, see `Amend`."""

    type: Literal["contradiction"] = "contradiction"
    claims: Ids
    copy_of: Id | None = None

    def __post_init__(self) -> None:
        if len(self.claims) != 2:
            raise ValueError("`claims` must name exactly two different claims")

    def other_than(self, claim: str) -> str:
        return self.claims[self.claims[0] == claim]


@validated
class Confirm(Action):
    """A person vouches for a claim."""

    type: Literal["confirm"] = "confirm"
    claim: Id


@validated
class Review(Action):
    """A person says whether others may build on a claim."""

    type: Literal["review"] = "review"
    claim: Id
    coherence: ReviewOutcome


@validated
class Transition(Action):
    """Moves a claim through the workflow. A `proposed` one waits for a curator to accept it."""

    type: Literal["transition"] = "transition"
    claim: Id
    status: SettableStatus
    superseded_by: Id | None = None
    proposed: Flag = False

    def __post_init__(self) -> None:
        if self.superseded_by and self.status != "superseded":
            raise ValueError('`superseded_by` goes with the status "superseded"; change one')
        if self.superseded_by == self.claim:
            raise ValueError("a claim cannot supersede itself; name the claim that replaces it")


@validated
class SameOrigin(Action):
    """Sources or documents that are one origin: an alias, a reprint."""

    type: Literal["same_origin"] = "same_origin"
    members: Ids

    def __post_init__(self) -> None:
        if len(self.members) < 2:
            raise ValueError("`members` must name two or more different sources or documents")


@validated
class Distinct(Action):
    """Two alike records are not one origin, or two claims are neither one nor at odds.

    With `group`, the key of a group's likeness, it ends only that likeness, among all its members.
    """

    type: Literal["distinct"] = "distinct"
    members: Ids
    group: Id | None = None

    def __post_init__(self) -> None:
        if len(self.members) < 2 or (len(self.members) > 2 and not self.group):
            raise ValueError(
                "`members` must name exactly two different sources, documents or claims"
            )


@validated
class Dismissal(Action):
    """A passage is no evidence on a claim, and is not to be proposed for it again."""

    type: Literal["dismissal"] = "dismissal"
    claim: Id
    document: Id
    start: Offset
    end: Offset

    def __post_init__(self) -> None:
        if self.end < self.start:
            raise ValueError("`end` is before `start`; swap them")


@validated
class Acceptance(Action):
    """Another actor agrees with the stance that an AI chose in a citation."""

    type: Literal["acceptance"] = "acceptance"
    target: Id


@validated
class Succession(Action):
    """Says that `successor` is an edited form of `target`, and inherits what lowers its trust.

    The target is retired, unless `keep` says that others still use it.
    """

    type: Literal["succession"] = "succession"
    target: Id
    successor: Id
    keep: Flag = False
    dataset: Id | None = None

    def __post_init__(self) -> None:
        if self.target == self.successor:
            raise ValueError("a record cannot succeed itself; name its edited form")


@validated
class Transfer(Action):
    """What another store knew of a record from its log. An export writes these."""

    type: Literal["transfer"] = "transfer"
    target: Id
    written_by_ai: Flag = False
    # Its premises, and the number of its parents, were admissible when it was first written.
    premises_admitted: Flag = False


@validated
class Amend(Action):
    """What was learnt later. Lists are added to, and the other fields are set.

    `remove` takes values out of `identifiers`, `studies`, `cites`, `rests_on` and a document's
    `sources`. A `proposed` amendment has no effect until a curator accepts it. An `imported` one
    holds what a file said, and is nobody's decision. One that the engine made for a record's
    edited form names the original in `copy_of`.
    """

    type: Literal["amend"] = "amend"
    target: Id
    sources: Ids = ()
    parents: Ids = ()
    context: Label | None = None
    title: Label | None = None
    name: Label | None = None
    uri: Label | None = None
    published_at: Time | None = None
    text: FullText | None = None
    units: Units = ()
    kind: Label | None = None
    family: Label | None = None
    given: Label | None = None
    identifiers: Labels = ()
    studies: Labels = ()
    cites: Labels = ()
    rests_on: Ids = ()
    remove: Labels = ()
    proposed: Flag = False
    imported: Flag = False
    length: Offset | None = None
    dataset: Id | None = None
    copy_of: Id | None = None

    @property
    def unit_sources(self) -> list[str]:
        return sources_of_units(self.units)

    def changes(self) -> dict[str, Any]:
        """The fields that it gives, by name."""
        given = {name: getattr(self, name) for name in AMENDABLE}
        return {name: value for name, value in given.items() if value not in (None, (), {})}


def _types_amendable_in(name: str) -> tuple[str, ...]:
    declared = (cls.__dataclass_fields__ for cls in (Source, Document, Evidence))
    return tuple(
        str(fields["type"].default)
        for fields in declared
        if name in fields and fields[name].metadata.get("amendable")
    )


_NOT_DECLARED = {
    "parents": ("evidence",),
    "remove": ("source", "document", "evidence"),
    "attributes": ("source", "document", "evidence", "claim", "citation", "reference"),
}
# For each field of an amendment, the types of record that it applies to.
AMENDABLE: dict[str, tuple[str, ...]] = {
    name: types for name in Amend.__dataclass_fields__ if (types := _types_amendable_in(name))
} | _NOT_DECLARED


@validated
class Retract(Action):
    """Withdraws a record, until it is reinstated. `issued_at` is the publisher's own date.

    `dropped` says that a file no longer has the record, or that its writer undid it. That is no
    ruling on it, so nothing passes to its other forms.
    """

    type: Literal["retract"] = "retract"
    target: Id
    issued_at: Time | None = None
    dropped: Flag = False
    dataset: Id | None = None


@validated
class Reinstate(Action):
    """Undoes a retraction, or accepts a proposal."""

    type: Literal["reinstate"] = "reinstate"
    target: Id
    dataset: Id | None = None


@validated
class Redact(Action):
    """Retracts a record for good, and erases its free text.

    One that the engine wrote, because its target holds another's words, names that in `follows`.
    """

    type: Literal["redact"] = "redact"
    target: Id
    follows: Id | None = None


def _policy_values(values: dict[str, Any]) -> dict[str, Any]:
    checked = Policy.model_validate(values)
    return checked.model_dump(mode="json", include=set(values))


@validated
class PolicyChange(Action):
    """Changes the policy from its revision on."""

    type: Literal["policy"] = "policy"
    values: Annotated[dict[str, Any], AfterValidator(_policy_values)]


class Amendment(TypedDict, total=False):
    """The keyword arguments that amend a record."""

    sources: Sequence[str]
    parents: Sequence[str]
    context: str | None
    title: str | None
    name: str | None
    uri: str | None
    published_at: datetime | str | None
    text: str | None
    units: Sequence[Unit]
    kind: str | None
    family: str | None
    given: str | None
    identifiers: Sequence[str]
    studies: Sequence[str]
    cites: Sequence[str]
    rests_on: Sequence[str]
    remove: Sequence[str]
    proposed: bool
    attributes: Mapping[str, Scalar]
