"""The page of decisions, and what errors keep where there are no scripts."""

import pytest

from graph_kb import Actor
from tests.explorer.reader import sign_in_as
from tests.samples import add, cite, claim, evidence, sources


@pytest.fixture(autouse=True)
def reports(kb):
    ids = [f"s{number}" for number in range(5)]
    add(kb, claim(), claim("k"), sources(" ".join(ids)), sources("other"))
    add(kb, [[evidence(f"e-{id}", id), cite(f"e-{id}")] for id in ids])


def test_one_decision_of_a_bulk_is_undone_and_marked(kb, reader):
    kb.retract([f"s{number}" for number in range(5)], "Invented.")
    whole = reader.page(reader.page("/decisions").href(".more a"))
    assert len(whole.select("li.decision")) == 5
    preview = reader.page(whole.href("li.decision:last-child .undo"))
    assert preview.texts("#items li") == ["Retracted the source “s4”"]
    after = reader.fill(preview, "main form", reason="Real.")
    assert after.texts(".is-undone .what") == ["Retracted the source “s4”"]
    assert (after.text(".bulk .tag"), after.select(".is-undone .undo")) == ("1 undone", [])
    assert "already undone" in reader.fill(preview, "main form", reason="Again.").text()


def test_undo_all_on_a_claims_log_leaves_what_is_not_about_it(kb, reader):
    kb.retract(["s0", "s1", "other"], "Invented.")
    preview = reader.page(reader.page("/decisions", id="c").href(".bulk .undo"))
    reader.fill(preview, "main form", reason="Real.")
    assert [kb.record(id).retracted for id in ("s0", "s1", "other")] == [False, False, True]


def test_the_log_is_paged_and_offers_only_what_the_caller_may_undo(kb, reader):
    for number in range(21):
        kb.acting_as(Actor("Mo" if number == 20 else "Jo")).challenge("k", f"Doubt {number}.")
    sign_in_as(kb, reader, Actor("Mo", role="reader"))
    page = reader.page("/decisions")
    assert (len(page.select("#log > li")), len(page.select(".undo"))) == (20, 1)
    assert reader.page(page.href("[rel=next]")).texts(".reason") == ["Doubt 0."]
    assert reader.page("/decisions", at=kb.revision).select(".undo") == []


def test_ticks_in_the_queue_outlast_cancel(kb, reader):
    ids = [kb.amend(id, "Her name.", name="Ann", proposed=True).actions[0] for id in ("s0", "s1")]
    preview = reader.fill(reader.page("/queue"), "#proposal", ticked=ids[1], action="accept")
    queue = reader.page(preview.href("main form a"))
    assert [each["value"] for each in queue.select("[checked]")] == ids[1:]


def test_an_error_page_has_the_form_again_but_never_another_sites(kb, reader):
    fields = {"action": "review", "target": "c", "coherence": "coherent", "reason": " "}
    page = reader.submit("/act", headers={"Referer": "http://127.0.0.1/claim?id=c"}, **fields)
    assert (page.status, page.href("main .buttons a")) == (400, "/claim?id=c")
    reader.fill(page, "main form", reason="Sound.")
    assert kb.claim("c").coherence == "coherent"
    foreign = reader.submit("/act", **{**fields, "form_key": "other", "reason": "Planted."})
    assert (foreign.status, foreign.select("main form")) == (403, [])


def test_a_change_of_status_outlasts_cancel(reader):
    chosen = {"status": "superseded", "superseded_by": "Finding k stands."}
    preview = reader.fill(reader.page("/claim", id="c"), "form:has([name=status])", **chosen)
    page = reader.page(preview.href("main form a"))
    assert page.text("details[open] [name=status] [selected]") == "superseded"
    assert page.select("[name=superseded_by]")[0]["value"] == "Finding k stands."


def test_a_claims_page_offers_to_uphold_only_what_is_undecided(kb, reader):
    kb.challenge("c", "Doubtful.")
    preview = reader.page(reader.page("/claim", id="c").href("#disputes [href*=uphold]"))
    assert reader.fill(preview, "main form", reason="Agreed.").select("[href*=uphold]") == []
    kb.challenge("c", "New data.")
    assert reader.page("/claim", id="c").texts("[href*=uphold]") == ["uphold appeal"]
