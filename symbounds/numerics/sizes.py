"""How many samples are enough."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, Term, fact, negate, node, num
from symbounds.kernel.verdict import Status
from symbounds.numerics.boxes import with_meaning
from symbounds.numerics.digits import round_fraction
from symbounds.numerics.growth import earlier_start, settled_tail
from symbounds.numerics.minimum import shown
from symbounds.numerics.points import NoAnswer, describe, fill, one_name, read_point
from symbounds.numerics.possible import require_covered
from symbounds.numerics.question import Question, Turn, form_of, question_of, size_name
from symbounds.numerics.scan import GaveUp, guess_last_failure, last_whole_failure, truth_at
from symbounds.numerics.subject import argument, resolve
from symbounds.numerics.values import rounded
from symbounds.search import worker
from symbounds.syntax.inputs import to_seconds

_BY_INTERVALS = "by interval arithmetic that covers the whole tail"
_BY_PROOF = "as the kernel proved"


class SampleSize(int):
    """An int. Public besides: ``closed_form``, ``status``, ``repair`` and ``explain()``."""

    question: Question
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
        condition, sides = self.question.filled()
        formula, ends = with_meaning([*sides, condition]), (Fraction(self - 1), Fraction(self))
        return form_of(self.question, Turn(formula, self.question.x, "ge", *ends))

    @property
    def closed_form(self) -> Any:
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
        return found + [f"{subject.caution}."] * bool(subject.caution)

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
    condition: Any,
    variable: Any = None,
    at: Any = None,
    *,
    target: Any = None,
    assume: Any = (),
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
    condition, sides = question.filled()
    formula = with_meaning([*sides, condition])
    try:
        count, tail = worker.run(_search, formula, question.x, seconds, timeout=seconds)
    except worker.Stopped as stop:
        raise NoAnswer(f"cannot tell the sample size. {stop}") from None
    require_covered(question.subject, question.point, {question.x: num(count)})
    size = SampleSize(count)
    size.question, size.tail = question, tail
    return size


def _search(formula: Term, x: Term, seconds: float) -> tuple[int, str]:
    budget = Budget(seconds)
    tail = settled_tail(formula, x)
    if tail is None:
        return _by_proof(formula, x, budget), _BY_PROOF
    start = earlier_start(formula, x, *tail)
    if not tail[1]:
        with suppress(GaveUp):
            start = last_whole_failure(negate(formula), x, start, budget.share(0.05)) + 1
        raise _none(x, start)
    with suppress(GaveUp):
        return last_whole_failure(formula, x, start, budget.share(0.5)) + 1, _BY_INTERVALS
    try:
        return _by_proof(formula, x, budget.share(0.5)), _BY_PROOF
    except NoAnswer:
        with suppress(GaveUp):  # floors and ceilings may need each of their steps looked at
            return last_whole_failure(formula, x, start, budget.share(0.9), True) + 1, _BY_INTERVALS
        raise


def _by_proof(formula: Term, x: Term, budget: Budget) -> int:
    """Guess from samples and ask for a proof."""
    from symbounds.search.decide import decide

    def beyond(claim: Term, start: int) -> Any:
        problem = Problem(claim, (node("ge", x, start), fact("integer", x)))
        return decide(problem, budget.share(0.9))

    try:
        turn = guess_last_failure(formula, x, None)
    except GaveUp:
        if beyond(negate(formula), 2**64).status == Status.PROVED:
            budget = budget.share(0.3, 1)
            always = beyond(negate(formula), 1).status == Status.PROVED
            raise _none(x, 1 if always else 2**64) from None
        message = f"cannot tell the sample size: the condition still fails at {x} = 2**1100"
        raise NoAnswer(message) from None
    size = 1 if turn is None else int(turn[1])
    verdict = beyond(formula, size)
    if verdict.status == Status.PROVED and (size == 1 or truth_at(formula, x, size - 1) is False):
        return size
    if verdict.witness:
        seen = f"it fails again at {x} = {verdict.witness[x.value]}"
    else:
        seen = f"it was not proved for every larger {x}"
    raise NoAnswer(f"cannot tell the sample size: the condition holds at {x} = {size}, but {seen}")


def _none(x: Term, start: int) -> NoAnswer:
    since = start if start < 10**6 else round_fraction(Fraction(start), 2, "up")
    message = f"there is no such sample size: the condition fails for every {x} >= {since}"
    return NoAnswer(message, "refuted")
