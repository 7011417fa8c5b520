"""Differentiable functions with real parameters, and just when they have each kind of curvature."""

from collections.abc import Callable, Sequence
from typing import Protocol

from symbounds.kernel.terms import ZERO, Term, add_all, all_of, node, num

Parameter = Callable[[str], Term]


class Family(Protocol):
    """Each condition is necessary and sufficient, so it may stand for its fact anywhere."""

    def value(self, x: Sequence[Term]) -> Term: ...
    def gradient(self, x: Sequence[Term]) -> list[Term]: ...
    def curvatures(self) -> list[Term]:
        """Among them are the least and the greatest second derivative along any line."""

    def lipschitz(self, bound: Term) -> Term: ...


class Quadratic:
    """The sum of a[k]*x[k]**2/2 + b[k]*x[k], and c."""

    def __init__(self, parameter: Parameter, size: int) -> None:
        self.a, self.b = ([parameter(f"{p}{k + 1}") for k in range(size)] for p in "ab")
        self.c = parameter("c")

    def value(self, x: Sequence[Term]) -> Term:
        parts = zip(self.a, self.b, x, strict=True)
        return add_all([*(term for a, b, u in parts for term in (a * u**2 / 2, b * u)), self.c])

    def gradient(self, x: Sequence[Term]) -> list[Term]:
        return [a * u + b for a, b, u in zip(self.a, self.b, x, strict=True)]

    def curvatures(self) -> list[Term]:
        return self.a

    def lipschitz(self, bound: Term) -> Term:
        steepest = node("sqrt", add_all(b**2 for b in self.b))
        return all_of([*(node("eq", a, 0) for a in self.a), node("le", steepest, bound)])


class Huber:
    """a*h(x[1]) + b*x[1] + c, where h(u) is u**2/2 up to a width from 0, and affine beyond."""

    def __init__(self, parameter: Parameter, size: int) -> None:
        self.a, self.b, self.c = map(parameter, "abc")
        self.width = node("max", parameter("w"), num(1) / 1000)

    def _clipped(self, u: Term) -> Term:
        return node("max", -self.width, node("min", u, self.width))

    def value(self, x: Sequence[Term]) -> Term:
        slope = self._clipped(x[0])
        return self.a * (slope * x[0] - slope**2 / 2) + self.b * x[0] + self.c

    def gradient(self, x: Sequence[Term]) -> list[Term]:
        return [self.a * self._clipped(x[0]) + self.b, *[ZERO] * (len(x) - 1)]

    def curvatures(self) -> list[Term]:
        return [self.a, ZERO]

    def lipschitz(self, bound: Term) -> Term:
        return node("le", node("abs", self.a) * self.width + node("abs", self.b), bound)


class Cosine:
    """a*cos(x[1]) + b*x[1] + c: with b = 0 it is bounded, and yet not convex."""

    def __init__(self, parameter: Parameter, size: int) -> None:
        self.a, self.b, self.c = map(parameter, "abc")

    def value(self, x: Sequence[Term]) -> Term:
        return self.a * node("cos", x[0]) + self.b * x[0] + self.c

    def gradient(self, x: Sequence[Term]) -> list[Term]:
        return [self.b - self.a * node("sin", x[0]), *[ZERO] * (len(x) - 1)]

    def curvatures(self) -> list[Term]:
        return [self.a, -self.a]

    def lipschitz(self, bound: Term) -> Term:
        return node("le", node("abs", self.a) + node("abs", self.b), bound)


FAMILIES: dict[str, Callable[[Parameter, int], Family]] = {
    "quadratic": Quadratic,
    "huber": Huber,
    "cosine": Cosine,
}


def condition(family: Family, name: str, *constant: Term) -> Term:
    """What a fact of ``sorts.CURVATURES`` says of the parameters."""
    if name == "lipschitz":
        return family.lipschitz(*constant)
    if name == "smooth":
        return all_of(node("le", node("abs", a), *constant) for a in family.curvatures())
    least = {"convex": (ZERO,), "strongly_convex": constant}[name]
    return all_of(node("ge", a, *least) for a in family.curvatures())
