"""Each layer imports only its own and earlier ones."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import symbounds

PACKAGE = Path(symbounds.__file__).parent
LAYERS = [
    {"errors", "budget"},
    {"worker", "terms"},
    {"intervals"},
    {"kernel"},
    {"inputs", "explain"},
    {"models", "prove", "refute"},
    {"decide", "checking"},
    {"chain"},
    {"numerics", "tex"},
    {"catalog"},
    {"display"},
    {"cli"},
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}
# A function may import these when it is called: an object shows itself, or an id is looked up.
ON_DEMAND = {"explain", "numerics", "tex", "display", "catalog"}
SOURCES = [
    path for path in sorted(PACKAGE.rglob("*.py")) if path.parent != PACKAGE or path.stem[0] != "_"
]


def imports(node, on_demand=False):
    """(the top-level part of symbounds, whether it is imported inside a function)."""
    if isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test):
        return
    if isinstance(node, ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), "imports are absolute"
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            top, part, *_ = [*f"{prefix}{alias.name}".split("."), ""]
            if top == "symbounds" and part in RANK:
                yield part, on_demand
    for child in ast.iter_child_nodes(node):
        yield from imports(child, on_demand or isinstance(node, ast.FunctionDef))


def test_imports_point_down():
    upward = []
    for path in SOURCES:
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        assert layer in RANK, f"give {layer} a place in LAYERS"
        for part, on_demand in imports(ast.parse(path.read_text(encoding="utf-8"))):
            if RANK[part] > RANK[layer] and not (on_demand and part in ON_DEMAND):
                upward.append(f"{path.relative_to(PACKAGE)} imports {part}")
    assert upward == []


def test_only_the_kernel_seals_a_verdict():
    outside = [path for path in SOURCES if path.relative_to(PACKAGE).parts[0] != "kernel"]
    culprits = [
        path.name
        for path in outside
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if {getattr(node, key, None) for key in ("name", "attr", "id")} & {"_issue", "_SEAL"}
    ]
    assert culprits == []


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import symbounds.cli as c; c.build_parser().format_help()", "sympy z3 flint rich numpy"),
        ("import symbounds; symbounds.check", "matplotlib z3 sympy"),
    ],
)
def test_what_is_not_needed_is_not_imported(code, unwanted):
    report = f"; import sys; print([m for m in {unwanted.split()} if m in sys.modules])"
    command = [sys.executable, "-c", code + report]
    assert subprocess.check_output(command, cwd=PACKAGE.parent, text=True) == "[]\n"


def test_every_public_name_loads():
    assert [name for name in symbounds.__all__ if not hasattr(symbounds, name)] == []
