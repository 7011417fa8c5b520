import json
import shlex

import pytest

from symbounds.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        status = main(shlex.split(line))
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in line else out + err

    return run


def test_value(run):
    assert run("value 'log(x, 2)/n' --at 'x=max(8, 1),n=4' --digits 3") == (0, "0.750\n")
    assert run("value 1/n --at n=3 --digits 2 --explain") == (0, "  1/n\n= 1/3\n= 0.33\n")
    status, answer = run("value 2*n --at n=1 --digits 1 --kind risk --json")
    assert (status, answer["value"], answer["uninformative"]) == (0, "2", True)


def test_sample_size(run):
    line = "sample-size '2*exp(-2*n*t**2) <= delta' --timeout 200 --json --at delta=1e-9"
    status, answer = run(f"{line} t=0.01")
    assert (status, answer["size"], answer["closed_form"]) == (0, 107083, "log(2/delta)/(2*t**2)")
    status, answer = run(f"{line} n=107083 --solve-for t --digits 4")
    assert (status, answer["value"], answer["side"]) == (0, "0.01000", "above")
    assert run("sample-size 'n <= 5' --timeout 200")[0] == 1
    assert run("sample-size '(-1)**n > 0' --timeout 200")[0] == 3


def test_minimize(run):
    line = "minimize 'x + 4/x' --for x -a 'x > 0' --timeout 200 --chosen 1"
    status, text = run(f"{line} --within 1.3")
    assert status == 0 and "x = 2\nminimum = 4\nproved" in text and "a factor 1.25" in text
    status, answer = run(f"{line} --within 1.2 --json")
    assert (status, answer["argmin"], answer["within"]["status"]) == (1, {"x": "2"}, "refuted")


def test_blocks(run):
    status, answer = run("blocks '1/mu + beta_a' --size 200 --mixing 1/a --timeout 200 --json")
    assert (status, answer["argmin"]) == (0, {"a": "10", "mu": "10"})


def test_best_constant(run):
    status, answer = run("best-constant 'p*(1 - p) <= C' --timeout 200 --json")
    assert (status, answer["holds_at"], answer["closed_form"]) == (0, "1/4", "1/4")


def test_table(run):
    assert run("table 1/n --over n=3,4 --format csv --digits 2") == (
        0,
        "n,1/n,notes\n3,0.34,\n4,0.25,\n",
    )


@pytest.mark.parametrize(
    "kind",
    [
        "bound 1/n 'sqrt(d/n)' --at d=3 --over 1 1e3",
        "objective 'x + 2/x' --for x -a 'x > 0' --chosen 1",
        "slack '1 + x <= exp(x)' --at x=1",
        "sample-sizes '1/n <= eps' '1/mu + beta_a <= eps' --mixing 1/a --over 0.2 0.5",
        "dependence --at n=20 t=0.2",
    ],
)
def test_plots(run, tmp_path, kind):
    assert run(f"plot {kind} -o p.svg") == (0, "wrote p.svg\n")
    written = (tmp_path / "p.svg").read_bytes()
    assert run(f"plot {kind} -o p.svg")[0] == 2 and (tmp_path / "p.svg").read_bytes() == written


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("value x --at x", "NAME=VALUE"),
        ("value x --at x=1 x=2", "twice"),
        ("value x --at x=1 -a 'x > 1'", "the condition x > 1 fails at x = 1"),
        ("minimize x**2 --for x --within 2", "--chosen"),
        ("plot bound 1/n -o p.txt", ".pdf, .svg or .png"),
        ("plot bound 1/n -o missing/p.svg", "cannot write"),
    ],
)
def test_bad_input(run, line, message):
    status, text = run(line)
    assert status == 2 and message in text


def test_a_threshold_that_holds_below(run):
    line = "sample-size 'a*x <= 1' --solve-for x -a 'a > 0' --timeout 200"
    status, text = run(line)
    assert status == 0 and text.startswith("x <= 1/a\n") and "allowed x below this" in text
    _, answer = run(f"{line} --at a=4 --json")
    assert answer["side"] == "below" and "allowed x below this" in answer["reason"]
    assert run(f"{line} --for n")[0] == 2
