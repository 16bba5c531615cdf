"""Claims, citations and dismissals made one at a time, with the ids that an import would give.

Each function leaves out what is stored already, so that a call is safe to repeat.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, cast, get_args

from graph_kb.analysis.details import RecordDetails, read_details
from graph_kb.errors import InputError, check_choice, refusal
from graph_kb.files.formats.contents import Row
from graph_kb.files.matching.claims import ClaimMatcher
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.sayings import Saying, StoredSayings, compared_quote
from graph_kb.grounding.judged import Judged, Judgements
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Dismissal
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.content import Citation, Claim, Document, Stance, stable_id
from graph_kb.model.findings import Finding
from graph_kb.model.scalars import MAX_PASSAGE_LENGTH, normal_id
from graph_kb.text.lookups import one_line
from graph_kb.writing.submission import new_action

_PLACE = "passage"
_NO_REASON = "Not evidence on this claim."


class Selection(NamedTuple):
    """A span of a document's text, in code points. `end` is exclusive."""

    document: str
    start: int
    end: int


def add_claim(context: ImportContext, text: str) -> str:
    """The id of the claim with this text, which is added unless it is stored."""
    if not (line := one_line(text)):
        raise InputError("The claim is empty; write what it states.")
    if len(line) > MAX_PASSAGE_LENGTH:
        raise InputError(f"The claim has over {MAX_PASSAGE_LENGTH:,} characters; shorten it.")
    return ClaimMatcher(context).id_of(Row(file="claim", line=1, claim=line))


def add_citation(context: ImportContext, claim: str, selection: Selection, stance: Stance) -> str:
    """Cite a passage on a claim whose id `claim_meant` gave. Returns the quote's id."""
    check_choice(stance, get_args(Stance), "a stance")
    details, document = _selected(context, selection)
    judgements = Judgements(context.read_context, claim, [document.id])
    earlier = [
        (each.record, each.retracted)
        for each in _on_exactly(judgements, document, selection)
        if isinstance(each.record, Citation)
    ]
    for citation, retracted in earlier:
        if not retracted and citation.stance != stance:
            message = f"It is also cited with the stance {citation.stance}; retract that if wrong."
            context.warn("ALREADY_CITED", message, None, citation.id)
    same = {citation.id: retracted for citation, retracted in earlier if citation.stance == stance}
    decisions = judgements.facts.decisions_on(same)
    rulings = [each.record for each in decisions if each.actor.is_at_least("curator")]
    if rulings and rulings[-1].type == "retract":
        _reinstate(context, id := rulings[-1].target)
    elif standing := [id for id, retracted in same.items() if not retracted]:
        context.keep(judgements.facts.entries[id := standing[0]], _PLACE)
    else:
        evidence = _add_quote(context, details, document, selection)
        id = _free_id(context, "citation:", evidence, claim, stance)
        context.add(_PLACE, "citation", id=id, evidence=evidence, claim=claim, stance=stance)
        return evidence
    return judgements.facts.get(id, Citation).evidence


def add_dismissal(
    context: ImportContext, claim: str, selection: Selection, reason: str | None
) -> None:
    """Note that a passage is no evidence on a claim."""
    claim = claim_meant(context, claim)
    _, document = _selected(context, selection)
    judgements = Judgements(context.read_context, claim, [document.id])
    for each in _on_exactly(judgements, document, selection):
        if isinstance(each.record, Dismissal) and not each.retracted:
            context.keep(judgements.facts.entries[each.record.id], _PLACE)
            return
    _, start, end = selection
    id = _free_id(context, "dismissal:", claim, document.id, str(start), str(end))
    span = {"document": document.id, "start": start, "end": end}
    context.add(_PLACE, "dismissal", id=id, claim=claim, reason=reason or _NO_REASON, **span)


def claim_to_look_for(context: ReadContext, claim: str) -> Claim:
    """The stored claim, or else the one that citing a passage on this text would write."""
    id = claim_meant(ImportContext(context, LOCAL_ADMIN), claim)
    if (entry := context.view.entries([id]).get(id)) is None:
        return Claim(id=id, text=one_line(claim))
    if entry.erased:
        raise InputError(f"The claim {id!r} was redacted, and has no words to look for.")
    return cast(Claim, entry.record)


def claim_meant(context: ImportContext, claim: str) -> str:
    """The id of a claim that is given by its id or its text, which is added if it is new.

    A mistyped id must not become a new claim, so a single word is always taken as an id.
    """
    is_one_word = claim.isascii() and len(claim.split()) == 1
    if is_one_word or context.view.entries([normal_id(claim)]):
        return context.read_context.require(claim, "claim").record.id
    return add_claim(context, claim)


def _selected(context: ImportContext, selection: Selection) -> tuple[RecordDetails, Document]:
    id, start, end = selection
    id = context.read_context.require(id, "document").record.id
    details = read_details(context.read_context, [id])[id]
    document = details.record
    if details.redacted or not isinstance(document, Document) or not document.text:
        raise InputError(f"The document {details.label!r} has no stored text; import its file.")
    if not 0 <= start < end <= len(document.text):
        raise InputError(
            f"{start} to {end} is no span of {details.label!r}; give a start before the end, "
            f"both from 0 to {len(document.text)}, counted in code points."
        )
    if not document.text[start:end].strip():
        raise InputError(f"{start} to {end} holds only white space; select some words.")
    return details, document


def _on_exactly(judged: Judgements, document: Document, selection: Selection) -> Iterator[Judged]:
    return (each for each in judged.of(document) if each.span == selection[1:])


def _reinstate(context: ImportContext, citation: str) -> None:
    """A curator's retraction holds under any id, so a new citation would count for nothing."""
    if not context.actor.is_at_least("curator"):
        message = "A curator has retracted this citation; ask one to reinstate it."
        raise refusal([Finding("FORBIDDEN", message, citation)], context.view.revision)
    context.items.append(new_action("reinstate", "Cited again.", {"target": citation}))


def _add_quote(
    context: ImportContext, details: RecordDetails, document: Document, selection: Selection
) -> str:
    _, start, end = selection
    quote = (document.text or "")[start:end]
    saying = Saying(compared_quote(quote, start), "", details.versions[0], (start, end))
    same = StoredSayings(context, [(saying, details.versions)]).find(saying)
    id = next((each.id for each in same if not each.parents), context.ids.of("evidence"))
    if stored := context.view.entries([id]).get(id):
        if context.facts([id]).is_retracted(id):
            raise InputError(f"This quote was retracted; to cite it, reinstate {id} first.")
        context.keep(stored, _PLACE)
    else:
        span = {"document": document.id, "start": start, "end": end}
        context.add(_PLACE, "evidence", id=id, quote=quote, **span)
    return id


def _free_id(context: ImportContext, prefix: str, *parts: str) -> str:
    """The usual id or, where a retracted record has that, the next one."""
    ids = (stable_id(prefix, *parts, *["again"] * attempt) for attempt in count())
    return next(id for id in ids if not context.view.entries([id]))
