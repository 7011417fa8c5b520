import random
import re
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest

import symbounds as sb
from symbounds.chain.records import Bound
from symbounds.display.mathml import mathml
from symbounds.display.report import write_report
from symbounds.display.report.figures import figures_of
from symbounds.display.report.folder import MANIFEST, Folder
from symbounds.display.report.graph import layout
from symbounds.syntax.latex.write import formula
from symbounds.syntax.latex.write.lines import break_lines
from symbounds.syntax.latex.write.names import Notation
from symbounds.syntax.latex.write.printer import Printer
from tests.display.latex import samples
from tests.syntax.latex.write.test_formulas import CASES, EVERY_FACT


def using(name, uses=(), cites=()):
    links = [("le", "y", "", "proved", {"uses": tuple(uses)})]
    links += [("le", "z", "", "cited", {"cites": (cite,)}) for cite in cites]
    chains = [samples.chain(1, "x", *links)]
    return samples.result(name, "proved", chains, uses=tuple(uses), cites=tuple(cites))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "new folder"
    repaired = using("demo.bound.repaired", ["demo.lemma"], ["Sauer's <lemma>"])
    write_report(folder, [samples.result(), repaired, using("demo.lemma")])
    return folder


def test_the_pages_are_whole_and_offline(report):
    pages = {path.resolve(): path.read_text(encoding="utf-8") for path in report.rglob("*.html")}
    assert len(pages) == 4
    for path, page in pages.items():
        assert not re.search(r"<script|<link|<img|@import|https?:|url\((?!#)", page)
        assert "<b>y</b>" not in page and "<lemma>" not in page
        for name, anchor in re.findall(r'href="([^"#]*)#?([^"]*)"', page):
            target = pages[(path.parent / name).resolve() if name else path]
            assert not anchor or target.count(f' id="{anchor}"') == 1
    assert "3 results: 2 proved and 1 refuted" in (report / "index.html").read_text("utf-8")
    refuted = (report / "pages/demo.bound.html").read_text("utf-8")
    assert 'holds is “<a href="demo.bound.repaired.html">' in refuted
    assert "A preprint, <b>Theorem 3</b>" in refuted


def test_a_long_display_is_also_set_for_a_phone(report):
    page = (report / "pages/demo.bound.html").read_text("utf-8")
    assert page.count('<div class="wide">') == page.count('<div class="narrow">') > 0


@pytest.fixture
def released(tmp_path):
    """What ``symbounds report lauer.thm8.size`` wrote in the first release, and a user's files."""
    with ZipFile(Path(__file__).with_name("released_report.zip")) as archive:
        archive.extractall(tmp_path)
    (tmp_path / "pages").mkdir()
    for name in ("notes.txt", "plots/mine.pdf", "pages/mine.html"):
        (tmp_path / name).write_bytes(b"mine")
    return tmp_path


def test_a_folder_of_the_first_release_is_updated_whole(released):
    before, result = contents(released), using("lauer.thm8.size")
    bound = Bound(sb.parse("1/n"), (), "value")
    write_report(released, [replace(result, statement=replace(result.statement, bound=bound))])
    after = contents(released)
    for name, old in before.items():
        assert (after[name] == old) == (old == b"mine"), name
    assert after.keys() - before.keys() == {"pages/lauer.thm8.size.html"}
    old, new = (
        re.findall(rb'<(?:h2|section|li|p) id="(.*?)"', c["index.html"]) for c in (before, after)
    )
    assert b"lauer.thm8.size" in old and set(old) <= set(new)
    ours = {name for name, content in after.items() if content != b"mine"} - {MANIFEST}
    assert Folder(released).require_free(ours).keys() == ours


@pytest.mark.parametrize("name", ["index.html", "pages/lauer.thm8.size.html"])
def test_a_users_work_in_such_a_folder_stops_the_update(released, name):
    (released / name).write_bytes(b"mine")
    before = contents(released)
    with pytest.raises(sb.InputError, match=name):
        write_report(released, [using("lauer.thm8.size")])
    assert contents(released) == before


