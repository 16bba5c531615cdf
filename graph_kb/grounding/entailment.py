"""Loads a model that judges whether one text follows from another. It is never a source."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.errors import InputError

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
_BATCH = 16
_MAX_TOKENS = 512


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
    name = str(name_or_folder)
    try:
        import_module("torch")
        transformers = import_module("transformers")
    except ImportError:
        raise InputError(
            "The entailment check needs the extra `nli`: pip install 'graph-kb[nli]'."
        ) from None
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        labels = read_labels(name, config.id2label)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        network = transformers.AutoModelForSequenceClassification.from_pretrained(
            name, trust_remote_code=False, use_safetensors=True, dtype="float32"
        )
    except InputError:
        raise
    # The hub, the tokenizer and the weights' reader each raise errors of their own.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The model {name!r} cannot be loaded ({cause}). Give the name of a model on "
            "Hugging Face, or a folder with its config, tokenizer and safetensors weights."
        ) from error
    return _CrossEncoder(name, tokenizer, network.eval(), labels)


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
    def __init__(self, name: str, tokenizer: Any, network: Any, labels: list[Entailment]) -> None:
        self.name = name
        self._tokenizer = tokenizer
        self._network = network
        self._labels = labels
        self._max_tokens = min(tokenizer.model_max_length, _MAX_TOKENS)
        # A fast tokenizer refuses to be used by two threads at once.
        self._lock = threading.Lock()

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Judge each (premise, hypothesis) pair.

        A pair too long for the model is neutral, with score 0, because the part that would be cut
        off might reverse its meaning.
        """
        judged = dict.fromkeys(pairs, Judgement(Entailment.NEUTRAL, 0.0))
        with self._lock, import_module("torch").inference_mode():
            encoded = {pair: self._tokenizer(*pair, verbose=False) for pair in judged}
            lengths = {pair: len(tokens["input_ids"]) for pair, tokens in encoded.items()}
            # Pairs of like length need the least padding.
            fitting = sorted(
                (p for p in judged if lengths[p] <= self._max_tokens), key=lengths.__getitem__
            )
            for start in range(0, len(fitting), _BATCH):
                stop_if_asked()
                batch = fitting[start : start + _BATCH]
                inputs = self._tokenizer.pad([encoded[p] for p in batch], return_tensors="pt")
                rows = self._network(**inputs).logits.softmax(dim=-1).tolist()
                for pair, row in zip(batch, rows, strict=True):
                    judged[pair] = Judgement(self._labels[row.index(max(row))], round(max(row), 4))
        return [judged[pair] for pair in pairs]
