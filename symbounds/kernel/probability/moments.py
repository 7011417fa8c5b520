"""The rules by which a mean is shown to be finite.

``moment(T, r, G)`` says that E[abs(T)**(1/r) | G] is finite almost surely; with r = 0, that
abs(T) is at most some function of G. By Hölder's inequality r adds up over a product, and a mean
is finite where r <= 1. A meaningless term, whose value no rule fixes, is taken to be 0 here.
"""

from collections.abc import Sequence
from fractions import Fraction

from symbounds.kernel.binding import body_at, canonical, substitute
from symbounds.kernel.core import Goal, Reduction, Refusal, rule
from symbounds.kernel.linear.shapes import MULTILINEAR
from symbounds.kernel.operators import OPERATORS, Growth
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add_all,
    fact,
    implies,
    literal,
    negate,
    node,
    num,
)

_OPPOSITE = {"min": "max", "max": "min"}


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
    if op == "exp" and args[0].op == "add":  # what is taken off the exponent does no harm
        kept = [a for a in args[0].args if a.op != "neg" or not _is_never_negative(a.args[0])]
        return [add_all(kept)]
    for outer, inner in (args, args[::-1]) if op in _OPPOSITE and len(args) == 2 else ():
        limits = [a for a in inner.args if not a.is_random and inner.op == _OPPOSITE[op]]
        if limits:  # a clipped value lies between its two limits
            return [outer, limits[0]]
    if _growth(term) or op in ("mul", "sqrt", "pow") or op in MULTILINEAR:
        return list(args)
    if op == "vector_norm":
        return [args[0]]
    if op == "if":
        return list(args[1:])
    if op == "div" and args[0] is not ONE:
        return [args[0], ONE / args[1]]
    if op == "expect":
        return [args[0]]
    if op == "index" and (entry := _written_out(term)) is not None:
        return [entry]
    is_finite_range = len(args) == 4 and not any(limit.is_random for limit in args[2:])
    if op in ("sum", "product", "sup", "argmax") and is_finite_range:
        return [] if op == "argmax" else [args[0]]
    raise Refusal(f"the size of {term} does not follow from that of its operands")


def _is_never_negative(term: Term) -> bool:
    if term.op in ("mul", "div", "sum"):
        return all(map(_is_never_negative, term.args[:1] if term.bound else term.args))
    is_square = term.op == "pow" and literal(term.args[1]) == 2
    return is_square or (term.op == "num" and term.value >= 0)


def _written_out(entry: Term) -> Term | None:
    """An entry of a lambda or a vector. At a position that is no integer it is a constant."""
    sequence, position = entry.args
    if position.is_random:
        return None
    if sequence.op == "lambda" and len(sequence.bound) == 1:
        return body_at(sequence, position)
    if sequence.op == "seq" and not any(limit.is_random for limit in sequence.args[2:]):
        return node("if", within(position, *sequence.args[2:]), body_at(sequence, position), ZERO)
    row = _written_out(sequence) if sequence.op == "index" else None
    return None if row is None else row[position]


def growth_from(term: Term, growths: Sequence[Fraction]) -> Fraction:
    """The growth of a term, from those of its ``sized_operands``."""
    largest, op = max(growths, default=Fraction(0)), term.op
    if op in ("mul", "div") or op in MULTILINEAR:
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
def moment_at_random_index(goal: Goal, choice: Term, low: Term, high: Term) -> Reduction:
    """The term is ``choice``, a let whose value lies in a range: so one of finitely many terms."""
    term, growth, given = parts_of_moment(goal.claim)
    if choice.op != "let" or low.is_random or high.is_random or choice.args[1] in given.free:
        raise Refusal("needs a let, and a range that is not random")
    body, index, value = choice.args
    if canonical(term) not in (canonical(choice), canonical(body_at(choice, value))):
        raise Refusal("the term is not that let")
    each = node("forall", moment(body, growth, given), index, low, high)
    return Reduction([goal.everywhere(within(value, low, high)), goal.everywhere(each)])


@rule
def moment_of_partial_mean(goal: Goal, anything: Term) -> Reduction:
    """Let(E[F], (z, V)) has the moments of F at any random z, such as an independent copy of V."""
    term, growth, _ = parts_of_moment(goal.claim)
    if term.op != "let" or term.args[0].op != "expect" or term.args[0].is_random or growth > 1:
        raise Refusal("needs a let around an expectation that is not conditional")
    if anything.op != "random" or any(anything.value in other.names for other in goal.terms):
        raise Refusal("needs a new random name")
    inside = substitute(term.args[0].args[0], {term.args[1]: anything}, False)
    return Reduction([goal.everywhere(moment(inside, growth, ZERO))])


@rule
def moment_from_differences(goal: Goal, differences: Term) -> Reduction:
    """With bounded differences, no value of g is further from g(0) than their sum."""
    term = parts_of_moment(goal.claim)[0]
    if differences.op != "fact" or differences.value != "bounded_differences":
        raise Refusal("needs a function with bounded differences")
    function, _, length = differences.args
    is_call = term.op == "call" and len(term.args) == 2 and term.args[0] is function
    if not is_call or term.args[1].op != "seq" or term.args[1].args[2:] != (ONE, length):
        raise Refusal("needs that function at a vector of that length")
    if any(part.is_random for part in differences.args):
        raise Refusal("the function, its differences and its length must not be random")
    return Reduction([goal.everywhere(differences), goal.everywhere(fact("integer", length))])


@rule
def moment_of_vector(goal: Goal) -> Reduction:
    term, growth, given = parts_of_moment(goal.claim)
    return Reduction([goal.everywhere(moment(node("vector_norm", term), growth, given))])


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
