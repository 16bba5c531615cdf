"""Parses HTML, and gives the text that a browser would show of it."""

import re
from typing import Any

from graph_kb.files.formats.documents.glyphs import Position, Run, mark_for
from graph_kb.files.formats.file import File
from graph_kb.files.formats.xml_tree import NOT_IN_XML
from graph_kb.text.lookups import one_line

_NOT_SHOWN = frozenset(
    {"script", "style", "title", "template", "noscript", "svg", "iframe", "annotation"}
    | {"del", "s", "strike"}
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.I)
_POSITIONS: dict[str, Position] = {"sup": "^", "sub": "_"}
# The second list is of trafilatura's own elements.
_BLOCKS = re.compile(
    "p|div|br|hr|h[1-6]|li|[uod]l|d[dt]|t[rdh]|table|caption|pre|blockquote|section|article"
    "|aside|header|footer|nav|main|figure|figcaption|address|details|summary"
    "|head|lb|list|item|row|cell|quote"
)


def parse_html(file: File, markup: str) -> Any:
    import lxml.html

    # Without `huge_tree`, the parser drops long texts and deep elements in silence.
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    with file.parsed_as("HTML"):
        data = NOT_IN_XML.sub(" ", markup).encode() + b"<p></p>"
        page = lxml.html.document_fromstring(data, parser)
    if any("depth" in error.message for error in parser.error_log):
        raise file.unreadable("is nested too deeply; flatten it.")
    return page


def keep_what_is_shown(page: Any) -> None:
    """Remove what is hidden or struck out, and mark the superscripts that follow a figure."""
    from lxml.etree import iterwalk

    for element in list(page.iterdescendants()):
        # Some pages hide their whole body until a script has run.
        is_styled_away = element.tag != "body" and _HIDING_STYLE.search(element.get("style", ""))
        if element.tag in _NOT_SHOWN or "hidden" in element.attrib or is_styled_away:
            element.drop_tree()
    before = ""
    for event, element in iterwalk(page, events=("start", "end")):
        if event == "start" and element.tag in _POSITIONS:
            mark = mark_for(before, Run(element.text_content(), _POSITIONS[element.tag]))
            element.text = mark + NOT_IN_XML.sub(" ", element.text or "")
        text = element.text if event == "start" else element.tail
        before = (before + "\n" * _is_block(element) + (text or ""))[-2:]


def _is_block(element: Any) -> bool:
    return bool(_BLOCKS.fullmatch(element.tag))


def text_of(root: Any, *, mark_quotations: bool = False) -> str:
    """An element's text, with a line for each block. A quotation's lines may start with `>`."""
    from lxml.etree import iterwalk

    lines, pieces, depth = [], [""], 0
    for event, element in iterwalk(root, events=("start", "end")):
        if _is_block(element) or element is root:
            if line := one_line("".join(pieces)):
                lines.append("> " * depth + line)
            pieces = []
        if mark_quotations and element.tag == "blockquote":
            depth += 1 if event == "start" else -1
        pieces.append((element.text if event == "start" else element.tail) or "")
    return "\n".join(lines)
