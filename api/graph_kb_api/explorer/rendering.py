"""The template environment, with its filters and the functions that put records into words."""

import re
import secrets
from collections.abc import Iterable
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.filters import do_truncate

from graph_kb import Snapshot
from graph_kb.model.log import Revision
from graph_kb.model.source_order import in_source_order, shown_attributes
from graph_kb.presentation import count_wording, labels, messages
from graph_kb.presentation.labels import attribute_label
from graph_kb.results import AssessedClaim, Cluster, RecordDetails, Scale
from graph_kb_api.explorer import glossary, security
from graph_kb_api.explorer.timeline import decision_text, latest_steps
from graph_kb_api.shared.wording import STANCE_WORDS, day, plural, words

STATIC = Path(__file__).with_name("static")

# What XML cannot hold, and HTML should not.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def _in_author_order(details: RecordDetails) -> list[str]:
    return in_source_order({id: id for id in details.sources}, [details.record])


def most_reports(subjects: Iterable[AssessedClaim | Cluster]) -> int:
    """The most reports on any one side, which sets the scale of the bars in a list."""
    pairs = (s.sides if isinstance(s, Cluster) else (s.support, s.refutation) for s in subjects)
    return max((side.reports for pair in pairs for side in pair), default=0)


def times_of(present: Snapshot, revisions: Iterable[Revision]) -> dict[int, str]:
    """Each revision's time, with digits enough that typing it into "As of" finds that revision."""
    times = {revision.number: revision.time for revision in revisions}
    unread = {number + 1 for number in times} - times.keys()
    later = times | {n: each.time for n, each in present.revisions(unread).items()}
    return {
        number: _exact_time(time, unlike=later.get(number + 1)) for number, time in times.items()
    }


def _exact_time(time: datetime, unlike: datetime | None = None) -> str:
    """A time to the second, or finer if that is needed to tell it from another."""
    is_close = unlike is not None and unlike.replace(microsecond=0) == time.replace(microsecond=0)
    digits = time.replace(tzinfo=None).isoformat(" ", "microseconds" if is_close else "seconds")
    return f"{digits} UTC"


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
        given_date=labels.given_date,
        given_moment=labels.moment,
        noun=labels.noun_for,
        readable=messages.readable,
        shown_value=labels.shown_value,
        moment=_exact_time,
        most_reports=most_reports,
        number="{:,}".format,
    )
    environment.globals.update(
        glossary=glossary.terms(),
        has_range=count_wording.has_range,
        range_note=count_wording.RANGE_NOTE,
        is_web_address=security.is_web_address,
        scales=Scale,
        stance_words=STANCE_WORDS,
        times_of=times_of,
        latest_steps=latest_steps,
        decision_text=decision_text,
        attribute_label=attribute_label,
        shown_attributes=shown_attributes,
        summary=count_wording.summary,
        new_form_id=partial(secrets.token_hex, 12),
    )
    return environment
