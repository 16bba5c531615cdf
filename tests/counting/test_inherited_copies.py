"""An action and its copies on a record's later forms are one decision. Everything is invented."""

import pytest

from graph_kb import Actor, KnowledgeBase
from tests.counting.reports import lines
from tests.counting.test_succession import ANN, edit_claim, edit_evidence
from tests.samples import action, add, cite, claim, evidence, sources

BOT = Actor("bot", "ai", "curator")


@pytest.fixture
def own(kb):
    """Two lines, `a` and `b`, and a report `n` with no source."""
    own = kb.acting_as(ANN)
    add(own, claim(), sources("s t u"), evidence("a", "s"), evidence("b", "t"), evidence("n"))
    add(own, cite("a b n"))
    return own


@pytest.fixture
def copied(kb, own):
    """The amendment `m` makes `b` an echo, and `b` is then edited twice."""
    add(kb, action("amend", "m", target="b", context="Dive 4"))
    add(kb, action("amend", target="a", context="Dive 4"))
    edit_evidence(own, "b", "b2", "t")
    edit_evidence(own, "b2", "b3", "t")
    assert lines(kb) == (1, 1)


def action_on(kb, id, type):
    return [each.record.id for each in kb.record(id).actions if each.record.type == type][-1]


def contexts(kb, ids="b b2 b3"):
    return {kb.record(id).record.context for id in ids.split()}


@pytest.fixture
def exported(kb, tmp_path):
    with KnowledgeBase(tmp_path / "other.db") as other:

        def move():
            kb.export(tmp_path / "all.jsonl", force=True)
            other.import_files(tmp_path / "all.jsonl")
            return other

        yield move


def test_a_source_that_an_ai_named_stays_so_through_edits_and_an_export(kb, own, exported):
    kb.acting_as(BOT).amend("n", "It sounds like them.", sources=["u"])
    edit_evidence(own, "n", "n2", "")
    assert lines(kb) == (2, 2)
    edit_evidence(own, "n2", "n3", "")
    other = exported()
    assert exported().revision == other.revision == 1
    edit_evidence(other, "n3", "n4", "")
    assert (lines(kb), lines(other), kb.verify(history=True).sound) == ((2, 2), (2, 2), True)


def test_a_later_word_that_an_ai_wrote_it_reaches_the_copies(kb, own):
    add(kb, action("amend", "m", target="n", sources=["u"]))
    edit_evidence(own, "n", "n2", "")
    assert lines(kb) == (3, 3)
    add(kb, action("transfer", target="m", written_by_ai=True))
    assert lines(kb) == (2, 2)


def test_a_person_who_names_the_same_source_is_not_lost_behind_the_ai(kb, own):
    for writer in (kb.acting_as(BOT), kb):
        writer.amend("n", "It is signed.", sources=["u"])
    edit_evidence(own, "n", "n2", "")
    assert lines(kb) == (3, 3)


@pytest.mark.parametrize("form", ["b", "b2", "b3"])
def test_retracting_or_reinstating_it_on_any_form_holds_for_all(kb, own, copied, form):
    amendment = action_on(kb, form, "amend")
    assert [each.after.support.independent for each in kb.impact([amendment]).changes] == [2]
    kb.retract(amendment, "Another dive.")
    edit_evidence(own, "b3", "b4", "t")
    assert (contexts(kb, "b b2 b3 b4"), lines(kb)) == ({None}, (2, 2))
    kb.reinstate(amendment, "The same after all.")
    assert (contexts(kb, "b b2 b3 b4"), lines(kb)) == ({"Dive 4"}, (1, 1))
    assert kb.verify(history=True).sound


def test_they_stay_in_step_in_the_store_that_imports_them(kb, copied, exported):
    kb.retract("m", "Another dive.")
    other = exported()
    assert contexts(other) == {None}
    other.reinstate("m", "The same after all.")
    assert (contexts(other), other.verify(history=True).sound) == ({"Dive 4"}, True)


def test_an_equal_amendment_outlasts_the_retraction_of_the_first(kb, own):
    add(kb, [action("amend", id, target="b", parents=["a"]) for id in ("m", "again")])
    edit_evidence(own, "b", "b2", "t")
    kb.retract("m", "Said twice.")
    assert list(kb.record("b2").parents) == ["a"]


def test_a_value_that_was_set_again_is_the_one_that_passes_on(kb, own):
    for context in ("Dive 4", "Dive 5", "Dive 4"):
        kb.amend("b", "From the log.", context=context)
    edit_evidence(own, "b", "b2", "t")
    assert contexts(kb, "b2") == {"Dive 4"}


def test_the_original_stays_when_the_copy_was_on_another_record_after_all(kb, copied):
    kb.retract(action_on(kb, "b3", "succession"), "A different report.")
    kb.retract(action_on(kb, "b3", "amend"), "Not of this one.")
    assert (contexts(kb, "b b2"), contexts(kb, "b3")) == ({"Dive 4"}, {None})


def test_redacting_an_amendment_erases_its_copies(kb, copied, exported):
    kb.redact("m", "Private.")
    copy = kb.record(action_on(kb, "b3", "amend"))
    assert (copy.redacted, copy.record.context, contexts(kb)) == (True, None, {None})
    assert (kb.verify(history=True).sound, contexts(exported())) == (True, {None})


def test_a_proposal_cannot_pose_as_a_copy(kb, own, copied):
    posing = action("amend", "exported:auto:amend:x", target="b3", context="x", proposed=True)
    add(own, posing | {"reason": "Carried over from m."})
    own.retract(posing["id"], "Never mind.")
    assert contexts(kb) == {"Dive 4"}


def test_a_copied_contradiction_ends_with_the_last_of_its_originals(kb, own):
    add(kb, claim("rival", "Tides are irrelevant."))
    add(kb, [action("contradiction", id, claims=["c", "rival"]) for id in ("one", "two")])
    assert edit_claim(kb).contested
    kb.retract("one", "Said twice.")
    assert kb.claim("c2").contested
    kb.retract("two", "Both can hold.")
    assert not kb.claim("c2").contested
    kb.reinstate("two", "They cannot.")
    assert (kb.claim("c2").contested, kb.verify(history=True).sound) == (True, True)
