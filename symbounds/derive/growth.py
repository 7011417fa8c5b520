"""Guess the leading term of a formula as one variable grows. The kernel checks the limit."""

from __future__ import annotations

from contextlib import suppress

import sympy

from symbounds.budget import Budget
from symbounds.derive.derivation import Stuck
from symbounds.derive.forms import Forms
from symbounds.numerics.algebra import SYMPY_GIVES_UP

_ONE = sympy.S.One
_LEVELS = 4  # n, log(n), log(log(n)) and one more


class Growth:
    def __init__(self, forms: Forms, x: sympy.Symbol, budget: Budget) -> None:
        self.forms, self.x, self.budget = forms, x, budget
        self.scales: list[sympy.Expr] = [x]
        for _ in range(_LEVELS - 1):
            self.scales.append(sympy.log(self.scales[-1]))

    def split(self, expr: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
        """A product as its constant and its part that moves."""
        fixed, moving = _ONE, _ONE
        for factor in sympy.Mul.make_args(expr):
            base, power = factor.as_base_exp()
            if not factor.has(self.x):
                fixed *= factor
            elif (base.is_Mul or base.is_Pow) and not power.has(self.x):
                inner = self.split(base) if base.is_Mul else (_ONE, base)
                fixed *= inner[0] ** power
                for part in sympy.Mul.make_args(inner[1]):
                    moving *= part.as_base_exp()[0] ** (part.as_base_exp()[1] * power)
            else:
                moving *= factor
        return fixed, moving

    def sign(self, constant: sympy.Expr) -> int:
        sign = self.forms.sign(constant)
        if sign is None:
            raise Stuck(
                f"The answer depends on the sign of {self.forms.write(sympy.expand(constant))}."
            )
        return sign

    def trend(self, leading: sympy.Expr) -> int:
        """1 if a leading term grows without bound, -1 if it tends to 0, and else 0."""
        moving = sympy.powsimp(self.split(leading)[1])
        powers = moving.as_powers_dict()
        if moving == 1:
            return 0
        if all(base in self.scales and not power.has(self.x) for base, power in powers.items()):
            signs = (self.sign(sympy.factor(powers.get(scale, 0))) for scale in self.scales)
            return next(filter(None, signs), 0)
        logarithm = self.leading(self._log_of(moving))
        return self.sign(self.split(logarithm)[0]) if self.trend(logarithm) == 1 else 0

    def compare(self, one: sympy.Expr, other: sympy.Expr) -> int:
        """1 if the first is of a larger order, -1 if of a smaller, and else 0."""
        return self.trend(self.leading(one) / self.leading(other))

    def _log_of(self, product: sympy.Expr) -> sympy.Expr:
        fixed, moving = self.split(product)
        pairs = (factor.as_base_exp() for factor in sympy.Mul.make_args(moving))
        return sympy.log(fixed) + sum(power * sympy.log(base) for base, power in pairs)

    def leading(self, expr: sympy.Expr) -> sympy.Expr:
        """A product whose ratio to ``expr`` tends to 1."""
        self.budget.check()
        if not expr.has(self.x) or expr in self.scales:
            return expr
        base, power = expr.as_base_exp()
        if expr.is_Add:
            return self._of_sum(expr)
        if expr.is_Mul:
            return sympy.Mul(*map(self.leading, expr.args))
        if power.has(self.x):
            return self._of_exponential(base, power)
        if power != 1:
            return sympy.Mul(*self.split(self.leading(base) ** power))
        if isinstance(expr, sympy.log):
            return self._of_log(expr.args[0])
        if isinstance(expr, sympy.Max | sympy.Min):
            return self._of_extreme(expr)
        return self._of_function(expr)

    def _of_sum(self, expr: sympy.Expr) -> sympy.Expr:
        parts = [part for part in map(self.leading, expr.args) if part != 0]
        top = parts[0]
        for part in parts[1:]:
            top = part if self.trend(part / top) == 1 else top
        moving = self.split(top)[1]
        tied = (part / moving for part in parts if self.trend(part / top) == 0)
        constant = sympy.factor_terms(sum(self._limit(ratio) for ratio in tied))
        # The first call of simplify imports all of sympy's physical units.
        cancels = constant.is_zero is not False and sympy.simplify(constant) == 0
        return self._by_series(expr) if cancels else constant * moving

    def _limit(self, ratio: sympy.Expr) -> sympy.Expr:
        fixed, moving = self.split(sympy.powsimp(ratio))
        return fixed if moving == 1 else fixed * sympy.exp(self._value(self._log_of(moving)))

    def _value(self, expr: sympy.Expr) -> sympy.Expr:
        """The limit of something that stays bounded."""
        leading = self.leading(sympy.expand(expr, log=False))
        return sympy.S.Zero if self.trend(leading) == -1 else self.split(leading)[0]

    def _by_series(self, expr: sympy.Expr) -> sympy.Expr:
        """Where the leading terms cancel."""
        small, minus_log = sympy.Dummy(positive=True), sympy.Dummy(negative=True)
        with suppress(*SYMPY_GIVES_UP, sympy.PoleError):
            near_zero = expr.subs(self.x, 1 / small)
            for order in (1, 2, 4):
                self.budget.check()
                head = near_zero.nseries(small, 0, order, logx=minus_log).removeO()
                head = head.subs({minus_log: -sympy.log(self.x), small: 1 / self.x})
                head = sympy.expand(head)
                if head != 0 and head != sympy.expand(expr) and not head.has(sympy.nan):
                    return self.leading(head)
            if (expanded := sympy.expand(expr)) != expr:
                return self.leading(expanded)
        raise Stuck(f"The leading terms of {self.forms.write(expr)} cancel, and no next was found.")

    def _of_exponential(self, base: sympy.Expr, power: sympy.Expr) -> sympy.Expr:
        """What vanishes in the exponent goes; what grows there stays."""
        if base.has(self.x) and self.trend(self.leading(base)) != 0:
            head = self.leading(base)
            if head == base or self.trend(self.leading(power * sympy.log(base / head))) == -1:
                is_small = self.trend(self.leading(power * sympy.log(head))) == -1
                return _ONE if is_small else sympy.expand_power_base(head**power)
        if base.has(self.x):
            base, power = sympy.E, power * sympy.log(base)
        found = _ONE
        for part in sympy.Add.make_args(power):
            head = self.leading(part)
            trend = self.trend(head)
            if trend == 1 and head != part:
                with suppress(Stuck):
                    rest = self._of_exponential(base, self._by_series(part - head))
                    if self.trend(rest) == 0:
                        found *= base**head * rest
                        continue
            found *= {1: base**part, 0: base**head, -1: _ONE}[trend]
        return found

    def _of_log(self, inside: sympy.Expr) -> sympy.Expr:
        head = self.leading(inside)
        if self.trend(head) != 0:
            logarithm = self._log_of(head)
            if logarithm == sympy.log(inside):
                raise Stuck(f"{self.forms.write(logarithm)} grows more slowly than is looked for.")
            return self.leading(logarithm)
        limit = self._limit(head)
        return self.leading(sympy.together(inside - 1)) if limit == 1 else sympy.log(limit)

    def _of_extreme(self, expr: sympy.Expr) -> sympy.Expr:
        side = 1 if isinstance(expr, sympy.Max) else -1
        best, *others = map(self.leading, expr.args)
        for other in others:
            trend = 1 if best == 0 else -1 if other == 0 else self.trend(other / best)
            if trend == 0:
                moving = self.split(best)[1]
                best = expr.func(self._limit(best / moving), self._limit(other / moving)) * moving
            else:
                large, small = (other, best) if trend == 1 else (best, other)
                best = large if self.sign(self.split(large)[0]) == side else small
        return best

    def _of_function(self, call: sympy.Expr) -> sympy.Expr:
        if isinstance(call, sympy.binomial):
            top, bottom = call.args
            if not bottom.has(self.x):
                return self.leading(top) ** bottom / sympy.factorial(bottom)
            return self.leading(call.rewrite(sympy.factorial))
        inside, head = call.args[0], self.leading(call.args[0])
        if isinstance(call, sympy.Abs):
            return abs(self.split(head)[0]) * self.split(head)[1]
        if self.trend(head) != 1:
            value = call.func(self._value(inside), *call.args[1:])
            return value if value != 0 and value.is_finite is not False else self._by_series(call)
        if isinstance(call, sympy.floor | sympy.ceiling):
            return head
        if isinstance(call, sympy.factorial | sympy.gamma):
            power = sympy.expand_power_base(inside**inside)
            stirling = sympy.sqrt(2 * sympy.pi * inside) * power * sympy.exp(-inside)
            return self.leading(stirling / (inside if isinstance(call, sympy.gamma) else 1))
        if isinstance(call, sympy.cosh | sympy.sinh):
            return self.leading(call.rewrite("exp"))
        if isinstance(call, sympy.erfc) and self.sign(self.split(head)[0]) == 1:
            return self.leading(sympy.exp(-(inside**2)) / (inside * sympy.sqrt(sympy.pi)))
        value = call.func(self.sign(self.split(head)[0]) * sympy.oo)
        if value.is_number and value.is_finite and value != 0:
            return value
        raise Stuck(f"No leading term is known for {self.forms.write(call)}.")
