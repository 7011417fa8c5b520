"""Where a question about numbers is asked: the conditions, and the ranges that they give."""

from collections.abc import Iterable
from fractions import Fraction

from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import follow_from
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import MIRRORED, Term, all_of, conjuncts, node
from symbounds.kernel.verdict import Status, Verdict

End = Fraction | None  # None for no bound


def is_proof(verdict: Verdict, problem: Problem) -> bool:
    """Whether the verdict proves this claim, from these assumptions or fewer."""
    return (
        isinstance(verdict, Verdict)
        and verdict.status == Status.PROVED
        and verdict.problem.claim is problem.claim
        and follow_from(verdict.problem.assumptions, problem.assumptions)
    )


def defined_parts(*terms: Term) -> list[Term]:
    """What must hold for the terms to have a meaning, as formulas."""
    found = [part for term in terms for c in conditions(term) for part in conjuncts(c.formula)]
    return list(dict.fromkeys(found))


def with_meaning(formulas: Iterable[Term], *terms: Term) -> Term:
    """True where the formulas hold, and they and the terms are defined; false elsewhere."""
    formulas = list(formulas)
    parts = dict.fromkeys([*defined_parts(*formulas, *terms), *formulas])
    return all_of(part for part in parts if part.free or not exact.truth(part))


def with_signs(term: Term) -> Term:
    """The same where it is defined, but log(2/x) says that x is positive.

    On a box where x changes sign, intervals would otherwise learn nothing from 2/x.
    """
    args = [with_signs(a) for a in term.args]
    if term.op in ("log", "sqrt") and args[0].op == "div":
        top, bottom = args[0].args
        if not top.free and exact.sign(top) == 1:
            args[0] = top / node("max", bottom, 0)
    return term.with_args(args)


def edges(formulas: Iterable[Term], variable: Term) -> list[tuple[str, Term]]:
    """The formulas that compare the variable with something free of it, as (relation, other)."""
    found = []
    for formula in formulas:
        if formula.op in MIRRORED:
            left, right = formula.args
            if left is variable and variable not in right.free:
                found.append((formula.op, right))
            elif right is variable and variable not in left.free:
                found.append((MIRRORED[formula.op], left))
    return found


def span(formulas: Iterable[Term], variable: Term) -> tuple[End, End]:
    """A closed range outside which one of the formulas fails."""
    lows, highs = [], []
    for op, other in edges(formulas, variable):
        if other.free or not exact.defined(other):
            continue
        value = exact.rational(other)
        low, high = (value, value) if value is not None else exact.enclose(other, 256).fractions()
        lows += [low] if op in ("ge", "gt", "eq") and low is not None else []
        highs += [high] if op in ("le", "lt", "eq") and high is not None else []
    return max(lows, default=None), min(highs, default=None)
