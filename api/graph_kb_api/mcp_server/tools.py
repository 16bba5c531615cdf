"""How a tool is declared, and the arguments and parts of results that several tools share."""

from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar

from pydantic import Field

from graph_kb.presentation.labels import moment
from graph_kb.results import AssessedClaim, Clue, Conflict, RecordDetails, Remembered

Result: TypeAlias = dict[str, Any]
Tool: TypeAlias = Callable[..., Result]
_T = TypeVar("_T", bound=Tool)

Limit = Annotated[int, Field(ge=1, le=200, description="The most items to return.")]
ClaimName = Annotated[str, Field(description="A claim's id, or its exact text.")]
Documents = Annotated[list[str] | None, Field(description="Read only these documents, by id.")]


class Declared(NamedTuple):
    """What a tool's signature and docstring do not say."""

    example: Mapping[str, Any]
    destructive: bool


def tool(example: Mapping[str, Any], *, destructive: bool = False) -> Callable[[_T], _T]:
    """Marks a method as a tool. The arguments in `example` end its description."""

    def declare(method: _T) -> _T:
        vars(method)["declared"] = Declared(example, destructive)
        return method

    return declare


def tools_of(owner: object) -> Iterator[tuple[Tool, Declared]]:
    for name, member in vars(type(owner)).items():
        if declared := getattr(member, "declared", None):
            yield getattr(owner, name), declared


def filled(**fields: Any) -> Result:
    """The fields that are not empty, to keep results short for a model."""
    return {name: value for name, value in fields.items() if value not in (None, "", [], ())}


def who_and_when(found: RecordDetails | Remembered) -> Result:
    return filled(by=found.source_names, date=found.date and moment(found.date))


def claim_in_brief(claim: AssessedClaim) -> Result:
    return {
        "id": claim.id,
        "text": claim.text,
        "status": claim.status,
        "state": claim.epistemic_state,
        "summary": claim.summary,
    }


def conflict_in_brief(conflict: Conflict) -> Result:
    claim = conflict.claim
    return {"kind": conflict.kind, **claim_in_brief(claim), "date": moment(claim.last_supported_at)}


def clue_in_brief(clue: Clue) -> Result:
    return {"kind": clue.kind, "name": clue.name, "sentence": clue.sentence, "note": clue.note}
