"""Numbers from catalogue ids and from results."""

import json
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import symbounds as sb
from symbounds import catalog
from symbounds.cli import main

CORPUS = Path(__file__).parents[1] / "benchmarks" / "corpus" / "values.jsonl"
CASES = {c["id"]: c for c in map(json.loads, CORPUS.read_text(encoding="utf-8").splitlines())}
# The result that each value comes from, with values for the names that the corpus leaves out.
SOURCES = {
    "thm3.1": ("lauer.thm3", {}),
    "thm4.1": ("lauer.thm4", {}),
    "thm8.printed.1": ("lauer.thm8", {}),
    "thm8.bracketed.1": ("lauer.thm8.repaired", {}),
    "thm8.n_mu5.1": ("lauer.thm8.size", {}),
    "thm9.bound.1": ("lauer.thm9", {}),
    "thm9.n_printed.1": ("lauer.thm9.size", {}),
    "mr.complete.1": ("mr.complete_bound", {"Lhat": 0}),
}
CAUTION = "lauer.thm1 is refuted as stated; use lauer.thm1.repaired"
AT = {"eps": "0.1", "V": "1/n"}


@pytest.mark.filterwarnings("ignore::symbounds.BoundWarning")
@pytest.mark.parametrize("case", SOURCES)
def test_corpus_values_from_ids(case):
    id, more = SOURCES[case]
    assert str(sb.evaluate(id, CASES[case]["at"] | more, 40)) == CASES[case]["value"]


def test_corpus_minimiser_and_size_from_ids():
    case = CASES["alamo.mu_star.1"]
    found = sb.minimize("lemma.inversion", "mu", at=case["at"], timeout=200)
    assert (found.status, str(sb.evaluate(found.argmin, digits=40))) == ("proved", case["value"])
    assert sb.sample_size("lauer.thm8.repaired", at=case["at"], timeout=200) == 491
    assert sb.sample_size("lauer.thm8.size", at=case["at"], timeout=200) == 519


def test_every_bound_in_the_catalogue_asks_for_its_values():
    for id in catalog.ids():
        if catalog.get(id).statement.bound is not None:
            with pytest.raises(sb.InputError, match="no value is given"):
                sb.evaluate(id)


def test_a_hypothesis_is_named():
    with pytest.raises(sb.InputError, match=r"the condition mu > 1 of lemma\.inversion fails"):
        sb.evaluate("lemma.inversion", {"eps": 0.1, "delta": 0.1, "d": 1, "mu": 0.5})


def test_the_vc_bound_needs_enough_points():
    with pytest.raises(sb.InputError, match=r"d <= 2\*n of lauer\.thm3\.repaired fails"):
        sb.evaluate("lauer.thm3.repaired", {"n": 1, "d": 100, "delta": 0.05})
    with pytest.warns(sb.BoundWarning, match="says nothing"):
        assert sb.evaluate("lauer.thm3.repaired", {"n": 50, "d": 100, "delta": 0.05}).uninformative


def test_ids_that_give_no_number():
    with pytest.raises(sb.InputError, match=r"did you mean lauer\.thm1"):
        sb.evaluate("lauer.thn1")
    with pytest.raises(sb.InputError, match="has no bound"):
        sb.evaluate("hoeffding-lemma")


def test_a_refuted_result_warns_in_every_number():
    with pytest.warns(sb.BoundWarning, match=CAUTION) as caught:
        value = sb.evaluate("lauer.thm1", AT | {"n": 100})
        size = sb.sample_size("lauer.thm1", at=AT | {"delta": 0.05}, timeout=200)
        turn = sb.solve_for("lauer.thm1 <= 0.05", "eps", {"V": 1}, timeout=200)
        least = sb.minimize("lauer.thm1", "eps", "eps <= 1", {"V": 1}, timeout=200)
        best = sb.best_constant("lauer.thm1 <= C", "C", at={"V": 2, "eps": 1}, timeout=200)
        sb.curve("lauer.thm1", "n", [1], AT)
    assert len(caught) == 6 and size == 150
    assert (value.status, value.repair) == (size.status, size.repair)
    assert (value.status, value.repair) == ("refuted", "lauer.thm1.repaired")
    texts = [repr(value), value.explain(), size.explain(), repr(turn), repr(least), repr(best)]
    assert all(CAUTION in text for text in texts)


