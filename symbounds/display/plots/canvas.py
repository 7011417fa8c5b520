"""What the plots share: axes, line styles that differ in grey too, labels, ranges and files."""

from __future__ import annotations

import io
import math
import os
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.mathtext import MathTextParser
from matplotlib.ticker import LogLocator, NullFormatter
from matplotlib.transforms import ScaledTranslation

from symbounds.collector import importing
from symbounds.display.authored import plain
from symbounds.display.files import require_writable, write_files
from symbounds.errors import InputError, quoted
from symbounds.kernel.terms import Term, node
from symbounds.numerics.points import Point, fill, require_values, to_value
from symbounds.numerics.subject import Subject
from symbounds.numerics.values import value_at
from symbounds.syntax.inputs import listed, to_flag
from symbounds.syntax.latex.write import formula

FIGURE = {"figsize": (6.4, 4.8), "layout": "constrained"}
WIDE_FIGURE = FIGURE | {"figsize": (9, 4.8)}  # room for formulas beside the axes
FORMATS = ("pdf", "svg", "png")
_COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
_DASHES = ("-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (10, 2)), (0, (1, 2.5)))
_MARKERS = "os^Dvx"
_USUAL = {"n": (10, 1e7), "m": (10, 1e7), "delta": (1e-12, 1), "d": (1, 1000), "eps": (0.01, 0.5)}
_SPELLINGS = {  # LaTeX that mathtext knows by another name, or does without
    r"\\le\b": r"\\leq", r"\\ge\b": r"\\geq", r"\\ne\b": r"\\neq", r"\\t?frac": r"\\dfrac",
    r"\\[lr]vert\b": "|", r"\\[lr]Vert\b": r"\\|", r"\\[bB]igg?[lrm]?\b": "", r"\\mathop\b": "",
    r"\\implies": r"\\Rightarrow", r"\\(no)?limits": "", r"\\mathbb\{1\}": r"\\mathbf{1}",
}  # fmt: skip
_LONGEST = 70  # nodes of a formula in a label


def axes(ax: object, figure: Mapping[str, object] = FIGURE) -> Axes:
    if ax is None:
        with importing():
            from matplotlib import pyplot

        made, ax = pyplot.subplots(**figure)
        if "inline" in pyplot.get_backend():
            # pyplot would draw it after the cell, unseen, and the notebook then once more.
            made.canvas.draw_idle = lambda: None
    if not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not {type(ax).__name__}")
    ax.grid(True, color="0.9", linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def style(k: int, marked: bool = False) -> dict[str, object]:
    line = {"color": _COLOURS[k % len(_COLOURS)], "linestyle": _DASHES[k % len(_DASHES)]}
    return (
        line | {"linewidth": 1.7} | ({"marker": _MARKERS[k % 6], "markersize": 4} if marked else {})
    )


def legend(ax: Axes) -> None:
    """Under the axes, where long formulas hide nothing."""
    below = ax.transAxes + ScaledTranslation(0, -0.5, ax.figure.dpi_scale_trans)
    place = {"loc": "upper left", "bbox_to_anchor": (0, 0), "bbox_transform": below}
    ax.legend(frameon=False, fontsize=9, labelspacing=0.7, handlelength=3, borderaxespad=0, **place)


def shade(ax: Axes, xs: Sequence[float], marks: Sequence[bool], label: str, hatch: str) -> None:
    """Hatch the stretches of marked points, up to the points on either side."""
    start = None
    for k, mark in enumerate([*marks, False]):
        if mark and start is None:
            start = k
        elif not mark and start is not None:
            ends = xs[max(start - 1, 0)], xs[min(k, len(xs) - 1)]
            look = {"facecolor": "none", "edgecolor": "0.7", "linewidth": 0, "zorder": 0.6}
            ax.axvspan(*ends, hatch=hatch, label=label, **look)
            start, label = None, ""


@lru_cache(maxsize=512)
def _can_typeset(text: str) -> bool:
    try:
        MathTextParser("path").parse(text)
    except (ValueError, RecursionError):
        return False
    return True


def words(text: object, width: int = 80) -> str:
    """The user's own label: $...$ is typeset if it can be, and is otherwise left as it is."""
    text = re.sub("^_", " _", str(text))  # matplotlib hides a label that starts with one
    if "$" in text and _can_typeset(text):
        return text
    return textwrap.fill(text, width).replace("$", r"\$")


@lru_cache(maxsize=512)
def typeset(term: Term) -> str:
    if term.size <= _LONGEST:
        tex = formula(term)
        for spelling, known in _SPELLINGS.items():
            tex = re.sub(spelling, known, tex)
        if _can_typeset(f"${tex}$"):
            return f"${tex}$"
    return words(textwrap.shorten(str(term), 70, placeholder=" ..."))


def name_of(label: object, subject: Subject) -> str:
    """A result that does not hold says so wherever it is named."""
    if label is None and subject.id:
        title = plain(subject.title)
        if title and not subject.caution:
            return words(f"{title} ({subject.name})", 65)  # two results may share a title
        return "\n".join(map(words, filter(None, [title, subject.caution or subject.name])))
    name = typeset(subject.formula) if label is None else words(label)
    return f"{name} ({words(subject.caution)})" if subject.caution else name


def settings(point: Point, terms: Iterable[Term]) -> str:
    """The values that the terms use, for a title."""
    used = frozenset().union(*(term.free for term in terms))
    shown = [typeset(node("eq", leaf, value)) for leaf, value in point.items() if leaf in used]
    return "\n".join(",  ".join(shown[k : k + 5]) for k in range(0, len(shown), 5))


def number(term: Term, point: Point) -> float:
    require_values(term, point)
    return float(value_at(Subject(fill(term, point)), {}, 17))


def read_ends(over: object) -> list[Term]:
    if len(given := listed(over, "over")) != 2:
        raise InputError(f"over must be the two ends of a range, not {quoted(over)}")
    return [to_value(end, "over") for end in given]


def ends_of(over: object, x: Term, point: Point) -> tuple[float, float]:
    if over is None and x.value not in _USUAL:
        raise InputError(f"give the range of {x} to plot over, as in over=(1, 100)")
    low, high = (number(end, point) for end in read_ends(_USUAL[x.value] if over is None else over))
    if not -1e305 < low < high < 1e305:
        raise InputError(f"the range of {x} must rise, and fit in floats; got {low:g} to {high:g}")
    return low, high


def spread(ax: Axes, ends: tuple[float, float], count: object, whole: bool = False) -> list[float]:
    """Points along the x axis, which is logarithmic if the range is wide."""
    if isinstance(count, bool) or not isinstance(count, int) or not 2 <= count <= 100_000:
        raise InputError(f"points must be a whole number from 2 to 100,000, not {quoted(count)}")
    low, high = ends
    is_wide = low > 0 and high >= 20 * low
    xs = (np.geomspace if is_wide else np.linspace)(low, high, count).tolist()
    ax.set_xscale("log" if is_wide else "linear")
    ax.set_xlim(low, high)
    if is_wide and high <= 1000 * low:  # few powers of ten: plain numbers, at 1, 2 and 5
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(NullFormatter())
    return sorted({round(x) for x in xs}) if whole else xs


def fit_heights(ax: Axes, curves: Iterable[Sequence[float]]) -> None:
    """A logarithmic axis, if nearly all the values are positive and they range widely."""
    finite: list[float] = []
    lows = []  # of the curves that floats can follow
    plunges = False
    for curve in curves:
        ys = [y for y in curve if math.isfinite(y)]
        if 0 in ys and any(0 < y < 1e-100 for y in ys):  # an exponential tail, which underflows
            plunges, ys = True, [y for y in ys if y]
        else:
            lows += [y for y in ys if y > 0]
        finite += ys
    positive = [y for y in finite if y > 0]
    if positive and len(positive) >= 0.85 * len(finite) and max(positive) >= 30 * min(positive):
        ax.set_yscale("log", nonpositive="mask")
        if plunges and max(positive) > 1e-250:
            ax.set_ylim(min([max(positive) / 1e15, *lows]) / 3, max(positive) * 3)
        if len(positive) < len(finite):
            ax.plot([], [], " ", label="values that are not positive are off this axis")


def check_path(path: object, overwrite: bool) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the path must be text, not {type(path).__name__}")
    file = Path(path)
    if file.suffix[1:].lower() not in FORMATS:
        raise InputError(f"the path {file} must end in .pdf, .svg or .png")
    if not to_flag(overwrite, "overwrite") and os.path.lexists(file):
        raise InputError(f"{file} exists; choose another name, or ask to overwrite it")
    require_writable(file)
    return file


def save(ax: Axes, path: object, *, overwrite: bool = False) -> None:
    """Write the figure as PDF, SVG or PNG, by the ending of ``path``."""
    file, data = check_path(path, overwrite), io.BytesIO()
    if not hasattr(getattr(ax, "figure", None), "savefig"):
        raise InputError(f"ax must be the axes that a plot returned, not {type(ax).__name__}")
    ax.figure.savefig(data, format=file.suffix[1:].lower(), dpi=150, bbox_inches="tight")
    write_files({check_path(file, overwrite): data.getvalue()})  # one may have appeared meanwhile
