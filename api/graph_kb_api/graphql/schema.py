"""The schema. `python -m graph_kb_api.graphql.schema` prints it."""

from datetime import datetime

import strawberry
from graphql import GraphQLError, GraphQLObjectType, GraphQLSchema, build_schema
from strawberry.schema.config import StrawberryConfig
from strawberry.types import get_object_definition

from graph_kb_api.graphql.operations.analysis import AnalysisQuery
from graph_kb_api.graphql.operations.finding import FindingQuery
from graph_kb_api.graphql.operations.grounding import GroundingQuery
from graph_kb_api.graphql.operations.memory import MemoryMutation, MemoryQuery
from graph_kb_api.graphql.operations.mutation import RecordMutation
from graph_kb_api.graphql.operations.records import LogQuery, RecordQuery
from graph_kb_api.graphql.operations.subscription import Subscription
from graph_kb_api.graphql.operations.tracing import TracingQuery
from graph_kb_api.graphql.runtime.context import WrittenTime
from graph_kb_api.graphql.types.node_classes import NODE_CLASSES


@strawberry.type(description="One request reads one revision, whatever is written meanwhile.")
class Query(
    AnalysisQuery, FindingQuery, GroundingQuery, LogQuery, MemoryQuery, RecordQuery, TracingQuery
):
    pass


@strawberry.type(
    description="Each field is one batch: all of it is committed, or none. A field is null only "
    "beside an error, which leaves the results of the others in place."
)
class Mutation(MemoryMutation, RecordMutation):
    pass


def _read_time(value: str) -> datetime:
    try:
        return WrittenTime.read(value)
    except ValueError as error:
        raise GraphQLError(f"The value {error}.") from None


_DATE_TIME = strawberry.scalar(
    name="DateTime",
    description="ISO 8601. As input, a year, month or date means its start, or its end in "
    "`AsOf`. No zone is UTC.",
    serialize=datetime.isoformat,
    parse_value=_read_time,
)

schema = strawberry.Schema(
    Query,
    Mutation,
    Subscription,
    types=NODE_CLASSES,
    config=StrawberryConfig(scalar_map={datetime: _DATE_TIME}),
)


def _converted(cls: type) -> GraphQLObjectType:
    return schema.schema_converter.from_object(get_object_definition(cls, strict=True))


# The same schema as graphql-core's own object, which operations are validated and run against.
executable = GraphQLSchema(
    _converted(Query),
    _converted(Mutation),
    _converted(Subscription),
    types=[_converted(cls) for cls in NODE_CLASSES],
    # Strawberry has just validated it.
    assume_valid=True,
)


def relay_schema() -> GraphQLSchema:
    """The schema without `node`'s `asOf`, since `@refetchable` needs `id` as its only argument.

    It only leaves something out, so the server runs whatever is compiled against it.
    """
    narrowed = build_schema(str(schema))
    assert narrowed.query_type
    del narrowed.query_type.fields["node"].args["asOf"]
    return narrowed


if __name__ == "__main__":
    print(schema)
