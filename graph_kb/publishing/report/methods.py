"""The methods paragraph, worded from the policy that the counts were made under."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graph_kb.analysis.studies import Studies
from graph_kb.counting.likeness.rule import rule_of
from graph_kb.model.counts import Counts
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.model.versions import RULES_VERSION
from graph_kb.presentation.count_wording import counted, has_range
from graph_kb.tracing.results import TracingDecision


def methods(
    policy: Policy,
    counts: Sequence[Counts],
    version: str,
    traced: Sequence[TracingDecision] = (),
    studies: Sequence[Studies] = (),
) -> str:
    """`studies` are those of the claims whose studies the report gives."""
    return " ".join(_sentences(policy, counts, version, traced, studies))


def _sentences(
    policy: Policy,
    counts: Sequence[Counts],
    version: str,
    traced: Sequence[TracingDecision],
    studies: Sequence[Studies],
) -> Iterator[str]:
    rules = f"rules version {RULES_VERSION}"
    yield f"We counted independent lines of evidence with graph-kb {version} ({rules})."
    yield "A report is a piece of evidence cited for or against a claim."
    yield (
        "We treated two reports as dependent if one derived from the other, or if they or the "
        f"evidence that they derived from shared {_any_of(list(_origins(policy)))}."
    )
    if policy.likenesses:
        alike = _any_of([rule_of(kind).method(policy) for kind in policy.likeness_kinds])
        yield (
            "Unless a curator had marked the records as distinct, we also treated as dependent "
            f"those with {alike}."
        )
    else:
        yield "We did not look for probable ties, such as two spellings of one author's name."
    yield (
        "The number of independent lines is the size of the largest set of reports in which no "
        "two are dependent, found separately for each side."
    )
    if studies:
        yield from _studies(policy)
    if authorless := sum(each.authorless for each in counts):
        yield (
            "A report that named its study and no author was in doubt as a line, though not as a "
            f"study; this applied to {counted(authorless, 'report')}."
        )
    yield from _tracing(policy, sum(each.untraced for each in counts), traced)
    if has_range(*counts) or any(each.has_range for each in studies):
        yield (
            "Where a range is given, its lower end takes every probable tie as real and leaves "
            "out the reports in doubt, and its upper end does neither."
        )
    if pending := sum(each.notice_pending for each in counts):
        yield f"A retraction notice was still to be judged for {counted(pending, 'report')}."
    sides = (side for each in studies for side in (each.support, each.refutation))
    if not (all(each.exact for each in counts) and all(each.exact for each in sides)):
        yield (
            f"The search was limited to {policy.packing_steps:,} steps; a count given as "
            "“at least” reached that limit, and is a lower bound."
        )
    yield f"A report could not be a line if it {_any_of(list(_exclusions(policy)))}."
    if policy.count_ai_citations:
        yield "Citations written by an AI, if any, were treated like others."
    elif unchecked := sum(each.unchecked for each in counts):
        yield (
            "A stance that an AI chose was in doubt unless the quote's wording showed it, or "
            f"another actor accepted it; this applied to {counted(unchecked, 'report')}."
        )
    yield (
        "The counts reflect only the reports and ties that the records show, and take no account "
        "of study size or quality. A count is not an effect size."
    )


def _studies(policy: Policy) -> Iterator[str]:
    yield (
        "We counted studies in the same way, except that a shared author or outlet did not by "
        "itself make two reports dependent, so one team's separate studies are one line. "
        "A second-hand report that rested only on names was in doubt as a study."
    )
    if LikenessKind.STUDY in policy.likeness_kinds:
        yield (
            "For that count alone, two papers that shared two authors, or the only author of "
            "either, had a probable tie, unless both named their studies or a curator had marked "
            "them as distinct."
        )


def _tracing(policy: Policy, untraced: int, traced: Sequence[TracingDecision]) -> Iterator[str]:
    if policy.count_untraced:
        yield "Second-hand reports counted whether or not they said what they rested on."
    else:
        yield (
            "A second-hand report, such as a news story, a post or a review, was in doubt until "
            "the records said what it rested on; a side with only such reports has one line."
        )
    by_actor: dict[str, set[str]] = defaultdict(set)
    for each in traced:
        name = each.actor.name + (" (an AI, whose word ends no doubt)" * (each.actor.kind == "ai"))
        by_actor[name].update(each.reports)
    if by_actor:
        who = (f"by {name} for {counted(len(ids), 'report')}" for name, ids in by_actor.items())
        yield f"What reports rested on was recorded {'; '.join(sorted(who))}."
    if untraced:
        yield f"We left {counted(untraced, 'report')} untraced."


def _origins(policy: Policy) -> Iterator[str]:
    yield from (
        "a piece of evidence",
        "a source (such as an author or an informant)",
        "a document or its text",
    )
    yield from ("an identifier (such as a DOI)", "a named study or context")
    yield f"a run of {policy.verbatim_words:,} quoted words"


def _exclusions(policy: Policy) -> Iterator[str]:
    yield "was retracted or outdated, or rested on evidence that was"
    yield from ("had no named source", "was AI output", "was inferred from another claim")
    if policy.require_verified_quotes:
        yield "did not rest on verified quotes"
    if policy.min_strength:
        yield f"was cited with a strength under {policy.min_strength:g}"


def _any_of(items: Sequence[str]) -> str:
    if len(items) < 3:
        return " or ".join(items)
    return f"{'; '.join(items[:-1])}; or {items[-1]}"
