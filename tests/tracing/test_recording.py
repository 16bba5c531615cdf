"""Recording what reports rest on. All people and outlets are invented."""

import pytest

from graph_kb import Actor, Document, InputError, NotFoundError, RefusedError, Source
from graph_kb.results import Basis
from tests.samples import add, cite, claim, document, evidence, sources
from tests.tracing.stories import CLAIM, article, lines, story

ANN, BO = Actor("ann"), Actor("bo")


def codes(outcome):
    return [finding.code for finding in outcome.report.findings]


def test_one_step_accepts_a_proposal_and_one_undoes_it(kb):
    story(kb)
    basis = kb.tracing("c").proposals[0].accepted()
    (change,) = kb.trace_reports(basis, dry_run=True).changes
    assert (change.after.support.independent_at_most, lines(kb)) == (2, (1, 5))
    outcome = kb.trace_reports(basis, "Read them.")
    assert lines(kb) == (1, 2)
    (decision,) = kb.tracing("c").decisions
    assert (decision.labels, decision.actor) == (("The Elm Courier",), kb.actor)
    assert (decision.reports, decision.undo) == (list("abef"), sorted(outcome.actions))
    reasons = {
        each.record.target: each.record.reason for each in kb.records(decision.undo).values()
    }
    assert reasons["b"] == ("Read them. It says: “Elm Courier first reported the plan.”")
    assert "ElmCourier.com reports" in reasons["e"]
    revision = kb.revision
    assert (kb.trace_reports(basis).actions, kb.revision) == ([], revision)
    kb.retract(decision.undo, "Wrong.")
    assert (lines(kb), kb.tracing("c").decisions) == ((1, 5), [])
    kb.trace_reports(basis)
    assert lines(kb) == (1, 2)
    assert kb.verify().sound


def test_own_reporting_is_a_line_and_its_promotion_is_not_among_the_actions(kb):
    story(kb)
    outcome = kb.trace_reports([Basis(list("abef"), "Elm Courier"), Basis("g", own=True)])
    assert lines(kb) == (2, 2)
    assert {each.labels for each in kb.tracing("c").decisions} == {
        ("Elm Courier",),
        ("own reporting",),
    }
    kb.retract(outcome.actions, "Wrong.")
    assert lines(kb) == (1, 5)


def test_a_name_means_the_stored_source_however_it_is_spelt(kb):
    story(kb)
    kb.add(Source(id="voss", name="Lena Voss"))
    before = kb.count("source")
    kb.trace_reports([Basis("a", "The Elm Courier"), Basis("b", "elmcourier.com")])
    kb.trace_reports([Basis("e", "elm courier"), Basis("f", "Voss, Lena"), Basis("g", "voss")])
    assert (kb.count("source"), lines(kb)) == (before + 1, (2, 2))


def test_reports_fall_with_the_document_that_they_rest_on(kb):
    story(kb)
    kb.add([Source(id="town"), Document(id="m", title="Minutes", sources=["town"])])
    basis = Basis(list("abefg"), document="m")
    kb.trace_reports(basis)
    assert lines(kb) == (1, 1)
    assert kb.trace_reports(basis).actions == []
    assert kb.tracing("c").decisions[0].labels == ("Minutes",)
    kb.retract("m", "Forged.")
    assert lines(kb) == (0, 0)
    kb.retract(kb.tracing("c").decisions[0].undo, "They had it elsewhere.")
    assert lines(kb) == (1, 5)


def test_a_second_hand_document_is_then_the_one_to_trace(kb):
    story(kb)
    outcome = kb.trace_reports(Basis(list("abefg"), document="d:g"))
    assert codes(outcome) == ["OWN_DOCUMENT"]
    assert [(each.id, each.followers) for each in kb.tracing("c").untraced] == [("g", 4)]
    assert lines(kb) == (1, 1)


@pytest.mark.parametrize("outlet", ["The Elm Courier", "elmcourier.com"])
@pytest.mark.parametrize("comes_first", [True, False])
@pytest.mark.parametrize("basis", [{"own": True}, {"names": "Lena Voss"}])
def test_the_named_outlet_s_own_report_is_no_second_line(kb, outlet, comes_first, basis):
    def scoop():
        article(kb, "z", "We have the letter. Read on.", outlet=outlet)
        kb.trace_reports(Basis("z", **basis))

    story(kb)
    if comes_first:
        scoop()
    kb.trace_reports(Basis(list("abef"), "Elm Courier"))
    if not comes_first:
        scoop()
    kb.trace_reports(Basis("g", basis.get("names", "Elm Courier")))
    assert lines(kb) == (1, 1)


