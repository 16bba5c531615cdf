"""A SQLite store among several users. Each is a child process that has given up root."""

import gzip
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from graph_kb import KnowledgeBase, StoreError
from graph_kb.store.sqlite.files import StoreFiles
from tests.samples import claim, document

ROOT = Path(__file__).parents[2]
OWNER, OTHER, TEAM = 61001, 61002, 61003

# Loads what it needs as root, since the other users may be unable to read the installation. It then
# forks for each line "USER new", and has that user's process evaluate each line "USER EXPRESSION".
USERS = f"""
import multiprocessing, os, sys
from graph_kb import KnowledgeBase as KB, StoreError
from graph_kb_api.server import doctor

def claim(id):
    return dict(type="claim", id=id, text="Finding " + id)

def doctors(path):
    return {{check.name: check.result for check in doctor.examine(path) if check.result != "ok"}}

doctor._installation = tuple
with KB() as kb:
    kb.add([claim("a")]), kb.claims(), kb.verify(), doctors(kb.location)

def serve(user, pipe):
    os.setgroups([{TEAM}]), os.setgid(user), os.setuid(user)
    while True:
        try:
            pipe.send(eval(pipe.recv(), globals()))
        except Exception as error:
            pipe.send(type(error).__name__ + ": " + str(error))

children = {{}}
for line in sys.stdin:
    user, expression = line.strip().split(" ", 1)
    if expression in ("new", "kill") and user in children:
        child = children.pop(user)[0]
        child.kill(), child.join()
    if expression == "new":
        ours, theirs = multiprocessing.Pipe()
        fork = multiprocessing.get_context("fork")
        children[user] = fork.Process(target=serve, args=(int(user), theirs), daemon=True), ours
        children[user][0].start()
    elif expression != "kill":
        children[user][1].send(expression)
    print(repr(None if expression in ("new", "kill") else children[user][1].recv()), flush=True)
"""


@pytest.fixture(scope="module")
def users():
    if not hasattr(os, "geteuid") or os.geteuid() != 0:
        pytest.skip("only root can act as other users")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", USERS], **pipes) as process:

        def ask(user, expression):
            print(user, expression, file=process.stdin, flush=True)
            return eval(process.stdout.readline())

        yield ask


@pytest.fixture
def shared(users):
    """A store of the owner's with one claim, in a folder that anyone may write in."""
    with TemporaryDirectory() as folder, ExitStack() as stack:
        os.chmod(folder, 0o777)
        with KnowledgeBase(path := Path(folder, "kb.db")) as kb:
            kb.add([claim("a")])
        try:
            os.chown(path, OWNER, TEAM)
        except OSError:
            pytest.skip("this system has no other users")
        path.chmod(0o644)
        for user in (OWNER, OTHER):
            users(user, "new")
            stack.callback(users, user, "kill")
            users(user, f"(path := {str(path)!r})")
        yield path


OPEN, CLAIMS = "(kb := KB(path, create=False)).revision", "kb.ids('claim')"


def names(path):
    return sorted(file.name for file in path.parent.iterdir())


@pytest.mark.parametrize(
    ("user", "folder_mode"), [(OTHER, 0o777), (OTHER, 0o555), (OWNER, 0o555)], ids=str
)
def test_a_store_that_cannot_be_written_is_read_and_left_alone(users, shared, user, folder_mode):
    shared.parent.chmod(folder_mode)
    before = shared.read_bytes()
    assert (users(user, OPEN), users(user, CLAIMS)) == (1, ["a"])
    assert users(user, "kb.verify().findings") == ()
    assert users(user, "kb.add([claim('b')], dry_run=True).accepted") is True
    assert "read-only for this user" in users(user, "kb.add([claim('b')])")
    assert users(user, "doctors(path)") == {"tokens": "note", "disk": "note"}
    assert (names(shared), shared.read_bytes()) == (["kb.db"], before)


