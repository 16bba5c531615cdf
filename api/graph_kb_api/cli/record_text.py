"""Any record but a claim, and the tree of its lineage, laid out for a terminal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table
from rich.text import Text

from graph_kb import ClaimFilter, Document, Evidence, Snapshot
from graph_kb.model.source_order import in_source_order, shown_attributes
from graph_kb.presentation.count_wording import counted
from graph_kb.presentation.labels import attribute_label, given_date, noun_for, shown_value
from graph_kb.presentation.messages import with_id
from graph_kb_api.cli.claim_text import claims_table
from graph_kb_api.cli.output import plain, print_rest, state
from graph_kb_api.shared.wording import day

if TYPE_CHECKING:
    from graph_kb.results import Lineage, RecordDetails

_RESTED_ON = ("source", "document", "evidence", "algorithm")
_WIDEST_INDENT = 60


def print_record(out: Console, snapshot: Snapshot, details: RecordDetails, limit: int) -> None:
    out.print(plain(details.label, "bold", limit=500))
    kind = getattr(details.record, "kind", None)
    written = f"revision {details.revision.number}, by {details.actor.name}"
    written += " (written by an AI)" if details.written_by_ai else ""
    about = " · ".join(filter(None, (details.id, noun_for(details.type), kind, written)))
    out.print(plain(about, "dim"), end="\n\n")
    facts = Table.grid(padding=(0, 2))
    for name, value in _facts(snapshot, details, limit):
        if value is not None and value != "":
            facts.add_row(plain(name), plain(value, "red" if name == "Withdrawn" else ""))
    out.print(facts)
    if details.type in _RESTED_ON:
        _print_claims(out, snapshot, details.id, limit)


def _facts(snapshot: Snapshot, details: RecordDetails, limit: int) -> Iterator[tuple[str, object]]:
    record, id = details.record, details.id

    def named(ids: Iterable[str]) -> str:
        listed = sorted(set(ids))
        labels = sorted(each.label[:100] for each in snapshot.records(listed[:limit]).values())
        return _joined(labels, len(listed))

    if cause := details.withdrawn_by:
        yield "Withdrawn", "It is retracted." if cause == id else f"With: {named([cause])}"
    yield "Sources", _sources(snapshot, details, limit)
    yield "Rests on", named(details.rests_on)
    if isinstance(record, Document):
        yield "Published", record.published_at and given_date(record.published_at)
        yield "Text", record.text and counted(len(record.text), "character")
        yield "Turn of", named(filter(None, [record.turn_of]))
        yield (
            "Turns",
            f"{len(turns):,}" if (turns := snapshot.edges(id, ["TURN_OF"], "in")) else None,
        )
        yield "Versions", "; ".join(details.versions) if len(details.versions) > 1 else None
        yield "Cites", named(edge.target for edge in snapshot.edges(id, ["CITES"]))
        yield "Cited by", named(each.id for each in snapshot.after_retraction(id).citers)
    elif isinstance(record, Evidence):
        yield "Observed", record.observed_at and given_date(record.observed_at)
        yield "Document", named(filter(None, [record.document]))
        yield "Derived from", named(details.parents)
    elif details.type == "source":
        yield "Author of", named(e.source for e in snapshot.edges(id, ["ATTRIBUTED_TO"], "in"))
        yield "Rested on by", named(e.source for e in snapshot.edges(id, ["RESTS_ON"], "in"))
    yield "Identifiers", "; ".join(details.identifiers)
    yield "Studies", "; ".join(map(shown_value, getattr(record, "studies", ())))
    yield "Context", shown_value(getattr(record, "context", None) or "")
    yield "One with", named(details.copies)
    yield (
        "Replaced by",
        details.successor and with_id(named([details.successor]), details.successor),
    )
    yield "Reason", getattr(record, "reason", None)
    yield from (("Notice", line) for line in details.notice_lines)
    for entry in details.actions[:limit]:
        when = f"{entry.actor.name}, {day(entry.revision.time)}"
        yield (
            noun_for(entry.record.type).capitalize(),
            f"{getattr(entry.record, 'reason', '')} ({when})",
        )
    yield from ((attribute_label(name), value) for name, value in shown_attributes(record).items())


def _sources(snapshot: Snapshot, details: RecordDetails, limit: int) -> str:
    names = {id: each.label for id, each in snapshot.records(details.sources).items()}
    document = getattr(details.record, "document", None)
    versions = snapshot.record(document).versions if document else details.versions
    # A sheet keeps the order of a document's authors on its evidence.
    quoting = [edge.source for edge in snapshot.edges(details.versions, ["QUOTES"], "in")[:limit]]
    found = snapshot.records([*reversed(versions), details.id, *quoting])
    ordered = in_source_order(names, [each.record for each in found.values()])
    return _joined([names[id][:100] for id in ordered[:limit]], len(ordered))


def _joined(labels: list[str], total: int) -> str:
    rest = total - len(labels)
    return "; ".join(labels + ([f"{rest:,} more"] if rest else []))


def _print_claims(out: Console, snapshot: Snapshot, id: str, limit: int) -> None:
    resting = snapshot.dependents(id)
    evidence = counted(len(resting.evidence), "piece of evidence", "pieces of evidence")
    out.print(f"\nResting on it: {evidence}, {counted(len(resting.claims), 'claim')}", style="bold")
    if shown := resting.claims[:limit]:
        out.print(claims_table(snapshot.claims(ClaimFilter(ids=shown))))
    print_rest(out, resting.claims, limit)


def path_count(lineage: Lineage) -> str:
    # Decimal has no limit on its digits, as str(int) has.
    return str(Decimal(lineage.path_count))


def print_lineage(out: Console, snapshot: Snapshot, lineage: Lineage, limit: int) -> None:
    standings: dict[str, Text] = {}
    if snapshot.record(lineage.start).type == "claim":
        explanation = snapshot.explain(lineage.start)
        for word, side in (("for", explanation.support), ("against", explanation.refutation)):
            standings |= {
                c.citation.evidence: Text(f"{word}, ") + state(c.standing) for c in side.citations
            }
        summary = (
            f"{explanation.claim.summary}. The tree has only the recorded derivations; "
            "“graph-kb show” gives the other ties."
        )
    else:
        counts = f"Records {lineage.direction}: {len(lineage):,}. Roots: {len(lineage.roots):,}."
        summary = f"{counts} Paths: {path_count(lineage)}."
    for line in _tree_lines(snapshot, lineage, limit, standings):
        out.print(line, no_wrap=True, overflow="ellipsis")
    print_rest(out, range(len(lineage)), limit)
    out.print(f"\n{summary}" + (" More lie beyond --max-depth." if lineage.truncated else ""))


def _tree_lines(
    snapshot: Snapshot, lineage: Lineage, limit: int, standings: Mapping[str, Text]
) -> Iterator[Text]:
    records = snapshot.records([lineage.start, *islice(lineage.depths, limit)])
    branches: dict[str, list[str]] = defaultdict(list)
    placed = {lineage.start}
    for id in records:
        for following in lineage.next_from(id):
            if following in records and following not in placed:
                placed.add(following)
                branches[id].append(following)
    stack = [(lineage.start, "", "")]
    while stack:
        id, lead, indent = stack.pop()
        elsewhere = len(lineage.next_from(id)) - len(branches[id])
        yield Text(lead, "dim") + _line(records[id], standings.get(id), elsewhere)
        indent = indent[-_WIDEST_INDENT:]
        for number, branch in enumerate(reversed(branches[id])):
            fork, rail = ("├─ ", "│  ") if number else ("└─ ", "   ")
            stack.append((branch, indent + fork, indent + rail))


def _line(record: RecordDetails, standing: Text | None, elsewhere: int) -> Text:
    parts = [*filter(None, [standing]), plain(record.label, "bold", 70), plain(record.id, "dim")]
    if record.withdrawn_by or record.outdated:
        parts.append(Text("withdrawn" if record.withdrawn_by else "outdated", "red"))
    if elsewhere:
        parts.append(Text(f"+{elsewhere:,} not shown here", "dim"))
    return Text("  ").join(parts)
