"""All that the fuzzer uses of the package beyond its public interface. Text goes in and out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from inspect import signature
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

import symbounds as sb
from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.binding import mark_random
from symbounds.kernel.core import Goal, Inference, Refusal, Theorem
from symbounds.kernel.probability import logic as chance_logic
from symbounds.kernel.probability.laws import LAWS, instance_of
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.real import calculus, logic
from symbounds.kernel.real.algebra import Algebra
from symbounds.kernel.terms import Term, all_of, implies
from symbounds.search.prove import real
from symbounds.search.prove.probability import prove as prove_chance
from symbounds.search.prove.probability import screening
from symbounds.search.prove.real import context, samples
from symbounds.search.prove.real.direct import directly
from symbounds.syntax.inputs import make_problem
from symbounds.syntax.witnesses import to_json
from tests.fuzz.worlds import FUNCTIONS, INTEGERS, RANDOM

# Rules that are applied to a goal before the search takes over, with templates of their arguments.
# A quoted word or True is passed as it is, and a list as a list of formulas.
RULES: dict[str, tuple[Callable[..., Inference], str]] = {
    "cases": (logic.cases, "[$b, $b]"),
    "contrapose": (logic.contrapose, "[$b]"),
    "define": (logic.define, "[x, $v] ; [u, $v]"),
    "replace": (logic.replace, "[x, $l] ; [$l, $l]"),
    "both_sides": (logic.both_sides, "['log'] ; ['exp'] ; ['square']"),
    "compare_inside": (logic.compare_inside, "[]"),
    "monotone": (calculus.monotone, "[x, $c, '1', [$b], False] ; [x, $l, '-1', [], True]"),
    "concave": (calculus.concave, "[x, $c, $l, [], 1] ; [x, $c, $c, [$b], $l]"),
    "split": (chance_logic.cases, "[$f]"),
    "generalise": (chance_logic.generalise, "[k] ; [n] ; [x]"),
    "induction": (chance_logic.induction, "[k] ; [n]"),
}


class Sequent(NamedTuple):
    """What the kernel takes to be valid."""

    facts: list[str]
    claim: str
    rule: str


def _term(text: str) -> Term:
    if text.startswith("Where("):  # a lambda whose body is a formula, which the reader refuses
        return Term("lambda", _term(text.replace("Where", "ForAll", 1)).args)
    return mark_random(sb.parse(text, functions=FUNCTIONS), RANDOM)


def witness_of(verdict: Any) -> dict[str, Any]:
    if isinstance(verdict.witness, dict):
        return {"parameters": {name: str(value) for name, value in verdict.witness.items()}}
    return to_json(verdict.counterexample)


def reading(claim: str, assume: Sequence[str]) -> tuple[list[str], list[str]]:
    """The facts that the kernel starts from, and what it asks for the claim to be defined."""
    problem = make_problem(claim, assume, INTEGERS, RANDOM, FUNCTIONS)
    return list(map(str, problem.facts)), [str(goal.claim) for goal in problem.goals[:-1]]


def real_form(text: str, facts: Sequence[str], seconds: float) -> list[Sequent]:
    term, budget = _term(text), Budget(seconds)
    with suppress(OutOfTime, Refusal):
        algebra = Algebra(tuple(map(_term, facts)), lambda goal: directly(goal, budget))
        form = algebra.write(algebra.form(term))
        return [Sequent(list(facts), f"({text}) == ({form})", "the real normal form")]
    return []


def chance_form(text: str, grants: Callable[[str], bool]) -> list[Sequent]:
    """The side conditions that were granted are the facts."""
    term, normaliser = _term(text), Normaliser(lambda formula: grants(str(formula)))
    with suppress(Refusal):
        form = normaliser.normal(term)
        facts = [str(formula) for formula, answer in normaliser.asked.items() if answer[0]]
        both_ways = f"implies({text}, {form}) and implies({form}, {text})"
        claim = both_ways if term.is_formula else f"({text}) == ({form})"
        return [Sequent(facts, claim, "the normal form")]
    return []


def law_parameters() -> dict[str, list[str]]:
    laws = {name: law for name, (_, law) in LAWS.items() if ".linear." not in law.__module__}
    return {name: list(signature(law).parameters) for name, law in laws.items()}


def law_instance(name: str, arguments: Sequence[str]) -> list[Sequent]:
    terms = list(map(_term, arguments))
    try:
        signature(LAWS[name][1]).bind(*terms)
    except TypeError:
        return []
    with suppress(Refusal):
        instance = instance_of(name, terms)
        return [Sequent(list(map(str, instance.premises)), str(instance.conclusion), name)]
    return []


@contextmanager
def _blind(made: list[Theorem]) -> Iterator[None]:
    """No sample or model discards a false goal, and each theorem is noted as it is made."""
    close = Inference.close

    def noting(inference: Inference, *premises: Theorem) -> Theorem:
        made.append(close(inference, *premises))
        return made[-1]

    with ExitStack() as stack:
        stack.enter_context(patch.object(Inference, "close", noting))
        stack.enter_context(patch.object(samples.Points, "refute", lambda *_: False))
        stack.enter_context(patch.object(samples.Points, "nonnegative", lambda *_: True))
        stack.enter_context(patch.object(screening, "_is_refuted", lambda *_: False))
        stack.enter_context(np.errstate(all="ignore"))
        stack.callback(context._shared.cache_clear)  # what it learnt must not steer later searches
        stack.callback(real._record.cache_clear)
        yield


def _search(goal: Goal, budget: Budget) -> Theorem:
    theorem = real.prove_real(goal, budget) if goal.is_real else prove_chance(goal, budget)
    if theorem is None:
        raise Refusal("no proof")
    return theorem


def _argument(given: str | list[str]) -> object:
    if isinstance(given, list):
        return list(map(_term, given))
    word = given.strip("'")
    if word != given:
        return word if word.isalpha() else int(word)
    return given == "True" if given in ("True", "False") else _term(given)


def blind_theorems(
    claim: str,
    assume: Sequence[str],
    seconds: float,
    rule: str = "",
    arguments: Sequence[str | list[str]] = (),
) -> list[Sequent]:
    """The theorems made on the way to a claim, the last first; after one given rule, if any."""
    goal = make_problem(claim, assume, INTEGERS, RANDOM, FUNCTIONS).goals[-1]
    made: list[Theorem] = []
    with _blind(made), suppress(OutOfTime, Refusal):
        budget = Budget(seconds)
        if rule:
            inference = RULES[rule][0](goal, *map(_argument, arguments))
            inference.close(*(_search(subgoal, budget) for subgoal in inference.subgoals))
        else:
            _search(goal, budget)
    goals = {t.goal: t.rule for t in reversed(made) if t.goal.claim not in t.goal.facts}
    return [
        Sequent(list(map(str, goal.facts)), str(implies(all_of(goal.local), goal.claim)), name)
        for goal, name in goals.items()
    ]
