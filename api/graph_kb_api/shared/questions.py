"""The researcher's questions. Each entry gives a command, a tab on a claim's page and downloads.

`--help` reads this, so it must not import the engine.
"""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from graph_kb import Snapshot
    from graph_kb.results import Tabular


class Question(NamedTuple):
    """A method of `Snapshot` that takes one id and returns a table."""

    # The command's name; with underscores, the method's.
    name: str
    description: str
    # The title of its tab, if it has one.
    tab: str | None = None
    # The type of record that it is asked of.
    about: str = "claim"
    # The method's other arguments, of `by`, `count`, `scale` and `limit`.
    options: tuple[str, ...] = ()
    # Whether `Snapshot.figure` draws it.
    is_drawn: bool = False

    def ask(self, snapshot: "Snapshot", id: str, **options: object) -> "Tabular":
        """The answer. Options that the method does not take are left out."""
        method = getattr(snapshot, self.name.replace("-", "_"))
        answer: Tabular = method(id, **{k: v for k, v in options.items() if k in self.options})
        return answer


_QUESTIONS = (
    Question(
        "reports",
        "A claim's reports, with the line that each belongs to and why.",
        options=("count",),
    ),
    Question("sources", "The sources that a claim's reports come from or rest on."),
    Question(
        "timeline",
        "A claim's counts at the end of each period, from the reports published by then.",
        "Timeline",
        options=("count", "scale"),
        is_drawn=True,
    ),
    Question(
        "breakdown",
        "A claim's counts within each value of an attribute, such as the study design.",
        "Breakdown",
        options=("by", "count"),
        is_drawn=True,
    ),
    Question(
        "influence",
        "The sources and studies behind the most reports, and the lines left without each.",
        "Influence",
        options=("limit",),
    ),
    Question(
        "fragility",
        "The fewest sources whose retraction ends a claim's support, or its lead.",
        "Fragility",
    ),
    Question(
        "overlap", "How far a claim's reviews include the same studies.", "Overlap", is_drawn=True
    ),
    Question(
        "citation-flow",
        "The references between a claim's documents that each stance receives.",
        "Citation flow",
    ),
    Question(
        "after-retraction",
        "The works that cite a document, by year, before and after its retraction.",
        "After a retraction",
        about="document",
    ),
)
QUESTIONS = {each.name: each for each in _QUESTIONS}
