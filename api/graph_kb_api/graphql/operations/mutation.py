"""A mutation for a batch, and one for each action."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, cast

import strawberry
from strawberry import ID

from graph_kb import Coherence, InputError, KnowledgeBase, RefusedError
from graph_kb.results import Basis, Outcome, Settlement
from graph_kb_api.graphql.runtime.context import Info
from graph_kb_api.graphql.types import enums
from graph_kb_api.graphql.types.fields import JSON, field
from graph_kb_api.graphql.types.inputs import (
    AmendmentInput,
    BasisInput,
    BatchInput,
    SettlementInput,
    as_fields,
)
from graph_kb_api.graphql.types.outcomes import (
    ActionResult,
    BatchAccepted,
    BatchResult,
    Refused,
    accepted_action,
)
from graph_kb_api.shared.parameters import MadeBy
from graph_kb_api.shared.retries import as_first_answered

DryRun = Annotated[bool, strawberry.argument(description="Check and report, but write nothing.")]
Reason = Annotated[str, strawberry.argument(description="Why. It is kept in the log.")]
IssuedAt = Annotated[datetime | None, strawberry.argument(description="The publisher's own date.")]


def writer(info: Info) -> KnowledgeBase:
    context = info.context
    return context.kb.acting_as(context.gate.admit_write(context.caller))


def refused(info: Info, refusal: RefusedError) -> Refused:
    info.context.has_refusal = True
    return Refused(report=refusal.report)


@dataclass(frozen=True)
class _Act:
    """Runs an action as the caller, and answers with its outcome or its refusal."""

    info: Info
    dry_run: DryRun = False

    def __call__(
        self, do: Callable[[KnowledgeBase], Outcome], retracted: Sequence[str] = ()
    ) -> ActionResult | None:
        context = self.info.context
        try:
            outcome = as_first_answered(context.kb, do(writer(self.info)))
            return accepted_action(context.scopes, outcome, retracted)
        except RefusedError as refusal:
            return refused(self.info, refusal)


Act = Annotated[_Act, MadeBy(_Act)]


@strawberry.type
class RecordMutation:
    @field("Add records. Most take a contributor.")
    def submit(
        self, info: Info, batch: BatchInput, dataset: str | None = None, dry_run: DryRun = False
    ) -> BatchResult | None:
        try:
            report = writer(info).add(cast(Any, batch.located()), dataset=dataset, dry_run=dry_run)
        except RefusedError as refusal:
            return refused(info, refusal)
        return BatchAccepted(report=report)

    @field(
        "Quote a document's text from `start` to `end`, in code points, and cite it. `claim` is an "
        "id, or a text of several words, which is written if it is new. `restsOn` names those from "
        "whom the passage has it, unless it is `ownReporting`. Takes a contributor."
    )
    def cite(
        self,
        act: Act,
        claim: str,
        document: ID,
        start: int,
        end: int,
        stance: enums.Stance,
        rests_on: list[str] | None = None,
        own_reporting: bool = False,
    ) -> ActionResult | None:
        return act(
            lambda kb: kb.cite(
                claim,
                document,
                start,
                end,
                as_fields(stance),
                rests_on=rests_on or (),
                own_reporting=own_reporting,
                dry_run=act.dry_run,
            )
        )

    @field("Keep `findEvidence` from proposing a passage for a claim. Takes a contributor.")
    def dismiss(
        self, act: Act, claim: str, document: ID, start: int, end: int, reason: str | None = None
    ) -> ActionResult | None:
        return act(lambda kb: kb.dismiss(claim, document, start, end, reason, dry_run=act.dry_run))

    @field("Dispute a claim. Any token may.")
    def challenge(self, act: Act, claim: ID, reason: Reason) -> ActionResult | None:
        return act(lambda kb: kb.challenge(claim, reason, dry_run=act.dry_run))

    @field("Say that two claims cannot both hold. Takes a contributor.")
    def contradict(self, act: Act, claim: ID, other: ID, reason: Reason) -> ActionResult | None:
        return act(lambda kb: kb.contradict(claim, other, reason, dry_run=act.dry_run))

    @field("Vouch for a claim. Takes a human curator.")
    def confirm(self, act: Act, claim: ID, reason: Reason) -> ActionResult | None:
        return act(lambda kb: kb.confirm(claim, reason, dry_run=act.dry_run))

    @field("Set a claim's coherence. Takes a human curator.")
    def review(
        self, act: Act, claim: ID, coherence: Coherence, reason: Reason
    ) -> ActionResult | None:
        return act(lambda kb: kb.review(claim, as_fields(coherence), reason, dry_run=act.dry_run))

    @field(
        "Set a claim's status. Takes a curator. A contributor may close or reopen their own claim "
        "while nobody else has built on it; otherwise that is a proposal."
    )
    def transition(
        self,
        act: Act,
        claim: ID,
        status: enums.SettableStatus,
        reason: Reason,
        superseded_by: ID | None = None,
    ) -> ActionResult | None:
        return act(
            lambda kb: kb.transition(
                claim, as_fields(status), reason, superseded_by=superseded_by, dry_run=act.dry_run
            )
        )

    @field("Make sources or documents one origin. Takes a curator.")
    def same_origin(self, act: Act, members: list[ID], reason: Reason) -> ActionResult | None:
        return act(lambda kb: kb.same_origin(members, reason, dry_run=act.dry_run))

    @field(
        "Record that two alike sources or documents are not one origin, or dismiss a suggested "
        "pair of claims. Takes a curator."
    )
    def distinct(self, act: Act, one: ID, other: ID, reason: Reason) -> ActionResult | None:
        return act(lambda kb: kb.distinct(one, other, reason, dry_run=act.dry_run))

    @field("Settle any number of likenesses in one revision. Takes a curator.")
    def settle(
        self, act: Act, decisions: list[SettlementInput], reason: Reason
    ) -> ActionResult | None:
        settlements = [Settlement(**as_fields(each) | {"kind": each.kind}) for each in decisions]
        return act(lambda kb: kb.settle(settlements, reason, dry_run=act.dry_run))

    @field(
        "Record what reports rest on. Takes a contributor, whose word on another's report is a "
        "proposal for a curator. What only an AI says ends no doubt."
    )
    def trace_reports(
        self, act: Act, bases: list[BasisInput], reason: str | None = None
    ) -> ActionResult | None:
        given = [Basis(**as_fields(each)) for each in bases]
        return act(lambda kb: kb.trace_reports(given, reason, dry_run=act.dry_run))

    @field("Retract what a revision said that reports rest on. Takes its writer or a curator.")
    def undo_tracing(
        self, act: Act, revision: int, reason: str | None = None
    ) -> ActionResult | None:
        return act(lambda kb: kb.undo_tracing(revision, reason, dry_run=act.dry_run))

    @field("Add what was learnt later. Takes a curator or its writer, unless only `proposed`.")
    def amend(
        self, act: Act, target: ID, changes: AmendmentInput, reason: Reason, proposed: bool = False
    ) -> ActionResult | None:
        learnt = as_fields(changes) | {"proposed": proposed}
        return act(lambda kb: kb.amend(target, reason, dry_run=act.dry_run, **learnt))

    @field(
        "Withdraw records. Takes a curator, or the writer of a citation, evidence or challenge. "
        "To retract a claim is a `transition` to REJECTED."
    )
    def retract(
        self, act: Act, ids: list[ID], reason: Reason, issued_at: IssuedAt = None
    ) -> ActionResult | None:
        return act(
            lambda kb: kb.retract(ids, reason, issued_at=issued_at, dry_run=act.dry_run), ids
        )

    @field(
        "Put proposals in force, which takes a curator; `retract` declines. Or agree with the "
        "stances of an AI's citations, or all those on a claim, which takes another contributor."
    )
    def accept(self, act: Act, ids: list[ID], reason: Reason) -> ActionResult | None:
        return act(lambda kb: kb.accept(ids, reason, dry_run=act.dry_run))

    @field("Undo retractions. Takes a curator.")
    def reinstate(self, act: Act, ids: list[ID], reason: Reason) -> ActionResult | None:
        return act(lambda kb: kb.reinstate(ids, reason, dry_run=act.dry_run))

    @field("Retract for good, and erase the text. Takes an admin.")
    def redact(self, act: Act, ids: list[ID], reason: Reason) -> ActionResult | None:
        return act(lambda kb: kb.redact(ids, reason, dry_run=act.dry_run))

    @field('Change some of the policy, with `values` like {"promote_at": 3}. Takes an admin.')
    def set_policy(self, act: Act, values: JSON, reason: Reason) -> ActionResult | None:
        given: object = values
        if not isinstance(given, dict):
            raise InputError('`values` must be an object; write it like {"promote_at": 3}.')
        return act(lambda kb: kb.set_policy(given, reason, dry_run=act.dry_run))

    @field("Archive the overdue candidates. Takes a curator.")
    def maintain(self, act: Act) -> ActionResult | None:
        return act(lambda kb: kb.maintain(dry_run=act.dry_run))

    @field("Upgrade an earlier release's store, unless opening it did. Takes a curator.")
    def upgrade(self, act: Act) -> ActionResult | None:
        return act(lambda kb: kb.upgrade(dry_run=act.dry_run))
