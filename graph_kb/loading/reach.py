"""What a batch can reach: the claims to reassess, and the records that a redaction erases."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.counting.keys import (
    citing_key,
    document_title_key,
    identifier_key,
    identifiers_of,
    joining_identifiers,
    titles_of,
)
from graph_kb.loading.facts import (
    actions_on,
    filed_under,
    gather,
    identified_by,
    neighbours,
    versions_of,
)
from graph_kb.model.actions import Action, Amend, PolicyChange, Redact, SameOrigin, Succession
from graph_kb.model.content import Citation, Claim, Document, Notice, Reference, Source
from graph_kb.model.graph import COUNTED_EDGES, SOURCE_EDGES, targets_of
from graph_kb.model.log import Entry
from graph_kb.model.policy import Policy
from graph_kb.model.records import Record
from graph_kb.store.protocol import View


class Reach(NamedTuple):
    """The evidence and the claims that may have changed. No others have."""

    evidence: set[str]
    claims: set[str]
    # Those that are new or may have changed, by the claim that they name.
    citations: Mapping[str, list[str]]


def reach_of(view: View, records: Iterable[Record], *, by_identifier: bool = True) -> Reach:
    """What some records can have changed, in a view that already holds them."""
    claims: set[str] = set()
    refuted: set[str] = set()
    changed: set[str] = set()
    new_turns: set[str] = set()
    citations: dict[str, list[str]] = defaultdict(list)
    for record in records:
        if isinstance(record, Document) and record.turn_of:
            new_turns.add(record.id)
        if isinstance(record, Claim):
            claims.add(record.id)
        elif isinstance(record, Citation) and record.stance != "neutral":
            (refuted if record.stance == "refutes" else claims).add(record.claim)
            citations[record.claim].append(record.id)
        elif isinstance(record, PolicyChange):
            claims.update(view.ids(["claim"]))
        elif isinstance(record, Action):
            changed.update(targets_of(record))
        elif _bears_on_stored_records(record):
            changed.add(record.id)
    touched = _linked(view, _content_behind(view, changed), by_identifier)
    by_type: dict[str, set[str]] = defaultdict(set)
    for id, entry in touched.items():
        by_type[entry.record.type].add(id)
        if isinstance(entry.record, Citation):
            refuted.add(entry.record.claim)
            citations[entry.record.claim].append(id)
    # Closing a claim closes its contradictions, which can make its rival a premise again.
    decided = by_type["claim"]
    decided |= neighbours(view, decided, ["CONTRADICTS"], "in") | neighbours(
        view, decided, ["CONTRADICTS"], "out"
    )
    attributed = neighbours(view, by_type["source"], SOURCE_EDGES, "in")
    documents = by_type["document"] | _linked(view, attributed, by_identifier).keys()
    if by_identifier:
        documents |= _retelling(view, {id: touched[id] for id in by_type["document"]})
    # A turn bears on those after it, which may repeat it. A new one has none after it.
    talks = neighbours(view, documents - new_turns, ["TURN_OF"], "out")
    documents |= neighbours(view, documents | versions_of(view, talks), ["TURN_OF"], "in")
    # The documents among `attributed` do no harm here: nothing derives from one, and none is cited.
    evidence = by_type["evidence"] | attributed | neighbours(view, documents, ["QUOTES"], "in")
    evidence |= neighbours(view, by_type["algorithm"], ["DERIVED_BY"], "in")
    evidence |= neighbours(view, decided, ["RELIES_ON"], "in")
    evidence.update(edge.source for edge in view.walk(evidence, "DERIVED_FROM", "in"))
    for edge in view.edges(evidence, COUNTED_EDGES, "out"):
        (refuted if edge.type == "REFUTES" else claims).add(edge.target)
        citations[edge.target].append(edge.via)
    # What is cited against a claim counts against its later forms too.
    claims |= decided | refuted.union(_linked(view, refuted, False))
    return Reach(evidence, claims, citations)


def _bears_on_stored_records(record: Record) -> bool:
    """Whether new content can change a verdict without being cited."""
    if isinstance(record, Document):
        return bool(record.replaces or identifiers_of(record) or joining_identifiers(record))
    if isinstance(record, Source):
        return bool(identifiers_of(record))
    return isinstance(record, Notice | Reference)


def _content_behind(view: View, ids: set[str]) -> set[str]:
    """The content that these records act on, or are. An action on an action reaches through it."""
    content: set[str] = set()
    seen: set[str] = set()
    while ids:
        seen |= ids
        found, ids, noticed = view.entries(ids), set(), set[str]()
        for id, entry in found.items():
            record = entry.record
            if isinstance(record, Action):
                ids.update(targets_of(record))
            elif isinstance(record, Notice):
                noticed.update(map(identifier_key, identifiers_of(record)))
                noticed.update(map(document_title_key, titles_of(record)))
            else:
                content.add(record.citing if isinstance(record, Reference) else id)
        ids = (ids | filed_under(view, noticed)) - seen
    return content


def _linked(view: View, ids: set[str], by_identifier: bool) -> dict[str, Entry]:
    """These records, and all that are or ever were one with them, or another form of them."""
    linked: dict[str, Entry] = {}
    seen: set[str] = set()
    while ids:
        ids = versions_of(view, ids) - seen
        seen |= ids
        found = view.entries(ids | neighbours(view, ids, ["TARGETS"], "in"))
        further: set[str] = set()
        identifiers: set[str] = set()
        for id, entry in found.items():
            record = entry.record
            if isinstance(record, SameOrigin | Succession | Amend):
                further.update(targets_of(record))
            elif not isinstance(record, Action | Notice):
                linked[id] = entry
            if by_identifier and not isinstance(record, Notice):
                identifiers |= joining_identifiers(record)
        ids = (further | identified_by(view, identifiers)) - seen
    return linked


def _retelling(view: View, documents: Mapping[str, Entry]) -> set[str]:
    """The secondary documents that cite these, directly or through other secondary ones."""
    found = set(documents)
    while documents:
        actions = actions_on(view, documents)
        named = (identifiers_of(entry.record) for entry in (*documents.values(), *actions.values()))
        filed = filed_under(view, map(citing_key, set().union(*named)))
        citing = (neighbours(view, documents, ["CITES"], "in") | filed) - found
        facts = Facts(gather(view, citing, ancestors=False), Policy())
        identities = Identities(facts)
        documents = {
            id: entry
            for id, entry in facts.entries.items()
            if isinstance(entry.record, Document)
            and id not in found
            and identities.is_secondary(id)
        }
        found.update(documents)
    return found


def erased_by(view: View, records: Collection[Record]) -> set[str]:
    """Each redaction's target, a document's versions, turns and evidence, and all amendments."""
    erased = versions_of(view, {record.target for record in records if isinstance(record, Redact)})
    erased |= versions_of(view, neighbours(view, erased, ["TURN_OF"], "in"))
    erased |= neighbours(view, erased, ["QUOTES"], "in")
    actions = actions_on(view, erased)
    return erased | {id for id, entry in actions.items() if isinstance(entry.record, Amend)}
