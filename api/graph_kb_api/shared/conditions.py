"""Conditions on attributes, as they are typed in a command or an address."""

from collections.abc import Iterable


def attribute_conditions(typed: Iterable[str] | None) -> list[tuple[str, str]]:
    """Each NAME=VALUE as a pair, for a `ClaimFilter`."""
    from graph_kb import InputError

    pairs = []
    for each in typed or ():
        name, _, value = each.partition("=")
        if not (name.strip() and value.strip()):
            raise InputError(f"{each!r} is not NAME=VALUE; write it like event=flood.")
        pairs.append((name, value))
    return pairs
