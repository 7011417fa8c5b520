"""What the search reads off the kernel's table of operators, so that it need not name functions."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from symbounds.kernel.operators import LETTERS, OPERATORS, Growth
from symbounds.kernel.real.laws import MAX_DEGREE, Law
from symbounds.kernel.terms import FUNCTIONS, Term, literal, node

PIECEWISE = frozenset(op for op, entry in OPERATORS.items() if entry.pieces)
ROUNDINGS = frozenset(
    op
    for op, entry in OPERATORS.items()
    if entry.arity == (1, 1) and entry.whole_if and entry.whole_if(LETTERS[0]) == ()
)
KINKS = PIECEWISE | ROUNDINGS
_TRANSCENDENTAL = frozenset({"const", *FUNCTIONS}) - KINKS - {"sqrt"}
LEVELLING = frozenset(
    op for op, entry in OPERATORS.items() if entry.trend and entry.growth is Growth.BOUNDED
)
RECURRENT = frozenset(op for op, entry in OPERATORS.items() if entry.recurrence)
WAVES = frozenset(op for op, entry in OPERATORS.items() if entry.period is not None)
BY_CASES = frozenset(op for op, entry in OPERATORS.items() if entry.cases)
ANTIDERIVATIVES = frozenset({"erf", "atan", "asin"})  # like log, one derivative is rid of them


def is_transcendental(term: Term, degree: int = MAX_DEGREE) -> bool:
    """Whether Z3 knows nothing of this term but what the laws tell it."""
    if term.op == "pow":
        exponent = literal(term.args[1])
        return exponent is None or max(abs(exponent.numerator), exponent.denominator) > degree
    return term.op in _TRANSCENDENTAL


def definition(term: Term) -> Term | None:
    entry = OPERATORS.get(term.op)
    return entry.definition(*term.args) if entry and entry.definition else None


def signs_at(term: Term, *signs: int) -> frozenset[int]:
    """The signs that a function of one operand can take where that has one of these."""
    entry = OPERATORS.get(term.op)
    if entry is None or entry.signs is None or len(term.args) != 1:
        return frozenset({-1, 0, 1})
    return entry.signs(term, frozenset(signs))


def _subjects(op: str, law: Term) -> list[Term]:
    """The values of the function that fix the law's letters, such as f(a), or f(a) and f(b)."""
    found: list[Term] = []
    for part in law.walk():
        is_plain = part.op == op and all(a in LETTERS or not a.free for a in part.args)
        if is_plain and part.free and not any(part.free & other.free for other in found):
            found.append(part)
    return found if law.free == node("tuple", *found).free else []


_LAWS = {
    op: {name: _subjects(op, law) for name, law in entry.laws(*LETTERS).items()}
    for op, entry in OPERATORS.items()
    if entry.laws and entry.arity
}


def _letters(subjects: Sequence[Term], terms: Sequence[Term]) -> tuple[Term, ...] | None:
    """The values of a, b, ... that turn the subjects into the terms."""
    values: dict[Term, Term] = {}
    for subject, term in zip(subjects, terms, strict=True):
        if len(subject.args) != len(term.args):
            return None
        for slot, operand in zip(subject.args, term.args, strict=True):
            if slot in LETTERS:
                values[slot] = operand
            elif literal(operand) != literal(slot):
                return None
    return tuple(values.get(letter, letter) for letter in LETTERS[: len(values)])


def laws_about(*terms: Term) -> Iterator[Law]:
    """The laws of a function that speak of just so many of its values, put for these."""
    for name, subjects in _LAWS.get(terms[0].op, {}).items():
        for order in permutations(terms) if len(subjects) == len(terms) else ():
            if values := _letters(subjects, order):
                yield name, values
