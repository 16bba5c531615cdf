"""An operation's limits: its size is estimated before it runs, and its answer is counted."""

import json
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from graphql import (
    DocumentNode,
    Executor,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLSchema,
    OperationDefinitionNode,
    SelectionSetNode,
    Undefined,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_list_type,
    is_non_null_type,
    value_from_ast_untyped,
)
from graphql.language import VariableNode
from graphql.pyutils import Path

from graph_kb.control.cancellation import WorkStoppedError, stop_if_asked
from graph_kb_api.graphql.runtime.errors import LimitError
from graph_kb_api.graphql.types.fields import Cost, cost_of
from graph_kb_api.shared.settings import Settings

# What a list with no `first` is taken to hold. Most are short, and `budget` stops the rest.
ASSUMED_LIST_SIZE = 10


class Size(NamedTuple):
    """The estimated size of a selection. `row_cost` is paid for each row of the enclosing page."""

    depth: int = 0
    aliases: int = 0
    cost: int = 0
    row_cost: int = 0


def check_size(
    schema: GraphQLSchema,
    document: DocumentNode,
    operation: OperationDefinitionNode,
    variables: Mapping[str, Any],
    settings: Settings,
) -> bool:
    """Raise `LimitError` if a valid operation is over a limit. Returns whether it is heavy."""
    root = schema.get_root_type(operation.operation)
    estimator = _SizeEstimator(schema, document, operation, variables, settings)
    size = estimator.of(operation.selection_set, root)
    for limit, what, found, fix in (
        ("max_depth", "depth", size.depth, "nest fewer fields"),
        ("max_aliases", "number of aliases", size.aliases, "split it into several requests"),
        ("max_cost", "estimated cost", size.cost, "give the nested lists a smaller `first`"),
    ):
        if found > (allowed := getattr(settings, limit)):
            message = f"The query's {what} is {found:,}, and the limit is {allowed:,}; {fix}."
            raise LimitError(limit, message)
    return estimator.met_heavy_query


def is_page_of_rows(parent: Any, field: str) -> bool:
    """Whether a field lists the items of a connection, whose `first` bounds it."""
    return field in ("nodes", "edges") and "pageInfo" in parent.fields


class _SizeEstimator:
    met_heavy_query = False

    def __init__(
        self,
        schema: GraphQLSchema,
        document: DocumentNode,
        operation: OperationDefinitionNode,
        variables: Mapping[str, Any],
        settings: Settings,
    ) -> None:
        self._schema, self._settings = schema, settings
        self._fragments = {
            d.name.value: d for d in document.definitions if isinstance(d, FragmentDefinitionNode)
        }
        defaults = {
            d.variable.name.value: value_from_ast_untyped(d.default_value)
            for d in operation.variable_definitions or ()
            if d.default_value
        }
        self._variables = {**defaults, **variables}
        # Each fragment is measured once, or fragments that spread others twice would take for ever.
        self._measured: dict[int, Size] = {}

    def of(self, selections: SelectionSetNode | None, parent: Any) -> Size:
        if selections is None:
            return Size()
        if id(selections) not in self._measured:
            sizes = [self._selection(each, parent) for each in selections.selections]
            depths, *sums = zip(*sizes, strict=True)
            self._measured[id(selections)] = Size(max(depths), *map(sum, sums))
        return self._measured[id(selections)]

    def _selection(self, node: Any, parent: Any) -> Size:
        if isinstance(node, FieldNode):
            return self._field(node, parent)
        fragment = (
            self._fragments[node.name.value] if isinstance(node, FragmentSpreadNode) else node
        )
        condition = fragment.type_condition
        on = self._schema.get_type(condition.name.value) if condition else parent
        return self.of(fragment.selection_set, on)

    def _field(self, node: FieldNode, parent: Any) -> Size:
        name = node.name.value
        field: Any = self._schema.get_field(parent, name)
        inner = self.of(node.selection_set, get_named_type(field.type))
        rows = self._page_size(node) if "first" in field.args else ASSUMED_LIST_SIZE
        cost = 1 + inner.cost + rows * inner.row_cost
        # The standard introspection query is deep, and graphql-core bounds it by itself.
        depth = 1 if name in ("__schema", "__type") else 1 + inner.depth
        aliases = inner.aliases + bool(node.alias)
        if is_list_type(get_nullable_type(field.type)):
            if is_page_of_rows(parent, name):
                return Size(depth, aliases, row_cost=cost)
            cost *= rows
        own = Cost.WRITE if parent is self._schema.mutation_type else cost_of(field)
        self.met_heavy_query |= own.waits
        return Size(depth, aliases, cost + own.points)

    def _page_size(self, node: FieldNode) -> int:
        given = next((a.value for a in node.arguments or () if a.name.value == "first"), None)
        if isinstance(given, VariableNode):
            first = self._variables.get(given.name.value)
        else:
            first = given and value_from_ast_untyped(given)
        # Anything else is null, or is refused when the variables are read.
        if not isinstance(first, int | float):
            return ASSUMED_LIST_SIZE
        most = self._settings.max_page_size
        if not 0 <= first <= most:
            message = f"`first` must be from 0 to {most:,}; get the rest with `after`."
            raise LimitError("max_page_size", message)
        return int(first)


