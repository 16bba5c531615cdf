"""How many of a headline's related articles `find` proposes, beside plain BM25.

    python -m benchmarks.finding NEWS [--tuning]

NEWS holds bodies.csv (id, text) and stances.csv (headline, id, stance). An article is related if it
agrees with, disagrees with or discusses the headline. Headlines that share an article are one
story. A third of the stories are for tuning, and the figures are for the others unless `--tuning`
is given.
"""

import argparse
import csv
import hashlib
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import mean, median

import networkx

from graph_kb import Document, Evidence, KnowledgeBase, QuoteState, Source
from graph_kb.algorithms.bm25 import bm25, rarity
from graph_kb.text.terms import key_terms, term_counts

CUTS = (10, 25, 50)


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def related_articles(news: Path, *, tuning: bool) -> dict[str, set[str]]:
    """By headline, for the stories on one side of the split."""
    related = defaultdict(set)
    for row in read(news / "stances.csv"):
        related[row["headline"]].add(row["id"])
    pairs = networkx.Graph((headline, id) for headline, ids in related.items() for id in ids)
    chosen = {}
    for story in networkx.connected_components(pairs):
        headlines = sorted(story & related.keys())
        if (hashlib.sha256(headlines[0].encode()).digest()[0] % 3 == 0) == tuning:
            chosen |= {headline: related[headline] for headline in headlines}
    return chosen


def bm25_ranker(
    texts: Mapping[str, str], count: Callable[[str], Counter[str]]
) -> Callable[[Sequence[str]], list[str]]:
    counts = {id: count(text) for id, text in texts.items()}
    holding = Counter(term for each in counts.values() for term in each)
    usual = mean(each.total() for each in counts.values())

    def rank(terms: Sequence[str]) -> list[str]:
        weights = {term: rarity(holding[term], len(texts)) for term in terms}
        return sorted(counts, key=lambda id: -bm25(weights, counts[id], usual))

    return rank


def plain_words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def measure(news: Path, *, tuning: bool) -> None:
    texts = {row["id"]: row["text"] for row in read(news / "bodies.csv")}
    related = related_articles(news, tuning=tuning)
    plain, stemmed = bm25_ranker(texts, plain_words), bm25_ranker(texts, term_counts)
    rankings: dict[str, dict[str, list[str]]] = defaultdict(dict)
    quotes, seconds = {}, []
    with KnowledgeBase() as kb:
        kb.add(Source(id=f"by-{id}") for id in texts)
        kb.add(Document(id=id, text=text, sources=[f"by-{id}"]) for id, text in texts.items())
        for headline, ids in related.items():
            started = time.process_time()
            found = kb.find_evidence(headline, limit=max(CUTS))
            seconds.append(time.process_time() - started)
            rankings["find"][headline] = [each.document for each in found]
            rankings["plain BM25"][headline] = plain(sorted(plain_words(headline)))
            rankings["BM25 with find's terms"][headline] = stemmed(sorted(key_terms(headline)))
            rankings["the most possible"][headline] = sorted(ids)
            for each in found:
                id = f"{each.document}:{each.start}:{each.end}"
                span = {"document": each.document, "start": each.start, "end": each.end}
                quotes[id] = Evidence(id=id, quote=each.quote, **span)
        # A quote that is not exactly at its offsets would refuse this whole batch.
        kb.add(quotes.values())
        verified = [each.quote.state for each in kb.records(quotes).values() if each.quote]
    print(f"{len(related)} headlines, {len(texts)} articles; mean recall at {CUTS}")
    for name, ranked in rankings.items():
        recalls = (
            mean(len(ids.intersection(ranked[h][:cut])) / len(ids) for h, ids in related.items())
            for cut in CUTS
        )
        print(f"  {name}: {', '.join(f'{recall:.3f}' for recall in recalls)}")
    print(f"{verified.count(QuoteState.VERIFIED)} of {len(quotes)} distinct spans verify")
    print(f"median processor time for {max(CUTS)} passages: {median(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("news", type=Path)
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    measure(arguments.news, tuning=arguments.tuning)


if __name__ == "__main__":
    main()
