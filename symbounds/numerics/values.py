"""The value of a bound, with every digit certified."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import ROUND_HALF_EVEN, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
from flint import arb

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import Interval, precision
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, literal, node, num
from symbounds.numerics import balls
from symbounds.numerics.digits import (
    MAX_DIGITS,
    Rounded,
    Rounding,
    bits_for,
    check_digits,
    round_end,
    round_ends,
    round_fraction,
)
from symbounds.numerics.offsets import enclose_apart
from symbounds.numerics.points import (
    MAX_TERMS,
    NoAnswer,
    Outside,
    Point,
    describe,
    fill,
    one_name,
    open_conditions,
    read_point,
    require_defined,
    require_mention,
    require_values,
    to_value,
    with_value,
)
from symbounds.numerics.possible import require_possible
from symbounds.numerics.series import Series
from symbounds.numerics.subject import Subject, argument, resolve_bound, warn
from symbounds.search import worker
from symbounds.syntax.inputs import listed, to_seconds

MAX_BITS = 2**19  # about 158,000 digits, for what cancellation takes away
UNINFORMATIVE = "above 1, so it says nothing about a probability or a loss of at most 1"
_LIGHT_WORK = 400_000  # terms times bits: up to here a value takes milliseconds, so no worker
_CURVE_BITS = 96
_FLOAT_DIGITS = 800  # more than any number halfway between two floats has
Binary = tuple[int, int]  # mantissa and exponent


class Value(mpmath.mpf):
    """An mpf that holds and prints all the digits that were asked for, whatever ``mp.dps`` is.

    Public besides: ``digits``, ``status``, ``repair``, ``uninformative`` and ``explain()``.
    """

    rounded: Rounded
    digits: int
    subject: Subject
    point: Point

    @property
    def status(self) -> str | None:
        """That of the result which the bound comes from; None for a bare formula."""
        return self.subject.status

    @property
    def repair(self) -> str | None:
        return self.subject.repair or None

    @property
    def uninformative(self) -> bool:
        return self.subject.is_chance and bool(self > 1)

    @property
    def remarks(self) -> list[str]:
        found = [f"{self.subject.caution}."] if self.subject.caution else []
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

    def __reduce__(self) -> tuple[Any, ...]:
        sign, mantissa, exponent, _ = self._mpf_
        binary = (int(-mantissa if sign else mantissa), exponent)
        return _value, (binary, self.rounded, self.digits, self.subject, self.point)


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


def _value(binary: Binary, rounded: Rounded, digits: int, subject: Subject, point: Point) -> Value:
    value = object.__new__(Value)
    value._mpf_ = mpmath.libmp.from_man_exp(*binary)
    value.rounded, value.digits, value.subject, value.point = rounded, digits, subject, point
    return value


def evaluate(
    bound: Any,
    at: Any = None,
    digits: int = 30,
    *,
    assume: Any = (),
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
    found = _quickly(subject, point, digits, rounding)
    if found is None:
        try:
            found = worker.run(_carefully, subject, point, digits, rounding, timeout=timeout)
        except worker.Stopped as stop:
            raise NoAnswer(f"the value could not be certified. {stop}") from None
    return _value(*found, digits, subject.at(point), point)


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


def _quickly(
    subject: Subject, point: Point, digits: int, rounding: Rounding
) -> tuple[Binary, Rounded] | None:
    program, numbers = _prepared(subject, point)
    bits = bits_for(digits)
    if program is None or program.size * bits > _LIGHT_WORK:
        return None
    with precision(bits):
        try:
            ball = program.finish(program.start(numbers))
        except (balls.Doubt, balls.Outside):
            return None
        if not ball.is_finite() or not (ball == 0 or ball.rel_accuracy_bits() > bits - 40):
            return None
        found = round_ends(ball.lower(), ball.upper(), digits, rounding)
        return None if found is None else _carrying(ball.mid(), found, rounding)


def _carrying(near: arb, found: Rounded, rounding: Rounding) -> tuple[Binary, Rounded]:
    """A binary number with guard digits, which mpmath too prints as ``found``."""
    if rounding == "nearest" and found.whole:
        # mpmath truncates before it rounds, so a number just past a tie is moved clear of it.
        unit = arb(10) ** found.power
        if abs(near) / unit < abs(found.whole) - arb(0.5 - 2**-14):
            near = ((abs(found.whole) - arb(0.5 - 2**-14)) * unit * near.sgn()).mid()
    mantissa, exponent = near.man_exp()
    return (int(mantissa), int(exponent)), found


def _carefully(
    subject: Subject, point: Point, digits: int, rounding: Rounding
) -> tuple[Binary, Rounded]:
    """Settle the conditions, the domain, exact zeros and ties; then raise the precision."""
    open_conditions(subject, point)
    series = Series(substitute(subject.formula, point))
    if series.parts and series.can_run and (summed := _of_series(series, digits, rounding)):
        return summed
    require_defined(subject.formula, point)
    closed, bits = fill(subject.formula, point), bits_for(digits)
    number = exact.rational(closed)
    if number is not None:
        with precision(bits):
            found = round_fraction(number, digits, rounding)
            return _carrying(balls.ball(number).mid(), found, rounding)
    while True:
        low, high = _enclose(closed, bits)
        with precision(bits + 32):
            middle = low.union(high)
            if middle.is_finite() and middle.rel_accuracy_bits() > bits_for(digits) - 40:
                settled = round_ends(low, high, digits, rounding) or _tie(
                    closed, low, digits, rounding
                )
                if settled is not None:
                    with precision(bits_for(digits)):
                        return _carrying((+low).mid(), settled, rounding)
        if bits >= MAX_BITS:
            if low < 0 < high and _is_zero(closed):
                return (0, 0), Rounded(0, 0)
            raise NoAnswer(_why_not(subject.formula, point, low, high))
        bits = min(4 * bits, MAX_BITS)


def _of_series(series: Series, digits: int, rounding: Rounding) -> tuple[Binary, Rounded] | None:
    """None if Arb leaves a doubt, and there are few enough terms to write out."""
    terms = series.count({})
    for spare in (32, 256, 2048):
        with precision(bits_for(digits) + spare), suppress(balls.Doubt):
            ball = series.ball({})
            is_sharp = ball.rel_accuracy_bits() > bits_for(digits) - 40
            if is_sharp and (found := round_ends(ball.lower(), ball.upper(), digits, rounding)):
                return _carrying(ball.mid(), found, rounding)
    if terms <= MAX_TERMS:
        return None
    raise NoAnswer(
        "the digits of this sum or product are not settled; it may be 0, or a tie, "
        f"which can be shown for at most {MAX_TERMS:,} terms"
    )


def _enclose(closed: Term, bits: int) -> Interval:
    plain = exact.enclose(closed, bits)
    if plain.sign is not None:
        return plain
    apart = enclose_apart(exact.simplify(closed), bits)
    if not apart.is_finite():
        return plain
    with precision(bits):
        return Interval(max(plain.low, apart.lower()), min(plain.high, apart.upper()))


def _is_zero(closed: Term) -> bool:
    """For what the normal form misses, such as nested roots."""
    from symbounds.search.decide import decide

    return decide(Problem(node("eq", closed, 0)), Budget(5)).status == "proved"


def _tie(closed: Term, near: arb, digits: int, rounding: Rounding) -> Rounded | None:
    """Round a value that lies on, or extremely near, the point where the rounding changes."""
    edge = round_end(near, digits + 1, "nearest", 1)
    if edge is None or abs(edge.power) > 100_000:
        return None
    side = exact.sign(closed - num(edge.fraction))
    if side is None:
        return None
    return round_fraction(edge.fraction + side * Fraction(10) ** (edge.power - 1), digits, rounding)


def _why_not(formula: Term, point: Point, low: arb, high: arb) -> str:
    where = f"{formula} at {describe(point, formula.free)}" if formula.free else str(formula)
    ends = f"{low.str(5, radius=False)[:40]} and {high.str(5, radius=False)[:40]}"
    if not (low.is_finite() and high.is_finite()) or 0 in (low, high):
        return f"{where} is too large or too small to work out"
    return f"the digits of {where} are not settled at {MAX_BITS:,} bits: it lies between {ends}"


def curve(
    bound: Any, variable: Any, values: Iterable[Any], at: Any = None, *, assume: Any = ()
) -> list[float]:
    """The bound at each of ``values``, as floats that are right to the last place.

    It is nan where a condition fails or the formula is undefined.
    """
    subject = resolve_bound(argument(bound, "the bound"), assume)
    leaf = one_name(variable, "the variable")
    found = curve_of(subject, leaf, listed(values, "values"), read_point(at, [leaf]))
    subject.warn()
    return found


def curve_of(subject: Subject, leaf: Term, values: list[Any], point: Point) -> list[float]:
    require_values(subject.formula, point, [leaf])
    require_mention(substitute(subject.formula, point), leaf, subject.id or "the formula")
    if not _is_possible(subject, point, [leaf]):
        return [math.nan] * len(values)
    program, numbers = _prepared(subject, point, leaf)
    found: list[float | None] = [None] * len(values)
    with precision(_CURVE_BITS):
        try:
            registers = program.start(numbers) if program else []
        except balls.Outside:
            return [math.nan] * len(values)
        except balls.Doubt:
            program = None
        if program:
            found = [_on_curve(program, registers, value) for value in values]
    stated = (substitute(c, point).free for c in (*subject.conditions, *subject.hypotheses))
    is_linked = any(names > {leaf} for names in stated)  # to names that have no value
    for k, value in enumerate(values):
        if found[k] is None or is_linked:
            there = with_value(point, leaf, to_value(value, "an entry of values"))
            if is_linked and not _is_possible(subject, there, []):
                found[k] = math.nan
            elif found[k] is None:
                found[k] = _slowly(subject, there)
    return found  # type: ignore[return-value]


def _is_possible(subject: Subject, point: Point, moving: list[Term]) -> bool:
    with suppress(Outside):
        require_possible(subject, point, moving)
        return True
    return False


def _on_curve(program: balls.Program, registers: list[Any], value: Any) -> float | None:
    if type(value) is int:
        moving = arb(value)
    elif isinstance(value, float) and math.isfinite(value):
        moving = arb(float.__repr__(value))  # a float means its shortest decimal spelling
    elif (number := literal(to_value(value, "an entry of values"))) is not None:
        moving = balls.ball(number)
    else:
        return None
    try:
        ball = program.finish(registers, moving)
    except balls.Outside:
        return math.nan
    except balls.Doubt:
        return None
    if not ball.is_finite():
        return None
    low = float(ball.lower())
    return low if low == float(ball.upper()) else None


def _slowly(subject: Subject, point: Point) -> float:
    try:
        whole, power = value_at(subject, point, 25).rounded
        low, high = (float(str(Rounded(whole + step * bool(whole), power))) for step in (-1, 1))
        return low if low == high else float(str(_stand_in(subject, point, _FLOAT_DIGITS)))
    except Outside:
        return math.nan
