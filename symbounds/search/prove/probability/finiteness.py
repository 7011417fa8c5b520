"""Prove that a mean is finite: from the shape of its body, from bounds, or from a written mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, permutations

from symbounds.budget import OutOfTime
from symbounds.kernel.binding import body_at, canonical
from symbounds.kernel.core import Goal, Refusal, Rule, Theorem
from symbounds.kernel.probability import logic, moments
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.probability.moments import moment, parts_of_moment
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.provisos import Provisos
from symbounds.kernel.sorts import REAL, fits
from symbounds.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add_all,
    all_of,
    fact,
    literal,
    mul_all,
    negate,
    node,
    num,
)
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.knowledge import Universal, sort_out
from symbounds.search.prove.probability.lemma_selection import Selection
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, Prover
from symbounds.search.prove.probability.shapes import ORDER, opaque_parts, swap_parts

_MOST_NEEDS = 200
_DEEPEST = 40
_MOST_BOUNDS = 4


def prove_finite(
    prover: Prover, needs: Sequence[Term], written: Sequence[Term], sparing: bool
) -> list[Theorem]:
    """Theorems for as many of the needs as time allows, and for those that they have in turn.

    ``sparing`` leans on a ``written`` mean only where it must, so that a lemma asks little.
    """
    stages = [_Search(prover.sure, ())] if sparing else []
    stages.append(_Search(prover.sure, written))
    provisos, waiting, found = Provisos(), list(needs), []
    with suppress(OutOfTime):
        for need in islice(waiting, _MOST_NEEDS):
            if need in written and not sparing:
                continue
            for stage in stages[:1] if need in written else stages:
                theorem = stage.prove(need)
                further = provisos.needs([theorem] if theorem else [])
                if theorem and need not in further:
                    found.append(theorem)
                    waiting += [other for other in further if other not in waiting]
                    break
    return found


def _growth(theorem: Theorem) -> Fraction:
    return parts_of_moment(theorem.goal.claim)[1]


class _Search:
    """In one context. Each method gives theorems that a term has some moment, given a value."""

    def __init__(self, prover: Prover, written: Sequence[Term], parent: _Search | None = None):
        self.prover, self.written = prover, written
        self.stated: tuple[list[Theorem], list[Universal]] = (
            parent.stated if parent else sort_out(map(forward.assumed, written))
        )
        self.open: list[Term] = parent.open if parent else []
        self.may_peel: bool = parent.may_peel if parent else True
        self._found: dict[tuple[Term, Term], list[Theorem]] = {}
        self._exhausted: set[tuple[Term, Term]] = set()
        self._peeled: dict[Term, list[Theorem]] = {}
        self._range: dict[Term, list[tuple[Term, ...]]] = {}
        self._inner: dict[Term, _Search] = {}

    def supposing(self, formula: Term) -> _Search:
        if formula not in self._inner:
            self._inner[formula] = _Search(self.prover.supposing(formula), self.written, self)
        return self._inner[formula]

    def prove(self, claim: Term) -> Theorem | None:
        """A need, or any other premise of a rule about moments."""
        core = claim
        while core.op in ("forall", "implies", "let"):
            core = core.args[1 if core.op == "implies" else 0]
        if core.value != "moment":
            return self.prover.prove(claim, ROUTINE) or self.prover.prove(claim, LEAF[0])
        if claim.op == "forall":
            leaf = self.prover.fresh(claim.args[1], claim, *self.written, *self.open)
            theorem = self.prove(logic.opened(claim, leaf))
            with suppress(Refusal):
                return theorem and forward.generalised(claim, leaf, theorem)
            return None
        if claim.op == "implies":
            theorem = self.supposing(claim.args[0]).prove(claim.args[1])
            return theorem and forward.discharged(claim.args[0], theorem)
        if claim.op == "let":
            return self._at_a_random_value(claim)
        term, growth, given = parts_of_moment(claim)
        theorem = self.best(term, given, growth)
        return self._weakened(theorem, claim) if theorem and _growth(theorem) <= growth else None

    def _at_a_random_value(self, need: Term) -> Theorem | None:
        body, leaf, value = need.args
        for limits in [*self._ranges(value), ()]:
            theorem = self.prove(node("forall", body, leaf, *limits))
            with suppress(Refusal):
                theorem = theorem and forward.specialised(theorem, value)
                theorem = self.prover.detach(theorem, ROUTINE) if limits else theorem
                if theorem:
                    return forward.restated(theorem, need)
        return None

    def _ranges(self, value: Term) -> list[tuple[Term, ...]]:
        """A range in which a random integer lies, if one is known."""
        if value not in self._range:
            ends = list(value.args[2:]) if value.op == "argmax" else self._bounds(value)
            pairs = permutations([end for end in ends if not end.is_random], 2)
            inside = (pair for pair in pairs if self.prover.prove(within(value, *pair), ROUTINE))
            self._range[value] = list(islice(inside, 1))
        return self._range[value]

    def _weakened(self, theorem: Theorem, claim: Term) -> Theorem:
        if theorem.goal.claim is claim:
            return theorem
        return forward.infer(moments.weaker_moment, claim, [theorem], theorem.goal.claim)

    def by(
        self, rule: Rule[...], claim: Term, *arguments: object, known: Sequence[Theorem] = ()
    ) -> Theorem | None:
        """Apply a rule, and prove its premises."""
        have = {theorem.goal.claim: theorem for theorem in known}
        premises = []
        try:
            for subgoal in rule(Goal((), claim), *arguments).subgoals:
                premise = have.get(subgoal.claim) or self.prove(subgoal.claim)
                if premise is None:
                    return None
                premises.append(premise)
            return forward.infer(rule, claim, premises, *arguments)
        except Refusal:
            return None

    def best(self, term: Term, given: Term, enough: Fraction | int = 0) -> Theorem | None:
        """The first moment that is high enough, or else the highest that is found."""
        found = self._found.setdefault((term, given), [])
        is_settled = any(_growth(theorem) <= enough for theorem in found)
        is_stuck = (term, given) in self._exhausted or term in self.open
        if not is_settled and not is_stuck and len(self.open) < _DEEPEST:
            self.prover.run.budget.check()
            self.open.append(term)
            try:
                for theorem in filter(None, self._candidates(term, given, Fraction(enough))):
                    found.append(theorem)
                    if _growth(theorem) <= enough:
                        break
                else:
                    self._exhausted.add((term, given))
            finally:
                self.open.pop()
        return min(found, key=lambda theorem: max(_growth(theorem), enough), default=None)

    def _candidates(self, term: Term, given: Term, enough: Fraction) -> Iterator[Theorem | None]:
        if not term.is_random:
            yield self.by(moments.moment_from_operands, moment(term, 0, given), ())
        stated = self._stated(term, given)
        yield from (self._given(t, given) for t in stated if t.goal.claim.args[0] is term)
        if given.is_random:
            yield self.by(moments.moment_of_known, moment(term, 0, given))
        yield self._from_operands(term, given, enough)
        for limits in self._ranges(term.args[2]) if term.op == "let" else ():
            yield self.by(moments.moment_at_random_index, moment(term, enough, given), *limits)
        if term.op == "index" and term.args[0].args:
            yield self._as_its_normal_form(term, given, enough)
        for theorem in stated:
            yield from (self._from_known(term, given, t) for t in self._consequences(theorem))
        yield self._from_bounds(term, given)
        yield self._as_its_normal_form(term, given, enough)
        yield self._as_independent_factors(term, given, enough)
        yield self._as_a_mean_of_powers(term, given)
        yield from (self._from_a_copy(term, given, theorem) for theorem in self._copies(term))

    def _given(self, theorem: Theorem, given: Term) -> Theorem:
        term, growth, _ = parts_of_moment(theorem.goal.claim)
        return self._weakened(theorem, moment(term, growth, given))

    def _from_operands(self, term: Term, given: Term, enough: Fraction) -> Theorem | None:
        with suppress(Refusal):
            operands, growths = self._operands(term), []
            try:  # an even share for each operand
                unit = moments.growth_from(term, [Fraction(a.is_random) for _, a in operands])
                enough = enough / unit if unit else enough
            except Refusal:
                enough = Fraction(0)
            for search, operand in operands:
                theorem = search.best(operand, given, enough)
                if theorem is None:
                    return None
                growths.append(_growth(theorem))
            claim = moment(term, moments.growth_from(term, growths), given)
            return self.by(moments.moment_from_operands, claim, growths)
        return None

    def _operands(self, term: Term) -> list[tuple[_Search, Term]]:
        """Each with the context in which it counts."""
        operands = moments.sized_operands(term)
        if operands and term.bound:
            leaf = self.prover.fresh(term.args[1], term, *self.written, *self.open)
            return [(self.supposing(within(leaf, *term.args[2:])), body_at(term, leaf))]
        if operands and term.op == "if" and not term.args[0].is_random:
            guards = (term.args[0], negate(term.args[0]))
            return list(zip(map(self.supposing, guards), operands, strict=True))
        return [(self, operand) for operand in operands]

    def _between(
        self, term: Term, given: Term, low: Term, high: Term, enough: Fraction | int = 0
    ) -> Theorem | None:
        growth = self._largest([low, high], given, enough)
        if growth is None:
            return None
        return self.by(moments.moment_between, moment(term, growth, given), low, high)

    def _largest(
        self, terms: Sequence[Term], given: Term, enough: Fraction | int
    ) -> Fraction | None:
        growths = []
        for term in terms:
            theorem = self.best(term, given, enough)
            if theorem is None:
                return None
            growths.append(_growth(theorem))
        return max(growths)

    def _as_its_normal_form(self, term: Term, given: Term, enough: Fraction) -> Theorem | None:
        normal = self.prover.normal(term)
        if normal is canonical(term) or normal.size > 3 * term.size + 20:
            return None
        return self._between(term, given, normal, normal, enough)

    def _as_independent_factors(self, term: Term, given: Term, enough: Fraction) -> Theorem | None:
        if term.op == "product":
            return self.by(moments.moment_of_independent_product, moment(term, enough, given))
        if term.op != "mul" or sum(factor.is_random for factor in term.args) < 2:
            return None
        pair = node("mul", mul_all(term.args[:-1]), term.args[-1])
        if not self.prover.prove(fact("independent", *pair.args), ROUTINE):
            return None
        if pair is not term:
            return self._between(term, given, pair, pair, enough)
        growth = self._largest(term.args, ZERO, enough)
        if growth is None:
            return None
        return self.by(moments.moment_of_independent_product, moment(term, growth, given))

    def _as_a_mean_of_powers(self, term: Term, given: Term) -> Theorem | None:
        """exp(X) is the root of exp(2*X), and exp(X + Y) a product."""
        if term.op != "exp" or not self.written or len(self.open) > 6:
            return None
        if term.args[0].op == "add":
            product = mul_all(node("exp", part) for part in term.args[0].args)
            return self._between(term, given, product, product, 1)
        for theorem in self._stated(term, given):
            if self.prover.normal(theorem.goal.claim.args[0]) is self.prover.normal(term**2):
                square = self._from_known(term**2, given, theorem)
                claim = moment(term, _growth(theorem) / 2, given)
                return square and self.by(moments.moment_of_root, claim, num(2), known=[square])
        return None

    def _from_bounds(self, term: Term, given: Term) -> Theorem | None:
        """From facts that bound the term, or the operand of a monotone function."""
        if term.op in ("exp", "log") or (term.op == "div" and term.args[0] is ONE):
            return self._of_bounded_operand(term, given)
        ends = self._bounds(term)
        low = self._first(ends, given, lambda end: node("le", end, term))
        high = low and self._first(ends, given, lambda end: node("le", term, end))
        return self._between(term, given, low, high) if low and high else None

    def _of_bounded_operand(self, term: Term, given: Term) -> Theorem | None:
        operand = term.args[-1 if term.op == "div" else 0]
        ends = [ZERO if term.op == "exp" else ONE, *self._bounds(operand)]
        for part in opaque_parts(operand) if operand.args else ():
            ends += [swap_parts(operand, {part: end}) for end in self._bounds(part)]

        def image(relation: Callable[[Term], Term]) -> Term | None:
            end = self._first(ends, given, relation)
            return end and term.with_args([end if a is operand else a for a in term.args])

        def below(end: Term) -> Term:
            return all_of([node("lt", 0, end), node("le", end, operand)])

        low = image(below) if term.op == "log" else ZERO
        high = image(below if term.op == "div" else lambda end: node("le", operand, end))
        if term.op == "log" and high is None:
            high = operand
        return self._between(term, given, low, high) if low and high else None

    def _first(
        self, ends: Sequence[Term], given: Term, relation: Callable[[Term], Term]
    ) -> Term | None:
        for end in sorted(dict.fromkeys(ends), key=lambda end: end.is_random):
            if self.prover.prove(relation(end), ROUTINE) and self.best(end, given):
                return end
        return None

    def _bounds(self, term: Term) -> list[Term]:
        """Guesses at bounds of a term, on either side, from the facts that speak of it."""
        if not fits(term.sort, REAL) or not any(map(self._is_bounded_somewhere, term.free)):
            return []
        selection = Selection(self.prover, node("ge", term, 0), ())
        selection.gather(touching=True)
        normal, atoms = self.prover.normal(term), set(opaque_parts(self.prover.normal(term)))
        ends: list[Term] = []
        for lemma in selection.lemmas:
            for relation in lemma.args if lemma.op == "or" else (lemma,):
                if relation.op not in (*ORDER, "eq"):
                    continue
                for side, other in (relation.args, relation.args[::-1]):
                    form = self.prover.normal(side)
                    if not atoms <= set(opaque_parts(form)):
                        continue
                    rest = self.prover.normal(term - side + other)
                    if form is normal or atoms.isdisjoint(opaque_parts(rest)):
                        ends.append(other if form is normal else rest)
                    elif side.op in ("abs", "pow"):
                        shift = self.prover.normal(term - side.args[0])
                        shift = shift if atoms.isdisjoint(opaque_parts(shift)) else ZERO
                        size = 1 + node("abs", other) + node("abs", shift)
                        ends += [-size, size]
        return list(dict.fromkeys(ends))[: 2 * _MOST_BOUNDS]

    def _is_bounded_somewhere(self, leaf: Term) -> bool:
        formulas = [t.goal.claim for t in self.prover.facts if t.goal.claim.is_random]
        formulas += [rule.pattern for rule in self.prover.universals if rule.pattern.op != "fact"]
        return any(leaf in formula.free for formula in formulas)

    def _stated(self, term: Term, given: Term) -> list[Theorem]:
        """The written means, at values that may make them speak of the term."""
        facts, universals = self.stated
        found = [theorem for theorem in facts if theorem.goal.claim.op == "fact"]
        targets = list(opaque_parts(term))
        for rule in universals:
            if rule.pattern.op != "fact" or rule.pattern.args[0].free.isdisjoint(term.free):
                continue
            guide = replace(rule, pattern=rule.pattern.args[0])
            for values in guide.bindings(targets, self.prover.nearby([term, *self.open])):
                instance = self.prover.instance(rule, values)
                found += [instance] if instance and instance.goal.claim.op == "fact" else []
        names = {leaf for leaf in term.free if leaf.is_random}
        claims = {theorem.goal.claim: theorem for theorem in found}
        return [
            theorem
            for claim, theorem in claims.items()
            if claim.args[2] in (given, ZERO) and not names.isdisjoint(claim.args[0].free)
        ]

    def _consequences(self, theorem: Theorem) -> list[Theorem]:
        """The theorem, and the moments that it gives of the parts of its term, highest first."""
        claim = theorem.goal.claim
        if claim not in self._peeled:
            whole, growth, given = parts_of_moment(claim)
            if whole.op == "pow" and (power := literal(whole.args[1])) and power > 0:
                root = moment(whole.args[0], growth / power, given)
                found = [self.by(moments.moment_of_root, root, whole.args[1], known=[theorem])]
            else:
                found = [
                    self._knowing(theorem)._between(part, given, low, high, growth)
                    for part, low, high in (_peeled(whole) if self.may_peel else ())
                    if part.is_random
                ]
            inner = [each for t in filter(None, found) for each in self._consequences(t)]
            self._peeled[claim] = [*inner, theorem]
        return self._peeled[claim]

    def _knowing(self, theorem: Theorem) -> _Search:
        """A search that has this theorem, and takes no further mean apart."""
        search = _Search(self.prover, self.written, self)
        term, _, given = parts_of_moment(theorem.goal.claim)
        search.may_peel, search.open = False, []
        search._found[term, given] = [theorem]
        search.open.append(term)
        return search

    def _from_known(self, term: Term, given: Term, theorem: Theorem) -> Theorem | None:
        """The term as a known one times a factor, or as a multiple of it and a shorter rest."""
        known, growth, _ = parts_of_moment(theorem.goal.claim)
        theorem = self._given(theorem, given)
        if known is term:
            return theorem
        normaliser = Normaliser(self.prover.oracle)
        ours, theirs = normaliser.value(term), normaliser.value(known)
        shared = next((m for m in theirs if m in ours and m), None)
        if shared is not None:
            factor = poly.constant(ours[shared] / theirs[shared])
        elif len(ours) == len(theirs) == 1:
            [(first, c)], [(second, d)] = ours.items(), theirs.items()
            powers = [*first, *((atom, -power) for atom, power in second)]
            factor = poly.scaled(poly.monic(powers), c / d)
            there = dict(first)
            needed = [(a, power) for a, power in second if a.is_random or a.op != "exp"]
            if any(there.get(atom, 0) / Fraction(power) < 1 for atom, power in needed):
                return None
        else:
            return None
        rest = poly.minus(ours, poly.times(factor, theirs))
        if len(rest) >= len(ours):
            return None
        parts = [
            self.best(poly.render(part), given, growth * k) for k, part in enumerate((factor, rest))
        ]
        if parts[0] is None or parts[1] is None:
            return None
        product = node("mul", poly.render(factor), known)
        equal = node("add", product, poly.render(rest))
        growths = [_growth(parts[0]), growth]
        claim = moment(product, sum(growths), given)
        leading = self.by(moments.moment_from_operands, claim, growths, known=[theorem])
        growths = [sum(growths, Fraction(0)), _growth(parts[1])]
        claim = moment(equal, max(growths), given)
        whole = leading and self.by(moments.moment_from_operands, claim, growths, known=[leading])
        claim = moment(term, max(growths), given)
        return whole and self.by(moments.moment_between, claim, equal, equal, known=[whole])

    def _copies(self, term: Term) -> Iterator[Theorem]:
        """Moments of other random values of the same shape, if anything is said of laws."""
        patterns = [t.goal.claim for t in self.prover.facts]
        patterns += [rule.pattern for rule in self.prover.universals]
        if term.op in ("add", "neg") or all(p.value != "same_law" for p in patterns):
            return
        for theorem in self.stated[0]:
            claim = theorem.goal.claim
            if claim.op == "fact" and claim.args[2] is ZERO:
                yield from self._consequences(theorem)

    def _from_a_copy(self, term: Term, given: Term, theorem: Theorem) -> Theorem | None:
        copy, growth, _ = parts_of_moment(theorem.goal.claim)
        if copy is term or (copy.op != term.op and (copy.size > 3 or term.size > 3)):
            return None
        return self.by(moments.moment_of_copy, moment(term, growth, given), copy, known=[theorem])


def _peeled(whole: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each operand of a term, with bounds on it that the whole term may give."""
    for k, part in enumerate(whole.args if not whole.bound else ()):
        others = [*whole.args[:k], *whole.args[k + 1 :]]
        is_alone = not any(other.is_random for other in others)
        if whole.op in ("neg", "abs"):
            yield part, -node("abs", whole), node("abs", whole)
        elif whole.op == "add" and not is_alone and part.op in ("pow", "abs", "exp"):
            yield part, ZERO, whole
        elif whole.op == "add":
            rest = node("add", whole, -add_all(others))
            yield part, rest, rest
        elif whole.op == "mul" and is_alone:
            yield part, whole / mul_all(others), whole / mul_all(others)
        elif whole.op == "div" and is_alone and k == 0:
            yield part, node("mul", whole, others[0]), node("mul", whole, others[0])
