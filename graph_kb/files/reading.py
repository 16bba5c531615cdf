"""Reads all the files of one import, and the files that they name."""

import os
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from graph_kb.errors import ColumnsError, InputError
from graph_kb.files.formats.bibliography.citing import cite_bibliographies
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.decoding import WINDOWS_1252, encoding_of
from graph_kb.files.formats.dispatch import MissingExtraError, is_read_as, read_file
from graph_kb.files.formats.file import MAX_FILE_BYTES, File
from graph_kb.files.formats.jsonl import lines_of, read_json_lines
from graph_kb.files.formats.networks.joining import join_network
from graph_kb.files.formats.networks.lists import has_links
from graph_kb.files.formats.options import Options
from graph_kb.files.formats.registry import READERS, SAVE_AS, is_known_ending
from graph_kb.files.formats.tables.rows import tables_in_text
from graph_kb.files.frames import DataFrame, as_csv
from graph_kb.files.paths import STANDARD_INPUT, names_of, opened, real_path, stored_name, walk
from graph_kb.model.findings import Finding
from graph_kb.model.records import Located

# Endings that can only mean JSON Lines, which are streamed. A file with no ending is taken for one.
_STREAMED = {""}.union(
    *(set(r.endings.split()) - set(r.by_content.split()) for r in READERS if r.name == "jsonl")
)
_NETWORK_ENDINGS = next(reader.all_endings for reader in READERS if reader.name == "network")
_TABLES = re.compile(rb"\[\[table\]\]|^table *=", re.M)
_DATASET_FORMATS = ("table", "mapping")
_DATASET_ENDINGS = {e for r in READERS if r.name in _DATASET_FORMATS for e in r.endings.split()}

# Gives a data set's options, and those of them that it remembered, as they are typed.
Recall: TypeAlias = Callable[[str, Options], tuple[Options, str]]


def read_files(
    paths: Sequence[Path], options: Options, recall: Recall | None = None
) -> FileContents:
    """What the files and folders say.

    A file that the user named must be readable, and the error names all that are not. One found in
    a folder is skipped instead.
    """
    batch = _BatchReader(options, recall)
    files = {path: path.parent for path in paths if not os.path.isdir(path)}
    folders = filter(os.path.isdir, paths)
    found = {path: folder for folder in folders for path in walk(folder, options.store)}
    names = names_of(found | files)
    # Mappings come first, so that the tables that they name are not also read alone.
    mappings = [path for path in names if path.suffix.lower() == ".toml"]
    for group in (mappings, [path for path in names if path not in mappings]):
        batch.look_for_links({path: None if path in files else found[path] for path in group})
        for path in group:
            if path in files:
                batch.read_named(path, names[path])
            else:
                batch.read_if_possible(path, names[path], found[path])
    batch.raise_for_unreadable_files()
    batch.read_cited_files()
    join_network(batch.contents)
    cite_bibliographies(batch.contents, options)
    contents = batch.contents
    _give_kind(contents, options.kind)
    if len(files) < len(set(paths)) and not (contents.streams or contents.need_matching):
        skipped = [finding.message for finding in contents.findings[:5]]
        raise InputError("\n".join(["The folder holds no file that can be imported.", *skipped]))
    _check_options_used(contents, options, list(names.values()))
    return contents


def _check_options_used(contents: FileContents, options: Options, names: list[str]) -> None:
    """Refuse an option for rows where no file gave any, since the user expects citations."""
    if contents.datasets or contents.feeds or any(f.severity == "error" for f in contents.findings):
        return
    unused = {
        "--claim": "claim" in options.constants,
        "--set": options.constants.keys() - {"claim"},
        "--word": options.stance_words,
        "--map": any(options.columns.values()) and not (contents.columns or contents.links),
    }
    if flags := [flag for flag, is_given in unused.items() if is_given]:
        files = names[0] if len(names) == 1 else "these files"
        fix = (
            "To cite its entries, give --claim TEXT."
            if contents.bibliographies
            else "Leave it out, and cite documents from a table or with `graph-kb cite`. "
            "If this is a table, add --as table."
        )
        skipped = [each.message for each in contents.findings[:5] if each.code == "SKIPPED"]
        problem = f"No row of {files} is cited, so {' and '.join(flags)} would do nothing. {fix}"
        raise InputError("\n".join([problem, *skipped]))


def read_frame(frame: DataFrame, options: Options, recall: Recall | None = None) -> FileContents:
    """What a DataFrame says. The documents that it names are found from the working folder."""
    batch = _BatchReader(options, recall)
    batch.read_data("DataFrame.csv", as_csv(frame))
    batch.read_cited_files()
    join_network(batch.contents)
    _give_kind(batch.contents, options.kind)
    return batch.contents


