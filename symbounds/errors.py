"""The errors that bad input raises."""

from collections.abc import Sequence
from typing import Any


class InputError(ValueError):
    """Input that cannot be used. The message names the place and the cause."""


class AmbiguousInput(InputError):
    """Input with more than one sensible meaning; ``readings`` holds them."""

    def __init__(self, message: str, readings: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.readings = list(readings)


def error_at(text: str, position: int, cause: str) -> InputError:
    """An error that quotes the part of ``text`` around ``position``."""
    start, end = max(0, position - 30), position + 30
    excerpt = ("..." if start else "") + text[start:end] + ("..." if end < len(text) else "")
    return InputError(f"column {position + 1} of {excerpt!r}: {cause}")
