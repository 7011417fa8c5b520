"""The kernel's verdict on a point or a model, with what goes wrong there in words.

This takes exact arithmetic, so it is done with the search, under its limits.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact, witness
from symbounds.kernel.certified.witness import Point, Values
from symbounds.kernel.core import Refusal, Sentence
from symbounds.kernel.defined import conditions
from symbounds.kernel.finite import certify
from symbounds.kernel.finite.evaluate import Evaluator
from symbounds.kernel.finite.interpretation import Prover
from symbounds.kernel.finite.reals import is_number
from symbounds.kernel.finite.values import Scope, Undecided, is_closed
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, Term, conjuncts, lift, num
from symbounds.kernel.verdict import Status, Verdict, annotated
from symbounds.syntax.decimals import side_by_side
from symbounds.syntax.models import as_term, text_of
from symbounds.syntax.witnesses import describe

Sides = tuple[tuple[Term, Term], ...]


def at_point(problem: Problem, values: Values) -> Verdict:
    """``undefined`` or ``refuted``; else a Refusal."""
    verdict = witness.counterexample(problem, values)
    point = verdict.counterexample
    assert isinstance(point, Point)
    sides: Sides = ()
    if verdict.status == Status.UNDEFINED:
        finding = _what_is_undefined(problem.claim, dict(point.values))
    else:
        finding, sides = _what_fails(problem.claim, dict(point.values))
    return annotated(verdict, describe(replace(point, finding=finding)), finding, sides)


def in_model(
    problem: Problem, model: certify.FiniteModel, budget: Budget, prover: Prover | None = None
) -> Verdict:
    """``undefined`` or ``refuted``; else a Refusal."""
    verdict, evaluator = certify.counterexample(problem, model, budget, prover)
    if verdict is None:
        found = _sides(evaluator, problem.claim, {}, failing=False)
        both = next((f": {text_of(side_by_side(*row))}" for p, row in found if p == 1), "")
        raise Refusal(f"the claim holds in the model{both}")
    blame = _undefined_in_model if verdict.status == Status.UNDEFINED else _fails_in_model
    finding, sides = blame(problem.claim, evaluator)
    reason = f"In a finite model that meets the assumptions, {text_of(finding)}."
    return annotated(verdict, reason, finding, sides)


def _what_is_undefined(claim: Term, point: Values) -> Sentence:
    for formula, term in conditions(claim):
        if exact.truth(substitute(formula, point)) is False:
            while formula.op in ("implies", "or"):  # for a power, the usual case: a positive base
                formula = formula.args[formula.op == "implies"]
            advice = ("; it needs an assumption such as ", formula) if formula.free else ()
            return (term, " is undefined", *advice)
    return ("a term of the claim is undefined",)


def _what_fails(claim: Term, point: Values) -> tuple[Sentence, Sides]:
    failing = next(p for p in conjuncts(claim) if exact.truth(substitute(p, point)) is False)
    if failing.op not in RELATIONS:
        return (failing, " is false"), ()
    values = [substitute(side, point) for side in failing.args]
    said, sides = side_by_side(*values), tuple(zip(failing.args, values, strict=True))
    return said if failing is claim else (failing, " fails: ", *said), sides


def _undefined_in_model(claim: Term, evaluator: Evaluator) -> tuple[Sentence, Sides]:
    needed, term = next(
        need for need in conditions(claim) if certify.holds(evaluator, need.formula) is False
    )
    while needed.op in ("forall", "implies", "or"):  # for a power, the usual case: a positive base
        needed = needed.args[needed.op == "implies"]
    return (term, " is undefined; it needs an assumption such as ", needed), ()


def _fails_in_model(claim: Term, evaluator: Evaluator) -> tuple[Sentence, Sides]:
    part, scope = _failing(evaluator, claim, {})
    named: Sentence = ("the claim" if part is claim and part.size > 20 else part, " fails")
    for k, (leaf, value) in enumerate(scope.items()):
        named += (", " if k else " at ", Term("eq", (leaf, as_term(value))))
    for probability, values in _sides(evaluator, part, scope, failing=True):
        finding = side_by_side(*values)
        if probability != 1:
            finding = ("with probability ", num(probability), ", ", *finding)
        finding = finding if part is claim else (*named, ": ", *finding)
        return finding, tuple(zip(part.args, values, strict=True))
    return named, ()


def _sides(
    evaluator: Evaluator, relation: Term, scope: Scope, failing: bool
) -> Iterator[tuple[Fraction, tuple[Term, ...]]]:
    if relation.op in RELATIONS:
        with suppress(Undecided):
            sides = [evaluator.whole(evaluator.value(side, scope)) for side in relation.args]
            law = evaluator.laws.joint(sides)
            for row, weight in law.items():
                numbers = all(is_number(value) and is_closed(value) for value in row)
                if numbers and evaluator.apply(relation.op, *row) is not failing:
                    yield Fraction(weight, sum(law.values())), tuple(map(lift, row))


def _failing(evaluator: Evaluator, formula: Term, scope: Scope) -> tuple[Term, Scope]:
    """The innermost part of a false formula that is to blame, with values for its variables."""
    trials: list[tuple[Term, Scope]] = []
    if formula.op == "and":
        trials = [(part, scope) for part in formula.args]
    elif formula.op == "implies" and evaluator.holds(formula.args[0], scope):
        trials = [(formula.args[1], scope)]
    elif formula.op == "forall":
        values = [v for v in evaluator.instances.get(formula, ()) if is_closed(v)]
        trials = [(formula.args[0], {**scope, formula.args[1]: v}) for v in values[::-1][:20]]
    for part, inner in trials:
        if evaluator.holds(part, inner) is False:
            return _failing(evaluator, part, inner)
    return formula, scope
