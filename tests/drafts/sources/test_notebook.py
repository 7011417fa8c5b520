import json

import pytest

import symbounds as sb
from tests.drafts.sources.samples import check

CELLS = [
    ("markdown", "# Título\n$\\newcommand{\\two}{2}$\n```\nleft open"),
    ("code", "print('$$ 3 < 2 $$')"),
    ("markdown", "We have\r\n$$ 1\n  < \\two $$\n"),
    ("raw", "$$ 3 < 2 $$"),
    ("markdown", ""),
    ("code", "%%latex\n\\begin{align} 3 &< \\two \\end{align}"),
]


@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize("is_split", [True, False])
def test_a_step_has_its_line_in_the_file_and_in_its_cell(here, indent, is_split):
    outputs = [{"text": ["$$ 3 < 2 $$"], "source": ["$$ 3 < 2 $$"]}]
    cells = [
        {"cell_type": kind, "outputs": outputs, "source": s.splitlines(True) if is_split else s}
        for kind, s in CELLS
    ]
    (here / "a.ipynb").write_text(text := json.dumps({"cells": cells}, indent=indent))
    report, lines = check("a.ipynb"), text.split("\n")
    true, false, _ = report.steps
    assert (true.status, true.cell, true.cell_line, true.source) == ("proved", 3, 3, r"< \two $$")
    assert (false.status, false.cell, false.cell_line) == ("refuted", 6, 2)
    assert r"  < \\two" in lines[true.line - 1] and "align" in lines[false.line - 1]
    assert [("```" in lines[w.line - 1], w.may_hide_steps) for w in report.warnings] == [
        (True, True)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"cells": [\n<<<<<<< HEAD', "a.ipynb:3: the notebook is not valid JSON"),
        ("[]", "no cells"),
        ("[" * 100_000, "too deep"),
        ('{"worksheets": []}', "older than 4"),
        ('{"cells": [7]}', "cell 1"),
        ('{"cells": [{"cell_type": "markdown", "source": [1]}]}', "cell 1"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_notebook_gets_its_cause(here, text, message):
    (here / "a.ipynb").write_text(text)
    with pytest.raises(sb.InputError, match=message):
        check("a.ipynb")
