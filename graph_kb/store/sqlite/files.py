"""A store's file, the two that SQLite keeps beside it, and who may write them.

Nothing here opens one that exists: closing it would drop every lock that this process has on it.
"""

import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import quote

_OWNER_ONLY = 0o600
# File systems refuse to grow a file a little before they have no byte left.
_FULL_BYTES = 2**20
# No other thread may lock a new file before it has been closed.
_creating = threading.Lock()


def file_uri(path: PurePath) -> str:
    """An absolute path as a URI with no host, since SQLite refuses the one of a UNC path."""
    text = path.as_posix()
    return "file://" + quote(os.fsencode(text if text.startswith("/") else f"/{text}"), safe="/:")


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


class FileVersion(NamedTuple):
    inode: int
    size: int
    modified: int


def version_of(path: Path) -> FileVersion:
    """A value that changes when the file is written, replaced or removed."""
    try:
        found = path.stat()
    except OSError:
        return FileVersion(0, 0, 0)
    return FileVersion(found.st_ino, found.st_size, found.st_mtime_ns)


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def blocked_fix(blocking: list[Path]) -> str:
    return (
        f"This user cannot write {' and '.join(map(str, blocking))}. Stop the programs that have "
        "the store open, and give those files the store's owner and permissions."
    )


class StoreFiles:
    def __init__(self, path: Path) -> None:
        # SQLite follows links, and puts its files beside the target.
        self.main = Path(os.path.realpath(path))
        self.wal = Path(f"{self.main}-wal")
        self.shm = Path(f"{self.main}-shm")

    def create(self) -> bool:
        """Make the file for its owner only, unless it exists. Returns whether it was made.

        SQLite gives the two others the same permissions. It also reports why none can be made.
        """
        with _creating, suppress(OSError):
            if os.path.isfile(self.main) and not size_of(self.main):
                self.main.chmod(_OWNER_ONLY)
            self.main.touch(_OWNER_ONLY, exist_ok=False)
            return True
        return False

    def remove(self) -> None:
        for path in (self.shm, self.wal, self.main):
            path.unlink(missing_ok=True)

    def disk(self) -> Path:
        """The folder at which the store's disk is mounted."""
        return next(filter(os.path.ismount, self.main.parents), self.main.parent)

    def is_disk_full(self) -> bool:
        """Whether it has no room for more bytes, or for more files."""
        with suppress(OSError):
            counts = os.statvfs(self.main.parent) if hasattr(os, "statvfs") else None
            lacks_files = bool(counts and counts.f_files and not counts.f_favail)
            return lacks_files or shutil.disk_usage(self.main.parent).free < _FULL_BYTES
        return False

    def are_read_only(self) -> bool:
        """Whether the store exists, and this user cannot write it or make the files beside it."""
        if not os.path.isfile(self.main):
            return False
        has_wal = _is_writable(self.wal) and _is_writable(self.shm)
        return not (_is_writable(self.main) and (has_wal or _is_writable(self.main.parent)))

    def blocking(self) -> list[Path]:
        """The files beside a writable store that keep this user from writing to it."""
        beside = (self.wal, self.shm) if _is_writable(self.main) else ()
        return [path for path in beside if os.path.exists(path) and not _is_writable(path)]

    def share_with_group(self) -> None:
        """SQLite gives its files the store's permissions but this user's group, so correct that."""
        if hasattr(os, "chown"):
            for path in (self.wal, self.shm):
                with suppress(OSError):
                    if path.lstat().st_gid != (group := self.main.stat().st_gid):
                        os.chown(path, -1, group, follow_symlinks=False)

    def remove_stray_wal(self) -> None:
        """Delete an empty WAL that this user made by reading, and that the owner cannot write."""
        with suppress(OSError):
            found = self.wal.lstat()
            is_mine = hasattr(os, "geteuid") and found.st_uid == os.geteuid()
            is_foreign = found.st_uid != self.main.stat().st_uid
            if is_mine and is_foreign and not found.st_size and not found.st_mode & 0o022:
                self.wal.unlink()
