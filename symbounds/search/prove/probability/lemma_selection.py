"""Pick the lemmas that bear on a claim, without looking under any binder."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations

from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.linear.shapes import is_linear
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.probability.polynomial import render
from symbounds.kernel.sorts import REAL, fits
from symbounds.kernel.terms import RELATIONS, Term, all_of, conjuncts, free_in, node
from symbounds.search.prove.linear import lemma
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import Force, from_lemmas
from symbounds.search.prove.probability.knowledge import Universal, sort_out
from symbounds.search.prove.probability.prover import ROUTINE, Effort, Prover
from symbounds.search.prove.probability.shapes import (
    applied_leaves,
    opaque_parts,
    parts_of,
    tests_in,
)

_MOST_LEMMAS = 60


def atoms_of(prover: Prover, formula: Term) -> frozenset[Term]:
    """The unknowns that the formula has once it is rewritten in real variables."""
    if formula not in prover.atoms:
        forms = [prover.normal(part) for part in opaque_parts(formula)]
        prover.atoms[formula] = frozenset(parts_of(forms))
    return prover.atoms[formula]


class Selection:
    """A growing set of lemmas around a claim."""

    def __init__(self, prover: Prover, claim: Term, given: Sequence[Theorem]) -> None:
        self.prover, self.claim = prover, claim
        self.lemmas: dict[Term, Theorem] = {}
        self.atoms: set[Term] = set()
        self.parts: dict[Term, None] = {}  # the atoms, and the written forms that they come from
        # What could be had, with the work of getting it put off until it is wanted.
        self.offers: dict[Term, Callable[[], Theorem | None]] = {}
        self.universals = list(prover.universals)
        self._unfolded: set[Term] = set()
        self._tried: set[tuple[int, Force]] = set()
        self._gathered = (0, 0)
        self._note(claim)
        self.add(given)
        for theorem in prover.facts:
            self.offers[theorem.goal.claim] = partial(_itself, theorem)
        pinned = [t.goal.claim for t in prover.pinned]
        self._take(pinned, touching=True)

    def _note(self, formula: Term) -> None:
        atoms = atoms_of(self.prover, formula)
        self.atoms |= atoms
        self.parts.update(dict.fromkeys([*opaque_parts(formula), *sorted(atoms, key=hash)]))

    def add(self, theorems: Iterable[Theorem | None]) -> None:
        facts, universals = sort_out(t for t in theorems if t)
        self.universals += universals
        for theorem in facts:
            claim = theorem.goal.claim
            if claim.op != "forall" or self.atoms & atoms_of(self.prover, claim):
                self.insist(theorem)

    def insist(self, theorem: Theorem) -> None:
        formula = theorem.goal.claim
        if formula not in self.lemmas and len(self.lemmas) < _MOST_LEMMAS:
            self.lemmas[formula] = theorem
            self._note(formula)

    def _take(self, formulas: Iterable[Term], touching: bool) -> None:
        """Add the offers that speak only of the present atoms or, if ``touching``, of any."""
        has_formulas = self._has_formulas()
        present = self.claim.free.union(*(atom.free for atom in self.atoms))
        chosen = []
        for formula in formulas:
            if formula not in self.offers or formula.is_real:
                continue
            if formula.is_formula and opaque_parts(formula) == (formula,) and not has_formulas:
                continue
            if self.claim.free and formula.free.isdisjoint(present):
                continue
            if self._touches(formula) if touching else self._covers(formula):
                chosen.append(formula)
        for formula in chosen:
            theorem = self.offers.pop(formula, lambda: None)()
            for part in conjuncts(theorem.goal.claim) if theorem else ():
                self.insist(forward.restated(theorem, part))  # type: ignore[arg-type]

    def _has_formulas(self) -> bool:
        return any(part.is_formula for part in self.atoms)

    def _atoms_by_part(self, parts: Iterable[Term]) -> Iterator[frozenset[Term]]:
        """Normal forms are dear, and one part often settles a question: the cheapest come first."""
        known = self.prover.atoms
        for part in sorted(parts, key=lambda p: 0 if p in known else p.size):
            yield atoms_of(self.prover, part)

    def _kin(self, part: Term) -> list[Term]:
        """The atoms that its normal form may have, since that brings in no new name."""
        return [atom for atom in self.atoms if atom.free <= part.free]

    def _covers(self, formula: Term) -> bool:
        parts = opaque_parts(formula)
        if not all(applied_leaves(part) <= free_in(self._kin(part)) for part in parts):
            return False
        return all(atoms <= self.atoms for atoms in self._atoms_by_part(parts))

    def _touches(self, formula: Term) -> bool:
        if self.claim.is_real and not self.atoms:
            is_near = not self.claim.free or not formula.free.isdisjoint(self.claim.free)
        else:
            parts = filter(self._kin, opaque_parts(formula))
            is_near = any(not atoms.isdisjoint(self.atoms) for atoms in self._atoms_by_part(parts))
        return is_near or self._covers(formula)

    def gather(self, touching: bool) -> None:
        """Offer the instances and definitions that the present parts call for, and take some."""
        for _ in range(2):
            self._unfold()
        if self._gathered != (len(self.parts), len(self.universals)):
            self._gathered = (len(self.parts), len(self.universals))
            self._offer_instances()
        self._take(list(self.offers), touching)

    def _offer_instances(self) -> None:
        prover, parts = self.prover, list(self.parts)
        nearby = prover.nearby([self.claim, *(t.goal.claim for t in prover.pinned)])
        nearby += [part for part in parts_of(self.lemmas) if part.op == "argmax"]
        present = self.claim.free.union(*(part.free for part in parts))
        for rule in self.universals:
            if self._may_help(rule, present):
                for values in rule.bindings(parts, nearby):
                    formula = substitute(rule.pattern, values, write_out=False)
                    offer = partial(
                        _first, prover.instance, (rule, values), self.offers.get(formula)
                    )
                    self.offers[formula] = offer
        conditions = dict.fromkeys(p.args[1] for p in parts if p.op == "expect" and p.args[1:])
        for frozen in parts_of([*self.offers, *parts], "let") if conditions else ():
            for given in conditions:
                law = prover.law("freeze", frozen, given, effort=ROUTINE)
                if law and law.goal.claim not in self.lemmas:
                    self.offers[law.goal.claim] = partial(_itself, law)

    def _may_help(self, rule: Universal, present: frozenset[Term]) -> bool:
        pattern = rule.pattern
        if pattern.op == "fact" and pattern.value != "integer":
            return False
        if pattern.op == "forall" and not self._has_formulas():
            return False
        return not self.claim.free or not rule.heads or not rule.heads.isdisjoint(present)

    def _unfold(self) -> None:
        """Say what norms, suprema and quantified conditions mean."""
        prover = self.prover
        for part in [p for p in self.parts if p not in self._unfolded and is_linear(p)]:
            if plain_signs := lemma.signs(prover, part):
                self._unfolded.add(part)
                self.add(lemma.proved(plain_signs))
        for part in [p for p in self.parts if p.op in ("sup", "argmax", "forall") and p.args[2:]]:
            whole = part if part.op == "forall" else node("sup", *part.args)
            key = prover.normal(whole)
            if key in self._unfolded:
                continue
            self._unfolded.add(key)
            if part.op == "forall":
                self.add([prover.detach(prover.law("exception", part), ROUTINE)])
                self.universals += sort_out([forward.discharged(part, forward.supposed(part))])[1]
                continue
            bounds = prover.detach(prover.law("sup_bounds", whole), ROUTINE)
            if bounds is not None:
                inside, attained, *rest = [
                    forward.restated(bounds, p) for p in bounds.goal.claim.args
                ]
                self.add([inside, *rest])
                _remember_parts(prover, inside)
                if part.op == "sup" or key in self.atoms:
                    self.add([attained])
                else:
                    self.offers[attained.goal.claim] = partial(_itself, attained)

    def link_applications(self) -> None:
        """Equal arguments give equal values."""
        atoms = [a for a in self.parts if a in self.atoms and a.op in ("call", "index")]
        pairs = [(a, b) for a, b in combinations(atoms, 2) if a.args[0] is b.args[0]]
        for first, second in pairs[:10]:
            theorem = self.prover.law("congruence", first, second)
            if theorem:
                self.lemmas.setdefault(theorem.goal.claim, theorem)

    def _is_hopeless(self) -> bool:
        """Whether the claim is linear in an unknown of which nothing is known."""
        if self.claim.op not in RELATIONS or any(t.goal.local for t in self.lemmas.values()):
            return False
        if not all(fits(side.sort, REAL) for side in self.claim.args):
            return False
        gap = Normaliser(self.prover.oracle).value(self.claim.args[0] - self.claim.args[1])
        spoken = set().union(*(atoms_of(self.prover, formula) for formula in self.lemmas))
        for monomial in gap:
            unknown = [(f, power) for f, power in monomial if not f.is_real]
            if len(unknown) == 1 and unknown[0][1] == 1 and unknown[0][0] in self.atoms - spoken:
                rest = render({m: c for m, c in gap.items() if m != monomial})
                if unknown[0][0] not in opaque_parts(rest):
                    return True
        return False

    def attempt(self, force: Force = Force.DIRECT) -> Theorem | None:
        if (len(self.lemmas), force) in self._tried or self._is_hopeless():
            return None
        self._tried.add((len(self.lemmas), force))
        return from_lemmas(self.prover, self.claim, list(self.lemmas.values()), force)

    def rounds(self, count: int, hints_first: bool = True) -> Iterator[None]:
        """Grow in stages, pausing after each."""
        if self.lemmas and hints_first:  # the hints alone are often enough
            yield
        self.gather(touching=False)
        yield
        for _ in range(count):
            self.gather(touching=True)
            self.gather(touching=False)
            yield

    def signs(self) -> None:
        """Add the signs of the sums and expectations, where they are plain."""
        parts = {
            self.prover.normal(p): p for p in reversed(self.parts) if p.op in ("expect", "sum")
        }
        self.add([sign_of(self.prover, part) for part in list(parts.values())[-8:]])


def _remember_parts(prover: Prover, theorem: Theorem) -> None:
    for known in (theorem, *sort_out([theorem])[0]):
        prover.remember(known)


def of_an_argmax(prover: Prover, claim: Term) -> Theorem | None:
    """That it is an integer: each instance at one asks this, and next that it lies in its range."""
    if claim.value != "integer" or claim.args[0].op != "argmax":
        return None
    bounds = prover.detach(prover.law("sup_bounds", node("sup", *claim.args[0].args)), ROUTINE)
    if bounds is None:
        return None
    _remember_parts(prover, forward.restated(bounds, bounds.goal.claim.args[0]))
    return forward.restated(bounds, claim)


def _itself(theorem: Theorem) -> Theorem:
    return theorem


def _first(
    make: Callable[..., Theorem | None],
    arguments: tuple[object, ...],
    earlier: Callable[[], Theorem | None] | None,
) -> Theorem | None:
    """Two rules may offer one formula, under different premises."""
    found = earlier() if earlier else None
    if found and found.goal.claim.op not in ("implies", "and"):
        return found
    new = make(*arguments)
    if found and new and new.goal.claim.op == "implies":
        return forward.joined(all_of([found.goal.claim, new.goal.claim]), [found, new])
    return new or found


def sign_of(prover: Prover, part: Term) -> Theorem | None:
    if part not in prover.signs:
        prover.signs[part] = None
        prover.signs[part] = _sign_of(prover, part)
    return prover.signs[part]


def _sign_of(prover: Prover, part: Term) -> Theorem | None:
    name = "mean_sign" if part.op == "expect" else "sum_sign"
    inner = Effort(1, level=9) if parts_of(part.args[:1], "expect", "sum") else ROUTINE

    def signed(sign: str, mean: Term, effort: Effort) -> Theorem | None:
        return prover.detach(prover.law(name, node(sign, mean, 0), effort=effort), effort)

    weak = signed("ge", part, ROUTINE) or (signed("ge", part, inner) if inner != ROUTINE else None)
    if weak and part.op == "expect" and part.args[0].op == "indicator":
        top = signed("ge", expect(1 - part.args[0], *part.args[1:]), ROUTINE)
        return top and forward.joined(all_of([weak.goal.claim, top.goal.claim]), [weak, top])
    return weak and (signed("gt", part, ROUTINE) or weak)


def _is_about_one_event(claim: Term) -> bool:
    tests = tests_in(claim)
    return len(tests) == 1 and parts_of([claim]) == parts_of(tests)


def settle(prover: Prover, claim: Term, given: Sequence[Theorem] = ()) -> Theorem | None:
    """The claim from the given lemmas and what is known, by plain arithmetic."""
    if given:
        if theorem := from_lemmas(prover, claim, given):
            return theorem
    elif claim.is_real:
        return from_lemmas(prover, claim, [], Force.DIRECT)
    elif _is_about_one_event(claim) and (theorem := from_lemmas(prover, claim, [], Force.DIRECT)):
        return theorem
    selection = Selection(prover, claim, given)
    return next(filter(None, (selection.attempt() for _ in selection.rounds(1))), None)


def settle_harder(
    prover: Prover, claim: Term, effort: Effort, given: Sequence[Theorem] = ()
) -> Theorem | None:
    """As ``settle``, with more lemmas and a stronger search for real variables."""
    force = Force.THOROUGH if effort.thorough else Force.QUICK
    if claim.is_real and (theorem := from_lemmas(prover, claim, given, force)):
        return theorem
    selection = Selection(prover, claim, given)
    for stage, _ in enumerate(selection.rounds(1 if effort.thorough else 2, False)):
        # Without the signs a claim is often false, and a thorough search would not learn that.
        if theorem := selection.attempt((Force.QUICK, force, Force.DIRECT)[min(stage, 2)]):
            return theorem
        if stage == 0 or not effort.thorough:
            selection.signs()
            if theorem := selection.attempt(force if stage == 0 else Force.DIRECT):
                return theorem
    selection.link_applications()
    return selection.attempt()
