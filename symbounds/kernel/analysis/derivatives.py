"""The laws of derivatives."""

from symbounds.kernel.analysis.limits import needs_of, open_continuity
from symbounds.kernel.analysis.meaning import approaches, is_infinite, tends
from symbounds.kernel.analysis.registry import law
from symbounds.kernel.binding import body_at, fresh, substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.operators.notation import both, either, ge, gt, integer, ne, plus, times
from symbounds.kernel.probability.laws.registry import Instance, operands
from symbounds.kernel.terms import ONE, OO, ZERO, Term, all_of, implies, literal, node

Worked = tuple[Term, list[Term]]  # a term, and what makes it right


def slope_of(term: Term, x: Term) -> Worked:
    """The derivative in x. Where the term is defined and the conditions hold, it is so nearby."""
    op, args = term.op, term.args
    if x not in term.free or term is x:
        return ONE if term is x else ZERO, []
    if op == "sum" and all(x not in end.free for end in args[2:]):
        index = fresh(args[1].value, [term])
        slope, needs = slope_of(body_at(term, index), x)
        each = [node("forall", need, index, *args[2:]) for need in needs]
        return node("sum", slope, index, *args[2:]), each
    if op == "integral" and (x is args[1] or x not in args[0].free):
        (low, first), (high, second) = (_at_an_end(term, end, x) for end in args[2:])
        return plus(high, ZERO if low is ZERO else -low), [*first, *second]
    entry = OPERATORS.get(op)
    if not (entry and entry.derivative and entry.differentiable):
        raise Refusal(f"{term} may have no derivative in {x}")
    parts = [slope_of(operand, x) for operand in args]
    own = [] if op == "div" and x not in args[1].free else entry.differentiable(*args)
    if op == "pow" and x not in args[1].free and literal(args[1]) is None:
        is_polynomial = both(integer(args[1]), either(ge(args[1], 1), ne(args[0], 0)))
        own = [either(gt(args[0], 0), is_polynomial)]
    needs = [need for _, inner in parts for need in inner]
    return entry.derivative(term, [slope for slope, _ in parts]), [*needs, *own]


def _at_an_end(integral: Term, end: Term, x: Term) -> Worked:
    if is_infinite(end) or x not in end.free:
        return ZERO, []
    body, t = integral.args[:2]
    slope, needs = slope_of(end, x)
    needs += [substitute(need, {t: end}, False) for need in open_continuity(body, t)]
    return times(body_at(integral, end), slope), needs


def written_out(term: Term, outer: tuple[Term, ...] = ()) -> Worked:
    """The term with its derivatives worked out, and what makes the two equal and defined.

    That is so not just at the present values of the ``outer`` variables, but all around them.
    """
    if term.op == "derivative":
        x = fresh(term.args[1].value, [term, *outer])
        function, needs = written_out(body_at(term, x), (*outer, x))
        needs += [*needs_of(function), *(n for v in (*outer, x) for n in slope_of(function, v)[1])]
        place, further = written_out(term.args[2], outer)
        further += [*needs_of(place), *(n for v in outer for n in slope_of(place, v)[1])]
        slope, *needs = (
            substitute(t, {x: place}, False) for t in (slope_of(function, x)[0], *needs)
        )
        return slope, list(dict.fromkeys([*further, *needs]))
    if term.is_real or term.op not in OPERATORS:
        return term, []
    parts = [written_out(operand, outer) for operand in term.args]
    return term.with_args(p for p, _ in parts), [need for _, needs in parts for need in needs]


@law("the rules of differentiation")
def differentiation(term: Term) -> Instance:
    operands(term, "derivative")
    slope, needs = written_out(term)
    return Instance(needs, all_of([node("eq", term, slope), *needs_of(term)]))


@law("the definition of a derivative")
def difference_quotient(formula: Term) -> Instance:
    y, sides = approaches(Term("derivative", operands(formula, "differentiable")), ())
    (_, above), (_, below) = sides
    agree = all_of([node("convergent", above, y, OO), tends(below, y, node("limit", above, y, OO))])
    return Instance([], all_of([implies(agree, formula), implies(formula, agree)]))
