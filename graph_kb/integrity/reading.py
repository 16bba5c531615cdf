"""Reading a whole log while others may be writing to it."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from graph_kb.model.log import Revision
from graph_kb.store.protocol import Log, Store
from graph_kb.store.rows import DamagedError, chunks

_T = TypeVar("_T")


def newest(log: Log) -> int:
    return max(log.revision_numbers(), default=0)


def between_redactions(store: Store, read: Callable[[Sequence[int]], _T]) -> _T:
    """Read the present revisions. Only a redaction changes them; if one lands, read again."""
    while True:
        numbers = store.log.revision_numbers()
        result = read(numbers)
        last, now = max(numbers, default=0), newest(store.log)
        if now == last or store.view(now).count(["redact"]) <= store.view(last).count(["redact"]):
            return result


def headers(log: Log, numbers: Sequence[int]) -> Iterator[tuple[Revision, list[str]]]:
    """Each revision that can be read, in order, with the ids that it added."""
    for some in chunks(numbers, 200):
        try:
            revisions, manifests = log.revisions(some), log.manifests(some)
        except DamagedError:
            for number in some if len(some) > 1 else ():
                yield from headers(log, [number])
        else:
            yield from ((revisions[n], manifests[n]) for n in some if n in revisions)
