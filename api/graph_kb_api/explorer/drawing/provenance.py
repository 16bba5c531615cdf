"""The picture of what stands behind a record, or rests on it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from graph_kb import ClaimFilter, InputError, Snapshot, Standing
from graph_kb.model.graph import CITATION_EDGES, COUNTED_EDGES, EdgeType
from graph_kb.presentation.labels import given_date
from graph_kb.results import Direction, ExplainedCitation, Explanation, RecordDetails, Side
from graph_kb_api.explorer.drawing.scene import ROOMY, Arrow, Box, Scene, claim_box, record_box
from graph_kb_api.explorer.drawing.visible_graph import LINEAGE, Flow, VisibleGraph
from graph_kb_api.explorer.lines import lines_of, set_aside, untraced
from graph_kb_api.shared.wording import STANCE_WORDS, plural, words

DRAWN_TYPES = ("claim", "evidence", "document", "source", "algorithm")
STEP = 10
_OPENING_NODES = 20
_OPENING_REPORTS = 12
_SAMPLED_REPORTS, _LEAST_SAMPLED = 10, 4
_LINES_WITH_AN_ECHO = 3

_ORIGIN_EDGES: tuple[EdgeType, ...] = (
    "ATTRIBUTED_TO",
    "RESTS_ON",
    "QUOTES",
    "TURN_OF",
    "DERIVED_BY",
)
# No record's id holds a control character.
_UNTRACED = "\tuntraced"
_SIDE_NAMES = {"supports": "for", "refutes": "against", "mentions": "neutral"}
_ARROW_KINDS: dict[EdgeType, str] = {
    "SUPPORTS": "supports",
    "REFUTES": "refutes",
    "MENTIONS": "mentions",
    "DERIVED_FROM": "derived",
    "RELIES_ON": "premise",
    "RESTS_ON": "told",
}


@dataclass(frozen=True)
class View:
    """How far a picture is expanded: `opened` has ids, and `more` a stance for each extra batch."""

    direction: Direction | None = None
    depth: int | None = None
    opened: Sequence[str] = ()
    more: Sequence[str] = ()


@dataclass(frozen=True)
class Links:
    """The addresses of a record's page, and of this picture expanded further."""

    record: Callable[[str], str]
    view: Callable[[View], str]


def provenance_scene(snapshot: Snapshot, id: str, view: View, links: Links | None = None) -> Scene:
    focus = snapshot.record(id)
    if focus.type not in DRAWN_TYPES:
        raise InputError(f"{id!r} is a {focus.type}; only these draw: {', '.join(DRAWN_TYPES)}.")
    if view.depth is not None and view.depth < 0:
        raise InputError(f"A depth of {view.depth} is negative; give 0 or more, or no limit.")
    return _SceneBuilder(snapshot, focus, view, links).scene()


