"""The exponential, the logarithm and the hyperbolic functions."""

from collections.abc import Sequence
from functools import partial

from flint import acb, arb

from symbounds.kernel import interval_arithmetic as ia
from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.operators.arithmetic import exact_quotient, quotient_rule
from symbounds.kernel.operators.entry import (
    NAN,
    POSITIVE,
    Exact,
    Growth,
    Operator,
    chain_rule,
    everywhere,
    register,
    sign_of_operand,
    special_values,
)
from symbounds.kernel.operators.notation import (
    both,
    either,
    eq,
    exp,
    ge,
    given,
    gt,
    keeps_order,
    log,
    lt,
    ne,
    over,
    positive,
)  # fmt: skip
from symbounds.kernel.terms import ONE, ZERO, E, Term, node

cosh, sinh, tanh = (partial(node, op) for op in ("cosh", "sinh", "tanh"))


def _exact_exp(_: Exact, u: Term) -> Term | None:
    return u.args[0] if u.op == "log" and len(u.args) == 1 else {ZERO: ONE, ONE: E}.get(u)


def _exp_laws(a: Term, b: Term, _: Term) -> dict[str, Term]:
    return {
        "e": both(eq(exp(1), E), eq(log(E), 1)),
        "exp sign": both(
            gt(exp(a), 0), given(lt(a, 0), lt(exp(a), 1)), given(eq(a, 0), eq(exp(a), 1))
        ),
        "exp tangent": either(gt(exp(a), 1 + a), eq(a, 0)),
        "exp pole": either(lt(exp(a) * (1 - a), 1), eq(a, 0)),
        "exp order": keeps_order(exp, a, b),
    }


register(
    Operator(
        "exp",
        arity=(1, 1),
        domain=everywhere,
        exact=_exact_exp,
        enclosure=ia.exp,
        continuation=acb.exp,
        derivative=chain_rule(exp),
        differentiable=everywhere,
        continuous=everywhere,
        trend=1,
        strictly=True,
        signs=lambda *_: POSITIVE,
        growth=Growth.LOCALLY_BOUNDED,
        laws=_exp_laws,
    )
)


def _log_domain(u: Term, base: Term | None = None) -> list[Term]:
    return positive(u) if base is None else [*positive(u), *positive(base), ne(base, 1)]


def _exact_log(_: Exact, u: Term, base: Term | None = None) -> Term:
    top = ZERO if u is ONE else ONE if u is E else log(u)
    return top if base is None else exact_quotient(top, log(base))


def _complex_log(z: acb, base: acb | None = None) -> acb:
    if base is not None:
        return _complex_log(z) / _complex_log(base)
    return z.log() if z.real > 0 else NAN


def _enclose_log(x: Interval, base: Interval | None = None) -> Interval:
    return ia.log(x) if base is None else ia.quotient(ia.log(x), ia.log(base))


def _log_rule(term: Term, slopes: Sequence[Term]) -> Term:
    if len(slopes) == 1:
        return slopes[0] / term.args[0]
    return quotient_rule(log(term.args[0]) / log(term.args[1]), [*map(over, slopes, term.args)])


def _log_laws(a: Term, b: Term, _: Term) -> dict[str, Term]:
    return {
        "log sign": both(given(gt(a, 1), gt(log(a), 0)), given(eq(a, 1), eq(log(a), 0))),
        "log tangent": given(gt(a, 0), either(lt(log(a), a - 1), eq(a, 1))),
        "log pole": given(gt(a, 0), either(gt(a * log(a), a - 1), eq(a, 1))),
        "log order": both(
            given(both(lt(0, a), lt(a, b)), lt(log(a), log(b))),
            given(both(lt(0, b), lt(b, a)), lt(log(b), log(a))),
            given(both(lt(0, a), eq(a, b)), eq(log(a), log(b))),
        ),
        "log base": given(both(gt(a, 0), gt(b, 0), ne(b, 1)), eq(log(a, b) * log(b), log(a))),
        "inverse": given(
            gt(b, 0),
            both(
                given(lt(a, log(b)), lt(exp(a), b)),
                given(gt(a, log(b)), gt(exp(a), b)),
                given(eq(a, log(b)), eq(exp(a), b)),
            ),
        ),
    }


register(
    Operator(
        "log",
        arity=(1, 2),
        domain=_log_domain,
        exact=_exact_log,
        enclosure=_enclose_log,
        continuation=_complex_log,
        definition=lambda u, base=None: None if base is None else log(u) / log(base),
        derivative=_log_rule,
        differentiable=_log_domain,
        continuous=_log_domain,
        trend=1,
        strictly=True,
        laws=_log_laws,
    )
)

register(
    Operator(
        "cosh",
        arity=(1, 1),
        domain=everywhere,
        exact=special_values({ZERO: ONE}),
        enclosure=lambda x: ia.growing(arb.cosh, ia.absolute(x), arb(1)),
        continuation=acb.cosh,
        definition=lambda u: (exp(u) + exp(-u)) / 2,
        derivative=chain_rule(sinh),
        differentiable=everywhere,
        continuous=everywhere,
        parity=1,
        signs=lambda *_: POSITIVE,
        growth=Growth.LOCALLY_BOUNDED,
        laws=lambda a, *_: {"cosh": both(eq(cosh(a), (exp(a) + exp(-a)) / 2), ge(cosh(a), 1))},
    )
)

register(
    Operator(
        "sinh",
        arity=(1, 1),
        domain=everywhere,
        exact=special_values({ZERO: ZERO}),
        enclosure=lambda x: ia.growing(arb.sinh, x, arb.neg_inf()),
        continuation=acb.sinh,
        definition=lambda u: (exp(u) - exp(-u)) / 2,
        derivative=chain_rule(cosh),
        differentiable=everywhere,
        continuous=everywhere,
        trend=1,
        strictly=True,
        parity=-1,
        signs=sign_of_operand,
        growth=Growth.LOCALLY_BOUNDED,
        laws=lambda a, *_: {"sinh": eq(sinh(a), (exp(a) - exp(-a)) / 2)},
    )
)

register(
    Operator(
        "tanh",
        arity=(1, 1),
        domain=everywhere,
        exact=special_values({ZERO: ZERO}),
        enclosure=lambda x: ia.rising(arb.tanh, x, arb(-1), arb(1)),
        continuation=acb.tanh,
        definition=lambda u: (exp(u) - exp(-u)) / (exp(u) + exp(-u)),
        derivative=chain_rule(lambda u: 1 / cosh(u) ** 2),  # far out, 1 - tanh**2 hides its sign
        differentiable=everywhere,
        continuous=everywhere,
        trend=1,
        strictly=True,
        parity=-1,
        signs=sign_of_operand,
        growth=Growth.BOUNDED,
        laws=lambda a, *_: {"tanh": eq(tanh(a) * (exp(2 * a) + 1), exp(2 * a) - 1)},
    )
)
