"""The log of decisions, undoing them, and upholding a challenge."""

import pytest
from pandas import DataFrame

from graph_kb import Actor, InputError, RefusedError
from graph_kb.results import Settlement
from tests.samples import add, cite, claim, document, evidence, sources

C, K = "“Finding c stands.”", "“Finding k stands.”"


@pytest.fixture
def papers(kb):
    """Invented: three papers for one claim, and a second claim with a report of its own."""
    add(kb, claim(), claim("k"), sources("ann bo cy di"), evidence("ek", "di"), cite("ek", "k"))
    for id in ("ann", "bo", "cy"):
        paper = document(f"d-{id}", id, title=f"Paper by {id}", text=f"It holds, says {id}.")
        add(kb, paper, evidence(f"e-{id}", document=f"d-{id}", quote="It holds"), cite(f"e-{id}"))
    return kb


def log(kb, about=None, **options):
    return [each for group in kb.decisions(about, **options) for each in group.decisions]


def readings(kb):
    return [(c.summary, c.status, c.coherence, c.epistemic_state) for c in kb.claims()]


def ai_stance(kb):
    add(kb, evidence("e-ai", document="d-ann", quote="says ann"))
    add(kb.acting_as(Actor("bot", "ai")), cite("e-ai"))


REPORT = "“It holds” (Paper by ann)"
KINDS = {
    "Merged “ann” and “bo”": lambda kb: kb.same_origin(["ann", "bo"], "Why."),
    "Marked “ann” and “bo” as different": lambda kb: kb.distinct("ann", "bo", "Why."),
    "Confirmed that “Paper by ann” and “Paper by bo” have one origin in common": lambda kb: (
        kb.settle([Settlement("study", "d-ann", "d-bo", same=True)], "Why.")
    ),
    f"Traced {REPORT} to “bo”": lambda kb: kb.amend("e-ann", "Why.", rests_on=["bo"]),
    "Edited “Paper by ann”: “bo” added to sources; kind is “paper”": lambda kb: kb.amend(
        "d-ann", "Why.", sources=["bo"], kind="paper"
    ),
    "Proposed to edit “ann”: name is “Anne”": lambda kb: kb.amend(
        "ann", "Why.", name="Anne", proposed=True
    ),
    "Retracted the source “ann”": lambda kb: kb.retract("ann", "Why."),
    f"Retracted the citation of {REPORT} for {C}": lambda kb: kb.retract(
        "e-ann/supports/c", "Why."
    ),
    f"Challenged {C}": lambda kb: kb.challenge("c", "Why."),
    f"Marked {C} and {K} as contradicting each other": lambda kb: kb.contradict("c", "k", "Why."),
    f"Vouched for {C}": lambda kb: kb.confirm("c", "Why."),
    f"Judged {C} to be falsified": lambda kb: kb.review("c", "falsified", "Why."),
    f"Set the status of {C} to archived": lambda kb: kb.transition("c", "archived", "Why."),
    f"Replaced {C} with {K}": lambda kb: kb.transition(
        "c", "superseded", "Why.", superseded_by="k"
    ),
    f"Dismissed “says bo” in “Paper by bo” as no evidence on {C}": lambda kb: kb.dismiss(
        "c", "d-bo", 10, 17, "Why."
    ),
    f"Agreed with an AI on the citation of “says ann” (Paper by ann) for {C}": lambda kb: kb.accept(
        "e-ai/supports/c", "Why."
    ),
}


@pytest.mark.parametrize("text", KINDS)
def test_each_kind_is_said_in_names_and_undone(papers, kb, text):
    ai_stance(kb)
    before = readings(kb)
    KINDS[text](kb)
    (made,) = log(kb)
    assert (made.text, made.reason, made.may_be_undone_by(kb.actor)) == (text, "Why.", True)
    assert log(kb, "c") == [made]
    preview, revision = kb.undo(made.id, "A slip.", dry_run=True), kb.revision
    done = kb.undo(made.id, "A slip.")
    assert [c.differences for c in preview.changes] == [c.differences for c in done.changes]
    assert (readings(kb), kb.revision) == (before, revision + 1)
    _, undone = log(kb, "c")
    assert undone.state == ("declined" if "Proposed" in text else "undone")
    assert (undone.ended_by.record.reason, undone.may_be_undone_by(kb.actor)) == ("A slip.", False)
    with pytest.raises(InputError, match="already undone"):
        kb.undo(made.id, "Again.")


def test_an_undoing_is_a_decision_too(papers, kb):
    kb.settle([Settlement("study", "d-ann", "d-bo", same=True)], "One trial.")
    tied = readings(kb)
    kb.undo(log(kb, "d-bo")[0].id, "A slip.")
    undoing, _ = log(kb, "d-ann")
    assert undoing.text.startswith("Undid the decision to confirm that “Paper by")
    kb.undo(undoing.id, "It was right.")
    assert readings(kb) == tied
    assert [each.state for each in log(kb)] == ["standing", "undone", "standing"]


def test_a_log_has_only_what_bears_on_its_subject(papers, kb):
    kb.contradict("c", "k", "Opposed.")
    kb.distinct("ann", "di", "Two people.")
    kb.retract("di", "Invented.")
    kb.challenge("k", "Doubtful.")
    kb.amend("e-bo", "Credits her.", rests_on=["cy"])
    kb.dismiss("k", "d-bo", 0, 8, "Off the point.")
    reasons = {id: [each.reason for each in log(kb, id)] for id in ("c", "d-bo", "cy", "e-cy")}
    assert reasons == {
        "c": ["Credits her.", "Two people.", "Opposed."],
        "d-bo": ["Off the point.", "Credits her."],
        "cy": ["Credits her."],
        "e-cy": [],
    }


