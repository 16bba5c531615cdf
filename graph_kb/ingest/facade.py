"""The facade's methods for files."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from graph_kb.errors import InputError
from graph_kb.formats.jsonl import read_json_lines
from graph_kb.rules.report import Report
from graph_kb.session import Session
from graph_kb.writing.intake import Item
from graph_kb.writing.plan import Progress, no_progress


class FileMethods(Session):
    def import_files(
        self,
        paths: str | Path | Iterable[str | Path],
        *,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Report:
        """Commit files as one batch; `-` is standard input. Raises `RefusedError` otherwise."""
        paths = [paths] if isinstance(paths, str | Path) else paths
        items = (item for path in paths for item in _read(str(path)))
        return self._write(items, dry_run=dry_run, progress=progress).report

    def import_json_lines(
        self, lines: Iterable[bytes], *, name: str = "line", dry_run: bool = False
    ) -> Report:
        """Commit JSON Lines as one batch. `name` stands for the file in findings."""
        return self._write(read_json_lines(lines, name), dry_run=dry_run).report


def _read(path: str) -> Iterator[Item]:
    if path == "-":
        yield from read_json_lines(sys.stdin.buffer, "standard input")
        return
    try:
        with open(path, "rb") as lines:
            yield from read_json_lines(lines, path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
