"""Pick the lemmas that bear on a claim, and hand the rest to the search for real variables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from symbounds.kernel.chance.meaning import expect, plain
from symbounds.kernel.chance.normal import Normaliser
from symbounds.kernel.chance.pointwise import Abstraction, pointwise
from symbounds.kernel.chance.polynomial import render
from symbounds.kernel.core import Theorem
from symbounds.prove.chance import forward
from symbounds.prove.chance.knowledge import Universal, sort_out
from symbounds.prove.chance.prover import ROUTINE, Effort, Prover, answers_of
from symbounds.prove.chance.shapes import opaque_parts, parts_of
from symbounds.prove.real import prove_real
from symbounds.terms.tree import RELATIONS, Term, conjuncts, node

_MOST_LEMMAS = 60


def from_lemmas(
    prover: Prover, claim: Term, lemmas: Sequence[Theorem], thorough: bool = False
) -> Theorem | None:
    """The claim by algebra from the lemmas and the facts about real variables."""
    pool = {t.goal.claim: t for t in [*lemmas, *(t for t in prover.facts if t.goal.claim.is_real)]}
    probe = Abstraction(claim, list(pool), prover.oracle, {})
    budget = prover.run.budget
    real = prove_real(probe.goal, budget.share(0.4, 20) if thorough else budget, quick=not thorough)
    budget.check()
    if real is None:
        return None
    used = set(real.goal.facts)
    kept = [
        theorem
        for theorem, form in zip(pool.values(), probe.lemmas, strict=True)
        if not used.isdisjoint(conjuncts(form)) or plain(theorem.goal.claim) in probe.decisive
    ]
    oracle = answers_of(probe.normaliser)
    for chosen in (kept, list(pool.values())):  # an If's definition may come from an unused lemma
        claims = [theorem.goal.claim for theorem in chosen]
        final = Abstraction(claim, claims, oracle, probe.variables)
        if used <= set(final.goal.facts):
            break
    premises = [*chosen, *prover.side_theorems(final.normaliser)]
    return forward.infer(pointwise, claim, premises, claims, oracle, probe.variables, last=real)


def atoms_of(prover: Prover, formula: Term) -> frozenset[Term]:
    """The unknowns that the formula has once it is rewritten in real variables."""
    normaliser = Normaliser(prover.oracle)
    return frozenset(parts_of(normaliser.normal(part) for part in opaque_parts(formula)))


class Selection:
    """A growing set of lemmas around a claim."""

    def __init__(self, prover: Prover, claim: Term, given: Sequence[Theorem]) -> None:
        self.prover, self.claim = prover, claim
        self.lemmas: dict[Term, Theorem] = {}
        self.atoms = set(atoms_of(prover, claim))
        self.parts = dict.fromkeys([*opaque_parts(claim), *sorted(self.atoms, key=str)])
        self.offers: dict[Term, Theorem] = {}
        self.universals = list(prover.universals)
        self._unfolded: set[Term] = set()
        self._tried: set[tuple[int, bool]] = set()
        self.add(given)
        self.offer(t for t in prover.facts if not t.goal.claim.is_real)
        self.take(prover.pinned, touching=True)

    def add(self, theorems: Iterable[Theorem | None]) -> None:
        facts, universals = sort_out(t for t in theorems if t)
        self.universals += universals
        for theorem in facts:
            if theorem.goal.claim.op != "forall" or self.atoms & atoms_of(
                self.prover, theorem.goal.claim
            ):
                self.insist(theorem)

    def insist(self, theorem: Theorem) -> None:
        formula = theorem.goal.claim
        if formula not in self.lemmas and len(self.lemmas) < _MOST_LEMMAS:
            self.lemmas[formula] = theorem
            atoms = atoms_of(self.prover, formula)
            self.atoms |= atoms
            self.parts.update(dict.fromkeys([*opaque_parts(formula), *sorted(atoms, key=str)]))

    def offer(self, theorems: Iterable[Theorem | None]) -> None:
        for theorem in filter(None, theorems):
            claim = theorem.goal.claim
            for part in conjuncts(claim):
                if part not in self.offers:
                    self.offers[part] = forward.restated(theorem, part)

    def take(self, theorems: Iterable[Theorem], touching: bool) -> None:
        """Add those that speak only of the present atoms or, if ``touching``, of any of them."""
        chosen = []
        for theorem in theorems:
            formula = theorem.goal.claim
            if formula.is_real or formula in self.lemmas:
                continue
            if (
                formula.op in ("forall", "fact")
                and formula.value != "integer"
                and not self._has_formulas()
            ):
                continue
            atoms = atoms_of(self.prover, formula)
            if atoms <= self.atoms or (touching and self._touches(formula, atoms)):
                chosen.append(theorem)
        for theorem in chosen:
            self.insist(theorem)

    def _has_formulas(self) -> bool:
        return any(part.is_formula for part in self.atoms)

    def _touches(self, formula: Term, atoms: frozenset[Term]) -> bool:
        if not self.claim.is_real:
            return not atoms.isdisjoint(self.atoms)
        return not self.claim.free or not formula.free.isdisjoint(self.claim.free)

    def gather(self, touching: bool) -> None:
        """Offer the instances and definitions that the present parts call for, and take some."""
        for _ in range(2):
            self._unfold()
        prover, parts = self.prover, list(self.parts)
        nearby = prover.nearby([self.claim, *(t.goal.claim for t in prover.pinned)])
        chosen = [part for part in parts_of(self.lemmas) if part.op == "argmax"]
        conditions = list(
            dict.fromkeys(p.args[1] for p in parts if p.op == "expect" and p.args[1:])
        )
        for rule in self.universals:
            if self._may_help(rule, parts):
                for values in rule.bindings(parts, [*nearby, *chosen]):
                    self.offer([prover.instance(rule, values)])
        for frozen in parts_of(self.offers, "let") + [p for p in parts if p.op == "let"]:
            self.offer(prover.law("freeze", frozen, given, effort=ROUTINE) for given in conditions)
        self.take(list(self.offers.values()), touching)

    def _may_help(self, rule: Universal, parts: Sequence[Term]) -> bool:
        pattern = rule.pattern
        if pattern.op == "fact" and pattern.value != "integer":
            return False
        needed = pattern.free - set(rule.variables)
        present = self.claim.free.union(*(part.free for part in parts))
        heads = {p.args[0] for p in pattern.walk() if p.op in ("call", "index")} & needed
        heads |= {leaf for leaf in needed if leaf.op == "random"}
        return not self.claim.free or not heads or not heads.isdisjoint(present)

    def _unfold(self) -> None:
        """Say what suprema and quantified conditions mean."""
        prover = self.prover
        for part in [p for p in self.parts if p not in self._unfolded and len(p.args) == 4]:
            self._unfolded.add(part)
            if part.op not in ("sup", "argmax", "forall") or prover.normal(
                part
            ) in self._unfolded - {part}:
                continue
            self._unfolded.add(prover.normal(part))
            if part.op == "forall":
                self.add([prover.detach(prover.law("exception", part), ROUTINE)])
                reflexive = forward.discharged(part, forward.supposed(part))
                self.universals += sort_out([reflexive])[1]
            else:
                self.add(
                    [prover.detach(prover.law("sup_bounds", node("sup", *part.args)), ROUTINE)]
                )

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
        gap = Normaliser(self.prover.oracle).value(self.claim.args[0] - self.claim.args[1])
        spoken = set().union(*(atoms_of(self.prover, formula) for formula in self.lemmas))
        for monomial in gap:
            (factor, power), *others = [*monomial] or [(self.claim, 0)]
            if (
                not others
                and power == 1
                and opaque_parts(factor) == (factor,)
                and factor not in spoken
            ):
                rest = render({m: c for m, c in gap.items() if m != monomial})
                if factor not in opaque_parts(rest):
                    return True
        return False

    def attempt(self, thorough: bool = False) -> Theorem | None:
        if (len(self.lemmas), thorough) in self._tried:
            return None
        self._tried.add((len(self.lemmas), thorough))
        if self._is_hopeless():
            return None
        return from_lemmas(self.prover, self.claim, list(self.lemmas.values()), thorough)

    def rounds(self, effort: Effort) -> Iterator[None]:
        """Grow in stages, pausing after each."""
        self.gather(touching=False)
        yield
        for _ in range(1 if effort == ROUTINE else 2):
            self.gather(touching=True)
            self.gather(touching=False)
            yield
        if effort != ROUTINE:
            self.link_applications()
            yield

    def signs(self) -> None:
        """Add the signs of the sums and expectations, where they are plain."""
        for part in [p for p in self.parts if p.op in ("expect", "sum")]:
            self.add([sign_of(self.prover, part)])


def sign_of(prover: Prover, part: Term) -> Theorem | None:
    name = "mean_sign" if part.op == "expect" else "sum_sign"
    inner = Effort(1) if parts_of(part.args[:1], "expect", "sum") else ROUTINE

    def signed(sign: str, mean: Term) -> Theorem | None:
        return prover.detach(prover.law(name, node(sign, mean, 0), effort=inner), inner)

    weak = signed("ge", part)
    if weak and part.op == "expect" and part.args[0].op == "indicator":
        top = signed("ge", expect(1 - part.args[0], *part.args[1:]))
        return top and forward.joined(node("and", weak.goal.claim, top.goal.claim), [weak, top])
    return weak and (signed("gt", part) or weak)


def settle(
    prover: Prover, claim: Term, effort: Effort, given: Sequence[Theorem] = ()
) -> Theorem | None:
    """The claim from the given lemmas and what is known, without looking under any binder."""
    if given or claim.is_real:
        theorem = from_lemmas(prover, claim, given)
        if theorem or (claim.is_real and effort == ROUTINE):
            return theorem
    selection = Selection(prover, claim, given)
    for _ in selection.rounds(effort):
        if theorem := selection.attempt():
            return theorem
    if effort == ROUTINE:
        return None
    selection.signs()
    return selection.attempt()


def settle_thoroughly(prover: Prover, claim: Term, given: Sequence[Theorem] = ()) -> Theorem | None:
    """As ``settle``, with the whole search for real variables, on few lemmas and then on more."""
    selection = Selection(prover, claim, given)
    selection.gather(touching=False)
    selection.signs()
    if theorem := selection.attempt(thorough=True):
        return theorem
    selection.gather(touching=True)
    selection.gather(touching=False)
    return selection.attempt(thorough=True)
