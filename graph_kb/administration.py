"""What an operator asks of a store."""

from graph_kb.session import Session


class AdministrationMethods(Session):
    def describe_store(self) -> dict[str, str]:
        """The kind of store, its version and its format."""
        return self._store.describe()
