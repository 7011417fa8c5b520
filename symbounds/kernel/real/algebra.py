"""A normal form for terms, valid wherever some facts hold, and the rule that rests on it.

Each rewrite that needs a sign asks the search for a theorem. Without one, the term stays whole.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import fmpz

from symbounds.kernel.certified import exact
from symbounds.kernel.core import Goal, Reduction, Refusal, Theorem, real_rule, settles
from symbounds.kernel.operators import OPERATORS, domain
from symbounds.kernel.operators.entry import Recurrence
from symbounds.kernel.real.products import Answers, Number, Powers, Product, Ring, TooLarge, atom
from symbounds.kernel.real.signs import is_evident
from symbounds.kernel.terms import FUNCTIONS, RELATIONS, ZERO, E, Term, add_all, node

ORDER = ("le", "lt", "ge", "gt")
STRICT = ("lt", "gt")
TRIVIAL = node("gt", 1, 0)
_MOST_COMPARED = 6  # operands, among which the piece that applies is looked for
_MOST_SHIFTED = 12  # steps of a recurrence


def sides(relation: Term) -> tuple[Term, Term]:
    """The side that is said to be the smaller, and the other."""
    if relation.op not in (*ORDER, "eq"):
        raise Refusal(f"{relation} is not an inequality or an equation")
    left, right = relation.args
    return (right, left) if relation.op in ("ge", "gt") else (left, right)


def gap(relation: Term) -> Term:
    small, large = sides(relation)
    return large if small is ZERO else -small if large is ZERO else Term("add", (large, -small))


class Algebra(Ring):
    def __init__(
        self,
        facts: tuple[Term, ...],
        prove: Callable[[Goal], Theorem | None],
        looks_negative: Callable[[Term], bool] = lambda term: False,
    ) -> None:
        super().__init__(looks_negative)
        self.facts, self._prove = facts, prove
        self.logs: dict[Term, Term] = {}  # a base log(b), with its b, which is a positive base
        self._held: dict[Term, tuple[bool, Answers]] = {}
        self._forms: dict[Term, tuple[Product, Answers]] = {}

    def holds(self, relation: str, left: Term, right: Term = ZERO) -> bool:
        return self.remembered(self._held, node(relation, left, right), self._holds)

    def _holds(self, claim: Term) -> bool:
        if is_evident(claim, self.facts):
            return True
        if claim.op == "ne" and any(self.holds(way, *claim.args) for way in ("gt", "lt")):
            return True
        goal = Goal(self.facts, claim)
        theorem = self._prove(goal)
        self.answers.clear()  # what the search tried on the way
        if theorem is None or not settles(theorem, goal):
            return False
        self.answers[theorem] = None
        return True

    def _all_hold(self, formulas: Iterable[Term] | None) -> bool:
        return formulas is not None and all(
            self.holds(formula.op, *formula.args)
            if formula.op in RELATIONS
            else is_evident(formula, self.facts)
            for formula in formulas
        )

    def is_positive(self, product: Product, strict: bool = True) -> bool:
        """Whether the signs of the bases show it to be > 0, or else >= 0."""
        _, rest = self.signed(product, strict)
        return not rest.powers and (rest.number > 0 or not (strict or rest.number))

    def signed(self, product: Product, strict: bool) -> tuple[Powers, Product]:
        """Powers of bases that are > 0 (or >= 0), and the product that is left."""
        above, below = ("gt", "lt") if strict else ("ge", "le")
        number, found, rest = product.number, [], []
        for base, exponent in product.powers:
            if self.holds(above, base):
                found.append((base, exponent))
            elif exponent.denominator == 1 and self.holds(below, base):
                found.append((self._wrap(Product(-1, ((base, 1),))), exponent))
                number *= -1 if exponent % 2 else 1
            elif exponent % 2 == 0 and (not strict or self.holds("ne", base)):
                found.append((node("abs", base), exponent))
            else:
                rest.append((base, exponent))
        return tuple(found), Product(number, tuple(rest))

    def _wrap(self, product: Product) -> Term:
        base = self.write(product)
        if product != atom(base):
            self.wrapped[base] = product
        return base

    def _split(self, product: Product, strict: bool) -> Powers | None:
        """The whole product as powers of bases that are > 0 (or >= 0), if it can be shown so."""
        found, rest = self.signed(product, strict)
        size = abs(Fraction(rest.number))
        if rest.powers and size:
            unit = Product(1 if rest.number > 0 else -1, rest.powers)
            if not self.holds("gt" if strict else "ge", self.write(unit)):
                return None
            found += ((self._wrap(unit), 1),)
        elif rest.number <= 0:
            return None
        for whole, sign in ((size.numerator, 1), (size.denominator, -1)):
            primes = fmpz(whole).factor() if whole < 2**64 else [(whole, 1)]
            found += tuple((self._wrap(Product(int(p))), sign * int(k)) for p, k in primes)
        return found

    def form(self, term: Term) -> Product:
        return self.remembered(self._forms, term, self._form_or_atom)

    def _form_or_atom(self, term: Term) -> Product:
        try:
            return self._form(term)
        except TooLarge:
            return atom(term)

    def _form(self, term: Term) -> Product:
        op, args = term.op, term.args
        if op == "num":
            return self.times(Product(term.value))
        if not args:
            return self.exp(Product(1)) if term is E else atom(term)
        entry = OPERATORS.get(op)
        equal = entry.definition(*args) if entry and entry.definition else None
        if equal is not None and self._all_hold(domain(term)):
            return self.form(equal)
        if entry and entry.cases and self._all_hold(domain(term)):
            for conditions, value in entry.cases(*args):
                if self._all_hold(conditions):
                    return self.form(value)
        parts = [self.form(part) for part in args]
        found = self._operation(term, parts)
        return self._whole(term.with_args(map(self.write, parts))) if found is None else found

    def _whole(self, term: Term) -> Product:
        """A base of its own, unless it is a special value such as sin(pi) or Gamma(3/2)."""
        if not term.free and term.op in FUNCTIONS and term.is_real:
            with suppress(exact.Undefined, exact.Undecided):
                if (value := exact.simplify(term)).op != term.op:
                    return self.form(value)
        return atom(term)

    def _shifted(self, recurrence: Recurrence, operand: Product) -> Product | None:
        """One step towards the operand whose constant summand lies in (0, 1]."""
        summands = self.expand(operand)
        constant: Number = next((part.number for part in summands if not part.powers), 0)
        if 0 < constant <= 1 or abs(Fraction(constant)) > _MOST_SHIFTED or not operand.powers:
            return None
        if any(base in self.sums for part in summands for base, _ in part.powers):
            return None  # over a common denominator, a step would not move the constant
        is_above = constant > 1
        u = self.write(self.add([operand, Product(-1)]) if is_above else operand)
        return self.form(recurrence(u)[not is_above]) if self.holds("gt", u) else None

    def _operation(self, term: Term, parts: list[Product]) -> Product | None:
        op, args, first = term.op, term.args, parts[0]
        if op == "add":
            return self.add(parts)
        if op in ("mul", "neg"):
            return self.times(Product(-1 if op == "neg" else 1), *parts)
        if op == "div":
            inverse = self._raised(args[1], -1)
            return None if inverse is None else self.times(first, inverse)
        if op == "sqrt" or (op == "pow" and not parts[1].powers):
            return self._raised(args[0], Fraction(1, 2) if op == "sqrt" else parts[1].number)
        if op == "pow" and not first.number:
            return first if self.holds("gt", args[1]) else None
        if op == "pow":
            log = self.log(first)
            return None if log is None else self.exp(self.times(parts[1], log))
        if op == "exp":
            return self.exp(first)
        if op == "log" and len(args) == 1:
            return self.log(first)
        entry = OPERATORS.get(op)
        if entry and entry.parity and first.number < 0:
            mirrored = node(op, self.write(self.times(Product(-1), first)))
            return self.times(Product(entry.parity), atom(mirrored))
        if entry and entry.parity < 0 and not first.number:
            return first
        if entry and entry.recurrence:
            return self._shifted(entry.recurrence, first)
        if entry and entry.pieces and len(args) <= _MOST_COMPARED:
            for conditions, value in entry.pieces(*args):
                if self._all_hold(conditions):
                    return self.form(value)
        return None

    def _raised(self, term: Term, exponent: Number) -> Product | None:
        product = self.form(term)
        if not product.number:
            return product if exponent > 0 else None if exponent else Product(1)
        if exponent.denominator != 1:
            powers = self._split(product, strict=exponent < 0)
            if powers is None:
                return None
            return self.times(Product(1, tuple((base, old * exponent) for base, old in powers)))
        allowed = (
            exponent >= 0
            or is_evident(node("ne", term, 0), self.facts)
            or all(old < 0 or self.holds("ne", base) for base, old in product.powers)
        )
        return self.power(product, int(exponent)) if allowed else None

    def log(self, product: Product) -> Product | None:
        powers = self._split(product, strict=True)
        if powers is None:
            return None
        summands = []
        for base, exponent in powers:
            if base not in self.exps:
                self.logs[node("log", base)] = base
            value = self.exps[base] if base in self.exps else atom(node("log", base))
            summands.append(self.times(Product(exponent), value))
        return self.add(summands)

    def exp(self, product: Product) -> Product:
        groups: dict[Powers, list[Product]] = {}  # so that log(x) + 1/(1 + y) comes apart again
        for part in self.expand(product):
            groups.setdefault(tuple(p for p in part.powers if p[0] in self.logs), []).append(part)
        factors, summands = [], []
        for logs, group in groups.items():
            for part in self.expand(self.add(group)):
                summands += self.divided(part) if logs else [part]  # the exponent of a power
        for number, powers in summands:
            if len(powers) == 1 and powers[0][1] == 1 and powers[0][0] in self.logs:
                base = self.logs[powers[0][0]]
            else:
                base = node("exp", self.write(Product(1, powers))) if powers else E
                self.exps[base] = Product(1, powers)
            factors.append(atom(base, number))
        return self.times(*factors)


@real_rule
def rearrange(goal: Goal, algebra: Algebra, parts: Sequence[tuple[Term, Term]]) -> Reduction:
    """The claim's gap is a sum of weight * (a relation's gap), over the given pairs.

    A weight must not be negative, but for an equation's. A strict claim needs the first relation
    to be strict and its weight positive. With no pairs, the two sides are identical.
    """
    claim = goal.claim
    if not set(goal.facts).issuperset(algebra.facts):
        raise Refusal("the normal form rests on other facts")
    if claim.op in STRICT and not (parts and parts[0][1].op in STRICT):
        raise Refusal("a strict inequality needs a strict one to rest on")
    if claim.op == "eq" and any(relation.op != "eq" for _, relation in parts):
        raise Refusal("an equation must rest on equations")
    algebra.answers.clear()
    total = add_all([Term("mul", (weight, gap(relation))) for weight, relation in parts])
    if not total.is_real or algebra.form(Term("add", (gap(claim), -total))).number:
        raise Refusal("the two forms are not identical")
    needs = [relation for _, relation in parts if relation is not TRIVIAL]
    for position, (weight, relation) in enumerate(parts):
        strict = position == 0 and claim.op in STRICT
        if relation.op != "eq" and not algebra.is_positive(algebra.form(weight), strict):
            needs.append(node("gt" if strict else "ge", weight, 0))
    signs = tuple(answer for answer in algebra.answers if isinstance(answer, Theorem))
    negative = [answer for answer in algebra.answers if isinstance(answer, Term)]
    subgoals, kept = [goal.to_show(need) for need in needs], ((algebra.facts, negative), parts)
    return Reduction(subgoals, arguments=kept, signs=signs)
