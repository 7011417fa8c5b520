"""The ``%%check`` cell magic: a chain in text or LaTeX, with its assumptions."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import filterfalse
from keyword import iskeyword
from typing import TYPE_CHECKING

from symbounds.chain.chain import Chain
from symbounds.chain.records import CheckedChain
from symbounds.errors import InputError, at_place
from symbounds.kernel.sorts import MATRIX, VECTOR, linear_part
from symbounds.kernel.terms import RELATIONS, Term, conjuncts
from symbounds.syntax.inputs import to_formula, to_names, to_seconds
from symbounds.syntax.latex.read.formula import read_chain, read_reasons, read_term
from symbounds.syntax.latex.write.prose import TeX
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
_FACT = re.compile(r"[a-z_]{3,}\([^\\{}]*\)")  # such as convex(f), which LaTeX has no sign for
_SYMBOL = re.compile(r"[\w\\{}\[\]']+")
_SPACE = re.compile(  # R^d or R^{d x d}, which only declares
    r"(.+?)\s*\\in\s*\\(?:mathbb\s*\{?R\}?|R)\s*\^\s*([a-z]|\{[a-z]\}|\{([a-z])\s*\\times\s*\3\})"
)
_COMPARED = re.compile(r"(?:[<>=≤≥≠∈]|!=|\\(?:[lg]eq?|[lg]eqslant|[lg]t|neq?|in)(?![A-Za-z])).*")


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
    name: str = ""  # of the variable that gets the chain

    @property
    def declared(self) -> dict[str, list[str]]:
        names = {"vectors": self.vectors, "matrices": self.matrices}
        return names | {"functions": self.functions, "random": self.random}


def register(shell: InteractiveShell) -> None:
    from IPython.core.error import UsageError

    def check(line: str, cell: str) -> CheckedChain:
        r"""Check a chain of relations, in text or LaTeX.

        %%check
        assume: x > 0
        log(1 + x) <= x     # the tangent at 0
                   < 2*x

        Other settings are integer: n, random: X, function: g, vector: x, matrix: A and timeout: 30.
        "%%check tangent" also keeps the chain as tangent, for sb.latex(tangent) or by=tangent.
        """
        try:
            read = read_cell(line, cell)
            chain = chain_of(read)
            for note in strangers(read):
                print(note, file=sys.stderr)
            checked = chain.check(timeout=read.timeout)
        except InputError as error:
            raise UsageError(str(error)) from None  # shown as one line, with no traceback
        if read.name:
            shell.user_ns[read.name] = chain
        return checked

    shell.register_magic_function(check, "cell", "check")


def chain_of(cell: Cell) -> Chain:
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
    return chain


def strangers(cell: Cell) -> list[str]:
    """A note for each name that the settings speak of and the chain lacks: it may be mistyped."""
    used = Term("tuple", [step for step, _ in cell.steps]).names
    assumed = Term("tuple", cell.assume)
    subscripts = Term("tuple", [part.args[1] for part in assumed.walk() if part.op == "index"])
    said = {leaf.value for leaf in assumed.free - subscripts.free}
    said.update(cell.integers, *cell.declared.values())
    notes = []
    for name in sorted(said - used):
        close = get_close_matches(name, sorted(used - said), n=1, cutoff=0.5)
        advice = f" Did you mean {close[0]}?" if close else ""
        notes.append(f"Note: the settings speak of {name}, which is not in the chain.{advice}")
    return notes


def read_cell(first_line: str, text: str) -> Cell:
    cell, settings, body, macros = Cell(), [], [], []
    if first_line.strip().isidentifier() and not iskeyword(first_line.strip()):
        cell.name, first_line = first_line.strip(), ""
    if first_line.strip() and not _SETTING.fullmatch(first_line):
        raise InputError(
            "after %%check there may be only a name for the chain, "
            "or a setting such as 'assume: x > 0'"
        )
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
    for number, kind, value in settings:
        with at_place(f"line {number}"):
            _declare(cell, kind, value, preamble)
    assumed = [(number, value) for number, kind, value in settings if kind == "assume"]
    is_latex = any(_LATEX.search(line.partition("#")[0]) for _, line in body)
    # The steps and the assumptions show each other which names are vectors, or sequences.
    for _ in range(2):
        beside: list[Term] = []
        if is_latex:
            cell.steps, beside = _latex_steps("\n".join(line for _, line in body), cell, preamble)
        _declare_arrays(cell)
        cell.assume = []
        for number, value in assumed:
            with at_place(f"line {number}"):
                cell.assume += _assumptions(cell, value, preamble)
        cell.assume += [condition for condition in beside if condition not in cell.assume]
        _declare_arrays(cell)
        if not is_latex:
            cell.steps = _text_steps(body, cell)
    for k, (step, _) in enumerate(cell.steps):
        if step.op not in RELATIONS or step.op == "ne":
            raise InputError(f"step {k + 1}: a chain is linked by <=, <, =, >= and > alone")
        if k and step.args[0] is not cell.steps[k - 1][0].args[1]:
            raise InputError(f"step {k + 1} does not start where step {k} ends; use another cell")
    return cell


def _declare_arrays(cell: Cell) -> None:
    """In LaTeX a name is a vector or a matrix by its use."""
    leaves = Term("tuple", [*cell.assume, *(step for step, _ in cell.steps)]).free
    for names, sort in ((cell.vectors, VECTOR), (cell.matrices, MATRIX)):
        found = {leaf.value for leaf in leaves if linear_part(leaf.sort) is sort}
        names += sorted(found - {*cell.vectors, *cell.matrices, *cell.functions})


def _declare(cell: Cell, kind: str, value: str, preamble: str) -> None:
    """Every name is real unless it is said to be otherwise."""
    if kind == "timeout":
        is_number = re.fullmatch(r"\s*\d*\.?\d+\s*", value)
        cell.timeout = to_seconds(float(value) if is_number else value.strip())
    elif kind == "assume":
        for space in filter(None, map(_SPACE.fullmatch, _each_stated(value))):
            _declare(
                cell, "matrix" if r"\times" in space[2] else "vector", f"${space[1]}$", preamble
            )
    else:
        is_latex = _LATEX.search(value)
        parts = [read_term(part, preamble) if is_latex else part for part in _items(value)]
        lists = {"integer": cell.integers, "random": cell.random, "function": cell.functions}
        lists |= {"vector": cell.vectors, "matrix": cell.matrices, "matrice": cell.matrices}
        lists.get(kind, []).extend(to_names(parts, kind))


def _each_stated(value: str) -> list[str]:
    """The items of a list of assumptions, in which a, b > 0 speaks of both."""
    parts = _items(value)
    for k in reversed(range(len(parts) - 1)):
        rest = _COMPARED.search(parts[k + 1])
        is_listed = rest and _SYMBOL.fullmatch(parts[k + 1][: rest.start()].strip())
        if rest and is_listed and _SYMBOL.fullmatch(parts[k]) and not _COMPARED.search(parts[k]):
            parts[k] += f" {rest[0]}"
    return parts


def _assumptions(cell: Cell, value: str, preamble: str) -> list[Term]:
    def read(part: str) -> Term:
        steps = [step for step, _ in cell.steps]
        return read_term(
            part, preamble, steps, names_norms=False, takes_conditions=False, **cell.declared
        )

    found = []
    for part in filterfalse(_SPACE.fullmatch, _each_stated(value)):
        is_latex = _LATEX.search(value) and not _FACT.fullmatch(part)
        given = read(part) if is_latex else part
        names = (cell.functions, cell.vectors, cell.matrices)
        found.append(to_formula(given, "the assumption", *names)[0])
    return found


def _items(value: str) -> list[str]:
    """The parts between the commas and dollar signs that stand outside all brackets."""
    value = re.sub(r"(?<=\$)[\s,]*and\s*(?=\$)|(?<=\$)\s*\.\s*$", "", re.sub(r"\\[()]", "$", value))
    parts, depth = [""], 0
    for token in re.findall(r"\\[,; ]|\\q?quad\b|.", value):
        depth += (token in "([{") - (token in ")]}")
        if token in (",", ";", "$") and depth == 0:
            parts.append("")
        elif parts[-1].strip() or not re.fullmatch(r"\\[,; ]|\\q?quad", token):
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def _latex_steps(
    source: str, cell: Cell, preamble: str
) -> tuple[list[tuple[Term, str]], list[Term]]:
    """The steps with their reasons, and the conditions beside them: the chain assumes those."""
    steps, conditions = read_chain(source, preamble, **cell.declared)
    reasons = read_reasons(source, preamble)
    if len(reasons) != len(steps):  # a sign that says two things is in no chain
        reasons = [""] * len(steps)
    return list(zip(steps, map(_reason, reasons), strict=True)), list(dict.fromkeys(conditions))


def _reason(source: str) -> str:
    try:
        return TeX(source) if _LATEX.search(source) else source
    except InputError:
        return source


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
