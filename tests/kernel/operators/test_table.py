"""Each field of each entry against mpmath, so that a function is tested by being added."""

import itertools
import random
from fractions import Fraction
from functools import cache

import pytest
from flint import acb, arb

from symbounds.kernel.certified import exact, intervals
from symbounds.kernel.certified.balls import ball
from symbounds.kernel.certified.intervals import Interval
from symbounds.kernel.core import Goal
from symbounds.kernel.operators import LETTERS, OPERATORS, Growth, domain
from symbounds.kernel.real.calculus import derivative
from symbounds.kernel.terms import Term, all_of, num, var
from tests.kernel.real.reference import SPECIAL, Unclear, apply, failure, mp, truth, value

ARITHMETIC = {"add": (2, 3), "mul": (2, 3), "neg": (1, 1), "div": (2, 2), "pow": (2, 2)}
NUMBERS = [*SPECIAL, Fraction(-1, 5), Fraction(-1, 3), Fraction(9, 4), Fraction(-17, 3)]
STEP = mp.mpf(10) ** -20


def having(field):
    names = [name for name, entry in OPERATORS.items() if getattr(entry, field)]
    return pytest.mark.parametrize("name", names)


def real(number):
    return mp.mpf(number.numerator) / number.denominator


def expected(name, operands):
    """mpmath's value, or None where there is none."""
    if name == "div" and not operands[1]:
        return None
    return apply(name, [real(a) if isinstance(a, Fraction) else a for a in operands])


def close(first, second, digits=35):
    return abs(first - second) <= mp.mpf(10) ** -digits * (1 + abs(second))


@cache
def rows(name):
    """Operands, with the value there."""
    fewest, most = OPERATORS[name].arity or ARITHMETIC[name]
    found = []
    for count in range(fewest, min(most, fewest + 1) + 1):
        every = list(itertools.product(NUMBERS, repeat=count))
        found += every if count < 3 else random.Random(name).sample(every, 60)
    if fewest == 3:  # a binomial tail, which few of those rows define
        found += itertools.product(
            *[map(Fraction, ends) for ends in ((-1, 0, 2), (-1, 3))], SPECIAL[:7]
        )
    return [(row, expected(name, row)) for row in found]


def defined_rows(name):
    found = [(row, result) for row, result in rows(name) if result is not None]
    assert found
    return found


def at(name, row):
    return Term(name, map(num, row))


def in_letters(name, row):
    """The operator on variables, then with one variable at either end, and their values."""
    letters = [var(f"x{k}") for k in range(len(row))]
    point = dict(zip(letters, row, strict=True))
    forms = [Term(name, letters), Term(name, [letters[0], *map(num, row[1:])])]
    forms += [Term(name, [*map(num, row[:-1]), letters[-1]])]
    return [(term, point) for term in dict.fromkeys(forms)]


def moved(name, row, place, step):
    return expected(name, [real(a) + step if k == place else a for k, a in enumerate(row)])


@pytest.mark.parametrize("name", OPERATORS)
def test_the_domain_is_just_where_there_is_a_value(name):
    for row, result in rows(name):
        assert exact.defined(at(name, row)) is (result is not None), row
        for term, point in in_letters(name, row):
            assert truth(all_of(domain(term)), point) is (result is not None), (term, row)


@pytest.mark.parametrize("name", OPERATORS)
def test_exact_values(name):
    on_rationals = OPERATORS[name].on_rationals
    for row, result in rows(name):
        quick = on_rationals(*row) if on_rationals else None
        assert quick is None or close(real(quick), result), row
        if result is not None and (simpler := exact.simplify(at(name, row))) is not at(name, row):
            assert close(value(simpler, {}), result), row


def inside(result, interval):
    low, high = interval.fractions()
    return (low is None or real(low) <= result or close(real(low), result)) and (
        high is None or result <= real(high) or close(real(high), result)
    )


