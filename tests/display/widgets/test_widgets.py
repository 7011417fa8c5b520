import io
import re
import sys

import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageChops

import symbounds as sb
from symbounds.display.widgets.stops import round_values
from symbounds.search import worker

VC = "2*sqrt(2*(d*log(2*e*n/d) + log(2/delta))/n)"


def words(panel):
    """What the live widget shows under its controls."""
    view = panel.widget.children[-1]
    return view.value if hasattr(view, "value") else view.outputs[0]["data"]["text/html"]


def picture(panel):
    return Image.open(io.BytesIO(panel.widget.children[-2].value)).convert("RGB")


def statuses(panel):
    return re.findall(r'<b class="s (\w+)">', words(panel))


@pytest.fixture(scope="module")
def slip():
    return sb.Chain("log(1 + x)", assume="x > 0").le("x", why="Tangent.").le("x**2").le("2*x**2")


@pytest.fixture(scope="module")
def variances():
    result = sb.Result(
        "variances",
        "Var[X + Y] == Var[X] + Var[Y]",
        random="X, Y",
        hypotheses={"independent": "independent(X, Y)", "spare": "X >= 0"},
    )
    result.chain("Var[X + Y]").eq("Var[X] + Var[Y]")
    return result


def test_a_proof_opens_at_its_broken_step_and_the_buttons_stop_at_the_ends(slip):
    panel = sb.explore.proof(slip.check(timeout=60))
    back, forward, _ = panel.widget.children[0].children
    assert statuses(panel) == ["proved", "refuted"]
    for button, count in [(forward, 3), (forward, 3), (back, 2), (back, 1), (back, 1)]:
        button.click()
        assert f"Step {count} of 3" in words(panel) and len(statuses(panel)) == count
    assert "<details open><summary>Tangent." in words(panel)


def test_a_result_keeps_its_status_and_statement_at_each_step(variances):
    panel = sb.explore.proof(variances, step=1)
    assert statuses(panel) == ["proved", "proved"] and "independent" in words(panel)


def test_a_step_comes_with_the_abbreviations_that_it_uses():
    result = sb.Result("r", "x < x + 3", define={"u": "x + 1", "w": "u + 1"})
    result.chain("x").lt("u").lt("w").lt("x + 3")
    panel = sb.explore.proof(result)
    assert "u = x + 1" in words(panel) and "w = u + 1" not in words(panel)
    panel.controls["step"].label = "2"
    assert "w = u + 1" in words(panel)


def test_only_a_hypothesis_that_is_needed_breaks_the_step(variances):
    panel = sb.explore.hypotheses(variances, without="spare", timeout=60)
    assert statuses(panel) == ["proved"]
    panel.controls["independent"].value = False
    assert statuses(panel) == ["refuted", "refuted"]
    assert "A counterexample to the statement" in words(panel)
    assert "<b>variances without independence and spare</b>" in words(panel)
    panel.controls["independent"].value = True
    assert statuses(panel) == ["proved"]


def test_a_setting_is_kept_unless_its_worker_was_killed(variances, monkeypatch):
    def killed(function, tasks, seconds, jobs, on_end, on_report):
        for position in range(len(tasks)):
            on_end(position, worker.Stopped("It was killed."))

    panel = sb.explore.hypotheses(variances, timeout=60)
    for is_killed, status in [(True, "unknown"), (False, "proved"), (True, "proved")]:
        with monkeypatch.context() as patch:
            if is_killed:
                patch.setattr(worker, "run_all", killed)
            panel.controls["spare"].value = False
        assert set(statuses(panel)) == {status}
        panel.controls["spare"].value = True


def test_sliders_move_the_curve_and_give_the_certified_value():
    at = {"n": 1000, "d": 4, "delta": "0.05"}
    panel = sb.explore.bound(
        VC, "n", (10, 1e6), at, sliders={"d": [1, 100], "delta": (1e-9, 0.5)}, assume="d <= 2*n"
    )
    before = picture(panel)
    assert f"<b>{sb.evaluate(VC, at, digits=6)}</b>" in words(panel)
    panel.controls["d"].label = "100"
    assert f"<b>{sb.evaluate(VC, at | {'d': 100}, digits=6)}</b>" in words(panel)
    assert ImageChops.difference(before, picture(panel)).getbbox()
    panel.controls["n"].index = 0
    assert "not valid: the condition d &lt;= 2*n fails" in words(panel)
    panel.controls["n"].label, panel.controls["d"].label = "1000", "4"
    assert ImageChops.difference(before, picture(panel)).getbbox() is None


def test_a_formula_in_at_follows_the_sliders():
    at = {"b": "a**(-r)", "a": 2, "r": 1}
    panel = sb.explore.bound("8*b", "a", (1, 10), at, sliders={"r": range(1, 4)})
    panel.controls["r"].label = "3"
    assert "<b>1.00000</b>" in words(panel)


def test_a_whole_variable_gets_whole_stops_and_a_narrow_range_enough_digits():
    panel = sb.explore.bound("n*x", "n", (1, 5), sliders={"x": (1000, 1001)}, assume="integer(n)")
    assert [label for label, _ in panel.controls["n"].options] == list("12345")
    assert len(panel.controls["x"].options) > 5


def test_a_refuted_bound_names_its_repair_and_labels_stay_text():
    panel = sb.explore.bound({"<i>": "lauer.thm1"}, "eps", (0.1, 2), {"V": 2})
    assert "&lt;i&gt; (lauer.thm1 is refuted as stated; use lauer.thm1.repaired)" in words(panel)


