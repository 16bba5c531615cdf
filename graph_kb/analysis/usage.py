"""The records that quote a document or name a source, without edited or undone ones."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from graph_kb.analysis.details import read_details
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import standing_edges
from graph_kb.model.content import Evidence
from graph_kb.model.graph import CITATION_EDGES, SOURCE_EDGES, EdgeType
from graph_kb.model.source_order import in_source_order
from graph_kb.presentation.labels import label_of


@dataclass(frozen=True, slots=True)
class Usage:
    """How a document or a source is used."""

    # The quotes from a document, or the documents and evidence that name a source.
    ids: Sequence[str]
    # The turns that were added to a conversation.
    turns: int = 0
    # For a document with no source: the sources that its quotes name, as a sheet's rows do.
    # It has their names by id, in their published order.
    quoted_sources: Mapping[str, str] = field(default_factory=dict)
    # Whether each of its quotes names all of those.
    quotes_agree: bool = False
    # For a document: how many of `ids` quote no words, as when it is cited as a whole.
    unquoted: int = 0


def usage_of(context: ReadContext, ids: Collection[str]) -> dict[str, Usage]:
    """Other types of record are left out."""
    read = read_details(context, ids).items()
    records = {id: each for id, each in read if each.type in ("document", "source")}
    turns = _pointing_at(context, records, ["TURN_OF"])
    every_turn = set[str]().union(*turns.values())
    users = _pointing_at(context, {*records, *every_turn}, ["QUOTES"])
    users |= _pointing_at(context, records, SOURCE_EDGES)
    past = past_evidence(context, set[str]().union(*users.values()))
    found = {}
    for id, details in records.items():
        using = users.get(id, set()).union(*(users.get(t, ()) for t in turns.get(id, ()))) - past
        is_sourceless = details.type == "document" and not (details.sources or id in turns)
        names, agree = _own_sources(context, using) if is_sourceless and using else ({}, False)
        entries = context.view.entries(using).values() if details.type == "document" else ()
        unquoted = sum(not (each.erased or getattr(each.record, "quote", None)) for each in entries)
        found[id] = Usage(sorted(using), len(turns.get(id, ())), names, agree, unquoted)
    return found


def past_evidence(context: ReadContext, ids: Collection[str]) -> set[str]:
    """The earlier forms among these, and the evidence whose every citation was taken back."""
    view = context.view
    citing = view.edges(ids, CITATION_EDGES, "out")
    uncited = {e.source for e in citing} - {e.source for e in standing_edges(view, citing)}
    acted_on = {edge.target for edge in view.edges(ids, ["TARGETS"], "in")}
    if not (uncited or acted_on):
        return set()
    retracted = [edge for edge in citing if edge.source in uncited]
    facts = context.facts({*acted_on, *(edge.via for edge in retracted)})
    ruled_on = {edge.source for edge in retracted if not facts.is_taken_back(edge.via)}
    parents = {edge.target for edge in view.edges(uncited, ["DERIVED_FROM"], "in")}
    return (uncited - ruled_on - parents).union(filter(facts.successor, acted_on))


def _pointing_at(
    context: ReadContext, ids: Collection[str], types: Collection[EdgeType]
) -> dict[str, set[str]]:
    found = defaultdict(set)
    for edge in standing_edges(context.view, context.view.edges(ids, types, "in")):
        found[edge.target].add(edge.source)
    return dict(found)


def _own_sources(context: ReadContext, quotes: Collection[str]) -> tuple[dict[str, str], bool]:
    facts = context.facts(quotes)
    records = [facts.get(id, Evidence) for id in sorted(quotes)]
    names = {id: label_of(facts.record(id)) for each in records for id in each.sources}
    agree = bool(names) and all(set(each.sources) == names.keys() for each in records)
    return {id: names[id] for id in in_source_order(names, records)}, agree
