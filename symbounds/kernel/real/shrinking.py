"""Inequalities in several variables on a box, by branch and bound with Taylor models.

Halving alone needs too many pieces in five or six variables. But a model that fails on a piece
still shows that the claim holds away from one corner, and only the rest is searched further.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import fmpz

from symbounds.budget import Budget
from symbounds.kernel.certified.intervals import holds
from symbounds.kernel.certified.modelling import Modeller
from symbounds.kernel.certified.taylor_models import ONE, Model, Unbounded
from symbounds.kernel.core import Goal, Reduction, Refusal, real_rule
from symbounds.kernel.real.algebra import ORDER, gap
from symbounds.kernel.real.boxes import Box
from symbounds.kernel.terms import RELATIONS, Term, conjuncts, free_in, negate, node

MOST_VARIABLES = 12
_GRID = 32  # a piece shrinks to a whole number of such parts of its width
_MOST_CUTS = 25  # in a row, for each variable
_NARROWEST = 64  # no variable is cut once its share of its range is so much less than another's
Clause = tuple[Term, ...]  # inequalities, of which one is to hold at each point
_Piece = dict[Term, tuple[Fraction, Fraction]]


def alternatives(formula: Term) -> Clause:
    """Formulas of which one holds just where this one does."""
    op, args = formula.op, formula.args
    if op == "ne":
        return Term("lt", args), Term("gt", args)
    if op == "or":
        parts = args
    elif op == "implies":
        parts = *map(negate, conjuncts(args[0])), args[1]
    elif op == "not" and args[0].op in ("and", "not", *RELATIONS):
        parts = tuple(map(negate, conjuncts(args[0])))
    else:
        return (formula,)
    return tuple(relation for part in parts for relation in alternatives(part))


@real_rule
def shrink(goal: Goal, box: Box, used: Sequence[Term], most: int, budget: Budget) -> Reduction:
    """The variables lie in a box, at each point of which the claim holds or a used fact fails."""
    own, size = alternatives(goal.claim), len(box)
    if any(relation.op not in ORDER for relation in (*own, *used)):
        raise Refusal("it takes inequalities")
    clause = (*own, *map(negate, used))
    if free_in(clause) != set(box) or any(low > high for low, high in box.values()):
        raise Refusal("the box must give each variable an interval")
    if size > MOST_VARIABLES or all(low == high for low, high in box.values()):
        raise Refusal("there are too many variables, or none that varies")
    modeller = Modeller(list(box), 5 if size <= 2 else 4 if size <= 4 else 3 if size <= 8 else 2)
    pending, pieces = [(dict(box), clause, 0)], 0
    while pending:
        budget.check()
        piece, clause, depth = pending.pop()
        pieces += 1
        if pieces > most or depth > _MOST_CUTS * size:
            raise Refusal("the intervals stay too wide")
        parts, clause = _reduced(modeller, piece, clause, box)
        pending += [(part, clause, depth + 1) for part in parts]
    ends = [(node("le", low, x), node("le", x, high)) for x, (low, high) in box.items()]
    needs = [*(end for pair in ends for end in pair), *used]
    return Reduction(list(map(goal.to_show, needs)), arguments=(box, used, pieces, None))


def _reduced(
    modeller: Modeller, piece: _Piece, clause: Clause, whole: Box
) -> tuple[list[_Piece], Clause]:
    """Boxes and a part of the clause, such that it is enough to show that part on them."""
    modeller.move_to(piece)
    left: dict[Term, Model | None] = {}
    for relation in clause:
        model = modeller.model(gap(relation))
        verdict = _truth(relation, model, modeller)
        if verdict:
            return [], clause
        if verdict is None:
            left[relation] = model
    models = [model for model in left.values() if model]
    if len(models) == len(left) and all(model.middle + model.error < 0 for model in models):
        raise Refusal("the claim fails in the box")
    rest = _in_doubt(piece, [*models, *_mixtures(models, modeller.order)])
    if rest is None:
        return [], clause
    if 2 * _share(rest, piece) < 1:
        return [rest], tuple(left)
    x = _axis(rest, piece, whole, models if len(models) == len(left) else [])
    low, high = rest[x]
    halves = (low, (low + high) / 2), ((low + high) / 2, high)
    return [{**rest, x: half} for half in halves], tuple(left)


def _truth(relation: Term, model: Model | None, modeller: Modeller) -> bool | None:
    if model is not None:
        is_positive = model.middle > 0
        if model.floor(1 if is_positive else -1).least > 0:
            return is_positive
        if model.error < sum(model.sizes[1:]):
            return None
    return holds(relation, modeller.intervals())


def _mixtures(models: Sequence[Model], order: int) -> Iterator[Model]:
    """Where one is positive, so is one of two gaps. Its weight levels it, as Lagrange's would."""
    for other in models[1:]:
        first = models[0]
        against = -sum(slope * first.slopes.get(k, 0) for k, slope in other.slopes.items())
        if against > 0:
            weight = against * ONE // sum(slope * slope for slope in other.slopes.values())
            if weight.bit_length() < 2 * ONE.bit_length():
                with suppress(Unbounded):
                    yield first + other.times(Model([fmpz(weight)], 0), order)


def _in_doubt(piece: _Piece, models: Sequence[Model]) -> _Piece | None:
    """A box that holds each point of the piece at which no model is positive; None if none."""
    rest, names = dict(piece), list(piece)
    for model in models:
        least, corner, rises = model.floor()
        if least > 0:
            return None
        for k, rise in rises.items():
            if 2 * rise > -least:
                (low, high), (start, end) = piece[names[k]], rest[names[k]]
                reach = (high - low) * Fraction(-least * _GRID // (2 * rise) + 1, _GRID)
                if corner[k] < 0:
                    end = min(end, low + reach)
                else:
                    start = max(start, high - reach)
                if start > end:
                    return None
                rest[names[k]] = start, end
    return rest


def _width(box: Box, x: Term) -> Fraction:
    return box[x][1] - box[x][0]


def _share(part: Box, box: Box) -> float:
    share = 1.0
    for x in box:
        if part[x] != box[x]:
            share *= float(_width(part, x) / _width(box, x))
    return share


def _axis(rest: Box, piece: Box, whole: Box, models: Sequence[Model]) -> Term:
    """Where to cut: in the variable that bends the gaps most, unless it is far narrower by now."""
    widths = {x: _width(rest, x) / _width(whole, x) for x in rest if _width(whole, x)}
    widest, names = max(widths.values()), list(piece)
    bent = dict.fromkeys(piece, 0)
    for i, j, bend in (bend for model in models for bend in model.bends):
        for k in {i, j}:
            bent[names[k]] += abs(bend)
    wide = [x for x in widths if _NARROWEST * widths[x] >= widest]
    return max(wide, key=lambda x: (bent[x] * _width(rest, x) / (_width(piece, x) or 1), widths[x]))
