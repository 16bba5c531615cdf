"""Many records that share one thing are one likeness. Everything here is invented."""

import csv
from itertools import combinations
from random import Random

import pytest

from graph_kb import InputError, KnowledgeBase, RefusedError
from graph_kb.counting.likeness import grouping
from graph_kb.counting.likeness.rule import Matches
from graph_kb.counting.sections import TriedCitations
from graph_kb.results import Settlement
from tests.counting.reports import lines, prose, report, story
from tests.effort import tries
from tests.samples import action, add, claim, document, sources

PAGE, OTHER_PAGE = "https://example.org/statement", "https://example.org/minutes"
TITLE = "Kelp extract and blood pressure in harbour workers: a randomised trial"
IDS = [f"d{n:02}" for n in range(12)]


SHARING = {
    "page": story,
    "text": lambda id: report(id, text=f"{prose(id, 20)} {prose('wire', 80)}"),
    "title": lambda id: report(id, title=TITLE),
    "name": lambda id: [sources(f"s{id}", name="Rhys Pellow"), report(id, f"s{id}")],
    "initials": lambda id: [sources("wang", name="Wang Y"), report(id, "wang", kind="paper")],
    "cohort": lambda id: report(id, title=f"Finding {id} of the Framingham Heart Study"),
}


@pytest.mark.parametrize("same", [True, False])
@pytest.mark.parametrize("thing", SHARING)
def test_a_shared_thing_is_one_group_that_one_step_settles(kb, thing, same):
    add(kb, claim(), list(map(SHARING[thing], IDS)))
    (group,) = (each for each in kb.likenesses() if each.study_score is None)
    assert (lines(kb), len(group.members), group.gain) == ((1, 12), 12, 11)
    assert "and 10 more " in group.reason
    outcome = kb.settle([group.settled(same=same)], "Checked.")
    written = [id for id in outcome.actions if not id.startswith("auto:")]
    assert (lines(kb), kb.likenesses(all_open=True)) == ((1, 1) if same else (12, 12), [])
    assert same or len(written) == 1
    assert not kb.settle([group.settled(same=same)], "Again.").actions
    for id in written:
        kb.retract(id, "A mistake.")
    assert (lines(kb), kb.verify(history=True).sound) == ((1, 12), True)


def test_two_spellings_of_a_study_are_one_group(local_kb):
    names = ["HHS", "Harbour Health Survey (HHS)"] * 6
    add(local_kb, claim(), [report(id, studies=[n]) for id, n in zip(IDS, names, strict=True)])
    (group,) = local_kb.likenesses()
    local_kb.settle([group.settled(same=False)], "Another HHS.")
    assert (len(group.members), lines(local_kb)) == (12, (2, 2))


def test_dismissing_a_group_ends_no_other_likeness_among_its_members(local_kb):
    wire = prose("wire", 80)
    add(local_kb, claim(), [story(id, text=f"{id} {wire}") for id in IDS[:2]])
    add(local_kb, [story(id, [PAGE, OTHER_PAGE]) for id in IDS[2:4]], list(map(story, IDS[4:])))
    (group,) = (each for each in local_kb.likenesses() if each.group)
    local_kb.settle([group.settled(same=False)], "Everybody links to it.")
    assert lines(local_kb) == (10, 12)
    assert [each.members for each in local_kb.likenesses()] == [("d00", "d01"), ("d02", "d03")]


def test_a_dismissal_does_not_cover_a_later_report(local_kb):
    add(local_kb, claim(), list(map(story, IDS)))
    local_kb.settle([each.settled(same=False) for each in local_kb.likenesses()], "Unrelated.")
    add(local_kb, story("late"))
    assert lines(local_kb) == (12, 13)
    assert [each.members for each in local_kb.likenesses()] == [(id, "late") for id in IDS]


def test_an_edit_reopens_a_dismissed_group_for_that_member_alone(local_kb):
    add(local_kb, claim(), list(map(story, IDS)))
    local_kb.settle([each.settled(same=False) for each in local_kb.likenesses()], "Unrelated.")
    edited = document("edited", "by-d00", kind="news", cites=[PAGE])
    add(local_kb, edited, action("succession", "edit", target="d00", successor="edited"))
    assert lines(local_kb) == (11, 12)


def test_a_ruling_on_a_pair_holds_within_a_group(local_kb):
    add(local_kb, claim(), list(map(story, IDS)))
    (pair,) = local_kb.likenesses(members=IDS[:2])
    local_kb.settle([pair.settled(same=False)], "Two newsrooms.")
    assert (pair.members, lines(local_kb)) == (("d00", "d01"), (2, 12))
    local_kb.settle([each.settled(same=True) for each in local_kb.likenesses()], "The rest retell.")
    assert lines(local_kb) == (2, 2)


def test_members_narrow_a_group(local_kb):
    add(local_kb, claim(), list(map(story, IDS)))
    (three,) = local_kb.likenesses(members=IDS[:3])
    assert list(three.members) == IDS[:3]
    own = local_kb.likenesses(members=["d00"])
    local_kb.settle([each.settled(same=False) for each in own], "Its own work.")
    assert (len(own), lines(local_kb)) == (11, (2, 12))


