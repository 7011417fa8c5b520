"""The rules by which a mean is shown to be finite.

``moment(T, r, G)`` says that E[abs(T)**(1/r) | G] is finite almost surely; with r = 0, that
abs(T) is at most some function of G. By Hölder's inequality r adds up over a product, and a mean
is finite where r <= 1. A meaningless term, whose value no rule fixes, is taken to be 0 here.
"""

from collections.abc import Sequence
from fractions import Fraction

from symbounds.kernel.core import Goal, Reduction, Refusal, rule
from symbounds.kernel.operators import OPERATORS, Growth
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.terms import ONE, ZERO, Term, fact, implies, literal, negate, node, num


def _growth(term: Term) -> Growth | None:
    return OPERATORS[term.op].growth if term.op in OPERATORS else None


def moment(term: Term, growth: Fraction | int, given: Term) -> Term:
    return fact("moment", term, num(growth), given if given.is_random else ZERO)


def parts_of_moment(claim: Term) -> tuple[Term, Fraction, Term]:
    if claim.op != "fact" or claim.value != "moment":
        raise Refusal("the claim is not about a moment")
    term, growth, given = claim.args
    return term, growth.value, given


def sized_operands(term: Term) -> list[Term]:
    """The operands on whose moments that of the term depends."""
    op, args = term.op, term.args
    if not term.is_random or op == "indicator" or _growth(term) is Growth.BOUNDED:
        return []
    if _growth(term) or op in ("mul", "sqrt", "pow"):
        return list(args)
    if op == "if":
        return list(args[1:])
    if op == "div" and args[0] is not ONE:
        return [args[0], ONE / args[1]]
    if op == "expect":
        return [args[0]]
    is_finite_range = len(args) == 4 and not any(limit.is_random for limit in args[2:])
    if op in ("sum", "product", "sup", "argmax") and is_finite_range:
        return [] if op == "argmax" else [args[0]]
    raise Refusal(f"the size of {term} does not follow from that of its operands")


def growth_from(term: Term, growths: Sequence[Fraction]) -> Fraction:
    """The growth of a term, from those of its ``sized_operands``."""
    largest, op = max(growths, default=Fraction(0)), term.op
    if op in ("mul", "div"):
        return sum(growths, Fraction(0))
    if op == "sqrt":
        return largest / 2
    if op == "pow" and (power := literal(term.args[1])) is not None and power >= 0:
        return largest * power
    is_fast = _growth(term) is Growth.LOCALLY_BOUNDED or op in ("pow", "product")
    if (is_fast and largest > 0) or (op == "expect" and largest > 1):
        raise Refusal(f"{term} may grow faster than its operands")
    return largest


@rule
def moment_from_operands(goal: Goal, growths: Sequence[Fraction]) -> Reduction:
    term, growth, given = parts_of_moment(goal.claim)
    operands = sized_operands(term)
    if len(operands) != len(growths) or min(growths, default=0) < 0:
        raise Refusal("each operand needs a growth of 0 or more")
    if growth_from(term, growths) > growth:
        raise Refusal("the operands grow too fast")
    premises = [moment(a, r, given) for a, r in zip(operands, growths, strict=True)]
    if not premises:
        return Reduction()
    first = term.args[0]
    if term.op == "if" and not first.is_random:
        premises = [implies(first, premises[0]), implies(negate(first), premises[1])]
    elif term.bound:
        if term.args[1] in given.free:
            raise Refusal("the index occurs in what is given")
        premises = [node("forall", premises[0], *term.args[1:])]
    elif term.op == "expect" and given.is_random:
        premises.append(fact("measurable", given, term.args[1]))
    elif term.op == "pow" and first.is_random:
        premises.append(node("ge", term.args[1], 0))
    return Reduction([goal.everywhere(premise) for premise in premises])


@rule
def moment_at_random_index(goal: Goal, low: Term, high: Term) -> Reduction:
    """A let whose value lies in a range is one of finitely many terms."""
    term, growth, given = parts_of_moment(goal.claim)
    if term.op != "let" or low.is_random or high.is_random or term.args[1] in given.free:
        raise Refusal("needs a let, and a range that is not random")
    body, index, value = term.args
    each = node("forall", moment(body, growth, given), index, low, high)
    return Reduction([goal.everywhere(within(value, low, high)), goal.everywhere(each)])


@rule
def moment_of_known(goal: Goal) -> Reduction:
    term, _, given = parts_of_moment(goal.claim)
    return Reduction([goal.everywhere(fact("measurable", term, given))])


@rule
def weaker_moment(goal: Goal, stronger: Term) -> Reduction:
    """From a higher moment, or from one that is not conditional."""
    term, growth, given = parts_of_moment(goal.claim)
    same, less, condition = parts_of_moment(stronger)
    if same is not term or less > growth or condition not in (given, ZERO):
        raise Refusal("that moment is no stronger")
    return Reduction([goal.everywhere(stronger)])


@rule
def moment_between(goal: Goal, low: Term, high: Term) -> Reduction:
    term, growth, given = parts_of_moment(goal.claim)
    premises = [node("le", low, term), node("le", term, high)]
    premises += [moment(end, growth, given) for end in (low, high)]
    return Reduction([goal.everywhere(premise) for premise in premises])


@rule
def moment_of_root(goal: Goal, exponent: Term) -> Reduction:
    term, growth, given = parts_of_moment(goal.claim)
    power = literal(exponent)
    if power is None or power <= 0:
        raise Refusal("needs a positive number for the exponent")
    premises = [moment(term**exponent, growth * power, given)]
    premises += [] if power.denominator == 1 else [node("ge", term, 0)]
    return Reduction([goal.everywhere(premise) for premise in premises])


@rule
def moment_of_copy(goal: Goal, copy: Term) -> Reduction:
    term, growth, _ = parts_of_moment(goal.claim)
    premises = [fact("same_law", term, copy), moment(copy, growth, ZERO)]
    return Reduction([goal.everywhere(premise) for premise in premises])


@rule
def moment_of_independent_product(goal: Goal) -> Reduction:
    term, growth, _ = parts_of_moment(goal.claim)
    if term.op == "mul" and len(term.args) == 2:
        premises = [fact("independent", *term.args), *(moment(a, growth, ZERO) for a in term.args)]
    elif term.op == "product" and not any(limit.is_random for limit in term.args[2:]):
        each = node("forall", moment(term.args[0], growth, ZERO), *term.args[1:])
        premises = [fact("independent", node("seq", *term.args)), each]
    else:
        raise Refusal("needs a product of two factors, or over a range that is not random")
    return Reduction([goal.everywhere(premise) for premise in premises])
