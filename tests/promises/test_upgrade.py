"""An earlier release's store gets today's counts, and its log stays as it was.

`rules-1` and `rules-2` hold invented stores whose counts today's rules change, as 0.1 and 0.2 wrote
them. The first was made from `rules-1/files` and some records. Never regenerate them.
"""

import json
import os
import socket
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import typer

from graph_kb import Actor, KnowledgeBase, RefusedError, StoreError
from graph_kb.counting.keys import lookup_keys
from graph_kb.model.records import RECORD_CLASSES, to_fields
from graph_kb.model.versions import RULES_VERSION
from graph_kb_api.cli import build_app
from tests.effort import slow
from tests.promises.old_stores import dumped_graph, load_neo4j, unpack_sqlite
from tests.samples import add, sources

HERE = Path(__file__).parent
FIRST, SECOND = HERE / "rules-1", HERE / "rules-2"
KELP = "claim:a5fc1ce4a8a55f3898e9a4ac2fe01f82"
RANGES = {
    FIRST: {KELP: (2, 3), "copy": (1, 2), "doi": (1, 1), "plain": (2, 2)},
    SECOND: {"kelp": (1, 1)},
}
# The lines that the release counted, for the claims that now have fewer.
LOWERED = {FIRST: {KELP: 4, "copy": 2, "doi": 2}, SECOND: {"kelp": 4}}

either_release = pytest.mark.parametrize("folder", RANGES, ids=lambda folder: folder.name)
every_fixture = pytest.mark.parametrize(
    "folder", [*RANGES, *sorted(HERE.glob("format-*"))], ids=lambda folder: folder.name
)


@pytest.fixture
def folder():
    return SECOND


@pytest.fixture
def old(folder, location, request):
    """The location of the store, not yet opened by this release."""
    if "://" in location:
        load_neo4j(folder, location, request.getfixturevalue("cypher"))
    else:
        unpack_sqlite(folder, Path(location))
    return location


@pytest.fixture
def old_file(folder, tmp_path):
    unpack_sqlite(folder, tmp_path / "kb.db")
    return tmp_path / "kb.db"


@pytest.fixture
def contents(old, request):
    """Reads all that the store holds: the bytes of its files, or its nodes and edges."""
    if "://" not in old:
        return lambda: {file: file.read_bytes() for file in Path(old).parent.glob("kb.db*")}
    cypher = request.getfixturevalue("cypher")
    nodes = "MATCH (n) RETURN elementId(n) AS id, labels(n), properties(n) ORDER BY id"
    edges = "MATCH ()-[e]->() RETURN elementId(e) AS id, properties(e) ORDER BY id"
    return lambda: [list(row) for statement in (nodes, edges) for row in cypher(statement)]


def ranges(kb):
    return {c.id: (c.support.independent, c.support.independent_at_most) for c in kb.claims()}


def past(kb):
    return [
        {c.id: (c.status, c.support, c.refutation, c.last_supported_at) for c in kb.at(n).claims()}
        for n in range(1, kb.revision + 1)
    ]


def check_whole(kb, folder, *, is_restored=False):
    """The log is the one that the release backed up, and the cache is today's."""
    lines = list(map(json.loads, (folder / "backup.jsonl").read_bytes().splitlines()))
    stored = {line["record"]["id"]: line["record"] for line in lines if "salt" in line}
    read = kb.records(kb.ids(*RECORD_CLASSES))
    assert len(read) == sum("record" in line for line in lines)
    assert {id: to_fields(read[id].written) for id in stored} == stored
    result, head = kb.verify(history=True), lines[-1]["head"]
    if "://" in kb.location and not is_restored:
        # A graph that was written on its own has other salts.
        nodes = (
            n["properties"] for n in dumped_graph(folder)["nodes"] if "Revision" in n["labels"]
        )
        head = max(nodes, key=lambda node: node["number"])["hash"]
    assert (kb.needs_upgrade, result.findings, result.head) == (False, (), head)
    with KnowledgeBase() as restored:
        restored.restore(folder / "backup.jsonl")
        assert past(kb) == past(restored)


@every_fixture
def test_opening_keeps_the_log_and_rebuilds_the_cache(old, folder):
    with KnowledgeBase(old, actor=Actor("visitor", role="reader")) as kb:
        assert not kb.needs_upgrade
    with KnowledgeBase(old) as kb:
        check_whole(kb, folder)
        view = kb._store.view(kb.revision)
        kept = [e.record for e in view.entries(kb.ids(*RECORD_CLASSES)).values() if not e.erased]
        wanted = {(key, record.id) for record in kept for key in lookup_keys(record)}
        filed = view.records_by_key({key for key, _ in wanted})
        assert wanted
        assert wanted == {(key, id) for key, ids in filed.items() for id in ids}


@every_fixture
def test_a_backup_restores_whole(kb, folder):
    kb.restore(folder / "backup.jsonl")
    check_whole(kb, folder, is_restored=True)


