"""Import each awkward shape of graph, then explain its first claim. And the cost of detection.

uv run python -m benchmarks.shapes
"""

import tempfile
from pathlib import Path

from benchmarks import workloads
from benchmarks.timing import medians, timed
from graph_kb import KnowledgeBase

SHAPES = {
    "one claim, 10,000 citations of 2 authors": lambda: workloads.crowded_claim(10_000),
    "one claim, 10,000 citations of 3 authors": lambda: workloads.crowded_claim(10_000, 3),
    "chain 100,000 deep, cited for one claim": lambda: workloads.cited_chain(100_000, False),
    "chain 100,000 deep, cited for a claim each": lambda: workloads.cited_chain(100_000, True),
    "10,000 stacked diamonds": lambda: workloads.diamonds(10_000),
    "one source behind 100,000 cited records": lambda: workloads.one_source(100_000),
}


def shapes():
    for name, records in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder, KnowledgeBase() as kb:
            file = workloads.write(records(), Path(folder, "records.jsonl"))
            importing, _ = timed(kb.import_files, file)
            explaining, explanation = timed(kb.explain, "c0")
            summary = explanation.claim.summary
            print(f"{name}: import {importing:.1f} s, explain {explaining:.1f} s ({summary})")


def detection():
    """Each trial adds 1,000 claims, 100 of which contradict a stored one."""
    with KnowledgeBase() as small, KnowledgeBase() as large:
        stores = {10_000: small, 100_000: large}
        for stored, kb in stores.items():
            kb.add(workloads.worded_claims(0, stored))
        rounds = [
            [
                timed(kb.add, workloads.worded_claims(s + 1000 * n, 1000))[0]
                for s, kb in stores.items()
            ]
            for n in range(7)
        ]
    for stored, seconds in zip(stores, medians(rounds), strict=True):
        print(f"a new claim among {stored:,}: {seconds * 1000:.0f} µs, detection included")


if __name__ == "__main__":
    shapes()
    detection()
