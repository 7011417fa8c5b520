"""Bounds that follow their sliders. The curves and the numbers are those of ``sb.curve``."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from symbounds.display.html import text
from symbounds.display.plots import canvas, markov
from symbounds.display.subjects import subjects_of
from symbounds.display.widgets.panel import Panel, View, slider, toolkit
from symbounds.display.widgets.stage import WIDTH, Stage
from symbounds.display.widgets.stops import round_values
from symbounds.errors import InputError, quoted
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.terms import Term, num, var
from symbounds.numerics.points import (
    Outside,
    Point,
    one_name,
    read_point,
    require_values,
    to_value,
)
from symbounds.numerics.subject import Subject
from symbounds.numerics.values import UNINFORMATIVE, curve_of, value_at
from symbounds.search.models import Model

if TYPE_CHECKING:
    from ipywidgets import SelectionSlider

_POINTS, _DIGITS = 120, 6
_MOST_BITS = 400  # beyond this, the exact law takes too long for a slider
_N, _T, _THETA = map(var, ("n", "t", "theta"))


def bound(
    bounds: object,
    variable: object = "n",
    over: object = None,
    at: object = None,
    *,
    sliders: object = None,
    assume: object = (),
    kind: str | None = None,
) -> Panel:
    """Bounds against ``variable``, as in ``plot.bound``, with a slider for it and for ``sliders``.

    ``sliders`` maps a name to a range ``(low, high)`` or to a list of values. Each slider starts
    at the value in ``at``, or else in the middle.
    """
    toolkit()
    x = one_name(variable, "the variable")
    named = subjects_of(bounds, "bounds", assume, kind)
    subjects = [subject for _, subject in named]
    if not isinstance(sliders, Mapping | None):
        raise InputError("sliders must map names to ranges, as in {'delta': (1e-9, 0.5)}")
    given = {one_name(name, "a key of sliders"): spec for name, spec in (sliders or {}).items()}
    starts = read_point(at)
    # Read apart from the moving names, so that a formula in them goes on following them.
    written = at if isinstance(at, Mapping) else {}
    fixed = read_point({k: v for k, v in written.items() if _leaf(k) not in {x, *given}})
    ends = canvas.ends_of(over, x, starts)
    whole = {leaf for leaf in (x, *given) if any(subject.counts(leaf) for subject in subjects)}
    stops = {
        leaf: _stops(leaf, spec, starts.get(leaf), leaf in whole)
        for leaf, spec in ({x: ends} | given).items()
    }
    used = frozenset().union(*(substitute(s.formula, fixed).free for s in subjects))
    for leaf in stops:
        if leaf not in used:
            raise InputError(f"no bound depends on {leaf}, so its slider would move nothing")
    for subject in subjects:
        require_values(subject.formula, fixed, list(stops))
    controls = {str(leaf): _slider(leaf, *found) for leaf, found in stops.items()}
    stage = Stage([canvas.name_of(label, subject) for label, subject in named])
    xs = canvas.spread(stage.ax, ends, _POINTS, x in whole)

    def point_at(values: Mapping[Term, Term]) -> Point:
        return {leaf: substitute(term, values) for leaf, term in fixed.items()} | dict(values)

    @lru_cache(maxsize=256)
    def curves(setting: tuple[tuple[Term, Term], ...]) -> list[list[float]]:
        return [_curve(subject, x, xs, point_at(dict(setting))) for subject in subjects]

    first = {leaf: start for leaf, (_, start) in stops.items() if leaf is not x}
    extremes = [first | {leaf: stops[leaf][0][k]} for leaf in first for k in (0, -1)]
    reach = [curves(tuple(setting.items())) for setting in (first, *extremes)]
    _fit(stage.ax, reach, all(subject.is_at_most_one for subject in subjects))
    stage.ax.set(xlabel=canvas.typeset(x), ylabel="bound")
    numbers = {leaf: term for leaf, term in fixed.items() if not term.free}
    stage.ax.set_title(canvas.settings(numbers, [s.formula for s in subjects]), fontsize=10)
    stage.freeze()

    def render(values: dict[str, Term]) -> View:
        now = {leaf: values[str(leaf)] for leaf in stops}
        found = [_reading(subject, point_at(now)) for subject in subjects]
        lines = curves(tuple((leaf, now[leaf]) for leaf in first))
        picture = stage.frame(xs, lines, canvas.number(now[x], {}), [y for y, _ in found])
        rows = [(_name(*pair), words) for pair, (_, words) in zip(named, found, strict=True)]
        return View(_readout(now, rows), picture, WIDTH)

    return Panel(controls, render)


def dependence(
    n: object = 100,
    t: object = "0.15",
    theta: object = "0.5",
    *,
    bounds: object = None,
    at: object = None,
) -> Panel:
    """The exact tail of the mean of n fair bits against t, with a slider for their correlation.

    ``bounds`` and ``at`` are as in ``plot.dependence``. The readout says which bounds fail.
    """
    toolkit()
    size, _ = markov.read_sizes(n, t, _MOST_BITS)
    named, fixed = markov.read_bounds(bounds, at, size)
    strengths = _stops(_THETA, [k / 100 for k in range(100)], to_value(theta, "theta"), False)
    if not 0 <= markov.rational(theta, "theta") < 1:
        raise InputError(f"theta must be from 0 to below 1, not {quoted(theta)}")
    margins = _stops(_T, [k / 100 for k in range(1, 51)], to_value(t, "t"), False)
    controls = {"theta": _slider(_THETA, *strengths), "t": _slider(_T, *margins)}
    stage = Stage(["exact tail", *(markov.name_of(*pair) for pair in named)])
    xs = [k / 100 for k in range(1, 51)]
    stage.ax.set(xlim=(0, 0.5), yscale="log", ylim=(1e-8, 2), xlabel="$t$", ylabel=markov.TAIL)
    stage.ax.set_title(f"A two-state Markov chain,  $n = {size}$", fontsize=10)
    stage.freeze()

    @lru_cache(maxsize=64)
    def curves(strength: Fraction) -> list[list[float]]:
        found = [[float(_tail(size, Fraction(str(v)), strength)) for v in xs]]
        for _, subject in named:
            points = markov.points_for(subject, fixed, strength)
            found.append(np.fmin.reduce([_curve(subject, _T, xs, p) for p in points]).tolist())
        return found

    def render(values: dict[str, Term]) -> View:
        now = {_THETA: values["theta"], _T: values["t"]}
        strength, there = (markov.rational(value, str(leaf)) for leaf, value in now.items())
        tail = _tail(size, there, strength)
        ys, rows = [float(tail)], [("exact tail", _reading(Subject(num(tail)), {})[1])]
        for label, subject in named:
            term = markov.bound_at(subject, fixed | {_T: now[_T]}, strength)
            y, words = (math.nan, "not valid") if term is None else _reading(Subject(term), {})
            if term is not None and exact.sign(term - tail) == -1:
                words += " ✗ fails: it is below the exact tail"
            ys.append(y)
            rows.append((_name(label, subject) + markov.unmet(subject), words))
        return View(_readout(now, rows), stage.frame(xs, curves(strength), float(there), ys), WIDTH)

    return Panel(controls, render)


@lru_cache(maxsize=64)
def _tails(n: int, theta: Fraction) -> list[Fraction]:
    """Entry k is the probability of at least k ones."""
    law = Model(Z=markov.chain(theta)).value(f"Sum(Z[i], (i, 1, {n}))")
    return list(accumulate(law.get(k, Fraction(0)) for k in range(n, -1, -1)))[::-1]


def _tail(n: int, t: Fraction, theta: Fraction) -> Fraction:
    return _tails(n, theta)[math.ceil(n * (Fraction(1, 2) + t))]


def _leaf(name: object) -> Term:
    return one_name(name, "a name in at")


def _stops(leaf: Term, spec: object, start: Term | None, whole: bool) -> tuple[list[Term], Term]:
    """The values of a slider in rising order, and the first to show. Short decimals are exact."""
    if isinstance(spec, tuple) and len(spec) == 2:
        inside = round_values(*canvas.ends_of(spec, leaf, {}), whole)
        spec = [int(v) if v == int(v) and abs(v) <= 1e7 else v for v in inside]
    if not isinstance(spec, list | range) or not 1 <= len(spec) <= 10_000:
        raise InputError(f"the slider {leaf} needs a range (low, high), or a list of values")
    terms = [to_value(value, leaf) for value in spec] + ([] if start is None else [start])
    by_size = {canvas.number(term, {}): term for term in terms}
    values = [by_size[size] for size in sorted(by_size)]
    return values, values[len(values) // 2] if start is None else start


def _slider(leaf: Term, values: Sequence[Term], start: Term) -> SelectionSlider:
    return slider(str(leaf), [(str(value), value) for value in values], start)


def _curve(subject: Subject, x: Term, xs: list[float], point: Point) -> list[float]:
    if x in substitute(subject.formula, point).free:
        return curve_of(subject, x, xs, point)
    return [_reading(subject, point)[0]] * len(xs)  # a level to compare with


def _reading(subject: Subject, point: Point) -> tuple[float, str]:
    try:
        value = value_at(subject, point, _DIGITS)
    except Outside as error:
        return math.nan, f"not valid: {error}"
    return float(value), f"{value}{f' ({UNINFORMATIVE})' * value.uninformative}"


def _fit(ax: Axes, reach: Sequence[Sequence[Sequence[float]]], is_probability: bool) -> None:
    """The axes stay put, so that the eye sees the curves move. They fit each slider's two ends."""
    now = [y for curve in reach[0] for y in curve if math.isfinite(y)]
    ever = [y for curves in reach for curve in curves for y in curve if math.isfinite(y)]
    if not ever:
        raise InputError("no bound is valid anywhere in this range")
    low, high = min(ever), max(ever)
    if low < 0 or high == 0:
        margin = (high - low) / 20 or 1
        ax.set_ylim(low - margin, high + margin)
        return
    high = min(
        high, 1000 * max(now or ever) or high, 10 if is_probability and low < 1 else math.inf
    )
    low = max(min(y for y in ever if y > 0), high * 1e-12, min(now or ever) / 1000)
    ax.set_yscale("log", nonpositive="mask")
    ax.set_ylim(low / 1.2, high * 1.2)


def _name(label: object, subject: Subject) -> str:
    name = str(subject.id or subject.formula) if label is None else str(label)
    return f"{name} ({subject.caution})" if subject.caution else name


def _readout(now: Mapping[Term, Term], rows: Sequence[tuple[str, str]]) -> str:
    where = ", ".join(f"{leaf} = {value}" for leaf, value in now.items())
    lines = "".join(f"<br>{text(name)}: <b>{text(words)}</b>" for name, words in rows)
    return f'<p class="readout">At {text(where)}{lines}</p>'
