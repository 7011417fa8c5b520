import math
from fractions import Fraction

import pytest
from matplotlib.figure import Figure

import symbounds as sb
from symbounds.display.plots import canvas
from symbounds.display.plots.markov import exact_tail
from symbounds.numerics.subject import resolve

VC = "2*sqrt(2*(d*log(2*e*n/d) + log(2/delta))/n)"


@pytest.fixture
def ax():
    return Figure().add_subplot()


def labels(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_bounds_with_the_invalid_range(ax):
    bounds, at = [VC, "1/sqrt(n)", "0.1"], {"d": 40, "delta": 0.05}
    assert sb.plot.bound(bounds, "n", (2, 1e6), at, assume="d <= 2*n", kind="risk", ax=ax) is ax
    xs, ys = ax.lines[0].get_data()
    assert [math.isnan(y) for y in ys] == [x < 20 for x in xs]
    assert ys[-1] == pytest.approx(float(sb.evaluate(VC, at | {"n": xs[-1]})))
    assert len({line.get_linestyle() for line in ax.lines[:3]}) == 3  # distinct in grey
    assert any(r"needs $d \leq 2n$" in label for label in labels(ax))
    assert (ax.get_xscale(), ax.get_yscale(), ax.get_xlabel()) == ("log", "log", "$n$")


def test_objective_from_a_symbolic_minimum(ax):
    found = sb.minimize("x + a/x", "x", ["x > 0", "a > 0"], timeout=200)
    sb.plot.objective(found, chosen=1, at={"a": 4}, ax=ax)
    assert [tuple(line.get_xydata()[0]) for line in ax.lines[1:]] == [(2, 4), (1, 5)]
    assert "1.25 times the minimum" in labels(ax)[-1]
    with pytest.raises(sb.InputError, match="no value is given for a"):
        sb.plot.objective(found, ax=ax)


def test_slack_of_each_step(ax):
    sb.plot.slack("log(1 + x) <= x <= 2*x - x <= x**2", {"x": 0.5}, assume="x > 0", ax=ax)
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([0.5 - math.log(1.5), 0, -0.25])
    notes = [text.get_text() for text in ax.texts]
    assert notes[2] == "no slack" and notes[3].startswith("FAILS by 0.25")
    assert ax.get_yticklabels()[-1].get_text().endswith("(refuted)")


def test_slack_against_a_variable(ax):
    sb.plot.slack("1 + x <= exp(x)", variable="x", over=(-1, 1), ax=ax)
    assert ax.lines[0].get_ydata()[-1] == pytest.approx(math.e - 2)


def test_the_exact_tail():
    binomial = Fraction(sum(math.comb(10, k) for k in range(7, 11)), 2**10)
    assert exact_tail(10, Fraction(1, 5), Fraction(0)) == binomial
    assert exact_tail(3, Fraction(1, 2), Fraction(1, 2)) == Fraction(9, 32)


def test_only_the_bound_for_independent_data_fails(ax):
    sb.plot.dependence(60, "0.2", strengths=[0, 0.1, 0.5, 0.9], ax=ax)
    exact, independent, crosses, contraction, blocks = (line.get_xydata() for line in ax.lines)
    assert list(crosses[:, 0]) == list(exact[exact[:, 1] > independent[:, 1], 0]) == [0.5, 0.9]
    assert all(contraction[:, 1] >= exact[:, 1]) and all(blocks[:, 1] >= exact[:, 1])


def test_sample_sizes(ax):
    conditions = {"iid": "exp(-n*eps) <= 0.1", "mixing": "exp(-mu*eps) + mu*beta_a <= 0.1"}
    sb.plot.sample_sizes(conditions, over=(0.1, 0.5), mixing="0.5**a", points=2, ax=ax)
    assert list(ax.lines[0].get_ydata()) == [24, 5]
    pairs = [(a, mu) for a in range(1, 60) for mu in range(1, 200)]
    least = min(2 * a * mu for a, mu in pairs if math.exp(-mu / 10) + mu / 2**a <= 0.1)
    assert least <= ax.lines[1].get_ydata()[0] <= 1.02 * least


def test_labels_that_mathtext_cannot_take_stay_text(ax, tmp_path):
    sb.plot.bound({r"$\nosuch{$ cost": "n", "_hidden": "n + 1"}, "n", (1, 2), ax=ax)
    assert len(labels(ax)) == 2
    sb.plot.save(ax, tmp_path / "a.png")
    assert "$" not in canvas.typeset(sb.parse("If(x > 0, 1, 2)")).replace(r"\$", "")


@pytest.mark.parametrize(
    ("ending", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")]
)
def test_saving_never_overwrites_unasked(ax, tmp_path, ending, start):
    sb.plot.bound("1/n", ax=ax)
    file = tmp_path / f"plot.{ending}"
    file.write_text("mine")
    with pytest.raises(sb.InputError, match="exists"):
        sb.plot.save(ax, file)
    assert file.read_text() == "mine"
    sb.plot.save(ax, file, overwrite=True)
    assert file.read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("1/x", "x"), "give the range of x"),
        (("1/n", "n", (5, 1)), "must rise"),
        (("1/n", "n", [1]), "two ends"),
        (("d/n",), "no value is given for d"),
        (([],), "empty"),
    ],
)
def test_refusals(ax, arguments, message):
    with pytest.raises(sb.InputError, match=message):
        sb.plot.bound(*arguments, ax=ax)


def test_a_tail_that_underflows_keeps_the_logarithmic_axis(ax):
    sb.plot.bound(["exp(-n/50)", "25/n"], "n", ax=ax)
    assert ax.get_yscale() == "log" and 1e-20 < ax.get_ylim()[0] < 25e-7


def test_an_objective_names_the_condition_that_cuts_it_off(ax):
    sb.plot.objective(sb.minimize("x + 1/x", "x", "0 < x <= 2", timeout=200), ax=ax)
    assert r"not allowed: needs $x \leq 2$" in labels(ax)


def test_a_result_is_named_by_its_title():
    assert canvas.name_of(None, resolve("hoeffding")) == "Hoeffding's inequality (lauer.thm2)"