def _give_kind(contents: FileContents, kind: str | None) -> None:
    """Give a kind to the documents that no row names. A row gives its own, and can take it back."""
    if kind is None:
        return
    named = [row.document for rows in contents.datasets.values() for row in rows if row.document]
    drafts, files = set(map(id, named)), {each.file for each in named} - {None}
    for draft in contents.documents:
        if id(draft) not in drafts and draft.file not in files:
            draft.given_kind = kind


def _stream(path: Path, name: str, encoding: str | None) -> Iterator[Located | Finding]:
    with opened(path) as stream:
        yield from read_json_lines(lines_of(stream, name), name, encoding)


def _name_in_mapping(file: File) -> str | None:
    """The data set that a mapping file names. Its reader reports what is wrong with one."""
    if file.suffix == ".toml" or file.options.format == "mapping":
        with suppress(InputError), file.parsed_as("TOML"):
            return str(tomllib.loads(file.text()).get("dataset", ""))
    return None


class _BatchReader:
    """Reads each file once, and gathers the readers' results."""

    def __init__(self, options: Options, recall: Recall | None) -> None:
        self.contents = FileContents()
        self._options, self._recall = options, recall
        self._has_links = False
        self._seen: set[Path] = set()
        self._folders: dict[str, Path] = {}
        self._errors: list[InputError] = []
        # Why each named file cannot be imported.
        self._problems: dict[str, str] = {}

    def _load(self, path: Path, name: str, options: Options | None = None) -> File:
        self._seen.add(real_path(path))
        self._folders[name] = path.parent
        return self._open(path, name, options)

    def _open(self, path: Path, name: str, options: Options | None = None) -> File:
        with opened(path) as stream:
            too_large = os.path.isfile(path) and path.stat().st_size > MAX_FILE_BYTES
            data = b"" if too_large else stream.read(MAX_FILE_BYTES + 1)
        if too_large or len(data) > MAX_FILE_BYTES:
            raise InputError(f"{name} is over {MAX_FILE_BYTES // 2**20} MB; split it.")
        return self._file(path, name, data, options or self._options)

    def _file(self, path: Path, name: str, data: bytes, options: Options) -> File:
        own = options
        if options.encoding != self._options.encoding and encoding_of(data) != WINDOWS_1252:
            # It has been saved as Unicode since its encoding was remembered.
            own = replace(options, encoding=None)
        return File(
            name, data, own, lambda named: self._beside(path, named, options), self._has_links
        )

    def _read_loaded(self, path: Path, file: File) -> FileContents:
        """Read a file. Rows get the options that their data set remembers."""
        format = self._options.format
        is_table = format in _DATASET_FORMATS if format else file.suffix in _DATASET_ENDINGS
        if format is None and file.suffix == ".txt":
            # Only its remembered claim may show that it is a table.
            with suppress(InputError):
                is_table = any(tables_in_text(file))
        if not (self._recall and (is_table or is_read_as("claimreview", file, format))):
            return read_file(file, format)
        name = self._options.dataset or _name_in_mapping(file) or file.stem
        options, typed = self._recall(name, file.options)
        if not typed:
            return read_file(file, format)
        note = f"It was read with its data set's options, {typed}; --forget-options drops them."
        try:
            contents = read_file(self._file(path, file.name, file.data, options), format)
        except MissingExtraError:
            raise
        except InputError as error:
            # The same error goes on, since it may carry the table's columns.
            other = "If this is another data set, rename the file or use --dataset NAME."
            error.args = (f"{str(error).removesuffix('.')}.\n{other} {note}",)
            raise
        contents.warn("REMEMBERED", note, file.name)
        return contents

    def look_for_links(self, folders: dict[Path, Path | None]) -> None:
        """Note whether one of several tables is an edge list, whose papers the others may list.

        `folders` has the folder in which each file was found, if it was not named.
        """
        tables = [
            path
            for path, folder in folders.items()
            if path.suffix.lower() in _NETWORK_ENDINGS
            and os.path.isfile(path)
            and real_path(path) not in self._seen
            and (folder is None or self._may_read(path, folder))
        ]
        for path in tables if len(tables) > 1 else ():
            # Any fault is reported when the file is read.
            with suppress(InputError, ImportError):
                self._has_links = self._has_links or has_links(self._open(path, path.name))

    def _may_read(self, path: Path, folder: Path) -> bool:
        return not self._options.confined or real_path(path).is_relative_to(real_path(folder))

    def read(self, path: Path, name: str) -> None:
        if real_path(path) in self._seen:
            return
        suffix = path.suffix.lower()
        format = self._options.format
        if format is None and suffix in SAVE_AS and not is_known_ending(suffix):
            raise InputError(
                f"{name} is in a format that is not read; save it as {SAVE_AS[suffix]}."
            )
        if format == "jsonl" or (format is None and suffix in _STREAMED):
            # A stream is opened late, so a missing file is reported here, before any other work.
            if path != STANDARD_INPUT and not os.path.exists(path):
                self._load(path, name)
            self.contents.streams.append(_stream(path, name, self._options.encoding))
        else:
            self.contents.extend(self._read_loaded(path, self._load(path, name)))

    def read_named(self, path: Path, name: str) -> None:
        """Read a file that must be readable. If it is not, note that and go on."""
        known = len(self.contents.findings)
        try:
            self.read(path, name)
        except InputError as error:
            self._errors.append(error)
            self._problems[name] = str(error)
        if faults := [each for each in self.contents.findings[known:] if each.severity == "error"]:
            self._problems[name] = f"{faults[0].location or name}: {faults[0].message}"

    def raise_for_unreadable_files(self) -> None:
        if not self._errors:
            return
        # An error about columns carries what a caller needs to ask about them.
        error = next((e for e in self._errors if isinstance(e, ColumnsError)), self._errors[0])
        error.args, error.files = ("\n".join(self._problems.values()),), self._problems
        raise error

    def read_data(self, name: str, data: bytes) -> None:
        self._folders[name] = Path()
        file = File(name, data, replace(self._options, encoding=None))
        # Every DataFrame has this name, so only one that is given its own has options to recall.
        named = self._options.dataset is not None
        format = self._options.format
        self.contents.extend(
            self._read_loaded(Path(name), file) if named else read_file(file, format)
        )

    def read_if_possible(self, path: Path, name: str, folder: Path) -> None:
        if real_path(path) in self._seen:
            return
        try:
            if not os.path.isfile(path) or not self._may_read(path, folder):
                raise InputError(f"{name} is not a file in this folder.")
            if not is_known_ending(suffix := path.suffix.lower()) and suffix not in SAVE_AS:
                raise InputError(f"{name} has an ending that names no known format.")
            references = path.with_name(f"{path.name.partition('-')[0]}-included.ris")
            if suffix == ".csv" and os.path.isfile(references):
                raise InputError(f"{name} is part of a Cochrane data package; import its zip.")
            self.read(path, name)
        except InputError as error:
            # A mapping's tables, without their authors or edges, would overstate independence.
            is_mapping = path.suffix.lower() == ".toml" and self._names_tables(path, folder)
            if is_mapping or isinstance(error, MissingExtraError):
                raise
            self.contents.warn("SKIPPED", str(error), name)

    def _names_tables(self, path: Path, folder: Path) -> bool:
        readable = os.path.isfile(path) and self._may_read(path, folder)
        return readable and bool(_TABLES.search(self._load(path, path.name).data))

    def _beside(self, mapping: Path, named: str, options: Options) -> File:
        path = mapping.parent / named.replace("\\", "/").replace("\0", "")
        if not self._may_read(path, mapping.parent):
            raise InputError(f"{mapping.name} names {named!r}, which is outside its folder.")
        if not os.path.isfile(path):
            raise InputError(
                f"{mapping.name} names {named!r}, which is not beside it; put it there."
            )
        return self._load(path, stored_name(Path(named)), options)

    def read_cited_files(self) -> None:
        """Read the documents that tables name, if they are found from the table's folder."""
        rows = [row for rows in self.contents.datasets.values() for row in rows]
        # A bibliography's entry only lists its attachment; a table's cell asks for the file.
        named = ((row.file, row.document) for row in rows if row.document and row.document.cell)
        cited = {(table, document.file) for table, document in named if document.file}
        for table, name in sorted(cited):
            folder = self._folders.get(table) or self._folders[table.rpartition("[")[0]]
            path = folder / name
            if not os.path.isfile(path) or not self._may_read(path, folder):
                continue
            if real_path(path) in self._seen:
                continue
            inside = not Path(name).is_absolute() and ".." not in Path(name).parts
            try:
                file = self._load(path, name if inside else path.name)
                # --source speaks for the table's rows, and not for the documents that they quote.
                file.options = replace(self._options, sources=())
                format = {".json": "chat", ".nxml": "jats"}.get(file.suffix, "document")
                named_file = read_file(file, format)
                # The row cites it, so `--claim` does not cite it again as an entry.
                named_file.bibliographies.clear()
                self.contents.extend(named_file)
            except InputError as error:
                self.contents.warn("SKIPPED", str(error), name)
