"""A finished report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from graph_kb.errors import InputError
from graph_kb.presentation.markup import element
from graph_kb.presentation.output import check_output, writing_to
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

    def save(self, path: str | Path, *, force: bool = False) -> list[Path]:
        """Write an .html file, or an .md file with its figures beside it. Returns what it wrote.

        If any of them exists, none is written, unless `force`.
        """
        path = Path(path)
        if path.suffix.lower() not in (".html", ".htm", ".md", ".markdown"):
            raise InputError(
                f"The ending of {path} names no format of report; use .html or .md. "
                "For a PDF, print the HTML from a browser."
            )
        is_html = path.suffix.lower().startswith(".htm")
        pictures = [] if is_html else [each for each in self._blocks if isinstance(each, Picture)]
        names = {each.number: f"{path.stem}-figure-{each.number}.svg" for each in pictures}
        beside = [path.with_name(name) for name in names.values()]
        with writing_to(path, force=force) as out:
            for each in beside:
                check_output(each, force=force)
            for picture, each in zip(pictures, beside, strict=True):
                picture.figure.save(each, force=force)
            out.write((self.html() if is_html else as_markdown(self._blocks, names)).encode())
        return [path, *beside]

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook.
        size = {"width": "100%", "height": "700"}
        return str(element("iframe", srcdoc=self.html(), title=self.title, sandbox="", **size))
