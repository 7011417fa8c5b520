"""Solve a condition for a positive real, such as eps or delta."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import Certificate
from symbounds.kernel.certified.digits import bits_for, round_fraction
from symbounds.kernel.certified.domains import with_meaning
from symbounds.kernel.certified.thresholds import (
    Condition,
    Descent,
    Turn,
    always_holds,
    closed_threshold,
    fails_at_both_ends,
    sufficient,
    threshold,
    viewed,
)
from symbounds.kernel.certified.turning import turn_against
from symbounds.kernel.core import Refusal
from symbounds.kernel.operators.binomial_law import TAILS
from symbounds.kernel.terms import (
    CONNECTIVES,
    MIRRORED,
    RELATIONS,
    Term,
    all_of,
    node,
    num,
)
from symbounds.kernel.verdict import Status, Verdict
from symbounds.numerics.answer import Answer
from symbounds.numerics.boxes import is_step, samples, simplest
from symbounds.numerics.points import (
    NoAnswer,
    Point,
    check_digits,
    decided,
    fill,
    in_worker,
    one_name,
)
from symbounds.numerics.possible import require_covered
from symbounds.numerics.question import (
    Question,
    ask,
    closed_forms,
    form_of,
    gap_of_logs,
    lies_within,
)
from symbounds.numerics.scan import GaveUp, descend, guess_last_failure, settled_tail
from symbounds.numerics.subject import Subject
from symbounds.numerics.values import Value, value_at
from symbounds.search import worker
from symbounds.search.store.transcript import guessed
from symbounds.syntax.inputs import to_seconds

if TYPE_CHECKING:
    import sympy

_MOST_DIGITS = 1000
_SIDES = {"ge": "above", "le": "below"}


@dataclass(frozen=True, repr=False)
class Threshold(Answer):
    """Public: ``value``, ``enclosure``, ``closed_form``, ``side``, ``status`` and ``reason``."""

    question: Question
    relation: str  # ge where the condition holds above the threshold, le where below
    certificate: Certificate | None
    reason: str
    value: Value | None = None
    form: Term | None = None

    @property
    def enclosure(self) -> tuple[Fraction, Fraction] | None:
        turn = self.certificate
        return (turn.low, turn.high) if isinstance(turn, Turn) else None

    @property
    def side(self) -> str:
        return _SIDES[self.relation]

    @property
    def closed_form(self) -> sympy.Basic | None:
        return None if self.form is None else self.form.to_sympy()

    def lines(self) -> list[str]:
        ends = dict.fromkeys(str(end) for end in (self.form, self.value) if end is not None)
        sign = RELATIONS[sufficient(self.question.condition, self.relation)]
        found = [f"{self.question.x} {sign} {' = '.join(ends)}"]
        return [*found, f"{self.status}: {self.reason}", *self.question.subject.cautions]


def solve_for(
    condition: object,
    variable: object,
    at: object = None,
    *,
    target: object = None,
    assume: object = (),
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
    if digits > _MOST_DIGITS:
        raise InputError(f"a threshold can have at most {_MOST_DIGITS:,} digits")
    question = question.in_closed_form(node("gt", question.x, 0))
    claim, sides = question.filled(numeric=False)
    ranges = _success_ranges(claim, question.x)
    condition, x = Condition(claim, (*sides, *ranges), question.x), question.x
    lost = "cannot tell where the condition turns."
    if claim.free != {x}:
        task = (question, condition, seconds)
        return in_worker(_symbolic, *task, seconds=seconds, lost=lost, store=True)
    turn = in_worker(_numeric, condition, digits, seconds, seconds=seconds, lost=lost)
    granted = f" A binomial law has {all_of(ranges)}." if ranges else ""
    found = Threshold(question, turn.relation, turn, _holds(x, turn.relation) + granted)
    holding = turn.high if turn.relation == "ge" else turn.low
    require_covered(question.subject, question.point, {x: num(holding)})
    form = form_of(question, turn)
    if form is None:
        known = _off_tie(turn, digits, seconds)
        number, doubt = num(simplest(*known)), known
    else:
        number, doubt = fill(form, question.point), None
    origin = question.subject
    subject = Subject(number, (), "value", origin.id, origin.status, origin.repair, enclosure=doubt)
    return replace(found, value=value_at(subject, {}, digits, timeout=seconds), form=form)


def _success_ranges(claim: Term, x: Term) -> list[Term]:
    """Past 1, a binomial tail is a polynomial that nobody asks about."""
    successes = dict.fromkeys(
        p.args[2] for p in claim.walk() if p.op in TAILS and x in p.args[2].free
    )
    return [f for p in successes for f in (*[node("le", 0, p)] * (p is not x), node("le", p, 1))]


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
    return turn_against(turn, num(number), Budget(seconds), decided)


def _turn(condition: Condition, bits: int, budget: Budget) -> Turn:
    """By intervals. Raises ``NoAnswer`` if there is no threshold, or ``GaveUp``."""
    x, failing = condition.x, []
    for relation in _SIDES:
        seen = condition.seen(relation)
        with suppress(GaveUp, Refusal):
            start, truth = settled_tail(seen, x) or (0, None)
            if truth is False:
                failing.append(viewed(relation, Fraction(start)))
                continue
            descent = Descent(seen, x, start, whole=False)
            near_zero = settled_tail(condition.seen(MIRRORED[relation]), x)
            bottom = Fraction(1, near_zero[0] if near_zero else 2**16384)
            if descend(descent, bottom, bits, budget):
                raise _never_failing(condition, relation, descent)
            ends = (viewed(relation, descent.start * (1 - k)) for k in (Fraction(1, 2**bits), 0))
            past, holding = ends
            # Past the edge of the domain the implication holds, but the condition does not.
            if condition.holds_at(holding):
                return threshold(condition, relation, past, holding, descent)
            failing += [past] * condition.opposite.holds_at(past)
    if len(failing) < 2:
        raise GaveUp
    above, below = (
        (place, _failing_beyond(condition.opposite, relation, place, budget))
        for relation, place in zip(_SIDES, failing, strict=True)
    )
    message = f"there is no threshold: the condition fails towards both ends of the range of {x}"
    advice = f"if it holds in between, add a condition on {x} that cuts off one end"
    try:
        raise NoAnswer(f"{message}; {advice}", fails_at_both_ends(condition, above, below).status)
    except Refusal:
        raise GaveUp from None


def _never_failing(condition: Condition, relation: str, descent: Descent) -> NoAnswer:
    """For a descent that has come down to where the tail towards 0 must take over."""
    x, other = condition.x, MIRRORED[relation]
    rest = Descent(condition.seen(other), x, int(1 / descent.start), whole=False)
    for sample in samples(all_of([condition.domain, node("gt", x, 0)]), [x], 1):
        descents, split = {relation: descent, other: rest}, viewed(relation, descent.start)
        found = always_holds(condition, sample[x], split, descents["ge"], descents["le"])
        message = f"there is no threshold: the condition holds for every allowed {x}"
        return NoAnswer(message, found.status)
    return NoAnswer(f"no {x} > 0 was found that meets the side conditions")


def _failing_beyond(
    opposite: Condition, relation: str, place: Fraction, budget: Budget
) -> Descent | Verdict:
    seen, bottom = opposite.seen(relation), viewed(relation, place)
    with suppress(GaveUp, Refusal):
        start, _ = settled_tail(seen, opposite.x) or (0, None)
        descent = Descent(seen, opposite.x, start, whole=False)
        if descend(descent, bottom, 24, budget.share(0.3)):
            return descent
    return decided(opposite.beyond(relation, place), budget.share(0.5))


def _holds(x: Term, relation: str, ending: str = "and fails just past it") -> str:
    return f"The condition holds for every allowed {x} {_SIDES[relation]} this, {ending}."


def _numeric(condition: Condition, digits: int, seconds: float) -> Turn:
    x, bits, budget = condition.x, bits_for(digits) - 24, Budget(seconds)
    with suppress(GaveUp):
        return _turn(condition, bits, budget.share(0.5))
    for relation in _SIDES:
        with suppress(GaveUp, Refusal):
            ends = guess_last_failure(condition.seen(relation), x, bits)
            if ends is None:
                break
            failing, holding = (viewed(relation, end) for end in ends)
            if condition.opposite.holds_at(failing):
                proof = decided(condition.beyond(relation, holding), budget.share(0.9))
                return threshold(condition, relation, failing, holding, proof)
    raise NoAnswer(f"cannot tell where the condition turns as {x} moves")


def _past_lambert(condition: Condition, form: Term, past: Point, budget: Budget) -> Verdict | None:
    """A proof through the equation that the form solves. ``past`` is a point beyond the form."""
    claim, facts = condition.claim, [*condition.sides, node("gt", condition.x, 0)]
    if claim.op not in ("le", "ge") or all(part.op != "lambertw" for part in form.walk()):
        return None
    from symbounds.numerics.algebra import Algebra
    from symbounds.numerics.stationary import Stationary

    small, large = claim.args if claim.op == "le" else claim.args[::-1]
    algebra = Algebra(condition.x, [claim, *facts])
    for factor in algebra.factors(algebra.load(gap_of_logs(small, large) or large - small)):
        sign = exact.sign(substitute(algebra.store(factor), past)) or 1
        verdict = Stationary(algebra, claim, facts, sign * factor, form).suffices(budget)
        if verdict.status == Status.PROVED:
            return verdict
    return None


@cache
def _forms(condition: Condition, last_resort: bool) -> tuple[Term, ...]:
    claim, sides, x = condition
    return closed_forms(Question(Subject(claim, sides), claim, x, {}), last_resort)


@guessed
def _recalled_forms(condition: Condition, last_resort: bool) -> tuple[Term, ...]:
    return _forms(condition, last_resort)


def _symbolic(question: Question, condition: Condition, seconds: float) -> Threshold:
    """Pick the form that agrees with the numbers at sample parameters, then have it proved."""
    (claim, sides, x), budget = condition, Budget(seconds)
    domain = with_meaning([*sides, node("gt", x, 0)], claim)
    turns = []
    for sample in samples(domain, sorted(domain.free | claim.free, key=str), 8):
        point = {leaf: num(value) for leaf, value in sample.items() if leaf is not x}
        there = Condition(substitute(claim, point), tuple(substitute(f, point) for f in sides), x)
        with suppress(GaveUp, NoAnswer):
            turns.append((point, _turn(there, 24, budget.share(0.1))))
    for last_resort in (False, True) if turns else ():
        point, first = turns[0]
        for form in _recalled_forms(condition, last_resort):
            if all(t.relation == first.relation and lies_within(form, p, t) for p, t in turns):
                past = point | {x: num(2 * first.high)}
                checked = _checked(condition, first.relation, form, past, budget)
                # Agreeing with samples is too little for a form that may have come from the store.
                if checked and (checked[0] or form in _forms(condition, last_resort)):
                    return Threshold(question, first.relation, *checked, form=form)
    names = ", ".join(sorted(claim.names - {x.value}))
    raise NoAnswer(f"no closed form was found; give conditions on {names}, or values for them")


def _checked(
    condition: Condition, relation: str, form: Term, past: Point, budget: Budget
) -> tuple[Certificate | None, str] | None:
    """With a reason; None if there are values at which the form is not the threshold."""
    enough = _past_lambert(condition, form, past, budget.share(0.7)) if relation == "ge" else None
    last = enough = enough or decided(condition.suffices(relation, form), budget.share(0.6))
    if enough.status == Status.PROVED:
        # Without kinks, equality shows that nothing is given away; it may hold again further off.
        moving = [part for part in condition.claim.walk() if part.free]
        is_smooth = not any(is_step(part) or part.op in CONNECTIVES for part in moving)
        last = decided(condition.sharpness(relation, form, is_smooth), budget.share(0.8))
        ending = "with equality at it" if is_smooth else "and fails past it"
        reason = _holds(condition.x, relation, f"{ending}, wherever the form is defined")
        with suppress(Refusal):
            return closed_threshold(condition, relation, form, enough, last), reason
    if last.status == Status.REFUTED:
        return None
    return None, f"This form agrees with the numbers at sample values. {last.reason}"
