"""Ctrl-C ends the call as interrupted, and the same knowledge base works afterwards."""

import signal
import sys
import threading
from contextlib import closing, contextmanager, suppress
from itertools import count
from traceback import walk_stack

import pytest

from graph_kb import KnowledgeBase
from graph_kb.store import open_store
from graph_kb.store.neo4j.database import interrupt_deferred
from tests.store.support import STORY, source

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="They need POSIX signals.")


@contextmanager
def handling(number, handler):
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)


@pytest.fixture(autouse=True)
def signals():
    """A job in the background ignores SIGINT. The alarm turns a hang into a failure."""
    with (
        handling(signal.SIGINT, signal.default_int_handler),
        handling(signal.SIGALRM, lambda *_: pytest.fail("It hangs.")),
    ):
        signal.setitimer(signal.ITIMER_REAL, 120, 5)
        yield
        signal.setitimer(signal.ITIMER_REAL, 0)


def run_counting(work, press_at=None):
    """Count the calls in the driver's network code, and press Ctrl-C at one of them."""
    calls = count()

    def watch(frame, event, _):
        is_network = frame.f_globals.get("__name__", "").startswith("neo4j._sync.io")
        if not is_network or event not in ("call", "c_return"):
            return
        # Python discards what a finalizer raises, and the garbage collector may run one anywhere.
        if any(caller.f_code.co_name == "__del__" for caller, _ in walk_stack(frame)):
            return
        if next(calls) == press_at:
            signal.raise_signal(signal.SIGINT)

    sys.setprofile(watch)
    try:
        work()
    finally:
        sys.setprofile(None)
    return next(calls)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
@pytest.mark.parametrize("kind", ["read", "scan", "write", "staged write"])
def test_ctrl_c_anywhere_in_the_driver(neo4j_location, monkeypatch, scheme, kind):
    # With no database named, a routing driver asks for the user's own before a statement.
    monkeypatch.delenv("NEO4J_DATABASE", raising=False)
    if kind == "staged write":
        monkeypatch.setattr("graph_kb.store.neo4j.writer.MOST_WEIGHT", 0)
    names = (f"s{number}" for number in count())
    with KnowledgeBase(neo4j_location.replace("bolt", scheme)) as kb:

        def write():
            return kb.add(source(next(names)))

        work = {
            "read": lambda: kb.revision,
            "scan": lambda: list(kb._store.log.scan_records()),
        }.get(kind, write)
        write()
        calls = min(run_counting(work) for _ in range(3))
        for moment in range(0, calls, calls // 30):
            with suppress(KeyboardInterrupt):
                # The number of calls varies a little, so a run may end before its moment.
                assert run_counting(work, press_at=moment) <= moment, "Ctrl-C was lost."
            assert write().revision == kb.revision
        assert kb.verify().sound


def test_ctrl_c_ends_the_wait_for_another_writer(kb):
    kb.add(STORY)
    press = threading.Timer(0.5, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    with closing(open_store(kb.location, create=False)) as other, other.write():
        press.start()
        try:
            with pytest.raises(KeyboardInterrupt):
                kb.add(source("late"))
        finally:
            press.cancel()
    assert kb.add(source("next")).revision == 2
    assert "late" not in kb.ids("source")


@pytest.mark.parametrize("presses", [1, 2])
def test_only_the_first_ctrl_c_is_deferred(presses):
    survived = []

    def press():
        with interrupt_deferred():
            for number in range(presses):
                signal.raise_signal(signal.SIGINT)
                survived.append(number)

    with pytest.raises(KeyboardInterrupt):
        press()
    assert survived == [0]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_programs_own_handler_runs_after_the_block():
    heard = []
    with handling(signal.SIGINT, lambda number, _: heard.append(number)):
        with interrupt_deferred():
            signal.raise_signal(signal.SIGINT)
            assert heard == []
        signal.raise_signal(signal.SIGINT)
    assert heard == [signal.SIGINT] * 2
