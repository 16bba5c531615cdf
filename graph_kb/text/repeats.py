"""Whether one sentence of a conversation says what another said. Verdicts depend on this."""

import re
from functools import cached_property

from graph_kb.text import lexicon
from graph_kb.text.clauses import is_negative, read_tokens
from graph_kb.text.comparison import states_loosely
from graph_kb.text.persons import in_second_person, in_third_person, is_personal
from graph_kb.text.runs import joined_words, word_runs
from graph_kb.text.statements import statement_in

# Fewer words, such as "Yes" or "It is", repeat nothing in particular.
_LEAST_WORDS = 3
_MINOR = lexicon.PREPOSITIONS | lexicon.PRONOUNS
# What speech puts around a statement. `states_loosely` takes these for a part of it.
_OPENING = re.compile(
    r"^(?:(?:so|ok|okay|yes|yeah|well|right|sure|thanks|thank you|and|but|then|indeed|actually"
    r"|apparently|got it|i see|in short|as you (?:said|say)|you (?:said|say)|it seems|it looks like"
    r"|i (?:can )?(?:think|believe|guess|know|confirm|heard?|understand)|that(?= (?:the|an?) ))"
    r"\b[\s,.!:—–-]*){1,6}",
    re.I,
)
_CLOSING = re.compile(r"[,\s](?:right|then|indeed|ok|okay|apparently|thanks)[.!]?$", re.I)
_ASKING = re.compile(r"\?\W{0,3}$|\bwhether\b|\b(?:me|know|check|see|ask|out) if\b", re.I)


class Sentence:
    """A sentence, or a quote from one. `run_words` in a row make a copy.

    With a `speaker`, "I live in Faro" also says "You live in Faro" and "Ola lives in Faro".
    """

    def __init__(self, text: str, run_words: int, speaker: str | None = None) -> None:
        self.text, self._run_words = text, run_words
        self._forms = {text}
        if speaker and is_personal(text):
            self._forms |= {in_second_person(text), *in_third_person(text, speaker)}
        self._words = frozenset(word for form in self._forms for word in joined_words(form))

    @property
    def asks(self) -> bool:
        return bool(_ASKING.search(self.text))

    def repeats(self, earlier: "Sentence") -> bool:
        """Whether it copies a run of the other's words, or both assert one statement."""
        # Most pairs share next to nothing, and are not worth parsing.
        shared = len(self._words & earlier._words)
        fewest = min(len(self._words), len(earlier._words), self._run_words)
        if shared < max(_LEAST_WORDS - 1, fewest // 3):
            return False
        return not self._runs.isdisjoint(earlier._runs) or any(
            states_loosely(theirs, ours) or states_loosely(ours, theirs)
            for ours in self._statements
            for theirs in earlier._statements
        )

    def is_within(self, earlier: "Sentence") -> bool:
        """Whether the other has told all its key words, in order, if only as someone else's.

        So "The launch is on 3 March" is within "Ana said that the launch was on 3 March".
        """
        if len(self._words & earlier._words) < _LEAST_WORDS - 1 or earlier.asks:
            return False
        if self._is_negative != earlier._is_negative:
            return False
        return any(
            len(terms) >= _LEAST_WORDS and _is_subsequence(terms, earlier._terms)
            for terms in map(_terms_in_order, self._statements)
        )

    @cached_property
    def _terms(self) -> list[str]:
        return _terms_in_order(self.text)

    @cached_property
    def _is_negative(self) -> bool:
        return is_negative(read_tokens(_OPENING.sub("", self.text)))

    @cached_property
    def _runs(self) -> set[str]:
        return word_runs(self.text, self._run_words)

    @cached_property
    def _statements(self) -> set[str]:
        """It, and what follows its last colon, also without the words of speech around them."""
        forms = self._forms | {form.rpartition(": ")[2] for form in self._forms}
        forms |= {_CLOSING.sub("", _OPENING.sub("", form)).rstrip(", ") for form in forms}
        return {form for form in forms if len(joined_words(form)) >= _LEAST_WORDS}


def _terms_in_order(text: str) -> list[str]:
    return [term.word.stem for term in statement_in(text).terms if term.word.text not in _MINOR]


def _is_subsequence(some: list[str], others: list[str]) -> bool:
    rest = iter(others)
    return all(each in rest for each in some)
