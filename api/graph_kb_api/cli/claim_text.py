"""Claims, changes and impacts, laid out for a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table
from rich.text import Text

from graph_kb import Snapshot
from graph_kb.model.counts import Counts
from graph_kb.model.log import Entry
from graph_kb.model.verdict import SupportDate
from graph_kb.presentation.count_wording import (
    RANGE_NOTE,
    STUDIES_NOTE,
    breakdown,
    has_range,
    lines_figure,
)
from graph_kb.presentation.labels import given_date, noun_for, quoted, words
from graph_kb_api.cli.output import plain, print_rest, state, table
from graph_kb_api.shared.wording import plural

if TYPE_CHECKING:
    from graph_kb.results import (
        AssessedClaim,
        ClaimChange,
        ExplainedCitation,
        Explanation,
        Impact,
        Likeness,
        RecordDetails,
        Side,
    )

_NAMED_IDS = 10
_NAMED_CAUSES = 5
_NAME_LENGTH = 40
_SHOWN_LIKENESSES = 5
_SHOWN_MEMBERS = 5


def states_of(claim: AssessedClaim) -> Text:
    return Text(", ").join(map(state, (claim.status, claim.epistemic_state, claim.coherence)))


def claims_table(claims: Iterable[AssessedClaim]) -> Table:
    rows = table("Claim", "Text", "Evidence", "States")
    for each in claims:
        rows.add_row(plain(each.id), plain(each.text, limit=90), each.summary, states_of(each))
    return rows


def print_explanation(
    out: Console, snapshot: Snapshot, explanation: Explanation, limit: int
) -> None:
    claim, reasons = explanation.claim, explanation.reasons
    out.print(plain(claim.text, "bold"))
    where = f"revision {claim.revision}, policy {claim.policy_version}"
    out.print(
        plain(f"{claim.id} · {claim.kind} · {claim.last_support} · {where}", "dim"), end="\n\n"
    )
    out.print(plain(claim.summary, "bold cyan"))
    if (studies := snapshot.studies(claim.id)).has_papers:
        out.print(plain(studies.summary, "bold cyan"))
        out.print(plain(f"{STUDIES_NOTE} {studies.both_sides}".strip()))
    out.print(f"{claim.doubts}\n" if claim.doubts else "", highlight=False)
    states = Table.grid(padding=(0, 2))
    states.add_row("Status", state(claim.status), plain(reasons.status))
    states.add_row("Epistemic state", state(claim.epistemic_state), plain(reasons.epistemic_state))
    states.add_row("Coherence", state(claim.coherence), plain(reasons.coherence))
    out.print(states)
    _print_side(out, snapshot, "For", explanation.support, limit)
    _print_side(out, snapshot, "Against", explanation.refutation, limit)
    has_open = has_range(claim.support, claim.refutation) or studies.has_range
    found = snapshot.likenesses(claim.id) if has_open else []
    if studies.has_papers and (pairs := sum(each.study_score is not None for each in found)):
        hint = f"“graph-kb likenesses {claim.id} --kind study” lists them, the likeliest first."
        out.print(plain(f"\n{plural(pairs, 'pair')} of papers may be one study. {hint}"))
    if found := [each for each in found if each.study_score is None]:
        out.print(f"\n{plural(len(found), 'open likeness', 'open likenesses')}", style="bold")
        for each in found[:_SHOWN_LIKENESSES]:
            out.print(plain(each.reason))
        out.print(f"{RANGE_NOTE} “graph-kb likenesses” has more on each.", style="dim")
    if explanation.mentions:
        out.print(
            f"\nNeutral citations, which count for neither side: {len(explanation.mentions):,}"
        )


def _print_side(out: Console, snapshot: Snapshot, title: str, side: Side, limit: int) -> None:
    if not side.citations:
        return
    out.print(f"\n{title}: {breakdown(side.counts)}", style="bold")
    rows = table("Evidence", "Standing", "Why")
    records = snapshot.records(each.citation.evidence for each in side.citations[:limit])
    for each in side.citations[:limit]:
        rows.add_row(_evidence(records[each.citation.evidence]), state(each.standing), _why(each))
    out.print(rows)
    print_rest(out, side.citations, limit)
    if side.linchpins:
        out.print(plain(f"All of it hangs on {_some([each.label for each in side.linchpins])}."))


def _why(cited: ExplainedCitation) -> Text:
    marks = ["Cited by an AI."] if cited.written_by_ai else []
    marked = (plain(mark, "yellow", 300) for mark in (*marks, *cited.notice_lines))
    return Text("\n").join([plain(cited.reason), *marked])


def print_likenesses(out: Console, found: Sequence[Likeness], limit: int) -> None:
    for each in found[:limit]:
        claims = plural(len(each.claims), "claim")
        if each.study_score is not None:
            stake = "changes the number of studies, and no line"
        elif each.gain:
            stake = f"{plural(each.gain, 'line')} at stake in {claims}"
        else:
            stake = f"changes {claims} together with others" if each.claims else "changes no count"
        out.print(Text.assemble((each.kind.upper(), "bold"), f" · {stake}"))
        out.print(Text("  ") + plain(each.reason), soft_wrap=True)
        members = list(zip(each.members, each.labels, each.profiles, strict=True))
        for id, label, profile in members[:_SHOWN_MEMBERS]:
            named = plain(label, "cyan", 90), " ", plain(id, "dim"), " ", plain(profile)
            out.print(Text.assemble("  - ", *named), soft_wrap=True)
        if rest := len(members[_SHOWN_MEMBERS:]):
            out.print(f"  and {rest:,} more. --json has all, and --member gives one's pairs.")
        out.print()
    print_rest(out, found, limit)


def _evidence(record: RecordDetails) -> Text:
    """A table cell: the evidence's text, and under it its id and its place in its document."""
    units = record.quote.units if record.quote else ()
    place = "".join(f" · {unit.reference}" for unit in units[:1])
    return Text("\n").join([plain(record.label, limit=70), plain(record.id + place, "dim")])


