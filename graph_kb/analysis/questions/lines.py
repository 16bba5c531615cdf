"""A side's reports, grouped by the independent line that each belongs to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graph_kb.analysis.explanation import ExplainedCitation, Side
from graph_kb.analysis.questions.naming import short_name
from graph_kb.analysis.questions.subsets import ClaimReports
from graph_kb.counting.likeness.names import ALIKE
from graph_kb.counting.likeness.rule import rule_of
from graph_kb.model.content import Stance
from graph_kb.model.policy import LikenessKind
from graph_kb.presentation.labels import label_of, study_name
from graph_kb.text.phrases import clipped

# Among origins that join equally many reports, the one that says most comes first.
_STRENGTH = ("study", "context", "evidence", "document", "identifier", "source", "text", "wording")
_NAMED_IN_A_LABEL = 2


@dataclass(frozen=True, slots=True)
class Line:
    """A counted report, and the others that share an origin with it.

    A report that shares origins with several lines is in the one that it shares most with.
    """

    stance: Stance
    # From 1 on each side, in order of the counted report's date.
    number: int
    # What its reports share, in a few words; or the name of its only report.
    label: str
    # All that they share, the origin that joins the most reports first.
    shared: Sequence[str]
    # The ids of its citations, the counted one first.
    citations: Sequence[str]


def lines_of(reports: ClaimReports, side: Side) -> Iterator[Line]:
    echoes: dict[str, list[ExplainedCitation]] = defaultdict(list)
    for each in side.citations:
        if each.overlaps:
            echoes[each.overlaps.id].append(each)

    def by_date(each: ExplainedCitation) -> tuple[object, ...]:
        date = reports.date(each.citation)
        return date is None, date or 0, each.citation.evidence, each.citation.id

    for number, counted in enumerate(sorted(side.witness, key=by_date), 1):
        citation = counted.citation
        others = sorted(echoes[citation.id], key=by_date)
        shared, label = _shared(reports, others)
        label = label or _basis(reports, counted) or short_name(reports.resolver, citation.evidence)
        ids = [each.citation.id for each in (counted, *others)]
        yield Line(citation.stance, number, label, shared, ids)


def _basis(reports: ClaimReports, report: ExplainedCitation) -> str:
    """Whom a report rests on, in a few words."""
    names = "; ".join(sorted(label_of(reports.facts.record(id)) for id in report.rests_on))
    is_own = names and {*report.rests_on} <= {*report.sources}
    return f"{clipped(names)} (own reporting)" if is_own else clipped(names)


def _shared(reports: ClaimReports, others: Sequence[ExplainedCitation]) -> tuple[list[str], str]:
    """All that these share with their counted report, and a label from as few as explain them."""
    own = [set(_names(reports, each)) for each in others]
    joined = Counter(name for names in own for name in names)
    ranked = sorted(joined, key=lambda name: (-joined[name], name))
    needed = []
    for name in ranked:
        if len(rest := [names for names in own if name not in names]) < len(own):
            needed.append(name[1])
        own = rest
    needed = [name for name in needed if name.removesuffix(ALIKE) not in {*needed} - {name}]
    label = "; ".join(needed[:_NAMED_IN_A_LABEL])
    more = len(needed) - _NAMED_IN_A_LABEL
    return list(dict.fromkeys(n for _, n in ranked)), f"{label} +{more}" if more > 0 else label


def _names(reports: ClaimReports, echo: ExplainedCitation) -> Iterator[tuple[int, str]]:
    for origin in echo.shared_origins:
        if origin.kind == "evidence":
            name = short_name(reports.resolver, origin.value)
        elif origin.kind in ("source", "document"):
            name = label_of(reports.facts.record(origin.value))
        elif origin.kind in ("text", "wording"):
            name = f"the same {origin.kind}"
        elif origin.kind == "identifier":
            name = origin.value
        else:
            name = study_name(origin.value)
        yield _STRENGTH.index(origin.kind), clipped(name)
    for likeness in echo.likenesses:
        if reports.unit == "studies" and likeness.kind is LikenessKind.STUDY:
            # "A study (alike)" would be the name of most rows.
            continue
        labels = list(map(clipped, likeness.labels))
        yield len(_STRENGTH), rule_of(likeness.kind).line_label(labels)
