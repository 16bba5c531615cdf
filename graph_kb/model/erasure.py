"""Which fields a redaction erases, and which it keeps.

The two kinds are hashed apart, so this is part of the stored format: a released field never changes
sides. Every field of every record must be listed here, and a test fails when one is not.
"""

from collections.abc import Mapping
from typing import Any

from graph_kb.model.records import ACTION_TYPES, RECORD_CLASSES, Record, parse_record, to_fields

REDACTED = "[redacted]"

_ERASED = frozenset(
    {"attributes", "context", "correlation_id", "fingerprint", "name", "object", "predicate"}
    | {"producer", "quote", "reason", "subject", "text", "title", "uri"}
    | {"cites", "family", "given", "identifiers", "remove", "studies"}
    | {"digest", "handle", "key", "options"}
)
_KEPT = frozenset(
    # Ids, which hold the graph together.
    {"id", "cited", "citing", "claim", "claims", "derivation", "document", "evidence", "members"}
    | {"parents", "replaces", "sources", "successor", "superseded_by", "target"}
    | {"authors", "citation", "dataset", "gave"}
    # Choices from a fixed list, numbers and times.
    | {"type", "coherence", "confidence", "end", "negated", "observed_at", "published_at"}
    | {"stance", "start", "status", "strength", "tier", "valid_from", "valid_to", "values"}
    | {"issued_at", "keep", "premises_admitted", "proposed", "written_by_ai"}
    | {"dropped", "imported", "length", "reader"}
    # A tool's name and version, and the units without their labels.
    | {"extractor", "units"}
)

FREE_TEXT_FIELDS: dict[str, frozenset[str]] = {
    **dict.fromkeys(RECORD_CLASSES, _ERASED),
    **dict.fromkeys(("document", "amend"), _ERASED | {"kind"}),
    "algorithm": frozenset(),
}
KEPT_FIELDS: dict[str, frozenset[str]] = {
    **dict.fromkeys(RECORD_CLASSES, _KEPT),
    **dict.fromkeys(("source", "claim", "notice"), _KEPT | {"kind"}),
    # The engine makes an algorithm from a derivation, and nothing can redact one.
    "algorithm": _KEPT | {"attributes", "name", "version"},
}


def split_free_text(fields: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A record's structure, which stays for good, and its free text, which can be erased."""
    structure = dict(fields)
    text = {name: structure.pop(name) for name in FREE_TEXT_FIELDS[fields["type"]] & fields.keys()}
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
