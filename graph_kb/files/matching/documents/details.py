"""A document's identifiers, studies, references, kind and bibliographic attributes."""

import re
from dataclasses import dataclass, field
from typing import Any

from graph_kb.counting.facts import Facts
from graph_kb.counting.keys import identifiers_of, normal_identifiers
from graph_kb.files.formats.contents import PREPRINTS, PUBLISHED_AS, DocumentDraft
from graph_kb.files.matching.sources import removed_from
from graph_kb.model.content import Document
from graph_kb.model.imported import dataset_of, is_imported
from graph_kb.text.dois import are_versions
from graph_kb.text.identifiers import names_a_work, normal_identifier, scheme_of
from graph_kb.text.kinds import is_first_hand, is_secondary
from graph_kb.text.studies import study_keys

_GENERAL_KIND = "paper"
_PAPER_KIND = re.compile(
    r"(?<!news )\bpaper\b|journal|preprint|thesis|dissertation|proceedings|\btrial|\brct\b"
    r"|\bstudy\b|meta.?analysis|systematic review",
    re.I,
)


def doi_of(draft: DocumentDraft) -> str | None:
    """A draft's DOI, or the one inside its link, without a publisher's `/full` or the like."""
    linked = normal_identifier(draft.url or "") or ""
    doi = linked.removeprefix("doi:") if linked.startswith("doi:") else None
    if not (doi and draft.doi) or are_versions(doi, draft.doi):
        return draft.doi or doi
    return doi if draft.doi.startswith((f"{doi}/", f"{doi}.", f"{doi};", f"{doi}v")) else draft.doi


def identifiers_in(draft: DocumentDraft) -> set[str]:
    """In normal form: those that a draft lists, its DOI, and any in its link or its cell."""
    implied = normal_identifiers([doi_of(draft), draft.cell if draft.cell == draft.title else None])
    linked = normal_identifiers([draft.url])
    # A DOI that the draft states outranks a different one in its link.
    implied |= {each for each in linked if scheme_of(each) != "doi"}
    return normal_identifiers(draft.identifiers).union(filter(names_a_work, implied))