class _SceneBuilder:
    def __init__(
        self, snapshot: Snapshot, focus: RecordDetails, view: View, links: Links | None
    ) -> None:
        self._snapshot, self._focus, self._view, self._links = snapshot, focus, view, links
        directions = [view.direction] if view.direction else list(Direction)
        self._graph = VisibleGraph(snapshot, focus.id, directions)
        # A source, document or algorithm joins a lineage only through its evidence.
        self._followed = (
            LINEAGE if focus.type in ("claim", "evidence") else (*LINEAGE, *_ORIGIN_EDGES)
        )
        self._cited: dict[str, ExplainedCitation] = {}
        # The focus claim's evidence by stance, in the order in which it is revealed.
        self._queues: dict[str, list[str]] = {}
        if focus.type == "claim" and Direction.UPSTREAM in directions:
            self._queue(snapshot.explain(focus.id))
        self._expand()

    def _queue(self, explanation: Explanation) -> None:
        sides = {"supports": explanation.support, "refutes": explanation.refutation}
        for stance, side in sides.items():
            self._queues[stance] = [
                c.citation.evidence for c in _in_display_order(self._snapshot, side)
            ]
            self._cited |= {cited.citation.id: cited for cited in side.citations}
        self._queues["mentions"] = [citation.evidence for citation in explanation.mentions]

    def _waiting(self, stance: str) -> list[str]:
        queue = dict.fromkeys(self._queues.get(stance, ()))
        return [id for id in queue if id not in self._graph.shown]

    def _show(self, ids: Sequence[str]) -> None:
        self._graph.show((id, Direction.UPSTREAM) for id in ids)

    def _expand(self) -> None:
        graph, view = self._graph, self._view
        if view.depth is None:
            self._show_default()
        else:
            frontier = [self._focus.id]
            for _ in range(view.depth):
                if not (frontier := graph.show(graph.hidden(frontier, self._followed))):
                    break
            if view.depth and len(graph.shown) <= _OPENING_NODES:
                self._fill(["QUOTES"], ["ATTRIBUTED_TO"])
        for stance in view.more:
            self._show(self._waiting(stance)[:STEP])
        for id in view.opened:
            if id in graph.shown:
                graph.show(self._hidden(id)[:STEP])

    def _show_default(self) -> None:
        sizes = [len(self._queues.get(stance, ())) for stance in ("supports", "refutes")]
        for stance, size, other in zip(("supports", "refutes"), sizes, sizes[::-1], strict=True):
            share = max(_LEAST_SAMPLED, _SAMPLED_REPORTS - other)
            self._show(self._waiting(stance)[: size if sum(sizes) <= _OPENING_REPORTS else share])
        self._graph.show(self._graph.hidden(list(self._graph.shown), ["RESTS_ON"])[:STEP])
        for cited in self._shown_echoes():
            self._show_shared_origin(cited)
        self._graph.show(self._hidden(self._focus.id)[:STEP])
        # The outlets of a story would hide the few origins that its reports are grouped under.
        is_story = any(
            (c.untraced and not c.authorless) or c.rests_on for c in self._cited.values()
        )
        self._fill(self._followed)
        if not is_story:
            self._fill(["QUOTES"], ["ATTRIBUTED_TO"])

    def _shown_echoes(self) -> list[ExplainedCitation]:
        shown = self._graph.shown
        return [
            cited
            for cited in self._cited.values()
            if cited.overlaps and {cited.citation.evidence, cited.overlaps.evidence} <= shown.keys()
        ]

    def _show_shared_origin(self, echo: ExplainedCitation) -> None:
        if echo.overlaps and (origins := echo.leading_origins):
            ends = (echo.citation.evidence, echo.overlaps.evidence)
            one, other = (self._graph.path_to(end, origins[0].value) for end in ends)
            if one and other and len({*self._graph.shown, *one, *other}) <= _OPENING_NODES:
                self._show([*one, *other])

    def _fill(self, *layers: Sequence[EdgeType]) -> None:
        """Adds whole layers of neighbours while they fit, so that like records are drawn alike."""
        graph = self._graph
        for types in layers:
            while layer := graph.hidden(list(graph.shown), types):
                if len(graph.shown) + len(layer) > _OPENING_NODES:
                    break
                graph.show(layer)

    def _hidden(self, id: str) -> list[tuple[str, Direction]]:
        hidden = self._graph.hidden([id])
        if id == self._focus.id and self._queues:
            return [each for each in hidden if each[1] is Direction.DOWNSTREAM]
        return hidden

    def scene(self) -> Scene:
        flows = self._graph.flows()
        boxes = list(self._boxes(self._cited_by_ai(flows)))
        arrows = self._arrows(flows)
        if len(boxes) <= ROOMY:
            arrows += self._shared_origin_arrows(flows)
        roots = {c.cause for c in self._cited.values() if c.untraced and not c.authorless}
        if drawn := [id for id in self._graph.shown if id in roots]:
            note = f"{plural(len(roots), 'report')}, not traced"
            boxes.append(Box(_UNTRACED, "unknown", "", "Origin not stated", note))
            arrows += [Arrow(_UNTRACED, id, "unknown") for id in drawn]
        for stance, side in _SIDE_NAMES.items():
            if waiting := self._waiting(stance):
                boxes.append(self._overflow_box(stance, side, waiting))
                arrows.append(Arrow(boxes[-1].id, self._focus.id, stance, ["uncounted"]))
        return Scene(f"Provenance of {self._focus.label}", boxes, arrows, self._graph.is_capped)

    def _cited_by_ai(self, flows: list[Flow]) -> set[str]:
        """The ids of the evidence that has a drawn citation which an AI wrote."""
        citations = {flow.via: flow.start for flow in flows if flow.type in CITATION_EDGES}
        known: dict[str, RecordDetails | ExplainedCitation] = {**self._cited}
        known |= self._snapshot.records(citations.keys() - known.keys())
        return {start for id, start in citations.items() if known[id].written_by_ai}

    def _boxes(self, cited_by_ai: set[str]) -> Iterator[Box]:
        snapshot, links = self._snapshot, self._links
        records = snapshot.records(self._graph.shown)
        sources = snapshot.records({id for each in records.values() for id in each.sources})
        claim_ids = [id for id, each in records.items() if each.type == "claim"]
        claims = {claim.id: claim for claim in snapshot.claims(ClaimFilter(ids=claim_ids))}
        # Where a record is cited twice, the better standing comes last, and wins.
        standings = {c.citation.evidence: c for c in reversed(self._cited.values())}
        unseen_echoes = Counter(
            cited.overlaps.evidence
            for cited in self._cited.values()
            if cited.overlaps and cited.citation.evidence not in self._graph.shown
        )
        for id in self._graph.shown:
            names = _byline(records[id], sources)
            box = claim_box(claims[id]) if id in claims else record_box(records[id], names)
            if cited := standings.get(id):
                box = _as_cited(box, cited)
            if count := unseen_echoes[id]:
                more = f"{count:,} more in its line"
                box = replace(box, note=" · ".join(filter(None, (more, box.note))))
            hidden = len(self._hidden(id))
            further = replace(self._view, opened=[*self._view.opened, id])
            yield replace(
                box,
                styles=[*box.styles, "focus"] if id == self._focus.id else box.styles,
                href=links.record(id) if links else None,
                hidden=hidden,
                is_cited_by_ai=id in cited_by_ai,
                more=links.view(further) if links and hidden else None,
            )

    def _arrows(self, flows: list[Flow]) -> list[Arrow]:
        """The arrows for these edges. Among citations, only the counted ones are drawn heavy."""
        others = {flow.end for flow in flows if flow.type in COUNTED_EDGES}
        others -= {self._focus.id} if self._queues else set()
        cited = list(self._cited.values())
        for explanation in self._snapshot.explanations(others).values():
            cited += [*explanation.support.witness, *explanation.refutation.witness]
        counted_ids = {each.citation.id for each in cited if each.standing is Standing.COUNTED}
        counted = {flow[:3] for flow in flows if flow.via in counted_ids}
        return [
            Arrow(
                start,
                end,
                _ARROW_KINDS.get(type, "carries"),
                ["uncounted"]
                if type in COUNTED_EDGES and (start, end, type) not in counted
                else [],
            )
            for start, end, type in dict.fromkeys(flow[:3] for flow in flows)
        ]

    def _shared_origin_arrows(self, flows: list[Flow]) -> Iterator[Arrow]:
        """Join an echo to its line where the origin that they share is not in the picture."""
        import networkx

        graph: networkx.DiGraph[str] = networkx.DiGraph()
        graph.add_edges_from((f.start, f.end) for f in flows if f.type != "DERIVED_BY")
        for echo in self._shown_echoes():
            if echo.overlaps:
                ends = (echo.overlaps.evidence, echo.citation.evidence)
                one, other = ({end, *networkx.ancestors(graph, end)} for end in ends)
                if not one & other:
                    yield Arrow(*ends, "shares")

    def _overflow_box(self, stance: str, side: str, waiting: list[str]) -> Box:
        ids = set(waiting)
        standings = Counter(
            "counted" if cited.standing is Standing.COUNTED else "not counted"
            for cited in self._cited.values()
            if cited.citation.evidence in ids and cited.citation.stance == stance
        )
        note = ", ".join(f"{count:,} {name}" for name, count in sorted(standings.items()))
        further = replace(self._view, more=[*self._view.more, stance])
        href = self._links.view(further) if self._links else None
        label = f"+ {len(waiting):,} more {side}"
        return Box(f"\t{stance}", "stack", "", label, note, [side], href, len(waiting))


