"""Find the tails of a binomial law among sums, so that they need not be run term by term."""

from symbounds.kernel.certified import exact
from symbounds.kernel.defined import conditions
from symbounds.kernel.operators.notation import eq, ge, gt, le, lt, times
from symbounds.kernel.real.algebra import Algebra
from symbounds.kernel.real.signs import is_evident
from symbounds.kernel.terms import ONE, Term, factors_of, literal, node

_SHORT = 2000  # terms. Unless p + q = 1, so short a sum is better left as it is


def with_tails(term: Term) -> Term:
    """An equal term, which is defined just where this one is."""
    if term.is_real:
        return term
    if term.op == "sum":
        return as_tail(term) or term
    return term if term.bound else term.with_args(map(with_tails, term.args))


def as_tail(total: Term) -> Term | None:
    """For a sum over i of c*binomial(n, i)*p**i*q**(n - i), in which factors may be missing."""
    body, i, low, high = total.args
    if not (body.is_real and low.is_real and high.is_real):
        return None
    factors = list(factors_of(body))
    counts = [f for f in factors if f.op == "binomial" and f.args[1] is i]
    if len(counts) != 1 or i in (n := counts[0].args[0]).free:
        return None
    fixed, bases = [], {}
    for factor in factors:
        if i not in factor.free:
            fixed.append(factor)
        elif factor is not counts[0]:
            base, power = factor.args if factor.op == "pow" else (i, i)
            place = next((k for k, e in enumerate((i, n - i)) if _is_same(power, e)), None)
            if place is None or place in bases or i in base.free:
                return None
            bases[place] = base
    p, q = bases.get(0, ONE), bases.get(1, ONE)
    # An empty sum is defined whatever its terms are, and 0 has no negative powers.
    if not (_surely(le(low, high)) or all(map(_is_total, (n, p, q, *fixed)))):
        return None
    if not (_surely(ge(low, 0)) or _surely(gt(p, 0))):
        return None
    if not (_surely(le(high, n)) or _surely(gt(q, 0))):
        return None
    if _is_same(q, 1 - p):
        if _surely(lt(p, 0)) or _surely(gt(p, 1)):
            return None
    elif _surely(gt(p, 0)) and _surely(gt(q, 0)) and not _surely(le(high - low, _SHORT)):
        fixed, p = [*fixed, (p + q) ** n], p / (p + q)
    else:
        return None
    mass = _mass(low, high, n, p)
    return mass and times(*fixed, mass)


def _mass(low: Term, high: Term, n: Term, p: Term) -> Term | None:
    if literal(low) == 0:
        return node("binomial_cdf", high, n, p)
    if _surely(eq(high, n)):
        return node("binomial_sf", low - 1, n, p)
    if not (_surely(ge(low, 0)) and _surely(le(low, high))):
        return None
    if _surely(ge(n, 0)) and _surely(gt(low, n * p)):  # the smaller tails keep their digits
        return node("binomial_sf", low - 1, n, p) - node("binomial_sf", high, n, p)
    return node("binomial_cdf", high, n, p) - node("binomial_cdf", low - 1, n, p)


def _surely(formula: Term) -> bool:
    return is_evident(formula, ()) if formula.free else exact.truth(formula) is True


def _is_total(term: Term) -> bool:
    return all(_surely(need.formula) for need in conditions(term))


def _is_same(written: Term, wanted: Term) -> bool:
    """Equal, and with no other need than the wanted term has."""
    own = {need.formula for need in conditions(wanted)}
    if not all(need.formula in own or _surely(need.formula) for need in conditions(written)):
        return False
    return written is wanted or not Algebra((), lambda _: None).form(written - wanted).number
