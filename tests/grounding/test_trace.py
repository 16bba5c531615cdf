import re
from dataclasses import replace
from pathlib import Path

import pytest

from graph_kb import Actor, InputError, NotFoundError
from graph_kb.results import Advice, Entailment, TraceLabel
from tests.grounding.models import Opinionated
from tests.samples import action, add, cite, claim, document, evidence, sources, standings

ROSE = "Revenue rose in 2025."
BOT = Actor("bot", "ai")


@pytest.fixture
def stocked(kb):
    add(
        kb,
        sources("ann bob"),
        document("report", "ann", text=f"Welcome. {ROSE}"),
        document("memo", "bob", text="The plant closed in March."),
    )
    return kb


def labels(kb, text, **options):
    return [sentence.label for sentence in kb.trace(text, **options).sentences]


def test_each_label(stocked):
    answer = f"{ROSE} Revenue never rose in 2025. Revenue rose in 2024. Owls hunt."
    traced = stocked.trace(answer)
    assert labels(stocked, answer) == ["grounded", "contradicted", "partial", "unresolved"]
    (span,) = traced.sentences[0].spans
    assert (span.document, span.start, span.end, span.text) == ("report", 9, 30, ROSE)
    assert all(answer[each.start : each.end] == each.text for each in traced.sentences)
    assert not traced.grounded
    assert not traced.passes(["partial", "unresolved"])


def test_a_sentence_stitched_from_two_documents_is_not_grounded(stocked):
    stitched = "Revenue rose in March. Revenue rose in 2025, and the plant closed in March."
    assert "grounded" not in labels(stocked, stitched)
    assert stocked.trace(f"{ROSE} The plant closed in March.").grounded


@pytest.mark.parametrize(
    "text", ["收入在2025年增长。", "Größe maß.", "Выручка выросла.", "आय बढ़ी।"]
)
def test_other_languages_are_found_and_grounded_word_for_word(kb, text):
    add(kb, document("d", text=text))
    assert [hit.id for hit in kb.search(text)] == ["d"]
    assert labels(kb, text) == ["grounded"]


def test_within_named_documents(stocked):
    assert labels(stocked, ROSE, documents="report") == ["grounded"]
    assert labels(stocked, ROSE, documents=["memo"]) == ["unresolved"]
    assert labels(stocked, ROSE, documents=[]) == ["unresolved"]
    with pytest.raises(NotFoundError):
        stocked.trace(ROSE, documents="nowhere")


def test_documents_that_disagree(stocked):
    add(stocked, document("leak", "bob", text="Revenue fell in 2025."))
    (sentence,) = stocked.trace(ROSE).sentences
    assert (sentence.label, [span.document for span in sentence.spans]) == (
        "contradicted",
        ["leak"],
    )
    assert "“report” says this" in sentence.reason


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (action("retract", target="report"), "retracted"),
        (action("retract", target="ann"), "retracted"),
        (
            [evidence("q", document="report", quote=ROSE), action("retract", target="q")],
            "retracted",
        ),
        (document("v2", "ann", text="Welcome.", replaces="report"), "outdated"),
        ([sources("m", kind="ai"), action("same_origin", members=["ann", "m"])], "AI-written"),
    ],
)
def test_unfit_text_grounds_nothing(stocked, change, why):
    add(stocked, change)
    (sentence,) = stocked.trace(ROSE).sentences
    assert (sentence.label, list(sentence.spans)) == ("unresolved", [])
    assert why in sentence.reason
    assert stocked.at(1).trace(ROSE).grounded


def test_only_the_human_turns_of_a_conversation_ground(kb):
    units = [
        {"kind": "message", "label": "1", "start": 0, "end": 11, "sources": ["ann"]},
        {"kind": "message", "label": "2", "start": 12, "end": 33, "sources": ["m"]},
    ]
    chat = document("chat", text=f"Costs held. {ROSE}", units=units)
    add(kb, sources("ann"), sources("m", kind="ai"), chat)
    assert labels(kb, f"Costs held. {ROSE}") == ["grounded", "unresolved"]


def test_nothing_that_an_ai_actor_words_grounds(stocked):
    add(
        stocked.acting_as(BOT),
        document("made", "ann", text="Owls hunt."),
        evidence("gloss", document="report", quote="Welcome.", text="Bats fly."),
        claim("c", "Cats swim."),
        cite("gloss"),
    )
    assert labels(stocked, "Owls hunt. Bats fly. Cats swim.") == ["unresolved"] * 3
    stocked.set_policy({"count_ai_citations": True}, "They count.")
    assert labels(stocked, "Cats swim.") == ["unresolved"]
    stocked.confirm("c", "Checked.")
    assert labels(stocked, "Cats swim.") == ["grounded"]


