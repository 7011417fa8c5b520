"""Check the plain arguments of chains and results as they are given."""

from collections.abc import Mapping

from symbounds.errors import InputError, quoted
from symbounds.syntax.inputs import read, to_names


def to_text(value: object, what: str) -> str:
    if not isinstance(value, str | None):
        raise InputError(f"{what} must be text, not {type(value).__name__}")
    return value or ""


def to_id(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError("a result needs an id, as text")
    return value


def to_name(value: object, what: str) -> str:
    names = to_names(value, what)
    if len(names) != 1:
        raise InputError(f"{what} takes one name, not {quoted(value)}")
    return names[0]


def require_term(value: object, what: str) -> None:
    """Text is left for later: only the proof that uses it knows which names are functions."""
    try:
        if not isinstance(value, str):
            read(value)
    except InputError as error:
        raise InputError(f"{what}: {error}") from None


def require_values(values: Mapping[str, object]) -> None:
    for name, value in values.items():
        require_term(value, f"at: the value of {to_name(name, 'at')}")
