"""The side conditions of a rewriting, and the binders that they stand under."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from symbounds.kernel.binding import canonical
from symbounds.kernel.probability.meaning import for_each
from symbounds.kernel.provisos import means_in
from symbounds.kernel.terms import RANGED, TRUE, Term, fact, implies, literal, node, var

Oracle = Callable[[Term], bool]
Frame = tuple[Term, ...]  # (guard,), (variable,) for any value, or (index, *limits)
LINEAR = (
    TRUE  # in ``Scope.finite``: a mean was taken apart, which is wrong for one that is infinite
)


class Scope:
    """Asks an untrusted oracle, and notes each answer: every yes becomes a subgoal."""

    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self.frames: tuple[tuple[str, Frame], ...] = ()
        self.asked: dict[Term, tuple[bool, str]] = {}
        self.finite: dict[Term, None] = {}  # that the means which a law was applied to are finite

    def knows(self, formula: Term, law: str = "") -> bool:
        """Whether the formula holds almost surely here. ``law`` names what it would allow."""
        formula = self._closed_over(formula)
        if formula not in self.asked:
            self.asked[formula] = (self.oracle(formula), law)
        return self.asked[formula][0]

    def uses_linearity(self) -> None:
        self.finite[LINEAR] = None

    def needs_finite(self, mean: Term) -> None:
        self.finite.update(dict.fromkeys(map(self._closed_over, means_in(mean))))

    def _closed_over(self, formula: Term) -> Term:
        for kind, parts in reversed(self.frames):
            if kind == "guard":
                if not parts[0].free.isdisjoint(formula.free):
                    formula = implies(parts[0], formula)
            elif parts[0] in formula.free:
                whole = kind == "integer"
                formula = for_each(parts[0], formula) if whole else node("forall", formula, *parts)
        return canonical(formula)

    @property
    def uncountable(self) -> frozenset[Term]:
        """The variables here that take uncountably many values, over which null sets add up."""
        return frozenset(p[0] for kind, p in self.frames if kind == "range" and len(p) == 1)

    def is_integer(self, *terms: Term) -> bool:
        values = [(term, literal(term)) for term in terms]
        return all(
            self.knows(fact("integer", term)) if value is None else value.denominator == 1
            for term, value in values
        )

    @contextmanager
    def _inside(self, kind: str, *parts: Term) -> Iterator[None]:
        outer = self.frames
        self.frames = (*outer, (kind, parts))
        try:
            yield
        finally:
            self.frames = outer

    @contextmanager
    def given(self, guard: Term) -> Iterator[None]:
        # A random guard holds at one outcome, and says nothing about an expectation below it.
        with self._inside("guard", node("and") if guard.is_random else guard):
            yield

    @contextmanager
    def opened(self, binder: Term, *others: Term) -> Iterator[Term]:
        """A new variable that stands for the bound one, and is not free in ``others``."""
        taken = {n for term in (binder, *others) for n in term.names}
        taken.update(n for _, parts in self.frames for term in parts for n in term.names)
        names = (f"_{k:03}" for k in count(len(self.frames)))
        leaf = var(next(n for n in names if n not in taken), binder.args[1].declared)
        limits = binder.args[2:] if binder.op in RANGED else ()
        if binder.op == "lambda" or any(limit.is_random for limit in limits):
            frame = self._inside("integer", leaf)
        else:
            frame = self._inside("range", leaf, *limits)
        with frame:
            yield leaf
