"""Solve a condition for a positive real, such as eps or delta."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import CONNECTIVES, RELATIONS, Term, all_of, implies, negate, node, num
from symbounds.kernel.verdict import Status, Verdict
from symbounds.numerics.boxes import samples, simplest, with_meaning
from symbounds.numerics.digits import bits_for, check_digits, round_fraction
from symbounds.numerics.growth import settled_tail
from symbounds.numerics.points import NoAnswer, Point, fill, one_name
from symbounds.numerics.possible import require_covered
from symbounds.numerics.question import (
    Question,
    Turn,
    ask,
    closed_forms,
    form_of,
    gap_of_logs,
    lies_within,
)
from symbounds.numerics.scan import GaveUp, guess_last_failure, last_real_failure, truth_at
from symbounds.numerics.subject import Subject
from symbounds.numerics.values import Value, value_at
from symbounds.search import worker
from symbounds.syntax.inputs import to_seconds

MAX_DIGITS = 1000
_SIDES = {"ge": "above", "le": "below"}
_STRICT = {"ge": "gt", "le": "lt"}
_STEPS = ("min", "max", "abs", "floor", "ceil", *CONNECTIVES)


@dataclass(frozen=True, repr=False)
class Threshold:
    """Public: ``value``, ``enclosure``, ``closed_form``, ``side``, ``status`` and ``reason``."""

    question: Question
    relation: str  # ge where the condition holds above the threshold, le where below
    status: str
    reason: str
    enclosure: tuple[Fraction, Fraction] | None = None
    value: Value | None = None
    form: Term | None = None

    def __bool__(self) -> bool:
        return self.status in ("proved", "certified")

    @property
    def side(self) -> str:
        return _SIDES[self.relation]

    @property
    def closed_form(self) -> Any:
        return None if self.form is None else self.form.to_sympy()

    def lines(self) -> list[str]:
        ends = dict.fromkeys(str(end) for end in (self.form, self.value) if end is not None)
        sign = RELATIONS[_sufficient(self.question.condition, self.relation)]
        found = [f"{self.question.x} {sign} {' = '.join(ends)}"]
        caution = self.question.subject.caution
        return [*found, f"{self.status}: {self.reason}", *[f"{caution}."] * bool(caution)]

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def _sufficient(condition: Term, relation: str) -> str:
    """A strict condition does not hold at its threshold."""
    return _STRICT[relation] if condition.op in _STRICT.values() else relation


def solve_for(
    condition: Any,
    variable: Any,
    at: Any = None,
    *,
    target: Any = None,
    assume: Any = (),
    digits: int = 30,
    timeout: float = 20,
) -> Threshold:
    """The positive value of ``variable`` above which, or below which, the condition holds.

    Where ``at`` leaves other names without a value, the answer is a closed form in them.
    """
    question = ask(condition, one_name(variable, "the variable"), at, target, assume)
    question.subject.warn()
    return threshold_of(question, check_digits(digits), to_seconds(timeout))


def threshold_of(question: Question, digits: int, seconds: float) -> Threshold:
    if digits > MAX_DIGITS:
        raise InputError(f"a threshold can have at most {MAX_DIGITS:,} digits")
    condition, sides = question.filled(numeric=False)
    task = _numeric if condition.free == {question.x} else _symbolic
    try:
        found = worker.run(task, question, condition, sides, digits, seconds, timeout=seconds)
    except worker.Stopped as stop:
        raise NoAnswer(f"cannot tell where the condition turns. {stop}") from None
    if found.enclosure is None:
        return found
    x = question.x
    require_covered(
        question.subject, question.point, {x: num(found.enclosure[found.relation == "ge"])}
    )
    formula = implies(with_meaning(sides, condition), condition)
    turn = Turn(formula, x, found.relation, *found.enclosure)
    form = form_of(question, turn)
    if form is None:
        known = _off_tie(turn, digits, seconds)
        number, doubt = num(simplest(*known)), known
    else:
        number, doubt = fill(form, question.point), None
    origin = question.subject
    subject = Subject(number, (), "value", origin.id, origin.status, origin.repair, enclosure=doubt)
    return replace(found, value=value_at(subject, {}, digits, timeout=seconds), form=form)


def _off_tie(turn: Turn, digits: int, seconds: float) -> tuple[Fraction, Fraction]:
    """A part of the enclosure whose numbers all round as the threshold does."""
    below, above = (round_fraction(end, digits).fraction for end in (turn.low, turn.high))
    if below == above:
        return turn.low, turn.high
    tie, side = (below + above) / 2, None
    with suppress(worker.Stopped):
        side = worker.run(_against, turn, tie, seconds, timeout=seconds)
    if side is None:
        raise NoAnswer(
            f"cannot tell on which side of {round_fraction(tie, digits + 1)} the condition "
            "turns; ask for one more digit"
        )
    # Stop just short of the tie: no decimal that the enclosure settles lies in what is left out.
    if side < 0:
        return turn.low, tie - (tie - turn.low) / 64
    return (tie, tie) if side == 0 else (tie + (turn.high - tie) / 64, turn.high)


def _against(turn: Turn, number: Fraction, seconds: float) -> int | None:
    return turn.against(num(number), Budget(seconds))


def _turn(
    condition: Term, sides: list[Term], x: Term, bits: int, budget: Budget
) -> tuple[str, Fraction, Fraction]:
    """The side on which the condition holds, and an enclosure of where that begins."""
    domain = with_meaning(sides, condition)
    formula, undecided = implies(domain, condition), False
    for relation, view in (("ge", x), ("le", 1 / x)):
        seen = substitute(formula, {x: view})
        tail = settled_tail(seen, x)
        try:
            if tail is None:
                raise GaveUp
            ends = last_real_failure(seen, x, tail[0], bits, budget) if tail[1] else ()
        except GaveUp:
            undecided = True
            continue
        if ends is None:
            if samples(all_of([domain, node("gt", x, 0)]), [x], 1):
                raise NoAnswer(
                    f"there is no threshold: the condition holds for every allowed {x}", "refuted"
                )
            raise NoAnswer(f"no {x} > 0 was found that meets the side conditions")
        # Past the edge of the domain the implication holds, but the condition does not.
        if ends and truth_at(substitute(all_of([domain, condition]), {x: view}), x, ends[1]):
            return ("ge", *ends) if relation == "ge" else ("le", 1 / ends[1], 1 / ends[0])
    if undecided:
        raise GaveUp
    message = f"there is no threshold: the condition fails towards both ends of the range of {x}"
    advice = f"if it holds in between, add a condition on {x} that cuts off one end"
    raise NoAnswer(f"{message}; {advice}", "refuted")


def _holds(x: Term, relation: str, ending: str = "and fails just past it") -> str:
    return f"The condition holds for every allowed {x} {_SIDES[relation]} this, {ending}."


def _proof(condition: Term, facts: list[Term], budget: Budget) -> Verdict:
    from symbounds.search.decide import decide

    return decide(Problem(condition, tuple(facts)), budget)


def _numeric(
    question: Question, condition: Term, sides: list[Term], digits: int, seconds: float
) -> Threshold:
    x, bits, budget = question.x, bits_for(digits) - 24, Budget(seconds)
    with suppress(GaveUp):
        relation, low, high = _turn(condition, sides, x, bits, budget.share(0.5))
        return Threshold(question, relation, "certified", _holds(x, relation), (low, high))
    domain = with_meaning(sides, condition)
    for relation, view in (("ge", x), ("le", 1 / x)):
        with suppress(GaveUp):
            ends = guess_last_failure(substitute(implies(domain, condition), {x: view}), x, bits)
            if ends is None:
                break
            failing, holding = ends if relation == "ge" else (1 / ends[0], 1 / ends[1])
            facts = [domain, node("gt", x, 0), node(relation, x, holding)]
            turns = truth_at(all_of([domain, negate(condition)]), x, failing)
            if turns and _proof(condition, facts, budget.share(0.9)).status == Status.PROVED:
                low, high = sorted((failing, holding))
                return Threshold(question, relation, "proved", _holds(x, relation), (low, high))
    raise NoAnswer(f"cannot tell where the condition turns as {x} moves")


def _past_lambert(
    condition: Term, facts: list[Term], x: Term, form: Term, past: Point, budget: Budget
) -> Verdict | None:
    """A proof through the equation that the form solves. ``past`` is a point beyond the form."""
    from symbounds.numerics.algebra import Algebra
    from symbounds.numerics.stationary import Stationary

    if condition.op not in ("le", "ge") or all(part.op != "lambertw" for part in form.walk()):
        return None
    small, large = condition.args if condition.op == "le" else condition.args[::-1]
    algebra = Algebra(x, [condition, *facts])
    for factor in algebra.factors(algebra.load(gap_of_logs(small, large) or large - small)):
        sign = exact.sign(substitute(algebra.store(factor), past)) or 1
        verdict = Stationary(algebra, condition, facts, sign * factor, form).suffices(budget)
        if verdict.status == Status.PROVED:
            return verdict
    return None


def _symbolic(
    question: Question, condition: Term, sides: list[Term], digits: int, seconds: float
) -> Threshold:
    """Pick the form that agrees with the numbers at sample parameters, then have it proved."""
    x, budget = question.x, Budget(seconds)
    domain = with_meaning([*sides, node("gt", x, 0)], condition)
    turns = []
    for sample in samples(domain, sorted(domain.free | condition.free, key=str), 8):
        point = {leaf: num(value) for leaf, value in sample.items() if leaf is not x}
        with suppress(GaveUp, NoAnswer):
            there = [substitute(side, point) for side in sides]
            turns.append(
                (point, *_turn(substitute(condition, point), there, x, 24, budget.share(0.1)))
            )
    bare = Question(Subject(condition, tuple(sides)), condition, x, {})
    for last_resort in (False, True) if turns else ():
        for form in closed_forms(bare, last_resort):
            relation = turns[0][1]
            if all(r == relation and lies_within(form, p, a, b) for p, r, a, b in turns):
                past = turns[0][0] | {x: num(2 * turns[0][3])}
                found = Threshold(question, relation, "unknown", "", form=form)
                if (checked := _checked(found, condition, sides, past, budget)) is not None:
                    return checked
    names = ", ".join(sorted(condition.names - {x.value}))
    raise NoAnswer(f"no closed form was found; give conditions on {names}, or values for them")


def _checked(
    found: Threshold, condition: Term, sides: list[Term], past: Point, budget: Budget
) -> Threshold | None:
    """With its status; None if there are values at which the form is not the threshold."""
    x, relation, form = found.question.x, found.relation, found.form
    assert form is not None
    facts, verdict = [*sides, node("gt", x, 0)], None
    if relation == "ge":
        verdict = _past_lambert(condition, facts, x, form, past, budget.share(0.7))
    beyond = node(_sufficient(condition, relation), x, form)
    verdict = verdict or _proof(condition, [*facts, beyond], budget.share(0.6))
    if verdict.status == Status.PROVED:
        facts.append(with_meaning([], condition))
        # Without kinks, equality shows that nothing is given away; it may hold again further off.
        if any(part.op in _STEPS and part.free for part in condition.walk()):
            sharp, place, ending = (
                negate(condition),
                negate(node(relation, x, form)),
                "and fails past it",
            )
        else:
            sharp, place, ending = (
                node("eq", *condition.args),
                node("eq", x, form),
                "with equality at it",
            )
        verdict = _proof(sharp, [*facts, place], budget.share(0.8))
        if verdict.status == Status.PROVED:
            reason = f"{_holds(x, relation, ending)[:-1]}, wherever the form is defined."
            return replace(found, status="proved", reason=reason)
    if verdict.status == Status.REFUTED:
        return None
    reason = f"This form agrees with the numbers at sample values. {verdict.reason}"
    return replace(found, reason=reason)
