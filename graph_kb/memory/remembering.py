"""Remembers a claim from a quote: finds the span, reuses what is stored, and reports the result."""

from typing import NamedTuple, cast

from graph_kb.analysis.claims import AssessedClaim, read_claims
from graph_kb.analysis.conflicts import conflicts_of
from graph_kb.analysis.details import read_details
from graph_kb.analysis.explanation import explain
from graph_kb.analysis.lookup import resolve
from graph_kb.counting.contradictions import signature_of
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.stances import speaker_of, text_around
from graph_kb.errors import InputError, check_text, refusal
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.selections import add_citation, claim_meant, claim_to_look_for
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import filed_under
from graph_kb.memory.locating import locate_quote
from graph_kb.memory.results import Remembered
from graph_kb.model.actions import Transition
from graph_kb.model.content import Citation, Claim, Stance
from graph_kb.model.findings import Finding, Report
from graph_kb.model.graph import STANCE_EDGES
from graph_kb.model.records import Located
from graph_kb.model.verdict import Standing, Status
from graph_kb.presentation.labels import quoted
from graph_kb.text.comparison import states
from graph_kb.text.persons import is_personal
from graph_kb.text.stances import wording_that_counts
from graph_kb.text.terms import key_terms, key_words
from graph_kb.writing.own_claims import barrier_to_moving
from graph_kb.writing.submission import new_action

# How many of the claims that share most words with a superseded one are compared with it.
_ALIKE = 10


class Memory(NamedTuple):
    """The arguments of `remember`."""

    claim: str
    quote: str
    document: str
    stance: Stance
    speaker: str | None
    supersedes: str | None


class Written(NamedTuple):
    """The ids of the records that `remember` wrote or reused."""

    claim: str
    evidence: str
    stance: Stance
    superseded: str | None


def add_memory(context: ImportContext, memory: Memory) -> Written:
    """Add whatever the store lacks of a memory."""
    check_text(claim=memory.claim, quote=memory.quote, document=memory.document)
    check_text(speaker=memory.speaker or "", supersedes=memory.supersedes or "")
    reading = context.read_context
    selection = locate_quote(reading, memory.document, memory.quote, memory.speaker)
    claim = _stored_claim(reading, memory.claim) or _new_claim(context, memory.claim)
    evidence = add_citation(context, claim, selection, memory.stance)
    old = None
    if memory.supersedes:
        old = _stored_claim(reading, memory.supersedes)
        old = old or resolve(reading, memory.supersedes, ["claim"]).id
        _supersede(context, old, Written(claim, evidence, memory.stance, old))
    elif (stored := read_claims(reading, [claim]).get(claim)) and stored.closed:
        _on_closed_claim(context, stored, Written(claim, evidence, memory.stance, None))
    return Written(claim, evidence, memory.stance, old)


def _on_closed_claim(context: ImportContext, claim: AssessedClaim, written: Written) -> None:
    """New support reopens a claim that its writer took back. Any other stays closed."""
    is_new = written.stance == "supports" and not _citations(context.read_context, written)
    is_own = not context.actor.is_at_least("curator") and not barrier_to_moving(
        context.view, claim.id, context.actor
    )
    if is_new and is_own and claim.status is Status.REJECTED:
        context.items.append(_reopening(claim.id))
        return
    message = f"The claim is {claim.closed_as}, and stays so, whatever is cited on it."
    if claim.status is Status.SUPERSEDED:
        message += " If it holds again, name in `supersedes` the claim that replaced it."
    context.warn("CLOSED_CLAIM", message, None, claim.id)


def _reopening(claim: str) -> Located:
    fields = {"claim": claim, "status": "candidate"}
    return new_action("transition", "It is said to hold again.", fields)


def _stored_claim(context: ReadContext, given: str) -> str | None:
    """The claim with this id or text, or else the oldest that says the same in nearly its words."""
    view, wanted = context.view, claim_to_look_for(context, given)
    if view.entries([wanted.id]):
        return wanted.id
    keys = signature_of(wanted, context.policy).filed_under[:1]
    for entry in sorted(view.entries(filed_under(view, keys)).values(), key=lambda e: e.order):
        text = cast(Claim, entry.record).text
        if states(text, wanted.text) and states(wanted.text, text):
            return entry.record.id
    return None


