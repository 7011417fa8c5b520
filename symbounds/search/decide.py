"""Give a problem its status, by sharing a budget between the searches."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import TypeVar

from symbounds.budget import Budget, OutOfTime
from symbounds.errors import IllSorted, InputError, short
from symbounds.kernel.certified.certificate import Example
from symbounds.kernel.certified.consistency import side_by_side
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.provisos import Provisos, written_means
from symbounds.kernel.verdict import Status, Verdict, proved, unknown, vacuous
from symbounds.search import written_out
from symbounds.search.models import Model
from symbounds.search.prove.probability import Unfinished
from symbounds.search.prove.probability import prove as prove_probability
from symbounds.search.prove.probability.finiteness import prove_finite
from symbounds.search.prove.probability.session import (
    can_induct,
    prove_briefly,
    prove_by_induction,
    prover_for,
)
from symbounds.search.prove.real import left_open, prove_outright, prove_real
from symbounds.search.prove.real.hints import Hint
from symbounds.search.prove.vacuity import find_contradiction
from symbounds.search.refute import analysis, models, points
from symbounds.search.refute.consistency import find_example
from symbounds.search.refute.linear import has_vectors
from symbounds.search.refute.trials import try_out
from symbounds.search.store.transcript import transcribed
from symbounds.search.worker.process import debugging, describe_error
from symbounds.syntax.inputs.indices import is_recursion
from symbounds.syntax.text.tidy import tidy

Found = TypeVar("Found")
Adviser = Callable[[Problem, Budget], str]

_MORE_TRIALS = 15  # times as many, for a recursion that the first ones did not break
_FIRST_ROUND = 5.0  # seconds of work
_SPENT = 0.2  # a search that ends with less than this share of its time may have wanted more
CUT_SHORT = "The clock ran out before the search had done its work: allow a longer timeout."


@transcribed(lambda problem: unknown(problem, "The time limit was reached."))
def decide(
    problem: Problem,
    budget: Budget,
    hints: Sequence[Hint] = (),
    model: Model | None = None,
    advise: Adviser | None = None,
) -> Verdict:
    """The verdict, worked out in this process. ``model`` is tried as a counterexample first.

    ``advise`` may add a sentence to an unknown. It is asked once, after the first round.
    """
    try:
        problem.goals  # noqa: B018  (the kernel refuses an operator that it does not know)
    except Refusal as refusal:
        return unknown(problem, f"The kernel refuses the claim: {refusal}.")
    return _Decision(problem, budget, hints).run(model, advise)


@transcribed(lambda _: None)
def establish(problem: Problem, budget: Budget) -> Verdict | None:
    """As ``decide``, for a claim that has been tested: all the time goes to its proof."""
    try:
        problem.goals  # noqa: B018
    except Refusal:
        return None
    decision = _Decision(problem, budget, ())
    decision.explains = False
    return (
        decision.prove_outright(budget.share(0.2, 0.3))
        or decision.prove(budget.share(0.5 if problem.is_real else 0.85), quick=True)
        or (decision.prove(budget.share(0.9)) if problem.is_real else None)
    )


def doubt(problem: Problem, budget: Budget) -> Verdict | None:
    """None if the assumptions are shown to be consistent; else ``vacuous`` or ``unknown``."""
    found = consistency_of(problem, budget)
    return found if isinstance(found, Verdict) else None


def consistency_of(problem: Problem, budget: Budget) -> Example | Verdict:
    """As ``doubt``, with the kernel's example in the place of None."""
    return _Decision(problem, budget, ()).consistency()


