"""Loads a model that judges whether one text follows from another. It is never a source."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, Protocol

from graph_kb.errors import InputError
from graph_kb.grounding.pretrained import Pretrained

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"


class Entailment(StrEnum):
    """What a premise says of a hypothesis."""

    ENTAILMENT = auto()
    NEUTRAL = auto()
    CONTRADICTION = auto()


@dataclass(frozen=True, slots=True)
class Judgement:
    """An entailment model's likeliest label for a pair of texts, and its probability."""

    label: Entailment
    score: float


class EntailmentModel(Protocol):
    """What `trace` needs of an entailment model. `load_model` returns one."""

    @property
    def name(self) -> str:
        """The model's name, which results record."""

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Return one judgement for each (premise, hypothesis) pair, in order."""


def load_model(name_or_folder: str | Path = DEFAULT_MODEL) -> EntailmentModel:
    """Load an entailment model from Hugging Face or a folder, without running any of its code."""
    return _CrossEncoder(str(name_or_folder))


def read_labels(name: str, id2label: dict[int, str]) -> list[Entailment]:
    """The label of each of a model's outputs. Models differ in their order."""
    labels = [id2label[index].lower() for index in sorted(id2label)]
    if sorted(labels) != sorted(Entailment):
        raise InputError(
            f"The model {name!r} has the labels {', '.join(labels[:5])}; choose one whose labels "
            "are entailment, neutral and contradiction."
        )
    return list(map(Entailment, labels))


class _CrossEncoder:
    def __init__(self, name: str) -> None:
        self.name = name
        self._model = Pretrained(
            name,
            "AutoModelForSequenceClassification",
            lambda config: read_labels(name, config.id2label),
        )
        self._labels = read_labels(name, self._model.config.id2label)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Judge each (premise, hypothesis) pair. One that is too long is neutral, with score 0."""
        judged = dict.fromkeys(pairs, Judgement(Entailment.NEUTRAL, 0.0))
        distinct = list(judged)
        for index, row in self._model.run(distinct, _probabilities):
            label = self._labels[row.index(max(row))]
            judged[distinct[index]] = Judgement(label, round(max(row), 4))
        return [judged[pair] for pair in pairs]


def _probabilities(output: Any, _mask: Any) -> Any:
    return output.logits.softmax(dim=-1)
