"""Find the names that the assumptions define, so that they are computed and not drawn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbounds.errors import IllSorted
from symbounds.kernel.binding import fresh, replace, substitute
from symbounds.kernel.defined import conditions
from symbounds.kernel.sorts import REAL, fits
from symbounds.kernel.terms import ONE, Term, add_all, all_of, fact, literal, node
from symbounds.search.refute.models.shape import entry
from symbounds.search.refute.trials.clauses import Clause, clause, moved, running, with_core
from symbounds.syntax.inputs.counts import declared_integers, is_whole

_MOST_SIZE = 4000  # of a formula with the definitions written out


class Reduced(NamedTuple):
    """A problem with its definitions written out, and the formula of each name that has gone."""

    claim: Term
    assumptions: list[Term]
    formulas: dict[str, Term]
    met: frozenset[int] = frozenset()  # the assumptions that hold by these formulas


class _Equation(NamedTuple):
    """``side == body``, where the side is a name or an entry of one."""

    position: int  # among the assumptions
    said: Clause
    side: Term
    body: Term


def reduce(claim: Term, assumptions: Sequence[Term]) -> Reduced:
    """The assumptions are ``split``. Recursions are left among them."""
    found = Reduced(claim, list(assumptions), {})
    while smaller := next(_with_one_less(found), None):
        found = smaller
    return found


def _with_one_less(problem: Reduced) -> Iterator[Reduced]:
    equations = list(_equations(problem.assumptions))
    with_laws = all_of(c for c, _, _ in map(clause, problem.assumptions) if c.reads_law).free
    whole = declared_integers(problem.assumptions)

    def preference(equation: _Equation) -> tuple[bool, ...]:
        (head, places), (left, right) = entry(equation.side), equation.said.core.args
        is_solved = equation.side is not left and equation.side is not right
        return is_solved, head in with_laws, equation.side is not left, bool(places)

    for equation in sorted(equations, key=preference):
        head = entry(equation.side)[0]
        if head.value in whole and not is_whole(equation.body, whole):
            continue
        others = [e for e in equations if e is not equation and entry(e.side)[0] is head]
        try:
            if definition := _definition(equation, others) or _twin(equation):
                yield from _written_out(problem, head, *definition)
        except IllSorted:  # as for a sequence that is also called
            continue


def _equations(assumptions: Sequence[Term]) -> Iterator[_Equation]:
    for k, said in enumerate(map(clause, assumptions)):
        if said.core.op == "eq" and said.core.args[0] is not said.core.args[1]:
            for side, body in (said.core.args, said.core.args[::-1]):
                head = entry(side)[0]
                if head.op in ("var", "random") and head not in said.variables:
                    yield _Equation(k, said, side, body)
            if not (said.variables or said.guards or said.core.is_random):
                yield from (_Equation(k, said, *pair) for pair in _solved(*said.core.args))


def _solved(left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
    """For each name that is a factor of one term of a sum, and is nowhere else: as in A@x == b."""
    terms = [*_summands(left), *(-term for term in _summands(right))]
    terms = [term for term in terms if literal(term) != 0]
    for k, term in reversed(list(enumerate(terms if terms[1:] else ()))):
        rest = add_all([*terms[:k], *terms[k + 1 :]])
        for leaf in _factors(term):
            slope = replace(term, {leaf: ONE})
            is_single = leaf.op == "var" and sum(leaf in p.free for p in _factors(term)) == 1
            if is_single and leaf not in rest.free and fits(rest.sort, REAL):
                yield leaf, -rest / slope


def _summands(term: Term) -> list[Term]:
    if term.op == "neg":
        return [-part for part in _summands(term.args[0])]
    return [part for arg in term.args for part in _summands(arg)] if term.op == "add" else [term]


def _factors(term: Term) -> list[Term]:
    is_product = term.op in ("mul", "neg")
    return [part for arg in term.args for part in _factors(arg)] if is_product else [term]


def _definition(
    main: _Equation, others: list[_Equation]
) -> tuple[Term, Term, list[_Equation]] | None:
    """A formula for the name, one that is also defined outside the guards, and their equations."""
    places = [running(place, main.said.variables) for place in entry(main.side)[1]]
    indices = [place[0] for place in places if place]
    if len(set(indices)) < len(places) or (not places and main.said.guards):
        return None
    pieces = [main]
    if any(guard not in [fact("integer", i) for i in indices] for guard in main.said.guards):
        pieces += [other for other in others if other.side is other.said.core.args[0]]
    cases = [case for piece in pieces if (case := _case(piece, indices))]
    if len(cases) < len(pieces):
        return None
    guard, body = cases[0]
    is_partial = any(not need.formula.free.isdisjoint(indices) for need in conditions(body))
    total = node("if", guard, body, 1) if is_partial and guard.args else body
    for guard, value in cases[1:]:
        body, total = (node("if", guard, value, rest) for rest in (body, total))
    return _abstracted(body, main.side, indices), _abstracted(total, main.side, indices), pieces


def _twin(equation: _Equation) -> tuple[Term, Term, list[_Equation]] | None:
    """Two functions that agree at some points, as the entries of a Hessian do, may at all."""
    side, body = equation.side, equation.body
    if not (side.op == body.op == "call" and side.args[1:] == body.args[1:]):
        return None
    if side.args[0].op != "var" or body.args[0].op != "var" or not equation.said.variables:
        return None
    points = [fresh(f"x{k}", [side, body]) for k in range(1, len(side.args))]
    formula = node("lambda", node("call", body.args[0], *points), *points)
    return formula, formula, [equation]


def _case(equation: _Equation, indices: list[Term]) -> tuple[Term, Term] | None:
    """Where the equation applies and what it gives there, in terms of the indices."""
    (head, places), (_, variables, guards) = entry(equation.side), equation.said
    guards = tuple(g for g in guards if g not in [fact("integer", leaf) for leaf in variables])
    both = node("tuple", all_of(guards), equation.body)
    if head in both.free or len(places) != len(indices) or (both.is_random and not head.is_random):
        return None
    if not (both.free | equation.side.free).isdisjoint(set(indices) - variables):
        return None
    renamed, pinned = dict[Term, Term](), []
    for place, index in zip(places, indices, strict=True):
        if (found := running(place, variables)) and found[0] not in renamed:
            renamed[found[0]], both = index, moved(both, found[0], -found[1])
        elif place.free.isdisjoint({head, *variables}):
            pinned.append(node("eq", index, place))
        else:
            return None
    if not (both.free & variables).issubset(renamed):
        return None
    guard, body = substitute(both, renamed).args
    return all_of([*pinned, *([guard] if guard.args else [])]), body


def _abstracted(body: Term, side: Term, indices: list[Term]) -> Term:
    """The value of the name, given that of its entry."""
    if not indices:
        return body
    count = len(side.args) - 1
    return _abstracted(node("lambda", body, *indices[-count:]), side.args[0], indices[:-count])


def _written_out(
    problem: Reduced, head: Term, plain: Term, total: Term, pieces: list[_Equation]
) -> Iterator[Reduced]:
    assumptions = list(problem.assumptions)
    for piece in pieces:  # what is left of it still shows how its other names are used
        same = node("eq", piece.body, piece.body)
        assumptions[piece.position] = with_core(assumptions[piece.position], same)
    claim, *assumptions = (substitute(f, {head: plain}) for f in (problem.claim, *assumptions))
    if all(formula.size <= _MOST_SIZE for formula in (claim, *assumptions)):
        met = problem.met | {pieces[-1].position}  # the last case is the first to be tried
        yield Reduced(claim, assumptions, {**problem.formulas, head.value: total}, met)
