"""Reduces a sentence to the statement that it makes, and tells whether two statements conflict.

There is no parser, only word order and word lists. Where these cannot tell, the statement gets
`comparable=False`, or keeps the doubtful word as content, so that it matches nothing.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from graph_kb.text import lexicon
from graph_kb.text.wording import NEGATIONS, Word, opposite_qualities, opposite_verbs, split_words

_HELPERS = lexicon.AUXILIARY_TENSES.keys() | lexicon.COPULAS
_VERBAL = _HELPERS | lexicon.MODALS
_HAVE = ("has", "have", "had")
_UNCOUNTED = lexicon.ARTICLES | lexicon.EMPHASIS | {","}
_BEFORE_A_NOUN = lexicon.ARTICLES | lexicon.PREPOSITIONS
# These are kept as content words: "no-code" is not a negation, and "WHO" and "IT" are not pronouns.
_JOINED = re.compile(r"\b(?:[Nn]o|[Nn]ever|[Nn]ot)-(?=\w)|\b(?:WHO|IT)\b")
_DEPENDENCE = ("depend", "independ")

# Longer texts are not one statement, and are not compared.
MAX_STATEMENT_LENGTH = 1_000


class Term(NamedTuple):
    """A content word, the stems that would oppose it, and the tense that a helper verb gives it."""

    word: Word
    opposites: frozenset[str] = frozenset()
    tense: str | None = None
    # As in "was paid", with nobody named who did it.
    is_passive: bool = False


class Statement(NamedTuple):
    """A sentence's content words, in the order of the active voice.

    `denial` is the index of the term that is negated, if one is.
    """

    terms: Sequence[Term]
    denial: int | None
    comparable: bool

    @property
    def stems(self) -> list[str]:
        return [term.word.stem for term in self.terms]

    def tenses_at(self, pivot: int) -> set[str]:
        """The tenses that the verb at `pivot` may have; at 0, as in "No bird flew", any verb."""
        terms = self.terms[pivot : pivot + 1] if pivot else self.terms[1:]
        if helped := [term.tense for term in (*terms, *self.terms) if term.tense]:
            return {helped[0]}
        if any(term.word.is_past for term in terms):
            return {"past"}
        is_unclear = any(term.word.text in lexicon.SAME_IN_THE_PAST for term in terms)
        return {"past", "present"} if is_unclear else {"present"}

    def opposite_wordings(self) -> Iterator[list[str]]:
        """Yield its stems with one term replaced by an opposite, in every possible way."""
        if self.denial is None and "can" not in (stems := self.stems):
            for index, term in enumerate(self.terms):
                for opposite in term.opposites:
                    yield [*stems[:index], opposite, *stems[index + 1 :]]


def read_statement(text: str) -> Statement:
    """Reduce a sentence to a statement."""
    written = _with_opening_phrase_last(split_words(_JOINED.sub(_as_one_word, text)))
    words = _in_active_order(written)
    texts = [word.text for word in words]
    terms: list[Term] = []
    denial = tense = None
    asserted, after_copula = True, False
    for index, word in enumerate(words):
        asserted = asserted and not _opens_clause(texts, index)
        if word.text in NEGATIONS and asserted and denial is None and _denies(words, index):
            denial = len(terms)
        elif word.text in _HAVE and _possesses(words, index):
            tense = tense or ("past" if word.text == "had" else "present")
            terms.append(Term(Word(word.text, "have"), tense=tense))
            tense, after_copula = None, False
        elif word.text in _HELPERS:
            tense = tense or lexicon.AUXILIARY_TENSES.get(word.text)
            after_copula = word.text in lexicon.COPULAS
        elif word.text not in _UNCOUNTED and not _follows_dependence(word, terms):
            is_predicate = (
                asserted and bool(terms) and _may_be_predicate(words, index, after_copula)
            )
            opposites = _opposites_of(word, after_copula) if is_predicate else frozenset()
            is_passive = after_copula and words is written and _is_participle(word)
            terms.append(Term(word, opposites, tense, is_passive))
            if not word.text.endswith("ly"):
                tense, after_copula = None, False
    comparable = (
        len(terms) > 1
        and "?" not in texts
        and not _has_vague_subject(words)
        and lexicon.NONCOMMITTAL.isdisjoint(texts)
    )
    return Statement(terms, denial, comparable)


def _as_one_word(match: re.Match[str]) -> str:
    return match[0].rstrip("-") + "_"


def _opens_clause(texts: list[str], index: int) -> bool:
    is_noun = texts[index].startswith("claim") and _VERBAL.intersection(
        texts[index + 1 : index + 2]
    )
    return texts[index] in lexicon.SUBORDINATORS and not is_noun


def _is_participle(word: Word) -> bool:
    return word.is_past and word.text not in opposite_qualities()


def _has_vague_subject(words: list[Word]) -> bool:
    """Whether the subject can mean something else in each claim, as "a trial" or "they" can."""
    first, second = words[0], words[1].text
    is_a_name = second in _VERBAL or second in lexicon.COMMON_VERBS
    is_a_portion = first.is_figure or first.text in lexicon.PORTIONS
    return first.text in lexicon.PRONOUNS or (is_a_portion and not is_a_name)


def _with_opening_phrase_last(words: list[Word]) -> list[Word]:
    """Reorder "In 2025, revenue rose" as "revenue rose in 2025"."""
    if words and words[0].text in lexicon.PREPOSITIONS:
        for index, word in enumerate(words[:8]):
            if word.text == ",":
                return words[index + 1 :] + words[:index]
    return words


def _in_active_order(words: list[Word]) -> list[Word]:
    """Reorder a passive: "B was not caused by A in May" becomes "A was not caused B in May"."""
    texts = [word.text for word in words]
    if "by" not in texts:
        return words
    by = texts.index("by")
    start = by - 1
    while start > 0 and (texts[start - 1] in _VERBAL or texts[start - 1] in NEGATIONS):
        start -= 1
    is_passive = (
        start > 0 and words[by - 1].is_past and lexicon.COPULAS.intersection(texts[start:by])
    )
    if not is_passive or by + 1 == len(words) or words[by + 1].is_figure:
        return words
    ends = (n for n in range(by + 1, len(words)) if texts[n] in lexicon.PREPOSITIONS - {"of"})
    end = next(ends, len(words))
    return words[by + 1 : end] + words[start:by] + words[:start] + words[end:]


def _denies(words: list[Word], index: int) -> bool:
    """Whether a negation is of the whole sentence, unlike "not only" or "people with no car"."""
    before = words[index - 1].text if index else None
    if index + 1 == len(words) or words[index + 1].text in (
        "only",
        "just",
        "necessarily",
        "always",
    ):
        return False
    if words[index].text == "no":
        return before not in lexicon.PREPOSITIONS and not words[index + 1].is_figure
    return before in _VERBAL or (words[index].text == "never" and before is not None)


def _possesses(words: list[Word], index: int) -> bool:
    """Whether "have" is the main verb, as in "has a moon", and not as in "has not risen"."""
    following = (w for w in words[index + 1 :] if w.text not in ("not", "never", "ever"))
    verb = next((word for word in following if not word.text.endswith("ly")), None)
    return verb is None or not (verb.is_past or verb.text == "been")


def _follows_dependence(word: Word, terms: list[Term]) -> bool:
    """Whether this is the preposition of "depends on" or "independent of".

    It is dropped, so that the two phrases differ in exactly one word.
    """
    return word.text in ("on", "upon", "of") and bool(terms) and terms[-1].word.stem in _DEPENDENCE


def _may_be_predicate(words: list[Word], index: int, after_copula: bool) -> bool:
    """Whether a word may be the predicate, rather than part of the subject.

    It is false for "rising" in "rising prices", and for "rises" in "price rises hurt".
    """
    if after_copula:
        return True
    if words[index - 1].text in _BEFORE_A_NOUN or words[index].text.endswith("ing"):
        return False
    if _names_one_of_many(words[index + 1 : index + 3]):
        return False
    for later in words[index + 1 :]:
        if later.text in lexicon.SUBORDINATORS or later.text in (",", "and", "but"):
            break
        if later.text in _VERBAL or later.text in lexicon.COMMON_VERBS:
            return False
    return not any(word.is_past for word in words[index + 1 : index + 2])


def _names_one_of_many(words: list[Word]) -> bool:
    """Whether an object is indefinite or counted, as "a contract" and "40 loans" are.

    Opposite verbs do not conflict then: one can win a contract and also lose a contract.
    """
    if len(words) < 2:
        return False
    is_counted = words[1].text.endswith("s") and words[1].text not in ("points", "degrees")
    return words[0].text in ("a", "an") or (words[0].is_figure and is_counted)


def _opposites_of(word: Word, after_copula: bool) -> frozenset[str]:
    qualities = opposite_qualities().get(word.text, ()) if after_copula else ()
    return frozenset(qualities or opposite_verbs().get(word.stem, ()))


_NOT_COMPARABLE = Statement((), None, comparable=False)
_read_recent = lru_cache(maxsize=4096)(read_statement)


def statement_in(text: str) -> Statement:
    """What a sentence states. One that is too long to be a single statement matches nothing."""
    return _read_recent(text) if len(text) <= MAX_STATEMENT_LENGTH else _NOT_COMPARABLE


def conflict_in_wording(one: Statement, other: Statement) -> str | None:
    """Why two statements cannot both hold, or None if their wording does not show it."""
    if not (one.comparable and other.comparable) or len(one.terms) != len(other.terms):
        return None
    pairs = enumerate(zip(one.stems, other.stems, strict=True))
    differing = [index for index, (a, b) in pairs if a != b]
    denials = [each.denial for each in (one, other) if each.denial is not None]
    if not differing and len(denials) == 1:
        pivot, reason = denials[0], "One denies what the other affirms, in the same words."
    elif one.stems in other.opposite_wordings() and other.stems in one.opposite_wordings():
        pivot, reason = differing[0], "They say the same, but for one word and its opposite."
    else:
        return None
    for index, (a, b) in enumerate(zip(one.terms, other.terms, strict=True)):
        if a.is_passive != b.is_passive or not (index in differing or a.word.is_form_of(b.word)):
            return None
    return reason if one.tenses_at(pivot) & other.tenses_at(pivot) else None
