"""How verdicts changed, or would change."""

from collections.abc import Iterable, Sequence
from typing import Self, cast

import strawberry
from strawberry.utils.str_converters import to_camel_case

from graph_kb import results
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types.claims import Claim
from graph_kb_api.graphql.types.documents import Document
from graph_kb_api.graphql.types.evidence import Evidence
from graph_kb_api.graphql.types.fields import about, field
from graph_kb_api.graphql.types.log import Revision
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import Connection, Found, Key, Page, Paged, each, page_at
from graph_kb_api.graphql.types.verdicts import Verdict

_COUNT_FIELDS = {
    "citations": "citationCount",
    "reports": "reportCount",
    "live": "liveCount",
    "independent": "independentCount",
    "untraced": "untracedCount",
    "notice_pending": "noticePendingCount",
    "authorless": "authorlessCount",
    "unchecked": "uncheckedCount",
}


@strawberry.type
class ChangeFields:
    """What every comparison of a claim at two moments has."""

    change: strawberry.Private[results.ClaimChange]

    @field("Its states and counts before, safe to cache; null if it did not exist yet.")
    def verdict_before(self) -> Verdict | None:
        return Verdict(verdict=self.change.before) if self.change.before else None

    @field("Its states and counts afterwards, safe to cache.")
    def verdict_after(self) -> Verdict:
        return Verdict(verdict=self.change.after)

    @field("The fields that differ, as paths such as `support.independentCount`.")
    def changed_fields(self) -> list[str]:
        return [_field_path(name) for name in self.change.differences]

    @field("`changedFields` by their Python names, such as `support_independent`.")
    def changed(self) -> list[str]:
        return list(self.change.differences)


def _field_path(name: str) -> str:
    side, _, count = name.partition("_")
    if side in ("support", "refutation"):
        return f"{side}.{_COUNT_FIELDS.get(count) or to_camel_case(count)}"
    return to_camel_case(name)


@strawberry.type(description="A claim at two moments. Each side reads all the way down as it did.")
class ClaimDiff(ChangeFields):
    old: strawberry.Private[Scope]
    new: strawberry.Private[Scope]
    # Where the causes are read.
    scope: strawberry.Private[Scope]

    @field("The claim before; null if it did not exist yet. See also `verdictBefore`.")
    def before(self) -> Claim | None:
        return Claim.of(self.old, self.change.before) if self.change.before else None

    @field("The claim afterwards. See also `verdictAfter`.")
    def after(self) -> Claim:
        return Claim.of(self.new, self.change.after)

    @field("The records that changed it. None, if only time did.")
    def causes(self, page: Paged) -> Connection[Node]:
        ids = (entry.record.id for entry in self.change.causes)
        return page.in_order(ids, self.scope.nodes)


@strawberry.type(description="One revision in a claim's life.")
class ClaimEvent(ClaimDiff):
    revision: Revision = about("The revision.")

    @classmethod
    def of(cls, scope: Scope, event: results.Event) -> Self:
        number, at = event.revision.number, scope.scopes.at
        revision = Revision(scope=scope, header=event.revision)
        return cls(
            change=event.change, old=at(number - 1), new=at(number), scope=scope, revision=revision
        )


@strawberry.type(description="A claim before an action, and after it.")
class ClaimChange(ChangeFields):
    before: Claim = about("The claim before. With a cache by `id`, ask for `verdictBefore`.")
    after: Claim = about("The claim afterwards. With a cache by `id`, ask for `verdictAfter`.")


def page_of_changes(
    changes: Iterable[results.ClaimChange], old: Scope, new: Scope, page: Page
) -> Connection[ClaimChange]:
    def build(change: results.ClaimChange) -> ClaimChange:
        before = Claim.of(old, cast(results.AssessedClaim, change.before))
        return ClaimChange(change=change, before=before, after=Claim.of(new, change.after))

    # `before` cannot be null, so a claim that the action made is in `newClaims` instead.
    return page.of((c for c in changes if c.before), by_claim, each(build))


def by_claim(change: results.ClaimChange) -> Key:
    return (change.after.id,)


@strawberry.type(description="A document whose bibliography leads to a retracted one.")
class CitingDocument:
    depth: int = about("1 if it cites the retracted document itself.")
    document: Document = about("The document.")


@strawberry.type(description="What a retraction does, or would do.")
class Impact(Found[results.Impact]):
    # `scope` is the store with the retraction, and this is the store without it.
    old: strawberry.Private[Scope]

    unsupported: Connection[Claim] = page_at(
        "found.unsupported", "The claims that had a line of support, and are left with none."
    )
    withdrawn: Connection[Evidence] = page_at(
        "found.withdrawn", "The records behind `withdrawnCount`."
    )
    tainted: Connection[Evidence] = page_at("found.tainted", "The records behind `taintedCount`.")
    orphaned: Connection[Evidence] = page_at(
        "found.orphaned", "The records behind `orphanedCount`."
    )

    @field("The evidence that is newly withdrawn.")
    def withdrawn_count(self) -> int:
        return len(self.found.withdrawn)

    @field("The evidence that stands, but newly has a withdrawn ancestor.")
    def tainted_count(self) -> int:
        return len(self.found.tainted)

    @field("The tainted evidence that newly has no root left.")
    def orphaned_count(self) -> int:
        return len(self.found.orphaned)

    @field("The claims whose counts or epistemic state change.")
    def changes(self, page: Paged) -> Connection[ClaimChange]:
        return page_of_changes(self.found.changes, self.old, self.scope, page)

    @field("Those that only cite what is retracted, by depth and date.")
    def citing_documents(self, page: Paged) -> Connection[CitingDocument]:
        async def build(rows: Sequence[results.CitingDocument]) -> list[CitingDocument]:
            pairs = zip(rows, await self.old.nodes(row.id for row in rows), strict=True)
            return [CitingDocument(depth=row.depth, document=node) for row, node in pairs]

        return page.of(self.found.citing_documents, _by_depth_and_date, build)


def _by_depth_and_date(document: results.CitingDocument) -> Key:
    date = document.published_at
    return document.depth, date.isoformat() if date else "unknown", document.id
