"""Closed forms for normal values agree with quadrature, and are refused where they do not apply."""

import mpmath
import pytest

import symbounds as sb
from symbounds.kernel.binding import body_at, mark_random, substitute
from symbounds.kernel.certified import exact, witness
from symbounds.kernel.certified.gaussian import GaussianCase
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.gaussian import Integrator
from symbounds.kernel.probability.laws import instance_of
from symbounds.kernel.probability.meaning import meaning
from symbounds.kernel.terms import all_of, random_var, var
from symbounds.syntax.inputs import make_problem

Z, W = random_var("Z"), random_var("W")


def term(text):
    return mark_random(sb.parse(text), "XYZW")


def number(closed):
    return float(sb.evaluate(str(closed), digits=15))


@pytest.mark.parametrize(
    ("body", "function"),
    [
        ("X**5 - X**2", lambda x: x**5 - x**2),
        ("X**2*exp(X/2 - X**2/3)", lambda x: x**2 * mpmath.exp(x / 2 - x**2 / 3)),
        ("exp(X**2/20)", lambda x: mpmath.exp(x**2 / 20)),
        ("abs(X - 2)**3", lambda x: abs(x - 2) ** 3),
        ("exp(-abs(X))*X", lambda x: mpmath.exp(-abs(x)) * x),
        ("min(max(X, -1), 2)**2", lambda x: min(max(x, -1), 2) ** 2),
        (
            "Indicator(abs(X) > 1)*X**2*exp(-X**2)",
            lambda x: (abs(x) > 1) * x**2 * mpmath.exp(-x * x),
        ),
        ("Indicator(2 < X < -1) + Indicator(X != 0)", lambda x: 1),
        ("If(-2*X >= 2, X, exp(X))", lambda x: x if x <= -1 else mpmath.exp(x)),
    ],
)
def test_a_mean_of_one_value_agrees_with_quadrature(body, function):
    arguments = [term(f"E[{body}]"), term("normal(X, 1/2, 3)")]
    (_, *conditions), conclusion = instance_of("normal_mean", arguments)
    assert exact.truth(all_of(conditions))
    cuts = [-40, -10, -1, 0, 1, 2, 10, 40]
    expected = mpmath.quad(lambda x: function(x) * mpmath.npdf(x, 0.5, 3**0.5), cuts)
    assert number(conclusion.args[1]) == pytest.approx(float(expected), rel=1e-9)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("max(x, y)", "1/sqrt(pi)"),
        ("max(x, y)**2", "1"),
        ("x*Indicator(x + 2*y > 1)", "exp(-1/10)/sqrt(10*pi)"),
        ("exp(x)*Indicator(x - y < 0)", "exp(1/2)*Phi(-1/sqrt(2))"),
        ("Indicator(abs(x + y) < 1)", "2*Phi(1/sqrt(2)) - 1"),
        ("Indicator(max(x, y) <= 1)", "Phi(1)**2"),
        ("(x + y)**4", "12"),
    ],
)
def test_a_mean_of_two_values(body, expected):
    integrator = Integrator([var("x"), var("y")], sb.parse(body))
    assert number(integrator.mean(sb.parse(body))) == pytest.approx(number(expected), rel=1e-12)
    assert exact.truth(all_of(integrator.conditions))


def test_the_greatest_of_three_values():
    sources, body = list(map(var, "xyz")), sb.parse("max(1 - 2*x, 1 - 2*y, 1 - 2*z)")
    assert number(Integrator(sources, body).mean(body)) == pytest.approx(number("1 + 3/sqrt(pi)"))
    with pytest.raises(Refusal):
        Integrator(sources, body).mean(sb.parse("max(x, y, 2*z)"))


@pytest.mark.parametrize(
    ("body", "variance"),
    [
        ("exp(X**2/2)", "1"),
        ("Indicator(X >= 0)", "0"),
        ("Indicator(X == 0)", "0"),
        ("Indicator(c*X > 1)", "1"),
    ],
)
def test_a_premise_fails_where_the_closed_form_would_be_wrong(body, variance):
    arguments = [term(f"E[{body}]"), term(f"normal(X, 0, {variance})")]
    _, *conditions = instance_of("normal_mean", arguments).premises
    assert exact.truth(substitute(all_of(conditions), {var("c"): term("-1")})) is False


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *(
            ("normal_mean", f"E[{body}] ; normal(X, 0, 1)")
            for body in (
                "1/X",
                "exp(X**3)",
                "exp(exp(X))",
                "X*Y",
                "X | Y",
                "Indicator(X**2 > 1)",
                "E[X | Y]",
            )
        ),
        ("normal_mean", "E[X] ; subgaussian(X, 1)"),
        ("normal_mean", "E[X] ; normal(X, Y, 1)"),
        ("normal_variance", "subgaussian(X, 1)"),
        ("subgaussian_moments", "bernoulli(X, 1)"),
        ("subgaussian_moments", "subgaussian(X, Y)"),
    ],
)
def test_a_law_refuses(name, arguments):
    with pytest.raises(Refusal):
        instance_of(name, list(map(term, arguments.split(" ; "))))


