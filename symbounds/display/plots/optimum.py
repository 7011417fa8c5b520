"""An objective, with the optimal parameter and a chosen one."""

from __future__ import annotations

import math

from matplotlib.axes import Axes

from symbounds.display.plots import canvas
from symbounds.display.plots.bounds import why_invalid
from symbounds.errors import InputError, at_place
from symbounds.kernel.binding import substitute
from symbounds.kernel.terms import Term, fact
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.points import open_conditions, read_point
from symbounds.numerics.subject import Subject
from symbounds.numerics.values import curve_of
from symbounds.syntax.inputs import listed


def objective(
    minimum: object,
    chosen: object = (),
    over: object = None,
    at: object = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """What ``minimize`` returned, with each ``chosen`` value and its loss.

    ``at`` gives values to the names that ``minimize`` left symbolic.
    """
    if not isinstance(minimum, Minimum):
        raise InputError("minimum: plot.objective takes what minimize returns")
    if len(minimum.variables) != 1:
        raise InputError("only an objective in one variable can be plotted")
    if minimum.place is None or minimum.least is None:
        raise InputError(f"there is no minimum to plot. {minimum.reason}")
    (x,), subject = minimum.variables, Subject(minimum.objective, minimum.assumptions)
    point = read_point(at, [x])
    open_conditions(subject, point)
    best, least = (canvas.number(term, point) for term in (*minimum.place, minimum.least))
    values = listed(chosen, "chosen")
    with at_place("chosen"):
        choices = [minimum.choice([value])[x] for value in values]
        marks = [canvas.number(choice, point) for choice in choices]
        if not all(abs(mark) < 1e300 for mark in marks):
            raise InputError("a value is too large to plot")
    ends = _around([best, *marks]) if over is None else canvas.ends_of(over, x, point)
    ax = canvas.axes(ax)
    xs = canvas.spread(ax, ends, 300, whole=fact("integer", x) in minimum.assumptions)
    ys = curve_of(subject, x, xs, point)
    written = minimum.subject or subject
    ax.plot(xs, ys, label=canvas.name_of(None, written), **canvas.style(0))
    missing = tuple(map(math.isnan, ys))
    canvas.shade(
        ax, xs, missing, f"not allowed: {why_invalid(subject, x, xs, missing, point)}", "///"
    )
    word = "optimal" if minimum else "best found"
    _mark(
        ax,
        f"{word} ({minimum.status})",
        x,
        best,
        least,
        "",
        marker="*",
        color="#0072b2",
        markersize=13,
    )
    tops = []
    for k, (choice, place) in enumerate(zip(choices, marks, strict=True)):
        open_conditions(subject, point | {x: substitute(choice, point)})
        tops.append(canvas.number(substitute(minimum.objective, {x: choice}), point))
        loss = f", {tops[-1] / least:.4g} times the minimum" if least > 0 else ""
        look = {"marker": "osD^"[k % 4], "color": "#d55e00", "markerfacecolor": "white"}
        _mark(ax, "chosen", x, place, tops[-1], loss, markersize=7, **look)
    # A pole at the edge must not flatten the part that matters.
    finite = sorted(y for y in ys if math.isfinite(y)) or [least]
    rise = max(2 * (max([least, *tops]) - least), finite[len(finite) * 4 // 5] - least)
    if rise > 0 and least + rise < finite[-1]:
        ax.set_ylim(least - rise / 10, least + rise)
    ax.set(xlabel=canvas.typeset(x), ylabel="objective")
    ax.set_title(canvas.settings(minimum.point | point, [written.formula]), fontsize=10)
    canvas.legend(ax)
    return ax


def _around(places: list[float]) -> tuple[float, float]:
    low, high = min(places), max(places)
    if low > 0:
        return low / 4.5, high * 4.5
    margin = max(high - low, abs(low), abs(high)) or 1
    return low - margin, high + margin


def _mark(
    ax: Axes, name: str, x: Term, place: float, height: float, more: str, **look: object
) -> None:
    label = f"{name}: {canvas.typeset(x)} = {place:.5g} gives {height:.5g}{more}"
    ax.plot([place], [height], linestyle="none", label=label, zorder=3, **look)
