from dataclasses import replace

import pytest

import symbounds as sb
from symbounds.chain.records import Aside, CheckedChain, CheckedResult, Statement, Step
from symbounds.display import terminal, terminal_results
from symbounds.kernel.verdict import Status

MARKUP = "[bold]a[i][/bold] :smile: \x1b[31m"


@pytest.fixture
def out(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return terminal.console()


@pytest.fixture(scope="module")
def false_result():
    right, wrong = (sb.check(claim, timeout=60) for claim in ("2*x <= 2*x", "2*x != 1"))
    long = sb.parse(" + ".join(f"exp(a[{k}])" for k in range(20)) + " >= 0")
    steps = (
        Step("1.1", long, Status.PROVED, "signs", "", "Each term is positive.", right),
        Step("1.2", wrong.problem.claim, Status.REFUTED, "", wrong.reason, "", wrong),
    )
    statement = Statement(
        "paper.thm1",
        MARKUP,
        "A paper",
        wrong.problem.claim,
        hypotheses=(("positive", sb.parse("x > 0")),),
        definitions=((sb.parse("y"), sb.parse("2*x")),),
        repair="paper.thm1.repaired",
    )
    chain = CheckedChain(statement.claim, steps, Status.REFUTED)
    aside = Aside("A misprint.", right, wrong)
    return CheckedResult(statement, Status.REFUTED, "It fails.", (chain,), (wrong,), (aside,))


def test_a_refuted_result_says_where_it_breaks_and_what_repairs_it(out, capsys, false_result):
    terminal_results.write_checked(out, false_result, ["paper.thm2"])
    text = capsys.readouterr().out
    for expected in ("x = 1/2", "Inherited by: paper.thm2", "Repair: paper.thm1.repaired"):
        assert expected in text
    assert text.split("First broken step:")[1].split()[0] == "1.2."
    terminal_results.write_checked(out, false_result, with_steps=False)
    brief = capsys.readouterr().out
    assert "1.1" not in brief and "1.2  refuted   2*x != 1" in brief


def test_a_long_formula_breaks_before_its_relation(out, capsys):
    left, right = (
        "P[Sum(X[i] - E[X[i]], (i, 1, n)) >= t + s]",
        "exp(-2*(t + s)**2/Sum(c[i], (i, 1, n)))",
    )
    terminal.write(out, sb.parse(f"{left} <= {right}"), label="1 ")
    assert capsys.readouterr().out == f"1 {left}\n    <= {right}\n"


def test_the_full_page_is_plain_text_within_the_width(out, capsys, false_result):
    terminal_results.write_in_full(out, false_result, [false_result])
    text = capsys.readouterr().out
    assert text.isascii() and "\x1b" not in text and "[bold]a[i][/bold] :smile:" in text
    assert max(map(len, text.splitlines())) <= 80
    for expected in ("positive  x > 0", "y := 2*x", "Each term is positive.", "as printed: 2*x"):
        assert expected in text
    assert "paper.thm1.repaired" in text.split("Rests on")[1]


def test_the_table_points_to_the_repair(out, capsys, false_result):
    terminal_results.write_table(out, [false_result])
    text = capsys.readouterr().out
    assert text.splitlines()[1].split() == ["paper.thm1", "refuted", "2", "0", "see", ".repaired"]
    assert "1 result: 1 refuted." in text and "2 steps: 1 proved, 1 refuted." in text


def test_heirs_are_found_through_other_results():
    uses = {"a": [], "b": ["a"], "c": ["b"], "d": []}
    assert terminal_results.heirs_of("a", uses) == ["b", "c"]


def test_progress_goes_to_standard_error(capsys):
    with terminal.progress("checking", 2) as advance:
        advance("[first]")
        advance("second")
    assert capsys.readouterr() == ("", "[1/2] [first]\n[2/2] second\n")


def test_a_brief_table_counts_the_lemmas_that_hold(out, capsys, false_result):
    def lemma(id, status):
        return replace(
            false_result, statement=replace(false_result.statement, id=id), status=status
        )

    results = [lemma("lemma.good", Status.PROVED), lemma("lemma.bad", Status.UNKNOWN), false_result]
    terminal_results.write_table(out, results, is_brief=True)
    text = capsys.readouterr().out
    assert "lemma.good" not in text and "1 shared lemma: 1 proved." in text
    assert text.index("paper.thm1") < text.index("lemma.bad")
