"""Counterexamples and examples in which the names with a normal or sub-Gaussian law are normal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count, product

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import Example
from symbounds.kernel.certified.gaussian import GaussianCase, WithNormals
from symbounds.kernel.core import Refusal
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import (
    RANGED,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    all_of,
    conjuncts,
    free_in,
    node,
    num,
    random_var,
)
from symbounds.kernel.verdict import Status, Verdict, annotated
from symbounds.syntax.inputs.usage import sequence_depths
from symbounds.syntax.models import text_of
from symbounds.syntax.normals import sentence

_COUNTS, _QUICK = (2, 1, 3, 12, 4, 30, 0, -1), 3


@lru_cache(maxsize=1000)
def _laws(formula: Term) -> tuple[Term, ...]:
    facts = () if formula.is_real else (part for part in formula.walk() if part.op == "fact")
    return tuple(part for part in facts if part.value in ("normal", "subgaussian"))


def needs_normals(assumptions: Sequence[Term]) -> bool:
    """Whether finite models can give no more than a degenerate case of them."""
    return any(law.value == "normal" for formula in assumptions for law in _laws(formula))


def _parameters(law: Term, name: Term, index: Term, bound: frozenset[Term]) -> tuple[Term, ...]:
    """The mean and variance of a name or its entry, if the law is of just that or of a shift."""
    value, variance = law.args[0], law.args[-1]
    mean = law.args[1] if law.value == "normal" else ZERO
    if value.op == "add" and not any(part.is_random for part in value.args[1:]):
        value, mean = value.args[0], mean - Term("add", value.args[1:])
    place = value.args[1] if value.op == "index" else None
    if (value.args[0] if place else value) is not name:
        return ()
    found = [substitute(p, {place: index}) if place in bound else p for p in (mean, variance)]
    is_usable = free_in(found).isdisjoint({name, *bound} - {index})
    return tuple(found) if is_usable else ()


def _values(problem: Problem, sharing: int) -> tuple[dict[Term, Term], list[Term]]:
    """``sharing`` is 0 for independent values; else all are multiples of one, by its powers."""
    whole = all_of([problem.claim, *problem.assumptions])
    laws = [law for formula in problem.assumptions for law in _laws(formula)]
    taken = {part.value for part in whole.walk() if part.op in ("var", "random")}
    unused = (random_var(n) for k in count() if (n := f"Z{k or ''}") not in taken)
    bound = frozenset(leaf for part in whole.walk() for leaf in part.bound) - whole.free
    depths, index = sequence_depths([whole]), fresh("i", [whole])
    stated = conjuncts(all_of(problem.assumptions))
    defined = {
        f.args[0]: f.args[1]
        for f in stated
        if f.op == "eq" and f.args[0].op == "random" and f.args[0] not in f.args[1].free
    }
    names = sorted((x for x in free_in(laws) if x.is_random and x not in defined), key=str)
    values: dict[Term, Term] = {}
    sources: list[Term] = []
    for k, name in enumerate(names):
        if not (sharing and sources):
            sources.append(next(unused))
        is_sequence = bool(depths.get(name.value))
        z = sources[-1][index] if is_sequence and not sharing else sources[-1]
        given = next(filter(None, (_parameters(law, name, index, bound) for law in laws)), None)
        mean, variance = given or (fresh(f"{stem}_{name}", [whole]) for stem in ("mean", "var"))
        value = mean + node("sqrt", variance) * (-z if sharing < 0 and k % 2 else z)
        values[name] = node("lambda", value, index) if is_sequence else value
    for name, value in defined.items():
        values[name] = substitute(value, values)
    return values, sources


@lru_cache(maxsize=64)
def cases(problem: Problem) -> tuple[GaussianCase, ...]:
    whole = all_of([problem.claim, *problem.assumptions])
    ends = [e for p in whole.walk() if p.op in RANGED and p.args[0].is_random for e in p.args[2:]]
    ends += [p.args[1] for p in whole.walk() if p.op == "index" and p.is_random]
    depths = sequence_depths([whole])
    counts = sorted((x for x in free_in(ends) & whole.free if x.value not in depths), key=str)
    sizes = [[k] * len(counts) for k in _COUNTS]
    sizes[2:2] = [list(range(1, len(counts) + 1)), list(range(len(counts), 0, -1))]
    is_partial = any(need.formula.is_random for need in conditions(problem.claim))
    statuses = [Status.UNDEFINED] * is_partial + [Status.REFUTED]
    found: dict[Problem, GaussianCase] = {}
    for size, sharing, status in product(dict.fromkeys(map(tuple, sizes)), (0, 1, -1), statuses):
        with suppress(Refusal):
            numbers = dict(zip(counts, map(num, size), strict=True))
            values, sources = _values(problem, sharing)
            values = {name: substitute(value, numbers) for name, value in values.items()}
            case = GaussianCase(problem, values | numbers, sources, status)
            closed = [f for f in case.problem.assumptions if f.is_real and not f.free]
            if all(map(exact.truth, closed)):
                found.setdefault(case.problem, case)
    return tuple(found.values())


def _shared(problem: Problem, budget: Budget, quick: bool) -> Iterator[tuple[GaussianCase, Budget]]:
    chosen = cases(problem)[: _QUICK if quick else None]
    for k, case in enumerate(chosen):
        yield case, budget.share(min(1, 2 / (len(chosen) - k + 1)))


def find_counterexample(
    problem: Problem, budget: Budget, quick: bool, find: Callable[..., Verdict | None]
) -> Verdict | None:
    """``find`` searches what is left of the problem in each case."""
    if not any(map(_laws, problem.assumptions)):
        return None
    budget = budget.share(1 if needs_normals(problem.assumptions) else 0.6)
    for briefly in (True,) if quick else (True, False):
        for case, share in _shared(problem, budget, quick):
            with suppress(OutOfTime, Refusal):
                if case.problem.claim is not TRUE and (
                    verdict := find(case.problem, share, briefly)
                ):
                    return lift(case, verdict)
    return None


def lift(case: GaussianCase, verdict: Verdict) -> Verdict:
    lifted, claim = case.lifted(verdict), case.general.claim
    assert isinstance(lifted.counterexample, WithNormals) and verdict.counterexample is not None
    finding, sides = verdict.counterexample.finding, verdict.counterexample.sides
    if lifted.status == Status.UNDEFINED:
        finding = ("a term of the claim is undefined with positive probability",)
    elif claim.op not in RELATIONS or claim.is_random:
        finding, sides = (claim, " fails"), ()
    reason = text_of(sentence(replace(lifted.counterexample, finding=finding)))
    return annotated(lifted, reason, finding, sides)


def find_example(
    assumptions: Sequence[Term], budget: Budget, quick: bool, find: Callable[..., Example | None]
) -> Example | None:
    if not any(map(_laws, assumptions)):
        return None
    for case, share in _shared(Problem(TRUE, tuple(assumptions)), budget.share(0.6), quick):
        with suppress(OutOfTime, Refusal):
            left = case.problem.assumptions
            if not any(map(_laws, left)) and (example := find(left, share, quick)):
                return case.lifted_example(example)
    return None
