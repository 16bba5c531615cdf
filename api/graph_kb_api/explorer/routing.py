"""Every address. Ids travel in the query string, since one may hold any character."""

from starlette.routing import BaseRoute, Mount, Route

from graph_kb_api.explorer.endpoints import Assets, page
from graph_kb_api.explorer.pages import claims


def all_routes() -> list[BaseRoute]:
    return [
        Route("/", page(claims.listing)),
        Mount("/static", Assets()),
    ]
