import pytest

import symbounds as sb
from symbounds.display.magic import chain_of, read_cell, strangers


def steps(text, first_line=""):
    return [(str(step), why) for step, why in read_cell(first_line, text).steps]


@pytest.mark.parametrize(
    "text",
    [
        "a <= b + c < d",
        "a\n  <= b + c\n  < d",
        "a <= b\n  + c\n\n  < d\n",
        "a ≤ b +\n c <\n d",
        "# a remark\na <= (b\n + c) < d",
        r"a \le b + c < d",
        "\\begin{align*}\na &\\le b \\\\ % a remark\n&\\quad + c \\\\\n&< d.\n\\end{align*}",
        "\\newcommand{\\plus}[2]{#1 + #2}\n\\[ a \\leq \\plus{b}{c} < d \\]",
    ],
)
def test_ways_to_write_one_chain(text):
    assert steps(text) == [("a <= b + c", ""), ("b + c < d", "")]


def test_remarks_become_reasons():
    assert steps("a <= b  # first, by $x$\n = c # second") == [
        ("a <= b", "first, by $x$"),
        ("b == c", "second"),
    ]


def test_settings():
    text = "assume: g(x) > max(a, b), n >= 1\nfunction: g\ninteger: n, m\ntimeout: 2.5\nx <= g(x)"
    cell = read_cell("random: X", text + "\n% symbounds assume: $0 < \\delta < 1$, $x \\ne 0$")
    assert [*map(str, cell.assume)] == ["g(x) > max(a, b)", "n >= 1", "0 < delta < 1", "x != 0"]
    assert (cell.integers, cell.random, cell.timeout) == (["n", "m"], ["X"], 2.5)


@pytest.mark.parametrize(
    ("beside", "why"),
    [
        (r"&& \text{by concavity of $\log x$}", r"by concavity of $\log x$"),
        (r"\quad \text{since } b > 0", "since $b>0$"),
        (r", \qquad \text{(Markov's inequality)}", "Markov's inequality"),
        (r"\quad (\text{by Jensen})", "by Jensen"),
        (r"&& \text{Jensen}", "Jensen"),
        (r"\quad \text{by } \eqref{eq:a}", r"by \eqref{eq:a}"),
        (r"\quad (1)", ""),
    ],
)
def test_words_beside_a_row_become_its_reason(beside, why):
    found = read_cell("", rf"a &= b \le c {beside} \\ &\overset{{\text{{AM-GM}}}}{{<}} d.").steps
    assert [reason for _, reason in found] == ["", why, "AM-GM"]
    assert isinstance(found[1][1], sb.TeX) == bool({*"$\\"} & {*why})


@pytest.mark.parametrize(
    "assumed",
    [
        "$a>0, b>0$",
        "$a, b > 0$",
        "a, b > 0",
        "$a > 0$ and $b > 0$.",
        r"\(a > 0,\quad b > 0\)",
        r"a > 0,\ b > 0",
    ],
)
def test_ways_to_list_assumptions(assumed):
    assert [*map(str, read_cell("", f"assume: {assumed}\n0 < a*b").assume)] == ["a > 0", "b > 0"]


@pytest.mark.parametrize(
    ("assumed", "chain"),
    [
        (r"$\|x\| \le 1$, $y \ne 0$", r"\langle x, y\rangle \le \|x\|\|y\| \le \|y\|"),
        (r"$x, y \in \mathbb{R}^d$", r"2 x^\top y \le x^\top x + y^\top y"),
        (r"$A \in \mathbb{R}^{d \times d}$", "trace(A) = trace(transpose(A))"),
        (r"$x_i \ge 0$, $n \ge 1$", r"0 \le \sum_{i=1}^n x_i"),
        ("$0 < q < 1$", r"\sum_{k=1}^\infty q^k = \frac{q}{1-q}"),
        (
            "smooth(f, L), $L > 0$\nfunction: f",
            r"f(y) \le f(x) + \langle \nabla f(x), y - x\rangle + \frac{L}{2}\|y-x\|^2",
        ),
    ],
)
def test_the_settings_and_the_chain_mean_the_same_by_a_name(assumed, chain):
    cell = read_cell("", f"assume: {assumed}\n{chain}")
    assert (strangers(cell), chain_of(cell).check(timeout=60).status) == ([], "proved")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no chain"),
        ("x + 1", "no relation"),
        ("a <= 2\nb <= c", "line 3: start it with a relation"),
        ("a <= b\n<= c +", "line 3"),
        ("assume: x\nx <= 1", "line 2: the assumption is not a relation"),
        ("timeout: soon\nx <= 1", "line 2: the timeout"),
        ("a != b", "linked by"),
        ("a < b or a > c", "linked by"),
        ("a < b and c < d", "does not start where"),
        (r"a \le 1/2n", "ambiguous"),
    ],
)
def test_bad_cells(text, message):
    with pytest.raises(sb.InputError, match=message):
        read_cell("", text)


def test_in_ipython(tmp_path, monkeypatch, capsys):
    from IPython.core.error import UsageError
    from IPython.core.interactiveshell import InteractiveShell

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell()
    shell.run_line_magic("load_ext", "symbounds")
    cell = "assume: x > 0\ntimeout: 60\n\\log(1 + x) &\\le x \\\\\n&\\le x^2"
    checked = shell.run_cell_magic("check", "", cell)
    assert [step.status for step in checked.steps] == ["proved", "refuted"]
    assert "refuted" in checked._repr_html_()
    assert capsys.readouterr().err == ""
    shell.run_cell_magic("check", "kept", "assume: eps > 0\nepsilon <= epsilon + 1  # add one")
    assert "eps, which is not in the chain. Did you mean epsilon?" in capsys.readouterr().err
    assert "add one" in sb.latex(shell.user_ns["kept"].le("epsilon + 2"))
    with pytest.raises(UsageError, match="only a name"):
        shell.run_cell_magic("check", "two names", "a <= a")
    with pytest.raises(UsageError, match="direction"):
        shell.run_cell_magic("check", "", "a <= b >= c")


@pytest.mark.parametrize(
    ("beside", "assumed"),
    [
        (r"\quad \text{for } x > 0", ["x > 0"]),
        (r"&& \text{for all $0 < x < 1$}", ["0 < x", "x < 1"]),
        (r"\qquad \text{for } x, y > 0", ["x > 0", "y > 0"]),
        (r"\quad \forall x \in (0, 1]", ["0 < x", "x <= 1"]),
        (r"\quad \text{for all } x", []),
        (r"\quad \text{since } x > 0", []),
    ],
)
def test_a_condition_beside_a_row_is_assumed_and_a_reason_is_not(beside, assumed):
    cell = read_cell("", rf"\log(1 + x) &\le x {beside} \\ &\le 2x")
    assert [str(step) for step, _ in cell.steps] == ["log(1 + x) <= x", "x <= 2*x"]
    assert [*map(str, cell.assume)] == assumed


@pytest.mark.parametrize("words", [r"\text{for some } x > 0", r"\text{for large } x"])
def test_words_that_limit_a_row_are_refused(words):
    with pytest.raises(sb.InputError, match="limit what it says"):
        read_cell("", rf"x^2 \le e^x \quad {words}")


def test_a_bare_condition_does_not_swallow_the_next_row():
    with pytest.raises(sb.InputError, match="runs on into the next row"):
        read_cell("", r"1 - x^2 &\le 1 + x, \quad x > 0 \\ &\le 2")
