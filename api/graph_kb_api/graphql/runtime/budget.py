"""The limits on a running operation's answer. The estimate in `limits` cannot see the data."""

import json
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

from graphql import Executor, Undefined, is_leaf_type, is_non_null_type
from graphql.pyutils import Path

from graph_kb.control.cancellation import WorkStoppedError, stop_if_asked
from graph_kb_api.graphql.runtime.errors import LimitError
from graph_kb_api.graphql.runtime.limits import is_page_of_rows
from graph_kb_api.shared.settings import Settings


@dataclass
class Budget:
    """The rows and bytes of an answer so far."""

    settings: Settings
    rows: int = 0
    bytes: int = 0

    def spend(self, rows: int = 0, bytes: int = 0) -> None:
        """Raises, from then on, once a limit is passed or the work is to stop."""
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
        """`spend`, which returns False where that raises."""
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
