import pytest

from tests.store.support import STORY, action, claim


@pytest.fixture
def story(kb):
    """A store of three revisions."""
    kb.add(STORY, dataset="bridge")
    kb.add([action("challenge", "doubt", claim="safe")])
    kb.add([claim("last")])
    return kb
