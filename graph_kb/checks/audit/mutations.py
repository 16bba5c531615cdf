"""The changes that an audit makes to a case: faults that must be caught, and harmless ones.

Each mutation yields a fault for every place where it applies. An invariance must not alter any
finding, standing, state, count or label.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from graph_kb.checks.audit.cases import Fields, Mutant, Original, OwnMutation, Variant
from graph_kb.checks.audit.observing import CONTRADICTION, NOT_GROUNDED, is_grounded
from graph_kb.checks.files import digest
from graph_kb.model.records import ACTION_TYPES
from graph_kb.model.verdict import EpistemicState

Mutation: TypeAlias = Callable[[Original], Iterator[Mutant]]
Rewording: TypeAlias = Callable[[str], str]

_NEW, _SPEAKER, _CITATION = "audit:record", "audit:source", "audit:citation"

_VERB = re.compile(r"\b(is|are|was|were|does|did|will)\b( not\b)?")


def negate(text: str) -> str:
    """Add or remove "not" after the first auxiliary verb. A text without one is unchanged."""
    return _VERB.sub(lambda verb: verb[1] if verb[2] else f"{verb[1]} not", text, count=1)


def swap_figure(text: str) -> str:
    """Change the first digit of the first number. A text without one is unchanged."""
    return re.sub(r"\b[0-9]", lambda digit: str((int(digit[0]) + 3) % 9 + 1), text, count=1)


def _derived_from(*parents: str) -> Fields:
    return {"algorithm": {"name": "audit", "version": "1"}, "parents": list(parents)}


def _action(type: str, id: str = _NEW, **fields: str) -> Fields:
    return {"type": type, "id": id, "reason": "A mutation.", **fields}


def _echo(case: Original, claim: str, parent: str | None, kind: str = "person") -> list[Fields]:
    """The records by which a new source restates a claim, derived from `parent` if one is given."""
    echo = {"type": "evidence", "id": _NEW, "sources": [_SPEAKER]}
    echo["text"] = case.by_id[claim]["text"]
    inherited = {"derivation": _derived_from(parent), **_subject(case, parent)} if parent else {}
    return [
        {"type": "source", "id": _SPEAKER, "kind": kind},
        echo | inherited,
        {"type": "citation", "id": _CITATION, "evidence": _NEW, "claim": claim}
        | {"stance": "supports"},
    ]


def _subject(case: Original, id: str) -> Fields:
    return {"subject": case.by_id[id].get("subject")}


def cycle(case: Original) -> Iterator[Mutant]:
    for id in (record["id"] for record in case.of_type("evidence")):
        child = {"type": "evidence", "id": _NEW, "text": "A copy.", **_subject(case, id)}
        records = case.changing(id, derivation=_derived_from(_NEW)).records
        variant = Variant([*records, child | {"derivation": _derived_from(id)}])
        yield Mutant(id, "DERIVATION_CYCLE", variant, [id, _NEW])


def _reparent(case: Original, code: str, parent: str | None) -> Iterator[Mutant]:
    for id in (record["id"] for record in case.of_type("evidence")):
        yield Mutant(id, code, case.changing(id, derivation=_derived_from(parent or id)), [id])


def dangling_citation(case: Original) -> Iterator[Mutant]:
    for id in (record["id"] for record in case.of_type("citation")):
        yield Mutant(id, "MISSING_REFERENCE", case.changing(id, evidence=_NEW), [id])


def rewritten_claim(case: Original) -> Iterator[Mutant]:
    for claim in case.of_type("claim"):
        variant = case.adding(claim | {"text": f"{claim['text']} Or so it seems."})
        yield Mutant(claim["id"], "IDENTITY_CONFLICT", variant, [claim["id"]])


def _quotes(case: Original) -> Iterator[tuple[str, str, str]]:
    """The id, quote and document text of each verified quote."""
    for each in case.quotes:
        evidence = case.by_id[each.id]
        if text := case.by_id[evidence["document"]].get("text"):
            yield each.id, evidence["quote"], text


def moved_quote(case: Original) -> Iterator[Mutant]:
    for id, quote, text in _quotes(case):
        start = text.find(quote) + 1
        if start and not text.startswith(quote, start):
            variant = case.changing(id, start=start, end=start + len(quote))
            yield Mutant(id, "QUOTE_MISMATCH", variant, [id])


def _misquote(case: Original, reword: Rewording) -> Iterator[Mutant]:
    for id, quote, text in _quotes(case):
        if (wrong := reword(quote)) != quote and wrong not in text:
            variant = case.changing(id, quote=wrong, start=None, end=None)
            yield Mutant(id, "QUOTE_NOT_FOUND", variant, [id])


def _wrong_answer(case: Original, reword: Rewording) -> Iterator[Mutant]:
    texts = [document.get("text", "") for document in case.of_type("document")]
    for id, quote, _ in _quotes(case):
        is_new = (wrong := reword(quote)) != quote and not any(wrong in text for text in texts)
        if is_new and is_grounded(case.snapshot, quote):
            yield Mutant(id, NOT_GROUNDED, Variant(case.records, answer=wrong))


def negated_claim(case: Original) -> Iterator[Mutant]:
    for claim in (each.claim for each in case.claims if not each.claim.closed):
        if (opposite := negate(claim.text)) != claim.text:
            variant = case.adding({"type": "claim", "id": _NEW, "text": opposite})
            yield Mutant(claim.id, CONTRADICTION, variant, [_NEW])


def ai_echo(case: Original) -> Iterator[Mutant]:
    for id in (record["id"] for record in case.of_type("claim")):
        yield Mutant(id, "AI_OUTPUT", case.adding(*_echo(case, id, None, "ai")), [_CITATION])


def derived_echo(case: Original) -> Iterator[Mutant]:
    for claim, line in case.counted():
        yield Mutant(claim, "SHARED_ORIGIN", case.adding(*_echo(case, claim, line)), [_CITATION])


def respelt_author(case: Original) -> Iterator[Mutant]:
    """Two more reports, by one invented person under two spellings."""
    for id in (each.claim.id for each in case.active):
        added = []
        for number, name in enumerate(("Auditson QX", "Auditson, Quill X.")):
            source, echo, citation = _echo(case, id, None)
            speaker, evidence = f"{_SPEAKER}:{number}", f"{_NEW}:{number}"
            added += [
                source | {"id": speaker, "name": name},
                echo | {"id": evidence, "sources": [speaker]},
                citation | {"id": f"{_CITATION}:{number}", "evidence": evidence},
            ]
        yield Mutant(id, "OPEN_LIKENESS", case.adding(*added), [id])


def lost_lines(case: Original) -> Iterator[Mutant]:
    for each in case.active:
        id, citations = each.claim.id, [cited.citation.id for cited in each.support.citations]
        if each.claim.support.independent >= 2:
            later = (_action("retract", f"{_NEW}:{n}", target=c) for n, c in enumerate(citations))
            yield Mutant(id, "TOO_FEW_LINES", case.adding(*later), [id])


def retracted_parent(case: Original) -> Iterator[Mutant]:
    for id in (each.claim.id for each in case.active):
        parent = {"type": "evidence", "id": "audit:parent", "text": "A study."}
        source, echo, citation = _echo(case, id, None)
        echo["derivation"] = _derived_from(parent["id"])
        retraction = _action("retract", "audit:retraction", target=parent["id"])
        variant = case.adding(parent, source, echo, citation, retraction)
        yield Mutant(id, "TAINTED_SUPPORT", variant, [id])


def aged_support(case: Original) -> Iterator[Mutant]:
    for claim in (each.claim for each in case.active):
        if claim.stale_at and claim.epistemic_state is not EpistemicState.STALE:
            days = (claim.stale_at - case.snapshot.time).days + 1
            yield Mutant(claim.id, "STALE_CLAIM", Variant(case.records, days=days), [claim.id])


def challenged_claim(case: Original) -> Iterator[Mutant]:
    for claim in (each.claim for each in case.active):
        if claim.epistemic_state is not EpistemicState.DISPUTED:
            variant = case.adding(_action("challenge", claim=claim.id))
            yield Mutant(claim.id, "DISPUTED_CLAIM", variant, [claim.id])


def unchecked_quote(case: Original) -> Iterator[Mutant]:
    for id in (each.id for each in case.quotes):
        variant = case.changing(id, document=None, start=None, end=None)
        yield Mutant(id, "QUOTE_UNVERIFIED", variant, [id])


def empty_store(case: Original) -> Iterator[Mutant]:
    if case.claims:
        yield Mutant("", "TOO_FEW_CLAIMS", Variant([]))


def apply_own(case: Original, own: OwnMutation) -> Iterator[Mutant]:
    kept = [record for record in case.records if record["id"] not in own.remove]
    blamed = [own.record] if own.record else []
    yield Mutant(own.record or "", own.code, Variant([*kept, *own.add]), blamed)


MUTATIONS: dict[str, Mutation] = {
    "cycle": cycle,
    "own-parent": partial(_reparent, code="SELF_DERIVATION", parent=None),
    "missing-parent": partial(_reparent, code="MISSING_PARENT", parent=_NEW),
    "dangling-citation": dangling_citation,
    "rewritten-claim": rewritten_claim,
    "moved-quote": moved_quote,
    "negated-quote": partial(_misquote, reword=negate),
    "swapped-figure-quote": partial(_misquote, reword=swap_figure),
    "negated-claim": negated_claim,
    "negated-answer": partial(_wrong_answer, reword=negate),
    "swapped-figure-answer": partial(_wrong_answer, reword=swap_figure),
    "ai-echo": ai_echo,
    "derived-echo": derived_echo,
    "respelt-author": respelt_author,
    "lost-lines": lost_lines,
    "retracted-parent": retracted_parent,
    "aged-support": aged_support,
    "challenged-claim": challenged_claim,
    "unchecked-quote": unchecked_quote,
    "empty-store": empty_store,
}


def reordered(case: Variant) -> Variant:
    """Reorder the records. Actions keep their order, which is part of their meaning."""
    content = [record for record in case.records if record["type"] not in ACTION_TYPES]
    actions = [record for record in case.records if record["type"] in ACTION_TYPES]
    return replace(case, records=[*actions, *sorted(content, key=digest)])


def duplicates(case: Variant) -> Variant:
    return replace(case, records=[*case.records, *case.records])


def second_import(case: Variant) -> Variant:
    return replace(case, later=case.records)


def white_space(case: Variant) -> Variant:
    def widen(text: str) -> str:
        return text.replace(" ", "  ").replace("  ", " \u00a0", 1)

    def respaced(record: Fields) -> Fields:
        if record["type"] == "claim":
            return record | {"text": widen(record["text"])}
        # A quote that has offsets must be exact.
        if "quote" in record and "start" not in record:
            return record | {"quote": widen(record["quote"])}
        return record

    return replace(case, records=list(map(respaced, case.records)), answer=widen(case.answer))


INVARIANCES: dict[str, Callable[[Variant], Variant]] = {
    "order": reordered,
    "duplicates": duplicates,
    "second-import": second_import,
    "white-space": white_space,
}
