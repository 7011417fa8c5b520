"""The meaning of a formula in a finite probability space, straight from the manual."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import prod
from typing import Any

from tests.fuzz import operators as ops
from tests.fuzz.operators import Number, Undefined, Unsure, number
from tests.fuzz.syntax import CHANCE, RANGED, Node, parse

Value = Any  # a number, a truth value, a tuple, or a callable for a sequence or a function
Scope = Mapping[str, Value]
Truth = bool | None  # None: defined, but the sides are too close to compare

# Sampled sequences vary only from index 0 to 4, and functions only at these arguments.
ENTRIES = [Fraction(k) for k in range(-3, 8)]
INDICES = [Fraction(k) for k in (*range(-12, 14), 30, -96, 96)]
ARGUMENTS = [Fraction(k, 2) for k in (-4, -2, 0, 1, 2, 4, 6)]
MOST_STEPS = 15_000
_LONGEST_RANGE = 40
_numeral = lru_cache(maxsize=1000)(Fraction)
_ALLOWED = {"<=": {-1, 0}, "<": {-1}, ">=": {0, 1}, ">": {1}, "==": {0}, "!=": {-1, 1}}
_EACH = "ForAll(implies(integer(i), {}), i)".format
_OF_LAWS = ("independent", "same_law", "measurable")
_MEANINGS = {
    ("same_law", 1): _EACH("same_law(A[i], A[1])"),
    ("iid", 1): "independent(A) and same_law(A)",
    ("stationary", 1): _EACH("same_law((A[i], A[i + 1]), (A[1], A[2]))") + " and same_law(A)",
    ("rademacher", 1): "independent(A) and " + _EACH("abs(A[i]) == 1 and E[A[i]] == 0"),
    ("ghost", 2): "independent(A) and independent(A, B) and " + _EACH("same_law(A[i], B[i])"),
    ("bounded", 3): "B <= A <= C",
    ("bernoulli", 2): "P[A == 1] == B and P[A == 0] == 1 - B",
    ("normal", 3): "A == B and C == 0",  # the only normal laws with finitely many values
    ("centred", 1): "E[A] == 0",
    ("centred", 2): _EACH("E[A[i] | B[i - 1]] == 0"),
    ("filtration", 1): _EACH("measurable(A[i], A[i + 1])"),
    ("adapted", 2): "filtration(B) and " + _EACH("measurable(A[i], B[i])"),
    ("predictable", 2): "filtration(B) and " + _EACH("measurable(A[i], B[i - 1])"),
}
_MOMENTS, _WITHIN_RANGE = parse("E[A] == 0 and E[A**2] <= B"), parse("E[A] == 0 and A**2 <= B")


class Unlisted(Unsure):
    """An entry of an endless random sequence that the finite space does not hold."""


@dataclass(frozen=True)
class World:
    chances: Sequence[Fraction]
    fixed: Mapping[str, Value]
    random: Mapping[str, Sequence[Value]]  # a value for each outcome

    def describe(self, names: Iterable[str]) -> str:
        names = sorted(names)
        parts = [f"{name} = {self.fixed[name]}" for name in names if name in self.fixed]
        for name in filter(self.random.__contains__, names):
            parts.append(f"{name} = ({', '.join(map(str, self.random[name]))})")
        if not self.random.keys().isdisjoint(names):
            parts.append(f"chances ({', '.join(map(str, self.chances))})")
        return "; ".join(parts)


NOTHING = World([Fraction(1)], {}, {})


def all_of(truths: Iterable[Truth]) -> Truth:
    found = set(truths)
    return False if False in found else None if None in found else True


def _not(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _total(parts: Iterable[Number]) -> Number:
    return reduce(ops.add, parts, Fraction(0))


def _once(method: Callable[["Evaluator", Node, Scope], Value]) -> Callable[..., Value]:
    """For what looks at all outcomes, and so is the same at each."""

    def remembered(evaluator: "Evaluator", term: Node, scope: Scope) -> Value:
        key = (method, term, *map(scope.get, sorted(term.free)))
        if key not in evaluator.known:
            evaluator.known[key] = method(evaluator, term, scope)
        return evaluator.known[key]

    return remembered


class Evaluator:
    """With ``total``, x/0 is 0, as in the kernel.

    With ``sampling``, what holds at the sampled indices is taken to hold at every integer. That is
    right for hypotheses, which the generator keeps simple enough.
    """

    def __init__(self, world: World, total: bool = False, sampling: bool = False) -> None:
        self.world, self.total, self.sampling = world, total, sampling
        self.outcomes = range(len(world.chances))
        self.steps = 0
        self.known: dict[Hashable, Value] = {}

    def holds(self, formula: Node, scope: Scope | None = None) -> Truth:
        """At every outcome."""
        return all_of(map(_truth, self.column(formula, scope or {})))

    @_once
    def column(self, term: Node, scope: Scope) -> list[Value]:
        if self.world.random.keys().isdisjoint(term.free):
            return [self.value(term, scope, 0)] * len(self.outcomes)
        return [self.value(term, scope, at) for at in self.outcomes]

    @_once
    def keys(self, term: Node, scope: Scope) -> list[Hashable]:
        return list(map(self.key, self.column(term, scope)))

    def value(self, term: Node, scope: Scope, at: int) -> Value:
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise Unsure("too much work")
        op, args = term.op, term.args
        if not args:
            return self.leaf(op, scope, at)
        if op in CHANCE:
            return self.averages(term, scope)[at]
        if op in RANGED:
            return self.ranged(term, scope, at)
        if (op, len(args)) in _MEANINGS:
            return self.column(_meaning(term), scope)[at]
        if op == "subgaussian":
            return self.is_subgaussian(term, scope)
        if op in _OF_LAWS:
            return self.of_laws(term, scope)
        match op, args:
            case "Lambda", _:
                return lambda *arguments: self.called(term, arguments, scope, at)
            case "Let", (body, Node("tuple", (name, given))):
                return self.value(body, {**scope, name.op: self.value(given, scope, at)}, at)
            case "If", (test, then, otherwise):
                taken = then if _certain(self.value(test, scope, at)) else otherwise
                return self.value(taken, scope, at)
            case "implies", (test, then):
                return not _certain(self.value(test, scope, at)) or self.value(then, scope, at)
        return self.applied(op, [self.value(a, scope, at) for a in args])

    def is_subgaussian(self, fact: Node, scope: Scope) -> Truth:
        """Settled only where Hoeffding's lemma shows it, or the first two moments deny it."""
        given = dict(zip(map(Node, "AB"), fact.args, strict=True))
        if self.holds(_MOMENTS.swap(given), scope) is False:
            return False
        if self.holds(_WITHIN_RANGE.swap(given), scope):
            return True
        raise Unsure("between the variance and the range")

    def leaf(self, name: str, scope: Scope, at: int) -> Value:
        for names in (scope, self.world.fixed, ops.CONSTANTS):
            if name in names:
                return names[name]
        if name in self.world.random:
            return self.world.random[name][at]
        if not name[0].isdigit():
            raise Unsure(f"{name} has no value")
        return _numeral(name)

    def applied(self, op: str, values: list[Value]) -> Value:
        if op in ops.OPERATORS:
            if op == "/" and self.total and ops.signs(number(values[1])) == {0}:
                return Fraction(0)
            return ops.OPERATORS[op].value(*map(number, values))
        if op in ("==", "!=") and all(callable(v) or isinstance(v, tuple) for v in values):
            equal = self.key(values[0]) == self.key(values[1])
            if equal and not self.sampling:
                raise Unsure("equal as far as they were read")
            return equal == (op == "==")
        if op in _ALLOWED:
            possible = ops.signs(ops.subtract(*map(number, values)))
            return possible <= _ALLOWED[op] or (None if possible & _ALLOWED[op] else False)
        match op, values:
            case "and", _:
                return all_of(map(_truth, values))
            case "or", _:
                return _not(all_of(_not(_truth(v)) for v in values))
            case "not", [truth]:
                return _not(_truth(truth))
            case "Indicator", [truth]:
                return Fraction(_certain(truth))
            case "integer", [x]:
                return ops.is_whole(number(x))
            case "tuple", _:
                return tuple(values)
            case "index", [sequence, place] if callable(sequence):
                return sequence(Fraction(ops.whole(number(place))))
            case "call", [function, *arguments] if callable(function):
                return function(*arguments)
        raise Unsure(f"{op} is not known")

    @_once
    def averages(self, term: Node, scope: Scope) -> list[Number]:
        values = self.column(term.args[0], scope)
        values = [Fraction(_certain(v)) if term.op == "P" else number(v) for v in values]
        given = self.keys(term.args[1] if term.args[1:] else Node("0"), scope)
        means = self.means(values, given)
        if term.op != "Var":
            return means
        return self.means([gap**2 for gap in map(ops.subtract, values, means)], given)

    def means(self, values: Sequence[Number], given: Sequence[Hashable]) -> list[Number]:
        sums: dict[Hashable, Number] = defaultdict(Fraction)
        for value, key, chance in zip(values, given, self.world.chances, strict=True):
            sums[key] = ops.add(sums[key], ops.multiply(chance, value))
        means = {key: ops.divide(sums[key], chance) for key, chance in self.law(given).items()}
        return [means[key] for key in given]

    def ranged(self, term: Node, scope: Scope, at: int) -> Value:
        def body(place: Fraction) -> Value:
            return self.value(term.args[0], {**scope, term.bound[0]: place}, at)

        if not term.args[1].args:
            return self.endless(term, body)
        low, high = (ops.whole(number(self.value(a, scope, at))) for a in term.args[1].args[1:])
        if high - low > _LONGEST_RANGE:
            raise Unsure("too long")
        return self.gathered(term.op, {k: body(k) for k in map(Fraction, range(low, high + 1))})

    def gathered(self, op: str, entries: dict[Fraction, Value]) -> Value:
        values = list(entries.values())
        if op in ("ForAll", "Exists"):
            return self.applied("and" if op == "ForAll" else "or", values)
        if op == "Seq":
            return lambda place: entries.get(Fraction(ops.whole(number(place))), Fraction(0))
        values = list(map(number, values))
        match op:
            case "Sum":
                return _total(values)
            case "Product":
                return reduce(ops.multiply, values, Fraction(1))
            case "Norm":
                return self.applied("sqrt", [_total(x**2 for x in values)])
        if not values:
            raise Undefined
        best = self.applied("min" if op == "Inf" else "max", values)
        if op != "ArgMax":
            return best
        return next(k for k, x in entries.items() if ops.sign(ops.subtract(x, best)) == 0)

    def endless(self, term: Node, body: Callable[[Fraction], Value]) -> Value:
        """Over all values. Unless the samples settle it, only an exception among them counts."""
        inside, leaf = term.args
        is_guarded, is_tabled, is_subscript = _roles(leaf, inside)
        is_whole = is_guarded or (is_subscript and term.op in ("ForAll", "Exists"))
        entries, exception = {}, term.op == "Exists"
        for place in INDICES if is_whole else [*ARGUMENTS, Fraction(-7, 3), Fraction(50)]:
            with suppress(*[Unlisted] if self.sampling else []):
                entries[place] = body(place)
                if self.sampling and entries[place] is exception:
                    break
        found = self.gathered(term.op, entries)
        if found is exception or (self.sampling and (is_guarded or is_tabled)):
            return found
        raise Unsure("true of the samples")

    def called(self, function: Node, arguments: Sequence[Value], scope: Scope, at: int) -> Value:
        if len(function.bound) != len(arguments):
            raise Unsure("a wrong number of arguments")
        if any(isinstance(x, Fraction) and not -8 <= x <= 13 for x in arguments):
            raise Unsure("conditions on a lambda are not sampled so far out")
        named = dict(zip(function.bound, arguments, strict=True))
        return self.value(function.args[0], {**scope, **named}, at)

    def key(self, value: Value) -> Hashable:
        """Equal for equal values."""
        if isinstance(value, Fraction):
            return value.numerator if value.denominator == 1 else value  # quicker to hash
        if isinstance(value, tuple):
            return tuple(map(self.key, value))
        if not callable(value):
            raise Unsure("irrational values cannot be told apart")
        entries = []
        for place in ENTRIES:
            with suppress(*[Unlisted] if self.sampling else []):
                entries.append(self.key(value(place)))
        return ("sequence", *entries)

    @_once
    def of_laws(self, term: Node, scope: Scope) -> bool:
        columns = [self.keys(operand, scope) for operand in term.args]
        if term.op == "measurable":
            return len(set(zip(*columns, strict=True))) == len(set(columns[1]))
        if term.op == "same_law":
            return all(self.law(column) == self.law(columns[0]) for column in columns)
        if len(columns) == 1:
            if not isinstance(columns[0][0], tuple):
                raise Unsure("not a sequence")
            columns = list(zip(*columns[0], strict=True))
        laws = [self.law(column) for column in columns]
        return all(
            chance == prod(law[v] for law, v in zip(laws, row, strict=True))
            for row, chance in self.law(list(zip(*columns, strict=True))).items()
        )

    def law(self, column: Sequence[Any]) -> dict[Any, Fraction]:
        found: dict[Any, Fraction] = defaultdict(Fraction)
        for value, chance in zip(column, self.world.chances, strict=True):
            found[value] += chance
        return found


