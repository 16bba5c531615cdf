"""Editing a sheet never undoes a decision. All people and papers here are invented."""

import pytest

from graph_kb import Actor, KnowledgeBase
from graph_kb.files.matching.sync.row_changes import RowChanges
from tests.files.helpers import codes, errors, lines, stored

ANN, BO = Actor("ann"), Actor("bo")
CLAIM = "The pier is cracked"
HEAD = "claim,stance,quote,source,document,date,notes\n"
STUDY = f"{CLAIM},supports,Sonar shows a wide gap,Ada Foxley,Survey of the north pier,2021,\n"
STORY = f"{CLAIM},supports,Divers saw daylight through it,Ben Coleman,Harbour news,2022,seen\n"
SHEET = HEAD + STUDY + STORY


class Sheet:
    """One person's evidence.csv."""

    def __init__(self, kb, write, actor, text=SHEET, **options):
        self.kb, self._write, self.text = kb.acting_as(actor), write, text
        self.report = self.kb.import_files(self.saved(text), **options)

    def saved(self, text):
        return self._write(f"{self.kb.actor.name}/evidence.csv", text)

    def sync(self, text, **options):
        report = self.kb.import_files(self.saved(text), sync=True, **options)
        self.text = text
        return report

    def edit(self, old, new, **options):
        assert old in self.text
        return self.sync(self.text.replace(old, new), **options)

    def refusal(self, text, **options):
        (error,) = errors(self.kb, self.saved(text), sync=True, **options)
        return error


@pytest.fixture
def sheet(kb, write):
    return Sheet(kb, write, ANN)


def find(kb, type, words):
    return next(each.id for each in stored(kb, type) if words in each.label)


def story(kb):
    return find(kb, "evidence", "Divers")


def citation_of(kb, evidence):
    return next(each.id for each in stored(kb, "citation") if each.record.evidence == evidence)


def share_a_context(kb):
    for evidence in kb.ids("evidence"):
        kb.amend(evidence, "One dive.", context="Dive 4")


DECISIONS = {
    "copied": lambda kb: kb.amend(story(kb), "A copy.", parents=[find(kb, "evidence", "Sonar")]),
    "context": share_a_context,
    "merged sources": lambda kb: kb.same_origin(kb.ids("source"), "A pen name."),
    "merged documents": lambda kb: kb.same_origin(kb.ids("document"), "A reprint."),
    "fraud": lambda kb: kb.retract(find(kb, "source", "Coleman"), "Fraud."),
    "document": lambda kb: kb.retract(find(kb, "document", "Harbour"), "Withdrawn."),
    "evidence": lambda kb: kb.retract(story(kb), "Invented."),
    "citation": lambda kb: kb.retract(citation_of(kb, story(kb)), "Misread."),
}
SLIPS = [
    *(("daylight", "day light"), ("Coleman", "Colman"), ("Harbour", "Harbor"), ("2022", "2023")),
    *(("seen", "checked"), ("cracked", "craked"), ("wide", "wdie"), ("Foxley", "Foxly")),
]


@pytest.mark.parametrize("decision", DECISIONS)
def test_a_decision_holds_through_every_slip_and_its_undoing(kb, sheet, decision):
    DECISIONS[decision](kb)
    reports = kb.claims()[0].support.reports
    everything = SHEET
    for old, new in SLIPS:
        everything = everything.replace(old, new)
    for text in (*(SHEET.replace(old, new) for old, new in SLIPS[:4]), everything, SHEET):
        sheet.sync(text)
        (claim,) = kb.claims()
        assert (claim.support.independent, claim.support.reports) == (1, reports)
    assert sheet.sync(SHEET).inserted == 0
    assert kb.verify().sound


def test_a_retracted_citation_stays_out_under_a_new_id_and_after_an_edit_of_that(kb, sheet, write):
    DECISIONS["citation"](kb)
    again = Sheet(kb, write, BO, HEAD + STORY, dataset="again")
    assert lines(kb) == (1, 0)
    again.edit("daylight", "day light", dataset="again")
    assert lines(kb) == (1, 0)


