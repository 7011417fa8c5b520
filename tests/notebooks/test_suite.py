"""Every notebook runs, with each cell run twice, and says today what its stored outputs say.

With SYMBOUNDS_REFRESH_NOTEBOOKS=1 the outputs of this run are stored first.
"""

import copy
import os
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import symbounds as sb

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
HOLDING = {"proved", "conditional", "cited"}
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def shown(cell, kind):
    return [out.data[kind] for out in cell.outputs if kind in out.get("data", {})]


def message(cell):
    """The leading status and whether all hold, which a slower machine does not change."""
    statuses = re.findall(r'<b class="s (\w+)">', "".join(shown(cell, "text/html")))
    return statuses[:1], set(statuses) <= HOLDING, len(shown(cell, "image/png"))


def contents(cell):
    """What a step that was added twice would change."""
    steps = "".join(shown(cell, "text/html")).count('<b class="s ')
    printed = [out.text for out in cell.outputs if "text" in out and "%load_ext" not in cell.source]
    exported = shown(cell, "text/plain") if "sb.latex(" in cell.source else []
    return message(cell), steps, printed, exported


def store(notebook, path):
    """A widget is dead without its kernel, so its still picture is kept in its place."""
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for count, cell in enumerate(code_cells(notebook), start=1):
        cell.metadata, cell.execution_count = {}, count
        cell.outputs = [out for out in cell.outputs if "sb-spare" not in str(out.get("data"))]
        for output in cell.outputs:
            output.get("data", {}).pop(WIDGET, None)
            if "execution_count" in output:
                output.execution_count = count
    nbformat.write(nbformat.from_dict(notebook), path)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs cells from an empty namespace. One kernel serves all, and checks each entry once."""
    folder = tmp_path_factory.mktemp("kernel")
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    environment |= {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(folder / "ipython")}
    client = NotebookClient(
        new_notebook(),
        kernel_name="python3",
        timeout=900,
        startup_timeout=300,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )

    def run(cells):
        client.nb.cells = [new_code_cell("%reset -f"), *cells]
        for index, cell in enumerate(client.nb.cells):
            client.execute_cell(cell, index)

    with client.setup_kernel(cwd=str(folder), env=environment):
        yield run


@each_notebook
@pytest.mark.xdist_group("notebooks")
def test_it_runs_twice_over_and_its_stored_verdicts_are_current(path, run):
    fresh = read(path)
    cells = code_cells(fresh)
    pairs = [(cell, copy.deepcopy(cell)) for cell in cells]
    run([cell for pair in pairs for cell in pair])
    if os.environ.get("SYMBOUNDS_REFRESH_NOTEBOOKS"):
        store(copy.deepcopy(fresh), path)
    assert any(shown(cell, WIDGET) for cell in cells)
    for (cell, again), stored in zip(pairs, code_cells(read(path)), strict=True):
        outputs = [*cell.outputs, *again.outputs]
        assert [out.text for out in outputs if out.get("name") == "stderr"] == []
        assert contents(again) == contents(cell), f"a second run differs:\n{cell.source}"
        assert message(cell) == message(stored), f"the output has changed:\n{cell.source}"


@each_notebook
def test_it_is_stored_small_and_readable_with_no_kernel(path):
    notebook, text = read(path), path.read_text(encoding="utf-8")
    nbformat.validate(notebook)
    cells = code_cells(notebook)
    advice = "store the outputs with 'make notebooks'"
    assert len(text.encode()) < 400_000
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1)), advice
    assert WIDGET not in text and "widgets" not in notebook.metadata, advice
    assert not any(cell.metadata for cell in cells), advice
    assert re.findall(r"/(?:tmp|home|Users)/\w+/|site-packages| at 0x", text) == []
    assert any(shown(cell, "image/png") for cell in cells)
    assert any("A still picture" in page for cell in cells for page in shown(cell, "text/html"))


@each_notebook
def test_it_teaches_with_the_public_interface(path):
    notebook = read(path)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    code = "\n".join(cell.source for cell in code_cells(notebook))
    assert len(prose) >= len(code)
    assert "## Try it" in prose and "sb.latex(" in code
    assert not re.search(r"(from|import) symbounds\.|\._[a-z]", code)
    for link in re.findall(r"\]\(([^)#]+\.(?:ipynb|md))", prose):
        assert (path.parent / link).is_file()
    for name in re.findall(
        r"(?<![\w-])(?:lauer|mr|lemma|mixing|markov|martingale)(?:\.\w+)+", prose
    ):
        sb.result(name)
