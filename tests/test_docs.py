"""The Python examples of the README and the docs run: in order, in one namespace a page."""

import re
import shlex
from pathlib import Path

import pytest

from symbounds.cli import main
from symbounds.kernel import replay

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    """Each block's code, moved down so that a traceback gives its line in the page."""
    text = page.read_text(encoding="utf-8")
    for block in re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        yield "\n" * text.count("\n", 0, block.start(1)) + block.group(1)


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    namespace = {"__name__": "example"}
    for code in examples(page):
        exec(compile(code, str(page), "exec"), namespace)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_shows_what_its_commands_print(capsys):
    text = PAGES[0].read_text(encoding="utf-8")
    shown = re.findall(r"^\$ symbounds (.*)\n((?:[^$`\n].*\n)+)", text, re.MULTILINE)
    assert len(shown) == 2
    for command, output in shown:
        main(shlex.split(command))
        assert capsys.readouterr().out.split() == output.split()


def test_every_trusted_law_is_listed():
    listed = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    names = [*replay.laws.LAWS, *replay.analysis.LAWS]
    assert len(names) > 100 and [name for name in names if f"`{name}`" not in listed] == []