def test_a_falsified_claim_stays_falsified_and_its_old_form_leaves_the_list(kb, sheet):
    old = kb.claims()[0].id
    kb.review(old, "falsified", "It is paint.")
    for before, after in (("cracked", "craked"), ("The pier is craked", "The old pier is cracked")):
        assert "CARRIED_OVER" in codes(sheet.edit(before, after))
        (claim,) = kb.claims()
        assert (claim.text.endswith(after), claim.coherence) == (True, "falsified")
    sheet.sync(SHEET)
    assert [(c.id, c.coherence) for c in kb.claims()] == [(old, "falsified")]


def test_three_edits_of_one_of_three_rows_leave_three_reports(kb, write):
    sheet = Sheet(kb, write, ANN, SHEET + f"{CLAIM},supports,It hums,Cy Dunn,,,\n")
    for old, new in SLIPS[:3]:
        sheet.edit(old, new)
    assert (kb.claims()[0].support.reports, lines(kb)) == (3, (3, 0))


def test_what_raises_trust_must_be_decided_again(kb, sheet):
    claim = kb.claims()[0].id
    kb.confirm(claim, "Seen.")
    kb.review(claim, "coherent", "Sound.")
    kb.transition(claim, "active", "Accepted.")
    kb.distinct(*kb.ids("source"), "Two people.")
    report = sheet.sync(SHEET.replace("cracked", "craked").replace("Coleman", "Colman"))
    said = " ".join(f.message for f in report.findings if f.code == "DECIDE_AGAIN")
    assert [w for w in ("confirmation", "coherent", "active", "distinct") if w not in said] == []
    assert kb.claims()[0].coherence == "speculative"


def test_another_person_is_no_successor_and_a_doubtful_one_is_refused(kb, sheet):
    (retraction,) = DECISIONS["fraud"](kb).actions
    error = sheet.refusal(SHEET.replace("Ben Coleman", "Dan Coleman"))
    assert (error.code, error.location) == ("UNCLEAR_EDIT", "evidence.csv:3")
    assert retraction in error.message
    assert "LEFT_BEHIND" in codes(sheet.edit("Ben Coleman", "Zoë Quist"))
    assert lines(kb) == (2, 0)


@pytest.mark.parametrize("text", ["The pier is not cracked", "The 2 piers are cracked"])
def test_a_claim_whose_sense_changes_does_not_shed_a_ruling(kb, sheet, text):
    kb.review(kb.claims()[0].id, "falsified", "It is paint.")
    assert sheet.refusal(SHEET.replace(CLAIM, text)).code == "UNCLEAR_EDIT"
    sheet.sync(HEAD)
    sheet.sync(SHEET.replace(CLAIM, text))
    assert {c.text: c.coherence for c in kb.claims()} == {CLAIM: "falsified", text: "speculative"}


def test_a_corrected_stance_is_not_retracted_and_the_old_one_stays_so(kb, sheet):
    DECISIONS["citation"](kb)
    sheet.edit("supports,Divers saw", "refutes,Divers see")
    assert lines(kb) == (1, 1)
    sheet.edit("refutes,Divers see", "supports,Divers say")
    assert lines(kb) == (1, 0)


@pytest.mark.parametrize("decision", ["copied", "fraud", "citation"])
def test_a_row_that_is_deleted_and_comes_back_respelt_meets_its_decision(kb, sheet, decision):
    DECISIONS[decision](kb)
    sheet.sync(HEAD + STUDY)
    sheet.sync(SHEET.replace("Coleman", "Colman"))
    assert lines(kb) == (1, 0)


REWRITTEN = HEAD + STUDY + f"{CLAIM},supports,A hole was reported,Zoë Quist,,,\n"


def with_keys(text, keys="ab"):
    return "".join(f"{k},{r}\n" for k, r in zip(["id", *keys], text.splitlines(), strict=True))


