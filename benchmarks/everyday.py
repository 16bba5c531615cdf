"""What everyday work costs on a small store and on one ten times its size, on SQLite.

    uv run python -m benchmarks.everyday [NAME ...]

It uses only what the first release has too, so that release can run it.
"""

import sys
import tempfile
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from benchmarks import workloads
from benchmarks.timing import medians, timed
from graph_kb import KnowledgeBase


@contextmanager
def stores(workload, sizes):
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        opened = [cleanup.enter_context(KnowledgeBase(folder / f"{n}.db")) for n in sizes]
        for kb, size in zip(opened, sizes, strict=True):
            kb.import_files(workloads.write(workload(size), folder / "records.jsonl"))
        yield opened


def compare(name, opened, work, rounds):
    """The stores take turns, so that a busy moment falls on both."""
    small, large = medians([[timed(work, kb, n)[0] for kb in opened] for n in range(rounds)])
    print(f"{name}: {small * 1000:,.1f} ms, {large * 1000:,.1f} ms ({large / small:.1f}×)")


def cite(kb, number):
    made = workloads.evidence(f"new{number}", sources=[f"new-source{number}"])
    kb.add([workloads.source(f"new-source{number}"), made, workloads.citation(made["id"], "c0")])


def citation():
    with stores(workloads.full_texts, (20, 200)) as opened:
        compare("one more citation, on 20 and 200 full texts", opened, cite, 7)


def challenge():
    with stores(workloads.crowded_claim, (1_000, 10_000)) as opened:
        name = "a challenge, on 1,000 and 10,000 citations"
        compare(name, opened, lambda kb, n: kb.challenge("c0", f"Objection {n}"), 5)


def verify():
    with KnowledgeBase() as small, KnowledgeBase() as large:
        for kb, revisions in ((small, 100), (large, 1_000)):
            kb.add([workloads.claim("c0")])
            for number in range(revisions - 1):
                cite(kb, number)
        compare(
            "verify --history, 100 and 1,000 revisions",
            (small, large),
            lambda kb, _: kb.verify(history=True),
            3,
        )


def likenesses():
    if not hasattr(KnowledgeBase, "likenesses"):
        return
    for name, workload in (
        ("full texts", workloads.full_texts),
        ("papers with common names", workloads.common_names),
    ):
        with stores(workload, (200, 2_000)) as opened:
            name = f"likenesses, 200 and 2,000 {name}"
            compare(name, opened, lambda kb, _: kb.likenesses("c0", all_open=True), 3)


def packing():
    with stores(workloads.prolific_authors, (2_000,)) as (kb,):
        seconds, explanation = timed(partial(kb.explain, "c0"))
        print(f"2,000 papers by 6,000 authors: {explanation.claim.support}, {seconds:.1f} s")


MEASURES = (citation, challenge, verify, likenesses, packing)

if __name__ == "__main__":
    for measure in MEASURES:
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
