import pytest

from graph_kb_api.shared.settings import Settings
from tests.grounding.models import Opinionated


@pytest.fixture
def query(cli, reported):
    def ask(text):
        response = cli("query", text, "--db", reported.location).json
        assert "errors" not in response
        return response["data"]

    return ask


def test_search_pages_and_filters(query):
    fields = "totalCount pageInfo { endCursor } nodes { type record { id } }"
    first = query(f'{{ search(text: "revenue", first: 2) {{ {fields} }} }}')["search"]
    after = first["pageInfo"]["endCursor"]
    rest = query(f'{{ search(text: "revenue", after: "{after}") {{ {fields} }} }}')["search"]
    assert [hit["record"]["id"] for hit in first["nodes"] + rest["nodes"]] == ["c", "q", "report"]
    assert (first["totalCount"], rest["nodes"][0]["type"]) == (3, "DOCUMENT")
    filtered = query('{ search(text: "revenue", filter: {minIndependent: 2}) { totalCount } }')
    assert filtered == {"search": {"totalCount": 0}}


def test_context(query):
    pack = query("""{ context(question: "Revenue?") { sufficient claims { nodes {
        text independentCount claim { id } supporting { standing evidence { id } } } } } }""")
    (found,) = pack["context"]["claims"]["nodes"]
    assert (found["text"], found["independentCount"]) == ("[SPECULATIVE] Revenue is growing.", 1)
    assert found["supporting"][0] == {"standing": "COUNTED", "evidence": {"id": "q"}}


def test_trace_now_and_as_of(query):
    found = query("""{
        then: trace(text: "Revenue rose in 2025.", asOf: {revision: 0}) { grounded }
        now: trace(text: "Revenue is growing.") { grounded sentences { nodes {
            label claims { id } spans { start document { id } evidence { nodes { id } } } } } }
    }""")
    assert (found["then"]["grounded"], found["now"]["grounded"]) == (False, True)
    span = {"start": 9, "document": {"id": "report"}, "evidence": {"nodes": [{"id": "q"}]}}
    expected = {"label": "GROUNDED", "claims": [{"id": "c"}], "spans": [span]}
    assert found["now"]["sentences"]["nodes"] == [expected]


def test_trace_gives_the_closest_text_and_advice_if_asked(query, monkeypatch):
    monkeypatch.setattr(Settings, "model", Opinionated("entailment"))
    fields = "sentences { nodes { label closest { start } missing advice { label model } } }"
    found = query(f"""{{
        plain: trace(text: "Revenue went up in 2025.") {{ {fields} }}
        advised: trace(text: "Revenue went up in 2025.", advise: true) {{ {fields} }}
    }}""")
    plain = {"label": "PARTIAL", "closest": [{"start": 9}], "missing": ["went"], "advice": None}
    assert found["plain"]["sentences"]["nodes"] == [plain]
    advice = {"label": "ENTAILMENT", "model": "opinionated"}
    assert found["advised"]["sentences"]["nodes"] == [plain | {"advice": advice}]
