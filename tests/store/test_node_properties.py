from dataclasses import fields

from graph_kb.model.records import RECORD_CLASSES
from graph_kb.store.neo4j.nodes import ENGINE_PROPERTIES


def test_no_field_of_a_record_has_the_name_of_an_engines_property():
    names = {field.name for cls in RECORD_CLASSES.values() for field in fields(cls)}
    assert names & ENGINE_PROPERTIES == set()
