"""How a read differs from the present store, so that every file made from it can say so."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from graph_kb.analysis.what_if import tried_retractions
from graph_kb.loading.context import ReadContext
from graph_kb.presentation.labels import label_of
from graph_kb.presentation.messages import first_few
from graph_kb.presentation.table import ASSUMES, Table, Tabular, attribute_columns
from graph_kb.text.phrases import clipped
from graph_kb.text.runs import plain_letters

_NAMED_IN_A_PICTURE = 3
_LONGEST_IN_A_FILE_NAME = 40


@dataclass(frozen=True, slots=True)
class Assumptions:
    """The "as of" and the what-if of a read. As text, it is empty for the present store."""

    revision: int
    # The moment that is read, unless it is the present.
    as_of: datetime | None
    # The name of each record that is only supposed to be retracted, by id.
    without: Mapping[str, str]

    def sentences(self, most_names: int | None = _NAMED_IN_A_PICTURE) -> list[str]:
        """One for the "as of" and one for the what-if, where there is one."""
        said = [f"As of revision {self.revision}, on {self.as_of:%Y-%m-%d}."] if self.as_of else []
        if names := [clipped(name, 80) for name in self.without.values()]:
            listed = first_few(names, most_names or len(names), "; ")
            said.append(f"What-if: as if {listed} had been retracted.")
        return said

    def __str__(self) -> str:
        return " ".join(self.sentences(None))

    def mark(self, result: Tabular) -> Table:
        """A result's table with the column `assumes`, which stays with a row that is copied."""
        table = result.table()
        if not (said := str(self)):
            return table
        free = attribute_columns([{ASSUMES: None}], table.columns)[ASSUMES]
        columns = [free if name.casefold() == ASSUMES else name for name in table.columns]
        # With no row to hold it, the header does.
        columns.append(ASSUMES if table.rows else f"{ASSUMES}: {said}")
        rows = [(*row, said) for row in table.rows]
        return replace(table, columns=columns, rows=rows, notes=[said, *table.notes], headline="")

    def file_name(self, stem: str, ending: str, subject: str = "") -> str:
        """Such as `reports-what-if-without-ann-lee-as-of-2024-03-09-revision-12.csv`, in ASCII.

        The first words of its `subject`, such as a claim's text, come before the rest.
        """
        parts = list(filter(None, (_slug(subject), stem)))
        if self.without:
            id, name = next(iter(self.without.items()))
            parts += ["what-if-without", _slug(name) or _slug(id) or "a-record"]
            parts += [f"and-{len(self.without) - 1}-more"] if len(self.without) > 1 else []
        if self.as_of:
            parts.append(f"as-of-{self.as_of:%Y-%m-%d}-revision-{self.revision}")
        return f"{'-'.join(parts)}.{ending}"


def assumptions_of(context: ReadContext) -> Assumptions:
    number, ids = tried_retractions(context.view)
    head, entries = context.store.log.head(), context.view.entries(ids)
    is_present = not context.is_as_of and number == (head.number if head else 0)
    names = {id: label_of(entries[id].record) for id in ids}
    return Assumptions(number, None if is_present else context.now, names)


def _slug(text: str) -> str:
    letters = plain_letters(text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters[:_LONGEST_IN_A_FILE_NAME]))
