"""What readers of learning theory assume of a step's letters, though its draft may not say it.

Each such fact is only claimed, and its text says that it is a convention.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from symbounds.drafts.context.facts import Fact, Grade
from symbounds.drafts.context.question import Premise
from symbounds.drafts.judging.instances import head_of, sites, throughout
from symbounds.drafts.judging.problems import is_range
from symbounds.drafts.means import classes, samples
from symbounds.drafts.means.parameters import known_iterates
from symbounds.drafts.means.quotients import quotients_in
from symbounds.drafts.means.subsets import comparisons
from symbounds.drafts.reading.step import Step
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.probability.meaning import for_each, within
from symbounds.kernel.terms import ONE, RANGED, ZERO, Term, all_of, any_of, fact, free_in, node, var
from symbounds.syntax.latex.read.context import Findings, is_opaque

_RADIUS = re.compile(
    r"\\\|(?:_\w|_\{\\infty\})?(\^2\]?)?\\le ?([A-Z](?:_\w|\^\{\\prime\})?)(?(1)\^2)[,}:]"
)
_ARMS = ("K", "N")
_MORE_ARMS = re.compile(r"\\\{0,|\b[KN]\+1")
_I = var("i")
_PLACES = frozenset([*"aijklst", "astar", "istar", "jstar", "kstar"])


def conventions(step: Step, premises: Sequence[Premise], findings: Findings) -> Iterator[Fact]:
    claim = step.readings[0]
    has_more_arms = any(_MORE_ARMS.search(said.text) for said in step.facts)
    kinds = [
        _of_chance(step),
        _of_sample_points(claim, premises),
        classes.of_bounded_values(step, premises),
        _of_a_left_out_index(claim),
        _of_radii(step, premises, findings),
        classes.of_members(claim, step.facts),
        classes.of_best_indices(claim, step.facts),
        _of_sample_sizes(claim, premises),
        _of_repeated_trials(claim, premises),
        () if has_more_arms else _of_actions(claim, premises),
        _of_conditions(claim, findings),
        known_iterates(step),
        comparisons(claim, step.facts),
    ]
    if claim.is_real and not any(map(is_opaque, claim.names)):
        kinds = []
    kinds.append(_of_rounds(step, premises))
    found: list[tuple[str, Term]] = []
    for kind in kinds:
        with suppress(InputError):  # it does not fit the sorts of the step
            found.extend(kind)
    for text, term in dict.fromkeys(found):
        yield Fact(step.sign, f"{text} (by custom)", grade=Grade.CLAIMED, term=term)


def _of_chance(step: Step) -> Iterator[tuple[str, Term]]:
    drawn = samples.drawn_in(step)
    if drawn.signs:
        others = [fact("independent", drawn.signs, *drawn.samples)] if drawn.samples else []
        text = f"the {drawn.signs}_i are fair signs, independent of each other and of the sample"
        yield text, all_of([fact("rademacher", drawn.signs), *others])
        for labels in samples.sequences_in(step.readings[0], "y"):
            if "y" in step.scope.setting.special and not labels.declared:
                is_sign = any_of(node("eq", labels[_I], value) for value in (ONE, -ONE))
                yield "each label y_i is 1 or -1", for_each(_I, is_sign)
    if drawn.copied:
        sample, copy = drawn.copied
        text = f"the {sample}_i are independent, and {copy} is an independent copy of {sample}"
        yield text, all_of([fact("independent", sample), fact("ghost", copy, sample)])


def _of_sample_points(claim: Term, premises: Sequence[Premise]) -> Iterator[tuple[str, Term]]:
    """What is supposed of a mean over x holds for each point x_i of a sample."""
    averaged = {leaf for part in claim.walk() if part.op == "expect" for leaf in part.free}
    for premise in premises:
        term = premise.term
        if premise.grade == Grade.POSSIBLE or premise.is_earlier or premise.guards:
            continue
        if term.op not in ("le", "eq") or term.args[0].op != "expect" or term.args[0].args[1:]:
            continue
        for point in (leaf for leaf in term.args[0].free if leaf.value in ("x", "z")):
            is_bare = not samples.sequences_in(term, point.value) and point not in term.args[1].free
            for sample in samples.sequences_in(claim, point.value) & averaged if is_bare else ():
                with suppress(InputError):
                    each = substitute(term, {point: sample[_I]})
                    yield f"each {point}_i has the law of {point}, so {each}", each


def _of_a_left_out_index(claim: Term) -> Iterator[tuple[str, Term]]:
    """A sum over j other than i leaves one of its terms out, and 1{j = i} picks one."""
    for total in (part for part in claim.walk() if part.op == "sum"):
        body, index, low, high = total.args
        tests = (p.args[0] for p in body.walk() if p.op in ("indicator", "if"))
        for test in (t for t in tests if t.op in ("eq", "ne") and index in t.args):
            other = test.args[test.args[0] is index]
            if other.value in _PLACES and (other.free | low.free | high.free) <= claim.free:
                inside = within(other, low, high)
                yield f"{other} is one of {low}, ..., {high}", inside


def _of_rounds(step: Step, premises: Sequence[Premise]) -> Iterator[tuple[str, Term]]:
    """Rounds are not negative, and a sum up to the round before has come to the first one."""
    claim = step.readings[0]
    near = " ".join([step.text, *(f.text for f in (*step.facts, *step.aims) if not f.is_distant)])
    for t in sorted({var("t"), var("k")} & claim.free - _ranged(premises), key=str):
        sums = {part.args[2:] for part in claim.walk() if part.op in ("sum", "product")}
        powers = {part.args[1] for part in claim.walk() if part.op == "pow"}
        if {(ONE, t - ONE), (ONE, t)} <= sums or ((ONE, t - ONE) in sums and f"_{t}" in step.text):
            yield f"the round {t} is at least 1", node("ge", t, 1)
        elif (ZERO, t) in sums:
            yield f"the round {t} is not negative", node("ge", t, 0)
        elif t in powers and f"_{{{t}+1}}" in near:
            yield f"{t} counts rounds", all_of([fact("integer", t), node("ge", t, 0)])


def _of_radii(
    step: Step, premises: Sequence[Premise], findings: Findings
) -> Iterator[tuple[str, Term]]:
    near = [step.text, *(f.text for f in (*step.facts, *step.aims) if not f.is_distant)]
    radii = {radius for text in near for _, radius in _RADIUS.findall(text + ",")}
    for leaf in sorted(step.readings[0].free - _ranged(premises), key=str):
        if not leaf.declared and findings.spellings.get(leaf.value) in radii:
            yield f"{leaf} bounds a norm, and so is not negative", node("ge", leaf, 0)


def _of_sample_sizes(claim: Term, premises: Sequence[Premise]) -> Iterator[tuple[str, Term]]:
    r"""The n of \frac1n \sum_i counts the terms, even if the sum does not say how many it has."""
    divisors = {part.args[1] for part in claim.walk() if part.op == "div"} - _ranged(premises)
    counts = {part.args[3] for part in claim.walk() if part.op == "sum" and part.args[2] is ONE}
    ends = (
        part.args[3] for part in claim.walk() if part.op in RANGED and part.args[2:3] == (ZERO,)
    )
    counts |= {end.args[0] for end in ends if end.op == "add" and end is end.args[0] - ONE}
    counts |= {var("n")} if var('"last i"') in claim.free else set()
    stated = {premise.term for premise in premises if premise.grade < Grade.POSSIBLE}
    for count in sorted(divisors & counts & claim.free, key=str):
        if (least := node("ge", count, 1)) not in stated:
            yield f"the number {count} of terms is at least 1", least


def _of_repeated_trials(claim: Term, premises: Sequence[Premise]) -> Iterator[tuple[str, Term]]:
    """A probability is raised to the number of trials."""
    for base, power in (part.args for part in claim.walk() if part.op == "pow"):
        is_name = power.op in ("var", "index") and power.free <= claim.free
        is_chance = base.op == "prob" or (base.op == "add" and base.args[0] is ONE)
        is_chance &= any(part.op == "prob" for part in base.walk())
        is_name &= head_of(power)[0] in "nmkNMKT" and not head_of(power)[1:2].isalpha()
        if is_name and is_chance and power.free.isdisjoint(_ranged(premises)):
            count = all_of([fact("integer", power), node("ge", power, 0)])
            yield f"the exponent {power} of a probability is a count", count


def _of_actions(claim: Term, premises: Sequence[Premise]) -> Iterator[tuple[str, Term]]:
    """A sum over a of the events A_t = a goes through all values of A_t."""
    yield from _of_counted_actions(claim, premises)
    for event, binders in sites(claim):
        totals = (b for b in binders if b.op == "sum" and event.op == "eq")
        for total in (b for b in totals if event.args[1] is b.args[1] and b.args[2] is ONE):
            action, last = event.args[0], total.args[3]
            if _is_an_action(action) and total.args[1] not in action.free and last.value in _ARMS:
                inside = throughout(within(action, ONE, last), binders)
                yield f"{action} is one of 1, ..., {last}", inside


def _of_counted_actions(claim: Term, premises: Sequence[Premise]) -> Iterator[tuple[str, Term]]:
    """So does a sum over a of the number of rounds with A_t = a."""
    ends = (b.args[2:] for b in claim.walk() if b.op == "sum" and b.args[3].value in _ARMS)
    counts = (p.term for p in premises if p.defines and head_of(p.term.args[0]) in claim.names)
    tests = (part.args[0] for count in counts for part in count.walk() if part.op == "indicator")
    actions = {
        test.args[0].args[0] for test in tests if test.op == "eq" and _is_an_action(test.args[0])
    }
    for action, (low, last) in product(sorted(actions, key=str), dict.fromkeys(ends)):
        if low is ONE:
            inside = within(action[_I], ONE, last)
            yield f"each {action}_t is one of 1, ..., {last}", for_each(_I, inside)


def _is_an_action(term: Term) -> bool:
    return term.op == "index" and term.args[0].value in ("A", "a", "I", "i")


def _of_conditions(claim: Term, findings: Findings) -> Iterator[tuple[str, Term]]:
    notes = [note for leaf in claim.free for note in findings.facts.get(leaf, ())]
    for quotient in quotients_in(sorted(notes, key=str)).values():
        yield "a condition has a positive probability", node("gt", quotient.args[1], 0)


def _ranged(premises: Sequence[Premise]) -> frozenset[Term]:
    sure = (p.term for p in premises if p.grade < Grade.POSSIBLE and not p.is_implied)
    return free_in(filter(is_range, sure))
