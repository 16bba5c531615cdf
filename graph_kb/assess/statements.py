"""A sentence reduced to who does what to whom, and whether it is affirmed or denied.

There is no parser here, only word order and word lists. Where they cannot tell, the statement is
left `comparable=False`, or keeps the doubtful word as content, so that it matches nothing.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graph_kb.assess import lexicon
from graph_kb.assess.wording import NEGATIONS, Word, opposite_qualities, opposite_verbs, split_words

_HELPERS = lexicon.AUXILIARY_TENSES.keys() | lexicon.COPULAS
_VERBAL = _HELPERS | lexicon.MODALS
_HAVE = ("has", "have", "had")
_UNCOUNTED = lexicon.ARTICLES | lexicon.EMPHASIS | {","}
_BEFORE_A_NOUN = lexicon.ARTICLES | lexicon.PREPOSITIONS
_DEPENDENCE = ("depend", "independ")


class Term(NamedTuple):
    """A content word, the stems that would oppose it, and the tense that a helper verb gives it."""

    word: Word
    opposites: frozenset[str] = frozenset()
    tense: str | None = None


class Statement(NamedTuple):
    """`terms` are in the order of the active voice; `denial` indexes the one that is negated."""

    terms: Sequence[Term]
    denial: int | None
    comparable: bool

    @property
    def stems(self) -> list[str]:
        return [term.word.stem for term in self.terms]

    def tense_at(self, pivot: int) -> str:
        """The tense of the verb at `pivot`; at 0, as in "No bird flew", of the whole sentence."""
        terms = self.terms[pivot : pivot + 1] if pivot else self.terms[1:]
        helped = (term.tense for term in (*terms, *self.terms) if term.tense)
        is_past = any(term.word.is_past and not term.tense for term in terms)
        return next(helped, "past" if is_past else "present")

    def opposite_wordings(self) -> Iterator[list[str]]:
        """Its stems, with one term turned into an opposite."""
        if self.denial is None and "can" not in (stems := self.stems):
            for index, term in enumerate(self.terms):
                for opposite in term.opposites:
                    yield [*stems[:index], opposite, *stems[index + 1 :]]


def read_statement(text: str) -> Statement:
    words = _in_active_order(_with_opening_phrase_last(split_words(text)))
    texts = [word.text for word in words]
    terms: list[Term] = []
    denial = tense = None
    asserted, after_copula = True, False
    for index, word in enumerate(words):
        asserted = asserted and word.text not in lexicon.SUBORDINATORS
        if word.text in NEGATIONS and asserted and denial is None and _denies(words, index):
            denial = len(terms)
        elif word.text in _HELPERS and not (word.text in _HAVE and _possesses(words, index)):
            tense = tense or lexicon.AUXILIARY_TENSES.get(word.text)
            after_copula = word.text in lexicon.COPULAS
        elif word.text not in _UNCOUNTED and not _follows_dependence(word, terms):
            is_predicate = (
                asserted and bool(terms) and _may_be_predicate(words, index, after_copula)
            )
            opposites = _opposites_of(word, after_copula) if is_predicate else frozenset()
            terms.append(
                Term(Word(word.text, "have") if word.text in _HAVE else word, opposites, tense)
            )
            if not word.text.endswith("ly"):
                tense, after_copula = None, False
    comparable = (
        len(terms) > 1
        and "?" not in texts
        and not _has_vague_subject(texts)
        and lexicon.NONCOMMITTAL.isdisjoint(texts)
    )
    return Statement(terms, denial, comparable)


def _has_vague_subject(texts: list[str]) -> bool:
    is_a_name = texts[0] == "a" and (texts[1] in _VERBAL or texts[1] in lexicon.COMMON_VERBS)
    return texts[0] in lexicon.PRONOUNS or (texts[0] in ("a", "an") and not is_a_name)


def _with_opening_phrase_last(words: list[Word]) -> list[Word]:
    """So that "In 2025, revenue rose" reads as "revenue rose in 2025"."""
    if words and words[0].text in lexicon.PREPOSITIONS:
        for index, word in enumerate(words[:8]):
            if word.text == ",":
                return words[index + 1 :] + words[:index]
    return words


def _in_active_order(words: list[Word]) -> list[Word]:
    """So that "B was not caused by A in May" reads as "A was not caused B in May"."""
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
    return words[index].text == "never" or before in _VERBAL


def _possesses(words: list[Word], index: int) -> bool:
    """Whether "have" is the main verb, as in "has a moon", and not as in "has not risen"."""
    following = (w for w in words[index + 1 :] if w.text not in ("not", "never", "ever"))
    verb = next((word for word in following if not word.text.endswith("ly")), None)
    return verb is None or not (verb.is_past or verb.text == "been")


def _follows_dependence(word: Word, terms: list[Term]) -> bool:
    """Without their particles, "depends on" and "independent of" differ in one word."""
    return word.text in ("on", "upon", "of") and bool(terms) and terms[-1].word.stem in _DEPENDENCE


def _may_be_predicate(words: list[Word], index: int, after_copula: bool) -> bool:
    """False for "rising prices" and "price rises hurt", where an opposite is another subject."""
    if after_copula:
        return True
    if words[index - 1].text in _BEFORE_A_NOUN or words[index].text.endswith("ing"):
        return False
    for later in words[index + 1 :]:
        if later.text in lexicon.SUBORDINATORS or later.text in (",", "and", "but"):
            break
        if later.text in _VERBAL or later.text in lexicon.COMMON_VERBS:
            return False
    return not any(word.is_past for word in words[index + 1 : index + 2])


def _opposites_of(word: Word, after_copula: bool) -> frozenset[str]:
    qualities = opposite_qualities().get(word.text, ()) if after_copula else ()
    return frozenset(qualities or opposite_verbs().get(word.stem, ()))
