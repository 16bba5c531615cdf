"""Finds a table's header, and decides which column holds which field."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from graph_kb.errors import ColumnsError, InputError
from graph_kb.files.formats.contents import ColumnReading, FileContents
from graph_kb.files.formats.tables.grids import HEADER_WITHIN, SAVE_FORMULAS, Grid, header_key
from graph_kb.files.formats.tables.guesses import (
    STUDY_FIELDS,
    Column,
    Sheet,
    Verdict,
    is_sum,
    verdict_on,
)
from graph_kb.files.formats.tables.layout import SLOT, Layout, loose_key
from graph_kb.files.formats.tables.registrations import registration_columns
from graph_kb.model.records import suggest
from graph_kb.text.addresses import normal_url
from graph_kb.text.lookups import title_key
from graph_kb.text.placeholders import is_placeholder, is_unreported
from graph_kb.text.registries import trial_numbers

# Leaving out a second column of one of these would overstate independence.
_REPEATABLE = ("source", "rests_on", "studies", "source_id")
# A link behind a cell of one of these leads to the row's document.
_LINKING = ("document", "title", "source")
# Any two of these headers mark the table that `graph-kb reports` writes.
_RESULT_HEADERS = {header_key(name) for name in ("standing", "line", "line_shares", "study_shares")}
# A header is tested against this many rows.
_SAMPLE = 2000
# A row with words in one of these is a report, even if its source is called "Total".
_TELLING = ("quote", "text", "source", "document", "title", "doi", "url", "context")
# A line of dashes, or the fence around a table that an assistant wrote.
_RULER = re.compile(r"[-=`~]{3,}")


def _has_words(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not is_placeholder(cell)


class TableRow(NamedTuple):
    """One row, by field. `others` are the cells of the columns that have no field."""

    line: int
    cells: dict[str, str]
    others: dict[str, str]


class Table:
    """A grid whose header has been found, and whose columns have been matched to fields."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.name, self.sheet, self._layout = grid.name, grid.sheet, layout
        opening = [cells for _, cells in grid.rows[:HEADER_WITHIN]]
        scores = [layout.score(cells) for cells in opening]
        # Take the first row that scores well enough, since a data row may score higher.
        enough = min(max(scores, default=0), 3)
        at = next((at for at, score in enumerate(scores) if score >= enough), 0)
        self.headers = opening[at] if opening else []
        if len(_RESULT_HEADERS.intersection(map(header_key, self.headers))) > 1:
            raise InputError(
                f"{self.name} is a table of results from `graph-kb reports`, as its columns "
                "`standing` and `line` show. It lacks the derivations and retractions behind them, "
                "so importing it would overstate support. Import the original files, or what "
                "`graph-kb export FILE.jsonl` writes."
            )
        self._above = grid.rows[:at]
        self._links = grid.links
        self._unsaved = [cell for cell in grid.unsaved if cell[0] > grid.rows[at][0]]
        self._rows = [
            (line, cells)
            for line, cells in grid.rows[at + 1 :]
            if cells != self.headers and not _RULER.fullmatch("".join(cells))
        ]
        self.patterns: dict[str, list[str | int]] = {}
        self._doubled: list[str] = []
        # By column: what its values show, where that is not what its header suggests.
        self._verdicts: dict[int, Verdict] = {}
        self._sums: list[int] = []
        self._find_columns()
        if layout.role == "citations":
            self._drop_sums()
            self._test_guesses()
        self._registrations = self._find_registrations()
        for index in self._registrations:
            self.patterns.setdefault("studies", []).extend((index, "\0"))

    @property
    def has_rows(self) -> bool:
        return bool(self._rows)

    def has(self, *fields: str) -> bool:
        return any(name in self.patterns or name in self._layout.constants for name in fields)

    def is_mapped(self, name: str) -> bool:
        """Whether the user chose this field's columns."""
        return name in self._layout.columns

    def is_mapped_column(self, header: str) -> bool:
        return any(header in self.headers_of(name) for name in self._layout.columns)

    def unmapped(self, message: str, answers: Sequence[tuple[str, str]] = ()) -> ColumnsError:
        """An error that carries the headers, so that a person can be asked what they mean."""
        examples = {h: self._example(i) for i, h in enumerate(self.headers) if h}
        return ColumnsError(message, examples, answers)

    def check_doubts(self) -> None:
        """Raise a question about the first column whose values leave its meaning in doubt."""
        for index, verdict in self._verdicts.items():
            if verdict.question and index in self._fields():
                answers = self._answers(index)
                yes, no = (shlex.quote("=".join(answer)) for answer in answers)
                raise self.unmapped(
                    f"{self.name} has a column {self.headers[index]!r} whose meaning is in doubt: "
                    f"{verdict.reason}. If {verdict.question}, use --map {yes}. "
                    f"If not, use --map {no}.",
                    answers,
                )

    def _answers(self, index: int) -> list[tuple[str, str]]:
        """The mappings that confirm and that deny a guess, and leave the other columns as read."""
        name = self._fields()[index]
        kin = STUDY_FIELDS if name in STUDY_FIELDS else (name,)
        # Mapping `context` stops other headers from being read as studies.
        others = [at for at, field in self._fields().items() if field in kin and at != index]
        others = [at for at in others if at not in self._verdicts or self._verdicts[at].question]
        if not others and not self.is_mapped("studies" if name == "context" else name):
            return [(name, self.headers[index]), (name, "")]
        name = kin[-1]
        return [(name, self._with(name, index)), ("attribute", self._with("attribute", index))]

    def _with(self, name: str, index: int) -> str:
        """A field's columns and one more, as `--map` takes them."""
        pattern = self._left_alone if name == "attribute" else self.patterns.get(name, ())
        headers = [
            self.headers[at] for at in dict.fromkeys((*pattern, index)) if isinstance(at, int)
        ]
        return ";".join(f"{{{header}}}" for header in headers) if headers[1:] else headers[0]

    def _example(self, index: int) -> str:
        return next((c[index] for _, c in self._rows if index < len(c) and c[index]), "")[:60]

    def _index(self, header: str) -> int:
        for same in (str.strip, title_key, loose_key):
            for index, candidate in enumerate(self.headers):
                if same(header) and same(candidate) == same(header):
                    return index
        raise self.unmapped(
            f"{self.name} has no column {header!r}; {suggest(header, self.headers)}"
        )

    def _find_columns(self) -> None:
        layout, self.patterns, self._doubled = self._layout, {}, []
        for name, column in layout.columns.items():
            if column in self.headers or not SLOT.search(column):
                self.patterns |= {name: [self._index(column)]} if column else {}
            else:
                pieces = enumerate(SLOT.split(column))
                self.patterns[name] = [self._index(p) if at % 2 else p for at, p in pieces]
        self._left_alone = [at for at in self.patterns.pop("attribute", ()) if isinstance(at, int)]
        taken = {pattern[0] for pattern in self.patterns.values() if len(pattern) == 1}
        taken.update(self._left_alone, self._fields() if self.is_mapped("studies") else ())
        taken.update(at for at, verdict in self._verdicts.items() if not verdict.question)
        keys = [loose_key(header) for header in self.headers]
        if any(header.strip().casefold() == "covidence #" for header in self.headers):
            # Its "Study" is a first author and a year, which unrelated papers may share.
            taken |= {index for index, key in enumerate(keys) if key == "study"}
        for name, usual in layout.usual.items():
            if name in layout.columns or name in layout.constants:
                continue
            if name == "year" and "date" in layout.columns and not layout.columns["date"]:
                continue
            if name == "studies" and "context" in layout.columns:
                # The user has said which of these columns, if any, names a shared origin.
                usual = [header for header in usual if header not in layout.usual["context"]]
            found = [i for u in usual for i, b in enumerate(keys) if b == u and i not in taken]
            if name in layout.later:
                found = [i for i in found if i not in self._fields()]
            found += [at for at, verdict in self._verdicts.items() if verdict.field == name]
            if not found:
                continue
            if name in (_REPEATABLE if layout.later else ("source",)):
                self.patterns[name] = [piece for index in found for piece in (index, "\0")]
                continue
            self.patterns[name] = [found[0]]
            if len(found) > 1 and keys[found[0]] == keys[found[1]] and name not in layout.later:
                self._doubled.append(name)

    def _drop_sums(self) -> None:
        """Leave out the rows that sum the others, such as "Total"."""
        telling = [at for at, name in self._fields().items() if name in _TELLING]
        naming = {0, *telling, *self.patterns.get("claim", ())}

        def sums(cells: list[str]) -> bool:
            said = (at for at in telling if at < len(cells) and _has_words(cells[at]))
            # Only its heading may have words, so a second such cell settles it.
            if len(worded := list(islice(said, 2))) > 1:
                return False
            head = next((at for at, cell in enumerate(cells) if at in naming and is_sum(cell)), -1)
            return head >= 0 and worded in ([], [head]) and any(c[:1].isdecimal() for c in cells)

        self._sums = [line for line, cells in self._rows if sums(cells)]
        lines = set(self._sums)
        self._rows = [row for row in self._rows if row[0] not in lines]

    def _test_guesses(self) -> None:
        """Match the columns again whenever one's values overrule its header."""
        sample = [cells for _, cells in self._rows[:_SAMPLE]]
        sheet = Sheet()
        for at, header in enumerate(self.headers):
            cells = (row[at] if at < len(row) else "" for row in sample)
            sheet.columns.append(Column(header, ["" if is_placeholder(c) else c for c in cells]))
        chosen = {*self._layout.columns, *self._layout.constants}
        left = {*self._left_alone, *self._declined()}
        while True:
            fields, settled = self._fields(), self._verdicts
            for at, column in enumerate(sheet.columns):
                column.fields = fields[at].split(", ") if at in fields else ()
                column.is_mapped = at in left or self.is_mapped_column(column.header)
            doubts = {}
            for at, column in enumerate(sheet.columns):
                if at in settled or not (verdict := verdict_on(column, sheet)):
                    continue
                if verdict.question:
                    doubts[at] = verdict
                elif verdict.field not in chosen or column.fields:
                    settled[at] = verdict
                    break
            else:
                settled.update(doubts)
                return
            self._find_columns()

    def _find_registrations(self) -> list[int]:
        """The columns with no field that hold trial numbers, unless the user has chosen."""
        layout = self._layout
        if not layout.later or "studies" in layout.columns:
            return []
        taken = {*self._fields(), *self._declined(), *self._left_alone}
        return registration_columns(self._rows, len(self.headers), taken)

    def _declined(self) -> list[int]:
        """The columns headed like a context, where the user has chosen another or none."""
        declined = self._layout.usual["context"] if self.is_mapped("context") else []
        return [at for at, header in enumerate(self.headers) if loose_key(header) in declined]

    def _fields(self, without: Sequence[str] = ()) -> dict[int, str]:
        fields: dict[int, str] = {}
        for name, pattern in self.patterns.items():
            if name in without:
                continue
            for index in {piece for piece in pattern if isinstance(piece, int)}:
                fields[index] = f"{fields[index]}, {name}" if index in fields else name
        return fields

    def header_of(self, name: str) -> str:
        return self.headers_of(name)[0]

    def headers_of(self, name: str) -> list[str]:
        pattern = self.patterns.get(name, ())
        return [self.headers[piece] for piece in pattern if isinstance(piece, int)] or [name]

    def column(self, name: str) -> Iterator[str]:
        return (self._cell(name, cells) for _, cells in self._rows if name in self.patterns)

    def _cell(self, name: str, cells: list[str]) -> str:
        pattern = self.patterns[name]
        if len(pattern) == 1 and isinstance(at := pattern[0], int):
            return cells[at].strip() if at < len(cells) else ""
        values = {i: cells[i] if i < len(cells) else "" for i in pattern if isinstance(i, int)}
        if name == "studies":
            values |= {i: ";".join(trial_numbers(values[i])) for i in self._registrations}
        values = {i: "" if is_placeholder(value) else value for i, value in values.items()}
        if not any(values.values()):
            return ""
        return "".join(values[p] if isinstance(p, int) else p for p in pattern).strip()

    def rows_by_field(self, contents: FileContents) -> Iterator[TableRow]:
        """The data rows. Adds to `contents` how each column was read, and any faults."""
        fields, width = self._fields(), len(self.headers)
        for index, header in enumerate(self.headers):
            if (example := self._example(index)) or header:
                reason = self._verdicts[index].reason if index in self._verdicts else None
                reading = ColumnReading(self.name, header, fields.get(index), example, reason)
                contents.columns.append(reading)
        for line in self._sums:
            message = "This row sums the others, and was not read."
            contents.warn("SKIPPED", message, f"{self.name}:{line}")
        for line, cells in self._above:
            if sum(map(bool, cells)) >= max(width - 1, 3):
                message = "This row is above the header, and was not read; move it, if it is data."
                contents.warn("SKIPPED", message, f"{self.name}:{line}")
        for name in self._doubled:
            message = f"Two columns are headed {self.header_of(name)!r}; rename one."
            contents.refuse("INVALID_TABLE", message, self.name)
        for line, index in self._unsaved:
            if index in fields:
                message = f"In {self.headers[index]!r}, a formula has no saved value. "
                contents.refuse("INVALID_RECORD", message + SAVE_FORMULAS, f"{self.name}:{line}")
        linking = [
            i for name in _LINKING for i in self.patterns.get(name, ()) if isinstance(i, int)
        ]
        not_kept = self._fields(without=self._layout.later)
        for line, cells in self._rows:
            if len(cells) > width:
                contents.refuse(
                    "INVALID_TABLE",
                    f"This row has {len(cells)} cells, and the header {width}; give each column "
                    "a header, and put quotation marks round a cell that holds the delimiter.",
                    f"{self.name}:{line}",
                )
                continue
            read = {name: self._cell(name, cells) for name in self.patterns}
            others = {
                self.headers[i] or f"column {i + 1}": cell
                for i, cell in enumerate(cells)
                if cell and i not in not_kept and not is_unreported(cell)
            }
            links = (self._links.get((line, index), "") for index in linking)
            if link := next(
                (each for each in links if normal_url(each) and "orcid.org" not in each), None
            ):
                read["url"] = read.get("url") or link
            known = {**self._layout.constants, **{name: c for name, c in read.items() if c}}
            yield TableRow(line, known, others)
