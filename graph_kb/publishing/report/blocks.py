"""The parts of a report. They hold plain text, which each format escapes in its own way."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from graph_kb.presentation.table import Table
from graph_kb.publishing.figures.figure import Figure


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