class _Decision:
    def __init__(self, problem: Problem, budget: Budget, hints: Sequence[Hint]) -> None:
        self.problem, self.budget, self.hints = problem, budget, hints
        self.theorems: dict[Goal, Theorem] = {}
        self.refusals: dict[Goal, str] = {}
        self.hopeless: set[Goal] = set()  # refused with time to spare
        self.remarks: list[str] = []
        self.explains = True  # whether it is worth work to find what a proof lacks
        self.example = None if problem.assumptions else side_by_side((), [])
        self.proof_cut_short = self.writing_cut_short = False
        self.refutation_wants = 0.0  # more seconds than this, to get any further

    def run(self, model: Model | None, advise: Adviser | None) -> Verdict:
        if verdict := self.try_model(model):
            return verdict
        for k, budget in enumerate(self.budget.rounds(_FIRST_ROUND)):
            granted = budget.left
            if verdict := self.later_round(budget) if k else self.first_round(budget):
                return verdict
            was_short = self.proof_cut_short or self.writing_cut_short
            is_spent = self.refutation_wants < inf or budget.left <= _SPENT * granted
            if not k and advise and not self.problem.claim.is_real:
                search = partial(advise, self.problem, self.budget)
                if advice := self.attempt("a textbook result", search):
                    self.remarks.append(advice)
                    is_spent = False  # it is true, so there is no counterexample to look for
            if not was_short and not is_spent:
                break
        return self.give_up(self.what_is_open())

    def first_round(self, budget: Budget) -> Verdict | None:
        """Each stage takes a share of what is left, so that none starves the later ones.

        Nearly all false claims fall to the quick refutation, and most true ones to a quick proof.
        The search for points ends by itself, and soon; that for models takes all it is given.
        """
        is_real, is_open = self.problem.is_real, written_out.has_open_range(self.problem)
        return (
            (None if is_open else self.write_out(budget.share(0.4)))
            or self.prove_outright(budget.share(0.05, 0.3))
            or self.refute(budget.share(0.15, 1.0), quick=True)
            or self.prove(budget.share(0.2 if is_real else 0.4, 2.0), quick=True)
            or (self.write_out(budget.share(0.3)) if is_open else None)
            or self.refute(budget.share(0.35 if is_real else 0.3))
            or self.refute_by_trials(budget.share(0.3, 1.0))
            or self.contradict(budget.share(0.1, 1.0), quick=True)
            or self.prove(budget.share(0.95 if is_real else 0.75))
            or self.refute_longer(budget.share(0.9))
            or self.contradict(budget)
        )

    def later_round(self, budget: Budget) -> Verdict | None:
        """Much of what a search has done is remembered, so it soon gets past where it stopped."""
        is_real = self.problem.is_real
        for_proof = 0.95 if is_real else 0.8
        return (
            (self.write_out(budget.share(0.3)) if self.writing_cut_short else None)
            or (self.refute_longer(budget.share(0.35)) if is_real else None)
            or (self.prove(budget.share(for_proof)) if self.proof_cut_short else None)
            or self.refute_longer(budget.share(0.9))
            or self.contradict(budget)
        )

    def give_up(self, reason: str) -> Verdict:
        is_late = self.budget.is_cut_off
        remarks = dict.fromkeys([*self.remarks, CUT_SHORT] if is_late else self.remarks)
        return unknown(self.problem, " ".join([reason, *remarks]), cut_short=is_late)

    def attempt(self, task: str, search: Callable[[], Found]) -> Found | None:
        """A search may fail in any way; it is untrusted, and the others still get their turn."""
        try:
            return search()
        except (OutOfTime, IllSorted):
            return None
        except (InputError, MemoryError):
            raise
        except Exception as error:
            if debugging():
                raise
            cause = describe_error(error)
            self.remarks.append(f"The search for {task} hit an internal error ({cause}).")
            return None

    def try_model(self, model: Model | None) -> Verdict | None:
        if model is None:
            return None
        verdict = self.attempt(
            "the model's values",
            lambda: models.refute_with(self.problem, model, self.budget.share(0.9)),
        )
        if verdict is None or verdict.status != Status.UNKNOWN:
            return verdict
        self.remarks.append(verdict.reason)
        return None

    def write_out(self, budget: Budget) -> Verdict | None:
        problem = self.problem
        if (written := written_out.as_real(problem)) is None:
            return None
        search = partial(written_out.refute, problem, written, budget.share(0.3))
        if verdict := self.attempt("a counterexample", search):
            return verdict
        theorem = self.attempt("a proof", partial(written_out.prove, problem, budget))
        if theorem is None:
            self.writing_cut_short = not budget.left
            return None
        self.theorems[problem.goals[-1]] = theorem
        return self.prove(self.budget.share(0.5))

    def refute(self, budget: Budget, quick: bool = False) -> Verdict | None:
        find = points.find_counterexample if self.problem.is_real else models.find_model
        find = analysis.find_counterexample if analysis.is_analytic(self.problem) else find
        granted = budget.left
        verdict = self.attempt("a counterexample", lambda: find(self.problem, budget, quick=quick))
        self.refutation_wants = inf if budget.left else granted
        return verdict

    def refute_by_trials(self, budget: Budget, effort: float = 1) -> Verdict | None:
        """Definitions and recursions are met by computing them, where the other search guesses."""
        if self.problem.is_real:
            return None
        search = partial(try_out, self.problem, budget, effort)
        return self.attempt("a counterexample", lambda: search().failure)

    def refute_longer(self, budget: Budget) -> Verdict | None:
        """The search starts afresh, so it is worth repeating only with more time than before."""
        if any(map(is_recursion, self.problem.assumptions)) and (
            verdict := self.refute_by_trials(budget.share(0.5), _MORE_TRIALS)
        ):
            return verdict
        return self.refute(budget) if budget.left > self.refutation_wants else None

    def prove_outright(self, budget: Budget) -> Verdict | None:
        """The claim comes first: unless it is easy, its conditions are left to a later stage."""
        goal = self.problem.goals[-1]
        outright = prove_briefly if has_vectors(self.problem) else prove_outright
        theorem = self.attempt("a proof", partial(outright, goal, budget))
        if theorem is None:
            return None
        self.theorems[goal] = theorem
        return self.prove(budget, quick=True)

    def prove(self, budget: Budget, quick: bool = False) -> Verdict | None:
        goals, granted = self.problem.goals, budget.left
        for goal in goals:
            if goal not in self.theorems:
                theorem = self.prove_goal(goal, budget, quick, self.hints)
                if theorem is None:
                    self.proof_cut_short = budget.left <= _SPENT * granted
                    return None
                self.theorems[goal] = theorem
        theorems = [self.theorems[goal] for goal in goals]
        found = self.consistency()
        if isinstance(found, Verdict):
            return found
        return proved(self.problem, theorems, found, self.finiteness(theorems))

    def finiteness(self, theorems: Sequence[Theorem]) -> list[Theorem]:
        """Proofs, where found, that the means on which these theorems rely are finite."""
        needs, problem = Provisos().needs(theorems), self.problem
        if not needs:
            return []
        prover = prover_for(problem.facts, self.budget.share(0.8, 2))
        written = written_means([problem.claim, *problem.assumptions])
        search = partial(prove_finite, prover, needs, written, sparing=False)
        return self.attempt("finite means", search) or []

    def prove_goal(
        self, goal: Goal, budget: Budget, quick: bool, hints: Sequence[Hint] = ()
    ) -> Theorem | None:
        def search() -> Theorem | None:
            if goal.is_real and not quick and can_induct(goal):
                theorem = prove_real(goal, budget.share(0.3), hints=hints)
                if theorem := theorem or prove_by_induction(goal, budget.share(0.4)):
                    return theorem
            if goal.is_real:
                return prove_real(goal, budget, quick=quick, hints=hints)
            if goal.claim.is_real:  # perhaps from the facts about real variables alone
                theorem = prove_real(goal, budget.share(0.5), quick=quick, hints=hints)
                if theorem is not None:
                    return theorem
            if goal in self.hopeless:
                return None
            try:
                return prove_probability(goal, budget, self.explains)
            except Refusal as refusal:
                self.refusals[goal] = str(refusal)
                if not isinstance(refusal, Unfinished):
                    self.hopeless.add(goal)
                return None

        return self.attempt("a proof", search)

    def consistency(self) -> Example | Verdict:
        """Contradictory assumptions prove anything, so a proof is not yet an answer."""
        budget, problem = self.budget, self.problem
        contradiction = self.contradict(budget.share(0.3, 1.0), quick=True)
        contradiction = contradiction or self.contradict(budget.share(0.9))
        if (found := contradiction or self.example) is not None:
            return found
        example = "point" if problem.is_real else "model"
        reason = (
            "The claim follows from the assumptions, but they may contradict each other: "
            f"no {example} that meets them all was found."
        )
        if any(term.op == "forall" and len(term.args) == 2 for term in problem.assumptions):
            reason += (
                " A free index runs over the negative integers too; ForAll can give it a range."
            )
        return self.give_up(reason)

    def contradict(self, budget: Budget, quick: bool = False) -> Verdict | None:
        """Look for an example that meets the assumptions; failing that, for a contradiction."""
        if self.example is None:
            search = partial(find_example, self.problem.assumptions, budget.share(0.6), quick)
            self.example = self.attempt("an example", search)
        if self.example is not None:
            return None
        problem = self.problem
        first = budget if problem.is_real else budget.share(0.5)
        theorem = self.prove_goal(problem.contradiction, first, quick)
        if theorem is None and not problem.is_real:
            theorem = self.attempt("a contradiction", lambda: find_contradiction(problem, budget))
        return None if theorem is None else vacuous(problem, theorem, self.finiteness([theorem]))

    def what_is_open(self) -> str:
        goals = self.problem.goals
        position = next(k for k, goal in enumerate(goals) if goal not in self.theorems)
        needs = conditions(self.problem.claim)
        limit = " within the time limit" if self.proof_cut_short or self.budget.is_cut_off else ""
        if position < len(needs):
            formula, term = needs[position]
            reason = (
                f"{short(term)} is defined only if {short(formula)}, which was not settled{limit}"
            )
        else:
            reason = f"Neither a proof nor a counterexample was found{limit}"
        rest = left_open(goals[position]) if goals[position].is_real else None
        if rest is not None:
            reason += f": it comes down to {short(tidy(rest))}"
        elif self.refusals.get(goals[position]):
            reason += f": {self.refusals[goals[position]].rstrip('.')}"
        return f"{reason}."
