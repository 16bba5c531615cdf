"""Short names for reports, such as a figure has room for."""

import re

from graph_kb.analysis.details import is_wordless, mention, name_of
from graph_kb.counting.evidence import EvidenceResolver, Reading
from graph_kb.counting.facts import Facts
from graph_kb.model.content import Source
from graph_kb.model.records import Record
from graph_kb.model.source_order import in_source_order, source_places
from graph_kb.presentation.labels import is_hashed, label_of, without_prefix
from graph_kb.text.phrases import LABEL_LENGTH, clipped

_OTHERS = " et al."
_LEADING_KEY = re.compile(r"([^\W\d][^:]{1,38}\d{4}[a-z]?): ")


def sources_in_order(facts: Facts, reading: Reading) -> list[Source]:
    names = {id: label_of(facts.record(id)) for id in reading.sources}
    return [facts.get(id, Source) for id in in_source_order(names, _naming_sources(reading))]


def _naming_sources(reading: Reading) -> list[Record]:
    """The records that may hold the order of a report's authors, the deciding one first."""
    return [*(reversed(reading.work.versions) if reading.work else ()), reading.record]


def short_name(resolver: EvidenceResolver, evidence: str) -> str:
    """A key such as Okafor2021; else its authors, its title or its first words, and year.

    Without a stored order, "et al." might credit the wrong author, so it is not used.
    """
    facts, reading = resolver.facts, resolver.lineage(evidence).reading
    date = resolver.stated_date(reading)
    record = facts.record(reading.record.document or evidence)
    own_id = without_prefix(record.id)
    if own_id[0].isupper() and not is_hashed(own_id) and date and str(date.year) in own_id:
        name = own_id
    elif (
        date and (key := _LEADING_KEY.match(reading.record.text or "")) and str(date.year) in key[1]
    ):
        name = key[1]
    elif 0 < len(surnames := _surnames(facts, reading)) <= 2:
        name = " & ".join(surnames)
    elif source_places(reading.sources, _naming_sources(reading)):
        name = clipped(surnames[0], LABEL_LENGTH - len(_OTHERS)) + _OTHERS
    else:
        name = name_of(facts, record.id if getattr(record, "title", None) else evidence)
    name = clipped(name)
    return f"{name} {date.year}" if date and str(date.year) not in name else name


def name_in_a_reason(resolver: EvidenceResolver, evidence: str) -> str:
    """What a reason calls a piece of evidence: its key, a paper's authors, or its words."""
    reading = resolver.lineage(evidence).reading
    is_paper = reading.work and reading.sources and resolver.stated_date(reading)
    if key := _LEADING_KEY.match(reading.record.text or ""):
        return key[1]
    if is_paper or is_wordless(reading.record):
        return short_name(resolver, evidence)
    return mention(resolver.facts, evidence)


def _surnames(facts: Facts, reading: Reading) -> list[str]:
    """The surnames of a report's authors in order. One that a sheet repeats is given once."""
    sources = sources_in_order(facts, reading)
    versions = reading.work.versions if reading.work else ()
    authors = {id for version in versions for id in version.sources}
    known = {_surname(each).casefold() for each in sources if each.id in authors}
    return [
        _surname(each)
        for each in sources
        if each.id in authors or _surname(each).casefold() not in known
    ]


def _surname(source: Source) -> str:
    return source.family or label_of(source)
