"""The types for actions, such as challenges and retractions."""

from datetime import datetime

import strawberry

from graph_kb import Coherence
from graph_kb.model.actions import AMENDABLE
from graph_kb.model.graph import targets_of
from graph_kb.model.records import to_fields
from graph_kb_api.graphql.types import enums
from graph_kb_api.graphql.types.claims import Claim
from graph_kb_api.graphql.types.documents import Document
from graph_kb_api.graphql.types.fields import JSON, field, load, read, record_at, records_at
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import Connection, Paged


@strawberry.interface(description="A record that changes a state or the policy.")
class Action(Node):
    type: enums.ActionType = read("record.type", "What it does.")
    reason: str = read("record.reason", "Why it was done.")

    @field("The records that it acts on.")
    def targets(self, page: Paged) -> Connection[Node]:
        return page.of_ids(self.scope, targets_of(self.record))


@strawberry.interface(description="An action on one claim.")
class ClaimAction(Action):
    claim: Claim = record_at("record.claim", "The claim.")


@strawberry.type(description="Disputes a claim until it is retracted.")
class Challenge(ClaimAction):
    pass


@strawberry.type(description="A person vouches for a claim.")
class Confirm(ClaimAction):
    pass


@strawberry.type(description="A person says whether others may build on a claim.")
class Review(ClaimAction):
    coherence: Coherence = read("record.coherence", "The outcome.")


@strawberry.type(description="Moves a claim through the workflow.")
class Transition(ClaimAction):
    status: enums.SettableStatus = read("record.status", "The new status.")
    superseded_by: Claim | None = record_at(
        "record.superseded_by", "The claim that takes its place."
    )
    pending: bool = load("details.pending", "Whether it waits for a curator to `accept` it.")


@strawberry.type(description="Contests two claims that cannot both hold.")
class Contradiction(Action):
    claims: list[Claim] = records_at("record.claims", "The two claims.")


@strawberry.type(description="Its targets are one origin: an alias, a reprint.")
class SameOrigin(Action):
    pass


@strawberry.type(description="Its targets are not one origin or, if claims, not one or at odds.")
class Distinct(Action):
    group: str | None = read("record.group", "For a group: the one likeness that it ends.")


@strawberry.type(description="A passage is no evidence on its claim. It changes no count.")
class Dismissal(ClaimAction):
    start: int = read("record.start", "Where the passage starts, in code points.")
    end: int = read("record.end", "Where it ends, exclusive.")
    document: Document = record_at("record.document", "The document that has the passage.")


@strawberry.type(description="Another actor agrees with the stance that an AI chose in its target.")
class Acceptance(Action):
    pass


@strawberry.type(description="An edited form takes a record's place, with what lowered its trust.")
class Succession(Action):
    keep: bool = read("record.keep", "Whether the earlier form stays in use.")
    earlier: Node = record_at("record.target", "The earlier form.")
    later: Node = record_at("record.successor", "The edited form.")


@strawberry.type(description="What another store knew of its target. An export writes these.")
class Transfer(Action):
    target_written_by_ai: bool = read("record.written_by_ai", "Whether an AI wrote the target.")
    premises_admitted: bool = read(
        "record.premises_admitted", "Whether its premises were admissible when it was written."
    )


@strawberry.type(description="What was learnt later about its target.")
class Amend(Action):
    pending: bool = load(
        "details.pending",
        "Whether it waits for a curator to `accept` it, and has no effect meanwhile.",
    )

    @field("The fields that it adds or sets, as in JSON Lines.")
    def changes(self) -> JSON:
        return JSON({name: v for name, v in to_fields(self.record).items() if name in AMENDABLE})


@strawberry.type(description="Withdraws its target, until that is reinstated.")
class Retract(Action):
    issued_at: datetime | None = read("record.issued_at", "The publisher's own date.")


@strawberry.type(description="Undoes the retraction of its target, or accepts a proposal.")
class Reinstate(Action):
    pass


@strawberry.type(description="Retracts its target for good, and erases its free text.")
class Redact(Action):
    follows: strawberry.ID | None = read(
        "record.follows", "If the engine wrote it: the erased record whose words its target holds."
    )


@strawberry.type(description="Changes the policy from its revision on.")
class PolicyChange(Action):
    values: JSON = read("record.values", "The settings that it changes, as in JSON Lines.")
