"""Runs the two models that compare claims by their meaning, and remembers their answers."""

from array import array
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

from graph_kb.grounding.embedding import DEFAULT_EMBEDDINGS, EmbeddingModel, MeanOfTokens
from graph_kb.grounding.entailment import DEFAULT_MODEL, EntailmentModel, load_model

# How many go to a model in one call. A request that is stopped loses no more work than this.
_STEP = 64
_MOST_VECTORS = 50_000
_MOST_JUDGEMENTS = 500_000

_Input = TypeVar("_Input", bound=Hashable)
_Output = TypeVar("_Output")


class ClaimComparer:
    """The models with which `suggestions` compares claims by meaning. They need the extra `nli`.

    Each is a name on Hugging Face, a folder or a loaded model. Use one comparer for many calls: it
    remembers the models' answers, so that only new claims cost time.
    """

    def __init__(
        self,
        model: str | Path | EntailmentModel | None = None,
        embeddings: str | Path | EmbeddingModel | None = None,
    ) -> None:
        model, embeddings = model or DEFAULT_MODEL, embeddings or DEFAULT_EMBEDDINGS
        judge = load_model(model) if isinstance(model, str | Path) else model
        encoder = MeanOfTokens(embeddings) if isinstance(embeddings, str | Path) else embeddings
        self.name = judge.name
        self.judge = _Remembered(judge.judge, _MOST_JUDGEMENTS)
        self._embed: _Remembered[str, Sequence[float]] = _Remembered(
            lambda texts: [array("f", vector) for vector in encoder.embed(texts)], _MOST_VECTORS
        )
        self.nearest = lru_cache(maxsize=4)(self._nearest)

    def _nearest(
        self, texts: tuple[str, ...], rows: int, count: int, least: float
    ) -> list[tuple[float, int, int]]:
        # NumPy is slow to import, and most commands never need it.
        from graph_kb.algorithms.nearest import nearest_pairs

        by_length = sorted(texts, key=len)
        vectors = dict(zip(by_length, self._embed(by_length), strict=True))
        return nearest_pairs([vectors[text] for text in texts], rows, count, least)


class _Remembered(Generic[_Input, _Output]):
    """A function of many inputs that works out each only once. It forgets all when it is full."""

    def __init__(self, work: Callable[[Sequence[_Input]], Sequence[_Output]], most: int) -> None:
        self._work, self._most = work, most
        self._known: dict[_Input, _Output] = {}

    def __call__(self, inputs: Sequence[_Input]) -> list[_Output]:
        if len(self._known) > self._most:
            self._known = {}
        # Another thread may replace the dictionary meanwhile.
        known = self._known
        new = [each for each in dict.fromkeys(inputs) if each not in known]
        for start in range(0, len(new), _STEP):
            step = new[start : start + _STEP]
            known.update(zip(step, self._work(step), strict=True))
        return [known[each] for each in inputs]
