"""Notices that files bring. All people and papers here are invented."""

import json

import pytest

from graph_kb import Actor
from tests.files.bibliographies import CROSSREF, RETRACTION_WATCH, SAMPLES
from tests.files.helpers import SUPPORTS, codes, errors, lines, stored

SHEET = "claim,stance,text,author,doi\n" + "".join(
    f"c,for,Finding {n},{name},10.5555/{n}\n"
    for n, name in enumerate(["Ada Fox", "Bo Gray", "Cy Hale"], 1)
)
RETRACTED = "1,A,3/4/2020 0:00,10.5555/n1,10.5555/1,0,Retraction,+Error in Data;+Duplication;,\n"


@pytest.fixture
def listed(write):
    return lambda *rows: write("list.csv", RETRACTION_WATCH + "".join(rows))


def notices(kb):
    return [each.record for each in stored(kb, "notice")]


def test_a_list_meets_papers_that_come_later(kb, write, listed):
    report = kb.import_files(
        listed(
            RETRACTED,
            "2,B,5/6/2020 0:00,unavailable,10.5555/2,0,Expression of concern,,\n",
            "3,C,2/11/2021 0:00,,10.5555/3,,Retraction,,\n",
            "4,C,11/2/2021 0:00,,10.5555/3,,Reinstatement,,\n",
            "5,D,1/1/2021 0:00,,unavailable,0,Retraction,,\n",
        )
    )
    assert (codes(report), report.inserted) == (["SKIPPED"], 4)
    kb.import_files(write("sheet.csv", SHEET))
    assert lines(kb) == (2, 0)
    (first,) = [each for each in notices(kb) if each.reason]
    assert (first.reason, first.uri) == ("Error in Data; Duplication", "https://doi.org/10.5555/n1")
    assert f"{first.issued_at:%Y-%m-%d}" == "2020-03-04"


def test_a_newer_list_adds_only_what_is_new(kb, listed):
    kb.import_files(listed(RETRACTED))
    assert kb.import_files(listed(RETRACTED)).inserted == 0
    reworded = RETRACTED.replace("Duplication", "Plagiarism")
    assert kb.import_files(listed(reworded, "2,B,1/1/2022,,,777,Retraction,,\n")).inserted == 1
    # The paper's PMID has been found since.
    assert kb.import_files(listed(RETRACTED.replace(",0,", ",888,"))).inserted == 1


def test_a_notice_that_a_curator_retracted_does_not_come_back(kb, write, listed):
    kb.import_files([listed(RETRACTED), write("sheet.csv", SHEET)])
    kb.retract(kb.ids("notice"), "The list has the wrong DOI.")
    assert kb.import_files(listed(RETRACTED.replace(",0,", ",888,"))).inserted == 0
    assert lines(kb) == (3, 0)


def test_a_contributor_s_notice_waits_until_a_curator_brings_it_too(kb, write, listed):
    kb.import_files(write("sheet.csv", SHEET))
    contributor = kb.acting_as(Actor("bo"))
    assert "PROPOSED" in codes(contributor.import_files(listed(RETRACTED)))
    assert contributor.import_files(listed(RETRACTED)).inserted == 0
    assert ([each.proposed for each in notices(kb)], lines(kb)) == ([True], (2, 0))
    kb.import_files(listed(RETRACTED, RETRACTED))
    assert (len(notices(kb)), lines(kb)) == (1, (2, 0))
    assert kb.import_files(listed(RETRACTED)).inserted == 0


def test_a_contributor_may_load_what_a_curator_has(kb, listed):
    kb.import_files(listed(RETRACTED))
    assert kb.acting_as(Actor("bo")).import_files(listed(RETRACTED)).inserted == 0


def test_a_date_that_cannot_be_read_is_refused(local_kb, listed):
    (error,) = errors(local_kb, listed(RETRACTED.replace("3/4/2020", "soon")))
    assert (error.location, "RetractionDate" in error.message) == ("list.csv:2", True)


