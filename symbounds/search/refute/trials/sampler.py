"""An evaluator that looks at a statement about all values on some of them. It decides nothing."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import inf, prod

import numpy as np

from symbounds.budget import Budget
from symbounds.kernel.analysis.meaning import SUBJECTS, is_infinite, total_of
from symbounds.kernel.finite import quantifiers
from symbounds.kernel.finite.space import Random
from symbounds.kernel.finite.values import (
    RATIONAL,
    Scope,
    Table,
    Undecided,
    Value,
    Vector,
    is_closed,
    reduced,
)
from symbounds.kernel.terms import ANALYSIS, ANALYTIC, MINUS_OO, QUANTIFIERS, RELATIONS, Term
from symbounds.search.refute.models.guide import Guide
from symbounds.search.refute.trials.calculus import Calculus

_ARITHMETIC: dict[str, Callable[[list[Value]], Value]] = {
    "add": lambda values: sum(values[1:], values[0]),
    "mul": lambda values: prod(values[1:], start=values[0]),
    "neg": lambda values: -values[0],
}
_ROUGHEST, _MARGIN = 1e-3, 10  # the relative error of a total; and how many are allowed for
_MOST_WORK = 15_000  # on one instance
_REALS = (Fraction(1, 3), -2, 7, 0, 1, Fraction(-1, 2), 2, 100, -1, Fraction(1, 50), -100)
_SAMPLES = (20, 7, 4, 3)  # of each real variable, by how many are quantified together


class Unfilled(Exception):
    """An entry is read that its recursion has not reached."""


class TooDear(Exception):
    """The instance takes too long to work out."""


class Sampler(Guide):
    def __init__(self, names: dict[str, Value], budget: Budget) -> None:
        super().__init__(names, budget)
        self.indices: Sequence[int] = ()  # where a statement about all integers is looked at
        self.cut: Sequence[Vector] = ()  # sequences that are not worked out past their entries
        self.overlooks = False  # whether a quantified relation that reads past them passes
        self.reached: set[Term] = set()  # ranges that were not empty, and guards that held
        self.visits = self.nesting = 0

    @property
    def work(self) -> int:
        return self.visits + self.rounded.operations

    def _value(self, term: Term, scope: Scope) -> Value:
        self.visits += 1
        if self.visits + self.rounded.operations > _MOST_WORK:
            raise TooDear
        op = term.op
        if op in _ARITHMETIC:  # the commonest case, with none of the kernel's layers
            values = [self.value(operand, scope) for operand in term.args]
            if RATIONAL.issuperset(map(type, values)):
                return reduced(_ARITHMETIC[op](values))
            return self.apply(op, *map(self.whole, values))
        if op == "index":
            return self.index(self.value(term.args[0], scope), self.value(term.args[1], scope))
        if op in ANALYSIS:
            return self._analytic(term, scope)
        if op in QUANTIFIERS and len(term.args) == 2 and all(map(is_closed, scope.values())):
            return self._sampled(term, scope)
        if op == "implies" and not self.overlooks:
            guard = self.truth(self.value, term.args[0], scope)
            self.reached.update([term] * (True in self.laws.support(guard)))
        if not self.cut or not (op == "fact" or (op in RELATIONS and scope and self.overlooks)):
            return super()._value(term, scope)
        cut, self.cut = self.cut, () if op == "fact" else self.cut
        try:
            return super()._value(term, scope)
        except Unfilled:
            return True
        finally:
            self.cut = cut

    def _analytic(self, term: Term, scope: Scope) -> Value:
        """Later comparisons allow for its error."""
        if term.op in SUBJECTS:
            return self.value(total_of(term), scope) is not None
        if term.op not in ANALYTIC:  # almost everywhere, or eventually: the total will show it
            return self.value(term.args[0], {**scope, term.args[1]: self._inner_point(term, scope)})
        self.visits += 12 * term.size
        with np.errstate(all="ignore"):
            value, error = Calculus(self, scope).total(term)
        size = max(abs(value), 1e-3)
        if not (error <= _ROUGHEST * size and size < inf):
            raise Undecided("a series, an integral, a limit or a derivative did not settle")
        rounded = self.rounded
        rounded.tolerance = max(rounded.tolerance, Fraction(_MARGIN * error / size))
        rounded.slack = max(rounded.slack, Fraction(_MARGIN * error + 1e-300))
        return reduced(Fraction(value))

    def _inner_point(self, term: Term, scope: Scope) -> Value:
        ends = [self.value(end, scope) for end in term.args[2:] if not is_infinite(end)]
        if len(ends) == 2:
            return self.apply("div", self.apply("add", self.apply("mul", 6, ends[0]), ends[1]), 7)
        far = Fraction(-100, 7) if MINUS_OO in term.args else Fraction(100, 7)
        return self.apply("add", far, *ends) if term.op == "almost_all" else 1000

    def _ranged(self, term: Term, scope: Scope, low: Value, high: Value) -> Value:
        if self.apply("le", low, high) is True:
            self.reached.add(term)
        return super()._ranged(term, scope, low, high)

    def index(self, sequence: Value, position: Value) -> Value:
        if type(sequence) is Vector and type(position) is int:
            is_past = self.cut and not 0 <= position - sequence.start < len(sequence.entries)
            if is_past and any(sequence is vector for vector in self.cut):
                raise Unfilled
            return sequence.at(position)
        return super().index(sequence, position)

    def _sampled(self, term: Term, scope: Scope) -> Value:
        body, variable = term.args
        is_whole, is_sequence = quantifiers.uses(variable, body)
        outer = self.nesting
        self.nesting = outer or real_quantifiers(term)
        values: Sequence[Value] = self.indices if is_whole else self._reals()
        if is_sequence:
            values = [Vector((a, b), 1, a, b) for a, b in zip(values, values[::-1], strict=True)]
        try:
            truth = quantifiers.over_listed(
                self, term, values, lambda value: self.value(body, {**scope, variable: value})
            )
        finally:
            self.nesting = outer
        if term.op == "exists" and truth is not True:
            if isinstance(truth, Random) and is_whole:
                return truth
            return super()._value(term, scope)
        return truth

    def _reals(self) -> list[Value]:
        """Where the functions have been read, the values of the parameters, and a few others."""
        values = self.names.values()
        read = [a for v in values if isinstance(v, Table) for row in v.rows for a in row]
        own = [value for value in (*read, *values) if type(value) in RATIONAL]
        count = _SAMPLES[min(self.nesting, len(_SAMPLES)) - 1]
        return list(dict.fromkeys([*list(dict.fromkeys(own))[: count // 2], *_REALS]))[:count]


@lru_cache(maxsize=1024)
def real_quantifiers(formula: Term) -> int:
    """How many of its quantifiers run over more than the integers."""
    unranged = (part for part in formula.walk() if part.op in QUANTIFIERS and len(part.args) == 2)
    return sum(not quantifiers.uses(part.args[1], part.args[0])[0] for part in unranged)
