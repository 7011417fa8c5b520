"""A theorem's statement is a step too. The displays of its proof may establish it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from symbounds.drafts.context.facts import Fact, Grade, symbols_in
from symbounds.drafts.reading.step import Step

_LAST = 10  # facts of the proof


def proofs(steps: Sequence[Step]) -> dict[Step, list[Step]]:
    """For each step of a statement, the steps in its proof."""
    found: dict[Step, list[Step]] = {}
    for step in steps:
        for aim in step.aims:
            if len(aim.steps) == 1 and isinstance(own := aim.steps[0], Step):
                found.setdefault(own, []).append(step)
    return found


def in_order_of_proof(steps: Sequence[Step], found: dict[Step, list[Step]]) -> list[Step]:
    """With each statement just after the last step of its proof."""
    places = {step: k for k, step in enumerate(steps)}
    ends = {step: places[proof[-1]] for step, proof in found.items()}
    return sorted(steps, key=lambda s: (max(places[s], ends.get(s, 0)), -places[s]))


def after_its_proof(statement: Step, proof: Sequence[Step]) -> Step | None:
    """The step, as if it came after its proof and referred to the displays there.

    What the proof supposes is not taken over: it stays a condition of each display under it.
    """
    own = {fact.origin for fact in statement.facts}
    symbols = symbols_in(statement.nodes)
    taken = symbols.union(*(f.symbols for f in statement.facts if f.grade == Grade.GIVEN))

    def bears(fact: Fact) -> bool:
        is_usable = fact.grade < Grade.POSSIBLE and not fact.is_tentative
        return is_usable and 2 * len(fact.symbols & symbols) >= len(fact.symbols)

    direct = [step for step in proof if step.first is None]  # an induction needs its base case too
    shown = [fact for step in direct for fact in step.asserts if bears(fact)][-_LAST:]
    if not shown:
        return None
    helpers = [
        fact
        for fact in proof[-1].facts
        if fact.defines and fact.origin not in own and fact.subjects.isdisjoint(taken)
    ]
    return replace(statement, facts=[*statement.facts, *helpers], cites=shown)


def is_circular(used: Collection[Fact], proof: Sequence[Step], held: Collection[Step]) -> bool:
    """Whether it rests on one open relation of its proof, which then only says it again."""
    steps = {step for fact in used for step in fact.steps if step in proof}
    return len(steps) == 1 and steps.isdisjoint(held)
