"""What counting a large claim again costs: for a question, for a write, and in a replay.

uv run python -m benchmarks.recounts [questions] [citation] [replay] [--scale 0.2]
"""

import argparse
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks import workloads
from benchmarks.growth import run_in_own_process
from graph_kb import KnowledgeBase

ROUNDS = 5


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def papers(count):
    """Papers of 40 years with prolific authors, of which a quarter are against the claim."""
    rng = random.Random(1)
    for record in workloads.prolific_authors(count):
        if record["type"] == "evidence":
            record |= {"observed_at": f"{rng.randrange(1985, 2025)}-01-01"}
        elif record["type"] == "citation" and rng.random() < 0.25:
            record |= {"stance": "refutes"}
        yield record


def questions(size, db):
    def show(kb):
        return kb.explain("c0"), hasattr(kb, "studies") and kb.studies("c0")

    def ask(name):
        with KnowledgeBase(db) as kb:
            return seconds(show, kb) if name == "show" else seconds(getattr(kb, name), "c0")

    with KnowledgeBase(db) as kb:
        kb.add(papers(size))
    return {name: ask(name) for name in ("show", "timeline", "influence", "fragility", "report")}


def citation(size, db):
    """Articles of 400 words, each from an outlet of its own."""
    records = list(workloads.full_texts(size + 2 * ROUNDS, words=400))
    stored, later = records[: 1 + 4 * size], records[1 + 4 * size :]
    batches = [later[n : n + 4] for n in range(0, len(later), 4)]
    files = [workloads.write(each, db.with_name(f"{n}.jsonl")) for n, each in enumerate(batches)]
    with KnowledgeBase(db) as kb:
        kb.add(stored)
        in_open_store = [seconds(kb.add, batch) for batch in batches[:ROUNDS]]
    by_command = [run_in_own_process("import", file, "--db", db)[0] for file in files[ROUNDS:]]
    return {
        "one more citation, in an open store": statistics.median(in_open_store),
        "one more citation, by a command": statistics.median(by_command),
    }


def replay(size, db):
    """Each revision adds a paper with prolific authors."""
    records = list(workloads.prolific_authors(size))
    first = len(records) - 2 * size
    people, written = {each["id"]: each for each in records[1:first]}, {}
    with KnowledgeBase(db) as kb:
        kb.add(records[0])
        for n in range(first, len(records), 2):
            kb.add([*(people[id] for id in records[n]["sources"]), *records[n : n + 2]])
        written["verify"] = seconds(kb.verify)
        written["verify --history"] = seconds(partial(kb.verify, history=True))
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        connection.execute("UPDATE cache SET rules = rules - 1")
    return written | {"rebuild": seconds(lambda: KnowledgeBase(db).close())}


WORK = {"questions": (questions, 500, 2000), "citation": (citation, 90, 900)}
WORK |= {"replay": (replay, 100, 1000)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", help=f"some of {', '.join(WORK)}")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes")
    options = parser.parse_args()
    for measure, *sizes in map(WORK.get, options.work or WORK):
        sizes, results = [round(size * options.scale) for size in sizes], []
        # The first run loads modules.
        for size in (10, *sizes):
            with tempfile.TemporaryDirectory() as folder:
                results.append(measure(size, Path(folder, "kb.db")))
        for name in results[0]:
            small, large = (each[name] for each in results[1:])
            print(
                f"{name}, {sizes}: {small:.3f} s, {large:.3f} s ({large / small:.1f}×)", flush=True
            )


if __name__ == "__main__":
    main()
