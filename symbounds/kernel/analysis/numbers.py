"""Numbers from integrals and series: their closed forms put in, or their digits by quadrature."""

from collections.abc import Mapping

from symbounds.kernel.analysis.quadrature import enclosure
from symbounds.kernel.binding import fresh, replace
from symbounds.kernel.certified import intervals, values
from symbounds.kernel.certified.digits import Rounding, bits_for
from symbounds.kernel.certified.domains import is_proof
from symbounds.kernel.certified.intervals import MaybeUndefined, precision
from symbounds.kernel.certified.unrolling import unrolled
from symbounds.kernel.core import Refusal
from symbounds.kernel.interval_arithmetic import WHOLE, around
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, all_of, node
from symbounds.kernel.verdict import Verdict


def equalities(forms: Mapping[Term, Term], conditions: tuple[Term, ...]) -> Problem:
    """That under the conditions each part and its form are defined and equal."""
    return Problem(all_of(node("eq", *pair) for pair in forms.items()), conditions)


def with_forms(
    term: Term, forms: Mapping[Term, Term], conditions: tuple[Term, ...], verdict: Verdict
) -> Term:
    """Wherever the conditions hold: an equal term, which is defined just where this one is."""
    if not is_proof(verdict, equalities(forms, conditions)) or verdict.provided:
        raise Refusal("the parts are not proved to have these forms")
    return replace(term, forms)


def digits_of(
    closed: Term, plainer: Term, verdict: Verdict, digits: int, rounding: Rounding
) -> values.Digits:
    """``verdict`` proves the two terms defined and equal. Raises ``values.Unsettled``."""
    if closed.free or not is_proof(verdict, Problem(node("eq", closed, plainer))):
        raise Refusal("the term is not proved to have this value")
    names: dict[Term, Term] = {}
    for part in plainer.walk():
        if part.op in ("series", "integral") and not part.free:
            names[part] = fresh("total", [*names.values()])
    outer = unrolled(replace(plainer, names))
    if not outer.free:
        return values.of_term(outer, digits, rounding)
    found = WHOLE
    for bits in (4 * digits + 8, 8 * digits + 64):
        with precision(bits_for(digits) + bits):
            box = {x: around(enclosure(part, bits)) for part, x in names.items() if x in outer.free}
            try:
                found = intervals.enclose(outer, box, bits + 64, where_defined=True)
            except MaybeUndefined:
                continue
            if settled := values.of_interval(found, digits, rounding):
                return settled
    raise values.Unsettled(found)
