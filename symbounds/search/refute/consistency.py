"""Show that assumptions can all hold, for otherwise a proof from them says nothing.

Where no small model is found, a special case is tried: constants for the random names and the
functions, a formula for a sequence or function, or a few outcomes with unknown weights and values.
The kernel checks that an example of the case is one of the whole.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, product

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.analysis.meaning import has_analysis
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.certified.certificate import Example
from symbounds.kernel.certified.consistency import (
    Assumptions,
    Case,
    at_point,
    in_bracket,
    names_of,
    side_by_side,
)
from symbounds.kernel.certified.unrolling import JOINED
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.meaning import plain
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import (
    RELATIONS,
    TRUE,
    Term,
    all_of,
    conjuncts,
    fact,
    free_in,
    node,
    num,
    var,
)
from symbounds.search.refute import linear, models, normals, points
from symbounds.search.refute.trials.in_models import example_of
from symbounds.syntax.inputs.indices import scoped
from symbounds.syntax.inputs.usage import sequence_depths

_FEW, _MANY = 24, 400  # models to try


def find_example(
    assumptions: Sequence[Term], budget: Budget, quick: bool = False
) -> Example | None:
    """None means only that none was found."""
    examples = []
    with suppress(OutOfTime):
        for group in _unrelated(assumptions):
            if (example := _example_of(group, budget, quick)) is None:
                return None
            examples.append(example)
        return side_by_side(tuple(assumptions), examples)
    return None


def _unrelated(assumptions: Sequence[Term]) -> list[Assumptions]:
    """Groups that share no name, so that their examples can stand side by side."""
    parts = {part: names_of(part) for part in conjuncts(all_of(assumptions))}
    groups: list[frozenset[str]] = []
    for own in parts.values():
        touched = [names for names in groups if names & own]
        groups = [names for names in groups if names not in touched] + [own.union(*touched)]
    return [
        tuple(part for part, own in parts.items() if own & names or own == names)
        for names in dict.fromkeys(groups)
    ]


def _example_of(assumptions: Assumptions, budget: Budget, quick: bool) -> Example | None:
    if all(formula.is_real for formula in assumptions):
        return _at_a_point(assumptions, budget)
    if any(map(has_analysis, assumptions)):
        from symbounds.search.refute import analysis  # it uses the prover, which uses this module

        return analysis.find_example(assumptions, budget)
    if linear.has_vectors(Problem(TRUE, assumptions)):
        return linear.find_example(assumptions, budget, quick, find_example)
    if example := normals.find_example(assumptions, budget, quick, find_example):
        return example
    if computed := example_of(Problem(TRUE, assumptions), budget.share(0.3)):
        return computed
    for case, tries, share in _cases(Case(assumptions), budget, quick):
        budget.check()
        special = Problem(TRUE, case.assumptions)
        if special.is_real:
            found = _at_a_point(case.assumptions, budget.share(share))
        else:
            found = models.find_example(special, budget.share(share), tries)
        if found is not None:
            return case.generalised(found)
    return None


def _at_a_point(assumptions: Assumptions, budget: Budget) -> Example | None:
    found = points.find_example(Problem(TRUE, assumptions), budget)
    if isinstance(found, Point):
        return at_point(assumptions, dict(found.values))
    return None if found is None else in_bracket(assumptions, found)


def _cases(whole: Case, budget: Budget, quick: bool) -> Iterator[tuple[Case, int, float]]:
    """Each with the number of models to try, and its share of the time that is left."""
    fixed = _with_constants(whole)
    if any(term.op == "seq" for term in _parts(whole)):  # no small model has blocks
        yield _pinned(fixed, budget.share(0.2)), _FEW, 0.4
    yield whole, _FEW, 0.5
    arities = {t.args[0]: len(t.args) - 1 for t in _parts(fixed) if t.op == "call"}
    for value in (1, -1, 0) if arities else ():
        flat = {
            name: node("lambda", value, *(var(f"x{k}") for k in range(arity)))
            for name, arity in arities.items()
            if not name.args
        }
        yield _with(fixed, flat), _FEW, 0.4
    yield fixed, _FEW, 0.4
    yield _pinned(fixed, budget.share(0.2)), _FEW, 0.4
    yield whole, _MANY, 1 if quick else 0.4
    for case in () if quick else chain(_on_few_outcomes(whole), _by_formulas(whole)):
        yield case, _FEW, 0.25


def _with(case: Case, values: dict[Term, Term]) -> Case:
    try:
        return case.substituted(values)
    except Refusal:  # as for a number where a function gives a sequence
        return case


def _parts(case: Case) -> Iterator[Term]:
    return all_of(case.assumptions).walk()


def _with_constants(case: Case) -> Case:
    """Constants for all random names but fair signs, and equals for copies."""
    for position in range(len(case.assumptions)):
        case = _with(case, _copied(case.assumptions[position]))
    depths = sequence_depths(case.assumptions)
    signs = {term.args[0] for term in _parts(case) if term.value == "rademacher" and term.args}
    values = {}
    for leaf in all_of(case.assumptions).free - signs:
        if leaf.is_random:
            values[leaf] = var(f"#{leaf}")
            for _ in range(depths.get(leaf.value, 0)):
                values[leaf] = node("lambda", values[leaf], var("i"))
    return _with(case, values)


def _copied(assumption: Term) -> dict[Term, Term]:
    """For a name that has the law of some other term: that term."""
    if assumption.op == "fact" and assumption.value == "ghost":
        assumption = fact("same_law", *assumption.args)
    index = assumption.args[1] if assumption.op == "forall" else None
    said = assumption.args[0].args[-1] if index and assumption.args[0].args else assumption
    if said.op != "fact" or said.value != "same_law" or len(said.args) != 2:
        return {}
    name, value = said.args
    if index and name.op == "index" and name.args[1] is index:
        name, value = name.args[0], node("lambda", value, index)
    elif index:
        return {}
    return {name: value} if name.op == "random" and name not in value.free else {}


def _pinned(case: Case, budget: Budget) -> Case:
    """At a point that meets the assumptions in real variables."""
    real = Problem(TRUE, tuple(formula for formula in case.assumptions if formula.is_real))
    point = points.find_example(real, budget) if real.assumptions else None
    return _with(case, dict(point.values)) if isinstance(point, Point) else case


def _by_formulas(case: Case) -> Iterator[Case]:
    """With a formula for a sequence or function that the assumptions bind at every place."""
    whole = all_of(case.assumptions)
    places = [(term, bound) for term, bound in scoped(whole) if bound]
    read = [term for term, _ in places if term.op in ("index", "call")]
    heads = {term.args[0] for term in read}
    deep = {head.args[0] for head in heads if head.args} | {t.args[0] for t in read if t.args[2:]}
    names = sorted((heads & whole.free) - deep, key=str)
    i = fresh("i", [whole])
    formulas = []
    for term, bound in places:
        for side in term.args if term.op in RELATIONS else ():
            if side.is_real and len(side.free & bound) == 1:
                given = substitute(side, dict.fromkeys(side.free & bound, i))
                late = node("if", node("ge", i, 1), given, 1)
                formulas += [given, late, late / 2, given + 1]
    formulas += [i, -i, num(2) ** (i - 1), num(2) ** (1 - i)]
    for leaf in sorted(whole.free - heads, key=str):
        formulas += [] if leaf.is_random else [leaf * i, leaf**i]
    groups = dict.fromkeys([*((name,) for name in names), tuple(names)]) if names else ()
    for formula, group in product(dict.fromkeys(formulas), groups):
        yield _with(case, dict.fromkeys(group, node("lambda", formula, i)))


def _on_few_outcomes(case: Case) -> Iterator[Case]:
    """In real variables alone, for short ranges and up to three outcomes."""
    whole = plain(all_of(case.assumptions))
    ends = [end for term in whole.walk() if term.op in JOINED for end in term.args[2:]]
    counts = free_in(ends) & whole.free
    if any(term.op == "index" and term.args[0] in counts for term in whole.walk()):
        return
    is_random = any(leaf.is_random for leaf in whole.free)
    for size in (1, 2, 3):
        with suppress(Refusal):
            short = _with(case, dict.fromkeys(counts, num(size)))
            yield short.on_outcomes(size if is_random else 1)