def test_a_rewritten_row_with_a_decision_needs_a_key(kb, sheet):
    (retraction,) = DECISIONS["citation"](kb).actions
    error = sheet.refusal(REWRITTEN)
    assert (error.code, error.location) == ("UNCLEAR_EDIT", "evidence.csv:3")
    assert [w for w in ("Divers", retraction, "key column") if w not in error.message] == []
    sheet.sync(with_keys(SHEET))
    assert sheet.refusal(with_keys(REWRITTEN, "cb")).code == "UNCLEAR_EDIT"
    sheet.sync(with_keys(REWRITTEN))
    assert lines(kb) == (1, 0)


def test_a_rewritten_row_without_a_decision_is_accepted(kb, sheet):
    (changes,) = sheet.sync(REWRITTEN).datasets
    assert (changes.added, changes.gone, lines(kb)) == (1, 1, (2, 0))


def test_rows_that_are_sorted_and_numbered_again_keep_their_own_decisions(kb, write):
    sheet = Sheet(kb, write, ANN, with_keys(SHEET, "12"))
    DECISIONS["citation"](kb)
    sheet.sync(with_keys(HEAD + STORY.replace("saw", "see") + STUDY, "12"))
    explained = kb.explain(kb.claims()[0].id).support.citations
    counted = [each.citation.evidence for each in explained if each.standing == "counted"]
    assert counted == [find(kb, "evidence", "Sonar")]


def test_what_a_colleague_still_uses_is_kept(kb, sheet, write):
    other = Sheet(kb, write, BO, HEAD + f"{CLAIM},supports,It hums,Ben Coleman,,,\n")
    assert "RESPELT" in codes(sheet.edit("Coleman", "Colman"))
    assert lines(kb) == (2, 0)
    sheet.edit("cracked", "craked")
    assert sorted(claim.support.reports for claim in kb.claims()) == [1, 2]
    other.sync(other.text.replace("Coleman", "Colman").replace("cracked", "craked"))
    assert max((c.support.reports, c.support.independent) for c in kb.claims()) == (3, 2)


def test_a_claims_old_spelling_is_listed_again_when_a_colleague_cites_it(kb, sheet, write):
    sheet.edit("cracked", "craked")
    kb.review(kb.claims()[0].id, "falsified", "It is paint.")
    other = Sheet(kb, write, BO, HEAD + f"{CLAIM},supports,It hums,Cy Dunn,,,\n")
    assert "SUCCEEDED" in codes(other.report)
    assert ([claim.coherence for claim in kb.claims()], kb.verify().sound) == (
        ["falsified"] * 2,
        True,
    )


def test_only_a_curator_passes_a_retraction_to_a_colleagues_source(kb, sheet, write):
    Sheet(kb, write, BO, HEAD + f"{CLAIM},supports,It hums,Ben Colman,,,\n")
    DECISIONS["fraud"](kb)
    edited = SHEET.replace("Coleman", "Colman")
    assert sheet.refusal(edited).code == "FORBIDDEN"
    kb.import_files(sheet.saved(edited), dataset="ann/evidence", sync=True)
    assert lines(kb) == (1, 0)


def test_a_reinstated_row_can_be_edited_and_still_not_deleted(kb, sheet):
    DECISIONS["citation"](kb)
    kb.reinstate(citation_of(kb, story(kb)), "Read rightly.")
    for old, new in SLIPS[:2]:
        sheet.edit(old, new)
    assert (lines(kb), kb.claims()[0].support.reports) == ((2, 0), 2)
    assert "reinstated" in sheet.refusal(HEAD + STUDY).message


def test_an_edit_does_not_store_a_redacted_row_again(kb, write):
    sheet = Sheet(kb, write, ANN, with_keys(SHEET))
    kb.redact(story(kb), "Private.")
    report = sheet.edit("saw", "see")
    assert ("REDACTED" in codes(report), report.inserted) == (True, 0)


