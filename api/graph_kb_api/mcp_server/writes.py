"""The tools that write, as an AI contributor."""

from typing import Annotated, Any, Literal

from pydantic import Field, WithJsonSchema

from graph_kb import KnowledgeBase
from graph_kb.model.records import record_adapter
from graph_kb.results import Basis, EntailmentModel, Outcome, Report
from graph_kb_api.mcp_server.tools import (
    Documents,
    Result,
    claim_in_brief,
    clue_in_brief,
    conflict_in_brief,
    filled,
    tool,
    who_and_when,
)
from graph_kb_api.shared.json_values import jsonable

_MOST_ATTRIBUTIONS = _MOST_CONFLICTS = 5
# The records and fields that an assistant has a use for. The engine takes the others too.
_FIELDS_TO_ADD = {
    "Source": ("name", "kind"),
    "Document": ("title", "uri", "text", "kind", "sources", "published_at"),
    "Evidence": ("document", "quote", "text", "sources"),
    "Claim": ("text", "kind"),
    "Citation": ("evidence", "claim", "stance"),
    "Challenge": ("claim", "reason"),
    "Contradiction": ("claims", "reason"),
    "Retract": ("target", "reason"),
}


def _record_schema() -> dict[str, Any]:
    declared, shapes = record_adapter().json_schema()["$defs"], []
    for name, fields in _FIELDS_TO_ADD.items():
        properties, required = declared[name]["properties"], declared[name]["required"]
        kept = {field: _plain(properties[field]) for field in ("type", "id", *fields)}
        shapes.append({"type": "object", "properties": kept, "required": ["type", *required]})
    return {"anyOf": shapes}


def _plain(field: dict[str, Any]) -> dict[str, Any]:
    """A field's schema without its limits, which only lengthen the list of tools."""
    shape = {**field, **field.get("anyOf", [{}])[0]}
    plain = {key: shape[key] for key in ("type", "const", "enum", "description") if key in shape}
    return plain | ({"items": _plain(shape["items"])} if "items" in shape else {})


_Record = Annotated[dict[str, Any], WithJsonSchema(_record_schema())]
_Claim = Annotated[str, Field(description="A claim's id, or a statement, which is added if new.")]
_Document = Annotated[str, Field(description="The document's id.")]
_Start = Annotated[int, Field(description="The span's first code point.")]
_End = Annotated[int, Field(description="The code point after its last.")]
_Stance = Annotated[
    Literal["supports", "refutes", "neutral"], Field(description="What it says of the claim.")
]
_Reason = Annotated[str, Field(description="Why. It is kept in the log.")]
_Names = Annotated[
    list[str] | None, Field(description="The people, bodies or outlets it rests on.")
]


