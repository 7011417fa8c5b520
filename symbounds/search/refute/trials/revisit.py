"""Work out other claims where one has failed. It is quick, and decides nothing."""

from collections.abc import Callable
from contextlib import suppress

from symbounds.budget import Budget
from symbounds.errors import IllSorted
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.core import Refusal
from symbounds.kernel.finite.certify import ModelWitness
from symbounds.kernel.finite.values import Undecided, Value
from symbounds.kernel.linear.lowering import InDimension
from symbounds.kernel.terms import Term, all_of
from symbounds.kernel.verdict import Verdict, Witness
from symbounds.search.refute import linear
from symbounds.search.refute.trials.sampler import Sampler, TooDear


def truth_at(failure: Verdict, budget: Budget) -> Callable[[Term], bool | None]:
    """Whether a formula in the names of the failed problem seems true at its witness."""
    found = failure.counterexample
    values, lowerings = _values(found), []
    if isinstance(found, InDimension):
        lowerings = [
            case
            for case in linear.lowerings(failure.problem)
            if case.dimension == found.dimension
            and all_of([case.problem.claim, *case.problem.assumptions]).names <= values.keys()
        ]

    def truth(formula: Term) -> bool | None:
        gradients = {part.args[0] for part in formula.walk() if part.op == "grad"}
        if lowerings and not gradients <= lowerings[0].functions.keys():
            return None  # the witness gives that function by its values alone
        with suppress(Undecided, OverflowError, TooDear, Refusal, IllSorted):
            model = Sampler(values, budget)
            model.indices = range(-1, 8)
            return model.holds(lowerings[0].value(formula) if lowerings else formula)
        return None

    return truth


def _values(witness: Witness | None) -> dict[str, Value]:
    if isinstance(witness, InDimension):
        return _values(witness.lowered)
    if isinstance(witness, Point):
        return {leaf.value: value for leaf, value in witness.values}
    return dict(witness.model._values) if isinstance(witness, ModelWitness) else {}
