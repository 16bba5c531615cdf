"""Finds the earlier claims that new ones contradict: by index, never by scan."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from heapq import merge, nlargest
from itertools import groupby, islice
from typing import cast

from graph_kb.counting.contradictions import (
    Signature,
    conflict_between,
    figure_keys,
    gives_other_figure,
    signature_of,
)
from graph_kb.model.actions import Contradiction, Review, Succession, Transition
from graph_kb.model.content import AUTO_PREFIX, Claim, stable_id
from graph_kb.model.findings import Finding
from graph_kb.model.policy import Policy
from graph_kb.model.records import Record
from graph_kb.presentation.labels import quoted
from graph_kb.store.protocol import View

MAX_MATCHES = 100
# Claims that differ only in a figure may be a long series, of which the last few are compared.
_MOST_OF_A_SERIES = 20


def signatures_of(claims: Iterable[Claim], policy: Policy) -> dict[str, Signature]:
    return {claim.id: signature_of(claim, policy) for claim in claims}


def index_keys(signatures: dict[str, Signature]) -> list[tuple[str, str]]:
    return [(key, id) for id, signature in signatures.items() for key in signature.filed_under]


def contradiction_id(one: str, other: str) -> str:
    """The id of the engine's own contradiction between two claims."""
    return stable_id(f"{AUTO_PREFIX}contradiction:", *sorted((one, other)))


def detect(
    stored: View, batch: list[Record], signatures: dict[str, Signature], policy: Policy
) -> Iterator[Contradiction]:
    """Compare each new claim with the open stored ones, and with those before it in its batch."""
    filed = stored.records_by_key({key for s in signatures.values() for key in s.opposed_by})
    candidates = {id for ids in filed.values() for id in ids}
    # This batch may reopen a claim. If it stays closed, its contradiction is simply not open.
    moved = {record.claim for record in batch if isinstance(record, Transition | Review)}
    is_open = [id for id, v in stored.verdicts(candidates).items() if not v.closed or id in moved]
    entries = sorted(stored.entries(is_open).values(), key=lambda entry: entry.order)
    earlier = [cast(Claim, entry.record) for entry in entries]
    age = {claim.id: number for number, claim in enumerate(earlier)}
    index: dict[str, list[int]] = defaultdict(list)
    for key, ids in filed.items():
        index[key] = sorted(age[id] for id in ids if id in age)
    for claim in (record for record in batch if isinstance(record, Claim)):
        signature = signatures[claim.id]
        lists = [reversed(index[key]) for key in signature.opposed_by if key in index]
        newest_first = (earlier[n] for n, _ in groupby(merge(*lists, reverse=True)))
        matches = ((rival, conflict_between(rival, claim, policy)) for rival in newest_first)
        for rival, reason in islice(((r, why) for r, why in matches if why), MAX_MATCHES):
            pair = [rival.id, claim.id]
            yield Contradiction(id=contradiction_id(*pair), claims=pair, reason=reason)
        for key in signature.filed_under:
            index[key].append(len(earlier))
        earlier.append(claim)


def with_other_figures(view: View, claims: Collection[Claim]) -> dict[str, list[Claim]]:
    """For each claim, the open stored ones that say the same but for a figure; newest first."""
    keys = {claim.id: figure_keys(claim) for claim in claims}
    filed = view.records_by_key({key for each in keys.values() for key in each})
    latest = {key: nlargest(_MOST_OF_A_SERIES, ids) for key, ids in filed.items()}
    verdicts = view.verdicts({id for ids in latest.values() for id in ids})
    entries = view.entries([id for id, verdict in verdicts.items() if not verdict.closed])
    found = {}
    for claim in claims:
        ids = {id for key in keys[claim.id] for id in latest.get(key, ()) if id in entries}
        newest_first = sorted(ids, key=lambda id: entries[id].order, reverse=True)
        rivals = (cast(Claim, entries[id].record) for id in newest_first)
        found[claim.id] = [rival for rival in rivals if gives_other_figure(claim, rival)]
    return found


def warn_of_other_figures(stored: View, batch: list[Record]) -> Iterator[Finding]:
    """Points out a stored claim that a new one may have changed, unless the batch closes it."""
    claims = [record for record in batch if isinstance(record, Claim)] if stored.revision else []
    moved = {record.claim for record in batch if isinstance(record, Transition)}
    moved |= {record.target for record in batch if isinstance(record, Succession)}
    for id, rivals in with_other_figures(stored, claims).items() if claims else ():
        if rival := next((each for each in rivals if each.id not in moved), None):
            message = (
                f"The stored claim {quoted(rival.text)} says the same with another figure or "
                "date. If that has changed, supersede it."
            )
            yield Finding("OTHER_FIGURE", message, id, severity="warning")
