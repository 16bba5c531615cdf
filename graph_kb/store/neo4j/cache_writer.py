"""Replaces all that is derived from the log. It is as large as the store, so it is staged."""

from collections.abc import Iterable, Mapping

from graph_kb.model.digests import StoredRecord
from graph_kb.model.graph import Edge
from graph_kb.model.verdict import Standing, Verdict
from graph_kb.store.neo4j import writer
from graph_kb.store.neo4j.changes import Changes
from graph_kb.store.neo4j.staging import Staging


class Neo4jCacheWriter:
    def __init__(self, staging: Staging) -> None:
        self._staging, self._changes = staging, Changes()
        self._newest: dict[str, Verdict] = {}

    def _room(self) -> Changes:
        if self._changes.weight >= writer.MOST_WEIGHT:
            self._staging.run(self._changes.write)
            self._changes = Changes()
        return self._changes

    def put_words(self, rows: Iterable[StoredRecord]) -> None:
        for row in rows:
            self._room().add_words(row)

    def put_verdicts(self, revision: int, verdicts: Mapping[str, Verdict]) -> None:
        for claim, verdict in verdicts.items():
            self._room().add_verdict(claim, revision, verdict, show=False)
        self._newest.update(verdicts)

    def put_marks(
        self,
        standings: Iterable[tuple[str, Mapping[str, Standing]]],
        retractions: Iterable[tuple[Edge, bool]],
    ) -> None:
        for claim, own in standings:
            self._room().add_standings(claim, own)
        for retraction in retractions:
            self._room().retractions.append(retraction)

    def put_keys(self, revision: int, keys: Iterable[tuple[str, str]]) -> None:
        for key, id in keys:
            self._room().keys.append((key, id, revision))

    def put_fingerprints(self, fingerprints: Mapping[str, bytes]) -> None:
        for id, runs in fingerprints.items():
            self._room().add_fingerprint(id, runs)

    def finish(self) -> None:
        """Claims' nodes change last, so that after a kill they still tell the earlier counts."""
        for claim, verdict in self._newest.items():
            self._room().set_properties(claim, verdict.to_columns())
        self._staging.run(self._changes.write)
        self._staging.publish()
