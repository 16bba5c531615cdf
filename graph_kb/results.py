"""The types that reads and writes return."""

from graph_kb.access.tokens import TokenInfo
from graph_kb.analysis.annotations import Annotations, DocumentCopy, Quotation
from graph_kb.analysis.assumptions import Assumptions
from graph_kb.analysis.camps import Camp, CampReport, CampSource, Misfit
from graph_kb.analysis.claims import AssessedClaim
from graph_kb.analysis.cluster_tables import misfit_table as misfit_table
from graph_kb.analysis.clusters import Anchor, Cluster
from graph_kb.analysis.conflicts import Conflict, ConflictKind
from graph_kb.analysis.decisions.log import Decision, DecisionGroup
from graph_kb.analysis.decisions.undoing import DecisionState
from graph_kb.analysis.decisions.wording import Wording
from graph_kb.analysis.dependents import Dependents
from graph_kb.analysis.details import QuoteCheck, RecordDetails
from graph_kb.analysis.explanation import ExplainedCitation, Explanation, Origin, Side
from graph_kb.analysis.groups import ClaimGroup, ClaimGroups
from graph_kb.analysis.history import ClaimChange, Event
from graph_kb.analysis.impact import CitingDocument, Impact, Outcome
from graph_kb.analysis.likenesses import Likeness
from graph_kb.analysis.lineage import Direction, Lineage
from graph_kb.analysis.periods import Scale
from graph_kb.analysis.pivots import CloseDispute, Pivot, Pivots, TurnedDispute
from graph_kb.analysis.proposals import Proposal
from graph_kb.analysis.provenance import Provenance
from graph_kb.analysis.published import DatedReport, Published, PublishedOn
from graph_kb.analysis.questions.after_retraction import AfterRetraction, Citer, CitingYear
from graph_kb.analysis.questions.breakdown import Breakdown, Subgroup
from graph_kb.analysis.questions.flow import CitationFlow, StanceFlow
from graph_kb.analysis.questions.fragility import Fragility, Removal
from graph_kb.analysis.questions.influence import Influence, InfluentialOrigin
from graph_kb.analysis.questions.lines import Line
from graph_kb.analysis.questions.overlap import IncludingReview, Overlap, ReviewPair
from graph_kb.analysis.questions.reports import CitedReport, Reports
from graph_kb.analysis.questions.timeline import Period, Timeline, Year
from graph_kb.analysis.queue import Task
from graph_kb.analysis.queue import task_position as task_position
from graph_kb.analysis.reasons import Reasons
from graph_kb.analysis.studies import OnBothSides, Studies, StudyCount
from graph_kb.analysis.suggestions import Suggestion, SuggestionKind
from graph_kb.analysis.suggestions import suggestion_position as suggestion_position
from graph_kb.analysis.suppositions import PivotKind
from graph_kb.analysis.turns import Turn
from graph_kb.analysis.unchecked import UncheckedStance
from graph_kb.analysis.usage import Usage
from graph_kb.counting.lead import Lead
from graph_kb.files.enrichment.result import Enrichment
from graph_kb.files.formats.contents import ColumnReading, StanceReading
from graph_kb.files.formats.registry import FileFormats
from graph_kb.files.report import (
    ClaimCounts,
    DatasetChanges,
    ImportedDocument,
    ImportPreview,
    ImportReport,
    NewDocument,
    NewQuote,
)
from graph_kb.grounding.effects import LineEffect
from graph_kb.grounding.embedding import EmbeddingModel
from graph_kb.grounding.entailment import Entailment, EntailmentModel, Judgement
from graph_kb.grounding.finding import MOST_PASSAGES as MOST_PASSAGES
from graph_kb.grounding.finding import FoundPassage, SuggestedStance
from graph_kb.grounding.packs import ContextClaim, ContextPack, ContextQuote, OtherFigure
from graph_kb.grounding.passages import Span
from graph_kb.grounding.recording import RecordedAnswer
from graph_kb.grounding.search import Hit
from graph_kb.grounding.search_all import Matches
from graph_kb.grounding.trace import Advice, Trace, TracedSentence, TraceLabel
from graph_kb.integrity.backup import Backup
from graph_kb.integrity.verify import Verification
from graph_kb.memory.results import AddedTurn, Remembered
from graph_kb.model.counts import Counts
from graph_kb.model.findings import Finding, Report
from graph_kb.model.graph import Edge
from graph_kb.model.log import Entry, Revision
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.model.selection import ClusterLink, ClusterOrder, SearchOrder, TaskKind
from graph_kb.model.verdict import SupportDate
from graph_kb.presentation.table import Table, Tabular
from graph_kb.publishing.figures.figure import Figure
from graph_kb.publishing.report.evidence_report import EvidenceReport
from graph_kb.tracing.results import (
    Basis,
    CitingOutcome,
    Clue,
    ClueKind,
    ProposedReport,
    TracedOrigin,
    Tracing,
    TracingDecision,
    TracingProposal,
    UntracedReport,
)
from graph_kb.writing.settling import Settlement

