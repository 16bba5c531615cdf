"""How often `trace` is right, and how often a model's advice is, on public labelled sentences.

    python -m benchmarks.grounding DATA [--model NAME] [--judgements FILE]

DATA holds climate-fever/climate-fever.jsonl, evidence-inference/records.jsonl, and in meaning/ the
files wice.dev.jsonl and factcheck.dev.jsonl. Each sentence is traced against its own source alone.
"""

import argparse
import hashlib
import random
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.models import Remembering, read_lines
from graph_kb import Document, KnowledgeBase
from graph_kb.results import EntailmentModel, Trace
from graph_kb.text.terms import key_words

SENTENCES_PER_ARTICLE = 25


class Pair(NamedTuple):
    sentence: str
    source: str
    is_supported: bool

    @property
    def document(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()


def climate_fever(data: Path) -> Iterator[Pair]:
    """The supporting and refuting pairs of half the claims, chosen by a hash of their ids."""
    for row in read_lines(data / "climate-fever" / "climate-fever.jsonl"):
        if hashlib.sha256(row["claim_id"].encode()).digest()[0] % 2:
            for each in row["evidences"]:
                if each["evidence_label"] in ("SUPPORTS", "REFUTES"):
                    yield Pair(row["claim"], each["evidence"], each["evidence_label"] == "SUPPORTS")


def with_sources(path: Path) -> list[Pair]:
    return [Pair(r["sentence"], r["source"], r["label"] == "supported") for r in read_lines(path)]


def is_mostly_covered(traced: Trace) -> bool:
    words = sum(len(key_words(each.text)) for each in traced.sentences)
    return sum(len(each.missing) for each in traced.sentences) < words / 2


def advised(traced: Trace) -> set[str | None]:
    """The model's opinions of the sentences that are not grounded."""
    return {s.advice and s.advice.label for s in traced.sentences if s.label != "grounded"}


BY_WORDING: dict[str, Callable[[Trace], bool]] = {
    "grounded": lambda traced: traced.grounded,
    "contradicted": lambda traced: any(s.label == "contradicted" for s in traced.sentences),
    "most words covered": is_mostly_covered,
}
BY_MODEL: dict[str, Callable[[Trace], bool]] = {
    "model: supports": lambda traced: advised(traced) == {"entailment"},
    "model: contradicts": lambda traced: "contradiction" in advised(traced),
}


def labelled(data: Path, model: EntailmentModel | None) -> None:
    samples = {
        "WiCE": with_sources(data / "meaning" / "wice.dev.jsonl"),
        "Factcheck-GPT": with_sources(data / "meaning" / "factcheck.dev.jsonl"),
        "Climate-FEVER": list(climate_fever(data)),
    }
    measures = BY_WORDING | (BY_MODEL if model else {})
    print(f"| sentences | count | {' | '.join(measures)} |")
    for name, pairs in samples.items():
        with KnowledgeBase() as kb:
            kb.add(Document(id=pair.document, text=pair.source) for pair in pairs)
            for is_supported, kind in ((True, "supported"), (False, "not supported")):
                traces = [
                    kb.trace(pair.sentence, documents=pair.document, model=model)
                    for pair in pairs
                    if pair.is_supported == is_supported
                ]
                shares = (sum(map(holds, traces)) / len(traces) for holds in measures.values())
                cells = " | ".join(f"{share:.1%}" for share in shares)
                print(f"| {name}, {kind} | {len(traces)} | {cells} |", flush=True)


def negated(sentence: str) -> str:
    return re.sub(r"\b(was|were|is|are) (?!not\b|no\b)", r"\1 not ", sentence, count=1)


def refigured(sentence: str) -> str:
    return re.sub(r"(?<= )\d+(?=[ %])", lambda match: str(int(match[0]) + 7), sentence, count=1)


def articles(data: Path) -> None:
    """Each sentence is traced against all the articles. They are cut by a plain rule, not ours."""
    records = read_lines(data / "evidence-inference" / "records.jsonl")
    chooser, taken = random.Random(0), []
    for text in (record["text"] for record in records if record["type"] == "document"):
        pieces = re.split(r"(?<=[.!?])\s+(?=[A-Z])|\n", text)
        whole = [each for each in pieces if len(each.split()) >= 5 and each.endswith(".")]
        taken += chooser.sample(whole, min(len(whole), SENTENCES_PER_ARTICLE))
    samples = {
        "sentences as written": taken,
        "spans that doctors marked": [r["quote"] for r in records if r["type"] == "evidence"],
        "sentences with `not` put in": [negated(s) for s in taken if negated(s) != s],
        "sentences with a figure changed": [refigured(s) for s in taken if refigured(s) != s],
    }
    print("\nevidence-inference\n| text | count | grounded | contradicted |")
    with KnowledgeBase() as kb:
        kb.add(record for record in records if record["type"] in ("source", "document"))
        for name, texts in samples.items():
            labels = [labels_of(kb, texts[n : n + 100]) for n in range(0, len(texts), 100)]
            each = [found for batch in labels for found in batch]
            grounded = sum(found == {"grounded"} for found in each) / len(each)
            denied = sum("contradicted" in found for found in each) / len(each)
            print(f"| {name} | {len(each)} | {grounded:.1%} | {denied:.1%} |", flush=True)


def labels_of(kb: KnowledgeBase, texts: Sequence[str]) -> list[set[str]]:
    """The labels within each text, from one trace of them all."""
    sentences, start, labels = kb.trace("\n\n".join(texts)).sentences, 0, []
    for text in texts:
        labels.append({s.label.value for s in sentences if start <= s.start < start + len(text)})
        start += len(text) + 2
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", help="also measure with this entailment model")
    parser.add_argument("--judgements", type=Path, help="keep the model's answers in this file")
    given = parser.parse_args()
    labelled(given.data, Remembering(given.model, given.judgements) if given.model else None)
    articles(given.data)


if __name__ == "__main__":
    main()
