from dataclasses import replace
from html.parser import HTMLParser

import pytest

from symbounds.display.draft.github import annotations
from symbounds.display.draft.html import page
from symbounds.display.draft.terminal import write_report
from symbounds.display.draft.typeset import continuation, typeset
from symbounds.display.terminal import console
from symbounds.drafts.outcome import DraftReport, DraftStep, PassedOver, Reliance
from symbounds.kernel.verdict import Status
from symbounds.syntax.latex.read.source import DraftWarning

FACT = Reliance("a.tex", 2, "x > 0")
PROVED = DraftStep("a.tex", 5, "x >= 0", Status.PROVED, "Proved.", relies_on=(FACT,), latex="x > 0")
OPEN = DraftStep("a.tex", 7, "y >= 0", Status.UNKNOWN, "No rule.", latex=r"y \ge 0")
FINDING = replace(OPEN, line=9, slip="It fails.", repair="y <= 0", source=r"y &\ge 0 \\")


def shown(report, capsys, **options):
    out = console()
    out.width = 80
    write_report(out, report, **options)
    return capsys.readouterr().out.splitlines()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_a_long_paper_fits_on_two_screens_with_every_finding(capsys):
    steps = [replace(OPEN, line=k, wants=(f"% symbounds real: $x_{k % 9}$",)) for k in range(300)]
    steps += [replace(OPEN, wants=("% symbounds real: $x_8$",))] * 9
    steps += [replace(FINDING, line=1000 + k) for k in range(25)]
    warnings = tuple(DraftWarning("a.tex", k, "not closed", True) for k in range(40))
    lines = shown(DraftReport(tuple(steps), (), warnings), capsys)
    assert len(lines) <= 80
    assert sum(": finding" in line for line in lines) == 25
    wants = [line for line in lines if "% symbounds" in line]
    assert wants[0] == "    % symbounds real: $x_8$  (42 steps, from a.tex:8)" and len(wants) == 5


def test_comments_that_the_same_steps_want_become_one(capsys):
    wants = ("% symbounds assume: $a > 0$", "% symbounds real: $c$", "% symbounds assume: $b > 0$")
    assert shown(DraftReport((replace(OPEN, wants=wants),), ()), capsys)[-2:] == [
        "    % symbounds assume: $a > 0$, $b > 0$  (1 step, at a.tex:7)",
        "    % symbounds real: $c$  (1 step, at a.tex:7)",
    ]


def test_all_lists_each_step_with_what_it_relied_on(capsys):
    report = DraftReport((PROVED, replace(OPEN, tested=50)), ())
    assert "a.tex:5: proved" not in shown(report, capsys)
    lines = shown(report, capsys, everything=True)
    assert lines[1:4] == ["a.tex:5: proved", "    x >= 0", "    Relies on: x > 0 (line 2)"]
    assert "a.tex:7: tested" in lines and "1 held in tests, which is no proof" in lines[-1]


def test_a_draft_cannot_drive_the_terminal(capsys):
    lines = shown(DraftReport((replace(FINDING, file="\x1b[2J", source="\x1b[2J"),), ()), capsys)
    assert lines[1:3] == [r"\x1b[2J:9: finding", r"  | \x1b[2J"]


def test_annotations_are_escaped_and_placed_from_the_top(tmp_path, monkeypatch):
    (tmp_path / "paper").mkdir()
    monkeypatch.chdir(tmp_path / "paper")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    step = replace(FINDING, file="a,b:5%.tex", repair="5%\r\n::error::x")
    report = DraftReport((PROVED, step), ())
    finding, summary = annotations(report, False)
    assert finding == (
        "::warning file=paper/a%2Cb%3A5%25.tex,line=9,title=symbounds%3A finding::"
        "Read as: y >= 0%0AWhy: It fails.%0ARepair: 5%25%0D%0A::error::x"
    )
    assert summary.startswith("::notice title=symbounds::2 steps")
    assert next(annotations(report, True, "a.zip")).startswith("::error file=paper/a.zip,line=1,")


@pytest.mark.parametrize(
    "latex",
    [
        r"x < \text{<script>alert(1)</script>}", r"\text{&lt;img src=x&gt; &#x3C;img&#x3E;}",
        r"\href{javascript:alert(1)}{x} < 1", r"\style{position:fixed}{x}", r"\class{evil}{x}",
        r"\color{evil} x", r'\hspace{1" onclick="x}', r"\def\a{\a\a}\a", "{" * 2000, r"\frac{",
    ],
    ids=lambda latex: latex[:20],
)  # fmt: skip
def test_the_authors_text_stays_text(latex):
    bad = '"><img src=x onerror=alert(1)>$x$'
    fact, warning = Reliance(bad, 1, bad), DraftWarning(bad, 1, bad, True)
    step = DraftStep(bad, 1, bad, Status.UNKNOWN, bad, bad, relies_on=(fact,), repair=bad)
    step = replace(step, latex=latex, source=bad)
    steps = (step, replace(step, file="b", slip=None, wants=(bad,)))
    report = DraftReport(steps, (PassedOver(bad, 1, latex, bad),), (warning,))
    for html in (page(report, bad), report._repr_html_()):
        found = Page(html)
        assert bad in found.text and not found.tags & {"script", "img", "link"}
        for name, value in found.attributes:
            assert not name.startswith("on") and "evil" not in (value or "")
            assert name != "href" or value.startswith("#")
            assert name != "style" or value.startswith("flex:")


def test_each_step_is_typeset_and_coloured_with_its_reason():
    found = Page(page(DraftReport((PROVED, OPEN, FINDING), ()), "a.tex"))
    classes = [value for name, value in found.attributes if name == "class" and "step" in value]
    assert classes == ["step card is-finding", "step is-proved", "step is-open", "step is-finding"]
    assert "math" in found.tags and "y≥0No rule." in found.text


def test_a_chain_is_set_as_a_chain_and_breaks_outside_brackets():
    assert continuation(r"a \le P(b < c)", r"P(b < c) = d") == "= d"
    assert continuation(r"a \le b", r"b+1 \le c") is None
    assert typeset(r"a \le \frac{b = c}{2}+(d < e)").count("<wbr>") == 1


def test_brackets_fit_what_they_hold():
    assert typeset(r"(\frac{1}{2})+(a)").count('stretchy="true"') == 2