@either_release
def test_opening_shows_progress_and_lists_the_claims_that_changed(old, folder, caplog):
    stages = []
    with KnowledgeBase(old, progress=lambda stage, *_: stages.append(stage)) as kb:
        assert ranges(kb) == RANGES[folder]
    assert {"Counting again", "Writing"} <= set(stages)
    listed = {line.split()[0]: line for line in caplog.messages if "→" in line}
    for id, lines in LOWERED[folder].items():
        assert f"support_independent {lines} → {RANGES[folder][id][0]}" in listed[id]
    caplog.clear()
    KnowledgeBase(old).close()
    assert caplog.messages == []


@pytest.mark.parametrize("folder", [FIRST])
def test_the_past_is_counted_by_todays_rules(old):
    then = json.loads((FIRST / "answers.json").read_text())
    with KnowledgeBase(old) as kb:
        number = 1 + next(n for n, claims in enumerate(then) if "doi" in claims)
        assert then[number - 1]["doi"][5] == 2
        assert number < kb.revision
        assert kb.at(number).claim("doi").support.independent == 1
        assert [hit.id for hit in kb.search_all(kb.claim(KELP).text, types="claim").hits] == [KELP]
        assert kb._store.index.frequencies(["kelp"], ["claim"], kb.revision, 9) == [1]


def test_a_stored_quote_that_splits_a_word_or_a_figure_stays_and_does_not_count(old):
    with KnowledgeBase(old) as kb:
        standings = {c.citation.evidence: c.standing for c in kb.explain("kelp").support.citations}
        assert standings == {
            **dict.fromkeys(("word", "figure", "digest"), "unverified"),
            "whole": "counted",
        }
        again = to_fields(kb.records(["word"])["word"].written) | {"id": "again"}
        with pytest.raises(RefusedError, match="QUOTE_NOT_FOUND"):
            kb.add(again)
        assert add(kb, sources("later")).inserted == 1


@either_release
def test_a_store_that_is_opened_as_it_is_gives_todays_counts_until_its_upgrade(
    old, folder, contents
):
    before = contents()
    with KnowledgeBase(old, upgrade=False) as kb:
        assert (kb.needs_upgrade, ranges(kb), kb.verify().findings) == (True, RANGES[folder], ())
        foreseen = {c.after.id: c.differences for c in kb.upgrade(dry_run=True).changes}
        with pytest.raises(StoreError, match="run `graph-kb upgrade`"):
            add(kb, sources("later"))
    assert contents() == before
    with KnowledgeBase(old, upgrade=False) as kb:
        assert {c.after.id: c.differences for c in kb.upgrade().changes} == foreseen
        assert {id: foreseen[id]["support_independent"][0] for id in LOWERED[folder]} == LOWERED[
            folder
        ]
        check_whole(kb, folder)
        assert (kb.upgrade().changes, add(kb, sources("later")).inserted) == ([], 1)


def test_the_command_upgrades_and_lists_the_changes(old, cli):
    run = cli("upgrade", "--db", old)
    assert (run.status, "4 → 1" in run.out, "Upgraded." in run.out) == (0, True, True)
    assert cli("upgrade", "--db", old).out == "The store is up to date.\n"


WHY = ("--reason", "A test.")
DRY_RUNS = {
    "accept": ("word", *WHY),
    "amend": ("word-paper", "--title", "Kelp", *WHY),
    "challenge": ("kelp", *WHY),
    "cite": ("kelp", "whole-paper", 0, 12, "supports"),
    "cite-documents": ("kelp", "for", "whole-paper"),
    "confirm": ("kelp", *WHY),
    "contradict": ("kelp", "kelp", *WHY),
    "dismiss": ("kelp", "whole-paper", 0, 12),
    "distinct": ("ada", "bo", *WHY),
    "enrich": ("--limit", 0),
    "import": (FIRST / "files",),
    "maintain": (),
    "policy set": ("promote_at=3", *WHY),
    "redact": ("word", *WHY),
    "reinstate": ("word", *WHY),
    "undo": ("1", *WHY),
    "rests-on": ("kelp", "--report", "whole", "--name", "Kelp Lab"),
    "retract": ("whole", *WHY),
    "review": ("kelp", "coherent", *WHY),
    "same-origin": ("ada", "bo", *WHY),
    "settle": ("same", "--claim", "kelp", *WHY),
    "trace": ("answer.txt", "--record", "--author", "bot"),
    "transition": ("kelp", "archived", *WHY),
    "upgrade": (),
}


def with_dry_run(command, *path):
    if any("--dry-run" in option.opts for option in command.params):
        yield " ".join(path)
    for name, each in getattr(command, "commands", {}).items():
        yield from with_dry_run(each, *path, name)


