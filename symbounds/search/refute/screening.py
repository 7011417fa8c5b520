"""Where only the existence of a counterexample matters, no time goes to making it simple."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

is_screening = ContextVar("is_screening", default=False)


@contextmanager
def screening() -> Iterator[None]:
    """The kernel still checks the witness. One that refutes the claim ends the search."""
    token = is_screening.set(True)
    try:
        yield
    finally:
        is_screening.reset(token)
