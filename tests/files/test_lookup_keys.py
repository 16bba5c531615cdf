"""An import finds stored records by keys. All people and papers here are invented."""

import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from itertools import chain

import pytest

from graph_kb import KnowledgeBase
from graph_kb.counting.keys import keys_to_find, lookup_keys
from graph_kb.files.formats.contents import Row
from graph_kb.files.matching import finder
from graph_kb.files.matching.claims import ClaimMatcher
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.index import DocumentIndex
from graph_kb.files.matching.sources import SourceMatcher
from graph_kb.files.values.names import Author
from graph_kb.loading.context import present_context
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.records import parse_record
from graph_kb.store import rows
from graph_kb.store.neo4j import nodes
from graph_kb.store.neo4j.view import Neo4jView
from graph_kb.store.sqlite import view as sqlite_view
from tests.effort import tries
from tests.files.helpers import stored

NAMES = ["Ada Fox", "ada-fox", "Émile Okafor", "Okafor", "Bo Lind", "?"]
CLAIMS = ["Moss grows.", "moss  GROWS", "Ferns spread", "."]
CITATIONS = ["Okafor 2021", "Fox and Lind (2020)", "Emile et al. 2020", "Fox 2021", "Lind 2021"]
TITLES = [*CITATIONS, "Moss on north walls", "RETRACTED: Moss on north walls", "Editorial"]
URIS = [
    *("https://doi.org/10.5555/A", "10.5555/b", "https://example.org/doi/full/10.5555/c"),
    *("https://www.example.org/a/?utm_source=x", "https://doi.org/10.5555/d%23e", "on a shelf"),
]
DETAILS = {
    "title": TITLES,
    "uri": URIS,
    "published_at": ["2020-01-01", "2021-01-01"],
    "identifiers": [["pmid:12"], ["arxiv:2101.00001", "doi:10.5555/b"]],
    "text": ["Moss on north walls. doi:10.5555/a", "See 10.5555/printed, and more."],
    "attributes": [
        *({"file": "a/Moss.PDF"}, {"file": "--.txt"}, {"main_title": "Moss"}, {"main_title": 7}),
        *({"url": uri} for uri in ("", *URIS)),
    ],
}


def some(rng, choices):
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.3}


def tangle(kb, seed):
    """Records that share names and titles, and are then replaced, amended or redacted."""
    rng = random.Random(seed)
    sources = ["ada-fox", "okafor", "Bo Lind", *(f"s{n}" for n in range(5))]
    documents = ["10.5555/b", "https://doi.org/10.5555/id", *(f"d{n}" for n in range(16))]
    claims = [f"c{n}" for n in range(6)]
    details = DETAILS | {"sources": [rng.sample(sources, 2) for _ in range(4)]}
    named = {"name": NAMES, "kind": ["ai"]}
    records = [{"type": "source", "id": id, **some(rng, named)} for id in sources]
    records += [{"type": "document", "id": id, **some(rng, details)} for id in documents]
    records += [{"type": "claim", "id": id, "text": rng.choice(CLAIMS)} for id in claims]
    kb.add(rng.sample(records, len(records)))
    later = [
        {"type": "document", "id": f"v{n}", "replaces": id, "text": "New.", **some(rng, details)}
        for n, id in enumerate(rng.sample(documents, 4))
    ]
    amendable = {**details, "remove": [[uri] for uri in URIS]}
    del amendable["text"]
    changes = [(rng.choice(sources), {"name": rng.choice(NAMES)}) for _ in range(5)]
    changes += [(rng.choice(documents), some(rng, amendable)) for _ in range(20)]
    amendments = [
        {"type": "amend", "id": f"a{n}", "target": id, "reason": "Test.", **change}
        for n, (id, change) in enumerate(changes)
        if change
    ]
    kb.add([*later, *amendments])
    undone = [each["id"] for each in rng.sample(amendments, 6)]
    ends = [("retract", id) for id in undone[1:]]
    ends += [
        ("redact", rng.choice(ids)) for ids in (undone[:1], sources[:3], documents[:2], claims)
    ]
    kb.add({"type": type, "id": f"x:{id}", "target": id, "reason": "Test."} for type, id in ends)


def context_of(kb):
    return ImportContext(present_context(kb._store, datetime.now(UTC)), LOCAL_ADMIN)


def answers(context, keys, index):
    found = {key: index().lookup(*key) for key in keys}
    found |= {text: index().cited_as(text) for text in CITATIONS}
    found["bare"] = [d for pair in index().named_only_by_citation() for d in pair]
    authors = [Author(name, kind) for name in NAMES for kind in ("person", "ai")]
    rows = [Row(file="f", line=1, claim=cell) for cell in (*CLAIMS, "c1")]

    def if_stored(id):
        return None if context.ids.has_made(id) else id

    return (
        {key: [document.id for document in documents] for key, documents in found.items()},
        [if_stored(SourceMatcher(context).id_for(author)) for author in authors],
        [if_stored(ClaimMatcher(context).id_of(row)) for row in rows],
    )


def assert_keys_find_what_a_scan_does(kb, monkeypatch):
    context = context_of(kb)
    with monkeypatch.context() as patch:
        find = finder.Finder.find
        patch.setattr(finder.Finder, "find", lambda self, *_: find(self, (), 10**9))
        patch.setattr(finder.Finder, "attributed_to", lambda self, _: self.find())
        (index := DocumentIndex(context)).load([])
        keys = [key for key in index._stored if key[0] not in ("author", "bare")]
        scanned = answers(context, keys, lambda: index)
    assert keys
    # Each question has an index of its own, so that none relies on what another has read.
    assert answers(context, keys, lambda: DocumentIndex(context)) == scanned


