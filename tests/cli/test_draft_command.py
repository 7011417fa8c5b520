import json
import os
from pathlib import Path

import pytest

from symbounds.cli import main

SLIP = "\\[ 0 < 1 \\]\n\\[ (a+b)^2 = a^2 + ab + b^2 \\]\n\\[ \\foo \\le 1 \\]"


@pytest.fixture(autouse=True)
def draft(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.tex").write_text("\\[ 0 < 1 \\]\\input{part.html}")
    Path("part.html").write_text("\\[ 1 < 2 \\]")


def check(*words):
    return main(["check", *words, "--jobs", "1", "--timeout", "60"])


def test_a_finding_comes_first_and_fails_the_job_on_request(capsys):
    Path("a.tex").write_text(SLIP)
    assert check("a.tex", "--allow-unknown") == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[:3] == ["Findings", "a.tex:2: finding", r"  | \[ (a+b)^2 = a^2 + ab + b^2 \]"]
    assert {"Witness:", "Repair:"} <= {line.split()[0] for line in lines if line}
    assert "3 steps: 1 proved, 0 refuted, 1 open, 1 unread." in lines
    assert check(".", "--allow-unknown", "--fail-on-findings", "--github") == 1
    assert capsys.readouterr().out.startswith("::error file=a.tex,line=2,")


def test_the_page_replaces_an_earlier_one_and_leaves_json_alone(capsys):
    Path("out.html").write_text("old")
    assert check("a.tex", "--html", "out.html", "--json", "--fail-on-findings") == 0
    assert len(json.loads(capsys.readouterr().out)["steps"]) == 2
    assert Path("out.html").read_text(encoding="utf-8").count("<details") >= 2
    assert sorted(os.listdir()) == ["a.tex", "out.html", "part.html"]


@pytest.mark.parametrize(
    "name",
    ["a.tex", "soft.html", "hard.html", "part.html", "refs.bib", "new.tex", "no/a.html", "."],
)
def test_the_page_never_costs_a_source_file(name):
    Path("refs.bib").write_text("@book{}")
    os.symlink("a.tex", "soft.html")
    os.link("a.tex", "hard.html")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert check("a.tex", "--html", name) == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "words", [["a.tex", "--github", "--json"], ["x < 1", "--all"], ["x < 1", "--html", "a.html"]]
)
def test_flags_that_do_not_go_together_are_refused(words):
    assert main(["check", *words]) == 2
