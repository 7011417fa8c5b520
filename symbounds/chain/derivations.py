"""What a reader would see in a derivation: which parts hold an idea, and which are routine."""

from typing import NamedTuple

from symbounds.kernel.analysis import laws as analysis
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.laws import LAWS
from symbounds.kernel.terms import (
    RELATIONS,
    ZERO,
    Term,
    add_all,
    conjuncts,
    factors_of,
    literal,
    mul_all,
    node,
)
from symbounds.search.connectives import core

LAW_RULES = ("probability.by_law", "probability.by_analysis")
NORMAL_FORM_RULES = ("probability.rearrange", "probability.pointwise")
METHODS = {
    "real.monotone": "the sign of a derivative",
    "real.towards_infinity": "the sign of a derivative",
    "real.concave": "concavity",
    "real.subdivide": "interval arithmetic",
    "real.branch_and_bound": "interval arithmetic on a function and its derivatives",
    "real.shrink": "Taylor models",
    "real.bernstein": "the signs of Bernstein coefficients",
    "real.read_coefficients": "a polynomial identity",
    "real.induct": "induction",
    "probability.induction": "induction",
}
TOWER, TAKING_OUT, INDEPENDENCE = "the tower property", "taking out what is known", "independence"
MONOTONICITY, INCLUSION, SAME_EVENT = (
    "monotonicity of expectation", "event inclusion", "equality of events",
)  # fmt: skip
UNION = "the union bound"
_SHARP_LAWS = ("tangent", "pole", "Stirling", "series")
_LARGEST_SIGN = 14  # nodes


def is_about_integers(claim: Term) -> bool:
    return all(part.op == "fact" and part.value == "integer" for part in conjuncts(core(claim)))


def is_clerical(claim: Term) -> bool:
    """Whether it only says that an index is whole, or whole and in its range."""
    parts = conjuncts(core(claim))
    indices = {part.args[0] for part in parts if is_about_integers(part)}
    return all(
        is_about_integers(part) or (part.op == "le" and not indices.isdisjoint(part.args))
        for part in parts
    )


def is_sign(claim: Term) -> bool:
    """Whether it compares a short term with a number."""
    if claim.op in ("and", "or"):
        return all(is_sign(part) or is_about_integers(part) for part in claim.args)
    has_number = claim.op in RELATIONS and any(literal(side) is not None for side in claim.args)
    return has_number and claim.size <= _LARGEST_SIGN and not claim.is_random and _is_plain(claim)


def _is_plain(claim: Term) -> bool:
    return claim.is_real or not any(part.reads_law or part.bound for part in claim.walk())


def is_titled(theorem: Theorem) -> bool:
    """For the use of a law: whether it is one that has a name among people."""
    rule, (name, _) = theorem.application
    return bool((LAWS if rule == LAW_RULES[0] else analysis.LAWS)[str(name)][0])


def sides_of(theorem: Theorem) -> tuple[Theorem, ...]:
    """The premises that a normal form asked for, such as that a factor is known."""
    rule, arguments = theorem.application
    if rule not in NORMAL_FORM_RULES:
        return ()
    lemmas = arguments[0]
    assert isinstance(lemmas, tuple)
    return theorem.premises[len(lemmas) : -1 if rule == "probability.pointwise" else None]


def normal_form_laws(theorem: Theorem) -> list[str]:
    """The laws of means and sums that a step of rewriting applied."""
    rule = theorem.application.rule
    if rule not in NORMAL_FORM_RULES:
        return []
    laws = [] if theorem.rule == rule.partition(".")[2] else theorem.rule.split(", ")
    if TOWER not in laws and theorem.application == (rule, ((), theorem.application.arguments[1])):
        # An outer mean with no condition swallows an inner one, with nothing to ask.
        claim = theorem.goal.claim
        nested = {_has_tower(side) for side in claim.args} if claim.op in RELATIONS else ()
        laws += [TOWER] * (len(nested) == 2 and not laws)
    return laws


