"""Put general facts at the terms of a step, and write its definitions out."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise, Question
from symbounds.drafts.judging.constants import apart
from symbounds.drafts.judging.derivatives import gradient, hessian_of
from symbounds.errors import InputError
from symbounds.kernel.binding import canonical, substitute
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import (
    RANGED,
    TRUE,
    Term,
    add_all,
    all_of,
    fact,
    implies,
    literal,
    node,
    num,
    var,
)
from symbounds.syntax.latex.read.names import entry

Binders = tuple[Term, ...]
Values = dict[Term, Term]
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "pow", "num", "const"})
_MAX_INSTANCES, _MAX_DEPTH, _MAX_SIZE = 4, 6, 2_000
POINTS = frozenset("uvwxyz")


class Instance(NamedTuple):
    term: Term
    guards: tuple[Term, ...]
    binders: Binders  # of the step, whose variables it has
    held: frozenset[str]  # names that it put under an expectation, which must not be random
    placing: frozenset[int] = frozenset()  # the sources by which its points are in their sets

    def closed(self, formula: Term) -> Term:
        """For each value that the step's sums give their indices."""
        for binder in reversed(self.binders):
            leaf = binder.args[1]
            if leaf not in formula.free:
                continue
            if binder.op in RANGED and len(binder.args) == 4:
                formula = node("forall", formula, *binder.args[1:])
            elif binder.op == "derivative":  # only its point matters
                formula = substitute(formula, {leaf: binder.args[2]})
            elif binder.op == "series":
                inside = all_of([fact("integer", leaf), node("ge", leaf, binder.args[2])])
                formula = node("forall", implies(inside, formula), leaf)
            else:
                inside = all_of(within(binder)) if binder.op == "integral" else TRUE
                formula = node("forall", implies(inside, formula), leaf)
        return formula


def within(binder: Term) -> list[Term]:
    """That the variable of a sum or an integral lies between those of its limits that are real."""
    ends = (binder.args[2], binder.args[1]), (binder.args[1], binder.args[3])
    return [node("le", *pair) for pair in ends if all(end.is_real for end in pair)]


def throughout(formula: Term, binders: Binders) -> Term:
    """A formula that was found under these binders, for each value of their indices."""
    return Instance(formula, (), binders, frozenset()).closed(formula)


def sites(term: Term, binders: Binders = ()) -> Iterator[tuple[Term, Binders]]:
    yield term, binders
    for k, operand in enumerate(term.args):
        if not 1 <= k <= len(term.bound):
            yield from sites(operand, (*binders, term) if term.bound and not k else binders)


@lru_cache(maxsize=20_000)
def atoms(term: Term) -> frozenset[Term]:
    """What is left when the relations and the arithmetic are taken away."""
    if term.op in _ARITHMETIC or (term.is_formula and not term.bound and term.op != "fact"):
        return frozenset().union(*map(atoms, term.args))
    return atoms(term.args[0]) if term.op == "forall" else frozenset({canonical(term)})


@lru_cache(maxsize=20_000)
def offset(position: Term) -> tuple[tuple[Term, ...], Fraction]:
    """t + 1 - 2 as t and -1."""
    if (value := literal(position)) is not None:
        return (), value
    if position.op != "add":
        return (position,), Fraction(0)
    parts = [offset(operand) for operand in position.args]
    return sum((base for base, _ in parts), ()), sum((shift for _, shift in parts), Fraction(0))


def _shifted(position: Term, by: Fraction = Fraction(0)) -> Term:
    base, shift = offset(position)
    shift += by
    return add_all([*base, *([num(shift) if shift > 0 else -num(-shift)] if shift else [])])


@lru_cache(maxsize=20_000)
def tidy(term: Term) -> Term:
    """With the numbers of each subscript and limit added up."""
    if term.is_real or not term.args:
        return term
    args = list(map(tidy, term.args))
    first = 1 if term.op == "index" else 2 if term.op in RANGED else len(args)
    return term.with_args([*args[:first], *map(_shifted, args[first:])])


def match(pattern: Term, target: Term, names: Collection[str], values: Values) -> Values | None:
    """``values``, with more for the ``names`` so that the pattern becomes the target."""
    if pattern.op == "var" and pattern.value in names:
        is_alike = all((pattern.sort is s) == (target.sort is s) for s in (VECTOR, MATRIX))
        is_free = is_alike and not target.is_formula and values.get(pattern, target) is target
        return {**values, pattern: target} if is_free else None
    if pattern.names.isdisjoint(names):
        return values if canonical(pattern) is canonical(target) else None
    base, shift = offset(pattern)
    if shift and len(base) == 1 and base[0].value in names and base[0].op == "var":
        with suppress(InputError):
            return match(base[0], _shifted(target, -shift), names, values)
        return None
    if (pattern.op, pattern.value, len(pattern.args)) != (
        target.op,
        target.value,
        len(target.args),
    ):
        return None
    operands = list(pattern.args)
    if pattern.bound:
        if not pattern.free.isdisjoint(target.bound):
            return None
        renamed = dict(zip(pattern.bound, target.bound, strict=True))
        operands[: 1 + len(renamed)] = [substitute(operands[0], renamed), *target.bound]
        names = set(names) - {leaf.value for leaf in target.bound}
    found: Values | None = values
    for own, other in zip(operands, target.args, strict=True):
        found = None if found is None else match(own, other, names, found)
    new = [value for leaf, value in (found or {}).items() if leaf not in values]
    return None if any(not value.free.isdisjoint(target.bound) for value in new) else found


