"""See through the rules of logic: to the fact that is used, or into the claim that is shown."""

from dataclasses import replace
from typing import NamedTuple

from symbounds.display.explain.arguments import Scope
from symbounds.kernel.core import Sentence, Theorem
from symbounds.kernel.terms import Term

OPENING = ("probability.generalise", "probability.suppose")


class Use(NamedTuple):
    """A known fact, a law or a lemma, as it is put to use."""

    origin: Theorem
    values: list[Term]  # for its variables, from the outermost on
    guards: list[Theorem]  # of its conditions

    def places(self, at: Scope) -> Sentence:
        """The values, for the variables that a reader of the origin can see."""
        formula = at.term(self.origin.goal.claim)
        names: list[Term] = []
        while formula.op in ("forall", "implies"):
            names += formula.bound
            formula = formula.args[formula.op == "implies"]
        return at.values(zip(names, self.values, strict=False))


def use_of(theorem: Theorem) -> Use:
    values: list[Term] = []
    guards: list[Theorem] = []
    while True:
        match theorem.application:
            case "probability.specialise", (_, Term() as value):
                values.insert(0, value)
            case "probability.modus_ponens", _:
                guards.insert(0, theorem.premises[1])
            case "probability.restate", _:
                pass
            case _:
                return Use(theorem, values, guards)
        theorem = theorem.premises[0]


def opened(theorem: Theorem, at: Scope) -> tuple[Theorem, Scope]:
    """Inside the quantifiers and suppositions of its claim, with the names that it is shown in."""
    shown = at.term(theorem.goal.claim)
    while True:
        inner = theorem
        while inner.application.rule == "probability.restate":
            inner = inner.premises[0]
        if inner.application.rule not in OPENING:
            return theorem, at
        theorem = inner.premises[0]
        if inner.rule == "generalise":
            while shown.op == "implies":
                shown = shown.args[1]
            if shown.op == "forall":
                at, shown = renaming(inner, shown.args[1], at), shown.args[0]


def renaming(theorem: Theorem, name: Term, at: Scope) -> Scope:
    """With this name for the variable that the rule brings in, unless it is taken."""
    leaf = theorem.application.arguments[0]
    assert isinstance(leaf, Term)
    taken = {*at.legend.values(), *(free for term in theorem.goal.terms for free in term.free)}
    return at if leaf is name or name in taken else replace(at, legend={**at.legend, leaf: name})
