"""The ``%%check`` cell magic: a chain in text or LaTeX, with its assumptions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from symbounds.chain.chain import Chain
from symbounds.chain.records import CheckedChain
from symbounds.errors import InputError, at_place
from symbounds.kernel.terms import RELATIONS, Term, conjuncts
from symbounds.syntax.inputs import to_formula, to_names, to_seconds
from symbounds.syntax.text.reader import parse

if TYPE_CHECKING:
    from IPython import InteractiveShell

_SETTING = re.compile(
    r"\s*(?:%\s*symbounds\s+)?(assume|integers?|real|random|functions?"
    r"|vectors?|matrix|matrices|timeout)\s*:(.*)"
)
_RELATION = re.compile(r"\s*(<=|>=|==|!=|[<>=≤≥≠])")
_MACRO = re.compile(r"\s*\\(newcommand|renewcommand|def|DeclareMathOperator|DeclarePaired)")
_LATEX = re.compile(r"[\\$&{}]")


@dataclass
class Cell:
    """The steps, each with its remark, and what is said about their symbols."""

    steps: list[tuple[Term, str]] = field(default_factory=list)
    assume: list[Term] = field(default_factory=list)
    integers: list[str] = field(default_factory=list)
    random: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)
    vectors: list[str] = field(default_factory=list)
    matrices: list[str] = field(default_factory=list)
    timeout: float = 10


def register(shell: InteractiveShell) -> None:
    from IPython.core.error import UsageError

    def check(line: str, cell: str) -> CheckedChain:
        r"""Check a chain of relations, in text or LaTeX.

        %%check
        assume: x > 0
        log(1 + x) <= x     # the tangent at 0
                   < 2*x

        Other settings are integer: n, random: X, function: g, vector: x, matrix: A and timeout: 30.
        """
        try:
            return check_cell(line, cell)
        except InputError as error:
            raise UsageError(str(error)) from None  # shown as one line, with no traceback

    shell.register_magic_function(check, "cell", "check")


def check_cell(line: str, text: str) -> CheckedChain:
    cell = read_cell(line, text)
    chain = Chain(
        cell.steps[0][0].args[0],
        assume=cell.assume,
        integers=cell.integers,
        random=cell.random,
        functions=cell.functions,
        vectors=cell.vectors,
        matrices=cell.matrices,
    )
    for step, why in cell.steps:
        chain = getattr(chain, step.op)(step.args[1], why=why)
    return chain.check(timeout=cell.timeout)


def read_cell(first_line: str, text: str) -> Cell:
    if first_line.strip() and not _SETTING.fullmatch(first_line):
        raise InputError("after %%check there may be only a setting, such as 'assume: x > 0'")
    cell, settings, body, macros = Cell(), [], [], []
    for number, line in enumerate([first_line, *text.splitlines()], 1):
        if setting := _SETTING.fullmatch(line):
            settings.append((number, setting[1].removesuffix("s"), setting[2].partition("#")[0]))
        elif _MACRO.match(line):
            macros.append(line)
        elif line.strip() and not line.lstrip().startswith(("#", "%")):
            body.append((number, line))
    if not body:
        raise InputError("the cell has no chain; write one such as 'log(1 + x) <= x'")
    preamble = "\n".join(macros)
    for number, kind, value in sorted(settings, key=lambda setting: setting[1] == "assume"):
        with at_place(f"line {number}"):
            _apply(cell, kind, value, preamble)
    if any(_LATEX.search(line.partition("#")[0]) for _, line in body):
        from symbounds.syntax.latex.read.formula import read_chain

        source = "\n".join(line for _, line in body)
        cell.steps = [(step, "") for step in read_chain(source, preamble)]
    else:
        cell.steps = _text_steps(body, cell)
    for k, (step, _) in enumerate(cell.steps):
        if step.op not in RELATIONS or step.op == "ne":
            raise InputError(f"step {k + 1}: a chain is linked by <=, <, =, >= and > alone")
        if k and step.args[0] is not cell.steps[k - 1][0].args[1]:
            raise InputError(f"step {k + 1} does not start where step {k} ends; use another cell")
    return cell


def _apply(cell: Cell, kind: str, value: str, preamble: str) -> None:
    if kind == "timeout":
        is_number = re.fullmatch(r"\s*\d*\.?\d+\s*", value)
        cell.timeout = to_seconds(float(value) if is_number else value.strip())
        return
    parts: Sequence[str | Term] = _items(value)
    if _LATEX.search(value):
        from symbounds.syntax.latex.read.formula import read_term

        parts = [read_term(part, preamble) for part in _items(value)]
    if kind == "assume":
        names = (cell.functions, cell.vectors, cell.matrices)
        cell.assume += [to_formula(part, "the assumption", *names)[0] for part in parts]
        return
    # Every name is real unless it is said to be otherwise.
    lists = {"integer": cell.integers, "random": cell.random, "function": cell.functions}
    lists |= {"vector": cell.vectors, "matrix": cell.matrices, "matrice": cell.matrices}
    lists.get(kind, []).extend(to_names(parts, kind))


def _items(value: str) -> list[str]:
    """The parts between the commas that stand outside all brackets."""
    parts, depth = [""], 0
    for token in re.findall(r"\\[,;]|.", value):
        depth += (token in "([{") - (token in ")]}")
        if token in (",", ";") and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def _text_steps(body: list[tuple[int, str]], cell: Cell) -> list[tuple[Term, str]]:
    """A line that starts with a relation starts a step; any other goes on with the one above."""
    rows: list[tuple[int, list[str], list[str]]] = []
    for number, line in body:
        formula, _, remark = (part.strip() for part in line.partition("#"))
        if not rows or _RELATION.match(formula):
            rows.append((number, [], []))
        elif not _continues(" ".join(rows[-1][1]), formula):
            raise InputError(f"line {number}: start it with a relation, or with + to go on")
        rows[-1][1].append(formula)
        rows[-1][2].append(remark)
    steps: list[tuple[Term, str]] = []
    last: Term | None = None
    for number, formulas, remarks in rows:
        source = " ".join(formulas)
        with at_place(f"line {number}"):
            sign = None if last is None else _RELATION.match(source)
            term = parse(
                source[sign.end() :] if sign else source,
                functions=cell.functions,
                vectors=cell.vectors,
                matrices=cell.matrices,
            )
        links = conjuncts(term) if term.is_formula else []
        if any(link.op not in RELATIONS for link in links):
            raise InputError(f"line {number}: a chain is linked by <=, <, =, >= and > alone")
        if sign and last is not None:
            op = parse(f"0 {sign[1]} 0").op
            links.insert(0, Term(op, (last, links[0].args[0] if links else term)))
        last = links[-1].args[1] if links else term
        why = " ".join(filter(None, remarks))
        steps += [(link, why if k == len(links) else "") for k, link in enumerate(links, 1)]
    if not steps:
        raise InputError("the chain has no relation in it")
    return steps


def _continues(before: str, line: str) -> bool:
    """Two lines that are each whole must not be run together as a product."""
    is_open = sum(map(before.count, "([")) > sum(map(before.count, ")]"))
    return is_open or before[-1:] in "+-*/^<>=≤≥−" or line[:1] in "+-*/^−"
