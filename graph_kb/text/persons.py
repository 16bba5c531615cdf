"""Rewrites what a speaker says of themselves as others would say it."""

import re
from collections.abc import Iterator

from graph_kb.text import lexicon
from graph_kb.text.wording import word

# "I" is a numeral after these.
_NOT_A_NUMERAL = r"(?<![Tt]ype )(?<![Pp]hase )(?<![Ss]tage )(?<![Cc]lass )(?<![Gg]rade )(?<!War )"
_I = _NOT_A_NUMERAL + r"\b[Ii]\b(?![-.)])"
_PERSONAL = re.compile(rf"{_I}|\b(?:[Mm]y|me|[Yy]our?)\b")
_OF_THE_OCCASION = re.compile(r"\b(?:[Ww]e|us|[Oo]ur|[Tt]o(?:day|morrow|night)|[Yy]esterday)\b")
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
_SECOND_PERSON = {"i am": "you are", "i'm": "you're", "i was": "you were", "my": "your"}


def is_personal(claim: str) -> bool:
    """Whether it has "I" or "you", so that its meaning depends on who says it."""
    return bool(_PERSONAL.search(claim))


def depends_on_the_occasion(claim: str) -> bool:
    """Whether it has a word such as "we" or "tomorrow", whose meaning changes with each talk."""
    return bool(_OF_THE_OCCASION.search(claim))


def in_second_person(sentence: str) -> str:
    """The sentence as it would be said to its speaker."""
    pattern = rf"{_I}(?: am\b| was\b|'m\b)?|\b(?:[Mm]y|me)\b"
    plain = sentence.replace("’", "'")
    return re.sub(pattern, lambda match: _SECOND_PERSON.get(match[0].lower(), "you"), plain)


def in_third_person(sentence: str, speaker: str | None) -> Iterator[str]:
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
