"""Writes every output file, by one rule: no file is replaced unless forced, and no store ever."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from graph_kb.errors import InputError

_SQLITE_HEADER = b"SQLite format 3\0"


def check_output(path: str | Path, *, force: bool) -> None:
    """Raise `InputError` if the rule forbids writing there."""
    if not str(path) or "\0" in str(path):
        raise InputError("The path is empty, or holds a NUL; name a file.")
    real = os.path.realpath(path)
    if any(map(_is_database, {real, re.sub("-(wal|shm|journal)$", "", real)})):
        raise InputError(f"{path} belongs to a store or another database; choose another name.")
    if os.path.isfile(path) and not force:
        raise InputError(
            f"{path} exists; choose another name, or replace it with --force (force=True)."
        )


def _is_database(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    # A store in use has this file, and must not be opened: closing it would drop SQLite's locks.
    if os.path.exists(f"{path}-wal"):
        return True
    with suppress(OSError), Path(path).open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    return False


@contextmanager
def writing_to(
    target: str | Path | BinaryIO, *, force: bool, private: bool = False
) -> Iterator[BinaryIO]:
    """A stream to the target. A file appears only once it is whole and on disk.

    A `private` file is its owner's alone. Any other keeps the permissions of the one it replaces.
    """
    if not isinstance(target, str | Path):
        yield target
        return
    check_output(target, force=force)
    path = Path(os.path.realpath(target))
    draft = path.parent / f".{token_hex(8)}.partial"
    try:
        if os.path.exists(target) and not os.path.isfile(target):
            # A pipe or a device.
            with Path(target).open("wb") as out:
                yield out
            return
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as out:
            if os.path.exists(path) and not private:
                # Some file systems, such as FAT, keep no permissions.
                with suppress(OSError):
                    shutil.copymode(path, draft)
            yield out
            out.flush()
            os.fsync(out.fileno())
        # A file may have appeared there meanwhile.
        check_output(target, force=force)
        os.replace(draft, path)
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror}. Check its folder and the free space there."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
