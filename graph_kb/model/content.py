"""The records that hold content: who said what, where, and about which claim."""

import dataclasses
import hashlib
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, cast, dataclass_transform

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
# What an export adds, or gives another id: there, the record's own id follows this prefix.
EXPORTED_PREFIX = "exported:"

SourceKind: TypeAlias = Literal["person", "organization", "publication", "system", "ai"]
Tier: TypeAlias = Literal["standard", "system_of_record"]
Stance: TypeAlias = Literal["supports", "refutes", "neutral"]
NoticeKind: TypeAlias = Literal["retraction", "concern", "correction", "reinstatement"]

_T = TypeVar("_T")


def about(description: str, *, default: Any = dataclasses.MISSING, amendable: bool = False) -> Any:
    """Declares a field that users write. GraphQL and the JSON Schema are made from this."""
    metadata = {"description": description, "amendable": amendable}
    return dataclasses.field(default=default, metadata=metadata)


@dataclass_transform(
    frozen_default=True, kw_only_default=True, field_specifiers=(dataclasses.field, about)
)
def validated(cls: type[_T]) -> type[_T]:
    """An immutable pydantic dataclass. Slots keep a million records within memory."""
    config = pydantic.ConfigDict(extra="forbid", defer_build=True)
    make = pydantic.dataclasses.dataclass(frozen=True, slots=True, kw_only=True, config=config)
    return cast(type[_T], make(cls))


def stable_id(prefix: str, *parts: str) -> str:
    """A digest of its parts. It confirms a guess at them, so no record's id is made from text."""
    return prefix + hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


@validated
class Source:
    """Who said or observed something.

    `handle` is a digest by which an import finds it again, where no name tells who it is.
    """

    type: Literal["source"] = "source"
    id: Id
    name: Label | None = about("Its name.", default=None, amendable=True)
    kind: SourceKind = about("What it is; a person by default.", default="person")
    tier: Tier = about(
        "Whether it is a system of record, which takes a curator.", default="standard"
    )
    attributes: Attributes = dataclasses.field(default_factory=dict)
    identifiers: Labels = about(
        "Such as an ORCID. Sources that share one are one origin.", default=(), amendable=True
    )
    family: Label | None = about("A person's family name.", default=None, amendable=True)
    given: Label | None = about("A person's given names or initials.", default=None, amendable=True)
    handle: Label | None = None


@validated
class Extractor:
    """The tool that took a document's text out of its file."""

    name: Label = about("Its name.")
    version: Label = about("Its version.")


@validated
class Unit:
    """A page, slide, sheet or message: a span of a document's text."""

    kind: Label = about("Such as `page` or `message`.")
    label: Label = about("Such as a page's number.")
    start: Offset = about("Its first code point.")
    end: Offset = about("The code point after its last.")
    sources: Ids = about("Who speaks in it.", default=())
    time: Time | None = about("When a message was sent.", default=None)

    def __post_init__(self) -> None:
        if self.end < self.start:
            raise ValueError("ends before it starts; check `start` and `end`")

    @property
    def reference(self) -> str:
        """As a citation would give it: "p. 4", "slide 2"."""
        return f"{'p.' if self.kind == 'page' else self.kind} {self.label}"


FEED_EXTRACTOR = "feedparser"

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
    title: Label | None = about("Its title.", default=None, amendable=True)
    uri: Label | None = about("Where it can be found.", default=None, amendable=True)
    text: FullText | None = about(
        "The text that quotes are checked against.", default=None, amendable=True
    )
    kind: Label | None = about("Free text, such as `paper`.", default=None, amendable=True)
    sources: Ids = about("Who it is from.", default=(), amendable=True)
    context: Label | None = about(
        "Records with one context are one origin.", default=None, amendable=True
    )
    published_at: Time | None = about("When it appeared.", default=None, amendable=True)
    replaces: Id | None = about("The version before. Needs `text`.", default=None)
    fingerprint: Label | None = about("The hash of its file.", default=None)
    extractor: Extractor | None = about("What read its file.", default=None)
    units: Units = about("Its pages, slides or messages.", default=(), amendable=True)
    attributes: Attributes = dataclasses.field(default_factory=dict)
    identifiers: Labels = about(
        "Its DOI, PMID, PMCID, arXiv id or address.", default=(), amendable=True
    )
    studies: Labels = about("The trials or cohorts that it reports on.", default=(), amendable=True)
    cites: Labels = about(
        "The identifiers in its references or its links.", default=(), amendable=True
    )
    rests_on: Ids = about(
        "The people, bodies or outlets from whom it has the story. For its own reporting, its own "
        "sources.",
        default=(),
        amendable=True,
    )
    turn_of: Id | None = about(
        "The conversation in which its `sources` say its text, after the turns written before it.",
        default=None,
    )
    handle: Label | None = None
    length: Offset | None = None

    def __post_init__(self) -> None:
        if self.turn_of and (self.replaces or self.units or not self.sources):
            raise ValueError(
                "a turn has its speaker in `sources`, and neither `units` nor `replaces`; "
                "give it just those"
            )
        if self.replaces and self.text is None:
            raise ValueError("a document that `replaces` another needs its `text`; add it")

    @property
    def unit_sources(self) -> Sequence[str]:
        """Everyone who speaks in one of its units."""
        return sources_of_units(self.units)

    @property
    def is_feed_entry(self) -> bool:
        """Whether its text is from a feed, and so may be only a summary of its page."""
        # An amendment that supplies a text names its extractor in an attribute.
        name = self.extractor.name if self.extractor else self.attributes.get("extractor")
        return str(name).partition(" ")[0] == FEED_EXTRACTOR


