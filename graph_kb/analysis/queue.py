"""What a curator should look at."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from graph_kb.analysis.claims import AssessedClaim, with_records
from graph_kb.analysis.explanation import linchpins_of
from graph_kb.analysis.likenesses import Likeness, open_likenesses
from graph_kb.analysis.pivots import (
    Pivot,
    load_disputes,
    strongest_pivots,
    tie_detail,
    with_one_denier,
)
from graph_kb.analysis.proposals import open_concerns, pending_proposals
from graph_kb.analysis.questions.subsets import COUNT_COLUMNS, count_cells
from graph_kb.analysis.reasons import describe_dispute
from graph_kb.counting.facts import Facts
from graph_kb.counting.states import ClaimAssessor
from graph_kb.counting.workflow import Workflows, appeals_against
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims, neighbours
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.model.selection import ClaimFilter, ClaimOrder, TaskKind
from graph_kb.model.verdict import EpistemicState, Status
from graph_kb.presentation.count_wording import counted, lines_phrase, reports_phrase
from graph_kb.presentation.table import Table, table_of

_FIRST_BATCH = 64
# The queue has the pivots that turn several of the most cited disputes.
_DISPUTES_SEARCHED, _PIVOTS_LISTED = 1_000, 10


@dataclass(frozen=True, slots=True)
class Task:
    """One thing for a curator to look at, and the claim that it concerns.

    `record` is the challenge, contradiction, proposal or notice, where there is one. What concerns
    several claims is listed once, under the most cited.
    """

    kind: TaskKind
    claim: AssessedClaim
    detail: str
    record: str | None = None
    likeness: Likeness | None = None
    pivot: Pivot | None = None


_ClaimTasks: TypeAlias = Callable[[ReadContext, dict[str, AssessedClaim]], Iterator[Task]]


def task_position(task: Task) -> tuple[int, int, str, str]:
    """The most pressing kind first, and within a kind the most cited claim.

    Likenesses go by the lines at stake instead, and pivots by the disputes that they turn.
    """
    rank = list(TaskKind).index(task.kind)
    if task.likeness:
        return rank, -task.likeness.gain, *task.likeness.position()[2:]
    if task.pivot:
        return rank, -len(task.pivot.turns), " ".join(task.pivot.records), task.pivot.supposing
    cited = task.claim.support.reports + task.claim.refutation.reports
    return rank, -cited, task.claim.id, task.record or ""


def work_queue(
    context: ReadContext, kinds: Collection[TaskKind], after: tuple[int, int, str, str] | None
) -> Iterator[Task]:
    """The tasks in order, each kind and each batch of claims looked at only once it is reached."""
    for rank, kind in enumerate(TaskKind):
        if kind not in kinds or (after and rank < after[0]):
            continue
        if kind in _BY_CLAIM:
            select, find = _BY_CLAIM[kind]
            start = after[1:3] if after and rank == after[0] else None
            batches = _batches_of_claims(context, select(context.policy), start)
            yield from (task for claims in batches for task in find(context, claims))
        else:
            tasks = sorted(_BY_RECORD[kind](context), key=task_position)
            yield from (task for task in tasks if not after or task_position(task) > after)


def _batches_of_claims(
    context: ReadContext, where: ClaimFilter, after: tuple[int, str] | None
) -> Iterator[dict[str, AssessedClaim]]:
    order, size = ClaimOrder.MOST_CITED, _FIRST_BATCH
    while found := context.view.find_claims(where, context.now, order, after, size):
        yield with_records(context, {id: v for id, v in found.items() if not v.closed})
        if len(found) < size:
            return
        after, size = order.key(*found.popitem()), size * 4


def _open_claims(context: ReadContext, where: ClaimFilter) -> dict[str, AssessedClaim]:
    """The matching claims that are not closed, the most cited first."""
    found = context.view.find_claims(where, context.now, ClaimOrder.MOST_CITED)
    return with_records(context, {id: v for id, v in found.items() if not v.closed})


def _disputed_forms(context: ReadContext, type: str) -> tuple[set[str], Facts]:
    """The claims that records of a type dispute, with their later forms."""
    view = context.view
    disputed = neighbours(view, view.ids([type]), ["TARGETS"], "out")
    facts = context.facts(disputed)
    return disputed.union(*map(facts.successors, disputed)), facts


def _disputes(context: ReadContext, kind: TaskKind) -> Iterator[Task]:
    forms, facts = _disputed_forms(context, kind)
    workflows, listed = Workflows(facts), set()
    for id, claim in _open_claims(context, ClaimFilter(ids=forms, contested=True)).items():
        for dispute in workflows.of(id).disputes:
            if (record := dispute.record).type == kind and record.id not in listed:
                listed.add(record.id)
                yield Task(kind, claim, describe_dispute(facts, id, dispute), record.id)


def _appeals(context: ReadContext) -> Iterator[Task]:
    forms, facts = _disputed_forms(context, "challenge")
    closed = {
        id: v for id, v in context.view.verdicts(forms).items() if v.closed and not v.succeeded
    }
    workflows = Workflows(facts)
    for id, claim in with_records(context, closed).items():
        for entry in appeals_against(facts, id, workflows.of(id)):
            detail = f"It is {claim.closed_as}. {describe_dispute(facts, id, entry)}"
            yield Task(TaskKind.APPEAL, claim, detail, entry.record.id)


def _leading_claims(
    context: ReadContext, groups: Sequence[Sequence[str]]
) -> list[AssessedClaim | None]:
    """For each group of claims, the most cited one that is open."""
    claims = _open_claims(context, ClaimFilter(ids={id for group in groups for id in group}))
    rank = {id: place for place, id in enumerate(claims)}
    leading = (min(rank.keys() & group, key=rank.__getitem__, default="") for group in groups)
    return [claims.get(id) for id in leading]


def _proposals(context: ReadContext) -> Iterator[Task]:
    found = pending_proposals(context)
    claims = _leading_claims(context, [each.claims for each in found])
    for each, claim in zip(found, claims, strict=True):
        if claim:
            yield Task(TaskKind.PROPOSAL, claim, each.detail, each.id)


def _concerns(context: ReadContext) -> Iterator[Task]:
    found = open_concerns(context)
    claims = _leading_claims(context, [concerned for _, _, concerned in found])
    for (id, detail, _), claim in zip(found, claims, strict=True):
        if claim:
            yield Task(TaskKind.CONCERN, claim, detail, id)


def _likenesses(context: ReadContext) -> Iterator[Task]:
    found = open_likenesses(context, None, tuple(LikenessKind), all_open=False)
    claims = _leading_claims(context, [each.claims for each in found])
    for each, claim in zip(found, claims, strict=True):
        if claim:
            yield Task(TaskKind.LIKENESS, claim, each.reason, likeness=each)


def _lost_support(context: ReadContext, claims: dict[str, AssessedClaim]) -> Iterator[Task]:
    """Claims that were made active, and fell below what promotion takes."""
    peak: dict[str, int] = defaultdict(int)
    for id, _, verdict in context.store.log.verdict_history(claims, context.view.revision):
        peak[id] = max(peak[id], verdict.support.independent)
    for id, claim in claims.items():
        if claim.support.independent < peak[id]:
            lines = lines_phrase(claim.support)
            yield Task(TaskKind.LOST_SUPPORT, claim, f"It has {lines} left of {peak[id]}.")


def _unchecked(_: ReadContext, claims: dict[str, AssessedClaim]) -> Iterator[Task]:
    for claim in claims.values():
        stances = counted(claim.support.unchecked + claim.refutation.unchecked, "stance")
        yield Task(
            TaskKind.UNCHECKED,
            claim,
            f"It has {stances} that only an AI has judged, for someone to accept or retract.",
        )


def _untraced(_: ReadContext, claims: dict[str, AssessedClaim]) -> Iterator[Task]:
    for claim in claims.values():
        if claim.support.untraced or claim.refutation.untraced:
            yield Task(TaskKind.UNTRACED, claim, claim.doubts)


def _stale(_: ReadContext, claims: dict[str, AssessedClaim]) -> Iterator[Task]:
    for claim in claims.values():
        yield Task(TaskKind.STALE, claim, f"{claim.last_support.capitalize()}.")


def _linchpins(context: ReadContext, claims: dict[str, AssessedClaim]) -> Iterator[Task]:
    assessor = ClaimAssessor(facts_of_claims(context.view, claims, context.policy))
    for id, claim in claims.items():
        if linchpins := linchpins_of(assessor, assessor.assess(id).support):
            reports = reports_phrase(claim.support)
            detail = f"Its support ({reports}) hangs on {linchpins[0].label}."
            yield Task(TaskKind.LINCHPIN, claim, detail)


def _pivots(context: ReadContext) -> Iterator[Task]:
    contested = context.view.find_claims(
        _CONTESTED, context.now, ClaimOrder.MOST_CITED, limit=_DISPUTES_SEARCHED
    )
    found, _ = strongest_pivots(context, load_disputes(context, contested), _PIVOTS_LISTED, 2)
    claims = _leading_claims(context, [[turn.claim for turn in each.turns] for each in found])
    for each, claim in zip(found, claims, strict=True):
        if claim:
            yield Task(TaskKind.PIVOT, claim, f"{each.name}: {each.effect}", pivot=each)


def _ties(_: ReadContext, claims: dict[str, AssessedClaim]) -> Iterator[Task]:
    for claim in claims.values():
        if detail := tie_detail(claim.support, claim.refutation):
            yield Task(TaskKind.TIE, claim, detail)


def _one_denier(context: ReadContext, claims: dict[str, AssessedClaim]) -> Iterator[Task]:
    for each in with_one_denier(load_disputes(context, claims)):
        yield Task(TaskKind.ONE_DENIER, claims[each.claim], each.detail)


def task_table(tasks: Sequence[Task]) -> Table:
    columns = ("kind", "text", "detail", *COUNT_COLUMNS, "claim", "record")
    rows = (
        (t.kind, c.text, t.detail, *count_cells(c.support, c.refutation), c.id, t.record)
        for t in tasks
        for c in [t.claim]
    )
    return table_of("queue", columns, rows)


_CONTESTED = ClaimFilter(contested=True)
# Kinds that are found from the few records that give rise to them.
_BY_RECORD: dict[TaskKind, Callable[[ReadContext], Iterator[Task]]] = {
    TaskKind.CHALLENGE: partial(_disputes, kind=TaskKind.CHALLENGE),
    TaskKind.CONTRADICTION: partial(_disputes, kind=TaskKind.CONTRADICTION),
    TaskKind.APPEAL: _appeals,
    TaskKind.PROPOSAL: _proposals,
    TaskKind.CONCERN: _concerns,
    TaskKind.LIKENESS: _likenesses,
    TaskKind.PIVOT: _pivots,
}
# Kinds that any claim may have, once: the claims to look at, and what finds their tasks.
_BY_CLAIM: dict[TaskKind, tuple[Callable[[Policy], ClaimFilter], _ClaimTasks]] = {
    TaskKind.LOST_SUPPORT: (
        lambda policy: ClaimFilter(
            status=[Status.ACTIVE], max_independent=policy.promote_at - 1, lapsed_as_active=True
        ),
        _lost_support,
    ),
    TaskKind.UNCHECKED: (lambda _: ClaimFilter(has_unchecked=True), _unchecked),
    TaskKind.UNTRACED: (lambda _: ClaimFilter(has_range=True), _untraced),
    TaskKind.STALE: (lambda _: ClaimFilter(epistemic_state=[EpistemicState.STALE]), _stale),
    TaskKind.LINCHPIN: (lambda _: ClaimFilter(min_independent=1, max_independent=1), _linchpins),
    TaskKind.TIE: (lambda _: _CONTESTED, _ties),
    TaskKind.ONE_DENIER: (lambda _: _CONTESTED, _one_denier),
}
