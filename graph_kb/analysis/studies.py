"""How many studies stand behind a claim, and which studies and teams are on both of its sides."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from graph_kb.analysis.explanation import present
from graph_kb.analysis.questions.naming import short_name
from graph_kb.counting.groups import connected_groups
from graph_kb.counting.origins import CountUnit, Origins
from graph_kb.counting.papers import is_paper
from graph_kb.counting.states import STANCES, ClaimAssessor
from graph_kb.loading.context import ReadContext
from graph_kb.model.counts import Counts
from graph_kb.presentation import count_wording
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.presentation.labels import studies_first
from graph_kb.presentation.messages import first_few
from graph_kb.text.phrases import counted

_NAMED = 3


@dataclass(frozen=True, slots=True)
class StudyCount:
    """The studies on one side, from `count` to `at_most`. Unless `exact`, `count` is a bound."""

    count: int
    at_most: int
    exact: bool

    @property
    def figure(self) -> str:
        """Such as "3" or "3 to 5"."""
        return count_wording.range_figure(self.count, self.at_most, exact=self.exact)


@dataclass(frozen=True, slots=True)
class OnBothSides:
    """A study or a team with reports for a claim and against it, by the ids of their evidence."""

    kind: Literal["study", "team"]
    # What the two sides share, such as "the study S3".
    label: str
    support: Sequence[str]
    refutation: Sequence[str]


@dataclass(frozen=True, slots=True)
class Studies:
    """A claim's numbers of studies. One team's separate trials are several studies, in one line."""

    claim: str
    support: StudyCount
    refutation: StudyCount
    # Whether its reports include papers. If not, a number of studies says little.
    has_papers: bool
    # Such as "3 to 5 studies for; none against".
    summary: str
    on_both_sides: Sequence[OnBothSides]

    __repr__ = brief_repr

    @property
    def has_range(self) -> bool:
        """Whether either side's number is a range."""
        return any(side.count < side.at_most for side in (self.support, self.refutation))

    @property
    def both_sides(self) -> str:
        """`on_both_sides` in a sentence or two. Empty if there are none."""
        sentences = []
        for kind, plural in (("study", "studies"), ("team", "teams")):
            if labels := [each.label for each in self.on_both_sides if each.kind == kind]:
                verb = "are" if labels[1:] else "is"
                sentences.append(
                    f"{counted(len(labels), kind, plural)} {verb} on both sides: "
                    f"{first_few(labels, _NAMED, '; ')}."
                )
        return " ".join(sentences)


def studies_of(context: ReadContext, ids: Collection[str]) -> dict[str, Studies]:
    context.view.preload(ids, lineages=True)
    claims = list(context.view.verdicts(ids))
    assessor = context.assessor(claims)
    return {id: count_studies(assessor, id) for id in claims}


def count_studies(assessor: ClaimAssessor, claim: str) -> Studies:
    resolver, sides = assessor.resolver, [assessor.uncounted(claim, each) for each in STANCES]
    studies = [assessor.studies_among([c.citation for c in side.cited]).counts for side in sides]
    support, refutation = ({each.evidence for each in side.possible()} for side in sides)
    papers = any(is_paper(resolver, id) for id in support | refutation)
    return Studies(
        claim,
        _study_count(studies[0]),
        _study_count(studies[1]),
        papers,
        count_wording.studies_summary(*studies),
        _on_both_sides(assessor, claim, support, refutation) if papers else (),
    )


def _study_count(counts: Counts) -> StudyCount:
    return StudyCount(counts.independent, counts.independent_at_most, counts.exact)


def _on_both_sides(
    assessor: ClaimAssessor, claim: str, support: set[str], refutation: set[str]
) -> Sequence[OnBothSides]:
    if not (support and refutation):
        return ()
    # The labels spell each study as the count of lines has met it.
    assessor.assess(claim)
    studies = list(_groups_on_both_sides(assessor, support, refutation, "studies"))
    said = {(each.support, each.refutation) for each in studies}
    teams = _groups_on_both_sides(assessor, support, refutation, "lines")
    return [*studies, *(each for each in teams if (each.support, each.refutation) not in said)]


def _groups_on_both_sides(
    assessor: ClaimAssessor, support: set[str], refutation: set[str], unit: CountUnit
) -> Iterator[OnBothSides]:
    facts, resolver = assessor.facts, assessor.resolver
    own = {id for id in support | refutation if not facts.parents(id)}
    members: dict[frozenset[str], set[str]] = defaultdict(set)
    for id, groups in connected_groups(resolver, own, unit).items():
        if len(groups) == 1:
            members[groups].add(id)
    origins = Origins(resolver, unit)
    for group in sorted(members.values(), key=lambda each: (-len(each), min(each))):
        pro, con = (tuple(sorted(group & side)) for side in (support, refutation))
        if pro and con:
            one, other = ({o for id in ids for o in origins.of(id)} for ids in (pro, con))
            shared = studies_first(present(assessor, one & other))
            if unit == "lines":
                # A study that the sides share has been named already, and a team is its people.
                shared.sort(key=lambda origin: origin.kind != "source")
            label = shared[0].label if shared else f"perhaps that of {short_name(resolver, pro[0])}"
            yield OnBothSides("study" if unit == "studies" else "team", label, pro, con)
