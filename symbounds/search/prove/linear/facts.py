"""What is known that bears on a claim about vectors."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, product

from symbounds.kernel.binding import body_at, function_of_call
from symbounds.kernel.core import Theorem
from symbounds.kernel.linear.shapes import is_curvature, is_linear
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.sorts import LINEAR, can_stand_for
from symbounds.kernel.terms import (
    RELATIONS,
    ZERO,
    ZEROS,
    Term,
    add_all,
    all_of,
    conjuncts,
    free_in,
    literal,
    node,
)
from symbounds.search.prove.linear.equations import Equations, is_equation
from symbounds.search.prove.linear.lemma import Lemma, by_law, known, proved
from symbounds.search.prove.probability.compare import equal_parts
from symbounds.search.prove.probability.knowledge import Universal
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, SIDE, Prover
from symbounds.search.prove.probability.shapes import parts_of
from symbounds.search.prove.real.samples import subterms

_ROUNDS, _MOST_INSTANCES = 3, 12


def free_parts(*terms: Term) -> list[Term]:
    """Each subterm in which no variable is bound from outside."""
    names = free_in(terms)
    return [part for part in subterms(*terms) if part.free <= names]


def rank_one_updates(matrix: Term) -> Iterator[tuple[Term, ...]]:
    """A, u and v, for A + outer(u, v)."""
    for k, part in enumerate(matrix.args if matrix.op == "add" else ()):
        if part.op == "outer":
            yield add_all([*matrix.args[:k], *matrix.args[k + 1 :]]), *part.args


def _is_over_points(rule: Universal) -> bool:
    return bool(rule.variables) and not rule.indices.issuperset(rule.variables)


class Facts:
    """Sorted into equations between vectors, curvatures of functions, and other relations."""

    def __init__(self, prover: Prover, claim: Term, for_products: bool = True) -> None:
        self.prover, self.claim = prover, claim
        self.equations = Equations(prover.sure, for_products)
        self.curvatures: list[Term] = []
        self.relations: list[Lemma] = []
        self._seen: set[Term] = set()
        self._subjects = [claim]
        for _ in range(_ROUNDS):
            count = len(self._subjects)
            for theorem in [*self._stated(), *self._instances()]:
                for lemma in known(theorem).parts():
                    self._note(lemma, is_sure=not theorem.goal.local)
            if count == len(self._subjects):
                break
        self._note_minimisers()
        self._note_inverses()
        self.rewrite_sums([claim])

    def _stated(self) -> list[Theorem]:
        names = all_of(self._subjects).free
        theorems = [t for t in self.prover.facts if not t.goal.claim.is_real]
        return [t for t in theorems if not names.isdisjoint(t.goal.claim.free)]

    def _instances(self) -> Iterator[Theorem]:
        prover = self.prover
        targets = [part for part in free_parts(*self._subjects) if part.op == "index"]
        names = all_of(self._subjects).free
        for rule in prover.universals:
            if not _is_over_points(rule) and not rule.pattern.free.isdisjoint(names):
                for values in rule.bindings(targets, prover.nearby([self.claim])):
                    if self._is_near(rule, values) and (theorem := prover.instance(rule, values)):
                        yield theorem

    def _is_near(self, rule: Universal, values: dict[Term, Term]) -> bool:
        """A recursion is followed only between the subscripts that the claim has."""
        places = [p.args[1] for p in free_parts(self.claim) if p.op == "index"]
        for value in values.values():
            shifts = {place: literal(self.prover.normal(value - place)) for place in places}
            close = {shift: place for place, shift in shifts.items() if shift is not None}
            is_next = [place.op for place in close.values()] == ["add"]  # x[t + 1] alone
            if close and (max(close) < -is_next or min(close) > 1):
                return False
        return True

    def _note(self, lemma: Lemma, is_sure: bool) -> None:
        formula = lemma.formula
        if formula in self._seen:
            return
        if is_equation(formula):
            present = set(map(self.prover.normal, self._vectors()))
            left = formula.args[0]
            if not is_sure or (left.op == "index" and self.prover.normal(left) not in present):
                return
            self.equations.add(lemma)
        elif is_curvature(formula):
            self.curvatures.append(formula)
            for theorem in proved([lemma]):
                self.prover.sure.remember(theorem)
        elif formula.op in RELATIONS:
            self.relations.append(lemma)
        else:
            return
        self._seen.add(formula)
        self._subjects.append(formula)

    def _vectors(self) -> list[Term]:
        return [p for p in free_parts(*self._subjects) if p.op == "index" and p.sort in LINEAR]

    def rewrite_sums(self, formulas: Sequence[Term]) -> list[Lemma]:
        """Equations that hold at each index, put into the sums of these formulas."""
        prover, found = self.prover.sure, []
        if not any(is_equation(rule.pattern) for rule in prover.universals):
            return []
        for total in free_parts(*map(prover.normal, parts_of(formulas))):
            if total.op == "sum" and total not in self._seen and is_linear(total):
                self._seen.add(total)
                i = prover.fresh(total.args[1], total, self.claim)
                body, limits = body_at(total, i), total.args[2:]
                inside = prover.supposing(within(i, *limits))
                zero = ZEROS.get(body.sort, ZERO)
                new = Facts(inside, node("eq", body, zero)).equations.term(body)
                if new is not body:
                    pair = (total, node("sum", new, i, *limits))
                    lemma = Lemma(
                        node("eq", *pair), partial(equal_parts, prover, *pair, LEAF[False])
                    )
                    found.append(lemma)
        for lemma in found:
            if is_equation(lemma.formula):
                self.equations.add(lemma)
        self.relations += [lemma for lemma in found if not is_equation(lemma.formula)]
        return found

    def _note_minimisers(self) -> None:
        for rule in filter(_is_over_points, self.prover.universals):
            for part in rule.pattern.args if rule.pattern.op in ("le", "ge") else ():
                is_value = part.op == "call" and len(part.args) == 2
                if is_value and part.free.isdisjoint(rule.variables):
                    gradient = node("grad", *part.args)
                    theorem = self.prover.law("stationary_point", gradient, effort=ROUTINE)
                    if theorem:
                        self._note(known(theorem), is_sure=True)

    def _note_inverses(self) -> None:
        """The normal form cancels that of a product, but not that of a sum."""
        for part in free_parts(*self._subjects):
            if part.op == "inverse" and self.prover.normal(part.args[0]).op == "add":
                theorem = self._updated(part) or self.prover.law(
                    "inverse_undoes", part, effort=ROUTINE
                )
                for lemma in known(theorem).parts() if theorem else ():
                    self._note(lemma, is_sure=not (theorem and theorem.goal.local))

    def _updated(self, inverse: Term) -> Theorem | None:
        """The Sherman-Morrison formula, if the claim has the inverse before the update too."""
        for update in rank_one_updates(inverse.args[0]):
            if node("inverse", update[0]) in self.claim.walk():
                theorem = self.prover.law("rank_one_update", *update, effort=ROUTINE)
                formula = theorem and known(theorem).parts()[1].prove()
                return formula and self.prover.detach(formula, SIDE)
        return None

    def at(self, points: Sequence[Term], vectors: Sequence[Term]) -> Iterator[Lemma]:
        """What is said of all points or all vectors, at these."""
        for rule in filter(_is_over_points, self.prover.universals):
            calls = any(map(function_of_call, rule.pattern.walk()))
            options = [
                self.prover.nearby([self.claim])
                if leaf in rule.indices
                else [x for x in (points if calls else vectors) if can_stand_for(x.sort, leaf.sort)]
                for leaf in rule.variables
            ]
            for values in islice(product(*options), _MOST_INSTANCES):
                theorem = self.prover.instance(rule, dict(zip(rule.variables, values, strict=True)))
                if theorem and all(p.op in RELATIONS for p in conjuncts(theorem.goal.claim)):
                    yield from known(theorem).parts()

    def constants(self) -> list[Lemma]:
        """What the curvatures say of their own constants."""
        uppers = [f for f in self.curvatures if f.value in ("smooth", "lipschitz")]
        lowers = [f for f in self.curvatures if f.value == "strongly_convex"]
        found = [by_law(self.prover, "constant_sign", upper) for upper in uppers]
        found += [by_law(self.prover, "constant_order", *pair) for pair in product(lowers, uppers)]
        return [lemma for lemmas in found for lemma in lemmas]
