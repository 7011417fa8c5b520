"""What the named laws give beyond their definitions, which are in ``meaning``."""

from symbounds.kernel.binding import fresh
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.gaussian import Integrator
from symbounds.kernel.probability.laws.registry import Instance, law, operands, require_fixed
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.terms import Term, all_of, node


def _parameters(named: Term, *names: str) -> tuple[Term, ...]:
    if named.op != "fact" or named.value not in names:
        raise Refusal(f"the law needs a fact {names[0]}(...), not {named}")
    require_fixed(*named.args[1:])
    return named.args


def _with_value(term: Term, value: Term, fixed: Term) -> Term:
    """The term as a function of one random value. A mean inside it is a constant."""
    if term is value:
        return fixed
    if not term.is_random:
        return term
    if not term.args or term.bound or term.reads_law:
        raise Refusal(f"the law needs a function of {value} alone")
    return term.with_args(_with_value(operand, value, fixed) for operand in term.args)


@law("a Gaussian integral")
def normal_mean(mean: Term, normal: Term) -> Instance:
    """The mean of a function of a normal value, where ``gaussian`` has a closed form for it."""
    [body] = operands(mean, "expect", size=1)
    value, centre, spread = _parameters(normal, "normal")
    z = fresh("_z", [mean, normal])
    integrator = Integrator([z], node("tuple", mean, normal))
    closed = integrator.mean(_with_value(body, value, centre + node("sqrt", spread) * z))
    return Instance([normal, *integrator.conditions], node("eq", mean, closed))


@law("the moments of a sub-Gaussian value")
def subgaussian_moments(subgaussian: Term) -> Instance:
    """The first terms of the two sides of its definition, as the rate tends to 0."""
    value, proxy = _parameters(subgaussian, "subgaussian")
    parts = [
        node("eq", expect(value), 0),
        node("le", expect(value**2), proxy),
        node("ge", proxy, 0),
    ]
    return Instance([subgaussian], all_of(parts))


@law("the variance of a normal law")
def normal_variance(normal: Term) -> Instance:
    return Instance([normal], node("ge", _parameters(normal, "normal")[2], 0))
