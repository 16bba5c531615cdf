"""Retractions that are tried out in memory, and never written."""

from collections.abc import Iterable

from graph_kb.errors import InputError
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Retract
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.content import stable_id
from graph_kb.model.graph import RETRACTABLE
from graph_kb.model.log import Revision
from graph_kb.model.scalars import id_list
from graph_kb.presentation.labels import noun_for
from graph_kb.store.overlay import Overlay
from graph_kb.store.protocol import View


def try_retracting(
    context: ReadContext, ids: str | Iterable[str]
) -> tuple[ReadContext, list[Retract]]:
    """The store as it would read with these records retracted, and the retractions."""
    # Every read asks for `tried_retractions`, and few need the code that writes.
    from graph_kb.writing.intake import Intake
    from graph_kb.writing.plan import plan_batch

    view, targets = context.view, id_list(ids)
    found = view.entries(targets)
    for id in targets:
        type = (found.get(id) or context.require(id)).record.type
        if type not in RETRACTABLE:
            raise InputError(
                f"{id!r} is a {noun_for(type)}; only these retract: {', '.join(RETRACTABLE)}."
            )
    pending = Revision(view.revision + 1, context.now, LOCAL_ADMIN)
    retractions = [
        Retract(id=stable_id("auto:what-if:", id, str(pending.number)), target=id, reason="What if")
        for id in targets
    ]
    plan = plan_batch(view, pending, Intake((), LOCAL_ADMIN), decided=retractions)
    return ReadContext(context.store, plan.overlay, context.now, context.is_as_of), retractions


def tried_retractions(view: View) -> tuple[int, list[str]]:
    """The stored revision under a view, and the ids that what-ifs have retracted on top of it."""
    ids: set[str] = set()
    while isinstance(view, Overlay):
        records = (entry.record for entry in view.new_entries.values())
        ids.update(record.target for record in records if isinstance(record, Retract))
        view = view.base
    return view.revision, sorted(ids)
