"""What the engine decides by itself. Each decision is a record, so a replay never repeats it."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from graph_kb.counting.facts import Facts
from graph_kb.counting.workflow import Workflow, Workflows
from graph_kb.loading.facts import gather, load_policy
from graph_kb.model.actions import Transition
from graph_kb.model.content import AUTO_PREFIX, Algorithm, Evidence, stable_id
from graph_kb.model.policy import Policy, as_duration
from graph_kb.model.records import Record
from graph_kb.model.selection import ClaimFilter
from graph_kb.model.verdict import EpistemicState, Status, Verdict
from graph_kb.store.protocol import View


def first_used_algorithms(view: View, records: Iterable[Record]) -> list[Algorithm]:
    methods = (r.derivation.algorithm for r in records if isinstance(r, Evidence) and r.derivation)
    used = {method.id: method for method in methods}
    new = sorted(used.keys() - view.entries(used).keys())
    return [Algorithm(id=id, name=used[id].name, version=used[id].version) for id in new]


def promotion(
    claim: str, verdict: Verdict, workflow: Workflow, policy: Policy
) -> Transition | None:
    if (
        workflow.transition
        or verdict.earned is EpistemicState.DISPUTED
        or verdict.support.independent < policy.promote_at
    ):
        return None
    return Transition(
        id=stable_id(f"{AUTO_PREFIX}promote:", claim),
        claim=claim,
        status="active",
        reason=f"Independent support reached {verdict.support.independent}; "
        f"the policy promotes at {policy.promote_at}.",
    )


def overdue_candidates(view: View, now: datetime) -> Iterator[Transition]:
    """Archive the claims that have been candidates for longer than the policy allows."""
    policy, _ = load_policy(view)
    if not (allowed := as_duration(policy.candidate_days)):
        return
    candidates = view.find_claims(ClaimFilter(status=[Status.CANDIDATE]), now)
    facts = Facts(gather(view, candidates, ancestors=False), policy)
    workflows = Workflows(facts)
    for claim in candidates:
        workflow = workflows.of(claim)
        since = (workflow.transition or facts.entries[claim]).revision
        # A claim whose promotion has lapsed did not lie unnoticed, so it is not archived.
        if workflow.status is Status.CANDIDATE and now - since.time > allowed:
            yield Transition(
                id=stable_id(f"{AUTO_PREFIX}archive:", claim, str(since.number)),
                claim=claim,
                status="archived",
                reason=f"A candidate for over {allowed.days} days.",
            )
