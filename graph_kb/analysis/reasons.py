"""States and standings, put into sentences."""

from collections import defaultdict
from dataclasses import dataclass
from typing import cast

from graph_kb.analysis.claims import AssessedClaim
from graph_kb.analysis.details import mention
from graph_kb.analysis.questions.naming import name_in_a_reason
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.facts import Facts
from graph_kb.counting.standings import Cited
from graph_kb.counting.states import Assessment
from graph_kb.counting.workflow import Workflow
from graph_kb.model.actions import Action, Contradiction, Succession
from graph_kb.model.content import Notice
from graph_kb.model.log import Entry
from graph_kb.model.policy import Policy
from graph_kb.model.verdict import Coherence, EpistemicState, Standing, Status
from graph_kb.presentation.count_wording import lines_phrase
from graph_kb.presentation.labels import label_of, on_date, quoted
from graph_kb.text.phrases import counted


@dataclass(frozen=True, slots=True)
class Reasons:
    """Why each of a claim's three states reads as it does."""

    status: str
    epistemic_state: str
    coherence: str


def reason_for_standing(resolver: EvidenceResolver, cited: Cited, noun: str = "line") -> str:
    """Why a citation has its standing, in a sentence. `explain_side` words SHARED_ORIGIN."""
    citation, standing, cause = cited
    facts = resolver.facts
    lineage = resolver.lineage(citation.evidence)
    is_own = cause == citation.evidence
    named = _name(resolver, cause) if cause else ""
    subject = "It" if is_own else f"It derives from {named}, which"
    roots = lineage.untraced_root, lineage.authorless_root, lineage.retelling_root
    if cited.is_untraced and cause not in roots:
        subject = f"It rests on the source of {named}, which"
        if cause and resolver.lineage(cause).untraced_root != cause:
            return (
                f"{subject} is withdrawn. Retract its citation if it only repeats that story, "
                "or else amend what it rests on."
            )
    match standing:
        case Standing.RETRACTED if cause and isinstance(notice := facts.record(cause), Notice):
            on = f" {on_date(notice.issued_at)}" if notice.issued_at else ""
            return f"Its publisher retracted the work{on}."
        case Standing.RETRACTED if cause and facts.successor(citation.id):
            return "An edited form of this citation has taken its place."
        case Standing.RETRACTED if (
            cause != citation.id and cause and facts.record(cause).type == "citation"
        ):
            return "It repeats a citation that a curator has retracted."
        case Standing.RETRACTED if cause:
            type = facts.entries[cause].record.type
            what = f"This {type}" if is_own or cause == citation.id else f"Its {type} {named}"
            return f"{what} is retracted."
        case Standing.OUTDATED:
            return "The newest version of its document no longer says this."
        case Standing.TAINTED if cause == lineage.withdrawn_ancestor:
            return f"{subject} is withdrawn."
        case Standing.TAINTED if cause == lineage.outdated_ancestor:
            return f"{subject} is outdated."
        case Standing.TAINTED:
            return f"It assumes {named}, which is no longer both coherent and open."
        case Standing.WEAK:
            least = facts.policy.min_strength
            return f"Its strength, {citation.strength:g}, is under {least:g}."
        case Standing.UNCHECKED:
            verb = "assert" if citation.stance == "supports" else "deny"
            return (
                f"An AI chose its stance, and its sentence does not plainly {verb} the claim. "
                "It is no line until another actor accepts it."
            )
        case Standing.AI_OUTPUT if cause:
            return f"{subject} {_why_ai_output(resolver, cause)}"
        case Standing.INFERRED:
            return f"It is inferred from the claim {named}, not observed."
        case Standing.UNATTRIBUTED if cause and resolver.is_from_a_notice(
            resolver.lineage(cause).reading
        ):
            return (
                f"{subject} is from a notice of a correction or a retraction, which is no report."
            )
        case Standing.UNATTRIBUTED if cause and resolver.lineage(cause).reading.all_sources:
            return f"{subject} has only sources that an AI named."
        case Standing.UNATTRIBUTED:
            return f"{subject} names no source."
        case Standing.NOTICE_PENDING:
            work = lineage.reading.work
            is_its_own = work and work.pending_notice == cause
            whose = "its work" if is_its_own else "a work that it derives from"
            if cause and facts.get(cause, Notice).title:
                return (
                    f"A retraction has the title and an author of {whose}. A curator can accept "
                    "the notice if that is the work meant, or else decline it."
                )
            return f"A notice that retracts {whose} awaits a curator, who can accept or decline it."
        case _ if cited.is_untraced and cause == lineage.retelling_root:
            return f"{subject} is second-hand, and names no study."
        case Standing.UNTRACED if cause == lineage.authorless_root:
            return (
                f"{subject} names its study and no author, so it may share a team with any other."
            )
        case Standing.COUNTED if cause and cause == lineage.authorless_root:
            return f"{subject} names no author. It is counted, as this side has one line at least."
        case Standing.UNTRACED:
            return f"{subject} is second-hand, and does not say what it rests on."
        case Standing.COUNTED if cause:
            return (
                f"{subject} does not say what it rests on. It is counted for the one {noun} that "
                "this side's untraced reports have at least."
            )
        case Standing.UNVERIFIED if cause == lineage.misquote:
            return f"{subject} has a quote that is not in its document as whole words and figures."
        case Standing.UNVERIFIED:
            return f"{subject} has no verified quote, and the policy requires one."
    shared = "origin" if noun == "line" else "recorded sample"
    return f"Shares no {shared} with another counted {noun}."


