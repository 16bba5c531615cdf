"""What a claim's page says first: how well the claim is supported, and the one next step."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from graph_kb.model.actors import Role
from graph_kb.model.verdict import Standing
from graph_kb.presentation.count_wording import counted, lines_figure, lines_phrase
from graph_kb.results import AssessedClaim, Explanation, Likeness, Side
from graph_kb_api.explorer.page_request import PageRequest

_VERDICTS = {
    "corroborated": "Corroborated.",
    "human_confirmed": "Confirmed by a person.",
    "authoritative": "Backed by a system of record.",
    "disputed": "Disputed.",
    "stale": "Out of date.",
}
_FALLEN = {
    Standing.RETRACTED: "withdrawn",
    Standing.OUTDATED: "outdated",
    Standing.TAINTED: "resting on what no longer holds",
}


class NextStep(NamedTuple):
    """What to do next, and where."""

    words: str
    address: str


def verdict_of(claim: AssessedClaim) -> str:
    """A word or two that says how the claim stands."""
    if claim.closed_as:
        return f"{claim.closed_as.capitalize()}."
    if claim.epistemic_state in _VERDICTS:
        return _VERDICTS[claim.epistemic_state]
    if claim.support.independent:
        return "Not corroborated."
    return "Not supported yet."


def support_in_words(explanation: Explanation) -> str:
    """Such as "10 reports support it, and make 1 independent line. None is against it."."""
    claim = explanation.claim
    support, refutation = claim.support, claim.refutation
    if not (support.reports or refutation.reports):
        if neutral := len(explanation.mentions):
            return f"It has {counted(neutral, 'neutral report')}, and none for or against it."
        return "Nothing is cited for or against it."
    supporting = _side(explanation.support, "supports it", "support it", lines_phrase(support))
    if not refutation.reports:
        return f"{supporting}. None is against it."
    lines = lines_figure(refutation) if support.independent else lines_phrase(refutation)
    opposing = _side(explanation.refutation, "is against it", "are against it", lines)
    return f"{supporting}; {opposing}."


def _side(side: Side, one: str, several: str, lines: str) -> str:
    counts = side.counts
    if not counts.reports:
        return f"No report {one}"
    is_one = counts.reports == 1
    reports = f"{counted(counts.reports, 'report')} {one if is_one else several}"
    standings = Counter(each.standing for each in side.citations)
    # A citation that is itself retracted has this standing too, and is no report.
    others = sum(standings[s] for s in (Standing.OUTDATED, Standing.TAINTED, Standing.WEAK))
    standings[Standing.RETRACTED] = counts.reports - counts.live - others
    if fallen := [f"{standings[s]:,} {word}" for s, word in _FALLEN.items() if standings[s]]:
        reports += f" ({', '.join(fallen)})"
    if not counts.independent_at_most:
        return f"{reports}, but {'it does not count' if is_one else 'none of them counts'}"
    return f"{reports} and {'makes' if is_one else 'make'} {lines}"


def noun_for(likenesses: Sequence[Likeness]) -> str:
    """Such as "pair", "groups" or "pairs and groups"."""
    nouns = sorted({"group" if each.group else "pair" for each in likenesses}, reverse=True)
    return " and ".join(f"{noun}s" if likenesses[1:] else noun for noun in nouns)


def next_step(
    request: PageRequest, explanation: Explanation, likenesses: Sequence[Likeness]
) -> NextStep | None:
    """First what ends a doubt, then what ends a dispute, and then more evidence."""
    claim = explanation.claim
    sides, id = (claim.support, claim.refutation), claim.id
    if claim.closed:
        return None

    def by_role(role: Role, doing: str, seeing: str, address: str) -> NextStep:
        return NextStep(doing if request.may(role) else seeing, address)

    if any(side.notice_pending for side in sides):
        address = request.url("/queue") + "#proposal"
        return by_role("curator", "Judge the retraction notice", "See the notice", address)
    if any(side.unchecked for side in sides):
        address = request.url("/queue", claim=id) + "#unchecked"
        return by_role("contributor", "Check the AI's reading", "See the AI's reading", address)
    if any(side.untraced for side in sides):
        address = request.url("/trace", id=id)
        return by_role("contributor", "Trace the reports", "See what they may rest on", address)
    if likenesses:
        pairs = (
            f"the {f'{len(likenesses):,} ' if likenesses[1:] else ''}alike {noun_for(likenesses)}"
        )
        address = request.url("/likenesses", claim=id)
        return by_role("curator", f"Settle {pairs}", f"See {pairs}", address)
    if any(side.authorless for side in sides):
        address = request.here(view=None) + ("#for" if claim.support.authorless else "#against")
        return by_role("contributor", "Name the authors", "See the reports", address)
    if explanation.disputes:
        return NextStep("Read the dispute", request.here() + "#disputes")
    if claim.contested:
        return NextStep("See what would settle it", request.url("/cluster", id=id))
    is_enough = claim.support.independent >= request.snapshot.policy.corroborate_at
    if is_enough and claim.epistemic_state != "stale":
        return NextStep("See what it depends on", request.here(view="influence") + "#analysis")
    if request.may("contributor") and not request.snapshot.ids("document", limit=1):
        return NextStep("Upload evidence", request.address("/upload"))
    kind = (
        "newer " if claim.epistemic_state == "stale" else "more " if claim.support.reports else ""
    )
    return NextStep(f"Find {kind}evidence", request.url("/find", id=id))
