"""The table of laws, the rule that applies one, and checks on the shape of their terms."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Goal, Reduction, Refusal, Reliance, rule
from symbounds.kernel.probability.logic import same
from symbounds.kernel.probability.meaning import for_each, plain
from symbounds.kernel.provisos import means_in
from symbounds.kernel.terms import RANGED, ZERO, Term, node


class Instance(NamedTuple):
    premises: list[Term]
    conclusion: Term


Law = Callable[..., Instance]
LAWS: dict[str, tuple[str, Law]] = {}
_FOR_FINITE_MEANS: set[str] = set()


def registered(
    table: dict[str, tuple[str, Law]], for_finite: set[str], title: str, finite_means: bool = False
) -> Callable[[Law], Law]:
    """With ``finite_means`` the law can fail where a mean in its conclusion is not finite."""

    def register(function: Law) -> Law:
        table[function.__name__] = (title, function)
        if finite_means:
            for_finite.add(function.__name__)
        return function

    return register


law = partial(registered, LAWS, _FOR_FINITE_MEANS)


def instance_of(name: str, terms: Sequence[Term]) -> Instance:
    return LAWS[name][1](*map(plain, terms))


@rule
def by_law(goal: Goal, name: str, terms: Sequence[Term]) -> Reduction:
    premises, conclusion = instance_of(name, terms)
    if not same(goal.claim, conclusion):
        raise Refusal(f"the claim is not an instance of the law {name}")
    subgoals = [goal.everywhere(premise) for premise in premises]
    is_weak_sign = name == "mean_sign" and conclusion.op != "gt"  # it holds of 0 as well
    is_needed = name in _FOR_FINITE_MEANS and not is_weak_sign
    reliance = Reliance(means_in(conclusion) if is_needed else ())
    return Reduction(subgoals, LAWS[name][0] or name, reliance)


def operands(term: Term, *ops: str, size: int | None = None) -> tuple[Term, ...]:
    if term.op not in ops or size not in (None, len(term.args)):
        raise Refusal(f"the law does not apply to {term}")
    return term.args


def require_fixed(*terms: Term) -> None:
    for term in terms:
        if term.is_random:
            raise Refusal(f"the law needs {term} not to be random")


def for_each_of(binder: Term, formula: Term, leaf: Term | None = None) -> Term:
    """The formula for each value of the binder's variable, or of ``leaf`` in its place."""
    leaf = leaf or binder.args[1]
    if binder.op == "lambda":
        operands(binder, "lambda", size=2)
        return for_each(leaf, formula)
    return node("forall", formula, leaf, *(binder.args[2:] if binder.op in RANGED else ()))


def applied(function: Term, values: Sequence[Term]) -> Term:
    operands(function, "lambda", size=len(values) + 1)
    return substitute(function.args[0], dict(zip(function.bound, values, strict=True)), False)


def compared_with_zero(relation: Term, op: str) -> tuple[str, Term]:
    operand, zero = operands(relation, "ge", "gt", "eq")
    if zero is not ZERO:
        raise Refusal(f"the law needs 0 on the right of {relation}")
    operands(operand, op)
    return relation.op, operand
