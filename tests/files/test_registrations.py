"""An article's own registration. All trials here are invented."""

from pathlib import Path

import pytest

from graph_kb.files.formats.documents.registration import own_registrations
from graph_kb.text.registries import REGISTRIES, trial_numbers
from tests.files.helpers import records

OWN, OTHER = "NCT09990001", "NCT09990002"
SPELLINGS = {
    "ANZCTR/12699000000001": "ACTRN12699000000001",
    "ChiCTR–TRC–99000001": "ChiCTR-TRC-99000001",
    "CTIS2099-500001-11-00": "EudraCT 2099-500001-11",
    "ISRCTN no. 99000001": "ISRCTN99000001",
    "ITMCTR2099000001": "ITMCTR2099000001",
    "JPRN-JapicCTI-990001": "JapicCTI-990001",
    "JMACCT/JMA-IIA99001": "JMA-IIA99001",
    "LBCTR2099000001": "LBCTR2099000001",
    "NTR/NL9999": "NL9999",
    "NL-OMON99001": "NL-OMON99001",
    "REPEC/PER-999-20": "PER-999-20",
    "RPCEC00009901": "RPCEC00009901",
    "UMIN-CTR C000009901": "UMINC000009901",
    "UTN: U1111-9999-0001": "U1111-9999-0001",
}


@pytest.mark.parametrize(("written", "stored"), SPELLINGS.items())
def test_a_number_has_one_spelling(written, stored):
    assert trial_numbers(written) == trial_numbers(stored) == [stored]


@pytest.mark.parametrize("text", ["NL6200 MD", "NL-6200", "NL12345.078.10", "per-100-20", "NL63"])
def test_what_only_looks_like_a_number(text):
    assert trial_numbers(text) == []


def test_the_manual_lists_every_registry():
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    assert [name for name, _, _ in REGISTRIES if name not in manual] == []


@pytest.mark.parametrize(
    "text",
    [
        f"Trial registration: ClinicalTrials.gov. Identifier: {OWN}. A trial ({OTHER}) differs.",
        f"## Trial registration\n\n{OWN}\n\nThe KELP trial ({OTHER}) found less.",
        f"It rose. Clinical trial reg. no. {OWN}, clinicaltrials.gov.",
        f"Registration number: {OWN}",
        f"The study was approved by a board, and is\nregistered at ClinicalTrials.gov ({OWN}).",
        f"The trial was registered as {OWN}, unlike {OTHER}.",
        f"We prospectively registered it as {OWN}.",
        f"It rose. (Funded by the Kelp Fund; KELP ClinicalTrials.gov number, {OWN}.)",
        f"It rose.\n\nClinicalTrials.gov identifier: {OWN}",
        f"It rose.\n\nClinicalTrials.gov registration number {OWN}",
        f"This double-blind, randomised trial ({OWN}) had two arms.",
        f"Kelp and arteries [{OWN}]\n\nIt rose.",
    ],
)
def test_a_plain_statement_is_read(text):
    assert own_registrations(None, None, text) == [OWN]


@pytest.mark.parametrize(
    "text",
    [
        f"The KELP trial (ClinicalTrials.gov identifier: {OTHER}) found less.",
        f"The KELP trial (trial registration: {OTHER}) found less.",
        f"The KELP trial was registered as {OTHER}.",
        f"The study by Ash was registered as {OTHER}.",
        f"Our previous trial was registered as {OTHER}.",
        f"This study builds on an earlier trial, registered as {OTHER}.",
        f"This study was not registered, though {OTHER} was.",
        f"Trial registration is required, as {OTHER} shows.",
        f"Trial registration: none.\n\nAs in {OTHER}, it rose.",
        f"Ash\nTrial registration: {OWN}\n\nBirch\nTrial registration: {OTHER}",
        f"It rose.\n\nReferences\n\nClinicalTrials.gov identifier: {OTHER}",
        f"Kelp: a systematic review\n\nWe found one. The trial was registered as {OTHER}.",
    ],
)
def test_the_trials_of_others_are_not(text):
    assert own_registrations(None, None, text) == []


def article(front="", body="", back="", type="research-article"):
    return (
        f'<article article-type="{type}"><front><article-meta><title-group><article-title>Kelp'
        f"</article-title></title-group>{front}</article-meta></front><body>{body}</body>"
        f"<back>{back}</back></article>"
    )


NOTE = f"<fn><label>1</label><p>Trial registration: {OWN}</p></fn>"
FILES = {
    "note.nxml": (article(body=f"<p>As in {OTHER}.</p>", back=NOTE), [OWN]),
    "entry.nxml": (article(front=f"<author-notes>{NOTE}</author-notes>"), [OWN]),
    "section.nxml": (article(body=f"<sec><title>Registration</title><p>{OWN}</p></sec>"), [OWN]),
    "table.nxml": (article(body=f"<table-wrap>{NOTE}</table-wrap>"), []),
    "review.nxml": (article(back=NOTE, type="review-article"), []),
    "title.ris": (f"TY  - JOUR\nTI  - Kelp [{OWN}]\nER  - \n", [OWN]),
    "page.html": (f"<title>Kelp</title><h2>Trial registration</h2><p>{OWN}</p>", [OWN]),
    "paper.txt": (f"Kelp\n\nThis trial is registered as {OWN}.", [OWN]),
}


@pytest.mark.parametrize("name", FILES)
def test_readers_store_it(kb, write, name):
    text, expected = FILES[name]
    kb.import_files(write(name, text))
    assert [list(each.studies) for each in records(kb, "document")] == [expected]
