"""The values that a user gives with ``at``, and putting them into a formula."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from functools import lru_cache
from numbers import Integral
from typing import TypeVar

from symbounds.budget import Budget
from symbounds.chain.arguments import to_name
from symbounds.errors import InputError, at_place, quoted
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import Certificate
from symbounds.kernel.certified.digits import round_ends, round_fraction
from symbounds.kernel.certified.intervals import precision
from symbounds.kernel.certified.unrolling import MAX_TERMS, MOST_RUN, Cause, Obstacle, unrolled
from symbounds.kernel.core import Sentence
from symbounds.kernel.operators import LETTERS, domain
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import (
    NO_INFINITY,
    RELATIONS,
    Term,
    all_of,
    literal,
    var,
)
from symbounds.kernel.verdict import Verdict, unknown
from symbounds.numerics.subject import Subject
from symbounds.search import worker
from symbounds.search.store.resuming import run_with_store
from symbounds.search.store.transcript import transcribed
from symbounds.syntax.inputs import to_term
from symbounds.syntax.sizes import require_sizes
from symbounds.syntax.text.limits import check_limits, names_infinity

MAX_DIGITS = 10_000
Found = TypeVar("Found")
Point = dict[Term, Term]
_OBSTACLES = {
    Cause.NOT_REAL: "{} is not a formula in real numbers, so it has no value here",
    Cause.OPEN_CASE: "cannot tell whether {} holds; write the cases with min and max",
    Cause.OPEN_RANGE: "the range of {} must be two known whole numbers",
    Cause.EMPTY_RANGE: "{} is undefined: its range is empty",
    Cause.TOO_LONG_TO_WRITE: f"{{}} is too long: the limit is {MAX_TERMS:,} terms in a search, "
    f"in a condition, or beside If, Indicator or Let, and {MOST_RUN:,} in a plain value",
    Cause.TOO_LONG_TO_RUN: f"{{}} is too long: the limit for one formula is {MOST_RUN:,} terms",
    Cause.UNDEFINED_TERM: "{} has an undefined term, {}",
    Cause.UNDEFINED_AT_TOTAL: "the formula is undefined at the value of its sum or product",
    Cause.UNSETTLED_TOTAL: "the digits of this sum or product are not settled; it may be 0, or a "
    f"tie, which can be shown for at most {MAX_TERMS:,} terms",
}


class NoAnswer(InputError):
    """``status`` is refuted where no answer exists, and unknown where none could be certified."""

    def __init__(self, message: str, status: str = "unknown") -> None:
        super().__init__(message)
        self.status = status


class Outside(InputError):
    """A condition fails at the point, or the formula is undefined. ``brief`` omits the point."""

    def __init__(
        self, message: str, brief: Sentence = (), certificate: Certificate | None = None
    ) -> None:
        super().__init__(message)
        self.brief = brief
        self.certificate = certificate  # that no values of the other names would do


def in_worker(
    function: Callable[..., Found],
    *arguments: object,
    seconds: float,
    lost: str,
    store: bool = False,
) -> Found:
    """``lost`` begins the message of the ``NoAnswer`` for a task that was stopped."""
    try:
        return (run_with_store if store else worker.run)(function, *arguments, timeout=seconds)
    except worker.Stopped as stop:
        raise NoAnswer(f"{lost} {stop}".lstrip()) from None


@transcribed(lambda problem: unknown(problem, "The time limit was reached."))
def decided(problem: Problem, budget: Budget) -> Verdict:
    from symbounds.search.decide import decide  # the provers are slow to load, and often not needed

    return decide(problem, budget)


def one_name(value: object, what: str) -> Term:
    return var(_spelt(value, what) if isinstance(value, str) else to_name(value, what))


_spelt = lru_cache(maxsize=1024)(to_name)
_typed = lru_cache(maxsize=4096)(to_term)


def check_digits(digits: object) -> int:
    if isinstance(digits, bool) or not isinstance(digits, Integral):
        raise InputError(f"digits must be a whole number, not {quoted(digits)}")
    count = int(digits)
    if not 1 <= count <= MAX_DIGITS:
        raise InputError(f"digits must be from 1 to {MAX_DIGITS:,}, not {quoted(count)}")
    return count


def to_value(value: object, name: object) -> Term:
    with at_place(f"the value of {name}"):
        term = _typed(value) if isinstance(value, str) else to_term(value)
    if term.is_formula or term.op == "tuple":
        raise InputError(f"the value of {name} must be a number or a formula, not {term}")
    if term.size <= 2 and names_infinity(term):
        raise InputError(f"the value of {name}: {NO_INFINITY}")
    return term


def read_point(at: object, moving: Collection[Term] = ()) -> Point:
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
    try:
        return require_sizes(unrolled(substitute(term, point)))
    except Obstacle as obstacle:
        raise worded(obstacle) from None


def worded(obstacle: Obstacle) -> InputError:
    message = _OBSTACLES[obstacle.cause].format(*obstacle.terms)
    if obstacle.cause is Cause.OPEN_RANGE:
        names = ", ".join(sorted({name for end in obstacle.terms[1:] for name in end.names}))
        message += f"; put a formula in {names} in its place" if names else ""
    if obstacle.cause in (Cause.OPEN_CASE, Cause.UNSETTLED_TOTAL):
        return NoAnswer(message)
    if obstacle.cause in (Cause.EMPTY_RANGE, Cause.UNDEFINED_TERM, Cause.UNDEFINED_AT_TOTAL):
        return Outside(message, ("Here it is undefined",))
    return InputError(message)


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
            where = where and f" at {where}"
            owner = f" of {subject.id}" if subject.id else ""
            if truth is None:
                raise NoAnswer(f"cannot tell whether the condition {condition} holds{where}")
            message = f"the condition {condition}{owner} fails{where}{_sides(filled)}"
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
        "Gamma": "an argument other than 0, -1, -2, ...",
        "digamma": "an argument other than 0, -1, -2, ...",
        "factorial": "a whole number >= 0",
        "binomial": "two whole numbers, the first >= 0",
        "binomial_cdf": "a whole k and a whole n >= 0",
        "binomial_sf": "a whole k and a whole n >= 0",
        "kl": "0 <= q <= 1 and 0 < p < 1",
        "asin": "an argument from -1 to 1",
        "acos": "an argument from -1 to 1",
        "tan": "an argument whose cosine is not 0",
        "lambertw": "an argument >= -1/e, and < 0 on the branch -1",
    }
    name = "a power" if term.op == "pow" else term.op
    if term.op not in needs:
        general = term.with_args(LETTERS[: len(term.args)])
        return f"{general} needs {all_of(domain(general) or ())}, but gets {values}"
    return f"{name} needs {needs[term.op]}, but gets {values}"
