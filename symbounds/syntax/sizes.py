"""The limit on the size of a binomial tail that is worked out."""

from symbounds.errors import InputError
from symbounds.kernel.certified import exact
from symbounds.kernel.operators.binomial_law import MOST_TERMS, TAILS
from symbounds.kernel.terms import Term


def require_sizes(term: Term) -> Term:
    """The same term, unless a binomial tail in it is past the limit."""
    for part in term.walk():
        if part.op in TAILS:
            k, n = (None if a.free else exact.rational(a) for a in part.args[:2])
            if k is not None and n is not None and min(k, n - k) > MOST_TERMS:
                raise InputError(
                    f"the binomial tail at k = {k} of n = {n} is too long: "
                    f"k or n - k must be at most {MOST_TERMS:,}"
                )
    return term
