"""Each law: once where it applies, judged by mpmath, and once where its conclusion is false."""

from fractions import Fraction

import mpmath
import pytest
import sympy

from symbounds.budget import Budget
from symbounds.kernel.analysis.laws import LAWS, instance_of
from symbounds.kernel.analysis.limits import needs_of
from symbounds.kernel.analysis.numbers import equalities, with_forms
from symbounds.kernel.binding import body_at, mark_random, substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.replay import derivation_of, replay
from symbounds.kernel.terms import MINUS_OO, OO, RELATIONS, Term, conjuncts, num, var
from symbounds.search.decide import decide
from symbounds.search.prove.analysis.steps import law
from symbounds.search.prove.probability.session import prover_for
from symbounds.syntax.text.reader import parse


def of(op, text):
    """A formula of convergence, which no text spells."""
    body, name, *ends = text.split(";")
    ends = [{"oo": OO, "-oo": MINUS_OO}.get(end.strip()) or parse(end) for end in ends]
    return Term(op, [parse(body), var(name.strip()), *ends])


def ends(*values):
    return Term("tuple", map(num, values))


SQUARES, HARMONIC = "Sum(1/t**2, (t, 1, oo))", "Sum(1/t, (t, 1, oo))"
HALVES, POLE = "Sum(1/2**t, (t, 1, oo))", "Integral(1/x**2, (x, -1, 1))"
DECAY, LINE = "Integral(exp(-x), (x, 0, oo))", "Integral(x, (x, 0, 2))"
TAILS = "Integral(P[X > t], (t, 0, oo))"
# For each law: arguments where it applies, then some where it must not.
CASES = {
    "expansion": [
        (of("convergent", "(1 + 2/y)**y; y; oo"), "2"),
        (of("convergent", "(1 + 2/y)**y; y; oo"), "0"),
        (of("convergent", "exp(-c*y); y; oo"), "1", "-c < 0"),
        (of("convergent", "sin(y); y; oo"), "2"),
        (of("summable", "(-1)**t; t; 1"), "2"),
        (of("eventually", "log(-y) > 0; y; oo"), "2"),
    ],
    "from_some_value_on": [
        (of("eventually", "y > 1; y; oo"), "2"),
        (of("eventually", "y < 3; y; oo"), "2"),
    ],
    "limit_at_infinity": [("Limit(sin(x)/x, x, 0)",), (SQUARES,)],
    "partial_sums": [(HALVES, "y", "floor(y)"), (HARMONIC, "y", "floor(y)"), (HALVES, "y", "3")],
    "continuous_limit": [
        ("Lambda(log(u), u)", "y", "2 + 1/y", "2"),
        ("Lambda(floor(u), u)", "y", "2 - 1/y", "2"),
        ("Lambda(sqrt(u), u)", "y", "-1/y", "0"),
    ],
    "squeeze": [
        (of("convergent", "sin(y)**2/y**2; y; oo"), "-1/y", "1/y", "0"),
        (of("convergent", "1; y; oo"), "-1/y", "1/y", "0"),
    ],
    "oscillation": [
        (of("convergent", "(-1)**floor(y); y; oo"), "2*floor(y)", "1", "2*floor(y) + 1", "-1"),
        (of("convergent", "1/y; y; oo"), "y", "0", "1", "1"),
    ],
    "differentiation": [
        (substitute(parse("Derivative(Derivative(x**x, x), x)"), {var("x"): num(2)}),),
        (substitute(parse("Derivative(abs(x), x)"), {var("x"): num(0)}),),
        (substitute(parse("Derivative(sqrt(x), x)"), {var("x"): num(0)}),),
        ("Derivative(x**n, x)",),
        ("Derivative(Integral(floor(t), (t, 0, x)), x)",),
        ("Derivative(Integral(x*t, (t, 0, x)), x)",),
        ("Derivative(Sum(i, (i, 1, floor(x))), x)",),
    ],
    "difference_quotient": [(of("differentiable", "x**2; x; 1"),), (of("summable", "1; t; 1"),)],
    "linearity": [
        ("Sum(3/2**t - 1/3**t, (t, 1, oo))", "3", HALVES, "-1", "Sum(1/3**k, (k, 1, oo))"),
        ("Sum(1/t - 1/t, (t, 1, oo))", "1", HARMONIC, "-1", HARMONIC),
        ("Sum(t/2**t, (t, 1, oo))", "t", HALVES),
        ("Integral(x, (x, 0, 1))", "1", LINE),
        ("Integral(floor(x), (x, 0, 2))", "1", LINE),
    ],
    "total_sign": [
        (f"{LINE} > 0",),
        ("Integral(x**2 + 1, (x, 1, 0)) >= 0",),
        ("Integral(1, (x, 1, 1)) > 0",),
        (f"{HARMONIC} > 0",),
    ],
    "domination": [
        ("Sum(sin(t)/2**t, (t, 1, oo))", HALVES),
        ("Sum(-1/t, (t, 1, oo))", SQUARES),
        ("Integral(min(x, f(x)**2), (x, 0, 2))", LINE),
    ],
    "integral_test": [
        ("Sum(1/t**2, (t, 2, oo))", "1", "-1"),
        ("Sum(t, (t, 1, 5))", "1", "-1"),
        ("Sum(1/t**2, (t, 1, 5))", "1", "-1"),
        ("Sum(1/t**2, (t, 5, 1))", "0", "-1"),
    ],
    "almost_everywhere": [
        (of("almost_all", "x != 0; x; -1; 1"), "0"),
        (of("almost_all", "x > 0; x; -1; 1"), "0"),
        (of("almost_all", "x > 0; x; -1; 1"), "x"),
    ],
    "fails_on_an_interval": [
        (of("almost_all", "x > 0; x; -1; 1"), "-1/2", "-1/4"),
        (of("almost_all", "x != 0; x; -1; 1"), "0", "0"),
        (of("almost_all", "x > 0; x; 0; 1"), "-1/2", "-1/4"),
    ],
    "telescoping": [
        ("Sum(1/(t*(t + 1)), (t, 1, oo))", "1/t", "0"),
        ("Sum(2**t, (t, 0, oo))", "-2**t", "0"),
    ],
    "split_series": [(SQUARES, "3"), (HALVES, "-1"), (HALVES, "3/2")],
    "shift": [
        ("Sum(2/(t + 1)**2, (t, 0, oo))", "2", SQUARES),
        ("Sum(1/t**2, (t, 2, oo))", "1", SQUARES),
    ],
    "in_pairs": [("Sum((-1)**t/t, (t, 1, oo))",), ("Sum(1/2**t, (t, 1/2, oo))",)],
    "even_zeta": [("t", "6"), ("t", "3"), ("t", "0")],
    "exponential_series": [("t", "-3/2"), ("t", "t")],
    "cosh_series": [("t", "2"), ("t", "t")],
    "logarithmic_series": [("t", "1/3"), ("t", "1"), ("t", "-2")],
    "integrability": [
        ("Integral(log(x)/(1 + x**2), (x, 0, oo))", ends(), "1"),
        (POLE, ends(-1, 1), "1"),
        ("Integral(1/x, (x, 0, 1))", ends(1), "1"),
        ("Integral(1/x, (x, 0, 1))", ends(0, 1), "1"),
        ("Integral(sin(x)/x, (x, 1, oo))", ends(1), "1"),
    ],
    "divergence": [
        (POLE, "0", "1", "1"),
        ("Integral(1/x, (x, 1, 2))", "0", "1", "1"),
        ("Integral(1/sqrt(x), (x, 0, 1))", "0", "1", "1"),
        ("Integral(1/x - 1/x, (x, 0, 1))", "0", "1", "2"),
        ("Integral(sin(1/x)/x, (x, 1, oo))", OO, "-1", "2"),
    ],
    "antiderivative": [
        (DECAY, "-exp(-x)", ends(0), "-1", "0"),
        (POLE, "-1/x", ends(-1, 1), "1", "-1"),
        (LINE, "x**2", ends(0, 2), "0", "4"),
        (DECAY, "-exp(-x)", ends(0), "-1", "1"),
    ],
    "substitution": [
        ("Integral(log(x)**2, (x, 0, 1))", "Integral(exp(-u), (u, 0, oo))", ends(0), "-1"),
        (LINE, "Integral(u, (u, 0, 1))", ends(0, 1), "1"),
        ("Integral(x, (x, 1, 4))", "Integral(u**2, (u, -1, 2))", ends(-1, 2), "1"),
    ],
    "split_integral": [(DECAY, "2"), ("Integral(1/x, (x, -1, 1))", "0"), (LINE, "3")],
    "reversal": [("Integral(x, (x, 2, 0))",), ("Integral(1/x, (x, 1, 0))",)],
    "empty_range": [("Integral(1/x, (x, 2, 2))",), (LINE,)],
    "gamma_integral": [("x", "1/2", "3", "2"), ("x", "-1", "1", "1"), ("x", "1", "-1", "1")],
    "beta_integral": [("x", "1/2", "5/2"), ("x", "-1", "1"), ("x", "1", "-3/2"), ("x", "x", "1")],
    "layer_cake": [
        ("Integral(2*t*P[3/2 > t], (t, 1, 2))", "3/2 > t", "t**2", "3/2", "9/4"),
        (TAILS, "X > t", "t", "X", "X"),
        ("Integral(P[X < t], (t, 0, oo))", "X < t", "t", "max(X, 0)", "max(X, 0)"),
        ("Integral(-P[X > t], (t, 0, oo))", "X > t", "-t", "max(X, 0)", "-max(X, 0)"),
        ("Sum(P[X > t], (t, 0, oo))", "X > t", "t", "max(X, 0)", "max(X, 0)"),
    ],
    "mean_of_series": [(HALVES,), ("Sum(X[t] - X[t + 1], (t, 1, oo))",)],
    "union_bound": [
        ("Sum(P[t < 3], (t, 1, oo))", "2 < 1"),
        ("Sum(P[t < 0], (t, 1, oo))", "X > 0"),
        ("Sum(P[t > 0], (t, 1, oo))", "1 < 2"),
    ],
    "quadrature": [
        ("Integral(sqrt(log(3/x)), (x, 0, 1))", "6"),
        ("Integral(1/x, (x, -1, 1))", "3"),
        ("Integral(sqrt(x), (x, -1, 1))", "3"),
        (HARMONIC, "3"),
    ],
}


