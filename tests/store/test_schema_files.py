"""The files in schema/. To write the generated one: python -m tests.store.test_schema_files"""

import json
from pathlib import Path

import pytest

from graph_kb.model.records import record_adapter
from graph_kb.store.neo4j.schema import statements

SCHEMA = Path(__file__).parents[2] / "schema"


def records_schema():
    schema = record_adapter().json_schema()
    # The engine makes algorithms itself, and `type` is what tells the other records apart.
    del schema["$defs"]["Algorithm"]
    schema["oneOf"].remove({"$ref": schema["discriminator"]["mapping"].pop("algorithm")})
    for reference in schema.pop("discriminator")["mapping"].values():
        schema["$defs"][reference.rpartition("/")[2]]["required"].insert(0, "type")
    heading = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A graph-kb record: one line of a JSON Lines import",
    }
    return json.dumps(heading | schema, indent=2) + "\n"


def test_the_json_schema_is_up_to_date():
    stored = (SCHEMA / "records.schema.json").read_text()
    assert stored == records_schema(), "Run: uv run python -m tests.store.test_schema_files"


@pytest.mark.parametrize("file", sorted(SCHEMA.glob("*.cypher")), ids=lambda file: file.name)
def test_every_statement_has_a_name_of_its_own(file):
    assert len(statements(file.stem)) == file.read_text().count(";\n") > 0


if __name__ == "__main__":
    (SCHEMA / "records.schema.json").write_text(records_schema())
