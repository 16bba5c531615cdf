"""Finds where a quote lies in a turn, a conversation or another document."""

from typing import NoReturn, cast

from graph_kb.analysis.lookup import resolve
from graph_kb.analysis.turns import Turn, turns_of
from graph_kb.counting.evidence import find_in
from graph_kb.errors import InputError, refusal
from graph_kb.files.matching.sayings import QUOTATION_MARKS
from graph_kb.files.matching.selections import Selection
from graph_kb.loading.context import ReadContext
from graph_kb.model.content import Document
from graph_kb.model.findings import Finding, excerpt
from graph_kb.text.lookups import name_key
from graph_kb.text.quotes import Span, find_quote
from graph_kb.text.runs import words_of
from graph_kb.writing.rules.documents import nearest_sentence

_MOST_SPEAKERS = 5


def locate_quote(context: ReadContext, document: str, quote: str, speaker: str | None) -> Selection:
    """Where one speaker last said a quote or, in a document without speakers, where it first is."""
    if not words_of(quote := quote.strip(QUOTATION_MARKS + "\n")):
        raise InputError("The quote is blank; copy the words that state the claim.")
    details = resolve(context, document, ["document"])
    named = excerpt(details.label)
    turns = turns_of(context, details.id)
    if not turns:
        newest = details.versions[-1]
        record = cast(Document, context.facts([newest]).record(newest))
        if not record.text:
            raise InputError(f"{named} has no stored text to quote; import its file.")
        if span := find_in(quote, record.text, record.units):
            return Selection(newest, *span)
        _refuse_missing(context, quote, named, record.text)
    if speaker:
        turns, named = _turns_of_speaker(turns, speaker, named), f"the words of {speaker}"
    found = [(turn, span) for turn in turns if (span := _find(quote, turn.text))]
    found = [each for each in found if not each[0].withdrawn] or found
    if not found:
        _refuse_missing(context, quote, f"one turn of {named}", "\n\n".join(t.text for t in turns))
    if len(latest := {tuple(turn.sources): turn for turn, _ in found}) > 1:
        names = ", ".join(" and ".join(t.source_names) for t in [*latest.values()][:_MOST_SPEAKERS])
        message = f"The quote {excerpt(quote)} is said by several: {names}; name one as `speaker`."
        raise refusal([Finding("QUOTE_AMBIGUOUS", message)], context.view.revision)
    turn, (start, end) = found[-1]
    return Selection(turn.document, turn.start + start, turn.start + end)


def _find(quote: str, text: str) -> Span | None:
    """Whoever quotes the middle of a sentence often gives it a capital, or a full stop."""
    bare = quote.rstrip(".") or quote
    forms = dict.fromkeys((quote, bare, bare[0].swapcase() + bare[1:]))
    return next(filter(None, (find_quote(form, text) for form in forms)), None)


def _turns_of_speaker(turns: list[Turn], speaker: str, named: str) -> list[Turn]:
    key = name_key(speaker)
    if own := [t for t in turns if speaker in t.sources or key in map(name_key, t.source_names)]:
        return own
    names = list(dict.fromkeys(name for turn in turns for name in turn.source_names))
    raise InputError(
        f"{excerpt(speaker)} does not speak in {named}; name one of "
        f"{', '.join(names[:_MOST_SPEAKERS])}, or leave the speaker out."
    )


def _refuse_missing(context: ReadContext, quote: str, place: str, text: str) -> NoReturn:
    message = f"The quote {excerpt(quote)} is not in {place}; copy it word for word."
    finding = Finding("QUOTE_NOT_FOUND", message + nearest_sentence(quote, text))
    raise refusal([finding], context.view.revision)
