"""Claims whose sums have known ends, or are binomial tails, and so are claims about reals."""

from contextlib import suppress

from symbounds.budget import Budget
from symbounds.errors import IllSorted
from symbounds.kernel.certified import witness
from symbounds.kernel.core import Refusal, Theorem
from symbounds.kernel.problem import Problem
from symbounds.kernel.real.boxes import write_out
from symbounds.kernel.verdict import Verdict, annotated
from symbounds.search.prove.real import prove_real
from symbounds.search.refute import points
from symbounds.syntax.sizes import require_sizes


def as_real(problem: Problem) -> Problem | None:
    """The problem with its sums written out, if it has some and only reals are left."""
    if any(part.op in ("sum", "product") for part in problem.claim.walk()):
        with suppress(Refusal, IllSorted):
            written = witness.written_out(problem)
            require_sizes(written.claim)
            return written if written.is_real else None
    return None


def has_open_range(problem: Problem) -> bool:
    """Then the laws of sums are likelier to prove it than the values of a tail are."""
    sums = (part for part in problem.claim.walk() if part.op == "sum")
    return any(limit.free for total in sums for limit in total.args[2:])


def refute(problem: Problem, written: Problem, budget: Budget) -> Verdict | None:
    found = points.find_counterexample(written, budget, quick=True)
    if found is None or not isinstance(found.counterexample, witness.Point):
        return None
    verdict = witness.counterexample(problem, dict(found.counterexample.values))
    return annotated(
        verdict, found.reason, found.counterexample.finding, found.counterexample.sides
    )


def prove(problem: Problem, budget: Budget) -> Theorem | None:
    """A theorem of the claim. That it is defined is left to the other searches."""
    inference = write_out(problem.goals[-1])
    theorems = []
    for goal in inference.subgoals:
        if (theorem := prove_real(goal, budget)) is None:
            return None
        theorems.append(theorem)
    return inference.close(*theorems)
