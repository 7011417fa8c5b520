"""Counterexamples and examples with vectors, by the searches for reals in a few dimensions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.certified.certificate import Example
from symbounds.kernel.certified.consistency import Case
from symbounds.kernel.core import Refusal, Sentence
from symbounds.kernel.defined import conditions
from symbounds.kernel.linear.lowering import InDimension, Lowering
from symbounds.kernel.linear.shapes import TWO, compares_vectors, is_linear, order_of
from symbounds.kernel.problem import Problem
from symbounds.kernel.sorts import MATRIX, linear_part
from symbounds.kernel.terms import DIMENSION, TRUE, ZERO, Term, all_of, free_in, node, var
from symbounds.kernel.verdict import Status, Verdict, annotated
from symbounds.syntax.inputs.usage import sequence_depths
from symbounds.syntax.witnesses import summary

_CASES = (
    (1, "quadratic"),
    (2, "quadratic"),
    (1, "huber"),
    (3, "quadratic"),
    (2, "huber"),
    (1, "cosine"),
)
_WIDE = ((5, "quadratic"), (10, "quadratic"))  # where a constant may hide the dimension
_QUICK = 3


def has_vectors(problem: Problem) -> bool:
    """Or matrices, gradients or facts such as ``convex``: whether it has to be lowered."""
    return any(map(is_linear, (problem.claim, *problem.assumptions)))


@lru_cache(maxsize=64)
def lowerings(problem: Problem) -> tuple[Lowering, ...]:
    """Special cases without vectors, simplest first. Each has its ``problem``."""
    parts = list(all_of([problem.claim, *problem.assumptions]).walk())
    has_dimension = any(part is DIMENSION or linear_part(part.sort) for part in parts)
    counts = any(
        p is DIMENSION or (p.op == "vector_norm" and order_of(p) is not TWO) for p in parts
    )
    is_wide = counts and all(part.sort is not MATRIX for part in parts)
    found: list[Lowering] = []
    for dimension, family in _CASES + _WIDE * is_wide:
        is_new = family == "quadratic" or any(case.functions for case in found)
        if is_new and (has_dimension or dimension == 1):
            with suppress(Refusal):
                found.append(Lowering(problem, dimension, family))
    return tuple(found)


def lift(lowering: Lowering, verdict: Verdict) -> Verdict:
    """The verdict on the whole problem, from a counterexample to a special case."""
    lifted = lowering.lifted(verdict)
    found = lifted.counterexample
    assert isinstance(found, InDimension)
    finding = found.finding
    if verdict.status == Status.UNDEFINED:
        finding = _what_is_undefined(lowering, finding)
    elif compares_vectors(lowering.general.claim) and finding[1:2] == (" fails: ",):
        finding = ("in one coordinate ", *finding[2:])
    return annotated(lifted, summary(replace(found, finding=finding)), finding)


def _what_is_undefined(lowering: Lowering, finding: Sentence) -> Sentence:
    """In the user's own terms, and not in coordinates."""
    for formula, term in conditions(lowering.general.claim):
        with suppress(Refusal):
            is_linear_term = linear_part(term.sort) is not None
            if finding[0] in (
                lowering.coordinates(term) if is_linear_term else [lowering.value(term)]
            ):
                while formula.op in ("forall", "implies", "or"):
                    formula = formula.args[formula.op == "implies"]
                return (term, " is undefined; it needs an assumption such as ", formula)
    return finding


def _shared(problem: Problem, budget: Budget, quick: bool) -> Iterator[tuple[Lowering, Budget]]:
    cases = lowerings(problem)[: _QUICK if quick else None]
    for k, case in enumerate(cases):
        yield case, budget.share(min(1, 1.5 / (len(cases) - k)))


def find_counterexample(
    problem: Problem, budget: Budget, quick: bool, find: Callable[..., Verdict | None]
) -> Verdict | None:
    """``find`` searches a problem without vectors."""
    for briefly in (True,) if quick else (True, False):
        for case, share in _shared(problem, budget, quick):
            with suppress(OutOfTime, Refusal):
                if verdict := find(case.problem, share, quick=briefly):
                    return lift(case, verdict)
    return None


def _at_the_origin(lowering: Lowering) -> Iterator[Case]:
    """Every vector is 0; and so is every function, or else it has its minimum there."""
    stated = lowering.problem.assumptions
    whole, depths = all_of(stated), sequence_depths(stated)
    arities = {p.args[0]: len(p.args) - 1 for p in whole.walk() if p.op == "call"}
    zeros = {}
    for leaf in whole.free - all_of(lowering.general.assumptions).free:
        places = [var(f"i{k}") for k in range(arities.get(leaf, 0))]
        zeros[leaf] = node("lambda", ZERO, *places) if places else ZERO
        for _ in range(depths.get(leaf.value, 0)):
            zeros[leaf] = node("lambda", zeros[leaf], var("i"))
    curved = free_in(a for f in lowering.functions for a in lowering.member(f).curvatures())
    for kept in dict.fromkeys([frozenset(), curved]):
        with suppress(Refusal):
            yield Case(stated).substituted({k: v for k, v in zeros.items() if k not in kept})


def find_example(
    assumptions: Sequence[Term], budget: Budget, quick: bool, find: Callable[..., Example | None]
) -> Example | None:
    problem = Problem(TRUE, tuple(assumptions))
    for case in lowerings(problem)[:1]:
        for special in _at_the_origin(case):
            with suppress(OutOfTime, Refusal):
                if example := find(special.assumptions, budget.share(0.25), True):
                    return case.lifted_example(special.generalised(example))
    for case, share in _shared(problem, budget, quick):
        with suppress(OutOfTime, Refusal):
            if example := find(case.problem.assumptions, share, quick):
                return case.lifted_example(example)
    return None
