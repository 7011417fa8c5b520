"""A candidate whose definitions and recursions are computed, and its ways to go on for ever."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial

from symbounds.budget import Budget
from symbounds.kernel.analysis.meaning import has_analysis
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.defined import conditions
from symbounds.kernel.finite.evaluate import Evaluator
from symbounds.kernel.finite.reals import is_number
from symbounds.kernel.finite.recursions import Recursion
from symbounds.kernel.finite.values import RATIONAL, Undecided, Value, Vector
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, add_all, free_in, lift, mul_all, node, var
from symbounds.search.refute.models.build import CURVES, Candidate, Growing, mapped
from symbounds.search.refute.models.choices import Choices, Size
from symbounds.search.refute.models.guide import is_rounded
from symbounds.search.refute.models.numbers import Window
from symbounds.search.refute.models.shape import Role, Shape, opened
from symbounds.search.refute.trials.clauses import moved, only_counts, running, split
from symbounds.search.refute.trials.definitions import reduce
from symbounds.search.refute.trials.filling import Adjuster, Filling, Index
from symbounds.search.refute.trials.sampler import Sampler, Unfilled
from symbounds.search.refute.trials.steps import Step, is_endless, offset, read_steps
from symbounds.syntax.inputs.counts import scoped
from symbounds.syntax.text.reader import parse

_COUNTS = (1, 2, 3, 4, 2, 3, 5, 0, 6, -1, 8, 12, 20, 40)
_STYLES = ("table", "formula", "table")
_SCALES = tuple(map(Fraction, ("1", "2", "1/2", "5", "1/10")))
_LONGEST = 12  # window of a recursion
_REMOTE = Fraction(9973, 7)  # an argument at which no table is read
_CURVES = (
    *CURVES,
    *map(parse, ("exp(x)", "x**2/(1 + x**2)", "x**3", "1 + x**2", "x/(1 + abs(x))")),
)


class Recipe:
    """What is read off a problem once. With ``defined``, instances keep to the claim's domain."""

    def __init__(self, problem: Problem, defined: bool) -> None:
        self.claim, stated = opened(problem)
        self.is_analytic = any(map(has_analysis, (self.claim, *stated)))
        needs = [need.formula for need in conditions(self.claim)]
        self.needs = [need for need in needs if not (only_counts(need) or has_analysis(need))]
        stated += self.needs * defined
        stated += [formula for formula in problem.facts if not only_counts(formula)]
        stated = list(dict.fromkeys(piece for formula in stated for piece in split(formula)))
        claim, assumptions, self.formulas, met = reduce(self.claim, stated)
        self.checks = [formula for k, formula in enumerate(stated) if k not in met]
        self.shape = Shape(Problem(claim, tuple(assumptions)))
        self.steps = read_steps(self.shape)
        roles = [self.shape.roles[name] for name in sorted(self.steps)]
        self.sequences = [role for role in roles if role.depth and not role.arity]
        self.is_endless = any(is_endless(self.steps[role.name]) for role in self.sequences)
        self.subscripts = free_in(self.shape.ends)
        shifts = [offset(p) for f in (claim, *assumptions) for p in _running_subscripts(f)]
        self.ahead = max([0, *shifts])
        self.behind = -min([0, *map(offset, _running_subscripts(claim))])
        self.lag = self.ahead - min([0, *shifts])


def _running_subscripts(formula: Term) -> Iterator[Term]:
    for term, bound in scoped(formula):
        if term.op == "index" and running(term.args[1], bound):
            yield term.args[1]


@lru_cache(maxsize=16)
def recipe_for(problem: Problem, defined: bool) -> Recipe:
    return Recipe(problem, defined)