def test_a_mark_in_another_sheet_passes_on_and_ones_own_can_be_cleared(kb, sheet, write):
    marked = f"claim,stance,document,retracted\n{CLAIM},neutral,Harbour news,yes\n"
    kb.import_files(write("marks.csv", marked))
    sheet.edit("Harbour", "Harbor")
    assert lines(kb) == (1, 0)
    marked = f"claim,stance,source,retracted\n{CLAIM},supports,Cy Dunning,yes\n"
    kb.import_files(write("own.csv", marked))
    kb.import_files(write("own.csv", marked.replace("Dunning,yes", "Duning,")), sync=True)
    assert lines(kb) == (2, 0)


def test_a_fixed_misquote_counts_and_exports(kb, write, tmp_path):
    sheet = Sheet(kb, write, ANN, HEAD + f"{CLAIM},supports,a wide gapp,Ada Foxley,memo.txt,,\n")
    write("ann/memo.txt", "Sonar shows a wide gap.")
    sheet.edit("gapp", "gap")
    kb.export(tmp_path / "all.jsonl")
    with KnowledgeBase() as other:
        other.import_files(tmp_path / "all.jsonl")
        assert lines(other) == lines(kb) == (1, 0)


def test_a_preview_has_the_counts_before_and_after(kb, sheet, cli, location):
    edited = HEAD + STUDY.replace("cracked", "craked")
    (counts,) = sheet.sync(edited, dry_run=True).claims
    assert (counts.reports, counts.support, counts.refutation) == ((2, 1), (2, 1), (0, 0))
    assert counts.predecessor == kb.claims()[0].id
    command = ["import", sheet.saved(edited), "--sync", "--dataset", "evidence", "--db", location]
    assert "craked* 2 → 1 2 → 1 0 → 0" in " ".join(cli(*command, "--dry-run").out.split())
    assert cli(*command, "--json").json["claims"][0]["support"] == [2, 1]


@pytest.mark.parametrize("decision", [*DECISIONS, "falsified"])
def test_what_an_earlier_sync_stranded_is_found(local_kb, write, monkeypatch, cli, decision):
    kb, sheet = local_kb, Sheet(local_kb, write, ANN)
    if decision == "falsified":
        kb.review(kb.claims()[0].id, "falsified", "It is paint.")
    else:
        DECISIONS[decision](kb)
    with monkeypatch.context() as first_release:
        first_release.setattr(RowChanges, "write_successions", lambda *_: ({}, set()))
        for old, new in (("Coleman", "Colman"), ("Harbour", "Harbor"), ("cracked", "craked")):
            sheet.edit(old, new)
    (finding,) = kb.stranded_decisions()
    assert finding.record in cli("doctor", "--json", "--db", kb.location).out
    old = finding.message.partition(" is on ")[2].partition(",")[0]
    kb.add(
        {
            "type": "succession",
            "id": "s",
            "target": old,
            "successor": finding.record,
            "reason": "Edited.",
        }
    )
    assert kb.stranded_decisions() == []
    claim = next(claim for claim in kb.claims() if "craked" in claim.text)
    assert claim.closed or claim.support.independent == 1


def test_a_second_edit_names_the_curators_amendment_and_not_its_copy(kb, sheet):
    DECISIONS["copied"](kb)
    sheet.edit("daylight", "day light")
    report = sheet.sync(sheet.text.replace("Divers", "Diver's").replace("wide", "wdie"))
    carried = [each.message for each in report.findings if each.code == "CARRIED_OVER"]
    assert carried
    assert all("local's amendment" in each and "A copy." in each for each in carried)


def test_an_edited_record_says_who_retracted_its_earlier_form(kb, sheet):
    DECISIONS["fraud"](kb)
    sheet.edit("Coleman", "Colman")
    actions = kb.record(find(kb, "source", "Colman")).actions
    assert [(each.record.type, each.actor.name) for each in actions] == [
        ("retract", "local"),
        ("succession", "ann"),
    ]


