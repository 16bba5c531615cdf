"""Data sets have owners and options, and no contributor blocks another. Everything is invented."""

import pytest

from graph_kb import Actor, InputError, QuoteState
from tests.files.helpers import codes, errors, lines, stored
from tests.files.test_editing import ANN, BO, CLAIM, HEAD, SHEET, STUDY, Sheet
from tests.samples import action, refused

CY = Actor("cy", role="curator")
OTHER = HEAD + f"{CLAIM},supports,It hums,Cy Dunn,,,\n"


@pytest.mark.parametrize("actor", [BO, CY])
def test_two_peoples_sheets_of_one_name_are_two_data_sets(kb, write, actor):
    first, second = Sheet(kb, write, ANN), Sheet(kb, write, actor, OTHER, sync=True)
    assert (codes(second.report), lines(kb)) == (["SAME_NAME"], (3, 0))
    second.edit("hums", "humms")
    first.sync(HEAD + STUDY)
    assert (lines(kb), kb.claims()[0].support.reports) == ((2, 0), 2)
    kb.import_files(first.saved(HEAD), dataset=f"{actor.name}/evidence", sync=True)
    assert [lines(kb), first.sync(HEAD + STUDY).inserted] == [(1, 0), 0]


def test_an_unrelated_file_of_ones_own_data_sets_name_is_not_told_to_sync(kb, write):
    sheet = Sheet(kb, write, ANN)
    unrelated = errors(sheet.kb, sheet.saved(OTHER))[0].message
    assert "rename the file" in unrelated
    assert "would retract all of the earlier rows" in unrelated
    edited = errors(sheet.kb, sheet.saved(SHEET.replace("saw", "see")))[0].message
    assert "If it is an edit, use --sync" in edited


def test_a_colleagues_copy_adds_nothing_and_only_a_curator_who_names_it_edits_it(kb, write):
    own, copies = Sheet(kb, write, ANN), [Sheet(kb, write, actor) for actor in (BO, CY)]
    assert [copy.report.inserted for copy in copies] == [0, 0]
    for text in (edited := SHEET.replace("saw", "see"), HEAD + STUDY):
        assert [copy.refusal(text).code for copy in copies] == ["FORBIDDEN", "SYNC_NEEDED"]
        assert "--dataset 'ann/evidence'" in copies[1].refusal(text).message
    copies[1].sync(edited, dataset="ann/evidence")
    own.sync(edited.replace("wide", "broad"))
    assert kb.claims()[0].support.reports == 2


def test_a_copy_is_noticed_though_every_row_differs_by_a_slip_or_an_option(kb, write):
    Sheet(kb, write, ANN, columns={"context": "date"})
    for text in (SHEET, SHEET.replace("cracked", "craked")):
        (error,) = errors(kb, write("copy/evidence.csv", text), sync=True)
        assert "--dataset 'ann/evidence'" in error.message
    unrelated = Sheet(kb, write, BO, SHEET.replace(CLAIM, "The harbour was surveyed"))
    assert "SAME_NAME" in codes(unrelated.report)


def test_rows_that_a_colleague_added_stay_and_block_nobody(kb, write):
    own = Sheet(kb, write, ANN)
    grown = Sheet(kb, write, BO, SHEET + OTHER.removeprefix(HEAD))
    assert "OTHERS_ROWS" in codes(own.edit("wide", "broad"))
    grown.sync(own.text + OTHER.removeprefix(HEAD).replace("hums", "humms"))
    assert (kb.claims()[0].support.reports, lines(kb)) == (3, (3, 0))


ODD = """Remarks,Vote,Who,Dive,When
A gap,1,Ada Foxley,D4,03/04/2024
A hole,1,Zoë Quist,D4,
Hums,1,,,
"""
OPTIONS = {
    "claim": CLAIM,
    "columns": {
        "quote": "Remarks",
        "stance": "Vote",
        "source": "Who",
        "context": "Dive",
        "date": "When",
    },
    "stance_words": {"1": "supports"},
    "date_order": "dmy",
    "sources": "Cy Dunn",
}


def test_a_data_set_remembers_its_options(kb, write):
    sheet = Sheet(kb, write, ANN, ODD, **OPTIONS)
    assert sheet.sync(ODD).inserted == 0
    report = sheet.edit("A gap", "A wide gap")
    assert (report.datasets[0].changed, lines(kb)) == (1, (2, 0))
    assert "--map context=Dive" in report.findings[0].message
    sheet.sync(sheet.text, columns={"context": ""})
    assert (lines(kb), sheet.sync(sheet.text).inserted) == ((3, 0), 0)
    with pytest.raises(InputError, match="--forget-options"):
        sheet.sync(SHEET)
    sheet.sync(SHEET, forget_options=True)
    assert "REMEMBERED" not in codes(sheet.sync(SHEET))


def test_options_are_their_owners_and_keep_no_redacted_text(kb, write):
    Sheet(kb, write, ANN, ODD, **OPTIONS)
    assert "REMEMBERED" not in codes(Sheet(kb, write, BO, OTHER).report)
    kept = str([each.record for each in stored(kb, "dataset")])
    assert ("Remarks" in kept, "pier" in kept, "Dunn" in kept) == (True, False, False)


def test_a_remembered_encoding_gives_way_to_unicode(local_kb, write):
    text = HEAD + f"{CLAIM},supports,Řeka teče,Jiří Dvořák,,,\n"
    local_kb.import_files(write("t.csv", text.encode("cp1250")), encoding="cp1250")
    for encoding in ("cp1250", "utf-8"):
        assert local_kb.import_files(write("t.csv", text.encode(encoding))).inserted == 0


