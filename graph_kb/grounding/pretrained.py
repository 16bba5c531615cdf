"""Loads pretrained models and runs them in batches. Only this module uses the extra `nli`."""

import threading
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.errors import InputError

_BATCH = 16
_MAX_TOKENS = 512


class Pretrained:
    """A tokenizer and a network from Hugging Face or a folder. None of their own code is run.

    `architecture` names the class of Transformers that loads the network. `check` may refuse its
    configuration, before the weights are fetched.
    """

    def __init__(
        self, name: str, architecture: str, check: Callable[[Any], object] | None = None
    ) -> None:
        try:
            self._torch = import_module("torch")
            transformers = import_module("transformers")
        except ImportError:
            raise InputError(
                "Language models need the extra `nli`: pip install 'graph-kb[nli]'."
            ) from None
        transformers.logging.disable_progress_bar()
        try:
            self.config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            if check:
                check(self.config)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            )
            network = getattr(transformers, architecture).from_pretrained(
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
        self._network = network.eval()
        self._max_tokens = min(self._tokenizer.model_max_length, _MAX_TOKENS)
        # A fast tokenizer refuses to be used by two threads at once.
        self._lock = threading.Lock()

    def run(
        self, inputs: Sequence[tuple[str, ...]], read: Callable[[Any, Any], Any]
    ) -> Iterator[tuple[int, list[float]]]:
        """Yield each input's index, and its row of `read(output, attention_mask)`.

        An input too long for the model is left out, because the part that would be cut off might
        reverse its meaning.
        """
        with self._lock:
            encoded = [self._tokenizer(*texts, verbose=False) for texts in inputs]
        lengths = [len(tokens["input_ids"]) for tokens in encoded]
        fitting = (index for index, length in enumerate(lengths) if length <= self._max_tokens)
        # Inputs of like length need the least padding.
        order = sorted(fitting, key=lengths.__getitem__)
        for start in range(0, len(order), _BATCH):
            stop_if_asked()
            batch = order[start : start + _BATCH]
            with self._lock, self._torch.inference_mode():
                padded = self._tokenizer.pad([encoded[n] for n in batch], return_tensors="pt")
                rows = read(self._network(**padded), padded["attention_mask"]).tolist()
            yield from zip(batch, rows, strict=True)
