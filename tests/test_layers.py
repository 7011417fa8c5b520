"""Each top-level part imports only earlier ones, and the kernel's modules form no circle."""

import ast
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from pkgutil import resolve_name

import pytest

import symbounds
from symbounds.hooks import REGISTERED

PACKAGE = Path(symbounds.__file__).parent
PARTS = [
    "errors", "budget", "collector", "hooks", "kernel", "syntax", "search", "chain", "numerics",
    "drafts", "derive", "catalog", "display", "cli", "__main__",
]  # fmt: skip
SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(PACKAGE.rglob("*.py"))
}


def tree(module):
    return ast.parse(SOURCES[module].read_text(encoding="utf-8"))


def having(word):
    return [name for name, path in SOURCES.items() if word in path.read_text(encoding="utf-8")]


def home(name):
    """The module that a dotted name lies in. A public name counts as the place that defines it."""
    _, _, rest = name.partition(".")
    if rest.partition(".")[0] in symbounds._HOMES:
        return f"symbounds.{symbounds._HOMES[rest.partition('.')[0]]}"
    while name not in SOURCES:
        name = name.rpartition(".")[0]
    return name


def imports(code, module=""):
    """The modules of symbounds that some code imports, anywhere and in any way."""
    names, aliases = [], set()
    for node in ast.walk(code):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
            aliases |= {a.asname or "symbounds" for a in node.names if a.name == "symbounds"}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module}: imports are absolute"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            written = ast.unparse(node.args[0]).replace("{__name__}", module)
            fixed = written.removeprefix("f").strip("'").partition("{")[0].rstrip(".")
            assert written[-1] == "'" and fixed not in ("", "symbounds"), f"{module}: {written}?"
            names.append(fixed)
    names += [
        f"symbounds.{node.attr}"
        for node in ast.walk(code)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in aliases
    ]
    return {home(name) for name in names if name.startswith("symbounds.")} - {"symbounds", module}


def rank(module):
    return PARTS.index(module.split(".")[1])


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("def f():\n from symbounds.display import html", "display.html"),
        ("if TYPE_CHECKING:\n from symbounds.chain.result import Result", "chain.result"),
        ("importlib.import_module('symbounds.catalog')", "catalog"),
        ("import_module(f'symbounds.catalog.{name}')", "catalog"),
        ("import symbounds as sb\nsb.plot.bounds", "display.plots"),
        ("from symbounds import table", "display.tables"),
    ],
)
def test_every_kind_of_import_is_seen(code, found):
    assert imports(ast.parse(code)) == {f"symbounds.{found}"}


def test_each_part_imports_only_earlier_ones():
    upward = [
        f"{module} imports {other}"
        for module in SOURCES
        if module != "symbounds"
        for other in sorted(imports(tree(module), module))
        if rank(other) > rank(module)
    ]
    assert upward == []


def test_the_kernel_has_no_import_circle():
    kernel = [module for module in SOURCES if module.startswith("symbounds.kernel")]
    try:
        TopologicalSorter({module: imports(tree(module), module) for module in kernel}).prepare()
    except CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]))


def test_every_hook_is_answered():
    declared = {
        node.args[0].value
        for module in having("Hook")
        for node in ast.walk(tree(module))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Hook"
    }
    assert declared == set(REGISTERED)
    assert all(callable(resolve_name(function)) for function in REGISTERED.values())


def test_only_the_kernel_seals_a_verdict():
    culprits = [
        module
        for module in having("_issue") + having("_SEAL")
        if not module.startswith("symbounds.kernel")
        for node in ast.walk(tree(module))
        if {getattr(node, key, None) for key in ("name", "attr", "id")} & {"_issue", "_SEAL"}
    ]
    assert culprits == []


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import symbounds.cli as c; c.build_parser().format_help()", "sympy z3 flint rich numpy"),
        ("import symbounds; symbounds.check", "matplotlib z3 sympy"),
        ("import symbounds.cli.draft", "z3 numpy sympy symbounds.display.explain"),
    ],
)
def test_what_is_not_needed_is_not_imported(code, unwanted):
    report = f"; import sys; print([m for m in {unwanted.split()} if m in sys.modules])"
    command = [sys.executable, "-c", code + report]
    assert subprocess.check_output(command, cwd=PACKAGE.parent, text=True) == "[]\n"


def test_every_public_name_loads():
    assert [name for name in symbounds.__all__ if not hasattr(symbounds, name)] == []
