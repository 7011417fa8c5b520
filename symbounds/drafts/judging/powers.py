"""A^t is opaque in a proof. A trial takes small exponents, and multiplies the matrix out."""

from symbounds.drafts.judging.instances import head_of, sites, throughout
from symbounds.kernel.problem import Problem
from symbounds.kernel.sorts import MATRIX
from symbounds.kernel.terms import IDENTITY, Term, fact, node

_HIGHEST = 4


def _is_a_power(term: Term) -> bool:
    is_call = term.op == "call" and len(term.args) == 3 and head_of(term) == '"pow"'
    return is_call and term.args[1].sort is MATRIX and bool(term.args[2].free)


def has_powers(claim: Term) -> bool:
    return any(map(_is_a_power, claim.walk()))


def with_small_powers(problem: Problem) -> Problem:
    """A special case of the problem."""
    small = (
        throughout(need, binders)
        for part, binders in sites(problem.claim)
        if _is_a_power(part)
        for exponent in part.args[2:]
        for need in (
            fact("integer", exponent),
            node("ge", exponent, 0),
            node("le", exponent, _HIGHEST),
        )
    )
    stated = map(_multiplied_out, dict.fromkeys([*problem.assumptions, *small]))
    return Problem(_multiplied_out(problem.claim), tuple(stated))


def _multiplied_out(term: Term) -> Term:
    if '"pow"' not in term.names or not term.args:
        return term
    term = term.with_args(map(_multiplied_out, term.args))
    if not _is_a_power(term):
        return term
    base, exponent = term.args[1:]
    value, power = IDENTITY, base
    for k in range(1, _HIGHEST + 1):
        value = node("if", node("ge", exponent, k), power, value)
        power = node("matmul", base, power)
    return value
