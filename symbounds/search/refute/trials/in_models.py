"""Trials of a problem with sequences, functions or random names, in many finite models."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import inf
from random import Random
from typing import NamedTuple

from symbounds.budget import Budget, OutOfTime
from symbounds.errors import short
from symbounds.kernel.certified.consistency import InModel, in_model
from symbounds.kernel.core import Refusal
from symbounds.kernel.finite import certify
from symbounds.kernel.finite.evaluate import Evaluator
from symbounds.kernel.finite.values import Undecided, reduced
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status
from symbounds.search.models import Model
from symbounds.search.refute import findings
from symbounds.search.refute.models.choices import Choice, Choices
from symbounds.search.refute.models.guide import Guide
from symbounds.search.refute.models.search import ModelSearch, Trial, nearness
from symbounds.search.refute.trials import record
from symbounds.search.refute.trials.evidence import Evidence
from symbounds.search.refute.trials.instances import Instance, as_formulas, recipe_for
from symbounds.search.refute.trials.record import Trials
from symbounds.search.refute.trials.sampler import Sampler, TooDear, Unfilled, real_quantifiers

_INSTANCES, _SIMPLE, _REDRAWS = 240, 24, 10
_ENOUGH = 40  # passes of an equation: a false one seldom holds anywhere
_WORK = 30_000  # evaluations, over all the instances
_BUILDING = 100  # what it costs to draw an instance, in those units
_LEAST_EFFORT = 0.12
_MOST_REFUSALS, _AUDITS = 5, 3


def in_models(problem: Problem, budget: Budget, effort: float) -> Trials:
    search = _Trying(problem, budget, defined=True)
    search.may_prove = bool(effort)
    with suppress(OutOfTime):
        search.try_many(max(effort, _LEAST_EFFORT))
    if search.verdict:
        return Trials(failure=search.verdict)
    passed = 0 if search.is_doubted else len(search.passes)
    undefined = None
    if effort and budget.left and not set(search.recipe.needs) <= set(problem.facts):
        outside = _Trying(problem, budget, defined=False)
        with suppress(OutOfTime):
            outside.try_many(max(effort / 5, _LEAST_EFFORT / 2))
        undefined = outside.verdict
    return Trials(passed, undefined, "" if passed or undefined else search.obstacle())


def example_of(problem: Problem, budget: Budget) -> InModel | None:
    """A model that the kernel has checked against assumptions with recursions, or None."""
    search = _Trying(problem, budget, defined=True)
    if not search.recipe.is_endless:
        return None
    with suppress(OutOfTime):
        for choices in search.draws(_INSTANCES):
            found = search.look(choices)
            for model in search.models(found.instance) if found else ():
                with suppress(Refusal):
                    return in_model(problem.assumptions, model, budget, search.prover)
            search.refusals += found is not None
            if search.refusals > 2 * _MOST_REFUSALS or search.work > _WORK:
                break
    return None


class _Varied(Choices):
    """Choices whose numbers are not only the simplest: they are all of one kind, or mixed."""

    def __init__(self, random: Random, heat: float) -> None:
        super().__init__(random, heat)
        self.kinds = random.choice(("s", "u", "p", "g", "g", "sug", "sgw", "pw", "uw"))

    def number(self, key: Hashable, unusual: Sequence[int | Fraction] = ()) -> int | Fraction:
        if key not in self.used and (kind := self.random.choice(self.kinds)) != "s":
            whole = self.random.randint
            if kind == "w":  # tiny or huge
                value = whole(1, 9) * Fraction(10) ** whole(-4, 4)
                value *= -1 if "g" in self.kinds and whole(0, 2) == 0 else 1
            else:  # in the unit interval, positive, or of either sign
                low, high, unit = {"u": (1, 19, 20), "p": (1, 40, 10), "g": (-30, 30, 10)}[kind]
                value = Fraction(whole(low, high), unit)
            self.given[key] = Choice(reduced(value), 0)
        return super().number(key, unusual)


class _Look(NamedTuple):
    instance: Instance
    truths: list[bool | None]
    evidence: Hashable | None


class _Trying(ModelSearch):
    """Where the claim is ``defined`` it looks for a failure; else for where it is undefined."""

    def __init__(self, problem: Problem, budget: Budget, defined: bool) -> None:
        self.recipe = recipe = recipe_for(problem, defined)
        super().__init__(problem, budget, recipe.shape)
        self.only_undefined = not defined
        # A table goes on growing until a statement about all its arguments is looked at.
        self.closing = [f for f in recipe.checks if real_quantifiers(f)]
        self.opening = [f for f in recipe.checks if f not in self.closing]
        self.opening.sort(key=lambda formula: not formula.is_real)
        self.evidence = Evidence(recipe.claim)
        self.passes: set[Hashable] = set()
        self.met: list[Trial] = []
        self.unmet: Term | None = None  # the first assumption that the last instance broke
        self.obstacles: Counter[str | Term] = Counter()
        self.is_doubted, self.may_prove = False, True
        self.work, self.most_work, self.audits = 0, float(_WORK), _AUDITS

    def try_many(self, effort: float) -> None:
        self.most_work *= effort
        is_equation = self.recipe.claim.op == "eq"
        for choices in self.draws(round(_INSTANCES * effort)):
            trial = self.trial(choices)
            if trial.candidate is not None and self.accept(trial):
                return
            if self.work > self.most_work or self.refusals > _MOST_REFUSALS:
                return
            if is_equation and len(self.passes) >= _ENOUGH * effort:
                return

    def draws(self, count: int) -> Iterator[Choices]:
        """Fresh choices, redrawn where they break an assumption; and changes of those that work."""
        random, redraws = self.random, 0
        choices = Choices(random, 0)
        for k in range(count):
            is_scarce = len(self.met) * 4 <= k
            if self.unmet is not None and is_scarce and redraws and (k % 4 or not self.met):
                choices, redraws = self.redrawn(choices, self.unmet), redraws - 1
            elif k < _SIMPLE and k % 3 != 2:
                choices, redraws = Choices(random, k / _SIMPLE / 4), 2
            elif self.met and k > 2 * _SIMPLE and (k % 2 or (is_scarce and k % 8)):
                best = max(reversed(self.met), key=lambda trial: trial.score)
                parent = best if random.random() < 0.6 else random.choice(self.met)
                choices, redraws = parent.choices.mutated(), 0
            else:
                choices, redraws = _Varied(random, random.random()), _REDRAWS
            yield choices

    def redrawn(self, choices: Choices, unmet: Term) -> Choices:
        """With most of the choices about one or two names of the assumption made anew."""
        names = set(unmet.names)
        for name, formula in self.recipe.formulas.items():
            names |= formula.names if name in names else set()
        for name, steps in self.recipe.steps.items():
            names |= {leaf.value for s in steps for leaf in s.reads} if name in names else set()
        drawn = sorted(names.intersection(self.shape.roles))
        anew = set(self.random.sample(drawn, min(len(drawn), self.random.choice((1, 2, 9)))))
        fresh = _Varied(self.random, self.random.random())
        for key, choice in choices.used.items():
            parts = key if isinstance(key, tuple) else (getattr(key, "name", key),)
            if anew.isdisjoint(p for p in parts[:2] if isinstance(p, str)):
                fresh.used[key] = choice
        return fresh

    def look(self, choices: Choices, claims: Sequence[Term] = ()) -> _Look | None:
        """None unless the instance seems to meet the assumptions."""
        self.budget.check()
        self.unmet, model = None, Sampler({}, self.budget)
        try:
            instance = Instance(self.recipe, choices, model)
            if not self.meets(model, self.opening):
                return None
            model.overlooks, model.reached = False, set()
            model.forget()
            truths = [model.holds(claim) for claim in claims]
            found = _Look(instance, truths, self.evidence.of(model))
            if self.closing:
                instance.freeze()
            is_met = self.meets(model, self.closing) and self.survives_audit(instance)
            return found if is_met else None
        except (Undecided, OverflowError, TooDear, Unfilled) as error:
            self.obstacles[str(error) or record.TOO_LARGE] += 1
            return None
        finally:
            self.work += model.work + _BUILDING + 6 * len(choices.used)

    def meets(self, model: Sampler, formulas: list[Term]) -> bool:
        model.overlooks = True
        for k, formula in enumerate(formulas):
            if not model.holds(formula):
                self.unmet = formula
                self.obstacles[formula] += 1
                formulas.insert(0, formulas.pop(k))  # the next instance is likely to break it too
                return False
        return True

    def survives_audit(self, instance: Instance) -> bool:
        """The first few are also checked at all indices and values; after a miss, all are."""
        if self.recipe.is_endless or self.recipe.is_analytic or not self.audits:
            return True
        self.audits -= 1
        instance.freeze()
        guide = Guide(instance.values, self.budget)
        guide.reals.symbols.update(instance.model.reals.symbols)  # entries that had no value
        self.unmet = next((f for f in self.recipe.checks if guide.holds(f) is False), None)
        self.work += guide.rounded.operations
        if self.unmet is not None:
            self.audits = -1
            self.obstacles[self.unmet] += 1
        return self.unmet is None

    def trial(self, choices: Choices, example: bool = False) -> Trial:
        if self.work > 2 * self.most_work:  # the witness stays as simple as it has become
            return Trial(choices, -inf)
        found = self.look(
            choices, self.recipe.needs if self.only_undefined else [self.recipe.claim]
        )
        if found is None or False in found.truths:
            return Trial(choices, -inf, found and found.instance)
        score = -1.0
        if None in found.truths:
            self.obstacles[f"{record.UNEVALUATED}: {found.instance.model.reals.doubt}"] += (
                _INSTANCES
            )
        elif found.evidence is None:
            self.obstacles[record.DEGENERATE] += _INSTANCES
        elif not self.only_undefined:
            self.passes.add(found.evidence)
            with suppress(Undecided, OverflowError, TooDear):
                score = nearness(found.instance, self.recipe.claim)
        self.met.append(Trial(choices, score))
        return self.met[-1]

    def models(self, instance: Instance) -> Iterator[Model]:
        names = frozenset().union(*(f.names for f in (self.problem.claim, *self.problem.facts)))
        for values in instance.completions(self.budget):
            read = names.union(*(formula.names for formula in self.recipe.formulas.values()))
            with suppress(Refusal):
                yield Model._of({k: v for k, v in values.items() if k in read})

    def certified(self, trial: Trial) -> bool:
        assert isinstance(trial.candidate, Instance)
        models = list(self.models(trial.candidate))
        if self.recipe.is_analytic:
            return self.certified_by_proofs(models)
        for prover, model in ((p, m) for p in (None, self.prover) for m in models):
            with suppress(Refusal):
                verdict = findings.in_model(self.problem, model, self.budget, prover)
                if not self.verdict or verdict.status in (self.verdict.status, Status.UNDEFINED):
                    self.verdict = verdict
                return True
            if model is models[0] and prover is None and self.is_mistaken(model):
                self.refusals += 0.25
                return False
        self.refusals += 1
        self.is_doubted = True
        return False

    def certified_by_proofs(self, models: list[Model]) -> bool:
        """Proofs are dear, so one instance is tried, and not made simpler."""
        from symbounds.search.refute import analysis

        self.is_doubted, self.refusals = True, inf
        if self.may_prove and models and (values := as_formulas(models[0]._values)) is not None:
            self.verdict = analysis.refute_at(self.problem, values, self.budget)
        return False

    def is_mistaken(self, model: Model) -> bool:
        """Whether rounding made the claim seem false, or sampling an assumption seem true."""
        exact = Evaluator(model._values, self.budget)
        if certify.holds(exact, self.problem.claim) and not self.only_undefined:
            return True
        stated = [f for f in self.problem.assumptions if f.is_real or not self.recipe.is_endless]
        return any(certify.holds(exact, formula) is False for formula in stated)

    def obstacle(self) -> str:
        if self.is_doubted or not self.obstacles:
            return record.UNCERTIFIED if self.is_doubted else record.OUT_OF_TIME
        cause = self.obstacles.most_common(1)[0][0]
        return f"{record.UNMET}: {short(cause)} failed" if isinstance(cause, Term) else cause
