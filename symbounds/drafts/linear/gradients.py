r"""The gradient of a formula, as in \nabla_w \|Xw - y\|^2, if no name hides its variable."""

from collections.abc import Iterator, Mapping

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise, Question
from symbounds.drafts.english.described import may_depend
from symbounds.drafts.judging.derivatives import gradient
from symbounds.drafts.linear.conventions import GRADIENTS
from symbounds.kernel.binding import replace, substitute
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import Term, node, var
from symbounds.syntax.latex.read.minimisers import has_a_bare_loss

_WEIGHTS = ("w", "W", "theta", "beta")


def definitions(
    claim: Term, question: Question, hidden: Mapping[str, frozenset[str]]
) -> Iterator[Premise]:
    """``hidden`` has the names that each defined or opaque one is made of."""
    for note in question.conventions.gradients:
        symbol, body, *variable = note.args
        point = variable[0] if variable else _only_argument(body)
        if point is None or symbol not in claim.free:
            continue
        x = var('"variable"', point.sort if point.sort in LINEAR else None)
        formula = replace(body, {point: x})
        others = _behind(formula.names, hidden)
        is_tied = may_depend(others, point.names, question.ties)
        is_tied |= has_a_bare_loss(body)
        is_tied |= "yhat" in others and not point.names.isdisjoint(_WEIGHTS)  # a prediction
        if point.names.isdisjoint(others) and not is_tied and (found := gradient(formula, x)):
            if (found.sort in LINEAR or symbol.sort in LINEAR) and found.sort is not symbol.sort:
                continue
            term = node("eq", symbol, substitute(found, {x: point}))
            yield Premise(
                question.conventions.sources[GRADIENTS], term, Grade.CLAIMED, defines=True
            )


def _only_argument(body: Term) -> Term | None:
    """With no subscript, the gradient is in what its functions are applied to."""
    calls = [p for p in body.walk() if p.op == "call" and p.sort not in LINEAR]
    points = {call.args[1:] for call in calls}
    return calls[0].args[1] if len(points) == 1 and len(calls[0].args) == 2 else None


def _behind(names: frozenset[str], hidden: Mapping[str, frozenset[str]]) -> frozenset[str]:
    wider = names.union(*(hidden.get(name, ()) for name in names))
    return names if wider == names else _behind(wider, hidden)
