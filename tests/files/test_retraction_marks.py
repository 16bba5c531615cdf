"""A sheet undoes only its own mark. All people and papers here are invented."""

import pytest

from graph_kb import KnowledgeBase
from tests.files.helpers import codes, lines

DOI = "10.5555/pier"


@pytest.fixture
def mark(kb, write):
    def sync(sheet, cell, title="Survey of the north pier", doi=DOI):
        head = "claim,stance,quote,source,document,doi,retracted\n"
        row = f"The pier is cracked,supports,Seen by {sheet},Ada Foxley,{title},{doi},{cell}\n"
        return kb.import_files(write(f"{sheet}.csv", head + row), sync=True)

    return sync


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_paper_counts_again_once_both_sheets_have_cleared_it(kb, mark, order, tmp_path):
    mark("a", "yes")
    mark("b", "yes")
    mark(order[0], "")
    assert lines(kb) == (0, 0)
    kb.export(tmp_path / "all.jsonl")
    with KnowledgeBase() as other:
        other.import_files(tmp_path / "all.jsonl")
        assert lines(other) == (0, 0)
    mark(order[1], "")
    assert lines(kb) == (1, 0)
    assert kb.verify().sound


@pytest.mark.parametrize("hand_first", [True, False])
def test_a_retraction_by_hand_outlasts_a_mark(kb, mark, hand_first):
    mark("a", "" if hand_first else "yes")
    (paper,) = kb.ids("document")
    assert "ALREADY_RETRACTED" not in codes(kb.retract(paper, "Made up.").report)
    mark("a", "yes")
    mark("a", "")
    assert lines(kb) == (0, 0)
    kb.reinstate(paper, "Cleared by an inquiry.")
    assert lines(kb) == (1, 0)


def test_a_notice_outlasts_a_mark(kb, mark):
    mark("a", "yes")
    kb.add([{"type": "notice", "id": "n", "kind": "retraction", "identifiers": [DOI]}])
    mark("a", "")
    assert lines(kb) == (0, 0)


def test_a_bibliographys_word_outlasts_a_mark(kb, mark, write):
    mark("a", "yes", doi="")
    entry = "TY  - JOUR\nTI  - RETRACTED: Survey of the north pier\nAU  - Foxley, Ada\nER  - \n"
    kb.import_files(write("library.ris", entry))
    mark("a", "", doi="")
    assert lines(kb) == (0, 0)


def test_a_curator_undoes_every_mark(kb, mark):
    mark("a", "yes")
    mark("b", "yes")
    kb.reinstate(kb.ids("document"), "The list was wrong.")
    mark("a", "yes")
    assert lines(kb) == (1, 0)


def test_a_retraction_of_an_earlier_form_outlasts_a_mark(kb, write):
    def sync(quote, cell):
        rows = f"claim,stance,quote,source,retracted\nIt leaks,supports,{quote},Ada Foxley,{cell}\n"
        kb.import_files(write("a.csv", rows), sync=True)

    sync("Water runs down the wal", "")
    kb.retract(kb.ids("evidence"), "Another wall.")
    sync("Water runs down the wall", "yes")
    sync("Water runs down the wall", "")
    assert lines(kb) == (0, 0)


@pytest.mark.parametrize("mark", ["RETRACTED:", "RETRACTED ARTICLE -", "RETRACTED", "REMOVED:"])
def test_a_marked_title_retracts_the_stored_paper_that_has_no_identifier(kb, tmp_path, mark):
    def entry(name, title):
        (path := tmp_path / name).write_text(f"TY  - JOUR\nTI  - {title}\nAU  - Fox, Ada\nER  - \n")
        return path

    title = "Dietary salt and blood pressure in older adults"
    kb.import_files(entry("a.ris", title), claim="Salt harms.", constants={"stance": "supports"})
    kb.import_files(entry("b.ris", f"{mark} {title}"))
    assert kb.count("document") == 1
    assert kb.claims()[0].support.live == 0


def test_a_cleared_mark_stays_cleared_when_an_edit_is_reversed(kb, write):
    header, counts = "key,claim,stance,source,text,retracted\n", []
    for text, marked in (("Worn", "yes"), ("Worn thin", "no"), ("Worn", "no")):
        sheet = write("moorings.csv", f"{header}a,It holds.,supports,Cy Knot,{text},{marked}\n")
        kb.import_files(sheet, sync=True)
        counts += [each.support.independent for each in kb.claims()]
    assert counts == [0, 1, 1]
    assert kb.import_files(sheet, sync=True).inserted == 0
