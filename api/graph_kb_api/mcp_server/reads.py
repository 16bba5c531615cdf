"""The tools that only read."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from graph_kb import ClaimFilter, ClaimOrder, Document, KnowledgeBase, Snapshot
from graph_kb.presentation.count_wording import RANGE_NOTE, has_range
from graph_kb.presentation.labels import moment
from graph_kb.results import (
    AssessedClaim,
    Conflict,
    Direction,
    EntailmentModel,
    Hit,
    RecordDetails,
    Side,
    TracingProposal,
    Turn,
)
from graph_kb_api.mcp_server.tools import (
    ClaimName,
    Documents,
    Limit,
    Result,
    claim_in_brief,
    clue_in_brief,
    conflict_in_brief,
    filled,
    tool,
    who_and_when,
)
from graph_kb_api.shared.json_values import brief, jsonable

_CLAIMS_AT_ONCE = 500

_Budget = Annotated[int, Field(ge=1, le=200_000, description="The most characters to return.")]
_AnyClaim = Annotated[str | None, Field(description="Only for this claim, by its id or text.")]


class Reads:
    def __init__(self, kb: KnowledgeBase, model: EntailmentModel | None) -> None:
        self._kb = kb
        self._model = model

    @tool({"text": "launch date", "types": ["claim"]})
    def search(
        self,
        text: Annotated[str, Field(description="Plain words, with no operators.")],
        types: Annotated[
            tuple[Literal["claim", "evidence", "document", "source"], ...],
            Field(description="What to look among. A turn is a document."),
        ] = (
            "claim",
            "evidence",
            "document",
        ),
        limit: Limit = 20,
        all_words: Annotated[
            bool, Field(description="Require every word, and take quotes as phrases.")
        ] = False,
    ) -> Result:
        """Find records by plain words, best first. A hit is not support: use `context` for that."""
        snapshot = self._kb.at()
        if all_words:
            found = snapshot.search_all(text, types=types, limit=limit)
            total = {"total": found.total, "truncated": found.total > limit}
            return {"hits": _hits(snapshot, found.hits), **total}
        hits = snapshot.search(text, types=types, limit=limit + 1)
        return {"hits": _hits(snapshot, hits[:limit]), "truncated": len(hits) > limit}

    @tool({"question": "When is the launch?"})
    def context(
        self,
        question: Annotated[str, Field(description="In the words that a claim would use.")],
        budget: _Budget = 8_000,
        coherent_only: Annotated[bool, Field(description="Set it to draw inferences.")] = False,
        include_conversations: Annotated[
            bool, Field(description="Use what was said in them.")
        ] = True,
    ) -> Result:
        """The claims that bear on a question, with states, counts, and who said what when.

        Ask about one thing at a time. Unless `sufficient`, do not answer in your own voice: say
        who said what, or that there is not enough grounding. [SPECULATIVE] means only that no
        curator has reviewed a claim.
        """
        pack = self._kb.context(
            question,
            budget=budget,
            coherent_only=coherent_only,
            include_conversations=include_conversations,
        )
        return {
            "sufficient": pack.sufficient,
            "truncated": pack.truncated,
            "markdown": pack.markdown,
        }

    @tool({"id": "The launch is on 3 March."})
    def claim(self, id: ClaimName, limit: Limit = 20) -> Result:
        """A claim's states and counts, and why each citation for or against it counts or not."""
        snapshot = self._kb.at()
        explanation = snapshot.explain(snapshot.resolve(id, "claim").id)
        claim = explanation.claim
        studies = snapshot.studies(claim.id)
        successors = snapshot.claims(ClaimFilter(ids=explanation.superseded_by or ()))
        return {
            "claim": claim,
            "summary": claim.summary,
            "studies": studies if studies.has_papers else None,
            "doubts": claim.doubts or None,
            "range": RANGE_NOTE if has_range(claim.support, claim.refutation) else None,
            "last_support": claim.last_support,
            "reasons": explanation.reasons,
            "conflicts": list(map(conflict_in_brief, snapshot.conflicts(claim.id)[claim.id])),
            "superseded_by": list(map(claim_in_brief, successors)),
            "support": _side(snapshot, explanation.support, limit),
            "refutation": _side(snapshot, explanation.refutation, limit),
        }

    @tool({"document": "chat-7", "start": -10})
    def read(
        self,
        document: Annotated[str, Field(description="A document's or a conversation's id.")],
        start: Annotated[
            int,
            Field(description="Turns or, in other text, characters to skip. -10: the last ten."),
        ] = 0,
        budget: _Budget = 8_000,
    ) -> Result:
        """Read a conversation, with who said what and when, or a document's text.

        If there is more, `next` is the `start` of the next page.
        """
        snapshot = self._kb.at()
        details = snapshot.record(snapshot.resolve(document, "document").versions[-1])
        withdrawn = bool(details.withdrawn_by) or None
        about = filled(id=details.id, title=details.label, withdrawn=withdrawn)
        about |= _whereabouts(details)
        record = cast(Document, details.record)
        if not record.turn_of and (turns := snapshot.turns(details.id)):
            return about | _page_of_turns(turns, start, budget)
        text = record.text or ""
        first = max(len(text) + start, 0) if start < 0 else start
        more = first + budget if first + budget < len(text) else None
        return about | {"start": first, "text": text[first : first + budget], **filled(next=more)}

    @tool({"limit": 10})
    def disputes(self, limit: Limit = 20) -> Result:
        """The open claims that are contested, or that differ from another in a figure or date."""
        found = list(islice(_disputes(self._kb.at()), limit + 1))
        return {"disputes": found[:limit], "truncated": len(found) > limit}

    @tool({"limit": 10})
    def unchecked(self, claim: _AnyClaim = None, limit: Limit = 20) -> Result:
        """The citations whose stance only an AI has judged. They are no lines until accepted."""
        snapshot = self._kb.at()
        about = snapshot.resolve(claim, "claim").id if claim else None
        found = snapshot.unchecked(about, limit=limit + 1)
        return {"citations": found[:limit], "truncated": len(found) > limit}

    @tool({"id": "evidence:00b2"})
    def lineage(
        self,
        id: Annotated[str, Field(description="The evidence's id.")],
        direction: Annotated[
            Literal["upstream", "downstream"], Field(description="Toward its roots, or away.")
        ] = "upstream",
        limit: Limit = 50,
    ) -> Result:
        """What a piece of evidence was derived from, or what was derived from it; nearest first."""
        snapshot = self._kb.at()
        found = snapshot.lineage(snapshot.resolve(id, "evidence").id, Direction(direction))
        shown = _evidence(snapshot, list(islice(found.depths, limit)))
        records = [{**fields, "depth": found.depths[each]} for each, fields in shown.items()]
        return {"records": records, "total": len(found), "truncated": len(found) > limit}

    @tool({"reference": "10.5555/example"})
    def lookup(
        self,
        reference: Annotated[str, Field(description="What names the record.")],
        limit: Limit = 20,
    ) -> Result:
        """Find records by a DOI, PMID, ORCID or address, an exact title, or the start of an id."""
        found = self._kb.lookup(reference)
        return {"records": list(map(_record, found[:limit])), "truncated": len(found) > limit}

    @tool({"claim": "claim:00a1"})
    def likenesses(self, claim: _AnyClaim = None, limit: Limit = 20) -> Result:
        """The alike names, titles, texts and retellings that make a count a range.

        Each counts as one origin until a curator settles it, so state the lower figure.
        """
        snapshot = self._kb.at()
        found = snapshot.likenesses(snapshot.resolve(claim, "claim").id if claim else None)
        return {"likenesses": found[:limit], "truncated": len(found) > limit}

    @tool({"claim": "claim:00a1"})
    def tracing(self, claim: ClaimName, limit: Limit = 10) -> Result:
        """A claim's second-hand reports that do not say what they rest on, and what that may be.

        A proposal is read by plain rules and changes no count. Only a person's word ends the doubt.
        """
        snapshot = self._kb.at()
        found = snapshot.tracing(snapshot.resolve(claim, "claim").id)
        lists: dict[str, list[Any]] = {
            "proposals": [_proposal(each, limit) for each in found.proposals],
            "untraced": [
                {"id": r.id, "stance": r.stance, "label": r.label, "passage": r.passage}
                for r in found.untraced
            ],
            "decisions": list(found.decisions),
        }
        return {
            **{name: items[:limit] for name, items in lists.items()},
            "untraced_total": len(found.untraced),
            "truncated": any(len(items) > limit for items in lists.values()),
        }

    @tool({"claim": "The bridge has reopened."})
    def find_evidence(
        self,
        claim: Annotated[str, Field(description="A claim's id, or any statement.")],
        limit: Limit = 10,
        documents: Documents = None,
    ) -> Result:
        """Passages of the stored documents that may bear on a claim, given by its id or text.

        Each says whether a person who cited it would add an independent line. None is support yet.
        """
        found = self._kb.find_evidence(claim, limit=limit, documents=documents, model=self._model)
        return {"passages": [{"effect": each.effect, **jsonable(each)} for each in found]}

    @tool({"text": "The launch is on 10 March."})
    def trace(
        self, text: Annotated[str, Field(description="Your draft.")], documents: Documents = None
    ) -> Result:
        """Label each sentence of an answer grounded, partial, contradicted or unresolved.

        It compares wording, so give the facts alone, without "Ana said that". A sentence that is
        not grounded has the `closest` passages and its `missing` words: keep to their wording and
        their qualifiers. Any `advice` is a model's opinion, and changes no label.
        """
        return dict(jsonable(self._kb.trace(text, documents=documents, model=self._model)))


