"""The origins that one record carries. Two lines that share an origin are not independent."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.keys import text_hash
from graph_kb.counting.works import Work
from graph_kb.model.content import Document, Evidence
from graph_kb.text.registries import trial_numbers
from graph_kb.text.runs import word_runs
from graph_kb.text.studies import AUTHOR_CONFIRMATION, is_confirmation, study_keys

# In the order in which a reason names them. While counting, a study is a context, so that the two
# match when they have one name; and a likeness stands in for an origin only in explanations.
OriginKind: TypeAlias = Literal[
    "study",
    "source",
    "document",
    "identifier",
    "evidence",
    "context",
    "text",
    "wording",
    "likeness",
]
Origin: TypeAlias = tuple[OriginKind, str]
# What is counted. Studies are lines with authors and outlets left out of the origins.
CountUnit: TypeAlias = Literal["lines", "studies"]


class Origins:
    """Works out each record's origins once."""

    def __init__(self, resolver: EvidenceResolver, unit: CountUnit = "lines") -> None:
        self._resolver, self._facts, self.unit = resolver, resolver.facts, unit
        self._by_evidence: dict[str, frozenset[Origin]] = {}
        self._by_work: dict[str, list[Origin]] = {}
        self._spellings: dict[str, Origin] = {}

    def of(self, evidence: str) -> frozenset[Origin]:
        """A record's own origins. Those of a cited record are the union over its lineage."""
        if evidence not in self._by_evidence:
            reading = self._resolver.lineage(evidence).reading
            record = reading.record
            sources = reading.all_sources if self.unit == "lines" else reading.rests_on
            origins: list[Origin] = [("evidence", evidence), *map(self.named, sources)]
            origins += [("evidence", earlier) for earlier in self._facts.predecessors(evidence)]
            if reading.work:
                origins += self._origins_of_work(reading.work)
            if record.context or record.studies:
                origins += self._studies_and_context(record)
            if record.quote:
                runs = word_runs(record.quote, self._facts.policy.verbatim_words)
                origins += [("wording", run) for run in runs]
            self._by_evidence[evidence] = frozenset(origins)
        return self._by_evidence[evidence]

    def is_of_a_whole_paper(self, origin: Origin) -> bool:
        """In a count of studies: whether it is shared by all the studies that a paper reports."""
        if self.unit == "lines":
            return False
        kind, value = origin
        return kind in ("document", "identifier", "text") or is_confirmation(value)

    def is_one_study_of(self, evidence: str, origin: Origin) -> bool:
        """Whether the origin is a whole paper's, and the record names one study in that paper."""
        if not (self.is_of_a_whole_paper(origin) and self.names_its_own_study(evidence)):
            return False
        return origin not in set(self._studies_and_context(self._facts.get(evidence, Evidence)))

    def report_of(self, evidence: str) -> Origin:
        """The origin that stands for a record's paper, or for the record if it has none."""
        return self.named(self._resolver.lineage(evidence).reading.report)

    def names_its_own_study(self, evidence: str) -> bool:
        """Whether a record says which of its paper's studies it is from."""
        record = self._facts.get(evidence, Evidence)
        return bool(record.context) or not all(map(is_confirmation, record.studies))

    def named(self, id: str) -> Origin:
        """The origin that a source, a document or a piece of evidence stands for."""
        if self._facts.entries[id].record.type == "evidence":
            return "evidence", id
        id = self._resolver.identities.group_of(id)
        return ("source" if self._facts.entries[id].record.type == "source" else "document"), id

    def as_written(self, origin: Origin) -> Origin:
        """A context or a study as a record spells it, and any other origin as it is."""
        return self._spellings.get(origin[1], origin) if origin[0] == "context" else origin

    def _origins_of_work(self, work: Work) -> list[Origin]:
        first = work.versions[0].id
        if first not in self._by_work:
            origins = self._by_work[first] = [self.named(first)]
            origins += [
                ("identifier", each) for each in self._resolver.identities.identifiers(first)
            ]
            for document in work.copies:
                # Two people may well say one short sentence in the same words.
                if conversation := self._facts.conversation_of(document.id):
                    origins.append(self.named(conversation))
                    origins += self._studies_and_context(self._facts.get(conversation, Document))
                elif document.text:
                    origins.append(("text", text_hash(document.text)))
                origins += self._studies_and_context(document)
        return self._by_work[first]

    def _studies_and_context(self, record: Document | Evidence) -> Iterator[Origin]:
        written: list[Origin] = [("study", study) for study in record.studies]
        written += [("context", record.context)] if record.context else []
        for kind, text in written:
            if self.unit == "studies" and text.startswith(AUTHOR_CONFIRMATION):
                continue
            for key in study_keys(text):
                spelling: Origin = ("study", key) if key in trial_numbers(text) else (kind, text)
                self._spellings[key] = max(spelling, self._spellings.get(key, spelling))
                yield "context", key
