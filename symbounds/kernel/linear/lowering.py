"""A problem in one given dimension, with a real name for each coordinate.

It is a special case, so its counterexamples and examples are the problem's own. Its proofs are not.
Nothing is simplified: a term that is undefined stays so.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, product

from symbounds.hooks import Hook
from symbounds.kernel.binding import fresh, function_of_call
from symbounds.kernel.certified.certificate import _SEAL, Example, follow_from
from symbounds.kernel.core import Refusal
from symbounds.kernel.linear import closed_forms
from symbounds.kernel.linear.families import FAMILIES, Family, condition
from symbounds.kernel.linear.shapes import (
    TWO,
    compares_vectors,
    function_name,
    is_curvature,
    is_squared_norm,
    order_of,
)
from symbounds.kernel.probability.support import bundle
from symbounds.kernel.problem import Problem
from symbounds.kernel.sorts import LINEAR, MATRIX, VECTOR, Sort, linear_part
from symbounds.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add_all,
    all_of,
    almost_surely,
    any_of,
    literal,
    node,
    num,
)
from symbounds.kernel.verdict import Status, Verdict, Witness, _issue

_shown: Hook[[InDimension], object] = Hook("vector_witness")
_LARGEST = 200_000  # of a lowered term: each product of matrices multiplies the size


@dataclass(frozen=True)
class InDimension(Witness):
    """A witness of the lowered problem, and what the names stand for in terms of its own."""

    dimension: int
    meanings: tuple[tuple[Term, Term], ...]  # a tuple of coordinates or of rows; or a lambda
    lowered: Witness

    @property
    def witness(self) -> object:
        return _shown(self)


class Lowering:
    """A function with a gradient or a stated curvature becomes a member of the family."""

    def __init__(self, general: Problem, dimension: int, family: str = "quadratic") -> None:
        if dimension < 1:
            raise Refusal("a dimension is at least 1")
        general.goals  # noqa: B018  (the kernel refuses an operator that it does not know)
        self.general, self.dimension, self._family = general, dimension, FAMILIES[family]
        self._choices = (dimension, family)
        self._whole = all_of([general.claim, *general.assumptions])
        parts = list(self._whole.walk())
        self._taken = {part.value for part in parts if part.op in ("var", "random")}
        self._names: dict[tuple[Term, str], Term] = {}
        self._values: dict[Term, Term] = {}
        self._coordinates: dict[Term, list[Term]] = {}
        curved = {function_name(p.args[0]) for p in parts if p.op == "grad" or is_curvature(p)}
        # Each with its number of coordinates. On the reals it is taken along the first axis.
        self.functions = {name: 1 for name in curved if name is not None}
        self._heads: dict[Term, Term] = {}
        for part in parts:
            head = function_of_call(part)
            if head is not None and (name := function_name(head)) in self.functions:
                self._heads.setdefault(name, head)
                if part.args[-1].sort is VECTOR:
                    self.functions[name] = dimension
        self.problem = Problem(
            self.value(general.claim), tuple(map(self.value, general.assumptions))
        )

    def lifted(self, verdict: Verdict) -> Verdict:
        found = verdict.counterexample
        is_witnessed = verdict.status in (Status.REFUTED, Status.UNDEFINED)
        if verdict.problem != self.problem or found is None or not is_witnessed:
            raise Refusal("that is no counterexample to the lowered problem")
        meanings = tuple(
            (leaf, self._meaning(leaf))
            for leaf in sorted(self._whole.free, key=str)
            if leaf in self.functions or linear_part(leaf.sort)
        )
        lifted = InDimension(self.dimension, meanings, found, finding=found.finding)
        origin = ("dimension", verdict, *self._choices)
        return _issue(verdict.status, self.general, counterexample=lifted, origin=origin)

    def lifted_example(self, example: Example) -> Example:
        met = example.assumptions if isinstance(example, Example) else ()
        if not follow_from(self.problem.assumptions, met):
            raise Refusal("that is no example of the lowered assumptions")
        origin = ("dimension", example, self.general, *self._choices)
        return Example("certified", self.general.assumptions, origin=origin, _seal=_SEAL)

    def _meaning(self, leaf: Term) -> Term:
        if leaf in self.functions:
            head, used = leaf, self._heads[leaf]
            places: list[Term] = []
            while used.op == "index":
                places.append(fresh("i", [self._whole, *places]))
                head, used = head[places[-1]], used.args[0]
            size = self.functions[leaf]
            x = [self._name(fresh("u", [self._whole]), str(k + 1)) for k in range(size)]
            return node("lambda", self.member(head).value(x), *places, *x)
        entries = self.coordinates(leaf)
        if linear_part(leaf.sort) is MATRIX:
            entries = [Term("tuple", row) for row in self._rows(entries)]
        return Term("tuple", entries)

    def _name(self, leaf: Term, label: str) -> Term:
        if (leaf, label) not in self._names:
            spellings = (f"{leaf.value}_{'0' * k}{label}" for k in count())
            name = next(name for name in spellings if name not in self._taken)
            self._taken.add(name)
            self._names[leaf, label] = Term(leaf.op, (), name)
        return self._names[leaf, label]

    def member(self, head: Term) -> Family:
        def parameter(label: str, part: Term = head) -> Term:
            if part.op != "index":
                return self._name(part, label)
            return parameter(label, part.args[0])[self.value(part.args[1])]

        name = function_name(head)
        if name is None:
            raise Refusal("a function that is given by a formula has no family")
        if name not in self.functions:
            raise Refusal(f"the problem has no gradient or curvature of {name}")
        return self._family(parameter, self.functions[name])

    def _point(self, application: Term) -> list[Term]:
        head, *arguments = application.args
        if len(arguments) != 1 or arguments[0].sort.parts or arguments[0].sort is MATRIX:
            raise Refusal("a function with a curvature takes one number or one vector")
        x = self._flat(arguments)
        return x + [ZERO] * (self.functions[function_name(head) or head] - len(x))

    def _flat(self, terms: Sequence[Term]) -> list[Term]:
        return [
            part
            for term in terms
            for part in (self.coordinates(term) if term.sort in LINEAR else [self.value(term)])
        ]

    def value(self, term: Term) -> Term:
        """A vector as a value, as for ``independent``, is the tuple of its coordinates."""
        if term not in self._values:
            self._values[term] = _bounded(self._value(term))
        return self._values[term]

    def _value(self, term: Term) -> Term:
        op, args = term.op, term.args
        if term in self.functions:
            raise Refusal(f"the function {term} is used as a value")
        if linear_part(term.sort):
            return self._joined(self.coordinates(term), term.sort)
        if compares_vectors(term):
            pairs = zip(*map(self.coordinates, args), strict=True)
            return (all_of if op == "eq" else any_of)(node(op, *pair) for pair in pairs)
        if is_curvature(term):
            return almost_surely(
                condition(self.member(args[0]), term.value, *map(self.value, args[1:]))
            )
        if op == "fact" and term.value == "symmetric":
            rows = self._rows(self.coordinates(args[0]))
            places = [(j, k) for j, k in self._places() if j <= k]
            return almost_surely(all_of(node("eq", rows[j][k], rows[k][j]) for j, k in places))
        if is_squared_norm(term):
            square = add_all(x**2 for x in self.coordinates(args[0].args[0]))
            return square if literal(args[1]) == 2 else square**2
        if term.bound:
            return self._binder(term, self.value(args[0]))
        match op:
            case "dimension":
                return num(self.dimension)
            case "dot":
                return _dot(*map(self.coordinates, args))
            case "vector_norm":
                return _norm(self.coordinates(args[0]), order_of(term))
            case "trace":
                return add_all(self.coordinates(args[0])[:: self.dimension + 1])
            case "det":
                return closed_forms.determinant(self._rows(self.coordinates(args[0])))
            case "opnorm":
                return closed_forms.operator_norm(self._rows(self.coordinates(args[0])))
            case "eigmin" | "eigmax":
                return closed_forms.extremes(self._rows(self.coordinates(args[0])))[op == "eigmax"]
            case "grad":
                return self.member(args[0]).gradient(self._point(term))[0]
            case "call" if function_name(args[0]) in self.functions:
                return self.member(args[0]).value(self._point(term))
            case "call":
                return node("call", self.value(args[0]), *self._flat(args[1:]))
        return term.with_args(map(self.value, args))

    def _joined(self, parts: list[Term], sort: Sort) -> Term:
        if sort in LINEAR or len(parts) == 1:
            return bundle(parts)
        if sort.kind != "sequence":
            raise Refusal("a function with vectors for values is used as a value itself")
        i = fresh("i", parts)
        return node("lambda", self._joined([part[i] for part in parts], sort.parts[-1]), i)

    def _binder(self, binder: Term, body: Term) -> Term:
        op, (leaf, *rest) = binder.op, binder.args[1:]
        if not any(linear_part(name.sort) for name in binder.bound):
            return binder.with_args([body, *map(self.value, binder.args[1:])])
        if op == "lambda" or leaf.sort not in LINEAR:
            raise Refusal("this binder of a vector cannot be written out")
        if op == "let" and leaf not in rest[0].free:
            for pair in zip(self.coordinates(leaf), self.coordinates(rest[0]), strict=True):
                body = node("let", body, *pair)
            return body
        if rest:
            raise Refusal("this binder of a vector cannot be written out")
        for name in self.coordinates(leaf):
            body = node(op, body, name)
        return body

    def coordinates(self, term: Term) -> list[Term]:
        """Those of a matrix row by row; those of a sequence of vectors are sequences."""
        if term not in self._coordinates:
            self._coordinates[term] = list(map(_bounded, self._coordinates_of(term)))
        return self._coordinates[term]

    def _coordinates_of(self, term: Term) -> list[Term]:
        op, args, d = term.op, term.args, self.dimension
        kind = linear_part(term.sort)
        if kind is None:
            raise Refusal(f"{term} has no coordinates")
        labels = [f"{k + 1}" for k in range(d)]
        labels = labels if kind is VECTOR else [j + k for j in labels for k in labels]
        match op:
            case "var" | "random":
                return [self._name(term, label) for label in labels]
            case "zero_vector" | "zero_matrix":
                return [ZERO] * len(labels)
            case "identity":
                return [ONE if j == k else ZERO for j, k in self._places()]
            case "unit":
                return [_is(self.value(args[0]), k + 1) for k in range(d)]
            case "grad":
                return self.member(args[0]).gradient(self._point(term))
            case "transpose":
                return [self.coordinates(args[0])[k * d + j] for j, k in self._places()]
            case "outer":
                return [a * b for a, b in product(*map(self.coordinates, args))]
            case "hadamard":
                return [
                    node("mul", *pair) for pair in zip(*map(self.coordinates, args), strict=True)
                ]
            case "inverse":
                return closed_forms.inverse(self._rows(self.coordinates(args[0])))
            case "sqrtm":
                return closed_forms.root(self._rows(self.coordinates(args[0])))
            case "matmul":
                right = self.coordinates(args[1])
                columns = [right] if kind is VECTOR else [right[k::d] for k in range(d)]
                rows = self._rows(self.coordinates(args[0]))
                return [_dot(row, column) for row in rows for column in columns]
            case "sum" | "seq" | "lambda" | "let":
                return [self._binder(term, body) for body in self.coordinates(args[0])]
            case "call":
                return [node(op, f, *self._flat(args[1:])) for f in self.coordinates(args[0])]
            case "index" | "expect":
                return [node(op, x, *map(self.value, args[1:])) for x in self.coordinates(args[0])]
            case "add" | "neg" | "mul" | "div" | "if":
                each = [
                    self.coordinates(a) if linear_part(a.sort) else [self.value(a)] * len(labels)
                    for a in args
                ]
                return [Term(op, operands) for operands in zip(*each, strict=True)]
        raise Refusal(f"{op} cannot be written out in coordinates")

    def _places(self) -> list[tuple[int, int]]:
        return [divmod(k, self.dimension) for k in range(self.dimension**2)]

    def _rows(self, entries: list[Term]) -> list[list[Term]]:
        return [entries[k : k + self.dimension] for k in range(0, len(entries), self.dimension)]


def _bounded(term: Term) -> Term:
    if term.size > _LARGEST:
        raise Refusal("the coordinates are too long to write out")
    return term


def _dot(left: Sequence[Term], right: Sequence[Term]) -> Term:
    return add_all(node("mul", a, b) for a, b in zip(left, right, strict=True))


def _norm(x: Sequence[Term], order: Term | None) -> Term:
    sizes = [node("abs", a) for a in x]
    if order is None:
        raise Refusal("the order of a norm is 1, 2 or oo")
    if order is ONE or len(x) == 1:
        return add_all(sizes)
    return node("sqrt", add_all(a**2 for a in x)) if order is TWO else Term("max", sizes)


def _is(position: Term, k: int) -> Term:
    value = literal(position)
    return node("indicator", node("eq", position, k)) if value is None else num(int(value == k))
