"""What each step of a chain gives away."""

from __future__ import annotations

import math

from matplotlib.axes import Axes

from symbounds.budget import CpuSeconds
from symbounds.chain.checkable import Checkable
from symbounds.chain.records import CheckedChain, CheckedResult, Statement, Step
from symbounds.display.authored import plain
from symbounds.display.plots import canvas
from symbounds.errors import InputError, at_place, quoted
from symbounds.kernel.binding import substitute
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, TRUE, Term, conjuncts
from symbounds.kernel.verdict import Status
from symbounds.numerics.points import (
    Point,
    one_name,
    open_conditions,
    read_point,
    require_values,
)
from symbounds.numerics.subject import Subject
from symbounds.numerics.values import curve_of
from symbounds.search.checking import check_problem, to_model
from symbounds.search.connectives import core
from symbounds.search.models import Model
from symbounds.syntax.inputs import make_problem

_SIGNS = {"le": r"$\leq$", "lt": "$<$", "ge": r"$\geq$", "gt": "$>$", "eq": "$=$", "ne": r"$\neq$"}
_MOST_STEPS = 40


def slack(
    chain: object,
    at: object = None,
    variable: object = None,
    over: object = None,
    *,
    assume: object = (),
    number: int | None = None,
    model: Model | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A bar for each step at one point; or, given ``variable``, a curve for each step.

    ``chain`` is a Chain, text such as ``"a <= b <= c"``, or a result, of which the chain with this
    ``number`` (by default the longest) is drawn.
    ``model`` gives values to probabilities and sequences.
    """
    model = None if model is None else to_model(model)
    if number is not None and (type(number) is not int or not 1 <= number < 10**9):
        raise InputError(f"number must be that of a chain, from 1 on, not {quoted(number)}")
    over = None if over is None else canvas.read_ends(over)
    checked, statement, caution = _chain_of(chain, assume, number)
    steps = [step for step in checked.steps if step.claim.op in RELATIONS]
    if not 1 <= len(steps) <= _MOST_STEPS:
        raise InputError(f"the chain must have from 1 to {_MOST_STEPS} steps that compare numbers")
    moving = [] if variable is None else [one_name(variable, "the variable")]
    given = read_point(at, moving)
    point = read_point({k: v for k, v in checked.choices if k not in moving} | given)
    stated = _hypotheses(statement) if statement else []
    stated += make_problem(TRUE, assume).assumptions
    conditions = tuple(c for c in (*stated, *checked.assumptions) if substitute(c, point).is_real)
    if moving and model is not None:
        raise InputError("a model fixes one point, so give either a model or a variable")
    if moving:
        ax = _curves(steps, conditions, point, moving[0], over, ax)
    else:
        open_conditions(Subject(steps[0].claim, conditions), point)
        ax = _bars(steps, point, model, ax)
    used = canvas.settings(given, map(_meant, steps))
    title = "\n".join(
        filter(None, [canvas.words(plain(checked.title)), canvas.words(caution), used])
    )
    ax.set_title(title, fontsize=10)
    return ax


def _chain_of(
    thing: object, assume: object, number: int | None
) -> tuple[CheckedChain, Statement | None, str]:
    if isinstance(thing, str) and not any(sign in thing for sign in "<>=≤≥"):
        from symbounds import catalog

        with at_place("chain"):
            thing = catalog.get(thing.strip())
    if isinstance(thing, str | Term):
        problem = make_problem(thing, assume)
        steps = []
        for k, claim in enumerate(conjuncts(problem.claim)[: _MOST_STEPS + 1], start=1):
            verdict = check_problem(Problem(claim, problem.assumptions), CpuSeconds(3))
            steps.append(Step(str(k), claim, verdict.status, "", verdict.reason))
        return CheckedChain(problem.claim, tuple(steps), Status.UNKNOWN), None, ""
    checked = thing.check() if isinstance(thing, Checkable) else thing
    if isinstance(checked, CheckedChain):
        return checked, None, ""
    if not isinstance(checked, CheckedResult):
        raise InputError(f"plot.slack takes a chain or a result, not {type(thing).__name__}")
    statement, count = checked.statement, len(checked.chains)
    if number is None and count:
        number = 1 + max(range(count), key=lambda k: len(checked.chains[k].steps))
    if number is None or number > count:
        raise InputError(f"{statement.id} has {count} chain(s), so there is no number {number}")
    about = Subject(
        statement.claim, id=statement.id, status=checked.status, repair=statement.repair
    )
    return checked.chains[number - 1], statement, about.caution


def _hypotheses(statement: Statement) -> list[Term]:
    """With the abbreviations written out; later ones may use earlier ones."""
    found = [formula for _, formula in statement.hypotheses]
    for name, meaning in reversed(statement.definitions):
        if name.op == "call":
            name, meaning = name.args[0], Term("lambda", (meaning, *name.args[1:]))
        found = [substitute(formula, {name: meaning}) for formula in found]
    return found


def _meant(step: Step) -> Term:
    """The relation with its abbreviations written out, as the kernel saw it."""
    claim = core(step.claim if step.verdict is None else step.verdict.problem.claim)
    return claim if claim.op == step.claim.op else step.claim


def _gap(step: Step) -> Term:
    left, right = _meant(step).args
    return left - right if step.claim.op in ("ge", "gt") else right - left


def _name(step: Step) -> str:
    status = "" if step.status == "proved" else f" ({step.status})"
    return f"{_SIGNS[step.claim.op]} {canvas.typeset(step.claim.args[1])}{status}"


def _value(term: Term, point: Point, model: Model | None) -> float:
    filled = substitute(term, point)
    if model is not None:
        return float(model.value(filled))
    if any(part.reads_law or part.op in ("random", "index", "call") for part in filled.walk()):
        return math.nan
    return canvas.number(term, point)


def _bars(steps: list[Step], point: Point, model: Model | None, ax: Axes | None) -> Axes:
    rows = [[_value(t, point, model) for t in (*_meant(step).args, _gap(step))] for step in steps]
    if all(math.isnan(gap) for _, _, gap in rows):
        raise InputError("no step of this chain has a value without a model")
    ax = canvas.axes(ax, canvas.WIDE_FIGURE)
    ax.plot([rows[0][0]], [0], "o", color="black", markersize=5)
    notes = [f"{rows[0][0]:.4g}" if math.isfinite(rows[0][0]) else "needs a model"]
    for k, (step, (left, right, gap)) in enumerate(zip(steps, rows, strict=True), start=1):
        ax.plot([right], [k], "o", color="black", markersize=5)
        if math.isnan(gap):
            notes.append("needs a model")
            continue
        fails = gap < 0 or (gap != 0 and step.claim.op == "eq")
        look = (
            {"color": "white", "edgecolor": "#d55e00", "hatch": "xxx"}
            if fails
            else {"color": "#8fbfdc"}
        )
        ax.barh(k, right - left, left=left, height=0.5, **look)
        ax.plot([left, left], [k - 1, k], color="0.5", linewidth=0.7)
        ratio = max(left, right) / min(left, right) if min(left, right) > 0 else math.inf
        times = f" (× {ratio:.3g})" if 1.005 < ratio < math.inf else ""
        notes.append(
            "no slack" if not gap else f"{'FAILS by' if fails else 'slack'} {abs(gap):.3g}{times}"
        )
    names = [canvas.typeset(steps[0].claim.args[0]), *map(_name, steps)]
    ax.set_yticks(range(len(names)), names, fontsize=10)
    ax.set_ylim(len(steps) + 0.6, -0.6)
    for k, note in enumerate(notes):
        ax.text(1.02, k, note, transform=ax.get_yaxis_transform(), va="center", fontsize=9)
    sides = [side for row in rows for side in row[:2] if math.isfinite(side)]
    if min(sides) > 0 and max(sides) > 30 * min(sides):
        ax.set_xscale("log")
    ax.use_sticky_edges = False
    ax.autoscale(axis="x")
    ax.set_xlabel("value of each line")
    return ax


def _curves(
    steps: list[Step],
    conditions: tuple[Term, ...],
    point: Point,
    x: Term,
    over: object,
    ax: Axes | None,
) -> Axes:
    real = [step for step in steps if _meant(step).is_real and step.claim.op != "eq"]
    if not real:
        raise InputError("the chain has no inequality between real formulas to plot")
    ends = canvas.ends_of(over, x, point)
    ax = canvas.axes(ax)
    xs, missing = canvas.spread(ax, ends, 150), [False] * 150
    for k, step in enumerate(real):
        require_values(_meant(step), point, [x])
        ys = curve_of(Subject(_gap(step) + 0 * x, conditions), x, xs, point)
        ax.plot(xs, ys, label=f"step {canvas.words(step.label)}: {_name(step)}", **canvas.style(k))
        missing = [gone or math.isnan(y) for gone, y in zip(missing, ys, strict=True)]
    canvas.shade(ax, xs, missing, "outside the assumptions, or undefined", "///")
    ax.axhline(0, color="0.45", linewidth=0.8)
    ax.set(xlabel=canvas.typeset(x), ylabel="slack")
    canvas.legend(ax)
    return ax