def test_another_users_read_follows_the_owners_writes_and_blocks_none(users, shared):
    users(OTHER, OPEN)
    users(OWNER, OPEN)
    assert users(OWNER, "(kb.add([claim('b')]).revision, kb.close())") == (2, None)
    assert (names(shared), users(OTHER, CLAIMS)) == (["kb.db"], ["a", "b"])
    users(OWNER, OPEN)
    assert users(OWNER, "kb.add([claim('c')]).revision") == 3
    assert users(OTHER, CLAIMS) == ["a", "b", "c"]
    assert users(OWNER, "(kb.add([claim('d')]).revision, kb.close())") == (4, None)
    assert users(OTHER, CLAIMS) == ["a", "b", "c", "d"]
    users(OTHER, "kill")
    assert {file.stat().st_uid for file in shared.parent.iterdir()} == {OWNER}
    users(OWNER, OPEN)
    assert users(OWNER, "(kb.add([claim('e')]).revision, kb.close())") == (5, None)
    assert names(shared) == ["kb.db"]


def test_what_a_killed_owner_left_in_the_wal_is_read(users, shared):
    users(OWNER, OPEN)
    users(OWNER, "kb.add([claim('b')]).revision")
    users(OWNER, "kill")
    shared.parent.chmod(0o555)
    assert (users(OTHER, OPEN), users(OTHER, CLAIMS)) == (2, ["a", "b"])
    assert users(OTHER, "doctors(path)")["wal"] == "note"
    users(OTHER, "kb.close()")
    Path(f"{shared}-shm").unlink()
    users(OTHER, "setattr(sys.modules['graph_kb.store.sqlite.read_only'], 'RETRY_SECONDS', 0)")
    assert "Copy both files" in users(OTHER, OPEN)


def test_a_wal_that_the_owner_deletes_just_before_a_read_is_not_made_again(users, shared):
    database = "sys.modules['graph_kb.store.sqlite.read_only'].ReadOnlyDatabase"
    users(OTHER, f"setattr({database}, '_has_wal', lambda _, a=iter([True]): next(a, False))")
    assert (users(OTHER, OPEN), names(shared)) == (1, ["kb.db"])


def test_a_member_of_the_stores_group_does_not_block_the_owner(users, shared):
    shared.chmod(0o664)
    users(OTHER, OPEN)
    users(OTHER, "kill")
    users(OWNER, OPEN)
    assert users(OWNER, "kb.add([claim('b')]).revision") == 2


def test_files_that_another_program_left_are_named(users, shared):
    users(OTHER, "__import__('sqlite3').connect(path).execute('SELECT * FROM tokens').fetchall()")
    users(OWNER, OPEN)
    assert f"cannot write {shared}-" in users(OWNER, "kb.add([claim('b')])")
    assert users(OWNER, "doctors(path)")["wal"] == "failed"


def test_a_store_that_is_closed_to_a_user_gets_a_plain_error(users, shared):
    for path in (shared, shared.parent):
        path.chmod(0o700)
        assert users(OTHER, OPEN).startswith("StoreError: Cannot use")


def open_read_only(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(StoreFiles, "are_read_only", lambda _: True)
        return KnowledgeBase(path)


def test_a_read_with_no_lock_never_returns_what_a_write_overtook(tmp_path, monkeypatch):
    def write(id):
        with KnowledgeBase(tmp_path / "kb.db") as owner:
            owner.add([document(id, text="Words. " * 5000)])

    def overtaken(connection):
        counts.append(connection.execute("SELECT count(*) FROM records").fetchone()[0])
        if len(counts) == 1:
            write("b")
        return counts[-1]

    write("a")
    counts = []
    with open_read_only(tmp_path / "kb.db", monkeypatch) as kb:
        assert kb._store._database.read(overtaken) == counts[0] + 1
        rows = kb._store.log.scan_records()
        next(rows)
        write("c")
        with pytest.raises(StoreError, match="changed while it was read"):
            list(rows)


def test_an_older_format_is_read_from_a_copy_until_it_is_upgraded(tmp_path, monkeypatch):
    packed = ROOT / "tests/promises/format-1/store.db.gz"
    (old := tmp_path / "kb.db").write_bytes(gzip.decompress(packed.read_bytes()))
    before = old.read_bytes()
    with open_read_only(old, monkeypatch) as kb:
        claims = kb.claims()
        copy = kb._store._copy._files.main
        assert (len(claims) > 0, kb.verify().findings) == (True, ())
        with pytest.raises(StoreError, match="read-only for this user"):
            kb.add([claim("new")])
        assert (names(old), old.read_bytes()) == (["kb.db"], before)
        with KnowledgeBase(old) as owner:
            assert [each.summary for each in owner.claims()] == [each.summary for each in claims]
            owner.add([claim("new")])
            assert (kb.needs_upgrade, kb.claim("new").id) == (False, "new")
    assert not copy.parent.exists()
