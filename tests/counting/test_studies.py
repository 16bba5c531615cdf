"""Studies beside lines. Everything here is invented, but for the public data at the end."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import origins
from graph_kb import KnowledgeBase
from graph_kb.counting.likeness import shared_authors
from tests.counting.reports import lines, reasons, report
from tests.counting.worlds import some
from tests.effort import tries
from tests.samples import add, cite, claim, evidence, sources

PEOPLE = {"a": "Ann Orvane", "b": "Bo Pellick", "d": "Cy Quarrie", "e": "Eli Sarn", "f": "Di Tolk"}


def people(kb, **others):
    named = PEOPLE | others
    add(kb, claim(), [sources(id, name=name, kind="person") for id, name in named.items()])


def paper(id, by=None, **fields):
    return report(id, by, kind="paper", **fields)


def studies(kb, claim="c"):
    support = kb.studies(claim).support
    return support.count, support.at_most


def test_one_teams_registered_trials_are_one_line_and_several_studies(kb):
    people(kb)
    add(kb, [paper(f"p{n}", "a b", studies=[f"NCT0999999{n}"]) for n in range(3)])
    assert (lines(kb), studies(kb), kb.likenesses("c")) == ((1, 1), (3, 3), [])
    assert kb.studies("c").summary == "3 studies for; none against"


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("a b e", "a b f", (1, 2)),
        ("a b", "a d", (2, 2)),
        ("a", "a d e", (1, 2)),
        ("a b", "a2 b2", (1, 2)),
    ],
)
def test_papers_are_alike_by_two_authors_or_an_only_author(local_kb, one, other, expected):
    people(local_kb, a2="Orvane A", b2="Pellick, B.")
    add(local_kb, paper("x", one), paper("y", other))
    assert studies(local_kb) == expected


def test_a_pair_is_settled_reopened_and_leaves_the_lines_alone(kb):
    people(kb)
    add(kb, paper("x", "a b"), paper("y", "a b", studies=["KELP"]))
    (pair,) = kb.likenesses("c")
    assert pair.reason == "“x” and “y” share 2 authors, and may be reports of one study."
    assert (kb.likenesses(), kb.likenesses(kinds=["study"])) == ([], [pair])
    for same, expected in ((True, (1, 1)), (False, (2, 2))):
        outcome = kb.settle([pair.settled(same=same)], "Checked.")
        assert (studies(kb), lines(kb), kb.likenesses("c")) == (expected, (1, 1), [])
        kb.retract(outcome.actions, "Unsure again.")
    assert studies(kb) == (1, 2)


def test_one_person_is_not_thereby_one_study(local_kb):
    kb = local_kb
    people(kb, w="Wang Y")
    add(kb, paper("x", "w"), paper("y", "w"))
    (name,) = kb.likenesses("c")
    kb.settle([name.settled(same=True)], "One person.")
    (study,) = kb.likenesses("c")
    assert (name.kind, study.kind, lines(kb), studies(kb)) == ("name", "study", (1, 1), (1, 2))
    kb.settle([study.settled(same=False)], "Two trials.")
    assert (lines(kb), studies(kb)) == ((1, 1), (2, 2))


def test_the_likeliest_pair_is_first(local_kb):
    people(local_kb)
    add(local_kb, paper("x", "a b d", title="Kelp for cough: the KELP trial"))
    add(local_kb, paper("y", "a b", title="Steam and the common cold"))
    add(local_kb, paper("z", "a b d", title="Costs of kelp for cough in KELP"))
    assert local_kb.likenesses("c")[0].members == ("x", "z")


def test_the_papers_of_an_author_with_too_many_to_pair_are_one_group(local_kb):
    people(local_kb)
    many = shared_authors.MOST_PAIRED + 1
    add(local_kb, [paper(f"p{n}", "a") for n in range(many)], paper("other", "b"))
    (group,) = local_kb.likenesses("c")
    assert (studies(local_kb), len(group.members)) == ((2, many + 1), many)
    local_kb.settle([group.settled(same=False)], "Separate trials.")
    assert studies(local_kb) == (many + 1, many + 1)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("HHS; Harbour Health Survey (HHS); HHS 1999-2004; Harbour Health Survey", 1),
        ("Tides in Coastal Ports (TICO); TICO; Tides in Coastal Ports", 1),
        ("KELP; The KELP trial; KELP-2", 1),
        ("KELP II; KELP-2 study", 1),
        ("NHANES III; National Health and Nutrition Examination Survey", 1),
        ("Harbour Int; Harbour Int (1-3 y)", 1),
        ("KELP-1; KELP-2", 2),
        ("NHANES I; National Health and Nutrition Examination Survey (NHANES III)", 2),
        ("Harbour Health Survey; Highland Heart Study", 2),
        ("Orvane 2010; Orvane 2012; Orvane 2010a", 3),
        ("Study 1; Study 2; Cohort A; Trial A", 4),
        ("STAR (NCT09999991); STAR (NCT09999992)", 2),
        ("Harbour cohort (USA); Kelp trial (USA)", 2),
    ],
)
def test_names_that_may_be_one_study_are_alike_for_lines_too(local_kb, names, expected):
    each = names.split("; ")
    add(local_kb, claim(), [paper(f"p{n}", studies=[name]) for n, name in enumerate(each)])
    assert lines(local_kb) == studies(local_kb) == (expected, len(each))


def test_a_well_known_cohort_in_two_titles_is_a_likeness(kb):
    titles = {"x": "Salt in the UK Biobank", "y": "Stroke: a UK biobank study", "z": "Mesa soils"}
    add(kb, claim(), [paper(id, title=title) for id, title in titles.items()])
    assert lines(kb) == (2, 3)
    assert reasons(kb)[0].endswith("may be reports of one study, since they name “UK Biobank”.")
    kb.settle([each.settled(same=True) for each in kb.likenesses()], "One cohort.")
    assert (lines(kb), studies(kb), kb.verify(history=True).sound) == ((2, 2), (2, 2), True)


def test_a_study_with_no_author_is_a_study_and_as_a_line_is_in_doubt(kb):
    add(kb, claim(), [evidence(id, studies=[id]) for id in ("BAYCO", "KELP")], cite("BAYCO KELP"))
    assert (studies(kb), lines(kb)) == ((2, 2), (1, 2))
    assert kb.claim("c").doubts == "At least 1 line. 2 reports name no author."
    assert kb.tracing("c").untraced == []
    kb.amend("BAYCO", "Its author.", source_names="Ann Orvane")
    kb.amend("KELP", "Its author.", source_names="Bo Pellick")
    assert lines(kb) == (2, 2)


def test_stories_on_one_source_are_not_several_studies(local_kb):
    add(local_kb, claim(), sources("lab"))
    add(local_kb, [report(id, kind="news", rests_on=["lab"]) for id in "xy"])
    assert (studies(local_kb), local_kb.studies("c").has_papers) == ((1, 1), False)


def test_a_paper_is_as_many_studies_as_its_reports_name(kb):
    people(kb)
    add(kb, paper("p", "a b", uri="10.5555/p")[:1])
    for id, study in (("x", "Exp one"), ("y", "Exp two"), ("z", "Exp two")):
        add(kb, evidence(id, document="p", studies=[study]), cite(id))
    assert (lines(kb), studies(kb)) == ((1, 1), (2, 2))
    add(kb, evidence("whole", document="p"), cite("whole"))
    assert studies(kb) == (2, 2)


def experiments(kb, paper_id, *names):
    add(kb, paper(paper_id, "a b")[:1])
    for name in names:
        id = f"{paper_id}-{name.split()[-1]}"
        add(kb, evidence(id, document=paper_id, studies=[name]), cite(id))


def test_a_likeness_to_another_paper_does_not_join_a_papers_own_studies(local_kb):
    people(local_kb)
    experiments(local_kb, "p", "Exp one", "Exp two", "Exp three")
    add(local_kb, paper("q", "a b"))
    assert studies(local_kb) == (3, 4)
    local_kb.settle([each.settled(same=True) for each in local_kb.likenesses("c")], "A follow-up.")
    assert studies(local_kb) == (3, 3)


def test_two_spellings_of_a_study_in_one_paper_are_alike(local_kb):
    people(local_kb)
    experiments(local_kb, "p", "HHS", "Harbour Health Survey (HHS)")
    assert studies(local_kb) == (1, 2)
    local_kb.settle([each.settled(same=True) for each in local_kb.likenesses("c")], "One.")
    assert studies(local_kb) == (1, 1)


def test_a_prolific_authors_registered_trials_stay_apart(local_kb):
    people(local_kb)
    many = shared_authors.MOST_PAIRED + 1
    add(local_kb, [paper(f"p{n}", "a", studies=[f"NCT0999{n:04}"]) for n in range(many)])
    add(local_kb, paper("unnamed", "a"))
    assert studies(local_kb) == (many, many + 1)


@pytest.mark.parametrize("rows", [(10, 20, 30), (10, 20), (20, 10)])
def test_deleting_a_repeated_row_moves_no_retraction(local_kb, tmp_path, rows):
    kb, path = local_kb, tmp_path / "s.csv"

    def save(sizes):
        path.write_text("author,year,n\n" + "".join(f"Okafor,2021,{n}\n" for n in sizes))
        options = {"claim": "It works.", "constants": {"stance": "for", "claim_id": "c"}}
        kb.import_files(path, sync=True, **options)
        cited = kb.explain("c").support.citations
        return {int(kb.record(c.citation.id).record.attributes["n"]): c for c in cited}, cited

    kb.retract(save(rows)[0][20].citation.evidence, "Withdrawn.")
    _, cited = save(n for n in rows if n != 10)
    live = [kb.record(c.citation.id).record.attributes["n"] for c in cited if c.standing.live]
    assert list(map(int, live)) == [n for n in rows if n == 30]


def test_rows_with_one_author_and_year_are_perhaps_one_study_until_corrected(kb, tmp_path):
    sheet = "author,year,design\nOrvane,2008,cct\nOrvane,2008,rct\nSarn,2001,rct\n"
    (path := tmp_path / "s.csv").write_text(sheet)
    kb.import_files(path, claim="It works.", constants={"stance": "supports", "claim_id": "c"})
    assert (lines(kb), studies(kb)) == ((2, 2), (2, 3))
    path.write_text(sheet.replace("2008,rct", "2009,rct"))
    kb.import_files(path, sync=True)
    kb.settle([each.settled(same=False) for each in kb.likenesses("c")], "Two trials.")
    assert (lines(kb), studies(kb)) == ((2, 2), (3, 3))


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("id,author,year\n1,Orvane,2008\n2,Orvane,2008\n", (1, 2)),
        ("study id,reference\ns_01,Orvane et al. (2008)\ns_02,Orvane et al. (2008)\n", (2, 2)),
    ],
)
def test_one_label_does_not_overrule_a_sheets_own_ids(local_kb, tmp_path, sheet, expected):
    (path := tmp_path / "s.csv").write_text(sheet)
    local_kb.import_files(path, claim="It works.", constants={"stance": "for", "claim_id": "c"})
    assert studies(local_kb) == expected


def test_a_story_is_no_study_beside_a_paper(local_kb):
    people(local_kb)
    add(local_kb, paper("p", "a"), report("x", kind="news", rests_on=["b"]))
    assert (lines(local_kb), studies(local_kb)) == ((2, 2), (1, 2))


def test_it_says_which_study_and_team_are_on_both_sides(kb):
    people(kb)
    papers = {"p": ("a", "BAYCO"), "q": ("b", "BAYCO"), "r": ("d e", "KELP"), "s": ("d", "MOSS")}
    for id, (by, study) in papers.items():
        add(kb, paper(id, by, studies=[study])[:-1])
    add(kb, cite("e-p e-r"), cite("e-q e-s", stance="refutes"))
    add(kb, evidence("review", "f", "e-p e-r"), cite("review", stance="refutes"))
    assert kb.studies("c").both_sides == (
        "1 study is on both sides: the study BAYCO. 1 team is on both sides: the source Cy Quarrie."
    )


PAPERS = st.lists(
    st.fixed_dictionaries(
        {"by": some(sorted(PEOPLE), 3, 1)},
        optional={
            "studies": some(["BAYCO", "KELP", "KELP-2", "MOSS"], 2, 1),
            "uri": st.sampled_from(["10.5555/1", "10.5555/2"]),
        },
    ),
    min_size=2,
    max_size=7,
)


@settings(max_examples=tries(60))
@given(PAPERS, st.randoms(use_true_random=False))
def test_studies_are_the_lines_of_a_store_where_no_author_is_shared(papers, chance):
    with KnowledgeBase() as shared, KnowledgeBase() as apart:
        for kb in (shared, apart):
            people(kb)
        for n, each in enumerate(papers):
            fields = {name: value for name, value in each.items() if name != "by"}
            add(shared, paper(f"p{n}", " ".join(each["by"]), **fields))
            add(apart, paper(f"p{n}", **fields))
        least, most = studies(shared)
        assert lines(shared)[0] <= least <= most == lines(apart)[1]
        while pairs := [p for p in shared.likenesses("c", all_open=True) if p.study_score]:
            decision = pairs[0].settled(same=chance.random() < 0.5)
            for kb in (shared, apart):
                kb.settle([decision], "Checked.")
        assert studies(shared) == lines(apart)


def test_salt_has_more_studies_against_and_more_lines_for(local_kb, shared_data):
    local_kb.import_files(shared_data / "salt/records.jsonl")
    found, claim = local_kb.studies("claim:salt"), local_kb.claim("claim:salt")
    assert (found.support.at_most, found.refutation.at_most) == (23, 31)
    assert (claim.support.independent, claim.refutation.independent) == (20, 16)


@pytest.mark.slow
def test_registered_trials_are_counted_and_held_by_the_range_without_them(shared_data):
    figures = origins.studies(shared_data)
    assert figures["registered"] == (708, 708)
    assert figures["not"][0] <= 708 <= figures["not"][1]
    assert figures["their places"][:4] == (1, 2, 3, 4)
