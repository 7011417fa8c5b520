"""Bounds and sample sizes over a grid of parameters, as text, CSV, booktabs or HTML."""

from __future__ import annotations

import csv
import html
import io
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from symbounds.display.subjects import subjects_of
from symbounds.errors import InputError, quoted
from symbounds.kernel.certified.digits import Rounding
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import Term, node
from symbounds.numerics.points import (
    NoAnswer,
    Outside,
    Point,
    check_digits,
    one_name,
    read_point,
    to_value,
)
from symbounds.numerics.question import question_of, size_name
from symbounds.numerics.sizes import size_of
from symbounds.numerics.subject import Subject
from symbounds.numerics.values import UNINFORMATIVE, value_at
from symbounds.syntax.inputs import listed
from symbounds.syntax.latex.write import formula
from symbounds.syntax.latex.write.prose import escape

MAX_CELLS = 100_000
_FORMULA = re.compile(r"(?!-[0-9.]+(e[-+]?[0-9]+|/[0-9]+)?\Z)([\t\r]|\s*[-=+@])", re.IGNORECASE)
_ROUNDINGS = {"up": "rounded up", "down": "rounded down", "nearest": "rounded"}


class Cell(NamedTuple):
    number: str  # empty where there is none
    note: Sentence = ()


@dataclass(frozen=True, repr=False)
class Table:
    """Public: ``text()``, ``csv()``, ``latex()`` and ``rows``."""

    variables: tuple[Term, ...]
    columns: tuple[tuple[object, Subject], ...]
    body: tuple[tuple[tuple[Term, ...], tuple[Cell, ...]], ...]
    caption: Sentence

    @property
    def names(self) -> list[str]:
        columns = [str(s.name or s.formula) if k is None else str(k) for k, s in self.columns]
        return [*map(str, self.variables), *columns]

    @property
    def rows(self) -> list[list[str | None]]:
        """The values as text: those of the grid, then one for each column, or None."""
        return [[*map(str, keys), *(c.number or None for c in cells)] for keys, cells in self.body]

    @property
    def marks(self) -> dict[Sentence, str]:
        """A letter or two for each note."""
        cautions = [_caution(subject) for _, subject in self.columns]
        notes = filter(None, [*cautions, *(cell.note for _, cells in self.body for cell in cells)])
        return {n: chr(97 + k % 26) * (k // 26 + 1) for k, n in enumerate(dict.fromkeys(notes))}

    def _plain(self) -> tuple[list[list[str]], list[str]]:
        marks = self.marks

        def marked(text: str, note: Sentence) -> str:
            return f"({marks[note]}) {text}" if note else text

        cautions = [*[()] * len(self.variables), *(_caution(s) for _, s in self.columns)]
        grid = [list(map(marked, self.names, cautions))]
        for keys, cells in self.body:
            grid.append([*map(str, keys), *(marked(c.number or "-", c.note) for c in cells)])
        return grid, [
            _said(self.caption),
            *(f"({mark}) {_said(note)}." for note, mark in marks.items()),
        ]

    def text(self) -> str:
        grid, notes = self._plain()
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        grid.insert(1, ["-" * width for width in widths])
        return "\n".join([*("  ".join(map(str.rjust, row, widths)) for row in grid), "", *notes])

    def csv(self) -> str:
        """Numbers alone in the cells; what must be said of them is in a last column, notes."""
        lines = [_csv_line([*self.names, "notes"])]
        names = self.names[len(self.variables) :]
        cautions = [subject.caution for _, subject in self.columns if subject.caution]
        for row, (_, cells) in zip(self.rows, self.body, strict=True):
            notes = [
                f"{name}: {_said(c.note)}" for name, c in zip(names, cells, strict=True) if c.note
            ]
            lines.append(_csv_line([*row, ". ".join([*cautions, *notes])]))
        return "".join(lines)

    def latex(self) -> str:
        """A tabular with its notes under it. It needs the booktabs package."""
        marks = self.marks

        def marked(tex: str, note: Sentence) -> str:
            return rf"\textsuperscript{{{marks[note]}}}\,{tex}" if note else tex

        head = [f"${formula(leaf)}$" for leaf in self.variables]
        for label, subject in self.columns:
            named = label is not None or subject.id
            name = (
                escape(str(subject.name if label is None else label))
                if named
                else f"${formula(subject.formula)}$"
            )
            head.append(marked(name, _caution(subject)))
        rows = [
            [
                *(f"${formula(key)}$" for key in keys),
                *(marked(_tex(c.number), c.note) for c in cells),
            ]
            for keys, cells in self.body
        ]
        top, *body = (" & ".join(row) + r" \\" for row in (head, *rows))
        notes = [_typeset(self.caption), *(marked(_typeset(note) + ".", note) for note in marks)]
        lines = [rf"\begin{{tabular}}{{{'r' * len(head)}}}", r"\toprule", top, r"\midrule", *body]
        foot = r"\par\smallskip{\footnotesize\noindent " + "\n".join(notes) + r"\par}"
        return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", foot])

    def _repr_html_(self) -> str:
        grid, notes = self._plain()
        rows = (
            "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row)
            for tag, row in zip(["th", *["td"] * len(self.body)], grid, strict=True)
        )
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        foot = "<br>".join(map(html.escape, notes))
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><table>{body}</table><p>{foot}</p></div>'
        )

    def __repr__(self) -> str:
        return self.text()


def _csv_line(cells: list[str | None]) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    out = io.StringIO()
    guarded = ["'" + cell if cell and _FORMULA.match(cell) else cell for cell in cells]
    csv.writer(out).writerow(guarded)  # with its own line ending, it quotes a carriage return too
    return out.getvalue().removesuffix("\r\n") + "\n"


def _caution(subject: Subject) -> Sentence:
    return (subject.caution,) if subject.caution else ()


def _said(sentence: Sentence) -> str:
    return "".join(str(p).replace("==", "=") if isinstance(p, Term) else p for p in sentence)


def _typeset(sentence: Sentence) -> str:
    return "".join(
        escape(part) if isinstance(part, str) else f"${formula(part)}$" for part in sentence
    )


def _tex(number: str) -> str:
    mantissa, _, exponent = number.partition("e")
    power = rf" \times 10^{{{exponent}}}" if exponent else ""
    return f"${mantissa}{power}$" if number else "--"


def table(
    columns: object,
    over: object,
    at: object = None,
    *,
    digits: int = 4,
    rounding: Rounding = "up",
    assume: object = (),
    kind: str | None = None,
) -> Table:
    """One row for each combination of the values in ``over``, a dict of lists.

    ``columns`` is a bound, a list of them or {label: bound}. A column that is a condition on n
    gives sample sizes. Values are rounded up, so that an upper bound stays one.
    """
    if not isinstance(over, Mapping) or not over:
        raise InputError("over must be a dict of lists, such as {'n': [100, 1000]}")
    if not isinstance(rounding, str) or rounding not in _ROUNDINGS:
        raise InputError(f"rounding must be 'up', 'down' or 'nearest', not {quoted(rounding)}")
    grid = {
        one_name(k, "a key of over"): [to_value(v, k) for v in listed(vs, "over")]
        for k, vs in over.items()
    }
    named = tuple(subjects_of(columns, "columns", assume, kind, relations=True))
    if not 0 < math.prod(map(len, grid.values())) * len(named) <= MAX_CELLS:
        raise InputError(f"a table must have from 1 to {MAX_CELLS:,} cells")
    fixed, digits, body = read_point(at, grid), check_digits(digits), []
    used = frozenset().union(*(t.free for _, s in named for t in (s.formula, *s.conditions)))
    used = used.union(*(value.free for value in fixed.values()))
    if unused := [str(leaf) for leaf in grid if leaf not in used]:
        raise InputError(f"no column depends on {', '.join(unused)}")
    for keys in product(*grid.values()):
        point = read_point(fixed | dict(zip(grid, keys, strict=True)))
        body.append((keys, tuple(_cell(s, point, digits, rounding) for _, s in named)))
    given = [node("eq", leaf, value) for leaf, value in fixed.items() if leaf in used]
    caption: list[str | Term] = [
        part for k, eq in enumerate(given) for part in (", " if k else "At ", eq)
    ]
    said = [""] if not given else ["."]
    if not all(subject.formula.is_formula for _, subject in named):
        said.append(f"Values are {_ROUNDINGS[rounding]} to {digits} digits.")
    if any(subject.formula.is_formula for _, subject in named):
        said.append("For a condition: the least sample size from which it always holds.")
    return Table(tuple(grid), named, tuple(body), (*caption, " ".join(said).strip()))


def _cell(subject: Subject, point: Point, digits: int, rounding: Rounding) -> Cell:
    try:
        if subject.formula.is_formula:
            size = size_name(subject, point)
            return Cell(str(size_of(question_of(subject, size, point, None), 20)))
        value = value_at(subject, point, digits, rounding)
    except Outside as error:
        return Cell("", error.brief)
    except NoAnswer as error:
        return Cell("", ("There is none" if error.status == "refuted" else "Not certified",))
    notes = [UNINFORMATIVE] * value.uninformative
    notes += [f"{p.name} is not whole here" for p in subject.provisos if not p.is_met(point)][:1]
    if notes and not value.uninformative:
        notes[0] = f"only a guide: {notes[0]}"
    said = "; ".join(notes)
    return Cell(str(value), (said[0].upper() + said[1:],) if said else ())