def _proposal(proposal: TracingProposal, limit: int) -> Result:
    basis = proposal.accepted()
    return {
        "headline": proposal.headline,
        "remarks": proposal.remarks,
        "stance": proposal.stance,
        "basis": {name: getattr(basis, name) for name in ("reports", "names", "own", "document")},
        "sentences": [
            {"report": each.report.id, "ticked": each.ticked, **clue_in_brief(each.clue)}
            for each in proposal.reports[:limit]
        ],
    }


def _hits(snapshot: Snapshot, hits: Sequence[Hit]) -> list[Result]:
    records = snapshot.records(hit.id for hit in hits)
    return [
        filled(
            id=hit.id,
            type=hit.type,
            title=hit.title,
            snippet=hit.snippet,
            start=hit.start,
            end=hit.end,
            claim=hit.claim and claim_in_brief(hit.claim),
            **_whereabouts(records[hit.id]),
        )
        for hit in hits
    ]


def _record(details: RecordDetails) -> Result:
    return brief(details) | _whereabouts(details)


def _whereabouts(details: RecordDetails) -> Result:
    """Who said it and when, and the conversation or the document that it is in."""
    within = {name: getattr(details.record, name, None) for name in ("turn_of", "document")}
    return {**who_and_when(details), **filled(**within)}


