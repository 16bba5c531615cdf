"""A GraphQL console with the examples and the schema's reference. It needs no network."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import graphql
from anyio import from_thread
from starlette.responses import Response

import graph_kb_api
from graph_kb import ClaimFilter, ClaimOrder, InputError, Snapshot
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.graphql.runtime.context import Context
from graph_kb_api.graphql.runtime.execution import respond
from graph_kb_api.graphql.schema import schema

_FIRST_QUERY = """{
  claims(first: 5) {
    nodes {
      text
      epistemicState
      support { citationCount independentCount }
    }
  }
}
"""
_LONGEST_SHARED = 4_000
# The demo's ids tell their type. Its evidence has no prefix.
_TYPE_BY_ID_PREFIX = {"claim": "claim", "doc": "document", "source": "source"}
_ID_DEFAULT = re.compile(r'(\$\w+: \[?ID!?\]?!? = \[?)"([^"]+)"')
_DEMO_REMARK = re.compile(r"^# The default ids .*\n", re.MULTILINE)


@dataclass(frozen=True)
class Example:
    """An example query. `lacks` is a type of record that it needs and the store has none of."""

    query: str
    lacks: str | None = None


@cache
def example_queries() -> dict[str, str]:
    """The example queries that the console can run, by name. In a wheel they are in the package."""
    package = Path(graph_kb_api.__file__).parent
    folder = (
        package / "examples" if (package / "examples").is_dir() else package.parent / "examples"
    )
    texts = {p.stem: p.read_text(encoding="utf-8") for p in sorted(folder.glob("*.graphql"))}
    subscription = graphql.OperationType.SUBSCRIPTION
    return {name: text for name, text in texts.items() if kind_of(text) is not subscription}


def kind_of(query: str, name: str | None = None) -> graphql.OperationType | None:
    operation = graphql.get_operation_ast(graphql.parse(query), name)
    return operation.operation if operation else None


def example_for(snapshot: Snapshot, name: str) -> Example:
    if name not in example_queries():
        raise InputError(f"There is no example named {name!r}; pick one in the console.")
    query = example_queries()[name]
    given = [id for _, id in _ID_DEFAULT.findall(query)]
    if len(snapshot.records(given)) == len(set(given)):
        return Example(query)
    own = _typical_records(snapshot)
    types = {id: _TYPE_BY_ID_PREFIX.get(id.partition(":")[0], "evidence") for id in given}
    if lacks := next((type for type in types.values() if type not in own), None):
        return Example(query, lacks)
    query = _ID_DEFAULT.sub(
        lambda found: found[1] + json.dumps(own[types[found[2]]], ensure_ascii=False), query
    )
    first = snapshot.record(own[types[given[0]]]).revision.number
    query = query.replace("AsOf! = { revision: 1 }", f"AsOf! = {{ revision: {first} }}")
    return Example(_DEMO_REMARK.sub("", query))


def _typical_records(snapshot: Snapshot) -> dict[str, str]:
    """An id for each type: the most cited open claim and what it rests on, or else any."""
    types = ("claim", "evidence", "document", "source")
    own = {type: id for type in types for id in snapshot.ids(type, limit=1)}
    is_open = ClaimFilter(status=("candidate", "active", "disputed"))
    for claim in snapshot.claims(is_open, order=ClaimOrder.MOST_CITED, limit=1):
        own["claim"] = claim.id
        explanation = snapshot.explain(claim.id)
        for cited in [*explanation.support.witness, *explanation.refutation.witness][:1]:
            evidence = snapshot.record(cited.citation.evidence)
            own["evidence"] = evidence.id
            if evidence.sources:
                own["source"] = evidence.sources[0]
            if document := getattr(evidence.record, "document", None):
                own["document"] = document
    # The examples that name a document only retract it, which works on these too.
    if stand_in := own.get("source") or own.get("evidence"):
        own.setdefault("document", stand_in)
    return own


def console(request: PageRequest) -> Response:
    """The console page. A query in the address is shown but not run: it may be a mutation."""
    example = Example(request.text("query") or _FIRST_QUERY)
    if name := request.text("example"):
        example = example_for(request.kb.at(), name)
    variables, operation = request.text("variables"), request.text("operation")
    return _page(request, example.query, variables, operation, None, example.lacks)


def run(request: PageRequest) -> Response:
    query, variables, operation = map(request.field, ("query", "variables", "operation"))
    context = Context(request.kb, request.gate, request.http.app.state.settings, request.caller)
    try:
        arguments = (query, _parse_variables(variables), operation.strip() or None)
    except InputError as error:
        answer: dict[str, Any] = {"errors": [{"message": str(error)}]}
    else:
        answer = from_thread.run(respond, context, *arguments)
        if answer.get("data") and kind_of(query, arguments[-1]) is graphql.OperationType.MUTATION:
            request.note_write()
    return _page(request, query, variables, operation, answer)


def _parse_variables(text: str) -> dict[str, Any]:
    try:
        variables = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"The variables are not JSON: {error}.") from None
    if not isinstance(variables, dict):
        raise InputError('The variables must be a JSON object, like {"id": "claim:1"}.')
    return variables


def _page(
    request: PageRequest,
    query: str,
    variables: str,
    operation: str,
    answer: dict[str, Any] | None,
    lacks: str | None = None,
) -> Response:
    share = request.address("/console", query=query, variables=variables, operation=operation)
    return request.render(
        "console.html",
        query=query,
        variables=variables,
        operation=operation,
        answer=answer and json.dumps(answer, indent=2, ensure_ascii=False),
        errors=len(answer.get("errors", ())) if answer else 0,
        share=share if len(share) <= _LONGEST_SHARED else None,
        examples=example_queries(),
        lacks=lacks,
        types=_reference(),
        named_type=graphql.get_named_type,
        is_builtin=graphql.is_specified_scalar_type,
        default_of=_default_of,
    )


@cache
def _reference() -> list[graphql.GraphQLNamedType]:
    """The schema's own types, with the three roots first."""
    built = graphql.build_schema(str(schema))
    roots = [
        root for root in (built.query_type, built.mutation_type, built.subscription_type) if root
    ]
    others = (
        type
        for _, type in sorted(built.type_map.items())
        if not graphql.is_introspection_type(type) and not graphql.is_specified_scalar_type(type)
    )
    return list(dict.fromkeys([*roots, *others]))


def _default_of(argument: graphql.GraphQLArgument | graphql.GraphQLField) -> str | None:
    default = getattr(argument.ast_node, "default_value", None)
    if default is None or isinstance(default, graphql.NullValueNode):
        return None
    return graphql.print_ast(default)
