"""A short name for how a step was proved, read off its derivation."""

from collections.abc import Iterable, Iterator

from symbounds.chain import derivations
from symbounds.chain.context import essential, prune_ahead
from symbounds.chain.derivations import LAW_RULES, METHODS
from symbounds.kernel.core import Theorem
from symbounds.search.connectives import core

_FACTS = {"measurable": "measurability", "same_law": "equality in law"}
# Named only where nothing else is.
MINOR = (
    "congruence", "comparing sums term by term", "comparing term by term", "linearity",
    "an asymptotic expansion", "continuity and the growth at the ends",
)  # fmt: skip


def rule_of(theorem: Theorem) -> str:
    """The lemmas that it applies, by id; or else its one or two main laws."""
    steps = list(_main_steps(theorem))
    if _is_worth_pruning(steps):
        [theorem] = essential([theorem])
        steps = list(_main_steps(theorem))
    if results := _results(steps):
        return ", ".join(results)
    names = list(dict.fromkeys(name for step in steps for name in laws_of(step)))
    if names:
        return ", ".join(([name for name in names if name not in MINOR] or names)[:2])
    claim = core(theorem.goal.claim)
    if claim.op == "fact" and any(step.application.rule in LAW_RULES for step in steps):
        return _FACTS.get(
            claim.value, "independence" if claim.value == "independent" else "algebra"
        )
    rules = {step.application.rule for step in steps}
    is_linear = "probability.pointwise" not in rules and any(map(derivations.is_linear, steps))
    return "linearity" if is_linear else "algebra"


def prepare_rules(theorems: Iterable[Theorem], jobs: int | None) -> None:
    """Share out the work of ``rule_of`` for many theorems."""
    prune_ahead((t for t in theorems if _is_worth_pruning(list(_main_steps(t)))), jobs)


def _is_worth_pruning(steps: list[Theorem]) -> bool:
    return not _results(steps) and any(map(_may_be_idle, steps))


def laws_of(theorem: Theorem) -> list[str]:
    """What the last step of a derivation applies, in words."""
    rule, arguments = theorem.application
    if rule in METHODS:
        return [METHODS[rule]]
    if rule not in LAW_RULES:
        laws = derivations.normal_form_laws(theorem)
        return ["splitting off a term" if law.endswith(" apart") else law for law in laws]
    if arguments[0] == "mean_sign":
        return [derivations.comparison(theorem.premises[0].goal.claim).name]
    return [theorem.rule] if derivations.is_titled(theorem) else []


def _results(steps: list[Theorem]) -> list[str]:
    uses = (step.application for step in steps)
    return list(dict.fromkeys(str(a[2]) for rule, a in uses if rule == "probability.by_result"))


def _may_be_idle(step: Theorem) -> bool:
    """Whether it was handed a law that it may not need. Only then is it worth pruning."""
    if step.application.rule not in ("probability.pointwise", "real.have"):
        return bool(derivations.normal_form_laws(step))
    handed = (part for lemma in step.premises[:-1] for part in _main_steps(lemma))
    return bool(derivations.normal_form_laws(step)) or any(map(laws_of, handed))


def _main_steps(theorem: Theorem) -> Iterator[Theorem]:
    """From the conclusion down, leaving out side conditions and the hypotheses of lemmas."""
    seen, stack = {theorem}, [theorem]
    while stack:
        step = stack.pop()
        yield step
        if step.application.rule != "probability.by_result":
            sides = derivations.sides_of(step)
            new = [
                premise
                for premise in (*step.premises, *step.signs)
                if not (premise in seen or premise in sides)
                and not derivations.is_clerical(premise.goal.claim)
            ]
            seen.update(new)
            stack += reversed(new)
