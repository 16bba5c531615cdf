"""Published files, as they are."""

import shutil
from pathlib import Path

import pytest

from graph_kb import KnowledgeBase, QuoteState
from tests.effort import slow
from tests.files.helpers import codes, errors, names, parent_links, stored

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def salt(shared_data, tmp_path):
    for table in (shared_data / "salt").glob("*.csv"):
        shutil.copyfile(table, tmp_path / table.name)
    return Path(shutil.copy(DOCS / "examples" / "salt.toml", tmp_path))


def test_salt_tables_give_the_known_counts(kb, salt):
    first = kb.import_files(salt)
    claim = kb.claim("claim:salt")
    assert (claim.support.citations, claim.support.independent) == (32, 20)
    assert (claim.refutation.citations, claim.refutation.independent) == (37, 16)
    again = kb.import_files(salt)
    assert (again.inserted, again.revision) == (0, first.revision)


@pytest.mark.parametrize("offsets", [True, *slow(False)])
def test_every_annotation_of_whole_words_is_found_in_its_article(kb, shared_data, offsets):
    folder = shared_data / "evidence-inference"
    columns = {"claim": "Prompt {PromptID}"} | ({} if offsets else {"start": "", "end": ""})
    report = kb.import_files(
        [folder / "txt", folder / "annotations.csv"],
        columns=columns,
        constants={"stance": "neutral"},
        skip_misquotes=True,
    )
    quotes = stored(kb, "evidence")
    # Ten of the 201 rows repeat another in every cell. Three start within a word or a figure.
    assert (kb.count("document"), kb.count("citation")) == (40, 188)
    skipped = [each.location for each in report.findings if each.code == "SKIPPED_ROW"]
    assert skipped == [f"annotations.csv:{line}" for line in (24, 201, 225)]
    assert codes(report).count("REPEATED_ROW") == 10
    assert {each.quote.state for each in quotes} == {QuoteState.VERIFIED}
    assert {each.record.start is not None for each in quotes} == {offsets}


@pytest.mark.parametrize("name", ["pc1.json", "pc1.provn"])
def test_the_provenance_challenge(kb, shared_data, name):
    kb.import_files(shared_data / "prov" / name)
    assert (kb.count("evidence"), len(parent_links(kb))) == (33, 52)


def test_derivation_orders(kb, shared_data):
    one, two, three = (shared_data / "prov" / f"derivation{n}.provn" for n in (1, 2, 3))
    assert [error.code for error in errors(kb, two)] == ["DERIVATION_CYCLE"]
    kb.import_files(one)
    kb.import_files(three)
    assert parent_links(kb) == {("http://example.org/e2", "http://example.org/e1")}
    assert [error.code for error in errors(kb, two)] == ["DERIVATION_CYCLE"]


@pytest.mark.parametrize("run", ["grepsort", "grepucase"])
def test_workflow_runs_have_lineage(kb, shared_data, run):
    kb.import_files(shared_data / "prov" / f"{run}-run-1.primary.cwlprov.json")
    assert len(parent_links(kb)) >= 4
    assert "grep" in {algorithm.record.name for algorithm in stored(kb, "algorithm")}


@pytest.mark.slow
def test_one_library_as_bibtex_and_as_ris(location, shared_data):
    def papers(kb):
        return sorted((d.label, names(kb, d.record.sources)) for d in stored(kb, "document"))

    library = shared_data / "bibliography" / "Zotero-v2.2-385.bib"
    with KnowledgeBase() as bibtex, KnowledgeBase(location) as ris:
        bibtex.import_files(library)
        ris.import_files(library.with_suffix(".ris"))
        assert bibtex.count("document") == 385
        assert names(bibtex, bibtex.ids("source")) == names(ris, ris.ids("source"))
        assert papers(bibtex) == papers(ris)
        # Five items have their DOI only in the BibTeX, so they are matched by title.
        ris.import_files(library)
        assert papers(bibtex) == papers(ris)