@lru_cache(maxsize=4_000)
def _triggers(term: Term, names: frozenset[str]) -> tuple[Term, ...]:
    """The largest parts of a fact by which these names could be given values."""
    found = [
        part
        for part, binders in (sites(term) if names else ())
        if not binders
        and part.args
        and part.op not in _ARITHMETIC - {"pow"}
        and not part.is_formula
        and not part.names.isdisjoint(names)
    ]
    return tuple(sorted(dict.fromkeys(found), key=lambda part: -part.size)[:6])


class Matcher:
    def __init__(self, question: Question) -> None:
        self.members, self.spellings = question.members, dict(question.spellings)
        self.conventions = question.conventions
        self.sizes = {size for size, _ in question.finite}
        self.lines: dict[str, int] = {}
        self.labels: set[tuple[str, Term]] = set()  # the S of R_S(F), which is no value of an n
        self.made: dict[tuple[object, ...], Instance | None] = {}
        self.hidden: dict[str, frozenset[str]] = dict(question.opaque)
        for premise in question.premises:  # x, defined from t, changes with t
            if premise.defines:
                left, right = premise.term.args
                self.hidden[head_of(left)] = right.names - left.names
                self.lines[head_of(left)] = premise.line
                own = (p for p in _positions(left) if p.op == "var" and left.op == "call")
                self.labels |= {(head_of(left), p) for p in own if p.value not in premise.general}

    def instance(self, premise: Premise, values: Values, binders: Binders) -> Instance | None:
        """None if it would change the meaning of a name."""
        if (key := (premise, binders, *values.items())) not in self.made:
            self.made[key] = self._instance(premise, values, binders)
        return self.made[key]

    def _instance(self, premise: Premise, values: Values, binders: Binders) -> Instance | None:
        changed = {leaf: value for leaf, value in values.items() if leaf is not value}
        whole = all_of([premise.term, *premise.guards])
        sets = self.renamed_sets(changed, whole)
        values, changed = values | sets, changed | sets
        bound = {leaf.value for binder in binders for leaf in binder.bound}
        moving = {leaf.value for leaf, v in values.items() if leaf is not v or leaf.value in bound}
        own = head_of(premise.term.args[0]) if premise.defines else ""
        if any((own, value) in self.labels for value in changed.values()):
            return None
        for name in whole.names - {leaf.value for leaf in values}:
            is_later = premise.is_long_before(self.lines.get(name, 0))  # its t is another
            hidden = () if name == own or is_later else self.hidden.get(name, ())
            inside = {*hidden, *name.split("_")[1:]}
            if name in bound or not moving.isdisjoint(inside):
                return None
        points = {leaf.value: value for leaf, value in values.items() if leaf.value in moving}
        if (placing := self.placing(premise, points, bound)) is None:
            return None
        means = [part for part in whole.walk() if part.reads_law] if changed else []
        averaged = {leaf for part in means for leaf in part.free}
        held = [
            v.names for leaf, v in changed.items() if leaf in averaged and leaf.value[0].islower()
        ]
        if (constants := apart(premise.term, values, bound)) is None:
            return None
        changed |= constants
        try:
            term, *guards = (tidy(substitute(t, changed)) for t in (premise.term, *premise.guards))
        except InputError:
            return None
        return Instance(term, tuple(guards), binders, frozenset().union(*held), placing)

    def placing(
        self, premise: Premise, points: Mapping[str, Term], bound: Collection[str]
    ) -> frozenset[int] | None:
        """What puts the points in the sets that the fact is for; None if one may be outside."""
        sources = set()
        for name, domain in (pair for pair in premise.domains if pair[0] in points):
            head = head_of(points[name])
            if head == f'"{domain}"':
                continue
            if head in bound:
                return None
            is_akin = any(head.startswith(x) and domain == known for x, known in self.members)
            if premise.defines and is_akin:  # notation serves for x' as it does for x
                continue
            if (source := self.conventions.placing(points[name], domain)) is None:
                return None
            sources.add(source)
        return frozenset(sources)

    def renamed_sets(self, changed: Values, whole: Term) -> Values:
        """With G for the F of R(F), the members and the size of F become those of G."""
        found: Values = {}
        for leaf, value in changed.items():
            old, new = (self.spellings.get(part.value) for part in (leaf, value))
            if value.op == "var" and {var(f'"|{old}|"'), var(f'"|{new}|"')} <= self.sizes:
                names = {f'"{old}"': f'"{new}"', f'"|{old}|"': f'"|{new}|"'}
                found |= {
                    x: var(names[x.value], x.declared) for x in whole.free if x.value in names
                }
        return found

    def instances(
        self, premise: Premise, targets: Sequence[tuple[Term, Binders]]
    ) -> list[Instance]:
        """The fact as it stands, and at each term of the step that a part of it looks like."""
        names = premise.general | premise.indices
        triggers = list(_triggers(premise.term, names))
        found: dict[tuple[tuple[Term, Term], ...], Binders] = {}
        is_recurrence = premise.is_earlier and premise.is_generic and not premise.general
        is_supposed = bool(premise.general) and not (premise.is_earlier or premise.defines)
        orders = [triggers, triggers[::-1]][: 1 + (is_recurrence or is_supposed)]
        matches = (
            m for own in orders for m in islice(self.joined(own, targets, names, {}, ()), 60)
        )
        for values, binders in matches:
            points = [value for leaf, value in values.items() if leaf.value in POINTS]
            if len(set(points)) < len(points):  # it would compare a point with itself
                continue
            if all(self.allows(premise, leaf, v, binders, targets) for leaf, v in values.items()):
                found.setdefault(tuple(sorted(values.items(), key=lambda p: p[0].value)), binders)
        choices = [(dict(values), binders) for values, binders in found.items()]
        results = (self.instance(premise, *choice) for choice in [({}, ()), *choices])
        return list({(i.term, i.binders): i for i in results if i}.values())[: 3 * _MAX_INSTANCES]

    def allows(
        self,
        premise: Premise,
        leaf: Term,
        value: Term,
        binders: Binders,
        targets: Sequence[tuple[Term, Binders]],
    ) -> bool:
        """A subscript that the step has too is a particular one, as in an induction."""
        if leaf.value in premise.general or value is leaf:
            return True
        is_summed = any(value is binder.args[1] for binder in binders)
        is_own = leaf in targets[0][0].free
        if premise.is_earlier and premise.is_generic:  # it was derived for any round
            is_before = offset(value)[0] == (leaf,) and offset(value)[1] < 0
            return is_summed or is_before or not (is_own or literal(value) is not None)
        return is_summed or not (premise.is_earlier or is_own)

    def joined(
        self,
        triggers: list[Term],
        targets: Sequence[tuple[Term, Binders]],
        names: frozenset[str],
        values: Values,
        binders: Binders,
    ) -> Iterator[tuple[Values, Binders]]:
        known = {leaf.value for leaf in values}
        rest = [trigger for trigger in triggers if not (trigger.names & names) <= known]
        if not rest:
            yield values, binders
            return
        is_matched = False
        for target, around in targets:
            inner, outer = sorted((around, binders), key=len, reverse=True)
            is_alike = target.op == rest[0].op and inner[: len(outer)] == outer
            if is_alike and (more := match(rest[0], target, names, values)) is not None:
                is_matched = True
                yield from self.joined(rest[1:], targets, names, more, inner)
        if not is_matched:
            yield from self.joined(rest[1:], targets, names, values, binders)


