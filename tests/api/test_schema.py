import graphql
import pytest

from graph_kb.model.records import ACTION_TYPES, RECORD_CLASSES
from graph_kb_api.demo import load_sample
from graph_kb_api.graphql.schema import executable, schema
from graph_kb_api.graphql.types import node_classes
from tests.api.support import ROOT, Api

EXAMPLES = sorted((ROOT / "api" / "examples").glob("*.graphql"))


def built(path):
    return graphql.build_schema(path.read_text(encoding="utf-8"))


def test_the_published_schema_is_up_to_date():
    published = (ROOT / "api" / "schema.graphql").read_text(encoding="utf-8")
    fix = "run: uv run python -m graph_kb_api.graphql.schema > api/schema.graphql"
    assert published.strip() == str(schema).strip(), fix


@pytest.mark.parametrize("path", ["tests/api/core.graphql", "../shared/design/core.graphql"])
def test_no_promised_name_is_dropped(path):
    if not (ROOT / path).exists():
        pytest.skip("the design is not beside the checkout")
    published = built(ROOT / "api" / "schema.graphql")
    assert graphql.find_breaking_changes(built(ROOT / path), published) == []


def test_every_type_and_field_is_described():
    types = [t for t in executable.type_map.values() if not graphql.is_introspection_type(t)]
    bare = [type.name for type in types if not type.description] + [
        f"{type.name}.{name}"
        for type in types
        for name, field in getattr(type, "fields", {}).items()
        if not field.description
    ]
    assert bare == []


def test_every_record_has_a_type_and_every_action_a_mutation():
    assert {*node_classes._PLAIN, "claim", "evidence"} == set(RECORD_CLASSES)
    renamed = {"contradiction": "contradict", "same_origin": "sameOrigin", "policy": "setPolicy"}
    renamed |= {"dismissal": "dismiss", "acceptance": "accept"}
    mutations = executable.mutation_type.fields
    written_by_files = {"succession", "transfer"}
    assert {
        renamed.get(type, type) for type in {*ACTION_TYPES} - written_by_files
    } <= mutations.keys()
    assert all("dryRun" in field.args for field in mutations.values())


def test_introspection_is_within_the_default_limits(scratch):
    answer = Api(scratch).data(graphql.get_introspection_query())
    assert "Claim" in graphql.build_client_schema(answer).type_map


def test_every_example_finds_something_in_the_demo(kb, api):
    load_sample(kb)
    revision = kb.revision
    assert len(EXAMPLES) > 5
    for path in EXAMPLES:
        text = path.read_text(encoding="utf-8")
        if "\nsubscription" in text:
            with api.socket() as socket:
                socket.send_json({"type": "subscribe", "id": "1", "payload": {"query": text}})
                data = socket.receive_json()["payload"]["data"]
        else:
            data = api.data(text)
        for value in data.values():
            assert value, path.name
            assert value.get("nodes", True), path.name
            assert "findings" not in value, path.name
    assert kb.revision == revision


def test_operations_run_against_the_published_schema():
    published = built(ROOT / "api" / "schema.graphql")
    assert executable.type_map.keys() == published.type_map.keys()
    assert graphql.find_breaking_changes(published, executable) == []
