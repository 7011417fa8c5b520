"""All that the search works out about one set of facts."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from symbounds.budget import Budget
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.real.algebra import ORDER, STRICT, Algebra, gap, rearrange
from symbounds.kernel.real.logic import both_sides
from symbounds.kernel.real.products import Number, Powers, Product, atom
from symbounds.kernel.real.signs import evident, is_evident
from symbounds.kernel.terms import MIRRORED, ONE, ZERO, Term, literal, node, num
from symbounds.search.prove.real.direct import directly, grade
from symbounds.search.prove.real.plans import Plan, close, step
from symbounds.search.prove.real.samples import plain_bounds, sample, variables
from symbounds.search.traits import KINKS, is_transcendental

Sum = Sequence[Product]


class Known(NamedTuple):
    """A fact with its factors of known sign cancelled: the summands add up to >= 0, or > 0."""

    formula: Term
    summands: Sum
    plan: Plan
    source: Term


class Bound(NamedTuple):
    """A value of a variable at which a fact is just met."""

    value: Term
    side: int  # 1 if the variable lies above it, -1 below, 0 if it is seen on both sides
    source: Term


@lru_cache(maxsize=50_000)
def difficulty(term: Term) -> float:
    """A guess at how hard it is to find this term's sign."""
    total = 0.35 * math.log2(term.size) + 0.5 * len(term.free)
    for part in term.walk():
        if part.free and is_transcendental(part):
            nested = any(is_transcendental(t) and t.free for t in part.args[0].walk())
            total += 1.2 if nested else 0.8
        elif part.free and (part.op in KINKS or _is_root(part)):
            total += 0.35
    return total


def rising(relation: Term) -> str:
    """The relation's sign, with the smaller side on the left."""
    return MIRRORED[relation.op] if relation.op in ("ge", "gt") else relation.op


def _is_root(term: Term) -> bool:
    return term.op == "sqrt" or (term.op == "pow" and (literal(term.args[1]) or 0) % 1 != 0)


