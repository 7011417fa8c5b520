"""Ask Z3 for a point, where the target is algebraic. It finds what is too thin to sample."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import z3

from symbounds.kernel.core import Refusal
from symbounds.kernel.real.solver import Context, Script, solve
from symbounds.kernel.terms import ZERO, Term, node, num
from symbounds.search.refute.points.rounding import Found, roundings
from symbounds.search.refute.points.search import Search
from symbounds.search.traits import ROUNDINGS, is_transcendental

_MAX_SIZE = 400
_MAX_DEGREE = 8
_WORK = 300_000
_SECONDS = 0.25
_MOST_PINNED = 3


def from_solver(search: Search[Found], target: Term) -> Found | None:
    """Facts that are not algebraic are left out; the kernel still checks them."""
    search.budget.check()
    formulas = [target, *filter(_is_algebraic, search.facts)]
    if not _is_algebraic(target) or sum(formula.size for formula in formulas) > _MAX_SIZE:
        return None
    for values in _solutions(search, formulas):
        with suppress(Refusal):
            return _simplified(search, values, search.certify(values, target), target)
    return None


def _solutions(search: Search[Found], formulas: list[Term]) -> Iterator[dict[Term, Term]]:
    """Where Z3's roots have no closed form, the others may have one once a variable is rational."""
    first = _solved(search, formulas)
    if first is None:
        return
    yield {leaf: _term(value) for leaf, value in first.items()}
    roots = [(leaf, v) for leaf, v in first.items() if v is not None and z3.is_algebraic_value(v)]
    if all(_exactly(root) for _, root in roots):
        return
    for leaf, root in sorted(roots, key=lambda pair: -_uses(pair[0], formulas))[:_MOST_PINNED]:
        search.budget.check()
        near = num(_fraction(root.approx(20)).limit_denominator(1000))
        if pinned := _solved(search, [*formulas, node("eq", leaf, near)]):
            yield {leaf: _term(value) for leaf, value in pinned.items()}


def _uses(leaf: Term, formulas: list[Term]) -> int:
    return sum(t.op == "eq" and leaf in t.free for formula in formulas for t in formula.walk())


def _solved(search: Search[Found], formulas: list[Term]) -> dict[Term, z3.ArithRef | None] | None:
    whole = {f.args[0] for f in formulas if f.op == "fact" and f.args[0].op == "var"}
    script = Script(search.facts, True)
    names = {leaf: script.unknown("Int" if leaf in whole else "Real") for leaf in search.leaves}
    for leaf, name in names.items():
        script.done[leaf] = f"(to_real {name})" if leaf in whole else name
    for formula in formulas:
        script.require(script.text(formula))
    solver = z3.Solver(ctx=Context())  # a new context, so that earlier calls leave no trace
    with suppress(z3.Z3Exception):
        if solve(solver, script, _WORK, search.budget.share(1, _SECONDS)) == z3.sat:
            model = solver.model()
            given = {unknown.name(): model[unknown] for unknown in model.decls()}
            return {leaf: given.get(name) for leaf, name in names.items()}
    return None


def _simplified(
    search: Search[Found], values: dict[Term, Term], found: Found, target: Term
) -> Found:
    for leaf, value in list(values.items()):  # Z3 is fond of long fractions
        for simpler in (
            roundings(value.value, 60) if value.size == 1 and len(str(value)) > 7 else ()
        ):
            with suppress(Refusal):
                found = search.certify(values | {leaf: num(simpler)}, target)
                values[leaf] = num(simpler)
                break
    return found


def _is_algebraic(formula: Term) -> bool:
    return not any(t.op in ROUNDINGS or is_transcendental(t, _MAX_DEGREE) for t in formula.walk())


def _term(value: z3.ArithRef | None) -> Term:
    """An irrational one with no closed form is rounded."""
    if value is None:
        return ZERO
    if not z3.is_algebraic_value(value):
        return num(_fraction(value))
    return _exactly(value) or num(_fraction(value.approx(20)))


def _exactly(root: z3.AlgebraicNumRef) -> Term | None:
    """A root of a quadratic, or of a number."""
    near, coefficients = _fraction(root.approx(20)), list(map(_fraction, root.poly()))
    if len(coefficients) == 3:
        c, b, a = coefficients
        centre = -b / (2 * a)
        radius = node("sqrt", centre**2 - c / a)
        return centre + radius if near > centre else centre - radius
    first, *between, last = coefficients
    if any(between):
        return None
    size = num(abs(first / last)) ** Fraction(1, len(coefficients) - 1)
    return size if near > 0 else -size


def _fraction(value: z3.ArithRef) -> Fraction:
    return Fraction(value.as_string())
