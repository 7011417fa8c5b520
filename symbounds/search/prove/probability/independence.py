"""Prove that values, or the entries of a sequence, are independent."""

from collections.abc import Iterator
from itertools import product

from symbounds.kernel.binding import body_at, fresh
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import for_each
from symbounds.kernel.probability.support import bundle, masked, reads
from symbounds.kernel.terms import ONE, ZERO, Term, all_of, fact, negate, node
from symbounds.search.prove.probability.facts import names_in, positions_in, routine_law, stated
from symbounds.search.prove.probability.prover import ROUTINE, Prover


def _joint_facts(prover: Prover, *targets: Term) -> list[Term]:
    claims = [t.goal.claim for t in stated(prover, "independent", *targets)]
    return [claim for claim in claims if len(claim.args) > 1]


def _split(prover: Prover, whole: Term, first: Term, second: Term) -> Theorem | None:
    """Independence of two terms, as functions of two groups of the values in ``whole``."""
    left, right = set(names_in(first)), set(names_in(second))
    choices = []
    for value in whole.args:
        names = set(names_in(value))
        sides = [side for side, wanted in ((ZERO, left), (ONE, right)) if names & wanted]
        if len(sides) == 2 and value.op == "random":
            return None
        choices.append(sides or ([ZERO, ONE] if len(whole.args) == 2 else [ONE]))
    for sides_chosen in product(*choices):
        if len(set(sides_chosen)) == 2:
            theorem = routine_law(
                prover, "independent_functions", whole, first, second, *sides_chosen
            )
            if theorem:
                return theorem
    return None


def prove_independent(prover: Prover, first: Term, second: Term) -> Theorem | None:
    if not second.is_random:
        return routine_law(prover, "independent_constant", first, second)
    if not first.is_random:
        flipped = routine_law(prover, "independent_constant", second, first)
        whole = fact("independent", second, first)
        return flipped and routine_law(
            prover.knowing([flipped]), "independent_functions", whole, first, second, ONE, ZERO
        )
    for whole in _joint_facts(prover, fact("independent", first, second)):
        if theorem := _split(prover, whole, first, second):
            return theorem
    for parts in _halves(prover, first, second):
        if theorem := _split(prover.knowing([parts]), parts.goal.claim, first, second):
            return theorem
    return None


def _halves(prover: Prover, first: Term, second: Term) -> Iterator[Theorem]:
    """Independent groups made by cutting the sequences that both terms read."""
    index = fresh("j", [first, second, *prover.leaves])
    left, right = reads(first, index), reads(second, index)
    shared = [name for name in left if name in right]
    if not _may_be_disjoint(prover, index, [(left[name], right[name]) for name in shared]):
        return
    rows = _rows(prover, shared)
    if rows is None:
        return
    sequence = rows.goal.claim.args[0]
    others = [name for name in {**left, **right} if name not in shared]
    context = prover.knowing([rows])
    for read in (left, right):
        tests = [read[name] for name in shared]
        if None in tests:
            continue
        kept = Term("or", dict.fromkeys(t for t in tests if t is not None))
        kept = kept.args[0] if len(kept.args) == 1 else kept
        cut = routine_law(context, "independent_entries", sequence, node("lambda", kept, index))
        if cut and others:
            halves = [masked(sequence, index, test) for test in (kept, negate(kept))]
            rest = [
                bundle(group)
                for side in (left, right)
                if (group := [n for n in others if n in side])
            ]
            cut = context.knowing([cut]).prove(fact("independent", *halves, *rest), ROUTINE)
        if cut:
            yield cut


def _may_be_disjoint(
    prover: Prover, index: Term, reads: list[tuple[Term | None, Term | None]]
) -> bool:
    for first, second in reads:
        if first is None and second is None:
            return False
        if first is not None and second is not None:
            apart = for_each(index, negate(all_of([first, second])))
            if first is second or prover.prove(apart, ROUTINE) is None:
                return False
    return True


def _rows(prover: Prover, names: list[Term]) -> Theorem | None:
    """That the rows of these sequences, read side by side, are independent."""
    if len(names) == 1:
        return prover.prove(fact("independent", names[0]), ROUTINE)
    return routine_law(prover, "independent_rows", *names) if names else None


def prove_independent_entries(prover: Prover, sequence: Term) -> Theorem | None:
    index = fresh("j", [sequence, *prover.leaves])
    entry = body_at(sequence, index) if sequence.op in ("seq", "lambda") else sequence[index]
    sources = [t for t in stated(prover, "independent", sequence) if len(t.goal.claim.args) == 1]
    names = names_in(entry)
    sources = [t for t in sources if set(names_in(t.goal.claim.args[0])) >= set(names)]
    if len(names) > 1 and (rows := _rows(prover, names)):
        sources.append(rows)
    for source in sources:
        base = source.goal.claim.args[0]
        for place in dict.fromkeys([index, *positions_in(base, entry)]):
            mapping = node("lambda", place, index)
            if theorem := routine_law(
                prover.knowing([source]), "independent_images", sequence, base, mapping
            ):
                return theorem
    return None
