"""The four likenesses, the range, and `distinct`. Everything here is invented."""

import inspect
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.workloads import common_names
from graph_kb import KnowledgeBase
from graph_kb.counting import consequences
from graph_kb.counting.likeness.rule import rule_of
from graph_kb.model.policy import LikenessKind
from tests.counting.reports import lines, prose, reasons, report
from tests.counting.worlds import some
from tests.effort import tries
from tests.samples import add, claim, document, flat, sources

TITLE = "Kelp extract and blood pressure in harbour workers: a randomised trial"


# So that a second-hand report would be a line, but for a likeness.
COUNT_UNTRACED = {"count_untraced": True}


def named(**names):
    return [(sources(id, name=name), report(f"d-{id}", id)) for id, name in names.items()]


def test_alike_names_are_one_line_until_a_curator_settles_them(kb):
    add(kb, claim(), named(a="Pellow, Rhys", b="Pellow R", d="Ruth Pellow"))
    assert kb.claim("c").summary == "3 reports, 2 to 3 independent lines for; none against"
    assert reasons(kb) == [
        "Probably one line with “Note e-d-a”: “Pellow, Rhys” and “Pellow R” may be one person."
    ]
    assert [each.members for each in kb.likenesses()] == [("a", "b"), ("b", "d")]
    (parted,) = kb.distinct("a", "b", "Two people.").actions
    assert [(each.members, each.gain, each.claims) for each in kb.likenesses("c")] == [
        (("b", "d"), 1, ["c"])
    ]
    kb.same_origin(["b", "d"], "One person.")
    assert (lines(kb), kb.likenesses()) == ((2, 2), [])
    kb.retract(parted, "One person after all.")
    assert (lines(kb), kb.verify(history=True).sound) == ((1, 2), True)


def test_a_likeness_that_changes_no_count_is_listed_only_on_request(local_kb):
    add(local_kb, claim(), named(a="Pellow, Rhys", b="Pellow R"))
    for id in ("d-a", "d-b"):
        local_kb.amend(id, "One trial.", studies=["NCT09990001"])
    assert local_kb.likenesses() == []
    assert [each.claims for each in local_kb.likenesses(all_open=True)] == [()]


def test_only_two_orcids_prove_that_a_full_name_is_two_people(local_kb):
    add(local_kb, claim(), named(a="Ines Dorrit", b="Ines Dorrit"))
    local_kb.amend("a", "Her id.", identifiers=["scopus:1"])
    local_kb.amend("b", "Her id.", identifiers=["0000-0000-0000-0116"])
    assert lines(local_kb) == (1, 2)
    local_kb.amend("b", "Her other id.", identifiers=["scopus:2"])
    assert lines(local_kb) == (1, 2)
    local_kb.amend("a", "Her ORCID.", identifiers=["0000-0002-1825-0097"])
    assert lines(local_kb) == (2, 2)


def test_a_preprint_is_like_its_article_and_the_earlier_one_counts(local_kb):
    add(local_kb, claim(), report("a", title=TITLE.replace("ised", "ized"), published_at="2020"))
    add(local_kb, report("b", title=TITLE, published_at="2019"))
    add(local_kb, report("much-later", title=TITLE, published_at="2025"))
    assert lines(local_kb) == (2, 3)
    witness = local_kb.explain("c").support.witness
    assert [each.citation.evidence for each in witness] == ["e-b", "e-much-later"]


def test_a_copy_is_found_by_its_share_of_the_shorter_text(kb):
    wire = prose(1, 61)
    add(kb, claim(), report("a", text=f"{wire} {prose(2, 150)}"))
    add(kb, report("b", text=f"{prose(3, 900)} {wire}"), report("d", text=prose(4, 200)))
    (likeness,) = kb.likenesses()
    assert likeness.reason.startswith(f"25% of the wording of “a” is in “b”, such as “{wire[:50]}")
    kb.set_policy({"copy_share": 0.3}, "Stricter.")
    assert lines(kb) == (3, 3)
    kb.set_policy({"verbatim_words": 2, "copy_share": 0.27}, "Shorter runs.")
    assert (lines(kb), kb.verify(history=True).sound) == ((2, 3), True)


