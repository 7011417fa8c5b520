"""Bounds and sample sizes against one of their parameters."""

from __future__ import annotations

import math
from collections.abc import Mapping

from matplotlib.axes import Axes

from symbounds.display.plots import canvas
from symbounds.display.subjects import subjects_of
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.domains import defined_parts
from symbounds.kernel.terms import Term, node, var
from symbounds.numerics.blocks import MIXING, least_size
from symbounds.numerics.points import NoAnswer, Point, one_name, read_point, to_value, with_value
from symbounds.numerics.question import question_of, size_name
from symbounds.numerics.sizes import size_of
from symbounds.numerics.subject import Subject, labelled
from symbounds.numerics.values import curve_of
from symbounds.syntax.inputs import listed

_HATCHES = ("///", "\\\\\\", "|||", "---")
_MOST_STRETCHES = 4


def bound(
    bounds: object,
    variable: object = "n",
    over: object = None,
    at: object = None,
    *,
    assume: object = (),
    kind: str | None = None,
    points: int = 200,
    ax: Axes | None = None,
) -> Axes:
    """One bound, a list of them or {label: bound}, against ``variable`` from over[0] to over[1].

    The range where a condition fails is hatched, and the legend names the condition.
    """
    x = one_name(variable, "the variable")
    point = read_point(at, [x])
    named = subjects_of(bounds, "bounds", assume, kind)
    ends = canvas.ends_of(over, x, point)
    ax = canvas.axes(ax)
    whole = any(subject.counts(x) for _, subject in named)
    xs = canvas.spread(ax, ends, points, whole)
    curves_drawn: list[list[float]] = []
    gaps: dict[tuple[str, tuple[bool, ...]], list[int]] = {}
    for k, (label, subject) in enumerate(named):
        if x in substitute(subject.formula, point).free or len(named) == 1:
            ys = curve_of(subject, x, xs, point)
        else:  # a level to compare with
            ys = [canvas.number(subject.formula, point)] * len(xs)
        ax.plot(xs, ys, label=canvas.name_of(label, subject), **canvas.style(k))
        curves_drawn.append(ys)
        if any(missing := tuple(map(math.isnan, ys))):
            gaps.setdefault((why_invalid(subject, x, xs, missing, point), missing), []).append(
                k + 1
            )
    for k, ((why, missing), curves) in enumerate(gaps.items()):
        which = "" if len(curves) == len(named) else f" for curve {', '.join(map(str, curves))}"
        canvas.shade(ax, xs, missing, f"not valid{which}: {why}", _HATCHES[k % len(_HATCHES)])
    if any(subject.is_at_most_one for _, subject in named) and any(
        y > 1 for ys in curves_drawn for y in ys
    ):
        ax.axhline(1, color="0.45", linewidth=0.8, label="above 1, the bound says nothing")
    canvas.fit_heights(ax, curves_drawn)
    ax.set(xlabel=canvas.typeset(x), ylabel="bound")
    ax.set_title(canvas.settings(point, [s.formula for _, s in named]), fontsize=10)
    canvas.legend(ax)
    return ax


def why_invalid(
    subject: Subject, x: Term, xs: list[float], missing: tuple[bool, ...], point: Point
) -> str:
    """The first condition that fails at each end of each invalid stretch."""
    padded = (False, *missing, False)
    ends = [k for k in range(len(xs)) if missing[k] and not (padded[k] and padded[k + 2])]
    failed: dict[Term, None] = {}
    for k in ends[: 2 * _MOST_STRETCHES]:
        there = with_value(point, x, to_value(xs[k], x))
        for condition in (*subject.conditions, *defined_parts(subject.formula)):
            closed = substitute(condition, there)
            if closed.is_real and not closed.free and exact.truth(closed) is False:
                failed[condition] = None
                break
    return "needs " + " and ".join(map(canvas.typeset, failed)) if failed else "undefined"


def sample_sizes(
    conditions: object,
    variable: object = "eps",
    over: object = None,
    at: object = None,
    *,
    mixing: object = (),
    target: object = None,
    assume: object = (),
    points: int = 9,
    ax: Axes | None = None,
) -> Axes:
    """The sample size that each condition or bound needs, against ``variable``.

    One that mentions ``beta_a`` gets a curve for each formula in ``mixing``, with blocks (a, mu)
    that are within 2% of the best.
    """
    x = one_name(variable, "the variable")
    point = read_point(at, [x])
    curves: list[tuple[str, Subject, Point]] = []
    target = None if target is None else to_value(target, "target")
    for rate in mixing.values() if isinstance(mixing, Mapping) else listed(mixing, "mixing"):
        to_value(rate, "mixing")  # even if no condition needs it
    for label, subject in subjects_of(conditions, "conditions", assume, relations=True):
        name = canvas.name_of(label, subject)
        if MIXING not in subject.formula.free or MIXING in point:
            curves.append((name, subject, point))
            continue
        for tag, rate in labelled(mixing, "mixing"):
            term = to_value(rate, "mixing")
            beta = Term("call", (var("beta"), var("a")))
            text = canvas.typeset(node("eq", beta, term)) if tag is None else canvas.words(tag)
            curves.append((f"{name}, {text}", subject, read_point({**point, MIXING: term})))
    ends = canvas.ends_of(over, x, point)
    ax = canvas.axes(ax)
    whole = any(subject.counts(x) for _, subject, _ in curves)
    xs = [v if whole else float(f"{v:.4g}") for v in canvas.spread(ax, ends, points, whole)]
    for k, (name, subject, values) in enumerate(curves):
        ys = [_size(subject, with_value(values, x, to_value(v, x)), target) for v in xs]
        note = " (gaps: no size was found)" if any(map(math.isnan, ys)) else ""
        ax.plot(xs, ys, label=name + note, clip_on=False, **canvas.style(k, marked=True))
    ax.set(xlabel=canvas.typeset(x), ylabel="samples needed", yscale="log")
    ax.set_title(canvas.settings(point, [s.formula for _, s, _ in curves]), fontsize=10)
    canvas.legend(ax)
    return ax


def _size(subject: Subject, point: Point, target: Term | None) -> float:
    size = size_name(subject, point)
    question = question_of(subject, size, point, None if subject.formula.is_formula else target)
    try:
        found = least_size(question) if MIXING in subject.formula.free else size_of(question, 20)
    except NoAnswer:
        return math.nan
    return float(found) if found < 10**300 else math.nan
