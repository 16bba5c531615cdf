"""The rules on quotes, and on a document's text and units."""

from collections.abc import Iterable, Iterator

from graph_kb.counting.evidence import EvidenceResolver, find_in, locate
from graph_kb.counting.facts import Facts
from graph_kb.model.actions import Reinstate
from graph_kb.model.content import Document, Evidence, Unit
from graph_kb.model.findings import Finding, excerpt
from graph_kb.presentation.labels import as_given, label_of
from graph_kb.text.passages import nearest_passage
from graph_kb.text.quotes import occurrences
from graph_kb.writing.rules.batch import Batch

# How many characters a message shows on each side of a quote's ends.
_SHOWN = 20
_MOST_SPEAKERS = 5


def check_quotes(batch: Batch, stored: Iterable[Evidence]) -> Iterator[Finding]:
    """Check new and reinstated quotes, and `stored` ones whose document now gets its text."""
    for evidence in batch.records(Evidence):
        # An export holds the misquotes that were retracted. Reinstating one checks it.
        if evidence.quote is not None and not batch.facts.is_retracted(evidence.id):
            yield from _check_quote(batch.facts, evidence, evidence.id)
    for reinstatement in batch.records(Reinstate):
        target = batch.facts.record(reinstatement.target)
        if isinstance(target, Evidence) and target.id not in batch.new:
            yield from _check_quote(batch.facts, target, reinstatement.id)
    suppliers = {a.target: id for id, a in batch.amendments_in_force() if a.text is not None}
    for evidence in stored:
        if evidence.document in suppliers and not batch.facts.is_retracted(evidence.id):
            yield from _check_quote(batch.facts, evidence, suppliers[evidence.document])


def _check_quote(facts: Facts, evidence: Evidence, blamed: str) -> Iterator[Finding]:
    if evidence.quote is None or evidence.document is None:
        return
    document = facts.get(evidence.document, Document)
    text = document.text
    is_erased = facts.entries[evidence.id].erased or facts.entries[evidence.document].erased
    if text is None or is_erased:
        return
    if locate(evidence, text, document.units):
        return
    fix = "copy it from the document word for word, or give it as `text` instead"
    quote = "The quote"
    if blamed != evidence.id:
        quote = f"The quote {excerpt(evidence.quote)}"
        fix = "check the text, keep that evidence retracted, or fix its table's row with --sync"
    named = excerpt(document.title) if document.title else as_given(document)
    if around := _split_passage(evidence, evidence.quote, text):
        whole = "quote whole words, and figures with their signs" if blamed == evidence.id else fix
        message = f"{quote} splits a word or a figure of {named}, which has {around!r}; {whole}."
        code = "QUOTE_NOT_FOUND" if evidence.start is None else "QUOTE_MISMATCH"
        yield Finding(code, message, blamed)
        return
    if evidence.start is None:
        message = f"{quote} is not in the text of {named}; {fix}."
        yield Finding("QUOTE_NOT_FOUND", message + nearest_sentence(evidence.quote, text), blamed)
        return
    if not (span := find_in(evidence.quote, text, document.units)):
        where = f"nor anywhere else; {fix}"
    elif text[span[0] : span[1]] == evidence.quote:
        where = f"but at {span[0]} to {span[1]}; use those offsets, or give none"
    else:
        where = f"but at {span[0]} to {span[1]}, in other spacing or punctuation; give no offsets"
    place = f"{evidence.start} to {evidence.end} of {named}"
    nearest = "" if span else nearest_sentence(evidence.quote, text)
    yield Finding("QUOTE_MISMATCH", f"{quote} is not at {place}, {where}.{nearest}", blamed)


