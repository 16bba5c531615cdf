"""The facade's methods for the safety of the log."""

from pathlib import Path

from graph_kb.custody.backup import back_up
from graph_kb.custody.restore import restore
from graph_kb.custody.results import Backup, Verification
from graph_kb.custody.verify import verify
from graph_kb.rules.report import Finding
from graph_kb.session import Session
from graph_kb.store.rows import refusal
from graph_kb.writing.plan import Progress, no_progress


class CustodyMethods(Session):
    def verify(self, head: str | None = None, *, progress: Progress = no_progress) -> Verification:
        """Check the whole store. `head` is a hash noted earlier, which the log must still hold."""
        return verify(self._store, head, progress)

    def backup(self, path: str | Path, *, progress: Progress = no_progress) -> Backup:
        """Write the whole log to a new file. Others may go on writing meanwhile."""
        return back_up(self._store, Path(path), progress)

    def restore(self, path: str | Path, *, progress: Progress = no_progress) -> Backup:
        """Fill this store, which must be empty, from a backup: all of it, or nothing."""
        if not self.actor.is_at_least("admin"):
            forbidden = Finding("FORBIDDEN", "Only an admin may restore; ask one to do it.")
            raise refusal([forbidden], self._moment().view.revision)
        return restore(self._store, Path(path), progress)
