"""Finding, citing and attributing documents, and what counts as history. All is invented."""

import pytest

from graph_kb import Actor, InputError, RefusedError
from tests.samples import add, claim, document, sources

PAPERS = b"""TY  - JOUR
AU  - Okafor, Ngozi
TI  - Salt and the heart
JO  - Annals of Brine
PY  - 2021
DO  - 10.5555/salt.12
UR  - https://pubmed.ncbi.nlm.nih.gov/31234567/
L1  - scan_0042.pdf
ER  - 

TY  - JOUR
AU  - Lindqvist, Per
TI  - Kelp in cold water
JO  - Marine Letters
PY  - 2019
DO  - 10.5555/kelp.7
ER  - 
"""  # noqa: W291
TRIAL = b"Salt raised blood pressure in adults. The trial was long."
SHEET = (
    b"claim,stance,quote,source,document\n"
    b"Salt raises blood pressure.,for,Salt raised blood pressure,Ann Lee; Bo Chan,trial.txt\n"
)
ANN, BO = (Actor(name, "human", "contributor") for name in ("Ann", "Bo"))


def imported(kb, folder, files, **options):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return kb.import_files([folder / name for name in files], **options)


def titles(kb, words="", **filters):
    return [hit.title for hit in kb.search_all(words, types="document", **filters).hits]


def test_a_paper_is_found_by_its_author_identifiers_journal_year_and_file(kb, tmp_path):
    imported(kb, tmp_path, {"papers.ris": PAPERS})
    for words in (
        *("okafor", '"Ngozi Okafor"', "Okafor 2021", "okafor heart", "Annals of Brine"),
        *("10.5555/salt.12", "doi:10.5555/SALT.12", "https://dx.doi.org/10.5555/salt.12"),
        *("31234567", "PMID: 31234567", "scan_0042.pdf"),
    ):
        assert titles(kb, words) == ["Salt and the heart"], words
    for words in ("okafor kelp", "Okafor 2019", "10.5555/salt.7"):
        assert titles(kb, words) == [], words


def test_a_search_follows_what_is_learnt_of_authors(kb, tmp_path):
    imported(kb, tmp_path, {"salt.csv": SHEET, "trial.txt": TRIAL})
    assert titles(kb, "chan") == titles(kb, "trial.txt") == ["trial"]
    kb.amend(kb.resolve("Bo Chan").id, "Misread.", name="Bo Khan")
    assert (titles(kb, "chan"), titles(kb, "khan")) == ([], ["trial"])
    named = kb.attribute_documents({kb.resolve("trial").id: "Mo Farr"})
    assert titles(kb, "farr") == ["trial"]
    kb.retract(named.actions, "Wrong.")
    assert titles(kb, "farr") == []


def test_a_list_has_a_conversation_and_a_search_its_turns(kb):
    turns = [kb.add_turn("chat", "Ann", "person", text).id for text in ("Hello.", "Otters!")]
    assert [hit.id for hit in kb.search_all(types="document").hits] == ["chat"]
    assert [hit.id for hit in kb.search_all("otters").hits] == [turns[1]]
    assert len(titles(kb, sources=kb.resolve("Ann").id)) == 2
    assert (kb.usage("chat")["chat"].turns, kb.documents_without_source()) == (2, [])


def test_the_preview_gives_a_document_only_the_authors_that_it_gets(kb, tmp_path):
    files = {"salt.csv": SHEET, "trial.txt": TRIAL, "papers.ris": PAPERS}
    previewed = imported(kb, tmp_path, files, dry_run=True).preview.documents
    imported(kb, tmp_path, files)
    for each in previewed:
        stored = kb.resolve(each.title, "document")
        assert each.authors == tuple(stored.source_names)
        assert each.quoted_sources == tuple(kb.usage(stored.id)[stored.id].quoted_sources.values())
    assert {each.quoted_sources for each in previewed} == {(), ("Ann Lee", "Bo Chan")}


def test_every_unreadable_file_is_named(kb, tmp_path):
    files = {"a.pdf": b"?", "good.txt": TRIAL, "b.zzz": b"?", "c.csv": SHEET.replace(b"for", b"x")}
    with pytest.raises(InputError) as raised:
        imported(kb, tmp_path, files)
    assert list(raised.value.files) == ["a.pdf", "b.zzz", "c.csv"]
    assert all(name in str(raised.value) for name in raised.value.files)
    assert kb.revision == 0


def test_whole_documents_are_cited_with_the_evidence_that_an_import_gives(kb, tmp_path):
    imported(kb, tmp_path, {"papers.ris": PAPERS}, claim="Salt is bad.")
    papers = kb.ids("document")
    (change,) = kb.cite_documents("Kelp is good.", papers, "supports").changes
    assert (change.after.support.independent, kb.count("evidence")) == (2, 2)
    assert not kb.cite_documents("Kelp is good.", papers, "supports").report.inserted
    rival = kb.cite_documents("Kelp is good.", papers[0], "refutes")
    assert [each.code for each in rival.report.findings] == ["ALREADY_CITED"]
    for documents in ([], ["missing"]):
        with pytest.raises(InputError):
            kb.cite_documents("Kelp is bad.", documents, "supports")
    assert kb.count("claim") == 2


