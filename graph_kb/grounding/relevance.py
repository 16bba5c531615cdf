"""Ranks the stored documents for a claim, and the sentences within each."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from graph_kb.algorithms.bm25 import bm25, rarity
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.grounding.search import MAX_WORDS, Filters, admitted, candidates, text_of
from graph_kb.loading.context import ReadContext
from graph_kb.model.content import Document
from graph_kb.text.prose import read_sentences
from graph_kb.text.quotes import Span
from graph_kb.text.sentences import pieces_of
from graph_kb.text.terms import all_terms, key_words, term_counts, term_of

_POOLS = (200, 2_000, 20_000)
_LONGEST_PASSAGE = 1_000
# Text that was saved from a web page may keep its scripts, which often repeat the headline.
_SCRIPT, _SCRIPT_WEIGHT = re.compile(r"\}\);|\bvar \w+ = |\bfunction ?\(\) ?\{"), 0.1
_TOPIC_DOCUMENTS, _TOPIC_WORDS = 10, 20
# Among fewer documents than this, the best ten are not apart from the rest.
_LEAST_FOR_A_TOPIC = 30


class RankedDocument(NamedTuple):
    """A document with its score, from 0 to 1."""

    score: float
    document: Document


class Relevance:
    """How much each stored text bears on one claim, by the words that they share."""

    def __init__(self, context: ReadContext, claim: str) -> None:
        self._context = context
        self._words = key_words(claim)[:MAX_WORDS]
        total, revision = context.view.count(["document"]), context.view.revision
        holding = context.store.index.frequencies(self._words, ["document"], revision, total)
        pairs = zip(self._words, holding, strict=True)
        self._weights = {term_of(word): rarity(count, total) for word, count in pairs}

    def documents(self, among: Collection[str] | None, wanted: int) -> list[RankedDocument]:
        """The standing documents that hold any of the claim's key words, best first."""
        pool = self._pool(among, wanted) if self._words else []
        counts = {document.id: term_counts(text_of(document)) for document in pool}
        usual = sum(each.total() for each in counts.values()) / max(len(pool), 1) or 1
        scores = {id: s for id, each in counts.items() if (s := bm25(self._weights, each, usual))}
        if topic := _topic(scores, counts):
            scores = {id: (s + bm25(topic, counts[id], usual)) / 2 for id, s in scores.items()}
        ranked = [RankedDocument(scores[each.id], each) for each in pool if each.id in scores]
        return sorted(ranked, key=lambda each: (-each.score, each.document.id))

    def _pool(self, among: Collection[str] | None, wanted: int) -> list[Document]:
        if among is not None:
            return self._with_text(among)
        found: list[Document] = []
        seen: set[str] = set()
        for size in _POOLS:
            ids, has_more = candidates(self._context, self._words, ["document"], size)
            found += self._with_text(ids - seen)
            seen |= ids
            if len(found) >= 2 * wanted or not has_more:
                break
        return found

    def _with_text(self, ids: Collection[str]) -> list[Document]:
        records = (each.record for each in admitted(self._context, ids, Filters(["document"])))
        return [each for each in records if isinstance(each, Document) and each.text]

    def passages(self, text: str) -> list[tuple[float, Span]]:
        """A text's sentences that hold key words, with the share that each holds; best first."""
        stop_if_asked()
        found: dict[str, tuple[float, Span]] = {}
        for sentence in read_sentences(text):
            if sentence.terms.isdisjoint(self._weights):
                continue
            for start, end in pieces_of(text, (sentence.start, sentence.end), _LONGEST_PASSAGE):
                if share := self._share(all_terms(text[start:end])):
                    share *= _SCRIPT_WEIGHT if _SCRIPT.search(text, start, end) else 1
                    found.setdefault(text[start:end], (share, (start, end)))
        return sorted(found.values(), key=lambda each: (-each[0], each[1]))

    def _share(self, terms: Collection[str]) -> float:
        held = sum(weight for term, weight in self._weights.items() if term in terms)
        return held / sum(self._weights.values())


def _topic(scores: Mapping[str, float], counts: Mapping[str, Counter[str]]) -> dict[str, float]:
    """The words that set the best documents apart. They lift others that use other wording."""
    if len(scores) < _LEAST_FOR_A_TOPIC:
        return {}
    weights: dict[str, float] = defaultdict(float)
    for id in sorted(scores, key=lambda id: (-scores[id], id))[:_TOPIC_DOCUMENTS]:
        length = counts[id].total()
        for term, count in counts[id].items():
            weights[term] += scores[id] * count / length
    holding = Counter(term for id in scores for term in counts[id])
    weighed = {term: weights[term] * rarity(holding[term], len(scores)) for term in sorted(weights)}
    return dict(Counter(weighed).most_common(_TOPIC_WORDS))
