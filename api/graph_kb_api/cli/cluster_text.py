"""Clusters, with their camps and misfits, laid out for a terminal."""

from collections.abc import Sequence

from rich.console import Console

from graph_kb.presentation.count_wording import lines_figure
from graph_kb.presentation.labels import quoted
from graph_kb.results import Cluster, Counts
from graph_kb_api.cli.claim_text import states_of
from graph_kb_api.cli.output import plain, print_rest, table
from graph_kb_api.shared.wording import plural


def print_clusters(out: Console, clusters: Sequence[Cluster], total: int) -> None:
    if not total:
        out.print("No contested cluster.")
    for number, cluster in enumerate(clusters, 1):
        out.print(plain(f"Cluster {number}, size {cluster.size}: {cluster.title}", "bold", 200))
        if cluster.size > 1:
            _print_camps(out, cluster)
        _print_claims(out, cluster)
        for title, anchors in (
            ("Evidence", cluster.evidence),
            ("Documents", cluster.documents),
            ("Sources", cluster.sources),
        ):
            if named := "; ".join(f"{plain(a.label, limit=60)} ({a.ties})" for a in anchors):
                out.print(plain(f"{title}: {named}", "dim"))
        out.print()
    print_rest(out, range(total), len(clusters))


def _print_camps(out: Console, cluster: Cluster) -> None:
    for camp in cluster.camps:
        held = plural(len(camp.claims), "claim") if camp.claims else "none of the claims"
        names = "; ".join(f"{plain(s.label, limit=40)} ({s.reports:,})" for s in camp.sources)
        sources = f" Leading sources: {names}." if names else ""
        out.print(plain(f"Camp {camp.name} holds {held}: {camp.summary}.{sources}"))
    hint = ["`--misfits` lists them."] if cluster.misfits else []
    out.print(plain(" ".join([cluster.summary, *hint, *cluster.notes])))


def _print_claims(out: Console, cluster: Cluster) -> None:
    by_id = {claim.id: claim for claim in cluster.claims}
    rows = table("Camp", "Claim", "Text", "For (reports → lines)", "Against", "States")
    for camp in cluster.camps:
        for claim in map(by_id.__getitem__, camp.claims):
            named = plain(claim.id), plain(claim.text, limit=80)
            counts = map(_reports_to_lines, (claim.support, claim.refutation))
            rows.add_row(camp.name, *named, *counts, states_of(claim))
    out.print(rows)


def _reports_to_lines(counts: Counts) -> str:
    return f"{counts.reports:,} → {lines_figure(counts, short=True)}"


def print_misfits(out: Console, clusters: Sequence[Cluster], limit: int) -> None:
    rows = table("Misfit", "Why", "Record")
    found = [(cluster, each) for cluster in clusters for each in cluster.misfits]
    for cluster, each in found[:limit]:
        claim = next(claim.text for claim in cluster.claims if claim.id == each.claim)
        said = f"{quoted(each.other_label)} {each.relation} {quoted(claim)}"
        doubt = "" if cluster.camps_exact else " Another split may have fewer misfits."
        rows.add_row(plain(said), plain(each.reason + doubt), plain(each.id, "dim"))
    out.print(rows if found else "No citation or contradiction goes against the camps.")
    print_rest(out, found, limit)