@having("enclosure")
def test_the_enclosure_of_a_point_is_right_and_narrow(name):
    for row, result in defined_rows(name):
        found = intervals.enclose(at(name, row), {}, 80)
        low, high = found.fractions()
        assert inside(result, found) and close(real(low), real(high), 15), row


@having("enclosure")
def test_the_enclosure_of_a_box_holds_each_value_in_it(name):
    draw = random.Random(name)
    for row, result in rows(name) * (1 + 200 // len(rows(name))):
        term, point = in_letters(name, row)[0]
        box = {}
        for letter, number in point.items():
            below, above = (draw.choice([0, 0, Fraction(1, 8), 1, 5, None]) for _ in range(2))
            box[letter] = Interval.between(
                None if below is None else number - below, None if above is None else number + above
            )
        if result is None:
            with pytest.raises(intervals.MaybeUndefined):
                intervals.enclose(term, box)
        else:
            assert inside(result, intervals.enclose(term, box, where_defined=True)), (row, box)


@having("continuation")
def test_the_continuation_agrees_on_the_reals(name):
    compared = 0
    for row, result in rows(name):
        found = OPERATORS[name].continuation(*(acb(ball(a)) for a in row))
        if found.is_finite():
            assert result is not None and close(mp.mpf(float(found.real)), result, 9), row
            assert found.imag.contains(0), row
            compared += 1
    assert compared


@having("continuation")
def test_the_continuation_crosses_no_cut_or_pole(name):
    """An analytic function is the mean of its values on a circle."""
    others = [acb(0.5)] * ((OPERATORS[name].arity or ARITHMETIC[name])[0] - 1)
    circle = [acb(k / 8).exp_pi_i() / 8 for k in range(16)]
    disc = acb(arb(0, 0.25), arb(0, 0.25))
    for centre in (acb(x, y) for x in (-2, 0, 1.5) for y in (0, 1, 1.5, -2)):
        wide, middle, *around = (
            OPERATORS[name].continuation(centre + step, *others) for step in (disc, 0, *circle)
        )
        if wide.is_finite():
            assert abs(sum(around) / 16 - middle) < 1e-4 * (1 + abs(middle)), centre


@having("asymptote")
def test_the_asymptote(name):
    compared = 0
    for u in (-5, -4, 4, 5):
        side = 1 if u > 0 else -1
        ends = [OPERATORS[name].asymptote(num(u), side, num(theta)) for theta in (-1, 1)]
        if None not in ends:
            low, high = sorted(value(end, {}) for end in ends)
            result = expected(name, [Fraction(u)])
            assert low <= result <= high or close(low, result), u
            compared += 1
    assert compared


@having("period")
def test_the_period(name):
    period = value(OPERATORS[name].period, {})
    assert not all(close(result, rows(name)[0][1]) for _, result in rows(name))
    for row, result in rows(name):
        assert close(moved(name, row, 0, period), result), row


@having("definition")
def test_the_definition(name):
    for row, result in defined_rows(name):
        equal = OPERATORS[name].definition(*map(num, row))
        if abs(result) > 1e-15 or not result:  # else the reference cannot tell it from zero
            assert equal is None or close(value(equal, {}), result), row


@having("cases")
def test_the_cases(name):
    for row, result in defined_rows(name):
        cases = OPERATORS[name].cases(*map(num, row))
        found = [value(case, {}) for where, case in cases if truth(all_of(where), {})]
        assert found and all(close(number, result) for number in found), row


@having("recurrence")
def test_the_recurrence(name):
    for (operand,), result in rows(name):
        if operand > 0:
            later, own = (value(form, {}) for form in OPERATORS[name].recurrence(num(operand)))
            assert close(later, expected(name, [operand + 1])) and close(own, result), operand


@having("envelopes")
def test_the_envelopes(name):
    compared = 0
    for row, result in defined_rows(name):
        for where, low, high, scale in OPERATORS[name].envelopes(*map(num, row)):
            if all(exact.truth(formula) for formula in where):
                least, most = map(real, exact.enclose(scale, 200).fractions())
                assert 0 <= real(low) * least <= result <= real(high) * most, row
                compared += 1
    assert compared


@having("pieces")
def test_the_pieces_agree_and_cover_everything(name):
    for row, result in rows(name):
        pieces = OPERATORS[name].pieces(*map(num, row))
        found = [value(piece, {}) for where, piece in pieces if truth(all_of(where), {})]
        assert found and all(close(number, result) for number in found), row


def places(name, field):
    """Each way to move one operand at a point where the field's conditions hold."""
    found = [
        (row, result, term, point, place)
        for row, result in rows(name)
        for term, point in in_letters(name, row)
        if truth(all_of(getattr(OPERATORS[name], field)(*term.args)), point)
        for place, operand in enumerate(term.args)
        if operand.free
    ]
    assert found
    return found


@having("derivative")
def test_the_derivative_from_both_sides(name):
    for row, result, term, point, place in places(name, "differentiable"):
        try:
            slope = value(derivative(term, term.args[place]), point)
        except Unclear:  # too small for the reference to tell from zero
            slope = mp.zero
        for step in (STEP, -STEP):
            assert close((moved(name, row, place, step) - result) / step, slope, 12), (term, row)


@having("continuous")
def test_continuity_within_its_set(name):
    for row, result, term, point, place in places(name, "continuous"):
        assert result is not None, row
        for step in (Fraction(1, 2**45), Fraction(-1, 2**45)):
            near = [a + step if k == place else a for k, a in enumerate(row)]
            conditions = all_of(OPERATORS[name].continuous(*term.args))
            if truth(conditions, {**point, term.args[place]: near[place]}):
                is_root = name in ("pow", "sqrt") and not row[0]  # these leave 0 too steeply
                assert close(expected(name, near), result, 0.1 if is_root else 5), (term, row)


@having("trend")
def test_monotonicity(name):
    entry = OPERATORS[name]
    values = [entry.trend * result for row, result in sorted(defined_rows(name)) if len(row) == 1]
    for earlier, later in itertools.pairwise(values):
        assert earlier < later if entry.strictly else earlier <= later


@having("parity")
def test_parity(name):
    for (operand,), result in rows(name):
        assert close(expected(name, [-operand]), OPERATORS[name].parity * result), operand


@having("signs")
def test_signs_also_where_the_term_is_meaningless(name):
    draw = random.Random(name)
    for row, result in rows(name):
        known = [frozenset({int(mp.sign(real(a))), *draw.sample([-1, 0, 1], 1)}) for a in row]
        sharp = [frozenset({int(mp.sign(real(a)))}) for a in row]
        possible = {0} if name == "div" else {-1, 0, 1}
        for term, _ in in_letters(name, row):
            for signs in (known, sharp):
                found = OPERATORS[name].signs(term, *signs)
                assert found >= (possible if result is None else {mp.sign(result)}), row


@having("whole_if")
def test_integrality(name):
    for row, result in rows(name):
        parts = OPERATORS[name].whole_if(*map(num, row))
        if parts is not None and all(mp.isint(value(part, {})) for part in parts):
            assert mp.isint(result), row


@having("growth")
def test_growth(name):
    growth = OPERATORS[name].growth
    for row, result in rows(name):
        assert result is not None and mp.isfinite(result), row
        if growth is not Growth.LOCALLY_BOUNDED:
            far = [4 * a for a in row]
            size = real(sum(map(abs, far))) if growth is Growth.LINEAR else 0
            assert abs(expected(name, far)) <= 2 + size, row


@having("laws")
def test_laws_hold_whatever_meaningless_terms_stand_for(name):
    for title, law in OPERATORS[name].laws(*LETTERS).items():
        assert failure(Goal((), law), most=400) is None, title


def test_no_two_laws_share_a_name():
    titles = [t for entry in OPERATORS.values() if entry.laws for t in entry.laws(*LETTERS)]
    assert len(titles) == len(set(titles))
