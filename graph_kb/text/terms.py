"""The words that say what a text is about, in the form in which they are compared."""

import re
import unicodedata
from collections import Counter

from graph_kb.text import wording
from graph_kb.text.runs import plain_letters, without_accents, words_of

_FUNCTION_WORDS = """
a about after all also am an and any are as at be because been before being between both but by
can could did do does doing during each for from had has have having he her here his how i if in
into is it its me might more most my no nor not of on or our over s she should so some such than
that the their them then there these they this those through to under up very was we were what
when where whether which while who whom whose why will with would you your
"""
_ASKING_WORDS = """
anything describe evidence explain happen happened happening know known many much please really
said say says summarise summarize tell true us
"""
_STOP_WORDS = frozenset(_FUNCTION_WORDS.split())
_FRAMING = _STOP_WORDS.union(_ASKING_WORDS.split())
_LINE_END_HYPHEN = re.compile(
    r"[-‐\u00ad](?<=[^\W\d_].)[^\S\r\n]*(?:\r\n?|\n)[^\S\r\n]*(?=[^\W\d_])"
)
_GROUPED_DIGITS = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3})+(?!,?\d)")
_PLAIN_WORD = re.compile("[a-z0-9]+")
# Lucene would split a longer word, and FTS5 would not.
_LONGEST_TERM = 60
_MOST_REMEMBERED = 200_000


def unaccented(word: str) -> str:
    """A word as it is written, but for its accents."""
    return word if word.isascii() else without_accents(plain_letters(word))


def term_of(word: str) -> str:
    """A word's stem, without accents."""
    bare = unaccented(word)[:_LONGEST_TERM]
    return bare if bare.isdigit() else wording.word(bare).stem


def words_in(text: str) -> list[str]:
    """A text's words in lower case. Punctuation parts them, but for the commas in "1,200"."""
    text = unicodedata.normalize("NFKC", text)
    if "," in text:
        text = _GROUPED_DIGITS.sub(lambda number: number[0].replace(",", ""), text)
    if text.isascii():
        return _PLAIN_WORD.findall(text.lower())
    return list(filter(unaccented, words_of(text.replace("'", " ").replace("’", " "))))


def readings(text: str) -> list[str]:
    """The text and, if it has hyphens at line ends, the text with those words joined."""
    joined = _LINE_END_HYPHEN.sub("", text)
    return [text] if len(joined) == len(text) else [text, joined]


def _words(text: str) -> list[str]:
    return words_in(readings(text)[-1])


def key_words(text: str) -> list[str]:
    """A text's distinct words, in order, without function words unless it has no others."""
    words = list(dict.fromkeys(_words(text)))
    return [word for word in words if word not in _STOP_WORDS] or words


def subject_words(question: str) -> list[str]:
    """A question's key words, without those that only ask, such as "explain" and "please"."""
    return [word for word in key_words(question) if word not in _FRAMING]


def key_terms(text: str) -> frozenset[str]:
    """The stems of a text's key words."""
    return frozenset(map(term_of, key_words(text)))


class _TermsOfChunks(dict[str, str]):
    """The terms of each run of text between spaces. Most runs recur, so this is a look-up."""

    def __missing__(self, chunk: str) -> str:
        # Numbers and codes such as "B12" seldom recur, and are their own terms.
        if chunk.isascii() and chunk.isalnum() and not chunk[:_LONGEST_TERM].isalpha():
            return chunk[:_LONGEST_TERM].lower()
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        terms = " ".join(map(term_of, words_in(chunk)))
        if len(chunk) <= _LONGEST_TERM:
            self[chunk] = terms
        return terms


_TERMS = _TermsOfChunks()


def indexed_terms(text: str) -> str:
    """The stems of all a text's words, parted by spaces. The stores index these.

    A word that is hyphenated at a line's end is there in parts and whole, since either may be
    meant. A change here needs a new `RULES_VERSION`.
    """
    chunks = text.split()
    if "\n" in text or "\r" in text:
        for joined in readings(text)[1:]:
            chunks += sorted(set(joined.split()).difference(chunks))
    return " ".join(map(_TERMS.__getitem__, chunks))


def term_counts(text: str) -> Counter[str]:
    """How often a text has each stem."""
    return Counter(indexed_terms(text).split())


def all_terms(text: str) -> frozenset[str]:
    """The stems of all a text's words."""
    return frozenset(indexed_terms(text).split())
