"""In the worker: for an open step, a textbook result that closes it. It is tried, not guessed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symbounds.budget import Budget, OutOfTime, meter
from symbounds.chain.plan import Line, UseResult
from symbounds.chain.proving import prove_line
from symbounds.errors import InputError
from symbounds.hooks import Hook
from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.logic import valid
from symbounds.kernel.probability.meaning import plain
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import node
from symbounds.search.prove.probability.fitting import Fitting
from symbounds.search.prove.probability.fitting.likeness import Overlay, landmarks
from symbounds.search.prove.probability.known_ends import upwards
from symbounds.search.prove.probability.prover import Effort, Prover
from symbounds.search.prove.probability.session import prover_for
from symbounds.search.prove.probability.shapes import Binding
from symbounds.search.refute.points import find_counterexample

Entry = tuple[str, str, Problem]  # its id, its title and what it says
_textbook: Hook[[], Sequence[Entry]] = Hook("textbook")
_SHARE, _MOST_SECONDS = 0.9, 1.5
_READING_SECONDS = 0.4  # to load the textbook, which cannot be stopped half way
_MOST_INSTANCES = 4
_GLANCE_SECONDS, _CLOSING_SECONDS = 0.1, 0.7


def for_claim(problem: Problem, budget: Budget) -> str:
    return for_line(None, Line(problem.claim), problem, budget)


def for_line(prover: Prover | None, line: Line, problem: Problem, budget: Budget) -> str:
    """A sentence with the hint to write, or nothing. It takes a part of what the search left."""
    marks = landmarks(line.claim)
    if marks.isdisjoint({"expect", "sum"}) or budget.left < _READING_SECONDS:
        return ""
    before = meter.work
    textbook = _textbook()
    meter.work = before  # or the first answer of a worker would differ from its later ones
    entries = [entry for entry in textbook if landmarks(entry[2].claim) <= marks]
    budget = budget.share(_SHARE, _MOST_SECONDS)
    for id, title, general in sorted(entries, key=lambda entry: -_likeness(entry[2], line)):
        with suppress(OutOfTime, Refusal, InputError):
            prover = prover or prover_for(problem.facts, budget)
            if use := _closing(prover, line, problem, id, general, budget.share(0.6)):
                return f"A textbook result closes it: {title}, by={_as_written(use)}."
    return ""


def _likeness(general: Problem, line: Line) -> int:
    overlay = Overlay(general.claim.free).lay(plain(general.claim), plain(line.claim))
    return overlay.agreement + 3 * len(landmarks(general.claim))


def _closing(
    prover: Prover, line: Line, problem: Problem, id: str, general: Problem, budget: Budget
) -> UseResult | None:
    inside, prover.run.budget = prover, budget
    for condition in line.frame.conditions:
        inside = inside.supposing(condition)
    instances = Fitting(inside.sure, general, line.claim, budget).instances({})
    likely = (
        values for values in instances if not _is_too_weak(inside, general, values, line, budget)
    )
    for values in islice(likely, _MOST_INSTANCES):
        use = UseResult(id, general, tuple(values.items()), is_doubted=False)
        prover.run.budget = budget.share(1, _CLOSING_SECONDS)
        with suppress(Refusal):
            theorems = prove_line(prover, replace(line, hints=(use,), strategy=""), problem, False)
            if valid(general) in theorems[-1].goal.facts:
                return use
    return None


def _is_too_weak(
    prover: Prover, general: Problem, values: Binding, line: Line, budget: Budget
) -> bool:
    """Whether its bound on a chance seems to be above the one that is claimed."""
    claims = [upwards(plain(c)) for c in (substitute(general.claim, values), line.claim)]
    if any(c.op != "le" or c.args[0].op != "expect" for c in claims):
        return False
    order = node("le", claims[0].args[1], claims[1].args[1])
    prover.run.budget = budget.share(1, _GLANCE_SECONDS)
    with suppress(OutOfTime):
        if not order.is_real:
            return prover.prove(order, Effort(1)) is None
        facts = tuple(theorem.goal.claim for theorem in prover.real_facts)
        return bool(find_counterexample(Problem(order, facts), prover.run.budget, quick=True))
    return False


def _as_written(use: UseResult) -> str:
    """A name that keeps its spelling needs no value."""
    pairs = sorted((str(leaf), str(value)) for leaf, value in use.values)
    given = ", ".join(f'{name}="{value}"' for name, value in pairs if name != value)
    return f'sb.result("{use.id}")' + (f".at({given})" if given else "")
