"""Reads the tables that say which paper cites which: edge lists, and lists of references."""

import re
from collections.abc import Sequence

from graph_kb.files.formats.contents import FileContents, Link
from graph_kb.files.formats.networks.papers import paper_named
from graph_kb.files.formats.tables.cells import listed_in, read_key
from graph_kb.files.formats.tables.columns import Table
from graph_kb.files.formats.tables.grids import HEADER_WITHIN, Grid, header_key
from graph_kb.files.formats.tables.layout import Layout
from graph_kb.text.placeholders import is_placeholder

Rows = Sequence[Sequence[str]]

_OF_A_PAPER = r"(?:id|key|doi|pmid|paper|article|work|node)*"
_CITING_AND_CITED = re.compile("citing" + _OF_A_PAPER), re.compile("(?:cited|cites)" + _OF_A_PAPER)
_PLAIN_ENDS = re.compile("(?:from|source)" + _OF_A_PAPER), re.compile("(?:to|target)" + _OF_A_PAPER)
# Other tables have a "source" or a "from" too, so these count only with what graph tools add.
_BESIDE_PLAIN_ENDS = frozenset({"", "id", "type", "weight", "label", "kind", "relation", "timeset"})
_OF_CITATIONS = ("claim", "stance", "derived_from")
_KEY_AND_NAME = re.compile(r"(\d+) ?[-:.)] ?(\D.*)")
_KEYS = re.compile(r"\d+(?:\.0)?(?: ?[,;] ?\d+)*[,;]?")


def edge_columns(rows: Rows) -> tuple[int, int, int] | None:
    """Where an edge list has its header, and its citing and its cited column."""
    for at, header in enumerate(rows[:HEADER_WITHIN]):
        keys = list(map(header_key, header))
        for ends in (_CITING_AND_CITED, _PLAIN_ENDS):
            found = [[i for i, key in enumerate(keys) if end.fullmatch(key)] for end in ends]
            if not all(found):
                continue
            others = {key for i, key in enumerate(keys) if i not in (*found[0], *found[1])}
            if others <= _BESIDE_PLAIN_ENDS or (
                ends is _CITING_AND_CITED and "claim" not in others
            ):
                return at, found[0][0], found[1][0]
    return None


def references_header(rows: Rows) -> int | None:
    """Where a table has its header, if each row is a numbered paper and the numbers it cites."""
    wide = (at for at, row in enumerate(rows[:HEADER_WITHIN]) if sum(map(bool, row)) > 1)
    if (at := next(wide, None)) is None:
        return None
    body = rows[at + 1 :]
    cells = [cell.strip() for row in body for cell in row[1:] if not is_placeholder(cell.strip())]
    keys = [_key_and_name(row[0])[0] for row in body]
    has_lists = any(re.search(r"\d(?:, |; ?)\d|,\d+,", cell) for cell in cells)
    if not has_lists or Table(Grid("", None, [(0, list(rows[at]))]), Layout()).has(*_OF_CITATIONS):
        return None
    # A few cells may be wrong, and are then reported by their line.
    return at if _are_mostly_keys(keys) and _are_mostly_keys(cells) else None


def _are_mostly_keys(cells: list[str]) -> bool:
    return sum(bool(_KEYS.fullmatch(cell)) for cell in cells) >= 0.75 * len(cells)


def holds_links(rows: Rows) -> bool:
    return edge_columns(rows) is not None or references_header(rows) is not None


def _key_and_name(cell: str) -> tuple[str, str | None]:
    both = _KEY_AND_NAME.fullmatch(cell.strip())
    return (both[1], both[2]) if both else (read_key(cell), None)


def read_links(grid: Grid, contents: FileContents) -> None:
    rows = [cells for _, cells in grid.rows]
    if columns := edge_columns(rows):
        _read_edges(grid, *columns, contents)
    elif (at := references_header(rows)) is not None:
        _read_references(grid, at, contents)


def _read_edges(grid: Grid, at: int, citing: int, cited: int, contents: FileContents) -> None:
    (_, header), *body = grid.rows[at:]
    # In a column of PMIDs, a bare number is one.
    prefixes = ["pmid:" * header_key(header[i]).endswith("pmid") for i in (citing, cited)]
    for line, cells in (row for row in body if row[1] != header):
        place, cells = f"{grid.name}:{line}", cells + [""] * (len(header) - len(cells))
        if is_placeholder(cells[citing]) or len(cells) > len(header):
            message = f"This row needs a paper in {header[citing]!r}, and a header over each cell."
            contents.refuse("INVALID_TABLE", message, place)
            continue
        named = zip(header, cells, strict=True)
        others = {h: c for i, (h, c) in enumerate(named) if h and c and i not in (citing, cited)}
        # A comma may be part of a name, as in "Fox, 2020".
        is_list = _KEYS.fullmatch(cells[cited]) or re.search(r"[;|\n]", cells[cited])
        for key in listed_in(cells[cited] if is_list else cells[cited] + ";"):
            ends = zip(prefixes, (read_key(cells[citing]), key), strict=True)
            one, other = (prefix + end if end.isdecimal() else end for prefix, end in ends)
            contents.links.append(Link(place, one, other, others))


def _read_references(grid: Grid, at: int, contents: FileContents) -> None:
    (_, header), *body = grid.rows[at:]
    keys = {_key_and_name(cells[0])[0] for _, cells in body}
    for line, (first, *lists) in body:
        place, (key, name) = f"{grid.name}:{line}", _key_and_name(first)
        if name:
            contents.documents.append(paper := paper_named(name, place))
            contents.keyed_papers.append((key, paper))
        if len(lists) >= len(header):
            message = "This row has more cells than the header; put quotation marks round a list."
            contents.refuse("INVALID_TABLE", message, place)
        for relation, cell in zip(header[1:], lists, strict=False):
            # Unless a paper has that number, 0 stands for no paper.
            cited = (each for each in listed_in(cell) if each != "0" or each in keys)
            contents.links += (Link(place, key, each, {"relation": relation}) for each in cited)
