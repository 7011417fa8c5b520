import pytest

import symbounds as sb
from symbounds.display.magic import read_cell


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


def test_in_ipython(tmp_path, monkeypatch):
    from IPython.core.error import UsageError
    from IPython.core.interactiveshell import InteractiveShell

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell()
    shell.run_line_magic("load_ext", "symbounds")
    cell = "assume: x > 0\ntimeout: 60\n\\log(1 + x) &\\le x \\\\\n&\\le x^2"
    checked = shell.run_cell_magic("check", "", cell)
    assert [step.status for step in checked.steps] == ["proved", "refuted"]
    assert "refuted" in checked._repr_html_()
    with pytest.raises(UsageError, match="direction"):
        shell.run_cell_magic("check", "", "a <= b >= c")
