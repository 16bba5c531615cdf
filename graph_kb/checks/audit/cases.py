"""The cases of an audit, and the trials that are made from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import jiter
from pydantic import BaseModel, ConfigDict, ValidationError

from graph_kb.analysis.details import RecordDetails
from graph_kb.analysis.explanation import Explanation
from graph_kb.checks.builtin import explanations, standing_evidence
from graph_kb.checks.files import read_document
from graph_kb.errors import InputError
from graph_kb.model.records import InvalidRecordError, parse_record, to_fields
from graph_kb.model.verdict import QuoteState, Standing, Status
from graph_kb.snapshot import Snapshot

Fields: TypeAlias = dict[str, Any]

BUILT_IN_CASES = Path(__file__).with_name("corpus")


class OwnMutation(BaseModel):
    """A fault that a user defines: ids to remove, records to add, and the code to expect."""

    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)

    name: str
    code: str
    record: str | None = None
    remove: list[str] = []
    add: list[Fields] = []


class Case(BaseModel):
    """The input of an audit: records that are accepted as one batch, and any faults of its own."""

    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)

    about: str = ""
    records: list[Fields]
    mutations: list[OwnMutation] = []


def load_case(path: Path) -> Case:
    """Read a case from a `.json` file, or its records from a JSON Lines file of any other name."""

    def parse(text: str) -> Any:
        return jiter.from_json(text.encode(), allow_inf_nan=False, catch_duplicate_keys=True)

    def parse_line(number: int, line: str) -> Fields:
        try:
            return to_fields(parse_record(parse(line)))
        except InvalidRecordError as error:
            raise InputError(f"{path}:{number}: This is an invalid record: {error}") from None
        except ValueError as error:
            cause = str(error).replace("at line 1 ", "at ")
            raise InputError(
                f"{path}:{number}: This is not valid JSON ({cause}); fix it."
            ) from None

    def parse_lines(text: str) -> Any:
        lines = enumerate(text.split("\n"), 1)
        return {"records": [parse_line(number, line) for number, line in lines if line.strip()]}

    format, reader = ("JSON", parse) if path.suffix == ".json" else ("JSON Lines", parse_lines)
    try:
        case = Case.model_validate(read_document(path, format, reader))
        case.records = [to_fields(parse_record(fields)) for fields in case.records]
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "top"
        raise InputError(f"{path} is not a case (at `{place}`: {first['msg']}); fix it.") from None
    except InvalidRecordError as error:
        raise InputError(f"{path} holds an invalid record: {error}") from None
    return case


@dataclass(frozen=True)
class Variant:
    """A changed case: a first batch, a `later` batch, an answer to trace, and days to let pass."""

    records: Sequence[Fields]
    later: Sequence[Fields] = ()
    answer: str = ""
    days: int = 0


@dataclass(frozen=True)
class Mutant:
    """A case with a fault at `target`.

    The fault is caught when `code` newly appears, on one of the `blamed` records if any are given.
    """

    target: str
    code: str
    variant: Variant
    blamed: Sequence[str] = ()


@dataclass(frozen=True)
class Original:
    """The unchanged case and its snapshot, from which mutations choose where to put a fault."""

    records: Sequence[Fields]
    snapshot: Snapshot

    @cached_property
    def by_id(self) -> dict[str, Fields]:
        return {record["id"]: record for record in sorted(self.records, key=lambda r: r["id"])}

    def of_type(self, type: str) -> list[Fields]:
        return [record for record in self.by_id.values() if record["type"] == type]

    @cached_property
    def quotes(self) -> list[RecordDetails]:
        evidence = standing_evidence(self.snapshot)
        return [each for each in evidence if each.quote and each.quote.state is QuoteState.VERIFIED]

    @cached_property
    def claims(self) -> list[Explanation]:
        return list(explanations(self.snapshot, self.snapshot.claims()))

    @property
    def active(self) -> list[Explanation]:
        return [each for each in self.claims if each.claim.status is Status.ACTIVE]

    def counted(self) -> Iterator[tuple[str, str]]:
        """Yield each supported claim's id, with that of one piece of evidence counted for it."""
        for each in self.claims:
            lines = (c for c in each.support.citations if c.standing is Standing.COUNTED)
            if line := next(lines, None):
                yield each.claim.id, line.citation.evidence

    def changing(self, id: str, **fields: Any) -> Variant:
        """The case with other values in one record. A value of None removes the field."""
        changed = {k: v for k, v in (self.by_id[id] | fields).items() if v is not None}
        return Variant([changed if record["id"] == id else record for record in self.records])

    def adding(self, *records: Fields) -> Variant:
        """The case with these records written in a second batch."""
        return Variant(self.records, later=records)
