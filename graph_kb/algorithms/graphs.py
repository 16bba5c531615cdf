"""Disjoint sets and graph walks that every write uses. None of them recurses.

networkx has equivalents, but importing it and building its graphs costs more than a small write.
"""

from collections.abc import Callable, Collection, Container, Hashable, Iterable, Iterator
from typing import Generic, TypeVar

_T = TypeVar("_T", bound=Hashable)


class Partition(Generic[_T]):
    """Disjoint sets. Anything never joined is in a set of its own."""

    def __init__(self) -> None:
        self._parent: dict[_T, _T] = {}

    def find(self, item: _T) -> _T:
        parent, root = self._parent, item
        while root in parent:
            root = parent[root]
        while item in parent:
            parent[item], item = root, parent[item]
        return root

    def join(self, one: _T, other: _T) -> None:
        one, other = self.find(one), self.find(other)
        if one != other:
            self._parent[other] = one

    def join_all(self, items: Iterable[_T]) -> None:
        first, *rest = items
        for item in rest:
            self.join(first, item)

    def groups(self, items: Iterable[_T] | None = None) -> list[list[_T]]:
        """Group these items by their set, keeping their order. The default is all joined items."""
        if items is None:
            items = dict.fromkeys([*self._parent, *self._parent.values()])
        grouped: dict[_T, list[_T]] = {}
        for item in items:
            grouped.setdefault(self.find(item), []).append(item)
        return list(grouped.values())


def ancestors_first(
    starts: Iterable[_T], parents: Callable[[_T], Iterable[_T]], known: Container[_T] = ()
) -> Iterator[_T]:
    """Yield the starts and their ancestors, each once and after its parents.

    Ids in `known` are neither yielded nor walked through.
    """
    seen: set[_T] = set()
    for start in starts:
        if start in seen or start in known:
            continue
        seen.add(start)
        stack = [(start, iter(parents(start)))]
        while stack:
            for parent in stack[-1][1]:
                if parent not in seen and parent not in known:
                    seen.add(parent)
                    stack.append((parent, iter(parents(parent))))
                    break
            else:
                yield stack.pop()[0]


def marks_above(
    starts: Collection[str], mark: Callable[[str], int], parents: Callable[[str], Iterable[str]]
) -> Iterator[tuple[str, int]]:
    """Yield the starts and their ancestors, each with a bit mask of the starts below it.

    `mark` gives a start's own bits, which its mask includes.
    """
    waiting: dict[str, int] = {}
    for id in reversed(list(ancestors_first(starts, parents))):
        marks = waiting.pop(id, 0) | (mark(id) if id in starts else 0)
        for parent in parents(id):
            waiting[parent] = waiting.get(parent, 0) | marks
        yield id, marks


def distances(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> dict[str, int]:
    """The fewest steps from any start to each id that can be reached, nearest first."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for id in queue:
        for neighbour in neighbours(id):
            if neighbour not in found:
                found[neighbour] = found[id] + 1
                queue.append(neighbour)
    return found
