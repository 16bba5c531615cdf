"""Why a claim counts as it does: a reason for every citation, and the linchpins."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cache, partial
from typing import get_args

from graph_kb.analysis.claims import AssessedClaim, claim_as_html, with_records
from graph_kb.analysis.details import name_of, notice_lines
from graph_kb.analysis.likenesses import Likeness, describe_match
from graph_kb.analysis.questions.naming import name_in_a_reason
from graph_kb.analysis.reasons import (
    Reasons,
    origin_in_words,
    reason_for_standing,
    reasons_for_states,
)
from graph_kb.counting import origins
from graph_kb.counting.facts import Facts
from graph_kb.counting.independence import Independence
from graph_kb.counting.standings import Tally
from graph_kb.counting.states import ClaimAssessor
from graph_kb.loading.context import ReadContext
from graph_kb.model.content import Citation
from graph_kb.model.counts import Counts
from graph_kb.model.verdict import Standing, Verdict
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.presentation.count_wording import UNIT_WORDS
from graph_kb.presentation.display import for_notebook, html_table, table_preview
from graph_kb.presentation.labels import identifier_in_words, studies_first, study_in_words, words
from graph_kb.presentation.markup import element
from graph_kb.presentation.messages import first_few, listed
from graph_kb.text.identifiers import names_a_work

_KIND_ORDER = get_args(origins.OriginKind)
_STANDING_ORDER = {standing: rank for rank, standing in enumerate(Standing)}
_NAMED_IN_A_REASON = 3


@dataclass(frozen=True, slots=True)
class Origin:
    """Something that a line rests on. `value` is an id, a context, a text's hash or some words."""

    kind: origins.OriginKind
    value: str
    label: str


@dataclass(frozen=True, slots=True)
class ExplainedCitation:
    """A citation with its standing and the reason for it.

    `cause` is the record that makes it ineligible; `overlaps` is the counted one in its line.
    """

    citation: Citation
    standing: Standing
    reason: str
    cause: str | None = None
    overlaps: Citation | None = None
    shared_origins: Sequence[Origin] = ()
    # Where it shares no recorded origin with that one: how the two are alike.
    likenesses: Sequence[Likeness] = ()
    written_by_ai: bool = False
    # The publisher's notices on the work that its evidence is from, in words; pending ones too.
    notice_lines: Sequence[str] = ()
    # Its evidence's own date, document and sources, and not those of what that derives from.
    date: datetime | None = None
    document: str | None = None
    sources: Sequence[str] = ()
    rests_on: Sequence[str] = ()
    # Whether it does not say what it rests on. One such citation may be counted for them all.
    untraced: bool = False
    # Whether it is `untraced` only in that it names its study and no author.
    authorless: bool = False
    # Its evidence's words or, if it has none, its sources and year.
    label: str = ""

    @property
    def leading_origins(self) -> Sequence[Origin]:
        """Those of `shared_origins` that imply the rest, and so are the ones to show."""
        return _leading(self.shared_origins)

    __repr__ = brief_repr


@dataclass(frozen=True, slots=True)
class Side:
    """The citations of one stance: counted ones first, then by standing, evidence and id."""

    counts: Counts
    citations: Sequence[ExplainedCitation]
    linchpins: Sequence[Origin]
    # Other data sets' citations of evidence that `citations` lists already.
    repeats: Sequence[ExplainedCitation] = ()
    # Those that are only history: a row's earlier forms, deleted rows and undone citations.
    taken_back: Sequence[ExplainedCitation] = ()

    __repr__ = brief_repr

    @property
    def witness(self) -> list[ExplainedCitation]:
        """The citations that are counted."""
        return [each for each in self.citations if each.standing is Standing.COUNTED]


@dataclass(frozen=True, slots=True)
class Explanation:
    """A claim with the reasons for its states, and for each citation's standing."""

    claim: AssessedClaim
    reasons: Reasons
    support: Side
    refutation: Side
    mentions: Sequence[Citation]
    # The ids of the open challenges and contradictions.
    disputes: Sequence[str]
    # If it is superseded: the id of the claim that was last named as replacing it.
    superseded_by: str | None = None

    __repr__ = brief_repr

    def _repr_html_(self) -> str:
        why = [(name.replace("_", " "), reason) for name, reason in asdict(self.reasons).items()]
        parts = [*claim_as_html(self.claim), html_table(("state", "why"), why)]
        for name, side in (("For", self.support), ("Against", self.refutation)):
            rows = [
                (c.label, words(c.standing), c.reason + " Cited by an AI." * c.written_by_ai)
                for c in side.citations
            ]
            if rows:
                parts.append(element("p", element("strong", name)))
                parts += table_preview(("report", "standing", "reason"), rows)
        return for_notebook(*parts)


def explain(context: ReadContext, ids: Collection[str]) -> dict[str, Explanation]:
    context.view.preload(ids, lineages=True)
    verdicts = context.view.verdicts(ids)
    return explain_loaded(context, context.assessor(verdicts, neutral=True), verdicts)


def explain_loaded(
    context: ReadContext, assessor: ClaimAssessor, verdicts: dict[str, Verdict]
) -> dict[str, Explanation]:
    """The same, for claims that are loaded already, with their neutral citations."""
    facts, explanations = assessor.facts, {}
    for id, claim in with_records(context, verdicts, facts).items():
        assessment = assessor.assess(id)
        transition = assessment.workflow.transition
        mentions = (c for c in facts.citations_of(id) if c.stance == "neutral")
        explanations[id] = Explanation(
            claim,
            reasons_for_states(claim, assessment, facts),
            explain_side(assessor, assessment.support),
            explain_side(assessor, assessment.refutation),
            sorted((c for c in mentions if not facts.is_retracted(c.id)), key=lambda c: c.id),
            [dispute.record.id for dispute in assessment.workflow.disputes],
            getattr(transition.record, "superseded_by", None) if transition else None,
        )
    return explanations


