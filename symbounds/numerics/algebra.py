"""Closed forms for the real roots of an equation. They are guesses, which callers must check.

sympy's ``solve`` drops the lower branch of Lambert's W, which is the one that sample sizes need.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import sympy

from symbounds.errors import InputError
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.certified.domains import edges
from symbounds.kernel.certified.minima import signs_outside
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.terms import Term, literal, node, num, var
from symbounds.syntax.sympy_bridge import from_sympy, to_sympy
from symbounds.syntax.text.tidy import signs_inside

_DEPTH = 6
SYMPY_GIVES_UP = (
    NotImplementedError,
    ValueError,
    TypeError,
    sympy.polys.polyerrors.BasePolynomialError,
)


class Algebra:
    """Carries terms to sympy and back, with each log, exp or root of parameters held as a symbol.

    That keeps sympy from tearing them apart, so that answers read like the question.
    """

    def __init__(self, unknown: Term, context: Sequence[Term]) -> None:
        """``context`` has the formulas in play; its conditions tell which names are positive."""
        self.context = list(context)
        self.held: dict[Term, Term] = {}
        self.x = self.symbol(unknown)

    def symbol(self, leaf: Term) -> sympy.Expr:
        ends = [(op, literal(end)) for op, end in edges(self.context, leaf)]
        least = {"gt": lambda end: end >= 0, "ge": lambda end: end > 0}
        positive = any(op in least and end is not None and least[op](end) for op, end in ends)
        return sympy.Symbol(leaf.value, **{"positive" if positive else "real": True})

    def load(self, term: Term) -> sympy.Expr:
        expr = to_sympy(term)
        return expr.xreplace({s: self.symbol(var(s.name)) for s in expr.free_symbols})

    def hold(self, expr: sympy.Expr) -> sympy.Expr:
        """Replace the parts that are free of the unknown, and not rational, by symbols."""
        if expr.is_Rational or expr.is_Symbol:
            return expr
        plain = expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer)
        if plain or expr.has(self.x):
            return expr.func(*map(self.hold, expr.args))
        term = self.store(expr)
        name = next((name for name, meaning in self.held.items() if meaning is term), None)
        if name is None:
            name = fresh("held", [*self.context, *self.held])
            self.held[name] = term
        return sympy.Symbol(name.value, real=True)

    def store(self, expr: sympy.Expr) -> Term:
        return substitute(from_sympy(expr)[0], self.held)

    def tidy(self, expr: sympy.Expr) -> Term:
        """As ``store``, in the form that a person would write."""
        return self._upright(self._compact(expr))

    def _upright(self, term: Term) -> Term:
        """The factor p - 1 becomes -(1 - p) where p is below 1, and -log(1/y) becomes log(y)."""
        args = [self._upright(a) for a in term.args]
        if term.op in ("mul", "div"):
            args = [self._turned(a) for a in args]
        if term.op == "neg" and args[0].op == "log" and len(args[0].args) == 1:
            inside = lift_signs(args[0].args[0])
            if inside.op == "div" and literal(inside.args[0]) == 1 and inside.args[1].op == "add":
                return node("log", inside.args[1])
        return term.with_args(args)

    def _turned(self, factor: Term) -> Term:
        if factor.op == "add" and len(factor.args) == 2:
            for name, other in (factor.args, factor.args[::-1]):
                number = literal(other)
                if number is not None or other.op == "neg":
                    top = other.args[0] if number is None else num(-number)
                    if self._is_under(name, top):
                        return -(top - name)
        return factor

    def _is_under(self, name: Term, top: Term, depth: int = 3) -> bool:
        low, high = literal(name), literal(top)
        if name is top or (low is not None and high is not None):
            return low is None or high is None or low <= high
        ends = [end for op, end in edges(self.context, name) if op in ("lt", "le")]
        return bool(depth) and any(self._is_under(end, top, depth - 1) for end in ends)

    def _compact(self, expr: sympy.Expr) -> Term:
        written = self.store(expr)
        expr = self.load(written).replace(sympy.exp, _as_power)
        if expr.has(sympy.LambertW):  # W(q*exp(y)) is the form that proofs can use
            return written if expr.has(sympy.exp) else self.store(expr)
        radicands = [
            p.base
            for p in expr.atoms(sympy.Pow)
            if p.base.is_Symbol and p.exp.is_Rational and p.exp.q == 2
        ]
        if radicands and sympy.count_ops(expr) < 60:  # so that v - 2*L cancels sqrt(v) - sqrt(2*L)
            roots = {s: sympy.Dummy(positive=True) for s in radicands}
            with suppress(*SYMPY_GIVES_UP):
                squared = expr.xreplace({s: r**2 for s, r in roots.items()})
                short = sympy.factor(sympy.cancel(squared, extension=True))
                short = short.xreplace({r: sympy.sqrt(s) for s, r in roots.items()})
                expr = min(expr, short, key=sympy.count_ops)
        under, outside = sympy.sift(
            sympy.Mul.make_args(expr),
            lambda f: f.is_Pow and abs(f.exp) == sympy.S.Half,
            binary=True,
        )
        if len(under) < 2:
            return self.store(expr)
        number, rest = sympy.Mul(*outside).as_coeff_Mul()
        inside = sympy.Mul(*(f**2 for f in under)) * number**2
        top, bottom = sympy.fraction(rest)
        if top in sympy.Mul.make_args(sympy.denom(inside)) and top != 1:  # y*sqrt(x/y)
            inside, top = inside * top**2, sympy.S.One
        root = node("sqrt", self.store(inside))
        term = root if top == 1 else self.store(top) * root
        term = term if bottom == 1 else term / self.store(bottom)
        return -term if number < 0 else term

    def by_definitions(self, expr: sympy.Expr) -> sympy.Expr:
        """With each function of the unknown that the kernel defines by others written in those."""

        def written(call: sympy.Expr) -> sympy.Expr:
            with suppress(InputError):
                term = from_sympy(call)[0]
                entry = OPERATORS.get(term.op)
                if entry and entry.definition and (meaning := entry.definition(*term.args)):
                    return self.load(meaning)
            return call

        return expr.replace(lambda part: part.is_Function and part.has(self.x), written)

    def split_logs(self, expr: sympy.Expr) -> sympy.Expr:
        """log(8*x/eps) becomes log(x) + log(8/eps)."""

        def split(inside: sympy.Expr) -> sympy.Expr:
            fixed, moving = sympy.factor_terms(inside).as_independent(self.x, as_Add=False)
            if fixed.could_extract_minus_sign():
                return sympy.log(inside)
            return _log(fixed) + sympy.expand_log(sympy.log(moving), force=True)

        return expr.replace(
            lambda part: isinstance(part, sympy.log) and part.has(self.x),
            lambda part: split(part.args[0]),
        )

    def slopes(self, expr: sympy.Expr) -> list[sympy.Expr]:
        """Expressions of which one vanishes wherever the derivative does.

        A product with high powers, as in Chernoff's bound, goes by the slope of its logarithm.
        """
        powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(expr)]
        if not any(_is_high(base, power) and base.has(self.x) for base, power in powers):
            return [expr.diff(self.x)]
        slope = sum(
            power.diff(self.x) * sympy.log(base) + power * base.diff(self.x) / base
            for base, power in powers
        )
        return [slope, *(base for base, _ in powers if base.has(self.x))]

    def factors(self, expr: sympy.Expr) -> list[sympy.Expr]:
        """The factors of the numerator that can vanish as the unknown moves."""
        top = sympy.numer(sympy.together(self.hold(self.split_logs(self.by_definitions(expr)))))
        top = sympy.factor_terms(sympy.expand(top, power_exp=False, log=False))
        if top.is_rational_function(self.x):
            with suppress(*SYMPY_GIVES_UP):
                top = sympy.factor(top)
        parts = [f.base if f.is_Pow and f.exp.is_positive else f for f in sympy.Mul.make_args(top)]
        return [f for f in parts if f.has(self.x) and not isinstance(f, sympy.exp)]

    def roots(self, expr: sympy.Expr, last_resort: bool = False) -> list[Term]:
        """Candidates for the zeros. ``last_resort`` asks sympy's ``solve``, which can hang."""
        found: list[Term] = []
        with suppress(*SYMPY_GIVES_UP):
            for root in self._solve(expr) if last_resort else self._roots(expr, _DEPTH):
                if not root.has(self.x, sympy.I, sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
                    with suppress(InputError):
                        found.append(lift_signs(self.tidy(root)))
        return list(dict.fromkeys(found))

    def on_curve(self, expr: sympy.Expr, equation: sympy.Expr) -> sympy.Expr:
        """The expression where the equation holds, with the log that it fixes taken out."""
        logs = [part for part in equation.atoms(sympy.log) if part.has(self.x)]
        weight = sympy.expand(equation, log=False).coeff(logs[0]) if len(logs) == 1 else 0
        if weight == 0:
            return expr
        solved = sympy.expand(logs[0] - equation / weight, log=False)
        return sympy.factor(self.hold(self.split_logs(expr)).xreplace({logs[0]: solved}))

    def _solve(self, expr: sympy.Expr) -> Iterator[sympy.Expr]:
        for root in sympy.solve(
            expr, self.x, check=False, simplify=False, cubics=False, quartics=False
        ):
            yield root
            yield root.replace(sympy.LambertW, lambda z, *_: sympy.LambertW(z, -1))

    def _roots(self, expr: sympy.Expr, depth: int) -> Iterator[sympy.Expr]:
        if not depth or not expr.has(self.x):
            return
        peeled = self._peel(expr)
        if peeled:
            for inner in peeled:
                yield from self._roots(inner, depth - 1)
            return
        for factor in self.factors(expr):
            if factor.is_polynomial(self.x):
                yield from sympy.roots(factor, self.x, cubics=False, quartics=False)
            elif (roots := list(self._with_log(factor))) or (
                roots := list(self._with_root(factor))
            ):
                yield from roots
            else:
                ways = (self._take_logs, self._drop_logs, self._single_log)
                for other in (way(factor) for way in ways):
                    yield from () if other is None else self._roots(other, depth - 1)

    def _peel(self, expr: sympy.Expr) -> list[sympy.Expr]:
        """Undo the outermost function, where the unknown stands in only one."""
        offset, rest = expr.as_independent(self.x, as_Add=True)
        scale, core = rest.as_independent(self.x, as_Add=False)
        target = -offset / scale
        if isinstance(core, sympy.exp):
            return [core.args[0] - _log(target)]
        if isinstance(core, sympy.log):
            return [core.args[0] - sympy.exp(target)]
        if isinstance(core, sympy.Abs):
            return [core.args[0] - target, core.args[0] + target]
        if core.is_Pow and not core.base.has(self.x):
            return [core.exp * sympy.log(core.base) - _log(target)]
        powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(core)]
        if target != 0 and all(p.is_Rational for _, p in powers):
            degree = sympy.ilcm(1, *(p.q for _, p in powers))
            if degree > 1:
                return [sympy.Mul(*(b ** (p * degree) for b, p in powers)) - target**degree]
        if target != 0 and core.is_Pow and not core.exp.has(self.x):
            root = target ** (1 / core.exp)
            return [core.base - root, *([core.base + root] if core.exp.is_even else [])]
        return []

    def _with_log(self, expr: sympy.Expr) -> Iterator[sympy.Expr]:
        """Solve log(u) + a*u**k + c = 0, where u is linear in the unknown."""
        logs = [part for part in expr.atoms(sympy.log) if part.has(self.x)]
        if len(logs) != 1:
            return
        u, stand_in = sympy.Dummy(positive=True), sympy.Dummy()
        slope = logs[0].args[0].diff(self.x)
        if slope.has(self.x):
            return
        x_of_u = (u - logs[0].args[0].subs(self.x, 0)) / slope
        expr = expr.xreplace({logs[0]: stand_in}).xreplace({self.x: x_of_u})
        weight = expr.diff(stand_in)
        if weight == 0 or weight.has(stand_in):
            return
        rest = sympy.expand(expr.xreplace({stand_in: 0}) / weight, log=False, power_exp=False)
        c, moving = rest.as_independent(u, as_Add=True)
        if moving == 0:
            yield x_of_u.subs(u, sympy.exp(-c))
            return
        a, power = sympy.powsimp(sympy.factor_terms(moving)).as_independent(u, as_Add=False)
        base, k = power.as_base_exp()
        if base == u and not k.has(u):
            for branch in (-1, 0):
                w = sympy.LambertW(a * k * sympy.exp(-c * k), branch, evaluate=False)
                yield x_of_u.subs(u, (w / (a * k)) ** (1 / k))

    def _with_root(self, expr: sympy.Expr) -> Iterator[sympy.Expr]:
        """Solve a polynomial in a root of the unknown, as Bernstein's bound is in sqrt(n)."""
        powers = [p.exp for p in expr.atoms(sympy.Pow) if p.base == self.x and p.exp.is_Rational]
        degree, u = sympy.ilcm(1, 1, *(p.q for p in powers)), sympy.Dummy(positive=True)
        expr = expr.xreplace({self.x: u**degree})
        if 1 < degree <= 6 and expr.is_polynomial(u):
            yield from (r**degree for r in sympy.roots(expr, u, cubics=False, quartics=False))

    def _single_log(self, expr: sympy.Expr) -> sympy.Expr | None:
        """Turn a*log(u)**k + b = 0 into log(u) = (-b/a)**(1/k)."""
        powers = [p for p in expr.atoms(sympy.Pow) if isinstance(p.base, sympy.log)]
        powers = [p for p in powers if p.base.has(self.x) and p.exp.is_Rational and p.exp <= 8]
        if len(powers) != 1:
            return None
        rest, part = expr.as_independent(powers[0].base, as_Add=True)
        target = sympy.cancel(-rest * powers[0] / part)
        if target.has(powers[0].base):
            return None
        return powers[0].base - sympy.expand_power_base(target ** (1 / powers[0].exp), force=True)

    def _drop_logs(self, expr: sympy.Expr) -> sympy.Expr | None:
        """Turn log(u) - log(v) + c = 0 into u/v = exp(-c), and so for other whole multiples."""
        logs = sorted((part for part in expr.atoms(sympy.log) if part.has(self.x)), key=str)
        expr = sympy.expand(expr, log=False)
        weights = [expr.coeff(log) for log in logs]
        rest = expr.xreplace(dict.fromkeys(logs, sympy.S.Zero))
        if len(logs) < 2 or not all(weights) or sympy.Tuple(rest, *weights).has(self.x):
            return None
        powers = [sympy.cancel(weight / weights[0]) for weight in weights]
        if not all(power.is_Rational and max(abs(power.p), power.q) <= 100 for power in powers):
            return None
        product = sympy.Mul(
            *(log.args[0] ** power for log, power in zip(logs, powers, strict=True))
        )
        return product - sympy.exp(-rest / weights[0])

    def _take_logs(self, expr: sympy.Expr) -> sympy.Expr | None:
        """Turn left = right into log(left) = log(right), where each side is a product."""
        groups: dict[sympy.Expr, sympy.Expr] = {}
        for part in sympy.Add.make_args(expr):
            factors = sympy.Mul.make_args(part)
            key = sympy.Mul(*(f for f in factors if not f.is_rational_function(self.x)))
            groups[key] = groups.get(key, 0) + part / key
        if len(groups) != 2 or any(log.has(self.x) for log in expr.atoms(sympy.log)):
            return None
        (first, left), (second, right) = groups.items()
        logs = sympy.expand_log(sympy.log(first / second), force=True)
        return logs + self.split_logs(sympy.log(sympy.factor(-left / right)))


