"""Whether anything bears out the stance that an AI chose."""

from graph_kb.counting.evidence import EvidenceResolver, Reading
from graph_kb.counting.facts import Facts
from graph_kb.model.content import Citation, Claim, Document, Evidence, Source
from graph_kb.model.imported import is_dropping
from graph_kb.model.retractions import standing_retractions
from graph_kb.text.quotes import Span


def is_unchecked(resolver: EvidenceResolver, citation: Citation) -> bool:
    """Whether an AI chose its stance, and neither its wording nor another actor agrees."""
    facts = resolver.facts
    is_doubted = not facts.policy.count_ai_citations and facts.written_by_ai(citation.id)
    return is_doubted and not is_borne_out(resolver, citation)


def is_borne_out(resolver: EvidenceResolver, citation: Citation) -> bool:
    """Whether someone has accepted a citation, or its quote's wording shows its stance."""
    # Slow to load, and only an AI's citations need it.
    from graph_kb.text.stances import shows_stance

    facts = resolver.facts
    if facts.standing_actions_on(citation.id, "acceptance"):
        return True
    reading = resolver.lineage(citation.evidence).reading
    return not _was_declined(facts, citation) and shows_stance(
        *text_around(facts, reading),
        facts.get(citation.claim, Claim).text,
        supports=citation.stance == "supports",
        speaker=speaker_of(facts, reading),
    )


def _was_declined(facts: Facts, citation: Citation) -> bool:
    """Whether a curator retracted a citation of the same document with this stance.

    Otherwise moving a quote by a word would undo the curator's reading of its sentence.
    """
    document = facts.get(citation.evidence, Evidence).document
    return document is not None and any(
        action.actor.is_at_least("curator") and not is_dropping(action.record)
        for other in facts.citations_of(citation.claim)
        if facts.actions_on(other.id) and other.stance == citation.stance
        if facts.get(other.evidence, Evidence).document in facts.versions(document)
        for action in standing_retractions(facts.actions_on(other.id))
    )


def text_around(facts: Facts, reading: Reading) -> tuple[str, Span]:
    """The text that holds a piece of evidence's words, and their span in it."""
    record = reading.record
    if not (reading.span and record.document):
        words = record.quote or record.text or ""
        return words, (0, len(words))
    text, (start, end) = facts.get(record.document, Document).text or "", reading.span
    if not (reading.units and reading.is_spoken):
        return text, (start, end)
    # What the next speaker answers is no part of it.
    first = min(start, reading.units[0].start)
    return text[first : max(end, reading.units[-1].end)], (start - first, end - first)


def speaker_of(facts: Facts, reading: Reading) -> str | None:
    """The name of the one person who said it, in a conversation or a mail."""
    if not reading.is_spoken or len(reading.sources) != 1:
        return None
    source = facts.get(reading.sources[0], Source)
    return (source.name or source.id).strip() if source.kind == "person" else None
