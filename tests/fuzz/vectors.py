"""Random claims about vectors, held against numpy in dimensions that the refuter does not try.

python -m tests.fuzz.vectors SEED CASES
"""

import operator
import re
import sys
from collections import Counter
from functools import reduce
from random import Random

import numpy as np

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.binding import mark_random
from symbounds.search.prove.probability.session import prove_briefly
from symbounds.syntax.inputs import make_problem
from symbounds.syntax.text.reader import parse

NAMES = {"functions": "f", "vectors": "x y z v w G X", "matrices": "A B S M P"}
RANDOM = ("G", "X", "F", "M")
OUTCOMES = [(0, 0), (0, 1), (1, 0), (1, 1)]  # two fair bits
_PLAIN = {
    "add": lambda *parts: reduce(operator.add, parts),
    "mul": lambda *parts: reduce(operator.mul, parts),
    "neg": operator.neg, "div": operator.truediv, "pow": operator.pow, "abs": abs,
    "sqrt": lambda a: np.sqrt(max(a, 0)), "min": min, "max": max, "dot": np.dot,
    "matmul": np.matmul, "outer": np.outer, "trace": np.trace, "transpose": np.transpose,
    "hadamard": np.multiply, "det": np.linalg.det, "opnorm": lambda a: np.linalg.norm(a, 2),
    "eigmin": lambda a: _spectrum(a)[0][0], "eigmax": lambda a: _spectrum(a)[0][-1],
    "inverse": lambda a: np.linalg.inv(a) if np.linalg.cond(a) < 1e9 else 0 * a,
    "sqrtm": lambda a: _root(*_spectrum(a)),
    "vector_norm": np.linalg.norm, "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts), "not": operator.not_, "implies": lambda a, b: b or not a,
    "index": lambda sequence, i: sequence[round(i) % len(sequence)],
}  # fmt: skip


def _spectrum(matrix):
    return np.linalg.eigh((matrix + matrix.T) / 2)


def _root(values, basis):
    return basis * np.sqrt(np.maximum(values, 0)) @ basis.T * (values[0] >= -1e-12)


def read(text):
    return mark_random(parse(text, **NAMES), RANDOM)


