"""Finds each vector's nearest neighbours by cosine."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from graph_kb.control.cancellation import stop_if_asked

# The rows that are compared with all others at once. It bounds the memory.
_BLOCK = 256


def nearest_pairs(
    vectors: Sequence[Sequence[float]], rows: int, count: int, least: float
) -> list[tuple[float, int, int]]:
    """Pair each of the first `rows` vectors with its `count` nearest, if the cosine is `least`.

    Each pair is given once, as its cosine and its two indexes in order, and the nearest come first.
    """
    if len(vectors) < 2:
        return []
    matrix = np.array(vectors, dtype=np.float32)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-12)
    cosines = {
        (min(row, other), max(row, other)): cosine
        for row, other, cosine in _nearest(matrix, rows, min(count, len(matrix) - 1))
        if cosine >= least
    }
    return [(cosines[pair], *pair) for pair in sorted(cosines, key=lambda p: (-cosines[p], p))]


def _nearest(
    matrix: NDArray[np.float32], rows: int, count: int
) -> Iterator[tuple[int, int, float]]:
    for start in range(0, rows, _BLOCK):
        stop_if_asked()
        for row, cosines in enumerate(matrix[start : min(start + _BLOCK, rows)] @ matrix.T, start):
            cosines[row] = -np.inf
            for other in np.argpartition(cosines, -count)[-count:]:
                yield row, int(other), float(cosines[other])
