"""Claims, citations and dismissals made one at a time, with the ids that an import would give.

Each function leaves out what is stored already, so that a call is safe to repeat.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple, cast, get_args

from graph_kb.analysis.details import RecordDetails, read_details
from graph_kb.counting.facts import Facts
from graph_kb.errors import InputError, check_choice, refusal
from graph_kb.files.formats.contents import Row
from graph_kb.files.matching.claims import ClaimMatcher
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.sayings import Saying, StoredSayings, compared_quote
from graph_kb.grounding.judged import Judged, Judgements
from graph_kb.grounding.search import existing_ids
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Dismissal
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.content import Citation, Claim, Document, Stance, stable_id
from graph_kb.model.findings import Finding
from graph_kb.model.graph import CITATION_EDGES
from graph_kb.model.scalars import MAX_PASSAGE_LENGTH, normal_id
from graph_kb.presentation.messages import with_id
from graph_kb.text.lookups import one_line
from graph_kb.writing.submission import new_action
from graph_kb.writing.undo_citing import reopening, undone_claims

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
    judged = (each.record for each in _on_exactly(judgements, document, selection))
    earlier = [each for each in judged if isinstance(each, Citation)]
    quote = partial(_add_quote, context, details, document, selection)
    return _cite_once(context, judgements.facts, earlier, claim, stance, quote)


def add_document_citations(
    context: ImportContext, claim: str, documents: Collection[str], stance: Stance
) -> None:
    """Cite each document as a whole, with the evidence that a bibliography's entry would get."""
    check_choice(stance, get_args(Stance), "a stance")
    if not documents:
        raise InputError("No document is named; give one or more to cite.")
    reader, view = context.read_context, context.view
    named = read_details(reader, existing_ids(reader, documents, "document")).values()
    newest = read_details(reader, sorted({each.versions[-1] for each in named})).values()
    sayings = {each.id: Saying("", "", each.versions[0]) for each in newest}
    stored = StoredSayings(context, [(sayings[each.id], each.versions) for each in newest])
    # Evidence from an earlier version may be outdated.
    whole = {
        id: [each.id for each in stored.find(saying) if each.document == id and not each.parents]
        for id, saying in sayings.items()
    }
    edges = view.edges([id for ids in whole.values() for id in ids], CITATION_EDGES, "out")
    facts = context.facts({edge.via for edge in edges if edge.target == claim})
    cited = defaultdict(list)
    for citation in facts.citations_of(claim):
        cited[citation.evidence].append(citation)
    for each in newest:
        if each.redacted:
            raise InputError("One of these documents was redacted; leave it out.")
        earlier = [citation for id in whole[each.id] for citation in cited[id]]
        add = partial(_add_evidence, context, whole[each.id], document=each.id, text=each.label)
        _cite_once(context, facts, earlier, claim, stance, add)


def _cite_once(
    context: ImportContext,
    facts: Facts,
    earlier: Sequence[Citation],
    claim: str,
    stance: Stance,
    add_evidence: Callable[[], str],
) -> str:
    """Add a citation, unless one of the `earlier` ones says the same. Returns its evidence."""
    for citation in earlier:
        if not facts.is_retracted(citation.id) and citation.stance != stance:
            message = f"It is also cited with the stance {citation.stance}; retract that if wrong."
            context.warn("ALREADY_CITED", message, None, citation.id)
    same = [citation.id for citation in earlier if citation.stance == stance]
    rulings = [e.record for e in facts.decisions_on(same) if e.actor.is_at_least("curator")]
    if rulings and rulings[-1].type == "retract":
        _reinstate(context, id := rulings[-1].target)
    elif standing := [id for id in same if not facts.is_retracted(id)]:
        context.keep(facts.entries[id := standing[0]], _PLACE)
    else:
        evidence = add_evidence()
        id = _free_id(context, "citation:", evidence, claim, stance)
        context.add(_PLACE, "citation", id=id, evidence=evidence, claim=claim, stance=stance)
        return evidence
    return facts.get(id, Citation).evidence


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
        raise InputError("The claim was redacted, and has no words to look for.")
    return cast(Claim, entry.record)


def claim_meant(context: ImportContext, claim: str) -> str:
    """The id of a claim that is given by its id or its text, which is added if it is new.

    A mistyped id must not become a new claim, so a single word is always taken as an id.
    """
    is_one_word = claim.isascii() and len(claim.split()) == 1
    if is_one_word or context.view.entries([normal_id(claim)]):
        id = context.read_context.require(claim, "claim").record.id
        context.items += map(reopening, undone_claims(context.read_context, [id]))
        return id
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
    ids = [each.id for each in same if not each.parents]
    return _add_evidence(context, ids, quote=quote, document=document.id, start=start, end=end)


def _add_evidence(context: ImportContext, same: Sequence[str], **fields: object) -> str:
    """The id of evidence with these fields: the first of the `same` stored ones, or a new one."""
    id = same[0] if same else context.ids.of("evidence")
    if stored := context.view.entries([id]).get(id):
        if context.facts([id]).is_retracted(id):
            raise InputError(
                f"This quote was retracted; to cite it, reinstate {with_id('it', id)} first."
            )
        context.keep(stored, _PLACE)
    else:
        context.add(_PLACE, "evidence", id=id, **fields)
    return id


def _free_id(context: ImportContext, prefix: str, *parts: str) -> str:
    """The usual id or, where a retracted record has that, the next one."""
    ids = (stable_id(prefix, *parts, *["again"] * attempt) for attempt in count())
    return next(id for id in ids if not context.view.entries([id]))