def _name(resolver: EvidenceResolver, id: str) -> str:
    is_evidence = resolver.facts.record(id).type == "evidence"
    return name_in_a_reason(resolver, id) if is_evidence else mention(resolver.facts, id)


def _why_ai_output(resolver: EvidenceResolver, evidence: str) -> str:
    reading = resolver.lineage(evidence).reading
    if reading.is_ambiguous:
        return "has a quote that several speakers say, and does not say which of them it means."
    if not any(map(resolver.is_ai_source, reading.sources)) and (
        turn := resolver.repeated_turn(reading)
    ):
        return f"repeats what an assistant said earlier in the conversation ({turn.reference})."
    return "is an AI's output."


def reasons_for_states(claim: AssessedClaim, assessment: Assessment, facts: Facts) -> Reasons:
    workflow = assessment.workflow
    return Reasons(
        _status(claim, workflow, facts.policy),
        _epistemic(claim, assessment, facts),
        _coherence(claim, workflow),
    )


def _signed(deed: str, entry: Entry) -> str:
    reason = cast(Action, entry.record).reason
    return f"{deed} by {entry.actor.name} on {entry.revision.time:%Y-%m-%d}: {reason}"


def describe_dispute(facts: Facts, claim: str, dispute: Entry) -> str:
    if isinstance(dispute.record, Contradiction):
        other = facts.entries.get(dispute.record.other_than(claim))
        named = quoted(label_of(other.record)) if other else "another claim"
        return _signed(f"Contradicts {named}; recorded", dispute)
    return _signed("Challenged", dispute)


def _status(claim: AssessedClaim, workflow: Workflow, policy: Policy) -> str:
    if workflow.status is Status.DISPUTED:
        return _signed("Challenged", workflow.challenges[-1])
    if workflow.transition and isinstance(workflow.transition.record, Succession):
        return "An edited form has taken its place."
    lines = counted(policy.promote_at, "independent line")
    if claim.status is not workflow.status:
        return f"It was made active, and will be again once it has {lines} of support."
    if workflow.transition:
        return _signed(f"Made {workflow.status}", workflow.transition)
    unmet = [f"it has {lines} of support"] if claim.support.independent < policy.promote_at else []
    unmet += ["it is no longer disputed"] * (claim.epistemic_state is EpistemicState.DISPUTED)
    return f"It becomes active once {' and '.join(unmet) or 'it is counted again'}."


def _epistemic(claim: AssessedClaim, assessment: Assessment, facts: Facts) -> str:
    match claim.epistemic_state:
        case EpistemicState.DISPUTED if disputes := assessment.workflow.disputes:
            return describe_dispute(facts, claim.id, disputes[-1])
        case EpistemicState.DISPUTED:
            return f"It has {counted(len(assessment.opposing), 'report')} against it."
        case EpistemicState.STALE:
            return (
                f"{claim.last_support.capitalize()}; "
                f"as a {claim.kind}, it went stale on {claim.stale_at:%Y-%m-%d}."
            )
        case EpistemicState.AUTHORITATIVE:
            return "A curator cited first-hand evidence from a system of record."
        case EpistemicState.HUMAN_CONFIRMED:
            return _signed("Confirmed", assessment.confirmations[-1])
    lines = lines_phrase(claim.support)
    if claim.epistemic_state is EpistemicState.CORROBORATED:
        return f"It has {lines} of support, and nothing against it."
    return f"It has {lines} of support; corroboration takes {facts.policy.corroborate_at}."


def _coherence(claim: AssessedClaim, workflow: Workflow) -> str:
    reviewed = getattr(workflow.review and workflow.review.record, "coherence", None)
    if workflow.coherence is Coherence.CONTESTED and reviewed != Coherence.CONTESTED:
        if workflow.closed:
            return "It was challenged, and has had no review since."
        return f"{counted(len(workflow.disputes), 'open dispute')}, and no review since the latest."
    if workflow.review:
        return _signed(f"Reviewed as {claim.coherence}", workflow.review)
    return "Nobody has reviewed it, so nothing may be built on it."


def origin_in_words(resolver: EvidenceResolver, kind: str, id: str) -> str:
    """Names a shared source or document, as "the exact text of …" where that is what is shared."""
    facts, named = resolver.facts, f"the {kind} {label_of(resolver.facts.record(id))}"
    works_by_text: dict[str, set[str]] = defaultdict(set)
    for document in resolver.identities.documents(id):
        if document.text:
            works_by_text[document.text].add(facts.versions(document.id)[0])
    is_copied = any(id in works and len(works) > 1 for works in works_by_text.values())
    return f"the exact text of {named}" if is_copied else named
