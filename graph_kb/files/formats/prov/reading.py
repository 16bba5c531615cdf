"""Reads PROV-JSON, PROV-N and Turtle."""

import json
import logging
import re
from typing import Any

from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.prov.statements import RELATIONS, Statements
from graph_kb.files.formats.prov.triples import add_triples

_JSON_FIELDS = frozenset({"prefix", "entity", "activity", "agent", "bundle", "wasDerivedFrom"})
_BLANK_PREFIX = "graph-kb-blank"
# ProvToolbox declares these two, which the recommendation reserves and `prov` refuses.
_RESERVED_PREFIX = re.compile(r"^[ \t]*prefix\s+(?:xsd|prov)\s+<http://www\.w3\.org/[^>]*>", re.M)

logging.getLogger("rdflib").addHandler(logging.NullHandler())
logging.getLogger("prov").addHandler(logging.NullHandler())


def recognizes(file: File) -> bool:
    value = file.json()
    return isinstance(value, dict) and "type" not in value and bool(value.keys() & _JSON_FIELDS)


def read_json(file: File) -> FileContents:
    value, text = file.json(), file.text()
    if isinstance(value, dict) and isinstance(value.get("prefix", {}), dict):
        # The library drops the nodes that have only a name within the file, such as "_:a".
        blank = {_BLANK_PREFIX: Statements(file).blank}
        text = json.dumps(_named(value) | {"prefix": value.get("prefix", {}) | blank})
    return _read(file, text, "PROV-JSON", "json")


def _named(value: Any) -> Any:
    if isinstance(value, dict):
        return {_named(key): _named(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_named, value))
    is_blank = isinstance(value, str) and re.fullmatch(r"_:\S+", value)
    return _BLANK_PREFIX + value[1:] if is_blank else value


def read_prov_n(file: File) -> FileContents:
    return _read(file, _RESERVED_PREFIX.sub("", file.text()), "PROV-N", "provn")


def read_turtle(file: File) -> FileContents:
    import rdflib

    statements, dataset = Statements(file), rdflib.Dataset()
    with file.parsed_as("Turtle"):
        # With no base given, relative names would be resolved against the working folder.
        dataset.parse(data=file.text(), format="trig", publicID=statements.base)
        add_triples(statements, {quad[:3] for quad in dataset.quads()})
        return _contents(file, statements)


def _read(file: File, text: str, name: str, format: str) -> FileContents:
    from prov.constants import PROV_N_MAP
    from prov.model import ProvDocument

    statements = Statements(file)
    with file.parsed_as(name):
        document = ProvDocument.deserialize(content=text, format=format)
        for bundle in (document, *document.bundles):
            for record in bundle.get_records():
                _add_record(statements, PROV_N_MAP[record.get_type()], record)
        return _contents(file, statements)


def _add_record(statements: Statements, kind: str, record: Any) -> None:
    values, lost = [value for _, value in record.formal_attributes], statements.lost
    if kind in ("entity", "activity", "agent"):
        statements.node(kind, record.identifier.uri)
        for name, value in record.extra_attributes:
            text = str(getattr(value, "uri", getattr(value, "value", value)))
            statements.describe(kind, record.identifier.uri, name.uri, text)
        lost["times"] += sum(value is not None for value in values)
    elif kind not in RELATIONS or values[0] is None or values[1] is None:
        lost[kind] += 1
    else:
        third = next(iter(values[2:]), None)
        statements.link(kind, values[0].uri, values[1].uri, getattr(third, "uri", None))
        lost["attributes"] += len(record.extra_attributes)
        lost["times"] += kind in ("used", "wasGeneratedBy") and third is not None


def _contents(file: File, statements: Statements) -> FileContents:
    entities = list(statements.entities())
    if not entities:
        raise file.unreadable("has no PROV entities; check the file, or use --as.")
    agents = list(map(statements.agent, statements.nodes["agent"]))
    contents = FileContents(evidence=entities, sources=agents)
    if lost := +statements.lost:
        listed = ", ".join(f"{count:,} {what}" for what, count in sorted(lost.items()))
        contents.warn("NOT_CARRIED_OVER", f"These have no place here: {listed}.", file.name)
    return contents
