// Questions to ask in Neo4j Browser. Set a parameter first, as in  :param id => 'claim-1'
// Edges stay when a record is retracted. The counts on a Claim already allow for that.

// name: inflated_claims
// The claims with the most citations beyond their independent lines.
MATCH (c:KBRecord:Claim)
WHERE c.support_citations > c.support_independent
RETURN c.id AS id, c.text AS text, c.support_citations AS citations,
  c.support_independent AS independent
ORDER BY citations - independent DESC, id LIMIT 25;

// name: roots_of_claim
// The original observations under the claim $id, and who made them.
MATCH (:KBRecord:Claim {id: $id})<-[:SUPPORTS]-(:Evidence)-[:DERIVED_FROM*0..]->(root:Evidence)
WITH DISTINCT root
WHERE NOT EXISTS { (root)-[:DERIVED_FROM]->() }
RETURN root.id AS id, COLLECT {
  MATCH (root)-[:QUOTES*0..1]->()-[:ATTRIBUTED_TO]->(s:Source) RETURN DISTINCT s.id
} AS sources
ORDER BY id;

// name: claims_resting_on_source
// The claims that cite the source $id, at any remove.
MATCH (:KBRecord:Source {id: $id})<-[:ATTRIBUTED_TO]-()<-[:QUOTES*0..1]-(said:Evidence)
MATCH (said)<-[:DERIVED_FROM*0..]-(e:Evidence)
WITH DISTINCT e
MATCH (e)-[:SUPPORTS]->(c:Claim)
RETURN DISTINCT c.id AS id, c.support_independent AS independent
ORDER BY id;

// name: contested_claims
MATCH (c:KBRecord:Claim {contested: true})
RETURN c.id AS id, c.text AS text, c.balance AS balance,
  COLLECT { MATCH (c)-[:CONTRADICTS]-(rival:Claim) RETURN DISTINCT rival.id } AS rivals
ORDER BY id;

// name: history_of_claim
// How the verdict on the claim $id has changed, and who wrote each change.
MATCH (v:KBVerdict {claim: $id})
MATCH (r:KBRevision {number: v.since})
RETURN r.number AS revision, r.time AS time, r.actor AS actor, v.status AS status,
  v.support_independent AS independent
ORDER BY revision;
