"""The circular functions, in radians, and their inverses."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from flint import acb, arb

from symbounds.kernel import interval_arithmetic as ia
from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.operators.arithmetic import negated
from symbounds.kernel.operators.entry import (
    NAN,
    Exact,
    Growth,
    Operator,
    chain_rule,
    everywhere,
    register,
    sign_of_operand,
)
from symbounds.kernel.operators.notation import (
    both,
    either,
    eq,
    ge,
    given,
    gt,
    keeps_order,
    le,
    lt,
    ne,
    sqrt,
)
from symbounds.kernel.terms import ONE, PI, ZERO, Term, node, num

sin, cos, tan, asin, acos, atan = (
    partial(node, op) for op in ("sin", "cos", "tan", "asin", "acos", "atan")
)
Exactly = Callable[[Exact, Term], Term | None]
_RIGHT = PI / 2
_SINES = {0: ZERO, 2: num(Fraction(1, 2)), 3: sqrt(2) / 2, 4: sqrt(3) / 2, 6: ONE}  # of k*pi/12


def _twelfths(exact: Exact, angle: Term) -> int | None:
    """The whole k with angle = k*pi/12, if one is found."""
    count = exact.nearby(12 * angle / PI)
    if count is None or count.denominator != 1:
        return None
    return int(count) if exact.is_tie(12 * angle - count * PI) else None


def _exact_sine(exact: Exact, angle: Term, shift: int = 0) -> Term | None:
    if (count := _twelfths(exact, angle)) is None:
        return None
    half_turns, rest = divmod(count + shift, 12)
    size = _SINES.get(min(rest, 12 - rest))
    return negated(size) if size is not None and half_turns % 2 else size


def _exact_inverse(function: Exactly, inverse: str) -> Exactly:
    """The angle k*pi/12, if the enclosure points to it and the function takes it back."""

    def angle(exact: Exact, u: Term) -> Term | None:
        count = exact.nearby(12 * node(inverse, u) / PI)
        if count is None or count.denominator != 1:
            return None
        guess = num(count / 12) * PI if count else ZERO
        back = function(exact, guess)
        return guess if back is not None and exact.is_tie(back - u) else None

    return angle


def _meets(x: Interval, start: Fraction, period: int) -> bool:
    """False only if no member is (start + k*period)*pi for a whole k."""
    turns = ia.plus(ia.quotient(x, ia.around(arb.pi())), ia.number(-start))
    return ia.has_integer(ia.quotient(turns, ia.number(period)))


def _enclose_wave(function: Callable[[arb], arb], crest: Fraction, x: Interval) -> Interval:
    if not x.is_finite:
        return Interval(arb(-1), arb(1))
    low, high = ia.hull(*(ia.around(function(end)) for end in x))
    if x.low != x.high:
        low = arb(-1) if _meets(x, crest + 1, 2) else low
        high = arb(1) if _meets(x, crest, 2) else high
    return Interval(max(low, arb(-1)), min(high, arb(1)))


def _sine_laws(a: Term, b: Term, c: Term) -> dict[str, Term]:
    return {
        "sin circle": eq(sin(a) ** 2 + cos(a) ** 2, 1),
        "sin range": both(le(-1, sin(a)), le(sin(a), 1)),
        "sin sign": both(
            given(both(lt(0, a), lt(a, PI)), gt(sin(a), 0)),
            given(both(lt(-PI, a), lt(a, 0)), lt(sin(a), 0)),
            given(both(lt(PI, a), lt(a, 2 * PI)), lt(sin(a), 0)),
            given(either(eq(a, 0), eq(a, PI), eq(a, -PI), eq(a, 2 * PI)), eq(sin(a), 0)),
            given(eq(a, _RIGHT), eq(sin(a), 1)),
            given(eq(a, -_RIGHT), eq(sin(a), -1)),
        ),
        "sin tangent": both(
            given(gt(a, 0), both(lt(-a, sin(a)), lt(sin(a), a))),
            given(lt(a, 0), both(lt(a, sin(a)), lt(sin(a), -a))),
        ),
        "sin order": given(both(le(-_RIGHT, a), lt(a, b), le(b, _RIGHT)), lt(sin(a), sin(b))),
        "sin sum": given(eq(c, a + b), eq(sin(c), sin(a) * cos(b) + cos(a) * sin(b))),
        "sin mirror": given(eq(b, -a), eq(sin(b), -sin(a))),
    }


def _cosine_laws(a: Term, b: Term, c: Term) -> dict[str, Term]:
    size = node("abs", a)
    return {
        "cos range": both(le(-1, cos(a)), le(cos(a), 1)),
        "cos mirror": given(eq(b, -a), eq(cos(b), cos(a))),
        "cos sign": both(
            given(lt(size, _RIGHT), gt(cos(a), 0)),
            given(both(lt(_RIGHT, size), lt(size, 3 * _RIGHT)), lt(cos(a), 0)),
            given(either(eq(size, _RIGHT), eq(size, 3 * _RIGHT)), eq(cos(a), 0)),
            given(either(eq(a, 0), eq(size, 2 * PI)), eq(cos(a), 1)),
            given(eq(size, PI), eq(cos(a), -1)),
        ),
        "cos order": given(both(le(0, a), lt(a, b), le(b, PI)), gt(cos(a), cos(b))),
        "cos sum": given(eq(c, a + b), eq(cos(c), cos(a) * cos(b) - sin(a) * sin(b))),
    }


def _exact_cosine(exact: Exact, angle: Term) -> Term | None:
    return _exact_sine(exact, angle, shift=6)


def _exact_tangent(exact: Exact, angle: Term) -> Term | None:
    top, bottom = _exact_sine(exact, angle), _exact_cosine(exact, angle)
    return None if top is None or bottom is None or bottom is ZERO else top / bottom


register(
    Operator(
        "sin",
        arity=(1, 1),
        domain=everywhere,
        exact=_exact_sine,
        enclosure=partial(_enclose_wave, arb.sin, Fraction(1, 2)),
        continuation=acb.sin,
        derivative=chain_rule(cos),
        differentiable=everywhere,
        continuous=everywhere,
        parity=-1,
        period=2 * PI,
        growth=Growth.BOUNDED,
        laws=_sine_laws,
    )
)

register(
    Operator(
        "cos",
        arity=(1, 1),
        domain=everywhere,
        exact=_exact_cosine,
        enclosure=partial(_enclose_wave, arb.cos, Fraction(0)),
        continuation=acb.cos,
        derivative=chain_rule(lambda u: -sin(u)),
        differentiable=everywhere,
        continuous=everywhere,
        parity=1,
        period=2 * PI,
        growth=Growth.BOUNDED,
        laws=_cosine_laws,
    )
)


def _off_the_poles(u: Term) -> list[Term]:
    return [ne(cos(u), 0)]


def _enclose_tangent(x: Interval) -> Interval:
    if x.low != x.high and _meets(x, Fraction(1, 2), 1):
        return ia.WHOLE
    return ia.rising(arb.tan, x)


register(
    Operator(
        "tan",
        arity=(1, 1),
        domain=_off_the_poles,
        exact=_exact_tangent,
        enclosure=_enclose_tangent,
        definition=lambda u: sin(u) / cos(u),
        derivative=chain_rule(lambda u: 1 / cos(u) ** 2),
        differentiable=_off_the_poles,
        continuous=_off_the_poles,
        laws=lambda a, *_: {"tan": given(ne(cos(a), 0), eq(tan(a) * cos(a), sin(a)))},
    )
)


def _within_one(u: Term) -> list[Term]:
    return [ge(u, -1), le(u, 1)]


def _inside_one(u: Term) -> list[Term]:
    return [gt(u, -1), lt(u, 1)]


def _clipped(x: Interval) -> Interval:
    return Interval(max(x.low, arb(-1)), min(x.high, arb(1)))


def _arcsine_laws(a: Term, *_: Term) -> dict[str, Term]:
    angle = asin(a)
    return {
        "asin": given(
            both(*_within_one(a)), both(eq(sin(angle), a), le(node("abs", angle), _RIGHT))
        )
    }


register(
    Operator(
        "asin",
        arity=(1, 1),
        domain=_within_one,
        exact=_exact_inverse(_exact_sine, "asin"),
        enclosure=lambda x: ia.rising(arb.asin, _clipped(x)),
        derivative=chain_rule(lambda u: 1 / sqrt(1 - u**2)),
        differentiable=_inside_one,
        continuous=_within_one,
        trend=1,
        strictly=True,
        laws=_arcsine_laws,
    )
)


def _enclose_arccosine(x: Interval) -> Interval:
    low, high = _clipped(x)
    return Interval(max(ia.down(high.acos()), arb(0)), ia.up(low.acos()))


def _arccosine_laws(a: Term, *_: Term) -> dict[str, Term]:
    meaning = both(eq(acos(a), _RIGHT - asin(a)), eq(cos(acos(a)), a))
    return {"acos": given(both(*_within_one(a)), meaning)}


register(
    Operator(
        "acos",
        arity=(1, 1),
        domain=_within_one,
        exact=_exact_inverse(_exact_cosine, "acos"),
        enclosure=_enclose_arccosine,
        definition=lambda u: _RIGHT - asin(u),
        derivative=chain_rule(lambda u: -1 / sqrt(1 - u**2)),
        differentiable=_inside_one,
        continuous=_within_one,
        trend=-1,
        strictly=True,
        laws=_arccosine_laws,
    )
)


def _enclose_arctangent(x: Interval) -> Interval:
    most = ia.up(arb.pi() / 2)
    return ia.rising(arb.atan, x, ia.down(-most), most)


def _arctangent_laws(a: Term, b: Term, _: Term) -> dict[str, Term]:
    angle = atan(a)
    return {
        "atan range": both(lt(-_RIGHT, angle), lt(angle, _RIGHT)),
        "atan": eq(sin(angle), a * cos(angle)),
        "atan order": keeps_order(atan, a, b),
    }


register(
    Operator(
        "atan",
        arity=(1, 1),
        domain=everywhere,
        exact=_exact_inverse(_exact_tangent, "atan"),
        enclosure=_enclose_arctangent,
        continuation=lambda z: z.atan() if abs(z.imag) < 1 or abs(z.real) > 0 else NAN,
        asymptote=lambda u, side, _: side * PI / 2 - atan(1 / u),
        derivative=chain_rule(lambda u: 1 / (1 + u**2)),
        differentiable=everywhere,
        continuous=everywhere,
        trend=1,
        strictly=True,
        parity=-1,
        signs=sign_of_operand,
        growth=Growth.BOUNDED,
        laws=_arctangent_laws,
    )
)