def test_dependence_shows_the_exact_tail_and_which_bound_fails():
    panel = sb.explore.dependence(n=20, t="0.3", theta=0)
    assert "fails" not in words(panel)
    panel.controls["theta"].label = "0.5"
    chain = sb.markov([["3/4", "1/4"], ["1/4", "3/4"]])
    exact = sb.Model(Z=chain).value("P[Sum(Z[i], (i, 1, 20)) >= 16]")
    assert f"exact tail: <b>{sb.evaluate(exact, digits=6)}</b>" in words(panel)
    failing = [row for row in words(panel).split("<br>") if "fails" in row]
    assert len(failing) == 1 and "is refuted as stated; use markov.mcdiarmid" in failing[0]


def test_no_bound_for_independent_data_passes_for_one_on_markov_data():
    bounds = ["lauer.thm1", "mcdiarmid", "markov.mcdiarmid"]
    ax = sb.plot.dependence(n=10, bounds=bounds, strengths=[0], ax=Figure().subplots())
    legend = [entry.get_text() for entry in ax.get_legend().get_texts()][1:]
    readout = words(sb.explore.dependence(n=10, bounds=bounds)).split("<br>")[2:]
    for rows in (legend, readout):
        assert ["for independent data only" in row for row in rows] == [False, True, False]
        assert "use markov.mcdiarmid" in rows[0]


@pytest.mark.parametrize(
    ("ends", "named"),
    [
        ((1.1, 100), [1.1, 2, 5, 9, 100]),
        ((1e-12, 0.5), [1e-9, 0.01, 0.05, 0.1]),
        ((0, 2), [0.3, 0.6, 0.9]),
        ((-4, 4), [-0.5, 0, 1]),
        ((100, 1e7), [1000, 50_000, 1e6]),
        ((1e-300, 1e300), [1e-100, 1]),
    ],
)
def test_a_slider_stops_at_round_numbers(ends, named):
    values = round_values(*ends, whole=False)
    assert {*named} <= {*values} and 20 <= len(values) <= 103


def test_the_switches_follow_a_proof_that_has_changed():
    result = sb.Result("r", "x <= x + 1", hypotheses={"spare": "x > 0"})
    panel = sb.explore.hypotheses(result, without="spare", timeout=60)
    result.have("x <= x - 1")
    panel.controls["spare"].value = True
    panel.controls["spare"].value = False
    assert statuses(panel) == ["unknown", "refuted"]


def test_it_is_shown_as_a_widget_with_a_still_picture_behind_it():
    from IPython.core.formatters import DisplayFormatter

    data, _ = DisplayFormatter().format(sb.explore.bound("1/n"))
    assert "application/vnd.jupyter.widget-view+json" in data
    assert "data:image/png;base64," in data["text/html"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: sb.explore.proof(3), "takes a chain or a result"),
        (lambda: sb.explore.proof(sb.Chain("1").le("2"), step="9"), "the steps are 1"),
        (lambda: sb.explore.hypotheses(sb.Chain("1")), "takes a result or an id"),
        (lambda: sb.explore.hypotheses(sb.Result("r", "1 < 2")), "no named hypothesis"),
        (lambda: sb.explore.hypotheses("hoeffding", without="iid"), "there are independent"),
        (lambda: sb.explore.bound("d/n"), "no value is given for d"),
        (lambda: sb.explore.bound("1/n", sliders={"d": (1, 2)}), "no bound depends on d"),
        (lambda: sb.explore.bound("d/n", sliders={"d": 3}), "needs a range"),
        (lambda: sb.explore.bound("d/n", sliders={"d": (2, 1)}), "must rise"),
        (lambda: sb.explore.bound("d/n", sliders=["d"]), "must map names to ranges"),
        (lambda: sb.explore.bound("1/n", assume="n < 0"), "no bound is valid"),
        (lambda: sb.explore.dependence(n=5000), "from 2 to 400"),
        (lambda: sb.explore.dependence(theta=1), "from 0 to below 1"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(sb.InputError, match=cause):
        make()


@pytest.mark.parametrize("name", ["proof", "hypotheses", "bound", "dependence"])
def test_without_ipywidgets_the_error_says_what_to_install(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(ImportError, match="'notebook' extra"):
        getattr(sb.explore, name)("hoeffding")


def test_a_step_and_an_aside_show_typeset(slip):
    assert 'class="s refuted"' in slip.check(timeout=60).steps[1]._repr_html_()
    result = sb.Result("r", "1 < 2")
    result.misprint("x**2 > 0", "x**2 >= 0", why="Not strict.")
    page = result.check().asides[0]._repr_html_()
    assert re.findall(r'class="s (\w+)"', page) == ["refuted", "proved"] and "x^2" in page


def test_a_chain_taken_out_of_a_result_says_whose_hypotheses_it_needs(variances, slip):
    part, said = variances.check().chains[0], "From the proof of variances, under its hypotheses"
    assert said in part._repr_html_() and said in sb.latex(part)
    for whole in (variances, slip):
        assert "From the proof" not in whole._repr_html_() + sb.latex(whole)


def test_a_chain_that_stands_alone_shows_its_abbreviations():
    chain = sb.Chain("x", define={"u": "x + 1"}).lt("u")
    assert "Write $u = x + 1$." in chain._repr_html_() and "Define $u = x + 1$." in sb.latex(chain)


def test_a_minimum_in_closed_form_is_typeset_with_its_status():
    page = sb.minimize("x**2 - 2*eps*x", "x")._repr_html_()
    assert r"x = \varepsilon" in page and "proved" in page
