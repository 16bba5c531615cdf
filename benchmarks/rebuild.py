"""How long the first command takes on a SQLite store whose cache is an earlier release's.

uv run python -m benchmarks.rebuild [RECORDS]
"""

import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.growth import import_literature, run_in_own_process
from graph_kb import KnowledgeBase


def main(size):
    with tempfile.TemporaryDirectory() as folder:
        import_literature(size, db := Path(folder, "kb.db"))
        # A rebuild uses nothing of the cache but the counts that it compares with.
        with closing(sqlite3.connect(db, isolation_level=None)) as connection:
            connection.execute("UPDATE cache SET rules = rules - 1")
        seconds, memory = run_in_own_process("upgrade", "--db", db)
        with KnowledgeBase(db, upgrade=False) as kb:
            if kb.needs_upgrade:
                raise SystemExit("The store was not upgraded.")
    print(f"rebuild: {seconds:.0f} s of processor time, {memory:.2f} GB")
    print(f"load: {os.getloadavg()[2]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
