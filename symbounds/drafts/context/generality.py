"""For which values a fact is said, and under what conditions, as seen from a later step."""

from symbounds.drafts.context.bearing import without_passed_values
from symbounds.drafts.context.facts import Fact, Grade
from symbounds.drafts.context.formulas import INDICES
from symbounds.drafts.context.guards import without_idle
from symbounds.drafts.context.standing import is_rival
from symbounds.drafts.judging.instances import POINTS
from symbounds.drafts.reading.displays import Step
from symbounds.kernel.terms import (
    Term,
)


class Generality:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.standing = {f.origin: f.grade for f in step.facts if f.grade < Grade.POSSIBLE}
        self.undoubted = {(f.origin, f.doubts) for f in step.facts if f.is_supposed}
        self.singled = {s for f in step.facts if not f.quantifies for s in f.subjects} & INDICES

    def conditions(self, said: Fact) -> tuple[frozenset[str], list[Fact]]:
        """The symbols that it is general in, and what it was said under that need not hold now."""
        around = [f for step in said.steps if isinstance(step, Step) for f in step.facts]
        supposed = [
            f
            for f in without_passed_values(list({f.origin: f for f in around}.values()))
            if not f.steps
            and (f.grade == Grade.GIVEN or f.quantifies or f.is_case or f.is_supposed)
        ]
        general = said.general.union(*(f.subjects for f in supposed if f.quantifies))
        general -= said.subjects if said.defines else frozenset()
        ties = (f for f in around if not general.isdisjoint(f.subjects) and _ties(f, said))
        general = general.difference(*(f.subjects for f in ties))
        symbols = set(said.symbols).union(
            *(f.symbols for f in supposed if f.symbols & said.symbols)
        )
        found = [
            f
            for f in supposed
            if (not symbols.isdisjoint(f.symbols) or self.is_other_case(f, said))
            and not (f.is_notation and f.origin in self.standing)
            and (not self.still_stands(f) or not general.isdisjoint(f.symbols - f.general))
        ]
        return general, [*said.guards, *without_idle(found, said, supposed)]

    def is_other_case(self, case: Fact, said: Fact) -> bool:
        """What was shown if c > 1 needs that, though it has no c."""
        if case.quantifies or not case.is_restriction:
            return False
        if case.may_be_event and any(said.origin is result.origin for result in self.step.results):
            return True
        return any(
            f.is_supposed and f.text != case.text and is_rival(case, f) for f in self.step.facts
        )

    def still_stands(self, said: Fact) -> bool:
        """Even what no proof may use, if nothing has been said since that could end it."""
        return said.origin in self.standing or (said.origin, said.doubts) in self.undoubted

    def indices(self, said: Fact, term: Term) -> frozenset[str]:
        """Its free subscripts, but for one that the text has singled out."""
        if said.is_tentative:
            return frozenset()
        inside = {n for part in term.walk() if part.op == "index" for n in part.args[1].names}
        return frozenset(inside & term.names & INDICES - (set() if said.steps else self.singled))

    def arbitrary(self, said: Fact, term: Term, is_quotable: bool) -> frozenset[str]:
        """A relation between f(x) and f(y), with nothing said of x and y, is one for all points."""
        points = {a.value for p in term.walk() if p.op in ("call", "grad") for a in p.args[1:]}
        around = [f for step in said.steps if isinstance(step, Step) for f in step.facts]
        told = [f for f in around if not (f.quantifies or f.member_of or f.quality == "true")]
        told = [f for f in told if f.defines or not f.steps]
        told = [f for f in told if f.grade < Grade.POSSIBLE or not f.is_distant]
        fixed = {s for f in told for s in (f.subjects if f.defines else f.symbols) - f.general}
        free = frozenset(points & term.names & POINTS)
        is_enough = is_quotable or (len(free) > 1 and _joins(term, free))
        is_enough &= not all(side.op == "call" for side in term.args)  # then f would be constant
        return free if is_enough and term.op != "eq" and free.isdisjoint(fixed) else frozenset()

    def is_generic(self, said: Fact, term: Term) -> bool:
        """Whether nothing is supposed of its subscripts, or of its entries at them alone."""
        indices = term.names & INDICES
        supposed = (
            f
            for f in self.step.facts
            if f.nodes and not (f.steps or f.defines or f.quality or f.quantifies)
        )
        return self.singled.isdisjoint(indices) and not any(
            indices & (f.symbols - f.general) and f.symbols & (said.symbols - INDICES)
            for f in supposed
        )


def _joins(relation: Term, points: frozenset[str]) -> bool:
    """Whether a term has a value or a slope and both points, as those of convexity do.

    In f(y) <= f(x) - c none has: that y is the point after x, and the two cannot change places.
    """
    parts = (p for p in relation.walk() if p.op in ("dot", "abs", "vector_norm", "call", "mul"))
    joint = (part for part in parts if points <= part.names)
    return any(p.op in ("call", "grad") for part in joint for p in part.walk())


def _ties(fact: Fact, said: Fact) -> bool:
    """After "x = 1 - s for some s", a display in x and s does not hold for each x with one s."""
    is_equation = any(part.text == "eq" for part in fact.nodes) and "dots" not in fact.text
    is_inline = not any(isinstance(step, Step) for step in fact.steps)
    return is_equation and is_inline and bool((fact.symbols - fact.subjects) & said.symbols)
