"""The bounds and conditions that a table, a plot or a widget shows."""

from symbounds.errors import at_place
from symbounds.numerics.subject import Subject, labelled, resolve, resolve_bound


def subjects_of(
    things: object, what: str, assume: object = (), kind: str | None = None, relations: bool = False
) -> list[tuple[object, Subject]]:
    """Each with its label, or None. ``what`` is the argument that they were given as."""
    found = labelled(things, what)
    with at_place(what):
        found = [(label, (resolve if relations else resolve_bound)(it)) for label, it in found]
    return [(label, resolve(subject, assume, kind=kind)) for label, subject in found]
