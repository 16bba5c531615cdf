"""What the benchmarks that run language models share."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from graph_kb import load_model
from graph_kb.results import Entailment, EntailmentModel, Judgement


def read_lines(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


class Remembering:
    """Asks the model about each pair once, and can keep its answers in a file between runs."""

    def __init__(self, name: str, file: Path | None) -> None:
        self.name = name
        self._file = file
        self._model: EntailmentModel | None = None
        self._known = {
            (premise, hypothesis): Judgement(Entailment(label), value)
            for model, premise, hypothesis, label, value in (
                read_lines(file) if file and file.exists() else ()
            )
            if model == name
        }

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        if new := [pair for pair in pairs if pair not in self._known]:
            self._model = self._model or load_model(self.name)
            self._known.update(zip(new, judged := self._model.judge(new), strict=True))
            if self._file:
                with self._file.open("a", encoding="utf-8") as out:
                    for pair, each in zip(new, judged, strict=True):
                        print(json.dumps([self.name, *pair, each.label, each.score]), file=out)
        return [self._known[pair] for pair in pairs]
