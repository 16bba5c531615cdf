"""A JSON Lines export always imports, and never with a higher count. Everything is invented."""

import io

import pytest

from graph_kb import Actor, ClaimFilter, InputError, KnowledgeBase
from tests.files.helpers import codes, lines
from tests.samples import Clock, action, add, cite, claim, document, evidence, sources

BOT, BO = Actor("bot", "ai"), Actor("bo")


def verdicts(kb):
    return {
        c.id: (c.support, c.refutation, c.closed, c.contested, c.coherence)
        for c in kb.claims(ClaimFilter(include_succeeded=True))
    }


def exported(kb, **options):
    kb.export(out := io.BytesIO(), format="jsonl", **options)
    return out.getvalue().splitlines()


def ai_wrote_it(kb):
    add(kb.acting_as(BOT), evidence("x", "u"), evidence("y", "v"), cite("x y"))


def ai_named_the_author(kb):
    add(kb, evidence("x"), cite("x"))
    kb.acting_as(Actor("bot", "ai", "curator")).amend("x", "A guess.", sources=["u"])


def a_premise(kb):
    add(kb, claim("p"))
    kb.review("p", "coherent", "Sound.")
    add(kb, evidence("x", "u", premises="p"), cite("x"))
    kb.review("p", "falsified", "Not sound after all.")


def a_retracted_misquote(kb):
    add(kb, document("d", "u"), evidence("x", document="d", quote="all week"), cite("x"))
    kb.retract("x", "Misquoted.")
    kb.amend("d", "The text.", text="It rained all day.")


def detected_contradictions(kb):
    add(kb, claim("up", "Prices rose in May."), claim("down", "Prices fell in May."))
    kb.retract(kb.ids("contradiction"), "Two markets.")
    add(kb, claim("more", "Wages rose in May."), claim("less", "Wages fell in May."))


def an_inherited_amendment(kb):
    (amendment,) = kb.amend("b", "It copies the study.", parents=["a"]).actions
    add(kb, evidence("b2", "t"), cite("b2"), action("succession", target="b", successor="b2"))
    kb.retract(["b/supports/c"], "Edited.")
    kb.redact(amendment, "The reason named someone.")


def a_retracted_copy(kb):
    kb.amend("b", "It copies the study.", parents=["a"])
    add(kb, evidence("b2", "t"), cite("b2"), action("succession", target="b", successor="b2"))
    kb.retract([id for id in kb.ids("amend") if id.startswith("auto:")], "The new row is its own.")


def redactions(kb):
    unit = {"kind": "page", "label": "1", "start": 0, "end": 18}
    add(
        kb,
        document("d", "u", text="It rained all day."),
        document("d2", "u", text="It rained all day.", replaces="d", units=[unit]),
        evidence("x", document="d2", quote="all day", start=10, end=17),
        evidence("p", "v", subject="rain"),
        evidence("q", "v", parents="p", subject="rain"),
        cite("x q"),
        {"type": "notice", "id": "n", "kind": "concern", "identifiers": ["10.5555/x"]},
    )
    kb.redact(["d", "q", "n", *kb.ids("transition")], "Private.")


def proposals(kb):
    for field in ({"parents": ["a"]}, {"sources": ["s"]}, {"context": "Trial 4"}):
        kb.acting_as(BO).amend("b", "I think so.", proposed=True, **field)
    first, second, _ = kb.ids("amend")
    kb.accept(first, "Right.")
    kb.retract(second, "Wrong.")


def notices(kb):
    add(kb, document("d", "u", uri="10.5555/x"), evidence("x", document="d"), cite("x"))
    notice = {"type": "notice", "identifiers": ["10.5555/x"]}
    add(kb, notice | {"id": "back", "kind": "reinstatement"})
    add(kb, notice | {"id": "out", "kind": "retraction", "issued_at": "2025-06"})


def a_lowered_limit(kb):
    add(kb, evidence("x", "u", parents="a b"), cite("x"))
    kb.set_policy({"max_parents": 1}, "Keep it small.")


def an_archived_candidate(kb):
    add(kb, claim("idle"))
    kb.set_policy({"candidate_days": 1}, "Tidy up.")
    kb.clock.advance(3)
    assert kb.maintain().actions


@pytest.fixture
def two(location):
    with KnowledgeBase(location, clock=(clock := Clock())) as kb:
        kb.clock = clock
        add(kb, claim(), sources("s t u v"), evidence("a", "s"), evidence("b", "t"), cite("a b"))
        yield kb


@pytest.mark.parametrize(
    "history",
    [
        *(ai_wrote_it, ai_named_the_author, a_premise, a_retracted_misquote, redactions, notices),
        *(detected_contradictions, an_inherited_amendment, a_retracted_copy, proposals),
        *(a_lowered_limit, an_archived_candidate),
    ],
)
def test_an_export_reads_the_same_in_another_store_and_adds_nothing_to_its_own(two, history):
    history(two)
    with KnowledgeBase() as second, KnowledgeBase() as third, KnowledgeBase() as part:
        second.import_json_lines(lines := exported(two))
        third.import_json_lines(exported(second))
        assert verdicts(third) == verdicts(second) == verdicts(two)
        assert third.verify().sound
        assert [kb.import_json_lines(lines).inserted for kb in (two, second)] == [0, 0]
        assert second.import_json_lines(exported(second)).inserted == 0
        part.import_json_lines(exported(two, claim="c"))
        assert verdicts(part)["c"] == verdicts(two)["c"]


def test_what_was_redacted_since_does_not_count_in_an_export_of_the_past(two):
    two.redact("a", "Private.")
    with KnowledgeBase() as other:
        other.import_json_lines(exported(two, as_of=1))
        assert other.claim("c").support.independent == 1


@pytest.mark.parametrize("name", ["results.csv", "results.xlsx"])
@pytest.mark.parametrize("format", [None, "table", "papers"])
def test_the_table_of_reports_is_not_taken_for_evidence(local_kb, write, name, format):
    sheet = write(
        "s.csv",
        "id,claim,stance,text,source,derived from\n"
        "1,c,for,It fell,Ada Fox,\n2,c,for,Fox saw it fall,Bo Gray,1\n",
    )
    local_kb.import_files(sheet)
    (claim,) = local_kb.claims()
    local_kb.write_table(local_kb.reports(claim.id).table(), results := sheet.with_name(name))
    with pytest.raises(InputError, match="table of results from `graph-kb reports`"):
        local_kb.import_files(results, format=format)
    assert "SKIPPED" in codes(local_kb.import_files(sheet.parent))
    assert lines(local_kb) == (1, 0)
