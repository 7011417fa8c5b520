"""A notebook's cell that is run again replaces what it wrote."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import symbounds as sb

STATE = "r = sb.Result('r', 'x <= x + 9')"


class Notebook:
    def __init__(self, has_ids):
        self.has_ids = has_ids
        self.shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))
        self.shell.user_ns["sb"] = sb
        self.run(state=STATE)

    def run(self, **cells):
        for id, source in cells.items():
            self.shell.run_cell(source, cell_id=id if self.has_ids else None).raise_error()

    def __getitem__(self, name):
        return self.shell.user_ns[name]

    def lines(self):
        """Without a check, which most of these tests do not need."""
        blocks = [block for block in self["r"]._script.blocks if block.rows]
        return [", ".join(str(row.claim.args[1]) for row in block.rows) for block in blocks]


@pytest.fixture
def make(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    return Notebook


@pytest.fixture
def lab(make):
    return make(has_ids=True)


@pytest.fixture(params=[True, False], ids=["ids", "no ids"])
def either(make, request):
    return make(request.param)


def test_a_script_keeps_every_chain_with_the_same_start():
    result = sb.Result("r", "x <= x + 9")
    result.chain("x").le("x - 1").le("x + 9")
    assert result.status == "unknown"
    result.chain("x").le("x + 9")
    assert (result.status, len(result.steps)) == ("unknown", 3)


def test_so_does_a_notebook_that_is_run_from_the_top(either):
    either.run(a="r.chain('x').le('x + 1'); r.chain('x').le('x + 2')", b="r.chain('x').le('x + 3')")
    assert either.lines() == ["x + 1", "x + 2", "x + 3"]


def test_running_any_cell_again_changes_nothing(either):
    cells = {
        "a": "h = r.have('t <= t + 1', each='t'); r.remark(h); r.remark('x**2 >= 0')",
        "b": "p = r.chain('x').le('x + 1', by=h.at(t='x'))",
        "c": "p = p.le('x + 2').le('x + 3')",
        "d": "p = p.le('x + 9'); r.example(sb.Model(x=1))",
    }
    either.run(**cells)
    for id in "dcbaabcddbca":
        either.run(**{id: cells[id]})
        assert either.lines() == ["t + 1", "x + 1, x + 2, x + 3, x + 9"]
    checked = either["r"].check(timeout=60)
    assert (checked.status, len(checked.asides)) == ("proved", 2)
    assert len(either["r"]._script.examples) == 1


def test_a_chain_that_stands_alone_is_taken_back_to_before_the_cell(either):
    either.run(a="c = sb.Chain('x', assume='u >= 0').le('x + u'); first = c")
    for _ in range(2):
        either.run(b="c = c.choose(u=1).le('x + 2')")
    assert [step.status for step in either["c"].steps] == ["proved"] * 3
    assert str(either["first"].conclusion) == "x <= x + u"


def test_an_edited_cell_keeps_its_place(lab):
    lab.run(a="r.have('y <= y - 1')", b="r.chain('x').le('x + 9')")
    assert lab["r"].status == "unknown"
    lab.run(a="r.have('z <= z + 1')")
    assert (lab["r"].status, lab.lines()) == ("proved", ["z + 1", "x + 9"])
    lab.run(a="r.have('z <= z - 2')")
    assert lab["r"].status == "unknown"


def test_a_cell_that_is_emptied_or_deleted_takes_its_lines_along(lab):
    lab.run(a="r.have('y <= 1')", b="r.have('y <= 2')", c="r.conclude(by=sb.cite('a book'))")
    assert lab["r"].check().cites == ("a book",)
    lab.run(a="pass", c="pass")
    assert lab.lines() == ["2"]
    lab.shell.run_cell("pass", cell_id="z", cell_meta={"deletedCells": ["b"]})
    assert lab["r"].status == "proved"


def test_steps_that_went_on_from_a_changed_step_go_too(lab):
    lab.run(a="p = r.chain('x').le('x + 1')", b="q = p.le('x + 2')")
    lab.run(a="p = r.chain('x').le('x + 1', why='Mended.')")
    assert lab.lines() == ["x + 1, x + 2"] and lab["q"].steps[0].why == "Mended."
    lab.run(a="p = r.chain('x').le('x + 3')")
    assert lab.lines() == ["x + 3"]
    with pytest.raises(sb.InputError, match="no longer part of r"):
        lab["q"].le("x + 9")
    lab.run(b="q = p.le('x + 2')")
    assert lab["q"].status == "unknown"


def test_nothing_rests_on_a_line_that_was_replaced(lab):
    lab.run(a="old = r.have('y <= y + 1')")
    lab.run(use="user = sb.Result('user', 'x <= x + 9'); user.conclude(by=r)")
    assert lab["user"].status == "proved"
    lab.run(a="r.have('y <= y - 1')")
    assert [lab[name].status for name in ("old", "r", "user")] == ["proved", "unknown", "unknown"]

    lab.run(state="r = sb.Result('r', 'x <= 2')", a="old = r.have('x <= 1', by=sb.cite('a book'))")
    lab.run(b="line = r.have('x <= 2', by=old); r.remark(old)", a="new = r.have('x <= x')")
    checked = lab["r"].check()
    assert (checked.status, checked.asides, checked.cites) == ("refuted", (), ())
    assert [lab[name].status for name in ("old", "line", "new")] == ["refuted", "refuted", "proved"]


def test_a_cell_moves_below_a_newer_one_that_it_needs(lab):
    lab.run(a="r.have('x <= x + 2')", helper="h = r.have('x <= x + 1')")
    lab.run(a="r.have('x <= x + 2', by=h)")
    assert lab.lines() == ["x + 1", "x + 2"]
    lab.run(main="r.chain('x').le('x - 1').le('x + 9'); r.check()", late="r.have('x <= x + 3')")
    lab.run(main="r.chain('x').le('x + 3').le('x + 9')")
    assert lab.lines() == ["x + 1", "x + 2", "x + 3", "x + 3, x + 9"]


def test_with_no_ids_a_line_gives_way_to_another_try_at_it(make):
    console = make(has_ids=False)
    console.run(a="r.have('y <= y - 1'); r.check()", b="r.have('y <= y + 1')")
    console.run(a="r.chain('x').le('x + 1').le('x + 9')", b="r.chain('x').le('x + 2').le('x + 9')")
    assert console.lines() == ["y + 1", "x + 2, x + 9"]


def test_with_no_ids_the_same_text_may_serve_another_result(make):
    console = make(has_ids=False)
    console.run(a="r.have('y <= y')", b=f"first = r; {STATE}", c="r.have('y <= y')")
    assert len(console["first"]._script.blocks) == len(console.lines()) == 1


def test_what_a_module_or_the_making_cell_wrote_stays(lab, tmp_path, monkeypatch):
    (tmp_path / "stated.py").write_text(f"import symbounds as sb\n{STATE}")
    (tmp_path / "proved.py").write_text("from stated import r\nr.have('y <= y')")
    monkeypatch.syspath_prepend(tmp_path)
    lab.run(a="import stated", b="from proved import r")
    lab.run(b="from proved import r")
    assert lab.lines() == ["y"]
    del sys.modules["stated"], sys.modules["proved"]
    lab.run(a=f"{STATE}; r.have('z <= z')")
    lab.run(a="r.status")
    assert lab.lines() == ["z"]


def test_a_cell_inside_a_magic_belongs_to_the_outer_cell(lab):
    lab.run(a="%%capture\nr.have('y <= y - 1')")
    lab.run(a="%%capture\nr.have('z <= z')")
    assert lab.lines() == ["z"]


def test_with_no_ids_a_line_that_is_no_other_try_takes_nothing_away(make):
    console = make(has_ids=False)
    console.run(a="r.have('y <= y - 1'); r.check()", b="r.have('y >= y - 2')")
    console.run(a="r.chain('x').le('x + 1').le('x + 9')", b="r.have('x <= x + 9')")
    assert console.lines() == ["y - 1", "y - 2", "x + 1, x + 9", "x + 9"]


def test_with_no_ids_an_edit_that_failed_can_be_taken_back(make):
    console = make(has_ids=False)
    good = "r.have('y <= y + 1')"
    console.run(a=good, b="r.have('y <= y - 1'); r.check()", c=good)
    assert console.lines() == ["y + 1"]