class Context:
    def __init__(self, facts: tuple[Term, ...], names: tuple[Term, ...]) -> None:
        self.facts, self.budget = facts, Budget(0)
        self.points = sample(facts, names)
        self.algebra = Algebra(facts, self.settle, lambda term: self.points.sign(term) == -1)
        self._is_reading = False  # while it is set, a sign cannot come from ``known``
        self._bounds: dict[Term, list[Bound]] = {}

    def goal(self, claim: Term) -> Goal:
        return Goal(self.facts, claim)

    def settle(self, goal: Goal) -> Theorem | None:
        """A proof in one step of a goal under these facts, unless a point speaks against it."""
        self.budget.check()
        if self.points.refute(goal.claim):
            return None
        return directly(goal, self.budget) or self._restated(goal)

    def _restated(self, goal: Goal) -> Theorem | None:
        """The claim is a fact in another form."""
        if self._is_reading or goal.claim.op not in ORDER or grade(goal.claim) < 2:
            return None
        product = self.algebra.form(gap(goal.claim))
        for known in self.known:
            ratio = self.quotient(product, self.algebra.add(known.summands))
            if (
                not ratio.powers
                and ratio.number > 0
                and (goal.claim.op not in STRICT or known.formula.op in STRICT)
            ):
                inference = rearrange(goal, self.algebra, [(num(ratio.number), known.formula)])
                return close(step(inference, known.plan), lambda task: evident(task.goal).close())
        return None

    def summands(self, term: Term) -> Sum:
        return self.algebra.expand(self.algebra.form(term))

    def relation(self, summands: Sum, like: Term) -> Term:
        """That the sum is >= 0, > 0 or == 0, with the negative summands on the other side."""
        small = [Product(-part.number, part.powers) for part in summands if part.number < 0]
        large = self.algebra.write_sum(part for part in summands if part.number > 0)
        if not small and like.op != "eq":
            return node(MIRRORED[rising(like)], large, 0)
        return node(rising(like), self.algebra.write_sum(small), large)

    def hardness(self, product: Product) -> float:
        """The difficulty of the factors whose sign does not show at once."""
        return max(
            (
                difficulty(self.algebra.write(atom(base), merge=False))
                for base, exponent in product.powers
                if exponent > 0
                and exponent % 2 == 1
                and not is_evident(node("ge", base, 0), self.facts)
            ),
            default=0.0,
        )

    def groups(self, summands: Sum, picks: Callable[[Term, Number], bool]) -> dict[Powers, Product]:
        """The sum as a combination of products of the picked powers, each with its coefficient."""
        self.budget.check()
        found: dict[Powers, list[Product]] = {}
        for number, powers in summands:
            key = tuple(power for power in powers if picks(*power))
            rest = tuple(power for power in powers if power not in key)
            found.setdefault(key, []).append(Product(number, rest))
        return {key: self.algebra.add(parts) for key, parts in found.items()}

    def in_powers_of(self, summands: Sum, base: Term) -> dict[Number, Product]:
        groups = self.groups(summands, lambda other, _: other is base)
        return {key[0][1] if key else 0: coefficient for key, coefficient in groups.items()}

    def quotient(self, top: Product, bottom: Product) -> Product:
        """Formal: a rule that uses it will need the divisor not to be zero."""
        return self.algebra.times(top, self.algebra.power(bottom, -1))

    @cached_property
    def _loads(self) -> list[float]:
        return sorted(max(0.0, difficulty(formula) - 1.7) for formula in self.facts)

    def burdened(self, guess: float) -> float:
        """With the facts' difficulty, so that hiding the claim's in them is not progress."""
        *others, most = self._loads or [0.0]
        blind = 0.0 if self.points.count else 1.5
        level = most + 1.7 if most else 0.0
        return max(guess, level) + 0.3 * min(guess, most) + 0.15 * sum(others) + blind

    @cached_property
    def known(self) -> list[Known]:
        self._is_reading = True
        try:
            return [known for formula in self.facts for known in self._read(formula)]
        finally:
            self._is_reading = False

    def _read(self, formula: Term) -> list[Known]:
        with suppress(Refusal):
            plan = evident(Goal((formula,), formula)).close()
            if known := self._cancelled(formula, plan, formula):
                return [known, *self._in_logs(known)]
        return []

    def _cancelled(self, formula: Term, plan: Plan, source: Term) -> Known | None:
        algebra = self.algebra
        product = algebra.form(gap(formula))
        bases = [base for base, exponent in product.powers if exponent == 1]
        if not bases:
            return None
        main = max(bases, key=lambda base: (not is_evident(node("gt", base, 0), ()), base.size))
        others = Product(product.number, tuple(p for p in product.powers if p[0] is not main))
        rest = algebra.signed(others, strict=True)[1]
        if rest.powers:
            return None
        core = Product(1 if rest.number > 0 else -1, ((main, 1),))
        summands = algebra.expand(core)
        reduced = self.relation(summands, formula)
        if reduced is not formula:
            weight = algebra.write(self.quotient(core, product))
            plan = step(rearrange(self.goal(reduced), algebra, [(weight, formula)]), plan)
        return Known(reduced, summands, plan, source)

    def _in_logs(self, known: Known) -> list[Known]:
        """A fact that compares two products with exponentials, after taking logarithms."""
        algebra = self.algebra
        groups = self.groups(
            known.summands, lambda base, _: base in algebra.exps and bool(base.free)
        )
        if len(groups) != 2:
            return []
        parts = [algebra.times(c, Product(1, key)) for key, c in groups.items()]
        small, large = sorted(parts, key=algebra.is_positive)
        small = algebra.times(Product(-1), small)
        if not (algebra.is_positive(small) and algebra.is_positive(large)):
            return []
        op = rising(known.formula)
        formula = node(op, node("log", algebra.write(small)), node("log", algebra.write(large)))
        undone = both_sides(self.goal(formula), "exp")
        same = rearrange(undone.subgoals[0], algebra, [(ONE, known.formula)])
        found = self._cancelled(formula, step(undone, step(same, known.plan)), known.source)
        return [found] if found else []

    def bounds(self, x: Term) -> list[Bound]:
        if x not in self._bounds:
            found = {}
            for formula in self.facts:
                for relation, value in plain_bounds((formula,), x):
                    found[formula] = [Bound(value, -1 if relation[0] == "l" else 1, formula)]
            for known in self.known:
                if x in known.formula.free and not found.get(known.source):
                    found[known.source] = [
                        Bound(root, self.points.sign(x - root) or 0, known.source)
                        for root in self.roots(known.summands, x)
                    ]
            self._bounds[x] = [bound for bounds in found.values() for bound in bounds]
        return self._bounds[x]

    def roots(self, summands: Sum, x: Term, depth: int = 4) -> list[Term]:
        """Values of x that seem to make the sum zero. Nothing here is checked."""
        algebra = self.algebra
        bases = list(dict.fromkeys(b for part in summands for b, _ in part.powers if x in b.free))
        if not depth or not bases:
            return []
        if len(bases) > 1:
            groups = self.groups(summands, lambda base, _: x in base.free)
            if len(groups) != 2 or not any(base in algebra.exps for base in bases):
                return self._roots_of_grouped_logs(groups, x, depth)
            first, second = (algebra.times(c, Product(1, key)) for key, c in groups.items())
            return self._solve(node("log", -algebra.write(self.quotient(first, second))), x, depth)
        (base,) = bases
        by_power = self.in_powers_of(summands, base)
        low, *higher = sorted(by_power)
        if len(higher) == 1:
            values = [
                algebra.write(
                    self.quotient(algebra.times(Product(-1), by_power[low]), by_power[higher[0]])
                )
            ]
        elif len(higher) == 2 and higher[1] - low == 2 * (higher[0] - low):
            c, b, a = (algebra.write(by_power[k]) for k in (low, *higher))
            root = node("sqrt", b**2 - 4 * a * c)
            values = [(root - b) / (2 * a), (-root - b) / (2 * a)]
        else:
            return []
        power = higher[0] - low
        if power != 1:
            values = [v for v in values if self.points.sign(v) != -1]
            values = [v ** (1 / Fraction(power)) for v in values]
            values += [-v for v in values if power == 2 and self.points.sign(base) != 1]
        return [root for value in values for root in self._undo(base, value, x, depth)]

    def _roots_of_grouped_logs(
        self, groups: dict[Powers, Product], x: Term, depth: int
    ) -> list[Term]:
        """Of c*log(f) + k*c*log(g) + r, where only f and g depend on x."""
        keys = [key for key in groups if key]
        if not all(len(key) == 1 and key[0][0] in self.algebra.logs for key in keys):
            return []
        ratios = [self.quotient(groups[key], groups[keys[0]]) for key in groups]
        if any(key and ratio.powers for key, ratio in zip(groups, ratios, strict=True)):
            return []
        parts = [
            self.algebra.times(r, Product(1, key)) for key, r in zip(groups, ratios, strict=True)
        ]
        return self._solve(node("exp", self.algebra.write_sum(parts)) - 1, x, depth)

    def _undo(self, base: Term, value: Term, x: Term, depth: int) -> list[Term]:
        if not self.points.mostly_finite(value):
            return []
        if base is x:
            return [self.algebra.write(self.algebra.form(value))]
        if base in self.algebra.logs:
            return self._solve(base.args[0] - node("exp", value), x, depth)
        if base in self.algebra.exps:
            return self._solve(base.args[0] - node("log", value), x, depth)
        if base in self.algebra.sums or base in self.algebra.wrapped:
            return self._solve(base - value, x, depth)
        if base.op == "abs":
            return [r for v in (value, -value) for r in self._solve(base.args[0] - v, x, depth)]
        return []

    def _solve(self, term: Term, x: Term, depth: int) -> list[Term]:
        return self.zeros(self.algebra.form(term), x, depth - 1)

    def zeros(self, product: Product, x: Term, depth: int = 4) -> list[Term]:
        found = []
        for base, exponent in product.powers:
            if exponent > 0 and x in base.free:
                if base in self.algebra.sums:
                    found += self.roots(self.algebra.sums[base], x, depth)
                elif base not in self.algebra.exps:
                    found += self._undo(base, ZERO, x, depth) if depth else []
        return found


_shared = lru_cache(maxsize=300)(Context)


def context_of(goal: Goal, budget: Budget) -> Context:
    """Contexts outlive a search, since the next one often has the same facts."""
    context = _shared(goal.facts, tuple(variables(*goal.terms)))
    context.budget = budget
    return context
