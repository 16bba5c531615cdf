"""What each figure draws."""

from collections import Counter
from itertools import combinations
from math import dist

import pytest

from graph_kb import InputError, NotFoundError
from graph_kb.results import CitedReport, Period, ReviewPair, Subgroup
from tests.counting.reports import report
from tests.publishing.cases import (
    KINDS,
    ODD_TEXT,
    classed,
    crowd,
    harbour,
    parsed,
    with_reviews,
    words,
)
from tests.samples import action, add, cite, claim


def circles(figure):
    """The middle of each round mark, by its report's name."""
    found = ((m[0].text.split(":")[0], m.find("{*}circle")) for m in classed(figure, "mark"))
    return {n: (float(c.get("cx")), float(c.get("cy"))) for n, c in found if c is not None}


def test_the_map_has_one_mark_of_the_right_kind_for_every_report(kb):
    harbour(kb)
    figure = kb.figure("c")
    assert Counter(mark.get("class").split()[1] for mark in classed(figure, "mark")) == {
        "counted": 3,
        "echo": 1,
        "probable": 1,
        "withdrawn": 1,
        "ineligible": 1,
        "neutral": 1,
    }
    assert len(classed(figure, "line")) == 3
    for said in ("For: 6 reports, 2 to 3 independent lines", "Okoro, Gina", "Undated"):
        assert said in words(figure)
    assert "Not counted: retracted" in words(figure)
    assert "Not counted: no source" in words(figure)
    at = circles(figure)
    first, second, against = at["First2001"], at["Second2005"], at["port 2004"]
    assert first[1] == second[1] < at["by-undated"][1] < against[1]
    assert (against[0] - first[0]) / (second[0] - first[0]) == pytest.approx(3 / 4, abs=0.001)
    assert at["by-undated"][0] > first[0] + 2 * (second[0] - first[0])


def test_settling_a_likeness_changes_the_marks_and_closes_the_range(local_kb):
    harbour(local_kb)
    assert len(classed(local_kb.figure("c", "timeline"), "range")) == 1
    add(local_kb, action("distinct", members=["g", "gina"]))
    figure = local_kb.figure("c")
    assert (len(classed(figure, "counted")), classed(figure, "probable")) == (4, [])
    assert "likeness" not in words(figure)
    assert classed(local_kb.figure("c", "timeline"), "range") == []


@pytest.mark.parametrize(("fold", "rows"), [(True, 5), (False, 105)])
def test_a_large_map_folds_rows_but_hides_no_mark(local_kb, fold, rows):
    crowd(local_kb)
    figure = local_kb.figure("c", fold=fold)
    assert (len(classed(figure, "line")), len(classed(figure, "counted"))) == (rows, 105)
    assert ("40 lines of 2 reports" in words(figure)) == fold
    marks = (mark.find("{*}circle") for mark in classed(figure, "mark"))
    spots = [(float(each.get("cx")), float(each.get("cy"))) for each in marks]
    assert len(spots) == 180
    radius = float(classed(figure, "counted")[0][1].get("r"))
    assert min(dist(*two) for two in combinations(spots, 2)) >= 2 * radius


def test_the_timeline_says_who_leads_and_what_it_leaves_out(kb):
    harbour(kb)
    figure = kb.figure("c", "timeline")
    assert "From 2001, the side for has more lines. From 2004, neither" in figure.description
    assert "From 2009" not in figure.description
    assert "1–2" in words(figure)
    assert "In no year: 2 undated reports." in words(figure)


def test_a_side_with_no_dates_does_not_vanish_from_the_timeline_in_silence(local_kb):
    harbour(local_kb)
    missing = "The side against is missing"
    assert missing not in words(local_kb.figure("c", "timeline"))
    add(local_kb, cite("aside", stance="refutes"))
    assert missing in words(local_kb.without("denial/refutes/c").figure("c", "timeline"))


def test_bars_are_to_scale(local_kb):
    harbour(local_kb)
    survey = classed(local_kb.figure("c", "breakdown"), "mark")[0]
    _, lines, reports = (float(bar.get("width")) for bar in survey.findall("{*}rect"))
    assert reports / lines == pytest.approx(2, abs=0.001)
    assert [each.text for each in survey.findall("{*}text")] == ["1 of 2", "none"]


