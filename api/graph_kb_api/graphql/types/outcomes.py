"""What a write answers. A refusal is a result, not an error."""

from collections.abc import Sequence
from typing import Annotated, NoReturn

import strawberry

from graph_kb import InputError
from graph_kb.results import CitingOutcome, Outcome, Report
from graph_kb_api.graphql.runtime.scope import Scope, Scopes
from graph_kb_api.graphql.types import enums
from graph_kb_api.graphql.types.changes import ClaimChange, Impact, page_of_changes
from graph_kb_api.graphql.types.claims import Claim
from graph_kb_api.graphql.types.clues import Clue
from graph_kb_api.graphql.types.fields import about, field, read
from graph_kb_api.graphql.types.paging import Connection, Paged


@strawberry.type(description="One thing that is wrong with a batch, or worth knowing.")
class Finding:
    code: str = about("Such as `MISSING_PARENT`, `QUOTE_MISMATCH` or `FORBIDDEN`.")
    severity: enums.Severity = about("Whether it refuses the batch.")
    message: str = about("The cause, and the fix.")
    record: strawberry.ID | None = about(
        "The id of the record, as given or derived. Null if it has no usable id, when `location` "
        "names it, or if the finding is on the whole write."
    )
    location: str | None = about("Its list and place, counted from 1, such as `claims:2`.")


@strawberry.interface(description="What every write answers.")
class WriteReport:
    report: strawberry.Private[Report]

    accepted: bool = read("report.accepted", "Whether it passed every rule.")
    dry_run: bool = read("report.dry_run", "Whether it was only tried.")
    revision: int = read("report.revision", "The store's revision afterwards.")
    findings: list[Finding] = read("report.findings", "The first 100, errors foremost.")
    total_findings: int = read("report.total_findings", "How many there are in all.")


@strawberry.type(description="A write that broke a rule. Nothing was written.")
class Refused(WriteReport):
    forbidden: bool = read("report.forbidden", "Whether your role or kind is among the causes.")


@strawberry.type(description="A batch that passed every rule.")
class BatchAccepted(WriteReport):
    inserted: int = read("report.inserted", "The distinct records that were new.")
    unchanged: int = read("report.unchanged", "The distinct records that were already stored.")


@strawberry.type(description="An action that passed every rule.")
class ActionAccepted(WriteReport):
    outcome: strawberry.Private[Outcome]
    old: strawberry.Private[Scope]
    new: strawberry.Private[Scope]

    action_ids: list[strawberry.ID] = read(
        "outcome.actions", "The actions written, the engine's own among them."
    )
    erased_ids: list[strawberry.ID] = read(
        "outcome.erased", "For a redaction: the records whose free text it erases."
    )
    also_erased: list[Finding] = read(
        "outcome.also_erased", "For a redaction: why records go that it did not name."
    )
    not_erased: list[Finding] = read(
        "outcome.not_erased", "For a redaction: the ids, names and related records that stay."
    )

    @field(
        "The claims that it changed. In a dry run of anything but `retract`, `after` "
        "has its own states and counts, but cannot be followed to other records."
    )
    def changes(self, page: Paged) -> Connection[ClaimChange]:
        return page_of_changes(self.outcome.changes, self.old, self.new, page)

    @field("The claims that it made, as `cite` does from a new text. They are not in `changes`.")
    def new_claims(self) -> list[Claim]:
        return [Claim.of(self.new, c.after) for c in self.outcome.changes if not c.before]

    @field(
        "For a `cite` that leaves its passage untraced: the sources that its document names, the "
        "likeliest first. To take one, cite it again with `restsOn`."
    )
    def attributions(self, page: Paged) -> Connection[Clue] | None:
        found = self.outcome.attributions if isinstance(self.outcome, CitingOutcome) else None
        return None if found is None else page.in_order(found, list)

    @field("For a retraction: what fell with it.")
    def impact(self) -> Impact | None:
        found = self.outcome.impact
        return Impact(found=found, old=self.old, scope=self.new) if found else None


BatchResult = Annotated[
    BatchAccepted | Refused, strawberry.union("BatchResult", description="How a batch fared.")
]
ActionResult = Annotated[
    ActionAccepted | Refused, strawberry.union("ActionResult", description="How an action fared.")
]


def accepted_action(scopes: Scopes, outcome: Outcome, retracted: Sequence[str]) -> ActionAccepted:
    report = outcome.report
    old = scopes.at(report.revision if report.dry_run else max(report.revision - 1, 0))
    is_what_if = report.dry_run and outcome.impact
    new = old.without(retracted) if is_what_if else scope_after(scopes, report)
    return ActionAccepted(report=report, outcome=outcome, old=old, new=new)


def scope_after(scopes: Scopes, report: Report) -> Scope:
    """The store as a write left it. After a dry run, there is none to read."""
    return Scope(scopes, _never_written) if report.dry_run else scopes.at(report.revision)


def _never_written() -> NoReturn:
    raise InputError("A dry run gives only the states and counts of `after`; ask for just those.")
