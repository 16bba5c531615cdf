"""Questions about one claim share what they load. Everything here is invented."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from graph_kb.loading import context
from tests.counting.reports import report
from tests.explorer.reader import Reader
from tests.samples import add, cite, claim, evidence


@pytest.fixture
def loads(kb, monkeypatch):
    add(kb, claim(), [report(id, text="The tide rose.", quote="The tide rose.") for id in "ab"])
    made, load = [], context.facts_of_claims

    def counted(view, claims, *given, **named):
        made.extend(claims)
        return load(view, claims, *given, **named)

    monkeypatch.setattr(context, "facts_of_claims", counted)
    return made


def test_the_page_of_a_claim_loads_it_once(kb, loads):
    with Reader(kb) as reader:
        reader.page("/claim", id="c")
    assert loads == ["c"]


def test_another_thread_loads_its_own(kb, loads):
    snapshot = kb.at()
    own = snapshot.explain("c")
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(snapshot.explain, "c").result() == own
    assert len(loads) == 2


def test_a_snapshot_keeps_no_text_that_was_redacted_since(kb, loads):
    snapshot = kb.at()
    snapshot.explain("c")
    kb.redact("a", "Private.")
    assert snapshot.record("e-a").redacted


def test_a_mention_is_no_cause_of_a_verdict(kb, loads):
    add(kb, report("later"), evidence("aside", "by-a"), cite("aside", "c", "neutral"))
    causes = [entry.record for entry in kb.history("c")[-1].change.causes]
    assert [each.evidence for each in causes if each.type == "citation"] == ["e-later"]