def head_of(term: Term) -> str:
    """The name of a symbol, of the sequence of an entry, or of the function of a call."""
    return str(entry(term.args[0] if term.op == "call" else term)[0].value)


class Unfolder:
    """Writes out definitions. An update rule is followed down to the step's earliest round."""

    def __init__(
        self,
        matcher: Matcher,
        definitions: Sequence[Premise],
        claim: Term,
        is_met: Callable[[Premise, Instance], bool],
    ) -> None:
        self.matcher, self.is_met = matcher, is_met
        self.definitions: dict[str, list[Premise]] = {}
        for premise in sorted(definitions, key=lambda p: (bool(p.general), -p.source)):
            self.definitions.setdefault(head_of(premise.term.args[0]), []).append(premise)
        spelled = (matcher.spellings.get(name) for name in self.definitions)
        self.names = {*self.definitions, *(rf'"\nabla^2{name}"' for name in spelled)}
        self.earliest = _earliest(claim)
        # The letters under an argmin, which is read as a comparison of x and xother.
        self.compared = {n.removesuffix("other") for n in claim.names if n.endswith("other")}
        self.rounds = {offset(part.args[1]) for part in claim.walk() if part.op == "index"}
        self.used: dict[int, Grade] = {}
        self.is_captured = False  # a defined symbol stands where a sum binds one of its own

    def unfolded(self, term: Term, binders: Binders = (), within: tuple[str, ...] = ()) -> Term:
        """``within`` are the symbols that are being written out; only a sequence may recur."""
        if term.names.isdisjoint(self.names) or term.size > _MAX_SIZE:
            return term
        if term.op in ("var", "index", "call") and len(within) < _MAX_DEPTH:
            is_bound = any(head_of(term) == leaf.value for b in binders for leaf in b.bound)
            is_circular = head_of(term) in within and not _positions(term)
            for premise in (
                () if is_bound or is_circular else self.definitions.get(head_of(term), ())
            ):
                if (value := self.value(premise, term, binders)) is not None:
                    self.used[premise.source] = premise.grade
                    return self.unfolded(value, binders, (*within, head_of(term)))
        is_gradient = term.op == "grad" and term.sort is VECTOR and len(within) < _MAX_DEPTH
        if is_gradient and (value := self.gradient(term, binders, within)) is not None:
            return value
        is_image = term.op == "matmul" and term.sort is VECTOR and len(within) < _MAX_DEPTH
        if is_image and (value := self.curvature(term, binders, within)) is not None:
            return value
        skipped = (
            1 if term.op in ("index", "call", "grad") else len(term.args) * (term.op == "fact")
        )
        skipped = 0 if term.value == "integer" else skipped
        args = [
            operand
            if k < skipped or 1 <= k <= len(term.bound)
            else self.unfolded(
                operand, (*binders, term) if term.bound and not k else binders, within
            )
            for k, operand in enumerate(term.args)
        ]
        with suppress(InputError):
            return term.with_args(args)
        return term

    def gradient(self, term: Term, binders: Binders, within: tuple[str, ...]) -> Term | None:
        """That of the function's definition, if each part of it has one."""
        function, point = term.args
        x, used = var(f'"point {len(within)}"', VECTOR), dict(self.used)
        body = self.unfolded(call := node("call", function, x), binders, within)
        if body is not call and (found := gradient(body, x)) is not None:
            return substitute(found, {x: self.unfolded(point, binders, within)})
        self.used = used
        return None

    def curvature(self, term: Term, binders: Binders, within: tuple[str, ...]) -> Term | None:
        """A Hessian times a vector: the gradient of the slope along that vector."""
        hessian, direction = term.args
        if (function := hessian_of(hessian, self.matcher.spellings)) is None:
            return None
        x, v = (var(f'"{name} {len(within)}"', VECTOR) for name in ("place", "direction"))
        used = dict(self.used)
        slope = self.gradient(node("grad", function, x), binders, within)
        if slope and (found := gradient(node("dot", slope, v), x)):
            at = (self.unfolded(part, binders, within) for part in (hessian.args[1], direction))
            return substitute(found, dict(zip((x, v), at, strict=True)))
        self.used = used
        return None

    def value(self, premise: Premise, term: Term, binders: Binders) -> Term | None:
        left, right = premise.term.args
        values = match(left, term, premise.general, {})
        if values is None or left in right.walk():
            return None
        own = _earliest(right)
        for slot, position in zip(_positions(left), _positions(term), strict=True):
            (base, shift), (actual, reached) = offset(slot), offset(position)
            gap = shift - own.get(base, shift)
            if gap > 0 and base and reached - gap < self.earliest.get(actual, reached):
                return None
            is_first = reached == self.earliest.get(actual) and (actual, reached + 1) in self.rounds
            if shift > 0 and base and is_first:  # x_{t+1} = P(y_{t+1}) is a rule for the next round
                return None
        instance = self.matcher.instance(premise, values, binders)
        bound = {leaf for binder in binders for leaf in binder.bound}
        self.is_captured |= not bound.isdisjoint(right.free - left.free)
        ranged = {str(leaf.value).removesuffix("_index") for leaf in bound}  # as under max_x
        alone = _standing_alone(right) & {leaf.value for leaf in right.free - left.free}
        self.is_captured |= not alone.isdisjoint(ranged | self.compared)
        return instance.term.args[1] if instance and self.is_met(premise, instance) else None


def _standing_alone(term: Term) -> set[str]:
    """The x of x_t or of x(t) is another symbol than x."""
    operands = term.args[term.op in ("index", "call") :]
    return set().union(*map(_standing_alone, operands)) if term.args else set(term.names)


def _positions(term: Term) -> list[Term]:
    return entry(term.args[0] if term.op == "call" else term)[1]


def _earliest(term: Term) -> Mapping[tuple[Term, ...], Fraction]:
    found: dict[tuple[Term, ...], Fraction] = {}
    for base, shift in (offset(part.args[1]) for part in term.walk() if part.op == "index"):
        found[base] = min(shift, found.get(base, shift))
    return found
