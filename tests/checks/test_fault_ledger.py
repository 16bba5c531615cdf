"""The fault scripts' own check fails when it should."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.faults.ledger import Batch, BrokenPromiseError, Fate, Ledger
from graph_kb import KnowledgeBase

STORED, ABSENT = Batch("stored"), Batch("absent")


@pytest.fixture
def path(tmp_path):
    with KnowledgeBase(tmp_path / "kb.db") as kb:
        kb.import_json_lines(STORED.lines().splitlines())
    return str(tmp_path / "kb.db")


def test_a_batch_that_was_cut_off_may_be_whole_or_absent(path):
    ledger = Ledger(path, {STORED: Fate.UNKNOWN, ABSENT: Fate.UNKNOWN})
    assert ledger.check() == {"cut off, whole": 1, "cut off, absent": 1, "verified": 1}


@pytest.mark.parametrize(
    ("fates", "problem"),
    [
        ({ABSENT: Fate.ACKNOWLEDGED}, "was lost"),
        ({STORED: Fate.FAILED}, "failed, yet is in"),
        ({Batch("stored", size=41): Fate.UNKNOWN}, "is partial"),
        ({}, "0 batches made 1 revisions"),
    ],
)
def test_a_broken_promise_is_named(path, fates, problem):
    with pytest.raises(BrokenPromiseError, match=problem):
        Ledger(path, fates).check()


def test_damage_that_only_verify_sees_is_named(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM edges WHERE type = 'SUPPORTS'")
    with pytest.raises(BrokenPromiseError, match="verify found"):
        Ledger(path, {STORED: Fate.ACKNOWLEDGED}).check()


def test_the_scripts_still_import_what_they_need():
    command = [sys.executable, "-m", "benchmarks.faults", "--help"]
    ran = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (ran.stderr, "--short" in ran.stdout) == ("", True)
