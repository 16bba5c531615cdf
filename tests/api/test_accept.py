import pytest

from graph_kb_api.server.endpoints import GRAPHQL_RESPONSE as NEWER
from graph_kb_api.server.endpoints import JSON, graphql_media_type
from tests.api.support import Api


@pytest.mark.parametrize(
    ("accept", "chosen"),
    [
        ("", JSON),
        ("*/*", JSON),
        ("text/plain", JSON),
        (f"{JSON}, {NEWER}", NEWER),
        (f"{NEWER}; charset=utf-8, {JSON};q=0.9", NEWER),
        (f"{NEWER};q=0.5, {JSON}", JSON),
        (f"{NEWER};q=0, {JSON}", JSON),
        (f"{NEWER} ; Q=0.000", JSON),
        (f"{NEWER};q=high", NEWER),
        (f"{JSON};q=0, */*", NEWER),
        (f"{JSON};q=0, {NEWER};q=0, */*", None),
        ("*/*;q=0", None),
    ],
)
def test_weights_choose_the_media_type(accept, chosen):
    assert graphql_media_type(accept) == chosen


def test_a_refused_type_is_never_sent(scratch):
    http = Api(scratch).http
    answer = http.post("/graphql", json={"query": "{"}, headers={"Accept": f"{NEWER};q=0, {JSON}"})
    assert (answer.status_code, answer.headers["Content-Type"]) == (200, JSON)
    write = {
        "query": 'mutation { submit(batch: {claims: [{id: "c", text: "So."}]}) { __typename } }'
    }
    assert http.post("/graphql", json=write, headers={"Accept": "*/*;q=0"}).status_code == 406
    assert scratch.revision == 0
    assert http.get("/graphql", headers={"Accept": "text/html;q=0"}).status_code == 405
