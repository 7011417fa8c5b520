"""Which letters of a formula are numbers, vectors and matrices: the likeliest choice that fits.

Each way to read a node has a cost, and so has each sort for a symbol. The cheapest reading of the
tree is found bottom up; while it gives a symbol two sorts, each sort is tried for that symbol.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from enum import Enum
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from symbounds.kernel.terms import ANALYTIC, FUNCTIONS, RANGED, Term, literal
from symbounds.syntax.latex.read import marks
from symbounds.syntax.latex.read.context import is_opaque
from symbounds.syntax.latex.read.marks import entry, has_marks, mark_of


class Shape(Enum):
    NUMBER = "number"
    VECTOR = "vector"
    MATRIX = "matrix"
    ROW = "row"  # a transposed vector

    __hash__ = object.__hash__  # an Enum's own is Python code, and a third of the time spent here


N, V, M, R = _SHAPES = tuple(Shape)


class Symbol(NamedTuple):
    name: str
    depth: int = 0  # its number of subscripts
    arity: int = 0  # of a function
    place: int = 0  # 0 for the value of a function, 1 for its first argument


class Way(NamedTuple):
    """One reading of a node."""

    cost: float
    operands: tuple[tuple[Term, Shape], ...] = ()
    picks: tuple[tuple[Symbol, Shape], ...] = ()
    is_hidden: bool = False  # no rule fits, and the node is opaque


Costs = Mapping[Shape, float]
Rule = tuple[Shape, float, tuple[Shape, ...]]  # the value, the cost and the operands
_HIDDEN = 12.0
_MOST_WORK = 2_000  # turns of the search, times the size of the formula
_KNOWN = 3.0  # it costs at least this to take a known vector for a number
_FREE: Costs = {N: 0, V: 0.01, M: 0.02}
_OF_NORM: list[Rule] = [(N, 0, (V,)), (N, 0, (M,)), (N, 0.1, (R,)), (N, 7, (N,))]
_OF_ENTRIES = (marks.ORDERS["1"], marks.ORDERS[r"\infty"])
_TRANSPOSED: list[Rule] = [(R, 0, (V,)), (V, 0, (R,)), (M, 0, (M,))]
_RULES: dict[str, list[Rule]] = {
    **dict.fromkeys(marks.NORMS, _OF_NORM),
    **{key: [(N, 0, (V,)), (N, 2, (M,)), (N, 7, (N,))] for key in _OF_ENTRIES},
    marks.FROBENIUS: [(N, 0, (M,)), (N, 3, (V,))],
    marks.DOT: [(N, 0, (V, V)), (N, 1.5, (M, M)), (N, 1, (R, R)), (N, 11, (N, N))],
    **{key: [(N, 0, (M,))] for key in marks.OF_A_MATRIX},
    marks.ENTRYWISE: [(V, 0, (V, V)), (M, 0.2, (M, M))],
    marks.IS_NUMBER: [(N, 0, (N,))],
    marks.SAME: [(V, 0, (V, V)), (M, 0, (M, M)), (N, 4, (N, N))],
    marks.WEIGHTED_NORM: [(N, 0, (V, M))],
    marks.TRACE: [(N, 0, (M,)), (N, 5, (N,))],
    marks.TRANSPOSE: [*_TRANSPOSED, (N, 8, (N,))],
    marks.IS_VECTOR: [(V, 0, (V,)), (M, 3, (M,)), (N, 6, (N,))],
    marks.IS_MATRIX: [(M, 0, (M,)), (N, 9, (N,))],
    marks.IS_ARRAY: [(V, 0, (V,)), (M, 0, (M,)), (N, 3, (N,))],
    "div": [(shape, 0, (shape, N)) for shape in Shape],
    "pow": [(N, 0, (N, N)), (M, 0.5, (M, N)), (V, 4, (V, N))],
    "abs": [(N, 0, (N,)), (N, 3.5, (V,)), (N, 3.5, (M,))],
    "if": [(shape, 0, (N, shape, shape)) for shape in (N, V, M)],
    "sum": [(shape, 0, (shape, N, N, N)) for shape in Shape],
    **{op: [(N, 2 * (shape is R), (shape, shape)) for shape in Shape] for op in ("eq", "ne")},
    **{op: [(N, 0, (N, N)), (N, 15, (V, V)), (N, 15, (M, M))] for op in ("le", "lt", "ge", "gt")},
}
_GUESSES = (marks.PRIME, marks.IS_ARRAY)
_DOTTED = None  # in a product, a vector before a dot
_PRODUCTS: dict[tuple[Shape | None, Shape], Shape | None] = {
    **{(N, shape): shape for shape in Shape},
    **{(shape, N): shape for shape in (*Shape, _DOTTED)},
    (R, V): N, (R, M): R, (M, V): V, (M, M): M, (V, R): M, (_DOTTED, V): N, (_DOTTED, M): _DOTTED,
}  # fmt: skip


def symbol_of(term: Term) -> Symbol | None:
    """The symbol whose sort is that of a name, an entry or a function's value."""
    arity = len(term.args) - 1 if term.op == "call" else 0
    head, positions = entry(term.args[0] if arity else term)
    if head.op not in ("var", "random") or mark_of(term) or any(map(has_marks, positions)):
        return None
    return Symbol(head.value, len(positions), arity)


