"""How much of a first run's time a second one takes, with the proofs that the first one stored.

Each case has an empty store of its own, and each run is a new process. It exits with 1 if a
second run takes more than a third of the CPU time, or answers otherwise than the first.
"""

import argparse
import compileall
import ctypes
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))
from tests.benchmarks.drafts import draft  # noqa: E402

CASES = ("show", "verify", "notebook", "chain", "draft")
TARGET = 1 / 3
PR_SET_CHILD_SUBREAPER = 36
CHAIN = """
import symbounds as sb

chain = sb.Chain("0", assume=["0 < x", "x <= 1"])
for k in range(1, 11):
    chain = chain.le(f"{k - 1} + x*log(1 + x)/{k + 1}").le(f"{k - 1} + (exp(x) - 1 - x)/{k}**(1/2)")
    chain = chain.le(f"{k - 1} + x**2/{k}**(1/2)").le(f"{k - 1} + x" if k != EDITED else f"{k}")
print(*(step.status for step in chain.check(timeout=60).steps), sep="\\n")
"""
# A floor is what a case pays whatever is stored, with no proof sought or replayed.
ONE_STEP = 'import symbounds as sb; print(sb.Chain("0").le("1").check(timeout=60).status)'
READ_ALONE = """
import sys
from symbounds.cli import main
from symbounds.drafts import checking

open_step = checking.Outcome(checking.Status.UNKNOWN, "")
checking.outcomes_of = lambda tasks, *_: [open_step] * len(tasks)
sys.exit(main())
"""
NOTE_PLOTS = """
from matplotlib.figure import Figure

_drawn, _draw = {}, Figure.draw
Figure.draw = lambda figure, renderer: _drawn.update({figure: None}) or _draw(figure, renderer)
"""
SAVE_PLOTS = """
import pickle, sys

def _axes(ax):
    words = ax.properties()
    words = {name: words[name] for name in ("xscale", "yscale", "xlabel", "ylabel", "title")}
    return words, [(line.get_xydata(), line.get_label()) for line in ax.lines]

_loaded = [name for name in ("ipywidgets", "sympy") if name in sys.modules]
_figures = [(f.get_size_inches(), [_axes(ax) for ax in f.axes]) for f in _drawn]
with open(PLOTS, "wb") as _file:
    pickle.dump((_loaded, _figures), _file)
"""
DRAW_PLOTS = """
import pickle
from matplotlib import pyplot

with open(PLOTS, "rb") as file:
    loaded, figures = pickle.load(file)
for name in loaded:
    __import__(name)
for size, panels in figures:
    figure = pyplot.figure(figsize=size, layout="constrained")
    for place, (words, lines) in enumerate(panels, 1):
        ax = figure.add_subplot(1, len(panels), place, **words)
        for points, label in lines:
            ax.plot(*points.T, label=label)
        if ax.get_legend_handles_labels()[0]:
            ax.legend()
"""


def timed(run):
    def clocks():
        with suppress(ChildProcessError):
            while True:  # a worker that outlived its parent counts once it is waited for
                os.wait()
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime, time.perf_counter()

    before, answer = clocks(), run()
    return answer, *(end - start for start, end in zip(before, clocks(), strict=True))


def command(*words):
    return python("-m", "symbounds", *words)


def python(*words):
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True)
    if done.returncode not in (0, 1, 3) or not done.stdout:
        sys.exit(done.stderr)
    return done.stdout.splitlines()


def executed(sources):
    import nbformat
    from nbclient import NotebookClient

    cells = list(map(nbformat.v4.new_code_cell, sources))
    return NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=900).execute().cells


