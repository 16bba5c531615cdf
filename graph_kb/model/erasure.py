"""Which fields a redaction erases, and which it keeps.

The two kinds are hashed apart, so this is part of the stored format: a released field never changes
sides. A field's type decides which it is.
"""

import dataclasses
from collections.abc import Mapping
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from graph_kb.model.content import Derivation, Extractor, Units
from graph_kb.model.records import ACTION_TYPES, RECORD_CLASSES, Record, parse_record, to_fields
from graph_kb.model.scalars import Flag, Fraction, Id, Ids, Offset, Time

REDACTED = "[redacted]"

# Ids hold the graph together. Nor is there free text in numbers and times, in a tool's name and
# version, or in units without their labels. A field of any other type is erased.
_KEPT_TYPES = (Id, Ids, Time, Offset, Flag, Fraction, Derivation, Extractor, Units, type(None))
# Text that the policy or the engine chooses. Nothing can redact an algorithm.
_KEPT_TEXT = {
    "claim": {"kind"},
    "policy": {"values"},
    "algorithm": {"attributes", "name", "version"},
}


def _is_kept(annotation: object) -> bool:
    if get_origin(annotation) in (Union, UnionType):
        return all(map(_is_kept, get_args(annotation)))
    return get_origin(annotation) is Literal or annotation in _KEPT_TYPES


FREE_TEXT_FIELDS: dict[str, frozenset[str]] = {
    name: frozenset(each.name for each in dataclasses.fields(cls) if not _is_kept(each.type))
    - _KEPT_TEXT.get(name, set())
    for name, cls in RECORD_CLASSES.items()
}


def split_free_text(fields: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A record's structure, which stays for good, and its free text, which can be erased."""
    structure, text, free = {}, {}, FREE_TEXT_FIELDS[fields["type"]]
    for name, value in fields.items():
        if name in free:
            text[name] = value
        else:
            structure[name] = value
    if "units" in structure:
        units = structure["units"] = [dict(unit) for unit in structure["units"]]
        if labels := [unit.pop("label") for unit in units if "label" in unit]:
            text["unit_labels"] = labels
    return structure, text


def read_erased(structure: Mapping[str, Any]) -> Record:
    """An erased record, with a placeholder wherever text is required."""
    fields = dict(structure)
    if fields["type"] in ACTION_TYPES:
        fields["reason"] = REDACTED
    elif fields["type"] == "notice":
        fields["identifiers"] = [REDACTED]
    elif "start" in fields:
        fields["quote"] = REDACTED
    elif fields["type"] in ("evidence", "claim") or "replaces" in fields:
        fields["text"] = REDACTED
    if "units" in fields:
        fields["units"] = [{**unit, "label": REDACTED} for unit in fields["units"]]
    return parse_record(fields)


def without_free_text(record: Record) -> Record:
    """A record as it reads once it is redacted."""
    return read_erased(split_free_text(to_fields(record))[0])