class World:
    """Values for all the names, and f(x) = m*|x|**2/2 + c*log(cosh(dot(a, x)))."""

    def __init__(self, seed, dimension=None):
        draw = self.draw = np.random.default_rng(seed)
        d = self.dimension = dimension or int(draw.choice([1, 2, 4, 6]))
        self.m, self.c = draw.choice([0, 0, 0.5, -1]), draw.choice([0, 1, 2, -1])
        self.a = draw.normal(size=d)
        self.a /= np.linalg.norm(self.a)
        self.is_independent = draw.random() < 0.7
        fixed = {name: draw.normal(size=d) * draw.choice([0, 0.3, 1, 1, 3]) for name in "xyz"}
        fixed["y"] = fixed["x"] if draw.random() < 0.1 else fixed["y"]
        fixed |= {name: draw.normal(size=(d, d)) for name in "AB"}
        fixed |= {name: draw.choice([-1, 0, 0.5, 1, 2, 3]) for name in ("a", "b", "L", "mu", "k")}
        fixed |= {"S": fixed["A"] + fixed["A"].T, "n": 2, "v": draw.normal(size=(3, d))}
        fixed["c"] = draw.choice([0.5, 0.5, 0.5, 2, -1], size=3)
        entries = draw.normal(size=(3, 2, d))
        entries -= entries.mean(axis=1, keepdims=True) * (draw.random() < 0.6)
        fixed["P"] = fixed["B"] @ fixed["B"].T * (seed % 7 > 0) + np.eye(d) * (seed % 3 - 1) / 2
        self.values = {}
        for bits in OUTCOMES:
            copies = [entries[i, bits[i == 2 and self.is_independent]] for i in (0, 1, 2)]
            chance = {"G": draw.normal(size=d), "M": draw.normal(size=(d, d)), "F": bits[0]}
            self.values[bits] = fixed | chance | {"X": copies}

    def holds(self, formula):
        return all(self.value(formula, bits, {}) for bits in OUTCOMES)

    def value(self, term, bits, scope):
        op, args, d = term.op, term.args, self.dimension
        leaves = {"zero_vector": np.zeros(d), "zero_matrix": np.zeros((d, d)), "dimension": d}
        leaves |= {"identity": np.eye(d), "infinity": np.inf}
        if op in ("var", "random"):
            return scope[term] if term in scope else self.values[bits][term.value]
        if op == "num" or op in leaves:
            return float(term.value) if op == "num" else leaves[op]
        if op == "fact":
            return self.fact(term, bits, scope)
        if op == "expect":
            given = {o: self.value(args[-1], o, scope) if args[1:] else 0 for o in OUTCOMES}
            alike = [o for o in OUTCOMES if np.array_equal(given[o], given[bits])]
            return sum(self.value(args[0], o, scope) for o in alike) / len(alike)
        if term.bound:
            return self.binder(term, bits, scope)
        if op in ("call", "grad"):
            return self.function(op, self.value(args[1], bits, scope))
        parts = [self.value(a, bits, scope) for a in args]
        if op == "unit":
            return 1.0 * (np.arange(1, d + 1) == parts[0])
        if op in _PLAIN:
            return _PLAIN[op](*parts)
        gap = parts[1] - parts[0]
        is_tie = np.max(np.abs(gap)) <= 1e-7 * (1 + np.max(np.abs(parts[0])))
        if op in ("eq", "ne"):
            return is_tie == (op == "eq")
        return op in ("le", "ge") if is_tie else (gap > 0) == (op in ("le", "lt"))

    def binder(self, term, bits, scope):
        body, leaf, *limits = term.args
        if limits:
            low, high = (round(self.value(end, bits, scope)) for end in limits)
            places = range(low, high + 1)
        else:
            places = [s * self.a for s in (0, -0.1, 0.1, -1, 1, 30)]
            places += [self.values[bits]["x"] * s for s in (0.9, 1.1)]
            places.append(_spectrum(self.values[bits]["P"])[1][:, 0])
        join = {"sum": sum, "sup": max, "forall": all}[term.op]
        return join(self.value(body, bits, scope | {leaf: place}) for place in places)

    def function(self, op, x):
        a = self.a if np.ndim(x) else 1.0
        s = np.dot(a, x)
        if op == "grad":
            return self.m * x + self.c * np.tanh(s) * a
        return self.m * np.dot(x, x) / 2 + self.c * (np.logaddexp(s, -s) - np.log(2))

    def fact(self, term, bits, scope):
        if term.value == "independent":
            return self.is_independent
        last = 0 if term.value == "convex" else self.value(term.args[-1], bits, scope)
        low, high = sorted([self.m, self.m + self.c])
        match term.value:
            case "convex" | "strongly_convex":
                return low >= last
            case "smooth":
                return max(-low, high) <= last
            case "lipschitz":
                return self.m == 0 and abs(self.c) <= last
            case "symmetric":
                return np.allclose(last, last.T)
        return {"integer": last == round(last)}[term.value]


