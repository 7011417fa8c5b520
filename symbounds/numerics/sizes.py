"""How many samples are enough."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified.digits import round_fraction
from symbounds.kernel.certified.domains import with_meaning
from symbounds.kernel.certified.thresholds import (
    Descent,
    Turn,
    least_size,
    no_size,
    tail_problem,
    truth_at,
)
from symbounds.kernel.core import Refusal
from symbounds.kernel.terms import RELATIONS, Term, fact, negate, node, num
from symbounds.numerics.minimum import shown
from symbounds.numerics.points import (
    NoAnswer,
    decided,
    describe,
    fill,
    in_worker,
    one_name,
    read_point,
)
from symbounds.numerics.possible import require_covered
from symbounds.numerics.question import Question, form_of, question_of, size_name
from symbounds.numerics.scan import (
    GaveUp,
    descend_whole,
    earlier_start,
    guess_last_failure,
    settled_tail,
)
from symbounds.numerics.subject import argument, resolve
from symbounds.numerics.values import rounded
from symbounds.search.store.transcript import guessed
from symbounds.syntax.inputs import to_seconds

if TYPE_CHECKING:
    import sympy

_BY_INTERVALS = "by interval arithmetic that covers the whole tail"
_BY_PROOF = "as the kernel proved"


class SampleSize(int):
    """An int. Public besides: ``closed_form``, ``status``, ``repair`` and ``explain()``."""

    question: Question
    certificate: Turn
    tail: str  # how all larger sizes were covered

    @property
    def status(self) -> str | None:
        """That of the result which the bound comes from; None for a bare condition."""
        return self.question.subject.status

    @property
    def repair(self) -> str | None:
        return self.question.subject.repair or None

    @cached_property
    def form(self) -> Term | None:
        return form_of(self.question, self.certificate)

    @property
    def closed_form(self) -> sympy.Basic | None:
        """Where the condition turns, between N - 1 and N, as a sympy expression; or None."""
        return None if self.form is None else self.form.to_sympy()

    def lines(self) -> list[str]:
        subject, condition, x, point = self.question
        where = describe(point, condition.free)
        found = [f"The condition is {condition}" + (f", at {where}." if where else ".")]
        if self > 1:
            found.append(f"It fails at {x} = {num(self - 1)}{self._sides(self - 1)}.")
        found.append(f"It holds at {x} = {num(int(self))}{self._sides(self)}.")
        found.append(f"It holds for every larger {x}, {self.tail}.")
        if self.form is not None:
            digits = min(60, max(12, self.bit_length() * 3 // 10 + 4))
            value = shown(fill(self.form, point), digits).rpartition(" = ")[2]
            forms = " = ".join(dict.fromkeys([str(self.form), value]))
            found.append(f"It turns at {x} = {forms}.")
        return found + subject.cautions

    def _sides(self, size: int) -> str:
        condition, sides = self.question.filled()
        x = self.question.x
        for side in sides:
            if not truth_at(with_meaning([side]), x, size):
                return f", where {side} does not hold"
        if not truth_at(with_meaning([], condition), x, size):
            return ", where it is undefined"
        if condition.op not in RELATIONS:
            return ""
        digits = min(60, max(6, self.bit_length() * 3 // 10 + 4))
        left, right = (rounded(substitute(a, {x: num(int(size))}), digits) for a in condition.args)
        return f": {left} against {right}"

    def explain(self) -> str:
        return "\n".join(self.lines())

    def __str__(self) -> str:
        return str(num(int(self)))  # int's own str stops at 4,300 digits


def sample_size(
    condition: object,
    variable: object = None,
    at: object = None,
    *,
    target: object = None,
    assume: object = (),
    timeout: float = 20,
) -> SampleSize:
    """The least N >= 1 such that the condition holds for every whole number from N on.

    With a bound or a catalogue id, the condition is ``bound <= target``.
    The variable is by default the first of n, m, N and T that has no value.
    Raises ``NoAnswer`` if there is no such N, or if none could be certified.
    """
    subject = resolve(argument(condition, "the condition"), assume)
    x = (
        size_name(subject, read_point(at))
        if variable is None
        else one_name(variable, "the variable")
    )
    question = question_of(subject, x, read_point(at, [x]), target)
    question.subject.warn()
    return size_of(question, to_seconds(timeout))


def size_of(question: Question, seconds: float) -> SampleSize:
    question = question.in_closed_form(fact("integer", question.x), node("ge", question.x, 1))
    condition, sides = question.filled()
    formula = with_meaning([*sides, condition])
    lost = "cannot tell the sample size."
    task = formula, question.x, seconds
    turn, tail = in_worker(_search, *task, seconds=seconds, lost=lost, store=True)
    require_covered(question.subject, question.point, {question.x: num(turn.high)})
    size = SampleSize(turn.high)
    size.question, size.certificate, size.tail = question, turn, tail
    return size


def _tails(formula: Term, x: Term) -> tuple[tuple[int, bool], ...]:
    """At most one start from which intervals settle the formula, with its truth from there on."""
    tail = settled_tail(formula, x, whole=True)
    return () if tail is None else ((earlier_start(formula, x, *tail), tail[1]),)


_recalled_tails = guessed(_tails)


def _descent(formula: Term, x: Term, start: int, holds: bool) -> tuple[Descent, bool]:
    return Descent(formula if holds else negate(formula), x, start, whole=True), holds


def _search(formula: Term, x: Term, seconds: float) -> tuple[Turn, str]:
    budget = Budget(seconds)
    try:
        descents = [_descent(formula, x, *tail) for tail in _recalled_tails(formula, x)]
    except Refusal:  # a stored start may be wrong
        descents = [_descent(formula, x, *tail) for tail in _tails(formula, x)]
    if not descents:
        return _by_proof(formula, x, budget), _BY_PROOF
    descent, holds = descents[0]
    if not holds:
        with suppress(GaveUp):
            descend_whole(descent, budget.share(0.05))
        raise _none(formula, x, descent)
    with suppress(GaveUp, Refusal):
        descend_whole(descent, budget.share(0.5))
        return least_size(descent), _BY_INTERVALS
    try:
        return _by_proof(formula, x, budget.share(0.5)), _BY_PROOF
    except NoAnswer:
        with suppress(GaveUp, Refusal):  # floors and ceilings may need each step looked at
            descend_whole(descent, budget.share(0.9), patient=True)
            return least_size(descent), _BY_INTERVALS
        raise


def _by_proof(formula: Term, x: Term, budget: Budget) -> Turn:
    """Guess from samples and ask for a proof."""
    try:
        turn = guess_last_failure(formula, x, None)
    except GaveUp:
        raise _still_failing(formula, x, budget) from None
    size = 1 if turn is None else int(turn[1])
    verdict = decided(tail_problem(formula, x, size, whole=True), budget.share(0.9))
    with suppress(Refusal):
        return least_size(Descent(formula, x, size, whole=True, proof=verdict))
    if verdict.witness:
        seen = f"it fails again at {x} = {verdict.witness[x.value]}"
    else:
        seen = f"it was not proved for every larger {x}"
    raise NoAnswer(f"cannot tell the sample size: the condition holds at {x} = {size}, but {seen}")


def _still_failing(formula: Term, x: Term, budget: Budget) -> NoAnswer:
    answer = NoAnswer(f"cannot tell the sample size: the condition still fails at {x} = 2**1100")
    with suppress(Refusal):
        for start in (2**64, 1):
            proof = decided(tail_problem(negate(formula), x, start, whole=True), budget.share(0.9))
            answer = _none(formula, x, Descent(negate(formula), x, start, whole=True, proof=proof))
            budget = budget.share(0.3, 1)
    return answer


def _none(formula: Term, x: Term, descent: Descent) -> NoAnswer:
    since = descent.start if descent.start < 10**6 else round_fraction(descent.start, 2, "up")
    message = f"there is no such sample size: the condition fails for every {x} >= {since}"
    return NoAnswer(message, no_size(formula, descent).status)
