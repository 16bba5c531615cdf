"""The root fields for an assistant's memory: turns, remembered claims and unchecked stances."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID

from graph_kb import RefusedError, Standing, results
from graph_kb_api.graphql.operations.mutation import DryRun, refused, writer
from graph_kb_api.graphql.runtime.context import Info, ScopeAsOf
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import enums
from graph_kb_api.graphql.types.citations import Citation
from graph_kb_api.graphql.types.claims import Claim, Conflict
from graph_kb_api.graphql.types.fields import Cost, about, field, read, record_at
from graph_kb_api.graphql.types.inputs import as_fields
from graph_kb_api.graphql.types.outcomes import Refused, WriteReport, scope_after
from graph_kb_api.graphql.types.paging import Connection, Found, Paged


@strawberry.type(description="A turn that was appended.")
class TurnAccepted(WriteReport):
    turn_id: ID = about("The id of its document.")


@strawberry.type(description="A claim with its counts, and how the quote cited on it stands.")
class Remembered(WriteReport):
    found: strawberry.Private[results.Remembered]
    scope: strawberry.Private[Scope]

    citation_id: ID = read("found.citation", "The citation, which its writer may retract.")
    evidence_id: ID = read("found.evidence", "The quote.")
    standing: Standing | None = read("found.standing", "Null for a neutral citation.")
    reason: str = read("found.reason", "Why it has that standing.")
    would_count: str | None = read(
        "found.would_count", "If it is UNCHECKED: a wording that the quote's sentence does assert."
    )
    source_names: list[str] = read("found.source_names", "Who said the quote.")
    date: datetime | None = read("found.date", "When it was said.")

    @field("The claim. In a dry run, it cannot be followed to other records.")
    def claim(self) -> Claim:
        return Claim.of(self.scope, self.found.claim)

    @field("The claim named in `supersedes`. It is still open if that could only be proposed.")
    def superseded(self) -> Claim | None:
        return Claim.of(self.scope, self.found.superseded) if self.found.superseded else None

    @field("The open claims that are at odds with it.")
    def conflicts(self, page: Paged) -> Connection[Conflict]:
        return page.in_order(self.found.conflicts, Conflict.each(self.scope))


@strawberry.type(description="A stance that only an AI has judged. `accept` takes its citation.")
class UncheckedStance(Found[results.UncheckedStance]):
    citation: Citation = record_at("found.id", "The citation.")
    claim_text: str = read("found.claim_text", "What the claim states.")
    stance: enums.Stance = read("found.stance", "The side that the AI chose.")
    quote: str = read("found.quote", "The words that it cited.")
    passage: str = read("found.passage", "The quote, with the text around it.")
    source_names: list[str] = read("found.source_names", "Who said the quote.")
    date: datetime | None = read("found.date", "When it was said.")
    cited_by: str = read("found.cited_by", "The name of the actor that wrote the citation.")


TurnResult = Annotated[
    TurnAccepted | Refused, strawberry.union("TurnResult", description="How a turn fared.")
]
RememberResult = Annotated[
    Remembered | Refused, strawberry.union("RememberResult", description="How `remember` fared.")
]


@strawberry.type
class MemoryQuery:
    @field("The stances that only an AI has judged, on one claim or on all open ones.", Cost.HEAVY)
    def unchecked(
        self, page: Paged, scope: ScopeAsOf, claim: ID | None = None
    ) -> Connection[UncheckedStance]:
        return page.in_order(scope.snapshot.unchecked(claim), UncheckedStance.each(scope))


@strawberry.type
class MemoryMutation:
    @field(
        "Append a turn to a conversation, which is made if no record has that id. `speaker` is a "
        "name, and `time` is now by default. With an `id` of your own, sending it again writes "
        "nothing. Takes a contributor; a turn that an AI supplies earns no line."
    )
    def add_turn(
        self,
        info: Info,
        conversation: ID,
        speaker: str,
        kind: enums.SourceKind,
        text: str,
        time: datetime | None = None,
        id: ID | None = None,
        dry_run: DryRun = False,
    ) -> TurnResult | None:
        try:
            added = writer(info).add_turn(
                conversation, speaker, as_fields(kind), text, time=time, id=id, dry_run=dry_run
            )
        except RefusedError as refusal:
            return refused(info, refusal)
        return TurnAccepted(report=added.report, turn_id=ID(added.id))

    @field(
        "Cite a quote from a turn, a conversation or another document on a claim, which is written "
        "unless it is stored. `speaker` says whose words are meant, where several say them, and "
        "`supersedes` names a claim that has changed. It is safe to repeat. Takes a contributor."
    )
    def remember(
        self,
        info: Info,
        claim: str,
        quote: str,
        document: ID,
        stance: enums.Stance | None = None,
        speaker: str | None = None,
        supersedes: str | None = None,
        dry_run: DryRun = False,
    ) -> RememberResult | None:
        try:
            found = writer(info).remember(
                claim,
                quote,
                document,
                stance=as_fields(stance) or "supports",
                speaker=speaker,
                supersedes=supersedes,
                dry_run=dry_run,
            )
        except RefusedError as refusal:
            return refused(info, refusal)
        scope = scope_after(info.context.scopes, found.report)
        return Remembered(report=found.report, found=found, scope=scope)
