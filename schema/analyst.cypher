// Questions to ask in Neo4j Browser. Set a parameter first, as in  :param id => 'claim-1'
// Edges stay when a record is retracted. So these keep to the citations whose `standing` is
// 'counted' or 'shared_origin', and to the edges that are not marked `retracted`.

// name: inflated_claims
// The claims with the most live citations beyond their independent lines.
MATCH (c:KBRecord:Claim)
WHERE c.support_live > c.support_independent AND NOT c.succeeded
RETURN c.id AS id, c.text AS text, c.support_live AS citations,
  c.support_independent AS independent
ORDER BY citations - independent DESC, id LIMIT 25;

// name: counted_citations
// The citations that make up the counts of the claim $id: one for each independent line.
MATCH (:KBRecord:Claim {id: $id})<-[cites:SUPPORTS|REFUTES {standing: 'counted'}]-(e:Evidence)
RETURN type(cites) AS side, e.id AS evidence, coalesce(e.quote, e.text) AS text
ORDER BY side DESC, evidence;

// name: roots_of_claim
// The original observations under the claim $id, and who made them.
MATCH (:KBRecord:Claim {id: $id})<-[cites:SUPPORTS]-(e:Evidence)
WHERE cites.standing IN ['counted', 'shared_origin']
MATCH (e)(()-[step:DERIVED_FROM WHERE step.retracted IS NULL]->())*(root:Evidence)
WITH DISTINCT root
WHERE NOT EXISTS { (root)-[step:DERIVED_FROM WHERE step.retracted IS NULL]->() }
RETURN root.id AS id, COLLECT {
  MATCH (root)-[:QUOTES*0..1]->()-[by:ATTRIBUTED_TO WHERE by.retracted IS NULL]->(s:Source)
  RETURN DISTINCT s.id
} AS sources
ORDER BY id;

// name: claims_resting_on_source
// The claims whose support rests on the source $id, at any remove.
MATCH (:KBRecord:Source {id: $id})<-[by:ATTRIBUTED_TO]-()<-[:QUOTES*0..1]-(said:Evidence)
WHERE by.retracted IS NULL
MATCH (said)(()<-[step:DERIVED_FROM WHERE step.retracted IS NULL]-())*(e:Evidence)
WITH DISTINCT e
MATCH (e)-[cites:SUPPORTS]->(c:Claim)
WHERE cites.standing IN ['counted', 'shared_origin']
RETURN DISTINCT c.id AS id, c.support_independent AS independent
ORDER BY id;

// name: contested_claims
MATCH (c:KBRecord:Claim {contested: true})
RETURN c.id AS id, c.text AS text, c.balance AS balance,
  COLLECT {
    MATCH (c)-[stated:CONTRADICTS WHERE stated.retracted IS NULL]-(rival:Claim)
    RETURN DISTINCT rival.id
  } AS rivals
ORDER BY id;

// name: history_of_claim
// How the verdict on the claim $id has changed, and who wrote each change.
MATCH (v:KBVerdict {claim: $id})
MATCH (r:KBRevision {number: v.since})
RETURN r.number AS revision, r.time AS time, r.actor AS actor, v.status AS status,
  v.support_independent AS independent
ORDER BY revision;
