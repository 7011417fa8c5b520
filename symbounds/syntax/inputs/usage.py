"""The sorts of names, inferred from their uses. A term alone is checked when it is built."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from symbounds.errors import InputError, at_place
from symbounds.kernel.binding import binds_function, body_at, function_of_call
from symbounds.kernel.probability.meaning import DISTRIBUTIONS
from symbounds.kernel.sorts import REAL, SEQUENCE, SIGNATURES
from symbounds.kernel.terms import AVERAGES, Term, shortened
from symbounds.syntax.inputs.counts import scoped
from symbounds.syntax.inputs.linear import check_sorts

_VALUES = (REAL.kind, SEQUENCE.kind, "tuple")


def check_usage(formulas: Sequence[Term]) -> None:
    """Raise InputError for a sequence or function used as a number, or a mean of nothing random."""
    check_sorts(formulas)
    places = [place for formula in formulas for place in scoped(formula)]
    sequences = _sequence_uses(places)
    functions = {f for t, bound in places if (f := function_of_call(t)) and f not in bound}
    for term, bound in places:
        _check_randomness(term, bound)
        if term.op == "let" and (term.args[2].sort.kind in _VALUES or binds_function(term.args[2])):
            with at_place(shortened(term)):
                body_at(term, term.args[2])  # refuses a value of another sort than its uses
        for operand in _operands_as(REAL.kind, term):
            head, depth = _entry(operand)
            if head in bound or (head in term.bound and operand is term.args[0]):
                continue
            if operand in functions:
                raise InputError(f"{head} is a function, but {shortened(term)} uses it as a number")
            most, use = sequences.get(head, (0, head))
            if depth < most:
                raise InputError(_mixed_use(operand, term, use))


def sequence_depths(formulas: Sequence[Term]) -> dict[str, int]:
    """How many subscripts each sequence takes."""
    places = [place for formula in formulas if not formula.is_real for place in scoped(formula)]
    return {head.value: depth for head, (depth, _) in _sequence_uses(places).items()}


def _sequence_uses(places: Iterable[tuple[Term, frozenset[Term]]]) -> dict[Term, tuple[int, Term]]:
    """For each free sequence, its most subscripts and a term that shows them."""
    uses: dict[Term, tuple[int, Term]] = {}
    for term, bound in places:
        for operand in _operands_as(SEQUENCE.kind, term):
            head, depth = _entry(operand)
            if head.op in ("var", "random") and head not in bound:
                uses[head] = max(uses.get(head, (0, term)), (depth + 1, term), key=lambda u: u[0])
    return uses


def _entry(term: Term) -> tuple[Term, int]:
    """a[i, j] as (a, 2)."""
    depth = 0
    while term.op == "index":
        term, depth = term.args[0], depth + 1
    return term, depth


@lru_cache(maxsize=20_000)
def _operands_as(kind: str, term: Term) -> tuple[Term, ...]:
    """Those that the operator's signature takes to be of this kind."""
    if term.op in ("eq", "ne"):  # sequences may be equal too
        return term.args if any(side.sort.kind == kind for side in term.args) else ()
    signatures = SIGNATURES[term.value if term.op == "fact" else term.op]
    signature = next(s for s in signatures if s.fewest <= len(term.args) <= s.most)
    return tuple(
        operand
        for k, operand in enumerate(term.args)
        if signature.operand(k).kind == kind and not 1 <= k <= len(term.bound)
    )


def _mixed_use(number: Term, where: Term, use: Term) -> str:
    head, depth = _entry(number)
    if use.op != "fact":
        return (
            f"{number} is a sequence in {shortened(use)} but a number in {shortened(where)}; "
            "give it a subscript there, or use two names"
        )
    if depth:
        advice = f"; for the entries of {head} write {use.value}({head})"
    elif use.value in ("independent", "same_law"):
        advice = f"; for single variables write {use.value}({head}, Y)"
    else:
        advice = f"; write {head}[i] for an entry"
    clash = f"{number} is a number in {shortened(where)}"
    return f"{shortened(use)} is about a sequence, but {clash}{advice}"


def _check_randomness(term: Term, bound: frozenset[Term]) -> None:
    is_law = term.op == "fact" and term.value in DISTRIBUTIONS
    if is_law and any(parameter.is_random for parameter in term.args[1:]):
        raise InputError(f"the parameters of {shortened(term)} must not be random")
    if term.op in AVERAGES or is_law:
        leaves = term.args[0].free - bound
        if leaves and all(leaf.op == "var" for leaf in leaves):
            names = ", ".join(sorted(leaf.value for leaf in leaves))
            raise InputError(
                f"nothing in {shortened(term)} is declared random: "
                f"say which of its names ({names}) are, with random=[...] or --random"
            )
