"""Sets of items that are linked by what they share. Items and links are only ever added.

Keys and numbers are kept as short hashes. A collision links two items that need not be linked, and
never hides a link.
"""

from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from graph_kb.control.cancellation import stop_if_asked

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

_BYTES_OF_A_KEY = 150
# An indexed number has the place of its list in its low bits.
_PLACES = 2**24 - 1


class Key(NamedTuple):
    """Links the items that have it. If it has a `side`, they are linked once both sides occur."""

    value: Hashable
    side: bool | None = None


class Numbers(NamedTuple):
    """Distinct 64-bit hashes. Two such lists link their items if either has `enough` in common."""

    values: Sequence[int]
    enough: float

    def digest(self) -> bytes:
        return sha256(array("Q", self.values).tobytes() + repr(self.enough).encode()).digest()


Link: TypeAlias = Key | Numbers


def offering(*value: Hashable) -> Key:
    """A key that links an item to those that are `seeking` the value."""
    return Key(value, True)


def seeking(*value: Hashable) -> Key:
    return Key(value, False)


class LinkedSets:
    """Items, in sets between which there is no link."""

    def __init__(self) -> None:
        self._sets: dict[str, list[str]] = {}
        self._holders: dict[int | bytes, str] = {}
        self._sides: dict[bool, dict[int, list[str]]] = {True: {}, False: {}}
        self._keys_with_a_side = 0
        self._lists: list[tuple[str, float]] = []
        self._numbers: NDArray[numpy.uint64] | None = None

    @property
    def size(self) -> int:
        """Roughly the bytes that it takes."""
        keys = len(self._sets) + len(self._holders) + self._keys_with_a_side
        return _BYTES_OF_A_KEY * keys + (0 if self._numbers is None else self._numbers.nbytes)

    def set_of(self, item: str) -> Sequence[str]:
        """The items in this one's set. The first stays first until the set is joined to another."""
        return self._sets.get(item) or [item]

    def add(self, links: Iterable[tuple[str, Link]]) -> None:
        """Give each of these items a link."""
        lists = []
        for item, link in links:
            if isinstance(link, Key):
                self._add_key(item, link)
            elif link.values and self._is_first(item, link.digest()):
                lists.append((item, link))
        for one, other in self._overlapping(lists) if lists else ():
            self._join(one, other)

    def _add_key(self, item: str, key: Key) -> None:
        value = hash(key.value)
        if key.side is None:
            self._is_first(item, value)
            return
        own = self._sides[key.side].setdefault(value, [])
        own.append(item)
        self._keys_with_a_side += 1
        if theirs := self._sides[not key.side].get(value):
            for other in (*own, *theirs):
                self._join(item, other)
            del own[1:], theirs[1:]

    def _is_first(self, item: str, value: int | bytes) -> bool:
        """Whether no item had this value before. If one had, the two are joined."""
        if value in self._holders:
            self._join(self._holders[value], item)
            return False
        self._holders[value] = item
        return True

    def _join(self, one: str, other: str) -> None:
        larger, smaller = self._sets.setdefault(one, [one]), self._sets.setdefault(other, [other])
        if len(larger) < len(smaller):
            larger, smaller = smaller, larger
        if larger is not smaller:
            larger += smaller
            self._sets.update(dict.fromkeys(smaller, larger))

    def _overlapping(self, lists: Sequence[tuple[str, Numbers]]) -> Iterator[tuple[str, str]]:
        """Indexes these lists, and yields the items that they link."""
        # Imported here, since it takes longer to import than a small write takes.
        import numpy

        places, first = numpy.uint64(_PLACES), len(self._lists)
        self._lists += [(item, numbers.enough) for item, numbers in lists]
        hashes = [numpy.asarray(numbers.values, numpy.uint64) & ~places for _, numbers in lists]
        index = numpy.concatenate([own | numpy.uint64(n) for n, own in enumerate(hashes, first)])
        index.sort()
        if self._numbers is not None:
            index = numpy.insert(self._numbers, self._numbers.searchsorted(index), index)
        self._numbers = index
        for (item, numbers), own in zip(lists, hashes, strict=True):
            stop_if_asked()
            starts = index.searchsorted(own)
            lengths = index.searchsorted(own | places, "right") - starts
            skipped = numpy.repeat(starts - (lengths.cumsum() - lengths), lengths)
            holders = index[skipped + numpy.arange(len(skipped))] & places
            found, shared = numpy.unique(holders, return_counts=True)
            for place, count in zip(found.tolist(), shared.tolist(), strict=True):
                other, enough = self._lists[place]
                if count >= min(numbers.enough, enough):
                    yield item, other
