"""HTML for notebooks, and tables as HTML."""

from collections.abc import Sequence

from graph_kb.presentation.markup import Markup, element
from graph_kb.text.phrases import clipped

_MOST_ROWS = 50
_LONGEST_CELL = 160
# Without this, a notebook would set whatever lies between two dollar signs as mathematics.
_PLAIN = "tex2jax_ignore mathjax_ignore"


def for_notebook(*parts: str) -> str:
    return str(element("div", *parts, class_=_PLAIN))


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return str(round(value, 4))
    return "" if value is None else str(value)


def html_table(
    columns: Sequence[str], rows: Sequence[Sequence[object]], name: str | None = None
) -> Markup:
    head = element("tr", *(element("th", column, scope="col") for column in columns))
    body = (element("tr", *(element("td", cell_text(cell)) for cell in row)) for row in rows)
    return element("table", element("thead", head), element("tbody", *body), class_=name)


def table_preview(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> list[Markup]:
    """The first rows with long cells cut short, and a line that says how many rows there are."""
    shown = [[clipped(cell_text(cell), _LONGEST_CELL) for cell in row] for row in rows[:_MOST_ROWS]]
    more = [f"The first {len(shown)} of {len(rows):,} rows."] if len(rows) > len(shown) else []
    return [html_table(columns, shown), *(element("p", words) for words in more)]
