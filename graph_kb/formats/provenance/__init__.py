"""W3C PROV, in and out. Entities are evidence, agents sources, and activities algorithms."""

# Our own exports keep their ids, and the terms that PROV lacks, in these namespaces.
RECORDS = "urn:graph-kb:record:"
TERMS = "urn:graph-kb:term:"