def test_only_a_curator_is_told_to_name_a_colleagues_data_set(kb, write, sheet):
    other = HEAD + "Tides are higher,supports,The gauge read 4 m,Cy Marsh,Tide tables,2020,\n"
    for actor, advice in ((BO, "ask them"), (Actor("cy", role="curator"), "use --dataset")):
        report = Sheet(kb, write, actor, other, dry_run=True).report
        (warning,) = (each for each in report.findings if each.code == "SAME_NAME")
        assert f"To edit theirs, {advice}" in warning.message


def test_a_changed_row_says_what_changed(local_kb, tmp_path):
    sheet = tmp_path / "kelp.csv"
    sheet.write_text("id,claim,stance,source,text\n1,Kelp is grwing,supports,Reef Lab,Taller\n")
    local_kb.import_files(sheet)
    sheet.write_text(sheet.read_text().replace("grwing,supports", "growing,refutes"))
    findings = local_kb.import_files(sheet, sync=True).findings
    assert [f.message for f in findings if f.code == "ROW_CHANGED"] == [
        "This row has changed in its claim and stance."
    ]


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        ("Taller,2021-02-01,North", "date"),
        ("Taller,2021-02-01,South", "date and column 'region'"),
        ("Much taller,2021-01-10,North", "text"),
    ],
)
def test_a_changed_row_names_its_date_and_text(local_kb, tmp_path, cells, named):
    sheet = tmp_path / "kelp.csv"
    start = "id,claim,stance,source,text,date,region\n1,Kelp grows,supports,Reef Lab,"
    sheet.write_text(f"{start}Taller,2021-01-10,North\n")
    local_kb.import_files(sheet)
    sheet.write_text(f"{start}{cells}\n")
    findings = local_kb.import_files(sheet, sync=True).findings
    assert [f.message for f in findings if f.code == "ROW_CHANGED"] == [
        f"This row has changed in its {named}."
    ]


def test_a_corrected_title_corrects_the_document(local_kb, tmp_path):
    sheet = tmp_path / "kelp.csv"
    sheet.write_text(
        "id,claim,stance,source,doi,title,derived_from\n"
        "1,Kelp grows,supports,Reef Lab,10.5555/a,A survey of klep,\n"
        "2,Kelp grows,supports,Bay News,10.5555/b,Kelp is back,1\n"
    )
    local_kb.import_files(sheet)
    sheet.write_text(sheet.read_text().replace("klep", "kelp").replace("Reef Lab", "Reef Labs"))
    report = local_kb.import_files(sheet, sync=True)
    assert [f.message for f in report.findings if f.code == "ROW_CHANGED"] == [
        "This row has changed in its sources and document."
    ]
    titles = [each.label for each in stored(local_kb, "document")]
    assert (sorted(titles), lines(local_kb)) == (["A survey of kelp", "Kelp is back"], (1, 0))


@pytest.mark.parametrize("role", ["reader", "contributor"])
def test_an_edit_does_not_shed_the_challenge_of_a_colleague_who_is_no_curator(kb, sheet, role):
    (claim,) = kb.ids("claim")
    kb.acting_as(Actor("bo", role=role)).challenge(claim, "It is only paint.")
    assert sheet.refusal(SHEET.replace(CLAIM, "The jetty has 2 holes")).code == "UNCLEAR_EDIT"
    assert [each.status for each in kb.claims()] == ["disputed"]


@pytest.mark.parametrize(
    ("edited", "is_typo"), [("hypotension", False), ("hypertansian", True)], ids=["hypo", "typo"]
)
def test_hypo_is_no_typo_for_hyper(kb, write, edited, is_typo):
    text = SHEET.replace(CLAIM, "Kelp causes hypertension")
    sheet = Sheet(
        kb, write, ANN, text + "Kelp causes hypertension,supports,Cuffs,Cy Hay,Log,2023,\n"
    )
    old = find(kb, "claim", "hypertension")
    sheet.edit("hypertension,supports,Cuffs", f"{edited},supports,Cuffs")
    assert (old in kb.record(find(kb, "claim", edited)).predecessors) == is_typo
