"""What a kind of likeness must define, and the rule of each kind."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from pkgutil import iter_modules
from typing import ClassVar, NamedTuple

from graph_kb.algorithms.linking import Key, Link
from graph_kb.counting import likeness
from graph_kb.counting.evidence import Reading
from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.model.content import stable_id
from graph_kb.model.policy import LikenessKind, Policy


class Match(NamedTuple):
    """Two records that are alike or, with `rest`, a group of which every two are."""

    kind: LikenessKind
    one: str
    other: str
    # For a copy: the share of the shorter text that is in the other. None if only a quote is.
    share: float | None = None
    # For a copy: the evidence whose quote is in the other text. For a retelling: the work that
    # is cited, as an id or an identifier, which may be `other`; or the outlet that `one` rests on.
    # For papers with a name in common: that author.
    through: str | None = None
    # For a study: its two names; or else the shared authors, which bear on the study count alone.
    names: Sequence[str] = ()
    authors: Sequence[str] = ()
    rest: Sequence[str] = ()

    @property
    def members(self) -> tuple[str, ...]:
        return self.one, self.other, *self.rest


class Matches(NamedTuple):
    """Each of `ones` is like each of `others` but itself. The next four fields are a `Match`'s."""

    kind: LikenessKind
    ones: Collection[str]
    others: Collection[str]
    share: float | None = None
    through: str | None = None
    names: Sequence[str] = ()
    authors: Sequence[str] = ()
    # Instead, the records tie them already. They are no likeness, and may be in one group.
    are_tied: bool = False

    def pair(self, one: str, other: str) -> Match:
        return Match(self.kind, one, other, self.share, self.through, self.names, self.authors)

    def group(self, members: Sequence[str]) -> Match:
        """The match of a group that shares what these share."""
        one, other, *rest = members
        through = _shared_through(self)
        return Match(self.kind, one, other, None, through, self.names, self.authors, tuple(rest))


def _shared_through(match: Match | Matches) -> str | None:
    """A quote is one record's own, so it does not tell one group of copies from another."""
    return None if rule_of(match.kind).shares_wording else match.through


def group_key(match: Match | Matches) -> str:
    """Names the thing that is shared. A ruling on a group stores it, so it must never change."""
    shared = "authors" if match.authors else _shared_through(match) or ""
    return _digest(match.kind, shared, *sorted(match.names))


@lru_cache(maxsize=1_000)
def _digest(kind: str, *shared: str) -> str:
    return f"{kind}-{stable_id('', *shared)[:12]}"


class Candidates(NamedTuple):
    """The records under one claim that are compared."""

    # The sources and documents, each by the id of its group in `Identities`.
    groups: Collection[str]
    # Those groups that hold a document.
    works: Collection[str]
    readings: Sequence[Reading] = ()


class LikenessRule(ABC):
    """One kind of likeness: how it is found, settled and worded."""

    kind: ClassVar[LikenessKind]
    # Its name in a heading, and a curator's two answers: they are one origin, or are not.
    title: ClassVar[str]
    answers: ClassVar[tuple[str, str]]
    # The type of record that `same` merges. Any other pair it ties, and nothing else with them.
    merges: ClassVar[str | None] = None
    # Whether the two are shown with the longest passage that they share.
    shares_wording: ClassVar[bool] = False
    # Whether the reason reads the same both ways, so that a pair is put in order of id.
    is_unordered: ClassVar[bool] = False
    # Whether a report lists the pairs that change no count. If not, it gives their number.
    is_always_listed: ClassVar[bool] = True
    # Whether a source or work that is like no other stays so when some evidence is left out.
    is_pairwise: ClassVar[bool] = False

    def __init__(self, facts: Facts, identities: Identities) -> None:
        self.facts, self.identities = facts, identities

    @abstractmethod
    def matches(self, among: Candidates) -> Iterator[Matches]:
        """The alike records, in any order. A pair may be given more than once."""

    def links(self, among: Candidates) -> Iterator[Link]:
        """For one piece of evidence: what links it to each that it could be like, or help to match.

        A write counts again only the records that are linked to its own. This default links all.
        """
        yield Key(self.kind)

    @staticmethod
    @abstractmethod
    def reason(facts: Facts, match: Match, one: str, other: str) -> str:
        """A sentence that says what matched. `one` and `other` are the records' quoted labels."""

    @staticmethod
    @abstractmethod
    def shared_by_group(facts: Facts, match: Match) -> str:
        """The end of a sentence that starts by naming a group's members."""

    @staticmethod
    @abstractmethod
    def method(policy: Policy) -> str:
        """The end of a report's sentence "We also treated as dependent those with …"."""

    @classmethod
    def line_label(cls, labels: Sequence[str]) -> str:
        """What reports that are joined by a pair with these labels share, in a few words."""
        return cls.title.lower()


@cache
def rule_of(kind: LikenessKind) -> type[LikenessRule]:
    """The class that defines a kind of likeness."""
    for module in iter_modules(likeness.__path__):
        import_module(f"{likeness.__name__}.{module.name}")
    return {rule.kind: rule for rule in LikenessRule.__subclasses__()}[kind]
