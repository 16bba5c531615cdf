"""The version numbers that stores and backups carry."""

# Raise it when a write rule changes, or anything that is derived from the log: verdicts, marks,
# look-up keys, fingerprints or the word index. Those are a cache, and a store names the version
# that built it. Opening a store with an older one rebuilds it. Revisions name their version too.
RULES_VERSION = 3
# The layout of a store: its tables, nodes and indexes.
FORMAT_VERSION = 3

BACKUP_FORMAT = "graph-kb-backup"
# How a backup of any version begins.
BACKUP_START = b'{"format":"%s"' % BACKUP_FORMAT.encode()
