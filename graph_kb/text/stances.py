"""Whether a passage's own wording shows that it is for a claim, or against it."""

import re
from collections.abc import Iterator

from graph_kb.text.comparison import denies, states
from graph_kb.text.prose import read_sentences
from graph_kb.text.quotes import Span

# How much of a long text is read on each side of a quote, for its sentence and what doubts it.
_SURROUNDINGS = 50_000
# "I" is a numeral after these.
_I = r"(?<![Tt]ype )(?<![Pp]hase )(?<![Ss]tage )(?<![Cc]lass )(?<![Gg]rade )(?<!War )\bI\b(?![-.])"
_PERSONAL = re.compile(rf"{_I}|\b(?:[Mm]y|me|[Yy]our?)\b")
_SUBJECT = re.compile(
    rf"{_I}(?:(?P<short>'\w+)| (?P<adverb>(?:\w+ly|now|also|always|never|still) )?(?P<verb>[\w']+))"
)
_THIRD_PERSON = {
    "'m": "is",
    "'ve": "has",
    "'ll": "will",
    "am": "is",
    "have": "has",
    "haven't": "hasn't",
    "do": "does",
    "don't": "doesn't",
    "go": "goes",
}


def is_personal(claim: str) -> bool:
    """Whether it has "I" or "you", and so means something else in each speaker's mouth."""
    return bool(_PERSONAL.search(claim))


def shows_stance(text: str, span: Span, claim: str, *, supports: bool, speaker: str | None) -> bool:
    """Whether the sentences that a span lies in assert all of a claim, or else deny any of it.

    If they have a `speaker`, "I live in Porto" also asserts that this person lives in Porto.
    """
    if is_personal(claim):
        return False
    offset = max(span[0] - _SURROUNDINGS, 0)
    said = [
        form
        for each in read_sentences(text[offset : span[1] + _SURROUNDINGS])
        if offset + each.start < span[1] and span[0] < offset + each.end and not each.is_doubted
        for form in {each.text, *_in_third_person(each.text, speaker)}
    ]
    parts = [each.text for each in read_sentences(claim)]
    if supports:
        return bool(parts) and all(any(states(each, part) for each in said) for part in parts)
    return any(denies(each, part) for each in said for part in parts)


def _in_third_person(sentence: str, speaker: str | None) -> Iterator[str]:
    """The sentence as it would be said of its speaker, by their full name and by their first."""
    # Within quotation marks, "I" is someone else.
    if not speaker or not is_personal(sentence) or re.search('["“”]', sentence):
        return
    for name in {speaker, speaker.split()[0]}:
        # Without a parser, "I live" and "I lived" look alike, so both readings are given.
        for is_present in (True, False):
            yield _said_of(name, sentence.replace("’", "'"), is_present)


def _said_of(name: str, sentence: str, is_present: bool) -> str:
    def with_name(match: re.Match[str]) -> str:
        verb = match["short"] or match["verb"]
        verb = _THIRD_PERSON.get(verb) or (_with_s(verb) if is_present else verb)
        return f"{name} {match['adverb'] or ''}{verb}"

    sentence = _SUBJECT.sub(with_name, sentence)
    return re.sub(r"\b(?:([Mm]y)|me)\b", lambda match: name + "'s" * bool(match[1]), sentence)


def _with_s(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "z")) else f"{verb}s"