@dataclass
class Budget:
    """The rows and bytes of an answer so far."""

    settings: Settings
    rows: int = 0
    bytes: int = 0

    def spend(self, rows: int = 0, bytes: int = 0) -> None:
        """Adds to the counts. Raises if a limit is passed, or if the work is to stop."""
        stop_if_asked()
        self.rows += rows
        self.bytes += bytes
        if self.rows > (most := self.settings.max_rows):
            message = f"The answer has over {most:,} rows; give the nested lists a smaller `first`."
            raise LimitError("max_rows", message)
        if self.bytes > (most := self.settings.max_answer_bytes):
            fix = "ask for fewer rows, or for each long text once"
            raise LimitError("max_answer_bytes", f"The answer has over {most:,} bytes; {fix}.")

    def allows(self, bytes: int = 0) -> bool:
        """Adds bytes as `spend` does, and returns False where that would raise."""
        try:
            self.spend(bytes=bytes)
        except (LimitError, WorkStoppedError):
            return False
        return True


budget: ContextVar[Budget] = ContextVar("budget")


class BudgetedExecutor(Executor[Any]):
    """Charges each value to the budget, and resolves no more fields once that is spent.

    The result is then incomplete, so the caller must check the budget again before using it.
    """

    def execute_field(self, *arguments: Any) -> Any:
        return super().execute_field(*arguments) if budget.get().allows() else Undefined

    def complete_value(
        self, return_type: Any, fields: Any, info: Any, path: Path, result: Any, *rest: Any
    ) -> Any:
        complete = partial(super().complete_value, return_type, fields, info, path, result, *rest)
        if is_non_null_type(return_type):
            # This calls the method again, with the type inside.
            return complete()
        # A key has its quotes, a colon and a comma; an item of a list has only the comma.
        key = len(path.key) + 4 if isinstance(path.key, str) else 1
        if result is None or is_leaf_type(return_type):
            value = complete()
            budget.get().spend(bytes=key + len(json.dumps(value)))
            return value
        is_unpaged = isinstance(result, list | tuple) and not is_page_of_rows(
            info.parent_type, info.field_name
        )
        budget.get().spend(rows=len(result) if is_unpaged else 0, bytes=key + len("{}"))
        return complete()

    def handle_field_error(
        self, raw_error: Exception, return_type: Any, fields: Any, path: Path
    ) -> None:
        # Once the budget is spent the error is dropped. If it rose, graphql-core would cancel
        # fields that have not begun, and Python would warn of each on standard error.
        if budget.get().allows(len(getattr(raw_error, "message", None) or str(raw_error))):
            super().handle_field_error(raw_error, return_type, fields, path)
