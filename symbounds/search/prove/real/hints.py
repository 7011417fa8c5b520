"""Suggestions that a user can give the search. They are checked like any other step."""

from dataclasses import dataclass

from symbounds.errors import InputError, at_place
from symbounds.kernel.terms import Term


@dataclass(frozen=True)
class Lemma:
    formula: Term

    def __repr__(self) -> str:
        return f"lemma({str(self.formula)!r})"


@dataclass(frozen=True)
class Substitution:
    pairs: tuple[tuple[Term, Term], ...]

    def __repr__(self) -> str:
        return f"substitution({', '.join(f'{name}={str(value)!r}' for name, value in self.pairs)})"


@dataclass(frozen=True)
class Cases:
    conditions: tuple[Term, ...]

    def __repr__(self) -> str:
        return f"cases({', '.join(repr(str(condition)) for condition in self.conditions)})"


Hint = Lemma | Substitution | Cases


def _real(value: object, what: str, is_formula: bool) -> Term:
    from symbounds.syntax.inputs import to_term

    with at_place(what):
        term = to_term(value)
    if term.is_formula != is_formula:
        raise InputError(f"{what} must be {'a relation' if is_formula else 'a value'}, not {term}")
    if not term.is_real:
        raise InputError(f"{what} must be about real variables alone, and {term} is not")
    return term


def lemma(formula: object) -> Lemma:
    """A hint: prove this from the assumptions first, then use it."""
    return Lemma(_real(formula, "a lemma", is_formula=True))


def substitution(**values: object) -> Substitution:
    """A hint: change variables, as in ``substitution(u="b*t/v")`` or ``substitution(x="1/y")``."""
    if not values:
        raise InputError('a substitution needs a name and a value, as in substitution(u="x/y")')
    pairs = []
    for text, given in values.items():
        name, value = _real(text, "a name", False), _real(given, f"the value of {text}", False)
        if name.op != "var" or name in value.free or not value.free:
            raise InputError(f"{text} = {value} does not give one variable in terms of others")
        pairs.append((name, value))
    return Substitution(tuple(pairs))


def cases(*conditions: object) -> Cases:
    """A hint: treat each condition apart, and then whatever they leave out."""
    if not conditions:
        raise InputError('cases needs at least one condition, as in cases("x <= 1")')
    return Cases(tuple(_real(condition, "a case", is_formula=True) for condition in conditions))
