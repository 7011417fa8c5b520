"""The value of a bound, with every digit certified."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import ROUND_HALF_EVEN, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

import mpmath
from flint import arb

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.analysis.meaning import has_analysis
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import balls, exact
from symbounds.kernel.certified import values as certified
from symbounds.kernel.certified.digits import (
    Rounded,
    Rounding,
    bits_for,
)
from symbounds.kernel.certified.intervals import precision
from symbounds.kernel.certified.unrolling import Obstacle
from symbounds.kernel.certified.values import Digits
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, literal, node, num
from symbounds.numerics.closed_forms import analytic_digits, in_closed_form
from symbounds.numerics.points import (
    MAX_DIGITS,
    NoAnswer,
    Outside,
    Point,
    check_digits,
    decided,
    describe,
    fill,
    in_worker,
    one_name,
    open_conditions,
    read_point,
    require_defined,
    require_mention,
    require_values,
    to_value,
    with_value,
    worded,
)
from symbounds.numerics.possible import require_possible
from symbounds.numerics.subject import Subject, argument, resolve_bound, warn
from symbounds.syntax.inputs import listed, to_seconds

UNINFORMATIVE = "above 1, so it says nothing about a probability or a loss of at most 1"
_LIGHT_WORK = 400_000  # terms times bits: up to here a value takes milliseconds, so no worker
_DRAWN_DIGITS = 6
_CURVE_BITS = 96
_FLOAT_DIGITS = 800  # more than any number halfway between two floats has


class Value(mpmath.mpf):
    """An mpf that holds and prints all the digits that were asked for, whatever ``mp.dps`` is.

    Public besides: ``digits``, ``status``, ``repair``, ``uninformative`` and ``explain()``.
    """

    certificate: Digits
    digits: int
    subject: Subject
    point: Point

    @property
    def rounded(self) -> Rounded:
        return self.certificate.rounded

    @property
    def status(self) -> str | None:
        """That of the result which the bound comes from; None for a bare formula."""
        return self.subject.status

    @property
    def repair(self) -> str | None:
        return self.subject.repair or None

    @property
    def uninformative(self) -> bool:
        return self.subject.is_at_most_one and bool(self > 1)

    @property
    def remarks(self) -> list[str]:
        found = self.subject.cautions
        for name, meaning, _ in self.subject.provisos:
            closed = fill(meaning, self.point)
            if exact.defined(closed):
                found.append(f"Here {name} = {rounded(closed, 12).term}.")
        return found + [f"The bound is {UNINFORMATIVE}."] * self.uninformative

    @property
    def substituted(self) -> Term:
        return substitute(self.subject.formula, self.point)

    def explain(self) -> str:
        """The formula, the substitution and the value."""
        rows = dict.fromkeys(map(str, (self.subject.formula, self.substituted, self)))
        lines = ["  " + "\n= ".join(rows)]
        skipped = [str(c) for c in self.subject.conditions if substitute(c, self.point).free]
        if skipped:
            lines.append(f"Not checked, for lack of a value: {'; '.join(skipped)}.")
        return "\n".join(lines + self.remarks)

    def __str__(self) -> str:
        return str(self.rounded)

    def __repr__(self) -> str:
        return "  ".join([str(self), *(f"[{remark}]" for remark in self.remarks)])

    def __format__(self, spec: str) -> str:
        """A precision in ``spec`` is met from the true value, not from its rounded digits."""
        if not re.search(r"\.\d", spec):
            return _formatted(self.rounded, spec) if spec else str(self)
        digits = sum(map(str.isdigit, _formatted(self.rounded, spec))) + 2
        if "g" in spec.lower() or not spec[-1].isalpha():  # these do not pad with zeros
            digits += int(re.findall(r"\.(\d+)", spec)[-1])
        if digits > MAX_DIGITS:
            raise InputError(f"the format {spec!r} asks for more than {MAX_DIGITS:,} digits")
        ends = [Subject(num(end)) for end in self.subject.enclosure or ()] or [self.subject]
        found = {_formatted(_stand_in(end, self.point, digits), spec) for end in ends}
        if len(found) > 1:
            raise NoAnswer(
                f"the format {spec!r} needs more than the {self.digits} digits asked for"
            )
        return found.pop()

    def __reduce__(self) -> tuple[object, ...]:
        return _value, (self.certificate, self.digits, self.subject, self.point)


def _formatted(number: Rounded, spec: str) -> str:
    with localcontext(rounding=ROUND_HALF_EVEN):
        return format(Decimal(str(number)), spec)


def _stand_in(subject: Subject, point: Point, digits: int) -> Rounded:
    """A decimal that rounds to fewer digits than these just as the value does, in every mode."""
    down, up = (value_at(subject, point, digits, way).rounded for way in ("down", "up"))
    if down == up:
        return down
    nearer = down if down.whole > 0 else up
    return Rounded(10 * nearer.whole + (5 if nearer.whole > 0 else -5), nearer.power - 1)


def _value(certificate: Digits, digits: int, subject: Subject, point: Point) -> Value:
    value = object.__new__(Value)
    value._mpf_ = mpmath.libmp.from_man_exp(*certificate.binary)
    value.certificate, value.digits = certificate, digits
    value.subject, value.point = subject, point
    return value


def evaluate(
    bound: object,
    at: object = None,
    digits: int = 30,
    *,
    assume: object = (),
    kind: str | None = None,
    timeout: float = 20,
) -> Value:
    """The value of a formula, a catalogue id or a result, correctly rounded to ``digits`` digits.

    A point that breaks a condition of the result, or one in ``assume``, is an error.
    """
    subject = resolve_bound(argument(bound, "the bound"), assume, (), kind)
    point = read_point(at)
    for condition in () if subject.id else subject.conditions:
        require_values(condition, point)
    value = value_at(subject, point, check_digits(digits), timeout=to_seconds(timeout))
    if value.remarks:
        warn(" ".join(value.remarks))
    return value


def value_at(
    subject: Subject, point: Point, digits: int, rounding: Rounding = "nearest", timeout: float = 20
) -> Value:
    require_values(subject.formula, point)
    require_possible(subject, point)
    program, numbers = _prepared(subject, point)
    found = None
    if program is not None and program.size * bits_for(digits) <= _LIGHT_WORK:
        found = certified.of_program(program, numbers, digits, rounding)
    if found is None:
        lost = "the value could not be certified."
        found = in_worker(_carefully, subject, point, digits, rounding, seconds=timeout, lost=lost)
    return _value(found, digits, subject.at(point), point)


def rounded(closed: Term, digits: int, rounding: Rounding = "nearest") -> Rounded:
    """For terms of the library's own making."""
    return value_at(Subject(closed), {}, digits, rounding).rounded


