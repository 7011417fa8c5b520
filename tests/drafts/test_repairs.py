"""A repair is offered where it is proved, stands alone, and fits the links around it."""

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.drafts.findings.slips import Neighbours, mend
from symbounds.drafts.judging.rounding import to_its_digits
from symbounds.kernel.certified import exact
from symbounds.search.refute.trials import try_out
from symbounds.search.refute.trials.revisit import truth_at
from symbounds.syntax.inputs import read_problem


def problem(claim, assume=(), random=(), vectors=()):
    return read_problem(claim, assume, (), random, (), vectors)[0]


def mended(claim, before=None, after=None, **setting):
    failing = problem(claim, **setting)
    links = Neighbours(*(link and problem(link, **setting) for link in (before, after)))
    return mend(try_out(failing, Budget(20)).failure, failing.claim, links, Budget(20))


POSITIVE = {"assume": ["a > 0", "b > 0"]}
SUM = "Sum(a[k] - a[k + 1], (k, 1, n))"


@pytest.mark.parametrize(
    ("claim", "setting", "kind", "repair"),
    [
        ("Var[c*X] == c*Var[X]", {"random": "X"}, "a square", "Var[c*X] == c**2*Var[X]"),
        (
            "log(a) - log(b) == log(b/a)",
            POSITIVE,
            "an inverted ratio",
            "log(a) - log(b) == log(a/b)",
        ),
        ("a*(1/b + 1) == b/a + a", POSITIVE, "an inverted ratio", "a*(1/b + 1) == a/b + a"),
        (
            f"{SUM} == a[1] - a[n]",
            {"assume": ["n >= 1"]},
            "off by one",
            f"{SUM} == a[1] - a[n + 1]",
        ),
        ("a**b/a == a**b", POSITIVE, "off by one", "a**b/a == a**(b - 1)"),
        ("a*a**b == a**(b + 2)", POSITIVE, None, None),  # a square on the left would do as well
        ("(a + b)**2 == a**2 + b**2", POSITIVE, None, None),
        (
            "1/(1 + exp(a)) == exp(-a)/(exp(a) + 1)",
            {},
            "a sign",
            "1/(1 + exp(a)) == exp(-a)/(exp(-a) + 1)",
        ),
        ("a*(b + 1) == a*b + c", {}, "a wrong letter", "a*(b + 1) == a*b + a"),
        ("1 <= 2*exp(-a**2)", {}, None, None),  # true with the other sign, but never sharp
        ("2*a*b < a**2 + b**2", {}, "strictness", "2*a*b <= a**2 + b**2"),
        ("a*b + (1 - a)*b < b", {}, "strictness", "a*b + (1 - a)*b == b"),
        (
            "1 + 2*a + a**2 == 1 + 2*a",
            {},
            "an inequality written as an equation",
            "1 + 2*a + a**2 >= 1 + 2*a",
        ),
        ("P[X >= c] == 1 - P[X <= c]", {"random": "X"}, "the event", "P[X >= c] == 1 - P[X < c]"),
        (
            "dot(x, x + y) == norm(x) + dot(x, y)",
            {"vectors": "x y"},
            "a square",
            "dot(x, x + y) == norm(x)**2 + dot(x, y)",
        ),
    ],
)
def test_the_kinds_of_repair(claim, setting, kind, repair):
    found = mended(claim, **setting).repair
    assert (found and found.kind, found and str(found.term)) == (kind, repair)


def test_a_dropped_term_alone_does_not_show_a_slip():
    assert not mended("1 + 2*a + a**2 == 1 + 2*a").is_slip


def test_a_repair_must_not_break_the_next_link():
    wrong = "(a + b)**2 == a**2 + a*b + b**2"
    assert mended(wrong, after="a**2 + a*b + b**2 == a*(a + b) + b**2")[:2] == (True, None)
    found = mended(wrong, after="a**2 + a*b + b**2 == a*(a + 2*b) + b**2").repair
    assert str(found.term) == "(a + b)**2 == a**2 + 2*a*b + b**2"


def test_the_link_before_says_which_side_is_wrong():
    step = "(a + b)**2 == a**2 - 2*a*b + b**2"
    assert str(mended(step, before="(b + a)**2 == (a + b)**2").repair.term.args[0]) == "(a + b)**2"
    assert str(mended(step, before="(b - a)**2 == (a + b)**2").repair.term.args[0]) != "(a + b)**2"


def test_the_direction_must_be_that_of_the_chain():
    assert mended("exp(a) <= 1 + a").repair.kind == "the direction"
    assert mended("exp(a) <= 1 + a", after="1 + a <= 2 + a").repair is None


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("log(2) == 0.693", True),
        ("0.69 == log(2)", True),
        ("2/3 == 0.66", True),
        ("log(2) == 0.690", False),
        ("log(2) == 0.639", False),
        ("1/2 == 0.6", False),
        ("exp(-10) == 4.54*10**-5", True),
        ("exp(-10) == 4.54e-5", True),
        ("exp(-10) == 4.45e-5", False),
        ("100*0.693 == 69.31", True),
        ("sqrt(2*log(2/0.05)) == 2.716", True),
        ("sqrt(2*log(2/0.05)) == 2.761", False),
    ],
)
def test_a_decimal_is_compared_to_its_digits(claim, holds):
    assert exact.truth(to_its_digits(sb.parse(claim))) is holds


@pytest.mark.parametrize("claim", ["log(2) <= 0.693", "log(2) == 7/10", "0.5*x == 0.5*y"])
def test_only_an_equation_with_a_decimal_of_its_own_is_rounded(claim):
    assert to_its_digits(sb.parse(claim)) is None


def test_a_draft_is_judged_by_its_digits_and_its_chains(tmp_path):
    displays = [
        r"\ln 2 = 0.693",
        r"\ln 2 = 0.639",
        r"\frac{1}{8} = 0.125",
        r"x \ln 4 = 1.386 x",
        r"(a+b)^2 = a^2 + ab + b^2 = a(a + b) + b^2",
    ]
    (tmp_path / "a.tex").write_text("\n\n".join(rf"\[ {text} \]" for text in displays))
    near, far, equal, scaled, carried, _ = sb.check_draft(tmp_path / "a.tex", timeout=60).steps
    for step in (near, scaled):
        assert (step.status, step.slip, step.witness) == ("unknown", None, None)
        assert "holds to the digits shown" in step.reason
    assert (far.status, equal.status) == ("refuted", "proved")
    assert carried.slip
    assert carried.repair is None


def test_a_witness_says_nothing_of_a_gradient_that_it_does_not_have():
    def read(claim):
        return read_problem(claim, (), (), (), "f", "x y")[0]

    failure = try_out(read("f(x) <= f(y)"), Budget(20)).failure
    truth = truth_at(failure, Budget(20))
    assert truth(read("f(x) <= f(y)").claim) is False
    assert truth(read("dot(grad(f, x), y) <= f(x)").claim) is None
