"""Statements about all values or all integers, decided from finitely many cases.

The body is worked out once at a symbol. Each comparison on the way takes a value, or a bounded run
of integers, away from what the symbol stands for (see ``Symbol``), and those are then worked out
one by one. What is left at the symbol is true by bounds, or by a theorem, or undecided. Further
samples are only ever used to show that a statement is false.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from symbounds.kernel.core import Goal, settles
from symbounds.kernel.finite.interpretation import Interpretation
from symbounds.kernel.finite.space import Random, pointwise
from symbounds.kernel.finite.symbols import Symbol
from symbounds.kernel.finite.values import Scope, Undecided, Value, Vector, is_closed
from symbounds.kernel.terms import Term, fact

Body = Callable[[Value], Value]
SAMPLES = (0, 1, -1, 2, Fraction(1, 2), 1000, -1000)
MOST_TERMS = 200_000


def span(low: int, high: int) -> range:
    if high - low >= MOST_TERMS:
        raise Undecided(f"a range has more than {MOST_TERMS:,} indices")
    return range(low, high + 1)


def over_listed(model: Interpretation, term: Term, values: Iterable[Value], body: Body) -> Value:
    decisive = term.op == "exists"
    truths = (_noted(model, term, decisive, body, value) for value in values)
    return model.connect("or" if decisive else "and", truths)


def _noted(model: Interpretation, term: Term, decisive: bool, body: Body, value: Value) -> Value:
    truth = model.truth(body, value)
    if truth is decisive or isinstance(truth, Random):
        model.instances.setdefault(term, []).append(value)
    return truth


def over_all_values(model: Interpretation, term: Term, scope: Scope) -> Value:
    formula, variable = term.args
    if variable not in formula.free:
        return model.value(formula, scope)
    if term.op in ("sup", "inf"):
        op = "max" if term.op == "sup" else "min"
        return extremum(
            model, op, lambda v: model.whole(model.value(formula, {**scope, variable: v}))
        )
    exists = term.op == "exists"

    def body(value: Value) -> Value:
        truth = _noted(
            model, term, exists, lambda v: model.value(formula, {**scope, variable: v}), value
        )
        return model.apply("not", truth) if exists else truth

    counts, indexed = uses(variable, formula)
    cases: Iterator[Value]
    if counts:
        cases = chain(_integers(model, body), _values(model, body, [Fraction(1, 2)], False))
    else:
        cases = _values(model, body, [Vector((), 1, s, s) if indexed else s for s in SAMPLES])
    truth = model.connect("and", cases)
    return model.apply("not", truth) if exists else truth


def extremum(model: Interpretation, op: str, body: Body) -> Value:
    """The greatest (``max``) or least (``min``) value of the body over all values."""
    symbol = Symbol(generic=True)
    leaf = model.reals.symbols.new(symbol)
    rest = body(leaf)
    if all(map(is_closed, model.laws.support(rest))):
        return model.apply(op, rest, rest, *map(body, list(symbol.met)))
    # Otherwise a sample must attain what the bounds allow.
    found = model.apply(op, *map(body, [*symbol.met, *SAMPLES]))
    beaten = model.apply("gt" if op == "max" else "lt", rest, found)
    if model.laws.support(beaten) != [False]:
        raise Undecided("a supremum over all values is not attained where it was looked for")
    return found


def each_value(model: Interpretation, body: Body) -> Value:
    return model.connect("and", _values(model, body, ()))


def each_integer(model: Interpretation, body: Body) -> Value:
    return model.connect("and", _integers(model, body))


@lru_cache(maxsize=4096)
def uses(variable: Term, formula: Term) -> tuple[bool, bool]:
    """Whether the variable is asked to be an integer, and whether it takes a subscript."""
    inside = list(formula.walk())
    indexed = any(part.op == "index" and part.args[0] is variable for part in inside)
    return fact("integer", variable) in inside, indexed


def _values(
    model: Interpretation, body: Body, samples: Sequence[Value], integer: bool | None = None
) -> Iterator[Value]:
    symbol = Symbol(generic=True, integer=integer)
    rest = _at_symbol(model, symbol, body)
    yield from (model.truth(body, value) for value in list(symbol.met))
    if rest is not True:
        yield from (model.truth(body, value) for value in samples)
    yield rest


def _integers(model: Interpretation, body: Body) -> Iterator[Value]:
    above, below = Symbol(integer=True, far=1), Symbol(integer=True, far=-1)
    tails = [_at_symbol(model, above, body)]
    if above.edge is not None:
        tails.append(_at_symbol(model, below, body))
    if above.edge is not None and below.edge is not None:
        yield from (model.truth(body, k) for k in span(below.edge + 1, above.edge - 1))
    if any(tail is not True for tail in tails):
        high, low = above.edge or 1, below.edge or 0
        yield from (model.truth(body, k) for k in (high, high + 1, low, low - 1, high + 9))
    yield from tails


def _at_symbol(model: Interpretation, symbol: Symbol, body: Body) -> Value:
    """Whether the body holds for all that the symbol stands for when it has been worked out."""
    model.budget.check()
    leaf = model.reals.symbols.new(symbol)

    def work() -> Value:
        truth = body(leaf)
        settled = {v: _settle(model, v) for v in model.laws.support(truth)}
        if len(set(settled.values())) == 1:
            return settled.popitem()[1]
        if isinstance(truth, Random) and any(c.far is leaf for c in truth.coords):
            raise Undecided("an event depends on infinitely many entries")
        otherwise = model.reals.undecided(model.reals.doubt)
        return pointwise(lambda v: settled.get(v, otherwise), [truth])

    return model.truth(work)


def _settle(model: Interpretation, truth: Value) -> Value:
    """True if what is left holds whatever its symbols are. An undecided answer forgets them."""
    if isinstance(truth, bool):
        return truth
    goal = Goal(model.reals.symbols.facts(truth), truth)
    theorem = model.prover(goal) if model.prover else None
    if theorem is not None and settles(theorem, goal):
        return True
    cause = "a statement about all values follows neither by cases, nor by bounds, nor by a proof"
    return model.reals.undecided(model.reals.doubt or cause)
