"""Schemathesis makes up operations from the running schema. None may meet a fault."""

import os

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from graph_kb_api.demo import load_sample
from tests.api.support import codes, listening

EXAMPLES_EACH = int(os.environ.get("GRAPH_KB_FUZZ", "3"))


@pytest.mark.slow
def test_no_generated_operation_meets_an_internal_error(kb):
    load_sample(kb)
    known = [
        id for type in ("claim", "evidence", "document", "source") for id in kb.ids(type, limit=3)
    ]
    nodes = schemathesis.graphql.nodes
    times = st.sampled_from(["0001-01-01T00:00:00+01:00", "2024", "9999-12-31", "x"])
    schemathesis.graphql.scalar(
        "ID", (st.sampled_from(known) | st.text(max_size=5)).map(nodes.String)
    )
    schemathesis.graphql.scalar("DateTime", times.map(nodes.String))
    schemathesis.graphql.scalar("JSON", st.integers().map(nodes.Int) | st.just(nodes.Object([])))
    answered = []
    with listening(kb, max_cost=10**12, max_tokens=10**5) as address:
        for loaded in schemathesis.graphql.from_url(
            f"http://{address}/graphql"
        ).get_all_operations():

            @settings(max_examples=EXAMPLES_EACH, phases=[Phase.generate])
            @given(loaded.ok().as_strategy())
            def attempt(case):
                response = case.call()
                assert response.status_code == 200, case.body
                assert not {"INTERNAL_ERROR", "STORE_UNAVAILABLE"} & set(codes(response.json())), (
                    case.body
                )
                answered.append(bool(response.json().get("data")))

            attempt()
    assert sum(answered) > len(answered) / 4