def terms(arguments):
    read = (parse(a, functions=["f"]) if isinstance(a, str) else a for a in arguments)
    return [mark_random(term, ["X"]) for term in read]


def number(term):
    """By mpmath alone."""
    if term is OO:
        return mpmath.inf
    if term.is_real or term.op == "indicator":
        return mpmath.mpmathify(sympy.N(term.to_sympy(), 30))
    if term.op == "expect":
        return number(term.args[0])
    if not term.bound:
        return number(term.with_args(num(Fraction(str(number(a)))) for a in term.args))
    x, *limits = term.args[1:]
    if term.op == "limit" and term.args[0].op == "sum":
        return number(body_at(term, num(80)))
    if term.op == "derivative" and not term.args[0].is_real:
        return mpmath.mpmathify(sympy.N(term.to_sympy().doit(), 30))
    places = [number(limit) for limit in limits]
    body = term.args[0].to_sympy().replace(sympy.Function("E"), lambda value: value)
    function = sympy.lambdify(sympy.Symbol(x.value), body, "mpmath")
    if term.op == "integral":
        return mpmath.quad(function, [places[0], *[1.5] * (places == [1, 2]), places[1]])
    if term.op == "limit":
        return function(
            mpmath.mpf(10) ** 12 if limits[0] is OO else places[0] + mpmath.mpf(10) ** -12
        )
    return mpmath.nsum(function, [*places, mpmath.inf][:2])


