"""The records that lists and pictures of a record's neighbours leave out."""

from collections.abc import Collection

from graph_kb import Snapshot
from graph_kb.model.imported import STATED_DERIVATION

_STATED = "algorithm:{name}@{version}".format_map(STATED_DERIVATION)


def unshown(snapshot: Snapshot, ids: Collection[str]) -> set[str]:
    """The earlier forms of evidence among these, and the algorithm of a stated derivation.

    An earlier form is still shown if current evidence derives from it and not from its edit.
    """
    acted_on = snapshot.records({edge.target for edge in snapshot.edges(ids, ["TARGETS"], "in")})
    earlier = {id for id, each in acted_on.items() if each.successor and each.type == "evidence"}
    derived = {edge.source for edge in snapshot.edges(earlier, ["DERIVED_FROM"], "in")}
    current = (each for each in snapshot.records(derived).values() if not each.successor)
    return earlier.difference(*(each.parents for each in current)) | {_STATED}.intersection(ids)
