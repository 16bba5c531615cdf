"""Groups the reports on one side of a claim into counted lines, each with its echoes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graph_kb.presentation.labels import studies_first
from graph_kb.results import ExplainedCitation, Origin, Side

RECORD_ORIGINS = ("evidence", "document", "source")


@dataclass(frozen=True)
class Line:
    counted: ExplainedCitation
    echoes: Sequence[ExplainedCitation]

    @property
    def shared(self) -> list[Origin]:
        """The origins that its echoes share with it: studies first, then the most shared."""
        joined = Counter(origin for echo in self.echoes for origin in echo.leading_origins)
        return studies_first(origin for origin, _ in joined.most_common())


def lines_of(side: Side) -> list[Line]:
    """A side's counted lines with their echoes, the most echoed first."""
    echoes = defaultdict(list)
    for cited in side.citations:
        if cited.overlaps:
            echoes[cited.overlaps.id].append(cited)
    lines = [Line(counted, echoes[counted.citation.id]) for counted in side.witness]
    return sorted(lines, key=lambda line: -len(line.echoes))


def set_aside(side: Side) -> list[ExplainedCitation]:
    return [cited for cited in side.citations if not cited.standing.eligible]
