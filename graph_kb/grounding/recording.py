"""Stores a traced answer as evidence that is derived from the spans that it rests on."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import cast, get_args

from graph_kb.errors import InputError
from graph_kb.grounding.entailment import EntailmentModel
from graph_kb.grounding.passages import TRACE, Span
from graph_kb.grounding.search import named_documents
from graph_kb.grounding.trace import Trace, TraceLabel, trace
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import neighbours
from graph_kb.model.content import Derivation, Evidence, Source, SourceKind, stable_id
from graph_kb.model.findings import Report
from graph_kb.model.imported import TRACER
from graph_kb.model.new_ids import NewIds
from graph_kb.model.records import InvalidRecordError, Located, parse_record, to_fields
from graph_kb.model.scalars import normal_id
from graph_kb.writing.submission import Submitter

_Fields = dict[str, object]


@dataclass(frozen=True, slots=True)
class RecordedAnswer:
    """The result of `record_answer`: the trace, and what was written.

    `evidence` is the stored answer's id. It and `report` are None if the answer was not accepted.
    """

    trace: Trace
    evidence: str | None = None
    report: Report | None = None


def record_answer(
    submitter: Submitter,
    context: ReadContext,
    text: str,
    author: str,
    *,
    author_kind: SourceKind | None,
    documents: str | Iterable[str] | None,
    model: EntailmentModel | None,
    allow: Collection[TraceLabel | str],
    dry_run: bool,
) -> RecordedAnswer:
    """Trace an answer and, if it passes, commit it."""
    # Tracing may be slow, so it holds no lock. What is retracted meanwhile taints the answer.
    authors = _author_records(context, author, author_kind)
    traced = trace(context, text, named_documents(context, documents), model)
    result = RecordedAnswer(traced)
    records = _answer_records(context, text, traced, author) if traced.passes(allow) else []
    if not records:
        return result
    *excerpts, answer = records

    def match(locked: ReadContext) -> list[Located]:
        stored = locked.view.entries([str(each["id"]) for each in excerpts])
        for each in (each for each in excerpts if each["id"] in stored):
            # One that an earlier release stored has no producer.
            each["producer"] = to_fields(stored[str(each["id"])].record).get("producer")
        answer["id"] = _stored_id(locked, answer) or NewIds(locked.view.revision + 1).of("answer")
        return [Located(fields, "answer") for fields in (*authors, *records)]

    report = submitter.submit(match=match, dry_run=dry_run).report
    return replace(result, evidence=str(answer["id"]), report=report)


def _stored_id(context: ReadContext, answer: _Fields) -> str | None:
    """The id of the same answer, if it was recorded before."""
    try:
        new = cast(Evidence, parse_record({**answer, "id": "answer"}))
    except InvalidRecordError:
        return None
    view = context.view
    siblings = view.entries(neighbours(view, new.parents[:1], ["DERIVED_FROM"], "in"))
    return next((id for id in sorted(siblings) if siblings[id].record == replace(new, id=id)), None)


def _author_records(context: ReadContext, author: str, kind: SourceKind | None) -> list[_Fields]:
    """The source record for a new author. Its kind defaults to `ai`, which adds no support."""
    if kind not in (None, *get_args(SourceKind)):
        raise InputError(f"An author's kind is one of {', '.join(get_args(SourceKind))}.")
    if not context.view.entries([normal_id(author)]):
        return [{"type": "source", "id": author, "kind": kind or "ai"}]
    stored = context.require(author, "source").record
    if isinstance(stored, Source) and kind not in (None, stored.kind):
        raise InputError(f"The source {author!r} is of kind {stored.kind}; name another author.")
    return []


def _answer_records(context: ReadContext, text: str, traced: Trace, author: str) -> list[_Fields]:
    """The new excerpts, followed by the answer. Empty if no sentence rests on stored text."""
    resting = (TraceLabel.GROUNDED, TraceLabel.PARTIAL)
    spans = [span for each in traced.sentences if each.label in resting for span in each.spans]
    entries = context.view.entries({id for span in spans for id in span.evidence})
    stored = {id: e.record for id, e in entries.items() if isinstance(e.record, Evidence)}
    excerpts: list[_Fields] = []
    parents: dict[str, str | None] = {}
    for span in spans:
        quoting = [stored[id] for id in span.evidence]
        if span.start is None or [record.quote for record in quoting] == [span.text]:
            parents |= {record.id: record.subject for record in quoting}
        else:
            excerpt = _excerpt(span, quoting)
            excerpts.append(to_fields(excerpt))
            parents[excerpt.id] = excerpt.subject
    if not parents:
        return []
    answer: _Fields = {
        "type": "evidence",
        "text": text,
        "sources": [author],
        "subject": _subject(parents.values()),
        "derivation": _derivation(parents),
    }
    return [*excerpts, answer]


def _excerpt(span: Span, quoting: Sequence[Evidence]) -> Evidence:
    """A span as a new piece of evidence.

    It is derived from the stored quotes that overlap it, so it shares their origins and is tainted
    when they are retracted.
    """
    place = [str(span.document), str(span.start), str(span.end)]
    return Evidence(
        id=stable_id("span:", *place, *span.evidence),
        producer=TRACER,
        quote=span.text,
        document=span.document,
        start=span.start,
        end=span.end,
        subject=_subject(record.subject for record in quoting),
        derivation=Derivation(algorithm=TRACE, parents=span.evidence) if quoting else None,
    )


def _derivation(parents: Iterable[str]) -> _Fields:
    return {"algorithm": {"name": TRACE.name, "version": TRACE.version}, "parents": [*parents]}


def _subject(subjects: Iterable[str | None]) -> str | None:
    named = sorted(set(filter(None, subjects)))
    if len(named) > 1:
        raise InputError(
            f"The answer rests on evidence about {named[0]!r} and about {named[1]!r}, and a "
            "derived record has one subject; record a part for each."
        )
    return named[0] if named else None
