"""A store's files: who may read new ones, what a refusal leaves, and a disk with no room."""

import json
import os
import shutil
import socket
import sqlite3
import stat
import subprocess
import sys

import pytest

from graph_kb import Actor, KnowledgeBase, RefusedError
from graph_kb_api.cli import main
from tests.samples import claim

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")

BAD = {"type": "citation", "evidence": "absent", "claim": "absent", "stance": "supports"}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "stores").mkdir()
    return tmp_path / "stores" / "kb.db"


def modes(path):
    return {file.name: stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()}


def status(*arguments):
    with pytest.raises(SystemExit) as ended:
        main([str(each) for each in arguments])
    return ended.value.code


@pytest.mark.parametrize("is_touched", [False, True])
def test_a_new_store_is_its_owners_alone_until_it_is_shared(path, is_touched):
    umask = os.umask(0)
    try:
        if is_touched:
            path.touch()
        with KnowledgeBase(path) as kb:
            kb.add([claim("a")])
            assert modes(path) == {"kb.db": 0o600, "kb.db-wal": 0o600, "kb.db-shm": 0o600}
    finally:
        os.umask(umask)
    path.chmod(0o660)
    with KnowledgeBase(path) as kb:
        kb.add([claim("b")])
        assert modes(path) == {"kb.db": 0o660, "kb.db-wal": 0o660, "kb.db-shm": 0o660}


@pytest.mark.parametrize(
    "command",
    [
        "import bad.csv",
        "import bad.csv --json",
        "import absent.csv",
        "import cut.ris",
        "restore bad.csv",
        "restore cut.jsonl",
        "token create ann --secret-from SHORT",
        "serve --host 127.0.0.1 --port {taken}",
    ],
)
def test_a_refused_command_leaves_no_new_store(path, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHORT", "x")
    (tmp_path / "bad.csv").write_text("claim,stance,text,source\nIt rains.,perhaps so,Wet,Ada\n")
    (tmp_path / "cut.ris").write_text("TY  - JOUR\nTI  - Rain\nAU  - Fo")
    with KnowledgeBase() as kb:
        kb.add([claim("a")])
        kb.add([claim("b")])
        kb.backup(cut := tmp_path / "cut.jsonl")
    cut.write_bytes(cut.read_bytes()[:-150])
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = command.format(taken=taken.getsockname()[1]).split()
        assert status(*arguments, "--db", path) in (1, 2)
    assert modes(path) == {}


def refuse_after(path, step):
    with KnowledgeBase(path) as kb:
        result = step(kb)
        with pytest.raises(RefusedError) as refusal:
            kb.add([BAD])
        kb.__exit__(refusal.type)
    return result


def test_a_refusal_through_a_link_leaves_only_the_link(path):
    (link := path.with_name("link.db")).symlink_to(path)
    with pytest.raises(RefusedError), KnowledgeBase(link) as kb:
        kb.add([BAD])
    assert os.listdir(path.parent) == ["link.db"]


@pytest.mark.parametrize(
    "write", [lambda kb: kb.add([claim("a")]), lambda kb: kb.create_token(Actor("ann"))]
)
def test_a_refusal_keeps_a_new_store_that_holds_something(path, write):
    refuse_after(path, write)
    with KnowledgeBase(path, create=False) as kb:
        assert kb.revision + len(kb.tokens()) == 1


def test_a_refusal_keeps_an_empty_store_that_was_there_before(path):
    KnowledgeBase(path).close()
    refuse_after(path, lambda _: None)
    assert list(modes(path)) == ["kb.db"]


def test_a_refusal_keeps_a_new_store_that_someone_else_has_open(path):
    with refuse_after(path, lambda _: KnowledgeBase(path)) as other:
        other.add([claim("a")])
    with KnowledgeBase(path, create=False) as kb:
        assert kb.ids("claim") == ["a"]


def test_a_store_that_is_discarded_while_it_is_being_opened_is_made_again(path, monkeypatch):
    first, connect = [KnowledgeBase(path)], sqlite3.connect

    def overtaken(*arguments, **options):
        connection = connect(*arguments, **options)
        if first:
            first.pop().__exit__(RefusedError)
            assert not path.exists()
        return connection

    monkeypatch.setattr(sqlite3, "connect", overtaken)
    with KnowledgeBase(path) as second:
        second.add([claim("a")])
    with KnowledgeBase(path, create=False) as kb:
        assert kb.ids("claim") == ["a"]


# Runs each command on a small disk of its own, which is filled with bytes or with files.
ON_A_FULL_DISK = """
import contextlib, io, itertools, json, os, shutil, sys
from graph_kb_api.cli import main

source, disk, filling, commands = sys.argv[1:]
shutil.copytree(source, disk, dirs_exist_ok=True)
with contextlib.suppress(OSError):
    for number in itertools.count():
        with open(f"{disk}/filler{number}", "wb") as file:
            file.write(bytes(2**23 if filling == "bytes" else 0))
results = {}
for command in json.loads(commands):
    if command == "free":
        for name in os.listdir(disk):
            if name.startswith("filler"):
                os.remove(f"{disk}/{name}")
        continue
    said = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        try:
            main(command.split())
        except SystemExit as ended:
            results[command] = ended.code or 0, " ".join(said.buffer.getvalue().decode().split())
print(json.dumps([results, os.listdir(disk)]))
"""


def on_a_full_disk(source, disk, filling, commands):
    mount = 'mount -t tmpfs -o size=4m,nr_inodes=20 small "$0" && exec "$@"'
    mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, disk]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"]).returncode:
        pytest.skip("this system lets no process mount a disk of its own")
    script = [sys.executable, "-c", ON_A_FULL_DISK, source, disk, filling, json.dumps(commands)]
    environment = os.environ | {"GRAPH_KB_DB": str(disk / "kb.db"), "COLUMNS": "500"}
    output = subprocess.check_output([*mounted, *script], cwd=disk.parent, env=environment)
    return json.loads(output)


