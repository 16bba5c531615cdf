from contextlib import closing

import pytest

from graph_kb.store import open_store


@pytest.fixture
def store(location):
    with closing(open_store(location, create=True)) as store:
        yield store


@pytest.fixture
def neo4j_store(neo4j_location):
    with closing(open_store(neo4j_location, create=True)) as store:
        yield store