def code_of(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def notebook(path):
    """The statuses that its cells show."""
    # Printed text comes in as many pieces as the clock makes of it.
    outputs = (o for cell in executed(code_of(path)) for o in cell.outputs if "data" in o)
    return [re.findall(r'class="s (\w+)"', o.data.get("text/html", "")) for o in outputs]


def plots_alone(path):
    """CPU seconds for a notebook that draws the same curves from their points, and no more."""
    with tempfile.NamedTemporaryFile() as file:
        save, draw = (code.replace("PLOTS", repr(file.name)) for code in (SAVE_PLOTS, DRAW_PLOTS))
        executed([NOTE_PLOTS, *code_of(path), save])
        return cpu_of(executed, [draw])


def cpu_of(function, *arguments):
    return timed(partial(function, *arguments))[1]


def steps(path, options):
    found = json.loads("".join(command("check", path, "--json", *options)))["steps"]
    return [(step["latex"], step["status"], step["tested"], step["repair"]) for step in found]


def edit(path):
    """Rewrite one relation in the middle of the file, and push all that follows down a line."""
    text = path.read_text(encoding="utf-8")
    signs = list(re.finditer(r"&\s*\\leq?\b", text))
    if not signs:
        sys.exit(f"{path} has no '& \\le' to edit")
    place = signs[len(signs) // 2].end()
    path.write_text(f"{text[:place]} 1 +\n{text[place:]}", encoding="utf-8")


def compare(name, run, edited=None, floor=None):
    with tempfile.TemporaryDirectory() as store:
        os.environ["SYMBOUNDS_CACHE"] = store
        first, cpu, wall = timed(run)
        if edited:
            edit(edited)
        second, cpu_again, wall_again = timed(run)
        size = sum(path.stat().st_size for path in Path(store).iterdir())
        least = f"   floor {(seconds := floor()):.1f} s: {seconds / cpu:4.2f}" if floor else ""
    changed = sum(a != b for a, b in zip(first, second, strict=False))
    changed += abs(len(first) - len(second))
    print(
        f"{name:<34} CPU {cpu:6.1f} s, then {cpu_again:5.1f} s: {cpu_again / cpu:4.2f}"
        f"   wall {wall_again / wall:4.2f}   {size / 2**20:4.1f} MB"
        f"   {changed} of {len(first)} answers differ{least}",
        flush=True,
    )
    return cpu_again <= TARGET * cpu and changed <= (3 if edited else 0)  # a link, its neighbours


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="*", choices=CASES, default=CASES)
    parser.add_argument("--notebooks", nargs="+", default=["05"], metavar="NUMBER")
    parser.add_argument("--paper", nargs=3, metavar=("FOLDER", "CHECKED", "EDITED"))
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--timeout", default="10", help="for a step of a draft")
    given = parser.parse_args()
    os.environ["PYTHONPATH"] = str(ROOT)
    compileall.compile_dir(ROOT / "symbounds", quiet=1)  # as an installer does
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    options, met = ["--jobs", given.jobs, "--timeout", given.timeout], []
    if "show" in given.cases:
        id = "lauer.thm3.repaired"
        met += [compare(f"show {id}", partial(command, "show", id))]
    if "verify" in given.cases:
        met += [compare("verify", partial(command, "verify", *options[:2]))]
    for number in given.notebooks if "notebook" in given.cases else ():
        [path] = (ROOT / "notebooks").glob(f"{number}-*.ipynb")
        met += [compare(path.name, partial(notebook, path), floor=partial(plots_alone, path))]
    if "chain" in given.cases:
        scripts = (CHAIN.replace("EDITED", place) for place in "05")
        run, floor = lambda: python("-c", next(scripts)), partial(cpu_of, python, "-c", ONE_STEP)
        met += [compare("a chain, one term edited", run, floor=floor)]
    with tempfile.TemporaryDirectory() as folder:
        if "draft" in given.cases:
            (path := Path(folder, "draft.tex")).write_text(draft(201), encoding="utf-8")
            floor = partial(cpu_of, python, "-c", READ_ALONE, "check", path, "--json", *options)
            met += [compare("a draft, one line edited", partial(steps, path, options), path, floor)]
        if given.paper:
            copy = shutil.copytree(given.paper[0], Path(folder, "paper"))
            path, edited = (copy / name for name in given.paper[1:])
            edited.chmod(0o600)
            met += [compare(f"{path.name}, edited", partial(steps, path, options), edited)]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
