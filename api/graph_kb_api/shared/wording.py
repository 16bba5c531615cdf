"""Words that several interfaces share. A claim's counts are worded by `count_wording`."""

from datetime import datetime

from graph_kb import KnowledgeBase, Snapshot
from graph_kb.model.verdict import Standing
from graph_kb.presentation.count_wording import OLDER_RULES, UPGRADE_HINT
from graph_kb.presentation.count_wording import counted as plural

__all__ = ["NO_GRAPHVIZ", "day", "older_rules_note", "plural", "words"]

_STANDINGS: dict[str, str] = {Standing.SHARED_ORIGIN: "echo", Standing.AI_OUTPUT: "AI output"}

NO_GRAPHVIZ = (
    "Drawings of provenance and clusters need pygraphviz, which is not installed. Install a C "
    "compiler and Graphviz with its headers, then run `pip install pygraphviz`."
)


def words(name: str) -> str:
    """A constant's name, as a person would say it."""
    return _STANDINGS.get(name) or name.lower().replace("_", " ")


def day(time: datetime) -> str:
    return time.date().isoformat()


def older_rules_note(kb: KnowledgeBase, snapshot: Snapshot) -> str | None:
    """What to tell the reader of a revision that was counted under older rules."""
    if not snapshot.needs_upgrade:
        return None
    return f"{OLDER_RULES} {UPGRADE_HINT}" if kb.needs_upgrade else OLDER_RULES
