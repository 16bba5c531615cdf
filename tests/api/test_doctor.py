"""What `doctor` says of a SQLite file's surroundings."""

from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pytest

from graph_kb import KnowledgeBase
from graph_kb_api.server.doctor import network_type
from tests.samples import claim

LINUX = {"/": "ext4", "/mnt/our team": "nfs4", "/mnt/our team/scratch": "tmpfs"}
MACOS = {"/": "apfs", "/Volumes/our team": "smbfs"}


def notes(cli, path):
    run = cli("doctor", "--json", "--db", path)
    assert run.status == 0
    return {check["name"]: check["detail"] for check in run.json if check["result"] == "note"}


def test_writes_in_the_wal_are_noted(cli, tmp_path):
    with KnowledgeBase(path := tmp_path / "kb.db") as kb:
        kb.add(claim())
        assert "kb.db-wal" in notes(cli, path)["wal"]
    assert not {"wal", "folder"} & set(notes(cli, path))


@pytest.mark.parametrize("made", ["Dropbox", "OneDrive - A Team", "work/.stfolder"])
def test_a_synced_folder_is_noted(cli, tmp_path, made):
    (tmp_path / made).mkdir(parents=True)
    folder = tmp_path / made.partition("/")[0]
    KnowledgeBase(folder / "kb.db").close()
    assert notes(cli, folder / "kb.db")["folder"].startswith(f"{folder} seems to be synced")


@pytest.mark.parametrize(
    ("table", "path", "kind"),
    [
        (LINUX, PurePosixPath("/mnt/our team/a/kb.db"), "nfs4"),
        (LINUX, PurePosixPath("/mnt/our team/scratch/kb.db"), None),
        (LINUX, PurePosixPath("/mnt/our teams/kb.db"), None),
        (MACOS, PurePosixPath("/Volumes/our team/kb.db"), "smbfs"),
        (MACOS, PurePosixPath("/Users/ann/kb.db"), None),
        ({}, PureWindowsPath(r"\\files\team\kb.db"), "a Windows share"),
        ({}, PureWindowsPath(r"\\?\C:\data\kb.db"), None),
    ],
    ids=range(7),
)
def test_a_network_folder_is_recognised(monkeypatch, table, path, kind):
    disks = [SimpleNamespace(mountpoint=folder, fstype=name) for folder, name in table.items()]
    monkeypatch.setattr("psutil.disk_partitions", lambda everything: disks if everything else [])
    assert network_type(path) == kind
