"""What may stand after ``by=`` in a step."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from symbounds.chain.arguments import require_term, require_values
from symbounds.errors import InputError, quoted


@dataclass(frozen=True)
class Citation:
    source: str


@dataclass(frozen=True)
class LawUse:
    name: str
    terms: tuple[object, ...]


@dataclass(frozen=True, eq=False)
class Instance:
    """A result, a line or a hypothesis, with values for some of its names."""

    subject: object
    values: Mapping[str, object]

    def __post_init__(self) -> None:
        require_values(self.values)


@dataclass(frozen=True)
class Hypothesis:
    name: str

    def at(self, /, **values: object) -> Instance:
        """The hypothesis at these values of its quantified variables."""
        return Instance(self, values)


def cite(source: str) -> Citation:
    """Take a step from an outside result. Whatever rests on the step shows the citation."""
    if not isinstance(source, str) or not source.strip():
        raise InputError("cite takes a source: the name of an outside result, as text")
    return Citation(source.strip())


def law(name: str, *terms: object) -> LawUse:
    """Apply a primitive law to these terms. Its premises are checked."""
    from inspect import signature

    from symbounds.kernel.probability.laws import LAWS

    if not isinstance(name, str) or name not in LAWS:
        known = ", ".join(sorted(LAWS))
        raise InputError(f"there is no law with the name {quoted(name)}; the laws are {known}")
    takes = signature(LAWS[name][1])
    try:
        takes.bind(*terms)
    except TypeError:
        raise InputError(f"the law {name} takes ({', '.join(takes.parameters)})") from None
    for term in terms:
        require_term(term, f"the terms of the law {name}")
    return LawUse(name, terms)
