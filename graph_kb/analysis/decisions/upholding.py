"""The actions with which a curator agrees with a challenge, or with an appeal."""

from graph_kb.analysis.decisions.undoing import Step, status_after
from graph_kb.counting.workflow import Workflows, appeals_against
from graph_kb.errors import InputError
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Challenge
from graph_kb.model.verdict import Coherence, Status, is_closed

# The attribute that says of an action whether it upholds a "challenge" or an "appeal".
UPHOLDS = "upholds"


def upholding_steps(context: ReadContext, challenge: str) -> list[Step]:
    """Reject a challenged claim; or reopen a closed one, and end the appeals against it."""
    entry = context.require(challenge, "challenge")
    assert isinstance(entry.record, Challenge)
    facts = context.facts([entry.record.id])
    claim = facts.present_form(entry.record.claim)
    workflow = Workflows(facts).of(claim)
    appeals = appeals_against(facts, claim, workflow)
    if entry not in (appeals if workflow.closed else workflow.challenges):
        raise InputError("This challenge is already decided, so nothing was written.")
    if not workflow.closed:
        rejection = {"claim": claim, "status": "rejected"}
        return [Step("transition", {**rejection, "attributes": {UPHOLDS: "challenge"}})]
    steps = [Step("retract", {"target": each.record.id}) for each in appeals]
    if is_closed(workflow.status, Coherence.SPECULATIVE):
        transitions = facts.standing_actions_on(claim, "transition")
        opening = (Status.CANDIDATE, Status.ACTIVE)
        while_open = [e for e in transitions if getattr(e.record, "status", None) in opening]
        steps.append(status_after(context, claim, while_open))
    if workflow.coherence is Coherence.FALSIFIED:
        steps.append(Step("review", {"claim": claim, "coherence": "speculative"}))
    return [Step(type, {**fields, "attributes": {UPHOLDS: "appeal"}}) for type, fields in steps]
