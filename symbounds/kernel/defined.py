"""The conditions under which a written term has a meaning."""

from functools import lru_cache
from typing import NamedTuple

from symbounds.kernel.analysis.meaning import requirements
from symbounds.kernel.binding import binds_function, body_at, value_names
from symbounds.kernel.core import Refusal
from symbounds.kernel.linear import shapes
from symbounds.kernel.operators import OPERATORS, domain
from symbounds.kernel.operators.notation import whole
from symbounds.kernel.probability.meaning import meaning
from symbounds.kernel.terms import (
    ANALYSIS,
    ANALYTIC,
    AVERAGES,
    CONNECTIVES,
    CONVERGENCE,
    OO,
    RANGED,
    RELATIONS,
    Term,
    almost_surely,
    fact,
    implies,
    negate,
    node,
)

_ASK_NOTHING = {"num", "const", "var", "random", "fact", "indicator", "if", "call", "tuple"}
_ASK_NOTHING |= {"forall", "exists", "lambda", "let", "result", *RELATIONS, *CONNECTIVES, *AVERAGES}
_ASK_NOTHING |= {"infinity", *ANALYSIS}  # the ends are asked for with the body


class Condition(NamedTuple):
    formula: Term
    term: Term  # the part of the written term that needs it


def conditions(term: Term) -> list[Condition]:
    """What must hold for the term to be defined, inner terms first, without repeats.

    The branches of ``If`` and the conclusion of ``implies`` count only where they are reached.
    An operator whose domain is not known is refused.
    """
    return list(_conditions(term, False))


@lru_cache(maxsize=20_000)
def _conditions(term: Term, local: bool) -> tuple[Condition, ...]:
    """With ``local`` they will be put under a guard or a value that differs between outcomes."""
    found: dict[Term, Condition] = {}
    _collect(term, found, set(), local)
    return tuple(found.values())


def _collect(term: Term, found: dict[Term, Condition], seen: set[Term], local: bool) -> None:
    if term in seen:
        return
    seen.add(term)
    needed: list[Condition] = []
    if local and term.reads_law:  # it looks at all outcomes, wherever it is reached
        operands: tuple[Term, ...] = ()
        needed = [Condition(almost_surely(c.formula), c.term) for c in conditions(term)]
    elif term.op == "let" and binds_function(term):
        operands, needed = _around_a_function(term, local)
    elif term.op == "call":
        operands, needed = term.args[1:], _at_all_values(term.args[0], local)
    elif term.op in ANALYTIC:
        operands = term.args[2:]
        inner = _conditions(term.args[0], local or any(a.is_random for a in operands))
        owners = {c.formula: c.term for c in inner}
        needed = [Condition(f, owners.get(f, term)) for f in requirements(term, list(owners))]
    elif term.op in CONVERGENCE:
        operands = ()
    elif term.bound:
        operands = term.args[1 + len(term.bound) :]
        inner = _conditions(term.args[0], local or any(a.is_random for a in operands))
        needed = [Condition(_under(term, c.formula), c.term) for c in inner]
    elif term.op == "fact" and term.value == "bounded_differences":
        operands = (meaning(term),)
    elif term.op in ("if", "implies"):
        operands = term.args[:1]
        guards = (term.args[0], negate(term.args[0]))
        for guard, branch in zip(guards, term.args[1:], strict=False):
            inner = _conditions(branch, local or guard.is_random)
            needed += [Condition(implies(guard, c.formula), c.term) for c in inner]
    else:
        operands = term.args
    for operand in operands:
        _collect(operand, found, seen, local)
    for condition in [*(Condition(formula, term) for formula in _own(term)), *needed]:
        found.setdefault(condition.formula, condition)


def _around_a_function(let: Term, local: bool) -> tuple[tuple[Term, ...], list[Condition]]:
    """A let whose value may be called: the body of a lambda counts at each of its arguments."""
    body, _, value = let.args
    inner = _conditions(body, local or value.is_random)
    needed = [Condition(_under(let, c.formula), c.term) for c in inner]
    if value.op != "lambda" or value.is_random:
        return (), [*_at_all_values(value, local), *needed]
    written_out = body_at(let, value)
    is_sequence = let.args[1] in value_names(body)
    return (value, written_out) if is_sequence else (written_out,), needed


def _at_all_values(function: Term, local: bool) -> list[Condition]:
    """For a function whose arguments are not at hand: each lambda in it is defined everywhere."""

    def widened(formula: Term) -> Term:
        if formula.op == "forall" and len(formula.args) == 2:
            body, leaf = formula.args
            guarded = body.op == "implies" and body.args[0] is fact("integer", leaf)
            return node("forall", widened(body.args[1] if guarded else body), leaf)
        return formula.with_args(map(widened, formula.args))

    return [Condition(widened(c.formula), c.term) for c in _conditions(function, local)]


def _under(binder: Term, formula: Term) -> Term:
    """The condition, for each value that the binder gives its variables."""
    if binder.op == "let":
        return body_at(binder.with_args((formula, *binder.args[1:])), binder.args[2])
    if binder.op != "lambda":
        return Term("forall", (formula, *binder.args[1:]))
    for leaf in binder.bound:
        formula = Term("forall", (implies(fact("integer", leaf), formula), leaf))
    return formula


def _own(term: Term) -> list[Term]:
    """What the top operator asks of its operands, less what plain numbers already meet."""
    args = term.args
    if term.op in OPERATORS and (needs := domain(term)) is not None:
        return list(needs)
    if term.op == "index":
        return whole(args[1])
    if term.op in ("sup", "inf") and len(args) == 2:  # it is a bound only if there is one
        return [node("forall", node("ge" if term.op == "sup" else "le", term, args[0]), args[1])]
    if term.op in RANGED and len(args) == 4:
        inhabited = [node("le", args[2], args[3])] if term.op in ("sup", "inf", "argmax") else []
        return whole(args[2]) + whole(args[3]) + inhabited
    if (term.op == "grad" or shapes.is_curvature(term)) and not shapes.function_name(args[0]):
        raise Refusal(f"{term} needs an unspecified function, not a formula")
    if term.op == "vector_norm" and shapes.order_of(term) is None:
        raise Refusal("the order of a norm is 1, 2 or oo")
    if term.op == "inverse":
        return [node("ne", node("det", args[0]), 0)]
    if term.op == "sqrtm":
        return [node("ge", node("eigmin", args[0]), 0)]
    if term.op in _ASK_NOTHING or term.op in shapes.OPS or term is OO:
        return []
    raise Refusal(f"nothing says where {term.op} is defined")
