"""What is known at each outcome, or given some information, holds on average."""

from collections.abc import Iterator
from itertools import combinations

from symbounds.kernel.chance.meaning import expect
from symbounds.kernel.core import Theorem
from symbounds.prove.chance.algebra import Force, from_lemmas
from symbounds.prove.chance.ground import Selection, atoms_of, settle_harder
from symbounds.prove.chance.prover import ROUTINE, Effort, Prover
from symbounds.prove.chance.shapes import as_sign, parts_of
from symbounds.terms.tree import RELATIONS, ZERO, Term, node


def by_averaging_facts(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """What holds at each outcome holds on average, as does the product of two such gaps."""
    means = [mean for mean in parts_of([prover.normal(claim)], "expect") if len(mean.args) == 1]
    if not means:
        return None
    inside = Selection(prover.sure, node("eq", node("add", *(m.args[0] for m in means)), 0), [])
    inside.gather(touching=False)
    relations = [f for f in inside.lemmas if f.op in ("le", "lt", "ge", "gt") and f.is_random]
    gaps = [as_sign(relation)[1] for relation in relations]
    guesses = parts_of([mean.args[0] for mean in means], "expect")
    gaps = [(g.args[0] - g) ** 2 for g in guesses if g.is_random] + gaps
    gaps += [a * b for a, b in combinations(gaps[:4], 2)]
    gaps += [(m.args[0] - m) ** 2 for m in means if m.args[0].op in ("random", "index", "call")]
    lemmas = [
        prover.law("mean_sign", node("ge", expect(gap), ZERO), effort=ROUTINE) for gap in gaps[:14]
    ]
    lemmas += [
        prover.law("mean_sign", node("gt", expect(as_sign(r)[1]), ZERO), effort=ROUTINE)
        for r in relations
        if r.op in ("lt", "gt")
    ]
    found = [*filter(None, lemmas), *_unconditioned(prover, claim)]
    if not found:
        return None
    return settle_harder(prover, claim, effort, found) or (
        from_lemmas(prover, claim, found, Force.THOROUGH) if effort.thorough else None
    )


def _unconditioned(prover: Prover, claim: Term) -> Iterator[Theorem]:
    """The means of what is known about conditional expectations."""
    selection = Selection(prover.sure, claim, [])
    selection.gather(touching=False)
    for formula in list(selection.offers):
        if formula.op in RELATIONS and any(
            part.is_random for part in parts_of([formula], "expect")
        ):
            sign, gap = as_sign(formula)
            relation = node(sign, expect(gap), 0)
            if atoms_of(prover, relation) & selection.atoms:
                yield from filter(None, [prover.law("mean_sign", relation, effort=ROUTINE)])
