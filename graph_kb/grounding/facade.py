"""The facade's grounding methods that write."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from graph_kb.grounding.entailment import EntailmentModel
from graph_kb.grounding.recording import RecordedAnswer, answer_records, author_records
from graph_kb.grounding.trace import TraceLabel
from graph_kb.model.content import SourceKind
from graph_kb.model.records import Located
from graph_kb.session import Session


class GroundingMethods(Session):
    def record_answer(
        self,
        text: str,
        author: str,
        *,
        author_kind: SourceKind | None = None,
        documents: str | Iterable[str] | None = None,
        model: EntailmentModel | None = None,
        allow: Collection[TraceLabel | str] = (),
        dry_run: bool = False,
    ) -> RecordedAnswer:
        """Trace an answer and, if it passes, store it as evidence derived from its spans.

        `author` is a source's id. A new one is made, of kind `ai` unless `author_kind` differs.
        """
        # Tracing may be slow, so it holds no lock. What is retracted meanwhile taints the answer.
        snapshot = self.at()
        moment = snapshot._moment()
        authors = author_records(moment, author, author_kind)
        traced = snapshot.trace(text, documents=documents, model=model)
        result = RecordedAnswer(traced)
        records = answer_records(moment, text, traced, author) if traced.passes(allow) else []
        if not records:
            return result
        batch = (Located(fields, "answer") for fields in (*authors, *records))
        report = self._write(batch, dry_run=dry_run).report
        return replace(result, evidence=str(records[-1]["id"]), report=report)
