"""Refuse formulas whose names are used in ways that cannot be what was meant."""

from collections.abc import Iterable, Iterator, Sequence

from symbounds.errors import InputError
from symbounds.kernel.terms import CHANCE, FUNCTIONS, RANGED, Term
from symbounds.syntax.inputs.counts import scoped

_ARITHMETIC = frozenset({"add", "mul", "neg", "div", "pow", "le", "lt", "ge", "gt", *FUNCTIONS})
_OF_SEQUENCES = frozenset(
    {"iid", "stationary", "rademacher", "ghost", "filtration", "adapted", "predictable"}
)


def check_usage(formulas: Sequence[Term]) -> None:
    """Raise InputError for a sequence or function used as a number, or chance with none in it."""
    places = [place for formula in formulas for place in scoped(formula)]
    sequences = _sequence_uses(places)
    functions = {t.args[0] for t, bound in places if t.op == "call" and t.args[0] not in bound}
    for term, bound in places:
        _check_chance(term, bound)
        for operand in _numeric_operands(term):
            if operand.op in ("tuple", "seq", "lambda"):
                raise InputError(f"{_short(operand)} is no number, but is one in {_short(term)}")
            head, depth = _entry(operand)
            if head in bound or (head in term.bound and operand is term.args[0]):
                continue
            if operand in functions:
                raise InputError(f"{head} is a function, but {_short(term)} uses it as a number")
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
        for operand in _sequence_operands(term):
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


def _sequence_operands(term: Term) -> Sequence[Term]:
    if term.op == "index":
        return term.args[:1]
    if term.op != "fact":
        return ()
    if term.value in ("mixing", "markov"):
        return term.args[:1]
    count = len(term.args)
    plural = (term.value, count) in (("independent", 1), ("same_law", 1), ("centred", 2))
    return term.args if plural or term.value in _OF_SEQUENCES else ()


def _numeric_operands(term: Term) -> Iterator[Term]:
    if term.op in _ARITHMETIC:
        yield from term.args
    elif term.op in ("eq", "ne"):  # sequences may be equal too
        if any(side.op in _ARITHMETIC | CHANCE | {"num", "const", "sum"} for side in term.args):
            yield from term.args
    elif term.op in ("expect", "variance"):
        yield term.args[0]
    elif term.op in RANGED:
        yield from term.args[2:] if term.op == "seq" else (term.args[0], *term.args[2:])
    elif term.op == "fact" and (term.value, len(term.args)) in (("bounded", 3), ("centred", 1)):
        yield from term.args
    elif term.op == "fact" and term.value in ("mixing", "markov"):
        yield from term.args[1:]


def _mixed_use(number: Term, where: Term, use: Term) -> str:
    head, depth = _entry(number)
    if use.op != "fact":
        return (
            f"{number} is a sequence in {_short(use)} but a number in {_short(where)}; "
            "give it a subscript there, or use two names"
        )
    if depth:
        advice = f"; for the entries of {head} write {use.value}({head})"
    elif use.value in ("independent", "same_law"):
        advice = f"; for single variables write {use.value}({head}, Y)"
    else:
        advice = f"; write {head}[i] for an entry"
    return f"{_short(use)} is about a sequence, but {number} is a number in {_short(where)}{advice}"


def _check_chance(term: Term, bound: frozenset[Term]) -> None:
    if term.op in CHANCE:
        leaves = term.args[0].free - bound
        if leaves and all(leaf.op == "var" for leaf in leaves):
            names = ", ".join(sorted(leaf.value for leaf in leaves))
            raise InputError(
                f"nothing in {_short(term)} is declared random: say which of its names ({names}) "
                "are, with random=[...] or --random"
            )


def _short(term: Term) -> str:
    text = str(term)
    return text if len(text) <= 60 else text[:57] + "..."
