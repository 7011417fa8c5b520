"""What an entry of the table holds, and the parts that several entries share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import acb, arb

from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.operators.notation import times
from symbounds.kernel.terms import Term, declare_function, var

Rational = int | Fraction
Signs = frozenset[int]  # the signs, of -1, 0 and 1, that a value may have
ANY, POSITIVE, NONNEGATIVE = Signs({-1, 0, 1}), Signs({1}), Signs({0, 1})
Conditions = Callable[..., Sequence[Term]]
Derivative = Callable[[Term, Sequence[Term]], Term]
Recurrence = Callable[[Term], tuple[Term, Term]]
NAN = acb(arb.nan(), arb.nan())


class Growth(Enum):
    """How large a value can be. Each holds for all real operands."""

    BOUNDED = auto()
    LINEAR = auto()  # at most a constant plus a multiple of the sizes of the operands
    LOCALLY_BOUNDED = auto()  # bounded wherever the operands are


class Exact(NamedTuple):
    """Questions about closed terms that are defined. An answer is right, or else it raises."""

    compare: Callable[[Term, Term], int]  # the sign of the first less the second
    floor: Callable[[Term], int]
    is_tie: Callable[[Term], bool]  # true only if it is zero; quick, and may miss
    nearby: Callable[[Term], Fraction | None]  # a simple fraction that the value may equal


class Envelope(NamedTuple):
    """Within the domain, and where the conditions hold: low*scale <= value <= high*scale."""

    conditions: Sequence[Term]
    low: Fraction
    high: Fraction
    scale: Term  # elementary, and not negative


@dataclass(frozen=True)
class Operator:
    """All that is trusted about one operator. From a field that is left out, nothing follows.

    Unless its comment says otherwise, a field is a function of the operands.
    """

    name: str
    # The fewest and most operands of a function. Terms have the signs of arithmetic built in.
    arity: tuple[int, int] | None

    # Formulas that all hold just where it is defined.
    domain: Conditions | None = None
    # Whether intervals lie in the domain (True) or miss it (False), where formulas tell less.
    domain_holds: Callable[..., bool | None] | None = None

    # The value at rational operands; None unless it is defined, rational and quick to find.
    on_rationals: Callable[..., Rational | None] | None = None
    # From an ``Exact`` and closed operands in the domain: an equal, simpler term, or None.
    exact: Callable[..., Term | None] | None = None
    # From intervals: one that holds the values at all their members that lie in the domain.
    enclosure: Callable[..., Interval] | None = None
    # From finite complex balls: the values of a function that is analytic on them, and agrees with
    # it on their reals. Where there may be none, it is not finite: so Arb's meromorphic ones serve.
    continuation: Callable[..., acb] | None = None
    # From u, a side 1 or -1, and theta: a term that is equal to f(u) for all u far enough out on
    # that side, with some theta between -1 and 1 over a power of u; or None.
    asymptote: Callable[[Term, int, Term], Term | None] | None = None
    # Elementary terms of its size, for tails on which an enclosure says too little.
    envelopes: Callable[..., Iterable[Envelope]] | None = None
    # A term in other operators that is equal to it on the domain, or None.
    definition: Callable[..., Term | None] | None = None
    # Pairs of some relations and the value where they hold. Together they cover all operands.
    pieces: Callable[..., Iterable[tuple[Sequence[Term], Term]]] | None = None
    # The same within the domain alone. These need not cover it.
    cases: Callable[..., Iterable[tuple[Sequence[Term], Term]]] | None = None
    # From a positive u: f(u + 1) in terms of f(u), and f(u) in terms of f(u + 1).
    recurrence: Recurrence | None = None

    # From the term and the derivatives of its operands: its derivative, where ``differentiable``.
    derivative: Derivative | None = None
    # Formulas under which it is defined and differentiable all around the operands.
    differentiable: Conditions | None = None
    # Formulas that mark out a set on which it is defined and continuous.
    continuous: Conditions | None = None

    # With one operand: 1 if it never falls over its whole domain, and -1 if it never rises.
    trend: int = 0
    strictly: bool = False  # nor does it ever stay level
    # With one operand, and defined everywhere: 1 if it is even, and -1 if it is odd.
    parity: int = 0
    # With one operand, continuous everywhere and not constant: a length after which it repeats.
    period: Term | None = None
    # From the term and the ``Signs`` of its operands: its own. Outside the domain that is ANY.
    signs: Callable[..., Signs] | None = None
    # Terms such that it is defined and an integer if all of them are integers; or None.
    whole_if: Callable[..., Sequence[Term] | None] | None = None
    growth: Growth | None = None

    # From three letters a, b and c: formulas that hold for all real values of them, and speak of a
    # term only where it is defined. The first word of a name is what a proof calls its subject.
    laws: Callable[[Term, Term, Term], Mapping[str, Term]] | None = None


OPERATORS: dict[str, Operator] = {}
LETTERS = (var("a"), var("b"), var("c"))


def register(entry: Operator) -> None:
    if entry.name in OPERATORS:
        raise ValueError(f"{entry.name} has an entry already")
    if entry.arity:
        declare_function(entry.name, *entry.arity)
    OPERATORS[entry.name] = entry


@lru_cache(maxsize=50_000)
def domain(term: Term) -> Sequence[Term] | None:
    """What the top operator asks of its operands; None if the table does not say."""
    conditions = OPERATORS[term.op].domain
    return conditions(*term.args) if conditions else None


def everywhere(*operands: Term) -> Sequence[Term]:
    return ()


def each_operand(*operands: Term) -> Sequence[Term]:
    return operands


def sign_of_operand(term: Term, signs: Signs) -> Signs:
    return signs


def special_values(values: Mapping[Term, Term]) -> Callable[[Exact, Term], Term | None]:
    return lambda _, operand: values.get(operand)


def chain_rule(outer: Callable[[Term], Term]) -> Derivative:
    """For a function of one operand, whose derivative at u is ``outer(u)``."""
    return lambda term, slopes: times(slopes[0], outer(term.args[0]))
