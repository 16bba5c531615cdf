"""Prometheus metrics. With several workers they are summed through files in a shared folder."""

import os

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        self.requests = Counter(
            "graph_kb_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "graph_kb_request_seconds", "Time to answer a request.", ["route"], registry=registry
        )
        self.errors = Counter(
            "graph_kb_graphql_errors", "Errors in GraphQL responses.", ["code"], registry=registry
        )
        self.sockets = Gauge(
            "graph_kb_websockets",
            "Open WebSockets.",
            registry=registry,
            multiprocess_mode="livesum",
        )
        self.revision = Gauge(
            "graph_kb_revision",
            "The store's newest revision.",
            registry=registry,
            multiprocess_mode="mostrecent",
        )

    def render(self) -> bytes:
        registry = self._registry
        if SHARED_FOLDER_VARIABLE in os.environ:
            registry = CollectorRegistry()
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry)
