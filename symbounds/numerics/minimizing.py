"""The best value of a parameter."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from symbounds.budget import Budget, CpuSeconds
from symbounds.errors import InputError
from symbounds.kernel.certified import exact
from symbounds.kernel.terms import Term, all_of, fact, node, var
from symbounds.numerics.boxes import with_meaning
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.points import (
    NoAnswer,
    Outside,
    Point,
    fill,
    open_conditions,
    read_point,
    require_defined,
    require_mention,
    require_values,
)
from symbounds.numerics.possible import require_covered, require_possible
from symbounds.numerics.subject import Subject, argument, resolve_bound
from symbounds.search import worker
from symbounds.syntax.inputs import listed, to_names, to_seconds

_EXPLAINING_SECONDS = CpuSeconds(5)


def minimize(
    objective: Any,
    variable: Any,
    assume: Any = (),
    at: Any = None,
    *,
    integers: Any = (),
    timeout: float = 30,
) -> Minimum:
    """The global minimum over ``variable``, where the objective is defined and ``assume`` holds.

    Names without a value in ``at`` stay symbolic. Several variables are all real, or all
    ``integers``.
    """
    subject = resolve_bound(argument(objective, "the objective"), assume, integers)
    variables = tuple(map(var, to_names(variable, "the variable")))
    found = minimum_of(subject, variables, read_point(at, variables), to_seconds(timeout))
    symbols = [s for t in (objective, *listed(assume)) for s in getattr(t, "free_symbols", ())]
    subject.warn()
    return replace(found, symbols=tuple(symbols))


def minimum_of(
    subject: Subject, variables: tuple[Term, ...], point: Point, seconds: float
) -> Minimum:
    if not variables:
        raise InputError("name the variable to minimise over")
    conditions = tuple(open_conditions(subject, point))
    require_defined(subject.formula, point)
    objective = fill(subject.formula, point)
    for x in variables:
        require_mention(objective, x, "the objective")
    whole = [fact("integer", x) in conditions for x in variables]
    if any(whole) and not all(whole):
        raise InputError("several variables can be chosen at once only if all or none are integers")
    bearing = [c for c in conditions if not c.free.isdisjoint(variables)]
    for term in (objective, *bearing) if all(whole) else ():
        try:
            require_values(term, {}, variables)
        except InputError as error:
            raise InputError(f"{error}; a search over integers needs numbers") from None
    try:
        require_possible(subject, point, variables)
    except (Outside, NoAnswer) as error:
        status = "vacuous" if isinstance(error, Outside) else "unknown"
        reason = f"{str(error)[0].upper()}{str(error)[1:]}."
        asked = Minimum(objective, variables, conditions, subject=subject, point=point)
        return replace(asked, status=status, reason=reason)
    if all(term.free <= set(variables) for term in (objective, *bearing)):
        conditions = tuple(bearing)
    so_far = [Minimum(objective, variables, conditions)]
    try:
        task = (objective, variables, conditions, seconds)
        found = worker.run(_search, *task, timeout=seconds, on_report=so_far.append)
    except worker.Stopped as stop:
        found = so_far[-1] if so_far[1:] else replace(so_far[0], reason=stop.reason)
    if found and found.place is not None:
        require_covered(subject, point, dict(zip(variables, found.place, strict=True)))
    return replace(found, subject=subject, point=point)


def _search(
    objective: Term, variables: tuple[Term, ...], conditions: tuple[Term, ...], seconds: float
) -> Minimum:
    x, budget = variables[0], Budget(seconds)
    if fact("integer", x) in conditions:
        from symbounds.numerics.lattice import least_on_lattice

        return least_on_lattice(objective, variables, conditions, budget)
    if variables[1:]:
        from symbounds.numerics.nested import derive_all

        return derive_all(objective, variables, conditions, budget)
    found = _over_reals(objective, x, conditions, budget)
    if found or found.status == "vacuous":
        return found
    from symbounds.numerics.infimum import with_infimum

    worker.report(found, renew=_EXPLAINING_SECONDS)  # a limit may hang
    return with_infimum(found, budget.share(0.8, _EXPLAINING_SECONDS))


def _over_reals(objective: Term, x: Term, conditions: tuple[Term, ...], budget: Budget) -> Minimum:
    from symbounds.numerics.enclosure import enclose_minimum, prove_enclosure
    from symbounds.numerics.optimum import derive
    from symbounds.numerics.turning import is_least_at

    if any(term.free != {x} for term in (objective, *conditions)):
        return derive(objective, x, conditions, budget, worker.report)
    closed = derive(objective, x, conditions, budget.share(0.6), worker.report)
    if closed.status in ("proved", "vacuous"):
        return closed
    numeric = enclose_minimum(objective, x, closed.assumptions, budget.share(0.6))
    if closed.place is not None and closed.status != "refuted":
        if numeric.ranges is None:
            return numeric or closed
        (low, high), (place,) = numeric.ranges[0], closed.place
        domain = with_meaning(closed.assumptions, objective)
        if numeric.status != "certified":
            if exact.truth(all_of([node("le", low, place), node("le", place, high)])):
                return closed
        elif is_least_at(objective, domain, x, place, (low, high)):
            reason = "Interval arithmetic encloses the global minimiser, and there it is this form."
            return replace(closed, status="certified", reason=reason, ranges=numeric.ranges)
    worker.report(numeric)
    return prove_enclosure(numeric, budget.share(0.9, 6))
