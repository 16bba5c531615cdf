"""The reports on one side of a claim, as tracing sees them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.counting.evidence import EvidenceResolver, Reading
from graph_kb.counting.standings import Cited, is_report, screen
from graph_kb.model.content import Document, Stance
from graph_kb.model.verdict import Standing
from graph_kb.presentation.labels import label_of
from graph_kb.tracing.spellings import keys_of

_UNDATED = datetime.max.replace(tzinfo=UTC)


class SideReports:
    """The evidence that may count on one side of a claim, and all that it derives from."""

    def __init__(self, resolver: EvidenceResolver, claim: str, stance: Stance) -> None:
        self.resolver, self.facts, self.claim, self.stance = resolver, resolver.facts, claim, stance
        citations = (each for each in self.facts.citations_of(claim) if each.stance == stance)
        self._screened = screened = [screen(resolver, each) for each in citations]
        self.cited = {
            each.citation.evidence
            for each in screened
            if each.standing.eligible
            or each.standing.doubtful
            or _lacks_only_a_name(resolver, each)
        }
        # The earliest first.
        self.reports = sorted(ancestors_first(self.cited, self.facts.parents), key=self._order)

    def _order(self, id: str) -> tuple[datetime, tuple[int, int]]:
        return self.date(id) or _UNDATED, self.facts.entries[id].order

    def reading(self, id: str) -> Reading:
        return self.resolver.lineage(id).reading

    def date(self, id: str) -> datetime | None:
        return self.resolver.stated_date(self.reading(id))

    def work(self, id: str) -> str:
        """The id of a report's work, which all the quotes from one article share."""
        document = self.reading(id).record.document
        return self.resolver.identities.group_of(document) if document else id

    @cached_property
    def _by_work(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for id in self.reports:
            found[self.work(id)].append(id)
        return found

    def reports_in(self, work: str) -> Sequence[str]:
        return self._by_work.get(work, ())

    def name(self, id: str) -> str:
        return label_of(self.facts.record(id))

    def title(self, id: str) -> str | None:
        document = self.reading(id).record.document
        return self.facts.get(document, Document).title if document else None

    def label(self, id: str) -> str:
        """What a person would call a report."""
        return (
            self.title(id) or ", ".join(map(self.name, self.reading(id).sources)) or self.name(id)
        )

    @property
    def ever_cited(self) -> list[str]:
        """`reports`, with those that cannot count, such as the withdrawn."""
        cited = {each.citation.evidence for each in self._screened if is_report(self.facts, each)}
        return sorted(ancestors_first(cited, self.facts.parents), key=self._order)

    @cached_property
    def untraced(self) -> list[str]:
        return [id for id in self.reports if self.resolver.lineage(id).untraced_root == id]

    @cached_property
    def has_line(self) -> bool:
        """Whether any cited report is first-hand or traced."""
        return any(not self.resolver.lineage(id).untraced_root for id in self.cited)

    @cached_property
    def followers(self) -> Counter[str | None]:
        """For an untraced report, the number of cited ones whose doubt comes from it."""
        roots = ((id, self.resolver.lineage(id).untraced_root) for id in self.cited)
        return Counter(root for id, root in roots if root != id)

    @cached_property
    def _by_outlet(self) -> dict[str, list[tuple[str, str]]]:
        found = defaultdict(list)
        for id in self.reports:
            for source in self.reading(id).sources:
                for key in self.keys([source]):
                    found[key].append((id, source))
        return found

    def keys(self, sources: Iterable[str]) -> Iterator[str]:
        """The keys that these sources share with other records of the same person or outlet."""
        for id in sources:
            yield self.resolver.identities.group_of(id)
            yield from keys_of(self.name(id))

    def written_by(self, keys: Iterable[str]) -> Sequence[tuple[str, str]]:
        """The reports that have a source with one of these keys, each with that source."""
        found = {pair for key in keys for pair in self._by_outlet.get(key, ())}
        return sorted(found, key=lambda pair: (self._order(pair[0]), pair))


def _lacks_only_a_name(resolver: EvidenceResolver, cited: Cited) -> bool:
    """Whether it is a story with no source, which counts once it rests on one."""
    root = resolver.lineage(cited.citation.evidence).untraced_root
    return cited.standing is Standing.UNATTRIBUTED and cited.cause == root


def sides_of(resolver: EvidenceResolver, claim: str) -> list[SideReports]:
    return [SideReports(resolver, claim, "supports"), SideReports(resolver, claim, "refutes")]