def test_a_refuted_result_is_marked_in_tables_and_plots():
    table = sb.table({"mine": "lauer.thm1"}, {"n": [100]}, AT)
    assert all(
        CAUTION in t for t in (table.text(), table.csv(), table.latex(), table._repr_html_())
    )
    plots = [
        lambda ax: sb.plot.bound({"mine": "lauer.thm1"}, "n", (1, 9), AT, ax=ax),
        lambda ax: sb.plot.dependence(10, strengths=[0], ax=ax),
        lambda ax: sb.plot.sample_sizes("lauer.thm1", at={"V": "1/n"}, target=0.1, points=2, ax=ax),
    ]
    for_chains = CAUTION.replace("lauer.thm1.repaired", "markov.mcdiarmid")
    for draw, caution in zip(plots, (CAUTION, for_chains, CAUTION), strict=True):
        assert any(caution in t.get_text() for t in draw(Figure().add_subplot()).get_legend().texts)


def test_a_refuted_result_on_the_command_line(capsys):
    assert main(["value", "lauer.thm1", "--at", "eps=1", "V=1"]) == 1
    assert CAUTION in capsys.readouterr().out
    assert main(["value", "mcdiarmid", "--at", "eps=1", "V=1", "--json"]) == 0
    about = json.loads(capsys.readouterr().out)["result"]
    assert about == {"id": "lauer.thm1.repaired", "status": "proved", "repair": None}


@pytest.mark.filterwarnings("error::symbounds.BoundWarning")
def test_a_users_result_is_checked():
    def result(claim):
        mine = sb.Result("mine", claim, hypotheses=["x > 0"])
        mine.bound("2*x", kind="value")
        return mine

    true = result("x <= 2*x")
    true.conclude()
    assert sb.evaluate(true, {"x": 2}) == 4
    with pytest.raises(sb.BoundWarning, match="mine is refuted"):
        sb.evaluate(result("1 <= 2*x"), {"x": 2})


def test_slack_of_a_results_chain():
    at = {"n": 600, "d": 1, "eps": 0.1, "delta": 0.05, "mu": 5}
    ax = sb.plot.slack("lemma.inversion", at, ax=Figure().add_subplot())
    tail = float(sb.evaluate(CASES["alamo.spurious_small_n"]["formula"], at))
    assert sum(bar.get_width() for bar in ax.patches) == pytest.approx(0.05 - tail)
    with pytest.raises(sb.InputError, match="the condition n >="):
        sb.plot.slack("lemma.inversion", at | {"n": 500}, ax=ax)


def test_slack_with_a_model_and_a_choice():
    chain = sb.Chain("P[S >= 1]", random="S", assume=["b > 0"]).le("exp(-b)*E[exp(b*S)]")
    model = sb.Model(S=sb.variable({0: "1/2", 1: "1/2"}))
    ax = sb.plot.slack(chain.choose(b="log(2)"), model=model, ax=Figure().add_subplot())
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([0.25, 0])
    with pytest.raises(sb.InputError, match="without a model"):
        sb.plot.slack(chain, {"b": 1}, ax=ax)


def test_blocks_that_are_not_whole_are_told(capsys):
    at = CASES["mr.complete.1"]["at"] | {"Lhat": 0}
    assert sb.evaluate("mr.complete_bound", at).remarks == []  # a = 100 and mu = 500,000
    with pytest.warns(sb.BoundWarning, match="whole numbers.*Here mu = 2811706.6"):
        assert "whole numbers" in repr(sb.evaluate("mr.complete_bound", at | {"m": "1e9"}))
    values = [f"{name}={value}" for name, value in (at | {"m": "1e9"}).items()]
    main(["value", "mr.complete_bound", "--json", "--at", *values])
    assert "whole numbers" in json.loads(capsys.readouterr().out)["remarks"][0]
    del at["m"]
    with pytest.warns(sb.BoundWarning, match="whole numbers"):
        sb.curve("mr.complete_bound", "m", [1e9], at)
    table = sb.table("mr.complete_bound", {"m": ["1e8", "1e9"]}, at)
    assert ["not whole here" in row for row in table.csv().splitlines()] == [False, False, True]


def test_a_result_of_ones_own_with_a_whole_number_hidden():
    halves = sb.Result("my.halves", "1/k <= 3/n", hypotheses=["n == 2*k", "k >= 1"], integers="k")
    halves.bound("3/n", kind="value")
    for result in (halves, halves.check(timeout=200)):
        assert sb.evaluate(result, {"n": 4}).remarks == []
        with pytest.warns(sb.BoundWarning, match="k = n/2 is a whole number"):
            sb.evaluate(result, {"n": 5})
