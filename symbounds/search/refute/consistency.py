"""Show that assumptions can all hold, for otherwise a proof from them says nothing.

Where no small model is found, a special case is tried: constants for the random names and the
functions, a formula for a sequence or function, or a few outcomes with unknown weights and values.
An example of the case is one of the whole.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from symbounds.budget import Budget, OutOfTime
from symbounds.errors import IllSorted
from symbounds.kernel.binding import body_at, fresh, substitute
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.meaning import meaning, plain
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import (
    RELATIONS,
    TRUE,
    Term,
    add_all,
    all_of,
    conjuncts,
    fact,
    free_in,
    literal,
    mul_all,
    node,
    num,
    var,
)
from symbounds.search.refute import models, points
from symbounds.syntax.inputs.indices import scoped
from symbounds.syntax.inputs.usage import sequence_depths

Case = tuple[Term, ...]  # assumptions
_FEW, _MANY = 24, 400  # models to try
_LONGEST = 12  # a range that is written out
_JOINED = {"sum": add_all, "product": mul_all, "forall": all_of}


def is_consistent(assumptions: Sequence[Term], budget: Budget, quick: bool = False) -> bool:
    """Whether an example was certified. False means only that none was found."""
    with suppress(OutOfTime):
        return all(_has_example(group, budget, quick) for group in _unrelated(assumptions))
    return False


def _unrelated(assumptions: Sequence[Term]) -> list[Case]:
    """Groups that share no name, so that their examples can stand side by side."""
    parts = conjuncts(all_of(assumptions))
    groups: list[frozenset[str]] = []
    for part in parts:
        touched = [names for names in groups if names & part.names]
        groups = [names for names in groups if names not in touched] + [part.names.union(*touched)]
    return [
        tuple(part for part in parts if part.names & names or part.names == names)
        for names in dict.fromkeys(groups)
    ]


def _has_example(assumptions: Case, budget: Budget, quick: bool) -> bool:
    problem = Problem(TRUE, assumptions)
    if problem.is_real:
        return points.find_example(problem, budget) is not None
    for case, tries, share in _cases(problem, budget, quick):
        budget.check()
        special = Problem(TRUE, case)
        if special.is_real:
            found = points.find_example(special, budget.share(share)) is not None
        else:
            found = models.find_example(special, budget.share(share), tries) is not None
        if found:
            return True
    return False


def _cases(problem: Problem, budget: Budget, quick: bool) -> Iterator[tuple[Case, int, float]]:
    """Each with the number of models to try, and its share of the time that is left."""
    assumptions = problem.assumptions
    fixed = _deterministic(assumptions)
    if any(term.op == "seq" for term in all_of(assumptions).walk()):  # no small model has blocks
        yield _pinned(fixed, budget.share(0.2)), _FEW, 0.4
    yield assumptions, _FEW, 0.5
    arities = {t.args[0]: len(t.args) - 1 for t in all_of(fixed).walk() if t.op == "call"}
    for value in (1, -1, 0) if arities else ():
        flat = {
            name: node("lambda", value, *(var(f"x{k}") for k in range(arity)))
            for name, arity in arities.items()
        }
        yield _with(fixed, flat), _FEW, 0.4
    yield fixed, _FEW, 0.4
    yield _pinned(fixed, budget.share(0.2)), _FEW, 0.4
    yield assumptions, _MANY, 1 if quick else 0.4
    for case in () if quick else (*_on_few_outcomes(problem), *_by_formulas(assumptions)):
        yield case, _FEW, 0.25


def _deterministic(assumptions: Case) -> Case:
    """The assumptions with constants for all random names but fair signs, and equals for copies."""
    for position in range(len(assumptions)):
        assumptions = _with(assumptions, _copied(assumptions[position]))
    whole, depths = all_of(assumptions), sequence_depths(assumptions)
    signs = {term.args[0] for term in whole.walk() if term.value == "rademacher" and term.args}
    values = {}
    for leaf in whole.free - signs:
        if leaf.is_random:
            values[leaf] = var(f"#{leaf}")
            for _ in range(depths.get(leaf.value, 0)):
                values[leaf] = node("lambda", values[leaf], var("i"))
    return _with(assumptions, values)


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


def _pinned(assumptions: Case, budget: Budget) -> Case:
    """The assumptions at a point that meets the ones in real variables."""
    real = Problem(TRUE, tuple(assumption for assumption in assumptions if assumption.is_real))
    point = points.find_example(real, budget) if real.assumptions else None
    return _with(assumptions, dict(point.values)) if isinstance(point, Point) else assumptions


def _with(assumptions: Case, values: dict[Term, Term]) -> Case:
    try:
        return tuple(substitute(assumption, values) for assumption in assumptions)
    except IllSorted:  # as for a number where a function gives a sequence
        return assumptions


def _by_formulas(assumptions: Case) -> Iterator[Case]:
    """The assumptions with a formula for a sequence or function that they bind at every place."""
    whole = all_of(assumptions)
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
        yield _with(assumptions, dict.fromkeys(group, node("lambda", formula, i)))


def _on_few_outcomes(problem: Problem) -> Iterator[Case]:
    """The assumptions in real variables alone, for short ranges and up to three outcomes."""
    whole = plain(all_of(problem.facts))
    ends = [end for term in whole.walk() if term.op in _JOINED for end in term.args[2:]]
    counts = free_in(ends) & whole.free
    is_random = any(leaf.is_random for leaf in whole.free)
    sequences = {term.args[0] for term in whole.walk() if term.op == "index"}
    others = [term for term in whole.walk() if term.op != "index"]
    if counts & sequences or any(sequences.intersection(term.args) for term in others):
        return  # a sequence that is used as a whole
    for size in (1, 2, 3):
        outcomes = _Outcomes(size if is_random else 1)
        short = substitute(whole, dict.fromkeys(counts, num(size)))
        with suppress(Refusal):
            yield outcomes.everywhere(short)


class _Outcomes:
    """Writes terms out at each outcome, with a real variable for each weight, value and entry."""

    def __init__(self, count: int) -> None:
        others = [var(f"#weight{k}") for k in range(1, count)]
        self.weights = [1 - add_all(others), *others]

    def everywhere(self, formula: Term) -> Case:
        stated = all_of(self.at(formula, k) for k in range(len(self.weights)))
        return tuple(dict.fromkeys([*(node("gt", w, 0) for w in self.weights), *conjuncts(stated)]))

    def at(self, term: Term, outcome: int) -> Term:
        op, args = term.op, term.args
        if term.is_real:
            return term
        if op == "random" or (op == "index" and not args[0].args):
            name = str(term) if op == "random" else f"{args[0]}[{_whole(args[1])}]"
            return var(f"#{name}@{outcome if term.is_random else 0}")
        if op == "expect" and len(args) == 1:
            return add_all(w * self.at(args[0], k) for k, w in enumerate(self.weights))
        if op in _JOINED and len(args) == 4:
            places = range(_whole(args[2]), _whole(args[3]) + 1)
            if len(places) <= _LONGEST:
                return _JOINED[op]([self.at(body_at(term, num(k)), outcome) for k in places])
        elif op == "fact" and term.value != "integer":
            if meaning(term) is not term and term.value in ("bounded", "centred"):
                return self.at(meaning(term), outcome)
        elif not term.bound:
            written = term.with_args(self.at(a, outcome) for a in args)
            if written.is_real:
                return written
        raise Refusal("the term cannot be written out")


def _whole(term: Term) -> int:
    value = literal(term)
    if value is None or value.denominator != 1:
        raise Refusal("a limit or a subscript is not a plain integer")
    return int(value)
