"""The attributes of reports and of claims, and the claims that have a given value."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.facts import Facts
from graph_kb.errors import InputError
from graph_kb.loading.context import ReadContext
from graph_kb.model.content import Citation, Evidence
from graph_kb.model.findings import excerpt
from graph_kb.model.graph import CITATION_EDGES
from graph_kb.model.imported import OLDER_OPTIONS
from graph_kb.model.records import Record
from graph_kb.model.scalars import Scalar
from graph_kb.model.selection import ClaimFilter
from graph_kb.model.source_order import shown_attributes
from graph_kb.store.rows import chunks

# Claims are read with their reports this many at a time.
CLAIMS_AT_ONCE = 500
_MOST_NAMED = 20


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
            found[claim] = theirs | own_values(facts, claim)
    return found


def own_values(facts: Facts, claim: str) -> dict[str, set[str]]:
    """The values that a claim has itself, by `folded` name."""
    return _by_name([_filled([facts.record(claim)])])


def report_values(facts: Facts, citation: Citation) -> dict[str, set[str]]:
    """A report's values, by `folded` name."""
    return _by_name([report_attributes(facts, citation)])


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
    wanted = _wanted(where)
    rest = replace(where, attributes=None)
    ids = [
        claim
        for claim, own in claim_attributes(
            context, context.view.find_claims(rest, context.now)
        ).items()
        if _matches(own, wanted)
    ]
    return replace(rest, ids=ids)


def matching_reports(
    facts: Facts, claim: str, citations: Iterable[Citation], where: ClaimFilter
) -> list[Citation]:
    """The reports that have the filter's values, of those attributes that their claim lacks."""
    wanted, own = _wanted(where), own_values(facts, claim)
    return [c for c in citations if not wanted or _matches(report_values(facts, c) | own, wanted)]


def _wanted(where: ClaimFilter) -> dict[str, set[str]]:
    wanted: dict[str, set[str]] = defaultdict(set)
    for name, value in where.attributes or ():
        wanted[folded(name)].add(folded(as_value(value)))
    return wanted


def _matches(values: Mapping[str, set[str]], wanted: Mapping[str, set[str]]) -> bool:
    return all(wanted[name].intersection(map(folded, values.get(name, ()))) for name in wanted)


def no_such_attribute(name: str, choices: Collection[str]) -> str:
    others = f"; try {', '.join(sorted(choices)[:_MOST_NAMED])}" if choices else ""
    return f"No claim or report here has the attribute {excerpt(name)}{others}."


def check_attributes(context: ReadContext, names: Iterable[str]) -> None:
    known: set[str] = set()
    if not (missing := list(names)):
        return
    for batch in chunks(list(context.view.ids(["claim"])), CLAIMS_AT_ONCE):
        known.update(*claim_attributes(context, batch).values())
        if not (missing := [name for name in missing if folded(name) not in known]):
            return
    raise InputError(no_such_attribute(missing[0], known))
