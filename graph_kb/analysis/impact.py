"""What an action does to the claims, and what a retraction does to the evidence."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import cast

from graph_kb.analysis.citers import citers_of
from graph_kb.analysis.claims import read_claims
from graph_kb.analysis.details import read_details
from graph_kb.analysis.history import ClaimChange
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import neighbours, versions_of
from graph_kb.loading.reach import reach_of
from graph_kb.model.actions import Action, Retract
from graph_kb.model.content import Document
from graph_kb.model.findings import Finding, Report
from graph_kb.model.graph import SOURCE_EDGES
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.store.protocol import Store
from graph_kb.writing.plan import Plan
from graph_kb.writing.redaction import erased_with, left_by


@dataclass(frozen=True, slots=True)
class CitingDocument:
    """A document whose bibliography leads to a retracted one. No count depends on that."""

    id: str
    title: str | None
    depth: int
    published_at: datetime | None


@dataclass(frozen=True, slots=True)
class Impact:
    """Evidence that is newly withdrawn, tainted or orphaned, and the claims that change."""

    withdrawn: Sequence[str]
    tainted: Sequence[str]
    orphaned: Sequence[str]
    changes: Sequence[ClaimChange]
    citing_documents: Sequence[CitingDocument]
    # The claims that had a line of support and are left with none. They come first in `changes`.
    unsupported: Sequence[str] = ()

    __repr__ = brief_repr


def impact_between(
    before: ReadContext, after: ReadContext, retractions: Collection[Retract]
) -> Impact:
    reach = reach_of(after.view, retractions)
    old, new = _AffectedEvidence(before, reach.evidence), _AffectedEvidence(after, reach.evidence)
    was, now = read_claims(before, reach.claims), read_claims(after, reach.claims)
    changes = [ClaimChange(was[id], claim) for id, claim in sorted(now.items())]
    changes = [change for change in changes if change.differences]
    unsupported = {
        id for id in now if was[id].support.independent and not now[id].support.independent
    }
    return Impact(
        withdrawn=sorted(new.withdrawn - old.withdrawn),
        tainted=sorted(new.tainted - old.tainted),
        orphaned=sorted(new.orphaned - old.orphaned),
        changes=sorted(changes, key=lambda change: change.after.id not in unsupported),
        unsupported=sorted(unsupported),
        citing_documents=_citing(after, {each.target for each in retractions}, new.documents),
    )


class _AffectedEvidence:
    def __init__(self, context: ReadContext, ids: Collection[str]) -> None:
        facts = context.facts(ids, ancestors=True)
        resolver = EvidenceResolver(facts)
        self.withdrawn: set[str] = set()
        self.tainted: set[str] = set()
        self.orphaned: set[str] = set()
        self.documents: set[str] = set()
        for id in ids:
            if facts.entries[id].record.type != "evidence" or facts.successor(id):
                continue
            lineage = resolver.lineage(id)
            if lineage.reading.withdrawn_by:
                self.withdrawn.add(id)
            elif lineage.withdrawn_ancestor:
                self.tainted.add(id)
                if not lineage.has_standing_root:
                    self.orphaned.add(id)
            else:
                continue
            if work := lineage.reading.work:
                self.documents.update(version.id for version in work.versions)


def _citing(context: ReadContext, targets: set[str], damaged: set[str]) -> list[CitingDocument]:
    """The documents that cite a retracted one, directly or not, except the `damaged` ones."""
    view = context.view
    retracted = versions_of(view, targets | neighbours(view, targets, SOURCE_EDGES, "in"))
    depths, latest, depth = dict.fromkeys(retracted, 0), retracted, 0
    while latest := citers_of(context, latest) - depths.keys():
        depth += 1
        depths |= dict.fromkeys(latest, depth)
    details = read_details(context, depths.keys() - retracted - damaged)
    documents = (cast(Document, each.record) for each in details.values())
    found = [CitingDocument(d.id, d.title, depths[d.id], d.published_at) for d in documents]
    return sorted(found, key=lambda d: (d.depth, not d.published_at, d.published_at or 0, d.id))


@dataclass(frozen=True, slots=True)
class Outcome:
    """What an action did or, in a dry run, would do. Only a retraction has an `impact`."""

    report: Report
    # The ids of the actions written, the engine's own among them.
    actions: Sequence[str]
    changes: Sequence[ClaimChange]
    impact: Impact | None = None
    # The records whose free text a redaction erases.
    erased: Sequence[str] = ()
    # Why those go that follow from the named ones.
    also_erased: Sequence[Finding] = ()
    # The ids and names that a redaction cannot erase, and the records beside it that stay.
    not_erased: Sequence[Finding] = ()

    __repr__ = brief_repr


def outcome_of(store: Store, plan: Plan) -> Outcome:
    """Compare the claims before and after a plan, whether or not it was committed."""
    planned = plan.overlay
    before, after = plan.before_and_after(store)
    old, new = (read_claims(context, planned.new_verdicts) for context in (before, after))
    changes = [ClaimChange(old.get(id), new[id]) for id in sorted(new)]
    records = [entry.record for entry in planned.new_entries.values()]
    retractions = [record for record in records if isinstance(record, Retract)]
    return Outcome(
        plan.report,
        [record.id for record in records if isinstance(record, Action)],
        [change for change in changes if change.differences],
        impact_between(before, after, retractions) if retractions else None,
        sorted(plan.erased),
        erased_with(planned),
        left_by(planned, plan.erased),
    )
