"""Labels each sentence of an answer by what the stored text says of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import islice

from graph_kb.analysis.claims import AssessedClaim
from graph_kb.analysis.conflicts import other_figures
from graph_kb.analysis.details import mention
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.facts import Facts
from graph_kb.counting.stances import is_borne_out
from graph_kb.counting.states import ClaimAssessor
from graph_kb.errors import InputError, check_choice
from graph_kb.grounding.entailment import Entailment, EntailmentModel
from graph_kb.grounding.passages import Passage, PassageIndex, Span, exclusion_reason_of
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims
from graph_kb.model.content import Evidence
from graph_kb.model.verdict import Coherence, EpistemicState, Standing, Status
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.presentation.labels import quoted
from graph_kb.text.comparison import denies, states, states_loosely
from graph_kb.text.instructions import instruction_in
from graph_kb.text.sentences import sentence_spans
from graph_kb.text.terms import key_terms, key_words, term_of

MAX_SENTENCES = 1_000
MAX_ANSWER_LENGTH = 200_000
# The share of a sentence's key words that makes a passage worth comparing, or worth showing.
_RELATED = 0.3
_PARTIAL = 0.6
_MOST_COMPARED = 300
_MOST_SPANS = 3


class TraceLabel(StrEnum):
    """What the stored text says of a sentence."""

    GROUNDED = auto()
    PARTIAL = auto()
    CONTRADICTED = auto()
    UNRESOLVED = auto()


@dataclass(frozen=True, slots=True)
class Advice:
    """An entailment model's opinion of a sentence. It changes no label, and is never stored.

    `passage` is what the model read: the sentence's `closest` passages, joined.
    """

    model: str
    label: Entailment
    score: float
    passage: str


@dataclass(frozen=True, slots=True)
class TracedSentence:
    """One sentence of an answer, with its label and the reason for it.

    `spans` are the stored text that states, denies or resembles it, depending on the label. `start`
    and `end` are offsets into the answer. If it is not grounded, `closest` are the few passages
    that together hold the most of its key words, and `missing` are the key words that they lack.
    """

    text: str
    start: int
    end: int
    label: TraceLabel
    reason: str
    spans: Sequence[Span] = ()
    # The stored claims that bear on the label.
    claims: Sequence[str] = ()
    advice: Advice | None = None
    closest: Sequence[Span] = ()
    missing: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Trace:
    """The labelled sentences of an answer. `grounded` is true when all of them are grounded."""

    sentences: Sequence[TracedSentence]
    grounded: bool
    revision: int
    model: str | None = None

    __repr__ = brief_repr

    def passes(self, allow: Collection[TraceLabel | str] = ()) -> bool:
        """Whether every sentence is grounded, or has one of the labels allowed."""
        for label in allow:
            check_choice(label, list(TraceLabel), "a label")
        accepted = {TraceLabel.GROUNDED, *allow}
        return all(sentence.label in accepted for sentence in self.sentences)


def trace(
    context: ReadContext, text: str, scope: Collection[str] | None, model: EntailmentModel | None
) -> Trace:
    """Label each sentence of an answer. `scope` limits the documents that are read."""
    spans = list(sentence_spans(text[: MAX_ANSWER_LENGTH + 1]))
    if len(spans) > MAX_SENTENCES or len(text) > MAX_ANSWER_LENGTH:
        limits = f"{MAX_SENTENCES:,} sentences or {MAX_ANSWER_LENGTH:,} characters"
        raise InputError(f"The answer has over {limits}; trace it in parts.")
    if not spans:
        raise InputError("The answer has no sentence; give some text to trace.")
    index = PassageIndex(context, [text[start:end] for start, end in spans], scope)
    tracer = _Tracer(index, ClaimGrounds(context, scope))
    sentences = [tracer.trace(text[start:end], start) for start, end in spans]
    if model:
        sentences = _with_advice(sentences, model)
    grounded = all(sentence.label is TraceLabel.GROUNDED for sentence in sentences)
    return Trace(sentences, grounded, context.view.revision, model.name if model else None)


def _with_advice(sentences: list[TracedSentence], model: EntailmentModel) -> list[TracedSentence]:
    pairs = {
        each.start: (" ".join(span.text for span in each.closest), each.text)
        for each in sentences
        if each.closest
    }
    judgements = zip(pairs.items(), model.judge(list(pairs.values())), strict=True)
    advice = {
        start: Advice(model.name, judged.label, judged.score, passage)
        for (start, (passage, _)), judged in judgements
        # A score of 0 means that the pair was too long for the model to read.
        if judged.score
    }
    return [replace(each, advice=advice.get(each.start)) for each in sentences]


def objection_to(claim: AssessedClaim) -> str | None:
    """The state, such as "disputed", that keeps any restatement of a claim from being grounded.

    It applies even where a document says the same.
    """
    if claim.closed_as not in (None, Status.ARCHIVED):
        return claim.closed_as
    if claim.epistemic_state in (EpistemicState.DISPUTED, EpistemicState.STALE):
        return claim.epistemic_state.value
    return None


class ClaimGrounds:
    """Finds the stored text that a passage rests on. For a claim, that is its counted evidence."""

    def __init__(self, context: ReadContext, scope: Collection[str] | None) -> None:
        self._context = context
        self._scope = scope
        self._known: dict[str, tuple[list[Span], str | None]] = {}

    def name(self, passage: Passage) -> str:
        """What a reason calls the record that a passage is from."""
        return mention(self._context.facts([passage.record]), passage.record)

    def behind(self, passage: Passage) -> tuple[list[Span], str | None]:
        """The spans that a passage rests on, or else why it grounds nothing."""
        claim = passage.claim
        if passage.exclusion_reason:
            return [], passage.exclusion_reason
        if claim is None:
            return [passage.span] if passage.span else [], None
        if claim.id not in self._known:
            self._known[claim.id] = self._grounds_of(claim)
        return self._known[claim.id]

    def other_figure(self, claims: Sequence[AssessedClaim]) -> AssessedClaim | None:
        """An open claim that says the same as one of these, but for a figure or a date."""
        found = other_figures(self._context, claims).values() if claims else ()
        others = (other for each in found for other in each)
        return next((each for each in others if not instruction_in(each.text)), None)

    def _grounds_of(self, claim: AssessedClaim) -> tuple[list[Span], str | None]:
        if state := objection_to(claim) or (claim.closed and "closed"):
            return [], f"is a {state} claim"
        context = self._context
        facts = facts_of_claims(context.view, [claim.id], context.policy)
        is_vouched = _is_vouched(facts, claim)
        assessor, spans = ClaimAssessor(facts), {}
        for citation, standing, _ in assessor.assess(claim.id).support.cited:
            lineage = assessor.resolver.lineage(citation.evidence)
            record = lineage.reading.record
            if self._scope is None:
                is_wanted = standing is Standing.COUNTED
            else:
                is_line = standing.eligible or standing is Standing.UNTRACED
                is_wanted = is_line and record.document in self._scope
            if not is_wanted or exclusion_reason_of(lineage):
                continue
            by_ai = facts.written_by_ai(citation.id) or facts.written_by_ai(claim.id)
            if not by_ai or is_vouched or is_borne_out(assessor.resolver, citation):
                spans[record.id] = _span_of(record, lineage.reading.span)
        if not spans:
            return [], "is a claim with no independent support that can be relied on"
        return [spans[id] for id in sorted(spans)], None


def _is_vouched(facts: Facts, claim: AssessedClaim) -> bool:
    """Whether a person has confirmed the claim, or reviewed it as coherent."""
    confirmed = facts.standing_actions_on(claim.id, "confirm")
    return bool(confirmed) or claim.coherence is Coherence.COHERENT


def _span_of(record: Evidence, found: tuple[int, int] | None) -> Span:
    start, end = found or (None, None)
    return Span(record.quote or record.text or "", record.document, start, end, (record.id,))


class _Tracer:
    """Labels sentences by their wording."""

    def __init__(self, index: PassageIndex, grounds: ClaimGrounds) -> None:
        self._index = index
        self._grounds = grounds

    def trace(self, text: str, start: int) -> TracedSentence:
        sentence = self._label(text, start)
        if sentence.label is TraceLabel.GROUNDED:
            return sentence
        terms = key_terms(text)
        closest = self._closest(terms, sentence.spans)
        held = {term for passage in closest for term in passage.terms}
        if len(held & terms) < _RELATED * len(terms):
            closest, held = [], set()
        spans = [passage.span for passage in closest if passage.span]
        return replace(
            sentence,
            closest=sorted(spans, key=lambda span: (span.document or "", span.start or 0)),
            missing=[word for word in key_words(text) if term_of(word) not in held],
        )

    def _closest(self, terms: frozenset[str], preferred: Collection[Span]) -> list[Passage]:
        """A few usable passages, each chosen for the most terms that the earlier ones lack."""
        usable = (
            passage
            for _, passage in self._index.sharing(terms, 0)
            if not passage.claim and not passage.exclusion_reason
        )
        candidates = list(islice(usable, _MOST_COMPARED))
        # The first is one that the label rests on, so a denial is never left out.
        chosen = [p for p in candidates if p.span in preferred][:1] or candidates[:1]
        while 0 < len(chosen) < _MOST_SPANS:
            missing = terms.difference(*(passage.terms for passage in chosen))
            documents = {passage.record for passage in chosen}
            # One word in common with another document is mostly chance.
            related = (p for p in candidates if p.record in documents or len(p.terms & terms) > 1)
            best = max(related, key=lambda p: (len(p.terms & missing), p.record in documents))
            if best.terms.isdisjoint(missing):
                break
            chosen.append(best)
        return chosen

    def _label(self, text: str, start: int) -> TracedSentence:
        stop_if_asked()
        reason = "No stored text says this."
        blank = TracedSentence(text, start, start + len(text), TraceLabel.UNRESOLVED, reason)
        related = list(islice(self._index.sharing(key_terms(text), _RELATED), _MOST_COMPARED))
        stating = [passage for _, passage in related if states(passage.text, text)]
        others = (p for share, p in related if share >= 0.5 and p not in stating)
        if denying := self._usable([p for p in others if denies(p.text, text)]):
            reason = "Stored text says the opposite."
            if agreeing := self._usable(stating):
                name = self._grounds.name(agreeing[0])
                reason = f"Stored text says the opposite, though {name} says this."
            return self._labelled(blank, TraceLabel.CONTRADICTED, reason, denying)
        stating = list(map(self._index.excluded_if_echo, stating))
        usable = self._usable(stating)
        for claim in (passage.claim for passage in stating if passage.claim):
            if objection := objection_to(claim):
                label = TraceLabel.PARTIAL if usable or not claim.closed else TraceLabel.UNRESOLVED
                reason = f"It restates the claim {quoted(claim.text)}, which is {objection}."
                return replace(self._labelled(blank, label, reason, usable), claims=[claim.id])
        if usable:
            # Prefer text that says it directly to the evidence for a claim that says it.
            usable = [passage for passage in usable if not passage.claim] or usable
            reason = "Stored text says this."
            if claim_said := usable[0].claim:
                reason = f"It restates the claim {quoted(claim_said.text)}: {claim_said.summary}."
            if other := self._grounds.other_figure([p.claim for p in stating if p.claim]):
                reason += f" But another open claim says {quoted(other.text)}"
            return self._labelled(blank, TraceLabel.GROUNDED, reason, usable)
        if stating:
            name, why = self._grounds.name(stating[0]), self._grounds.behind(stating[0])[1]
            reason = f"{name} says this, but {why}."
            return replace(blank, reason=reason)
        if qualified := self._usable([p for _, p in related if states_loosely(p.text, text)]):
            reason = "Stored text says this only with a qualifier, which the sentence leaves out."
            return self._labelled(blank, TraceLabel.PARTIAL, reason, qualified)
        if near := self._usable([passage for share, passage in related if share >= _PARTIAL]):
            reason = "Stored text shares its words, but no one passage says this."
            return self._labelled(blank, TraceLabel.PARTIAL, reason, near)
        return blank

    def _usable(self, passages: Sequence[Passage]) -> list[Passage]:
        """The first few of these passages that can ground an answer."""
        return list(islice((p for p in passages if self._grounds.behind(p)[0]), _MOST_SPANS))

    def _labelled(
        self, sentence: TracedSentence, label: TraceLabel, reason: str, passages: Sequence[Passage]
    ) -> TracedSentence:
        """The sentence with this label and reason, and the spans behind these passages."""
        spans: dict[object, Span] = {}
        for passage in passages:
            for span in self._grounds.behind(passage)[0]:
                place = span if span.start is None else (span.document, span.start, span.end)
                spans.setdefault(place, span)
        claims = list(dict.fromkeys(passage.record for passage in passages if passage.claim))
        return replace(sentence, label=label, reason=reason, spans=[*spans.values()], claims=claims)
