"""The records that hold content: who said what, where, and about which claim."""

import dataclasses
import hashlib
from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias, TypeVar, cast, dataclass_transform

import pydantic

from graph_kb.model.scalars import (
    AlgorithmPart,
    Attributes,
    Flag,
    Fraction,
    FullText,
    Id,
    Ids,
    Label,
    Labels,
    Offset,
    Passage,
    Time,
    checked_as,
)

ALGORITHM_PREFIX = "algorithm:"
AUTO_PREFIX = "auto:"

SourceKind: TypeAlias = Literal["person", "organization", "publication", "system", "ai"]
Tier: TypeAlias = Literal["standard", "system_of_record"]
Stance: TypeAlias = Literal["supports", "refutes", "neutral"]
NoticeKind: TypeAlias = Literal["retraction", "concern", "correction", "reinstatement"]

_T = TypeVar("_T")


@dataclass_transform(
    frozen_default=True, kw_only_default=True, field_specifiers=(dataclasses.field,)
)
def validated(cls: type[_T]) -> type[_T]:
    """An immutable pydantic dataclass. Slots keep a million records within memory."""
    config = pydantic.ConfigDict(extra="forbid", defer_build=True)
    make = pydantic.dataclasses.dataclass(frozen=True, slots=True, kw_only=True, config=config)
    return cast(type[_T], make(cls))


def stable_id(prefix: str, *parts: str) -> str:
    """An id that depends on its parts alone, and shows none of them."""
    return prefix + hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


@validated
class Source:
    """Who said or observed something.

    `handle` is a digest by which an import finds it again, where no name tells who it is.
    """

    type: Literal["source"] = "source"
    id: Id
    name: Label | None = None
    kind: SourceKind = "person"
    tier: Tier = "standard"
    attributes: Attributes = dataclasses.field(default_factory=dict)
    identifiers: Labels = ()
    family: Label | None = None
    given: Label | None = None
    handle: Label | None = None


@validated
class Extractor:
    """The tool that took a document's text out of its file."""

    name: Label
    version: Label


@validated
class Unit:
    """A page, slide, sheet or message: a span of a document's text."""

    kind: Label
    label: Label
    start: Offset
    end: Offset
    sources: Ids = ()

    def __post_init__(self) -> None:
        if self.end < self.start:
            raise ValueError("ends before it starts; check `start` and `end`")

    @property
    def reference(self) -> str:
        """As a citation would give it: "p. 4", "slide 2"."""
        return f"{'p.' if self.kind == 'page' else self.kind} {self.label}"


Units = Annotated[Sequence[Unit], checked_as(Annotated[tuple[Unit, ...], pydantic.FailFast()])]


def sources_of_units(units: Sequence[Unit]) -> list[str]:
    return sorted({source for unit in units for source in unit.sources})


@validated
class Document:
    """A paper, page, conversation or data set, or one version of it.

    An import finds it again by `handle`, a digest of its first description. Once it is redacted,
    only the `length` of its text is left to keep an import from storing it again.
    """

    type: Literal["document"] = "document"
    id: Id
    title: Label | None = None
    uri: Label | None = None
    text: FullText | None = None
    kind: Label | None = None
    sources: Ids = ()
    context: Label | None = None
    published_at: Time | None = None
    replaces: Id | None = None
    fingerprint: Label | None = None
    extractor: Extractor | None = None
    units: Units = ()
    attributes: Attributes = dataclasses.field(default_factory=dict)
    identifiers: Labels = ()
    studies: Labels = ()
    cites: Labels = ()
    handle: Label | None = None
    length: Offset | None = None

    def __post_init__(self) -> None:
        if self.replaces and self.text is None:
            raise ValueError("a document that `replaces` another needs its `text`; add it")

    @property
    def unit_sources(self) -> Sequence[str]:
        """Everyone who speaks in one of its units."""
        return sources_of_units(self.units)


@validated
class Producer:
    """The tool that wrote a record down. It has no bearing on independence."""

    component: Label
    method: Label | None = None