def _byline(details: RecordDetails, sources: Mapping[str, RecordDetails]) -> list[str]:
    return [sources[id].label for id in details.sources] if details.type == "evidence" else []


def _as_cited(box: Box, cited: ExplainedCitation) -> Box:
    side = STANCE_WORDS[cited.citation.stance]
    standing = Standing.UNTRACED if cited.untraced else cited.standing
    style = "counted" if standing is Standing.COUNTED else "echo" if standing.live else "fallen"
    date = given_date(cited.date) if cited.date else ""
    note = " · ".join(filter(None, (date, box.note)))
    caption = f"evidence {side} · {'no author' if cited.authorless else words(standing)}"
    return replace(box, caption=caption, note=note, styles=[side, style])


def _in_display_order(snapshot: Snapshot, side: Side) -> list[ExplainedCitation]:
    """A side's citations in the order of drawing: counted lines first, a few with an echo each."""
    lines = lines_of(side)
    heads = [line.counted.citation.evidence for line in lines[:_LINES_WITH_AN_ECHO]]
    children = {(e.target, e.source) for e in snapshot.edges(heads, ["DERIVED_FROM"], "in")}
    first = []
    for line in lines:
        first.append(line.counted)
        if (head := line.counted.citation.evidence) in heads and line.echoes:
            close = (echo for echo in line.echoes if (head, echo.citation.evidence) in children)
            first.append(next(close, line.echoes[0]))
    later = zip_longest(*(line.echoes for line in lines), untraced(side), set_aside(side))
    return [*first, *(cited for turn in later for cited in turn if cited)]
