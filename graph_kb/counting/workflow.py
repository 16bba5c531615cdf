"""What actions alone decide about a claim: its status, its coherence and its open disputes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from graph_kb.counting.facts import Facts
from graph_kb.model.actions import Contradiction, Review, Transition
from graph_kb.model.actors import POLICY_ACTOR
from graph_kb.model.log import Entry
from graph_kb.model.policy import Policy
from graph_kb.model.verdict import Coherence, Status, is_closed

# The actions that settle whether a claim is closed.
DECIDING = ("transition", "review", "redact", "succession")
_CLOSING = ("superseded", "rejected", "archived", "falsified")
_RAISING_TRUST = ("active", "coherent")


class Workflow(NamedTuple):
    """A claim's status and coherence, with the actions behind them and its open disputes."""

    status: Status = Status.CANDIDATE
    coherence: Coherence = Coherence.SPECULATIVE
    transition: Entry | None = None
    review: Entry | None = None
    challenges: Sequence[Entry] = ()
    contradictions: Sequence[Entry] = ()

    @property
    def closed(self) -> bool:
        return is_closed(self.status, self.coherence)

    @property
    def admissible(self) -> bool:
        """Whether it may be a premise."""
        return self.coherence is Coherence.COHERENT and not self.closed

    @property
    def disputes(self) -> list[Entry]:
        return [*self.challenges, *self.contradictions]

    def has_lapsed(self, lines: int, policy: Policy) -> bool:
        """The engine's promotion lapses while there are too few lines. A person's does not."""
        is_promoted = self.transition is not None and is_promotion(self.transition)
        return is_promoted and self.status is Status.ACTIVE and lines < policy.promote_at


_UNTOUCHED = Workflow()


class Workflows:
    """Works out each claim's workflow once."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._known: dict[str, Workflow] = {}

    def of(self, claim: str) -> Workflow:
        if not self._facts.actions_on(claim):
            return _UNTOUCHED
        if claim not in self._known:
            self._known[claim] = self._with_disputes(claim, self._decided(claim))
        return self._known[claim]

    def _decided(self, claim: str) -> Workflow:
        """The latest transition and review. Disputes never change whether a claim is closed."""
        facts, decided = self._facts, _UNTOUCHED
        if entry := self._latest(claim, "transition"):
            status = Status(cast(Transition, entry.record).status)
            decided = decided._replace(status=status, transition=entry)
        if entry := self._latest(claim, "review"):
            coherence = Coherence(cast(Review, entry.record).coherence)
            decided = decided._replace(coherence=coherence, review=entry)
        if entry := facts.retirement(claim):
            decided = decided._replace(status=Status.SUPERSEDED, transition=entry)
        for entry in facts.actions_on(claim, "redact")[:1]:
            decided = decided._replace(status=Status.ARCHIVED, transition=entry)
        return decided

    def _latest(self, claim: str, type: str) -> Entry | None:
        """Its own latest action of a type, or a later one on an earlier form that lowers trust."""
        facts = self._facts

        def newest(actions: Iterable[Entry]) -> Entry | None:
            return max(actions, key=lambda each: facts.in_force_since(each.record.id), default=None)

        own = newest(facts.standing_actions_on(claim, type))
        if own and _outcome(own) in _CLOSING:
            return own
        forms = (claim, *facts.predecessors(claim))
        actions = (each for id in forms for each in facts.standing_actions_on(id, type))
        # The engine promotes each form for its own support, which says nothing of the others.
        latest = newest(each for each in actions if not is_promotion(each))
        return latest if latest and _outcome(latest) not in _RAISING_TRUST else own

    def _with_disputes(self, claim: str, decided: Workflow) -> Workflow:
        facts = self._facts
        forms = (*reversed(facts.predecessors(claim)), claim)
        challenges = [each for id in forms for each in facts.standing_actions_on(id, "challenge")]
        contradictions = [
            entry
            for entry in facts.standing_actions_on(claim, "contradiction")
            if not decided.closed
            and not self._decided(cast(Contradiction, entry.record).other_than(claim)).closed
        ]
        status, coherence = decided.status, decided.coherence
        if reads_as_disputed(status, challenges):
            status = Status.DISPUTED
        reviewed = decided.review.order if decided.review else (0, 0)
        unanswered = (
            facts.in_force_since(dispute.record.id) > reviewed
            for dispute in (*challenges, *contradictions)
        )
        if coherence is not Coherence.FALSIFIED and any(unanswered):
            coherence = Coherence.CONTESTED
        return decided._replace(
            status=status, coherence=coherence, challenges=challenges, contradictions=contradictions
        )


def reads_as_disputed(status: str, challenges: Sequence[Entry]) -> bool:
    """Whether a claim that was given this status is disputed instead, for these challenges."""
    return bool(challenges) and status in (Status.CANDIDATE, Status.ACTIVE)


def appeals_against(facts: Facts, claim: str, workflow: Workflow) -> list[Entry]:
    """The challenges to a closed claim on which no transition or review has followed."""
    if not workflow.closed or facts.is_redacted(claim):
        return []
    decided = max(entry.order for entry in (workflow.transition, workflow.review) if entry)
    return [each for each in workflow.challenges if facts.in_force_since(each.record.id) > decided]


def is_promotion(entry: Entry) -> bool:
    """Whether the engine made a claim active for its support."""
    return entry.actor == POLICY_ACTOR and getattr(entry.record, "status", None) == Status.ACTIVE


def _outcome(decision: Entry) -> str:
    record = decision.record
    return record.status if isinstance(record, Transition) else cast(Review, record).coherence
