"""Equations that may define or assign, and claim nothing."""

from dataclasses import replace

from symbounds.drafts.context.facts import (
    defining,
    is_named,
    key,
    left_side,
    sides_of,
    stating,
)
from symbounds.drafts.context.unused import is_recent
from symbounds.drafts.english import cues
from symbounds.drafts.reading.step import Step
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    solid,
    tex,
    walk,
)


def is_a_rule(step: Step) -> bool:
    """As x_{t+1} = ..., alone in its row."""
    symbol, *rest = left_side(step.nodes)
    return step.links == 1 and not rest and tex(symbol.sub or symbol.sup or ()).endswith("+1")


def names_a_set(left: Nodes, sign: Node, right: Nodes) -> bool:
    """As H = {h : ...}, which reads as a definition like any other."""
    members = solid(right)
    is_set = len(members) == 1 and members[0].is_bracket(r"\{") and not members[0].has_scripts
    is_set = is_set and any(p.kind == "relation" or p.is_sign(",", ":") for p in members[0].inside)
    return is_set and sign.text == "eq" and is_named(solid(left))


def assigns(step: Step, lead_in: str) -> bool:
    """As x = x/2 does, unless the text draws it as a conclusion."""
    is_update = not defining(stating(step.nodes, step.text, step.sign)).nodes
    return is_update and not (cues.asserts(lead_in) or cues.draws_a_consequence(lead_in))


def is_new(step: Step) -> bool:
    """Whether an equation gives a symbol its first value, or a function what may be a new one."""
    left, right = sides_of(step.nodes)
    symbol = key(left[0])
    old = [f for f in step.scope.facts if f.defines and symbol in f.subjects and not f.is_distant]
    is_restated = step.links == 1 and len(left) > 1 and any(left_side(f.nodes) == left for f in old)
    is_known = bool(old) and not is_restated
    is_assumed = any(
        term.op == "eq" and term.args[0] is not term.args[1] and left[0].text in term.names
        for term in step.scope.assumptions
    )
    is_on_both = any(replace(part, sup=None) == replace(left[0], sup=None) for part in walk(right))
    just_said = (f for f in step.facts if is_recent(f, step) and not (f.defines or f.quality))
    is_solved_for = any(symbol in f.symbols and "=" in f.text and f.nodes for f in just_said)
    return not (is_known or is_assumed or is_on_both or (is_solved_for and len(left) == 1))