@pytest.mark.parametrize(
    ("field", "counted"),
    [
        ("TI  - RETRACTED: Kelp", 0),
        ("TI  - RETRACTED ARTICLE: Kelp", 0),
        ("TI  - WITHDRAWN: Kelp", 0),
        ("TI  - Kelp (Retracted article. See vol. 9, pg. 1, 2021)", 0),
        ("TI  - Kelp [Retracted]", 0),
        ("M3  - Article; Retracted Publication", 0),
        ("TI  - Kelp [retracted in: J Kelp. 2020;3:4]", 0),
        ("TI  - TEMPORARY REMOVAL: Kelp", 0),
        ("TI  - Withdrawn: Kelp", 0),
        ("TI  - Withdrawn: how shy children fare", 1),
        ("TI  - Retraction: A history\nAB  - " + "We traced the practice. " * 20, 1),
        ("TI  - Correction: Kelp\nAB  - " + "The authors regret a wrong table. " * 20, 0),
        ("TI  - Correction: a new approach\nM3  - Research Article", 1),
        ("TI  - Retracted papers on kelp", 1),
        ("TI  - Retracted articles: a survey of kelp", 1),
        ("TI  - Kelp (retracted or not)", 1),
        ("M3  - Retraction of Publication", 0),
    ],
)
def test_marks(local_kb, write, field, counted):
    text = f"TY  - JOUR\nAU  - Fox, Ada\n{field}\nDO  - 10.5555/1\nER  - \n"
    report = local_kb.import_files(write("a.ris", text), claim="c", constants=SUPPORTS)
    assert lines(local_kb) == (counted, 0)
    assert any("WITHDRAWN:" in each.message for each in report.findings) == ("Withdrawn" in field)


MARKED = "TY  - JOUR\nAU  - Fox, Ada\nTI  - RETRACTED: Kelp\nER  - \n"


def test_a_mark_without_an_identifier_retracts_its_document_once(kb, write):
    path = write("a.ris", MARKED)
    kb.import_files(path, claim="c", constants=SUPPORTS)
    assert lines(kb) == (0, 0)
    assert kb.import_files(path, claim="c", constants=SUPPORTS).inserted == 0
    kb.reinstate(kb.ids("document")[0], reason="The mark is wrong.")
    assert kb.import_files(path, claim="c", constants=SUPPORTS).inserted == 0
    assert lines(kb) == (1, 0)


def test_an_old_export_s_mark_does_not_undo_a_reinstatement(local_kb, write, listed):
    local_kb.import_files(listed(RETRACTED, "2,A,1/1/2021,,10.5555/1,,Reinstatement,,\n"))
    text = "TY  - JOUR\nAU  - Fox, Ada\nTI  - RETRACTED: Kelp\nDO  - 10.5555/1\nER  - \n"
    local_kb.import_files(write("a.ris", text), claim="c", constants=SUPPORTS)
    assert lines(local_kb) == (1, 0)


UPDATE = {"type": "retraction", "updated": {"date-parts": [[2021, 2, 6]]}}
LINK = "Kelp. 2021 Feb 6;9(1):1. doi: 10.5555/n. PMID: 5"
NOTICE = {"DOI": "10.5555/n", "title": ["Notice"], "update-to": [UPDATE | {"DOI": CROSSREF["DOI"]}]}
DATED = {
    "by.json": json.dumps(CROSSREF | {"updated-by": [UPDATE], "title": "RETRACTED: Kelp"}),
    "to.json": json.dumps(NOTICE),
    "in.nbib": SAMPLES["medline.nbib"] + f"RIN - {LINK}\nPT  - Retracted Publication\n",
    "of.nbib": "PMID- 5\nDP  - 2021 Feb 6\nTI  - Notice\nROF - Kelp. 2019;7:1. PMID: 99900001\n",
    "in.xml": SAMPLES["pubmed.xml"].replace(
        "</Article>",
        f'</Article><CommentsCorrections RefType="RetractionIn"><RefSource>{LINK}</RefSource>'
        "</CommentsCorrections>",
    ),
}


@pytest.mark.parametrize("name", DATED)
def test_a_linked_retraction_has_its_date(local_kb, write, name):
    local_kb.import_files(
        write("paper.nbib", SAMPLES["medline.nbib"]), claim="c", constants=SUPPORTS
    )
    local_kb.import_files(write(name, DATED[name]))
    assert [f"{each.issued_at:%Y-%m-%d}" for each in notices(local_kb)] == ["2021-02-06"]
    assert lines(local_kb) == (0, 0)
