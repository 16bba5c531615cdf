"""Empties the throwaway database that NEO4J_TEST_URI names. `.ci/neo4j reset` runs this."""

import os

from neo4j import GraphDatabase


def connect(url):
    auth = (os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ.get("NEO4J_PASSWORD", ""))
    return GraphDatabase.driver(
        url, auth=auth, notifications_min_severity="OFF", telemetry_disabled=True
    )


def run(driver, statement, **parameters):
    with driver.session(database=os.environ.get("NEO4J_DATABASE")) as session:
        return session.run(statement, parameters).values()


def empty(driver, keep="Nothing"):
    """Indexes stay, since making them again is slow."""
    run(driver, f"MATCH (n:!{keep}) CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF 5000 ROWS")


if __name__ == "__main__":
    with connect(os.environ["NEO4J_TEST_URI"]) as driver:
        empty(driver)
