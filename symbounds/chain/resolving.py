"""Turn a row as written, with its hints, into a line for the worker."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from symbounds.chain.blocks import Row
from symbounds.chain.hints import Citation, Hypothesis, Instance, LawUse
from symbounds.chain.plan import Line, UseFact, UseLaw, UseResult
from symbounds.errors import InputError
from symbounds.inputs import to_names
from symbounds.terms.tree import Term, all_of, var

if TYPE_CHECKING:
    from symbounds.chain.script import Script

STRATEGIES = (
    "algebra", "cauchy-schwarz", "congruence", "exchange", "independence", "induction", "jensen",
    "monotonicity", "same law", "termwise",
)  # fmt: skip
_ALIASES = dict.fromkeys(("markov", "chebyshev", "chernoff", "union bound"), "monotonicity")


def line_of(script: Script, row: Row) -> Line:
    line = Line(script.setting.expand(row.claim), written=row.claim, why=row.why)
    for hint in row.by:
        if isinstance(hint, Citation):
            line = replace(line, source=hint.source)
        elif isinstance(hint, str):
            name = _ALIASES.get(hint.lower(), hint.lower())
            if name not in STRATEGIES:
                known = ", ".join(sorted([*STRATEGIES, *_ALIASES]))
                raise InputError(
                    f"by: there is no rule {hint!r}; the rules are {known}. "
                    "For an outside result write cite(...)"
                )
            line = replace(line, strategy=name)
        else:
            line = replace(line, hints=(*line.hints, _resolved(script, hint)))
    return line


def _resolved(script: Script, hint: Any) -> Any:
    setting = script.setting
    if isinstance(hint, LawUse):
        return UseLaw(
            hint.name, tuple(setting.expand(setting.read(t, hint.name)) for t in hint.terms)
        )
    subject, given = (hint.subject, hint.values) if isinstance(hint, Instance) else (hint, {})
    values = {
        to_names(name, "at")[0]: setting.expand(setting.value(value, f"the value of {name}"))
        for name, value in given.items()
    }
    if other := script.other(subject):
        problem = other.problem()
        leaves = sorted(all_of([problem.claim, *problem.assumptions]).free, key=str)
        if not script.instead:  # a variant may have fewer names than the result it stands in for
            _refuse_strangers(values, {leaf.value for leaf in leaves}, other.statement.id)
        pairs = [
            (x, values.get(x.value) or setting.expand(setting.read(var(x.value), "at")))
            for x in leaves
        ]
        return UseResult(other.statement.id, problem, tuple(pairs), bool(other.models))
    if isinstance(subject, Hypothesis):
        formula = all_of(f for name, f in script.hypotheses()[0] if name == subject.name)
        return UseFact(f"the hypothesis {subject.name}", formula, tuple(values.items()))
    if getattr(subject, "_setting", None) is setting:
        formula = script.formula_of(subject)
        bound = {leaf.value for part in formula.walk() for leaf in part.bound}
        _refuse_strangers(values, bound, "that line")
        return UseFact("an earlier line", formula, tuple(values.items()))
    from symbounds.prove.real.hints import Hint  # last, because it loads the solver

    if isinstance(hint, Hint):
        return hint
    raise InputError(
        "by takes a result, a line of the same result, a hypothesis, cite(...), law(...), "
        f"a hint or the name of a rule, not {hint!r:.60}"
    )


def _refuse_strangers(values: Mapping[str, Term], names: set[str], owner: str) -> None:
    for name in values.keys() - names:
        raise InputError(f"at: {owner} has no name {name}; it has {', '.join(sorted(names))}")
