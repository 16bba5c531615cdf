"""A picture's boxes and arrows, before they are laid out."""

from collections.abc import Sequence
from dataclasses import dataclass

from graph_kb.model.content import Document, Source
from graph_kb.presentation.count_wording import lines_figure
from graph_kb.presentation.labels import given_date
from graph_kb.results import AssessedClaim, RecordDetails
from graph_kb_api.shared.wording import words

# Past this many boxes, each shrinks to one line.
ROOMY = 60


@dataclass(frozen=True)
class Box:
    """A node. `kind` sets its shape, `styles` its colour; `more` links to `hidden` neighbours."""

    id: str
    kind: str
    caption: str
    label: str
    note: str = ""
    styles: Sequence[str] = ()
    href: str | None = None
    hidden: int = 0
    more: str | None = None
    is_cited_by_ai: bool = False


@dataclass(frozen=True)
class Arrow:
    """From what is relied on to what relies on it. A `backwards` one runs right to left."""

    start: str
    end: str
    kind: str
    styles: Sequence[str] = ()
    backwards: bool = False


@dataclass(frozen=True)
class Scene:
    title: str
    boxes: Sequence[Box]
    arrows: Sequence[Arrow]
    is_capped: bool = False
    # Wide claims in one column, with their evidence on either side.
    has_columns: bool = False

    @property
    def is_compact(self) -> bool:
        return len(self.boxes) > ROOMY and not self.has_columns


def record_box(details: RecordDetails, source_names: Sequence[str] = ()) -> Box:
    record, caption, note = details.record, details.type, ", ".join(source_names)
    if isinstance(record, Source):
        caption = f"source · {'AI' if record.kind == 'ai' else record.kind}"
    if isinstance(record, Document) and record.published_at:
        caption = f"document · {given_date(record.published_at)}"
    if details.withdrawn_by or details.outdated:
        caption = f"{details.type} · {'withdrawn' if details.withdrawn_by else 'outdated'}"
        return Box(details.id, details.type, caption, details.label, note, ["fallen"])
    return Box(details.id, details.type, caption, details.label, note)


def claim_box(claim: AssessedClaim) -> Box:
    pro, con = (lines_figure(side, short=True) for side in (claim.support, claim.refutation))
    note = f"{pro} for · {con} against"
    return Box(claim.id, "claim", f"claim · {words(claim.epistemic_state)}", claim.text, note)
