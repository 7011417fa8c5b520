"""What can be read off a term's form: its sign, and that it is an integer."""

from collections.abc import Collection
from functools import cache, lru_cache, reduce

from symbounds.kernel.core import Goal, Reduction, Refusal, real_rule
from symbounds.kernel.terms import MIRRORED, Term, fact, literal

Signs = frozenset[int]  # the signs, of -1, 0 and 1, that a value may have
ANY, POSITIVE, NONNEGATIVE = Signs({-1, 0, 1}), Signs({1}), Signs({0, 1})
ALLOWED = {
    "gt": POSITIVE, "ge": NONNEGATIVE, "lt": Signs({-1}), "le": Signs({-1, 0}),
    "eq": Signs({0}), "ne": Signs({-1, 1}),
}  # fmt: skip


def is_whole(term: Term, facts: Collection[Term]) -> bool:
    value = literal(term)
    if value is not None:
        return value.denominator == 1
    if term.op in ("floor", "ceil") or fact("integer", term) in facts:
        return True
    if term.op == "pow" and (literal(term.args[1]) or 0) <= 0:
        return False
    closed = term.op in ("add", "mul", "neg", "abs", "min", "max", "pow")
    return closed and all(is_whole(part, facts) for part in term.args)


@cache
def _sum(first: Signs, second: Signs) -> Signs:
    if any(a * b < 0 for a in first for b in second):
        return ANY
    return Signs(a or b for a in first for b in second)


@cache
def _product(first: Signs, second: Signs) -> Signs:
    return Signs(a * b for a in first for b in second)


class SignTable:
    """The signs of terms, given those facts that compare a term with a plain number."""

    def __init__(self, facts: Collection[Term]) -> None:
        self.stated: dict[Term, Signs] = {}
        self.found: dict[Term, Signs] = {}
        for formula in facts:
            if formula.op in ALLOWED:
                self._note(formula.op, *formula.args)
                self._note(MIRRORED[formula.op], *reversed(formula.args))

    def _note(self, relation: str, term: Term, bound: Term) -> None:
        if literal(bound) is not None:  # term is (term - bound) + bound
            signs = _sum(ALLOWED[relation], self._by_form(bound))
            self.stated[term] = self.stated.get(term, ANY) & signs

    def of(self, term: Term) -> Signs:
        if term not in self.found:
            self.found[term] = self._by_form(term) & self.stated.get(term, ANY)
        return self.found[term]

    def _by_form(self, term: Term) -> Signs:
        op, value = term.op, literal(term)
        if value is not None:
            return Signs({(value > 0) - (value < 0)})
        if op in ("const", "exp", "cosh"):
            return POSITIVE
        parts = [self.of(part) for part in term.args]
        if op in ("add", "mul", "div"):
            return reduce(_sum if op == "add" else _product, parts)
        if op in ("min", "max"):
            pick = min if op == "min" else max
            return reduce(lambda x, y: Signs(pick(a, b) for a in x for b in y), parts)
        if op in ("neg", "abs"):
            return Signs(-s if op == "neg" else abs(s) for s in parts[0])
        if op in ("sinh", "tanh") or (op == "sqrt" and parts[0] <= NONNEGATIVE):
            return parts[0]
        if op == "pow":
            exponent = literal(term.args[1])
            if parts[0] <= POSITIVE or (parts[0] <= NONNEGATIVE and parts[1] <= POSITIVE):
                return parts[0]
            if exponent and exponent.denominator == 1 and (exponent > 0 or 0 not in parts[0]):
                return Signs(s if exponent % 2 else abs(s) for s in parts[0])
        return ANY


sign_table = lru_cache(maxsize=2_000)(SignTable)


def is_evident(claim: Term, facts: tuple[Term, ...]) -> bool:
    if claim in facts:
        return True
    if claim.op in ("and", "or"):
        return (all if claim.op == "and" else any)(is_evident(part, facts) for part in claim.args)
    if claim.op == "fact":
        return is_whole(claim.args[0], facts)
    if claim.op not in ALLOWED:
        return False
    left, right = claim.args
    if any(f.op == MIRRORED[claim.op] and f.args == (right, left) for f in facts):
        return True
    if left is right:
        return 0 in ALLOWED[claim.op]
    table = sign_table(facts)
    return _sum(table.of(left), Signs(-s for s in table.of(right))) <= ALLOWED[claim.op]


@real_rule
def evident(goal: Goal) -> Reduction:
    """The claim is a fact, or follows from the signs of its parts."""
    if not is_evident(goal.claim, goal.facts):
        raise Refusal("the signs of the parts do not settle it")
    if goal.claim in goal.facts:
        return Reduction(says=("By assumption.",))
    if goal.claim.op == "fact":
        return Reduction(says=("It is built from integers.",))
    return Reduction(says=("By the signs of its parts.",))
