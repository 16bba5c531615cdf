"""What an import, or the engine, wrote a record for.

Records say so in fields. Those of formats 1 and 2 lack the fields, and the log is never rewritten,
so this is the one place that reads it from their ids and reasons.
"""

import re

from graph_kb.model.actions import Amend, Contradiction, Retract
from graph_kb.model.content import Evidence, Producer, stable_id
from graph_kb.model.datasets import Dataset
from graph_kb.model.new_ids import MEMBER_PREFIX
from graph_kb.model.records import Record

_OLDER_MEMBER = re.compile(r"row:([0-9a-f]{16}(?:-[0-9a-f]{8})?):(?:[0-9a-f]{32}|options:\d+)")
_OLDER_CONTENT = re.compile(r"(?:source|document|evidence|claim|amend|notice|answer):[0-9a-f]{32}")
_OLDER_DATASET = re.compile(r"dataset:[0-9a-f]{16}(?:-[0-9a-f]{8})?")
_OLDER_EXCERPT = re.compile(r"span:[0-9a-f]{32}")
_OLDER_COPY = re.compile(r"(?:exported:)?auto:\S+ Carried over from (.+)\.", re.DOTALL)
# What marks the quotes that `record_answer` takes from a document.
TRACER = Producer(component="graph-kb-trace")
# The text of a row's evidence, where the row has no words and no document.
NOTHING_QUOTED = "(nothing quoted)"
# The attribute of an amendment in which format 2 kept a data set's options.
OLDER_OPTIONS = "import_options"
# The algorithm of a derivation that a file only states, such as in a "derived from" column.
STATED_DERIVATION = {"name": "stated-derivation", "version": "1"}


def dataset_of(record: Record) -> str | None:
    """The id of the data set that a record belongs to."""
    if dataset := getattr(record, "dataset", None):
        return str(dataset)
    if isinstance(record, Dataset):
        return record.id
    older = _OLDER_MEMBER.fullmatch(record.id)
    return f"dataset:{older[1]}" if older else None


def is_dropping(switch: Record) -> bool:
    """Whether a record was retracted only because its file no longer has it, or to undo it."""
    if not isinstance(switch, Retract):
        return False
    is_older_row = _OLDER_MEMBER.fullmatch(switch.id) and _OLDER_MEMBER.fullmatch(switch.target)
    return switch.dropped or bool(is_older_row) or switch.id == stable_id("retract:", switch.target)


def is_imported(amendment: Amend) -> bool:
    """Whether it holds what a file said, and is nobody's decision."""
    is_older = is_made_from_content(amendment.id) and amendment.reason == "Added by an import."
    return amendment.imported or is_older or dataset_of(amendment) is not None


def copied_from(record: Record) -> str | None:
    """The action that this one repeats for a record's edited form."""
    if not isinstance(record, Amend | Contradiction):
        return None
    older = _OLDER_COPY.fullmatch(f"{record.id} {record.reason}")
    return record.copy_of or (older and older[1])


def is_excerpt(evidence: Evidence) -> bool:
    """Whether it was quoted only so that a recorded answer could rest on it."""
    return evidence.producer == TRACER or bool(_OLDER_EXCERPT.fullmatch(evidence.id))


def is_made_from_content(id: str) -> bool:
    """Whether an id is a digest of what its record says, so that a guess can be confirmed."""
    return any(form.fullmatch(id) for form in (_OLDER_CONTENT, _OLDER_MEMBER, _OLDER_DATASET))


def older_members_prefix(name: str) -> str:
    """What the ids of the records of the older data sets with this name start with."""
    return stable_id(MEMBER_PREFIX, name.casefold())[: len(MEMBER_PREFIX) + 16]
