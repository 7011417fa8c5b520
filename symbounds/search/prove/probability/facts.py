"""Look up and restate named facts: what the searches for them share."""

from symbounds.kernel.binding import fresh
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.support import reads
from symbounds.kernel.terms import Term, var
from symbounds.search.prove.probability.prover import ROUTINE, Prover
from symbounds.search.prove.probability.shapes import ORDER, deep_match, match, parts_of

_MOST_MEANS = 4


def stated(prover: Prover, name: str, *targets: Term) -> list[Theorem]:
    """The known facts of this name, with instances that may speak of the targets."""
    found = [t for t in prover.facts if t.goal.claim.op == "fact" and t.goal.claim.value == name]
    names = {leaf for target in targets for leaf in target.free if leaf.op == "random"}
    for rule in prover.universals:
        if rule.pattern.op == "fact" and rule.pattern.value == name and rule.pattern.free & names:
            instances = [
                prover.instance(rule, v) for v in rule.bindings(targets, prover.nearby(targets))
            ]
            found += [t for t in instances if t and t.goal.claim.op == "fact"]
    return found


def about_means(prover: Prover) -> list[Theorem]:
    """The last few known relations between numbers that are expectations or sums."""
    relations = [t for t in prover.sure.facts if t.goal.claim.op in (*ORDER, "eq")]
    fixed = [t for t in relations if not t.goal.claim.is_random]
    return [t for t in fixed if parts_of([t.goal.claim], "expect", "sum")][-_MOST_MEANS:]


def routine_law(prover: Prover, name: str, *terms: Term) -> Theorem | None:
    return prover.law(name, *terms, effort=ROUTINE)


def recast(prover: Prover, claim: Term, theorem: Theorem | None) -> Theorem | None:
    return theorem and prover.rearranged(claim, [theorem])


def names_in(term: Term) -> list[Term]:
    return list(reads(term, var("_")))


def positions_in(sequence: Term, term: Term) -> list[Term]:
    """Positions at which an entry of a vector or lambda may speak of the term."""
    if sequence.op in ("seq", "lambda"):
        body, index = sequence.args[:2]
    else:
        index = fresh("j", [sequence, term])
        body = sequence[index]
    unknown = frozenset([index])
    found = [*match(body, term, unknown), *deep_match(body, term, unknown)]
    return list(dict.fromkeys(value for _, value in found if not value.is_random))