def test_documents_are_attributed_in_one_revision(kb):
    add(kb, document("theirs", text="Theirs."))
    ann = kb.acting_as(ANN)
    add(ann, [document(id, text=f"Note {id}.") for id in "ab"])
    given = {"a": ["Tide Watch", "ChatGPT"], "b": "Tide Watch", "theirs": "Tide Watch"}
    before = kb.revision
    ann.attribute_documents(given, kinds={"b": "record"}, source_kind="system")
    kinds = {each.label: each.record.kind for each in kb.records(kb.ids("source")).values()}
    assert kinds == {"Tide Watch": "system", "ChatGPT": "ai"}
    assert (kb.revision, kb.record("b").record.kind) == (before + 1, "record")
    assert [each.id for each in kb.documents_without_source()] == ["theirs"]
    assert len(kb.proposals()) == 1
    assert not ann.attribute_documents({"b": "tide watch"}, kinds={"b": "record"}).report.inserted
    with pytest.raises(InputError, match="names no source"):
        ann.attribute_documents({"a": "Cy Dale", "b": "n/a"})
    assert kb.revision == before + 1


@pytest.mark.parametrize(
    ("right", "wrong"),
    [(b"Chan", b"Chann"), (b"raised blood pressure", b"raised"), (b",for,", b",against,")],
)
def test_a_corrected_row_leaves_its_earlier_form_to_history(kb, tmp_path, right, wrong):
    imported(kb, tmp_path, {"salt.csv": SHEET.replace(right, wrong), "trial.txt": TRIAL})
    imported(kb, tmp_path, {"salt.csv": SHEET}, sync=True)
    found, trial = kb.explain(kb.claims()[0].id), kb.resolve("trial").id
    sides = (found.support, found.refutation)
    assert [each.standing for side in sides for each in side.citations] == ["counted"]
    assert sum(len(side.taken_back) for side in sides) == 1
    assert [len(each.ids) for each in kb.usage([trial, kb.resolve("Ann Lee").id]).values()] == [
        1,
        1,
    ]
    assert len(kb.annotations(trial).quotes) == kb.search_all("salt", types="evidence").total == 1


@pytest.fixture
def otters(kb):
    add(kb, sources("ann"), document("d", "ann", text="Otters swam."), claim())
    return kb


def test_a_citation_that_a_curator_retracts_stays_in_sight(otters):
    otters.cite("c", "d", 0, 11, "supports")
    otters.retract(otters.ids("citation"), "Unfair.")
    assert [each.standing for each in otters.explain("c").support.citations] == ["retracted"]
    assert len(otters.annotations("d").quotes) == 1
    otters.undo_citing(otters.cite("c", "d", 0, 11, "supports").report.revision)
    with pytest.raises(RefusedError):
        otters.acting_as(ANN).cite("c", "d", 0, 11, "supports")


@pytest.mark.parametrize("is_contributor", [True, False])
def test_undoing_takes_back_the_citation_its_quote_and_its_new_claim(otters, is_contributor):
    kb = otters.acting_as(ANN) if is_contributor else otters
    for _ in range(2):
        cited = kb.cite("Otters are back.", "d", 0, 11, "supports")
        (written,) = (change.after for change in cited.changes)
        assert (written.status, written.support.reports) == ("candidate", 1)
        with pytest.raises(RefusedError):
            kb.acting_as(BO).undo_citing(cited.report.revision)
        kb.undo_citing(cited.report.revision)
        assert not kb.undo_citing(cited.report.revision).report.inserted
        assert kb.claim(written.id).status == "archived"
        assert not kb.annotations("d").quotes
        assert not kb.explain(written.id).support.citations
        assert not kb.dependents("d").evidence
    assert kb.add_claim("Otters are back.").status == "candidate"
    assert otters.verify(history=True).sound


def test_undoing_keeps_what_is_used_and_refuses_other_revisions(otters, tmp_path):
    first = otters.cite("Otters are back.", "d", 0, 11, "supports").report.revision
    otters.cite("Otters are back.", "d", 0, 6, "neutral")
    otters.cite("c", "d", 0, 11, "refutes")
    (change,) = otters.undo_citing(first).changes
    assert (change.after.status, len(otters.annotations("d").quotes)) == ("candidate", 2)
    for revision in (0, 1, imported(otters, tmp_path, {"salt.csv": SHEET}).revision, 99):
        with pytest.raises(InputError, match="by hand"):
            otters.undo_citing(revision)
