"""Whether a passage's own wording shows that it is for a claim, or against it."""

import re
from collections.abc import Iterator

from graph_kb.text import lexicon
from graph_kb.text.comparison import denies, states
from graph_kb.text.prose import read_sentences
from graph_kb.text.quotes import Span
from graph_kb.text.wording import word

# How much of a long text is read on each side of a quote, for its sentence and what doubts it.
_SURROUNDINGS = 50_000
# "I" is a numeral after these.
_I = r"(?<![Tt]ype )(?<![Pp]hase )(?<![Ss]tage )(?<![Cc]lass )(?<![Gg]rade )(?<!War )\bI\b(?![-.])"
_PERSONAL = re.compile(rf"{_I}|\b(?:[Mm]y|me|[Yy]our?)\b")
_ADVERB = r"(?:\w+ly|now|also|always|never|still|just|often) "
_SUBJECT = re.compile(rf"{_I}(?:(?P<short>'\w+)| (?P<adverb>{_ADVERB})?(?P<verb>[\w']+))")
_NO_ENDING = lexicon.MODALS | lexicon.word_set("was had did will shall cannot")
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
    said = [
        form
        for sentence in _sentences_at(text, span)
        for form in {sentence, *_in_third_person(sentence, speaker)}
    ]
    parts = [each.text for each in read_sentences(claim)]
    if supports:
        return bool(parts) and all(any(states(each, part) for each in said) for part in parts)
    return any(denies(each, part) for each in said for part in parts)


def wording_that_counts(text: str, span: Span, speaker: str | None) -> str | None:
    """A claim that the sentences of a span do assert: their own words, said of their speaker."""
    sentences = _sentences_at(text, span)
    claim = " ".join(next(_in_third_person(each, speaker), each) for each in sentences)
    return claim if shows_stance(text, span, claim, supports=True, speaker=speaker) else None


def _sentences_at(text: str, span: Span) -> list[str]:
    """Those that a span lies in, unless the sentences around them put them in doubt."""
    offset = max(span[0] - _SURROUNDINGS, 0)
    return [
        each.text
        for each in read_sentences(text[offset : span[1] + _SURROUNDINGS])
        if offset + each.start < span[1] and span[0] < offset + each.end and not each.is_doubted
    ]


def _in_third_person(sentence: str, speaker: str | None) -> Iterator[str]:
    """The sentence as it would be said of its speaker, by their full name and by their first."""
    # Within quotation marks, "I" is someone else.
    if not speaker or not is_personal(sentence) or re.search('["“”]', sentence):
        return
    for name in dict.fromkeys((speaker, speaker.split()[0])):
        yield (said := _said_of(name, sentence.replace("’", "'")))
        # The date of the turn says when "now" was.
        yield re.sub(r" now\b(?! that)", "", said)


def _said_of(name: str, sentence: str) -> str:
    def with_name(match: re.Match[str]) -> str:
        verb = match["short"] or match["verb"]
        is_unchanged = verb in _NO_ENDING or "'" in verb or word(verb).is_past
        verb = _THIRD_PERSON.get(verb) or (verb if is_unchanged else _with_s(verb))
        return f"{name} {match['adverb'] or ''}{verb}"

    sentence = _SUBJECT.sub(with_name, sentence)
    return re.sub(r"\b(?:([Mm]y)|me)\b", lambda match: name + "'s" * bool(match[1]), sentence)


def _with_s(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "z")) else f"{verb}s"
