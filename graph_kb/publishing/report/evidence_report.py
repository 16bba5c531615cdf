"""A finished report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from graph_kb.errors import InputError
from graph_kb.presentation.markup import element
from graph_kb.publishing.report.as_html import as_html
from graph_kb.publishing.report.as_markdown import as_markdown
from graph_kb.publishing.report.blocks import Block, Picture


@dataclass(frozen=True, slots=True, repr=False)
class EvidenceReport:
    """Some claims' verdicts, figures and reports, with the methods and how to reproduce them."""

    title: str
    _blocks: Sequence[Block]

    def html(self) -> str:
        """A whole page, which needs no other file."""
        return as_html(self.title, self._blocks)

    def markdown(self) -> str:
        """Markdown that needs no other file: each figure is described in words."""
        return as_markdown(self._blocks, {})

    def save(self, path: str | Path) -> list[Path]:
        """Write an .html file, or an .md file with its figures beside it. Returns what it wrote."""
        from graph_kb.files.exporting import writing_to

        path, figures = Path(path), {}
        if path.suffix.lower() not in (".html", ".htm", ".md", ".markdown"):
            raise InputError(
                f"The ending of {path} names no format of report; use .html or .md. "
                "For a PDF, print the HTML from a browser."
            )
        with writing_to(path) as out:
            if path.suffix.lower().startswith(".htm"):
                out.write(self.html().encode())
            else:
                for each in (block for block in self._blocks if isinstance(block, Picture)):
                    figures[each.number] = f"{path.stem}-figure-{each.number}.svg"
                    each.figure.save(path.with_name(figures[each.number]))
                out.write(as_markdown(self._blocks, figures).encode())
        return [path, *map(path.with_name, figures.values())]

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook.
        size = {"width": "100%", "height": "700"}
        return str(element("iframe", srcdoc=self.html(), title=self.title, sandbox="", **size))
