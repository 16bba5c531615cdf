"""A finished figure."""

from dataclasses import dataclass
from pathlib import Path

from graph_kb.errors import InputError
from graph_kb.presentation.display import for_notebook
from graph_kb.presentation.markup import Markup
from graph_kb.presentation.output import writing_to


@dataclass(frozen=True, slots=True, repr=False)
class Figure:
    """A drawing. `svg` can be saved as it is or put into a page; all text in it is escaped."""

    title: str
    # What it shows, for someone who cannot see it.
    description: str
    svg: str
    # There was nothing to draw, so it holds only the description, which says why.
    is_empty: bool

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write it to a file whose name ends in .svg. `force` replaces one that exists."""
        if Path(path).suffix.lower() != ".svg":
            raise InputError(f"A figure is written as SVG, not as {path}; end the name in .svg.")
        with writing_to(path, force=force) as out:
            out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{self.svg}\n'.encode())

    def __repr__(self) -> str:
        return f"<Figure: {self.title[:80]}>"

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        return for_notebook(Markup(self.svg))
