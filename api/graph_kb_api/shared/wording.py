"""Words that several interfaces share. A claim's counts are worded by `count_wording`."""

from datetime import datetime

from graph_kb.presentation.count_wording import counted as plural
from graph_kb.presentation.labels import words

__all__ = ["NO_GRAPHVIZ", "STANCE_WORDS", "day", "plural", "words"]

STANCE_WORDS = {"supports": "for", "refutes": "against", "neutral": "neutral"}

NO_GRAPHVIZ = (
    "Drawings of provenance and clusters need pygraphviz, which is not installed. Install a C "
    "compiler and Graphviz with its headers, then run “pip install pygraphviz”."
)


def day(time: datetime) -> str:
    return time.date().isoformat()
