"""Means and tails of a variable with a stated law, as integrals, sums and closed forms.

No finite model has such a law, so a step is tested in this form. The kernel has not derived the
form, and no proof rests on it.
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.terms import AVERAGES, MINUS_OO, MIRRORED, ONE, OO, Term, conjuncts, node, var
from symbounds.syntax.text.reader import parse


class _Form(NamedTuple):
    """In the parameters a and b, a threshold t, and the value g at x of what is averaged."""

    mean: str
    below: str  # the distribution function, if the law has a density
    needs: str


FORMS = {
    "normal law": _Form(
        "Integral(g*exp(-(x - a)**2/(2*b))/sqrt(2*pi*b), (x, -oo, oo))",
        "Phi((t - a)/sqrt(b))",
        "b > 0",
    ),
    "uniform law": _Form(
        "Integral(g/(b - a), (x, a, b))", "min(max((t - a)/(b - a), 0), 1)", "a < b"
    ),
    "exponential law": _Form(
        "Integral(g*a*exp(-a*x), (x, 0, oo))", "1 - exp(-a*max(t, 0))", "a > 0"
    ),
    "poisson law": _Form("Sum(g*exp(-a)*a**x/factorial(x), (x, 0, oo))", "", "a > 0"),
    "binomial law": _Form(
        "Sum(g*binomial(a, x)*b**x*(1 - b)**(a - x), (x, 0, a))", "", "0 < b < 1 <= a"
    ),
}
# The text gives these by a formula a in the letter b; c and d are the ends of their values.
BY_DENSITY, BY_MASSES = "density", "masses"
KINDS = (*FORMS, BY_DENSITY, BY_MASSES)
TWO_VALUES = "two values"  # a with probability 1/3, or else b: for a variable of any law
_parsed = cache(parse)


class Law(NamedTuple):
    name: str  # of its variable
    kind: str
    parameters: tuple[Term, ...]
    source: int
    doubt: str  # that it is for a witness in a finite model

    @property
    def needs(self) -> list[Term]:
        if self.kind not in FORMS:
            return []
        return [need for need in conjuncts(self.at(FORMS[self.kind].needs)) if need.free]

    def at(self, template: str, **values: Term) -> Term:
        given = dict(zip("ab", self.parameters, strict=False)) | values
        return substitute(_parsed(template), {var(name): term for name, term in given.items()})


def worked_out(claim: Term, law: Law, random: Collection[str]) -> Term | None:
    """The claim with no average in it, if the law's variable is all that is ``random``."""
    names = claim.names.union(*(parameter.names for parameter in law.parameters))
    if names.intersection(random) - {law.name} or law.name not in claim.names:
        return None
    found = _without_averages(claim, law)
    is_done = law.name not in found.names and not any(p.op in AVERAGES for p in found.walk())
    return found if is_done else None


def _without_averages(term: Term, law: Law) -> Term:
    if not term.args:
        return term
    term = term.with_args(_without_averages(part, law) for part in term.args)
    if term.op not in AVERAGES or len(term.args) > 1:
        return term
    [body] = term.args
    if term.op == "prob":
        return _probability(body, law) or term
    mean = _mean(body, law)
    return mean if term.op == "expect" else _mean(body**2, law) - mean**2


def _mean(body: Term, law: Law) -> Term:
    if law.kind == TWO_VALUES:
        first, second = (substitute(body, {var(law.name): value}) for value in law.parameters)
        return (first + 2 * second) / 3
    x = fresh("x", [body, *law.parameters])
    if law.kind not in FORMS:
        return _total(substitute(body, {var(law.name): x}), x, law, law.parameters[2])
    template = _parsed(FORMS[law.kind].mean)
    values = {"g": substitute(body, {var(law.name): x}), "x": x}
    values |= dict(zip("ab", law.parameters, strict=False))
    renamed = {var(name): term for name, term in values.items()}
    return template.with_args(substitute(part, renamed) for part in template.args)


def _total(value: Term, x: Term, law: Law, low: Term) -> Term:
    """Of the value at x times its weight, from ``low`` on."""
    formula, letter, _, high = law.parameters
    term = value * substitute(formula, {letter: x})
    if law.kind == BY_DENSITY:
        return node("integral", term, x, low, high)
    if low is not MINUS_OO:
        return node("series", term, x, low)
    return node("series", term, x, 0) + node("series", substitute(term, {x: -x}), x, 1)


def _tail(event: Term, law: Law) -> Term | None:
    """P[X > t] and its kin, for a law that is given by a formula."""
    if event.op not in ("le", "lt", "ge", "gt") or event.args[0] is not var(law.name):
        return None
    start, (_, _, low, high) = event.args[1], law.parameters
    if law.name in start.names:
        return None
    if law.kind == BY_MASSES:
        start = node("floor", start) + 1 if event.op in ("gt", "le") else node("ceil", start)
    start = start if low is MINUS_OO else node("max", start, low)
    start = start if high is OO else node("min", start, high)
    above = _total(ONE, fresh("x", [event, *law.parameters]), law, start)
    return above if event.op[0] == "g" else 1 - above


def _probability(event: Term, law: Law) -> Term | None:
    """Of X or |X| on one side of a threshold, or of X between two."""
    if law.kind == TWO_VALUES:
        return _mean(node("indicator", event), law)
    if law.kind not in FORMS:
        return _tail(event, law)
    x, below = var(law.name), FORMS[law.kind].below
    if not below:
        return _mean(node("indicator", event), law)
    lows, highs = list[Term](), list[Term]()
    for part in conjuncts(event):
        if part.op not in ("le", "lt", "ge", "gt"):
            return None
        op, (side, bound) = part.op, part.args
        if x in bound.free:
            op, side, bound = MIRRORED[op], bound, side
        if x in bound.free or (side is not x and (side.op, side.args) != ("abs", (x,))):
            return None
        if side is not x:
            inside = node("max", law.at(below, t=bound) - law.at(below, t=-bound), 0)
            return None if part is not event else inside if op[0] == "l" else 1 - inside
        (highs if op[0] == "l" else lows).append(law.at(below, t=bound))
    if len(lows) > 1 or len(highs) > 1:
        return None
    if lows and highs:
        return node("max", highs[0] - lows[0], 0)
    return highs[0] if highs else 1 - lows[0]
