r"""A step with \lesssim, O(.) or \Omega(.) holds if it does with one large constant."""

import re

from symbounds.kernel.binding import substitute
from symbounds.kernel.terms import ONE, Term, all_of, any_of, node, num

LARGE = 1000
_ROUGHLY = re.compile(r'"\\(lesssim|gtrsim) no\. ')
_ORDER = re.compile(r'"[^"(]*O[^"(]* no\. \d+"')  # O in any font, and \Omega


def with_constants(claim: Term) -> tuple[Term, frozenset[str]] | None:
    """A claim that implies it, and the names of the constants that were given a value."""
    rough = {leaf for leaf in claim.free if _ROUGHLY.match(leaf.value)}
    orders = {leaf for leaf in claim.free if _ORDER.fullmatch(leaf.value)}
    hidden = rough | orders
    if not hidden or any(p.op == "call" and p.args[0] in hidden for p in claim.walk()):
        return None
    if any(leaf.declared for leaf in orders):
        return None
    claim = substitute(claim, dict.fromkeys(rough, num(LARGE)))
    found = _with_orders(claim, orders) if orders else claim
    return None if found is None else (found, frozenset(leaf.value for leaf in hidden))


def _with_orders(claim: Term, orders: set[Term]) -> Term | None:
    """On the left of a relation an O(.) stands for every such quantity, on the right for some."""
    if claim.op not in ("le", "lt", "ge", "gt", "eq") or not orders.isdisjoint(claim.args[0].free):
        return None
    left, right = claim.args
    lower = {leaf for leaf in orders if "Omega" in leaf.value}
    high = substitute(right, {x: ONE / LARGE if x in lower else num(LARGE) for x in orders})
    if claim.op != "eq":
        return node(claim.op, left, high)
    if lower:
        return node("ge", left, high) if right.op == "mul" and right.args[0] in lower else None
    if not _is_polynomial(right, orders):
        return None
    low = substitute(right, dict.fromkeys(orders, -num(LARGE)))
    ends = ((low, high), (high, low))[: 1 + (right.op != "mul" or right.args[0] not in orders)]
    return any_of(all_of([node("le", a, left), node("le", left, b)]) for a, b in ends)


def _is_polynomial(term: Term, orders: set[Term]) -> bool:
    """Then it takes each value between those that it has at the two ends."""
    if orders.isdisjoint(term.free) or term in orders:
        return True
    return term.op in ("add", "neg", "mul") and all(_is_polynomial(a, orders) for a in term.args)
