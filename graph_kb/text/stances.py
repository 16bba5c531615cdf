"""Whether a passage's own wording shows that it is for a claim, or against it."""

import re

from graph_kb.text.comparison import denies, states
from graph_kb.text.persons import depends_on_the_occasion, in_third_person, is_personal
from graph_kb.text.prose import read_sentences
from graph_kb.text.quotes import Span

# How much of a long text is read on each side of a quote, for its sentence and what doubts it.
_SURROUNDINGS = 50_000


def shows_stance(text: str, span: Span, claim: str, *, supports: bool, speaker: str | None) -> bool:
    """Whether the sentences that a span lies in assert all of a claim, or else deny any of it.

    If they have a `speaker`, "I live in Porto" also asserts that this person lives in Porto.
    """
    if is_personal(claim) or (speaker and depends_on_the_occasion(claim)):
        return False
    said = [
        form
        for sentence in _sentences_at(text, span)
        for form in {sentence, *in_third_person(sentence, speaker)}
    ]
    parts = [each.text for each in read_sentences(claim)]
    if supports:
        return bool(parts) and all(any(states(each, part) for each in said) for part in parts)
    return any(denies(each, part) for each in said for part in parts)


def wording_that_counts(text: str, span: Span, speaker: str | None) -> str | None:
    """A claim that a span's sentence does assert: its own words, said of its speaker.

    There is none where that would bundle several sentences or clauses.
    """
    sentences = _sentences_at(text, span)
    if len(sentences) != 1 or re.search(r"[,:;] ", sentences[0]):
        return None
    claim = next(in_third_person(sentences[0], speaker), sentences[0])
    return claim if shows_stance(text, span, claim, supports=True, speaker=speaker) else None


def _sentences_at(text: str, span: Span) -> list[str]:
    """Those that a span lies in, unless the sentences around them put them in doubt."""
    offset = max(span[0] - _SURROUNDINGS, 0)
    return [
        each.text
        for each in read_sentences(text[offset : span[1] + _SURROUNDINGS])
        if offset + each.start < span[1] and span[0] < offset + each.end and not each.is_doubted
    ]
