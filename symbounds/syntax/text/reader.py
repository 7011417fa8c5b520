"""Read a formula from text. Nothing here evaluates or simplifies it."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from symbounds.errors import AmbiguousInput, IllSorted, InputError, error_at, quoted
from symbounds.kernel.sorts import (
    MATRIX,
    SEQUENCE,
    SIGNATURES,
    VALUE,
    VECTOR,
    Sort,
    function_of,
    sequence_of,
)
from symbounds.kernel.terms import (
    DIMENSION,
    FACTS,
    FUNCTIONS,
    IDENTITY,
    MINUS_OO,
    NO_INFINITY,
    OO,
    PI,
    QUANTIFIERS,
    RANGED,
    RELATIONS,
    ZERO,
    ZEROS,
    E,
    Term,
    all_of,
    fact,
    implies,
    mul_all,
    num,
    var,
)
from symbounds.syntax.spellings import BY_NAME, LOGARITHMS, RESERVED, SPELLINGS, Layout
from symbounds.syntax.text.limits import (
    MAX_DIGITS,
    MAX_LENGTH,
    MAX_NESTING,
    check_limits,
    names_infinity,
)
from symbounds.syntax.text.tokens import Token, spelled_as, tokenize
from symbounds.syntax.text.writer import AVERAGES, NAMES

_OPERATORS = {name: op for op, name in NAMES.items()}
_OPERATORS |= {name: row.op for name, row in BY_NAME.items()}
_AVERAGES = {name: op for op, name in AVERAGES.items()}
_RELATIONS = {sign: op for op, sign in RELATIONS.items()}
_KEYWORDS = ("and", "or", "not")
_OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER = range(1, 9)
_LEVELS = {"or": _OR, "and": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}
_LEVELS |= {"@": _PRODUCT, "**": _POWER} | dict.fromkeys(_RELATIONS, _RELATION)
# The kind of each operand: f a formula, v a value. The last letter repeats.
_SHAPES = {
    "indicator": ("f", 1, 1), "if": ("fv", 3, 3), "implies": ("f", 2, 2), "prob": ("fv", 1, 2),
    "expect": ("v", 1, 2), "variance": ("v", 1, 2), "dot": ("v", 2, 2), "grad": ("v", 2, 2),
    "vector_norm": ("v", 1, 2), "trace": ("v", 1, 1), "transpose": ("v", 1, 1),
    "outer": ("v", 2, 2), "unit": ("v", 1, 1), "hadamard": ("v", 2, 2),
    **dict.fromkeys(("det", "inverse", "sqrtm", "opnorm", "eigmin", "eigmax"), ("v", 1, 1)),
} | {name: ("v", *counts) for name, counts in FUNCTIONS.items()}  # fmt: skip
_WITHOUT_ARGUMENTS = {"eye": IDENTITY, "dim": DIMENSION}
_USAGE = {
    "lambda": "x",
    "let": "(x, value)",
    "integral": "(x, a, b)",
    "limit": "n, oo",
    "derivative": "x",
}


def parse(
    text: str,
    *,
    functions: Collection[str] = (),
    vectors: Collection[str] = (),
    matrices: Collection[str] = (),
) -> Term:
    """Read a formula, keeping it as written.

    ``functions`` names any unspecified functions; ``vectors`` and ``matrices`` likewise.
    """
    if not isinstance(text, str):
        raise InputError(f"a formula must be text, not {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    sorts = dict.fromkeys(declared_names(vectors, "vectors"), VECTOR)
    for name in declared_names(matrices, "matrices"):
        if sorts.setdefault(name, MATRIX) is VECTOR:
            raise InputError(f"{name} is declared both a vector and a matrix")
    return _parsed(
        text, frozenset(declared_names(functions, "functions")), frozenset(sorts.items())
    )


@lru_cache(maxsize=2_000)
def _parsed(text: str, functions: frozenset[str], sorts: frozenset[tuple[str, Sort]]) -> Term:
    """The results of one source share most of their definitions and hypotheses."""
    try:
        return check_limits(_Reader(text, functions, dict(sorts)).whole())
    except RecursionError:
        raise InputError("the formula is nested too deeply to read") from None


def declared_names(given: Iterable[str] | None, what: str) -> set[str]:
    if isinstance(given, str):
        given = given.replace(",", " ").split()
    with suppress(TypeError):  # it is no list
        names = [] if given is None else list(given)
        if all(isinstance(name, str) for name in names):
            return set(map(spelled_as, names))
    raise InputError(f"{what} takes names as text, not {quoted(given)}")


class _Reader:
    def __init__(self, text: str, functions: Collection[str], sorts: Mapping[str, Sort]) -> None:
        self.text, self.functions, self.sorts = text, functions, sorts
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
        if term.op == "infinity":
            raise self.fail(self.tokens[0], NO_INFINITY)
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
            zero = next((ZEROS[part.sort] for part in parts if part.sort in ZEROS), ZERO)
            parts = [zero if part is ZERO else part for part in parts]
            return all_of(Term(_RELATIONS[sign], parts[k : k + 2]) for k, sign in enumerate(signs))
        return Term("add" if level == _SUM else signs[0], parts)

    def product(self, first: Term) -> Term:
        factors = [first]
        while self.juxtaposed() or self.next.text in ("*", "/", "@"):
            token = self.next if self.juxtaposed() else self.take()
            if token.text == "/" and self.next.text == "/":
                raise self.fail(token, "write floor(a/b) for a // b")
            factor = self.require(self.expression(_SIGN), False, token)
            if token.text == "/":
                self.refuse_juxtaposed(token, "denominator")
                factors = [mul_all(factors) / factor]
            elif token.text == "@":
                factors = [Term("matmul", (mul_all(factors), factor))]
            else:
                factors.append(factor)
        return mul_all(factors)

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
            if token.text == "-" and inner is OO:
                return MINUS_OO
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
        else:
            raise self.unexpected("a number, a name or a bracket")
        term = self.indexed(term)
        if self.next.kind == "power":
            power = self.take()
            size = self.number(power._replace(text=power.text.lstrip("-")))
            term = self.require(term, False, power) ** (-size if "-" in power.text else size)
        return term

    def indexed(self, term: Term) -> Term:
        positions, are_functions = [], term.op == "var" and term.value in self.functions
        while self.next.text == "[":
            bracket = self.take()
            if term.op not in ("var", "index", "seq", "lambda", "call"):
                raise self.fail(bracket, "only a sequence takes an index; group with ( )")
            positions += [self.require(position, False, bracket) for position in self.items("]")]
        for _ in positions if term.declared else ():  # x[t] is one of a sequence of vectors
            term = var(term.value, sequence_of(term.sort))
        for position in positions:
            term = term[position]
        if positions and are_functions and self.next.text == "(":  # f[t](x)
            bracket = self.take()
            return self.values("call", [term, *self.items(")")], bracket)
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
        return {"e": E, "pi": PI, "oo": OO}.get(name) or var(name, self.sorts.get(name))

    def called(self, token: Token) -> Term:
        name = token.text
        if name in self.functions:
            parts = self.items(")")
            gives = self.sorts.get(name)
            head = var(name, gives and function_of(*[VALUE] * len(parts), gives))
            return self.values("call", [head, *parts], token)
        if name in _WITHOUT_ARGUMENTS:
            if not self.skip(")"):
                raise self.fail(token, f"write {name}() with no argument, or {name}*(...)")
            return _WITHOUT_ARGUMENTS[name]
        if name in _AVERAGES:
            raise self.fail(token, f"write {name}[...] with square brackets, or {name}*(...)")
        if name in LOGARITHMS:
            parts = self.items(")")
            self.count(parts, 1, 1, token)
            return self.shaped("log", [*parts, num(LOGARITHMS[name])], token)
        if name not in FACTS and name not in _OPERATORS:
            cause = f"{name} is not a known function; for a product write {name}*(...)"
            raise self.fail(token, cause)
        if name in FACTS:
            parts = self.items(")")
            self.count(parts, *FACTS[name], token)
            parts = _with_sequences(name, self.values("tuple", parts, token).args)
            return Term("fact", parts, name)
        op = _OPERATORS[name]
        return self.shaped(op, self.items(")"), token) if op in _SHAPES else self.binder(op, token)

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
        if op == "vector_norm" and parts[1:]:
            parts[1] = _as_limit(parts[1])
            if parts[1] not in (num(1), num(2), OO):
                raise self.fail(token, "the order of a norm is 1, 2 or oo")
        if op in SPELLINGS and (cause := SPELLINGS[op].branch_fault(op, parts)):
            raise self.fail(token, cause)
        return Term(op, parts)

    def scope(self) -> list[Term]:
        """What follows the body of a binder: a name, or a bracketed name with its limits."""
        start = self.at
        if self.skip("("):
            parts = self.items(")")
            if len(parts) > 1:
                return parts
            self.at = start
        return [self.expression()]

    def binder(self, op: str, token: Token) -> Term:
        body, scopes = self.expression(), []
        while self.skip(","):
            scopes.append(self.scope())
        self.close(")")
        misuse = self.fail(token, f"write {token.text}(..., {_USAGE.get(op, '(i, 1, n)')})")
        if op == "limit" and len(scopes) == 2:
            scopes = [[*scopes[0], *scopes[1]]]
        if not scopes or any(scope[0].op != "var" for scope in scopes):
            raise misuse
        if op != "let":
            self.require(body, op in QUANTIFIERS, token)
        if op == "lambda":
            names = [leaf for scope in scopes for leaf in scope]
            if len(set(names)) != len(scopes) or len(names) != len(scopes):
                raise misuse
            return Term(op, (body, *names))
        for leaf, *limits in scopes:  # the first scope is the innermost, as in sympy
            limits = limits if op == "let" else list(map(_as_limit, limits))
            if op != "let" and any(map(names_infinity, limits)):
                raise self.fail(token, NO_INFINITY)
            if not limits and (op in QUANTIFIERS or op in ("sup", "inf")):
                body = Term(op, (body, leaf))
            elif not limits and op == "derivative":
                body = Term(op, (body, leaf, leaf))
            elif len(limits) != (2 if op in RANGED or op == "integral" else 1):
                raise misuse
            elif op == "sum" and limits[1] is OO:
                body = Term("series", (body, leaf, limits[0]))
            elif op in QUANTIFIERS and limits[1] is OO and limits[0] not in (OO, MINUS_OO):
                if leaf in limits[0].free:
                    raise self.fail(token, f"the range of {leaf} cannot start from {limits[0]}")
                body = _from_on(op, body, leaf, limits[0])
            else:
                body = Term(op, (body, leaf, *limits))
        return body


def _with_sequences(fact: str, parts: tuple[Term, ...]) -> list[Term]:
    """In ``iid(X)``, the name of vectors stands for the sequence of them."""
    signature = next(s for s in SIGNATURES[fact] if s.fewest <= len(parts) <= s.most)
    return [
        var(part.value, sequence_of(part.sort))
        if part.declared and signature.operand(k) is SEQUENCE
        else part
        for k, part in enumerate(parts)
    ]


def _from_on(op: str, body: Term, leaf: Term, low: Term) -> Term:
    """For each, or for some, integer from ``low`` on. Only an implication guards its conclusion."""
    guard = all_of([fact("integer", leaf), Term("ge", (leaf, low))])
    if op == "forall":
        return Term(op, (implies(guard, body), leaf))
    return Term(op, (Term("not", [implies(guard, Term("not", [body]))]), leaf))


def _as_limit(term: Term) -> Term:
    """Here, and nowhere else, ``inf`` is infinity and no name."""
    if term.op == "neg" and term.args[0].op == "var" and names_infinity(term):
        return MINUS_OO
    return OO if term.op == "var" and names_infinity(term) else term
