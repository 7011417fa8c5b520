"""The best value of a parameter."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.budget import Budget, CpuSeconds
from symbounds.chain.choosing import Best
from symbounds.chain.plan import UseProof
from symbounds.errors import InputError
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import follow_from
from symbounds.kernel.certified.domains import defined_parts
from symbounds.kernel.certified.minima import Least, Minimisation, at_form, by_proof, signs_outside
from symbounds.kernel.core import Refusal
from symbounds.kernel.terms import Term, add_all, all_of, fact, node, var
from symbounds.kernel.verdict import Status, Verdict
from symbounds.numerics.closed_forms import in_closed_form
from symbounds.numerics.lattice import least_on_lattice
from symbounds.numerics.minimum import GLOBAL, Minimum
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
from symbounds.numerics.values import rounded
from symbounds.search import worker
from symbounds.search.store.resuming import Shortcut, run_with_store
from symbounds.syntax.inputs import listed, to_names, to_seconds
from symbounds.syntax.text.tidy import signs_inside

_EXPLAINING_SECONDS = CpuSeconds(5)
_FORM_SECONDS = 4  # to find a closed form for a minimum that is enclosed already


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
        task, shortcut = (so_far[0].task, seconds), Shortcut(_evidence, _certified)
        found = run_with_store(
            _search, *task, timeout=seconds, on_report=so_far.append, shortcut=shortcut
        )
    except worker.Stopped as stop:
        found = so_far[-1] if so_far[1:] else replace(so_far[0], reason=stop.reason)
    if found and found.place is not None:
        require_covered(subject, point, dict(zip(variables, found.place, strict=True)))
    return replace(found, subject=subject, point=point)


def best_choice(
    bound: Term, names: tuple[Term, ...], facts: Sequence[Term], is_least: bool, seconds: float
) -> Best:
    """For a chain, which checks the answer itself: a candidate that is not proved will do."""
    try:
        subject = Subject(bound if is_least else -bound, tuple(dict.fromkeys(facts)))
        found = minimum_of(subject, names, {}, seconds)
    except InputError as error:
        return Best(reason=f"{str(error)[0].upper()}{str(error)[1:]}.")
    if found.place is None or found.least is None:
        return Best(reason=found.reason)
    if found.is_decimal:
        near = ", ".join(
            f"{x} = {rounded(at, 6)}" for x, at in zip(names, found.place, strict=True)
        )
        return Best(reason=f"It has no closed form; choose a value near {near}.")
    least = found.least if is_least else _negated(found.least)
    values = tuple(zip(names, found.place, strict=True))
    return Best(values, least if found else None, (UseProof(found.verdicts),))


def _negated(term: Term) -> Term:
    if term.op == "add":
        return add_all(sorted(map(_negated, term.args), key=lambda part: part.op == "neg"))
    return signs_inside(signs_outside(-term))


def _evidence(found: Minimum) -> Sequence[object] | None:
    if found.status != "proved" or found.reason != GLOBAL:
        return None
    return found.assumptions, found.place, found.least, found.verdicts


def _certified(evidence: Sequence[object], asked: Minimisation, _: float) -> Minimum | None:
    """The search may have added that the objective is defined, and nothing else."""
    from symbounds.kernel.replay import checked, checked_all  # only a worker loads Z3

    facts, place = (checked_all(part, Term) for part in evidence[:2])
    least, verdicts = checked(evidence[2], Term), checked_all(evidence[3], Verdict)
    meant = [*asked.assumptions, *defined_parts(asked.objective)]
    is_same = follow_from(asked.assumptions, facts) and follow_from(facts, meant)
    if not is_same or any(verdict.status != Status.PROVED for verdict in verdicts):
        return None
    task = asked._replace(assumptions=facts)
    return Minimum(*task, verdicts=verdicts).given(by_proof(task, place, least, verdicts), GLOBAL)


def _search(task: Minimisation, seconds: float) -> Minimum:
    budget = Budget(seconds)
    if fact("integer", task.variables[0]) in task.assumptions:
        return least_on_lattice(task, budget)
    if task.variables[1:]:
        return _over_several(task, budget)
    found = _over_reals(task, budget)
    if found or found.status == "vacuous":
        return found
    from symbounds.numerics.infimum import with_infimum

    worker.report(found, renew=_EXPLAINING_SECONDS)  # a limit may hang
    return with_infimum(found, budget.share(0.8, _EXPLAINING_SECONDS))


def _over_several(task: Minimisation, budget: Budget) -> Minimum:
    from symbounds.numerics.basin import enclose_jointly
    from symbounds.numerics.nested import derive_all

    if not task.objective.free | task.domain.free <= {*task.variables}:
        return derive_all(task, budget)
    numeric = enclose_jointly(task, budget.share(0.6))
    worker.report(numeric)
    closed = derive_all(task, budget.share(1, _FORM_SECONDS) if numeric else budget)
    return closed if closed or closed.status == "vacuous" else numeric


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
    return _with_floor(prove_enclosure(numeric, budget.share(0.9, 6)), budget)


def _with_floor(found: Minimum, budget: Budget) -> Minimum:
    from symbounds.numerics.basin import enclose_jointly

    if found.status != "proved":
        return found
    worker.report(found)
    floors = enclose_jointly(found.task, budget.share(0.5, 2)).verdicts  # for its lemma
    return replace(found, verdicts=(*found.verdicts, *floors))