def test_checks_backups_and_dry_runs_leave_the_store_untouched(
    old, contents, cli, tmp_path, monkeypatch
):
    assert set(with_dry_run(typer.main.get_command(build_app()))) == DRY_RUNS.keys()
    monkeypatch.chdir(tmp_path)
    Path("answer.txt").write_text("Kelp lowers blood pressure (invented).")
    before = contents()
    # This store has nothing that these four could act on.
    refused = {"accept": 2, "contradict": 1, "reinstate": 1, "settle": 2, "undo": 2}
    with socket.create_server(("127.0.0.1", 0)) as unasked:
        url = ("--url", f"http://127.0.0.1:{unasked.getsockname()[1]}")
        for name, arguments in (DRY_RUNS | {"enrich": (*DRY_RUNS["enrich"], *url)}).items():
            run = cli(*name.split(), *arguments, "--dry-run", "--db", old)
            assert ("Usage:" in run.err, contents() == before) == (False, True), (name, run.err)
            assert run.status == refused.get(name, 0), (name, run.err)
    for command in (["doctor"], ["verify", "--history"], ["backup", "copy.jsonl"]):
        assert (cli(*command, "--db", old).status, contents() == before) == (0, True), command
    assert Path("copy.jsonl").read_bytes() == (SECOND / "backup.jsonl").read_bytes()


@pytest.mark.parametrize("folder", [FIRST])
def test_the_same_files_add_no_report_and_no_line(old):
    with KnowledgeBase(old) as kb:
        kb.import_files(FIRST / "files")
        assert (kb.claim(KELP).support.reports, ranges(kb)) == (4, RANGES[FIRST])


@either_release
def test_a_file_is_first_copied_for_its_owner_alone(old_file, folder, tmp_path, caplog):
    old_file.chmod(0o644)
    KnowledgeBase(old_file).close()
    (copy,) = tmp_path.glob(f"kb.db.before-rules-{RULES_VERSION}-*")
    assert str(copy) in caplog.text
    assert os.name == "nt" or stat.S_IMODE(copy.stat().st_mode) == 0o600
    unpack_sqlite(folder, tmp_path / "original.db")
    # Past the header, which counts a file's changes.
    assert copy.read_bytes()[100:] == (tmp_path / "original.db").read_bytes()[100:]


def test_without_its_copy_a_file_is_not_upgraded(old_file, tmp_path, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    before = old_file.read_bytes()
    monkeypatch.setattr(Path, "rename", full)
    with pytest.raises(StoreError, match=r"No space left.*unchanged"):
        KnowledgeBase(old_file)
    assert (list(tmp_path.iterdir()), old_file.read_bytes()) == ([old_file], before)


def test_a_damaged_store_is_left_for_verify(old, contents, cli, tamper):
    tamper("DELETE FROM records WHERE id = 'sign'", "MATCH (n {id: 'sign'}) DETACH DELETE n")
    before = contents()
    with pytest.raises(StoreError, match=r"damaged.*graph-kb verify"):
        KnowledgeBase(old)
    assert "RECORD_DELETED" in cli("verify", "--db", old).out
    assert contents() == before


def test_several_may_open_it_at_once_and_one_upgrades_it(old, folder, caplog):
    have_counted = threading.Barrier(3, timeout=60)

    def meet(stage, *_):
        if stage == "Indexing":
            have_counted.wait()

    def read(_):
        with KnowledgeBase(old, progress=meet) as kb:
            return ranges(kb)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(read, range(3))) == [RANGES[folder]] * 3
    assert caplog.text.count("Claims that changed") == 1
    with KnowledgeBase(old) as kb:
        check_whole(kb, folder)


def test_a_cache_of_other_rules_in_todays_format_is_rebuilt_or_refused(kb, location, tamper):
    def name_rules(rules):
        tamper(f"UPDATE cache SET rules = {rules}", f"MATCH (h:KBHead) SET h.rules = {rules}")

    kb.restore(SECOND / "backup.jsonl")
    name_rules(RULES_VERSION + 1)
    with pytest.raises(StoreError, match="Upgrade graph-kb"):
        KnowledgeBase(location)
    with pytest.raises(StoreError, match="Upgrade graph-kb"):
        add(kb, sources("later"))
    name_rules(RULES_VERSION - 1)
    assert kb.needs_upgrade
    with KnowledgeBase(location) as again:
        check_whole(again, SECOND, is_restored=True)


KILLED = """
import os, sys
from graph_kb import KnowledgeBase
from graph_kb.store.neo4j import writer
from graph_kb.store.neo4j.writer import Neo4jCacheWriter
from graph_kb.store.sqlite.writer import SQLiteWriter

writer.MOST_WEIGHT = 3
for each in (Neo4jCacheWriter, SQLiteWriter):
    def put_and_die(*arguments, put=getattr(each, sys.argv[2])):
        put(*arguments)
        os._exit(9)
    setattr(each, sys.argv[2], put_and_die)
KnowledgeBase(sys.argv[1])
"""


@either_release
@pytest.mark.parametrize("after", ["put_marks", *slow("put_verdicts")])
def test_a_kill_during_the_rebuild_loses_nothing(old, folder, after, caplog):
    assert subprocess.run([sys.executable, "-c", KILLED, old, after]).returncode == 9
    with KnowledgeBase(old, upgrade=False) as kb:
        assert (kb.needs_upgrade, kb.verify().findings) == (True, ())
    with KnowledgeBase(old) as kb:
        check_whole(kb, folder)
    assert all(f"{id} " in caplog.text for id in LOWERED[folder])
