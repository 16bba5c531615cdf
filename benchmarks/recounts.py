"""What counting a large claim again costs: for a question, for a write, and in a replay.

uv run python -m benchmarks.recounts [questions] [citation] [one-origin] [replay] [--scale 0.2]
"""

import argparse
import inspect
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks import workloads
from benchmarks.everyday import cite
from benchmarks.growth import run_in_own_process
from benchmarks.timing import timed
from graph_kb import KnowledgeBase

ROUNDS = 3


def seconds(function, *arguments):
    return timed(function, *arguments, clock=time.process_time)[0]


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
    """Each is a command in a process of its own, so that none reuses another's searches."""
    commands = {name: [] for name in ("show", "timeline", "influence", "fragility")}
    commands["report"] = ["-o", db.with_name("report.html")]
    with KnowledgeBase(db) as kb:
        kb.add(papers(size))
    return {
        name: run_in_own_process(name, "c0", "--db", db, *options)[0]
        for name, options in commands.items()
    }


def citation(size, db, **shared):
    """Articles of 400 words, each from an outlet of its own. All have the `shared` fields."""
    made = workloads.full_texts(size + 2 * ROUNDS, words=400)
    records = [each | shared if each["type"] == "evidence" else each for each in made]
    stored, later = records[: 1 + 4 * size], records[1 + 4 * size :]
    batches = [later[n : n + 4] for n in range(0, len(later), 4)]
    files = [workloads.write(each, db.with_name(f"{n}.jsonl")) for n, each in enumerate(batches)]
    with KnowledgeBase(db) as kb:
        kb.add(stored)
        in_open_store = [seconds(kb.add, batch) for batch in batches[:ROUNDS]]
    by_command = [run_in_own_process("import", file, "--db", db)[0] for file in files[ROUNDS:]]
    return {
        "one more citation, the first time": in_open_store[0],
        "one more citation, in an open store": statistics.median(in_open_store),
        "one more citation, by a command": statistics.median(by_command),
    }


def replay(size, db):
    """Each revision adds a report from a source of its own."""
    written = {}
    with KnowledgeBase(db) as kb:
        kb.add(workloads.claim("c0"))
        for number in range(size - 1):
            cite(kb, number)
        written["verify"] = seconds(kb.verify)
        # In 0.2, `verify` always checks the history, and there is no rebuild.
        if "history" not in inspect.signature(kb.verify).parameters:
            return written
        written["verify --history"] = seconds(partial(kb.verify, history=True))
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        connection.execute("UPDATE cache SET rules = rules - 1")
    return written | {"rebuild": seconds(lambda: KnowledgeBase(db).close())}


WORK = {
    "questions": (questions, 500, 2000),
    "citation": (citation, 90, 900),
    "one-origin": (partial(citation, context="One press conference"), 90, 900),
    "replay": (replay, 100, 1000),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", help=f"some of {', '.join(WORK)}")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes")
    options = parser.parse_args()
    for work in options.work or WORK:
        measure, *sizes = WORK[work]
        sizes, results = [round(size * options.scale) for size in sizes], []
        print(f"{work}, on {sizes[0]:,} and {sizes[1]:,}")
        # The first run loads modules.
        for size in (10, *sizes):
            with tempfile.TemporaryDirectory() as folder:
                results.append(measure(size, Path(folder, "kb.db")))
        for name in results[0]:
            small, large = (each[name] for each in results[1:])
            print(f"  {name}: {small:.3f} s, {large:.3f} s ({large / small:.1f}×)", flush=True)


if __name__ == "__main__":
    main()
