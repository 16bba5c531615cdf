"""A written date or time means its end, in every interface."""

from datetime import UTC, date, datetime

import pytest

from graph_kb import InputError, KnowledgeBase
from tests.samples import Clock, add, claim

WRITTEN = ("2024-02-29T18:00", "2024-03-09T14:30:20.5", "2024-12-31T23:59", "2025-01-01T09:00")


@pytest.fixture
def path(tmp_path):
    with KnowledgeBase(tmp_path / "kb.db", clock=(clock := Clock())) as kb:
        for number, time in enumerate(WRITTEN):
            clock.now = datetime.fromisoformat(f"{time}Z")
            add(kb, claim(f"c{number}"))
    return tmp_path / "kb.db"


def test_a_period_includes_all_that_was_written_in_it(path):
    expected = {
        **dict.fromkeys(("2024-02", "Feb 2024", "29 Feb 2024", date(2024, 2, 29)), 1),
        **dict.fromkeys(("2024-03-09", "March 9th, 2024", "9 Mar 2024 2:30 pm", "20240309"), 2),
        **dict.fromkeys(("2024-03-09T14:30:20Z", "2024-03-09T16:30+02:00"), 2),
        **dict.fromkeys(("2024-03-09T14:30:20.4Z", datetime(2024, 3, 9, tzinfo=UTC)), 1),
        "2023": 0,
        "2024": 3,
        "31/12/2024": 3,
        "9999-12-31": 4,
    }
    with KnowledgeBase(path) as kb:
        assert {when: kb.at(when).revision for when in expected} == expected
        for unclear in ("03/04/2024", "30 Feb 2024", "Dec 30", "soon"):
            with pytest.raises(InputError, match="not a clear date"):
                kb.at(unclear)


def test_today_is_read_by_the_clock_of_now(local_kb):
    add(local_kb, claim())
    today = local_kb.at(local_kb.at().time.date())
    assert today.revision == 1
    assert today.time <= local_kb.at().time


def test_the_command_line_and_graphql_agree(path, cli):
    listed = cli("claims", "--as-of", "9 Mar 2024", "--json", "--db", str(path))
    assert listed.json["total"] == 2
    query = '{ claims(asOf: {time: "2024-03-09"}) { totalCount } }'
    assert cli("query", query, "--db", str(path)).json["data"]["claims"]["totalCount"] == 2
