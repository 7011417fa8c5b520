"""Functions with kinks or jumps. None has a derivative in the table."""

from collections.abc import Iterator
from math import ceil, floor

from flint import arb

from symbounds.kernel import interval_arithmetic as ia
from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.operators.arithmetic import negated
from symbounds.kernel.operators.entry import (
    Exact,
    Growth,
    Operator,
    Signs,
    each_operand,
    everywhere,
    register,
)
from symbounds.kernel.operators.notation import both, either, eq, ge, given, integer, le, lt
from symbounds.kernel.terms import ZERO, Term, node, num

register(
    Operator(
        "abs",
        arity=(1, 1),
        domain=everywhere,
        on_rationals=abs,
        exact=lambda exact, u: negated(u) if exact.compare(u, ZERO) < 0 else u,
        enclosure=ia.absolute,
        pieces=lambda u: [([ge(u, 0)], u), ([le(u, 0)], -u)],
        continuous=everywhere,
        signs=lambda _, signs: Signs(map(abs, signs)),
        whole_if=each_operand,
        growth=Growth.LINEAR,
    )
)


def _extreme(name: str, side: int) -> Operator:
    """The least of the operands (side -1), or the greatest (1)."""
    pick, beats = (max, ge) if side > 0 else (min, le)

    def winner(exact: Exact, best: Term, *others: Term) -> Term:
        for other in others:
            if exact.compare(other, best) == side:
                best = other
        return best

    def pieces(*operands: Term) -> Iterator[tuple[list[Term], Term]]:
        for best in operands:
            yield [beats(best, other) for other in operands if other is not best], best

    def signs(_: Term, found: Signs, *others: Signs) -> Signs:
        for other in others:
            found = Signs(pick(a, b) for a in found for b in other)
        return found

    return Operator(
        name,
        arity=(2, 10_000),
        domain=everywhere,
        on_rationals=lambda *values: pick(values),
        exact=winner,
        enclosure=lambda *xs: Interval(pick(x.low for x in xs), pick(x.high for x in xs)),
        pieces=pieces,
        continuous=everywhere,
        signs=signs,
        whole_if=each_operand,
        growth=Growth.LINEAR,
    )


register(_extreme("min", -1))
register(_extreme("max", 1))

register(
    Operator(
        "floor",
        arity=(1, 1),
        domain=everywhere,
        on_rationals=floor,
        exact=lambda exact, u: num(exact.floor(u)),
        enclosure=lambda x: ia.rising(arb.floor, x),
        trend=1,
        whole_if=lambda _: (),
        growth=Growth.LINEAR,
        laws=lambda a, b, _: {
            "floor": both(le(node("floor", a), a), lt(a, node("floor", a) + 1)),
            "gap": given(
                both(integer(a), integer(b)), either(eq(a, b), ge(a, b + 1), le(a, b - 1))
            ),
        },
    )
)

register(
    Operator(
        "ceil",
        arity=(1, 1),
        domain=everywhere,
        on_rationals=ceil,
        exact=lambda exact, u: num(-exact.floor(negated(u))),
        enclosure=lambda x: ia.rising(arb.ceil, x),
        trend=1,
        whole_if=lambda _: (),
        growth=Growth.LINEAR,
        laws=lambda a, *_: {"ceil": both(lt(node("ceil", a) - 1, a), le(a, node("ceil", a)))},
    )
)
