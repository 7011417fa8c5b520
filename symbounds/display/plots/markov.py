"""Tail bounds against the exact tail of a Markov chain, as its dependence grows."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from matplotlib.axes import Axes

from symbounds.display.plots import canvas
from symbounds.display.subjects import subjects_of
from symbounds.errors import InputError, quoted
from symbounds.kernel.certified import exact
from symbounds.kernel.terms import Term, num, var
from symbounds.numerics.blocks import BLOCK_LENGTH, BLOCK_PAIRS, MIXING
from symbounds.numerics.points import Outside, Point, fill, read_point, require_values, to_value
from symbounds.numerics.subject import Subject
from symbounds.numerics.values import value_at
from symbounds.search.models import MarkovLaw, Model, markov
from symbounds.syntax.inputs import listed

_FOR_CHAINS = "markov.mcdiarmid"
BOUNDS = {
    "as printed": "lauer.thm1",
    "with the chain's contraction": _FOR_CHAINS,
    "by blocks of the best length": "lemma.blocking_tail",  # for one member, E[Phi(Y)] is 0
}
TAIL = r"$\mathbb{P}[\,\mathrm{mean} \geq 1/2 + t\,]$"
_STRENGTHS = (*(Fraction(k, 20) for k in range(20)), Fraction(49, 50))
_MOST_POINTS = 2000
_OF_THE_MEAN = {"eps": "t", "V": "1/n", "B": 1}  # the catalogue's names, for a mean of bits
_N, _T, _THETA = map(var, ("n", "t", "theta"))


def dependence(
    n: object = 200,
    t: object = "0.1",
    *,
    bounds: object = None,
    at: object = None,
    strengths: object = None,
    ax: Axes | None = None,
) -> Axes:
    """P[mean of n bits >= 1/2 + t], exactly, for fair bits whose neighbours have correlation theta.

    ``bounds`` are formulas in n, t and theta, or in blocks a and mu (n = 2*a*mu) with the chain's
    mixing coefficient ``beta_a``. Where the exact tail is above a bound, that bound is crossed.
    """
    size, margin = read_sizes(n, t, _MOST_POINTS)
    given = _STRENGTHS if strengths is None else listed(strengths, "strengths")
    thetas = sorted({rational(theta, "strengths") for theta in given})
    if not thetas or not 0 <= thetas[0] <= thetas[-1] < 1:
        raise InputError("strengths must be numbers from 0 to below 1")
    named, point = read_bounds(bounds, at, size)
    point[_T] = to_value(t, "t")
    tails = [exact_tail(size, margin, theta) for theta in thetas]
    ax, xs = canvas.axes(ax), list(map(float, thetas))
    ax.plot(xs, list(map(float, tails)), label="exact tail", zorder=3, **canvas.style(0, True))
    for k, (label, subject) in enumerate(named, start=1):
        terms = [bound_at(subject, point, theta) for theta in thetas]
        ys = [math.nan if term is None else canvas.number(term, {}) for term in terms]
        look = canvas.style(k)
        ax.plot(xs, ys, label=name_of(label, subject), **look)
        fails = [
            j for j, (term, tail) in enumerate(zip(terms, tails, strict=True))
            if term is not None and exact.sign(term - tail) == -1
        ]  # fmt: skip
        if fails:
            note = (
                f"the bound above fails here, first at {canvas.typeset(_THETA)} = {xs[fails[0]]:g}"
            )
            crosses = [xs[j] for j in fails], [ys[j] for j in fails]
            ax.plot(*crosses, "x", color=look["color"], markersize=7, label=note)
    ax.set_yscale("log", nonpositive="mask")
    ax.set_ylim(top=1.5)
    ax.set_xlabel(rf"dependence: the correlation {canvas.typeset(_THETA)} of neighbouring bits")
    ax.set_ylabel(TAIL)
    ax.set_title(f"A two-state Markov chain,  {canvas.settings(point, [_N, _T])}", fontsize=10)
    canvas.legend(ax)
    return ax


def read_sizes(n: object, t: object, most: int) -> tuple[int, Fraction]:
    size, margin = rational(n, "n"), rational(t, "t")
    if size.denominator != 1 or not 2 <= size <= most:
        raise InputError(f"n must be a whole number from 2 to {most:,}, not {quoted(n)}")
    if not 0 < margin <= Fraction(1, 2):
        raise InputError(f"t must be above 0 and at most 1/2, not {quoted(t)}")
    return int(size), margin


def read_bounds(bounds: object, at: object, n: int) -> tuple[list[tuple[object, Subject]], Point]:
    """The labelled bounds, and the values that depend on neither theta nor the blocks."""
    given = subjects_of(BOUNDS if bounds is None else bounds, "bounds")
    # A repair may well assume independence. The advice must be a bound that holds for this chain.
    named = [(label, replace(s, repair=_FOR_CHAINS) if s.repair else s) for label, s in given]
    point = {_N: num(n)} | read_point(_OF_THE_MEAN) | read_point(at, (_N, _T, _THETA))
    return named, point


def name_of(label: object, subject: Subject) -> str:
    name = canvas.name_of(label, subject)
    if label is not None and not subject.caution:  # else the name already says what is drawn
        name += f": {subject.id or canvas.typeset(subject.formula)}"
    return name + unmet(subject)


def unmet(subject: Subject) -> str:
    return " (for independent data only)" if subject.needs_independence else ""


def rational(value: object, name: str) -> Fraction:
    term = fill(to_value(value, name), {})
    number = None if term.free else exact.rational(term)
    if number is None:
        raise InputError(f"{name} must be a rational number, not {term}")
    return number


@lru_cache(maxsize=256)
def chain(theta: Fraction) -> MarkovLaw:
    stay, flip = (1 + theta) / 2, (1 - theta) / 2
    return markov([[stay, flip], [flip, stay]])


@lru_cache(maxsize=4096)
def exact_tail(n: int, t: Fraction, theta: Fraction) -> Fraction:
    least = math.ceil(n * (Fraction(1, 2) + t))
    return Fraction(Model(Z=chain(theta)).value(f"P[Sum(Z[i], (i, 1, {n})) >= {least}]"))


def points_for(subject: Subject, point: Point, theta: Fraction) -> list[Point]:
    """With the chain's coefficients: one point, or one for each way to cut n into blocks."""
    points = [point | {_THETA: num(chain(theta).dobrushin)}]
    if MIXING in subject.formula.free:
        n = int(point[_N].value)
        blocks = [(a, n // (2 * a)) for a in range(1, n // 2 + 1) if n % (2 * a) == 0]
        points = [
            points[0]
            | {BLOCK_LENGTH: num(a), BLOCK_PAIRS: num(mu), MIXING: num(chain(theta).beta(a))}
            for a, mu in blocks
        ]
    return list(map(read_point, points))


def bound_at(subject: Subject, point: Point, theta: Fraction) -> Term | None:
    """A closed term; None where the bound's conditions fail. Blocks take their best length."""
    found = []
    for there in points_for(subject, point, theta):
        require_values(subject.formula, there)
        try:
            found.append((value_at(subject, there, 17), fill(subject.formula, there)))
        except Outside:
            continue
    return min(found, key=lambda pair: pair[0])[1] if found else None
