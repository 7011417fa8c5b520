"""Turn a row as written, with its hints, into a line for the worker."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from symbounds.chain.arguments import to_name
from symbounds.chain.blocks import Row
from symbounds.chain.checkable import Checkable
from symbounds.chain.hints import Citation, Hypothesis, Instance, LawUse
from symbounds.chain.plan import Frame, Line, UseFact, UseLaw, UseResult
from symbounds.errors import InputError
from symbounds.kernel.terms import Term, all_of, var
from symbounds.syntax.inputs import listed

if TYPE_CHECKING:
    from symbounds.chain.script import Script

STRATEGIES = (
    "algebra", "cauchy-schwarz", "congruence", "exchange", "independence", "induction", "jensen",
    "monotonicity", "same law", "termwise",
)  # fmt: skip
_ALIASES = dict.fromkeys(("markov", "chebyshev", "chernoff", "union bound"), "monotonicity")


def to_hints(by: Any) -> tuple[Any, ...]:
    """What was given after ``by=``. A bad hint is refused before it becomes part of a proof."""
    hints = tuple(listed(by, "by"))
    for hint in hints:
        if isinstance(hint, str):
            _strategy(hint)
        elif not isinstance(hint, Citation | LawUse | Instance | Hypothesis | Checkable):
            from symbounds.search.prove.real.hints import Hint  # last, because it loads the solver

            if not isinstance(hint, Hint):
                raise _no_hint(hint)
    return hints


def _no_hint(hint: object) -> InputError:
    return InputError(
        "by takes a result, a line of the same result, a hypothesis, cite(...), law(...), "
        f"a hint or the name of a rule, not {hint!r:.60}"
    )


def _strategy(text: str) -> str:
    name = _ALIASES.get(text.lower(), text.lower())
    if name not in STRATEGIES:
        known = ", ".join(sorted([*STRATEGIES, *_ALIASES]))
        raise InputError(
            f"by: there is no rule {text!r:.60}; the rules are {known}. "
            "For an outside result write cite(...)"
        )
    return name


def line_of(script: Script, row: Row, frame: Frame) -> Line:
    line = Line(script.setting.expand(row.claim), written=row.claim, why=row.why)
    sources = []
    for hint in row.by:
        if isinstance(hint, Citation):
            sources.append(hint.source)
        elif isinstance(hint, str):
            line = replace(line, strategy=_strategy(hint))
        else:
            line = replace(line, hints=(*line.hints, _resolved(script, hint)))
    if sources and script.loosened & script.setting.expand_frame(frame).around(line.claim).free:
        return line  # the source was cited under a hypothesis that is gone
    return replace(line, source="; ".join(dict.fromkeys(sources)))


def _resolved(script: Script, hint: Any) -> Any:
    setting = script.setting
    if isinstance(hint, LawUse):
        return UseLaw(
            hint.name, tuple(setting.expand(setting.read(t, hint.name)) for t in hint.terms)
        )
    subject, given = (hint.subject, hint.values) if isinstance(hint, Instance) else (hint, {})
    values = {
        to_name(name, "at"): setting.expand(setting.value(value, f"the value of {name}"))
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
        if not script.origin:  # a variant may have dropped it
            script.require_hypotheses([subject.name], "by")
        return UseFact(f"the hypothesis {subject.name}", formula, tuple(values.items()))
    if getattr(subject, "_setting", None) is setting:
        formula = script.formula_of(subject)
        bound = {leaf.value for part in formula.walk() for leaf in part.bound}
        _refuse_strangers(values, bound, "that line")
        return UseFact("an earlier line", formula, tuple(values.items()))
    if isinstance(subject, Checkable):
        raise _no_hint(subject)
    return hint


def _refuse_strangers(values: Mapping[str, Term], names: set[str], owner: str) -> None:
    for name in values.keys() - names:
        raise InputError(f"at: {owner} has no name {name}; it has {', '.join(sorted(names))}")
