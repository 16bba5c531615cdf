"""Camps, groups and times on HealthVer, Climate-FEVER and RumourEval."""

import csv
from collections import Counter, defaultdict

import pytest

from graph_kb import ClaimFilter


def test_healthver_falls_into_camps(local_kb, shared_data):
    local_kb.import_files(shared_data / "healthver/dev.csv")
    clusters = local_kb.clusters()
    several = [each for each in clusters if each.size > 1]
    assert (sum(each.size for each in clusters), len(clusters), len(several)) == (60, 20, 13)
    assert all(each.camps_exact for each in clusters)
    assert sum(not each.misfits for each in several) == 7
    (ibuprofen,) = (each for each in several if "ibuprofen" in each.title)
    assert (ibuprofen.support.independent, ibuprofen.refutation.independent) == (13, 14)
    # Some passages are excerpts of others, so there are fewer lines than passages.
    assert [(c.counts.reports, c.counts.independent) for c in ibuprofen.camps] == [(5, 4), (13, 10)]
    assert not ibuprofen.misfits


@pytest.mark.slow
def test_climate_fevers_largest_cluster_has_two_camps_and_no_misfit(local_kb, shared_data):
    local_kb.import_files(shared_data / "climate-fever/records.jsonl")
    (largest,) = local_kb.clusters(limit=1)
    assert ([len(camp.claims) for camp in largest.camps], largest.misfits) == ([15, 5], [])


@pytest.mark.slow
def test_rumours_by_date_event_and_hour(local_kb, shared_data):
    local_kb.import_files(path := shared_data / "rumours/posts.csv")
    week = local_kb.published("2014-10-20", "2014-10-26")
    assert (week.report_count, len(week.claims)) == (237, 58)

    stances = defaultdict(set)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            stances[row["event"], row["claim"]].add(row["stance"])
    expected = Counter(event for (event, _), own in stances.items() if len(own) == 2)
    assert {g.value: g.disputes for g in local_kb.group_claims("event").groups} == expected

    ottawa = ClaimFilter(attributes={"event": "ottawashooting"})
    assert local_kb.count_clusters(where=ottawa) == expected["ottawashooting"] == 25
    (rumour,) = local_kb.claims(ottawa, order="most_cited", limit=1)
    found = local_kb.timeline(rumour.id)
    assert (found.scale, len(found.years), len(found.periods) > 1) == ("hour", 1, True)
    assert found.periods[-1].support == rumour.support
