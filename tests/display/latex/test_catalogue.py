"""The whole catalogue, from the command line to pdflatex."""

import re

import pytest

import symbounds as sb
from symbounds import catalog
from symbounds.cli import main
from symbounds.display.latex.documents import ARTICLE_WIDTH, document
from symbounds.display.report.figures import figures_of
from tests.display.latex.samples import compile_tex, needs_tex

pytestmark = pytest.mark.xdist_group("catalogue")  # one process checks it, for all these tests


@pytest.fixture(scope="module")
def results():
    return catalog.verify(catalog.ids())


@pytest.fixture(scope="module")
def passages(results):
    return [*map(sb.latex, results)]


@needs_tex
def test_passages_fit_a_plain_article(passages, tmp_path):
    compile_tex(tmp_path, document(passages, width=ARTICLE_WIDTH))


def test_passages_have_no_listing_and_no_raw_syntax(passages):
    text = "\n".join(passages)
    assert not re.findall(
        r"\\tag|\\item|(?m:^\S).*\\in \\mathbb\{Z\}|by [a-z]+\.[a-z]+|.{20}\*\*|\bZprime", text
    )
    labels = re.findall(r"\\label\{(.*?)\}", text)
    assert set(re.findall(r"\\eqref\{(.*?)\}", text)) <= set(labels)


def test_an_alias_names_its_result_and_another_word_a_symbol(results):
    assert sb.latex("hoeffding") == sb.latex(catalog.get("hoeffding"))
    assert sb.latex("rate") == r"\mathrm{rate}"


def test_no_false_result_passes_for_a_true_one(results, passages):
    for result, passage in zip(results, passages, strict=True):
        theorem = passage.partition(r"\end{theorem}")[0]
        assert ("False as stated" in theorem) == (result.status == "refuted")
        if result.status == "refuted":
            assert result.statement.repair.replace("_", r"\_") in theorem


@needs_tex
def test_the_latex_command(tmp_path, capsys):
    name = catalog.ids()[0]
    (tmp_path / "mine.tex").write_text(r"\newcommand{\rate}{\lambda}")
    options = ["--standalone", "--macro", r"beta=\rate", "--preamble", str(tmp_path / "mine.tex")]
    assert main(["latex", name, name, *options]) == 0
    source = capsys.readouterr().out
    assert source.count(r"\begin{theorem}") == 1 and r"\beta" not in source
    compile_tex(tmp_path, source)
    assert main(["latex", name]) == 0
    assert capsys.readouterr().out == sb.latex(name) + "\n"


@pytest.mark.parametrize(
    "words",
    [
        "latex no.such",
        "latex hoeffding --macro eps",
        "latex hoeffding --width 5",
        "latex hoeffding --standalone --preamble missing.tex",
        "report",
        "report -o out no.such",
        "report -o out --jobs 0",
    ],
)
def test_bad_usage(words, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(words.split()) == 2
    assert not capsys.readouterr().out and not [*tmp_path.iterdir()]


@pytest.fixture(scope="module")
def report(results, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    assert main(["report", "-o", str(folder)]) == 0
    return folder


def test_each_result_has_a_small_page_with_its_source_and_plot(results, report):
    index = (report / "index.html").read_text(encoding="utf-8")
    assert sorted(re.findall(r'<li id="([^"]*)"', index)) == sorted(catalog.ids())
    pages = [index]
    for result in results:
        pages.append((report / "pages" / f"{result.statement.id}.html").read_text(encoding="utf-8"))
        assert pages[-1].count("<figure>") == (result.statement.bound is not None)
        assert result.statement.source.partition(", ")[2] in pages[-1]
    for page in pages:
        assert len(page.encode()) < 500_000
        assert not re.search(r"<script|https?:|<m[a-z]+[^>]*>\\", page)
        prose = re.sub(r"(?s)<(math|style|svg|code|title)\b.*?</\1>|<[^>]*>", " ", page)
        assert not re.findall(r".{0,30}(?:\*\*|&lt;=|&gt;=|==|\w\[\w|Lambda\(|Sum\().{0,30}", prose)
        targets = re.findall(r' id="([^"]*)"', page)
        assert len(set(targets)) == len(targets)


@needs_tex
def test_the_whole_report_compiles(report):
    compile_tex(report, name="report")


def test_a_report_does_not_replace_a_users_page(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["report", "-o", str(tmp_path)]) == 2
    assert "was not written by symbounds" in capsys.readouterr().err
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("index.html", "mine")
    ]


def test_a_plot_of_a_false_bound_says_so(results):
    result = next(r for r in results if r.status == "refuted" and r.statement.bound)
    [figure] = figures_of([result]).values()
    assert f"refuted as stated; use {result.statement.repair}" in figure.caption
