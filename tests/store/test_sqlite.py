"""What only the embedded store has: a file, its format and its write-ahead log."""

import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from graph_kb import KnowledgeBase, StoreError
from graph_kb.store.sqlite import database
from graph_kb.store.sqlite.files import file_uri
from tests.samples import document
from tests.store.support import claim, source


@pytest.fixture
def path(tmp_path):
    with KnowledgeBase(tmp_path / "kb.db") as kb:
        kb.add([source("kept"), claim("secret", "The password is zanzibar")])
    return tmp_path / "kb.db"


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize(
    "make",
    [lambda path: path.write_text("A letter. " * 50), lambda path: sql(path, "CREATE TABLE t (x)")],
)
def test_a_foreign_file_is_left_untouched(tmp_path, make):
    make(path := tmp_path / "theirs")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="not a graph-kb store"):
        KnowledgeBase(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_newer_format_is_refused_even_by_a_store_already_open(path):
    with KnowledgeBase(path) as kb:
        sql(path, "PRAGMA user_version = 99")
        with pytest.raises(StoreError, match="Upgrade"):
            kb.add([source("late")])
    with pytest.raises(StoreError, match="has format 99"):
        KnowledgeBase(path)


def test_a_file_cut_short_is_called_damaged(path, cli):
    path.write_bytes(path.read_bytes()[:10_000])
    run = cli("verify", "--db", path)
    assert (run.status, "damaged" in run.err) == (3, True)


def test_a_scrub_that_a_reader_holds_up_is_finished_by_the_next_write(path, monkeypatch, caplog):
    monkeypatch.setattr("graph_kb.store.sqlite.store.SCRUB_WAIT_MS", 1)

    def on_disk():
        return any(b"zanzibar" in file.read_bytes() for file in path.parent.iterdir())

    with KnowledgeBase(path) as kb:
        with closing(kb._store.log.scan_records()) as reading:
            next(reading)
            kb.redact("secret", "Asked to")
        assert (on_disk(), "redacted text may stay" in caplog.text) == (True, True)
        kb.add([source("next")])
        assert not on_disk()


@pytest.fixture
def full_after_commit(monkeypatch):
    def fill_up(*_):
        with closing(sqlite3.connect(":memory:")) as tiny:
            tiny.executescript("PRAGMA max_page_count = 1; CREATE TABLE t (x)")

    monkeypatch.setattr("graph_kb.store.sqlite.database._checkpoint", fill_up)
    monkeypatch.setattr("graph_kb.store.sqlite.database.WAL_LIMIT_BYTES", 0)


def test_a_full_disk_after_the_commit_warns_only_of_a_redaction(path, full_after_commit, caplog):
    with KnowledgeBase(path) as kb:
        kb.add([source("next")])
        assert (kb.ids("source"), caplog.messages) == (["kept", "next"], [])
        kb.redact("secret", "Asked to")
    assert caplog.messages == [
        "Written, but redacted text may stay until the next write: database or disk is full."
    ]


def test_every_checkpoint_holds_the_write_lock_and_the_wal_stays_small(path, monkeypatch):
    connect, could_write, sizes = sqlite3.connect, [], []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(path, timeout=0)) as other:
                try:
                    could_write.append(bool(other.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(try_to_write)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    with KnowledgeBase(path) as kb:
        for number in range(24):
            kb.add([document(f"d{number}", text="x" * 500_000)])
            sizes.append(Path(f"{path}-wal").stat().st_size)
        routine = len(could_write)
        kb.redact("secret", "Asked to")
        assert kb._store._database.query("PRAGMA wal_autocheckpoint", {}) == [(0,)]
    assert (1 < routine < len(could_write), any(could_write)) == (True, False)
    assert max(sizes) < 1.5 * database.WAL_LIMIT_BYTES


def test_commits_ask_for_a_full_flush(local_kb):
    query = local_kb._store._database.query
    assert (query("PRAGMA fullfsync", {}), query("PRAGMA synchronous", {})) == ([(1,)], [(2,)])


@pytest.mark.parametrize(
    ("windows_path", "uri"),
    [
        (r"\\server\share\my kb.db", "file:////server/share/my%20kb.db"),
        (r"C:\data\#1.db", "file:///C:/data/%231.db"),
    ],
)
def test_a_windows_path_becomes_a_uri_with_no_host(windows_path, uri):
    assert file_uri(PureWindowsPath(windows_path)) == uri


def test_sqlite_opens_the_uri_of_a_unc_path(path):
    # Elsewhere than on Windows, two slashes lead to the root.
    with closing(sqlite3.connect(f"{file_uri(Path(f'/{path}'))}?mode=rw", uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM records").fetchone()[0] >= 2


def test_a_name_may_hold_what_a_uri_reserves(tmp_path):
    KnowledgeBase(path := tmp_path / "50% #1 & é.db").close()
    assert list(tmp_path.iterdir()) == [path]
