"""The best value of a parameter."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from symbounds.budget import Budget, CpuSeconds
from symbounds.errors import InputError
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.minima import Least, Minimisation, at_form
from symbounds.kernel.core import Refusal
from symbounds.kernel.terms import Term, all_of, fact, node, var
from symbounds.numerics.closed_forms import in_closed_form
from symbounds.numerics.lattice import least_on_lattice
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
    objective: object,
    variable: object,
    assume: object = (),
    at: object = None,
    *,
    integers: object = (),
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
    formula = in_closed_form(subject, point).formula
    require_defined(formula, point)
    objective = fill(formula, point)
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
        empty = error.certificate if isinstance(error, Outside) else None
        reason = f"{str(error)[0].upper()}{str(error)[1:]}."
        asked = Minimum(objective, variables, conditions, subject=subject, point=point)
        return replace(asked, certificate=empty, reason=reason)
    if all(term.free <= set(variables) for term in (objective, *bearing)):
        conditions = tuple(bearing)
    so_far = [Minimum(objective, variables, conditions)]
    try:
        found = worker.run(
            _search, so_far[0].task, seconds, timeout=seconds, on_report=so_far.append
        )
    except worker.Stopped as stop:
        found = so_far[-1] if so_far[1:] else replace(so_far[0], reason=stop.reason)
    if found and found.place is not None:
        require_covered(subject, point, dict(zip(variables, found.place, strict=True)))
    return replace(found, subject=subject, point=point)


def _search(task: Minimisation, seconds: float) -> Minimum:
    budget = Budget(seconds)
    if fact("integer", task.variables[0]) in task.assumptions:
        return least_on_lattice(task, budget)
    if task.variables[1:]:
        from symbounds.numerics.nested import derive_all

        return derive_all(task, budget)
    found = _over_reals(task, budget)
    if found or found.status == "vacuous":
        return found
    from symbounds.numerics.infimum import with_infimum

    worker.report(found, renew=_EXPLAINING_SECONDS)  # a limit may hang
    return with_infimum(found, budget.share(0.8, _EXPLAINING_SECONDS))


def _over_reals(task: Minimisation, budget: Budget) -> Minimum:
    from symbounds.numerics.enclosure import enclose_minimum, prove_enclosure
    from symbounds.numerics.optimum import derive

    objective, (x,), conditions = task
    if any(term.free != {x} for term in (objective, *conditions)):
        return derive(objective, x, conditions, budget, worker.report)
    closed = derive(objective, x, conditions, budget.share(0.6), worker.report)
    if closed.status in ("proved", "vacuous"):
        return closed
    numeric = enclose_minimum(closed.task, budget.share(0.6))
    if closed.place is not None and closed.least is not None and closed.status != "refuted":
        if numeric.ranges is None:
            return numeric or closed
        (low, high), (place,) = numeric.ranges[0], closed.place
        if isinstance(numeric.certificate, Least):
            reason = "Interval arithmetic encloses the global minimiser, and there it is this form."
            with suppress(Refusal):
                found = at_form(numeric.certificate, place, closed.least, closed.verdicts)
                return closed.given(found, reason)
        elif exact.truth(all_of([node("le", low, place), node("le", place, high)])):
            return closed
    worker.report(numeric)
    return prove_enclosure(numeric, budget.share(0.9, 6))
