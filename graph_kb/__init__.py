"""graph-kb: how many independent lines of evidence stand behind a claim, and why.

The names here and in `graph_kb.results` are the public API; every other module is internal.
"""

from graph_kb.errors import (
    BusyError,
    ColumnsError,
    GraphKBError,
    InputError,
    NotFoundError,
    RefusedError,
    StoreError,
)
from graph_kb.grounding.comparer import ClaimComparer
from graph_kb.grounding.entailment import load_model
from graph_kb.knowledge_base import KnowledgeBase
from graph_kb.model.actors import Actor
from graph_kb.model.content import (
    Citation,
    Claim,
    Derivation,
    Document,
    Evidence,
    Method,
    Notice,
    Reference,
    Source,
    Unit,
)
from graph_kb.model.selection import ClaimFilter, ClaimOrder
from graph_kb.model.verdict import Balance, Coherence, EpistemicState, QuoteState, Standing, Status
from graph_kb.snapshot import Snapshot
from graph_kb.text.instructions import instruction_in

__all__ = [
    "Actor",
    "Balance",
    "BusyError",
    "Citation",
    "Claim",
    "ClaimComparer",
    "ClaimFilter",
    "ClaimOrder",
    "Coherence",
    "ColumnsError",
    "Derivation",
    "Document",
    "EpistemicState",
    "Evidence",
    "GraphKBError",
    "InputError",
    "KnowledgeBase",
    "Method",
    "NotFoundError",
    "Notice",
    "QuoteState",
    "Reference",
    "RefusedError",
    "Snapshot",
    "Source",
    "Standing",
    "Status",
    "StoreError",
    "Unit",
    "instruction_in",
    "load_model",
]
