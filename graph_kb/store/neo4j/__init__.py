"""The store for teams: a property graph in Neo4j, which many processes may use at once."""

from graph_kb.store.neo4j.store import Neo4jStore

__all__ = ["Neo4jStore"]