_FORMS = {
    "v": ["x", "y", "z", "G", "v[1]", "unit(1)", "($v + $v)", "($v - $v)", "($r*$v)", "($v/2)",
          "($m@$v)", "E[G*$r]", "E[$v + G | F]", "Sum(c[i]*$v + v[i], (i, 1, n))", "grad(f, $v)",
          "hadamard($v, $v)"],
    "m": ["A", "B", "S", "M", "eye()", "($m + $m)", "($m@$m)", "transpose($m)", "($r*$m)",
          "outer($v, $v)", "E[M@$m]", "Sum(outer(v[i], $v), (i, 1, n))", "hadamard($m, $m)"],
    "r": ["a", "b", "2", "F", "dim()", "($r - $r)", "($r*$r)", "dot($v, $v)", "dot($v, $v)",
          "norm($v)", "norm($v)**2", "norm($v, 1)", "norm($v, oo)", "trace($m)", "f($v)",
          "E[dot(G, $v)]", "E[dot($v, E[G | F])]", "E[F*trace(M@$m) | F]",
          "Sum(dot(v[i], $v)*c[i], (i, 1, n))", "opnorm($m)", "eigmin($m)", "eigmax($m)"],
}  # fmt: skip
_LEAVES = {"v": 6, "m": 5, "r": 5}
_CLAIMS = [
    "norm(p + q) <= K*norm(p) + K*norm(q)", "norm(p + q)**2 <= K*norm(p)**2 + K*norm(q)**2",
    "K*dot(p, q) <= norm(p)**2 + norm(q)**2", "dot(p, q) <= K*norm(p, O)*norm(q, O)",
    "norm(p, O) <= K*norm(p, O)", "dot(p, q)**2 R norm(p)**2*norm(q)**2",
    "f(p) R f(q) + dot(grad(f, q), p - q) + K*L/2*norm(p - q)**2",
    "f(p) R f(q) + dot(grad(f, q), p - q) + K*mu/2*norm(p - q)**2",
    "K*L*dot(grad(f, p) - grad(f, q), p - q) >= norm(grad(f, p) - grad(f, q))**2",
    "f(a*p + (1 - a)*q) R a*f(p) + (1 - a)*f(q)", "f(p) - f(q) <= K*k*norm(p - q, O)",
    "f(E[G + p]) R E[f(G + p)]", "E[norm(G - p)**2] R K*norm(E[G - p])**2",
    "dot(p, $m@q) R dot(q, $m@p)", "trace($m@$m) R trace($m@$m)", "$r R $r", "$v == $v",
    "f(Sum(c[i]*v[i], (i, 1, n))) R Sum(c[i]*f(v[i]), (i, 1, n))",
]  # fmt: skip
_FACTS = [
    "convex(f)", "smooth(f, L)", "strongly_convex(f, mu)", "lipschitz(f, k)", "symmetric(S)",
    "0 <= a <= 1", "L > 0", "x == y", "norm(x) <= b", "Sum(c[i], (i, 1, n)) == 1",
    "ForAll(c[i] >= 0, (i, 1, n))", "dot(x, y) <= 0", "grad(f, z) == 0",
]  # fmt: skip


def written(draw, text, depth):
    """The text with a random term for each $v, $m and $r."""
    while "$" in text:
        before, _, after = text.partition("$")
        forms = _FORMS[after[0]]
        form = draw.choice(forms if depth else forms[: _LEAVES[after[0]]])
        text = before + written(draw, form, max(depth - 1, 0)) + after[1:]
    return text


def outcome_of(seed):
    """Whether a random claim is open or proved, or why its proof is wrong. No refuter runs."""
    draw = Random(seed)
    points = {name: written(draw, "$v", draw.choice([0, 0, 1])) for name in "pq"}
    options = {"K": ["1", "1", "2", "(1/2)"], "O": ["1", "2", "oo"], "R": ["<=", ">=", "=="]}
    words = re.split(r"\b", written(draw, draw.choice(_CLAIMS), 1))
    claim = "".join(draw.choice(options[w]) if w in options else points.get(w, w) for w in words)
    facts = draw.sample(_FACTS, draw.choice([1, 2, 3, 5]))
    problem = make_problem(claim, facts, "n", RANDOM, **NAMES)
    try:
        if not prove_briefly(problem.goals[-1], Budget(1)):
            return "open"
    except OutOfTime:
        return "open"
    for world in map(World, range(150)):
        if all(map(world.holds, problem.assumptions)) and not world.holds(problem.claim):
            return f"{claim} was proved from {facts}, and fails in dimension {world.dimension}"
    return "proved"


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    outcomes = Counter(map(outcome_of, range(first, first + count)))
    print(*(f"{number} {outcome}" for outcome, number in outcomes.items()), sep="\n")
    sys.exit(bool(outcomes.keys() - {"open", "proved"}))
