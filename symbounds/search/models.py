"""Finite probability models that users write down: values for names, and laws."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations
from math import inf, lcm
from numbers import Integral
from operator import sub
from typing import Any, TypeVar

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from symbounds.budget import Budget
from symbounds.errors import InputError, at_place, quoted, short
from symbounds.kernel.binding import mark_random
from symbounds.kernel.certified import exact
from symbounds.kernel.core import Refusal
from symbounds.kernel.defined import conditions
from symbounds.kernel.finite.certify import FiniteModel, holds
from symbounds.kernel.finite.evaluate import Evaluator
from symbounds.kernel.finite.reals import is_number
from symbounds.kernel.finite.space import MOST_MATRIX_BITS, Coordinate, Process, Source, local
from symbounds.kernel.finite.values import (
    Table,
    Undecided,
    Value,
    Vector,
    is_closed,
    is_plain,
    reduced,
)
from symbounds.kernel.sorts import RESERVED_FACTS
from symbounds.kernel.terms import Term
from symbounds.search import worker
from symbounds.syntax.inputs import to_names, to_seconds, to_term
from symbounds.syntax.models import ModelDescription, as_term
from symbounds.syntax.spellings import RESERVED

_MOST_STATES = 1024
_MOST_BITS = 2 * 10**6  # of one entry of a power of a chain's matrix
_LIGHT_WORK = 10**6  # states cubed times bits: up to here it takes milliseconds, so no worker
_SECONDS = 60
Rows = Sequence[Sequence[Fraction]]
Found = TypeVar("Found")
Key = TypeVar("Key")


class Law:
    """The law of a random name. Each name that is given a law is independent of the others."""

    def __init__(self, kind: str, states: Sequence[Value], source: Source) -> None:
        self._kind, self._states, self._source = kind, tuple(states), source

    def _draw(self) -> Value:
        source = Source(self._source.start, self._source.matrix)
        if self._kind in ("iid", "markov"):
            return Process(source, self._states)
        value = local((Coordinate(source),), self._states)
        return Vector((), 1, value, value) if self._kind == "repeated" else value

    def __repr__(self) -> str:
        return ModelDescription({"X": self._draw()}).text()


class MarkovLaw(Law):
    """The law of a Markov chain, with its mixing coefficients."""

    def __init__(self, states: Sequence[Value], source: Source, seconds: float) -> None:
        super().__init__("markov", states, source)
        self._rows, self._seconds = source.matrix or [source.start], seconds

    @property
    def stationary(self) -> tuple[Fraction, ...]:
        """The stationary law: the chain's start if that is one, or else the only one."""
        if self._source.stationary:
            return self._source.start
        return _limited(
            "the stationary law", self._seconds, _work(self._rows), _stationary, self._rows
        )

    @cached_property
    def dobrushin(self) -> Fraction:
        """The largest total variation distance between two rows of the matrix."""
        return _limited("dobrushin", self._seconds, _work(self._rows), _dobrushin, self._rows)

    def beta(self, k: int, *, timeout: float | None = None) -> Fraction:
        """The beta-mixing coefficient at distance k of the stationary chain."""
        if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= k <= 100_000:
            raise InputError(
                f"the distance k must be an integer from 1 to 100,000, not {quoted(k)}"
            )
        seconds, rows = self._seconds if timeout is None else to_seconds(timeout), self._rows
        if self._source.matrix is None:
            return Fraction(0)
        bits = int(k) * (_denominator(rows) - 1).bit_length()
        most = min(_MOST_BITS, MOST_MATRIX_BITS // len(rows) ** 2)
        if bits > most:
            raise InputError(
                f"beta({k}) is too large to work out exactly: for this chain the distance k may be "
                f"at most {most * int(k) // bits:,}, and beta does not grow with k"
            )
        task = (self._source, int(k))
        return Fraction(*_limited(f"beta({k})", seconds, int(k) * _work(rows), _beta, *task))


def variable(law: Mapping[Key, object]) -> Law:
    """One random variable, from {value: probability}."""
    return _simple("variable", law)


def iid(law: Mapping[Key, object]) -> Law:
    """A sequence of independent copies, from {value: probability}."""
    return _simple("iid", law)


def repeated(law: Mapping[Key, object]) -> Law:
    """A sequence whose entries are all one random variable, from {value: probability}."""
    return _simple("repeated", law)


def markov(
    matrix: object, *, states: object = None, start: object = None, timeout: float = _SECONDS
) -> MarkovLaw:
    """A Markov chain, from its rows of transition probabilities.

    ``states`` are its values, by default 0, 1, ... ``start`` lists their probabilities at index 1,
    and is by default the stationary law. ``timeout`` limits the search for that law, and that for
    each coefficient.
    """
    listed, seconds = _items(matrix, "the matrix"), to_seconds(timeout)
    if len(listed) > _MOST_STATES:
        raise InputError(f"the matrix may have at most {_MOST_STATES:,} rows")
    rows, budget = [], Budget(seconds, timeout=seconds)
    for k, row in enumerate(listed, 1):
        if not budget.left:
            raise InputError(f"the matrix was not read in {seconds:g} s")
        rows.append(_probabilities(row, f"row {k} of the matrix"))
    first = None if start is None else _probabilities(start, "start")
    values = range(len(rows)) if states is None else _items(states, "states")
    if any(len(row) != len(rows) for row in (*rows, first or rows, values)):
        raise InputError(
            f"the matrix has {len(rows)} rows, so each row, states and start need that many entries"
        )
    with at_place("states"):
        fixed = list(map(_fixed, values))
    source = _limited("the stationary law", seconds, _work(rows), _source, first, rows)
    return MarkovLaw(fixed, source, seconds)


class Model(FiniteModel):
    """Values for the names of a formula.

    A name takes a number, a formula in other names, a list (a sequence from index 1), a dict
    (a function) or a law. ``outcomes`` lists dependent variables: one (probability, {name: value})
    for each outcome.
    """

    def __init__(self, outcomes: object = None, /, **names: object) -> None:
        values = {} if outcomes is None else _joint(outcomes)
        spelled = list(map(_name, names))
        functions = _callable([*values, *spelled])
        for name, value in zip(spelled, names.values(), strict=True):
            if name in values:
                raise InputError(f"{name} is given a value twice")
            with at_place(f"the value of {name}"):
                values[name] = _value(value, functions)
        try:
            super().__init__(values)
        except Refusal as refusal:
            raise InputError(str(refusal)) from None

    @classmethod
    def _of(cls, values: Mapping[str, Value]) -> Model:
        model = cls.__new__(cls)
        FiniteModel.__init__(model, values)
        return model

    def value(self, formula: object, *, timeout: float = _SECONDS) -> Any:
        """The exact value of a formula.

        It is a Fraction, or a sympy number where it is irrational; a bool for a relation, which
        must hold at every outcome; and {value: probability} for a random term.
        """
        with at_place("the formula"):
            term = mark_random(to_term(formula, _callable(self._values)), self._random)
        missing = sorted(term.names.difference(self._values))
        if missing:
            raise InputError(f"the model gives no value for {', '.join(missing)}")
        seconds = to_seconds(timeout)
        return _limited(short(term), seconds, inf, _value_in, self._values, term, seconds)

    def __repr__(self) -> str:
        return ModelDescription(self._values).text() or "Model()"


def _limited(
    what: str, seconds: float, work: float, function: Callable[..., Found], *arguments: object
) -> Found:
    """The function's value, under the hard limits unless the work is light."""
    if work <= _LIGHT_WORK:
        return function(*arguments)
    try:
        return worker.run(function, *arguments, timeout=seconds)
    except worker.Stopped as stop:
        raise InputError(f"{what} was not worked out in {seconds:g} s. {stop.reason}") from None


def _value_in(values: Mapping[str, Value], term: Term, seconds: float) -> object:
    try:
        return _evaluate(Evaluator(values, Budget(seconds, timeout=seconds)), term)
    except Undecided as cause:
        raise InputError(f"{short(term)} cannot be worked out: {cause}") from None


def _evaluate(evaluator: Evaluator, term: Term) -> object:
    for needed, part in conditions(term):
        if holds(evaluator, needed) is False:
            raise InputError(f"{short(part)} is undefined in the model: it needs {short(needed)}")
    if term.is_formula:
        truth = holds(evaluator, term)
        if truth is None:
            raise Undecided(evaluator.reals.doubt)
        return truth
    law = evaluator.laws.grouped([[evaluator.whole(evaluator.value(term))]])
    values = {value: Fraction(weight, sum(law.values())) for ((value,),), weight in law.items()}
    if not all(is_closed(value) and not isinstance(value, Table) for value in values):
        raise Undecided(evaluator.reals.doubt or "it is a function")
    if not term.is_random:
        return _public(next(iter(values)))
    order = sorted(values) if all(isinstance(v, int | Fraction) for v in values) else values
    return {_public(value): values[value] for value in order}


def _public(value: Value) -> object:
    term = as_term(value)
    if term.op == "tuple":
        return tuple(map(_public, term.args))
    number = exact.rational(term)
    return term.to_sympy() if number is None else number


def _name(name: object) -> str:
    found = to_names(name, "a model") if isinstance(name, str) else ()
    if len(found) != 1:
        raise InputError(f"a model: {quoted(name)} is not one name")
    return found[0]


def _callable(names: Iterable[str]) -> list[str]:
    return [name for name in names if name not in (*RESERVED_FACTS, *RESERVED, "E", "P", "Var")]


def _is_list(value: object) -> bool:
    return isinstance(value, list | range) or getattr(value, "ndim", 0) > 0


def _items(values: object, what: str) -> list[Any]:
    values = (
        values.tolist() if not isinstance(values, type) and hasattr(values, "tolist") else values
    )
    if not isinstance(values, list | tuple | range) or not values:
        raise InputError(f"{what} must be a list that is not empty, not {quoted(values)}")
    if len(values) > 200_000:
        raise InputError(f"{what} has more than 200,000 entries")
    return list(values)


def _value(value: object, functions: Sequence[str]) -> Value:
    if isinstance(value, Law):
        return value._draw()
    if isinstance(value, Mapping):
        return _table(value)
    if isinstance(value, tuple) or _is_list(value):
        return _fixed(value)
    if callable(value) and not hasattr(value, "free_symbols"):
        raise InputError("write a function as text, such as 'Lambda(z**2, z)', or as a dict")
    term = to_term(value, functions)
    if term.is_formula:
        raise InputError(f"{short(term)} is a relation; for its value write Indicator(...)")
    return _fixed(term) if term.is_real and not term.free else term


def _fixed(value: object) -> Value:
    """A number, or a tuple or list of such values."""
    if isinstance(value, tuple):
        return tuple(map(_fixed, value))
    if _is_list(value):
        return Vector.padded(tuple(map(_fixed, _items(value, "a sequence"))))
    # A matrix has up to a million entries, most of them alike.
    return _remembered(value) if isinstance(value, str | int | float | Fraction) else _number(value)


def _number(value: object) -> Value:
    term = to_term(value)
    if term.op == "tuple":
        return _fixed(term.args)
    if term.free or not term.is_real or term.is_formula:
        raise InputError(f"{short(term)} is not a number")
    if not exact.defined(term):
        raise InputError(f"{short(term)} is undefined")
    number = exact.rational(term)
    return term if number is None else reduced(number)


_remembered = lru_cache(maxsize=4096, typed=True)(_number)


def _table(rows: Mapping[Key, object]) -> Table:
    table = Table({})
    for key, value in rows.items():
        if key is ...:
            table.default = _fixed(value)
            continue
        arguments = _fixed(key if isinstance(key, tuple) else (key,))
        if not is_plain(arguments):
            raise InputError(f"the arguments in a table must be rational, and {quoted(key)} is not")
        keys = [arguments]
        if isinstance(key, tuple):  # it also stands for one tuple, and for one Seq(...)
            keys += [(arguments,), (Vector(arguments),)]
        for each in keys:
            if table.rows.setdefault(each, _fixed(value)) != _fixed(value):
                raise InputError(f"the table gives two values at {quoted(key)}")
    return table


def _probabilities(values: object, what: str) -> tuple[Fraction, ...]:
    with at_place(what):
        numbers = [_fixed(value) for value in _items(values, "it")]
        if len(numbers) > _MOST_STATES:
            raise InputError(f"a law may have at most {_MOST_STATES:,} outcomes")
        for number in numbers:
            if not is_number(number) or isinstance(number, Term) or number < 0:
                raise InputError(f"{as_term(number)} is not a rational probability")
        if sum(numbers) != 1:
            raise InputError(
                f"the probabilities add up to {short(as_term(sum(numbers)))}, not 1 "
                "(write fractions as text, such as '1/3')"
            )
    return tuple(map(Fraction, numbers))


def _simple(kind: str, law: object) -> Law:
    if not isinstance(law, Mapping) or not law:
        raise InputError(
            f"{kind} takes a dict of values and their probabilities as its law, not {quoted(law)}"
        )
    weights = _probabilities(list(law.values()), f"the law of {kind}")
    with at_place(f"the law of {kind}"):
        states = [_fixed(value) for value, p in zip(law, weights, strict=True) if p]
    return Law(kind, states, Source([p for p in weights if p]))


def _joint(outcomes: object) -> dict[str, Value]:
    rows = _items(outcomes, "the outcomes")
    for k, row in enumerate(rows, 1):
        if not (isinstance(row, tuple | list) and len(row) == 2 and isinstance(row[1], Mapping)):
            raise InputError(
                f"the outcomes: outcome {k} must be a pair (probability, {{name: value}})"
            )
        if row[1].keys() != rows[0][1].keys():
            raise InputError(f"outcome {k} does not give the same names as outcome 1")
    coords = (Coordinate(Source(_probabilities([p for p, _ in rows], "the outcomes"))),)
    values = {}
    for name in rows[0][1]:
        with at_place(f"the outcomes of {name}"):
            column = [_fixed(row[name]) for _, row in rows]
            lengths = {len(v.entries) if isinstance(v, Vector) else 0 for v in column}
            if len(lengths) > 1:
                raise InputError("it must be a list of the same length in each outcome, or in none")
        if lengths == {0}:
            values[_name(name)] = local(coords, tuple(column))
        else:
            entries = zip(*(vector.entries for vector in column), strict=True)
            values[_name(name)] = Vector.padded(tuple(local(coords, entry) for entry in entries))
    return values


def _denominator(rows: Rows) -> int:
    return lcm(*{p.denominator for row in rows for p in row})


def _work(rows: Rows) -> int:
    return len(rows) ** 3 * sum(
        q.bit_length() for q in {p.denominator for row in rows for p in row}
    )


def _weights(rows: Rows) -> tuple[list[list[int]], int]:
    common = _denominator(rows)
    return [[p.numerator * (common // p.denominator) for p in row] for row in rows], common


def _source(start: Sequence[Fraction] | None, rows: Rows) -> Source:
    return Source(start or _stationary(rows), rows)


def _dobrushin(rows: Rows) -> Fraction:
    weights, common = _weights(rows)
    gaps = (sum(map(abs, map(sub, *pair))) for pair in combinations(weights, 2))
    return Fraction(max(gaps, default=0), 2 * common)


def _beta(source: Source, k: int) -> tuple[int, int]:
    """As numerator and denominator, since a long Fraction is slow to reduce."""
    rows = source.matrix or ()
    [law], mass = _weights([source.start if source.stationary else _stationary(rows)])
    weights, common = _weights(rows)
    later, total = (fmpz_mat(weights) ** k).tolist(), fmpz(common) ** k
    gaps = (sum(abs(w * mass - q * total) for w, q in zip(row, law, strict=True)) for row in later)
    found = fmpq(sum(p * gap for p, gap in zip(law, gaps, strict=True)), 2 * mass**2 * total)
    return int(found.p), int(found.q)


def _stationary(rows: Rows) -> tuple[Fraction, ...]:
    size = len(rows)
    balance = [[row[j] - (i == j) for i, row in enumerate(rows)] for j in range(size - 1)]
    system = fmpq_mat(
        [[fmpq(*p.as_integer_ratio()) for p in row] for row in balance] + [[1] * size]
    )
    try:
        law = system.solve(fmpq_mat([[0]] * (size - 1) + [[1]]))
    except ZeroDivisionError:
        raise InputError("the chain has more than one stationary law; give start=[...]") from None
    return tuple(Fraction(int(p.p), int(p.q)) for p in law.entries())