def check_speakers(batch: Batch) -> Iterator[Finding]:
    """Refuses a new quote that several speakers say, unless it tells which it means."""
    facts = batch.facts
    quotes = [e for e in batch.records(Evidence) if e.quote and e.start is None]
    named = {e.document for e in quotes if e.document}
    spoken = {id for id in named if len(facts.get(id, Document).unit_sources) > 1}
    if not spoken:
        return
    resolver = EvidenceResolver(facts)
    for evidence in (e for e in quotes if e.document in spoken and not facts.is_retracted(e.id)):
        if (reading := resolver.reading(evidence.id)).is_ambiguous and reading.span:
            turns = (_turn_in_words(facts, unit) for unit in reading.units[:_MOST_SPEAKERS])
            message = (
                f"The quote {excerpt(evidence.quote or '')} is said by several speakers: "
                f"{', '.join(turns)}. Name the one speaker as its source, give its `start` and "
                f"`end` (the first is at {reading.span[0]} to {reading.span[1]}), or quote more."
            )
            yield Finding("QUOTE_AMBIGUOUS", message, evidence.id)


def _turn_in_words(facts: Facts, unit: Unit) -> str:
    speakers = " and ".join(label_of(facts.record(id)) for id in unit.sources)
    return f"{speakers or 'someone unnamed'} ({unit.reference})"


def nearest_sentence(quote: str, text: str) -> str:
    """A sentence to end a message about a misquote, or nothing if no passage is like it."""
    nearest = nearest_passage(quote, text)
    return f" The nearest passage is {nearest!r}." if nearest else ""


def _split_passage(evidence: Evidence, quote: str, text: str) -> str | None:
    """The text around a quote that splits a word or a figure; None if it is not in the text."""
    if evidence.start is None or evidence.end is None:
        span = next(occurrences(quote, text), None)
    else:
        is_there = text[evidence.start : evidence.end] == quote and evidence.end <= len(text)
        span = (evidence.start, evidence.end) if is_there else None
    if span is None:
        return None
    start, end = span
    inside = quote if len(quote) <= 2 * _SHOWN else f"{quote[:_SHOWN]} … {quote[-_SHOWN:]}"
    return " ".join((text[max(start - _SHOWN, 0) : start] + inside + text[end:][:_SHOWN]).split())


def check_turns(batch: Batch) -> Iterator[Finding]:
    """A turn belongs to a conversation, and what was said has no later version."""
    facts = batch.facts
    for document in batch.records(Document):
        if document.replaces and facts.conversation_of(document.replaces):
            message = "A turn has no versions; retract it, and add another."
            yield Finding("VERSION_CONFLICT", message, document.id)
        if not document.turn_of:
            continue
        named = facts.get(document.turn_of, Document)
        if named.turn_of or (named.text and not named.unit_sources):
            what = "a turn" if named.turn_of else "a document without speakers"
            message = f"`turn_of` names {named.id!r}, which is {what}; name a conversation."
            yield Finding("MISSING_REFERENCE", message, document.id)


def check_texts(batch: Batch) -> Iterator[Finding]:
    """Refuses an amendment that changes a text or its units, and units that end past the text."""
    facts = batch.facts
    for document in batch.records(Document):
        yield from _check_units(facts, document.id, document.id)
    for blamed, amendment in batch.amendments_in_force():
        if (amendment.text is None and not amendment.units) or facts.is_retracted(amendment.id):
            continue
        rivals = [facts.entries[amendment.target].record, *facts.amendments(amendment.target)]
        for name in ("text", "units"):
            given = getattr(amendment, name)
            if given not in (None, ()) and {getattr(r, name) for r in rivals} - {given, None, ()}:
                yield Finding(
                    "INVALID_RECORD",
                    f"{as_given(rivals[0])} already has its `{name}`; "
                    "add a new version that `replaces` it instead.",
                    blamed,
                )
        yield from _check_units(facts, amendment.target, blamed)


def _check_units(facts: Facts, id: str, blamed: str) -> Iterator[Finding]:
    document = facts.get(id, Document)
    if document.text is None or facts.entries[id].erased:
        return
    for unit in document.units:
        if unit.end > len(document.text):
            yield Finding(
                "INVALID_RECORD",
                f"The unit {unit.label!r} ends at {unit.end}, and the text at "
                f"{len(document.text)}; count offsets in code points.",
                blamed,
            )