def test_what_the_engine_or_a_sync_writes_is_no_decision(kb):
    rows = [
        {"claim": "Kelp grows.", "stance": "for", "source": s, "quote": s} for s in ("Al", "Bo")
    ]
    kb.import_files(DataFrame(rows), dataset="kelp")
    kb.import_files(DataFrame([{**rows[0], "quote": "Edited"}]), dataset="kelp", sync=True)
    assert kb.count("transition", "retract", "succession") >= 3
    assert kb.decisions() == kb.decisions(kb.claims()[0].id) == []


def test_pages_are_whole_revisions_and_the_past_has_its_own_states(papers, kb):
    first = kb.retract(["ann", "bo", "cy"], "Invented.").report.revision
    kb.reinstate("bo", "Real.")
    (newest,) = kb.decisions(limit=1)
    (bulk,) = kb.decisions(before=newest.revision.number, each=2)
    assert (bulk.total, [each.state for each in bulk.decisions]) == (3, ["standing", "undone"])
    assert [each.state for each in log(kb.at(first))] == ["standing"] * 3
    assert len(kb.undo([each.id for each in log(kb, before=first + 1)], "All real.").actions) == 2
    assert kb.claim("c").support.independent == 3


def test_undoing_a_status_or_a_review_overstates_nothing(papers, kb):
    kb.transition("c", "archived", "Old.")
    archiving = log(kb)[0]
    kb.retract(["ann", "bo"], "Invented.")
    kb.undo(archiving.id, "Not old.")
    assert kb.claim("c").status == "candidate"
    kb.challenge("c", "Doubtful.")
    kb.review("c", "falsified", "Wrong.")
    kb.review("c", "coherent", "Sound.")
    assert [each.state for each in log(kb)[:2]] == ["standing", "replaced"]
    kb.challenge("k", "Doubtful.")
    kb.review("k", "coherent", "Sound.")
    kb.undo(log(kb)[0].id, "Too quick.")
    assert kb.claim("k").coherence == "contested"


def test_who_may_undo_is_who_the_rules_let(papers, kb):
    mo, jo = Actor("Mo", role="reader"), Actor("Jo")
    kb.acting_as(mo).challenge("c", "Doubtful.")
    (made,) = log(kb)
    assert (made.may_be_undone_by(mo), made.may_be_undone_by(jo)) == (True, False)
    with pytest.raises(RefusedError):
        kb.acting_as(jo).undo(made.id, "Not mine.")
    kb.redact("d-cy", "Private.")
    assert not log(kb)[0].may_be_undone_by(kb.actor)
    with pytest.raises(InputError, match="for good"):
        kb.undo(log(kb)[0].id, "A slip.")


def test_upholding_a_challenge_rejects_and_upholding_an_appeal_reopens(papers, kb):
    (challenge,) = kb.challenge("k", "Doubtful.").actions
    kb.uphold(challenge, "Agreed.")
    assert (kb.claim("k").status, kb.queue(["challenge", "appeal"])) == ("rejected", [])
    assert log(kb)[0].text == f"Upheld a challenge, which rejects {K}"
    with pytest.raises(InputError, match="already decided"):
        kb.uphold(challenge, "Agreed.")

    before = readings(kb)
    kb.transition("c", "archived", "Old.")
    kb.review("c", "falsified", "Wrong.")
    (appeal,) = kb.challenge("c", "New data.").actions
    kb.uphold(appeal, "Agreed.")
    assert (readings(kb), kb.queue(["challenge", "appeal"])) == (before, [])
    kb.undo([each.id for each in log(kb, limit=1)], "A slip.")
    assert [task.record for task in kb.queue(["appeal"])] == [appeal]


# To dismiss a passage, or accept a stance, a second time writes nothing.
@pytest.mark.parametrize(
    "text", [k for k in KINDS if not k.startswith(("Dismissed", "Agreed"))][3:]
)
def test_nothing_is_decided_twice_unseen(papers, kb, text):
    ai_stance(kb)
    stale = kb.having_seen(kb.revision)
    kb.retract("di", "Another matter.")
    KINDS[text](stale)
    with pytest.raises(InputError, match="already decided, by local"):
        KINDS[text](stale)


def test_an_opposite_answer_on_a_pair_is_refused_until_it_is_seen(papers, kb):
    stale, same = kb.having_seen(kb.revision), [Settlement("study", "d-bo", "d-ann", same=True)]
    kb.distinct("d-ann", "d-bo", "Two trials.")
    with pytest.raises(InputError, match="already decided"):
        stale.settle(same, "One trial.")
    assert kb.having_seen(kb.revision).settle(same, "One trial.").report.inserted == 2


def test_a_decision_is_undone_after_a_sync_has_edited_its_row(kb):
    rows = [
        {
            "claim": "Kelp grows.",
            "stance": "for",
            "source": s,
            "quote": f"{s} saw the kelp grow a foot a day",
        }
        for s in ("Al", "Bo")
    ]
    kb.import_files(DataFrame(rows), dataset="kelp")
    one, other = kb.ids("evidence")
    kb.amend(one, "A copy.", parents=[other])
    kb.retract(other, "Invented.")
    edited = [{**row, "quote": row["quote"].replace("foot", "feet")} for row in rows]
    kb.import_files(DataFrame(edited), dataset="kelp", sync=True)
    (kelp,) = kb.claims()
    for reason, lines in (("Invented.", 1), ("A copy.", 2)):
        (made,) = (each for each in log(kb, kelp.id) if each.reason == reason)
        kb.undo(made.id, "A slip.")
        assert kb.claim(kelp.id).support.independent == lines
