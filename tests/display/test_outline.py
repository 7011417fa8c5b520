"""The terminal, the notebook, the report and LaTeX say the same about a result."""

import io
import re
from dataclasses import replace
from html import unescape

import pytest
from rich.console import Console

import symbounds as sb
from symbounds.display import outline
from symbounds.display.mathml import mathml
from symbounds.display.report.page import page
from symbounds.display.terminal_results import write_checked, write_in_full

SOURCE = "A lemma of Zorn"
# As text, and as LaTeX.
HYPOTHESES = {"c >= 3": r"c \ge 3", "x > 7": "x > 7", "integer(n)": r"n \in \mathbb{Z}"}
PROVISO = {"E[U]": r"\mathbb{E}[U]"}


@pytest.fixture(scope="module")
def result():
    made = sb.Result(
        "mine", "0 <= c*n**2*x", hypotheses={"big": "c >= 3", "far": "x > 7"}, integers="n"
    )
    made.chain("0").le("c*n**2*x", by=sb.cite(SOURCE))
    made.conclude()
    return made


@pytest.fixture(scope="module")
def checked(result):
    return replace(result.check(timeout=60), provisos=(sb.parse("E[U]"),))


def terminal(write, checked):
    out = Console(file=io.StringIO(), width=200, markup=False)
    write(out, checked)
    return out.file.getvalue()


# Each gives its output, and how it sets a formula.
RENDERERS = {
    "show": lambda checked: (terminal(write_in_full, checked), lambda text, tex: text),
    "notebook": lambda checked: (unescape(checked._repr_html_()), lambda text, tex: f"${tex}$"),
    "report": lambda checked: (
        page(checked, {"mine": checked}),
        lambda text, tex: mathml(tex, False),
    ),
    "latex": lambda checked: (sb.latex(checked, style="listing"), lambda text, tex: f"${tex}$"),
}


def test_the_outline_has_the_integer_hypotheses(checked):
    found = outline.of_result(checked).hypotheses
    assert [name for name, _ in found] == ["big", "far", ""]
    assert [str(formula) for _, formulas in found for formula in formulas] == list(HYPOTHESES)


@pytest.mark.parametrize("name", RENDERERS)
def test_each_shows_the_hypotheses_provisos_and_citations(checked, name):
    shown, typeset = RENDERERS[name](checked)
    statement = re.split(r"\nProof\n|<b>Proof</b>|\\begin\{proof\}", shown)[0]
    for formula in HYPOTHESES.items():
        in_words = name == "report" and formula[0] == "integer(n)"
        assert (
            f"{typeset('n', 'n')} be an integer" if in_words else typeset(*formula)
        ) in statement
    assert typeset(*next(iter(PROVISO.items()))) in shown
    assert SOURCE in shown


@pytest.mark.parametrize("name", RENDERERS)
def test_none_shows_a_dropped_hypothesis(checked, name):
    shown, typeset = RENDERERS[name](replace(checked, chains=(), dropped=("far",)))
    assert typeset("c >= 3", r"c \ge 3") in shown and typeset("x > 7", "x > 7") not in shown


def test_the_listings_of_steps_show_what_is_cited(result, checked):
    steps = terminal(write_checked, checked)
    assert f"Cites: {SOURCE}" in steps and "Takes to be finite: E[U]" in steps
    assert f"Cites: {SOURCE}" in str(result)


@pytest.mark.parametrize("junk", ["no", 2, [], 0.5])
def test_explain_refuses_what_is_no_flag(junk):
    with pytest.raises(sb.InputError, match="full must be True or False"):
        sb.check("1 < 2", timeout=60).explain(full=junk)