__all__ = [
    "AddedTurn",
    "Advice",
    "AfterRetraction",
    "Anchor",
    "Annotations",
    "AssessedClaim",
    "Assumptions",
    "Backup",
    "Basis",
    "Breakdown",
    "Camp",
    "CampReport",
    "CampSource",
    "CitationFlow",
    "CitedReport",
    "Citer",
    "CitingDocument",
    "CitingOutcome",
    "CitingYear",
    "ClaimChange",
    "ClaimCounts",
    "ClaimGroup",
    "ClaimGroups",
    "CloseDispute",
    "Clue",
    "ClueKind",
    "Cluster",
    "ClusterLink",
    "ClusterOrder",
    "ColumnReading",
    "Conflict",
    "ConflictKind",
    "ContextClaim",
    "ContextPack",
    "ContextQuote",
    "Counts",
    "DatasetChanges",
    "DatedReport",
    "Decision",
    "DecisionGroup",
    "DecisionState",
    "Dependents",
    "Direction",
    "DocumentCopy",
    "Edge",
    "EmbeddingModel",
    "Enrichment",
    "Entailment",
    "EntailmentModel",
    "Entry",
    "Event",
    "EvidenceReport",
    "ExplainedCitation",
    "Explanation",
    "Figure",
    "FileFormats",
    "Finding",
    "FoundPassage",
    "Fragility",
    "Hit",
    "Impact",
    "ImportPreview",
    "ImportReport",
    "ImportedDocument",
    "IncludingReview",
    "Influence",
    "InfluentialOrigin",
    "Judgement",
    "Lead",
    "Likeness",
    "LikenessKind",
    "Line",
    "LineEffect",
    "Lineage",
    "Matches",
    "Misfit",
    "NewDocument",
    "NewQuote",
    "OnBothSides",
    "Origin",
    "OtherFigure",
    "Outcome",
    "Overlap",
    "Period",
    "Pivot",
    "PivotKind",
    "Pivots",
    "Policy",
    "Proposal",
    "ProposedReport",
    "Provenance",
    "Published",
    "PublishedOn",
    "Quotation",
    "QuoteCheck",
    "Reasons",
    "RecordDetails",
    "RecordedAnswer",
    "Remembered",
    "Removal",
    "Report",
    "Reports",
    "ReviewPair",
    "Revision",
    "Scale",
    "SearchOrder",
    "Settlement",
    "Side",
    "Span",
    "StanceFlow",
    "StanceReading",
    "Studies",
    "StudyCount",
    "Subgroup",
    "SuggestedStance",
    "Suggestion",
    "SuggestionKind",
    "SupportDate",
    "Table",
    "Tabular",
    "Task",
    "TaskKind",
    "Timeline",
    "TokenInfo",
    "Trace",
    "TraceLabel",
    "TracedOrigin",
    "TracedSentence",
    "Tracing",
    "TracingDecision",
    "TracingProposal",
    "Turn",
    "TurnedDispute",
    "UncheckedStance",
    "UntracedReport",
    "Usage",
    "Verification",
    "Wording",
    "Year",
]
