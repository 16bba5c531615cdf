"""A row as its records show it, so that old and new rows are compared in one form."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from graph_kb.counting.facts import Facts
from graph_kb.files.matching.sayings import is_stand_in
from graph_kb.model.content import Citation, Claim, Document, Evidence, Source
from graph_kb.model.findings import excerpt
from graph_kb.text.runs import plain_letters, words_of

_LONGEST_COMPARED = 2_000


@dataclass(frozen=True, eq=False)
class RowForm:
    """One form of a row. `document` is a first version, and `sources` include its authors.

    Folded, `words` is its quote, `origin` its sources and document, and `statement` its claim.
    """

    citation: Citation
    evidence: Evidence
    document: str | None
    sources: tuple[str, ...]
    words: str
    origin: str
    statement: str
    # The row in a few words, for a message.
    description: str

    @property
    def key(self) -> object:
        return self.citation.attributes.get("row")


def folded(text: str) -> str:
    """Text without case, accents or punctuation."""
    return " ".join(words_of(plain_letters(text[:_LONGEST_COMPARED])))


def label_of(facts: Facts, id: str) -> str:
    """What a sheet would call a source, a document or a claim."""
    record = facts.record(id)
    if isinstance(record, Document):
        return record.title or record.uri or id
    if isinstance(record, Source):
        return record.name or id
    return record.text if isinstance(record, Claim) else id


def row_forms(
    facts: Facts, citations: Iterable[Citation], authors: Mapping[str, Iterable[str]]
) -> list[RowForm]:
    """The rows behind these citations. `authors` are those that the data set gives a document."""
    forms = []
    for citation in citations:
        evidence = facts.entries[citation.evidence].record
        assert isinstance(evidence, Evidence)
        document = facts.versions(evidence.document)[0] if evidence.document else None
        sources = sorted({*evidence.sources, *authors.get(document or "", ())})
        names = sorted(folded(label_of(facts, id)) for id in sources)
        names += [folded(label_of(facts, document))] if document else []
        text = "" if is_stand_in(facts, evidence) else evidence.text or ""
        words = folded(f"{evidence.quote or ''} {text}")
        statement = folded(label_of(facts, citation.claim))
        by = "".join(f", {label_of(facts, id)}" for id in evidence.sources[:3])
        description = excerpt(evidence.quote or evidence.text or "") + by
        compared = words, " ".join(names), statement
        forms.append(RowForm(citation, evidence, document, tuple(sources), *compared, description))
    return forms
