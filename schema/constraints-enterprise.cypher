// Existence and type constraints, which only Enterprise and Aura have. graph-kb applies them there
// on first use. None is on a relationship type, since other data may use the same types.

// name: kb_record_id_exists
CREATE CONSTRAINT kb_record_id_exists IF NOT EXISTS
FOR (n:KBRecord) REQUIRE n.id IS NOT NULL;

// name: kb_record_id_typed
CREATE CONSTRAINT kb_record_id_typed IF NOT EXISTS
FOR (n:KBRecord) REQUIRE n.id IS :: STRING;

// name: kb_record_type_exists
CREATE CONSTRAINT kb_record_type_exists IF NOT EXISTS
FOR (n:KBRecord) REQUIRE n.type IS NOT NULL;

// name: kb_record_type_typed
CREATE CONSTRAINT kb_record_type_typed IF NOT EXISTS
FOR (n:KBRecord) REQUIRE n.type IS :: STRING;

// name: kb_record_revision_exists
CREATE CONSTRAINT kb_record_revision_exists IF NOT EXISTS
FOR (n:KBRecord) REQUIRE n.revision IS NOT NULL;

// name: kb_record_revision_typed
CREATE CONSTRAINT kb_record_revision_typed IF NOT EXISTS
FOR (n:KBRecord) REQUIRE n.revision IS :: INTEGER;

// name: kb_record_position_exists
CREATE CONSTRAINT kb_record_position_exists IF NOT EXISTS
FOR (n:KBRecord) REQUIRE n.position IS NOT NULL;

// name: kb_record_position_typed
CREATE CONSTRAINT kb_record_position_typed IF NOT EXISTS
FOR (n:KBRecord) REQUIRE n.position IS :: INTEGER;

// name: kb_record_digest_exists
CREATE CONSTRAINT kb_record_digest_exists IF NOT EXISTS
FOR (n:KBRecord) REQUIRE n.digest IS NOT NULL;

// name: kb_revision_number_exists
CREATE CONSTRAINT kb_revision_number_exists IF NOT EXISTS
FOR (n:KBRevision) REQUIRE n.number IS NOT NULL;

// name: kb_revision_number_typed
CREATE CONSTRAINT kb_revision_number_typed IF NOT EXISTS
FOR (n:KBRevision) REQUIRE n.number IS :: INTEGER;

// name: kb_revision_time_exists
CREATE CONSTRAINT kb_revision_time_exists IF NOT EXISTS
FOR (n:KBRevision) REQUIRE n.time IS NOT NULL;

// name: kb_revision_time_typed
CREATE CONSTRAINT kb_revision_time_typed IF NOT EXISTS
FOR (n:KBRevision) REQUIRE n.time IS :: STRING;

// name: kb_revision_previous_exists
CREATE CONSTRAINT kb_revision_previous_exists IF NOT EXISTS
FOR (n:KBRevision) REQUIRE n.previous IS NOT NULL;

// name: kb_revision_previous_typed
CREATE CONSTRAINT kb_revision_previous_typed IF NOT EXISTS
FOR (n:KBRevision) REQUIRE n.previous IS :: STRING;

// name: kb_revision_hash_exists
CREATE CONSTRAINT kb_revision_hash_exists IF NOT EXISTS
FOR (n:KBRevision) REQUIRE n.hash IS NOT NULL;

// name: kb_revision_hash_typed
CREATE CONSTRAINT kb_revision_hash_typed IF NOT EXISTS
FOR (n:KBRevision) REQUIRE n.hash IS :: STRING;

// name: kb_verdict_claim_exists
CREATE CONSTRAINT kb_verdict_claim_exists IF NOT EXISTS
FOR (n:KBVerdict) REQUIRE n.claim IS NOT NULL;

// name: kb_verdict_claim_typed
CREATE CONSTRAINT kb_verdict_claim_typed IF NOT EXISTS
FOR (n:KBVerdict) REQUIRE n.claim IS :: STRING;

// name: kb_verdict_since_exists
CREATE CONSTRAINT kb_verdict_since_exists IF NOT EXISTS
FOR (n:KBVerdict) REQUIRE n.since IS NOT NULL;

// name: kb_verdict_since_typed
CREATE CONSTRAINT kb_verdict_since_typed IF NOT EXISTS
FOR (n:KBVerdict) REQUIRE n.since IS :: INTEGER;

// name: kb_verdict_until_exists
CREATE CONSTRAINT kb_verdict_until_exists IF NOT EXISTS
FOR (n:KBVerdict) REQUIRE n.until IS NOT NULL;

// name: kb_verdict_until_typed
CREATE CONSTRAINT kb_verdict_until_typed IF NOT EXISTS
FOR (n:KBVerdict) REQUIRE n.until IS :: INTEGER;
