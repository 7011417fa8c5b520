import json
import pickle

import pytest

import symbounds as sb
from symbounds.display.authored import plain
from symbounds.display.html import text

WHY = r"by concavity of $\log$ \cite{book}"


@pytest.mark.parametrize(
    ("source", "read"),
    [
        (WHY, "by concavity of log [book]"),
        (r"Cauchy--Schwarz, \emph{twice}, in~\eqref{eq:a}", "Cauchy–Schwarz, twice, in (eq:a)"),
        (r"H\"older with \(p \ge \frac{1}{1 - q}\)", "Hölder with p ≥ 1/(1 - q)"),
        (r"$\sqrt{x_{i+1}}$ costs 5\% or \$2", "√(x_(i+1)) costs 5% or $2"),
        (r"\citet[Lemma 2]{book} on $\mine$", r"[book, Lemma 2] on \mine"),
    ],
)
def test_it_reads_as_text(source, read):
    assert plain(sb.TeX(source)) == read and plain(source) == source


@pytest.mark.parametrize(
    "source", ["$x", "{a", "a}{", "5% more", "#1", "a\\", "$\beta$", r"\(x", 3]
)
def test_what_would_break_the_passage_is_refused(source):
    with pytest.raises(sb.InputError, match="TeX"):
        sb.TeX(source)


def test_it_is_a_string_and_added_text_stays_text():
    why = sb.TeX(WHY)
    assert json.loads(json.dumps(why)) == WHY
    assert isinstance(pickle.loads(pickle.dumps(why)), sb.TeX)
    assert "5% " + sb.TeX("$x$") + " a_b" == r"5\% $x$ a\_b"
    assert plain(sb.TeX("$x$") + " <= a_b $") == "x ≤ a_b $"


@pytest.mark.parametrize(
    "source",
    [
        "<script>a</script> $<b>x</b>$",
        r"$\text{<script>a</script>}$",
        r"$\href{javascript:a}{x}$ \href{javascript:a}{x}",
        r"$\style{color:red}{x} \unknown{y}$ \$a\$ $\frac$",
    ],
)
def test_its_html_is_inert(source):
    page = text(sb.TeX(source))
    assert not any(part in page for part in ("<script", "<b>", "href=", "style="))
    assert not {*"$\\"} & {*page.replace("<span>$</span>", "").replace("<span>\\</span>", "")}


def test_a_reason_and_a_title_reach_each_display():
    chain = sb.Chain("log(1 + x)", assume="x > 0", title=sb.TeX(r"On $\beta$"))
    chain = chain.le("x", why=sb.TeX(WHY)).le("2*x", why="$x$ is 50%").check(timeout=60)
    source, page = sb.latex(chain), chain._repr_html_()
    assert WHY in source and r"On $\beta$" in source and r"is 50\%" in source
    assert r"\ensuremath{\$}x" in source
    assert "concavity of <math>" in page and "[book]" in page and "<mi>β</mi>" in page
