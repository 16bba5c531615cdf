"""The web explorer: pages that show why a claim counts as it does."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from starlette.routing import BaseRoute


def routes() -> "list[BaseRoute]":
    """The explorer's routes. Handlers read `kb`, `gate` and `settings` from the app's state."""
    from graph_kb_api.explorer.routing import all_routes

    return all_routes()
