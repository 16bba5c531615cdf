"""The Cypher files of `schema/`: how a database is set up, and how it checks a commit."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from graph_kb.errors import StoreError
from graph_kb.model.findings import MAX_FINDINGS, Finding
from graph_kb.model.graph import EDGE_TYPES, NODE_LABELS
from graph_kb.model.versions import FORMAT_VERSION, RULES_VERSION
from graph_kb.store import rows
from graph_kb.store.neo4j.database import Database, Query

OLDEST_SERVER = (5, 26)

HEAD = f"""MERGE (h:KBHead {{id: 'head'}})
    ON CREATE SET h.format = {FORMAT_VERSION}, h.rules = {RULES_VERSION}"""
EACH_RECORD = """UNWIND $ids AS wanted
    MATCH (n:KBRecord {id: wanted}) USING INDEX SEEK n:KBRecord(id)"""
_ALL_RECORDS = "MATCH (n:KBRecord)"
_NAMED = re.compile(r"^// name: (\w+)\n(?://[^\n]*\n)*(.*?);$", re.MULTILINE | re.DOTALL)


@cache
def statements(file: str) -> dict[str, str]:
    """By name. A wheel holds the folder inside the package, and a checkout beside it."""
    package = Path(__file__).parents[2]
    folder = package / "schema" if (package / "schema").is_dir() else package.parent / "schema"
    return dict(_NAMED.findall((folder / f"{file}.cypher").read_text(encoding="utf-8")))


def server_of(database: Database) -> tuple[str, str]:
    """The server's version and edition."""
    ((version, edition),) = database.query(
        """CALL dbms.components() YIELD name, versions, edition
        WHERE name = 'Neo4j Kernel' RETURN versions[0], edition""",
        {},
    )
    return version, edition


def is_current(format: object, rules: object, database: Database) -> bool:
    """From the properties of the head node."""
    name = f"The store at {database.url}"
    if not isinstance(format, int) or format < 1:
        raise StoreError(
            f"{name} names no format: another program has changed or deleted its KBHead node. "
            "Try again, and if this remains, restore a backup."
        )
    return rows.is_current(format, rules if isinstance(rules, int) else 0, name)


def versions(database: Database) -> tuple[object, object]:
    """The store's format, and the rules that built its cache."""
    found = database.query("MATCH (h:KBHead) RETURN h.format, h.rules", {})
    return (found[0][0], found[0][1]) if found else (None, None)


def prepare(database: Database, *, create: bool) -> None:
    """Set up a new store. The head node comes last, so a set-up that was cut short is run again."""
    if database.query("MATCH (h:KBHead) RETURN 1", {}):
        return
    if not create and not database.query("MATCH (r:KBRevision) RETURN 1 LIMIT 1", {}):
        raise StoreError(
            f"There is no store at {database.url}. Check NEO4J_DATABASE, or import into it first."
        )
    create_indexes(database)
    database.update(HEAD, {})


def create_indexes(database: Database) -> None:
    """Make the constraints and indexes that are missing."""
    version, edition = server_of(database)
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_SERVER:
        raise StoreError(f"{database.url} runs Neo4j {version}. Upgrade it to 5.26 or later.")
    wanted = statements("constraints")
    if edition == "enterprise":
        wanted = wanted | statements("constraints-enterprise")
    online = database.update(
        "SHOW INDEXES YIELD name, state WHERE state = 'ONLINE' RETURN name", {}
    )
    for name in sorted(wanted.keys() - {name for (name,) in online}):
        _apply(database, wanted[name])
        if name in statements("constraints"):
            database.update("CALL db.awaitIndex($name, 600)", {"name": name})


def _apply(database: Database, statement: str) -> None:
    try:
        database.update(statement, {})
    except StoreError:
        # IF NOT EXISTS can fail while another process is making the same thing.
        database.update(statement, {})


def clashes(database: Database) -> list[str]:
    """The names of other people's constraints and indexes that also bind graph-kb's nodes."""
    shared = {"shared": [*NODE_LABELS.values(), "Revision", *EDGE_TYPES, "FOLLOWS"]}
    binds = "WHERE any(label IN labelsOrTypes WHERE label IN $shared)"
    constraints = f"SHOW CONSTRAINTS YIELD name, labelsOrTypes {binds} RETURN name"
    # Only these kinds of index refuse a long value.
    indexes = f"""SHOW INDEXES YIELD name, labelsOrTypes, type
        {binds} AND type IN ['RANGE', 'TEXT'] RETURN name"""
    return sorted(
        {name for each in (constraints, indexes) for (name,) in database.query(each, shared)}
    )


def violations(query: Query, ids: Collection[str] | None = None) -> Iterator[Finding]:
    """Run the integrity queries on some records, or on all."""
    start = _ALL_RECORDS if ids is None else EACH_RECORD
    # As one statement, they look each record up once.
    checks = " UNION ALL ".join(
        f"CALL (n) {{{check.removeprefix(_ALL_RECORDS)}}} RETURN '{code}' AS code, id, problem"
        for code, check in statements("integrity").items()
    )
    statement = f"{start} CALL (n) {{{checks}}} RETURN code, id, problem LIMIT {MAX_FINDINGS}"
    for chunk in [[]] if ids is None else rows.chunks(ids, 20_000):
        for code, id, problem in query(statement, {"ids": chunk}):
            yield Finding(code, f"{problem}.", str(id))
