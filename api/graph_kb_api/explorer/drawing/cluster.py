"""The picture of a contested cluster: claims in the middle, camp A left and camp B right."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from graph_kb import Snapshot
from graph_kb.results import AssessedClaim, Cluster, ClusterLink, Explanation
from graph_kb_api.explorer.drawing.scene import Arrow, Scene, claim_box, record_box
from graph_kb_api.explorer.drawing.visible_graph import MAX_NODES
from graph_kb_api.explorer.lines import lines_of
from graph_kb_api.shared.wording import plural

# A cluster this small has room for each claim's own lines, beside the shared ones.
_FEW_CLAIMS = 3
_OWN_LINES = 6
_SIDES = {"supports": "for", "refutes": "against"}
_SIGNS = {"supports": 1, "refutes": -1}

# For each piece of evidence, the claims that it bears on, and how.
ClaimStances = dict[str, set[tuple[str, str]]]
# How many claims are drawn, unless more are asked for.
MOST_CLAIMS = 24


def cluster_scene(
    snapshot: Snapshot,
    cluster: Cluster,
    links: Collection[ClusterLink],
    most_claims: int,
    href: Callable[[str], str] | None = None,
) -> Scene:
    explanations = snapshot.explanations(claim.id for claim in cluster.claims)
    roots = _stances_of_roots(snapshot, explanations)
    shared = {id: on for id, on in roots.items() if len({claim for claim, _ in on}) > 1}
    ranked = sorted(shared, key=lambda id: (-len(shared[id]), id))
    claims = _most_connected(cluster.claims, [shared[id] for id in ranked], most_claims)
    drawn = {id: {each for each in shared[id] if each[0] in claims} for id in ranked}
    drawn = {id: on for id, on in drawn.items() if len(on) > 1}
    if len(claims) <= _FEW_CLAIMS:
        for id in claims:
            for side in (explanations[id].support, explanations[id].refutation):
                for line in lines_of(side)[: _OWN_LINES // len(claims)]:
                    citation = line.counted.citation
                    drawn.setdefault(citation.evidence, set()).add((id, citation.stance))
    is_capped = len(drawn) + len(claims) > MAX_NODES
    drawn = dict(list(drawn.items())[: MAX_NODES - len(claims)])
    anchors = [
        *(cluster.documents if ClusterLink.DOCUMENT in links else ()),
        *(cluster.sources if ClusterLink.SOURCE in links else ()),
    ]
    for anchor in anchors:
        if len(resting := claims.keys() & anchor.claims) > 1:
            drawn[anchor.id] = {(claim, "carries") for claim in resting}

    records = snapshot.records(drawn)
    sources = snapshot.records({id for each in records.values() for id in each.sources})
    boxes = [
        replace(box, caption=f"{box.caption} · {box.note}", note="")
        for box in map(claim_box, claims.values())
    ]
    arrows = [
        Arrow(each.claims[0], each.claims[1], "contradicts")
        for each in cluster.contradictions
        if claims.keys() >= set(each.claims)
    ]
    cited_by_ai = {
        cited.citation.evidence
        for id in claims
        for cited in (*explanations[id].support.citations, *explanations[id].refutation.citations)
        if cited.written_by_ai and cited.standing.live
    }
    held_by_a = set(cluster.camps[0].claims)
    for id, claim_stances in drawn.items():
        box = record_box(records[id], [sources[source].label for source in records[id].sources])
        stances = [stance for _, stance in claim_stances]
        if id in shared:
            reach = plural(len({claim for claim, _ in shared[id]}), "claim")
            box = replace(box, caption=f"evidence · ties {reach}")
        if len(set(stances)) == 1 and stances[0] in _SIDES:
            box = replace(box, styles=[_SIDES[stances[0]], "counted"])
        boxes.append(replace(box, is_cited_by_ai=id in cited_by_ai))
        pull = sum(_SIGNS.get(how, 0) * (1 if c in held_by_a else -1) for c, how in claim_stances)
        arrows += [
            Arrow(id, claim, how, backwards=pull < 0) for claim, how in sorted(claim_stances)
        ]
    boxes = [replace(box, href=href(box.id) if href else None) for box in boxes]
    return Scene(
        f"A cluster of {plural(cluster.size, 'contested claim')}",
        boxes,
        arrows,
        is_capped,
        has_columns=True,
    )


def _stances_of_roots(snapshot: Snapshot, explanations: Mapping[str, Explanation]) -> ClaimStances:
    # A citation may name an earlier form of its claim, so the claim's id is kept beside it.
    live = [
        (claim, cited.citation)
        for claim, explanation in explanations.items()
        for cited in (*explanation.support.citations, *explanation.refutation.citations)
        if cited.standing.live
    ]
    lineages = snapshot.lineages({citation.evidence for _, citation in live})
    claim_stances: ClaimStances = defaultdict(set)
    for claim, citation in live:
        for root in lineages[citation.evidence].roots or [citation.evidence]:
            claim_stances[root].add((claim, citation.stance))
    return claim_stances


def _most_connected(
    claims: Sequence[AssessedClaim], ties: list[set[tuple[str, str]]], most: int
) -> dict[str, AssessedClaim]:
    """Choose up to `most` claims to draw, preferring those that share evidence with the chosen."""
    by_id = {claim.id: claim for claim in claims}
    groups = [sorted({claim for claim, _ in tie}) for tie in ties]
    chosen: dict[str, None] = {}
    while groups and len(chosen) < most:
        group = next((group for group in groups if not chosen.keys().isdisjoint(group)), groups[0])
        groups.remove(group)
        chosen |= dict.fromkeys(group)
    return {id: by_id[id] for id in list(chosen | dict.fromkeys(by_id))[:most]}