@lru_cache(maxsize=256)
def _program(
    subject: Subject, formulas: tuple[tuple[Term, Term], ...], known: frozenset[Term], moving: str
) -> balls.Program | None:
    formula, *conditions = (
        substitute(term, dict(formulas)) for term in (subject.formula, *subject.conditions)
    )
    conditions = [condition for condition in conditions if condition.free <= known]
    if not all(map(balls.can_run, (formula, *conditions))):
        return None
    return balls.Program(formula, conditions, moving)


def _prepared(
    subject: Subject, point: Point, moving: Term | None = None
) -> tuple[balls.Program | None, dict[str, Fraction]]:
    numbers, formulas, known = {}, [], [moving] if moving else []
    for leaf, value in point.items():
        number = value.value if value.op == "num" else literal(value)
        if number is None:
            formulas.append((leaf, value))
        else:
            numbers[leaf.value] = number
            known.append(leaf)
    name = moving.value if moving else ""
    return _program(subject, tuple(formulas), frozenset(known), name), numbers


def _carefully(subject: Subject, point: Point, digits: int, rounding: Rounding) -> Digits:
    open_conditions(subject, point)
    if has_analysis(subject.formula):
        return analytic_digits(substitute(subject.formula, point), digits, rounding)
    try:
        if summed := certified.of_series(substitute(subject.formula, point), digits, rounding):
            return summed
    except Obstacle as obstacle:
        raise worded(obstacle) from None
    require_defined(subject.formula, point)
    closed = fill(subject.formula, point)
    try:
        return certified.of_term(closed, digits, rounding)
    except certified.Unsettled as unsettled:
        low, high = unsettled.interval
    if low < 0 < high:
        with suppress(Refusal):
            return certified.of_zero(closed, decided(Problem(node("eq", closed, 0)), Budget(5)))
    raise NoAnswer(_why_not(subject.formula, point, low, high))