@dataclass
class DocumentDetails:
    """What is known of a document, and in `added` what this import has learnt."""

    identifiers: set[str] = field(default_factory=set)
    studies: dict[tuple[str, ...], str] = field(default_factory=dict)
    cites: set[str] = field(default_factory=set)
    attributes: dict[str, Any] = field(default_factory=dict)
    kind: str | None = None
    is_kind_settled: bool = False
    # Each kind that it was given, in order, with the data set that gave it.
    kinds: list[tuple[str | None, str]] = field(default_factory=list)
    removed: set[str] = field(default_factory=set)
    added: dict[str, Any] = field(default_factory=dict)

    def read(self, facts: Facts, version: str) -> None:
        """Take in a stored version."""
        record = facts.get(version, Document)
        self.identifiers |= identifiers_of(record)
        self.studies |= {study_keys(study): study for study in record.studies}
        self.cites |= normal_identifiers(record.cites)
        self.attributes.update(record.attributes)
        self.kind = record.kind or self.kind
        for each in (facts.entries[version].record, *facts.amendments(version)):
            if kind := getattr(each, "kind", None):
                self.kinds.append((dataset_of(each), kind))
        self.removed |= removed_from(facts, version)
        self.is_kind_settled |= any(
            each.kind and not is_imported(each) for each in facts.amendments(version)
        )

    def merge(self, draft: DocumentDraft) -> None:
        """Add what the draft knows besides."""
        self.add_identifiers(identifiers_in(draft))
        cites = normal_identifiers(draft.cites) - self.cites - self.identifiers - self.removed
        self.cites |= cites
        self._add("cites", cites)
        removed = set(map(study_keys, self.removed))
        for study in filter(None, map(str.strip, draft.studies)):
            if (keys := study_keys(study)) not in self.studies and keys not in removed:
                self.studies[keys] = study
                self._add("studies", {study})
        for name, value in draft.attributes.items():
            if value and name not in self.attributes:
                self.attributes[name] = value
                self.added.setdefault("attributes", {})[name] = value
        if draft.kind and not self.is_kind_settled and _rank(draft.kind) > _rank(self.kind):
            self.set_kind(draft.kind)
        elif draft.kind == _GENERAL_KIND and not self.kinds:
            self.kinds.append((None, draft.kind))

    def add_identifiers(self, identifiers: set[str]) -> None:
        new = identifiers - self.identifiers - self.removed
        self.identifiers |= new
        self._add("identifiers", new)

    def is_other_version(self, doi: str | None) -> bool:
        """Whether a DOI is that of its preprint, or of the article that it became."""
        related = (str(self.attributes.get(name, "")) for name in (PREPRINTS, PUBLISHED_AS))
        return doi in " ".join(related).split()

    def set_kind(self, kind: str) -> None:
        self.kind = self.added["kind"] = kind
        self.kinds.append((None, kind))

    def kind_besides(self, dataset: str | None) -> str | None:
        """Its kind, without what one data set said of it."""
        return next((k for by, k in reversed(self.kinds) if not by or by != dataset), None)

    def takes_kind(self, kind: str, dataset: str | None = None) -> bool:
        """Whether a kind that a user gives it says more than the one that it has.

        As with files, a secondary kind stays. So does "conversation", which grounding relies on.
        """
        if not (held := self.kind_besides(dataset)):
            return True
        if self.is_kind_settled or is_secondary(held) or held in ("conversation", kind):
            return False
        is_vague = held == _GENERAL_KIND or not is_first_hand(held)
        return is_secondary(kind) or (is_first_hand(kind) and is_vague)

    def overrules(self, kind: str, dataset: str | None = None) -> str | None:
        """The kind that it keeps, if the one that it does not take would be counted otherwise."""
        held = self.kind_besides(dataset) or kind
        differs = is_secondary(held) != is_secondary(kind)
        return held if differs and (is_secondary(kind) or is_first_hand(kind)) else None

    def is_paper(self, given_kind: str | None) -> bool:
        if any(map(names_a_work, self.identifiers)):
            return True
        # "Article" is what the web reader calls a page with a journal's tags.
        kinds = [given_kind or "", *(kind for by, kind in self.kinds if by is None)]
        return "article" in kinds[1:] or any(map(_PAPER_KIND.search, kinds))

    def changes(self, uri: str | None) -> dict[str, Any]:
        """The fields to write. An identifier that is in the `uri` being written is not repeated."""
        listed = set(self.added.get("identifiers", ())) - normal_identifiers([uri])
        changes = self.added | {"identifiers": sorted(listed)}
        return {name: value for name, value in changes.items() if value}

    def _add(self, name: str, values: set[str]) -> None:
        if values:
            self.added[name] = sorted(values.union(self.added.get(name, ())))

    def contradict(self, identifiers: set[str]) -> bool:
        """Whether these name another work: none is shared, though a scheme is."""
        rivals = [
            (ours, theirs)
            for ours in filter(names_a_work, self.identifiers)
            for theirs in identifiers
            if scheme_of(ours) == scheme_of(theirs)
        ]
        return bool(rivals) and not any(may_be_one(*pair) for pair in rivals)


def may_be_one(one: str, other: str) -> bool:
    """Whether two identifiers are equal, but for an ending that a link added or cut off."""
    shorter, longer = sorted((one, other), key=len)
    return longer == shorter or longer.startswith((f"{shorter}/", f"{shorter};"))


def _rank(kind: str | None) -> int:
    """If any file calls it a review or the like, it is one, whatever the order of the files."""
    return 0 if kind in (None, _GENERAL_KIND) else 2 if is_secondary(kind or "") else 1
