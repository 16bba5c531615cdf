"""How good a model's proposals of equal and opposite claims are.

    python -m benchmarks.meaning DATA [--model NAME] [--judgements FILE] [--tune]

DATA holds climate-fever/climate-fever.jsonl, and in meaning/ the files perspectrum.dev.jsonl and
facts.txt. The proposed contradictions have no labels, so they are printed, to be read.
"""

import argparse
import hashlib
import time
from collections.abc import Iterable
from pathlib import Path
from unittest.mock import patch

from benchmarks.models import Remembering, read_lines
from graph_kb import Claim, ClaimComparer, KnowledgeBase
from graph_kb.grounding import meaning
from graph_kb.grounding.entailment import DEFAULT_MODEL
from graph_kb.results import Suggestion

LEAST_PRECISION = 0.85
COSINES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
TOP = 40


def suggested(
    texts: Iterable[str], kind: str, limit: int, comparer: ClaimComparer | None
) -> list[Suggestion]:
    with KnowledgeBase() as kb:
        kb.add(Claim(id=f"c{n:05}", text=text) for n, text in enumerate(dict.fromkeys(texts)))
        return kb.suggestions(kind=kind, limit=limit, comparer=comparer)


def perspectrum(data: Path, comparer: ClaimComparer | None) -> dict[str, tuple[int, int, int]]:
    """For each half of the topics: the equal pairs, those proposed, and the others proposed.

    All the arguments are in one store, and only the labelled pairs are scored.
    """
    rows = read_lines(data / "meaning" / "perspectrum.dev.jsonl")
    found = suggested((r[side] for r in rows for side in "ab"), "near_duplicate", 10**6, comparer)
    proposed = {frozenset((each.one.text, each.other.text)) for each in found}
    scores = {}
    for number, half in enumerate(("tuning", "held out")):
        chosen = [r for r in rows if hashlib.sha256(b"%d" % r["group"]).digest()[-1] % 2 == number]
        labels = [r["label"] for r in chosen if frozenset((r["a"], r["b"])) in proposed]
        equal = sum(r["label"] == "same" for r in chosen)
        scores[half] = equal, labels.count("same"), labels.count("different")
    return scores


def show(name: str, equal: int, right: int, wrong: int) -> None:
    precision = f"{right / (right + wrong):.0%}" if right + wrong else "none"
    print(f"| {name} | {right} of {equal} ({right / equal:.0%}) | {wrong} | {precision} |")


def tune(data: Path, comparer: ClaimComparer) -> None:
    """Choose the highest cosine that finds the most, at the least precision, on the tuning half."""
    results = {}
    for cosine in COSINES:
        with patch.object(meaning, "NEAR", cosine):
            equal, right, wrong = perspectrum(data, comparer)["tuning"]
        show(f"tuning, cosine {cosine}", equal, right, wrong)
        if right >= LEAST_PRECISION * (right + wrong):
            results[cosine] = right
    print(f"NEAR = {max(results, key=lambda cosine: (results[cosine], cosine), default=None)}")


def contradictions(name: str, texts: Iterable[str], comparer: ClaimComparer) -> None:
    started = time.perf_counter()
    found = suggested(texts, "possible_contradiction", TOP, comparer)
    print(f"\n{name}: {len(found)} contradictions, in {time.perf_counter() - started:.0f} s")
    for number, each in enumerate(found, 1):
        print(f"{number}. {each.similarity} {each.score}\n  {each.one.text}\n  {each.other.text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL, help="the entailment model")
    parser.add_argument("--judgements", type=Path, help="keep the model's answers in this file")
    parser.add_argument("--tune", action="store_true", help="choose the least cosine")
    given = parser.parse_args()
    comparer = ClaimComparer(Remembering(given.model, given.judgements))
    print("| Perspectrum | equal pairs found | others proposed | precision |")
    if given.tune:
        tune(given.data, comparer)
        return
    for method, used in (("wording", None), ("with the models", comparer)):
        for half, counts in perspectrum(given.data, used).items():
            show(f"{method}, {half}", *counts)
    facts = (given.data / "meaning" / "facts.txt").read_text(encoding="utf-8").splitlines()
    contradictions("Plain facts", facts, comparer)
    claims = read_lines(given.data / "climate-fever" / "climate-fever.jsonl")
    contradictions("Climate-FEVER", (row["claim"] for row in claims), comparer)


if __name__ == "__main__":
    main()
