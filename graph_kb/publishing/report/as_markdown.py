"""A report as Markdown, with tables as GitHub and Pandoc read them."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from graph_kb.presentation.display import cell_text
from graph_kb.presentation.markup import one_line
from graph_kb.publishing.report.blocks import Block, Command, Heading, Paragraph, Picture

# What starts emphasis, code, a link, HTML, a cell, mathematics or a citation; what makes a bare
# address a link; and what starts a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~^$#@{}]|:(?=//)|(?<=www)\.|^[-+=:]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def as_markdown(blocks: Iterable[Block], files: Mapping[int, str]) -> str:
    """`files` has the path of each figure by its number. One with none is described in words."""
    return "\n\n".join(_block(block, files) for block in blocks) + "\n"


def _plain(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text)))


def _block(block: Block, files: Mapping[int, str]) -> str:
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
