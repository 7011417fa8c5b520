"""What a draft says of its symbols merely by writing a formula with them."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from symbounds.errors import Refusal
from symbounds.kernel.defined import conditions
from symbounds.kernel.terms import Term, conjuncts, fact, literal, node, var

_LAST = r"\{?([a-zA-Z])\}?(?![-+\w^_({]|\}[-+])"
_LEADS = (
    r"\\dots ?,",
    r"\\dots ?,[^,=]{1,30}?(?:_|\^\{\()",
    r"\\in ?\[",
    r"\\\}_\{\w=1\}\^",
    r"\{R\}\^",
)
_COUNT = re.compile(f"(?:{'|'.join(_LEADS)}){_LAST}")
_MAY_ASK = re.compile(r"/|\\(frac|over|log|ln|sqrt|sum|prod|int|lim|binom|Gamma)|!|\^\{[^2\\]")


def may_imply(latex: str) -> bool:
    return bool(_MAY_ASK.search(latex))


def counts_in(latex: str) -> list[Term]:
    r"""The n of x_1, \dots, x_n, of i \in [n] and of R^n is at least 1."""
    starts_at_one = re.search(r"1[)}]*,|\\in ?\[|=1\}|\{R\}\^", latex)
    names = _COUNT.findall(latex) if starts_at_one else []
    return [node("ge", var(name), 1) for name in dict.fromkeys(names)]


@lru_cache(maxsize=4096)
def _needs(formula: Term) -> tuple[Term, ...]:
    try:
        needs = [part for c in conditions(formula) for part in conjuncts(c.formula)]
    except Refusal:
        return ()
    needs = [_without_idle_range(need, needs) for need in needs if not _is_a_fact(need)]
    return tuple(dict.fromkeys([*needs, *_lengths(formula)]))


def _is_a_fact(need: Term) -> bool:
    """As that a subscript is an integer, which goes without saying."""
    return _is_a_fact(need.args[0]) if need.op == "forall" else need.op == "fact"


def _without_idle_range(need: Term, needs: list[Term]) -> Term:
    """The range of a supremum is not empty, so what holds for each of its members holds."""
    if need.op != "forall" or not need.args[3:] or need.args[1] in need.args[0].free:
        return need
    is_inhabited = node("le", *need.args[2:]) in needs
    return _without_idle_range(need.args[0], needs) if is_inhabited else need


def _lengths(formula: Term) -> Iterator[Term]:
    """A sum may be empty, but its terms are counted by a whole number."""
    for part in formula.walk():
        if part.op in ("sum", "product") and part.args[3] in formula.free:
            low = literal(part.args[2])
            yield from () if low is None or low < 1 else [node("ge", part.args[3], int(low) - 1)]
            yield from [fact("integer", part.args[3])] * (part.args[3].op == "var")


def needs_of(formula: Term, general: Collection[str]) -> list[Term]:
    """Where its terms are defined. Of a letter that may have any value, that says nothing."""
    return [need for need in _needs(formula) if not _has_outside_subscripts(need, general)]


def _has_outside_subscripts(term: Term, names: Collection[str]) -> bool:
    if term.names.isdisjoint(names):
        return False
    operands = term.args[:1] if term.op == "index" else term.args
    return not operands or any(_has_outside_subscripts(part, names) for part in operands)
