"""Authors keep their published order. The papers and people are invented."""

import json

import pytest

from tests.samples import add, cite, claim, sources

CLAIM = "Rain falls."
NAMES = ["Zoe Young", "Ada Fox", "Max Moor"]
RIS = (
    "TY  - JOUR\nTI  - Rain on the northern hills\nPY  - 2020\nDO  - 10.1234/rain\n"
    "AU  - Young, Zoe\nAU  - Fox, Ada\nAU  - Moor, Max\nER  - \n"
)
SHEET = f"claim,stance,authors,year,text\n{CLAIM},supports,{'; '.join(NAMES)},2020,It fell.\n"
MAPPING = """
[[table]]
file = "papers.csv"
key = "id"
[[table]]
file = "people.csv"
role = "authors"
key = "id"
columns.source = "name"
"""
JOINED = {
    "all.toml": MAPPING,
    "papers.csv": f"id,claim,stance,doi,year\n1,{CLAIM},supports,10.1234/rain,2020\n",
    "people.csv": "id,name\n" + "".join(f"1,{name}\n" for name in NAMES),
}


def load(kb, folder, files, **options):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return kb.import_files(folder / next(iter(files)), **options)


def only_report(kb):
    (only,) = kb.claims()
    (report,) = kb.reports(only.id).reports
    return report


@pytest.mark.parametrize(
    ("files", "options"),
    [({"rain.ris": RIS}, {"claim": CLAIM}), ({"rain.csv": SHEET}, {}), (JOINED, {})],
    ids=["bibliography", "sheet", "table of authors"],
)
def test_the_first_author_comes_first(kb, tmp_path, files, options):
    load(kb, tmp_path, files, **options)
    report = only_report(kb)
    assert (report.authors, report.label) == (NAMES, "Young et al. 2020")
    assert "source_order" not in report.attributes
    assert "; ".join(NAMES) in kb.evidence_report(kb.claims()[0].id).markdown()
    assert load(kb, tmp_path, files, **options).inserted == 0


def test_authors_that_are_learnt_later_keep_their_order(kb, tmp_path):
    load(kb, tmp_path, {"dois.csv": f"claim,stance,doi\n{CLAIM},supports,10.1234/rain\n"})
    load(kb, tmp_path, {"rain.ris": RIS})
    assert only_report(kb).authors == NAMES
    assert load(kb, tmp_path, {"rain.ris": RIS}).inserted == 0


def test_two_authors_are_both_named_in_order(kb, tmp_path):
    load(kb, tmp_path, {"rain.ris": RIS.replace("AU  - Moor, Max\n", "")}, claim=CLAIM)
    assert only_report(kb).label == "Young & Fox 2020"


@pytest.mark.parametrize("order", [None, 3, "z, a", '{"z": 1}', '[["z"]]', '["nobody"]'])
def test_without_an_order_nobody_is_called_first_until_it_is_amended(kb, order):
    seen = {"type": "evidence", "id": "e", "text": "It fell.", "sources": ["z", "a", "b"]}
    add(kb, claim(), sources("a b z"), seen | {"attributes": {"source_order": order}}, cite("e"))
    assert (only_report(kb).authors, only_report(kb).label) == (["a", "b", "z"], "It fell.")
    kb.amend("e", "As printed.", attributes={"source_order": json.dumps(["z"])})
    assert (only_report(kb).authors, only_report(kb).label) == (["z", "a", "b"], "z et al.")


@pytest.mark.parametrize(
    ("files", "options"),
    [({"rain.ris": RIS}, {"claim": CLAIM}), (JOINED, {})],
    ids=["bibliography", "table of authors"],
)
def test_a_preview_and_show_keep_the_order(cli, kb, location, tmp_path, files, options):
    (previewed,) = load(kb, tmp_path, files, dry_run=True, **options).preview.documents
    assert list(previewed.authors) == NAMES
    load(kb, tmp_path, files, **options)
    for id in kb.ids("document", "evidence"):
        assert "; ".join(NAMES) in cli("show", id, "--db", location).out
