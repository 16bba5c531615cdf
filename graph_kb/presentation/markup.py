"""HTML and SVG elements, built so that any text put into them stays text."""

import html
import re

# XML has no form for most of these, and the rest would reorder the text around them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Markup(str):
    """Text that is markup already, and so is not escaped again."""

    __slots__ = ()


def printable_line(text: str) -> str:
    """The text with single spaces, and a replacement mark for each control character."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def joined(*parts: str) -> Markup:
    """Markup as it is, and other text escaped."""
    return Markup("".join(p if isinstance(p, Markup) else _escaped(p) for p in parts))


def element(name: str, /, *children: str, **attributes: str | float | None) -> Markup:
    """`text_anchor` is written as text-anchor, and `class_` as class. None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{joined(*children)}</{name}>")


def _value(value: str | float) -> str:
    return _escaped(value) if isinstance(value, str) else str(round(value, 2)).removesuffix(".0")


def _escaped(text: str) -> str:
    return html.escape(
        _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
    )