def generating_function(law, rate):
    """Its value by the definition of the law."""
    return number(body_at(meaning(term(law)).args[0], term(rate)).args[1])


def test_the_definition_of_a_normal_law_agrees_with_quadrature():
    area = mpmath.quad(lambda x: mpmath.exp(x / 3) * mpmath.npdf(x, -1, 2), [-40, 0, 40])
    assert generating_function("normal(X, -1, 4)", "1/3") == pytest.approx(float(area))


@pytest.mark.parametrize("variance", ["-1/2", "0", "3"])
def test_a_variance_has_the_sign_that_the_definition_forces(variance):
    law = f"normal(X, 0, {variance})"
    premises, conclusion = instance_of("normal_variance", [term(law)])
    assert premises == [term(law)]
    # By the Cauchy-Schwarz inequality E[exp(X)]*E[exp(-X)] >= 1.
    is_possible = generating_function(law, "1") * generating_function(law, "-1") >= 1
    assert exact.truth(conclusion) is is_possible


def test_a_mean_inside_is_a_constant():
    closed = instance_of("normal_mean", [term("E[X*E[X**2]]"), term("normal(X, 2, 1)")]).conclusion
    assert number(str(closed.args[1]).replace("E[X**2]", "5")) == 10


def case(claim, assume, **values):
    problem = make_problem(claim, assume, random="X Y")
    return GaussianCase(problem, {term(k): term(v) for k, v in values.items()}, [Z, W])


@pytest.mark.parametrize(
    ("fact", "y", "holds"),
    [
        ("independent(X, Y)", "W", True),
        ("independent(X, Y)", "Z - W", True),
        ("independent(X + Y, X)", "Z - W", False),
        ("same_law(X, Y)", "sqrt(2)*Z", True),
        ("same_law(X, Y)", "Z", False),
        ("normal(X - Y, -1, 1)", "Z + 1", True),
        ("subgaussian(Y, 4)", "Z + 1", False),
        ("subgaussian(X + Y, 4)", "Z", False),
        ("subgaussian(X + Y, 6)", "Z", True),
        ("X <= Y", "Z", False),
    ],
)
def test_a_fact_is_worked_out(fact, y, holds):
    x = "Z" if y == "W" else "Z + W"
    assert exact.truth(all_of(case("E[X] < E[Y]", [fact], X=x, Y=y).problem.assumptions)) is holds


@pytest.mark.parametrize(
    ("claim", "values"),
    [
        ("independent(X, Y)", {"X": "Z", "Y": "abs(Z)"}),
        ("normal(X, 0, 1)", {"X": "Z*W"}),
        ("independent(X)", {"X": "Lambda(Z[i] + Z[i + 1], i)"}),
        ("independent(X)", {"X": "Lambda(Z, i)"}),
        ("E[X[j]*X[k]] == 0", {"X": "Lambda(Z[i], i)"}),
        ("E[Sum(X[i], (i, 1, n))**2] == n", {"X": "Lambda(Z[i], i)"}),
        ("E[X | Y] == 0", {"X": "Z", "Y": "Z"}),
        ("E[X] == t", {"X": "Z", "t": "W"}),
    ],
)
def test_a_case_is_refused(claim, values):
    with pytest.raises(Refusal):
        case(claim, [], **values)


def test_no_source_is_left_in_the_range_of_a_condition():
    claim = "ForAll(P[X >= i] < 1, (i, 1, floor(E[X**2]) + n))"
    left = case(claim, [], X="c*Z").problem
    assert Z not in all_of([left.claim, *left.assumptions]).free


def test_a_case_lifts_only_its_own_counterexamples():
    own = case("E[X**2] <= 1/2", [], X="Z")
    with pytest.raises(Refusal):
        own.lifted(witness.counterexample(make_problem("1 < 0"), {}))
