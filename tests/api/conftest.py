import pytest

from graph_kb import KnowledgeBase
from tests.api.support import Api


@pytest.fixture
def api(kb):
    return Api(kb)


@pytest.fixture
def scratch():
    """One store is enough for what never depends on the store."""
    with KnowledgeBase() as opened:
        yield opened
