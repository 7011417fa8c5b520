"""The condition that a sample size or a threshold must meet, and its closed form."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from symbounds.budget import Budget, CpuSeconds
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import MaybeUndefined
from symbounds.kernel.certified.thresholds import Turn
from symbounds.kernel.certified.turning import turn_against
from symbounds.kernel.operators.binomial_law import TAILS
from symbounds.kernel.terms import (
    RELATIONS,
    Term,
    add_all,
    all_of,
    fact,
    literal,
    mul_all,
    node,
    var,
)
from symbounds.numerics.boxes import MOST_PIECES, pieces
from symbounds.numerics.closed_forms import in_closed_form
from symbounds.numerics.points import (
    Point,
    decided,
    fill,
    open_conditions,
    read_point,
    require_defined,
    require_mention,
    require_values,
    to_value,
)
from symbounds.numerics.possible import require_possible
from symbounds.numerics.subject import Subject, argument, resolve
from symbounds.search import worker
from symbounds.search.store.resuming import run_with_store

_TARGETS = {"risk": "eps", "probability": "delta", "sample size": "n"}
_NOT_INVERTED = {"erf", "erfc", "Phi", "Gamma", "digamma", "factorial", *TAILS}
_FORM_SECONDS, _LAST_RESORT_SECONDS = CpuSeconds(8), CpuSeconds(1.5)


class Question(NamedTuple):
    subject: Subject
    condition: Term  # as written
    x: Term
    point: Point

    def in_closed_form(self, *known: Term) -> Question:
        """Without series and integrals, for values of the variable that meet ``known``."""
        asked = replace(self.subject, formula=self.condition)
        return self._replace(condition=in_closed_form(asked, self.point, *known).formula)

    def filled(self, numeric: bool = True) -> tuple[Term, list[Term]]:
        """The condition, and the side conditions that the point leaves open."""
        if self.x not in substitute(self.condition, self.point).free:
            require_mention(self.condition, self.x, "the condition")
        if numeric:
            require_values(self.condition, self.point, [self.x])
        sides = open_conditions(self.subject, self.point)
        require_possible(self.subject, self.point, [self.x])
        require_defined(self.condition, self.point)
        condition = fill(self.condition, self.point)
        require_mention(condition, self.x, "the condition")
        if condition.free == {self.x}:
            sides = [side for side in sides if self.x in side.free]
            require_values(all_of(sides), {}, [self.x])
        return condition, [side for side in sides if side is not fact("integer", self.x)]


def ask(thing: object, x: Term, at: object, target: object, assume: object) -> Question:
    """A relation as it is; a bound as ``bound <= target``."""
    return question_of(
        resolve(argument(thing, "the condition"), assume), x, read_point(at, [x]), target
    )


def size_name(subject: Subject, point: Point) -> Term:
    """What the formula calls its sample size: the first of the usual names that has no value."""
    names = substitute(subject.formula, point).free
    fixed = var("n") in subject.formula.free - names and var("m") not in names
    return next((x for x in map(var, "nmNT") if x in names and not fixed), var("n"))


def question_of(subject: Subject, x: Term, point: Point, target: object) -> Question:
    formula = subject.formula
    if formula.is_formula:
        if target is not None:
            raise InputError(f"{formula} is already a condition, so it takes no target")
        if formula.op == "eq":
            raise InputError(f"{formula} is an equation; say which side is wanted, with <= or >=")
        return Question(subject, formula, x, point)
    if target is None:
        usual = var(_TARGETS.get(subject.kind, "(none)"))
        if usual in formula.free or (usual not in point and usual is not x):
            raise InputError(
                f"{subject.id or formula} is not a condition: give a target for it to stay under"
            )
        target = usual
    return Question(subject, node("le", formula, to_value(target, "target")), x, point)


def closed_forms(question: Question, last_resort: bool) -> tuple[Term, ...]:
    """Guesses at where the condition turns, in the names of the parameters. Run it in a worker."""
    from symbounds.numerics.algebra import Algebra

    formulas = {leaf: value for leaf, value in question.point.items() if value.free}
    condition, x = substitute(question.condition, formulas), question.x
    if not condition.is_real:
        condition = fill(question.condition, question.point)
    positive = [
        x,
        *(k for k, v in question.point.items() if not v.free and exact.sign(fill(v, {})) == 1),
    ]
    algebra = Algebra(
        x, [condition, *question.subject.conditions, *(node("gt", p, 0) for p in positive)]
    )
    found = []
    for relation in condition.walk():
        if relation.op not in RELATIONS or x not in relation.free:
            continue
        for part in islice(pieces(relation), MOST_PIECES):
            for gap in (gap_of_logs(*part.args), part.args[0] - part.args[1]):
                with suppress(InputError):
                    found += algebra.roots(algebra.load(gap), last_resort) if gap else []
    return tuple(sorted(dict.fromkeys(found), key=lambda form: form.size))


def gap_of_logs(left: Term, right: Term) -> Term | None:
    """log(right/left) for a tail bound, with its brackets kept: sympy would multiply them out."""
    plain: dict[int, list[Term]] = {1: [], -1: []}
    exponents, stack = [], [(right, 1), (left, -1)]
    while stack:
        term, sign = stack.pop()
        if term.op in ("mul", "div"):
            stack += [
                (a, -sign if term.op == "div" and k else sign) for k, a in enumerate(term.args)
            ]
        elif term.op == "exp":
            exponents.append(sign * term.args[0])
        elif term.op == "pow" and term.args[1].free:
            exponents.append(sign * term.args[1] * node("log", term.args[0]))
        else:
            plain[sign].append(term)
    return (
        add_all(exponents) - node("log", mul_all(plain[-1]) / mul_all(plain[1]))
        if exponents
        else None
    )


def lies_within(form: Term, point: Point, turn: Turn) -> bool:
    with suppress(InputError, MaybeUndefined):
        value = fill(form, point)
        inside = all_of([node("le", turn.low, value), node("le", value, turn.high)])
        return not value.free and bool(exact.truth(inside))
    return False


def _form_of(question: Question, turn: Turn) -> Term | None:
    """No guess is stored: a check at one point says nothing of a formula anywhere else."""
    for last_resort in (False, True):
        if last_resort:  # sympy's solve answers at once or never
            worker.report(None, renew=_LAST_RESORT_SECONDS)
        for form in closed_forms(question, last_resort):
            if lies_within(form, question.point, turn):
                worker.report(None, renew=_FORM_SECONDS)
                place, budget = fill(form, question.point), Budget(_FORM_SECONDS / 2)
                if turn_against(turn, place, budget, decided) == 0:
                    return form
    return None


def _has_no_inverse(term: Term) -> bool:
    """In our language, so that sympy would look for one in vain."""
    return term.op in _NOT_INVERTED or (term.op == "kl" and literal(term.args[0]) not in (0, 1))


def form_of(question: Question, turn: Turn) -> Term | None:
    """A closed form whose value at the point is shown to be exactly where the condition turns."""
    if any(_has_no_inverse(part) for part in turn.formula.walk() if turn.x in part.free):
        return None
    try:
        return run_with_store(_form_of, question, turn, timeout=_FORM_SECONDS)
    except worker.Stopped:
        return None
