"""The laws of convex, smooth and Lipschitz functions.

Each takes facts about one function, such as ``smooth(f, L)``, and points in R or in R^d.
"""

from symbounds.kernel.binding import fresh
from symbounds.kernel.core import Refusal
from symbounds.kernel.linear.laws import between, over, weighed
from symbounds.kernel.linear.shapes import function_name, inner, is_curvature, norm, square
from symbounds.kernel.probability.laws.registry import Instance, law, operands, require_fixed
from symbounds.kernel.sorts import REAL, VECTOR, fits
from symbounds.kernel.terms import ZERO, ZEROS, Term, all_of, node


def _function(curvature: Term, *names: str) -> Term:
    if not is_curvature(curvature) or curvature.value not in names:
        raise Refusal(f"the law needs one of the facts {', '.join(names)}")
    return _unspecified(curvature.args[0])


def _unspecified(function: Term) -> Term:
    if function_name(function) is None:
        raise Refusal("the law is about an unspecified function")
    return function


def _modulus(lower: Term) -> tuple[Term, Term]:
    """f, and an m for which the fact says that f(x) - m*norm(x)**2/2 is convex."""
    f = _function(lower, "convex", "strongly_convex", "smooth")
    if lower.value == "convex":
        return f, ZERO
    return f, -lower.args[1] if lower.value == "smooth" else lower.args[1]


def _require_same(f: Term, g: Term) -> None:
    if f is not g:
        raise Refusal("the two facts are about different functions")


def _require_points(*points: Term) -> None:
    if not any(all(fits(x.sort, sort) for x in points) for sort in (REAL, VECTOR)):
        raise Refusal("the points must all be numbers, or all be vectors")


def _above_tangent(f: Term, x: Term, y: Term) -> Term:
    _require_points(x, y)
    return node("call", f, y) - node("call", f, x) - inner(node("grad", f, x), y - x)


def _change(op: str, f: Term, x: Term, y: Term) -> Term:
    _require_points(x, y)
    return node(op, f, x) - node(op, f, y)


@law("convexity")
def above_tangent(lower: Term, x: Term, y: Term) -> Instance:
    f, least = _modulus(lower)
    bound = ZERO if least is ZERO else least * square(y - x) / 2
    return Instance([lower], node("ge", _above_tangent(f, x, y), bound))


@law("the descent lemma")
def descent(smooth: Term, x: Term, y: Term) -> Instance:
    height = _above_tangent(_function(smooth, "smooth"), x, y)
    return Instance([smooth], node("le", height, smooth.args[1] * square(y - x) / 2))


@law("co-coercivity")
def cocoercive(lower: Term, smooth: Term, x: Term, y: Term) -> Instance:
    """Both forms, for f(x) - m*norm(x)**2/2, which is convex and (L - m)-smooth."""
    f, least = _modulus(lower)
    _require_same(f, _function(smooth, "smooth"))
    span, change, height = smooth.args[1], _change("grad", f, x, y), _above_tangent(f, x, y)
    if least is not ZERO:
        span, change = span - least, change - least * (x - y)
        height -= least * square(y - x) / 2
    bounds = (2 * span * height, span * inner(change, x - y))
    return Instance([lower, smooth], all_of(node("le", square(change), b) for b in bounds))


@law("smoothness")
def gradient_change(smooth: Term, x: Term, y: Term) -> Instance:
    change = _change("grad", _function(smooth, "smooth"), x, y)
    return Instance([smooth], node("le", norm(change), smooth.args[1] * norm(x - y)))


@law("the Lipschitz condition")
def value_change(lipschitz: Term, x: Term, y: Term) -> Instance:
    change = _change("call", _function(lipschitz, "lipschitz"), x, y)
    return Instance([lipschitz], all_of(between(change, lipschitz.args[1] * norm(x - y))))


@law("the Lipschitz condition")
def gradient_size(lipschitz: Term, x: Term) -> Instance:
    slope = node("grad", _function(lipschitz, "lipschitz"), x)
    return Instance([lipschitz], node("le", norm(slope), lipschitz.args[1]))


@law("")
def constant_sign(upper: Term) -> Instance:
    _function(upper, "smooth", "lipschitz")
    return Instance([upper], node("ge", upper.args[1], 0))


@law("")
def constant_order(lower: Term, smooth: Term) -> Instance:
    f, least = _modulus(lower)
    _require_same(f, _function(smooth, "smooth"))
    return Instance([lower, smooth], node("le", least, smooth.args[1]))


@law("")
def weaker_curvature(known: Term, wanted: Term) -> Instance:
    if wanted.value in ("smooth", "lipschitz"):
        f, g = (_function(each, wanted.value) for each in (known, wanted))
        small, large = known.args[1], wanted.args[1]
    else:
        (f, large), (g, small) = _modulus(known), _modulus(wanted)
    _require_same(f, g)
    return Instance([known, node("le", small, large)], wanted)


@law("the gradient at a minimum")
def stationary_point(gradient: Term) -> Instance:
    f, x = operands(gradient, "grad")
    require_fixed(_unspecified(f), x)
    y = fresh("y", [gradient], VECTOR if x.sort is VECTOR else None)
    least = node("forall", node("ge", node("call", f, y), node("call", f, x)), y)
    return Instance([least], node("eq", gradient, ZEROS.get(x.sort, ZERO)))


@law("Jensen's inequality", finite_means=True)
def convex_mean(convex: Term, mean: Term, weight: Term) -> Instance:
    f = _function(convex, "convex")
    require_fixed(f)
    _require_points(mean)
    signs, mass, total = weighed(mean, weight)
    if not f.free.isdisjoint(mean.bound):
        raise Refusal("Jensen's inequality needs the same function for every term")
    values = over(mean, weight * node("call", f, mean.args[0]))
    premises = [convex, *signs, node("eq", mass, 1)]
    return Instance(premises, node("le", node("call", f, total), values))
