"""Settling likenesses, the queue's newer tasks, and reading a record's edited forms."""

import csv
import io

import pytest

from graph_kb import Actor, InputError, RefusedError
from graph_kb.checks import BUILT_IN_RULES, run_checks
from tests.counting.reports import lines, report
from tests.samples import action, add, cite, claim, document, evidence, sources

HELPER = Actor("helper", "human", "contributor")
NAMES = {"-g": "Sample G", "gina": "Sample, Gina", "gus": "Sample, Gus", "t": "Tester T"}


@pytest.fixture
def alike(kb):
    """Three likenesses: "-g" with gina and with gus, and t with tom."""
    names = {**NAMES, "tom": "Tester, Tom"}
    people = [sources(id, name=name) for id, name in names.items()]
    reports = [report(f"d{id}", id, title=f"On {id}", published_at="2020") for id in names]
    add(kb, claim(), people, reports)
    assert lines(kb) == (3, 5)
    return kb


def sheet(kb, path, decisions, encoding="utf-8-sig", delimiter=","):
    kb.write_table(kb.likenesses(), out := io.BytesIO())
    rows = list(csv.DictReader(io.StringIO(out.getvalue().decode("utf-8-sig"))))
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        for row in rows:
            word = decisions.get(row["one_id"]) or decisions.get(row["other_id"], "")
            writer.writerow(row | {"decision": word})
    return path


def tasks(kb, kind):
    return [(task.claim.id, task.record) for task in kb.queue([kind])]


def test_likenesses_come_with_what_helps_to_judge_and_are_queued_and_checked(alike):
    first, *rest = alike.likenesses()
    assert (set(first.members), first.gain, len(rest)) == ({"t", "tom"}, 1, 2)
    assert sorted(first.profiles) == ["“On tom” (2020)", "“On t” (2020)"]
    assert [task.likeness for task in alike.queue(["likeness"])] == [first, *rest]
    checked = run_checks(alike, BUILT_IN_RULES["likenesses-settled"])
    assert (checked.passed, checked.results[0].total_findings) == (True, 3)


def test_a_profile_includes_the_works_whose_evidence_names_the_source(kb):
    add(kb, claim(), sources("co"), [sources(id, name=NAMES[id]) for id in ("-g", "gina")])
    paper = document("paper", title="Kelp", published_at="2019")
    add(kb, paper, evidence("a", "-g co", document="paper"), evidence("b", "gina"), cite("a b"))
    assert sorted(kb.likenesses()[0].profiles) == ["“Kelp” (2019) with co", "“Note b”"]


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8-sig", ","), ("utf-16", "\t"), ("cp1252", ";")]
)
def test_a_sheet_is_settled_in_one_revision_and_only_once(alike, tmp_path, encoding, delimiter):
    decisions = {"gina": "Same", "gus": "distinct", "tom": "distinct"}
    path = sheet(alike, tmp_path / "sheet.csv", decisions, encoding, delimiter)
    assert alike.settle(path, "Checked.").report.inserted == 3
    assert (alike.revision, lines(alike), alike.likenesses()) == (2, (4, 4), [])
    assert alike.settle(path, "Again.").report.inserted == 0
    assert alike.revision == 2


def test_a_faulty_sheet_writes_nothing(alike, tmp_path):
    path = tmp_path / "sheet.csv"
    with pytest.raises(InputError, match=r"sheet\.csv:2: 'maybe' is no decision"):
        alike.settle(sheet(alike, path, {"tom": "maybe", "gus": "same"}), "Checked.")
    with pytest.raises(InputError, match="has no decision"):
        alike.settle(sheet(alike, path, {}), "Checked.")
    path.write_text("claim,stance\nc,supports\n")
    with pytest.raises(InputError, match="lacks one of the columns"):
        alike.settle(path, "Checked.")
    first = alike.likenesses()[0]
    with pytest.raises(InputError, match="given as both"):
        alike.settle([first.settled(same=True), first.settled(same=False)], "Checked.")
    with pytest.raises(RefusedError, match="Only a curator"):
        alike.acting_as(HELPER).settle([first.settled(same=True)], "Checked.")
    assert alike.revision == 1
    alike.settle([first.settled(same=True)], "Checked.")
    with pytest.raises(InputError, match="cannot be distinct"):
        alike.settle([first.settled(same=False)], "Checked.")


def test_confirming_a_reviews_retellings_leaves_its_studies_independent(kb):
    studies = [report(id, identifiers=[f"10.5555/{id}"]) for id in "ab"]
    add(kb, claim(), studies, report("r", kind="review", cites=["10.5555/a", "10.5555/b"]))
    assert lines(kb) == (2, 3)
    kb.settle([each.settled(same=True) for each in kb.likenesses()], "It retells both.")
    assert (lines(kb), kb.likenesses(all_open=True)) == ((2, 2), [])