def _occurrences(term: Term) -> Iterator[Symbol]:
    if symbol := symbol_of(term):
        yield symbol
    if mark_of(term) == marks.TRANSPOSE_OR and term.args[2].op == "pow":
        yield from _occurrences(term.args[1])
    elif term.op != "index":
        skipped = 2 if mark_of(term) in (marks.GRADIENT, marks.PRIME) else int(term.op == "call")
        for operand in term.args[skipped:]:
            yield from _occurrences(operand)


def _lateness(before: Shape | None, number: Term) -> float:
    """Numbers are mostly written first. The L of x^T L x is hardly one."""
    if before is N or not number.names:
        return 0
    symbol = symbol_of(number.args[0] if number.op == "pow" and before is V else number)
    name = symbol.name if symbol else "a term"
    may_be_matrix = name[0].isupper() or (is_opaque(name) and not name.islower())
    if before not in (M, R):
        return 1 if name[0].isupper() else 0.05
    return 2 if may_be_matrix else 1.3


def _is_coordinate(term: Term) -> bool:
    return any(position.value in ("i", "j") for position in entry(term)[1])


class Inference:
    """``dotted`` are the neighbouring factors that have a dot between them."""

    def __init__(
        self,
        whole: Term,
        prior: Callable[[Symbol], Costs],
        dotted: Collection[tuple[Term, Term]] = (),
    ) -> None:
        self.whole, self.dotted = whole, dotted
        self.counts = Counter(_occurrences(whole))
        self.priors = {symbol: prior(symbol) for symbol in self.counts}
        parts = list(whole.walk())
        self.followed = {a for part in parts if part.op == "mul" for a in part.args[:-1]}
        counters = (p.args[1] for p in parts if p.op in RANGED | ANALYTIC and len(p.args) > 2)
        self.counters = {Symbol(counter.value) for counter in counters}
        self.held = dict.fromkeys(self.counters, N)
        self.has_horizon = Symbol("T") in self.counts
        self.known: dict[Term, dict[Shape, Way]] = {}

    def solve(self) -> Shape:
        """The shape of the whole. ``ways`` then gives the reading of each part."""
        # A reading that gives a symbol two sorts costs no more than any that holds it to one.
        queue, order = [(0.0, 0, self.held)], count(1)
        for turn in count():
            self.cost_with(heappop(queue)[2])
            shape = self.cheapest(self.whole)
            picked, held = self.picks(shape), self.held
            torn = [symbol for symbol, shapes in picked.items() if len(shapes) > 1]
            if not torn and (doubtful := self.multiplied_as_numbers(shape)):
                arrays = {s: min((V, M), key=self.priors[s].__getitem__) for s in doubtful}
                queue, options = [], [held | arrays]
            elif not torn:
                break
            elif turn * self.whole.size > _MOST_WORK:  # the rest are settled at once, as arrays
                queue, options = [], [held | {s: V if V in picked[s] else M for s in torn}]
            else:
                symbol = max(torn, key=self.counts.__getitem__)
                options = [held | {symbol: own} for own in (N, V, M)]
            for option in options:
                heappush(queue, (self.cost_with(option), next(order), option))
        return shape

    def multiplied_as_numbers(self, shape: Shape) -> set[Symbol]:
        """Known vectors that are taken for numbers, to multiply another. That is no safe guess."""
        picked, found = self.picks(shape), set()
        for product in (part for part in self.whole.walk() if part.op == "mul"):
            bases = (a.args[0] if a.op == "pow" else a for a in product.args)
            symbols = filter(None, (symbol_of(base) for base in bases if not _is_coordinate(base)))
            known = {s for s in symbols if self.priors.get(s, _FREE)[N] >= _KNOWN}
            known -= {s for s in known if s.name.istitle() and self.priors[s][N] == _KNOWN}
            found |= {s for s in known if len(known) > 1 and picked.get(s) == {N}}
        return found - self.counters

    def in_operations(self) -> set[Symbol]:
        """The symbols of a formula with a norm, a gradient or the like: it shows their sorts."""
        shows = any(mark_of(part) not in ("", *_GUESSES) for part in self.whole.walk())
        return set(self.counts) if shows else set()

    def cost_with(self, held: dict[Symbol, Shape]) -> float:
        if held is not self.held:
            self.held, self.known = held, {}
        return self.ways(self.whole)[self.cheapest(self.whole)].cost

    def picks(self, shape: Shape) -> dict[Symbol, set[Shape]]:
        picked: dict[Symbol, set[Shape]] = {}
        seen, stack = set(), [(self.whole, shape)]
        while stack:
            place = stack.pop()
            if place not in seen:
                seen.add(place)
                way = self.ways(place[0])[place[1]]
                stack += way.operands
                for symbol, own in way.picks:
                    picked.setdefault(symbol, set()).add(own)
        return picked

    def cheapest(self, term: Term, shapes: Iterable[Shape] = _SHAPES) -> Shape:
        ways = self.ways(term)
        return min(shapes, key=lambda shape: ways[shape].cost + 2 * (shape is R))

    def ways(self, term: Term) -> dict[Shape, Way]:
        if term not in self.known:
            can_hide = term.args and term.sort.kind in ("number", "unknown")
            price = _HIDDEN + term.size / 10 if can_hide else inf
            best = dict.fromkeys(_SHAPES, Way(price, is_hidden=True))
            for shape, way in self.candidates(term):
                cost = way.cost + sum(self.ways(part)[own].cost for part, own in way.operands)
                cost += sum(self.price(symbol, own) for symbol, own in way.picks)
                if cost < best[shape].cost or (best[shape].is_hidden and cost < 2 * price):
                    best[shape] = way._replace(cost=cost)
            self.known[term] = best
        return self.known[term]

    def price(self, symbol: Symbol, shape: Shape) -> float:
        if self.held.get(symbol, shape) is not shape:
            return inf
        return self.priors.get(symbol, _FREE)[shape] / max(self.counts[symbol], 1)

    def argument(self, place: Symbol, term: Term) -> Shape:
        return min((N, V, M), key=lambda s: self.ways(term)[s].cost + self.price(place, s))

    def candidates(self, term: Term) -> Iterator[tuple[Shape, Way]]:
        mark = mark_of(term)
        operands = term.args[1:] if term.op == "call" else term.args
        if symbol := symbol_of(term):
            operands = operands if symbol.arity else ()
            places = [symbol._replace(place=k + 1) for k in range(symbol.arity)]
            shapes = list(map(self.argument, places, operands))
            if symbol.name in ("diag", "Diag") and shapes == [N] and not operands[0].args:
                shapes = [V]
            for shape in (N, V, M):
                picks = (symbol, shape), *zip(places, shapes, strict=True)
                yield shape, Way(0, tuple(zip(operands, shapes, strict=True)), picks)
            if symbol.name.startswith(('"[', '"(')) and "," in symbol.name and not operands:
                yield R, Way(0, (), ((symbol, V),))  # a row by its entries
        elif mark in (marks.GRADIENT, marks.PRIME):
            function, point = operands
            head, positions = entry(function)
            place = Symbol(head.value, len(positions), 1, 1)
            cost: float
            likely, other = (V, N) if mark == marks.GRADIENT else (N, V)
            for shape, cost in ((likely, 0), (other, 4), (M, 4)):
                yield shape, Way(cost, ((point, shape),), ((place, shape),))
            if mark == marks.PRIME:  # then f' is another function, and no derivative
                yield N, Way(1, ((point, V),), ((place, V),))
        elif mark == marks.TRANSPOSE_OR:
            base, other_meaning = operands
            for shape, cost, (own,) in _TRANSPOSED:
                yield shape, Way(cost, ((base, own),))
            cost = (2.2 if self.has_horizon else 4) if term in self.followed else 0
            for shape in (N, V):
                yield shape, Way(cost, ((other_meaning, shape),))
        elif term.op == "mul":
            yield from self.products(operands)
        elif term.op not in ("call", "index"):
            yield from self.ruled(term, operands, term.op)
        elif mark:
            yield from self.ruled(term, operands, mark)

    def ruled(self, term: Term, operands: tuple[Term, ...], op: str) -> Iterator[tuple[Shape, Way]]:
        free = tuple(self.cheapest(part, (N, V, M)) for part in operands)
        rules: list[Rule] = [(N, 0, (N,) * len(operands))]
        if op == marks.ENTRY:
            rules = [(N, 0, (M, N, N) if operands[2:] else (V, N))]
        elif op == "pow" and operands[1].names & {"t", "k"} and str(operands[0].value).islower():
            rules = [*_RULES[op], (V, 1.5, (V, N))]  # a vector at a round
        elif op in _RULES:
            rules = _RULES[op]
        elif literal(term) == 0 and not operands:
            rules = [(shape, 0.1 * (shape is not N), ()) for shape in Shape]
        elif op in ("add", "neg"):
            rules = [(shape, 0, (shape,) * len(operands)) for shape in Shape]
        elif op == "expect":
            rules = [(shape, 0, (shape, *free[1:])) for shape in Shape]
        elif op in ("prob", "variance"):
            rules = [(N, 0, (N, *free[1:]))]
        elif op in ("tuple", "seq", "forall", "exists") or (op == "fact" and term.reads_law):
            rules = [(N, 0, free)]
        elif op in FUNCTIONS and len(operands) == 1:
            rules += [(M, 1, (M,)), (V, 4, (V,))]
        for shape, cost, shapes in rules:
            yield shape, Way(cost, tuple(zip(operands, shapes, strict=True)))

    def products(self, factors: tuple[Term, ...]) -> Iterator[tuple[Shape, Way]]:
        """For each shape, the cheapest shapes of the factors that multiply to it."""
        states: dict[Shape | None, tuple[float, tuple[Shape, ...]]] = {N: (0, ())}
        for k, factor in enumerate(factors):
            if V in states and (factors[k - 1], factor) in self.dotted:
                states[_DOTTED] = min(states[V], states.get(_DOTTED, states[V]), key=lambda s: s[0])
            reached: dict[Shape | None, tuple[float, tuple[Shape, ...]]] = {}
            for (before, own), after in _PRODUCTS.items():
                if before in states:
                    cost, shapes = states[before]
                    cost += self.ways(factor)[own].cost
                    cost += _lateness(before, factor) if own is N else 0
                    if after not in reached or cost < reached[after][0]:
                        reached[after] = cost, (*shapes, own)
            states = reached
        for shape, (cost, shapes) in states.items():
            if shape is not _DOTTED and cost < inf:
                operands = tuple(zip(factors, shapes, strict=True))
                yield (
                    shape,
                    Way(cost - sum(self.ways(a)[own].cost for a, own in operands), operands),
                )