def explain_side(
    assessor: ClaimAssessor,
    tally: Tally,
    unit: origins.CountUnit = "lines",
) -> Side:
    facts, resolver = assessor.facts, assessor.resolver
    name, noun = cache(partial(name_in_a_reason, resolver)), UNIT_WORDS[unit].one
    independence = counter_of(assessor, unit)
    witness = {c.evidence: c for c, standing, _ in tally.cited if standing is Standing.COUNTED}
    every = tally.with_repeats
    echoes = {c.evidence for c, standing, _ in every if standing is Standing.SHARED_ORIGIN}
    overlaps = independence.overlaps(witness, echoes) if echoes else {}
    explained = []
    describe = cache(partial(describe_match, facts))
    for cited in every:
        citation, standing, cause = cited
        lineage = resolver.lineage(citation.evidence)
        reading = lineage.reading
        build = partial(
            ExplainedCitation,
            citation,
            standing,
            written_by_ai=facts.written_by_ai(citation.id),
            notice_lines=notice_lines(resolver, citation.evidence),
            date=resolver.stated_date(reading),
            document=reading.record.document,
            sources=reading.sources,
            rests_on=reading.rests_on,
            label=name_of(facts, citation.evidence),
            untraced=cited.is_untraced,
            authorless=cited.is_untraced and cause == lineage.authorless_root,
        )
        if standing is Standing.SHARED_ORIGIN:
            counted, shared, matches = overlaps[citation.evidence]
            named, alike = present(assessor, shared, unit), list(map(describe, matches))
            reason = _reason_for_overlap(name, citation.evidence, counted, named, alike, noun)
            explained.append(build(reason, None, witness[counted], named, alike))
        else:
            explained.append(build(reason_for_standing(resolver, cited, noun), cause))
    own, repeats = explained[: len(tally.cited)], explained[len(tally.cited) :]
    own.sort(key=lambda each: (_STANDING_ORDER[each.standing], each.citation.evidence))
    current, taken_back = list[ExplainedCitation](), list[ExplainedCitation]()
    for each in own:
        is_past = each.standing is Standing.RETRACTED and facts.is_taken_back(each.citation.id)
        (taken_back if is_past else current).append(each)
    linchpins = linchpins_of(assessor, tally) if unit == "lines" else ()
    return Side(tally.counts, current, linchpins, repeats, taken_back)


def counter_of(assessor: ClaimAssessor, unit: origins.CountUnit) -> Independence:
    return assessor.independence if unit == "lines" else assessor.studies


def linchpins_of(assessor: ClaimAssessor, tally: Tally) -> list[Origin]:
    if tally.counts.independent != 1:
        return []
    eligible = {citation.evidence for citation in tally.lines()}
    return present(assessor, assessor.independence.linchpins(eligible))


def present(
    assessor: ClaimAssessor, found: Iterable[origins.Origin], unit: origins.CountUnit = "lines"
) -> list[Origin]:
    """Origins with labels for a reader, without those that repeat or follow from another."""
    identities = assessor.resolver.identities
    current = (_in_present_form(assessor.facts, each) for each in found)
    written = set(map(counter_of(assessor, unit).origins.as_written, current))
    named: list[Origin] = []
    kinds: set[str] = set()
    for kind, value in sorted(written, key=lambda each: (_KIND_ORDER.index(each[0]), each[1])):
        if kind in ("source", "document"):
            label = origin_in_words(assessor.resolver, kind, value)
        elif kind == "identifier" and len(identities.documents_with(value)) > 1:
            label = identifier_in_words(value)
        elif kind == "evidence":
            label = f"the report {name_in_a_reason(assessor.resolver, value)}"
        elif kind in ("context", "study"):
            label = study_in_words(kind, value)
        elif kind == "text" and not kinds & {"text", "document"}:
            label = "a document's exact text"
        elif kind == "wording" and not kinds & {"wording", "evidence"}:
            label = f"the words “{value}”"
        else:
            continue
        kinds.add(kind)
        named.append(Origin(kind, value, label))
    return named


def _in_present_form(facts: Facts, origin: origins.Origin) -> origins.Origin:
    """An edited report is one origin, whichever of its forms is shared."""
    kind, value = origin
    form = facts.present_form(value) if kind == "evidence" else value
    return (kind, form) if form in facts.entries else origin


def _reason_for_overlap(
    name: Callable[[str], str],
    own: str,
    counted: str,
    shared: Sequence[Origin],
    alike: Sequence[Likeness],
    noun: str,
) -> str:
    if alike:
        # Most papers that share authors are separate studies.
        how = "Probably" if noun == "line" else "Perhaps"
        return f"{how} one {noun} with {name(counted)}: {alike[0].reason}"
    if own == counted:
        return "Another citation of the same evidence is counted."
    if any((origin.kind, origin.value) == ("evidence", counted) for origin in shared):
        return f"It derives from {name(counted)}, which is counted."
    return f"Shares {_list(shared)} with {name(counted)}."


def _leading(shared: Sequence[Origin]) -> Sequence[Origin]:
    """The shared origins worth naming: a shared record or work implies its sources and document."""
    records = [origin for origin in shared if origin.kind == "evidence"]
    works = [each for each in shared if each.kind == "identifier" and names_a_work(each.value)]
    return records or works or studies_first(shared)


def _list(shared: Sequence[Origin]) -> str:
    labels = [origin.label for origin in _leading(shared)]
    is_long = len(labels) > _NAMED_IN_A_REASON
    return first_few(labels, _NAMED_IN_A_REASON) if is_long else listed(labels)
