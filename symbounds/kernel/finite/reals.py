"""Arithmetic, comparison and logic at one outcome.

Rationals are worked out. Anything else stays a real term, in which symbols stand for quantified
variables and for meaningless terms such as log(0), about whose values nothing is assumed.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod

from symbounds.budget import cost, meter
from symbounds.kernel.certified import exact
from symbounds.kernel.finite.symbols import Symbol, Symbols
from symbounds.kernel.finite.values import (
    RATIONAL,
    Table,
    Undecided,
    Value,
    Vector,
    is_plain,
    parts,
    reduced,
)
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.operators.entry import Rational
from symbounds.kernel.terms import RELATIONS, Term, add_all, fact, lift, mul_all, negate, node, num

Truth = bool | Term
_ORDER = {op: getattr(operator, op) for op in RELATIONS}
_ARBITRARY = Symbol()


def is_number(value: Value) -> bool:
    return type(value) in RATIONAL or isinstance(value, Term)


def linear(number: Value) -> tuple[dict[Term, Rational], Rational]:
    """A number as rational multiples of other terms, plus a rational."""
    if not isinstance(number, Term):
        return {}, number
    multiples: dict[Term, Rational] = {}
    constant: Rational = 0
    for part in number.args if number.op == "add" else (number,):
        if part.op == "num":
            constant += part.value
        elif part.op == "mul" and len(part.args) == 2 and part.args[0].op == "num":
            multiples[part.args[1]] = multiples.get(part.args[1], 0) + part.args[0].value
        else:
            multiples[part] = multiples.get(part, 0) + 1
    return multiples, constant


def weighted_sum(pairs: Iterable[tuple[Rational, Value]]) -> Value:
    """The sum of rational weight times number, with like terms collected."""
    multiples: dict[Term, Rational] = {}
    constant: Rational = 0
    for weight, number in pairs:
        inner, shift = linear(number)
        constant += weight * shift
        for part, factor in inner.items():
            multiples[part] = multiples.get(part, 0) + weight * factor
    terms = [part if k == 1 else node("mul", k, part) for part, k in multiples.items() if k]
    return add_all([*terms, num(constant)] if constant else terms) if terms else reduced(constant)


class Reals:
    def __init__(self) -> None:
        self.symbols = Symbols()
        self._rows: dict[tuple[Table, tuple[Value, ...]], Value] = {}
        self.doubt = ""  # why something was last left undecided

    def unknown(self, cause: str) -> Term:
        self.doubt = cause
        return self.symbols.new(Symbol())

    def undecided(self, cause: str) -> Term:
        """A truth value about which nothing is known, not even that it is not random."""
        self.doubt = cause
        return node("gt", self.symbols.new(Symbol(erratic=True)), 0)

    def apply(self, op: str, *args: Value) -> Value:
        meter.work += cost.calculation
        if RATIONAL.issuperset(map(type, args)):
            if op in _ORDER:
                (a, b), (c, d) = args[0].as_integer_ratio(), args[1].as_integer_ratio()
                return _ORDER[op](a * d, c * b)  # Fraction's own comparison is thrice as slow
            if op == "integer":
                return args[0].denominator == 1
            work_out = OPERATORS[op].on_rationals if op in OPERATORS else None
            if work_out and (value := work_out(*args)) is not None:
                return reduced(value)
        match op:
            case "and" | "or":
                return self.connect(op, args)
            case "not":
                return not args[0] if isinstance(args[0], bool) else negate(args[0])
            case "indicator":
                return self.choose(args[0], 1, 0)
            case "if":
                return self.choose(*args)
            case "eq":
                return self.equal(*args)
            case "ne":
                return self.apply("not", self.equal(*args))
        if not all(map(is_number, args)):
            cause = "a tuple, a sequence or a function stands where a number is needed"
            return self.undecided(cause) if op in (*_ORDER, "integer") else self.unknown(cause)
        if op in _ORDER:
            return self.compare(op, *args)
        return self.is_integer(args[0]) if op == "integer" else self.calculate(op, args)

    def calculate(self, op: str, args: Sequence[Value]) -> Value:
        if op in ("add", "neg"):
            return weighted_sum((1 if op == "add" else -1, a) for a in args)
        if op == "mul":
            factor = prod(a for a in args if not isinstance(a, Term))
            return weighted_sum([(factor, mul_all(a for a in args if isinstance(a, Term)))])
        if op == "div" and type(args[1]) in RATIONAL and args[1]:
            return weighted_sum([(Fraction(args[1].denominator, args[1].numerator), args[0])])
        return self.function(op, args)

    def function(self, op: str, args: Sequence[Value]) -> Value:
        if op not in OPERATORS or not OPERATORS[op].domain:
            raise Undecided(f"nothing says where {op} is defined")
        term = node(op, *args)
        if term.free:
            return term
        try:
            term = exact.simplify(term)
        except exact.Undefined:
            return self.unknown(f"{_short(term)} has no meaning")
        except exact.Undecided:
            return self.unknown(f"the value of {_short(term)} could not be settled")
        return reduced(term.value) if term.op == "num" else term

    def compare(self, op: str, left: Value, right: Value) -> Truth:
        difference = weighted_sum([(1, left), (-1, right)])
        if not isinstance(difference, Term):
            return _ORDER[op](difference, 0)
        formula = node(op, difference, 0)
        if not difference.free:
            return self.closed(formula)
        multiples, constant = linear(difference)
        (leaf, slope), *others = multiples.items()
        if not others and leaf in self.symbols and self.symbols[leaf].far:
            self.symbols[leaf].move_past(Fraction(-constant) / slope)
            return _ORDER[op](slope * self.symbols[leaf].far, 0)
        low, high = self.symbols.range(difference)
        possible = [low, high, 0] if low <= 0 <= high else [low, high]
        answers = {_ORDER[op](value, 0) for value in possible}
        return answers.pop() if len(answers) == 1 else formula

    def closed(self, formula: Term) -> Truth:
        answer = exact.truth(formula)
        if answer is None:
            self.doubt = f"{_short(formula)} could not be settled"
        return formula if answer is None else answer

    def is_integer(self, number: Term) -> Truth:
        if not number.free:
            return self.closed(fact("integer", number))
        if number in self.symbols and self.symbols[number].integer is False:
            return False
        multiples, constant = linear(number)
        for part, factor in multiples.items():
            if factor.denominator != 1 or not (part in self.symbols and self.symbols[part].integer):
                return fact("integer", number)
        return constant.denominator == 1

    def equal(self, left: Value, right: Value) -> Truth:
        if left is right:
            return True
        for leaf, other in ((left, right), (right, left)):
            symbol = self.symbols.get(leaf) if isinstance(leaf, Term) else None
            if symbol and symbol.generic and is_plain(other):
                symbol.met[other] = None
                return False
        if is_number(left) and is_number(right):
            return self.compare("eq", left, right)
        if not all(is_number(side) or parts(side) is not None for side in (left, right)):
            return self.undecided("functions are not compared")
        if type(left) is type(right) is tuple:
            return len(left) == len(right) and self.connect("and", map(self.equal, left, right))
        if type(left) is type(right) is Vector:
            places = range(min(left.start, right.start) - 1, max(left.end, right.end) + 1)
            return self.connect("and", (self.equal(left.at(k), right.at(k)) for k in places))
        if any(isinstance(side, Term) and side.free for side in (left, right)):
            return self.undecided("an arbitrary value is compared with a tuple or a sequence")
        return False

    def connect(self, op: str, truths: Iterable[Truth]) -> Truth:
        """``and`` or ``or``. It takes no more operands than it needs."""
        decisive, left = op == "or", []
        for truth in truths:
            if truth is decisive:
                return decisive
            if isinstance(truth, Term):
                left.append(truth)
        return not decisive if not left else left[0] if len(left) == 1 else Term(op, left)

    def choose(self, condition: Truth, then: Value, otherwise: Value) -> Value:
        if isinstance(condition, bool) or then == otherwise:
            return then if condition else otherwise
        if any(self.symbols[leaf].erratic for leaf in condition.free):
            raise Undecided(self.doubt)
        if not (is_number(then) and is_number(otherwise)):
            raise Undecided("an undecided condition chooses between values that are not numbers")
        lows, highs = zip(self.symbols.range(then), self.symbols.range(otherwise), strict=True)
        symbol = Symbol(range=(min(lows), max(highs)))
        leaf = self.symbols.new(symbol)
        cases = ((condition, then), (negate(condition), otherwise))
        symbol.definition = node(
            "or", *[node("and", c, node("eq", leaf, lift(v))) for c, v in cases]
        )
        return leaf

    def look_up(self, table: Table, *arguments: Value) -> Value:
        if is_plain(arguments):
            return table.at(arguments)
        if any(isinstance(a, Term) and self.symbols.get(a) == _ARBITRARY for a in arguments):
            return self._some_row(table, arguments)
        found = table.default
        for key, value in table.rows.items():
            found = self.choose(self.equal(arguments, key), value, found)
        return found

    def _some_row(self, table: Table, arguments: tuple[Value, ...]) -> Value:
        """At an arbitrary argument, all that is kept is that the result is one of the values."""
        if (table, arguments) not in self._rows:
            values = {table.default: None}
            for key, value in table.rows.items():
                pairs = zip(key, arguments, strict=False)
                if len(key) == len(arguments) and all(k == a or not is_plain(a) for k, a in pairs):
                    values[value] = None
            if not all(map(is_number, values)):
                raise Undecided("a table of tuples or sequences is read at an arbitrary value")
            lows, highs = zip(*map(self.symbols.range, values), strict=True)
            symbol = Symbol(range=(min(lows), max(highs)), among=tuple(values))
            self._rows[table, arguments] = (
                self.symbols.new(symbol) if len(values) > 1 else table.default
            )
        return self._rows[table, arguments]

    def first_greatest(self, *numbers: Value) -> int:
        best = 0
        for k in range(1, len(numbers)):
            best = k if self.surely(self.apply("gt", numbers[k], numbers[best])) else best
        return best

    def surely(self, truth: Value) -> bool:
        if not isinstance(truth, bool):
            raise Undecided(self.doubt or "a comparison depends on a quantified variable")
        return truth

    def representatives(self, values: Iterable[Value]) -> dict[Value, Value]:
        """For each value, the first that is equal to it. Unequal terms may be equal numbers."""
        found = {value: value for value in values}
        if not all(map(is_plain, found)):
            distinct: list[Value] = []
            for value in found:
                same = (other for other in distinct if self.surely(self.equal(value, other)))
                found[value] = next(same, value)
                if found[value] is value:
                    distinct.append(value)
        return found


def _short(term: Term) -> str:
    text = str(term) if term.size < 200 else "a long term"
    return text if len(text) <= 80 else text[:77] + "..."
