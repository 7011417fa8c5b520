"""Asymptotic expansions, from which limits and convergence are read.

An expansion says that, for all large values of the variable, a term is a sum of fixed multiples of
scales, plus errors that are each at most some multiple of a scale. A part that varies is expanded
only if it is defined from some value on. Whatever does not fit is refused.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import factorial
from typing import NamedTuple

from symbounds.kernel.analysis.scales import FLAT, Scale, Scales, as_base, as_scale, spelled
from symbounds.kernel.binding import fresh, replace, substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.operators import OPERATORS, Growth, domain
from symbounds.kernel.operators.notation import exp, log
from symbounds.kernel.real.calculus import derivative, smoothness
from symbounds.kernel.real.signs import ALLOWED, is_whole
from symbounds.kernel.terms import (
    ONE,
    ZERO,
    Term,
    all_of,
    fact,
    literal,
    negate,
    node,
    num,
    var,
)

_MOST_TERMS = 300
_HALF = num(Fraction(1, 2))
_THETA = var("(theta)")  # it stands over a term that varies, so it enters no coefficient


class Expansion(NamedTuple):
    terms: dict[Scale, Term]
    errors: frozenset[Scale] = frozenset()

    @property
    def scales(self) -> list[Scale]:
        return sorted({*self.terms, *self.errors}, key=spelled)

    @property
    def size(self) -> "Expansion":
        """Anything that is at most a multiple of this."""
        return Expansion({}, frozenset(self.scales))


_BOUNDED = Expansion({}, frozenset({FLAT}))


class Expander(Scales):
    """Expands in ``y``, with Taylor polynomials of ``order`` terms. A ``whole`` y is an integer."""

    def __init__(self, y: Term, order: int, oracle: Callable[[Term], bool], whole: bool) -> None:
        super().__init__(lambda formula: y not in formula.free and oracle(formula))
        self.y, self.order, self.whole = y, order, whole
        self._found: dict[Term, Expansion] = {y: Expansion({as_scale(0): ONE})}

    def limit(self, term: Term) -> Term | int:
        """A finite limit; or else 1 or -1, the sign of an infinite one."""
        expansion = self.of(term)
        if all(self.trend(scale) <= 0 for scale in sorted(expansion.terms, key=spelled)):
            return self._split(expansion)[1]
        coefficient, scale = self.leading(expansion)
        trend = self.trend(scale)
        return self.sign(coefficient) if trend > 0 else ZERO if trend else coefficient

    def has_finite_integral(self, term: Term) -> bool:
        """True if it converges absolutely, as an integral and as a series; False if as neither."""
        expansion = self.of(term)
        if all(map(self.is_integrable, expansion.scales)):
            return True
        coefficient, scale = self.leading(expansion)
        return coefficient is ZERO or self.is_integrable(scale)

    def holds(self, formula: Term) -> bool:
        """True only if the formula holds from some value on."""
        op, args = formula.op, formula.args
        if self.y not in formula.free:
            return self.knows(formula)
        if op in ALLOWED:
            return self.eventual_sign(args[0] - args[1]) in ALLOWED[op]
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.holds, args))
        if op == "implies":
            return self.holds(negate(args[0])) or self.holds(args[1])
        if op == "not" and args[0].op in ("and", "or"):
            return (any if args[0].op == "and" else all)(
                self.holds(negate(part)) for part in args[0].args
            )
        if op == "not" and negate(args[0]) is not formula:
            return self.holds(negate(args[0]))
        return op == "fact" and formula.value == "integer" and self._is_whole(args[0])

    def _is_whole(self, term: Term) -> bool:
        term = self.tidy(term)
        known = [fact("integer", x) for x in sorted(term.free - {self.y}, key=str)]
        known = [*filter(self.knows, known), *([fact("integer", self.y)] if self.whole else [])]
        return is_whole(term, known)

    def eventual_sign(self, term: Term) -> int:
        return self.sign(self.leading(self.of(term))[0])

    def leading(self, expansion: Expansion) -> tuple[Term, Scale]:
        """The term that outgrows all the rest. Its coefficient is 0 only if the whole is."""
        left = sorted(expansion.terms, key=spelled)
        while left:
            top = reduce(lambda a, b: b if self.compare(b, a) > 0 else a, left)
            equal = [scale for scale in left if not self.compare(scale, top)]
            coefficient = self.tidy(sum((expansion.terms[scale] for scale in equal), ZERO))
            if any(self.compare(e, top) >= 0 for e in sorted(expansion.errors, key=spelled)):
                break
            if self.sign(coefficient):
                return coefficient, top
            left = [scale for scale in left if scale not in equal]
        if expansion.errors:
            raise Refusal("the expansion does not reach the leading term")
        return ZERO, FLAT

    def _split(self, expansion: Expansion) -> tuple[dict[Scale, Term], Term, Expansion]:
        """The terms that grow, the constant, and the rest, which tends to 0."""
        if any(self.trend(error) >= 0 for error in sorted(expansion.errors, key=spelled)):
            raise Refusal("the expansion does not reach the constant term")
        parts: dict[int, dict[Scale, Term]] = {1: {}, 0: {}, -1: {}}
        for scale in sorted(expansion.terms, key=spelled):
            parts[self.trend(scale)][scale] = expansion.terms[scale]
        constant = self.tidy(sum(parts[0].values(), ZERO))
        return parts[1], constant, Expansion(parts[-1], expansion.errors)

    def _sum(self, parts: Iterable[Expansion]) -> Expansion:
        terms: dict[Scale, Term] = {}
        errors: set[Scale] = set()
        for part in parts:
            errors |= part.errors
            for scale, coefficient in part.terms.items():
                terms[scale] = terms[scale] + coefficient if scale in terms else coefficient
        # To leave out what an error plainly covers only saves work. They go one at a time, since
        # two spellings of one scale cover each other.
        for error in sorted(errors, key=spelled) if len(errors) > 1 else ():
            if any(self._is_below(error, other) for other in errors - {error}):
                errors.remove(error)
        kept = (s for s in terms if not any(self._is_below(s, error) for error in errors))
        tidied = ((scale, self.tidy(terms[scale])) for scale in kept)
        return Expansion({s: c for s, c in tidied if c is not ZERO}, frozenset(errors))

    def _is_below(self, scale: Scale, other: Scale) -> bool:
        ratio = self.ratio(scale, other)
        is_plain = all(isinstance(base, int) and k.op == "num" for base, k in ratio)
        return is_plain and self.trend(ratio) <= 0

    def _times(self, first: Expansion, second: Expansion) -> Expansion:
        if len(first.scales) * len(second.scales) > _MOST_TERMS:
            raise Refusal("the expansion is too long")
        pairs = [(a, b) for a in first.scales for b in second.errors]
        pairs += [(a, b) for a in first.errors for b in second.terms]
        products = [
            Expansion({self.product(a, b): c * d})
            for a, c in first.terms.items()
            for b, d in second.terms.items()
        ]
        return self._sum([*products, Expansion({}, frozenset(self.product(*p) for p in pairs))])

    def of(self, term: Term) -> Expansion:
        if term not in self._found:
            is_fixed = self.y not in term.free
            self._found[term] = self._fixed(term) if is_fixed else self._varying(term)
        return self._found[term]

    def _fixed(self, term: Term) -> Expansion:
        return self._sum([Expansion({FLAT: term})])

    def _varying(self, term: Term) -> Expansion:
        op, args = term.op, term.args
        match op, len(args):
            case "add", _:
                return self._sum(map(self.of, args))
            case "neg", _:
                return self._times(self.of(num(-1)), self.of(args[0]))
            case "mul", _:
                return reduce(self._times, map(self.of, args))
            case "div", _:
                return self._times(self.of(args[0]), self._inverse(args[1]))
            case "pow", _:
                return self._power(*args)
            case "sqrt", _:
                return self._power(args[0], _HALF)
            case "exp", _:
                return self._exp(self.of(args[0]))
            case "log", 1:
                return self._log(args[0])
            case (("floor" | "ceil"), _):
                return self._rounded(term)
            case (("if" | "indicator"), _):
                test, then, otherwise = (*args, ONE, ZERO)[:3]
                return self._branch([([test], then), ([negate(test)], otherwise)])
        if op not in OPERATORS:
            raise Refusal(f"{term} has no expansion")
        entry, needs = OPERATORS[op], domain(term)
        if op == "abs" and not self.of(args[0]).terms:
            return self.of(args[0])
        if entry.pieces:
            return self._branch(entry.pieces(*args))
        definition = entry.definition(*args) if entry.definition else None
        if op == "binomial":
            top, *bottom = (node("factorial", u) for u in (*args, args[0] - args[1]))
            definition = top / (bottom[0] * bottom[1])
            needs = [*(needs or ()), node("ge", args[1], 0), node("le", args[1], args[0])]
        if definition is not None and needs is not None and all(map(self.holds, needs)):
            return self.of(definition)
        return self._function(term)

    def _rounded(self, term: Term) -> Expansion:
        """Floor or ceil: in the end constant, if the operand nears a limit from one side."""
        [u] = term.args
        with suppress(Refusal):
            end = self.limit(u)
            side = self.eventual_sign(u - end) if isinstance(end, Term) else 0
            if side > 0:
                return self.of(node("floor", end) + int(term.op == "ceil"))
            if side < 0:
                return self.of(node("ceil", end) - int(term.op == "floor"))
        return self._sum([self.of(u), _BOUNDED])

    def _branch(self, pieces: Iterable[tuple[Iterable[Term], Term]]) -> Expansion:
        for conditions, value in pieces:
            if self.holds(all_of(conditions)):
                return self.of(value)
        raise Refusal("no one case holds from some value on")

    def _taylor(self, function: Callable[[Term], Term], at: Term, step: Expansion) -> Expansion:
        """A function at a fixed point plus a step that tends to 0."""
        x = fresh("x", [function(at), at, self.y])
        slope, parts, power = function(x), [], self.of(ONE)
        for k in range(self.order):
            if not all(self._is_so(substitute(n, {x: at})) for n in smoothness(slope, x)):
                raise Refusal(f"{function(x)} may not be smooth at {at}")
            parts.append(self._times(self._fixed(substitute(slope, {x: at}) / factorial(k)), power))
            slope, power = derivative(slope, x), self._times(power, step)
        return self._sum([*parts, power.size])

    def _is_so(self, fixed: Term) -> bool:
        if fixed.op in ALLOWED and not fixed.free:
            return self.sign(fixed.args[0] - fixed.args[1]) in ALLOWED[fixed.op]
        return self.knows(fixed)

    def _factored(self, term: Term) -> tuple[Term, Scale, Expansion]:
        """As coefficient*scale*(1 + rest), with a rest that tends to 0."""
        whole = self.of(term)
        coefficient, scale = self.leading(whole)
        if coefficient is ZERO:
            raise Refusal(f"{term} is 0 from some value on")
        inverse = Expansion({self.ratio(FLAT, scale): 1 / coefficient})
        smaller = {s: c for s, c in whole.terms.items() if self.compare(s, scale) < 0}
        return coefficient, scale, self._times(Expansion(smaller, whole.errors), inverse)

    def _inverse(self, term: Term) -> Expansion:
        if self.y not in term.free:
            return self.of(1 / term)
        if term.op == "mul":
            return reduce(self._times, map(self._inverse, term.args))
        return self._power(term, num(-1))

    def _power(self, base: Term, exponent: Term) -> Expansion:
        count = literal(exponent)
        if count is not None and count.denominator == 1 and 0 <= count <= 8:
            return reduce(self._times, [self.of(base)] * int(count), self.of(ONE))
        sign = self.eventual_sign(base)
        if not sign and self.eventual_sign(exponent) > 0:
            return self.of(ZERO)
        if sign < 0 and self._is_whole(exponent):
            size = self._power(-base, exponent)
            if self._is_whole((exponent - 1) / 2):
                return self._times(self.of(num(-1)), size)
            return size if self._is_whole(exponent / 2) else size.size
        if sign <= 0:
            raise Refusal(f"{base**exponent} may be undefined")
        if self.y in exponent.free:
            return self.of(exp(exponent * log(base)))
        coefficient, scale, rest = self._factored(base)
        factor = ONE if coefficient is ONE else coefficient**exponent
        first = Expansion({self.power(scale, exponent): factor})
        return self._times(first, self._taylor(lambda u: u**exponent, ONE, rest))

    def _exp(self, exponent: Expansion) -> Expansion:
        large, constant, rest = self._split(exponent)
        first = Expansion({frozenset((as_base(s), c) for s, c in large.items()): exp(constant)})
        return self._times(first, self._taylor(exp, ZERO, rest))

    def _log(self, term: Term) -> Expansion:
        coefficient, scale, rest = self._factored(term)
        if self.sign(coefficient) < 0:
            raise Refusal(f"{log(term)} is undefined")
        large = [Expansion({as_scale(base): k}) for base, k in scale]
        return self._sum([*large, self.of(log(coefficient)), self._taylor(log, ONE, rest)])

    def _function(self, term: Term) -> Expansion:
        """A function of which one operand varies."""
        varying = {a for a in term.args if self.y in a.free}
        if len(varying) > 1:
            raise Refusal(f"{term} has no expansion")
        [u] = varying
        entry = OPERATORS[term.op]
        if entry.period is not None and self.whole:
            start = self.tidy(substitute(u, {self.y: ZERO}, False))
            if self._is_whole((u - start) / entry.period):
                return self.of(node(term.op, start))
        end = self.limit(u)
        if isinstance(end, Term):
            rest = {s: c for s, c in self.of(u).terms.items() if self.trend(s) < 0}
            if term.op == "Gamma" and end is ZERO and self.eventual_sign(u):
                return self.of(node("Gamma", u + 1) / u)
            step = Expansion(rest, self.of(u).errors)
            return self._taylor(lambda x: replace(term, {u: x}), end, step)
        if entry.asymptote and (far_out := entry.asymptote(u, end, _THETA)) is not None:
            self._found[_THETA] = _BOUNDED
            return self.of(far_out)
        if entry.growth is Growth.BOUNDED:
            return _BOUNDED
        raise Refusal(f"{term} has no expansion")
