"""Camps, pivots, groups and times in the command line and in GraphQL. All is invented."""

import csv
import io

import pytest

from tests.analysis.test_camps import opposite_claims
from tests.analysis.test_groups import events
from tests.analysis.test_pivots import disputes
from tests.analysis.test_times import story
from tests.api.support import Api
from tests.samples import add, cite


@pytest.fixture
def run(cli, kb, location):
    return lambda words: cli(*words.split(), "--db", location)


def rows(result):
    return list(csv.DictReader(io.StringIO(result.out)))


def test_camps_and_misfits(kb, run):
    opposite_claims(kb)
    printed = run("clusters").out
    assert "Camp B holds 1 claim: 3 reports, 3 independent lines." in printed
    assert [
        (r["claim"], r["camp"], r["camp_b_independent"]) for r in rows(run("clusters --csv"))
    ] == [
        ("harm", "A", "3"),
        ("safe", "B", "3"),
    ]
    (tried,) = run("clusters safe --without by-b3 --json").json
    assert tried["camps"][1]["counts"]["independent"] == 2
    add(kb, cite("b3", "safe", "refutes"))
    assert [row["other"] for row in rows(run("clusters --misfits --csv"))] == ["b3"]
    assert "“Note b3” refutes" in run("clusters --misfits").out
    assert run("clusters --misfits --as-of 3 --json").json["rows"] == []
    query = """{ claim(id: "safe") { cluster { title misfitCount campsExact
      camps { name reportCount independentCount claims { nodes { id } }
        topSources { source { id } } }
      misfits { nodes { relation other { id } record { __typename } } } } } }"""
    found = Api(kb).data(query)["claim"]["cluster"]
    assert (found["title"], found["misfitCount"]) == ("Finding harm stands.", 1)
    assert [(c["reportCount"], c["independentCount"]) for c in found["camps"]] == [(2, 2), (3, 2)]
    assert found["misfits"]["nodes"][0]["other"] == {"id": "b3"}


def test_pivots(kb, run):
    disputes(kb)
    printed = run("clusters --pivots").out
    assert "3 disputes: 1 tied, and 2 with one denier." in printed
    assert "A tie. Each side has 2 independent lines." in printed
    assert run("clusters z --pivots --json").json["dispute_count"] == 1
    listed = rows(run("clusters --pivots --limit 1 --csv"))
    assert [row["kind"] for row in listed] == [*["source"] * 3, "tie", *["one_denier"] * 2]
    assert [row["claim"] for row in rows(run("queue --kind one_denier --csv"))] == ["x", "y"]
    assert run("queue --kind tie --without denier --json").json == []
    query = """{ pivots(first: 1) { ties { nodes { claim { id } } } oneDenier { totalCount }
      pivots { kind records { id } turns { nodes { ends leadAfter } } } }
      queue(kinds: [PIVOT]) { nodes { pivot { label } } } }"""
    found = Api(kb).data(query)
    (pivot,) = found["pivots"]["pivots"]
    assert (pivot["kind"], pivot["records"]) == ("SOURCE", [{"id": "denier"}])
    assert pivot["turns"]["nodes"][-1] == {"ends": False, "leadAfter": "FOR"}
    assert found["queue"]["nodes"] == [{"pivot": {"label": "denier"}}]


def test_attributes(kb, run):
    events(kb)
    assert [row["claims"] for row in rows(run("claims --by event --csv"))] == ["3", "2", "1"]
    assert [len(g["claims"]) for g in run("clusters --by event --json").json["groups"]] == [2, 1]
    assert [row["id"] for row in rows(run("claims --where event=fire --csv"))] == ["both", "held"]
    assert run("claims --where event=fire --where event=flood --json").json["total"] == 4
    assert run("clusters --where event=storm --json").json == []
    query = """query($f: ClaimFilter = {attributes: [{name: "event", value: "fire"}]}) {
      claims(filter: $f) { totalCount } contestedClusters(filter: $f) { totalCount }
      claimGroups(by: "wave", filter: $f) { nodes { value disputeCount } } }"""
    assert Api(kb).data(query) == {
        "claims": {"totalCount": 2},
        "contestedClusters": {"totalCount": 1},
        "claimGroups": {"nodes": [{"value": "2", "disputeCount": 1}]},
    }


def test_times(kb, run):
    story(kb)
    assert [row["lead"] for row in rows(run("timeline c --csv"))] == ["for", "neither", "against"]
    assert run("timeline c --scale day --json").json["periods"][0]["label"] == "2020-03-09"
    assert "end of each week" in run("figure c timeline --scale week").out
    assert "3 reports on 1 claim" in run("diff --published 2020 2020-03-09").out
    assert [row["evidence"] for row in rows(run("diff --published 2020-03-10 --csv"))] == [
        "e4",
        "e5",
    ]
    assert run("diff --published 2020 --as-of 3 --json").json["report_count"] == 1
    query = """{ claim(id: "c") { timeline { year } chronology { scale periods { lead } } }
      published(until: "2020-03-09") { reportCount
        claims { nodes { leadAfter reports(first: 1) { nodes { stance evidence { id } } } } } } }"""
    found = Api(kb).data(query)
    assert found["claim"]["timeline"] == [{"year": 2020}]
    assert found["claim"]["chronology"]["scale"] == "HOUR"
    assert found["claim"]["chronology"]["periods"][-1] == {"lead": "AGAINST"}
    assert found["published"]["reportCount"] == 3
    (on,) = found["published"]["claims"]["nodes"]
    assert on["reports"]["nodes"] == [{"stance": "SUPPORTS", "evidence": {"id": "e1"}}]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("claims --where event", "NAME=VALUE"),
        ("claims --where regoin=south", "has the attribute 'regoin'"),
        ("clusters --where regoin=south", "has the attribute 'regoin'"),
        ("diff --published 2020 --where regoin=south", "has the attribute 'regoin'"),
        ("clusters --pivots --misfits", "only one of"),
        ("clusters nothing", "nothing"),
        ("queue --kind ties", "one_denier"),
        ("diff 1 --as-of 1", "need --published"),
        ("diff --published October", "ISO 8601"),
        ("timeline c --scale hours", "hour"),
        ("figure c --scale hour", "Only a timeline"),
    ],
)
def test_bad_options_are_named(kb, run, words, said):
    story(kb)
    result = run(words)
    assert (result.status, said in result.err) == (2, True)
