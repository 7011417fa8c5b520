"""The mean of a function of independent standard normal values, in closed form.

The function may be a sum of products of powers, exponentials of linear terms and of squares, and
indicators of half-spaces that are parallel or share no variable. Each such product is integrable.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from symbounds.kernel.binding import fresh, replace, substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.operators.notation import times
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.probability.polynomial import Monomial, Polynomial, render
from symbounds.kernel.terms import (
    MINUS_OO,
    MIRRORED,
    ONE,
    OO,
    PI,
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

_ORDER = ("le", "lt", "ge", "gt")
_MOST_CASES, _MOST_TESTS, _HIGHEST_POWER = 32, 10, 16


class Integrator:
    """Its answers hold where its ``conditions`` do. Whatever reads no source is a constant."""

    def __init__(self, sources: Sequence[Term], context: Term) -> None:
        self.sources = list(sources)  # fixed variables that stand for the normal values
        self._context = context  # no new name may be free in it
        self._constants: dict[Term, Term] = {}
        self._conditions: dict[Term, None] = {}
        self._cases = 0

    @property
    def conditions(self) -> list[Term]:
        return list(map(self._restored, self._conditions))

    def mean(self, term: Term) -> Term:
        term = self._hidden(term)
        return self._restored(self._of_greatest(term) or self._mean(self._smooth(term)))

    def _of_greatest(self, term: Term) -> Term | None:
        """Of three or more independent values of one law: an integral against its density."""
        kinks = ("abs", "max", "min", "if", "indicator")
        is_plain = not any(p.op in kinks and self._varies(p) for a in term.args for p in a.walk())
        if term.op != "max" or len(term.args) < 3 or not is_plain:
            return None
        laws, count, x = list(map(self._affine, term.args)), len(term.args), var("x")
        shapes = {(rest, *slopes.values()) for rest, slopes in laws}
        if len(shapes) > 1 or len({z for _, slopes in laws for z in slopes}) != count:
            return None
        rest, *slopes = shapes.pop()
        density = count * node("Phi", x) ** (count - 1) * node("exp", -(x**2) / 2)
        area = node("integral", x * density / node("sqrt", 2 * PI), x, MINUS_OO, OO)
        return rest + node("abs", slopes[0]) * area if len(slopes) == 1 else None

    def affine(self, term: Term) -> tuple[Term, dict[Term, Term]]:
        """The constant, and the coefficient of each source."""
        rest, slopes = self._affine(self._hidden(term))
        return self._restored(rest), {z: self._restored(c) for z, c in slopes.items()}

    def covariance(self, first: dict[Term, Term], second: dict[Term, Term]) -> Term:
        """Of two values with these coefficients."""
        return self.tidied(add_all(c * second[z] for z, c in first.items() if z in second))

    def tidied(self, term: Term) -> Term:
        return self._restored(render(self._expanded(self._hidden(term))))

    def _square(self, slopes: dict[Term, Term]) -> Term:
        return render(self._expanded(add_all(c**2 for c in slopes.values())))

    def _expanded(self, term: Term) -> Polynomial:
        """The square of a root is what is under it, on condition that this is not negative."""
        roots = [part for part in term.walk() if part.op == "sqrt" and not self._varies(part)]
        inside = [Normaliser(lambda _: False).normal(root.args[0]) for root in roots]
        normaliser = Normaliser({node("ge", part, 0) for part in inside}.__contains__)
        value = normaliser.value(term)
        self._conditions.update({f: None for f, (yes, _) in normaliser.asked.items() if yes})
        return value

    def _varies(self, term: Term) -> bool:
        return not term.free.isdisjoint(self.sources)

    def _new(self) -> Term:
        return fresh(
            "_z", [self._context, *self.sources, *self._constants, *self._constants.values()]
        )

    def _hidden(self, term: Term) -> Term:
        """With a variable for each constant that is not arithmetic, so that no law is used."""
        if term.is_real:
            return term
        if not self._varies(term) and not term.is_formula:
            if term not in self._constants:
                self._constants[term] = self._new()
            return self._constants[term]
        if term.bound or term.reads_law or term.op in ("index", "call", "tuple"):
            raise Refusal(f"{term} has no closed form under a normal law")
        return term.with_args(map(self._hidden, term.args))

    def _restored(self, term: Term) -> Term:
        return substitute(term, {leaf: part for part, leaf in self._constants.items()}, False)

    def _smooth(self, term: Term) -> Term:
        """An equal term whose only kinks are indicators, of tests that have none."""
        term = self._in_parts(term)
        kinks = (p for p in term.walk() if p.op in ("abs", "max", "min", "if") and self._varies(p))
        if (kink := next(kinks, None)) is None:
            return term
        self._cases += 1
        if self._cases > _MOST_CASES:
            raise Refusal("the function has too many pieces")
        test, *branches = _pieces(kink)
        then, otherwise = (self._smooth(replace(term, {kink: branch})) for branch in branches)
        return node("indicator", test) * then + (1 - node("indicator", test)) * otherwise

    def _in_parts(self, term: Term) -> Term:
        """A comparison with a maximum is one with each of its operands."""
        for op, sides in ((term.op, term.args), (MIRRORED.get(term.op), term.args[::-1])):
            if op in _ORDER and sides[0].op in ("abs", "max", "min") and self._varies(sides[0]):
                kink, other = sides
                parts = (*kink.args, -kink.args[0]) if kink.op == "abs" else kink.args
                join = all_of if (op in ("le", "lt")) == (kink.op != "min") else any_of
                return join(self._in_parts(node(op, part, other)) for part in parts)
        return term.with_args(map(self._in_parts, term.args)) if self._varies(term) else term

    def _mean(self, term: Term) -> Term:
        if sum(part.op in _ORDER for part in term.walk()) > _MOST_TESTS:
            raise Refusal("the function has too many pieces")
        means = [(c, self._of_product(monomial)) for monomial, c in self._expanded(term).items()]
        return add_all(times(num(c) if c > 0 else -num(-c), m) for c, m in means if m is not ZERO)

    def _split(self, monomial: Monomial) -> tuple[Polynomial, dict[Term, Fraction | int]]:
        """Its coefficient, and the power of each source."""
        powers = {factor: power for factor, power in monomial if self._varies(factor)}
        if not powers.keys() <= set(self.sources):
            raise Refusal(f"{render(poly.monic(monomial))} has no closed form under a normal law")
        return poly.monic(item for item in monomial if item[0] not in powers), powers

    def _affine(self, term: Term) -> tuple[Term, dict[Term, Term]]:
        parts: dict[Term, list[Polynomial]] = defaultdict(list)
        for monomial, c in self._expanded(term).items():
            coefficient, powers = self._split(monomial)
            if sum(powers.values()) > 1:
                raise Refusal(f"{term} is not linear in the normal values")
            parts[next(iter(powers), ONE)].append(poly.scaled(coefficient, c))
        rest = render(poly.total(parts.pop(ONE, [])))
        return rest, {z: render(poly.total(parts[z])) for z in self.sources if z in parts}

    def _of_product(self, monomial: Monomial) -> Term:
        tests = [f for f, _ in monomial if f.op == "indicator" and self._varies(f)]
        if any(test.args[0].op not in ("ge", "eq") for test in tests):
            raise Refusal("an event is no comparison")
        planes = {t: self._affine(t.args[0].args[0]) for t in sorted(tests, key=poly.order)}
        for test, (_, slopes) in planes.items():
            if test.args[0].op == "eq" and slopes:
                self._conditions[node("gt", self._square(slopes), 0)] = None
                return ZERO
        others = frozenset(item for item in monomial if item[0] not in planes)
        if slanted := next((s for _, s in planes.values() if len(s) != 1), None):
            return self._turned(render(poly.monic(others)), list(planes.values()), slanted)

        ends: dict[tuple[Term, bool], list[Term]] = defaultdict(list)
        for rest, slopes in planes.values():
            [(z, slope)] = slopes.items()
            is_low = poly.leading(self._expanded(slope)) > 0  # a guess, and so a condition
            if literal(slope) is None:
                self._conditions[node("gt" if is_low else "lt", slope, 0)] = None
            ends[z, is_low].append(render(self._expanded(-rest / slope)))
        rates: dict[tuple[Term, Fraction | int], list[Polynomial]] = defaultdict(list)
        growing = {item for item in others if item[0].op == "exp" and self._varies(item[0])}
        for factor, c in growing:
            for exponent, d in self._expanded(factor.args[0]).items():
                coefficient, powers = self._split(exponent)
                if list(powers.values()) not in ([1], [2]):
                    raise Refusal(f"{factor} has no closed form under a normal law")
                rates[powers.popitem()].append(poly.scaled(coefficient, c * d))
        coefficient, powers = self._split(others - growing)
        factors = [render(coefficient)]
        for z in self.sources:
            linear, square = (render(poly.total(rates[z, k])) for k in (1, 2))
            limits = (_extreme("max", ends[z, True]), _extreme("min", ends[z, False]))
            factors.append(self._integral(int(powers.get(z, 0)), linear, square, *limits))
        return times(*factors)

    def _turned(
        self, rest: Term, planes: list[tuple[Term, dict[Term, Term]]], slopes: dict[Term, Term]
    ) -> Term:
        """With a new source for the component along ``slopes``, which leaves the law as it is."""
        self.sources.append(along := self._new())
        length = node("sqrt", self._square(slopes))
        self._conditions[node("gt", self._square(slopes), 0)] = None
        opposite = {z: render(self._expanded(-c)) for z, c in slopes.items()}
        tests = []
        for constant, own in planes:
            if own in (slopes, opposite):
                linear = length * along if own == slopes else -length * along
            elif own.keys().isdisjoint(slopes):
                linear = add_all(c * z for z, c in own.items())
            else:
                raise Refusal("two events are neither parallel nor independent")
            tests.append(node("indicator", node("ge", linear + constant, 0)))
        change = along / length - add_all(c * z for z, c in slopes.items()) / self._square(slopes)
        moved = substitute(rest, {z: z + c * change for z, c in slopes.items()}, False)
        return self._mean(mul_all([moved, *tests]))

    def _integral(
        self, power: int, linear: Term, square: Term, low: Term | None, high: Term | None
    ) -> Term:
        """E[z**power*exp(linear*z + square*z**2)], over low < z < high."""
        if power > _HIGHEST_POWER:
            raise Refusal("the power is too high")
        # The exponential tilts the law to another normal one, of this mean and variance.
        spread = deviation = ONE
        if square is not ZERO:
            self._conditions[node("gt", 1 - 2 * square, 0)] = None
            spread, deviation = 1 / (1 - 2 * square), 1 / node("sqrt", 1 - 2 * square)
        centre = times(linear, spread)
        mass = ONE if linear is ZERO else node("exp", times(linear**2, spread) / 2)
        high = high if low is None or high is None else node("max", low, high)

        def standard(end: Term) -> Term:
            shifted = end if centre is ZERO else end - centre
            return shifted if deviation is ONE else shifted / deviation

        def edge(end: Term | None, k: int) -> Term:
            if end is None:
                return ZERO
            density = node("exp", -(standard(end) ** 2) / 2) / node("sqrt", 2 * PI)
            return times(*[end] * k, deviation, density)

        whole = ONE if high is None else node("Phi", standard(high))
        before, last = ZERO, whole if low is None else whole - node("Phi", standard(low))
        for k in range(power):  # by parts
            parts = [times(centre, last), times(num(k), spread, before), edge(low, k)]
            following = add_all(parts) - edge(high, k)
            before, last = last, render(self._expanded(following))
        return times(deviation, mass, last)


def _extreme(op: str, ends: list[Term]) -> Term | None:
    return None if not ends else ends[0] if len(ends) == 1 else Term(op, ends)


def _pieces(kink: Term) -> tuple[Term, ...]:
    """A test, and the value where it holds and where it does not."""
    if kink.op == "if":
        return kink.args
    first, *rest = (*kink.args, -kink.args[0]) if kink.op == "abs" else kink.args
    other = _extreme(kink.op, rest) or first
    return node("le" if kink.op == "min" else "ge", first, other), first, other
