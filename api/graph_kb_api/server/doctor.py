"""The checks behind `graph-kb doctor`."""

import os
import platform
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path, PurePath
from typing import Literal

from graph_kb import KnowledgeBase, StoreError
from graph_kb_api.shared.wording import NO_GRAPHVIZ

_LEAST_FREE_BYTES = 100 * 2**20
_CLOCK_TOLERANCE = timedelta(minutes=1)

_NETWORK_TYPES = re.compile(
    r"nfs4?|cifs|smb3|smbfs|afpfs|afs|webdav|davfs|9p|ceph|lustre|vboxsf"
    r"|fuse\.(sshfs|rclone|s3fs|gcsfuse|glusterfs|gvfsd-fuse)"
)
_SYNCED_NAMES = re.compile(
    r"(Dropbox|OneDrive|Nextcloud|ownCloud)( \(.+\)| - .+)?"
    r"|Google Drive|My Drive|Shared drives|iCloud ?Drive|Mobile Documents|CloudStorage"
)
_SYNC_MARKERS = (".dropbox.cache", ".stfolder")


@dataclass(frozen=True)
class Check:
    name: str
    result: Literal["ok", "note", "failed"]
    detail: str


def examine(location: str) -> list[Check]:
    checks = list(_installation())
    try:
        with KnowledgeBase(location, create=False, upgrade=False) as kb:
            described = kb.describe_store()
            checks += [*_store(described), *_contents(kb), *_decisions(kb), _tokens(kb)]
    except StoreError as error:
        return [*checks, Check("store", "failed", str(error))]
    if "://" in location:
        return checks
    file = Path(location).resolve()
    return [*checks, _disk(file, described), _wal(file, described), _folder(file)]


def _installation() -> Iterator[Check]:
    python = platform.python_version()
    yield Check("version", "ok", f"graph-kb {version('graph-kb')} on Python {python}")
    extras = KnowledgeBase.file_formats().extras | {"mcp": find_spec("mcp") is not None}
    if missing := ",".join(name for name, installed in extras.items() if not installed):
        yield Check("extras", "note", f"Some are absent; `pip install 'graph-kb[{missing}]'`.")
    else:
        yield Check("extras", "ok", ", ".join(extras))
    if find_spec("pygraphviz") is None:
        yield Check("drawings", "note", NO_GRAPHVIZ)


def _store(described: dict[str, str]) -> Iterator[Check]:
    shown = (name for name in described if name not in ("clashes", "blocked", "full", "wal_bytes"))
    facts = ", ".join(f"{name}: {described[name]}" for name in shown)
    yield Check("store", "ok", facts.removeprefix("store: "))
    if clashes := described.get("clashes"):
        yield Check(
            "labels",
            "failed",
            f"These constraints or indexes also bind graph-kb's nodes, and can refuse a write: "
            f"{clashes}. Drop them, or give graph-kb a database of its own.",
        )


def _contents(kb: KnowledgeBase) -> Iterator[Check]:
    if kb.needs_upgrade:
        found = "The store is from an earlier release, and the next command upgrades it."
        yield Check("upgrade", "note", f"{found} `graph-kb upgrade --dry-run` shows what changes.")
    now = kb.at()
    counts = f"claims: {now.count_claims():,}, evidence: {now.count('evidence'):,}"
    yield Check("contents", "ok", f"revision {now.revision:,}, {counts}")
    head = now.revisions([now.revision]).get(now.revision)
    if head and head.time > datetime.now(UTC) + _CLOCK_TOLERANCE:
        ahead = f"The newest revision is dated {head.time:%Y-%m-%d %H:%M} UTC, in the future"
        yield Check("clock", "failed", f"{ahead}; set the clock of every machine that writes.")
    else:
        yield Check("clock", "ok", "No revision is dated in the future.")


def _decisions(kb: KnowledgeBase) -> Iterator[Check]:
    stranded = kb.stranded_decisions()
    for finding in stranded:
        yield Check("decisions", "note", f"In the {finding.location}: {finding.message}")
    if not stranded:
        yield Check("decisions", "ok", "None was found on the old form of an edited row.")


def _tokens(kb: KnowledgeBase) -> Check:
    made = kb.tokens()
    live = [token for token in made if not token.revoked_at]
    if not made:
        return Check("tokens", "note", "None, so `serve` makes one for each run, on loopback.")
    if not live:
        return Check("tokens", "failed", "All are revoked; run `graph-kb token create`.")
    return Check("tokens", "ok", f"{len(live):,} in force, {len(made) - len(live):,} revoked")


def _wal(file: Path, described: dict[str, str]) -> Check:
    if blocked := described.get("blocked"):
        return Check("wal", "failed", blocked)
    if size := int(described.get("wal_bytes", 0)):
        return Check(
            "wal",
            "note",
            f"{file.name}-wal ({size / 2**20:,.1f} MiB) may hold the newest writes. While it is "
            "there, never delete it or copy the store without it; use `graph-kb backup`.",
        )
    return Check("wal", "ok", f"Every write is in {file.name} itself.")


def _folder(file: Path) -> Check:
    fix = "Keep it on a local disk and share backups, or use Neo4j."
    if kind := network_type(file):
        risk = "use from two machines can corrupt it"
        return Check("folder", "note", f"The store is on the network ({kind}), where {risk}. {fix}")
    if folder := synced_folder(file):
        risk = "Syncing an open store can corrupt it."
        return Check("folder", "note", f"{folder} seems to be synced. {risk} {fix}")
    return Check("folder", "ok", "No sign of a network or synced folder.")


def _disk(file: Path, described: dict[str, str]) -> Check:
    if full := described.get("full"):
        return Check("disk", "failed", full)
    if described.get("access") == "read-only":
        fix = "To write, change the permissions of the file and its folder."
        return Check("disk", "note", f"This user can only read {file}. {fix}")
    free = shutil.disk_usage(file.parent).free
    if free < _LEAST_FREE_BYTES:
        return Check("disk", "failed", f"Only {free / 2**20:,.0f} MiB is free; make room.")
    return Check("disk", "ok", f"{free / 2**30:,.1f} GiB free")


def synced_folder(file: Path) -> Path | None:
    """The folder above a file that a sync program seems to keep, by its name or its marker."""
    for folder in file.parents:
        is_marked = any(os.path.exists(folder / marker) for marker in _SYNC_MARKERS)
        if is_marked or _SYNCED_NAMES.fullmatch(folder.name):
            return folder
    return None


def network_type(file: PurePath) -> str | None:
    """The kind of network file system that holds a file, whose links are already resolved."""
    # Imported here, since only `doctor` needs it.
    import psutil

    if re.match(r"\\\\(?![?.]\\[A-Za-z]:)", file.drive):
        return "a Windows share"
    try:
        types = {PurePath(disk.mountpoint): disk.fstype for disk in psutil.disk_partitions(True)}
    except OSError:
        return None
    kind: str = next((types[folder] for folder in file.parents if folder in types), "")
    return kind if _NETWORK_TYPES.fullmatch(kind) else None