@lru_cache(maxsize=1000)
def _roles(leaf: Node, body: Node) -> tuple[bool, bool, bool]:
    """Whether a bound name is said to be an integer; is only an argument of h; is a subscript."""
    guard = body.args[0] if body.op == "implies" else Node("and")
    return (
        Node("integer", (leaf,)) in (guard.args if guard.op == "and" else [guard]),
        all(part == Node("call", (Node("h"), leaf)) for part in body.walk() if leaf in part.args),
        any(leaf.op in count.free for count in counts(body)),
    )


@lru_cache(maxsize=1000)
def _meaning(fact: Node) -> Node:
    meaning = parse(_MEANINGS[fact.op, len(fact.args)]).swap({Node("i"): Node("i_")})
    return meaning.swap(dict(zip(map(Node, "ABC"), fact.args, strict=False)))


def _truth(value: Value) -> Truth:
    if value is not None and not isinstance(value, bool):
        raise Unsure("not a formula")
    return value


def _certain(value: Value) -> bool:
    if _truth(value) is None:
        raise Unsure("too close to compare")
    return bool(value)


def counts(term: Node) -> list[Node]:
    """Its subscripts and limits."""
    subscripts = [part.args[1] for part in term.walk() if part.op == "index"]
    ranges = [part.args[1] for part in term.walk() if part.op in RANGED]
    return subscripts + [limit for scope in ranges for limit in scope.args[1:]]
