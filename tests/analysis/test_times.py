"""Timelines at the scale of their dates, and what was published between two. All is invented."""

import re
from datetime import UTC, date, datetime

import pytest

from graph_kb import ClaimFilter, InputError
from graph_kb.analysis.periods import Scale, scale_for
from graph_kb.model.scalars import parse_time
from tests.samples import add, cite, claim, evidence, sources


def story(kb):
    """One report for c, two against it within hours, and one for `other` on the next day."""
    add(kb, claim(), claim("other"))
    for id, about, stance, time in (
        ("e1", "c", "supports", "2020-03-09T09:10"),
        ("e2", "c", "refutes", "2020-03-09T11:20"),
        ("e3", "c", "refutes", "2020-03-09T23:59:59"),
        ("e4", "other", "supports", "2020-03-10"),
        ("e5", "other", "neutral", "2020-03-10T08:00"),
        ("e6", "other", "refutes", None),
    ):
        add(kb, sources(f"by-{id}"), evidence(id, f"by-{id}", observed_at=time))
        add(kb, cite(id, about, stance))


@pytest.mark.parametrize(
    ("dates", "scale"),
    [
        ("", "year"),
        ("2019 2020", "year"),
        ("2020-02 2020-03", "month"),
        ("2020-03-09 2020-03-10", "day"),
        ("2020-03-09T09:10 2020-03-10T17:00", "hour"),
        ("2020-03-09T09:10 2020-03-20T17:00", "day"),
        ("2020-03-09 2020-07-10", "week"),
        ("2020-03-09 2021-07-10", "month"),
        ("2018-03-09 2021-07-10", "year"),
        ("2020-03-09T09:10 " * 10 + "2020-03-15T09:10", "hour"),
        ("2020-03-09T09:10 " * 10 + "2035-03-15T09:10", "year"),
    ],
)
def test_the_scale_suits_the_span_and_the_precision_of_the_dates(dates, scale):
    assert scale_for(list(map(parse_time, dates.split()))) == scale


def test_periods_are_named_by_their_starts():
    time = datetime(2021, 1, 3, 23, 30, tzinfo=UTC)
    assert [scale.label(time) for scale in Scale] == [
        *("2021-01-03 23:00", "2021-01-03", "the week of 2020-12-28", "2021-01", "2021")
    ]


def test_a_timeline_by_the_hour_marks_and_says_each_change_of_lead(kb):
    story(kb)
    found = kb.timeline("c")
    assert [(p.label[-5:], p.lead, p.lead_changed) for p in found.periods] == [
        ("09:00", "for", False),
        ("11:00", "neither", True),
        ("23:00", "against", True),
    ]
    said = "From the hour of 2020-03-09 23:00, the side against has more lines."
    assert found.leads.endswith(said)
    figure = kb.figure("c", "timeline")
    # Two changes, and the legend's sample.
    assert (figure.svg.count('class="lead-change"'), said in figure.description) == (3, True)
    assert [(y.year, y.refutation.independent) for y in found.years] == [(2020, 2)]
    assert [row["period"] for row in kb.timeline("c", scale="year").table().dicts()] == ["2020"]
    assert kb.without("by-e2").timeline("c").periods[-1].lead == "neither"
    assert kb.at(3).timeline("c").leads.endswith("That does not change.")
    assert "gives no hour: 1 report" in " ".join(kb.timeline("other", scale="hour").notes)
    with pytest.raises(InputError, match="not a scale of time"):
        kb.timeline("c", scale="fortnight")


def test_published_takes_in_the_whole_of_its_last_day(kb):
    story(kb)

    def listed(*ends, reads=kb):
        return [r.evidence for each in reads.published(*ends).claims for r in each.reports]

    assert (
        listed("2020-03-09", "2020-03-09") == listed(None, date(2020, 3, 9)) == ["e1", "e2", "e3"]
    )
    assert listed("2020-03-10") == ["e4", "e5"]
    assert listed("2020-03", "2020-03") == listed("0001", "9999") == ["e1", "e2", "e3", "e4", "e5"]
    assert listed("2020", "2020-03-09T11:20") == listed("2020", reads=kb.at(5)) == ["e1", "e2"]
    assert listed("2020", None, ClaimFilter(ids="other")) == ["e4", "e5"]
    found = kb.published("2020-03-09T10:00", "2020-03-10")
    assert found.headline == "4 reports on 2 claims, from 2020-03-09 10:00 UTC to 2020-03-10."
    assert [(each.refutation.independent, each.lead) for each in found.claims] == [
        (2, "for → against"),
        (0, "neither → for"),
    ]
    assert "Left out: 1 undated report." in found.notes
    assert kb.without("by-e2").published("2020").claims[0].refutation.independent == 1
    with pytest.raises(InputError, match="earlier date first"):
        kb.published("2021", "2020")


def test_published_says_which_reports_cannot_count(kb):
    story(kb)
    said = "Among the reports, but in no line: 1 report that cannot count."
    assert said in kb.without("by-e2").published("2020").notes
    assert said not in kb.without("by-e2").published("2020-03-10").notes


def test_an_hours_totals_are_drawn_at_its_end(kb):
    add(kb, claim(), sources("s"), evidence("e", "s", observed_at="2020-03-09T09:10"), cite("e"))
    svg = kb.figure("c", "timeline").svg
    tick = re.search(r'<text[^>]* x="([\d.]+)"[^>]*>10:00<', svg)[1]
    assert re.search(r'<circle[^>]* cx="([\d.]+)"', svg)[1] == tick


@pytest.mark.parametrize(
    ("written", "end"),
    [
        ("2014", "2014-12-31 23:59:59"),
        ("2014-10", "2014-10-31 23:59:59"),
        ("2014-W43", "2014-10-26 23:59:59"),
        ("2014W433", "2014-10-22 23:59:59"),
        ("2014-10-26T14:30", "2014-10-26 14:30:59"),
        ("9999", "9999-12-31 23:59:59"),
    ],
)
def test_as_of_and_until_end_a_written_period_alike(local_kb, written, end):
    assert local_kb.published(None, written).until == local_kb.at(written).time
    assert f"{local_kb.at(written).time:%Y-%m-%d %H:%M:%S}" == end