def test_a_proposal_waits_under_the_claim_that_it_concerns(kb):
    add(kb, claim(), report("a"), report("b"), document("uncited"))
    helper = kb.acting_as(HELPER)
    (authors,) = helper.amend("b", "On its cover.", sources=["by-a"], proposed=True).actions
    (study,) = helper.amend("uncited", "Its abstract.", studies=["X"], proposed=True).actions
    assert (tasks(kb, "proposal"), lines(kb)) == ([("c", authors)], (2, 2))
    first, second = kb.proposals()
    assert first.detail == "helper proposes for “b”: “by-a” added to sources. Reason: On its cover."
    assert (second.id, second.claims) == (study, [])
    kb.accept(authors, "True.")
    kb.retract(study, "Not so.")
    assert (kb.proposals(), lines(kb)) == ([], (1, 1))


def test_notices_are_queued_shown_beside_their_report_and_named_in_history(kb):
    add(kb, claim(text="Kelp grows."), report("a", identifiers=["10.5555/a"]))
    notice = {"type": "notice", "identifiers": ["10.5555/a"], "issued_at": "2021-03-04"}
    add(kb, notice | {"id": "doubt", "kind": "concern", "reason": "Odd figures."})
    add(kb.acting_as(HELPER), notice | {"id": "gone", "kind": "retraction", "proposed": True})
    assert (tasks(kb, "concern"), tasks(kb, "proposal")) == ([("c", "doubt")], [("c", "gone")])
    shown = [
        "Expression of concern, 2021-03-04: Odd figures.",
        "Retraction, 2021-03-04 (not yet accepted by a curator).",
    ]
    assert kb.explain("c").support.citations[0].notice_lines == shown
    assert all(line in kb.context("Does kelp grow?").markdown for line in shown)
    kb.accept("gone", "Confirmed.")
    assert (kb.queue(["concern", "proposal"]), lines(kb)) == ([], (0, 0))
    assert [cause.record.target for cause in kb.history("c")[-1].change.causes] == ["gone"]


def test_a_challenge_to_a_closed_claim_is_an_appeal_until_it_is_answered(kb):
    add(kb, claim())
    kb.challenge("c", "Before it was closed.")
    kb.transition("c", "rejected", "Unfounded.")
    assert kb.queue() == []
    (appeal,) = kb.challenge("c", "There is new data.").actions
    assert tasks(kb, "appeal") == [("c", appeal)]
    kb.transition("c", "rejected", "Still unfounded.")
    assert kb.queue() == []


def test_retracting_twice_says_so(kb):
    add(kb, sources("ann"))
    assert kb.retract("ann", "Fraud.").report.findings == ()
    (warning,) = kb.retract("ann", "Fraud.").report.findings
    assert (warning.code, "already retracted, by" in warning.message) == ("ALREADY_RETRACTED", True)
    kb.reinstate("ann", "Cleared.")
    assert kb.retract("ann", "Fraud after all.").report.findings == ()


def test_only_a_stated_date_is_called_last_supported(kb):
    add(kb, claim("none"), claim("undated"), claim("old"), report("u", claim="undated"))
    add(kb, report("o", claim="old", published_at="1990"), cite("e-u", "old"))
    said = {each.id: each.last_support for each in kb.claims()}
    assert said["none"] == "nothing that counts supports it"
    assert said["undated"].startswith("undated support, recorded on")
    assert said["old"] == "last supported in 1990"


def test_an_edited_claim_has_one_history_and_is_found_and_traced_once(kb):
    add(kb, claim("old", "Kelp grows quickly"), report("a", claim="old"))
    add(
        kb,
        claim("new", "Kelp grows quickly."),
        cite("e-a", "new"),
        action("succession", target="old", successor="new"),
    )
    add(kb, report("b", claim="new"))
    for id in ("old", "new"):
        steps = [
            (e.change.before and e.change.before.id, e.change.after.id) for e in kb.history(id)
        ]
        assert steps == [(None, "old"), ("old", "new"), ("new", "new")]
    assert [each.id for each in (*kb.claims(), *kb.search("kelp"))] == ["new", "new"]
    assert kb.trace("Kelp grows quickly.").grounded


def test_a_reprint_of_a_retracted_authors_work_grounds_nothing(kb):
    said, doi = "The harbour froze in March.", ["10.5555/ice"]
    add(kb, sources("ann bob"), document("first", "ann", identifiers=doi))
    add(kb, document("reprint", "bob", identifiers=doi, text=said))
    assert kb.trace(said).grounded
    kb.retract("ann", "Fraud.")
    assert kb.trace(said).sentences[0].reason == "“reprint” says this, but is retracted."


def test_the_words_of_an_edited_row_no_longer_ground_an_answer(kb):
    add(kb, sources("ann"), evidence("old", "ann", text="The pier sank 30 mm."))
    new = evidence("new", "ann", text="The pier sank 3 mm.")
    add(kb, new, action("succession", target="old", successor="new"))
    assert [kb.trace(f"The pier sank {n} mm.").grounded for n in (30, 3)] == [False, True]
