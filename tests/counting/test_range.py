"""What the lower and the upper figure may count. Everything here is invented."""

import pytest

from graph_kb import Actor, ClaimFilter, KnowledgeBase
from tests.counting.reports import lines, prose, reasons, report
from tests.samples import action, add, cite, claim, document, evidence, sources, standings


def stories(count, **fields):
    return [report(f"s{n}", **{"kind": "news", **fields}) for n in range(count)]


def paper(id, by, **fields):
    return report(id, by, kind="paper", **fields)


def test_stories_are_one_line_until_they_say_what_they_rest_on(kb):
    add(kb, claim(), stories(4), sources("mayor port"))
    found = kb.claim("c")
    assert (lines(kb), found.epistemic_state, found.status) == ((1, 4), "asserted", "candidate")
    assert found.doubts == "At least 1 line. 4 reports do not say what they rest on."
    assert sorted(standings(kb).values()) == ["COUNTED", *["UNTRACED"] * 3]
    kb.amend("e-s0", "It quotes her.", rests_on=["mayor"])
    kb.amend("s1", "It quotes her.", rests_on=["mayor"])
    assert lines(kb) == (1, 3)
    assert standings(kb) == {
        "e-s0": "COUNTED",
        "e-s1": "SHARED_ORIGIN",
        "e-s2": "UNTRACED",
        "e-s3": "UNTRACED",
    }
    traced = kb.amend("e-s2", "Its reporter was there.", rests_on=["by-s2"]).actions[0]
    assert (lines(kb), kb.claim("c").epistemic_state) == ((2, 3), "corroborated")
    kb.retract("mayor", "She made it up.")
    assert (lines(kb), standings(kb)["e-s1"]) == ((1, 2), "RETRACTED")
    kb.retract(traced, "He was not.")
    assert (lines(kb), kb.claim("c").support.untraced) == ((1, 2), 2)
    assert kb.verify(history=True).sound


@pytest.mark.parametrize(
    ("fields", "is_second_hand"),
    [
        ({"kind": "blog post"}, True),
        ({"kind": "Tweet"}, True),
        ({"kind": "paper", "title": "Kelp and the heart: a meta-analysis"}, True),
        ({"title": "Kelp: a scoping review", "identifiers": ["10.5555/k"]}, True),
        ({"title": "Editorial: kelp again"}, True),
        ({"uri": "https://quaypost.example/a"}, True),
        ({"kind": "web page", "uri": "https://quaypost.example/a"}, True),
        ({"kind": "Zeitungsartikel", "uri": "https://quaypost.example/a"}, True),
        ({"uri": "https://journal.example/a", "identifiers": ["10.5555/k"]}, False),
        ({"kind": "dataset", "uri": "https://port.example/log"}, False),
        ({"kind": "email", "title": "Re: the systematic review"}, False),
        ({"kind": "post hoc study"}, False),
        ({"title": "Kelp and arteries: a critical review"}, True),
        ({"title": "Peer review"}, False),
        ({"title": "Kelp on the ward: a retrospective chart review"}, False),
        ({"title": "Medication review by pharmacists: a randomised trial"}, False),
        ({}, False),
    ],
)
def test_what_is_second_hand(local_kb, fields, is_second_hand):
    add(local_kb, claim(), report("d", **fields))
    assert local_kb.claim("c").support.untraced == is_second_hand


@pytest.mark.parametrize(
    ("source", "said", "is_second_hand"),
    [
        ({"name": "@quaypost"}, {}, True),
        ({"name": "quaypost.co.uk"}, {}, True),
        ({"name": "Quay Post", "identifiers": ["site:quaypost.com"]}, {}, True),
        ({"name": "Quay Post"}, {"kind": "news"}, True),
        ({"name": "@adafox"}, {"kind": "observation"}, False),
        ({"name": "api.port.com", "kind": "system"}, {}, False),
        ({"name": "ada.fox"}, {}, False),
    ],
)
def test_what_is_second_hand_with_no_document(local_kb, source, said, is_second_hand):
    add(local_kb, claim(), sources("s", **source), evidence("e", "s", **said), cite("e"))
    assert local_kb.claim("c").support.untraced == is_second_hand


