"""A write waits only so long for the lock, and work stops when it is asked to."""

from contextlib import closing

import pytest

from graph_kb.control.cancellation import WorkLimits, WorkStoppedError, limited
from graph_kb.errors import BusyError
from graph_kb.store import open_store
from tests.store.support import STORY, source


@pytest.fixture(params=["this process", "another"])
def holder(request, kb):
    """A store through which to hold the lock."""
    kb.add(STORY)
    with closing(open_store(kb.location, create=False)) as other:
        yield other if request.param == "another" else kb._store


def test_a_write_gives_up_on_the_lock_and_a_dry_run_needs_none(kb, holder):
    with holder.write():
        with (
            limited(WorkLimits(lambda: False, 0.2)),
            pytest.raises(BusyError, match="held the store"),
        ):
            kb.add(source("late"))
        assert kb.add(source("late"), dry_run=True).inserted == 1
    assert kb.add(source("next")).revision == 2
    assert "late" not in kb.ids("source")


def test_a_write_that_is_stopped_while_it_waits_never_commits(kb, holder):
    answers = iter([False, False])
    limits = WorkLimits(lambda: next(answers, True))
    with holder.write(), limited(limits), pytest.raises(WorkStoppedError):
        kb.add(source("late"))
    assert kb.add(source("next")).revision == 2


def test_a_read_stops(kb):
    kb.add(STORY)
    with limited(WorkLimits(lambda: True)), pytest.raises(WorkStoppedError):
        kb.impact("ann")
