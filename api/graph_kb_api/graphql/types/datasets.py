"""The types for what an import keeps of the tables that it read."""

import strawberry

from graph_kb_api.graphql.types.citations import Citation
from graph_kb_api.graphql.types.fields import read, record_at
from graph_kb_api.graphql.types.nodes import Node


@strawberry.type(description="A table, or a cited bibliography, that was imported.")
class Dataset(Node):
    name: str | None = read("record.name", "Its name, which is its file's unless one was given.")


@strawberry.type(description="One reading of a data set's row.")
class DatasetRow(Node):
    key: str | None = read("record.key", "What its key column says.")
    citation: Citation = record_at("record.citation", "The citation that it gave.")