def test_a_parent_a_study_or_a_context_traces_a_story_and_a_link_does_not(local_kb):
    add(local_kb, claim(), stories(4), sources("lab"), evidence("trial", "lab"))
    local_kb.amend("e-s0", "From the trial.", parents=["trial"])
    local_kb.amend("s1", "Another trial.", studies=["NCT09990001"])
    local_kb.amend("e-s2", "A briefing.", context="The harbour briefing")
    local_kb.amend("s3", "A link.", cites=["https://elsewhere.example/story"])
    assert lines(local_kb) == (3, 4)


def test_what_derives_from_an_untraced_story_is_untraced(local_kb):
    add(local_kb, claim(), report("p"), sources("blog"), document("s", "blog", kind="blog"))
    add(local_kb, evidence("root", document="s"), evidence("child", parents="root"), cite("child"))
    assert lines(local_kb) == (1, 2)
    assert reasons(local_kb) == [
        "It derives from “Note root”, which is second-hand, and does not say what it rests on."
    ]


def test_a_page_with_no_known_source_is_untraced_and_tied_to_nothing(local_kb):
    pages = [report(id, "", uri=f"https://short.example/{id}") for id in ("a", "b")]
    add(local_kb, claim(), pages, report("note", ""))
    assert (lines(local_kb), standings(local_kb)["e-note"]) == ((1, 2), "UNATTRIBUTED")
    fragility = local_kb.fragility("c")
    assert (fragility.to_none.size, fragility.to_none.support.independent) == (0, 1)


def test_an_ai_cannot_end_a_doubt_but_its_ties_hold(tmp_path):
    with KnowledgeBase(tmp_path / "kb.db") as kb:
        add(kb, claim(), stories(3), sources("mayor port"))
    with KnowledgeBase(tmp_path / "kb.db", actor=Actor("bot", "ai", "curator")) as kb:
        for id, source in (("e-s0", "mayor"), ("e-s1", "mayor"), ("e-s2", "port")):
            kb.amend(id, "It says so.", rests_on=[source])
        kb.amend("e-s2", "It says so.", context="A briefing")
        assert (lines(kb), kb.claim("c").support.untraced) == ((1, 2), 3)


def test_the_policy_can_count_untraced_reports(local_kb):
    add(local_kb, claim(), stories(3), action("policy", values={"count_untraced": True}))
    assert (lines(local_kb), local_kb.claim("c").doubts) == ((3, 3), "")


def test_a_pending_notice_takes_a_paper_out_of_the_lower_figure_alone(kb):
    notice = {"type": "notice", "id": "n", "kind": "retraction", "proposed": True}
    add(kb, claim(), report("p", identifiers=["10.5555/k"]))
    add(kb, notice | {"identifiers": ["10.5555/k"]})
    assert (lines(kb), standings(kb)) == ((0, 1), {"e-p": "NOTICE_PENDING"})
    assert kb.claim("c").doubts == "1 report has a retraction notice for a curator to judge."
    kb.retract("n", "Another paper.")
    assert lines(kb) == (1, 1)


def test_the_engines_promotion_lapses_and_a_persons_does_not(kb):
    add(kb, claim(), report("a"), report("b"))
    assert kb.claim("c").status == "active"
    kb.retract("a", "Withdrawn.")
    assert kb.claim("c").status == "candidate"
    for status, found in (("active", ["c"]), ("candidate", [])):
        assert [c.id for c in kb.claims(ClaimFilter(status=status, lapsed_as_active=True))] == found
    assert "will be again" in kb.explain("c").reasons.status
    kb.reinstate("a", "A mistake.")
    assert kb.claim("c").status == "active"
    kb.transition("c", "active", "It stands.")
    kb.retract("a", "Withdrawn after all.")
    assert (kb.claim("c").status, kb.verify(history=True).sound) == ("active", True)


def test_a_story_passed_on_through_an_outlet_is_no_second_line(local_kb):
    add(local_kb, claim(), sources("mayor"), sources("herald", name="Tide Herald"))
    add(local_kb, sources("site", name="tideherald.example"))
    add(local_kb, report("a", kind="news", rests_on=["mayor"]))
    add(local_kb, report("b", kind="news", rests_on=["herald"]))
    add(local_kb, report("h", "site", kind="news", rests_on=["mayor"]))
    assert lines(local_kb) == (1, 2)
    (retelling,) = local_kb.likenesses(kinds=["retelling"])
    assert retelling.reason == (
        "“Note e-b” rests on “Tide Herald”, whose own report leads to “mayor”."
    )
    local_kb.settle([retelling.settled(same=True)], "It does.")
    assert lines(local_kb) == (1, 1)


