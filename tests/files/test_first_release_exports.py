"""Exports that the first release imported. The folder has the invented files, and its backup."""

from pathlib import Path

from tests.files.helpers import codes, lines, stored

FOLDER = Path(__file__).with_name("first-release-exports")
FILES = [FOLDER / name for name in ("scopus.csv", "moss.bib", "pubmed.txt")]
CITE = {"claim": "Kelp works", "constants": {"stance": "supports"}}


def test_importing_the_sheet_again_takes_the_database_out_of_the_authors(kb):
    kb.restore(FOLDER / "backup.jsonl")
    assert "READ_AGAIN" in codes(kb.import_files(FILES[0], **CITE))
    assert (kb.claims()[0].support.reports, lines(kb)) == (2, (2, 0))
    assert kb.import_files(FILES[0], **CITE).inserted == 0


def test_importing_them_all_again_cites_each_paper_once(kb):
    kb.restore(FOLDER / "backup.jsonl")
    kb.import_files(FILES, **CITE)
    assert (kb.claims()[0].support.reports, lines(kb)) == (4, (4, 0))
    documents = {each.record.title: each.record for each in stored(kb, "document")}
    # The export's text does not become its first entry.
    assert documents["pubmed"].uri is None
    assert kb.import_files(FILES, **CITE).inserted == 0