def test_one_shared_sentence_is_no_copy_unless_it_is_the_one_quoted(local_kb):
    sentence = prose(1, 20)
    add(local_kb, claim(), claim("quoted"), report("a", text=f"{sentence} {prose(2, 20)}"))
    add(local_kb, report("b", text=f"{sentence} {prose(3, 20)}"))
    add(local_kb, report("q", claim="quoted", text=f"{sentence} {prose(4, 20)}", quote=sentence))
    add(local_kb, report("r", claim="quoted", text=f"{sentence} {prose(5, 20)}"))
    assert (lines(local_kb), lines(local_kb, "quoted")) == ((2, 2), (1, 2))
    assert "A quote from “q” is also in the text of “r”" in reasons(local_kb, "quoted")[0]


def test_a_retelling_is_followed_through_a_story_that_arrives_later(kb):
    kb.set_policy(COUNT_UNTRACED, "Count all.")
    add(kb, claim(), report("z-study", uri="10.5555/study", kind="paper"))
    add(kb, report("blog", kind="blog", cites=["https://example.org/story?utm_source=feed"]))
    add(kb, document("story", uri="http://www.example.org/story/", cites=["10.5555/STUDY"]))
    assert lines(kb) == (2, 2)
    kb.amend("story", "A news story.", kind="News")
    assert lines(kb) == (1, 2)
    assert kb.explain("c").support.witness[0].citation.evidence == "e-z-study"
    assert kb.verify(history=True).sound


def test_two_reviews_of_one_absent_study_are_alike_and_two_studies_are_not(local_kb):
    local_kb.set_policy(COUNT_UNTRACED, "Count all.")
    add(local_kb, claim(), claim("primary"))
    for id in ("a", "b"):
        add(local_kb, report(id, kind="Systematic review", cites=["pmid:99900001"]))
        add(local_kb, report(f"p-{id}", claim="primary", kind="paper", cites=["pmid:99900001"]))
    assert (lines(local_kb), lines(local_kb, "primary")) == ((1, 2), (2, 2))
    assert reasons(local_kb)[0].endswith("both lead to the PMID 99900001.")
    local_kb.set_policy({"likenesses": ["name"]}, "Names alone.")
    assert lines(local_kb) == (2, 2)


def test_a_reference_makes_a_retelling_while_it_stands(kb):
    kb.set_policy(COUNT_UNTRACED, "Count all.")
    add(kb, claim(), report("study"), report("story", kind="news"))
    add(kb, {"type": "reference", "id": "r", "citing": "story", "cited": "study"})
    assert lines(kb) == (1, 2)
    kb.retract("r", "Another study.")
    assert (lines(kb), kb.verify(history=True).sound) == ((2, 2), True)


# Likeness by hand: which of these are alike is stated here, and not worked out.
NAMES = {"r": "Pellow R", "rhys": "Rhys Pellow", "ruth": "Pellow, Ruth", "i": "DORRIT I"}
NAMES |= {"ines": "Inés Dorrit", "t": "Tendai Obuya", "m": "Mario Varga"}
SHORT_NAMES = {"r", "i"}
ALIKE_NAMES = [{"r", "rhys"}, {"r", "ruth"}, {"i", "ines"}]
PAPERS = st.lists(
    st.fixed_dictionaries(
        {"by": some(sorted(NAMES), 2, 1)},
        optional={
            "uri": st.sampled_from(["10.5555/1", "10.5555/2", "10.5555/3"]),
            "title": st.sampled_from([TITLE, "Moss and the runoff from flat roofs", "Editorial"]),
            "wire": st.integers(1, 3),
            "cites": some(["10.5555/1", "10.5555/9"], 1, 1),
        },
    ),
    min_size=2,
    max_size=7,
)


def records_of(papers):
    records = [claim(), *(sources(id, name=name) for id, name in NAMES.items())]
    for number, paper in enumerate(papers):
        fields = {name: paper[name] for name in ("uri", "title", "cites") if name in paper}
        fields |= {"kind": "news"} if "cites" in paper else {}
        if "wire" in paper:
            fields["text"] = f"{prose(paper['wire'], 60)} {prose(100 + number, 20)}"
        records.append(report(f"d{number}", " ".join(paper["by"]), **fields))
    return flat(records)