def test_confirming_a_copy_ties_that_pair_alone_and_traces_nothing(local_kb):
    shared = prose("wire", 60)
    texts = {"a": f"{shared} {prose(1, 90)}", "b": f"{shared} {prose(2, 90)}"}
    add(local_kb, claim(), [report(id, text=text) for id, text in texts.items()])
    add(local_kb, report("other", "by-a"))
    (copy,) = local_kb.likenesses(all_open=True)
    local_kb.settle([copy.settled(same=True)], "A copy.")
    assert lines(local_kb) == (2, 2)
    for id in texts:
        local_kb.amend(id, "It is a story.", kind="news")
    assert local_kb.claim("c").support.untraced == 2


def test_one_author_with_initials_is_a_likeness_between_two_papers(kb):
    add(kb, claim(), sources("wang", name="Wang Y"), [paper(id, "wang") for id in "abd"])
    assert lines(kb) == (1, 3)
    found = {each.members: each for each in kb.likenesses()}
    assert list(found) == [("a", "b"), ("a", "d"), ("b", "d")]
    assert found["a", "b"].reason.endswith("both have the author “Wang Y”, who may be two people.")
    kb.settle([found["a", "b"].settled(same=False), found["b", "d"].settled(same=True)], "Asked.")
    assert (lines(kb), kb.record("b").copies) == ((2, 2), [])
    assert kb.verify(history=True).sound


@pytest.mark.parametrize(
    ("source", "fields", "at_most"),
    [
        ({"name": "Wang"}, {"kind": "paper"}, 2),
        ({"name": "Y. J. Wang"}, {}, 2),
        ({"name": "Wang, Yan"}, {"kind": "paper"}, 1),
        ({"name": "Jean ROUX"}, {"kind": "paper"}, 1),
        ({"name": "Wang Y", "identifiers": ["0000-0000-0000-0116"]}, {"kind": "paper"}, 1),
        ({"name": "Wang Y"}, {"kind": "conversation"}, 1),
        ({"name": "Dev"}, {}, 1),
        ({"name": "Unilab", "kind": "organization"}, {"kind": "paper"}, 1),
    ],
)
def test_which_shared_names_prove_a_tie(local_kb, source, fields, at_most):
    add(local_kb, claim(), sources("s", **source), [report(id, "s", **fields) for id in "ab"])
    assert lines(local_kb) == (1, at_most)


def test_two_authors_with_initials_are_a_recorded_tie(local_kb):
    add(local_kb, claim(), sources("wang", name="Wang Y"), sources("li", name="Li J"))
    add(local_kb, paper("a", "wang li"), paper("b", "wang li"), paper("d", "wang"))
    assert lines(local_kb) == (1, 2)
    assert [each.members for each in local_kb.likenesses()] == [("a", "d"), ("b", "d")]


@pytest.mark.parametrize(
    ("name", "identifiers", "expected"),
    [
        ("Ines Dorrit", ["0000-0000-0000-0116", "0000-0000-0000-0220"], (2, 2)),
        ("Ines Dorrit", ["scopus:1", "scopus:2"], (1, 2)),
        ("Ines Dorrit", ["ines@port.example", "id@mail.example"], (1, 2)),
        ("Dorrit I", ["scopus:1", "scopus:2"], (2, 2)),
    ],
)
def test_which_identifiers_part_two_namesakes(local_kb, name, identifiers, expected):
    people = [
        sources(id, name=name, identifiers=[each])
        for id, each in zip("xy", identifiers, strict=True)
    ]
    add(local_kb, claim(), people, paper("a", "x"), paper("b", "y"))
    assert lines(local_kb) == expected