class Instance(Candidate):
    model: Sampler

    def __init__(self, recipe: Recipe, choices: Choices, model: Sampler) -> None:
        self.recipe = recipe
        self.drawn: dict[str, Value] = {}  # the values that the steps started from
        self.exactly: dict[str, Value] = {}  # in the place of values that were rounded
        self.cut: list[Vector] = []
        super().__init__(recipe.shape, choices, model)
        self.values.update(recipe.formulas)
        model.cut = self.cut

    def count(self, role: Role) -> Value:
        if role.leaf not in self.recipe.subscripts:
            return self.number(role, (), 0, 0)
        counts = _COUNTS[: 8 if self.recipe.sequences else None]
        if self.shape.is_random:
            counts = (1, 2, 3, 2, 0) if self.recipe.sequences else counts[:-2]
        return self.window(role, (), 0, 0).fit(self.choices.pick(Size(role.name), counts, 3))

    def measure(self) -> None:
        super().measure()
        ends = [self.model.value(end) for end in self.shape.ends if self.is_ready(end)]
        ends = [1, *(end for end in ends if type(end) is int), *self.shape.later_ends]
        if self.recipe.sequences:
            low = min(*ends, 1 - self.recipe.behind)
            high = max(*ends, 0 if self.shape.ends else 2) + self.recipe.ahead
            if high - low > _LONGEST:
                raise Undecided("a recursion is too long")
            self.places, self.long = range(low, high + 1), False
        near = range(self.places.start - 1, self.places.stop + 1)
        self.model.indices = sorted({*near, *(end + k for end in ends for k in (-1, 0))})

    def number(self, role: Role, index: Index, label: Value, case: Value) -> Value:
        if role.among:
            return self.choices.pick((role.name, index, case), role.among)
        return super().number(role, index, label, case)

    def window(self, role: Role, index: Index, label: Value, case: Value) -> Window:
        cut, self.model.cut = self.model.cut, ()
        try:
            return super().window(role, index, label, case)
        except Unfilled:
            return Window(role.integer)
        finally:
            self.model.cut = cut

    def adjuster(self, model: Evaluator) -> Adjuster:
        return Adjuster(model, self.recipe.steps, self.choices, self.places)

    def build(self, role: Role, waiting: frozenset[str] = frozenset()) -> None:
        steps = self.recipe.steps
        if role.name not in steps or role.arity or role.name in {*self.values, *waiting}:
            super().build(role, waiting)
            return
        group = self.recipe.sequences if role.depth else [role]
        if not waiting.isdisjoint(member.name for member in group):  # its filtration, or its twin
            super().build(role, waiting)
            return
        names = {member.name for member in group}
        read = {leaf.value for name in names for step in steps[name] for leaf in step.reads}
        inputs = [other for other in self.shape.roles.values() if other.name in read - names]
        for other in sorted(inputs, key=self.turn):
            self.build(other, waiting | names)
        for member in group:
            super().build(member, waiting)
            self.drawn[member.name] = self.values[member.name]
        cut = self.fill(group, self.values, self.drawn, self.model, self.places)
        self.cut += cut if self.recipe.is_endless else []

    def fill(
        self,
        group: Sequence[Role],
        values: dict[str, Value],
        drawn: dict[str, Value],
        model: Evaluator,
        times: Sequence[int],
    ) -> list[Vector]:
        """Gives the vectors that end where the filling did."""
        if not group[0].depth:
            name = group[0].name
            values[name] = self.adjuster(model).adjusted(group[0], (), drawn[name])
            model.forget()
            return []
        filling = Filling(self.adjuster(model), group, drawn)
        filling.run(values, times)
        for role in (role for role in group if role.is_random and role.depth == 1):
            old = values[role.name]
            new = self.random_names.continued(role, list(old.entries))
            values[role.name] = Vector(old.entries, old.start, new.before, new.after)
            filling.cut.append(values[role.name])
        return filling.cut

    def function(self, role: Role) -> Value:
        if role.differences:
            return super().function(role)
        styles = ("formula", "formula", "table") if self.recipe.is_analytic else _STYLES
        if not role.integer and self.choices.pick(("style", role.name), styles) == "formula":
            return self.curve(role)
        pending: set[Index] = set()

        def fill(arguments: Index) -> Value:
            if arguments in pending:
                raise Unfilled
            pending.add(arguments)
            try:
                value = self.number(role, arguments, 0, 0)
                if role.name not in self.recipe.steps or role.depth:
                    return value
                seen = list(dict.fromkeys(a for row in table.rows for a in row))[:6]
                value = self.adjuster(self.model).adjusted(role, arguments, value, seen)
            except Undecided:  # a step reads a name that is built later
                return self.number(role, arguments, 0, 0)
            finally:
                pending.remove(arguments)
            return value if type(value) in RATIONAL else 0

        table = Growing({}, 0, fill)
        return table

    def freeze(self) -> None:
        for role in self.shape.roles.values():
            table = self.values[role.name]
            if isinstance(table, Growing) and table.fill:
                table.default = table.fill((_REMOTE,) * role.arity)
        super().freeze()

    def curve(self, role: Role) -> Term:
        """A shifted and scaled curve, of a sum, a difference or a product of the arguments."""
        pick, name = self.choices.pick, role.name
        leaves = [var(f"x{k}" if k else "x") for k in range(role.arity)]
        joined = (add_all([leaves[0], *(-x for x in leaves[1:])]), mul_all(leaves), add_all(leaves))
        argument = pick(("joined", name), joined) if leaves[1:] else leaves[0]
        centre = pick(("centre", name), (0, 1, -1, 2))
        inner = argument - centre if centre > 0 else argument + -centre if centre else argument
        body = substitute(pick(name, _CURVES, 4), {var("x"): inner})
        scale = pick(("scale", name), _SCALES)
        return node("lambda", body if scale == 1 else scale * body, *leaves)

    def meet_totals(self, role: Role) -> None:
        """Also scale a name to meet bounds such as Sum(a[i]**2) <= 1, and roots that are needed."""
        super().meet_totals(role)
        for side, op, target, quantified in role.sizes:
            if not (self.is_ready(side, quantified) and self.is_ready(target, quantified)):
                continue
            for k in self.places if quantified & side.free else (1,):
                scope = dict.fromkeys(quantified, k)
                have, want = (self.model.value(term, scope) for term in (side, target))
                is_known = RATIONAL.issuperset((type(have), type(want))) and have * want > 0
                if is_known and not self.model.apply(op, have, want):
                    self.rescale(role, Fraction(want) / have, node(op, side, target), scope)

    def rescale(self, role: Role, ratio: Fraction, wanted: Term, scope: dict[Term, int]) -> None:
        old, exact = self.values[role.name], Evaluator({}, self.model.budget)
        for power in (Fraction(1, 2), 1):
            factor = self.model.apply("pow", ratio, power)
            if wanted.op != "eq":
                window = Window(integer=False)
                window.add(wanted.op[0] + "e", factor, wanted)
                factor = window.fit(factor) * (1 if wanted.op[1] == "e" else ratio)
            self.values[role.name] = mapped(old, partial(self.model.apply, "mul", factor))
            self.model.forget()
            if self.model.holds(wanted, scope):
                if is_rounded(factor) and not is_rounded(ratio):
                    root = exact.apply("sqrt", ratio)
                    self.exactly[role.name] = mapped(old, partial(exact.apply, "mul", root))
                return

    def completions(self, budget: Budget) -> Iterator[dict[str, Value]]:
        """Exact values for all the names, with each way to go on past the window that may work."""
        try:
            self.freeze()
        except Undecided:  # the value far out is not known
            return
        values = self.finished() | self.exactly
        with suppress(Undecided):
            listed = self.refilled(values, self.drawn, self.places, budget)
            yield listed
        if not self.recipe.is_endless:
            return
        start, stop, lag = self.places.start, self.places.stop, self.recipe.lag + 1
        for back in (0, lag):
            with suppress(Undecided):
                times = [*range(start, stop + lag), *range(start - 1, start - 1 - back, -1)]
                yield self.refilled(self.stilled(values), self.stilled(self.drawn), times, budget)
        with suppress(Undecided):
            listed = self.refilled(values, self.drawn, self.places, budget)
            plain = [r.name for r in self.recipe.sequences if r.depth == 1 and not r.is_random]
            for ways in ((1,), (-1, 1)) if plain else ():
                yield listed | {name: self.recursion(name, listed[name], ways) for name in plain}

    def refilled(
        self, given: dict[str, Value], drawn: dict[str, Value], times: Sequence[int], budget: Budget
    ) -> dict[str, Value]:
        values = dict(given)
        model = Evaluator(values, budget)
        roles = [self.shape.roles[name] for name in drawn]
        groups = [self.recipe.sequences if role.depth else [role] for role in roles]
        for group in {group[0].name: group for group in groups}.values():
            self.fill(group, values, drawn, model, times)
        for name, formula in self.recipe.formulas.items():
            if type(value := model.value(formula)) in RATIONAL:
                values[name] = value
        return values

    def stilled(self, values: dict[str, Value]) -> dict[str, Value]:
        """With zeros outside the window where that is allowed, so that recursions come to rest."""

        def zeroed(value: Value, depth: int) -> Value:
            if not depth or not isinstance(value, Vector):
                return value
            rest: Value = 0
            for _ in range(depth - 1):
                rest = Vector((), 1, rest, rest)
            entries = tuple(zeroed(value.at(k), depth - 1) for k in self.places)
            return Vector(entries, self.places.start, rest, rest)

        roles = [role for role in self.shape.roles.values() if role.depth and role.name in values]
        past = self.places.stop
        free = [r for r in roles if self.window(r, (past,) * r.depth, 0, 0).fit(0) == 0]
        return values | {role.name: zeroed(values[role.name], role.depth) for role in free}

    def recursion(self, name: str, listed: Vector, ways: tuple[int, ...]) -> Recursion:
        rules = {way: self.rule(self.recipe.steps[name], way) for way in ways}
        return Recursion(listed, rules.get(-1), rules.get(1))

    def rule(self, steps: list[Step], way: int) -> Term | None:
        """The step whose entry lies furthest that way, met with equality."""
        endless = [(s, at) for s in steps if (at := running(s.places[0], s.said.variables))]
        endless = [(s, at) for s, at in endless if s.bound.free & s.said.variables <= {at[0]}]
        if not endless:
            return None
        step, (index, c) = max(endless, key=lambda pair: (way * pair[1][1], pair[0].op == "eq"))
        bound = moved(step.bound, index, -c)
        bound = bound - 1 if step.op == "lt" else bound + 1 if step.op == "gt" else bound
        leaf = fresh(index.value, map(var, self.values))
        return node("lambda", substitute(bound, {index: leaf}), leaf)


def as_formulas(values: Mapping[str, Value]) -> dict[Term, Term] | None:
    """Each name as a closed term; None if one is random, or a table."""
    found, i = dict[Term, Term](), var("i")
    for name, value in values.items():
        if isinstance(value, Vector) and RATIONAL.issuperset(map(type, value.parts)):
            body = lift(value.after)
            for k in reversed(
                range(value.start - 1, value.end) if len(set(value.parts)) > 1 else ()
            ):
                body = node("if", node("le", i, k), value.at(k), body)
            value = node("lambda", body, i)
        if not is_number(value):
            return None
        found[var(name)] = lift(value)
    for _ in found:
        found = {leaf: substitute(term, found) for leaf, term in found.items()}
    return found
