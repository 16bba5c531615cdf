"""The web explorer: pages that show why a claim counts as it does."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from starlette.routing import BaseRoute


def routes() -> "list[BaseRoute]":
    """The explorer's routes. Handlers read `kb`, `gate` and `settings` from the app's state.

    The demo also sets `notice`, a line for every page, and `tour`, the claims to start from.
    """
    from graph_kb_api.explorer.routing import all_routes

    return all_routes()