class Writes:
    def __init__(self, kb: KnowledgeBase, model: EntailmentModel | None) -> None:
        self._kb = kb
        self._model = model

    @tool(
        {
            "claim": "The launch is on 10 March.",
            "quote": "the launch is on 10 March",
            "document": "chat-7",
            "supersedes": "The launch is on 3 March.",
        },
        destructive=True,
    )
    def remember(
        self,
        claim: Annotated[
            str,
            Field(
                description="Best a whole sentence of the speaker's, with no word added or "
                "changed, but their name for I and my: 'Ana Ruiz lives in Porto'. Or a claim's id."
            ),
        ],
        quote: Annotated[str, Field(description="What was said or written, word for word.")],
        document: Annotated[
            str, Field(description="The id of the conversation, turn or document with the quote.")
        ],
        stance: _Stance = "supports",
        speaker: Annotated[
            str | None, Field(description="Who said it. Needed only if several did.")
        ] = None,
        supersedes: Annotated[
            str | None, Field(description="The id or text of a claim that this replaces.")
        ] = None,
    ) -> Result:
        """Store a fact with the quote behind it. It is safe to repeat.

        A stored claim with the same words is reused, so that a second person corroborates it.
        `standing` is `counted` for a new independent line; `shared_origin` for the same person or
        conversation again; `ai_output` for your own words, or a person's echo of them; and
        `unchecked` if the claim is worded otherwise than the quote's sentence. That is kept, and
        counts once someone else accepts it; or call again with `would_count` as the claim, and
        this one as `supersedes`. If `conflicts` has a claim that this one changes or corrects,
        call again with `supersedes`. If people merely disagree, leave both. Read any `notes`.
        """
        found = self._kb.remember(
            claim, quote, document, stance=stance, speaker=speaker, supersedes=supersedes
        )
        return filled(
            claim=claim_in_brief(found.claim),
            citation=found.citation,
            **who_and_when(found),
            standing=found.standing,
            reason=found.reason,
            would_count=found.would_count,
            conflicts=list(map(conflict_in_brief, found.conflicts[:_MOST_CONFLICTS])),
            superseded=found.superseded and claim_in_brief(found.superseded),
            # `conflicts` says the same, and more.
            notes=_notes(found.report, but="OTHER_FIGURE"),
        )

    @tool({"ids": ["The launch is on 3 March."], "reason": "I misread it."}, destructive=True)
    def retract(
        self,
        ids: Annotated[list[str], Field(description="Ids, or the exact texts of claims.")],
        reason: _Reason,
    ) -> Result:
        """Take back a claim or a citation of yours: it was a mistake, or you are asked to drop it.

        It leaves `context`. What was said stays on record, and only an admin can erase that. A
        claim that someone else wrote, or has built on, stays until a curator agrees. If another
        fact replaces it, use `remember` with `supersedes` instead.
        """
        return _acted(self._kb.retract([self._kb.resolve(each).id for each in ids], reason))

    @tool({"ids": ["citation:5f0c"], "reason": "Each quote says what its claim does."})
    def accept(
        self,
        ids: Annotated[list[str], Field(description="The ids that `unchecked` gave.")],
        reason: _Reason,
    ) -> Result:
        """Agree with stances that another AI chose, so that they count. You cannot accept yours."""
        return _acted(self._kb.accept(ids, reason))

    @tool(
        {"records": [{"type": "challenge", "id": "c1", "claim": "claim:00a1", "reason": "Dated."}]},
        destructive=True,
    )
    def add(
        self,
        records: Annotated[list[_Record], Field(description="Each with an id that you choose.")],
        dry_run: Annotated[bool, Field(description="Check them, and write nothing.")] = False,
    ) -> Result:
        """Add records as one batch. For a claim with a quote, `remember` is simpler.

        Only your verified quotes of others' documents can count.
        """
        return self._kb.add(records, dry_run=dry_run).to_json()

    @tool({"claim": "claim:00a1", "document": "report", "start": 0, "end": 42, "stance": "refutes"})
    def cite(
        self,
        claim: _Claim,
        document: _Document,
        start: _Start,
        end: _End,
        stance: _Stance,
        rests_on: _Names = None,
        own_reporting: Annotated[bool, Field(description="It rests on its own authors.")] = False,
    ) -> Result:
        """Cite a span that `find_evidence` gave. The citation is marked as an AI's.

        If it is second-hand, `attributions` has the sources that its document names. You may
        give one as `rests_on`, but what an AI says a report rests on ends no doubt.
        """
        outcome = self._kb.cite(
            claim,
            document,
            start,
            end,
            stance,
            rests_on=rests_on or (),
            own_reporting=own_reporting,
        )
        offered = outcome.attributions
        return {
            **_written(outcome),
            "attributions": offered and list(map(clue_in_brief, offered[:_MOST_ATTRIBUTIONS])),
        }

    @tool({"reports": ["evidence:00b2"], "names": ["The Elm Courier"]})
    def trace_reports(
        self,
        reports: Annotated[list[str], Field(description="The ids of the evidence.")],
        names: _Names = None,
        own: Annotated[bool, Field(description="Each is its own reporting.")] = False,
        document: Annotated[str | None, Field(description="A stored one they derive from.")] = None,
        reason: Annotated[str | None, Field(description="Why. It is kept in the log.")] = None,
    ) -> Result:
        """Say what reports rest on. A proposal's `basis`, from `tracing`, has these arguments.

        What an AI says ends no doubt: the reports stay untraced until a person says it too.
        On others' reports it is only a proposal. To undo it, `retract` its `actions`.
        """
        outcome = self._kb.trace_reports(Basis(reports, names or (), own, document), reason)
        return {**_written(outcome), "actions": outcome.actions}

    @tool({"claim": "claim:00a1", "document": "report", "start": 0, "end": 42, "reason": "An ad."})
    def dismiss(
        self, claim: _Claim, document: _Document, start: _Start, end: _End, reason: _Reason
    ) -> Result:
        """Keep `find_evidence` from proposing a span for a claim again, to anyone."""
        return self._kb.dismiss(claim, document, start, end, reason).report.to_json()

    @tool({"text": "The launch is on 10 March."})
    def record_answer(
        self, text: Annotated[str, Field(description="Your answer.")], documents: Documents = None
    ) -> Result:
        """Trace your answer and, if all of it is grounded, store it as derived from its spans."""
        recorded = self._kb.record_answer(
            text, self._kb.actor.name, author_kind="ai", documents=documents, model=self._model
        )
        return dict(jsonable(recorded))


def _notes(report: Report, but: str | None = None) -> list[str]:
    return [finding.message for finding in report.findings if finding.code != but]


def _acted(outcome: Outcome) -> Result:
    changed = [claim_in_brief(change.after) for change in outcome.changes]
    return {"changed": changed, **filled(notes=_notes(outcome.report))}


def _written(outcome: Outcome) -> Result:
    changed = {change.after.id: change.after.summary for change in outcome.changes}
    return {**outcome.report.to_json(), "changed": changed}
