"""A notebook in a real JupyterLab, started here on the loopback address, and a real Chromium."""

import importlib.util
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[2]
PATIENCE = 300  # seconds; the other tests may be using every core
SETTINGS = {
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@contextmanager
def jupyterlab(folder):
    """Serve a copy as ``make lab`` does, with all of Jupyter's own files kept in the folder too."""
    for part in ("notebooks", "docs"):
        shutil.copytree(ROOT / part, folder / "project" / part)
    options = re.search(r"^LAB := (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1].split()
    for plugin, values in SETTINGS.items():
        file = folder / "settings" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    homes = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    token = secrets.token_hex()
    environment = os.environ | {name: str(folder / part) for name, part in homes.items()}
    environment |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(ROOT)}
    environment.pop("MPLBACKEND", None)
    command = [
        *(
            sys.executable,
            "-m",
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--expose-app-in-browser",
        ),
        *("--ip=127.0.0.1", "--port=0", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *options,
    ]
    log = folder / "server.log"
    with log.open("w") as out:
        server = psutil.Popen(
            command, cwd=folder / "project", env=environment, stdout=out, stderr=subprocess.STDOUT
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        (record,) = (folder / "runtime").glob("jpserver-*.json")
        port = json.loads(record.read_text())["port"]
        yield lambda name: f"http://127.0.0.1:{port}/lab/tree/notebooks/{name}?reset&token={token}"
    finally:
        if server.poll() is None:
            started = [server, *server.children(recursive=True)]
            server.terminate()
            for process in psutil.wait_procs(started, timeout=20)[1]:
                process.kill()


def run_all_cells(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")


def edit_and_run(page, known_by, pattern, replacement):
    index = page.evaluate(
        """async ([knownBy, pattern, replacement]) => {
            const notebook = window.jupyterapp.shell.currentWidget.content;
            const cells = notebook.widgets.map(cell => cell.model.sharedModel);
            const index = cells.findIndex(cell => cell.source.includes(knownBy));
            cells[index].source = cells[index].source.replace(new RegExp(pattern), replacement);
            notebook.activeCellIndex = index;
            await window.jupyterapp.commands.execute('notebook:run-cell');
            return index;
        }""",
        [known_by, pattern, replacement],
    )
    return page.locator(".jp-Notebook .jp-Cell").nth(index)


def forget_widgets(page):
    """Open the notebook as it was saved after a run, with a kernel that knows nothing of it."""
    page.evaluate(
        """async () => {
            const {commands, shell} = window.jupyterapp, panel = shell.currentWidget;
            const path = panel.context.path;
            await panel.context.save();
            await panel.sessionContext.shutdown();
            panel.dispose();
            await commands.execute('docmanager:open', {path});
        }"""
    )
    page.get_by_text("model not found").first.wait_for(state="attached")


def test_a_reader_runs_edits_and_reopens_a_notebook(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the 'browser' extra")
    if importlib.util.find_spec("jupyterlab") is None:
        pytest.skip("needs JupyterLab, from the 'browser' extra")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    expect = playwright.expect
    expect.set_options(timeout=PATIENCE * 1000)
    with jupyterlab(tmp_path) as address, playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(address("11-your-own-proof.ipynb"))
        expect(page.get_by_text("A still picture").first).to_be_attached()
        run_all_cells(page)

        steps = page.locator(".jp-OutputArea-output table.steps")
        expect(steps.first.locator("mjx-mfrac").first).to_be_visible()
        switches = page.locator(".widget-vbox", has=page.get_by_label("centred"))
        expect(switches.locator(".s.refuted").first).to_be_visible()
        expect(switches.locator("mjx-container").first).to_be_visible()
        page.get_by_label("centred").check()
        expect(switches.locator("b.s.proved")).to_be_visible()
        expect(switches.locator(".s.refuted")).to_have_count(0)

        expect(page.locator(".sb-spare:visible")).to_have_count(0)

        curves = page.locator(".widget-vbox", has=page.locator(".readout"))
        expect(curves.locator(".readout")).to_contain_text("Cantelli: 0.200000")
        before = curves.locator("img").screenshot()
        handle = curves.locator(".noUi-handle").first
        handle.hover()
        page.mouse.down()
        page.mouse.move(1270, handle.bounding_box()["y"], steps=5)  # past the end, where t = 10
        page.mouse.up()
        expect(curves.locator(".readout")).to_contain_text("Cantelli: 0.00990099")
        assert curves.locator("img").screenshot() != before
        assert page.locator("mjx-merror, .jp-RenderedText[data-mime-type$=stderr]").count() == 0

        for shift, status in [("2*v/t", "unknown"), ("v/t", "proved")]:
            cell = edit_and_run(page, "cantelli.chain(", r'u="[^"]*"', f'u="{shift}"')
            expect(cell.locator("b.s").first).to_contain_text(status)
            expect(cell.locator("table.steps")).to_have_count(1)

        forget_widgets(page)
        expect(page.locator(".sb-spare:visible")).to_have_count(2)
        expect(page.locator(".sb-spare img")).to_be_visible()
        expect(page.get_by_text("model not found").first).to_be_hidden()

        page.get_by_role("link", name="Writing a proof").click()
        expect(page.get_by_role("heading", name="Writing a chain or a proof")).to_be_visible()
        browser.close()
