"""Reads a curator's decisions from the table of likenesses."""

from collections.abc import Mapping
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from graph_kb.files.decision_sheet import DecisionSheet
from graph_kb.model.findings import excerpt
from graph_kb.model.policy import LikenessKind
from graph_kb.presentation.cells import unguarded
from graph_kb.writing.settling import Settlement

_DECISIONS = {"same": True, "distinct": False, "different": False}


def _settlement(cells: Mapping[str, str]) -> Settlement | None:
    decision, kind = cells["decision"].casefold(), cells["kind"].casefold()
    if not decision:
        return None
    if decision not in _DECISIONS:
        raise ValueError(f"{excerpt(decision)} is no decision; write same, distinct, or nothing.")
    if kind not in list(LikenessKind) or not (cells["one_id"] and cells["other_id"]):
        raise ValueError("Its kind or one of its ids was changed; put it back as it was written.")
    one, other = unguarded(cells["one_id"]), unguarded(cells["other_id"])
    same, note, group = _DECISIONS[decision], cells["note"] or None, cells["group"] or None
    return Settlement(LikenessKind(kind), one, other, same, note, _rest(cells), group)


def _rest(cells: Mapping[str, str]) -> list[str]:
    if not (cells["more_ids"] or cells["group"]):
        return []
    with suppress(ValidationError):
        if cells["group"]:
            return TypeAdapter(list[str]).validate_json(cells["more_ids"])
    raise ValueError(
        "Its group or its more_ids was changed, or was too long for a workbook's cell; "
        "put it back as it was written, or use a CSV file."
    )


read_sheet = DecisionSheet(
    ("decision", "kind", "one_id", "other_id"),
    _settlement,
    "likenesses --csv",
    "write `same` or `distinct` in that column",
    ("more_ids", "group"),
).read
