"""The table of node and edge types. It drives the reference checks and both stores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

from graph_kb.model.actions import AMENDABLE
from graph_kb.model.content import Citation, Stance
from graph_kb.model.records import ACTION_TYPES, RECORD_CLASSES, Record

EdgeType: TypeAlias = Literal[
    "DERIVED_FROM",
    "DERIVED_BY",
    "RELIES_ON",
    "QUOTES",
    "SUPPORTS",
    "REFUTES",
    "MENTIONS",
    "ATTRIBUTED_TO",
    "RESTS_ON",
    "REPLACES",
    "TURN_OF",
    "CITES",
    "CONTRADICTS",
    "SUPERSEDES",
    "TARGETS",
]
EDGE_TYPES: tuple[EdgeType, ...] = get_args(EdgeType)

# "out" follows the arrows, as from a child to its parents; "in" goes against them.
Heading: TypeAlias = Literal["out", "in"]
HEADINGS: tuple[Heading, ...] = get_args(Heading)

STANCE_EDGES: dict[Stance, EdgeType] = {
    "supports": "SUPPORTS",
    "refutes": "REFUTES",
    "neutral": "MENTIONS",
}
CITATION_EDGES = tuple(STANCE_EDGES.values())
# The edges from a document or a piece of evidence to the sources that it falls with.
SOURCE_EDGES: tuple[EdgeType, ...] = ("ATTRIBUTED_TO", "RESTS_ON")
COUNTED_EDGES: tuple[EdgeType, ...] = ("SUPPORTS", "REFUTES")

NODE_LABELS = {name: "Action" if name in ACTION_TYPES else name.title() for name in RECORD_CLASSES}

RETRACTABLE = (
    *("source", "document", "evidence", "algorithm", "citation", "reference"),
    *("challenge", "contradiction", "confirm", "same_origin", "amend"),
    *("notice", "distinct", "succession", "transfer", "dismissal", "acceptance"),
    "transition",
)
SUCCEEDABLE = ("source", "document", "evidence", "claim", "citation")


class Edge(NamedTuple):
    """A typed edge. `via` is the record that states it: its source, a citation, an amendment…"""

    source: str
    type: EdgeType
    target: str
    via: str
    revision: int

    def near(self, heading: Heading) -> str:
        """The end that a walk with this heading starts from."""
        return self.source if heading == "out" else self.target

    def far(self, heading: Heading) -> str:
        """The end that a walk with this heading arrives at."""
        return self.target if heading == "out" else self.source


@dataclass(frozen=True, slots=True)
class Link:
    """A field that names other records, the types it may name, and the edge that it makes."""

    field: str
    names: tuple[str, ...]
    edge: EdgeType | None = None
    start: str = "id"
    backwards: bool = False


_SOURCE, _DOCUMENT, _EVIDENCE, _CLAIM = ("source",), ("document",), ("evidence",), ("claim",)
_ON_CLAIM = Link("claim", _CLAIM, "TARGETS")

LINKS: dict[str, tuple[Link, ...]] = {
    "source": (),
    "claim": (),
    "algorithm": (),
    "policy": (),
    "notice": (),
    "dataset": (),
    # It makes no edge, so no count loads it.
    "row": (Link("citation", ("citation",)),),
    "document": (
        Link("sources", _SOURCE, "ATTRIBUTED_TO"),
        Link("unit_sources", _SOURCE, "ATTRIBUTED_TO"),
        Link("rests_on", _SOURCE, "RESTS_ON"),
        Link("replaces", _DOCUMENT, "REPLACES"),
        Link("turn_of", _DOCUMENT, "TURN_OF"),
    ),
    "evidence": (
        Link("document", _DOCUMENT, "QUOTES"),
        Link("sources", _SOURCE, "ATTRIBUTED_TO"),
        Link("rests_on", _SOURCE, "RESTS_ON"),
        Link("parents", _EVIDENCE, "DERIVED_FROM"),
        Link("premises", _CLAIM, "RELIES_ON"),
        Link("algorithm", ("algorithm",), "DERIVED_BY"),
    ),
    # A citation's edge takes its type from the stance: see STANCE_EDGES.
    "citation": (Link("evidence", _EVIDENCE), Link("claim", _CLAIM)),
    "reference": (Link("citing", _DOCUMENT), Link("cited", _DOCUMENT, "CITES", start="citing")),
    "challenge": (_ON_CLAIM,),
    "confirm": (_ON_CLAIM,),
    "review": (_ON_CLAIM,),
    "transition": (
        _ON_CLAIM,
        Link("superseded_by", _CLAIM, "SUPERSEDES", start="claim", backwards=True),
    ),
    "contradiction": (Link("claims", _CLAIM, "TARGETS"),),
    "same_origin": (Link("members", _SOURCE + _DOCUMENT, "TARGETS"),),
    # Evidence that has no document can be alike to one, through its quote.
    "distinct": (Link("members", _SOURCE + _DOCUMENT + _EVIDENCE + _CLAIM, "TARGETS"),),
    # It makes no edge, so no count loads it, and it is in no claim's history or provenance.
    "dismissal": (Link("claim", _CLAIM), Link("document", _DOCUMENT)),
    "acceptance": (Link("target", ("citation",), "TARGETS"),),
    "succession": (
        Link("target", SUCCEEDABLE, "TARGETS"),
        Link("successor", SUCCEEDABLE, "TARGETS"),
    ),
    "transfer": (Link("target", (*SUCCEEDABLE, "amend"), "TARGETS"),),
    "amend": (
        Link("target", AMENDABLE["attributes"], "TARGETS"),
        Link("sources", _SOURCE, "ATTRIBUTED_TO", start="target"),
        Link("unit_sources", _SOURCE, "ATTRIBUTED_TO", start="target"),
        Link("rests_on", _SOURCE, "RESTS_ON", start="target"),
        Link("parents", _EVIDENCE, "DERIVED_FROM", start="target"),
    ),
    "retract": (Link("target", RETRACTABLE, "TARGETS"),),
    "reinstate": (Link("target", RETRACTABLE, "TARGETS"),),
    "redact": (Link("target", tuple(t for t in RECORD_CLASSES if t != "algorithm"), "TARGETS"),),
}


def is_retractable(record: Record) -> bool:
    """Of transitions, only a proposed one is. Any other is undone by the next."""
    return record.proposed if record.type == "transition" else record.type in RETRACTABLE


def links_of(record: Record) -> list[tuple[Link, str]]:
    """Every id that a record names, with the field that names it."""
    links = []
    for link in LINKS[record.type]:
        if named := getattr(record, link.field):
            if isinstance(named, str):
                links.append((link, named))
            else:
                for id in named:
                    links.append((link, id))
    return links


def targets_of(record: Record) -> list[str]:
    """What an action acts on."""
    return [id for link, id in links_of(record) if link.edge == "TARGETS"]


def edges_of(record: Record, revision: int) -> Sequence[Edge]:
    """The edges that a record states, each once."""
    via = record.id
    if isinstance(record, Citation):
        return [Edge(record.evidence, STANCE_EDGES[record.stance], record.claim, via, revision)]
    edges = []
    for link, id in links_of(record):
        if link.edge:
            start = getattr(record, link.start)
            source, target = (id, start) if link.backwards else (start, id)
            edges.append(Edge(source, link.edge, target, via, revision))
    if record.type == "contradiction":
        edges.append(Edge(record.claims[0], "CONTRADICTS", record.claims[1], via, revision))
    # Only a source that also speaks in a unit can be named twice.
    return list(dict.fromkeys(edges)) if record.type in ("document", "amend") else edges
