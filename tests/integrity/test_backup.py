import json
from dataclasses import replace

import pytest

from graph_kb import Actor, InputError, KnowledgeBase, RefusedError
from graph_kb.integrity.backup import OPENING, closing_line, record_line, revision_line
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.digests import hash_of_revision, to_stored
from graph_kb.model.log import Entry, Revision
from graph_kb.model.records import parse_record
from tests.samples import Clock
from tests.store.random_log import answers, fill
from tests.store.support import NOW, STORY, claim, evidence, source


@pytest.fixture
def lines(tmp_path):
    with KnowledgeBase() as kb:
        kb.add(STORY)
        kb.add([claim("yes", subject="pier", predicate="is", object="sound")])
        kb.backup(tmp_path / "good")
    return (tmp_path / "good").read_bytes().splitlines(keepends=True)


def refusal_of(kb, path, lines):
    path.write_bytes(b"".join(lines))
    with pytest.raises(RefusedError) as refusal:
        kb.restore(path)
    left = kb.verify(history=True)
    assert (left.sound, left.revision) == (True, 0)
    return refusal.value.report.findings[0]


def test_a_log_goes_there_and_back_unchanged(location, tmp_path):
    clock = Clock()
    with KnowledgeBase(clock=clock) as first, KnowledgeBase(location, clock=clock) as second:
        fill(first, clock, seed=1, count=80)
        assert first.count("redact")
        written = first.backup(tmp_path / "one")
        assert second.restore(tmp_path / "one") == written == second.backup(tmp_path / "two")
        assert second.verify(written.head) == first.verify(written.head)
        assert second.verify(history=True).sound
        assert answers(second) == answers(first)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


def test_a_restored_store_has_its_history_and_indexes(kb, lines, tmp_path):
    kb.restore(tmp_path / "good")
    assert kb.at(1).claim("cracked").support.independent == 2
    assert kb._store.index.search(["repair"], ["document"], 2, 5) == ["memo"]
    kb.add([claim("no", subject="pier", predicate="is", object="sound", negated=True)])
    assert kb.count("contradiction") == 1


def test_an_empty_store_has_a_backup_too(kb, tmp_path):
    assert kb.backup(tmp_path / "empty") == kb.restore(tmp_path / "empty")
    assert kb.revision == 0


def test_every_cut_is_refused(kb, lines, tmp_path):
    for count in range(1, len(lines)):
        for cut in (lines[:count], [*lines[:count], lines[count][:-9]]):
            assert refusal_of(kb, tmp_path / "cut", cut).code == "BACKUP_DAMAGED"


def test_every_lost_doubled_or_edited_line_is_refused(lines, tmp_path):
    with KnowledgeBase() as kb:
        for n in range(1, len(lines)):
            edits = [[], [lines[n]] * 2, [b"[]\n"], [b'{"more":1,' + lines[n][1:]]]
            for middle in (len(lines[n]) // 3, len(lines[n]) // 2, len(lines[n]) - 9):
                flipped = bytearray(lines[n])
                flipped[middle] ^= 1
                edits.append([flipped])
            for edit in edits:
                edited = [*lines[:n], *edit, *lines[n + 1 :]]
                assert refusal_of(kb, tmp_path / "edited", edited).code == "BACKUP_DAMAGED"


def test_an_edit_is_named_with_its_line(kb, lines, tmp_path):
    edited = [line.replace(b"Lorries", b"Bicycles") for line in lines]
    finding = refusal_of(kb, tmp_path / "edited", edited)
    assert (finding.record, finding.location) == ("safe", f"{tmp_path / 'edited'}:10")


@pytest.mark.parametrize(
    ("records", "erased", "code"),
    [
        ([evidence("child", "nobody")], False, "MISSING_PARENT"),
        ([source("twice"), source("twice")], False, "BACKUP_DAMAGED"),
        ([claim("hushed")], True, "RECORD_CHANGED"),
    ],
)
def test_a_sound_chain_does_not_excuse_a_broken_rule(kb, tmp_path, records, erased, code):
    revision = Revision(1, NOW, LOCAL_ADMIN)
    rows = [
        to_stored(Entry(parse_record(r), revision, n), bytes(16)) for n, r in enumerate(records)
    ]
    revision = replace(revision, hash=hash_of_revision(revision, [row.digest for row in rows]))
    forged = [
        OPENING,
        revision_line(revision, len(rows)),
        *(record_line(row.erased() if erased else row) for row in rows),
        closing_line(revision),
    ]
    assert refusal_of(kb, tmp_path / "forged", forged).code == code


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not a graph-kb backup"),
        (json.dumps(source("s")), "graph-kb import"),
        ('{"format":"graph-kb-backup","version":2}\n', "Upgrade"),
    ],
)
def test_other_files_are_told_apart(tmp_path, cli, content, message):
    (tmp_path / "file").write_text(content)
    run = cli("restore", tmp_path / "file", "--db", tmp_path / "new.db")
    assert (run.status, message in run.err) == (2, True)


def test_only_an_admin_restores_and_only_into_an_empty_store(kb, lines, tmp_path):
    with pytest.raises(RefusedError, match="FORBIDDEN"):
        kb.acting_as(Actor("cy", role="curator")).restore(tmp_path / "good")
    kb.add([source("here")])
    with pytest.raises(RefusedError, match="STORE_NOT_EMPTY"):
        kb.restore(tmp_path / "good")
    assert kb.ids("source") == ["here"]


def test_a_backup_overwrites_nothing(story, tmp_path):
    (tmp_path / "kept").write_text("precious")
    for path, message in (("kept", "exists"), ("no/folder", "Cannot write")):
        with pytest.raises(InputError, match=message):
            story.backup(tmp_path / path)
    assert (tmp_path / "kept").read_text() == "precious"


@pytest.mark.parametrize("id", ["ann", "last"])
def test_a_damaged_store_leaves_no_backup(story, tamper, tmp_path, id):
    tamper(f"DELETE FROM records WHERE id = '{id}'", f"MATCH (n {{id: '{id}'}}) DETACH DELETE n")
    (folder := tmp_path / "backups").mkdir()
    with pytest.raises(RefusedError, match="STORE_DAMAGED"):
        story.backup(folder / "file")
    assert list(folder.iterdir()) == []


def test_the_commands_print_the_same_head(story, location, cli, tmp_path):
    file, copy = tmp_path / "backup.jsonl", tmp_path / "copy.db"
    runs = [cli("backup", file, "--db", location), cli("restore", file, "--db", copy)]
    assert {(run.status, run.out.split()[-1]) for run in runs} == {
        (0, story.verify(history=True).head)
    }
    assert cli("restore", file, "--db", copy, "--json").status == 1