def test_a_quote_is_read_in_its_sentence(kb):
    text = "It is false that revenue rose in 2025."
    add(kb, document("d", text=text), evidence("q", document="d", quote="revenue rose in 2025"))
    assert labels(kb, ROSE) == ["partial"]


@pytest.mark.parametrize(
    "text", [f"Common myths:\n\n- Owls hunt.\n- {ROSE}", f"{ROSE} That is not true."]
)
def test_a_sentence_that_its_neighbours_disown_grounds_nothing(kb, text):
    add(kb, document("d", text=f"{text}\n\nCosts held."))
    assert labels(kb, f"{ROSE} Costs held.") == ["unresolved", "grounded"]


def test_tainted_evidence_grounds_nothing(kb):
    add(kb, sources("ann"), evidence("root", "ann"), evidence("story", parents="root", text=ROSE))
    assert kb.trace(ROSE).sentences[0].spans[0].evidence == ("story",)
    kb.retract("root", "Wrong.")
    assert labels(kb, ROSE) == ["unresolved"]


def test_a_claim_grounds_through_its_evidence_while_it_is_open(stocked):
    said = "Business is growing."
    add(stocked, claim("c", said), evidence("q", document="report", quote=ROSE))
    assert labels(stocked, said) == ["unresolved"]
    add(stocked, cite("q"))
    (sentence,) = stocked.trace(said).sentences
    assert (sentence.label, sentence.claims, sentence.spans[0].text) == ("grounded", ["c"], ROSE)
    assert labels(stocked, said, documents="memo") == ["unresolved"]
    stocked.transition("c", "archived", "Old.")
    assert labels(stocked, said) == ["unresolved"]


@pytest.mark.parametrize(
    "doubt", [action("challenge", claim="c"), action("review", claim="c", coherence="falsified")]
)
def test_a_document_does_not_outweigh_a_doubted_claim(stocked, doubt):
    add(stocked, claim("c", ROSE), doubt)
    assert labels(stocked, ROSE) == ["partial"]


@pytest.mark.parametrize("text", ["", " \n", "...", "Go. " * 1001])
def test_an_answer_that_cannot_be_traced_is_an_error(stocked, text):
    with pytest.raises(InputError, match="The answer has"):
        stocked.trace(text)


def test_a_recorded_answer_is_derived_from_exactly_its_spans(stocked):
    recorded = stocked.record_answer(f"{ROSE} The plant closed.", "assistant")
    parents = stocked.records(stocked.record(recorded.evidence).parents).values()
    assert {each.record.quote for each in parents} == {ROSE, "The plant closed in March."}
    assert {(each.revision.number, each.quote.state) for each in parents} == {(2, "verified")}
    again = stocked.record_answer(f"{ROSE} The plant closed.", "assistant")
    assert (again.evidence, again.report.inserted) == (recorded.evidence, 0)
    add(stocked, claim(), cite(recorded.evidence))
    assert standings(stocked) == {recorded.evidence: "AI_OUTPUT"}
    stocked.retract("memo", "Wrong.")
    assert standings(stocked) == {recorded.evidence: "TAINTED"}


def test_an_answers_id_says_nothing_of_its_words(stocked):
    tries = (stocked.record_answer(ROSE, "assistant", dry_run=True) for _ in range(2))
    assert len({each.evidence for each in tries}) == 2


def test_a_users_quote_is_no_excerpt_whatever_its_id(stocked):
    add(stocked, evidence("span:mine", document="report", quote=ROSE))
    assert "span:mine" in stocked.trace(ROSE).sentences[0].spans[0].evidence


def test_a_persons_answer_shares_the_origins_of_what_it_quotes(stocked):
    story = evidence("story", document="report", quote="rose in 2025", parents="study")
    add(stocked, evidence("study", "bob"), story, claim(), cite("study"))
    recorded = stocked.record_answer(ROSE, "cy", author_kind="person")
    add(stocked, cite(recorded.evidence))
    assert standings(stocked) == {"study": "COUNTED", recorded.evidence: "SHARED_ORIGIN"}


def test_recording_launders_nothing(stocked):
    answer = f"{ROSE} Owls hunt."
    assert stocked.record_answer(answer, "ann").evidence is None
    assert stocked.record_answer("Owls hunt.", "ann", allow=["unresolved"]).evidence is None
    assert stocked.record_answer(ROSE, "ann", dry_run=True).report.dry_run
    assert stocked.revision == 1
    assert stocked.record_answer(answer, "ann", allow=["unresolved"]).evidence
    assert labels(stocked, answer) == ["grounded", "unresolved"]
    with pytest.raises(InputError, match="of kind person"):
        stocked.record_answer(ROSE, "ann", author_kind="ai")