def test_the_outlet_s_report_is_proposed_with_those_that_name_it(kb):
    story(kb)
    article(kb, "z", "We have the letter. Read on.", outlet="elmcourier.com")
    outcome = kb.trace_reports(kb.tracing("c").proposals[0].accepted())
    assert codes(outcome) == ["OWN_REPORT"]
    assert ([each.id for each in kb.tracing("c").untraced], lines(kb)) == (["g"], (1, 2))


def test_outlets_that_credit_each_other_make_no_cycle(kb):
    article(kb, "a", "It shuts. Yes.")
    article(kb, "b", "It closes. Yes.")
    outcome = kb.trace_reports(Basis("a", "Outlet b"))
    kb.retract(outcome.actions, "The other way round.")
    kb.trace_reports([Basis("b", "Outlet a"), Basis("a", "Outlet b")])
    assert lines(kb) == (1, 1)


def test_a_contributor_traces_their_own_reports_and_proposes_for_others(kb):
    ann, bo = kb.acting_as(ANN), kb.acting_as(BO)
    article(ann, "a", "It shuts. Yes.")
    article(ann, "b", "It closes. Yes.")
    basis = Basis(["a", "b"], "Oak Radio")
    proposed = bo.trace_reports(basis)
    assert (codes(proposed), lines(kb)) == (["PROPOSED"], (1, 2))
    assert bo.trace_reports(basis).actions == []
    assert kb.tracing("c").decisions[0].proposed
    own = ann.trace_reports(basis)
    assert lines(kb) == (1, 1)
    with pytest.raises(RefusedError):
        bo.retract(own.actions, "No.")
    ann.retract(own.actions, "My mistake.")
    assert lines(kb) == (1, 2)
    kb.accept(proposed.actions, "Checked.")
    assert lines(kb) == (1, 1)
    with pytest.raises(RefusedError):
        kb.acting_as(Actor("cy", role="reader")).trace_reports(basis)


@pytest.mark.parametrize(
    ("basis", "fallen"), [({"names": "town"}, "town"), ({"document": "m"}, "m")]
)
def test_a_contributor_cannot_undo_their_way_out_of_a_retraction(kb, basis, fallen):
    ann = kb.acting_as(ANN)
    article(ann, "a", "It shuts. Yes.")
    kb.add([Source(id="town"), Document(id="m", title="Minutes", sources=["town"])])
    ann.retract(ann.trace_reports(Basis("a", **basis)).actions, "Too hasty.")
    outcome = ann.trace_reports(Basis("a", **basis))
    kb.retract(fallen, "Forged.")
    with pytest.raises(RefusedError, match="something withdrawn"):
        ann.retract(outcome.actions, "Never mind.")


def test_what_a_curator_undid_a_contributor_can_only_propose_again(kb):
    ann = kb.acting_as(ANN)
    article(ann, "a", "It shuts. Yes.")
    kb.retract(ann.trace_reports(Basis("a", own=True)).actions, "It is a rewrite.")
    assert codes(ann.trace_reports(Basis("a", own=True))) == ["PROPOSED"]


def test_a_person_may_say_again_what_only_an_ai_has_said(kb):
    story(kb)
    basis = Basis(list("abefg"), "Elm Courier")
    kb.acting_as(Actor("bot", "ai", "curator")).trace_reports(basis)
    assert len(kb.tracing("c").untraced) == 5
    assert len(kb.trace_reports(basis).actions) == 5
    assert kb.tracing("c").untraced == []


def test_tracing_outlasts_an_edit_of_the_sheet(kb, tmp_path):
    sheet = tmp_path / "rows.csv"
    rows = f"{CLAIM},supports,The baths will shut for good,oak.com\n{CLAIM},supports,Gone,ash.com\n"
    sheet.write_text("claim,stance,quote,source\n" + rows)
    kb.import_files(sheet)
    (claim,) = kb.ids("claim")
    kb.trace_reports(Basis(kb.ids("evidence"), "Lena Voss"))
    sheet.write_text(sheet.read_text().replace("shut for good", "shut for good now"))
    kb.import_files(sheet, sync=True)
    kb.import_files(sheet, sync=True)
    tracing = kb.tracing(claim)
    assert (tracing.untraced, kb.claim(claim).support.independent_at_most) == ([], 1)
    (decision,) = tracing.decisions
    kb.retract(decision.undo, "Wrong.")
    assert len(kb.tracing(claim).untraced) == 2


def test_citing_a_passage_says_what_it_rests_on_in_the_same_revision(kb):
    story(kb)
    revision = kb.revision
    for _ in range(2):
        kb.cite(
            "The plan for the baths is public", "d:b", 26, 62, "supports", rests_on="Elm Courier"
        )
    kb.cite("The plan for the baths is public", "d:g", 0, 10, "supports", own_reporting=True)
    assert kb.revision == revision + 2
    assert kb.resolve("The plan for the baths is public").record.type == "claim"
    claim = kb.add_claim("The plan for the baths is public")
    assert (claim.support.independent, claim.support.untraced) == (2, 0)


