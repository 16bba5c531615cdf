"""Reads a TOML mapping file, and joins the tables that it lists."""

import tomllib
from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from graph_kb.files.formats.contents import FileContents, Row
from graph_kb.files.formats.file import File
from graph_kb.files.formats.tables.cells import listed_in, read_key
from graph_kb.files.formats.tables.columns import Table
from graph_kb.files.formats.tables.identifiers import read_author_id, with_ids
from graph_kb.files.formats.tables.layout import Layout
from graph_kb.files.formats.tables.opening import grids_of
from graph_kb.files.formats.tables.row_cells import RowCells
from graph_kb.files.formats.tables.rows import missing_columns, read_rows
from graph_kb.files.values import handles
from graph_kb.files.values.name_lists import authors_in
from graph_kb.files.values.names import Author, author_named, identity_in
from graph_kb.model.records import suggest


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class _Table(_Strict):
    file: str
    sheet: str | None = None
    role: Literal["citations", "authors", "edges"] = "citations"
    meaning: Literal["cites", "derives"] | None = None
    key: str | None = None
    columns: dict[str, str] = {}
    constants: dict[str, str] = {}
    stance_words: dict[str, str] = {}
    date_order: Literal["dmy", "mdy"] | None = None


class _Mapping(_Strict):
    dataset: str | None = None
    table: list[_Table] = Field(min_length=1)


def read(file: File) -> FileContents:
    """Read the tables as one data set: citations first, then their authors and edges."""
    mapping, contents = _parse(file), FileContents()
    assert file.open_beside
    options = replace(file.options, dataset=file.options.dataset or mapping.dataset or None)
    dataset = options.dataset or file.stem
    rows = contents.rows_of(dataset)
    keyed: dict[str, list[Row]] = defaultdict(list)
    for spec in sorted(mapping.table, key=lambda spec: spec.role != "citations"):
        if (spec.role == "edges") != (spec.meaning is not None):
            raise file.unreadable(
                f"must say what the edges of {spec.file} mean, and of no other table: "
                'meaning = "cites" if one report only refers to the other, which changes no '
                'count, or "derives" if it is computed from it, which makes them one line.'
            )
        table = _open(named := file.open_beside(spec.file), spec)
        contents.findings += named.encoding_warnings()
        if spec.role == "authors":
            _join_authors(table, keyed, dataset, contents)
        elif spec.role == "edges":
            _join_edges(table, keyed, spec.meaning == "derives", contents)
        else:
            words = {**spec.stance_words, **options.stance_words}
            table_options = replace(
                options, stance_words=words, date_order=spec.date_order or options.date_order
            )
            for row in read_rows(table, table_options.for_dataset(dataset), contents):
                rows.append(row)
                keyed[(row.key or "").casefold()].append(row)
    return contents


def _parse(file: File) -> _Mapping:
    with file.parsed_as("TOML"):
        values = tomllib.loads(file.text())
    try:
        return _Mapping.model_validate(values)
    except ValidationError as error:
        detail = error.errors()[0]
        path = ".".join(str(p + 1 if isinstance(p, int) else p) for p in detail["loc"])
        problem = detail["msg"].lower()
        if detail["type"] == "extra_forbidden":
            known = (_Table if len(detail["loc"]) > 1 else _Mapping).model_fields
            problem = f"no such setting; {suggest(str(detail['loc'][-1]), known)}"
        raise file.unreadable(f"is not a valid mapping. `{path}`: {problem}") from None


def _open(file: File, spec: _Table) -> Table:
    columns, constants = {**spec.columns, **({"key": spec.key} if spec.key else {})}, spec.constants
    if spec.role == "citations":
        columns, constants = (
            {**columns, **file.options.columns},
            {**constants, **file.options.constants},
        )
    layout = Layout(spec.role, columns, constants)
    grids = [grid for grid in grids_of(file, layout.score) if spec.sheet in (None, grid.sheet)]
    if len(grids) != 1:
        raise file.unreadable("must have one sheet with rows in it; name it with `sheet`.")
    table = Table(grids[0], layout)
    if spec.role == "citations" and (missing := missing_columns(table)):
        raise file.unreadable(missing)
    needed = {"authors": [["key"], ["source", "source_id"]], "edges": [["from"], ["to"]]}
    for fields in needed.get(spec.role, ()):
        if not table.has(*fields):
            raise file.unreadable(f"has no column for `{fields[0]}`; name it under `columns`.")
    return table


def _rows_keyed(key: str, keyed: dict[str, list[Row]], row_cells: RowCells) -> list[Row]:
    rows = keyed.get(read_key(key).casefold(), []) if key else []
    if not rows:
        row_cells.refuse(f"No citation has the key {key[:60]!r}; correct it, or add that row.")
    return rows


def _join_authors(
    table: Table, keyed: dict[str, list[Row]], dataset: str, contents: FileContents
) -> None:
    for entry in table.rows_by_field(contents):
        row_cells = RowCells(table, entry, contents)
        name, id = (
            (row_cells.text("source") or "").replace("\0", ";").strip(";"),
            row_cells.text("source_id"),
        )
        if id:
            made = identity_in(id) or handles.dataset_author_handle(dataset, read_key(id))
            header = table.header_of("source_id")
            reader = partial(read_author_id, header=header, dataset=dataset)
            author = author_named(name, made) or Author(id, id=made)
            authors = with_ids([author], [[row_cells.read_or_warn(header, reader, id)]])
        else:
            authors = authors_in(name)
        for row in _rows_keyed(row_cells.text("key") or "", keyed, row_cells):
            row.document_authors += row_cells.with_kind(authors)


def _join_edges(
    table: Table, keyed: dict[str, list[Row]], derives: bool, contents: FileContents
) -> None:
    for entry in table.rows_by_field(contents):
        row_cells = RowCells(table, entry, contents)
        keys = listed_in(row_cells.text("to") or "")
        targets = [row for key in keys for row in _rows_keyed(key, keyed, row_cells)]
        for row in _rows_keyed(row_cells.text("from") or "", keyed, row_cells):
            if derives:
                row.derived_from += [target.key or "" for target in targets]
            elif row.document and all(target.document for target in targets):
                row.cites += targets
            else:
                row_cells.refuse("Only documents cite each other; give both rows a title or a DOI.")
