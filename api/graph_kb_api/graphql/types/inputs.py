"""Records as input. They become the JSON form, so the engine checks them as it does any other."""

import dataclasses
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import TYPE_CHECKING, Any

import strawberry
from strawberry import ID

from graph_kb.model import content
from graph_kb.model.actions import AMENDABLE, Amend
from graph_kb.model.records import Located
from graph_kb.results import LikenessKind
from graph_kb_api.graphql.types.declared import described, graphql_type
from graph_kb_api.graphql.types.fields import JSON, about


def _maybe(description: str) -> Any:
    return about(description, default=None)


@strawberry.input
class _RecordInput:
    id: ID = about("1 to 512 bytes. Sending an equal record again changes nothing.")
    attributes: JSON | None = _maybe("A flat map of scalars that no rule reads.")


@strawberry.input
class _LinkInput:
    id: ID | None = _maybe("By default, derived from what it links.")
    attributes: JSON | None = _maybe("A flat map of scalars that no rule reads.")


# The input type of each record class, and of each class within one.
_INPUTS: dict[type, type] = {}


def _input_type(name: str, description: str, fields: Mapping[str, Any], *bases: type) -> Any:
    """An input type, from each field's type and declaration by name."""
    declared = {each: made for each, (_, made) in fields.items()}
    types = {each: annotation for each, (annotation, _) in fields.items()}
    cls = type(name, bases, {**declared, "__annotations__": types, "__module__": __name__})
    return strawberry.input(cls, description=description)


def _input_of(record: type, *bases: type, name: str = "", description: str = "") -> Any:
    """The input type for a record class. A field that has a default may be left out."""
    fields = {}
    for each in described(record):
        annotation, said = graphql_type(each.type, _INPUTS), each.metadata["description"]
        is_needed = each.default is dataclasses.MISSING
        fields[each.name] = (
            (annotation, about(said)) if is_needed else (annotation | None, _maybe(said))
        )
    description = description or (record.__doc__ or "").splitlines()[0]
    _INPUTS[record] = _input_type(name or f"{record.__name__}Input", description, fields, *bases)
    return _INPUTS[record]


def _amendment_fields() -> Iterator[tuple[str, Any]]:
    for name, types in AMENDABLE.items():
        declared = Amend.__dataclass_fields__[name].type
        annotation = JSON if name == "attributes" else graphql_type(declared, _INPUTS)
        said = _AMENDING.get(name) or f"For a record of type {' or '.join(types)}."
        yield name, (annotation | None, _maybe(said))


_AMENDING = {
    "text": "For a document that has none.",
    "units": "For a document that has no text.",
    "remove": "Values to take out of `identifiers`, `studies`, `cites` and `restsOn`.",
}
_INPUTS[content.Extractor] = _input_of(
    content.Method, name="VersionedInput", description="A tool or an algorithm."
)
for _part in (content.Unit, content.Producer, content.Derivation):
    _input_of(_part)

if TYPE_CHECKING:
    SourceInput = object
    DocumentInput = object
    EvidenceInput = object
    ClaimInput = object
    NoticeInput = object
    CitationInput = object
    ReferenceInput = object
    AmendmentInput = object
else:
    SourceInput = _input_of(content.Source, _RecordInput)
    DocumentInput = _input_of(content.Document, _RecordInput)
    EvidenceInput = _input_of(content.Evidence, _RecordInput)
    ClaimInput = _input_of(content.Claim, _RecordInput)
    NoticeInput = _input_of(content.Notice, _RecordInput)
    CitationInput = _input_of(content.Citation, _LinkInput)
    ReferenceInput = _input_of(content.Reference, _LinkInput)
    AmendmentInput = _input_type(
        "AmendmentInput",
        "What was learnt. Lists are added to, and the other fields are set.",
        dict(_amendment_fields()),
    )


@strawberry.input(description="Records that are committed together or not at all.")
class BatchInput:
    sources: list[SourceInput] | None = _maybe("New sources.")
    documents: list[DocumentInput] | None = _maybe("New documents.")
    evidence: list[EvidenceInput] | None = _maybe("New evidence.")
    claims: list[ClaimInput] | None = _maybe("New claims.")
    citations: list[CitationInput] | None = _maybe("New citations.")
    references: list[ReferenceInput] | None = _maybe("New references.")
    notices: list[NoticeInput] | None = _maybe("New notices.")
    records: list[JSON] | None = _maybe("Records of any type, actions too, as in JSON Lines.")

    def located(self) -> Iterator[Located]:
        """Each record with its list and place, which findings name like `claims:2`."""
        for name, items in as_fields(self).items():
            tag = {} if name == "records" else {"type": name.removesuffix("s")}
            for number, item in enumerate(items, 1):
                yield Located(tag | item if tag else item, name, number)


@strawberry.input(description="A decision on a likeness.")
class SettlementInput:
    kind: LikenessKind = about("The likeness's kind.")
    one: ID = about("One of its members.")
    other: ID = about("The other.")
    same: bool = about("Whether they are one origin.")
    rest: list[ID] | None = _maybe(
        "For a group: its other members. Without them, only two are settled."
    )
    group: str | None = _maybe("With `rest`: the likeness's `group`.")


@strawberry.input(description="What some reports rest on. Give `names`, `own` or `document`.")
class BasisInput:
    reports: list[ID] = about("The ids of the evidence.")
    names: list[str] | None = _maybe("People, bodies or outlets, by name or by a source's id.")
    own: bool | None = _maybe("Whether each is its own reporting.")
    document: ID | None = _maybe("A stored document that they derive from.")
    reason: str | None = _maybe("Why, where that differs from the mutation's reason.")


def as_fields(value: Any) -> Any:
    """An input as plain values, without what was left out."""
    if dataclasses.is_dataclass(value):
        return {name: as_fields(item) for name, item in vars(value).items() if item is not None}
    if isinstance(value, list):
        return [as_fields(item) for item in value]
    return value.value if isinstance(value, Enum) else value