def test_redacting_a_document_erases_the_sentence_kept_with_the_decision(kb):
    story(kb)
    (amendment,) = kb.trace_reports(Basis("b", "Elm Courier")).actions
    kb.redact("d:b", "Asked to.")
    assert kb.record(amendment).record.reason == "[redacted]"


@pytest.mark.parametrize(
    ("basis", "error", "words"),
    [
        (Basis([], "Oak Radio"), InputError, "No report is given"),
        (Basis("a"), InputError, "Say what"),
        (Basis("a", "n/a"), InputError, "names no source"),
        (Basis("a", [" "]), InputError, "names no source"),
        (Basis("nothing", "Oak Radio"), NotFoundError, "nothing"),
        (Basis("d:a", "Oak Radio"), NotFoundError, "its type is document"),
        (Basis("a", document="b"), NotFoundError, "its type is evidence"),
    ],
)
def test_bad_decisions_write_nothing(kb, basis, error, words):
    story(kb)
    revision = kb.revision
    with pytest.raises(error, match=words):
        kb.trace_reports([Basis("g", own=True), basis])
    assert kb.revision == revision


def test_a_story_with_no_source_is_offered_and_counts_once_traced(kb):
    text = "The baths will shut, according to The Elm Courier."
    add(kb, claim(), document("d", text=text, kind="news"))
    add(kb, evidence("e", document="d", quote=text), cite("e"))
    assert lines(kb) == (0, 0)
    kb.trace_reports(kb.tracing("c").proposals[0].accepted())
    assert lines(kb) == (1, 1)


def test_tracing_a_report_again_says_that_the_earlier_name_stands(local_kb):
    story(local_kb)
    assert not local_kb.trace_reports(Basis("a", "Oak Radio")).report.findings
    (warning,) = local_kb.trace_reports(Basis("a", "Ash Press")).report.findings
    assert (warning.code, "Oak Radio" in warning.message) == ("ALREADY_TRACED", True)


def test_own_reporting_does_not_pass_to_another_outlets_story(kb, tmp_path):
    sheet = "claim,stance,quote,url\nIt shuts.,for,Gone,https://a-news.example/1\n"
    sheet += "It shuts.,for,The pool will be shut by May,https://b-news.example/1\n"
    (path := tmp_path / "s.csv").write_text(sheet)
    kb.import_files(path, constants={"claim_id": "c"})
    kb.trace_reports(Basis([each.id for each in kb.tracing("c").untraced], own=True))
    path.write_text(sheet.replace("b-news.example/1", "copycat.example/7"))
    codes = [each.code for each in kb.import_files(path, sync=True).findings]
    assert (lines(kb), "DECIDE_AGAIN" in codes, "CARRIED_OVER" in codes) == ((1, 2), True, False)


def test_retracting_one_name_of_a_source_names_the_other(kb):
    kb.add([Source(id="a", name="Ida Brandt"), Source(id="b", name="I. Brandt")])
    kb.same_origin(["a", "b"], "One person.")
    (warning,) = kb.retract("a", "She lied.").report.findings
    assert (warning.code, "I. Brandt" in warning.message) == ("OTHER_NAME_STANDS", True)
    assert not kb.retract("b", "She lied.").report.findings


def test_typed_names_are_read_as_a_sheets_are(local_kb):
    story(local_kb)
    local_kb.trace_reports([Basis("a", "Ida Brandt"), Basis("b", "Ida Brandt; Oak Radio")])
    assert {each.name for each in local_kb.tracing("c").origins} == {"Ida Brandt", "Oak Radio"}
    local_kb.add(document("m", title="Minutes of the council"))
    for name, message in (
        ("TBC", "names no source"),
        ("Minutes of the Council", "document's title"),
    ):
        with pytest.raises(InputError, match=message):
            local_kb.trace_reports(Basis("e", name))


def test_citing_again_offers_no_names_once_the_quote_is_traced_to_a_document(kb):
    text = "The bridge has reopened, according to Ann Lee."
    add(kb, sources("post"), document("story", "post", kind="news", text=text), claim())
    add(kb, sources("city"), document("notice", "city", title="Notice"))
    assert [each.name for each in kb.cite("c", "story", 0, 23, "supports").attributions] == [
        "Ann Lee"
    ]
    kb.trace_reports(Basis(kb.tracing("c").untraced[0].id, document="notice"))
    assert kb.cite("c", "story", 0, 23, "supports").attributions is None