def is_linear(theorem: Theorem) -> bool:
    """Whether it only expands means or sums that stand on both sides."""
    claim = theorem.goal.claim
    if theorem.application.rule != "probability.rearrange" or claim.op not in RELATIONS:
        return False
    totals = [{p for p in side.walk() if p.op in ("sum", "expect")} for side in claim.args]
    is_changed = len(totals[0]) != len(totals[1]) or bool(theorem.reliance)
    return not theorem.application.arguments[0] and all(totals) and is_changed


def _has_tower(term: Term) -> bool:
    means = (part for part in term.walk() if part.op == "expect" and len(part.args) == 1)
    return any(p.reads_law and p.is_random for mean in means for p in mean.args[0].walk())


def balanced(relation: Term) -> Term:
    """b <= a for a - b >= 0."""
    if relation.op in ("ge", "gt", "eq") and relation.args[1] is ZERO:
        gap = relation.args[0]
        if gap.op == "add" and gap.args[-1].op == "neg":
            large, small = add_all(gap.args[:-1]), gap.args[-1].args[0]
            if relation.op == "eq":
                return node("eq", large, small)
            return node("l" + relation.op[1], small, large)
    return relation


class Comparison(NamedTuple):
    """What a relation between two integrands amounts to."""

    name: str
    events: tuple[Term, ...] = ()


def comparison(relation: Term) -> Comparison:
    """For the relation at each outcome whose means are taken."""
    relation = balanced(relation)
    if relation.op not in ("le", "eq"):
        return Comparison(MONOTONICITY)
    (weight, small), (other_weight, large) = map(_random_part, relation.args)
    if small.op != "indicator":
        return Comparison(MONOTONICITY)
    event = small.args[0]
    if large.op == "indicator" and weight is other_weight and (literal(weight) or 0) > 0:
        return Comparison(INCLUSION if relation.op == "le" else SAME_EVENT, (event, large.args[0]))
    if relation.op == "eq" or not large.is_random:
        return Comparison(MONOTONICITY)
    summands = large.args if large.op == "add" else large.args[:1] if large.op == "sum" else ()
    if summands and all(part.op == "indicator" for part in summands) and weight is other_weight:
        return Comparison(UNION, (event,))
    if any(part.op == "indicator" for part in large.walk()):
        return Comparison(MONOTONICITY)
    if large.op == "pow" and literal(large.args[1]) == 2 and _is_centred(large.args[0]):
        return Comparison("Chebyshev's inequality", (event,))
    return Comparison("Chernoff's method" if large.op == "exp" else "Markov's inequality", (event,))


def _is_centred(term: Term) -> bool:
    return term.op == "add" and term is term.args[0] - node("expect", term.args[0])


def _random_part(term: Term) -> tuple[Term, Term]:
    """A product as its fixed factor and its random one."""
    factors = list(factors_of(term))
    return (
        mul_all(factor for factor in factors if not factor.is_random),
        mul_all(factor for factor in factors if factor.is_random),
    )


def _varying(claim: Term) -> int:
    """How many summands of its sides are no constants. With one, it is about a sign."""
    summands = (p for side in claim.args for p in (side.args if side.op == "add" else [side]))
    return sum(bool(part.free) for part in summands)


def steps_of(theorem: Theorem) -> list[Theorem]:
    """All that it rests on, the signs that its normal forms needed included."""
    steps = {theorem: None}
    waiting = [theorem]
    while waiting:
        step = waiting.pop()
        new = [part for part in (*step.premises, *step.signs) if part not in steps]
        steps.update(dict.fromkeys(new))
        waiting += new
    return list(steps)


def has_idea(theorem: Theorem) -> bool:
    """Whether it takes more than algebra, the signs of functions and what is given."""
    for step in steps_of(theorem):
        match step.application:
            case rule, _ if rule in METHODS:
                return True
            case "real.arithmetic", (tuple() as laws, *_) if _varying(step.goal.claim) > 1:
                if any(name.endswith(_SHARP_LAWS) for name, _ in laws):
                    return True
    return False