def _some(names: Sequence[str], limit: int = _NAMED_IDS) -> str:
    rest = len(names) - limit
    return ", ".join(names[:limit]) + (f" and {rest:,} more" if rest > 0 else "")


def _value(value: object) -> str:
    return given_date(value) if isinstance(value, datetime) else words(str(value))


def _count_changes(side: str, before: Counts, after: Counts) -> list[str]:
    def shown(counts: Counts) -> dict[str, str]:
        return {
            "lines": lines_figure(counts, short=True),
            "reports": f"{counts.reports:,}",
            "live reports": f"{counts.live:,}",
            "doubtful reports": f"{counts.doubtful:,}",
        }

    old, new = shown(before), shown(after)
    return [f"{name} {side} {old[name]} → {new[name]}" for name in new if old[name] != new[name]]


def describe_change(change: ClaimChange) -> Text:
    if change.before is None:
        return Text.assemble("new: ", states_of(change.after), f"; {change.after.summary}")
    unsupported = change.after.support_date is SupportDate.NONE
    parts = [
        f"{words(name)} {_value(old)} → {_value(new)}"
        for name, (old, new) in change.differences.items()
        if not name.startswith(("support_", "refutation_"))
        and _value(old) != _value(new)
        and not (unsupported and name == "last_supported_at")
    ]
    parts += _count_changes("for", change.before.support, change.after.support)
    parts += _count_changes("against", change.before.refutation, change.after.refutation)
    return plain("; ".join(parts) or "no state or count changed")


def describe_causes(snapshot: Snapshot, causes: Sequence[Entry]) -> Text:
    """The records behind a change, in one line. Actions come first, since they give reasons."""
    ranked = sorted(causes, key=lambda entry: not hasattr(entry.record, "reason"))
    named = [_describe_cause(snapshot, entry) for entry in ranked[:_NAMED_CAUSES]]
    rest = f" and {len(ranked) - len(named):,} more" if len(ranked) > len(named) else ""
    return plain(", ".join(named) + rest or "time passed")


def _describe_cause(snapshot: Snapshot, entry: Entry) -> str:
    record, noun = entry.record, noun_for(entry.record.type)
    if record.type == "citation":
        by_ai = " (cited by an AI)" if entry.actor.kind == "ai" else ""
        return f"{_name(snapshot, record.evidence)} {record.stance}{by_ai}"
    if reason := getattr(record, "reason", None):
        of = f" of {_name(snapshot, target)}" if (target := getattr(record, "target", "")) else ""
        return f"{noun}{of} (“{reason}”)"
    return f"{noun} {_name(snapshot, record.id)}"


def _name(snapshot: Snapshot, id: str) -> str:
    return quoted(snapshot.record(id).label, _NAME_LENGTH)


def print_changes(
    out: Console, changes: Sequence[ClaimChange], limit: int, *, causes_in: Snapshot | None = None
) -> None:
    """`causes_in` adds a column of causes, which it names."""
    rows = table("Claim", "Change", *(["Because of"] if causes_in else []))
    for change in changes[:limit]:
        why = [describe_causes(causes_in, change.causes)] if causes_in else []
        claim = Text("\n").join([plain(change.after.text, limit=70), plain(change.after.id, "dim")])
        rows.add_row(claim, describe_change(change), *why)
    out.print(rows if changes else "No claim changes its reports, lines or states.")
    print_rest(out, changes, limit)


def impact_names(snapshot: Snapshot, impact: Impact) -> dict[str, str]:
    """Words for the records that `print_impact` lists."""
    lists = (impact.unsupported, impact.withdrawn, impact.tainted, impact.orphaned)
    listed = [id for ids in lists for id in ids[:_NAMED_IDS]]
    return {id: quoted(each.label, 70) for id, each in snapshot.records(listed).items()}


def print_impact(out: Console, impact: Impact, names: Mapping[str, str], limit: int) -> None:
    def some(ids: Sequence[str]) -> str:
        return _some([names.get(id, id) for id in ids])

    if impact.unsupported:
        lost = f"{len(impact.unsupported):,} of the {len(impact.changes):,} that change"
        out.print(
            plain(f"Claims that lose all support: {lost}: {some(impact.unsupported)}", "bold red"),
            "",
        )
    rows = table("Evidence", "Count", "Which")
    rows.add_row("withdrawn", f"{len(impact.withdrawn):,}", plain(some(impact.withdrawn)))
    rows.add_row("tainted", f"{len(impact.tainted):,}", plain(some(impact.tainted)))
    rows.add_row("orphaned", f"{len(impact.orphaned):,}", plain(some(impact.orphaned)))
    if impact.withdrawn or impact.tainted:
        out.print(rows, "")
    print_changes(out, impact.changes, limit)
    if impact.citing_documents:
        citing = table("Only cites it", "Depth", "Published", "Title")
        for each in impact.citing_documents[:limit]:
            date = _value(each.published_at or "")
            citing.add_row(plain(each.id), str(each.depth), date, plain(each.title or "", limit=80))
        out.print("", citing)
        print_rest(out, impact.citing_documents, limit)
