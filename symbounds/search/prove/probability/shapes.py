"""Look at the shape of formulas, to guess what would prove them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from symbounds.budget import cost, meter
from symbounds.kernel.binding import replace
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.probability.pointwise import is_transparent
from symbounds.kernel.real.calculus import derivative
from symbounds.kernel.sorts import can_stand_for
from symbounds.kernel.terms import (
    MIRRORED,
    ZERO,
    Term,
    all_of,
    any_of,
    literal,
    node,
)

ORDER = ("le", "lt", "ge", "gt")
_SEEN_THROUGH = ("if", "indicator")
Binding = dict[Term, Term]


@lru_cache(maxsize=50_000)
def opaque_parts(term: Term) -> tuple[Term, ...]:
    """The outermost parts that the rules for real variables cannot look into."""
    if term.is_real:
        return ()
    if not is_transparent(term) and term.op not in _SEEN_THROUGH:
        return (term,)
    return tuple(dict.fromkeys(part for a in term.args for part in opaque_parts(a)))


@lru_cache(maxsize=50_000)
def applied_leaves(term: Term) -> frozenset[Term]:
    """The names of entries and calls, and their bare arguments: only cancelling removes them."""
    if term.op == "random":
        return term.free
    if term.is_real or term.op in (*_SEEN_THROUGH, "let", "seq", "lambda"):
        return frozenset()
    is_application = term.op in ("index", "call") and not _head(term).args
    found = [a.free if is_application and not a.args else applied_leaves(a) for a in term.args]
    return term.free.intersection(frozenset().union(*found))


def parts_of(terms: Iterable[Term], *ops: str) -> list[Term]:
    found = dict.fromkeys(part for term in terms for part in opaque_parts(term))
    return [part for part in found if not ops or part.op in ops]


def outer_terms(term: Term) -> Iterator[Term]:
    """The arithmetic around the opaque parts, outermost first."""
    if not term.is_real and is_transparent(term):
        yield term
        for operand in term.args:
            yield from outer_terms(operand)


def tests_in(term: Term) -> list[Term]:
    """The conditions of the outermost Ifs and indicators."""
    if term.is_real or not (is_transparent(term) or term.op in _SEEN_THROUGH):
        return []
    own = [term.args[0]] if term.op in _SEEN_THROUGH else []
    return list(dict.fromkeys(own + [test for a in term.args for test in tests_in(a)]))


def in_parts(event: Term) -> Term:
    """A comparison with a maximum or a minimum, as one with each of its operands."""
    for k, side in enumerate(event.args if event.op in ORDER else ()):
        if side.op in ("max", "min"):
            parts = [event.with_args([*event.args[:k], a, *event.args[k + 1 :]]) for a in side.args]
            is_small = (event.op in ("le", "lt")) == (k == 0)
            return (all_of if is_small == (side.op == "max") else any_of)(map(in_parts, parts))
    return event


def swap_parts(term: Term, parts: Binding) -> Term:
    """Replace outermost opaque parts, and nothing inside other ones."""
    if term in parts:
        return parts[term]
    if term.is_real or not (is_transparent(term) or term.op in _SEEN_THROUGH):
        return term
    return term.with_args([swap_parts(a, parts) for a in term.args])


def as_sign(relation: Term) -> tuple[str, Term]:
    """The relation as (ge, gt, eq or ne; a term that is compared with 0)."""
    left, right = relation.args
    if relation.op in ("le", "lt"):
        return as_sign(node(MIRRORED[relation.op], right, left))
    return relation.op, left if right is ZERO else -right if left is ZERO else left - right


def polarities(term: Term, sign: int = 1) -> Iterator[tuple[Term, int]]:
    """Each opaque part, with 1 if a larger value seems to help the formula, or -1 if it hurts.

    Factors are taken to be positive unless they carry a minus sign.
    """
    if term.is_real:
        return
    args, signs = term.args, [sign] * len(term.args)
    if term.op in ("neg", "not"):
        signs = [-sign]
    elif term.op in ("le", "lt", "implies"):
        signs = [-sign, sign]
    elif term.op in ("ge", "gt"):
        signs = [sign, -sign]
    elif term.op in ("mul", "div"):
        flips = [-1 if a.op == "neg" else _factor_sign(a) for a in args]
        whole = sign * (-1) ** flips.count(-1)
        signs = [whole * flip for flip in flips]
        signs[-1] *= -1 if term.op == "div" else 1
    elif term.op == "pow" and (literal(args[1]) or 0) < 0:
        signs = [-sign, sign]
    elif not is_transparent(term) and term.op not in _SEEN_THROUGH:
        yield term, sign
        return
    for operand, inner in zip(args, signs, strict=True):
        yield from polarities(operand, inner)


def _factor_sign(term: Term) -> int:
    if term.op == "neg" or (term.op == "num" and term.value < 0):
        return -1
    return (-1) ** sum(_factor_sign(a) < 0 for a in term.args) if term.op in ("mul", "div") else 1


def thawed(term: Term) -> Term:
    """A let with its values written in. The meaning changes; this is for matching only."""
    return replace(thawed(term.args[0]), {term.args[1]: term.args[2]}) if term.op == "let" else term


@lru_cache(maxsize=200_000)
def match(pattern: Term, target: Term, variables: frozenset[Term]) -> tuple[tuple[Term, Term], ...]:
    """Values that the variables take where the two trees agree. Mismatches are passed over."""
    found: list[tuple[Term, Term]] = []
    _align(pattern, target, variables, frozenset(), found)
    return tuple(dict.fromkeys(found))


def _align(
    pattern: Term,
    target: Term,
    variables: frozenset[Term],
    bound: frozenset[Term],
    found: list[tuple[Term, Term]],
) -> None:
    meter.work += cost.match
    if pattern.free.isdisjoint(variables):
        return
    if pattern in variables:
        if (
            target.free.isdisjoint(bound)
            and not target.is_formula
            and can_stand_for(target.sort, pattern.sort)
        ):
            found.append((pattern, target))
        return
    pattern, target = thawed(pattern), thawed(target)
    args = pattern.args
    if pattern.op == "add" and len(args) == 2 and args[0] in variables and literal(args[1]):
        undone = target.op == "add" and len(target.args) == 2 and target.args[1] is args[1]
        _align(args[0], target.args[0] if undone else target - args[1], variables, bound, found)
        return
    if (pattern.op, pattern.value) != (target.op, target.value):
        return
    if pattern.op in ("call", "index") and _head(pattern) not in (*variables, _head(target)):
        return
    for k, (part, other) in enumerate(zip(args, target.args, strict=False)):
        if k == 0 and pattern.bound:
            _align(part, other, variables - set(pattern.bound), bound | set(target.bound), found)
        elif not 0 < k <= len(pattern.bound):
            _align(part, other, variables, bound, found)


def _head(term: Term) -> Term:
    return _head(term.args[0]) if term.op in ("call", "index") else term


@lru_cache(maxsize=50_000)
def _applications(term: Term) -> tuple[Term, ...]:
    found = (thawed(part) for part in term.walk() if part.op == "let")
    wholes = [term, *found]
    return tuple(dict.fromkeys(p for t in wholes for p in t.walk() if p.op in ("call", "index")))


@lru_cache(maxsize=50_000)
def heads(term: Term) -> frozenset[Term]:
    """What it has entries or calls of."""
    return frozenset(map(_head, _applications(term)))


@lru_cache(maxsize=200_000)
def deep_match(
    pattern: Term, target: Term, variables: frozenset[Term]
) -> tuple[tuple[Term, Term], ...]:
    """As ``match``, between entries and calls at any depth, whatever stands around them."""
    found = [
        (leaf, value)
        for part in _applications(pattern)
        if not part.free.isdisjoint(variables)
        for other in _applications(target)
        if other.op == part.op
        for leaf, value in match(part, other, variables)
        if value.free <= target.free
    ]
    return tuple(dict.fromkeys(found))


def differences(first: Term, second: Term) -> list[tuple[Term, Term]]:
    """The least pairs of parts, outside any binder, in which two similar terms differ."""
    if first is second:
        return []
    alike = (first.op, first.value, len(first.args)) == (second.op, second.value, len(second.args))
    if alike and first.args and (is_transparent(first) or first.op in _SEEN_THROUGH):
        return [
            pair for a, b in zip(first.args, second.args, strict=True) for pair in differences(a, b)
        ]
    return [(first, second)]


def slope(term: Term, x: Term) -> Term:
    """A derivative, or a one-sided one at a kink. The kernel checks that it supports the graph."""

    def one_sided(part: Term, _: Sequence[Term]) -> Term:
        pieces = OPERATORS[part.op].pieces if part.op in OPERATORS else None
        if pieces is None or len(part.args) > 2:
            return ZERO
        *others, last = pieces(*part.args)
        rate = slope(last[1], x)
        for conditions, value in others:
            rate = node("if", all_of(conditions), slope(value, x), rate)
        return rate

    return derivative(term, x, one_sided)


def plain_means(claim: Term) -> list[Term]:
    return [mean for mean in parts_of([claim], "expect") if len(mean.args) == 1]
