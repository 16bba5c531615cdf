"""A search as people type it: every word must be there, and quotation marks make a phrase."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from graph_kb.text.terms import key_words, readings, term_of, unaccented, words_in

# A phrase that is never closed runs to the end, so that results can follow the typing.
_PART = re.compile(r'["“”„«»](?P<quoted>[^"“”„«»]*)["“”„«»]?|[^\s"“”„«»]+')
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b", re.IGNORECASE)


class Phrase(NamedTuple):
    """Words that must follow one another. Unless it is `exact`, any form of each will do."""

    words: tuple[str, ...]
    exact: bool

    def is_in(self, text: str) -> bool:
        form = unaccented if self.exact else term_of
        wanted = f" {' '.join(map(form, self.words))} "
        return any(wanted in f" {' '.join(map(form, words_in(each)))} " for each in readings(text))


@dataclass(frozen=True, slots=True)
class TypedQuery:
    """The words that a record must have, and the phrases that some of them must form."""

    words: list[str]
    phrases: list[Phrase]

    @classmethod
    def parse(cls, text: str) -> "TypedQuery":
        parts = [part for part in _parts(readings(text)[-1]) if part.words]
        words = dict.fromkeys(word for part in parts for word in part.words)
        phrases = (part for part in parts if part.exact or len(part.words) > 1)
        return cls(list(words), list(dict.fromkeys(phrases)))

    @property
    def key_words(self) -> list[str]:
        return key_words(" ".join(self.words))


def _parts(text: str) -> Iterator[Phrase]:
    """Splits typed text into groups of words with no space between them, such as "covid-19"."""
    for match in _PART.finditer(text):
        if match["quoted"] is None:
            yield Phrase(tuple(words_in(_POSSESSIVE.sub("", match[0]))), exact=False)
        else:
            yield Phrase(tuple(words_in(match["quoted"])), exact=True)
