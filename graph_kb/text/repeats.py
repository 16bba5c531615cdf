"""Whether one sentence of a conversation says what another said. Verdicts depend on this."""

import re
from functools import cached_property

from graph_kb.text.comparison import states_loosely
from graph_kb.text.runs import joined_words, word_runs

# Fewer words, such as "Yes" or "It is", repeat nothing in particular.
_LEAST_WORDS = 3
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
    """A sentence, or a quote from one. `run_words` in a row make a copy."""

    def __init__(self, text: str, run_words: int) -> None:
        self.text, self._run_words = text, run_words
        self._words = frozenset(joined_words(text))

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

    @cached_property
    def _runs(self) -> set[str]:
        return word_runs(self.text, self._run_words)

    @cached_property
    def _statements(self) -> set[str]:
        """It, and what follows its last colon, also without the words of speech around them."""
        forms = {self.text, self.text.rpartition(": ")[2]}
        forms |= {_CLOSING.sub("", _OPENING.sub("", form)).rstrip(", ") for form in forms}
        return {form for form in forms if len(joined_words(form)) >= _LEAST_WORDS}
