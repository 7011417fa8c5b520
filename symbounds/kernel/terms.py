"""The immutable tree of a formula, kept as written.

Terms are interned: equal trees are the same object. Each has a sort, and the constructor refuses
one that ``sorts`` has no signature for. The operators are

leaves      num (a Fraction), const (e, pi), var, random (a name)
arithmetic  add, mul (two or more operands; a - b is add(a, neg(b))), neg, div, pow
functions   those of FUNCTIONS; log(x, base); lambertw(x, branch)
formulas    those of RELATIONS; and, or (any number of operands); not; implies;
            fact, a named hypothesis of FACTS such as integer(n) or independent(X, Y)
choice      indicator(formula), if(formula, then, otherwise)
structure   index(sequence, i), where a[i, j] is a[i][j]; call(function, *arguments); tuple(*parts)
averages    expect(X), prob(event), variance(X), each with an optional second operand
            that it is conditioned on
binders     (body, variable, low, high), over the integers from low to high: those of RANGED;
            forall, exists, sup and inf also as (body, variable), over all values;
            lambda(body, *variables), a function or a sequence without end;
            let(body, variable, value): the body is worked out with the variable held
            fixed, even under an expectation, and the value is put in afterwards
analysis    series(body, variable, low), integral(body, variable, low, high),
            limit(body, variable, point), derivative(body, variable, point);
            the leaves OO and MINUS_OO are no numbers, and stand only as such a limit or point;
            the formulas of CONVERGENCE say where these are defined (see ``analysis.meaning``)
linear      add, neg, mul and div by a number, sum and expect take vectors and matrices too;
            dot, vector_norm(x, order), matmul, trace, transpose, grad(function, x),
            outer, unit(i), hadamard, det, inverse, sqrtm, opnorm, eigmin, eigmax;
            the leaves ZERO_VECTOR, ZERO_MATRIX, IDENTITY and DIMENSION
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast
from weakref import ref

from symbounds.budget import cost, meter
from symbounds.errors import IllSorted
from symbounds.hooks import Hook
from symbounds.kernel import sorts
from symbounds.kernel.sorts import FORMULA, UNKNOWN, Sort

if TYPE_CHECKING:
    import sympy

_text: Hook[[Term], str] = Hook("text")
_latex: Hook[[Term], str] = Hook("latex")
_to_sympy: Hook[[Term], sympy.Basic] = Hook("to_sympy")

# name: (fewest, most) operands
FUNCTIONS: dict[str, tuple[int, int]] = {}  # filled by ``declare_function``
FACTS = sorts.FACTS
RELATIONS = {"le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "==", "ne": "!="}
MIRRORED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt", "eq": "eq", "ne": "ne"}
NEGATED = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne", "ne": "eq"}
CONNECTIVES = frozenset({"and", "or", "not", "implies"})
AVERAGES = frozenset({"expect", "prob", "variance"})
QUANTIFIERS = frozenset({"forall", "exists"})
RANGED = frozenset({"sum", "product", "sup", "inf", "argmax", "norm", "seq"}) | QUANTIFIERS
ANALYTIC = frozenset({"series", "integral", "limit", "derivative"})
CONVERGENCE = frozenset(
    {"summable", "integrable", "convergent", "differentiable", "almost_all", "eventually"}
)
ANALYSIS = ANALYTIC | CONVERGENCE  # their variables do not run over finitely many integers
BINDERS = RANGED | ANALYSIS | {"lambda", "let"}
_REAL = {"num", "const", "var", "add", "mul", "neg", "div", "pow"}
_REAL |= {*RELATIONS, *CONNECTIVES}
_NAMES = ("var", "random")
_EXACT = (int, Fraction)
_PAYLOADS = {"num": Fraction, "const": str, "var": str, "random": str, "fact": str}
_ALWAYS_WELL_FORMED = {"add", "mul", "neg", "div", "pow", *RELATIONS, *CONNECTIVES}  # if sorted
_ALWAYS_WELL_FORMED |= {"index", "call", "indicator", "if", *AVERAGES}
NO_INFINITY = (
    "infinity is not a real number: it can end a Sum or an Integral, or be a Limit's point"
)
_PICKLE_DEPTH = 40
_NO_LEAVES: frozenset[Term] = frozenset()
_recent: deque[Term] = deque(maxlen=50_000)  # a search builds the same terms again and again


class _Entry(ref["Term"]):
    """A WeakValueDictionary would do, but raises and catches two KeyErrors for each new term."""

    __slots__ = ("key",)
    key: tuple[object, ...]


_interned: dict[tuple[object, ...], _Entry] = {}


def _forget(entry: _Entry, table: dict[tuple[object, ...], _Entry] = _interned) -> None:
    """The table is an argument, since terms outlive the module's names at exit."""
    if table.get(entry.key) is entry:
        del table[entry.key]


