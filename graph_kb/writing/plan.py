"""A batch, checked and assessed: everything that one revision would hold."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from graph_kb.control.progress import Progress, no_progress
from graph_kb.counting.facts import Facts
from graph_kb.counting.standings import Cited
from graph_kb.counting.states import with_disputes
from graph_kb.counting.workflow import Workflows
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import gather, load_policy
from graph_kb.loading.reach import erased_by, reach_of
from graph_kb.model.actions import Challenge, Contradiction, PolicyChange, Redact
from graph_kb.model.content import EXPORTED_PREFIX, Claim
from graph_kb.model.findings import Report
from graph_kb.model.graph import links_of
from graph_kb.model.log import Revision
from graph_kb.model.policy import Policy
from graph_kb.model.records import Record
from graph_kb.model.verdict import Status, Verdict
from graph_kb.store.overlay import Overlay
from graph_kb.store.protocol import Store, View
from graph_kb.writing.copies import shared_ai_marks, shared_switches
from graph_kb.writing.decisions import first_used_algorithms, promotion
from graph_kb.writing.detection import detect, index_keys, signatures_of, warn_of_other_figures
from graph_kb.writing.inheritance import inherited_actions
from graph_kb.writing.intake import Intake
from graph_kb.writing.own_claims import hold_back_transitions
from graph_kb.writing.proposing import hold_back
from graph_kb.writing.recounting import Recounter
from graph_kb.writing.redaction import following_redactions
from graph_kb.writing.validation import check_batch

_SMALL_BATCH = 200


@dataclass
class Plan:
    """A batch's report, and the store as it would read with the batch in it."""

    report: Report
    overlay: Overlay
    claim_keys: list[tuple[str, str]] = field(default_factory=list)
    erased: set[str] = field(default_factory=set)
    # The citations of each claim that the batch reached, whether or not its verdict changed.
    cited: dict[str, Iterable[Cited]] = field(default_factory=dict)

    def before_and_after(self, store: Store) -> tuple[ReadContext, ReadContext]:
        """The store without the batch and with it, whether or not it was committed."""
        overlay, now = self.overlay, self.overlay.pending.time
        # The transaction is over, so the plan is read over the store from here on.
        overlay.base = store.view(overlay.base.revision)
        return ReadContext(store, overlay.base, now), ReadContext(store, overlay, now)


def plan_batch(
    view: View,
    pending: Revision,
    intake: Intake,
    decided: Iterable[Record] = (),
    progress: Progress = no_progress,
    recounter: Recounter | None = None,
) -> Plan:
    """Check and assess a batch. `decided` are the engine's own records, which skip the intake.

    A `recounter` has followed the log up to the view, and follows the batch if it is accepted.
    """
    recounter = recounter or Recounter()
    progress("Checking", 0, None)
    _preload(view, intake.records.values(), recounter)
    hold_back(view, intake, pending.actor)
    hold_back_transitions(view, intake, pending.actor)
    intake.drop_stored(view)
    records = list(intake.records.values())
    changes = (record.values for record in records if isinstance(record, PolicyChange))
    policy = load_policy(view)[0].changed(changes)
    claims = [record for record in records if isinstance(record, Claim)]
    signatures = signatures_of(claims, policy)
    overlay = Overlay(view, pending)
    overlay.add(records)
    overlay.add(first_used_algorithms(view, records))
    detected = detect(view, records, signatures, policy)
    overlay.add([*decided, *(each for each in detected if not _was_exported(each, intake))])
    following = [] if intake.findings.has_errors else following_redactions(overlay)
    overlay.add(following)
    shared = shared_switches(overlay)
    overlay.add(shared)
    overlay.add(inherited_actions(overlay))
    overlay.add(shared_ai_marks(overlay))
    intake.report(check_batch(overlay, policy, intake.unreadable))
    intake.report(warn_of_other_figures(view, records))
    findings = intake.findings
    report = Report(False, view.revision, findings=findings.first(), total_findings=findings.total)
    if findings.has_errors:
        return Plan(report, overlay)
    erased = erased_by(overlay, [*records, *following, *shared])
    cited = _assess(overlay, policy, erased, recounter, progress)
    added: dict[str, int] = dict(Counter(record.type for record in records))
    report = replace(
        report, accepted=True, inserted=len(records), unchanged=intake.unchanged, added=added
    )
    return Plan(report, overlay, index_keys(signatures), erased, cited)


def _was_exported(contradiction: Contradiction, intake: Intake) -> bool:
    """Whether the batch has it from another store, with whatever curators made of it there."""
    copy = intake.records.get(EXPORTED_PREFIX + contradiction.id)
    return isinstance(copy, Contradiction) and copy.claims == contradiction.claims


def _preload(view: View, records: Collection[Record], recounter: Recounter) -> None:
    if len(records) <= _SMALL_BATCH:
        named = {id for record in records for _, id in links_of(record)}
        is_counted_whole = not (_only_dispute(records) or any(map(recounter.has_sections, named)))
        view.preload(named.union(record.id for record in records), lineages=is_counted_whole)


def changed_verdicts(before: View, verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
    stored = before.verdicts(verdicts) if before.revision else {}
    return {id: verdict for id, verdict in verdicts.items() if verdict != stored.get(id)}


def _assess(
    overlay: Overlay, policy: Policy, erased: set[str], recounter: Recounter, progress: Progress
) -> dict[str, Iterable[Cited]]:
    records = [entry.record for entry in overlay.new_entries.values()]
    claims = recounter.reached(overlay, records)
    # A dispute changes a count only through a premise.
    if _only_dispute(records) and not overlay.edges(claims, ["RELIES_ON"], "in"):
        overlay.new_verdicts = _disputed_verdicts(overlay, policy, claims)
        return {}
    # A replay cannot follow an erased identifier to the claims that it once bore on. So those get
    # a new version of their verdict even if it is the same, which tells `verify` that it did.
    marked: set[str] = set()
    if redactions := [record for record in records if isinstance(record, Redact)]:
        marked = reach_of(overlay, redactions).claims
        marked -= reach_of(overlay, redactions, by_identifier=False).claims
        overlay.hide_text(erased)
    if not claims:
        return {}
    progress("Counting", 0, len(claims))
    verdicts, cited, promotions = {}, {}, []
    for claim, counted in recounter.count(overlay, claims, policy):
        verdicts[claim], cited[claim] = counted.verdict, counted.cited
        if transition := promotion(claim, counted.verdict, counted.workflow, policy):
            promotions.append(transition)
            # It is undisputed, so the transition changes its status and nothing else.
            verdicts[claim] = replace(counted.verdict, status=Status.ACTIVE)
        if len(verdicts) % 1000 == 0:
            progress("Counting", len(verdicts), len(claims))
    overlay.add(promotions)
    overlay.new_verdicts = changed_verdicts(overlay.base, verdicts)
    overlay.new_verdicts |= {claim: verdicts[claim] for claim in marked}
    return cited


def _only_dispute(records: Iterable[Record]) -> bool:
    return all(isinstance(record, Challenge | Contradiction) for record in records)


def _disputed_verdicts(overlay: Overlay, policy: Policy, claims: set[str]) -> dict[str, Verdict]:
    """The verdicts that new disputes change, from the stored counts."""
    workflows = Workflows(Facts(gather(overlay, claims, ancestors=False), policy))
    disputed = {
        id: with_disputes(verdict, workflow, policy)
        for id, verdict in overlay.base.verdicts(claims).items()
        if (workflow := workflows.of(id)).disputes
    }
    return changed_verdicts(overlay.base, disputed)