def _new_claim(context: ImportContext, text: str) -> str:
    if is_personal(text):
        raise InputError(
            f'{quoted(text)} has "I", "my" or "you", which mean someone else in each '
            'conversation; name the person, as in "Ana Ruiz lives in Porto".'
        )
    return claim_meant(context, text)


def _supersede(context: ImportContext, old: str, new: Written) -> None:
    """Close the old claim, and reopen the new one if a fact has changed back."""
    if old == new.claim or new.stance != "supports":
        message = "Only a quote that supports another claim can supersede this one; check both."
        raise refusal([Finding("INVALID_RECORD", message, old)], context.view.revision)
    if _was_superseded_for(context, old, new):
        return
    verdicts, waits = context.view.verdicts([new.claim]), False
    if new.claim in verdicts and verdicts[new.claim].closed:
        context.items.append(_reopening(new.claim))
        # A claim that stays closed must not take an open one with it.
        waits = bool(barrier_to_moving(context.view, new.claim, context.actor))
    fields = {"claim": old, "status": "superseded", "superseded_by": new.claim, "proposed": waits}
    context.items.append(new_action("transition", "A later statement replaces it.", fields))
    for other in _worded_like(context.read_context, old):
        if other.id != new.claim:
            message = f"{quoted(other.text)} is still open; supersede it too if it has changed."
            context.warn("ALIKE_CLAIM", message, None, other.id)


def _worded_like(context: ReadContext, id: str) -> list[AssessedClaim]:
    """The open claims that have all of a claim's key words, or only words of it."""
    text = read_claims(context, [id])[id].text
    found = context.store.index.search(key_words(text), ["claim"], context.view.revision, _ALIKE)
    ours = key_terms(text)
    return [
        each
        for each in read_claims(context, set(found) - {id}).values()
        if not each.closed and len(common := ours & (theirs := key_terms(each.text))) > 1
        if common in (ours, theirs)
    ]


def _was_superseded_for(context: ImportContext, old: str, new: Written) -> bool:
    """Whether this call is a repeat, which must not undo what has happened since."""
    citations = context.view.entries(_citations(context.read_context, new))
    cited = min((entry.order for entry in citations.values()), default=None)
    return cited is not None and any(
        cast(Transition, entry.record).superseded_by == new.claim and entry.order > cited
        for entry in context.facts([old]).actions_on(old, "transition")
    )


def _citations(context: ReadContext, written: Written) -> list[str]:
    edges = context.view.edges([written.evidence], [STANCE_EDGES[written.stance]], "out")
    return [edge.via for edge in edges if edge.target == written.claim]


def remembered(after: ReadContext, report: Report, written: Written) -> Remembered:
    """The result, read from the store as the write leaves it."""
    explanation = explain(after, [written.claim])[written.claim]
    details = read_details(after, [written.evidence, *_citations(after, written)])
    citation = next(
        id for id, e in details.items() if isinstance(e.record, Citation) and not e.retracted
    )
    sides = (explanation.support, explanation.refutation)
    every = (each for side in sides for each in (*side.citations, *side.repeats))
    cited = next((each for each in every if each.citation.id == citation), None)
    is_unchecked = cited and cited.standing is Standing.UNCHECKED and written.stance == "supports"
    old = written.superseded
    return Remembered(
        claim=explanation.claim,
        citation=citation,
        evidence=written.evidence,
        standing=cited.standing if cited else None,
        reason=cited.reason if cited else "It is on neither side.",
        would_count=_would_count(after, written) if is_unchecked else None,
        source_names=details[written.evidence].source_names,
        date=details[written.evidence].date,
        conflicts=conflicts_of(after, [explanation.claim])[written.claim],
        superseded=read_claims(after, [old])[old] if old else None,
        report=report,
    )


def _would_count(context: ReadContext, written: Written) -> str | None:
    facts = context.facts([written.evidence])
    reading = EvidenceResolver(facts).reading(written.evidence)
    return wording_that_counts(*text_around(facts, reading), speaker_of(facts, reading))
