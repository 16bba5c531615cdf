"""The questions on public data, against figures from an exact solver and from ccaR."""

import pytest

SALT = "claim:salt"


def lines(counted):
    return counted.support.independent, counted.refutation.independent


def test_salt(kb, shared_data):
    kb.import_files(shared_data / "salt" / "records.jsonl")
    years = kb.timeline(SALT).years
    expected = {1995: (1, 4), 2000: (2, 8), 2005: (5, 9), 2010: (8, 12), 2011: (14, 16)}
    expected |= {2012: (18, 16), 2014: (20, 16)}
    assert {end: lines([y for y in years if y.year <= end][-1]) for end in expected} == expected

    assert {each.value: lines(each) for each in kb.breakdown(SALT, "design").subgroups} == {
        "Cohort Study": (16, 14),
        "Randomized Controlled Trial": (3, 1),
        "Case Control Study": (1, 1),
        "Systematic Review": (1, 1),
    }

    fragility = kb.fragility(SALT)
    assert [(r.size, r.exact) for r in (fragility.to_none, fragility.to_tie)] == [
        (20, True),
        (4, True),
    ]
    assert lines(kb.without(fragility.to_none.sources).claim(SALT))[0] == 0
    assert lines(kb.without(fragility.to_tie.sources).claim(SALT)) == (16, 16)

    overlap = kb.overlap(SALT)
    assert (overlap.inclusion_count, overlap.study_count, overlap.review_count) == (183, 51, 14)
    assert overlap.corrected_covered_area == pytest.approx(0.199, abs=0.0005)

    reports = kb.reports(SALT)
    assert [each.stance for each in reports.lines] == ["supports"] * 20 + ["refutes"] * 16
    assert sum(each.stance != "neutral" for each in reports.reports) == 69
    for result in (reports, kb.explain(SALT), kb.provenance(SALT), kb.history(SALT), kb.clusters()):
        assert len(repr(result)) < 1000


def test_greenberg_rests_on_seven_papers(local_kb, shared_data):
    local_kb.import_files(shared_data / "greenberg" / "records.jsonl")
    assert local_kb.fragility("claim:amyloid").to_none.size == 7
    assert local_kb.timeline("claim:amyloid").undated.support.independent == 7


def test_the_published_matrix(kb, shared_data):
    kb.import_files(
        shared_data / "overlap" / "miyazaki2017plain.csv",
        claim="Lifestyle helps.",
        constants={"stance": "supports"},
    )
    (only,) = kb.claims()
    found = kb.overlap(only.id)
    assert (found.inclusion_count, found.study_count, found.review_count) == (43, 14, 6)
    assert found.corrected_covered_area == pytest.approx(0.414, abs=0.0005)
