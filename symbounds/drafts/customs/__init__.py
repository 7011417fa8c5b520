"""What a notation means by custom, where the text does not say. A proof from it is conditional."""

from collections.abc import Sequence

from symbounds.drafts.context.facts import Fact, Grade, symbols_in
from symbounds.drafts.customs import (
    convex,
    divergences,
    functions,
    information,
    limits,
    named_laws,
    rates,
    taylor,
)
from symbounds.drafts.customs.custom import Reading
from symbounds.drafts.reading.scope import Scope
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.nodes import Nodes

_KINDS = (convex, functions, divergences, named_laws, information, limits, rates, taylor)


def facts_for(
    nodes: Nodes, readings: Sequence[Term], scope: Scope, findings: Findings
) -> list[Fact]:
    whole = Term("tuple", readings)
    reading = Reading(nodes, whole, list(whole.walk()), scope.setting, findings, scope.facts)
    place = next(part for part in nodes if part.kind == "relation").token
    return [
        Fact(
            place,
            f"{custom.text} (by custom)",
            grade=Grade.CLAIMED,
            symbols=symbols_in(nodes),
            term=custom.term,
            defines=custom.defines,
            general=custom.general,
        )
        for kind in _KINDS
        for custom in dict.fromkeys(kind.customs(reading))
    ]
