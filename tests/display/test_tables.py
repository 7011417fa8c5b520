import csv
import shutil
import subprocess

import pytest

import symbounds as sb

VC = "2*sqrt(2*(d*log(2*e*n/d) + log(2/delta))/n)"


@pytest.fixture(scope="module")
def table():
    columns = {"VC & co_": VC, "<b>": "exp(-n)"}
    grid = {"n": [10, 100, "1e6"], "delta": [0.05]}
    return sb.table(columns, grid, {"d": 40}, assume="d <= 2*n", kind="risk")


def test_bounds_are_rounded_up():
    def cell(**options):
        return sb.table("1/n", {"n": [3, 4]}, digits=2, **options).rows

    assert cell() == [["3", "0.34"], ["4", "0.25"]]
    assert cell(rounding="down") == cell(rounding="nearest") == [["3", "0.33"], ["4", "0.25"]]


def test_text_marks_invalid_and_uninformative_cells(table):
    lines = table.text().splitlines()
    assert lines[2].split() == ["10", "0.05", "(a)", "-", "(a)", "-"]
    assert lines[3].split() == ["100", "0.05", "(b)", "2.941", "3.721e-44"]
    assert lines[-3:-1] == ["At d = 40. Values are rounded up to 4 digits.", "(a) Needs d <= 2*n."]
    assert lines[-1].startswith("(b) Above 1")


def test_csv_keeps_notes_out_of_the_cells(table):
    head, invalid, large, plain = csv.reader(table.csv().splitlines())
    assert head == ["n", "delta", "VC & co_", "<b>", "notes"]
    assert invalid[2] == "" and "Needs d <= 2*n" in invalid[4]
    assert large[2] == "2.941" and "Above 1" in large[4]
    assert plain[2:] == ["0.06175", "3.297e-434295", ""]


def test_labels_stay_text(table):
    assert r"VC \& co\_" in table.latex() and "<b>" not in table._repr_html_()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(table, tmp_path):
    start = r"\documentclass{article}\usepackage{amsmath,amssymb,booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{start}\n{table.latex()}\n\\end{{document}}\n")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_a_condition_gives_sample_sizes():
    rows = sb.table("1/n + 0.1 <= eps", {"eps": [0.2, 0.05]}).rows
    assert rows == [["0.2", "10"], ["0.05", None]]


@pytest.mark.parametrize(
    ("over", "message"),
    [({"m": [1]}, "no column depends on m"), ({"n": []}, "cells"), ([1], "dict of lists")],
)
def test_refusals(over, message):
    with pytest.raises(sb.InputError, match=message):
        sb.table("1/n", over)