@samples.needs_tex
def test_the_document_compiles(report):
    samples.compile_tex(report, name="report")


def test_no_command_is_left_unconverted():
    rng = random.Random(3)
    sources = [*CASES.values(), *map(formula, EVERY_FACT)]
    for value in (samples.random_value(rng, 4, chance=True) for _ in range(40)):
        sources += [line.tex for line in break_lines(Printer(Notation([value]), 14).box(value), 20)]
    for tex in sources:
        assert not re.search(r"[\\&]", "".join(fromstring(mathml(tex, True)).itertext())), tex


def test_each_link_has_a_lane_to_itself():
    rng = random.Random(5)
    names = [f"r.n{k}" for k in range(60)]
    uses = {name: rng.sample(names[:k], min(k, rng.randint(0, 3))) for k, name in enumerate(names)}
    nodes = layout([using(name, uses[name]) for name in rng.sample(names, len(names))])
    assert {node.name: [source.name for source in node.sources] for node in nodes} == uses
    for node in nodes:
        for source in node.sources:
            assert source.row < node.row and source.lane < node.lane
            assert all(other.lane != source.lane for other in nodes[source.row + 1 : node.row])


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_its_own_files_are_replaced_and_others_kept(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    Folder(tmp_path).write({"a": b"1", "plots/b": b"1"})
    Folder(tmp_path).write({"a": b"2"})
    Folder(tmp_path).write({"plots/b": b"3"})
    found = contents(tmp_path)
    del found[MANIFEST]
    assert found == {"notes.txt": b"mine", "a": b"2", "plots/b": b"3"}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a", "has changed since"),
        ("b", "was not written by"),
        ("plots", "is not a folder"),
        (MANIFEST, "is not a list"),
    ],
)
def test_nothing_is_written_if_a_users_file_is_in_the_way(tmp_path, name, message):
    Folder(tmp_path).write({"first": b"1", "a": b"1"})
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(sb.InputError, match=message):
        Folder(tmp_path).write({"first": b"2", "a": b"2", "b": b"2", "plots/c": b"2"})
    assert contents(tmp_path) == before


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "a").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(sb.InputError, match="was not written by"):
        Folder(tmp_path).write({"a": b"1"})
    assert not (tmp_path / "elsewhere").exists()


def test_an_interrupted_run_can_be_repeated(tmp_path, monkeypatch):
    Folder(tmp_path).write({"a": b"1", "b": b"1"})
    replace = type(tmp_path).replace

    def interrupted(self, target):
        if target.name == "b":
            raise KeyboardInterrupt
        replace(self, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(type(tmp_path), "replace", interrupted)
        Folder(tmp_path).write({"a": b"2", "b": b"2"})
    Folder(tmp_path).write({"a": b"3", "b": b"3"})
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == b"3"


@pytest.mark.parametrize(
    ("kind", "bound", "conditions"),
    [
        ("risk", "Lhat + 2*sqrt(2*(d*log(2*e*n/d) + log(2/delta))/n)", "1 <= d <= 2*n"),
        ("risk", "2*R + B*sqrt(log(1/(delta - 2*(mu-1)*beta_a))/(2*mu))", "n == 2*a*mu and B > 0"),
        ("sample size", "5/eps*(d*log(40/eps) + log(4/delta))", "0 < eps < 1 and integer(d)"),
        ("probability", "4*(2*e*n/d)**d*exp(-n*eps/4)", "0 < eps < 1"),
        ("value", "(U - L)**2/8", "L < U"),
    ],
)
def test_a_plot_finds_values_that_meet_the_conditions(kind, bound, conditions):
    result = using("demo.plot")
    bound = Bound(sb.parse(bound), (sb.parse(conditions),), kind)
    changed = replace(result, statement=replace(result.statement, bound=bound))
    [figure] = figures_of([changed]).values()
    assert figure.svg.startswith("<svg") and figure.pdf.startswith(b"%PDF")
