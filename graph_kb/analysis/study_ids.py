"""Readable ids for the studies and teams behind some reports, which hold across stances."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.analysis.questions.naming import short_name
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.groups import connected_groups
from graph_kb.counting.likeness.finder import LikenessFinder
from graph_kb.counting.origins import CountUnit, Origins
from graph_kb.presentation.labels import study_name

# Many sheets have a "study_id" of their own, which must keep its header.
ID_COLUMNS = ("kb_study", "kb_team")


class StudyIds(NamedTuple):
    """By evidence: the ids of its studies and teams. Only a review or a story has several."""

    studies: dict[str, list[str]]
    teams: dict[str, list[str]]

    def cells(self, evidence: str) -> tuple[str, str]:
        """The cells under `ID_COLUMNS`."""
        return "; ".join(self.studies[evidence]), "; ".join(self.teams[evidence])


def study_ids(resolver: EvidenceResolver, evidence: Collection[str]) -> StudyIds:
    records = list(ancestors_first(sorted(evidence), resolver.facts.parents))
    return StudyIds(_ids(resolver, records, "studies"), _ids(resolver, records, "lines"))


def open_pairs(resolver: EvidenceResolver, ids: StudyIds) -> set[tuple[str, str]]:
    """The pairs of study ids that an open likeness says may be one."""
    origins = Origins(resolver, "studies")
    finder = LikenessFinder(resolver, origins)
    roots = [id for id in ids.studies if not resolver.facts.parents(id) and not ids.studies[id][1:]]
    study_of = {origin: ids.studies[id][0] for id in roots for origin in origins.of(id)}
    # In a group, each is paired with one other only.
    alike = ([study_of[o] for o in each.origins if o in study_of] for each in finder.among(roots))
    pairs = ((own[0], other) for own in alike for other in own[1:])
    return {(min(a, b), max(a, b)) for a, b in pairs if a != b}


def _ids(resolver: EvidenceResolver, records: list[str], unit: CountUnit) -> dict[str, list[str]]:
    """A group is named from its earliest report, so that adding a later one renames nothing."""
    facts = resolver.facts

    def age(id: str) -> tuple[object, ...]:
        reading = resolver.lineage(id).reading
        date = resolver.stated_date(reading)
        # An edited row keeps the place of its first form.
        forms = filter(None, map(facts.entries.get, (id, *facts.predecessors(id))))
        is_derived = bool(facts.parents(id)) or resolver.is_second_hand(reading)
        return is_derived, date is None, date or 0, min(each.order for each in forms)

    groups = connected_groups(resolver, records, unit)
    members: dict[str, list[str]] = defaultdict(list)
    for id in sorted(records, key=age):
        if len(groups[id]) == 1:
            members[min(groups[id])].append(id)
    names: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for group, own in members.items():
        stated = (_stated_study(resolver, id) for id in own if unit == "studies")
        name = next(filter(None, stated), None) or short_name(resolver, own[0])
        while uses[name.casefold()]:
            uses[name.casefold()] += 1
            name = f"{name} ({uses[name.casefold()]})"
        uses[name.casefold()] += 1
        names[group] = name
    return {id: sorted(names[group] for group in groups[id]) for id in records}


def _stated_study(resolver: EvidenceResolver, evidence: str) -> str | None:
    reading = resolver.lineage(evidence).reading
    if resolver.facts.parents(evidence) or resolver.is_second_hand(reading):
        return None
    return study_name(min(reading.studies)) if reading.studies else None
