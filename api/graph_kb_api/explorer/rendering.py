"""The templates, and the words and numbers that they share."""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.filters import do_truncate

from graph_kb.model.verdict import Counts, Standing
from graph_kb.results import AssessedClaim, Cluster

STATIC = Path(__file__).with_name("static")

_STANDINGS: dict[str, str] = {Standing.SHARED_ORIGIN: "echo", Standing.AI_OUTPUT: "AI output"}
# What XML cannot hold, and HTML should not.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def plural(number: int, noun: str, nouns: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else nouns or noun + 's'}"


def words(name: str) -> str:
    """A constant's name, as a person would say it."""
    return _STANDINGS.get(name) or name.lower().replace("_", " ")


def lines(counts: Counts) -> str:
    """The independent count, marked where it is only a lower bound."""
    return f"{'' if counts.exact else '≥ '}{counts.independent:,}"


def most_reports(subjects: Iterable[AssessedClaim | Cluster]) -> int:
    """The scale that rows of counts are drawn to."""
    sides = (side for each in subjects for side in (each.support, each.refutation))
    return max((side.citations for side in sides), default=0)


def day(time: datetime) -> str:
    return time.date().isoformat()


def _printable(value: object) -> object:
    if isinstance(value, str) and _UNPRINTABLE.search(value):
        return type(value)(_UNPRINTABLE.sub(" ", value))
    return value


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["truncate"] = partial(do_truncate, environment, end="…")
    environment.filters.update(
        plural=plural,
        words=words,
        lines=lines,
        day=day,
        most_reports=most_reports,
        number="{:,}".format,
    )
    return environment
