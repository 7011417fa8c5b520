"""A search that found nothing shows something only if it ended by itself."""

from symbounds.budget import Budget

AMPLE = 30  # CPU seconds; the searches under test end within one


def to_its_end(search):
    """``search(budget)``. A search keeps back part of its time, so half is taken to be all."""
    budget = Budget(AMPLE)
    found = search(budget)
    assert budget.left > AMPLE / 2, "the time limit ended the search"
    return found
