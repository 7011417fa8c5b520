r"""A step with \lesssim, O(.) or \Omega(.) holds if it does with one large constant."""

import re
from collections.abc import Collection, Sequence
from hashlib import sha256

from symbounds.kernel.binding import called_names, substitute
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, all_of, any_of, mul_all, node, num, var

LARGE = 1000
_MOST = 3  # constants that another grows with
_SIGNS = ("le", "lt", "ge", "gt", "eq")
_NUMBERED = re.compile(r' no\. \d+"$')
_ROUGHLY = re.compile(r'"\\(lesssim|gtrsim) no\. ')
_ORDER = re.compile(r'"[^"(]*O[^"(]* no\. \d+"')  # O in any font, and \Omega
_LITTLE = re.compile(r'"o no\. \d+"')


def with_constants(
    claim: Term, said: Sequence[Term] = (), size: int | None = None
) -> tuple[Term, frozenset[str]] | None:
    """A claim that implies it, and the names of the constants that were given a value.

    On the left of a relation an O(.) stands for every such quantity, on the right for some. So the
    value may grow with the constants on the left, and with those of the formulas ``said``, unless
    ``size`` gives it. An o(.) is a multiple of the others of its kind.
    """
    rough = {leaf for leaf in claim.free if _ROUGHLY.match(leaf.value)}
    orders = {x for x in claim.free if _ORDER.fullmatch(x.value) or _LITTLE.fullmatch(x.value)}
    if any(p.op == "call" and p.args[0] in rough | orders for p in claim.walk()):
        return None
    if orders and claim.op not in _SIGNS:
        return None
    given = orders & claim.args[0].free if orders else set()
    hidden = rough | (orders - given)
    little = {leaf for leaf in hidden if _LITTLE.fullmatch(leaf.value)}
    if not hidden or (little and (size or little != hidden)):
        return None
    earlier = [leaf for term in reversed(said) for leaf in constants_in(term) if leaf not in hidden]
    known = dict.fromkeys([*constants_in(claim.args[0] if orders else ONE, rough), *earlier])
    has_logs = all("tilde" in leaf.value for leaf in hidden)
    usable = [c for c in known if "Omega" not in c.value and (has_logs or "tilde" not in c.value)]
    if little:
        small = [magnitude(c) for c in usable if _LITTLE.fullmatch(c.value)]
        large = LARGE * add_all(small[:_MOST]) if small else ZERO
    elif size and len(usable) < len(constants_in(claim.args[0] if orders else ONE, rough)):
        return None
    else:
        large = mul_all([num(LARGE), *(1 + magnitude(c) for c in usable[:_MOST])])
    large = num(size) if size else large
    claim = substitute(claim, dict.fromkeys(rough, large))
    found = _with_orders(claim, orders - given, large) if orders - given else claim
    return None if found is None else (found, frozenset(leaf.value for leaf in hidden))


def magnitude(term: Term) -> Term:
    return node("vector_norm" if term.sort is VECTOR else "abs", term)


def constants_in(term: Term, but: Collection[Term] = ()) -> list[Term]:
    """Those that are numbers or vectors."""
    named = (x for x in term.free - called_names(term) if x.declared in (None, VECTOR))
    return sorted((x for x in named if x not in but and _has_a_size(x)), key=str)


def _has_a_size(leaf: Term) -> bool:
    return _is_bounded(leaf) or bool(_LITTLE.fullmatch(leaf.value))


def apart(said: Term, values: dict[Term, Term], bound: Collection[str]) -> dict[Term, Term] | None:
    """What the O(.) or o(.) of an equation stands for is another quantity at other values.

    Gives new names for these; None if they would have to change with the index of a sum.
    """
    hidden = [leaf for leaf in said.free if _NUMBERED.search(leaf.value)]
    hidden = [leaf for leaf in hidden if said.op == "eq" or not _is_bounded(leaf)]
    if hidden and any(not value.names.isdisjoint(bound) for value in values.values()):
        return None
    changed = sorted(f"{x}={value}" for x, value in values.items() if x is not value and hidden)
    place = changed and sha256(str(changed).encode()).hexdigest()[:8]
    return {
        leaf: var(leaf.value.replace(" no. ", f" at {place} no. "), leaf.declared)
        for leaf in (hidden if place else ())
    }


def is_hidden(term: Term) -> bool:
    """Whether it has hidden quantities, and no other name."""
    return bool(term.free) and all(map(_NUMBERED.search, term.names))


def _is_bounded(leaf: Term) -> bool:
    return bool(_ROUGHLY.match(leaf.value) or _ORDER.match(leaf.value))


def _with_orders(claim: Term, orders: set[Term], large: Term) -> Term | None:
    left, right = claim.args
    if any(leaf.declared for leaf in orders):
        return _of_vectors(claim, orders, large)
    lower = {leaf for leaf in orders if "Omega" in leaf.value}
    high = substitute(right, {x: ONE / large if x in lower else large for x in orders})
    if claim.op != "eq":
        return node(claim.op, left, high)
    if lower:
        return node("ge", left, high) if right.op == "mul" and right.args[0] in lower else None
    if not _is_polynomial(right, orders):
        return None
    low = substitute(right, dict.fromkeys(orders, -large))
    ends = ((low, high), (high, low))[: 1 + (right.op != "mul" or right.args[0] not in orders)]
    return any_of(all_of([node("le", a, left), node("le", left, b)]) for a, b in ends)


def _of_vectors(claim: Term, orders: set[Term], large: Term) -> Term | None:
    """u = v + O(g) says that u - v is no longer than a multiple of g."""
    left, right = claim.args
    *rest, last = right.args if right.op == "add" else (right,)
    if claim.op != "eq" or last.op != "mul" or orders != {last.args[-1]} or left.sort is not VECTOR:
        return None
    gap = left - add_all(rest) if rest else left
    if "Omega" in last.args[-1].value or not orders.isdisjoint(gap.free):
        return None
    return node("le", magnitude(gap), large * node("abs", mul_all(last.args[:-1])))


def _is_polynomial(term: Term, orders: set[Term]) -> bool:
    """Then it takes each value between those that it has at the two ends."""
    if orders.isdisjoint(term.free) or term in orders:
        return True
    return term.op in ("add", "neg", "mul") and all(_is_polynomial(a, orders) for a in term.args)
