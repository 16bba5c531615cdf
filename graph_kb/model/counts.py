"""The counts of one side of a claim."""

from dataclasses import dataclass, fields


@dataclass(frozen=True, slots=True)
class Counts:
    """One side of a claim. Its number of lines lies from `independent` to `independent_at_most`.

    `independent` takes every open likeness as shared; unless `exact`, it is a lower bound.
    `independent_at_most` takes each as a coincidence. `reports` are the citations that are not
    themselves retracted or succeeded.
    """

    citations: int
    live: int
    independent: int
    exact: bool
    reports: int
    independent_at_most: int

    def as_columns(self, side: str) -> dict[str, int]:
        """Each count, under a name such as `support_live`."""
        return {f"{side}_{name}": getattr(self, name) for name in COUNT_NAMES}


COUNT_NAMES = tuple(field.name for field in fields(Counts))
NO_COUNTS = Counts(0, 0, 0, True, 0, 0)
