"""Which sources are one source, and which documents are one work."""

from collections import defaultdict
from collections.abc import Sequence

from graph_kb.algorithms.graphs import Partition
from graph_kb.counting.facts import Facts
from graph_kb.counting.keys import (
    identifiers_of,
    joining_identifiers,
    normal_identifiers,
    titles_of,
)
from graph_kb.model.content import Document, Notice, Source
from graph_kb.text.identifiers import names_a_work
from graph_kb.text.kinds import says_secondary
from graph_kb.text.placeholders import is_nobody, says_absent


class Identities:
    """Sources and documents, grouped by version, by `same_origin` and by shared identifiers.

    A group goes by its least id, whatever the order in which its members were joined.
    """

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._identifiers: dict[str, set[str]] = {}
        self._holders: dict[str, list[str]] = defaultdict(list)
        self._notices: dict[str, list[Notice]] = defaultdict(list)
        self._notices_by_title: dict[str, list[Notice]] = defaultdict(list)
        self._with_versions: dict[str, Sequence[str]] = {}
        self._is_secondary: dict[str, bool] = {}
        partition: Partition[str] = Partition()
        for group in facts.aliases.groups():
            partition.join_all(group)
        self._join_by_identifier(partition)
        self._members = {min(group): sorted(group) for group in partition.groups()}
        self._group = {id: least for least, group in self._members.items() for id in group}

    def _join_by_identifier(self, partition: Partition[str]) -> None:
        facts = self._facts
        first_holder: dict[tuple[str, str], str] = {}
        for id, entry in facts.entries.items():
            if entry.erased or not isinstance(entry.record, Source | Document | Notice):
                continue
            record = facts.record(id)
            if identifiers := identifiers_of(record):
                self._identifiers[id] = identifiers
            if isinstance(record, Notice):
                for identifier in filter(names_a_work, identifiers):
                    self._notices[identifier].append(record)
                for title in titles_of(record):
                    self._notices_by_title[title].append(record)
                continue
            for identifier in identifiers if isinstance(record, Document) else ():
                self._holders[identifier].append(id)
            for identifier in joining_identifiers(record):
                first = facts.versions(id)[0]
                partition.join(first_holder.setdefault((record.type, identifier), first), first)

    def group_of(self, id: str) -> str:
        """The id that stands for a source or a document, and for all that are one with it."""
        first = self._facts.versions(id)[0]
        return self._group.get(first, first)

    def members(self, id: str) -> Sequence[str]:
        """The records that are one with this one, itself and every version included."""
        if id not in self._with_versions:
            group = self.group_of(id)
            if group not in self._with_versions:
                firsts, versions = self._members.get(group, [group]), self._facts.versions
                self._with_versions[group] = tuple(each for id in firsts for each in versions(id))
            self._with_versions[id] = self._with_versions[group]
        return self._with_versions[id]

    def documents(self, id: str) -> list[Document]:
        """The documents of a work, as amended."""
        records = map(self._facts.record, self.members(id))
        return [record for record in records if isinstance(record, Document)]

    def identifiers(self, id: str) -> set[str]:
        """All the identifiers of a group, in normal form."""
        return {each for member in self.members(id) for each in self._identifiers.get(member, ())}

    def is_nobody(self, source: str) -> bool:
        """Whether a source is only "Anonymous" or the like, and is known by nothing else."""
        return all(map(self._is_placeholder, self.members(source))) and not self.identifiers(source)

    def _is_placeholder(self, id: str) -> bool:
        source = self._facts.record(id)
        if not isinstance(source, Source) or source.kind in ("ai", "system") or source.handle:
            return False
        # A short id, such as "nr", is more often somebody's initials.
        return is_nobody(source.name) if source.name else len(id) > 3 and says_absent(id)

    def documents_with(self, identifier: str) -> Sequence[str]:
        return self._holders.get(identifier, ())

    def notices(self, document: str) -> list[Notice]:
        """The notices that name a work by an identifier: proposed and retracted ones too."""
        identifiers = self.identifiers(document) if self._notices else ()
        found = {n.id: n for each in identifiers for n in self._notices.get(each, ())}
        return [found[id] for id in sorted(found)]

    def notices_with_title_of(self, document: str) -> list[Notice]:
        """The notices that have a work's title, whoever its authors are."""
        copies = self.documents(document) if self._notices_by_title else ()
        titles = (title for each in copies for title in titles_of(each))
        found = {n.id: n for title in titles for n in self._notices_by_title.get(title, ())}
        return [found[id] for id in sorted(found)]

    def is_secondary(self, document: str) -> bool:
        """Whether a work is a review, a news story or the like, by any of its documents."""
        if document not in self._is_secondary:
            copies = self.documents(document)
            self._is_secondary[document] = any(says_secondary(d.kind, d.title) for d in copies)
        return self._is_secondary[document]

    def cited_identifiers(self, document: str) -> set[str]:
        """What the documents of a work list in `cites`."""
        return normal_identifiers(
            cited for each in self.documents(document) for cited in each.cites
        )
