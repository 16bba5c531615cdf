"""The meanings of terms, read from the manual's glossary so that pages cannot differ from it."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import graph_kb_api

_ROW = re.compile(r"^\| (?!term \|)(.+?) \| (.+) \|$", re.MULTILINE)
# The explorer does not serve the manual, so a sentence that only points into it is left out.
_POINTER = re.compile(r"\. See \[[^\]]+\]\([^)]+\)$")
_MARKUP = re.compile(r"[`*\[]|\]\([^)]+\)")


@dataclass(frozen=True)
class Term:
    """A row of the glossary: one or more names, and their meaning as plain text."""

    names: tuple[str, ...]
    meaning: str

    @property
    def anchor(self) -> str:
        return self.names[0].replace(" ", "-")


@cache
def sections() -> dict[str, list[Term]]:
    """The terms under each heading. In a wheel, the glossary is in the package."""
    package = Path(graph_kb_api.__file__).parent
    file = package / "glossary.md"
    text = (file if file.is_file() else package.parents[1] / "docs/glossary.md").read_text("utf-8")
    return {
        section.partition("\n")[0]: [
            Term(tuple(names.split(", ")), _MARKUP.sub("", _POINTER.sub("", meaning)) + ".")
            for names, meaning in _ROW.findall(section)
        ]
        for section in text.split("\n## ")[1:]
    }


@cache
def terms() -> dict[str, Term]:
    """Each term, under every one of its names."""
    return {name: term for each in sections().values() for term in each for name in term.names}
