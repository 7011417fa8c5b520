"""Read an equation with a rounded decimal as its author meant it: true to the digits shown."""

import dataclasses
from decimal import Decimal
from fractions import Fraction

from symbounds.drafts.judging.problems import Case
from symbounds.drafts.outcome import Outcome
from symbounds.kernel.binding import replace
from symbounds.kernel.terms import Term, add_all, node, num

_WORKED_OUT = 3  # significant digits from which a decimal is taken for a result, not a given


def to_its_digits(claim: Term) -> Term | None:
    """That the sides differ by less than a unit in the last place of each rounded decimal.

    So rounding up, rounding down and cutting off all pass. None if nothing is rounded.
    """
    if claim.op != "eq" or not (rounded := _rounded(claim)):
        return None
    gap = claim.args[0] - claim.args[1]
    room = add_all(_room(claim, decimal) for decimal in rounded)
    is_bare = any(side in rounded for side in claim.args)
    return node("lt" if is_bare else "le", node("abs", gap), room)


def after_approx(case: Case, found: Outcome) -> Outcome:
    """A number that is not within its digits of the decimal after \\approx is a finding."""
    hedges = case.question.hedges
    if not (hedges and all(hedge.endswith("may allow a larger error") for hedge in hedges)):
        return found
    is_off = found.counterexample is not None and not (case.claim.free or case.question.doubts)
    if not is_off or case.claim.op != "le" or _has_rounded_input(case.claim):
        return found
    reason = f"It is not right to the digits shown. {found.reason.partition('. ')[0]}."
    return dataclasses.replace(found, reason=reason, slip=reason, sources=case.needed.sources)


def _has_rounded_input(comparison: Term) -> bool:
    """Whether abs(value - decimal) <= unit works from a decimal that may be rounded itself."""
    decimals = [part for part in comparison.walk() if part.op == "num" and part.spelling]
    shown = comparison.args[0].args[0].args[-1]
    return any(_is_worked_out(d) for d in decimals if d not in shown.walk())


def _is_worked_out(decimal: Term) -> bool:
    return len(Decimal(decimal.spelling).as_tuple().digits) >= _WORKED_OUT


def _rounded(claim: Term) -> list[Term]:
    """A decimal that both sides have is a given, and so is a short one beside a result."""
    left, right = ([p for p in side.walk() if p.op == "num" and p.spelling] for side in claim.args)
    own = [decimal for decimal in (*left, *right) if (decimal in left) != (decimal in right)]
    results = list(filter(_is_worked_out, own))
    for side in reversed(claim.args):
        if not side.free and (decimal := _leading(side)) in own:
            return list(dict.fromkeys([decimal, *results]))
    return results or [decimal for decimal in own if decimal in right] or own


def _leading(side: Term) -> Term:
    """2.5 in -2.5*10**3."""
    return _leading(side.args[0]) if side.op in ("neg", "mul") else side


def _room(claim: Term, decimal: Term) -> Term:
    """How far its side moves if the decimal does by one unit."""
    unit = Fraction(10) ** int(Decimal(decimal.spelling).as_tuple().exponent)
    side = next(side for side in claim.args if decimal in side.walk())
    if side is decimal:
        return num(unit)
    nearby = (replace(side, {decimal: num(decimal.value + step)}) for step in (unit, -unit))
    return node("max", *(node("abs", other - side) for other in nearby))