class _Fields:
    """A term while it is built: plain assignment is five times as fast as ``__setattr__``."""

    __slots__ = (
        "__hash__", "__weakref__", "_names", "args", "bound", "depth", "free", "is_random",
        "is_real", "op", "size", "sort", "spelling", "value",
    )  # fmt: skip

    op: str
    args: tuple[Term, ...]
    value: Any  # the Fraction of a number; the name of a leaf or a fact
    spelling: str  # how a decimal was typed
    sort: Sort
    bound: tuple[Term, ...]  # the variables that this node binds in its first operand
    free: frozenset[Term]  # the free var and random leaves
    is_random: bool  # its value can differ between outcomes
    is_real: bool  # built from real variables alone: no sequence, binder or average
    depth: int
    size: int
    _names: frozenset[str]


class Term(_Fields):
    """A formula or a part of one. Public: ``to_sympy()`` and ``str()``; the rest is internal."""

    __slots__ = ()

    def __new__(
        cls,
        op: str,
        args: Iterable[Term] = (),
        value: Any = None,
        spelling: str = "",
        declared: Sort | None = None,  # the sort of a name
    ) -> Term:
        meter.work += cost.term
        args = tuple(args)
        key = (op, args, value, spelling, declared)
        entry = _interned.get(key)
        if entry is not None and (term := entry()) is not None:
            return term
        sort = sorts.result(value if op == "fact" else op, tuple([a.sort for a in args]))
        if sort is None or op not in _ALWAYS_WELL_FORMED or declared:
            sort = _checked(op, args, value, sort, declared)
        depth, size, varies, free = 0, 1, op == "random", _NO_LEAVES
        is_real = (op in _REAL and not declared) or (op == "fact" and value == "integer")
        for operand in args:
            if operand.depth > depth:
                depth = operand.depth
            size += operand.size
            is_real, varies = is_real and operand.is_real, varies or operand.is_random
        new: Any = _Fields()
        new.op, new.args, new.value, new.spelling, new.sort = op, args, value, spelling, sort
        # Hashing is the hottest call of a search; from a slot it runs no Python code.
        new.__hash__ = hash((op, args, "" if value is None else value, spelling)).__index__
        new.depth, new.size, new.is_real, new.bound = depth + 1, size, is_real, ()
        if varies:
            varies = len(args) == 2 if op in AVERAGES else op != "fact" or value == "integer"
        new.is_random = varies
        if op in BINDERS:
            new.bound = bound = args[1:] if op == "lambda" else args[1:2]
            free = args[0].free.difference(bound).union(*[a.free for a in args[1 + len(bound) :]])
        elif op in _NAMES:
            free = frozenset((new,))
        elif len(args) > 4:
            free = free_in(args)
        else:
            for operand in args:  # most terms can share the set of an operand
                if not operand.free <= free:
                    free = operand.free if free <= operand.free else free | operand.free
        new.free, new.__class__ = free, cls
        _recent.append(new)
        entry = _Entry(new, _forget)
        entry.key = key
        if (first := _interned.setdefault(key, entry)()) is not None:  # another thread's, maybe
            return first
        _interned[key] = entry
        return cast(Term, new)

    @property
    def reads_law(self) -> bool:
        """Whether this node looks at its operands over all outcomes, not at the present one."""
        return self.op in AVERAGES or (self.op == "fact" and self.value != "integer")

    @property
    def is_formula(self) -> bool:
        return self.sort is FORMULA

    @property
    def declared(self) -> Sort | None:
        return self.sort if self.op in _NAMES and self.sort is not UNKNOWN else None

    @property
    def names(self) -> frozenset[str]:
        try:
            return self._names
        except AttributeError:
            object.__setattr__(self, "_names", frozenset(leaf.value for leaf in self.free))
            return self._names

    def with_args(self, args: Iterable[Term]) -> Term:
        args = tuple(args)
        return self if args == self.args else Term(self.op, args, self.value, self.spelling)

    def walk(self) -> Iterator[Term]:
        """Each distinct subterm once, operands first, in written order. Enters binders."""
        meter.work += cost.subterm * (self.size if self.size < 1000 else 1000)
        yield from _subterms(self)

    def to_sympy(self) -> sympy.Basic:
        """The same formula as a sympy expression or relation."""
        return _to_sympy(self)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a term cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        if self.depth <= _PICKLE_DEPTH:
            if self.value is None and not self.spelling:
                return Term, (self.op, self.args)
            return Term, (self.op, self.args, self.value, self.spelling, self.declared)
        # pickle recurses, so a deep tree travels as a flat table.
        row = {term: k for k, term in enumerate(self.walk())}
        table = [(t.op, [row[a] for a in t.args], t.value, t.spelling, t.declared) for t in row]
        return _from_table, (table,)

    def __str__(self) -> str:
        return _text(self)

    __repr__ = __str__

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {_latex(self)}$"

    def __add__(self, other: Operand) -> Term:
        return Term("add", (*(self.args if self.op == "add" else (self,)), lift(other)))

    def __radd__(self, other: Operand) -> Term:
        return lift(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + -lift(other)

    def __rsub__(self, other: Operand) -> Term:
        return lift(other) - self

    def __mul__(self, other: Operand) -> Term:
        return Term("mul", (*(self.args if self.op == "mul" else (self,)), lift(other)))

    def __rmul__(self, other: Operand) -> Term:
        return lift(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return Term("div", (self, lift(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return lift(other) / self

    def __pow__(self, other: Operand) -> Term:
        return Term("pow", (self, lift(other)))

    def __neg__(self) -> Term:
        return Term("neg", (self,))

    def __getitem__(self, position: Operand) -> Term:
        return Term("index", (self, lift(position)))

    __iter__ = None  # __getitem__ alone would make a term an endless iterable


Operand = Term | int | Fraction


@lru_cache(maxsize=2_000)
def _subterms(term: Term) -> tuple[Term, ...]:
    """What ``walk`` gives. Many parts of a search look through the same few formulas."""
    found: dict[Term, None] = {}
    stack = [(term, iter(term.args))]
    while stack:
        for operand in stack[-1][1]:
            if operand not in found:
                if operand.args:
                    stack.append((operand, iter(operand.args)))
                    break
                found[operand] = None
        else:
            found[stack.pop()[0]] = None
    return tuple(found)


def _checked(
    op: str, args: tuple[Term, ...], value: object, sort: Sort | None, declared: Sort | None
) -> Sort:
    """The sort of a new term, unless something is wrong with it."""
    name = str(value) if op == "fact" else op
    if sort is None:
        raise IllSorted(_mismatch(name, args))
    if (op == "fact") != (name in FACTS or name == "moment"):
        raise IllSorted(f"{name} is {'not ' if op == 'fact' else ''}the name of a fact")
    if not isinstance(value, _PAYLOADS.get(op, object)):
        raise IllSorted(f"{value!r} is no {op}")
    if op in BINDERS and any(leaf.op != "var" for leaf in args[1 : None if op == "lambda" else 2]):
        raise IllSorted(f"{op} can bind only a fixed name")
    if declared and (op not in _NAMES or declared is FORMULA):
        raise IllSorted("only a name is declared, and only to be a value")
    return declared or sort


def _mismatch(name: str, args: tuple[Term, ...]) -> str:
    if name not in sorts.SIGNATURES:
        return f"there is no operator {name}"
    signatures = [s for s in sorts.SIGNATURES[name] if s.fewest <= len(args) <= s.most]
    if not signatures:
        return f"{name} cannot take {len(args)} argument(s)"
    if any(operand.sort is sorts.INFINITY for operand in args):
        return NO_INFINITY
    place = _PLACES.get(name) or RELATIONS.get(name, name)
    nearest = next((s for s in signatures if sorts.fits(args[0].sort, s.operand(0))), signatures[0])
    for k, operand in enumerate(args):
        wanted = nearest.operand(k)
        if not sorts.fits(operand.sort, wanted):
            has = "" if operand.sort is UNKNOWN else f"a {operand.sort.kind}, "
            other = "no such " if operand.sort.kind == wanted.kind else "no "
            return f"{shortened(operand)} is {has}{other}{wanted.kind}, but {place} needs one"
    if name == "call":
        return f"{shortened(args[0])} is no function of these {len(args) - 1} argument(s)"
    values = [f"the {a.sort.kind} {shortened(a)}" for a in args if not a.is_formula]
    return f"{place} cannot join {' and '.join(values)}"


_PLACES = {
    "add": "a sum", "mul": "a product", "neg": "a minus sign", "div": "a quotient",
    "pow": "a power", "index": "a subscript", "expect": "E", "prob": "P", "variance": "Var",
    "vector_norm": "norm", "matmul": "@",
}  # fmt: skip


def shortened(term: Term) -> str:
    """Its text, short enough for a message."""
    text = str(term) if term.size < 10_000 else "a long term"
    return text if len(text) <= 60 else text[:57] + "..."


def declare_function(name: str, fewest: int, most: int) -> None:
    """Admit a function from reals to a real. Its entry in ``operators`` does this."""
    FUNCTIONS[name] = fewest, most
    _REAL.add(name)
    sorts.declare(name, [sorts.REAL], sorts.REAL, (fewest, most))


def _from_table(table: list[tuple[str, list[int], object, str, Sort | None]]) -> Term:
    terms: list[Term] = []
    for op, rows, value, spelling, declared in table:
        terms.append(Term(op, [terms[k] for k in rows], value, spelling, declared))
    return terms[-1]


def num(value: int | Fraction) -> Term:
    if not isinstance(value, _EXACT):
        raise TypeError(f"a number in a term must be exact, not {type(value).__name__}")
    return _ratio(value.numerator, value.denominator)


@lru_cache(maxsize=2_000)
def _ratio(top: int, bottom: int) -> Term:
    return Term("num", value=Fraction(top, bottom))  # a Fraction is slow to make, and to hash


def lift(value: Operand) -> Term:
    return value if isinstance(value, Term) else num(value)


def var(name: str, declared: Sort | None = None) -> Term:
    return Term("var", (), name, "", declared)


def random_var(name: str, declared: Sort | None = None) -> Term:
    return Term("random", (), name, "", declared)


def node(op: str, *args: Operand) -> Term:
    """Any operator on its operands: ``node("exp", x)``, ``node("le", x, 1)``."""
    for operand in args:
        if not isinstance(operand, Term):
            return Term(op, map(lift, args))
    return Term(op, args)  # type: ignore[arg-type]


def fact(name: str, *args: Operand) -> Term:
    return Term("fact", map(lift, args), name)


def _joined(op: str, parts: Iterable[Term], empty: Term) -> Term:
    parts = tuple(parts)
    return empty if not parts else parts[0] if len(parts) == 1 else Term(op, parts)


def add_all(parts: Iterable[Term]) -> Term:
    return _joined("add", parts, ZERO)


def mul_all(parts: Iterable[Term]) -> Term:
    return _joined("mul", parts, ONE)


def all_of(parts: Iterable[Term]) -> Term:
    return _joined("and", parts, TRUE)


def any_of(parts: Iterable[Term]) -> Term:
    return _joined("or", parts, FALSE)


def free_in(terms: Iterable[Term]) -> frozenset[Term]:
    return _NO_LEAVES.union(*[term.free for term in terms])


def implies(premise: Term, conclusion: Term) -> Term:
    return conclusion if premise is TRUE else Term("implies", (premise, conclusion))


def almost_surely(formula: Term) -> Term:
    """A random formula speaks of one outcome alone; this says it of them all."""
    return node("eq", node("prob", formula), 1) if formula.is_random else formula


def negate(formula: Term) -> Term:
    if formula.op in NEGATED:
        return Term(NEGATED[formula.op], formula.args)
    return formula.args[0] if formula.op == "not" else Term("not", (formula,))


def conjuncts(formula: Term) -> list[Term]:
    if formula.op != "and":
        return [formula]
    return [part for operand in formula.args for part in conjuncts(operand)]


def factors_of(term: Term) -> Iterator[Term]:
    if term.op == "mul":
        for part in term.args:
            yield from factors_of(part)
    elif term.op == "div" and term.args[0] is not ONE:
        yield from factors_of(term.args[0])
        yield 1 / term.args[1]
    else:
        yield term


def literal(term: Term) -> Fraction | None:
    """The value of a plain number such as 3, -2 or -1/2; None for anything else."""
    if term.op == "num":
        return cast(Fraction, term.value)
    if term.op == "neg":
        inner = literal(term.args[0])
        return None if inner is None else -inner
    if term.op == "div":
        top, bottom = map(literal, term.args)
        return top / bottom if top is not None and bottom else None
    return None


ZERO, ONE = num(0), num(1)
E, PI = Term("const", value="e"), Term("const", value="pi")
OO, MINUS_OO = Term("infinity", value="oo"), Term("infinity", value="-oo")
ZERO_VECTOR, ZERO_MATRIX = Term("zero_vector", value="0"), Term("zero_matrix", value="0")
ZEROS = {sorts.VECTOR: ZERO_VECTOR, sorts.MATRIX: ZERO_MATRIX}
IDENTITY, DIMENSION = Term("identity", value="eye()"), Term("dimension", value="dim()")
TRUE, FALSE = Term("and"), Term("or")
