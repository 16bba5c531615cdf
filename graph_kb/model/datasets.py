"""The records in which an import keeps what it read: a data set, and its rows."""

import dataclasses
from typing import Literal

from graph_kb.model.content import validated
from graph_kb.model.scalars import Attributes, Id, Ids, Label, Offset, Passage, Time


@validated
class Dataset:
    """A table or a cited bibliography, under its name. `options` are those it is read with.

    A later record, which names the first in `dataset`, changes the options.
    """

    type: Literal["dataset"] = "dataset"
    id: Id
    dataset: Id | None = None
    name: Label | None = None
    options: Passage | None = None
    attributes: Attributes = dataclasses.field(default_factory=dict)


@validated
class DatasetRow:
    """One reading of a row. It holds while its citation does, until a later one names that too.

    `checksum` is of all that the row says, salted with its data set's id. `gave` are the amendments
    and references that it asked for. `title`, `published_at` and `authors` are what it said of its
    document, so that an edit can tell them from what others said.
    """

    type: Literal["row"] = "row"
    id: Id
    dataset: Id
    citation: Id
    key: Label | None = None
    checksum: Label | None = None
    reader: Offset
    gave: Ids = ()
    title: Label | None = None
    published_at: Time | None = None
    authors: Ids = ()
    attributes: Attributes = dataclasses.field(default_factory=dict)
