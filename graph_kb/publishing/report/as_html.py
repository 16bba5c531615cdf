"""A report as one HTML file, which loads nothing and runs nothing."""

from collections.abc import Iterable
from importlib.resources import files

from graph_kb.presentation.display import html_table
from graph_kb.presentation.markup import Markup, element, joined
from graph_kb.publishing.report.blocks import Block, Command, Heading, Paragraph, Picture

_HEAD = Markup(
    '<meta charset="utf-8">\n'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
)


def as_html(title: str, blocks: Iterable[Block]) -> str:
    style = Markup(files(__package__).joinpath("report.css").read_text("utf-8"))
    head = element("head", _HEAD, element("title", title), element("style", style))
    body = element("main", *(joined(_block(block), "\n") for block in blocks))
    return f"<!doctype html>\n{element('html', head, element('body', body), lang='en')}\n"


def _block(block: Block) -> Markup:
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
