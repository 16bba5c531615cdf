"""The facade's methods for files. They import the readers on first use, to start quickly."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

from graph_kb.errors import InputError, RefusedError
from graph_kb.formats.jsonl import read_json_lines
from graph_kb.formats.options import Options
from graph_kb.ingest.report import ImportReport
from graph_kb.rules.report import Report
from graph_kb.session import Session, When
from graph_kb.writing.plan import Progress, no_progress


class FileMethods(Session):
    def import_files(
        self,
        paths: str | Path | Iterable[str | Path],
        *,
        format: str | None = None,
        sources: str | Iterable[str] = (),
        claim: str | None = None,
        columns: Mapping[str, str] | None = None,
        constants: Mapping[str, str] | None = None,
        stance_words: Mapping[str, str] | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        sync: bool = False,
        confined: bool = False,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> ImportReport:
        """Commit files and folders as one batch; `-` is standard input.

        A file's ending tells its format, unless `format` does. `sources` are the authors of the
        documents, and of the rows that name none. For tables, `claim` is the one claim that all
        rows are about, `columns` gives fields their headers, `constants` gives them values, and
        `stance_words` says what other words mean. `sync` retracts what a `dataset` no longer has.
        With `confined`, a table or mapping can name no file outside its own folder.

        Raises `InputError` for a file that cannot be read, and `RefusedError` for a broken rule.
        """
        from graph_kb.formats.files import read_files
        from graph_kb.ingest.batch import Batch

        options = Options(
            format=format,
            sources=[sources] if isinstance(sources, str) else list(sources),
            columns={**({"claim": ""} if claim else {}), **(columns or {})},
            constants={**({"claim": claim} if claim else {}), **(constants or {})},
            stance_words=stance_words or {},
            date_order=date_order,
            encoding=encoding,
            dataset=dataset,
            confined=confined,
        )
        paths = [paths] if isinstance(paths, str | Path) else list(paths)
        if any(not path or "\0" in str(path) for path in paths):
            raise InputError("A path is empty, or holds a NUL; name a file or a folder.")
        drafts = read_files([Path(path) for path in paths], options)
        if sync and not drafts.datasets:
            raise InputError("--sync compares tables with their last import, and here is no table.")
        if dataset is None and len(drafts.datasets) == 1:
            dataset = "".join(filter(str.isprintable, next(iter(drafts.datasets)))) or None
        batch = Batch(drafts, self.actor, sync=sync, named=options.dataset is not None)
        try:
            plan = self._write(
                batch.items(),
                fit=lambda snapshot: batch.fit(snapshot._moment()),
                dataset=dataset,
                dry_run=dry_run,
                progress=progress,
            )
        except RefusedError as refusal:
            raise RefusedError(batch.report(refusal.report)) from None
        return batch.report(plan.report)

    def import_json_lines(
        self, lines: Iterable[bytes], *, name: str = "line", dry_run: bool = False
    ) -> Report:
        """Commit JSON Lines as one batch. `name` stands for the file in findings."""
        return self._write(read_json_lines(lines, name), dry_run=dry_run).report

    def export(
        self,
        target: str | Path | BinaryIO,
        *,
        format: str | None = None,
        claim: str | None = None,
        as_of: When | None = None,
    ) -> None:
        """Write the store, or one claim's provenance, to a path or a binary stream.

        `format` is jsonl, prov-json, prov-n, turtle, graphml, csv or xlsx. A path's ending
        tells it too.
        """
        from graph_kb.ingest.export import export

        export(self.at(as_of), target, format, claim)

    @staticmethod
    def write_template(target: str | Path | BinaryIO) -> None:
        """Write a starter sheet of invented rows: CSV, or XLSX for a path that ends so."""
        from graph_kb.ingest.export import write_template

        write_template(target)
