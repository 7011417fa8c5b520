"""Read a formula from text. Nothing here evaluates or simplifies it."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from fractions import Fraction

from symbounds.errors import AmbiguousInput, IllSorted, InputError, error_at, quoted
from symbounds.kernel.terms import (
    FACTS,
    FUNCTIONS,
    PI,
    QUANTIFIERS,
    RANGED,
    RELATIONS,
    E,
    Term,
    all_of,
    num,
    var,
)
from symbounds.syntax.spellings import BY_NAME, LOGARITHMS, RESERVED, SPELLINGS, Layout
from symbounds.syntax.text.limits import (
    MAX_DIGITS,
    MAX_LENGTH,
    MAX_NESTING,
    NO_INFINITY,
    check_limits,
    names_infinity,
)
from symbounds.syntax.text.tokens import Token, spelled_as, tokenize
from symbounds.syntax.text.writer import AVERAGES, NAMES

_OPERATORS = {name: op for op, name in NAMES.items()}
_OPERATORS |= {name: row.op for name, row in BY_NAME.items()}
# Names that users may expect. One that has no spelling gets advice of its own.
_EXPECTED = {"sin", "cos", "tan", "atan", "asin", "acos", "erf", "erfc", "factorial", "binomial"}
_AVERAGES = {name: op for op, name in AVERAGES.items()}
_RELATIONS = {sign: op for op, sign in RELATIONS.items()}
_KEYWORDS = ("and", "or", "not")
_OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER = range(1, 9)
_LEVELS = {"or": _OR, "and": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}
_LEVELS |= {"**": _POWER} | dict.fromkeys(_RELATIONS, _RELATION)
# The kind of each operand: f a formula, v a value. The last letter repeats.
_SHAPES = {
    "indicator": ("f", 1, 1), "if": ("fv", 3, 3), "implies": ("f", 2, 2), "prob": ("fv", 1, 2),
    "expect": ("v", 1, 2), "variance": ("v", 1, 2),
} | {name: ("v", *counts) for name, counts in FUNCTIONS.items()}  # fmt: skip


def parse(text: str, *, functions: Collection[str] = ()) -> Term:
    """Read a formula, keeping it as written. ``functions`` names any unspecified functions."""
    if not isinstance(text, str):
        raise InputError(f"a formula must be text, not {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    try:
        return check_limits(_Reader(text, _function_names(functions)).whole())
    except RecursionError:
        raise InputError("the formula is nested too deeply to read") from None


def _function_names(given: Iterable[str] | None) -> set[str]:
    if isinstance(given, str):
        given = given.replace(",", " ").split()
    with suppress(TypeError):  # it is no list
        names = [] if given is None else list(given)
        if all(isinstance(name, str) for name in names):
            return set(map(spelled_as, names))
    raise InputError(f"functions takes names as text, not {quoted(given)}")


class _Reader:
    def __init__(self, text: str, functions: Collection[str]) -> None:
        self.text, self.functions = text, functions
        self.tokens = tokenize(text)
        self.at = 0
        self.nesting = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def skip(self, sign: str) -> bool:
        found = self.next.text == sign and self.next.kind != "power"
        self.at += found
        return found

    def fail(self, token: Token, cause: str) -> InputError:
        return error_at(self.text, token.position, cause)

    def unexpected(self, wanted: str) -> InputError:
        token = self.next
        if token.kind == "end":
            return self.fail(token, f"expected {wanted}, but the formula ends")
        advice = " (write an absolute value as abs(x))" if token.text == "|" else ""
        if token.text == "," and not self.nesting:
            advice = " (give conditions one by one, or join them with 'and')"
        if token.kind in ("name", "number") and token.text not in _KEYWORDS:
            advice = " (write a product with *)"
        return self.fail(token, f"expected {wanted}, found {token.text!r}{advice}")

    def close(self, sign: str) -> None:
        if not self.skip(sign):
            raise self.unexpected(repr(sign))

    def whole(self) -> Term:
        depth = 0
        for token in self.tokens:
            depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
            if depth > MAX_NESTING:
                raise self.fail(token, f"nested more than {MAX_NESTING} levels deep")
        try:
            term = self.expression()
        except IllSorted as error:
            raise self.fail(self.tokens[self.at - 1], str(error)) from None
        if self.next.kind != "end":
            raise self.unexpected("an operator or the end")
        return term

    def require(self, term: Term, formula: bool, token: Token) -> Term:
        if term.is_formula != formula:
            kinds = ("a number", "a relation")
            cause = f"{token.text!r} needs {kinds[formula]}, but got {kinds[not formula]}"
            raise self.fail(token, cause)
        return term

    def juxtaposed(self) -> bool:
        """Whether a factor follows with no sign before it, as in 2n or (1 - p)(1 + p)."""
        before, after = self.tokens[self.at - 1], self.next
        closed = before.kind in ("number", "power") or before.text == ")"
        opens = after.text in ("(", "√") or (after.kind == "name" and after.text not in _KEYWORDS)
        return closed and opens

    def expression(self, floor: int = _OR) -> Term:
        """Operators of level ``floor`` and above, by precedence climbing."""
        self.nesting += 1
        if self.nesting > 2 * (MAX_NESTING + 2):  # a level may have an operator and a bracket
            raise self.fail(self.next, f"nested more than {MAX_NESTING} levels deep")
        left = self.operand()
        while True:
            token = self.next
            level = _PRODUCT if self.juxtaposed() else _LEVELS.get(token.text, 0)
            if level < floor:
                self.nesting -= 1
                return left
            self.require(left, level <= _AND, token)
            if level == _POWER:
                self.take()
                left = left ** self.require(self.expression(_SIGN), False, token)
                self.refuse_juxtaposed(token, "exponent")
            elif level == _PRODUCT:
                left = self.product(left)
            else:
                left = self.series(left, level)

    def series(self, first: Term, level: int) -> Term:
        parts, signs = [first], []
        while _LEVELS.get(self.next.text) == level:
            token = self.take()
            part = self.require(self.expression(level + 1), level <= _AND, token)
            parts.append(-part if token.text == "-" else part)
            signs.append(token.text)
        if level == _RELATION:
            return all_of(Term(_RELATIONS[sign], parts[k : k + 2]) for k, sign in enumerate(signs))
        return Term("add" if level == _SUM else signs[0], parts)

    def product(self, first: Term) -> Term:
        factors = [first]
        while self.juxtaposed() or self.next.text in ("*", "/"):
            token = self.next if self.juxtaposed() else self.take()
            if token.text == "/" and self.next.text == "/":
                raise self.fail(token, "write floor(a/b) for a // b")
            factor = self.require(self.expression(_SIGN), False, token)
            if token.text == "/":
                self.refuse_juxtaposed(token, "denominator")
                factors = [(factors[0] if len(factors) == 1 else Term("mul", factors)) / factor]
            else:
                factors.append(factor)
        return factors[0] if len(factors) == 1 else Term("mul", factors)

    def refuse_juxtaposed(self, sign: Token, part: str) -> None:
        """1/2n and e^2x are each read in two ways, so neither is chosen."""
        if not self.juxtaposed():
            return
        text, split = self.text, self.next.position
        start = self.tokens[self.tokens.index(sign) + 1].position
        self.expression(_SIGN)
        end = self.next.position
        inside = f"{text[:start]}({text[start:split]}*{text[split:end].rstrip()}) {text[end:]}"
        readings = [inside.rstrip(), f"{text[:split]}*{text[split:]}"]
        cause = f"it is unclear where the {part} ends; add brackets or a *"
        raise AmbiguousInput(str(error_at(text, split, cause)), readings)

    def operand(self) -> Term:
        token = self.next
        if self.skip("not"):
            return Term("not", [self.require(self.expression(_NOT), True, token)])
        if self.skip("-") or self.skip("+"):
            inner = self.require(self.expression(_SIGN), False, token)
            return -inner if token.text == "-" else inner
        if self.skip("√"):
            term = Term("sqrt", [self.require(self.expression(_SIGN), False, token)])
            self.refuse_juxtaposed(token, "root")
            return term
        if token.kind == "number":
            term = self.number(self.take())
        elif token.kind == "name" and token.text not in _KEYWORDS:
            term = self.named(self.take())
        elif self.skip("("):
            parts = self.items(")")
            term = parts[0] if len(parts) == 1 else self.values("tuple", parts, token)
            if len(parts) == 3 and parts[0].op == "var" and any(map(names_infinity, parts[1:])):
                raise self.fail(token, NO_INFINITY)
        else:
            raise self.unexpected("a number, a name or a bracket")
        while self.next.text == "[":
            bracket = self.take()
            if term.op not in ("var", "index", "seq", "lambda", "call"):
                raise self.fail(bracket, "only a sequence takes an index; group with ( )")
            for position in self.items("]"):
                term = term[self.require(position, False, bracket)]
        if self.next.kind == "power":
            power = self.take()
            size = self.number(power._replace(text=power.text.lstrip("-")))
            term = self.require(term, False, power) ** (-size if "-" in power.text else size)
        return term

    def items(self, closing: str) -> list[Term]:
        parts = [self.expression()]
        while self.skip(","):
            parts.append(self.expression())
        self.close(closing)
        return parts

    def number(self, token: Token) -> Term:
        text = token.text.replace("_", "")
        digits, _, exponent = text.lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 9 or abs(int(exponent or 0)) > MAX_DIGITS:
            raise self.fail(token, f"a number may have at most {MAX_DIGITS:,} digits")
        return num(int(text)) if text.isdigit() else Term("num", (), Fraction(text), text)

    def named(self, token: Token) -> Term:
        name = token.text
        if name in _AVERAGES and self.skip("["):
            parts = [self.expression()]
            if self.skip("|"):
                given = self.items("]")
                if any(part.is_formula for part in given):
                    raise self.fail(token, "condition on a variable, or on Indicator(event)")
                parts.append(given[0] if len(given) == 1 else Term("tuple", given))
            else:
                self.close("]")
            return self.shaped(_AVERAGES[name], parts, token)
        if self.skip("("):
            return self.called(token)
        if name in RESERVED:
            raise self.fail(token, f"{name} is a function: write {name}(...)")
        if name == "oo":
            raise self.fail(token, NO_INFINITY)
        return {"e": E, "pi": PI}.get(name) or var(name)

    def called(self, token: Token) -> Term:
        name = token.text
        if name in self.functions:
            return self.values("call", [var(name), *self.items(")")], token)
        if name in _AVERAGES:
            raise self.fail(token, f"write {name}[...] with square brackets, or {name}*(...)")
        if name in LOGARITHMS:
            parts = self.items(")")
            self.count(parts, 1, 1, token)
            return self.shaped("log", [*parts, num(LOGARITHMS[name])], token)
        if name not in FACTS and name not in _OPERATORS:
            cause = f"{name} is not a known function; for a product write {name}*(...)"
            if name in _EXPECTED:
                cause = f"{name} is not supported; put a bounded variable in its place"
            raise self.fail(token, cause)
        parts = self.items(")")
        if name in FACTS:
            self.count(parts, *FACTS[name], token)
            return Term("fact", self.values("tuple", parts, token).args, name)
        op = _OPERATORS[name]
        return self.shaped(op, parts, token) if op in _SHAPES else self.binder(op, parts, token)

    def count(self, parts: list[Term], fewest: int, most: int, token: Token) -> None:
        if not fewest <= len(parts) <= most:
            wanted = f"at least {fewest}" if len(parts) < fewest else f"at most {most}"
            raise self.fail(token, f"{token.text} takes {wanted} argument(s), not {len(parts)}")

    def values(self, op: str, parts: list[Term], token: Token) -> Term:
        return Term(op, [self.require(part, False, token) for part in parts])

    def shaped(self, op: str, parts: list[Term], token: Token) -> Term:
        kinds, fewest, most = _SHAPES[op]
        self.count(parts, fewest, most, token)
        for k, part in enumerate(parts):
            self.require(part, kinds[min(k, len(kinds) - 1)] == "f", token)
            if op in FUNCTIONS and part.op == "tuple":
                is_set = SPELLINGS[op].layout is Layout.SET
                hint = "; for a maximum over an index write Sup" if is_set else ""
                raise self.fail(token, f"{token.text} takes numbers, not a bracketed list{hint}")
        if op in SPELLINGS and (cause := SPELLINGS[op].branch_fault(op, parts)):
            raise self.fail(token, cause)
        return Term(op, parts)

    def binder(self, op: str, parts: list[Term], token: Token) -> Term:
        body, *scopes = parts
        usage = {"lambda": "x", "let": "(x, value)"}.get(op, "(i, 1, n)")
        misuse = self.fail(token, f"write {token.text}(..., {usage})")
        if not scopes:
            raise misuse
        if op != "let":
            self.require(body, op in QUANTIFIERS, token)
        if op == "lambda":
            if any(leaf.op != "var" for leaf in scopes) or len(set(scopes)) < len(scopes):
                raise misuse
            return Term(op, parts)
        for scope in scopes:  # the first scope is the innermost, as in sympy
            if scope.op == "var" and (op in QUANTIFIERS or op in ("sup", "inf")):
                body = Term(op, (body, scope))
            elif scope.op == "tuple" and len(scope.args) == (3 if op in RANGED else 2):
                if scope.args[0].op != "var":
                    raise misuse
                body = Term(op, (body, *scope.args))
            else:
                raise misuse
        return body
