"""The best constant in an inequality, between one that is proved and one that is refuted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from symbounds.budget import Budget
from symbounds.chain.plan import UseProof
from symbounds.chain.result import Result
from symbounds.collector import importing
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import Certificate
from symbounds.kernel.certified.constants import bracketed, distance, with_constant
from symbounds.kernel.certified.digits import round_fraction
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import MIRRORED, Term, fact, var
from symbounds.kernel.verdict import Status, Verdict
from symbounds.numerics.lemmas import Citable, as_ranges
from symbounds.numerics.minimum import shown
from symbounds.numerics.naming import near
from symbounds.numerics.points import (
    one_name,
    open_conditions,
    read_point,
    require_mention,
    to_value,
)
from symbounds.numerics.possible import require_possible
from symbounds.numerics.sharpness import failure_of, is_a_hair_from, just_inside
from symbounds.numerics.subject import Subject, argument, resolve
from symbounds.search import worker
from symbounds.search.store.resuming import Shortcut, run_with_store
from symbounds.syntax.inputs import listed, make_problem, to_names, to_seconds

if TYPE_CHECKING:
    import sympy

End = tuple[Term, Verdict]
Failure = Verdict | tuple[tuple[Term, Term], ...]  # a refutation, or just its point


@dataclass(frozen=True, repr=False)
class BestConstant(Citable):
    """Public: ``holds_at``, ``fails_at``, ``closed_form``, ``status``, ``reason``, ``proof``,
    ``refutation``, ``depends_on`` and ``explain()``."""

    name: Term
    holding: Term | None = None
    failing: Term | None = None
    proof: Verdict | None = None
    refutation: Verdict | None = None
    just_past: Failure | None = None  # with a constant a hair from a simple ``holding``
    certificate: Certificate | None = None
    reason: str = "The time limit was reached."
    subject: Subject | None = None
    parameters: tuple[Term, ...] = ()
    sharpness: tuple[Verdict, ...] = ()  # with parameters: that no other value is better
    symbols: tuple[sympy.Symbol, ...] = ()  # the user's own sympy symbols, to answer in

    @property
    def is_named(self) -> bool:
        return self.just_past is not None or bool(self.sharpness)

    @property
    def depends_on(self) -> tuple[str, ...]:
        """The parameters. The claim holds with the constant for all values of the other names."""
        return tuple(x.value for x in self.parameters) if self.holding is not None else ()

    @property
    def holds_at(self) -> sympy.Basic | None:
        """An exact number, or a formula in the parameters, with which the claim is proved."""
        with importing():
            import sympy

            from symbounds.syntax.written import as_sympy

        own = {sympy.Symbol(symbol.name): symbol for symbol in self.symbols}
        return None if self.holding is None else as_sympy(self.holding, own)

    @property
    def fails_at(self) -> sympy.Basic | None:
        return None if self.failing is None else self.failing.to_sympy()

    @property
    def closed_form(self) -> sympy.Basic | None:
        """``holds_at``, if it is a simple form and the claim fails a relative 1e-1000 past it.

        With parameters, if it is proved best.
        """
        return self.holds_at if self.is_named else None

    def lines(self) -> list[str]:
        ends = ((self.proof, self.holding), (self.refutation, self.failing))
        found = [f"{v.status} at {self.name} = {shown(end, 10)}" for v, end in ends if v and end]
        cautions = self.subject.cautions if self.subject else []
        return [*found, f"{self.status}: {self.reason}", *cautions]

    def _stated(self) -> Result | None:
        if self.proof is None:
            return None
        claim, facts = self.proof.problem.claim, self.proof.problem.assumptions
        random = sorted({x.value for t in (claim, *facts) for x in t.free if x.op == "random"})
        title, known = "The best constant" * bool(self), UseProof((self.proof,))
        hypotheses = as_ranges(facts)
        lemma = Result("best_constant", claim, hypotheses=hypotheses, random=random, title=title)
        if claim.op in MIRRORED:
            getattr(lemma.chain(claim.args[0]), claim.op)(claim.args[1], by=known)
        else:
            lemma.conclude(by=known)
        return lemma

    def explain(self) -> str:  # type: ignore[override]
        verdicts = [v for v in (self.proof, self.refutation, *self.sharpness) if v is not None]
        return "\n\n".join(["\n".join(self.lines()), *(v.explain() for v in verdicts)])


def best_constant(
    claim: object,
    constant: object,
    assume: object = (),
    *,
    at: object = None,
    integers: object = (),
    random: object = (),
    parameters: object = None,
    tolerance: object = "1e-4",
    timeout: float = 60,
) -> BestConstant:
    """Bracket the sharp value of ``constant``, to within a relative ``tolerance``.

    With ``parameters`` it is a formula in those names. By default they are inferred where no one
    number works; ``parameters=()`` asks for a number alone.
    A catalogue id may stand for its bound on the left, as in ``"lauer.thm3 <= C*sqrt(log(n)/n)"``.
    """
    leaf, seconds = one_name(constant, "the constant"), to_seconds(timeout)
    width = to_value(tolerance, "tolerance")
    gap = None if width.free or not width.is_real else exact.rational(width)
    if gap is None or not Fraction(1, 10**9) <= gap < 1:
        raise InputError(f"the tolerance must be a number from 1e-9 to below 1, not {width}")
    subject, point = resolve(argument(claim, "the claim"), assume), read_point(at, [leaf])
    for name in to_names(random, "random"):
        if var(name) in point:
            raise InputError(f"{name} is random, so at cannot give it a value")
    whole = [fact("integer", var(name)) for name in to_names(integers, "integers")]
    open_conditions(Subject(subject.formula, tuple(whole)), point)
    require_possible(replace(subject, conditions=()), point)
    formula, *conditions = (substitute(t, point) for t in (subject.formula, *subject.conditions))
    problem = make_problem(formula, conditions, integers, random)
    require_mention(problem.claim, leaf, "the claim")
    given = None if parameters is None else tuple(map(var, to_names(parameters, "parameters")))
    for x in given or ():
        if x is leaf:
            raise InputError(f"{leaf} is the constant, so it cannot be a parameter")
        if x not in point and not any(x in f.free for f in problem.assumptions):
            require_mention(problem.claim, x, "the claim")
    given = given and tuple(x for x in dict.fromkeys(given) if x not in point)
    subject.warn()
    so_far = [BestConstant(leaf)]
    try:
        task, shortcut = (problem, leaf, gap, given, seconds), Shortcut(_evidence, _certified)
        found = run_with_store(
            _search, *task, timeout=seconds, on_report=so_far.append, shortcut=shortcut
        )
    except worker.Stopped as stop:
        found = replace(so_far[-1], reason=stop.reason)
    symbols = [s for t in (claim, *listed(assume)) for s in getattr(t, "free_symbols", ())]
    return replace(found, subject=subject, symbols=tuple(symbols))


def between(
    problem: Problem, constant: Term, holding: End, failing: End, tolerance: Fraction
) -> BestConstant:
    """With a certificate, if the ends are close enough."""
    found = BestConstant(constant, holding[0], failing[0], holding[1], failing[1])
    gap = round_fraction(near(distance(holding[0], failing[0])), 2, "up")
    width = f"{'a relative ' * bool(near(holding[0]) and near(failing[0]))}{gap}"
    try:
        certificate = bracketed(problem, constant, holding, failing, tolerance)
    except Refusal:
        return replace(found, reason=f"The ends differ by {width}; no closer ones were certified.")
    return replace(found, certificate=certificate, reason=f"The two ends differ by {width}.")


def _evidence(found: BestConstant) -> Sequence[object] | None:
    if found.status != "proved" or found.parameters:
        return None
    return found.holding, found.proof, found.failing, found.refutation, found.just_past


def _certified(
    evidence: Sequence[object],
    problem: Problem,
    constant: Term,
    tolerance: Fraction,
    parameters: tuple[Term, ...] | None = None,
    *_: object,
) -> BestConstant | None:
    from symbounds.kernel.replay import checked  # only a worker loads Z3
    from symbounds.kernel.revival import pairs_from

    if parameters:  # the best number for all their values is not the best formula
        return None
    holding, failing = (
        (checked(evidence[k], Term), checked(evidence[k + 1], Verdict)) for k in (0, 2)
    )
    found, past = between(problem, constant, holding, failing, tolerance), evidence[4]
    if past is None or not found:
        return found or None
    beside = just_inside(holding[0], failing[0])
    if not is_a_hair_from(beside, holding[0]):
        return None
    inside = with_constant(problem, constant, beside)
    if isinstance(past, Verdict):
        is_shown = past.status == Status.REFUTED and past.problem == inside
    else:
        there = substitute(failure_of(inside), dict(past := pairs_from(past)))
        is_point = not there.free and all(exact.defined(value) for _, value in past)
        is_shown = is_point and bool(exact.truth(there))
    return replace(found, just_past=past) if is_shown else None


def _search(
    problem: Problem,
    constant: Term,
    tolerance: Fraction,
    parameters: tuple[Term, ...] | None,
    seconds: float,
) -> BestConstant:
    from symbounds.numerics.bracket import Bracketing
    from symbounds.numerics.parametric import in_parameters, is_unbounded, likely_parameters

    if parameters:
        return in_parameters(problem, constant, [parameters], Budget(seconds))
    bracketing = Bracketing(problem, constant, tolerance, seconds)
    groups = likely_parameters(problem, constant) if parameters is None and problem.is_real else []
    if not groups:
        return bracketing.run()

    @cache
    def formula() -> BestConstant:
        return in_parameters(problem, constant, groups, Budget(seconds / 2))

    uniform = bracketing.run(lambda: formula() if is_unbounded(formula()) else None)
    if uniform.holding is not None or uniform.status != "unknown":
        return uniform
    worker.report(uniform)
    if formula().holding is not None:
        return formula()
    return replace(uniform, reason=f"{uniform.reason} {formula().reason}")