def test_the_heat_map_gives_each_pairs_area(local_kb):
    with_reviews(local_kb)
    (cell,) = classed(local_kb.figure("c", "overlap"), "mark")
    assert cell.find("{*}text").text == "33"
    assert cell[0].text.endswith("share 1 of 3 studies.")


@pytest.mark.parametrize("kind", KINDS)
def test_text_stays_text_and_a_screen_reader_is_told_the_subject(local_kb, kind):
    with_reviews(local_kb, ODD_TEXT)
    figure = local_kb.figure("c", kind, by="arm", note=ODD_TEXT)
    root = parsed(figure)
    assert [each.text for each in root[:2]] == [figure.title, figure.description]
    assert '<b>"Wide" WWW</b>' in figure.title
    assert (root.get("role"), root.find(".//{*}b")) == ("img", None)
    # The explorer's pages allow no inline style, and hold several figures.
    assert not any({"style", "id"} & set(each.attrib) for each in root.iter())


@pytest.mark.parametrize(
    ("kind", "about"), list(zip(KINDS, (CitedReport, Period, Subgroup, ReviewPair), strict=True))
)
def test_a_caller_links_each_mark(local_kb, kind, about):
    with_reviews(local_kb)
    figure = local_kb.figure("c", kind, by="arm", link=lambda x: f'/{type(x).__name__}?a=1&b=":')
    addresses = {mark.get("href") for mark in classed(figure, "mark")}
    assert (addresses, parsed(figure).get("role")) == ({f'/{about.__name__}?a=1&b=":'}, "group")


@pytest.mark.parametrize("address", [None, "javascript:void(0)", " java\nscript:x", "data:,x"])
def test_only_web_addresses_become_links(local_kb, address):
    harbour(local_kb)
    assert local_kb.figure("c", link=lambda _: address) == local_kb.figure("c")


def test_a_figure_of_the_past_or_of_a_what_if_says_so(kb):
    harbour(kb)
    add(kb, report("Late2020", published_at="2020"))
    now, then = kb.figure("c"), kb.at(1).figure("c", heading=False)
    assert "As of" not in words(now)
    assert "As of revision 1," in words(then)
    assert ("harbour wall" in words(now), "harbour wall" in words(then)) == (True, False)
    assert (len(classed(now, "counted")), len(classed(then, "counted"))) == (4, 3)
    tried = kb.without("gina").without("port").figure("c")
    assert "as if Okoro, Gina; port had been retracted" in words(tried)
    assert ("As of" in words(tried), len(classed(tried, "withdrawn"))) == (False, 5)


@pytest.mark.parametrize("kind", KINDS)
def test_with_nothing_to_draw_a_figure_says_why(local_kb, kind):
    add(local_kb, claim())
    figure = local_kb.figure("c", kind)
    assert figure.is_empty
    assert figure.description in words(figure)


def test_wrong_requests(local_kb, tmp_path):
    harbour(local_kb)
    with pytest.raises(InputError, match="timeline"):
        local_kb.figure("c", "timelime")
    with pytest.raises(NotFoundError):
        local_kb.figure("gina")
    with pytest.raises(InputError, match=r"end the name in \.svg"):
        local_kb.figure("c").save(tmp_path / "map.png")
    with pytest.raises(InputError, match="Check its folder"):
        local_kb.figure("c").save(tmp_path / "absent" / "map.svg")


def test_the_command(kb, location, cli, tmp_path):
    harbour(kb)
    file = tmp_path / "map.svg"
    assert cli("figure", "c", "-o", file, "--without", "g", "--db", location).status == 0
    assert kb.without("g").figure("c").svg in file.read_text(encoding="utf-8")
    printed = cli("figure", "c", "timeline", "--db", location).out
    assert printed.strip() == kb.figure("c", "timeline").svg
    run = cli("figure", "c", "breakdown", "--by", "arm", "-o", file, "--db", location)
    assert run.status != 0
    assert "try kind" in run.err
    assert "Evidence map" in file.read_text(encoding="utf-8")
