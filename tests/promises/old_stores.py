"""Puts a store that a release wrote in place, as that release left it."""

import gzip
import json

from graph_kb import KnowledgeBase


def unpack_sqlite(folder, path):
    path.write_bytes(gzip.decompress((folder / "store.db.gz").read_bytes()))


def dumped_graph(folder):
    def with_bytes(value):
        return bytes.fromhex(value["hex"]) if value.keys() == {"hex"} else value

    dump = gzip.decompress((folder / "neo4j.json.gz").read_bytes())
    return json.loads(dump, object_hook=with_bytes)


def load_neo4j(folder, location, cypher):
    # The constraints and indexes, without the head node that comes with them.
    KnowledgeBase(location).close()
    cypher("MATCH (head:KBHead) DELETE head")
    cypher(
        """UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.properties
        WITH collect(n) AS made UNWIND $edges AS edge
        WITH edge, made[edge.start] AS start, made[edge.end] AS end
        CREATE (start)-[e:$(edge.type)]->(end) SET e = edge.properties""",
        **dumped_graph(folder),
    )
