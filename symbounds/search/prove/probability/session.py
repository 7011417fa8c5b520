"""Run the search on a goal with rising effort, and say what is missing when it fails."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.binding import fresh, function_of_call
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.probability.meaning import DISTRIBUTIONS, for_each, plain
from symbounds.kernel.terms import Term, fact, node
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.distributions.values import parameter_ranges
from symbounds.search.prove.probability.induction import by_induction, counters
from symbounds.search.prove.probability.prover import ROUTINE, Effort, Prover, Run
from symbounds.search.prove.probability.strategy import NAMED, decide
from symbounds.search.refute.consistency import find_example

# Shallow searches come first: a wrong turn at the top of a deep one takes long to undo.
_PASSES = (
    Effort(1),
    Effort(2),
    Effort(1, True),
    Effort(4),
    Effort(3, True),
    Effort(7),
    Effort(7, True),
)
QUICK = Effort(3)


class Unfinished(Refusal):
    """The search ran out of time, so more time may help."""


def prover_for(facts: Sequence[Term], budget: Budget) -> Prover:
    run, theorems = Run(budget, decide), [forward.assumed(formula) for formula in facts]
    prover = Prover(run, theorems)
    with suppress(OutOfTime, Refusal):
        if prover.laws and (ranges := list(filter(None, parameter_ranges(prover)))):
            return Prover(run, [*theorems, *ranges])
    return prover


def search(prover: Prover, claim: Term, strategy: str = "") -> Theorem | None:
    """Raises ``OutOfTime`` when the prover's budget is spent."""
    for effort in _PASSES:
        if strategy:
            theorem = _by_name(prover, plain(claim), strategy, effort)
        else:
            theorem = prover.prove(claim, effort)
        if theorem:
            return forward.restated(theorem, claim)
        if claim.op == "fact" and claim.value not in ("integer", *DISTRIBUTIONS):
            break  # more effort changes nothing here
    return None


def _by_name(prover: Prover, claim: Term, strategy: str, effort: Effort) -> Theorem | None:
    try:
        return NAMED[strategy](prover, claim, effort)
    except Refusal:
        return None


def prove(goal: Goal, budget: Budget, explain: bool = True) -> Theorem:
    """A theorem that settles the goal. Raises ``Refusal``, with what is missing if known."""
    prover = prover_for(goal.facts, budget.share(0.85))
    prover.run.is_lone = True
    failure: type[Refusal] = Refusal
    try:
        theorem = search(prover, goal.claim)
    except OutOfTime:
        theorem, failure = None, Unfinished
    if theorem is None:
        prover.run.budget = budget.share(0.9 * explain, 2)
        raise failure(what_is_missing(prover, goal.claim, subject="the rule that fits"))
    return theorem


def prove_briefly(goal: Goal, budget: Budget) -> Theorem | None:
    """With at most one more strategy: that costs less than a search in several dimensions."""
    return prover_for(goal.facts, budget).prove(goal.claim, _PASSES[0])


def can_induct(goal: Goal) -> bool:
    """Whether an integer stands in an exponent or a count of a claim in real variables."""
    return any(fact("integer", leaf) in goal.facts for leaf in counters(goal.claim))


def prove_by_induction(goal: Goal, budget: Budget) -> Theorem | None:
    prover = prover_for([formula for formula in goal.facts if formula.is_real], budget)
    with suppress(OutOfTime, Refusal):
        proofs = (by_induction(prover, goal.claim, Effort(1, full)) for full in (False, True))
        return next(filter(None, proofs), None)
    return None


def what_is_missing(prover: Prover, claim: Term, strategy: str = "", subject: str = "it") -> str:
    """One more hypothesis with which the claim would be proved, if a likely one does it."""
    wanted = [p for p in dict.fromkeys(prover.run.missing) if p.free <= prover.leaves | claim.free]
    if strategy and wanted:
        return f"the rule '{strategy}' needs {in_words(wanted[0])}"
    try:
        for hypothesis in dict.fromkeys(_likely_hypotheses(claim)):
            if prover.prove(hypothesis, ROUTINE) is None:
                larger = prover.knowing([forward.assumed(hypothesis)])
                theorem = larger.prove(claim, QUICK)
                if theorem and hypothesis in theorem.goal.facts and _can_be_met(larger, hypothesis):
                    return f"{subject} needs {in_words(hypothesis)}"
    except OutOfTime:
        pass
    return f"the rule '{strategy}' does not apply" if strategy else "no rule applies"


def _can_be_met(prover: Prover, hypothesis: Term) -> bool:
    """A hypothesis that contradicts the others would prove anything."""
    facts = dict.fromkeys(f for theorem in prover.facts for f in theorem.goal.facts)
    stated = [f for f in (*facts, hypothesis) if f.op != "result"]
    return find_example(stated, prover.run.budget, quick=True) is not None


def _likely_hypotheses(claim: Term) -> Iterator[Term]:
    names = sorted((leaf for leaf in claim.free if leaf.op == "random"), key=str)
    sequences = {part.args[0] for part in claim.walk() if part.op == "index"} & claim.free
    index = fresh("i", [claim])
    yield from (fact("independent", name) for name in names if name in sequences)
    yield from (
        fact(kind, *pair) for kind in ("independent", "same_law") for pair in combinations(names, 2)
    )
    functions = {function_of_call(part) for part in claim.walk()}
    for leaf in sorted((x for x in claim.free - functions if not x.declared), key=str):
        yield (
            for_each(index, node("ge", leaf[index], 0))
            if leaf in sequences
            else node("ge", leaf, 0)
        )


def in_words(hypothesis: Term) -> str:
    args = hypothesis.args
    if hypothesis.value == "independent" and len(args) == 1:
        return (
            f"{args[0]}[1], {args[0]}[2], ... independent"
            if not args[0].args
            else f"the entries of {args[0]} independent"
        )
    if hypothesis.value == "independent":
        return f"{', '.join(map(str, args[:-1]))} and {args[-1]} independent"
    if hypothesis.value == "same_law" and len(args) == 2:
        return f"{args[0]} and {args[1]} to have the same law"
    if hypothesis.value == "measurable":
        return f"{args[0]} to be a function of {args[1]}"
    if hypothesis.op == "forall" and args[0].op == "implies" and args[0].args[0].value == "integer":
        return f"{in_words(args[0].args[1])} for each {args[1]}"
    return str(hypothesis)
