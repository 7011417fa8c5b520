"""The values that a user gives with ``at``, and putting them into a formula."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from typing import Any

from symbounds.errors import InputError, at_place, quoted
from symbounds.kernel.binding import body_at, substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import precision
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    add_all,
    all_of,
    any_of,
    literal,
    mul_all,
    node,
    num,
    var,
)
from symbounds.numerics.digits import round_ends, round_fraction
from symbounds.numerics.subject import Subject
from symbounds.syntax.inputs import to_names, to_term
from symbounds.syntax.text.limits import NO_INFINITY, check_limits, names_infinity

MAX_TERMS = 20_000  # of the sums and products in one formula, once they are written out
MOST_RUN = 10**7  # of those that are run in Arb
Point = dict[Term, Term]


class NoAnswer(InputError):
    """``status`` is refuted where no answer exists, and unknown where none could be certified."""

    def __init__(self, message: str, status: str = "unknown") -> None:
        super().__init__(message)
        self.status = status


class Outside(InputError):
    """A condition fails at the point, or the formula is undefined. ``brief`` omits the point."""

    def __init__(self, message: str, brief: Sentence = ()) -> None:
        super().__init__(message)
        self.brief = brief


def one_name(value: Any, what: str) -> Term:
    return _spelt(value, what) if isinstance(value, str) else _one_name(value, what)


def _one_name(value: Any, what: str) -> Term:
    names = to_names(value, what)
    if len(names) != 1:
        raise InputError(f"{what} must be one name, not {quoted(value)}")
    return var(names[0])


_spelt = lru_cache(maxsize=1024)(_one_name)
_typed = lru_cache(maxsize=4096)(to_term)


def to_value(value: Any, name: object) -> Term:
    with at_place(f"the value of {name}"):
        term = _typed(value) if isinstance(value, str) else to_term(value)
    if term.is_formula or term.op == "tuple":
        raise InputError(f"the value of {name} must be a number or a formula, not {term}")
    if term.size <= 2 and names_infinity(term):
        raise InputError(f"the value of {name}: {NO_INFINITY}")
    return term


def read_point(at: Any, moving: Collection[Term] = ()) -> Point:
    """A value may be a formula in other names; those that have values are put in."""
    if at is None:
        return {}
    if not isinstance(at, Mapping):
        raise InputError(f"at must be a dict such as {{'n': 1000}}, not {type(at).__name__}")
    point: Point = {}
    for key, value in at.items():
        leaf = one_name(key, "a key of at")
        if leaf in point:
            raise InputError(f"{leaf} is given two values")
        if leaf in moving:
            raise InputError(
                f"{leaf} is the unknown here, so it cannot be given a value too; leave it out of at"
            )
        point[leaf] = to_value(value, f"{leaf} in at")
    for _ in range(len(point) + 1):
        nested = [leaf for leaf, value in point.items() if not value.free.isdisjoint(point)]
        if not nested:
            return point
        for leaf in nested:
            point[leaf] = check_limits(substitute(point[leaf], point))
            if leaf in point[leaf].free or point[leaf].size > MAX_TERMS:
                raise InputError(f"the value of {leaf} refers to itself, or is too long")
    raise InputError("the values in at refer to each other in a circle")


def with_value(point: Point, leaf: Term, value: Term) -> Point:
    return {name: substitute(term, {leaf: value}) for name, term in point.items()} | {leaf: value}


def describe(point: Mapping[Term, Term], only: Collection[Term] | None = None) -> str:
    return ", ".join(f"{k} = {v}" for k, v in point.items() if only is None or k in only)


def require_values(term: Term, point: Point, moving: Collection[Term] = ()) -> None:
    needed = frozenset().union(*(point.get(leaf, leaf).free for leaf in term.free))
    missing = sorted(leaf.value for leaf in needed if leaf not in moving)
    if missing:
        spare = [leaf.value for leaf in point if leaf not in term.free]
        near = [
            (typed, name) for name in missing for typed in get_close_matches(name, spare, 1, 0.5)
        ]
        hint = " (is {} meant to be {}?)".format(*near[0]) if near else ""
        raise InputError(f"no value is given for {', '.join(missing)}{hint}")


def require_mention(term: Term, variable: Term, what: str) -> None:
    if variable not in term.free:
        names = ", ".join(sorted(term.names)) or "none"
        raise InputError(f"{what} does not depend on {variable}; its variables are: {names}")


def fill(term: Term, point: Point) -> Term:
    """The term at these values, with its sums, products and cases written out."""
    return _Unroller().real(substitute(term, point))


def open_conditions(subject: Subject, point: Point) -> list[Term]:
    """Refuse a point that breaks a condition. Return those, filled in, that it does not settle."""
    left = []
    for condition in subject.conditions:
        filled = substitute(condition, point)
        if filled.free:
            left.append(fill(condition, point))
            continue
        filled = fill(condition, point)
        truth = exact.defined(filled) and exact.truth(filled)
        if not truth:
            where = describe(point, condition.free)
            owner = f" of {subject.id}" if subject.id else ""
            if truth is None:
                raise NoAnswer(f"cannot tell whether the condition {condition} holds at {where}")
            message = f"the condition {condition}{owner} fails at {where}{_sides(filled)}"
            raise Outside(message, ("Needs ", condition))
    return left


def _sides(relation: Term) -> str:
    plain = relation.op not in RELATIONS or all(literal(a) is not None for a in relation.args)
    if plain or not exact.defined(relation):
        return ""
    return ": its sides are {} and {}".format(*map(roughly, relation.args))


def roughly(closed: Term) -> str:
    """Up to six digits, all of them right; the term itself if they are not settled."""
    number = exact.rational(closed)
    found = None if number is None else round_fraction(number, 6)
    for bits in (256, 4096, 32_768):
        with precision(bits):
            found = found or round_ends(*exact.enclose(closed, bits), 6, "nearest")
        if found:
            return str(found if abs(found.power) > 1000 else found.term)
    return str(closed)


def require_defined(term: Term, point: Point) -> None:
    """Refuse a point that makes a part of the term meaningless, whatever the other names are."""
    for part in term.walk() if term.is_real else [term]:
        if part.is_formula or (term.is_real and part.op in ("num", "const", "add", "mul", "neg")):
            continue
        filled = fill(part, point)
        if filled.free:
            continue
        where = f" at {describe(point, part.free)}" if part.free else ""
        try:
            exact.simplify(filled)
        except exact.Undefined as error:
            message = f"{part} is undefined{where}: {_cause(error.term)}"
            raise Outside(message, ("Here ", part, " is undefined")) from None
        except exact.Undecided:
            raise NoAnswer(f"cannot tell whether {part} is defined{where}") from None


def _cause(term: Term) -> str:
    if term.op == "div":
        return "it divides by zero"
    values = " and ".join(map(roughly, term.args))
    needs = {
        "log": "a positive argument" + ", and a positive base other than 1" * (len(term.args) > 1),
        "sqrt": "an argument >= 0",
        "pow": "a base > 0, or 0 with an exponent >= 0, or a whole exponent",
        "lambertw": "an argument >= -1/e, and < 0 on the branch -1",
    }
    name = "a power" if term.op == "pow" else term.op
    return f"{name} needs {needs.get(term.op, 'other arguments')}, but gets {values}"


class _Unroller:
    def __init__(self) -> None:
        self.room = MAX_TERMS

    def real(self, term: Term) -> Term:
        if term.is_real:
            return term
        if term.op == "let":
            return self.real(body_at(term, self.real(term.args[2])))
        if term.op in ("if", "indicator"):
            branches = term.args[1:] or (ONE, ZERO)
            return self.real(branches[0 if self.truth(self.real(term.args[0])) else 1])
        if (
            term.op in ("sum", "product", "sup", "inf", "norm", "forall", "exists")
            and term.args[2:]
        ):
            return _joined(term, [self.real(body_at(term, num(k))) for k in self.steps(term)])
        if term.bound or term.op in ("index", "call", "tuple", "random") or term.reads_law:
            raise InputError(f"{term} is not a formula in real numbers, so it has no value here")
        return term.with_args(map(self.real, term.args))

    def truth(self, formula: Term) -> bool:
        truth = None if formula.free else exact.truth(formula)
        if truth is None:
            raise NoAnswer(f"cannot tell whether {formula} holds; write the cases with min and max")
        return truth

    def steps(self, binder: Term) -> Iterable[int]:
        ends = [self.real(end) for end in binder.args[2:]]
        values = [None if end.free else exact.rational(end) for end in ends]
        low, high = (v if isinstance(v, Fraction) and v.denominator == 1 else None for v in values)
        if low is None or high is None:
            names = ", ".join(sorted(name for end in ends for name in end.names))
            advice = f"; put a formula in {names} in its place" if names else ""
            raise InputError(f"the range of {binder} must be two known whole numbers{advice}")
        self.room -= max(0, int(high - low) + 1)
        if self.room < 0:
            raise InputError(
                f"{binder} is too long: the limit is {MAX_TERMS:,} terms in a search, in a "
                f"condition, or beside If, Indicator or Let, and {MOST_RUN:,} in a plain value"
            )
        return range(int(low), int(high) + 1)


def _joined(binder: Term, parts: list[Term]) -> Term:
    if binder.op in ("sup", "inf"):
        if not parts:
            raise InputError(f"{binder} is undefined: its range is empty")
        return Term("max" if binder.op == "sup" else "min", [parts[0], *parts])
    if binder.op == "norm":
        return node("sqrt", add_all(part**2 for part in parts))
    return {"sum": add_all, "product": mul_all, "forall": all_of, "exists": any_of}[binder.op](
        parts
    )
