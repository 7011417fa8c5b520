"""The bounds and conditions that a table, a plot or a widget shows."""

from typing import Any

from symbounds.errors import at_place
from symbounds.numerics.subject import Subject, labelled, resolve, resolve_bound


def subjects_of(
    things: Any, what: str, assume: Any = (), kind: str | None = None, relations: bool = False
) -> list[tuple[Any, Subject]]:
    """Each with its label, or None. ``what`` is the argument that they were given as."""
    found = labelled(things, what)
    with at_place(what):
        found = [(label, (resolve if relations else resolve_bound)(it)) for label, it in found]
    return [(label, resolve(subject, assume, kind=kind)) for label, subject in found]