def relations(formula):
    """Those that it states, given that all its totals converge."""
    for part in conjuncts(formula):
        if part.op == "implies":
            yield from relations(part.args[1])
        elif part.op in RELATIONS and not part.free:
            yield part


def test_every_law_has_its_cases():
    assert CASES.keys() == LAWS.keys()


@pytest.mark.parametrize("name", CASES)
def test_a_law_applies_replays_and_agrees_with_mpmath(name):
    theorem = law(prover_for((), Budget(30)), name, *terms(CASES[name][0]))
    assert replay(derivation_of(theorem), theorem.goal).goal == theorem.goal
    with mpmath.workdps(26):
        for relation in relations(theorem.goal.claim):
            if not any(part.op == "floor" for part in relation.walk()) or name == "partial_sums":
                gap = number(relation.args[0]) - number(relation.args[1])
                signs = {"eq": abs(gap) < 1e-9, "ge": gap >= 0, "gt": gap > 0, "le": gap <= 0}
                assert signs.get(relation.op, gap != 0), relation


@pytest.mark.parametrize(
    ("name", "arguments"), [(name, a) for name, cases in CASES.items() for a in cases[1:]], ids=str
)
def test_a_law_is_guarded(name, arguments):
    budget = Budget(30)
    assert law(prover_for((), budget), name, *terms(arguments)) is None
    assert budget.left > 15


def test_an_expansion_takes_nothing_to_hold_of_its_own_variable():
    formula = of("convergent", "exp(y*c); y; oo")
    with pytest.raises(Refusal):
        instance_of("expansion", [formula, num(1), parse("y == 0"), parse("y*c == 0")])


def test_two_spellings_of_one_error_do_not_cancel():
    formula = of("convergent", "sin(y)*y**cos(a - a) + cos(y)*y; y; oo")
    with pytest.raises(Refusal, match="does not reach"):
        instance_of("expansion", [formula, num(2)])


@pytest.mark.parametrize(
    ("count", "place"), [("floor(y)", "y"), ("2*ceil(y/2) + k", "y"), ("y + 1", "floor(y)")]
)
def test_a_rounded_count_leaves_the_variable_of_a_limit_real(count, place):
    limit = parse(f"Limit(cos(2*pi*y) + 1/factorial({count}), y, oo)")
    needed = Term("convergent", [body_at(limit, parse(place)), var("y"), OO])
    assert needed in needs_of(limit)


def test_a_closed_form_is_put_in_only_where_it_is_proved():
    series, wide, narrow = parse("Sum(g**t, (t, 0, oo))"), (parse("g > 0"),), (parse("0 < g < 1"),)
    forms = {series: parse("1/(1 - g)")}
    verdict = decide(equalities(forms, narrow), Budget(60))
    assert with_forms(2 * series, forms, narrow, verdict) is 2 * forms[series]
    for others, conditions in ((forms, wide), ({series: parse("1/g")}, narrow)):
        with pytest.raises(Refusal):
            with_forms(series, others, conditions, verdict)