def _is_high(base: sympy.Expr, power: sympy.Expr) -> bool:
    return bool(base.is_Add and not (power.is_Rational and abs(power) <= 8))


def has_high_power(expr: sympy.Expr) -> bool:
    """Whether multiplying it out would swamp it."""
    return any(p.exp.is_Rational and _is_high(*p.args) for p in expr.atoms(sympy.Pow))


def without_power_logs(expr: sympy.Expr) -> sympy.Expr:
    """Undo sympy's habit of writing t*log(y) as log(y**t)."""
    return expr.replace(
        lambda p: isinstance(p, sympy.log) and p.args[0].is_Pow and p.args[0].exp.free_symbols,
        lambda p: p.args[0].exp * sympy.log(p.args[0].base),
    )


def _log(expr: sympy.Expr) -> sympy.Expr:
    """The logarithm as it is usually written in bounds: -log(2/delta), not log(delta/2)."""
    top, bottom = sympy.fraction(expr)
    if (expr.is_Rational and 0 < expr < 1) or (top.free_symbols and bottom.is_Rational):
        return -sympy.log(1 / expr)
    return sympy.log(expr)


def _as_power(exponent: sympy.Expr) -> sympy.Expr:
    """exp(k*log(b)) is b**k."""
    logs = [f for f in sympy.Mul.make_args(exponent) if isinstance(f, sympy.log)]
    if len(logs) != 1:
        return sympy.exp(exponent)
    return sympy.Pow(logs[0].args[0], sympy.factor(exponent / logs[0]))


def lift_signs(term: Term) -> Term:
    """4*d*(-w)/eps becomes -4*d*w/eps."""
    return signs_inside(signs_outside(term))
