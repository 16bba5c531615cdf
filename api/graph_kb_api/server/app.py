"""The web application."""

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.routing import BaseRoute, Route, WebSocketRoute

from graph_kb import KnowledgeBase
from graph_kb_api.explorer.routing import explorer_routes
from graph_kb_api.server import endpoints
from graph_kb_api.server.metrics import Metrics
from graph_kb_api.server.middleware import (
    CheckSite,
    ExplainBodyLimit,
    Observe,
    StopAbandonedWork,
    UnderRootPath,
)
from graph_kb_api.server.sockets import graphql_socket
from graph_kb_api.shared.access import Gate
from graph_kb_api.shared.settings import Settings

_DEFAULTS = Settings()


def create_app(kb: KnowledgeBase, settings: Settings = _DEFAULTS) -> Starlette:
    """The API and the explorer over an open store, which the caller closes."""
    gate, metrics = Gate(kb, settings), Metrics()
    routes: list[BaseRoute] = [
        Route("/graphql", endpoints.graphql, methods=["POST"]),
        Route("/graphql", endpoints.graphql_by_get),
        WebSocketRoute("/graphql", graphql_socket),
        Route("/import", endpoints.import_records, methods=["POST"]),
        Route("/health", endpoints.health),
        Route("/ready", endpoints.ready),
        Route("/metrics", endpoints.metrics),
        *explorer_routes(),
    ]
    paths = {route.path for route in routes if isinstance(route, Route)}
    middleware = [
        Middleware(UnderRootPath, settings.root_path, paths),
        Middleware(Observe, metrics),
        Middleware(StopAbandonedWork, settings.lock_seconds),
        Middleware(CheckSite, gate, settings),
        Middleware(ExplainBodyLimit, settings.max_body_bytes),
        Middleware(RequestBodyLimitMiddleware, settings.max_body_bytes),
    ]
    app = Starlette(routes=routes, middleware=middleware)
    app.state.kb, app.state.gate, app.state.settings = kb, gate, settings
    app.state.metrics = metrics
    return app
