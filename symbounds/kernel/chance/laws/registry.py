"""The table of laws, the rule that applies one, and checks on the shape of their terms."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symbounds.kernel.chance.logic import same
from symbounds.kernel.chance.meaning import for_each, plain
from symbounds.kernel.core import Goal, Reduction, Refusal, rule
from symbounds.terms.binding import substitute
from symbounds.terms.tree import (
    ZERO,
    Term,
    node,
)


class Instance(NamedTuple):
    premises: list[Term]
    conclusion: Term


LAWS: dict[str, tuple[str, Callable[..., Instance]]] = {}


def law(title: str) -> Callable[[Callable[..., Instance]], Callable[..., Instance]]:
    def register(function: Callable[..., Instance]) -> Callable[..., Instance]:
        LAWS[function.__name__] = (title, function)
        return function

    return register


def instance_of(name: str, terms: Sequence[Term]) -> Instance:
    return LAWS[name][1](*map(plain, terms))


@rule
def by_law(goal: Goal, name: str, terms: Sequence[Term]) -> Reduction:
    premises, conclusion = instance_of(name, terms)
    if not same(goal.claim, conclusion):
        raise Refusal(f"the claim is not an instance of the law {name}")
    title = LAWS[name][0]
    says = (f"by {title}: ", conclusion) if title else ()
    return Reduction([goal.everywhere(premise) for premise in premises], says, title or name)


def operands(term: Term, *ops: str, size: int | None = None) -> tuple[Term, ...]:
    if term.op not in ops or size not in (None, len(term.args)):
        raise Refusal(f"the law does not apply to {term}")
    return term.args


def require_fixed(*terms: Term) -> None:
    for term in terms:
        if term.is_random:
            raise Refusal(f"the law needs {term} not to be random")


def for_each_of(binder: Term, formula: Term) -> Term:
    """The formula for each value of the binder's variable."""
    if binder.op == "lambda":
        return for_each(operands(binder, "lambda", size=2)[1], formula)
    return node("forall", formula, *binder.args[1 : 2 if binder.op == "let" else None])


def applied(function: Term, values: Sequence[Term]) -> Term:
    operands(function, "lambda", size=len(values) + 1)
    return substitute(function.args[0], dict(zip(function.bound, values, strict=True)), False)


def compared_with_zero(relation: Term, op: str) -> tuple[str, Term]:
    operand, zero = operands(relation, "ge", "gt", "eq")
    if zero is not ZERO:
        raise Refusal(f"the law needs 0 on the right of {relation}")
    operands(operand, op)
    return relation.op, operand
