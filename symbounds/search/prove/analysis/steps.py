"""What all the searches here share: applying a law, side conditions, and limits on effort."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from symbounds.budget import OutOfTime
from symbounds.kernel.analysis.laws import by_analysis, instance_of
from symbounds.kernel.analysis.limits import MOST_ORDER
from symbounds.kernel.analysis.meaning import has_analysis
from symbounds.kernel.analysis.scales import Unsettled
from symbounds.kernel.core import Refusal, Theorem
from symbounds.kernel.probability.meaning import plain
from symbounds.kernel.terms import Term, conjuncts, node, num
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import Force, from_lemmas
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, Effort, Prover

Found = TypeVar("Found")
Oracle = Callable[[Term], bool]
_ORDERS = (1, 2, 3, MOST_ORDER)
_SIDE = Effort(2, True, 2)
_SIDE_SECONDS = 1.5


class Value(NamedTuple):
    """A term that something equals, and the theorem that says so."""

    term: Term
    theorem: Theorem


@dataclass
class Notes:
    """What has been tried in one context."""

    values: dict[Term, Value | None] = field(default_factory=dict)
    tried: set[Term] = field(default_factory=set)
    unsettled: list[Term] = field(default_factory=list)  # terms whose sign would help to know


_NOTES: WeakKeyDictionary[Prover, Notes] = WeakKeyDictionary()


def notes(prover: Prover) -> Notes:
    return _NOTES.setdefault(prover.sure, Notes())


@contextmanager
def limited(prover: Prover, fraction: float, most: float) -> Iterator[None]:
    """Give up on the block once it has had its share of the time."""
    whole = prover.run.budget
    prover.run.budget = whole.share(fraction, most)
    try:
        yield
    except OutOfTime:
        whole.check()
    finally:
        prover.run.budget = whole


def is_plain(prover: Prover, formula: Term) -> bool:
    """Whether it is quick to show."""
    return bool(prover.sure.prove(formula, ROUTINE) or prover.sure.prove(formula, LEAF[False]))


def show(prover: Prover, formula: Term) -> Theorem | None:
    prover = prover.sure
    if has_analysis(formula):
        return prover.prove(formula, _SIDE)
    with limited(prover, 0.5, _SIDE_SECONDS):
        return prover.prove(formula, LEAF[False]) or prover.prove(formula, _SIDE)
    return None


def law(prover: Prover, name: str, *terms: Term) -> Theorem | None:
    """The conclusion of a law, if its premises can be shown. Its parts are remembered."""
    try:
        premises, conclusion = instance_of(name, terms)
    except Refusal:
        return None
    theorems = []
    for premise in premises:
        theorem = show(prover, premise)
        if theorem is None:
            return None
        theorems.append(theorem)
    found = forward.infer(by_analysis, plain(conclusion), theorems, name, terms)
    for part in conjuncts(found.goal.claim):
        prover.sure.remember(forward.restated(found, part))
    return found


def follows(
    prover: Prover, claim: Term, lemmas: Iterable[Theorem | None], force: Force = Force.QUICK
) -> Theorem | None:
    given = [forward.restated(t, part) for t in lemmas if t for part in conjuncts(t.goal.claim)]
    return from_lemmas(prover, claim, given, force)


def part_of(theorem: Theorem | None, claim: Term) -> Theorem | None:
    """The claim, if it is a conjunct of the theorem."""
    try:
        return theorem and forward.restated(theorem, claim)
    except Refusal:
        return None


def stated_value(theorem: Theorem | None) -> Value | None:
    """From the conclusion of a law, whose first equation gives a value."""
    if theorem is None:
        return None
    equation = next(part for part in conjuncts(theorem.goal.claim) if part.op == "eq")
    return Value(equation.args[1], forward.restated(theorem, equation))


def equal_to(
    prover: Prover, term: Term, value: Term, lemmas: Sequence[Theorem | None]
) -> Value | None:
    theorem = follows(prover, node("eq", term, value), lemmas)
    return Value(value, theorem) if theorem else None


def by_expanding(
    prover: Prover, question: Callable[[int, Oracle], Found]
) -> tuple[Found, tuple[Term, ...]] | None:
    """The answer of the shortest expansion that has one, with its order and the signs it took."""
    for order in _ORDERS:
        signs: dict[Term, None] = {}

        def oracle(formula: Term, signs: dict[Term, None] = signs) -> bool:
            prover.run.budget.check()
            if is_known := is_plain(prover, formula):
                signs[formula] = None
            return is_known

        try:
            return question(order, oracle), (num(order), *signs)
        except Unsettled as unsettled:
            notes(prover).unsettled.append(unsettled.term)
            return None
        except Refusal:
            prover.run.budget.check()
    return None


def case_for(prover: Prover, term: Term) -> Term:
    """A condition that tells more about the sign of the term, and most often holds."""
    is_one_sided = any(is_plain(prover, node(op, term, 0)) for op in ("ge", "le"))
    return node("ne" if is_one_sided else "gt", term, 0)
