"""The counts of one side of a claim."""

from dataclasses import dataclass, fields


@dataclass(frozen=True, slots=True)
class Counts:
    """One side of a claim. Its number of lines lies from `independent` to `independent_at_most`.

    `independent` takes every open likeness as shared, and leaves out the doubtful citations;
    unless `exact`, it is a lower bound. `independent_at_most` takes each likeness as a
    coincidence, and each doubtful citation as sound. `reports` are the citations that are not
    themselves retracted or succeeded. Of those, `untraced` do not say what they rest on,
    `notice_pending` have a retraction notice that awaits a curator, `authorless` name a study
    and no author, and `unchecked` have a stance that only an AI has judged.
    """

    citations: int
    live: int
    independent: int
    exact: bool
    reports: int
    independent_at_most: int
    untraced: int = 0
    notice_pending: int = 0
    authorless: int = 0
    unchecked: int = 0

    @property
    def doubtful(self) -> int:
        """The reports that count toward the upper figure alone."""
        return self.untraced + self.notice_pending + self.authorless + self.unchecked

    def as_columns(self, side: str) -> dict[str, int]:
        """Each count, under a name such as `support_live`."""
        return {f"{side}_{name}": getattr(self, name) for name in COUNT_NAMES}


COUNT_NAMES = tuple(field.name for field in fields(Counts))
NO_COUNTS = Counts(0, 0, 0, True, 0, 0)
