"""The errors that bad input raises."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any


class InputError(ValueError):
    """Input that cannot be used. The message names the place and the cause."""


class AmbiguousInput(InputError):
    """Input with more than one sensible meaning; ``readings`` holds them."""

    def __init__(self, message: str, readings: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.readings = list(readings)


class Refusal(Exception):
    """A rule does not apply. The message says what is missing."""


class IllSorted(Refusal, InputError):
    """A term that cannot be built: bad input from a user, and a bad guess from a search."""


def error_at(text: str, position: int, cause: str) -> InputError:
    """An error that quotes the part of ``text`` around ``position``."""
    start, end = max(0, position - 30), position + 30
    excerpt = ("..." if start else "") + text[start:end] + ("..." if end < len(text) else "")
    return InputError(f"column {position + 1} of {excerpt!r}: {cause}")


@contextmanager
def at_place(place: str) -> Iterator[None]:
    """Put the place, such as an argument's name, before the message of an InputError."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def quoted(value: object) -> str:
    """A bad value, short enough for a message."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a value that is too long to show"
    return text if len(text) <= 60 else text[:57] + "..."


def short(formula: object, most: int = 200) -> str:
    """Its text; the middle of a very long one is left out."""
    text = str(formula)
    return text if len(text) <= most else f"{text[: most // 2]}...{text[-most // 2 :]}"