def test_keys_find_what_a_scan_does(kb, monkeypatch):
    tangle(kb, 0)
    assert_keys_find_what_a_scan_does(kb, monkeypatch)


@pytest.mark.parametrize("seed", range(1, 1 + tries(4)))
def test_keys_find_what_a_scan_does_after_a_restore(local_kb, tmp_path, monkeypatch, seed):
    tangle(local_kb, seed)
    local_kb.backup(tmp_path / "backup")
    with KnowledgeBase() as restored:
        restored.restore(tmp_path / "backup")
        assert_keys_find_what_a_scan_does(restored, monkeypatch)


def library(numbers):
    for n in numbers:
        yield {"type": "source", "id": f"s{n}", "name": f"Ada Fox{n}"}
        yield {"type": "claim", "id": f"c{n}", "text": f"Moss {n} grows."}
        yield {
            "type": "document",
            "id": f"d{n}",
            "title": f"Moss on wall number {n}",
            "uri": f"https://doi.org/10.5555/{n}",
            "sources": [f"s{n}"],
            "published_at": "2021-01-01",
        }


@pytest.fixture
def reads(monkeypatch):
    """Gains an item for each record that either store reads, and each id that it lists."""
    read = []

    def read_record(id, *rest):
        read.append(id)
        return rows.read_record(id, *rest)

    def counted(method):
        def call(*arguments):
            found = method(*arguments)
            read.extend(chain(*found.values()) if isinstance(found, dict) else found)
            return found

        return call

    for module in (nodes, sqlite_view):
        monkeypatch.setattr(module, "read_record", read_record)
    for view in (Neo4jView, sqlite_view.SQLiteView):
        for name in ("ids", "records_by_key"):
            monkeypatch.setattr(view, name, counted(getattr(view, name)))
    return read


def test_a_small_import_reads_no_more_of_a_larger_store(kb, write, reads):
    entry = "@article{a, title={Ferns by the old mill}, author={Ada Fox1 and Bo Lind}, year={2020}}"
    header = "claim,stance,title,doi,authors,source"
    sheet = [f"Moss {n} grows,supports,Wall {n},10.5555/{n},Ada Fox{n}," for n in range(3)]
    sheet += ["Ferns spread,supports,Ferns,10.5555/new,Bo Lind,", "c4,supports,,,,Fox4 2021"]
    edited = [sheet[0].replace("supports", "refutes"), *sheet[2:]]
    kb.add([*library(range(10)), {"type": "document", "id": "bare", "title": "Fox5 2021"}])
    kb.import_files(write("old.csv", "\n".join([header, "c7,supports,,10.5555/7,,", *sheet[:2]])))

    def records_read():
        reads.clear()
        kb.import_files(write("entry.bib", entry), dry_run=True)
        kb.import_files(write("new.csv", "\n".join([header, *sheet[2:]])), dry_run=True)
        kb.import_files(write("old.csv", "\n".join([header, *edited])), sync=True, dry_run=True)
        return len(reads)

    def grow(numbers):
        kb.add(library(numbers))
        # Data sets are found by their ids' prefix, and these sort after all others.
        fields = {"type": "amend", "reason": "Test.", "attributes": {"seen": True}}
        kb.add({"id": f"row:z{n}", "target": f"d{n}", **fields} for n in numbers)

    grow(range(10, 30))
    few = records_read()
    grow(range(30, 130))
    assert 0 < records_read() <= few


def test_an_amended_title_replaces_the_old_and_a_source_is_found_by_either_name(kb, write):
    kb.add(library([1]))
    kb.amend("d1", title="Lichen on the south wall", reason="Corrected.")
    kb.amend("s1", name="Bo Lind", reason="Corrected.")
    entry = "@article{a, title={Lichen on the south wall}, author={Bo Lind}}"
    assert kb.import_files(write("new.bib", entry)).accepted
    assert (kb.ids("document"), kb.ids("source")) == (["d1"], ["s1"])
    kb.import_files(
        write("old.bib", "@article{a, title={Moss on wall number 1}, author={Ada Fox1}}")
    )
    assert (len(stored(kb, "document")), kb.ids("source")) == (2, ["s1"])


def test_a_redaction_leaves_no_key_made_from_the_text(kb):
    records = list(library([1]))
    kb.add(records)
    keys = [key for each in records for key in lookup_keys(parse_record(each))]
    assert len(context_of(kb).view.records_by_key(keys)) == len(keys)
    for each in records:
        kb.redact(each["id"], reason="Asked to.")
    assert context_of(kb).view.records_by_key(keys) == {}


@pytest.mark.parametrize(
    ("lookup", "id"),
    [
        (("claim", "moss 1 grows"), "c1"),
        (("word", "fox1"), "s1"),
        (("title", "moss on wall number 1"), "d1"),
    ],
)
def test_verify_finds_a_lost_key(tmp_path, lookup, id):
    with KnowledgeBase(tmp_path / "kb.db") as kb:
        kb.add(library([1]))
        with closing(sqlite3.connect(tmp_path / "kb.db", isolation_level=None)) as connection:
            connection.execute("DELETE FROM keys WHERE key = ?", keys_to_find(lookup)[-1:])
        assert [(f.code, f.record) for f in kb.verify().findings] == [("INDEX_MISMATCH", id)]
