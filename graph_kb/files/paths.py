"""Finds the files in folders, names them, and opens them."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from graph_kb.errors import InputError
from graph_kb.text.lookups import storable

STANDARD_INPUT = Path("-")
# What SQLite adds to a database's name for each of its files.
_STORE_ENDINGS = ("", "-wal", "-shm", "-journal")


def walk(folder: Path, store: str | None) -> Iterator[Path]:
    """The files in a folder and below it, in order, but for hidden, temporary and the store's."""
    own = {Path(f"{real_path(Path(store))}{end}") for end in _STORE_ENDINGS} if store else set()

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        paths = (Path(parent, name) for name in sorted(files) if not name.startswith((".", "~$")))
        yield from (path for path in paths if real_path(path) not in own)


def names_of(roots: dict[Path, Path]) -> dict[Path, str]:
    """Each file's name: its path below its root folder, with more of it if two would clash."""
    names = {path: path.relative_to(root) if path.name else path for path, root in roots.items()}
    for name, count in Counter(names.values()).items():
        if count > 1:
            alike = {path: real_path(path) for path in names if names[path] == name}
            common = os.path.commonpath([path.parent for path in alike.values()])
            names.update({path: whole.relative_to(common) for path, whole in alike.items()})
    if STANDARD_INPUT in names:
        names[STANDARD_INPUT] = Path("standard input")
    return {path: stored_name(name) for path, name in names.items()}


def real_path(path: Path) -> Path:
    """The path with links resolved. Unlike `Path.resolve`, it does not raise on a loop."""
    return Path(os.path.realpath(path))


def stored_name(name: Path) -> str:
    """A file's name, spelt the same on every platform."""
    return unicodedata.normalize("NFC", storable(name.as_posix()))


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Open a file or standard input. A failure becomes an `InputError`."""
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}; check the path.") from None
