"""Most links of a chain change one part of a long term. It is enough to compare those parts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbounds.drafts.judging.problems import is_plain
from symbounds.drafts.judging.renaming import with_common_parts_named
from symbounds.errors import InputError, Refusal
from symbounds.kernel.binding import canonical, substitute
from symbounds.kernel.defined import Condition, conditions
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import (
    FUNCTIONS,
    Term,
    add_all,
    all_of,
    implies,
    literal,
    mul_all,
    node,
)

OF_LAWS = ("rademacher", "ghost", "independent", "same_law")
_INCREASING = ("sqrt", "exp", "log", "expect")
_OF_VALUES: tuple[str, ...] = (
    "pow",
    "div",
    "vector_norm",
    "dot",
    "matmul",
    "outer",
    "trace",
    "transpose",
)
_OF_VALUES += ("hadamard", "opnorm", "eigmin", "eigmax", "det", "inverse", "sqrtm")


def peeled(claim: Term, said: Sequence[Term] = ()) -> Iterator[Term]:
    """Formulas that each imply the claim, with its being defined; the smallest first.

    A part that both sides have gets a name, unless one of the formulas ``said`` is about it.
    Where those give a law, two means may be compared though what they average differs.
    """
    if claim.op not in ("le", "ge", "eq"):
        return
    op = "eq" if claim.op == "eq" else "le"
    low, high = claim.args[:: -1 if claim.op == "ge" else 1]
    has_law = any(term.value in OF_LAWS for term in said)
    with suppress(InputError, Refusal):
        cores = [_Peeler(enters).within(op, low, high) for enters in (True, not has_law)]
        for k, inner in enumerate(dict.fromkeys(cores)):
            needs = _needs(all_of([claim, inner or claim]))
            if not all(map(is_plain, needs)):
                return
            named = [] if k else with_common_parts_named(inner or claim, said)
            named = [implies(all_of(_needs(formula)), formula) for formula in named]
            yield from (all_of([formula, *needs]) for formula in (*named, inner) if formula)


def _needs(formula: Term) -> list[Term]:
    return [c.formula for c in conditions(formula) if not _is_of_a_subscript(c)]


def _is_of_a_subscript(need: Condition) -> bool:
    return need.formula.op == "fact" or need.term.op in ("index", "sum", "product")


def _is_same(first: Term, second: Term) -> bool:
    return canonical(first) is canonical(second)


def _are_arrays(*terms: Term) -> bool:
    return any(part.sort in (VECTOR, MATRIX) for term in terms for part in term.args)


def _random_in(term: Term) -> set[Term]:
    return {leaf for leaf in term.free if leaf.is_random}


def _as_root(term: Term) -> Term:
    is_root = term.op == "pow" and literal(term.args[1]) == 0.5
    return node("sqrt", term.args[0]) if is_root else term


class _Peeler:
    def __init__(self, enters_means: bool) -> None:
        self.enters_means = enters_means

    def compared(self, op: str, low: Term, high: Term) -> Term:
        return self.within(op, low, high) or node(op, low, high)

    def within(self, op: str, low: Term, high: Term) -> Term | None:
        low, high = _as_root(low), _as_root(high)
        is_unlike = op == "eq" and _random_in(low) != _random_in(high)
        if low.op == "expect" and (is_unlike or not self.enters_means):
            return None
        if (low.op, low.value, low.sort) != (high.op, high.value, high.sort) or not low.args:
            return None
        if low.op in ("add", "mul"):
            return self.without_common(op, low, high)
        if len(low.args) != len(high.args):
            return None
        if low.op in ("sum", "sup", "inf") or (low.op == "product" and op == "eq"):
            index = low.args[1]
            if not low.args[2:] or low.args[2:] != high.args[2:] or index in high.free:
                return None
            other = substitute(high.args[0], {high.args[1]: index})
            return node("forall", self.compared(op, low.args[0], other), *low.args[1:])
        changed = [k for k, part in enumerate(low.args) if not _is_same(part, high.args[k])]
        if len(changed) != 1:
            return None
        [k] = changed
        first, second = low.args[k], high.args[k]
        if op == "eq" and (
            low.op in (*FUNCTIONS, *_OF_VALUES) or (low.op in ("call", "grad") and k)
        ):
            return self.compared(op, first, second)
        if low.op == "div" and k:
            signs = [node("ge", low.args[0], 0), node("gt", second, 0)]
            return all_of([self.compared(op, second, first), *signs])
        return None if k else self.by_first_operand(op, low, first, second)

    def by_first_operand(self, op: str, whole: Term, low: Term, high: Term) -> Term | None:
        if whole.op == "neg":
            return self.compared(op, high, low)
        if whole.op in ("prob", "indicator"):
            return all_of([implies(low, high), *[implies(high, low)] * (op == "eq")])
        if whole.op == "div":
            return all_of([self.compared(op, low, high), node("gt", whole.args[1], 0)])
        if whole.op == "pow" and (literal(whole.args[1]) or 0) > 0:
            return all_of([self.compared(op, low, high), node("ge", low, 0)])
        if whole.op in _INCREASING and not (whole.op == "log" and whole.args[1:]):
            return self.compared(op, low, high)
        return None

    def without_common(self, op: str, low: Term, high: Term) -> Term | None:
        common, own, others = [], [], list(high.args)
        for part in low.args:
            twin = next((other for other in others if _is_same(other, part)), None)
            if twin is None:
                own.append(part)
            else:
                common.append(others.pop(others.index(twin)))
        if not (common and own and others) or (low.op == "mul" and _are_arrays(low, high)):
            return None
        join = add_all if low.op == "add" else mul_all
        inner = self.compared(op, join(own), join(others))
        if op == "eq" or low.op == "add":
            return inner
        return all_of([inner, node("ge", mul_all(common), 0)])
