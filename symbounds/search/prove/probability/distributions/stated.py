"""The named laws that the facts give a term, up to a factor and a shift."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from symbounds.kernel.core import Theorem
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.meaning import meaning, plain
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.terms import ONE, ZERO, Term, add_all
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.facts import stated
from symbounds.search.prove.probability.prover import Prover
from symbounds.search.prove.probability.shapes import opaque_parts


class Multiple(NamedTuple):
    """The term is ``factor`` times the value that the law is of, plus ``shift``."""

    law: Theorem
    factor: Term
    shift: Term

    def at(self, rate: Term, part: int) -> Theorem:
        """The first or second half of the law's definition, for exp(rate*term)."""
        both = forward.restated(self.law, plain(meaning(self.law.goal.claim)))
        each = forward.restated(both, both.goal.claim.args[part])
        return forward.specialised(each, rate if self.factor is ONE else rate * self.factor)


def combination(prover: Prover, term: Term) -> tuple[dict[Term, Term], Term]:
    """The coefficient of each random part of its normal form, and what is not random."""
    found: dict[Term, list[poly.Polynomial]] = defaultdict(list)
    for monomial, c in Normaliser(prover.oracle).value(term).items():
        varying = frozenset(item for item in monomial if item[0].is_random)
        found[poly.render(poly.monic(varying))].append({monomial - varying: c})
    parts = {part: poly.render(poly.total(found[part])) for part in sorted(found, key=poly.order)}
    return parts, parts.pop(ONE, ZERO)


def combined(parts: dict[Term, Term]) -> Term:
    return add_all(part if c is ONE else c * part for part, c in parts.items())


def is_light_tailed(prover: Prover, term: Term) -> bool:
    """Whether it reads a name of which a normal or sub-Gaussian law is stated."""
    laws = (law for law in prover.laws if law.value != "bernoulli")
    return any(leaf.is_random for law in laws for leaf in law.free & term.free)


def laws_of(prover: Prover, term: Term, *names: str) -> Iterator[Multiple]:
    targets = [term, *opaque_parts(term)]
    known = [theorem for name in names for theorem in stated(prover, name, *targets)]
    parts, rest = combination(prover, term) if known else ({}, ZERO)
    for law in {theorem.goal.claim: theorem for theorem in known}.values():
        own, shift = combination(prover, law.goal.claim.args[0])
        if parts and own.keys() == parts.keys():
            factors = {prover.normal(parts[part] / own[part]) for part in parts}
            if len(factors) == 1:
                [factor] = factors
                yield Multiple(law, factor, prover.normal(rest - factor * shift))
