"""A finished report: its blocks of plain text, and their forms as HTML and as Markdown."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal, TypeAlias
from urllib.parse import quote

from graph_kb.errors import InputError
from graph_kb.presentation.display import cell_text, html_table
from graph_kb.presentation.markup import Markup, element, joined, printable_line
from graph_kb.presentation.output import check_output, writing_to
from graph_kb.presentation.table import Table
from graph_kb.publishing.figures.figure import Figure

_HEAD = Markup(
    '<meta charset="utf-8">\n'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
)

# What starts emphasis, code, a link, HTML, a cell, mathematics or a citation; what makes a bare
# address a link; and what starts a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~^$#@{}]|:(?=//)|(?<=www)\.|^[-+=:]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    role: Literal["lead", "aside", "warning", "quotable"] | None = None


@dataclass(frozen=True, slots=True)
class Picture:
    number: int
    figure: Figure
    caption: str
    # In print it needs a page of its own.
    is_tall: bool = False


@dataclass(frozen=True, slots=True)
class Command:
    text: str


Block: TypeAlias = Heading | Paragraph | Picture | Command | Table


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


def as_html(title: str, blocks: Iterable[Block]) -> str:
    style = Markup(files(__package__).joinpath("report.css").read_text("utf-8"))
    head = element("head", _HEAD, element("title", title), element("style", style))
    body = element("main", *(joined(_html_block(block), "\n") for block in blocks))
    return f"<!doctype html>\n{element('html', head, element('body', body), lang='en')}\n"


def _html_block(block: Block) -> Markup:
    match block:
        case Heading(level, text):
            return element(f"h{level}", text)
        case Paragraph(text, role):
            return element("p", text, class_=role)
        case Command(text):
            return element("pre", element("code", text))
        case Picture(number, figure, caption):
            words = element("figcaption", element("b", f"Figure {number}."), f" {caption}")
            return element(
                "figure", Markup(figure.svg), words, class_="tall" if block.is_tall else None
            )
    notes = (element("p", words, class_="aside") for words in block.notes)
    return joined(html_table(block.columns, block.rows, block.name), *notes)


def as_markdown(blocks: Iterable[Block], files: Mapping[int, str]) -> str:
    """`files` has the path of each figure by its number. One with none is described in words."""
    return "\n\n".join(_markdown_block(block, files) for block in blocks) + "\n"


def _plain(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable_line(text)))


def _markdown_block(block: Block, files: Mapping[int, str]) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_plain(text)}"
        case Paragraph(text, "lead" | "warning"):
            return f"**{_plain(text)}**"
        case Paragraph(text, role):
            return f"> {_plain(text)}" if role == "quotable" else _plain(text)
        case Command(text):
            return "\n".join(f"    {line}" for line in text.splitlines())
        case Picture(number, figure, caption):
            said, words = _plain(figure.description), f"**Figure {number}.** {_plain(caption)}"
            if number not in files:
                return f"{words} {said}"
            return f"![{said}]({quote(files[number])})\n\n{words}"
    head, *body = (
        f"| {' | '.join(_plain(cell_text(cell)) for cell in row)} |"
        for row in (block.columns, *block.rows)
    )
    table = "\n".join([head, f"|{'---|' * len(block.columns)}", *body])
    return "\n\n".join([table, *map(_plain, block.notes)])
