"""Orders of growth, as a variable tends to infinity and all other names stay fixed.

A scale is exp(k1*B1 + k2*B2 + ...), with fixed exponents k and bases B that tend to infinity.
The base j is the j-fold logarithm of the variable, and any other base is itself a scale. So the
variable is exp(1*B) with B the base 1, and its logarithm is the same with the base 2.
"""

from collections.abc import Callable
from functools import cmp_to_key

from symbounds.kernel.certified import exact
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.terms import ONE, ZERO, Term, literal, node, num

Scale = frozenset[tuple["Base", Term]]
Base = int | Scale
FLAT: Scale = frozenset()
_SIGNS = {1: "gt", -1: "lt", 0: "eq"}
_MOST_LOGARITHMS = 5


class Unsettled(Refusal):
    """The answer depends on the sign of ``term``, which is not known."""

    def __init__(self, term: Term) -> None:
        super().__init__(f"it depends on the sign of {term}")
        self.term = term


def as_scale(base: Base) -> Scale:
    """Here the base 0 is the variable."""
    return frozenset({(base + 1, ONE)}) if isinstance(base, int) else base


def as_base(scale: Scale) -> Base:
    for base, exponent in scale if len(scale) == 1 else ():
        if isinstance(base, int) and base > 1 and exponent is ONE:
            return base - 1
    return scale


def _height(scale: Scale) -> int:
    return max((0 if isinstance(base, int) else 1 + _height(base) for base, _ in scale), default=0)


def spelled(scale: Scale) -> str:
    """A sort key, so that the same questions are asked in every run."""
    return str(sorted((str(b) if isinstance(b, int) else spelled(b), str(k)) for b, k in scale))


class Scales:
    """Each answer holds wherever all the formulas do to which the oracle said yes."""

    def __init__(self, oracle: Callable[[Term], bool]) -> None:
        self._normaliser = Normaliser(oracle)

    def knows(self, formula: Term) -> bool:
        return self._normaliser.knows(formula)

    def tidy(self, term: Term) -> Term:
        """An equal fixed term, in which what cancels is gone."""
        if term.op == "num":
            return term
        normal = self._normaliser.normal(_computed(term))
        if self._normaliser.finite:
            raise Refusal("an expansion does not take means apart")
        value = literal(normal)
        return normal if value is None else num(value)

    def sign(self, term: Term) -> int:
        found = exact.sign(term) if term.is_real and not term.free else None
        if found is not None:
            return found
        for sign, relation in _SIGNS.items():
            if self.knows(node(relation, term, 0)):
                return sign
        raise Unsettled(term)

    def product(self, first: Scale, second: Scale) -> Scale:
        exponents = dict(first)
        for base, k in second:
            exponents[base] = self.tidy(exponents[base] + k) if base in exponents else k
        return frozenset(item for item in exponents.items() if item[1] is not ZERO)

    def power(self, scale: Scale, exponent: Term) -> Scale:
        found = ((base, self.tidy(k * exponent)) for base, k in scale)
        return frozenset(item for item in found if item[1] is not ZERO)

    def ratio(self, top: Scale, bottom: Scale) -> Scale:
        return self.product(top, self.power(bottom, num(-1)))

    def compare(self, first: Scale, second: Scale) -> int:
        """1 if the first outgrows the second, -1 if it is outgrown, 0 if the two are equal."""
        return 0 if first == second else self.trend(self.ratio(first, second))

    def trend(self, scale: Scale) -> int:
        """1 if it tends to infinity, -1 if it tends to 0, and 0 if it is 1."""
        return self._decisive(scale)[1]

    def _decisive(self, scale: Scale) -> tuple[Base, int]:
        """The largest base whose exponent is not 0, with the sign of that."""
        exponents = dict(scale)
        bases = sorted(exponents, key=lambda base: spelled(as_scale(base)))
        for base in sorted(bases, key=cmp_to_key(self._order), reverse=True):
            if sign := self.sign(exponents[base]):
                return base, sign
        return FLAT, 0

    def _order(self, first: Base, second: Base) -> int:
        if isinstance(first, int) and isinstance(second, int):
            return second - first
        if max(_height(as_scale(first)), _height(as_scale(second))) > _MOST_LOGARITHMS:
            raise Refusal("the exponentials are nested too deeply")
        order = self.compare(as_scale(first), as_scale(second))
        if not order and first != second:
            raise Refusal("one order of growth is written in two ways")
        return order

    def is_integrable(self, scale: Scale) -> bool:
        """Whether its integral and its series converge, by comparison with Bertrand's."""
        for depth in range(_MOST_LOGARITHMS):
            scale = self.product(scale, as_scale(depth))
            base, sign = self._decisive(scale)
            if sign and self._order(base, depth + 1) >= 0:
                return sign < 0
        raise Refusal("the logarithms are nested too deeply")


def _computed(term: Term) -> Term:
    """With exact values for the closed parts that have them, such as log(1)."""
    if not term.args or term.bound or term.is_formula:
        return term
    if term.is_real and not term.free:
        return exact.simplify(term) if exact.defined(term) else term
    return term.with_args(map(_computed, term.args)) if term.is_real else term