def test_every_finding_can_be_had(cli, write, tmp_path):
    command = [
        "import",
        write("t.csv", HEAD + "c,perhaps,q,,,,\n" * 130),
        "--db",
        tmp_path / "k.db",
    ]
    assert len(cli(*command, "--json").json["findings"]) == 130
    assert [cli(*command, *more).out.count("error: ") for more in ([], ["--all"])] == [1, 130]
    assert "--all" in cli(*command).out


BY_DOI = HEAD + "".join(
    f"{CLAIM},supports,{quote},{name},10.5555/{doi},,\n"
    for quote, name, doi in (("a wide gap", "Ada Foxley", "one"), ("a hole", "Ben Coleman", "two"))
)
WORKS = "".join(
    f"TY  - JOUR\nTI  - {title}\nAU  - Quist, Zoë\nDO  - 10.5555/{doi}\nER  - \n"
    for title, doi in (("Sonar over the north pier", "one"), ("Diving", "two"), ("Tides", "new"))
)


def pending(kb):
    return [each.id for each in stored(kb, "amend") if each.pending]


@pytest.mark.parametrize("accepted", [True, False])
def test_a_bibliography_proposes_once_what_it_knows_of_a_colleagues_papers(kb, write, accepted):
    Sheet(kb, write, ANN, BY_DOI)
    bo, works = kb.acting_as(BO), write("works.ris", WORKS)
    assert codes(bo.import_files(works)) == ["PROPOSED"]
    assert (kb.count("document"), len(pending(kb)), lines(kb)) == (3, 2, (2, 0))
    assert bo.import_files(works).inserted == 0
    (kb.accept if accepted else kb.retract)(pending(kb), "Checked.")
    again = bo.import_files(works)
    assert (again.inserted, codes(again), lines(kb)) == (0, [], (1 if accepted else 2, 0))


@pytest.mark.parametrize("said", ["a wide gap", "no gap"])
def test_a_colleague_supplies_a_missing_text(kb, write, said):
    Sheet(kb, write, ANN, HEAD + f"{CLAIM},supports,a wide gap,Ada Foxley,memo.txt,,\n")
    bo, memo = kb.acting_as(BO), write("bo/memo.txt", f"Sonar shows {said}.")
    report = bo.import_files(memo)
    is_verified = stored(kb, "evidence")[0].quote.state is QuoteState.VERIFIED
    expected = (True, set()) if said == "a wide gap" else (False, {"QUOTE_NOT_FOUND", "PROPOSED"})
    assert (is_verified, set(codes(report)) - {"NO_SOURCE"}) == expected
    assert (bo.import_files(memo).inserted, kb.count("document")) == (0, 1)
    kb.redact(kb.ids("document"), "Private.")
    assert kb.verify().sound


def test_supplying_a_text_is_no_way_to_amend_anything_else(local_kb, write):
    Sheet(local_kb, write, ANN, HEAD + f"{CLAIM},supports,,Ada Foxley,memo.txt,,\n")
    (memo,), (ada,) = local_kb.ids("document"), local_kb.ids("source")
    spoken = {"kind": "message", "label": "1", "start": 0, "end": 1, "sources": [ada]}
    for more in ({"title": "T"}, {"sources": [ada]}, {"units": [spoken]}, {"attributes": {"a": 1}}):
        amendment = action("amend", target=memo, text="A gap.", **more)
        assert [each.code for each in refused(local_kb.acting_as(BO), amendment)] == ["FORBIDDEN"]


@pytest.fixture
def joined(write):
    def make(author, cited="1"):
        write(
            "j/reports.csv",
            "id,doi,stance\n1,10.5555/one,for\n2,10.5555/two,for\n3,10.5555/x,neutral\n",
        )
        write("j/authors.csv", f"id,name\n1,Ada Foxley\n2,{author}\n")
        write("j/edges.csv", f"from,to\n2,{cited}\n")
        return write(
            "j/studies.toml",
            f"""table = [
                {{file = "edges.csv", role = "edges", meaning = "cites"}},
                {{file = "authors.csv", role = "authors"}},
                {{file = "reports.csv", constants.claim = "{CLAIM}"}},
            ]""",
        )

    return make


def test_a_contributor_syncs_their_own_authors_and_references(kb, joined):
    ann = kb.acting_as(ANN)
    ann.import_files(joined("Ada Foxley"))
    ann.import_files(joined("Ada Foxly", cited="3"), sync=True)
    assert lines(kb) == (1, 0)
    ann.import_files(joined("Zoë Quist", cited="3"), sync=True)
    assert (lines(kb), kb.verify().sound) == ((2, 0), True)
    (standing,) = [each.id for each in stored(kb, "reference") if not each.retracted]
    assert refused(kb.acting_as(BO), action("retract", target=standing))[0].code == "FORBIDDEN"


def test_a_tables_authors_of_a_colleagues_papers_are_proposed(kb, write, joined):
    Sheet(kb, write, ANN, BY_DOI)
    bo = kb.acting_as(BO)
    assert "PROPOSED" in codes(bo.import_files(joined("Zoë Quist")))
    assert bo.import_files(joined("Zoë Quist")).inserted == 0
    assert [error.code for error in errors(bo, joined("Ada Foxley"))] == ["SYNC_NEEDED"]
    bo.import_files(joined("Ada Foxley"), sync=True)
    kb.accept(pending(kb), "Checked.")
    assert lines(kb) == (1, 0)
    bo.import_files(joined("Zoë Quist"), sync=True)
    assert lines(kb) == (1, 0)
