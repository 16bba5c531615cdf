"""The check rules that come with graph-kb.

No message holds a time or a revision number, so that stores with equal content give equal reports.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from graph_kb.analysis.claims import AssessedClaim
from graph_kb.analysis.details import RecordDetails
from graph_kb.analysis.explanation import Explanation
from graph_kb.checks.rules import rule
from graph_kb.model.findings import Finding
from graph_kb.model.records import suggest
from graph_kb.model.selection import ClaimFilter
from graph_kb.model.verdict import EpistemicState, QuoteState, Standing, Status
from graph_kb.presentation.count_wording import lines_phrase
from graph_kb.snapshot import Snapshot
from graph_kb.store.rows import chunks
from graph_kb.text.phrases import counted

PAGE = 2_000

Minimum = Annotated[int, Field(ge=1)]
# An empty list would select nothing, and so pass everything.
Statuses = Annotated[tuple[Status, ...], Field(min_length=1)]
Standings = Annotated[tuple[Standing, ...], Field(min_length=1)]
Kinds = Annotated[tuple[str, ...], Field(min_length=1)] | None

_ACTIVE = (Status.ACTIVE,)
_OPEN = (Status.CANDIDATE, Status.ACTIVE, Status.DISPUTED)


def explanations(snapshot: Snapshot, claims: Sequence[AssessedClaim]) -> Iterator[Explanation]:
    for page in chunks(claims, PAGE):
        yield from snapshot.explanations(claim.id for claim in page).values()


def standing_evidence(snapshot: Snapshot) -> Iterator[RecordDetails]:
    """Yield the evidence that is not withdrawn, in order of id."""
    for page in chunks(snapshot.ids("evidence"), PAGE):
        yield from (each for each in snapshot.records(page).values() if not each.withdrawn_by)


def _claims(snapshot: Snapshot, status: Statuses, kind: Kinds) -> list[AssessedClaim]:
    known = snapshot.policy.half_life_days
    for name in kind or ():
        if name not in known:
            raise ValueError(f"{name!r} is not a kind of claim; {suggest(name, known)}")
    # Otherwise a claim that lost its support would leave the check, and the check would pass.
    return snapshot.claims(ClaimFilter(status=status, kind=kind, lapsed_as_active=True))


@rule("has-claims")
def has_claims(snapshot: Snapshot, *, minimum: Minimum = 1) -> Iterator[Finding]:
    """The store must have claims, because an empty store would satisfy every other rule."""
    if (count := snapshot.count_claims()) < minimum:
        message = f"The store has {counted(count, 'claim')}, and needs {minimum}; check the import."
        yield Finding("TOO_FEW_CLAIMS", message)


@rule("independent-lines")
def independent_lines(
    snapshot: Snapshot, *, minimum: Minimum = 2, status: Statuses = _ACTIVE, kind: Kinds = None
) -> Iterator[Finding]:
    """Each chosen claim must have at least `minimum` independent lines of support."""
    for claim in _claims(snapshot, status, kind):
        if claim.support.independent >= minimum:
            continue
        lines = f"{lines_phrase(claim.support)}, and needs {minimum}"
        if claim.support.exact:
            message = f"It has {lines}; cite more evidence, or change its status."
            yield Finding("TOO_FEW_LINES", message, claim.id)
        else:
            message = f"It has {lines}; raise the policy's `packing_steps` to know."
            yield Finding("INEXACT_COUNT", message, claim.id, severity="warning")


@rule("not-tainted")
def not_tainted(
    snapshot: Snapshot,
    *,
    standings: Standings = (Standing.TAINTED,),
    status: Statuses = _ACTIVE,
    kind: Kinds = None,
) -> Iterator[Finding]:
    """No chosen claim may have a supporting citation with one of these standings."""
    for explanation in explanations(snapshot, _claims(snapshot, status, kind)):
        for cited in explanation.support.citations:
            if cited.standing in standings:
                message = (
                    f"It cites {cited.citation.evidence!r}. {cited.reason} "
                    f"Retract the citation {cited.citation.id!r}, or change the claim's status."
                )
                yield Finding(f"{cited.standing.name}_SUPPORT", message, explanation.claim.id)


@rule("not-stale")
def not_stale(
    snapshot: Snapshot, *, status: Statuses = _ACTIVE, kind: Kinds = None
) -> Iterator[Finding]:
    """No chosen claim may be stale."""
    for claim in _claims(snapshot, status, kind):
        if claim.epistemic_state is EpistemicState.STALE:
            message = f"Its support is too old for a {claim.kind}; cite newer, or confirm it."
            yield Finding("STALE_CLAIM", message, claim.id)


@rule("not-disputed")
def not_disputed(
    snapshot: Snapshot, *, status: Statuses = (Status.ACTIVE, Status.DISPUTED), kind: Kinds = None
) -> Iterator[Finding]:
    """No chosen claim may be disputed.

    A challenged claim is no longer `active`, so by default the other rules do not see it.
    """
    for claim in _claims(snapshot, status, kind):
        if claim.epistemic_state is EpistemicState.DISPUTED:
            message = "It is challenged, contradicted or refuted; settle that, or close the claim."
            yield Finding("DISPUTED_CLAIM", message, claim.id)


@rule("quotes-verified")
def quotes_verified(snapshot: Snapshot) -> Iterator[Finding]:
    """Each quote that is not withdrawn must be in its document's newest text."""
    for evidence in standing_evidence(snapshot):
        state = evidence.quote and evidence.quote.state
        if state is QuoteState.UNVERIFIED:
            message = "No stored text has its quote; add its document's text, or quote anew."
            yield Finding("QUOTE_UNVERIFIED", message, evidence.id)
        elif state is QuoteState.OUTDATED:
            message = "Its document's newest version lacks its quote; quote anew, and retract this."
            yield Finding("QUOTE_OUTDATED", message, evidence.id)


@rule("likenesses-settled", kind="heuristic")
def likenesses_settled(
    snapshot: Snapshot, *, status: Statuses = _OPEN, kind: Kinds = None
) -> Iterator[Finding]:
    """No open likeness may change a chosen claim's count."""
    chosen = {claim.id for claim in _claims(snapshot, status, kind)}
    for likeness in snapshot.likenesses() if chosen else ():
        one, other, *rest = likeness.members
        named = f"{one!r}, {other!r} and the rest" if rest else f"{one!r} and {other!r}"
        message = f"{likeness.reason} Settle whether {named} are one origin."
        for id in chosen.intersection(likeness.claims):
            yield Finding("OPEN_LIKENESS", message, id)


BUILT_IN_RULES = {
    each.id: each
    for each in (
        has_claims,
        independent_lines,
        not_tainted,
        not_stale,
        not_disputed,
        quotes_verified,
        likenesses_settled,
    )
}
