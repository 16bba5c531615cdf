"""One claim: its verdict, the lines behind it, its picture and its history."""

from collections.abc import Iterable, Mapping
from functools import partial

from starlette.responses import Response

from graph_kb import ClaimFilter, Snapshot
from graph_kb.control.garbage import collecting_rarely
from graph_kb.presentation.count_wording import STUDIES_NOTE, has_range
from graph_kb.results import Explanation, Provenance, RecordDetails
from graph_kb_api.explorer.answer import next_step, noun_for, support_in_words, verdict_of
from graph_kb_api.explorer.drawing.chart import history_chart
from graph_kb_api.explorer.lines import RECORD_ORIGINS, lines_of, set_aside, untraced
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.pages.analyses import PROVENANCE, open_panel
from graph_kb_api.explorer.pages.graph import provenance_picture
from graph_kb_api.explorer.passages import excerpt

_SUGGESTED = 3


@collecting_rarely()
def claim(request: PageRequest) -> Response:
    snapshot = request.snapshot
    details = snapshot.resolve(request.id, "claim")
    if onward := request.onward(details):
        return onward
    id = details.id
    explanation = snapshot.explain(id)
    is_ranged = has_range(explanation.claim.support, explanation.claim.refutation)
    studies = snapshot.studies(id)
    has_open = is_ranged or (studies.has_papers and studies.has_range)
    likenesses = snapshot.likenesses(id) if has_open else []
    provenance = snapshot.provenance(id)
    records = _named_records(request, explanation, provenance)
    disputes = snapshot.records(explanation.disputes).values()
    rivals = {rival for each in disputes for rival in getattr(each.record, "claims", ())} - {id}
    # The whole history, so that the reader can step forwards from a past revision too.
    present = request.kb.at() if request.at else request.recorded
    events = present.history(id)
    between_lines = [each for each in likenesses if each.study_score is None]
    in_doubt = between_lines if is_ranged else []
    panel = open_panel(request, id)
    return request.render(
        "claim.html",
        claim=explanation.claim,
        recorded=request.recorded.claim(id),
        explanation=explanation,
        details=details,
        verdict=verdict_of(explanation.claim),
        support_in_words=support_in_words(explanation),
        step=next_step(request, explanation, in_doubt),
        pairs_in_doubt=len(in_doubt),
        alike_noun=noun_for(between_lines),
        likenesses=between_lines,
        studies=studies,
        studies_note=STUDIES_NOTE,
        study_pairs=sum(each.study_score is not None for each in likenesses),
        sides=[
            (name, side, lines_of(side), untraced(side), set_aside(side))
            for name, side in (("for", explanation.support), ("against", explanation.refutation))
        ],
        records=records,
        is_traced=any(each.rests_on for each in records.values()),
        excerpt=lambda evidence: excerpt(evidence, records),
        record_origins=RECORD_ORIGINS,
        supersessions=_supersessions(snapshot, explanation, details),
        disputes=list(disputes),
        rivals={rival.id: rival for rival in snapshot.claims(ClaimFilter(ids=rivals))},
        panel=panel,
        picture=provenance_picture(request, id) if panel.question is PROVENANCE else None,
        origins=_origins_to_try(request, explanation, records),
        mentioned_by_ai={
            each.id
            for each in snapshot.records(c.id for c in explanation.mentions).values()
            if each.written_by_ai
        },
        may_retract_citation=partial(_may_retract_citation, request),
        suggestions=snapshot.suggestions(id, limit=_SUGGESTED),
        has_model=bool(request.http.app.state.settings.model_name),
        present=present,
        events=events,
        chart=history_chart(events, request.recorded.revision if request.at else None),
    )


def _supersessions(
    snapshot: Snapshot, explanation: Explanation, claim: RecordDetails
) -> list[tuple[str, RecordDetails]]:
    """The claim that supersedes this one, and those that it supersedes, each after a heading."""
    forms = [claim.id, *claim.predecessors]
    named = snapshot.explanations({e.target for e in snapshot.edges(forms, ["SUPERSEDES"], "out")})
    found = [("Superseded by", explanation.superseded_by)] if explanation.superseded_by else []
    found += [("Supersedes", id) for id in sorted(named) if named[id].superseded_by in forms]
    records = snapshot.records(id for _, id in found)
    return [(heading, records[id]) for heading, id in found]


def _named_records(
    request: PageRequest, explanation: Explanation, provenance: Provenance
) -> Mapping[str, RecordDetails]:
    """Every record that the page names.

    Provenance lacks two kinds: the evidence of a retracted citation, with its sources and
    document, and the name that a merged origin goes by.
    """
    records = dict(provenance.nodes)

    def read(ids: Iterable[str]) -> None:
        records.update(request.snapshot.records(set(ids) - records.keys()))

    sides = (explanation.support, explanation.refutation)
    cited = [each for side in sides for each in side.citations]
    citations = (*(each.citation for each in cited), *explanation.mentions)
    evidence = {citation.evidence for citation in citations}
    read(evidence)
    origins = {origin for each in cited for origin in each.shared_origins}
    origins.update(*(side.linchpins for side in sides))
    named = {origin.value for origin in origins if origin.kind in RECORD_ORIGINS}
    for id in evidence:
        named.update(records[id].sources, records[id].rests_on)
        if document := getattr(records[id].record, "document", None):
            named.add(document)
    read(named)
    return records


def _origins_to_try(
    request: PageRequest, explanation: Explanation, known: Mapping[str, RecordDetails]
) -> list[tuple[RecordDetails, int]]:
    """Sources and documents, each with the number of live reports that rest on it, most first."""
    snapshot = request.recorded
    if request.without:
        explanation, known = snapshot.explain(explanation.claim.id), {}
    citations = (*explanation.support.citations, *explanation.refutation.citations)
    resting = snapshot.count_dependents(c.citation.evidence for c in citations if c.standing.live)
    records = {**known, **snapshot.records(resting.keys() - known.keys())}
    ranked = [
        (record, resting[record.id])
        for record in filter(None, map(records.get, resting))
        # All versions of a document fall together, so only the newest is listed.
        if record.type in ("source", "document") and not (record.withdrawn_by or record.outdated)
    ]
    return sorted(ranked, key=lambda pair: (-pair[1], pair[0].type != "source", pair[0].label))


def _may_retract_citation(request: PageRequest, id: str) -> bool:
    """Whether to offer to retract a citation. It is read only for a caller who can write."""
    return request.may("reader") and request.may_retract(request.snapshot.record(id))
