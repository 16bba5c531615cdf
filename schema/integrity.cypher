// What constraints cannot say. On a sound store, each query returns no rows.
// Run as written, they check the whole database. Each commit runs them on the records that it
// touched, by narrowing their first line, and rolls back on a hit.

// name: DERIVATION_CYCLE
// A child's `depth` exceeds its parents', so every cycle has an edge where it does not.
// Searching from those edges alone keeps the check linear on long chains.
MATCH (n:KBRecord)
MATCH (n)-[:DERIVED_FROM]->(parent:KBRecord)
WHERE coalesce(n.depth, 0) <= coalesce(parent.depth, 0)
CALL (n, parent) {
  MATCH (parent)-[:DERIVED_FROM*0..]->(ancestor)
  WITH DISTINCT ancestor
  WITH collect(ancestor) AS ancestors
  RETURN n IN ancestors AS closed
}
WITH n, parent WHERE closed
RETURN n.id AS id, 'It is its own ancestor, through ' + parent.id AS problem;

// name: MISSING_PARENT
MATCH (n:KBRecord)
WITH n WHERE n.derivation IS NOT NULL
WITH n, COUNT { (n)-[e:DERIVED_FROM]->(:KBRecord:Evidence) WHERE e.via = n.id } AS parents
WHERE parents < n.parent_count OR (parents = 0 AND NOT EXISTS { (n)-[:RELIES_ON]->(:KBRecord) })
RETURN n.id AS id, 'Its derivation lacks the edge to a parent or a premise' AS problem;

// name: MISSING_ALGORITHM
// Parents that an amendment adds have no algorithm, so only written derivations are checked.
MATCH (n:KBRecord)
WITH n WHERE n.derivation IS NOT NULL
WITH n WHERE COUNT { (n)-[:DERIVED_BY]->(:KBRecord:Algorithm) } <> 1
RETURN n.id AS id, 'Its derivation does not lead to exactly one algorithm' AS problem;

// name: SUBJECT_MISMATCH
// Redaction takes a record's subject along with its salt.
MATCH (n:KBRecord)
MATCH (n)-[:DERIVED_FROM]->(parent:KBRecord)
WHERE parent.subject <> '' AND n.salt IS NOT NULL AND coalesce(n.subject, '') <> parent.subject
RETURN n.id AS id, 'It does not name the subject of its parent ' + parent.id AS problem;