@validated
class Method:
    """The name and version of the algorithm behind a derivation."""

    name: AlgorithmPart
    version: AlgorithmPart

    def __post_init__(self) -> None:
        if "@" in self.version:
            raise ValueError("has `@` in its version, which would make its id ambiguous; remove it")

    @property
    def id(self) -> str:
        """The id of its algorithm's record."""
        return f"{ALGORITHM_PREFIX}{self.name}@{self.version}"


@validated
class Derivation:
    """The exact records that a piece of evidence was computed from."""

    algorithm: Method
    parents: Ids = ()
    premises: Ids = ()


@validated
class Evidence:
    """A quote, an observation, or something derived from other evidence."""

    type: Literal["evidence"] = "evidence"
    id: Id
    quote: Passage | None = None
    text: Passage | None = None
    document: Id | None = None
    start: Offset | None = None
    end: Offset | None = None
    sources: Ids = ()
    context: Label | None = None
    subject: Label | None = None
    observed_at: Time | None = None
    producer: Producer | None = None
    correlation_id: Label | None = None
    derivation: Derivation | None = None
    attributes: Attributes = dataclasses.field(default_factory=dict)
    studies: Labels = ()

    def __post_init__(self) -> None:
        if self.quote is None and self.text is None:
            raise ValueError("evidence needs a `quote` or a `text`; add one")
        if self.start is None and self.end is None:
            return
        if self.start is None or self.end is None or self.quote is None:
            raise ValueError("`start` and `end` locate a `quote`; give all three, or no offsets")
        if self.end < self.start:
            raise ValueError("`end` is before `start`; swap them")

    @property
    def parents(self) -> Sequence[str]:
        """The parents that it was written with. Amendments may add more."""
        return self.derivation.parents if self.derivation else ()

    @property
    def premises(self) -> Sequence[str]:
        """The claims that its derivation assumes."""
        return self.derivation.premises if self.derivation else ()

    @property
    def algorithm(self) -> str | None:
        """The id of the algorithm that derived it, if any."""
        return self.derivation.algorithm.id if self.derivation else None


@validated
class Claim:
    """A statement that evidence may support or refute. It is never stored as true."""

    type: Literal["claim"] = "claim"
    id: Id
    text: Passage
    kind: Label | None = None
    confidence: Fraction | None = None
    subject: Label | None = None
    predicate: Label | None = None
    object: Label | None = None
    negated: Flag = False
    valid_from: Time | None = None
    valid_to: Time | None = None
    attributes: Attributes = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.valid_from and self.valid_to and self.valid_to < self.valid_from:
            raise ValueError("`valid_to` is before `valid_from`; swap them")


@validated
class Citation:
    """What one piece of evidence says about one claim."""

    type: Literal["citation"] = "citation"
    id: Id = ""
    evidence: Id
    claim: Id
    stance: Stance
    strength: Fraction = 1.0
    attributes: Attributes = dataclasses.field(default_factory=dict)
    dataset: Id | None = None

    def __post_init__(self) -> None:
        if not self.id:
            made = stable_id("citation:", self.evidence, self.claim, self.stance)
            object.__setattr__(self, "id", made)


@validated
class Reference:
    """One document's bibliography names another. To cite is not to derive."""

    type: Literal["reference"] = "reference"
    id: Id = ""
    citing: Id
    cited: Id
    attributes: Attributes = dataclasses.field(default_factory=dict)
    dataset: Id | None = None

    def __post_init__(self) -> None:
        if not self.id:
            object.__setattr__(self, "id", stable_id("reference:", self.citing, self.cited))


@validated
class Notice:
    """A publisher's word on a work, which need not be stored. A `proposed` one awaits a curator."""

    type: Literal["notice"] = "notice"
    id: Id
    identifiers: Labels
    kind: NoticeKind
    issued_at: Time | None = None
    reason: Passage | None = None
    uri: Label | None = None
    proposed: Flag = False
    attributes: Attributes = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.identifiers:
            raise ValueError("a notice needs the `identifiers` of its work; add a DOI or a PMID")


@validated
class Algorithm:
    """One version of a way to derive evidence. The engine makes it on first use."""

    type: Literal["algorithm"] = "algorithm"
    id: Id
    name: AlgorithmPart
    version: AlgorithmPart
    attributes: Attributes = dataclasses.field(default_factory=dict)
