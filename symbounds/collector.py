"""Spare the garbage collector work that cannot free anything.

In a notebook it would take a fifth of the time, walking again and again over what was just loaded.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def paused() -> Iterator[None]:
    """For code that builds many objects and no garbage."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def importing() -> Iterator[None]:
    """What an import builds lasts, so it goes straight to the oldest generation."""
    with paused():
        young = gc.get_count()[0]
        yield
        is_much = gc.get_count()[0] - young > gc.get_threshold()[0]
        if is_much and not gc.get_freeze_count():  # what others have frozen must stay so
            gc.freeze()
            gc.unfreeze()
