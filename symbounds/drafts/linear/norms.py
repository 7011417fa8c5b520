"""What is true of any norm and its dual, where the step does not say which norm it is."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations

from symbounds.drafts.judging.instances import head_of, sites, throughout
from symbounds.drafts.linear.hilbert import is_a_hilbert_norm
from symbounds.errors import InputError
from symbounds.kernel.linear.shapes import TWO
from symbounds.kernel.linear.shapes import norm as norm_of
from symbounds.kernel.sorts import CURVATURES, MATRIX, VECTOR
from symbounds.kernel.terms import ONE, OO, Term, all_of, implies, literal, mul_all, node, num, var

# A subscript below 1 is that of a count or a quasi-norm.
_NORM = re.compile(
    r'"(norm|matrix norm\w*|\\\|\\cdot\\\|_'
    r'(?![{]?(?:\\ell_[{]?|L[_^][{]?|\w,)?(?:0|1/|[23]/[3-9]|[4-8]/[5-9]|\\frac))[^"]+)"'
)
_ANY = '"norm"'
_REDEFINED = r'"\|\cdot\|_{\infty}"'  # or it would not be opaque
_DUALS = frozenset(rf'"\|\cdot\|_{star}"' for star in ("*", r"{\star}", r"{\ast}"))
_MOST = 8
Orders = dict[str, Term]  # by the name of a norm


def _is_norm(term: Term) -> bool:
    inner = term.args[0] if term.op == "abs" else term
    return inner is not term and inner.op == "call" and bool(_NORM.fullmatch(head_of(inner)))


def _operand(norm: Term) -> Term:
    return norm.args[0].args[-1]


def _of(norm: Term, operand: Term) -> Term:
    return node("abs", norm.args[0].with_args([*norm.args[0].args[:-1], operand]))


def oriented(term: Term) -> Term:
    """One spelling for |a - b| and |b - a|, and for <a - b, c> and <c, b - a>: equal up to sign."""
    if term.op == "dot":
        return term.with_args(sorted(map(_upright, term.args), key=str))
    if term.op == "vector_norm":
        return term.with_args([_upright(term.args[0]), *term.args[1:]])
    return _of(term, _upright(_operand(term))) if _is_norm(term) else term


def _upright(vector: Term) -> Term:
    if vector.op != "add" or len(vector.args) != 2 or vector.args[1].op != "neg":
        return vector
    first, second = sorted((vector.args[0], vector.args[1].args[0]), key=str)
    return first - second


def examples(claim: Term, said: Sequence[Term]) -> list[Orders]:
    """Ways to take the norm that a step leaves open, and its dual, for norms that we know."""
    norms = [part for term in (claim, *said) for part in term.walk() if _is_norm(part)]
    names = {head_of(norm.args[0]) for norm in norms}
    own = names & claim.names
    primal = next(iter(sorted(own - _DUALS, key=len)), _ANY)
    duals = _DUALS if primal == _ANY else frozenset(_duals(primal))
    family = [norm for norm in norms if head_of(norm.args[0]) in {primal, *duals}]
    if not own or not own <= {primal, *duals} or any(map(_order, family)):
        return []
    if primal == _REDEFINED or {_operand(norm).sort for norm in family} != {VECTOR}:
        return []
    parts = (part for term in said for part in term.walk() if part.op == "fact")
    is_curved = any(part.value in CURVATURES - {"convex"} for part in parts)
    pairs = [(TWO, TWO)]
    is_euclidean = is_curved or is_a_hilbert_norm(primal, claim)
    if primal in names and not is_euclidean:  # the 1-norm alone would make that norm the larger one
        pairs += [(ONE, OO)] + [(OO, ONE)] * (primal != _ANY or not names.isdisjoint(duals))
    return [{primal: order, **dict.fromkeys(duals, dual)} for order, dual in pairs]


def is_of_any_norm(claim: Term, said: Sequence[Term]) -> bool:
    """Where a vector has a dual norm, the norm is any. Else the text may mean a particular one."""
    return any(not _DUALS.isdisjoint(t.names) for t in (claim, *said)) and all(
        name == _ANY or name in _DUALS for name in filter(_NORM.fullmatch, claim.names)
    )


def with_orders(term: Term, orders: Orders) -> Term:
    if term.names.isdisjoint(orders):
        return term
    if _is_norm(term) and (name := head_of(term.args[0])) in orders:
        return norm_of(with_orders(_operand(term), orders), orders[name])
    return term.with_args(with_orders(part, orders) for part in term.args)


def of_norms(claim: Term, said: Sequence[Term], ranges: Sequence[Term]) -> list[Term]:
    """The axioms of a norm, and the bounds that a dual norm gives."""
    places = list(dict.fromkeys(site for term in (claim, *said) for site in sites(term)))
    scopes = {
        tuple(b.args[1:] for b in binders): binders for p, binders in sites(claim) if _is_norm(p)
    }
    found: list[Term] = []
    orders = {order for part, _ in places if _is_norm(part) and (order := _order(part))}
    if any(_may_be_below_one(order, ranges) for order in orders):
        return found
    for scope, binders in scopes.items():
        inside = (p for p, around in places if tuple(b.args[1:] for b in around) in (scope, ()))
        parts = list(dict.fromkeys(inside))
        norms = list(filter(_is_norm, parts))[:_MOST]
        with suppress(InputError):
            laws = [*_axioms(norms), *_bounds(norms, parts)]
            found += [throughout(law, binders) for law in laws]
    return list(dict.fromkeys(found))[:_MOST]


def _may_be_below_one(order: Term, ranges: Sequence[Term]) -> bool:
    """As after "p < 1", or after "p > 0" alone. Such an order gives no norm."""
    own = [term for term in ranges if order.free & term.free]
    pairs = [
        t.args[:: 1 if t.op[0] == "l" else -1] for t in own if t.op in ("lt", "le", "gt", "ge")
    ]
    lows = [literal(low) for low, high in pairs if high is order]
    is_open = len(pairs) == len(own) and set(lows) == {0}
    return is_open or any(low is order and high is ONE for low, high in pairs)


def _axioms(norms: list[Term]) -> Iterator[Term]:
    for norm in norms:
        inside = _operand(norm)
        arrays = [part for part in inside.args if part.sort in (VECTOR, MATRIX)]
        if inside.op == "mul" and len(arrays) == 1:
            scale = mul_all(part for part in inside.args if part is not arrays[0])
            yield node("eq", norm, node("abs", scale) * _of(norm, arrays[0]))
        elif inside.op == "neg":
            yield node("eq", norm, _of(norm, inside.args[0]))
    alike = [(a, b) for a, b in permutations(norms, 2) if _of(a, _operand(a)) is _of_as(b, a)]
    for first, second in alike:
        if _signed(_operand(first)) == _signed(-_operand(second)) and str(first) < str(second):
            yield node("eq", first, second)
    for whole, first, second in islice(permutations(norms, 3), 200):
        if (whole, first) in alike and (whole, second) in alike and str(first) < str(second):
            a, b = _operand(first), _operand(second)
            if _signed(_operand(whole)) in map(_signed, (a + b, a - b, b - a, -a - b)):
                yield node("le", whole, first + second)


def _of_as(norm: Term, other: Term) -> Term | None:
    """The one's norm of the other's operand."""
    return _of(norm, _operand(other)) if _operand(norm).sort is _operand(other).sort else None


def _signed(term: Term) -> dict[Term, int]:
    """How often each term of a sum is added."""
    if term.op == "neg":
        return {part: -count for part, count in _signed(term.args[0]).items()}
    if term.op != "add":
        return {term: 1}
    counts: dict[Term, int] = {}
    for part, count in (item for operand in term.args for item in _signed(operand).items()):
        counts[part] = counts.get(part, 0) + count
    return {part: count for part, count in counts.items() if count}


def _bounds(norms: list[Term], parts: list[Term]) -> Iterator[Term]:
    def named(names: Collection[str], operand: Term) -> Term | None:
        signs = _signed(operand), _signed(-operand)
        own = (n for n in norms if head_of(n.args[0]) in names and _signed(_operand(n)) in signs)
        return next(own, None)

    for part in parts:
        if part.op == "trace" and part.args[0].op == "matmul":  # the dual of the operator norm
            left, right = part.args[0].args
            for first, second in permutations(
                (left.args[0] if left.op == "transpose" else left, right)
            ):
                if nuclear := named(_DUALS, first):
                    yield node("le", node("abs", part), nuclear * node("opnorm", second))
        if part.op == "dot":
            yield from _holder(part, norms)
            for first, second in permutations(part.args):
                if (dual := named(_DUALS, first)) and (norm := named([_ANY], second)):
                    yield node("le", node("abs", part), dual * norm)
                for name in dict.fromkeys(head_of(norm.args[0]) for norm in norms):
                    dual, norm = named(_duals(name), first), named([name], second)
                    if dual and norm and dual.args[0].args[1:-1] == norm.args[0].args[1:-1]:
                        yield node("le", node("abs", part), dual * norm)


def _holder(product: Term, norms: Sequence[Term]) -> Iterator[Term]:
    orders = {norm: order for norm in norms if (order := _order(norm))}
    for first, second in permutations(orders, 2):
        if (_operand(first), _operand(second)) == product.args:
            p, q = orders[first], orders[second]
            are_dual = all_of([node("gt", p, 1), node("eq", 1 / p + 1 / q, 1)])
            yield implies(are_dual, node("le", node("abs", product), first * second))


def _order(norm: Term) -> Term | None:
    found = re.fullmatch(r'.*_\{?(?:([pqr])|([1-9]\d?)(?:/([1-9]))?)\}?"', head_of(norm.args[0]))
    return found and (
        var(found[1]) if found[1] else num(Fraction(int(found[2]), int(found[3] or 1)))
    )


def _duals(name: str) -> list[str]:
    r"""\|.\|_t^* and \|.\|_{t,*}, for \|.\|_t."""
    stem, _, script = name[:-1].partition("_")
    inner = script[1:-1] if script.startswith("{") else script
    return [f'{name[:-1]}^*"', f'{stem}_{{{inner},*}}"']