def counts_by_hand(papers):
    def pooled(paper, field):
        copies = [p for p in papers if p is paper or p.get("uri", 0) == paper.get("uri", 1)]
        values = (copy[field] for copy in copies if field in copy)
        return {v for value in values for v in (value if isinstance(value, list) else [value])}

    def cited(paper):
        found = pooled(paper, "cites")
        return found.union(*(pooled(p, "cites") for p in papers if p.get("uri") in found))

    def common(one, other):
        return pooled(one, "by") & pooled(other, "by")

    def are_shared(one, other):
        is_one_work = one.get("uri", 0) == other.get("uri", 1)
        return is_one_work or common(one, other) - SHORT_NAMES or len(common(one, other)) > 1

    def are_alike(one, other):
        return (
            common(one, other)
            or any({a, b} in ALIKE_NAMES for a in pooled(one, "by") for b in pooled(other, "by"))
            or pooled(one, "title") & pooled(other, "title") - {"Editorial"}
            or pooled(one, "wire") & pooled(other, "wire")
            or cited(one) & (cited(other) | pooled(other, "uri"))
            or cited(other) & pooled(one, "uri")
        )

    def largest(*conflicts):
        subsets = (s for size in range(1, len(papers) + 1) for s in combinations(papers, size))
        free = (s for s in subsets if not any(c(*p) for p in combinations(s, 2) for c in conflicts))
        return max(map(len, free))

    return largest(are_shared, are_alike), largest(are_shared)


@settings(max_examples=tries(100))
@given(PAPERS, st.data())
def test_the_range_equals_brute_force_in_any_order(papers, data):
    records = records_of(papers)
    with KnowledgeBase() as whole, KnowledgeBase() as piecemeal:
        for kb in (whole, piecemeal):
            kb.set_policy(COUNT_UNTRACED, "Count all.")
        add(whole, data.draw(st.permutations(records)))
        assert lines(whole) == counts_by_hand(papers)
        head, each = records[: 1 + len(NAMES)], records[1 + len(NAMES) :]
        add(piecemeal, head)
        for start in data.draw(st.permutations(range(0, len(each), 3))):
            add(piecemeal, each[start : start + 3])
        assert lines(piecemeal) == lines(whole)
        assert reasons(piecemeal) == reasons(whole)
        assert piecemeal.likenesses() == whole.likenesses()


@settings(max_examples=tries(40))
@given(PAPERS)
def test_distinct_never_lowers_a_count_and_closes_the_range(papers):
    with KnowledgeBase() as kb:
        kb.set_policy(COUNT_UNTRACED, "Count all.")
        add(kb, records_of(papers))
        least, most = lines(kb)
        while found := kb.likenesses():
            kb.distinct(*found[0].members, "A coincidence.")
            assert lines(kb) == (least + found[0].gain, most)
            least += found[0].gain
        assert (least, kb.verify(history=True).sound) == (most, True)


def test_a_short_text_that_is_inside_another_is_a_copy(local_kb):
    teaser = prose(1, 15)
    add(local_kb, claim(), report("a", text=teaser), report("b", text=f"{teaser} {prose(2, 200)}"))
    assert [each.kind.name for each in local_kb.likenesses()] == ["COPY"]


def test_no_gain_is_searched_for_where_the_count_itself_was_cut_short(local_kb, monkeypatch):
    local_kb.set_policy({"packing_steps": 1}, "A test.")
    local_kb.add(common_names(1_000))
    searches, pack = [], consequences.pack
    monkeypatch.setattr(consequences, "pack", lambda *a: searches.append(a[0]) or pack(*a))
    found = local_kb.likenesses("c0")
    assert not local_kb.claim("c0").support.exact
    assert len(found) > 500
    assert searches.count(max(searches)) == 2


@pytest.mark.parametrize("kind", LikenessKind)
def test_each_kind_has_a_whole_rule_and_is_documented(kind):
    rule = rule_of(kind)
    assert not inspect.isabstract(rule)
    assert rule.title
    assert len(rule.answers) == 2
    manual = Path(__file__).parents[2] / "docs" / "counting.md"
    assert f"| `{kind.name}` |" in manual.read_text(encoding="utf-8")
