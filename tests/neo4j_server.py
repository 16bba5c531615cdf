"""Fixtures for a real Neo4j: the one at NEO4J_TEST_URI, or else one in Docker."""

import os
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import pytest

from tests.neo4j_reset import connect, empty, run

__all__ = ["cypher", "neo4j_location", "neo4j_server"]

# Present while a test run has the database, so that what a killed run left is known as ours.
MARKER = "KBTestRun"


def pytest_configure(config):
    config.addinivalue_line("markers", "neo4j: uses the Neo4j server; given to each such test")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """There is one database, so one worker runs every test that uses it."""
    for item in items:
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if "neo4j_server" in item.fixturenames or "neo4j" in parameters:
            item.add_marker(pytest.mark.neo4j)
            item.add_marker(pytest.mark.xdist_group("neo4j"))


def _unavailable(reason):
    message = f'{reason} Start a server with: eval "$(.ci/neo4j start)"'
    if os.environ.get("GRAPH_KB_REQUIRE_NEO4J") == "1":
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def _docker_answers():
    if "DOCKER_HOST" not in os.environ and not os.path.exists("/var/run/docker.sock"):
        return False
    # In a process of its own, as a failed attempt leaks a socket, and warnings are errors here.
    ping = [sys.executable, "-c", "import docker; docker.from_env(timeout=5).ping()"]
    return subprocess.run(ping, capture_output=True).returncode == 0


def _start_container(cleanup, patch):
    if not _docker_answers():
        _unavailable("NEO4J_TEST_URI is not set, and no Docker engine answers.")
    from testcontainers.community.neo4j import Neo4jContainer

    container = Neo4jContainer("neo4j:5.26-community")
    container.with_env("NEO4J_dbms_usage__report_enabled", "false")
    cleanup.enter_context(container)
    patch.setenv("NEO4J_USERNAME", container.username)
    patch.setenv("NEO4J_PASSWORD", container.password)
    patch.setenv("NEO4J_DATABASE", "neo4j")
    return container.get_connection_url()


def holds_other_data(driver):
    labels = [labels for (labels,) in run(driver, "MATCH (n) RETURN DISTINCT labels(n)")]
    is_ours = all(any(label.startswith("KB") for label in each) for each in labels)
    return bool(labels) and not (is_ours and [MARKER] in labels)


@pytest.fixture(scope="session")
def neo4j_server():
    with ExitStack() as cleanup, pytest.MonkeyPatch.context() as patch:
        url = os.environ.get("NEO4J_TEST_URI") or _start_container(cleanup, patch)
        driver = cleanup.enter_context(connect(url))
        if holds_other_data(driver):
            pytest.fail(
                f"{url} holds data that the tests did not make, and they would erase it. "
                "Name an empty database, or run `.ci/neo4j reset` on a throwaway one.",
                pytrace=False,
            )
        run(driver, f"MERGE (:{MARKER})")
        yield url, driver
        empty(driver)


@pytest.fixture
def neo4j_location(neo4j_server, request):
    """The URL of an empty database. The login is in the environment."""
    assert request.node.get_closest_marker("xdist_group"), "another worker may hold the database"
    url, driver = neo4j_server
    empty(driver, keep=MARKER)
    return url


@pytest.fixture
def cypher(neo4j_server):
    """Runs raw Cypher behind the engine's back, and returns its rows."""
    return partial(run, neo4j_server[1])
