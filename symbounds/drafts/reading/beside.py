"""Give a step the conditions, reasons and arrows that stand beside it in its display."""

from bisect import bisect
from contextlib import suppress
from dataclasses import replace
from math import inf

from symbounds.drafts.context.facts import (
    Fact,
    Grade,
    read_condition,
    stating,
)
from symbounds.drafts.reading.step import Step
from symbounds.kernel.terms import Term, all_of, conjuncts, node
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.layout import Layout, Statement
from symbounds.syntax.latex.read.logic import has_relation
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    Unread,
    letters,
    tex,
    walk,
)
from symbounds.syntax.latex.read.source import Token

NEAR = 8  # side conditions on either side of a statement that may bear on it


class Beside:
    """What stands beside the claims of one display."""

    def __init__(self, layout: Layout, findings: Findings) -> None:
        self.layout, self.findings = layout, findings
        statements = layout.statements
        self.sides = [k for k, s in enumerate(statements) if s.role != "claim"]
        self.claims = [k for k, s in enumerate(statements) if s.role == "claim" and s.signs]
        self.runs, self.premises = _runs(statements)
        self.conditions: dict[int, Term | None] = {}

    def notes(self, step: Step, nodes: Nodes, sign: Node) -> None:
        """What stands over the relation, or under a brace, may be a reason for the step."""
        if tex(sign.note) == "?":
            step.hedges.append("it has a question mark over its relation")
        for part in walk(nodes):
            if has_relation(part.note):
                with suppress(Unread):
                    found = readings(read_condition, part.note, step.scope.setting, self.findings)
                    grade = Grade.CLAIMED if len(found[0]) == 1 else Grade.POSSIBLE
                    step.facts.append(_aside(part.note, all_of(found[0]), part.token, grade))

    def condition(self, statement: Statement, step: Step, mentioned: set[str]) -> Term | None:
        nodes = tuple(statement.nodes)
        if not statement.signs:
            return None
        if id(statement) not in self.conditions:
            self.conditions[id(statement)] = None
            with suppress(Unread):
                found = readings(read_condition, nodes, step.scope.setting, self.findings)[0]
                is_sure = len(found) == 1 and not statement.any_fault
                self.conditions[id(statement)] = found[0] if is_sure else None
        term = self.conditions[id(statement)]
        if term is None and not mentioned.isdisjoint(letters(nodes)):
            step.hedges.append(f"the display also says {tex(nodes)}, which was not read")
        return term

    def side_conditions(self, step: Step, position: int, mentioned: set[str]) -> None:
        statements = self.layout.statements
        own = statements[position]
        nearest = bisect(self.sides, position)
        for k in self.sides[max(nearest - NEAR, 0) : nearest + NEAR]:
            side = statements[k]
            term = self.condition(side, step, mentioned)
            if term is None:
                continue
            earlier = bisect(self.claims, k)
            owner = self.claims[earlier - 1] if earlier else position
            on_its_row = side.nodes[0].token.line in range(step.lines[0], step.lines[1] + 1)
            applies = owner == position and (k < position or side.row >= own.row or on_its_row)
            is_given = side.role == "condition" and applies and not self.layout.hedges
            if is_given:
                step.givens += conjuncts(term)
            else:
                is_reason = side.role == "reason" and not self.layout.hedges
                is_reason &= on_its_row or term.op == "eq" or self.is_after(side, own, step)
                grade = Grade.CLAIMED if is_reason else Grade.POSSIBLE
                step.facts.append(_aside(tuple(side.nodes), term, side.signs[0].token, grade))

    def is_after(self, reason: Statement, claim: Statement, step: Step) -> bool:
        """Whether it ends the step's row, though on a later line of the source."""
        line = reason.nodes[0].token.line
        later = (sign.token.line for sign in claim.signs if sign.token.line > step.sign.line)
        return step.sign.line < line < min(later, default=inf) and reason.first_row <= claim.row

    def arrows(self, step: Step, position: int) -> None:
        """What follows an arrow is claimed only where that which precedes it holds."""
        statements = self.layout.statements
        *earlier, own = self.runs[position]
        link = statements[own[0]].link
        if not link:
            return
        mentioned = letters(statements[position].nodes)
        terms = [
            self.condition(statements[k], step, mentioned) for group in earlier[-9:] for k in group
        ]
        known = [part for term in terms if term for part in conjuncts(term)]
        if not terms or None in terms or self.layout.hedges:
            step.hedges.append("it follows from something that was not read in full")
        if link == "implies":
            if self.layout.hedges:
                nodes = tuple(statements[position].nodes)
                step.facts += [_aside(nodes, term, step.sign, Grade.POSSIBLE) for term in known]
            else:
                step.givens += known
            return
        before = terms[-len(earlier[-1]) :] if earlier else [None]
        after = [self.condition(statements[k], step, set()) for k in own]
        if None in before or None in after or self.layout.hedges:
            step.unread = "the two sides of the arrow are not both read in one way"
            return
        premise, whole = all_of(filter(None, before)), all_of(filter(None, after))
        forward = [node("implies", premise, step.readings[0])] if link == "iff" else []
        step.readings = [all_of([*forward, node("implies", whole, premise)])]


def _aside(nodes: Nodes, term: Term, place: Token, grade: Grade) -> Fact:
    return replace(stating(nodes, tex(nodes), place, grade), term=term, is_remark=True)


def _runs(statements: list[Statement]) -> tuple[dict[int, list[list[int]]], set[int]]:
    """For each claim, the groups of claims that arrows lead through to it; and the premises."""
    runs: dict[int, list[list[int]]] = {}
    premises: set[int] = set()
    run: list[list[int]] = []
    for k, statement in enumerate(statements):
        if statement.role != "claim" or not (statement.signs or statement.link or not run):
            continue
        if statement.link:
            if len(run) == 1 and not statement.is_spoken and not statements[run[0][0]].link:
                premises.update(run[0])
            run = [*run[-9:], [k]]
        elif run and statement.first_row == statements[run[-1][-1]].row:
            run[-1].append(k)
        else:
            run = [[k]]
        runs[k] = run
    return runs, premises
