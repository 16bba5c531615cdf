"""The template environment and its filters."""

import re
import secrets
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.filters import do_truncate

from graph_kb.model.source_order import in_source_order, shown_attributes
from graph_kb.presentation import count_wording
from graph_kb.results import AssessedClaim, Cluster, RecordDetails
from graph_kb_api.explorer import moments, naming
from graph_kb_api.shared.wording import day, plural, words

STATIC = Path(__file__).with_name("static")

# What XML cannot hold, and HTML should not.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def _in_author_order(details: RecordDetails) -> list[str]:
    return in_source_order({id: id for id in details.sources}, [details.record])


def most_reports(subjects: Iterable[AssessedClaim | Cluster]) -> int:
    """The scale that rows of counts are drawn to."""
    sides = (side for each in subjects for side in (each.support, each.refutation))
    return max((side.reports for side in sides), default=0)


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
        lines=partial(count_wording.lines_figure, short=True),
        lines_phrase=count_wording.lines_phrase,
        in_author_order=_in_author_order,
        reports_phrase=count_wording.reports_phrase,
        day=day,
        moment=moments.moment,
        most_reports=most_reports,
        number="{:,}".format,
    )
    environment.globals.update(
        has_range=count_wording.has_range,
        range_note=count_wording.RANGE_NOTE,
        stance_words={"supports": "for", "refutes": "against", "neutral": "neutral"},
        times_of=moments.times_of,
        phrases_for=naming.phrases_for,
        verbs_for=naming.verbs_for,
        supersessions=naming.supersessions,
        shown_attributes=shown_attributes,
        summary=count_wording.summary,
        new_form_id=partial(secrets.token_hex, 12),
    )
    return environment
