"""Loads a model that gives texts of like meaning like vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from graph_kb.grounding.pretrained import Pretrained

DEFAULT_EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"


class EmbeddingModel(Protocol):
    """What a `ClaimComparer` needs of a model of sentence embeddings."""

    def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]]:
        """Return one vector for each text, in order. Only its direction matters."""


class MeanOfTokens:
    """A sentence encoder whose embedding is the mean of its tokens' vectors."""

    def __init__(self, name_or_folder: str | Path) -> None:
        self._model = Pretrained(str(name_or_folder), "AutoModel")

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """A text too long for the model gets zeros, so it is near to nothing."""
        vectors = dict(self._model.run([(text,) for text in texts], _sum_of_tokens))
        zeros = [0.0] * self._model.config.hidden_size
        return [vectors.get(index, zeros) for index in range(len(texts))]


def _sum_of_tokens(output: Any, mask: Any) -> Any:
    return (output.last_hidden_state * mask.unsqueeze(-1)).sum(dim=1)
