"""The hypotheses and abbreviations of a statement, as a reader needs to see them."""

from collections.abc import Sequence
from typing import NamedTuple

from symbounds.chain.records import CheckedChain, CheckedResult, Statement, Step
from symbounds.errors import InputError
from symbounds.kernel.terms import Term, conjuncts, node
from symbounds.syntax.inputs import quantify_indices
from symbounds.syntax.inputs.counts import declared_integers, implied_integers
from symbounds.syntax.text.writer import is_chained


class Hypothesis(NamedTuple):
    name: str  # the one that ``without`` takes
    formulas: Sequence[Term]

    @property
    def caption(self) -> str:
        """The name, unless the hypothesis itself says it."""
        return "" if self.formulas[0].value == self.name else self.name


def hypotheses(result: CheckedResult) -> list[Hypothesis]:
    """Those in force. The declarations of integers come with those that have no name."""
    groups: dict[str, list[Term]] = {}
    statement = result.statement
    stated = [formula for _, formula in statement.hypotheses]
    shown = _for_each(stated, [statement.claim, *definitions(statement)[0]], result.steps)
    for (name, _), formula in zip(statement.hypotheses, shown, strict=True):
        if name not in result.dropped:
            groups.setdefault(name, []).extend(separate(formula))
    if whole := _integers(result.steps, stated):
        groups.setdefault("", []).extend(whole)
    return [Hypothesis(*group) for group in groups.items()]


def assumptions(chain: CheckedChain) -> list[Term]:
    """Those of a chain that stands alone."""
    stated = [*chain.assumptions, *chain.until_chosen]
    if not chain.part_of:  # in a proof, 1 <= i <= n fixes one index
        stated = _for_each(stated, [chain.conclusion, *chain.definitions], chain.steps)
    return [*stated, *_integers(chain.steps, chain.assumptions)]


def definitions(statement: Statement) -> tuple[list[Term], list[Term]]:
    """The abbreviations that the statement needs, and those that only its proof does."""

    def head(term: Term) -> str:
        return head(term.args[0]) if term.args else str(term.value)

    needed = statement.claim.names.union(*(formula.names for _, formula in statement.hypotheses))
    for _ in statement.definitions:
        needed = needed.union(*(b.names for a, b in statement.definitions if head(a) in needed))
    early: list[Term] = []
    late: list[Term] = []
    for name, meaning in statement.definitions:
        (early if head(name) in needed else late).append(node("eq", name, meaning))
    return early, late


def _for_each(stated: Sequence[Term], claims: Sequence[Term], steps: Sequence[Step]) -> list[Term]:
    """The hypotheses, with "for each i" where the check took i for a free index."""
    checked = (a for step in steps if step.verdict for a in step.verdict.problem.assumptions)
    running = {
        part.args[1]
        for a in checked
        for part in a.walk()
        if part.op == "forall" and not part.args[2:]
    }
    try:
        quantified = quantify_indices(stated, Term("tuple", claims))
    except InputError:
        return list(stated)
    return [
        new if old.free - new.free <= running else old
        for old, new in zip(stated, quantified, strict=True)
    ]


def separate(formula: Term) -> list[Term]:
    """A conjunction as its parts, also under "for all"."""
    if formula.op == "forall":
        return [formula.with_args([part, *formula.args[1:]]) for part in separate(formula.args[0])]
    if formula.op == "and" and formula.args and not is_chained(formula):
        return [part for operand in formula.args for part in separate(operand)]
    return [formula]


def _integers(steps: Sequence[Step], stated: Sequence[Term]) -> list[Term]:
    """That names are integers is declared apart from the hypotheses, but a reader needs it too."""

    def declares(formula: Term) -> bool:
        if formula.op in ("forall", "implies"):
            return declares(formula.args[formula.op == "implies"])
        is_integer = formula.op == "fact" and formula.value == "integer"
        return is_integer and formula.args[0].op in ("var", "random", "index")

    said = {str(part) for formula in stated for part in conjuncts(formula)}
    problems = [step.verdict.problem for step in steps if step.verdict]
    assumed = dict.fromkeys(a for problem in problems for a in problem.assumptions)
    whole = declared_integers(assumed)
    implied = {a for problem in problems for a in implied_integers(problem.claim, whole)}
    return [a for a in assumed if (declares(a) or a in implied) and str(a) not in said]
