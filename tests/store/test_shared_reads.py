"""Threads share a read only if it was sent after they asked."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from graph_kb.store.neo4j import shared_reads


def answers(monkeypatch, later):
    """Those of three threads that ask while an earlier one's statement is on its way."""
    monkeypatch.setattr(shared_reads, "_PATIENCE_SECONDS", 60)
    reads, asked = shared_reads.SharedReads(), []
    reads._ticks = (asked.append(tick) or tick for tick in count())
    is_sent = threading.Event()

    def first():
        is_sent.set()
        while len(asked) < 5:
            time.sleep(0.001)
        return ["old"]

    with ThreadPoolExecutor(4) as pool:
        earlier = pool.submit(reads.read, "head", first)
        is_sent.wait()
        others = [pool.submit(reads.read, "head", later) for _ in range(3)]
    assert earlier.result() == ["old"]
    return sorted("failed" if each.exception() else each.result()[0] for each in others)


def test_those_who_wait_share_the_next_statement(monkeypatch):
    numbers = count()
    assert answers(monkeypatch, lambda: [f"new {next(numbers)}"]) == ["new 0"] * 3


def test_a_failure_is_not_shared(monkeypatch):
    results = iter([lambda: 1 / 0, lambda: ["new"]])
    assert answers(monkeypatch, lambda: next(results)()) == ["failed", "new", "new"]


def test_nobody_waits_long_for_another(monkeypatch):
    monkeypatch.setattr(shared_reads, "_PATIENCE_SECONDS", 0)
    reads = shared_reads.SharedReads()
    assert reads.read("head", lambda: reads.read("head", lambda: ["own"])) == ["own"]


@pytest.mark.parametrize("second", ["head", "token"])
def test_no_answer_is_kept(second):
    reads = shared_reads.SharedReads()
    assert [reads.read("head", lambda: [1]), reads.read(second, lambda: [2])] == [[1], [2]]
    assert not reads._queues
