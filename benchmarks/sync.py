"""A sync of a sheet in which one cell was edited, beside the first import of that sheet.

    uv run python -m benchmarks.sync [--rows 500 5000] [--rounds 3]

Times are processor times. It uses only the public API, so earlier releases can run it too.
"""

import argparse
import multiprocessing
import tempfile
import time
from pathlib import Path

from benchmarks.small_imports import HEADER, PAPERS_A_CLAIM, row, written
from benchmarks.timing import medians
from graph_kb import KnowledgeBase

EDITS = {"a stance": ("supports", "refutes"), "a quote": ("Finding", "The finding")}


def _timed_import(store, sheet, **options):
    start = time.process_time()
    with KnowledgeBase(store) as kb:
        kb.import_files(sheet, **options)
    return time.process_time() - start


def _import_apart(store, sheet, **options):
    """In a process of its own, as a command is, which has seen none of the sheet's names."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(_timed_import, (store, sheet), options)


def import_and_edit(size, folder, run):
    """The seconds for the first import, and for the sync of each of `EDITS`."""
    rows = [row(n, size, n // PAPERS_A_CLAIM) for n in range(size)]
    store, sheet = folder / "kb.db", written(folder / "sheet.csv", [HEADER, *rows])
    seconds = [run(store, sheet)]
    for at, edit in enumerate(EDITS.values(), size // 2):
        rows[at] = rows[at].replace(*edit)
        seconds.append(run(store, written(sheet, [HEADER, *rows]), sync=True))
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[500, 5_000])
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()

    def measure(size, run=_import_apart):
        with tempfile.TemporaryDirectory() as folder:
            return import_and_edit(size, Path(folder), run)

    measure(10, _timed_import)  # It loads the modules.
    for size in given.rows:
        whole, *syncs = medians([measure(size) for _ in range(given.rounds)])
        edits = (f"{n} {s:.2f} s ({s / whole:.0%})" for n, s in zip(EDITS, syncs, strict=True))
        print(f"{size:,} rows: import {whole:.2f} s; sync of {', '.join(edits)}")


if __name__ == "__main__":
    main()
