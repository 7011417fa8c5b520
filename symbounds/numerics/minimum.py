"""What ``minimize`` returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from symbounds.chain.plan import UseProof
from symbounds.chain.result import Result
from symbounds.collector import importing
from symbounds.errors import InputError, at_place
from symbounds.hooks import Hook
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import Certificate
from symbounds.kernel.certified.digits import round_fraction, shared_digits
from symbounds.kernel.certified.domains import with_meaning
from symbounds.kernel.certified.minima import DIGITS, Least, Minimisation, Range
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import TRUE, Term, all_of, conjuncts, node, num
from symbounds.kernel.verdict import Verdict
from symbounds.numerics.boxes import samples, simplest, without_steps
from symbounds.numerics.lemmas import Citable, as_ranges
from symbounds.numerics.points import (
    NoAnswer,
    Point,
    describe,
    fill,
    open_conditions,
    read_point,
    require_defined,
    to_value,
)
from symbounds.numerics.subject import Subject
from symbounds.numerics.values import rounded
from symbounds.search.checking import check_problem
from symbounds.syntax.inputs import listed, to_seconds

if TYPE_CHECKING:
    import sympy


GLOBAL = "The minimum is global."
_html: Hook[[Sequence[Term], Term, Sequence[str]], str] = Hook("minimum_html")


@dataclass(frozen=True, repr=False)
class Minimum(Citable):
    """Public: ``argmin``, ``value``, ``status``, ``reason``, ``enclosure``, ``value_enclosure``,
    ``loss()``, ``check_loss()``, ``explain()`` and ``proof``."""

    objective: Term
    variables: tuple[Term, ...]
    assumptions: tuple[Term, ...]
    place: tuple[Term, ...] | None = None
    least: Term | None = None
    certificate: Certificate | None = None
    reason: str = ""
    verdicts: tuple[Verdict, ...] = ()
    ranges: tuple[Range, ...] | None = None  # around each variable, and the least value
    best: Fraction | None = None  # an allowed point in the first of those ranges
    is_decimal: bool = False  # the place and the value are rounded
    subject: Subject | None = None
    point: Point = field(default_factory=dict)
    symbols: tuple[sympy.Symbol, ...] = ()  # the user's own sympy symbols, to answer in
    rival: tuple[str, tuple[Term, ...]] | None = None  # a named choice to compare with

    @property
    def task(self) -> Minimisation:
        return Minimisation(self.objective, self.variables, self.assumptions)

    def given(self, certificate: Least, reason: str) -> Minimum:
        """With the kernel's word, and all that it says. Decimals stay where it gives ranges."""
        found = replace(self, **certificate.task._asdict(), certificate=certificate, reason=reason)
        if certificate.place is None:
            return replace(found, ranges=certificate.ranges)
        return replace(
            found, place=certificate.place, least=certificate.least, ranges=certificate.ranges
        )

    def _sympy(self, term: Term) -> sympy.Basic:
        with importing():
            import sympy

            from symbounds.syntax.written import as_sympy

        if self.is_decimal and term.spelling:
            return sympy.Float(term.spelling, "")
        if self.is_decimal and term.op == "neg":
            return -self._sympy(term.args[0])
        term = without_steps(term)  # sympy would take floor(tanh(324)) for 1
        return as_sympy(term, {sympy.Symbol(s.name): s for s in self.symbols})

    @property
    def argmin(self) -> sympy.Basic | tuple[sympy.Basic, ...] | None:
        """A sympy expression, or a tuple of them for several variables; None if none was found."""
        if self.place is None:
            return None
        found = tuple(map(self._sympy, self.place))
        return found[0] if len(found) == 1 else found

    @property
    def value(self) -> sympy.Basic | None:
        return None if self.least is None else self._sympy(self.least)

    @property
    def enclosure(self) -> Range | tuple[Range, ...] | None:
        """Two fractions around a minimiser with no closed form; a pair for each of several."""
        if not self.ranges:
            return None
        return self.ranges[:-1] if self.variables[1:] else self.ranges[0]

    @property
    def value_enclosure(self) -> Range | None:
        return self.ranges[-1] if self.ranges else None

    @property
    def proof(self) -> Result | None:
        """That the objective is nowhere below the minimum, or below its first digits."""
        return self.lemma

    def _stated(self) -> Result | None:
        from symbounds.syntax.latex.write import formula
        from symbounds.syntax.latex.write.prose import TeX

        if not self or self.place is None or self.least is None:
            return None
        floor = floor_under(self.ranges[-1][0]) if self.is_decimal and self.ranges else self.least
        claim, known = node("ge", self.objective, floor), UseProof(self.verdicts)
        hypotheses = as_ranges(self.assumptions)
        proof = Result("minimum", claim, hypotheses=hypotheses, title="The minimum")
        if not self.is_decimal and (there := self.task.at(self.place)) is not floor:
            pairs = zip(self.variables, self.place, strict=True)
            where = " and ".join(f"${formula(node('eq', *pair))}$" for pair in pairs)
            proof.chain(there).eq(floor, by=known, why=TeX(f"The value at {where}."))
        chain, end = proof.chain(self.objective), self.objective
        for step in (verdict.problem.claim for verdict in self.verdicts):  # a variable at a time
            if step.op == "ge" and step.args[0] is end and step.args[1].free & {*self.variables}:
                chain = chain.ge(end := step.args[1], by=known)
        chain.ge(floor, by=known)
        return proof

    def spelt(self, choice: object) -> Point:
        if isinstance(choice, Mapping):
            with at_place("the choice"):
                given = read_point(choice)
        else:
            values = listed(choice, "the choice")
            pairs = zip(self.variables, values, strict=False)
            given = {x: to_value(v, f"{x} in the choice") for x, v in pairs}
            given = given if len(values) == len(self.variables) else {}
        if set(given) != set(self.variables):
            raise InputError(f"the choice must give one value for each of {list(self.variables)}")
        chosen = {x: fill(given[x], self.point) for x in self.variables}
        if any(not value.free.isdisjoint(self.variables) for value in chosen.values()):
            raise InputError("the choice cannot depend on the variable that it chooses")
        return chosen

    def choice(self, choice: object) -> Point:
        """A value for each variable, checked against the conditions."""
        chosen = self.spelt(choice)
        open_conditions(Subject(self.objective, self.assumptions), chosen)
        require_defined(self.objective, chosen)
        return chosen

    @property
    def has_ratio(self) -> bool:
        """Whether the minimum is positive; with parameters, as far as samples show."""
        if self.least is None or (self.is_decimal and self.ranges and self.ranges[-1][0] <= 0):
            return False
        domain = with_meaning(self.assumptions, self.least)
        points = samples(domain, sorted(domain.free | self.least.free, key=str), 8)
        values = [{leaf: num(v) for leaf, v in point.items()} for point in points]
        closed = (
            [substitute(self.least, point) for point in values] if self.least.free else [self.least]
        )
        return all(exact.sign(term) == 1 for term in closed)

    def ratio(self, choice: object) -> Term:
        if self.least is None:
            raise NoAnswer(f"there is no minimum to compare with. {self.reason}")
        if not self.has_ratio:
            raise InputError(f"a loss is a ratio, but the minimum {self.least} is not positive")
        return substitute(self.objective, self.choice(choice)) / self.least

    def loss(self, choice: object) -> sympy.Basic:
        """The objective at this choice over the minimum, as a sympy expression."""
        return self._sympy(self.ratio(choice))

    def check_loss(self, choice: object, factor: object, *, timeout: float = 20) -> Verdict:
        """Check that the choice is allowed, and below ``factor`` times the objective anywhere."""
        chosen, times = self.choice(choice), fill(to_value(factor, "factor"), self.point)
        if self.least is not None:
            self.ratio(choice)  # refuses a minimum that is not positive
        moving = [f for f in self.assumptions if not f.free.isdisjoint(chosen)]
        allowed = with_meaning(substitute(f, chosen) for f in moving)
        smaller = node("lt", substitute(self.objective, chosen), times * self.objective)
        claim = all_of([*conjuncts(allowed), smaller])
        return check_problem(Problem(claim, self.assumptions), to_seconds(timeout))

    def lines(self, digits: int = 12) -> list[str]:
        found = []
        if self.place is not None and self.least is not None:
            pairs = [
                *zip(map(str, self.variables), self.place, strict=True),
                ("minimum" if self else "value there", self.least),
            ]
            found = [f"{name} = {shown(term, digits)}" for name, term in pairs]
            for k, (low, high) in enumerate(self.ranges if self.is_decimal and self.ranges else ()):
                if shared_digits(low, high, 2) is None:
                    ends = round_fraction(low, 2, "down").term, round_fraction(high, 2, "up").term
                    found[k] = f"{pairs[k][0]} is between {ends[0]} and {ends[1]}"
        found.append(f"{self.status}: {self.reason}")
        if self.rival is not None and self.least is not None:
            found.append(self.loss_line(*self.rival))
        return found + (self.subject.cautions if self.subject else [])

    def loss_line(self, name: str, choice: object) -> str:
        where = describe(self.spelt(choice))
        try:
            height = substitute(self.objective, self.choice(choice))
            # These are rounded up, so a minimum in decimals counts as the low end of its enclosure.
            least = num(self.ranges[-1][0]) if self.is_decimal and self.ranges else self.least
            if least is not None and not self.has_ratio:
                excess = height - least
                size = excess if excess.free else rounded(excess, 6, "up")
                return f"{name} {where} is above the minimum by {size}."
            ratio = self.ratio(choice) if least is None else height / least
        except InputError as error:
            return f"{name} {where} cannot be compared: {error}."
        return f"{name} {where} loses a factor {ratio if ratio.free else rounded(ratio, 6, 'up')}."

    def explain(self) -> str:  # type: ignore[override]
        """The answer, and each claim that its proof rests on."""
        claims = [
            f"  {v.status}: {v.problem.claim}" for v in self.verdicts if v.problem.claim is not TRUE
        ]
        where = f" where {all_of(self.assumptions)}" if self.assumptions else ""
        return "\n".join([f"Minimise {self.objective}{where}.", *self.lines(), *claims])

    def _repr_html_(self) -> str | None:  # type: ignore[override]
        """Closed forms in other names are typeset. Numbers read as well in plain text."""
        if self.place is None or self.least is None or not self.least.free:
            return None
        place = [node("eq", *pair) for pair in zip(self.variables, self.place, strict=True)]
        return _html(place, self.least, self.lines()[len(place) + 1 :])


def decimal_within(low: Fraction, high: Fraction) -> Term:
    """As many digits as the two ends share."""
    found = shared_digits(low, high, DIGITS - 3) or round_fraction(simplest(low, high), DIGITS)
    return found.term


def floor_under(low: Fraction) -> Term:
    """What a lemma states of a minimum in decimals."""
    return round_fraction(low, 12, "down").term


def shown(term: Term, digits: int) -> str:
    """A closed form, with its decimals if it is a number that has more to show."""
    size = term.args[0] if term.op == "neg" else term
    if term.free or size.op == "num":
        return str(term)
    decimals, number = rounded(term, digits), exact.rational(term)
    ends = number is not None and number == decimals.fraction
    return " = ".join(dict.fromkeys(map(str, (term, decimals.term if ends else decimals))))