def test_a_cited_page_that_is_itself_a_report_is_in_the_group(local_kb):
    add(local_kb, claim(), list(map(story, IDS)), report("page", identifiers=[PAGE], kind="paper"))
    assert [len(each.members) for each in local_kb.likenesses()] == [13]


def test_untraced_members_make_no_second_group(local_kb):
    untraced = [report(id, kind="news", cites=[PAGE]) for id in IDS[3:]]
    add(local_kb, claim(), list(map(story, IDS[:3])), untraced)
    assert [len(each.members) for each in local_kb.likenesses("c")] == [12]


def test_a_group_is_one_row_of_the_sheet(local_kb, tmp_path):
    add(local_kb, claim(), list(map(story, IDS)))
    local_kb.write_table(local_kb.likenesses(), path := tmp_path / "open.csv")
    (row,) = csv.DictReader(path.read_text("utf-8-sig").splitlines())

    def settle(**cells):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([row, (row | cells).values()])
        local_kb.settle(path, "Checked.")

    with pytest.raises(InputError, match="more_ids was changed"):
        settle(decision="distinct", more_ids=row["more_ids"][:20])
    settle(decision="distinct")
    assert lines(local_kb) == (12, 12)


def test_decisions_that_cannot_hold_are_refused(local_kb):
    add(local_kb, claim(), list(map(story, IDS)))
    (group,) = local_kb.likenesses()
    pair = Settlement(group.kind, *IDS[:2], same=False)
    with pytest.raises(InputError, match="cannot be distinct"):
        local_kb.settle([group.settled(same=True), pair], "Both.")
    with pytest.raises(InputError, match="needs its likeness's `group`"):
        local_kb.settle([Settlement(group.kind, *IDS[:2], False, rest=IDS[2:])], "All.")
    with pytest.raises(RefusedError):
        add(local_kb, action("distinct", "x", members=IDS))


def test_the_pairs_made_grow_with_the_stories_alone(local_kb, monkeypatch):
    add(local_kb, claim(), [story(f"d{n}") for n in range(100)])
    made, pair = [], Matches.pair
    monkeypatch.setattr(Matches, "pair", lambda *given: made.append(1) or pair(*given))
    local_kb.explain("c"), local_kb.likenesses("c"), local_kb.timeline("c")
    assert 0 < len(made) < 500


def random_report(random, id):
    def some(choices, most):
        return random.sample(choices, random.randint(0, most))

    fields = {}
    if random.random() < 0.3:
        fields["text"] = f"{prose(id, 20)} {prose(random.randrange(2), 80)}"
    if random.random() < 0.3:
        fields["title"] = random.choice([TITLE, f"Finding {id} of the Framingham Heart Study"])
    if random.random() < 0.4:
        own = {"rests_on": [f"by-{id}"]} if random.random() < 0.8 else {}
        return report(id, kind="news", cites=some([PAGE, OTHER_PAGE], 2), **own, **fields)
    name = random.choice(["Rhys Pellow", "Ruth Pellow", "Pellow R", None, None])
    by = " ".join([f"s{id}", *some(["wang", "li"], 2)])
    studies = some(["HHS", "Harbour Health Survey (HHS)", "KELP"], 1)
    return [sources(f"s{id}", name=name), report(id, by, kind="paper", studies=studies, **fields)]


@pytest.mark.parametrize("seed", range(tries(12)))
def test_counts_with_groups_equal_counts_with_the_pairs_written_out(seed, monkeypatch):
    random, ids = Random(seed), [f"d{n:02}" for n in range(16)]

    def answers(kb, least):
        """A change of policy makes the store count the whole claim again."""
        monkeypatch.setattr(grouping, "LEAST_IN_A_GROUP", least)
        kb.set_policy({"promote_at": kb.revision + 100}, "Count again.")
        studies, found = kb.studies("c").support, kb.likenesses("c", all_open=True)
        assert least == 3 or not any(each.group for each in found)
        return lines(kb), studies.count, studies.at_most

    with KnowledgeBase() as kb:
        add(kb, claim(), sources("wang", name="Wang Y"), sources("li", name="Li J"))
        add(kb, [random_report(random, id) for id in ids])
        for pair in random.sample(list(combinations(ids, 2)), 10):
            kb.distinct(*pair, "Unrelated.")
        for turn in range(3):
            assert answers(kb, 1_000) == answers(kb, 3)
            groups = [each for each in kb.likenesses("c", all_open=True) if each.group]
            assert groups or turn
            if groups:
                kb.settle([random.choice(groups).settled(same=False)], "Unrelated.")


@pytest.mark.parametrize("seed", range(tries(8)))
def test_a_citation_tried_on_its_section_gives_the_whole_sides_counts(seed):
    random, ids = Random(seed), [f"d{n:02}" for n in range(3 + seed)]
    with KnowledgeBase() as kb:
        add(kb, claim(), sources("wang", name="Wang Y"), sources("li", name="Li J"))
        add(kb, [random_report(random, id) for id in ids])
        assessor = kb._context().assessor(["c"])
        citations = sorted(assessor.citations("c", "supports"), key=lambda each: each.evidence)
        side, tried = citations[3:], citations[:3]
        trials = TriedCitations(assessor, assessor.tally("c", side), tried)
        for each in tried:
            assert trials.counts_with(each) == assessor.tally("c", [*side, each]).counts