@pytest.mark.parametrize(
    ("one", "other", "least"),
    [
        ("AP", "Associated Press", 1),
        ("AFP", "Agence France-Presse", 1),
        ("Reuters", "Reuters news agency", 1),
        ("Reuters/AP", "Associated Press", 1),
        ("Jane Holt", "Mayor Jane Holt", 1),
        ("Pentagon", "a Pentagon spokesman", 1),
        ("apnews.com", "The Associated Press", 1),
        ("nytimes.com", "The New York Times", 1),
        ("wsj.com", "Wall Street Journal", 1),
        ("WaPo", "Washington Post", 1),
        ("@gull", "@gull on X", 1),
        ("Jane Holt", "Jane Moss", 2),
        ("New York Post", "Washington Post", 2),
        ("nypost.com", "The New York Times", 2),
        ("Witness 1", "Witness 2", 2),
    ],
)
def test_two_spellings_of_what_reports_rest_on_are_no_second_line(local_kb, one, other, least):
    add(local_kb, claim(), sources("x", name=one), sources("y", name=other))
    add(local_kb, [report(f"on-{id}", kind="news", rests_on=[id]) for id in "xy"])
    assert lines(local_kb) == (least, 2)


def test_resting_on_an_untraced_story_earns_no_line(kb):
    add(kb, claim(), sources("mayor"), report("first", kind="news"))
    add(kb, report("copy", kind="news", rests_on=["by-first"]))
    add(kb, report("copy-of-copy", kind="news", rests_on=["by-copy"]))
    add(kb, report("other", kind="news", rests_on=["mayor"]))
    assert (lines(kb)[0], kb.claim("c").support.untraced) == (1, 3)
    assert reasons(kb)[0].startswith("It rests on the source of “Note e-first”, which is second")
    kb.amend("first", "Its own.", rests_on=["by-first"])
    assert (lines(kb)[0], kb.verify(history=True).sound) == (2, True)


def test_an_outlet_is_untraced_though_only_a_summary_of_its_story_is_cited(local_kb):
    add(local_kb, claim(), report("paper"), report("first", kind="news")[:-1])
    add(local_kb, evidence("summary", parents="e-first"), cite("summary"))
    add(local_kb, report("copy", kind="news", rests_on=["by-first"]))
    assert lines(local_kb) == (1, 2)


@pytest.mark.parametrize(
    ("post", "radio", "least"),
    [
        ({"rests_on": ["board"]}, {"rests_on": ["board"]}, 1),
        ({"rests_on": ["board"]}, {"rests_on": ["spokesman"]}, 1),
        ({"context": "The briefing"}, {"context": "the briefing"}, 1),
        ({"context": "The briefing."}, {"context": "The  briefing"}, 1),
        ({"studies": ["NCT01234567"]}, {"studies": ["Kelp trial (NCT01234567)"]}, 1),
        ({"rests_on": ["board"]}, {"rests_on": ["mayor"]}, 2),
    ],
)
def test_two_outlets_that_pass_on_one_origin_give_their_followers_one_line(kb, post, radio, least):
    add(kb, claim(), sources("mayor"), sources("board", name="Water Board"))
    add(kb, sources("spokesman", name="a Water Board spokesman"))
    add(kb, report("post", kind="news", **post), report("radio", kind="news", **radio))
    add(kb, [report(f"on-{id}", kind="news", rests_on=[f"by-{id}"]) for id in ("post", "radio")])
    assert lines(kb) == (least, 2)
    if least == 1:
        kb.settle([each.settled(same=False) for each in kb.likenesses(all_open=True)], "Asked.")
        assert (lines(kb), kb.verify(history=True).sound) == ((2, 2), True)


def test_resting_on_a_withdrawn_story_earns_no_line(kb):
    add(kb, claim(), sources("board"))
    for id in ("post", "radio"):
        add(kb, report(id, kind="news", rests_on=["board"]))
        add(kb, report(f"on-{id}", kind="news", rests_on=[f"by-{id}"]))
    kb.retract("board", "It made it up.")
    assert (lines(kb), kb.claim("c").epistemic_state) == ((1, 2), "asserted")
    assert any("“Note e-radio”, which is withdrawn" in each for each in reasons(kb))
    add(kb, paper("study", None))
    assert lines(kb) == (1, 3)
    kb.reinstate("board", "It did not.")
    assert (lines(kb), kb.verify(history=True).sound) == ((2, 3), True)