def _why_not(formula: Term, point: Point, low: arb, high: arb) -> str:
    where = f"{formula} at {describe(point, formula.free)}" if formula.free else str(formula)
    ends = f"{low.str(5, radius=False)[:40]} and {high.str(5, radius=False)[:40]}"
    if not (low.is_finite() and high.is_finite()) or 0 in (low, high):
        return f"{where} is too large or too small to work out"
    bits = f"{certified.MAX_BITS:,} bits"
    return f"the digits of {where} are not settled at {bits}: it lies between {ends}"


def curve(
    bound: object,
    variable: object,
    values: Iterable[object],
    at: object = None,
    *,
    assume: object = (),
) -> list[float]:
    """The bound at each of ``values``, as floats that are right to the last place.

    It is nan where a condition fails or the formula is undefined.
    """
    subject = resolve_bound(argument(bound, "the bound"), assume)
    leaf = one_name(variable, "the variable")
    found = curve_of(subject, leaf, listed(values, "values"), read_point(at, [leaf]), to_draw=False)
    subject.warn()
    return found


def curve_of(
    subject: Subject, leaf: Term, values: Sequence[object], point: Point, to_draw: bool = True
) -> list[float]:
    """Heights that are only ``to_draw`` get few digits from quadrature, where each is dear."""
    require_values(subject.formula, point, [leaf])
    require_mention(substitute(subject.formula, point), leaf, subject.id or "the formula")
    if not _is_possible(subject, point, [leaf]):
        return [math.nan] * len(values)
    if has_analysis(subject.formula):
        subject = _over_these(subject, leaf, values, point)
    program, numbers = _prepared(subject, point, leaf)
    quick: list[float | None] = [None] * len(values)
    with precision(_CURVE_BITS):
        try:
            registers = program.start(numbers) if program else []
        except balls.Outside:
            return [math.nan] * len(values)
        except balls.Doubt:
            program = None
        if program:
            quick = [_on_curve(program, registers, value) for value in values]
    stated = (substitute(c, point).free for c in (*subject.conditions, *subject.hypotheses))
    is_linked = any(names > {leaf} for names in stated)  # to names that have no value
    found = []
    for value, height in zip(values, quick, strict=True):
        if height is None or is_linked:
            there = with_value(point, leaf, to_value(value, "an entry of values"))
            if is_linked and not _is_possible(subject, there, []):
                height = math.nan
            elif height is None:
                height = _slowly(subject, there, to_draw and has_analysis(subject.formula))
        found.append(height)
    return found


def _over_these(subject: Subject, leaf: Term, values: Sequence[object], point: Point) -> Subject:
    """In closed form if it has one from the least value to the greatest; else each is computed."""
    numbers = [literal(to_value(value, "an entry of values")) for value in values]
    known = [number for number in numbers if number is not None]
    if known and len(known) == len(numbers):
        with suppress(InputError):
            ends = node("ge", leaf, min(known)), node("le", leaf, max(known))
            return in_closed_form(subject, point, *ends)
    return subject


def _is_possible(subject: Subject, point: Point, moving: list[Term]) -> bool:
    with suppress(Outside):
        require_possible(subject, point, moving)
        return True
    return False


def _on_curve(program: balls.Program, registers: balls.Registers, value: object) -> float | None:
    if type(value) is int:
        moving = arb(value)
    elif isinstance(value, float) and math.isfinite(value):
        moving = arb(float.__repr__(value))  # a float means its shortest decimal spelling
    elif (number := literal(to_value(value, "an entry of values"))) is not None:
        moving = balls.ball(number)
    else:
        return None
    try:
        return certified.nearest_float(program.finish(registers, moving))
    except balls.Outside:
        return math.nan
    except balls.Doubt:
        return None


def _slowly(subject: Subject, point: Point, is_rough: bool) -> float:
    try:
        if is_rough:
            return float(str(value_at(subject, point, _DRAWN_DIGITS).rounded))
        whole, power = value_at(subject, point, 25).rounded
        low, high = (float(str(Rounded(whole + step * bool(whole), power))) for step in (-1, 1))
        return low if low == high else float(str(_stand_in(subject, point, _FLOAT_DIGITS)))
    except Outside:
        return math.nan