@validated
class Producer:
    """The tool that wrote a record down. It has no bearing on independence."""

    component: Label = about("The tool.")
    method: Label | None = about("How it was used.", default=None)


@validated
class Method:
    """The name and version of the algorithm behind a derivation."""

    name: AlgorithmPart = about("Its name.")
    version: AlgorithmPart = about("Its version.")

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

    algorithm: Method = about("How it was computed.")
    parents: Ids = about("Evidence.", default=())
    premises: Ids = about("Claims, each coherent and not closed.", default=())


@validated
class Evidence:
    """A quote, an observation, or something derived from other evidence."""

    type: Literal["evidence"] = "evidence"
    id: Id
    quote: Passage | None = about("The document's own words.", default=None)
    text: Passage | None = about("A description or a value.", default=None)
    document: Id | None = about("The document that it is taken from.", default=None)
    start: Offset | None = about(
        "The quote's first code point. Found for you if left out.", default=None
    )
    end: Offset | None = about("The code point after the quote's last.", default=None)
    sources: Ids = about("Who said or observed it.", default=(), amendable=True)
    context: Label | None = about(
        "Records with one context are one origin.", default=None, amendable=True
    )
    subject: Label | None = about(
        "What it is about. Its children must name the same.", default=None
    )
    observed_at: Time | None = about("When it was observed.", default=None)
    producer: Producer | None = about("The tool that wrote it down.", default=None)
    correlation_id: Label | None = about("The run that emitted it.", default=None)
    derivation: Derivation | None = about("What it was computed from.", default=None)
    attributes: Attributes = dataclasses.field(default_factory=dict)
    studies: Labels = about("The trials or cohorts that it reports on.", default=(), amendable=True)
    kind: Label | None = about(
        "What kind of report it is, such as `news`, where it has no document to say so.",
        default=None,
        amendable=True,
    )
    rests_on: Ids = about(
        "The people, bodies or outlets from whom it has the story. For its own reporting, its own "
        "sources.",
        default=(),
        amendable=True,
    )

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
    text: Passage = about("The statement.")
    kind: Label | None = about("One of the policy's kinds.", default=None)
    confidence: Fraction | None = about("From 0 to 1. It decides nothing.", default=None)
    subject: Label | None = about("The subject of a typed claim.", default=None)
    predicate: Label | None = about("The predicate of a typed claim.", default=None)
    object: Label | None = about("The object of a typed claim.", default=None)
    negated: Flag = about("Whether a typed claim denies its triple.", default=False)
    valid_from: Time | None = about("From when it is said to hold.", default=None)
    valid_to: Time | None = about("Until when it is said to hold.", default=None)
    attributes: Attributes = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.valid_from and self.valid_to and self.valid_to < self.valid_from:
            raise ValueError("`valid_to` is before `valid_from`; swap them")


@validated
class Citation:
    """What one piece of evidence says about one claim."""

    type: Literal["citation"] = "citation"
    id: Id = ""
    evidence: Id = about("The evidence.")
    claim: Id = about("The claim.")
    stance: Stance = about("Which side it takes.")
    strength: Fraction = about("From 0 to 1; 1 by default.", default=1.0)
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
    citing: Id = about("The document with the bibliography.")
    cited: Id = about("The document that it names.")
    attributes: Attributes = dataclasses.field(default_factory=dict)
    dataset: Id | None = None

    def __post_init__(self) -> None:
        if not self.id:
            object.__setattr__(self, "id", stable_id("reference:", self.citing, self.cited))


@validated
class Notice:
    """A publisher's word on a work, which need not be stored. A `proposed` one awaits a curator.

    It names the work by `identifiers`, or else by its `title` and `authors`.
    """

    type: Literal["notice"] = "notice"
    id: Id
    identifiers: Labels = about("Those of the work, such as its DOI.", default=())
    kind: NoticeKind = about("What the publisher says. Only a retraction lowers a count.")
    issued_at: Time | None = about("The publisher's date.", default=None)
    reason: Passage | None = about("The publisher's reason.", default=None)
    uri: Label | None = about("Where the notice can be found.", default=None)
    proposed: Flag = about("Leave it for a curator to accept. A contributor must.", default=False)
    attributes: Attributes = dataclasses.field(default_factory=dict)
    title: Label | None = about("The work's title, in the place of `identifiers`.", default=None)
    authors: Labels = about("Beside a `title`: names, of which the work must have one.", default=())
    listed_as: Labels = about(
        "Beside a `title`: the work's identifiers. A work with any of those schemes is not meant.",
        default=(),
    )

    def __post_init__(self) -> None:
        if self.identifiers and (self.title or self.authors or self.listed_as):
            raise ValueError(
                "a notice names its work by `identifiers`, or by `title` and `authors`; "
                "keep one, or write two notices"
            )
        if not (self.identifiers or (self.title and self.authors)):
            raise ValueError(
                "a notice needs the `identifiers` of its work; add a DOI or a PMID, "
                "or else its `title` and `authors`"
            )


@validated
class Algorithm:
    """One version of a way to derive evidence. The engine makes it on first use."""

    type: Literal["algorithm"] = "algorithm"
    id: Id
    name: AlgorithmPart
    version: AlgorithmPart
    attributes: Attributes = dataclasses.field(default_factory=dict)
