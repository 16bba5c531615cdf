"""The attributes of reports and of claims, and the claims that have a given value."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.facts import Facts
from graph_kb.loading.context import ReadContext
from graph_kb.model.content import Citation, Evidence
from graph_kb.model.graph import CITATION_EDGES
from graph_kb.model.imported import OLDER_OPTIONS
from graph_kb.model.records import Record
from graph_kb.model.scalars import Scalar
from graph_kb.model.selection import ClaimFilter
from graph_kb.model.source_order import shown_attributes
from graph_kb.store.rows import chunks

# Claims are read with their reports this many at a time.
CLAIMS_AT_ONCE = 500


def report_attributes(facts: Facts, citation: Citation) -> dict[str, Scalar]:
    """Each attribute from the citation, else its evidence, else its document."""
    evidence = facts.get(citation.evidence, Evidence)
    documents = [facts.record(evidence.document)] if evidence.document else []
    return _filled([*documents, evidence, facts.record(citation.id)])


def _filled(records: Iterable[Record]) -> dict[str, Scalar]:
    pairs = (pair for each in records for pair in shown_attributes(each).items())
    return {n: value for n, value in pairs if value not in (None, "") and n != OLDER_OPTIONS}


def as_value(value: Scalar) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def folded(text: str) -> str:
    """What is the same in names or values that differ only in case or spacing."""
    return " ".join(text.casefold().split())


def usual_spellings(values: Iterable[str]) -> dict[str, str]:
    """For each value, the commonest of those that differ from it only in case or spacing."""
    uses = Counter(values)
    usual: dict[str, str] = {}
    return {
        value: usual.setdefault(folded(value), value)
        for value in sorted(uses, key=lambda value: (-uses[value], value))
    }


def claim_attributes(
    context: ReadContext, claims: Collection[str]
) -> dict[str, Mapping[str, set[str]]]:
    """Each claim's values, by `folded` name: its own, or else all those of its reports."""
    found: dict[str, Mapping[str, set[str]]] = {}
    for batch in chunks(sorted(claims), CLAIMS_AT_ONCE):
        cited = context.view.edges(batch, CITATION_EDGES, "in")
        facts = context.facts([*batch, *(edge.via for edge in cited)])
        for claim in batch:
            standing = (c for c in facts.citations_of(claim) if not facts.is_retracted(c.id))
            theirs = _by_name(report_attributes(facts, each) for each in standing)
            found[claim] = theirs | _by_name([_filled([facts.record(claim)])])
    return found


def _by_name(attributes: Iterable[Mapping[str, Scalar]]) -> dict[str, set[str]]:
    values: dict[str, set[str]] = defaultdict(set)
    for each in attributes:
        stop_if_asked()
        for name, value in each.items():
            values[folded(name)].add(as_value(value))
    return dict(values)


def for_stores(context: ReadContext, where: ClaimFilter) -> ClaimFilter:
    """The same filter with its `attributes` turned into `ids`, since no store indexes them."""
    if not where.attributes:
        return where
    wanted: dict[str, set[str]] = defaultdict(set)
    for name, value in where.attributes:
        wanted[folded(name)].add(folded(as_value(value)))
    rest = replace(where, attributes=None)
    ids = [
        claim
        for claim, own in claim_attributes(
            context, context.view.find_claims(rest, context.now)
        ).items()
        if all(wanted[name].intersection(map(folded, own.get(name, ()))) for name in wanted)
    ]
    return replace(rest, ids=ids)
