"""Prove that two values have the same law."""

from collections.abc import Iterator
from itertools import permutations, product

from symbounds.kernel.binding import canonical, fresh, replace
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.support import bundle
from symbounds.kernel.terms import Term, fact, node, var
from symbounds.search.prove.probability.facts import names_in, recast, routine_law, stated
from symbounds.search.prove.probability.prover import ROUTINE, Prover
from symbounds.search.prove.probability.shapes import parts_of


def pieces(term: Term) -> list[Term]:
    """The random values that a term reads: single entries where it can, else whole names."""
    found: dict[Term, list[Term]] = {}

    def visit(part: Term, bound: frozenset[Term]) -> None:
        if part.op == "random":
            found.setdefault(part, []).append(part)
        elif part.op == "index" and part.args[0].op == "random" and not part.args[1].is_random:
            closed = part.free.isdisjoint(bound)
            found.setdefault(part.args[0], []).append(part if closed else part.args[0])
        elif part.is_random:
            for k, operand in enumerate(part.args):
                visit(operand, bound if k else bound.union(part.bound))

    visit(term, frozenset())
    return [
        p for name, uses in found.items() for p in ([name] if name in uses else dict.fromkeys(uses))
    ]


def template(term: Term, parts: list[Term]) -> Term | None:
    """The fixed function that gives the term when it is applied to the parts."""
    names = [var(name) for name in {leaf.value for part in term.walk() for leaf in part.bound}]
    leaves: list[Term] = []
    for _ in parts:
        leaves.append(fresh("x", [term, *parts, *names, *leaves]))
    holes = dict(zip(parts, leaves, strict=True))

    def visit(part: Term) -> Term:
        if not part.is_random or part.reads_law:
            return part
        if part in holes:
            return holes[part]
        key = next(
            (hole for hole in holes if hole.bound and canonical(hole) is canonical(part)), None
        )
        return holes[key] if key else part.with_args([visit(a) for a in part.args])

    body = visit(term)
    return None if body.is_random or not parts else node("lambda", body, *leaves)


def image(function: Term, values: list[Term]) -> Term:
    """Only for comparing shapes: the values go in even under an expectation."""
    return replace(function.args[0], dict(zip(function.bound, values, strict=True)))


def prove_same_law(prover: Prover, first: Term, second: Term) -> Theorem | None:
    claim = fact("same_law", first, second)
    left, right = prover.normal(first), prover.normal(second)
    if left is right:
        return recast(prover, claim, routine_law(prover, "law_chain", first))
    mirrored = fact("same_law", second, first)
    known = [t for t in stated(prover, "same_law", claim, mirrored) if len(t.goal.claim.args) == 2]
    if any(prover.rearranged(mirrored, [theorem]) for theorem in known):
        return routine_law(prover, "law_chain", first, second)
    for name, shifted in shifts(prover, first, second):
        law = routine_law(prover, "law_of_image", template(first, [name]) or first, name, shifted)
        if theorem := recast(prover, claim, law):
            return theorem
    if first.op == second.op == "tuple":
        return _tuples(prover, first, second)
    if theorem := _images(prover, first, second):
        return theorem
    may_be_signs = not parts_of([left, right], "sup", "sum")
    if may_be_signs and (theorem := routine_law(prover, "fair_signs", first, second)):
        return theorem
    if {first.op, second.op} <= {"random", "lambda", "seq"}:
        theorem = (
            routine_law(prover, "law_of_sequence", first, second)
            if _may_be_sequence(prover, first)
            else None
        )
        if theorem:
            return theorem
    ends = [[prover.normal(a) for a in t.goal.claim.args] for t in known]
    middles = [
        pair[1 - k] for pair in ends for k in (0, 1) if pair[k] is left and pair[1 - k] is not left
    ]
    beside = {pair[1 - k] for pair in ends for k in (0, 1) if pair[k] is right}
    for middle in dict.fromkeys(middles):
        if middle in beside and (
            theorem := routine_law(prover, "law_chain", first, middle, second)
        ):
            return theorem
    return None


def shifts(prover: Prover, first: Term, second: Term) -> Iterator[tuple[Term, Term]]:
    """A stationary sequence, and a shift of it that turns the one term into the other."""
    names = names_in(first)
    if len(names) != 1 or first is names[0] or not prover.recall(fact("stationary", *names)):
        return
    function = template(first, names)
    places = [
        [p.args[1] for p in canonical(term).walk() if p.op == "index" and p.args[0] is names[0]]
        for term in (first, second)
    ]
    for distance in dict.fromkeys(prover.normal(b - a) for a, b in product(*places)):
        index = fresh("i", [first, second])
        shifted = node("lambda", names[0][index + distance], index)
        is_closed = distance.free <= first.free | second.free
        if (
            function
            and is_closed
            and prover.normal(image(function, [shifted])) is prover.normal(second)
        ):
            yield names[0], shifted


def _may_be_sequence(prover: Prover, term: Term) -> bool:
    return term.op != "random" or prover.prove(fact("independent", term), ROUTINE) is not None


def _tuples(prover: Prover, first: Term, second: Term) -> Theorem | None:
    if theorem := routine_law(prover, "law_of_tuple", first, second):
        return theorem
    # The parts that stay the same need not be independent of each other: take them as one.
    pairs = list(zip(first.args, second.args, strict=False))
    order = sorted(range(len(pairs)), key=lambda k: pairs[k][0] is pairs[k][1])
    if order != sorted(order) and len(first.args) == len(second.args):
        leaves = [var(f"x{k}") for k in range(len(pairs))]
        function = node("lambda", Term("tuple", leaves), *(leaves[k] for k in order))
        sides = [Term("tuple", [pairs[k][side] for k in order]) for side in (0, 1)]
        return routine_law(prover, "law_of_image", function, *sides)
    return None


def _images(prover: Prover, first: Term, second: Term) -> Theorem | None:
    """The two values are one function of random parts that have the same law."""
    mine, theirs = pieces(first), pieces(second)
    function = template(first, mine)
    if function is None or mine == [first] or len(mine) != len(theirs) or len(mine) > 4:
        return None
    for order in permutations(theirs):
        if prover.normal(image(function, list(order))) is prover.normal(second):
            theorem = routine_law(
                prover, "law_of_image", function, bundle(mine), bundle(list(order))
            )
            if found := recast(prover, fact("same_law", first, second), theorem):
                return found
    return None