def _page_of_turns(turns: Sequence[Turn], start: int, budget: int) -> Result:
    first = max(len(turns) + start, 0) if start < 0 else start
    lengths = accumulate(len(turn.text) for turn in turns[first:])
    shown = turns[first:][: max(sum(length <= budget for length in lengths), 1)]
    listed = [
        filled(
            document=turn.document,
            by=turn.source_names,
            date=turn.time and moment(turn.time),
            ai=turn.by_ai or None,
            withdrawn=turn.withdrawn or None,
            text=turn.text[:budget],
            cut_short=len(turn.text) > budget or None,
        )
        for turn in shown
    ]
    following = first + len(shown)
    more = following if following < len(turns) else None
    return {"turns": listed, "total": len(turns), **filled(next=more)}


def _disputes(snapshot: Snapshot) -> Iterator[Result]:
    """The contested claims, and then those that differ from another in a figure. Each pair once."""
    listed: set[str] = set()
    for where in (ClaimFilter(contested=True), ClaimFilter(contested=False)):
        after, order = None, ClaimOrder.MOST_CITED
        while claims := snapshot.claims(where, order=order, after=after, limit=_CLAIMS_AT_ONCE):
            conflicts = snapshot.conflicts(claim.id for claim in claims)
            for claim in claims:
                rivals = [each for each in conflicts[claim.id] if each.claim.id not in listed]
                if claim.contested or rivals:
                    listed.add(claim.id)
                    yield _dispute(snapshot, claim, rivals)
            after = claims[-1].position(order)


def _dispute(snapshot: Snapshot, claim: AssessedClaim, rivals: Sequence[Conflict]) -> Result:
    explained = snapshot.explanations([claim.id, *(each.claim.id for each in rivals)])

    def said_by(id: str) -> Result:
        sources = (source for each in explained[id].support.witness for source in each.sources)
        return filled(by=[each.label for each in snapshot.records(islice(sources, 5)).values()])

    return filled(
        **claim_in_brief(claim),
        **said_by(claim.id),
        date=moment(claim.last_supported_at),
        why=explained[claim.id].reasons.epistemic_state if claim.contested else None,
        conflicts=[conflict_in_brief(each) | said_by(each.claim.id) for each in rivals],
    )


def _side(snapshot: Snapshot, side: Side, limit: int) -> Result:
    shown = side.citations[:limit]
    evidence = _evidence(snapshot, [each.citation.evidence for each in shown])
    citations = [
        {
            **evidence[each.citation.evidence],
            "citation": each.citation.id,
            "standing": each.standing,
            "reason": each.reason,
            "cited_by_ai": each.written_by_ai,
        }
        for each in shown
    ]
    return {"citations": citations, "truncated": len(side.citations) > limit}


def _evidence(snapshot: Snapshot, ids: list[str]) -> dict[str, Result]:
    found = snapshot.records(ids)
    return {id: _record(found[id]) for id in ids}