@pytest.mark.parametrize("opinion", Entailment)
def test_a_model_advises_and_changes_nothing_else(stocked, opinion):
    answer = f"{ROSE} Revenue went up in 2025. Revenue fell in 2025. Owls hunt."
    plain, advised = (stocked.trace(answer, model=m) for m in (None, Opinionated(opinion)))
    assert [replace(each, advice=None) for each in advised.sentences] == plain.sentences
    advice = Advice("opinionated", opinion, 0.9999, ROSE)
    assert [each.advice for each in advised.sentences] == [None, advice, advice, None]


def test_a_model_changes_no_recorded_answer(stocked):
    model, loose = Opinionated("entailment"), "Revenue went up in 2025."
    assert stocked.record_answer(loose, "ann", model=model).evidence is None
    first = stocked.record_answer(f"{ROSE} {loose}", "ann", allow=TraceLabel)
    again = stocked.record_answer(f"{ROSE} {loose}", "ann", allow=TraceLabel, model=model)
    assert (again.evidence, again.report.inserted) == (first.evidence, 0)


def test_the_closest_passages_cover_a_sentence_together(stocked):
    add(stocked, document("echo", "bob", text=f"{ROSE} Suddenly it rained."))
    answer = "Revenue rose in 2025 after the plant closed suddenly in Leeds."
    (sentence,) = stocked.trace(answer, documents=["report", "memo"]).sentences
    assert [span.text for span in sentence.closest] == ["The plant closed in March.", ROSE]
    assert sentence.missing == ["suddenly", "leeds"]
    (sentence,) = stocked.trace(answer, model=Opinionated("neutral")).sentences
    assert sentence.advice.passage == f"{ROSE} Suddenly it rained. The plant closed in March."
    assert sentence.missing == ["leeds"]


def test_excluded_text_is_never_among_the_closest(stocked):
    stocked.retract("report", "Wrong.")
    (sentence,) = stocked.trace(ROSE, model=Opinionated("entailment")).sentences
    assert (sentence.closest, sentence.advice) == ([], None)


def test_a_dropped_qualifier_makes_a_sentence_partial(kb):
    said = "Salt is harmless at trace doses."
    add(kb, document("d", text=f"Salt is not always harmless. {said}"))
    (sentence,) = kb.trace("Salt is harmless.").sentences
    assert (sentence.label, [span.text for span in sentence.closest]) == ("partial", [said])
    assert "qualifier" in sentence.reason


def test_the_manuals_examples(kb):
    page = (Path(__file__).parents[2] / "docs" / "assistants.md").read_text(encoding="utf-8")
    add(kb, document("d", text=re.search(r'Against\s"(.*)":', page)[1]))
    sentences, expected = zip(
        *re.findall(r"^\| (.*\.) \| `(\w+)`", page, re.MULTILINE), strict=True
    )
    assert labels(kb, " ".join(sentences)) == list(expected)


@pytest.mark.parametrize(("kind", "why"), [("person", "is retracted"), ("ai", "is AI-written")])
def test_a_document_that_rests_on_an_ai_or_a_retracted_source_grounds_nothing(kb, kind, why):
    add(kb, sources("post"), sources("tip", kind=kind))
    add(kb, document("story", "post", text=ROSE, rests_on=["tip"]))
    if kind == "person":
        assert kb.trace(ROSE).grounded
        kb.retract("tip", "Invented.")
    (sentence,) = kb.trace(ROSE).sentences
    assert sentence.label is TraceLabel.UNRESOLVED
    assert sentence.reason.endswith(f"but {why}.")


def test_a_work_grounds_nothing_while_its_retraction_awaits_a_curator(kb):
    doi = ["doi:10.5555/rose"]
    add(kb, sources("lab"), document("paper", "lab", text=ROSE, identifiers=doi))
    kb.add({"type": "evidence", "id": "e", "document": "paper", "text": ROSE})
    kb.add(
        {"type": "notice", "id": "n", "kind": "retraction", "identifiers": doi, "proposed": True}
    )
    (sentence,) = kb.trace(ROSE).sentences
    assert sentence.label is TraceLabel.UNRESOLVED
    assert sentence.reason.endswith("awaits a curator.")
    kb.retract("n", "It is another paper.")
    assert kb.trace(ROSE).grounded