@pytest.mark.parametrize(
    ("filling", "left"), [("bytes", ""), ("bytes", "-wal"), ("bytes", "-wal -shm"), ("files", "")]
)
def test_a_store_on_a_full_disk_is_read_and_a_write_names_the_disk(path, tmp_path, filling, left):
    source, disk = tmp_path / "source", tmp_path / "disk"
    source.mkdir(), disk.mkdir()
    with KnowledgeBase(path) as kb:
        kb.add([claim("a")])
    with KnowledgeBase(path) as kb:
        kb.add([claim("b")])
        # What a crash leaves: the second claim is only in the WAL.
        for ending in ["", *left.split()] if left else []:
            subprocess.run(["cp", f"{path}{ending}", source], check=True)
    if not left:
        shutil.copy(path, source)
    (tmp_path / "s.csv").write_text("claim,stance,text,source\nIt rains.,for,Wet,Ada Fox\n")
    reads = ["claims --json", "verify", "backup saved.jsonl", "import s.csv --json --dry-run"]
    writes = ["import s.csv", f"import s.csv --db {disk}/new.db"]
    commands = [*reads, *writes, "doctor", "free", "import s.csv --json"]
    results, names = on_a_full_disk(source, disk, filling, commands)
    for command in (*reads, commands[-1]):
        assert results[command][0] == 0, results[command]
    assert all(f'"{id}"' in results["claims --json"][1] for id in "ab")
    for command in writes:
        assert results[command][0] == 3
        assert f"the disk at {disk} is full" in results[command][1]
        assert "“graph-kb backup” to another disk" in results[command][1]
    assert results["doctor"][0] != 0
    assert "permissions" not in results["doctor"][1]
    assert names == ["kb.db"]
    with KnowledgeBase() as kb:
        kb.restore(tmp_path / "saved.jsonl")
        assert kb.ids("claim") == ["a", "b"]
