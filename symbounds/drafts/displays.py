"""Read one display: which of its relations are claims, and under what conditions."""

from bisect import bisect
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from symbounds.drafts import cues
from symbounds.drafts.scan import Display
from symbounds.drafts.scope import Scope, Scopes, read_condition
from symbounds.kernel.terms import Term, all_of, conjuncts, node
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.grammar import Reader
from symbounds.syntax.latex.read.layout import Layout, Statement
from symbounds.syntax.latex.read.logic import chain, has_relation
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    OutOfScope,
    Unread,
    letters,
    solid,
    split,
    tex,
    walk,
)
from symbounds.syntax.latex.read.probability import common_measure
from symbounds.syntax.latex.read.source import Token

_SETTLES = ("definition", "hypothesis")
_NEAR = 8  # side conditions on either side of a statement that may bear on it
MAX_LATE = 50  # steps that the words after a display may bear on
_NO_CLAIM = {"in": "membership", "other": "membership or limit", "independent": "independence"}


@dataclass
class Step:
    sign: Token
    text: str  # in LaTeX, with the macros expanded
    scope: Scope
    lines: tuple[int, int]
    readings: list[Term] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    givens: list[Term] = field(default_factory=list)  # conditions that the display itself sets
    premises: list[Term] = field(default_factory=list)  # what it may lean on, without saying so
    said: list[Term] = field(default_factory=list)  # the same, from the running text
    hedges: list[str] = field(default_factory=list)  # why a failure may be no error
    unread: str = ""
    is_out_of_scope: bool = False
    passed_over: str = ""  # what it is, if it is no claim
    cited: str = ""
    has_measure: bool = False  # its E and P have a subscript
    averaged: frozenset[str] = frozenset()  # the letters of that subscript
    has_root: bool = False  # it has \sqrt[n], which authors also take of negative numbers
    may_define: bool = False
    speaks_of_laws: bool = False  # the text before it mentions independence or symmetry


class Walk:
    """How far we have come in a draft."""

    def __init__(self, scopes: Scopes) -> None:
        self.scopes = scopes
        self.findings = Findings()
        self.steps: list[Step] = []
        self.latest: list[Step] = []  # of the last display
        self.last_side: Nodes = ()


def _is_symbol(nodes: Nodes) -> bool:
    return len(nodes) == 1 and nodes[0].kind in ("letter", "word")


def _is_named(nodes: Nodes) -> bool:
    """A symbol, or a function at its arguments."""
    return _is_symbol(nodes[:1]) and len(nodes) < 3 and all(n.is_bracket("(") for n in nodes[1:])


def _may_define(step: Step) -> bool:
    """Whether an equation has a new symbol alone on its left."""
    if not step.readings or step.readings[0].op != "eq":
        return False
    symbol, value = step.readings[0].args
    if symbol.op not in ("var", "index") or symbol in value.walk():
        return False
    fixed = any(
        term.op == "eq" and term.args[0] is not term.args[1] and symbol in term.walk()
        for term in step.scope.assumptions
    )
    return not fixed and step.scope.definitions.get(symbol) is None


class DisplayReader:
    def __init__(self, so_far: Walk, display: Display, layout: Layout) -> None:
        self.so_far, self.display, self.layout = so_far, display, layout
        self.scopes, self.findings = so_far.scopes, so_far.findings
        self.cue = "hypothesis" if self.scopes.is_given else cues.introduction(display.lead_in)
        self.declarations = [c for c in display.comments if c.kind not in ("cite", "skip")]
        self.hedges = [f"the display says '{words}'" for words in layout.hedges]
        if limitation := cues.limitation(display.lead_in):
            self.hedges.append(f"the text says '{limitation}'")
        self.conditions: dict[int, Term | None] = {}
        self.scope_for: tuple[Scope, int, Scope] | None = None

    def scope(self, line: int) -> Scope:
        """The comments inside a display hold from their line to its end."""
        comments = [comment for comment in self.declarations if comment.token.line <= line]
        outer = scope = self.scopes.current
        if self.scope_for and self.scope_for[:2] == (outer, len(comments)):
            return self.scope_for[2]
        for comment in comments:
            scope = scope.declaring(comment, self.findings)
        self.scope_for = outer, len(comments), scope
        return scope

    def run(self) -> None:
        statements = self.layout.statements
        self.scope(self.display.tokens[-1].line if self.display.tokens else 0)  # for their errors
        self.sides = [k for k, s in enumerate(statements) if s.role != "claim"]
        self.claims = [k for k, s in enumerate(statements) if s.role == "claim" and s.signs]
        self.runs, premises = _runs(statements)
        for k, statement in enumerate(statements):
            follower = next((s for s in statements[k + 1 : k + 9] if s.role == "claim"), None)
            if statement.role != "claim":
                self.pass_over(statement, statement.role)
            elif not statement.signs:
                self.loose(statement, statements[k - 1] if k else None, follower)
            elif k in premises:
                self.pass_over(statement, "premise")
            else:
                self.chain(k)

    def choice(self) -> None:
        """Read an inline ``symbol = value`` as a definition."""
        if [len(statement.signs) for statement in self.layout.statements] != [1]:
            return
        [statement], self.sides = self.layout.statements, []
        [sign], (left, right) = statement.signs, statement.sides
        if sign.text in ("eq", "defines") and _is_symbol(solid(left)):
            self.define(left, sign, right, self.scopes.current, statement)

    def new_step(self, left: Nodes, sign: Node, right: Nodes) -> Step:
        lines = [part.token.line for part in (sign, *right) if part.token.file == sign.token.file]
        last = max([*lines, *(part.token.line for part in walk(right[-1:]))])
        text = f"{tex(left)} {tex([sign])} {tex(right)}".strip()
        step = Step(sign.token, text, self.scope(last), (sign.token.line, last))
        self.so_far.steps.append(step)
        return step

    def pass_over(self, statement: Statement, role: str) -> None:
        sides = statement.sides
        for k, sign in enumerate(statement.signs):
            self.new_step(sides[k], sign, sides[k + 1]).passed_over = role

    def loose(self, term: Statement, before: Statement | None, after: Statement | None) -> None:
        """Terms outside any relation. The next display may go on from them."""
        nodes = solid(term.nodes)
        unknown = next((part for part in nodes[1:-1] if part.kind == "unknown"), None)
        if unknown and not before:
            step = self.new_step(
                nodes[: nodes.index(unknown)], unknown, nodes[nodes.index(unknown) + 1 :]
            )
            step.unread = f"{unknown.text} is not known, and may be a relation"
        for table in (part for part in walk(nodes) if part.kind == "environment"):
            for row in split(table.inside, lambda part: part.kind == "row"):
                signs = [part for part in row if part.kind == "relation"]
                self.pass_over(Statement(list(row), signs), "system of conditions")
        if not (after or (len(nodes) == 1 and nodes[0].is_bracket("("))):
            self.so_far.last_side = () if before else nodes

    def read(self, nodes: Nodes, scope: Scope) -> tuple[list[Term], list[str]]:
        return readings(partial(chain, lists=True), nodes, scope.setting, self.findings)

    def chain(self, position: int) -> None:
        statement = self.layout.statements[position]
        sides, cue = statement.sides, self.cue
        if not solid(sides[0]) and not position:
            sides[0] = self.so_far.last_side
        for k, sign in enumerate(statement.signs):
            left, right = sides[k], sides[k + 1]
            step = self.new_step(left, sign, right)
            defines = sign.text == "eq" and not k and _is_named(solid(left))
            if sign.text in _NO_CLAIM:
                step.passed_over = _NO_CLAIM[sign.text]
                self.suppose((*left, sign, *right), step.scope)
            elif sign.text in ("defines", "defined") or (defines and cue in _SETTLES):
                step.passed_over = "definition"
                self.define(left, sign, right, step.scope, statement)
            elif cue == "hypothesis":
                step.passed_over = "hypothesis"
                self.suppose((*left, sign, *right), step.scope)
            else:
                step.unread = statement.cut_sides.get(k) or statement.cut_sides.get(k + 1, "")
                self.claim(step, left, sign, right, position)
                inner = (*(left if k else ()), *(right if k + 2 < len(sides) else ()))
                if any(part.is_sign(r"\wedge", r"\vee") for part in inner):
                    step.hedges.append("its \\wedge or \\vee may mean 'and' or 'or'")
                step.may_define = defines and _may_define(step)
                if step.may_define or cue == "condition":
                    self.suppose((*left, sign, *right), step.scope)
        self.so_far.last_side = () if statement.any_fault else sides[-1]

    def suppose(self, nodes: Nodes, scope: Scope) -> None:
        try:
            found = readings(read_condition, nodes, scope.setting, self.findings)
        except Unread:
            return
        self.scopes.current = self.scopes.current.supposing(all_of(found[0]))
        if cues.qualifies(self.display.lead_in) and self.cue != "claim":
            for step in self.so_far.latest[-MAX_LATE:]:
                step.premises += found[0]

    def define(
        self, left: Nodes, sign: Node, right: Nodes, scope: Scope, statement: Statement
    ) -> None:
        if sign.text == "defined" or not _is_symbol(solid(left)):
            left, right = right, left
        if not _is_symbol(solid(left)):
            return
        try:
            [symbol] = readings(Reader.expression, left, scope.setting, self.findings)[0]
        except (Unread, ValueError):
            return
        if symbol.op not in ("var", "index"):
            return
        try:
            values = readings(Reader.expression, right, scope.setting, self.findings)[0]
        except Unread:
            values = []
        is_plain = len(values) == 1 and not (
            statement.any_fault or self.sides or self.layout.hedges
        )
        is_plain = is_plain and common_measure(right) is None and sign.spelling != r"\equiv"
        value = values[0] if is_plain and symbol not in values[0].walk() else None
        self.scopes.current = self.scopes.current.defining(symbol, value)
        if "where" in self.display.lead_in[-20:]:
            for step in self.so_far.latest:
                if any(symbol in reading.walk() for reading in step.readings):
                    step.hedges.append(f"the text goes on to define {tex(left)}")

    def claim(self, step: Step, left: Nodes, sign: Node, right: Nodes, position: int) -> None:
        nodes = (*left, sign, *right)
        try:
            if fault := step.unread or self.layout.statements[position].fault:
                raise Unread(fault)
            if not solid(left):
                raise Unread("the relation has no formula on its left")
            step.readings, step.doubts = self.read(nodes, step.scope)
        except Unread as error:
            step.unread, step.is_out_of_scope = str(error), isinstance(error, OutOfScope)
            return
        step.has_measure = common_measure(nodes) is not None
        step.averaged = frozenset(letters(common_measure(nodes) or ()))
        step.has_root = any(part.text == r"\sqrt" and part.parts[1:] for part in walk(nodes))
        step.speaks_of_laws = cues.speaks_of_laws(self.display.lead_in)
        step.hedges += self.hedges
        if self.cue == "condition" or (self.cue == "definition" and sign.text != "eq"):
            step.hedges.append("the text presents it as a condition")
        self.side_conditions(step, position, letters(nodes))
        self.notes(step, nodes, sign)
        self.arrows(step, position)

    def notes(self, step: Step, nodes: Nodes, sign: Node) -> None:
        """What stands over the relation, or under a brace, may be a reason for the step."""
        if tex(sign.note) == "?":
            step.hedges.append("it has a question mark over its relation")
        for part in walk(nodes):
            if has_relation(part.note):
                with suppress(Unread):
                    found = readings(read_condition, part.note, step.scope.setting, self.findings)
                    step.said += conjuncts(all_of(found[0]))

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
        for k in self.sides[max(nearest - _NEAR, 0) : nearest + _NEAR]:
            side = statements[k]
            term = self.condition(side, step, mentioned)
            if term is None:
                continue
            earlier = bisect(self.claims, k)
            owner = self.claims[earlier - 1] if earlier else position
            on_its_row = side.nodes[0].token.line in range(step.lines[0], step.lines[1] + 1)
            applies = owner == position and (k < position or side.row >= own.row or on_its_row)
            is_given = side.role == "condition" and applies and not self.layout.hedges
            (step.givens if is_given else step.premises).extend(conjuncts(term))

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
            (step.premises if self.layout.hedges else step.givens).extend(known)
            return
        before = terms[-len(earlier[-1]) :] if earlier else [None]
        after = [self.condition(statements[k], step, set()) for k in own]
        if None in before or None in after or self.layout.hedges:
            step.unread = "the two sides of the arrow are not both read in one way"
            return
        premise, whole = all_of(filter(None, before)), all_of(filter(None, after))
        forward = [node("implies", premise, step.readings[0])] if link == "iff" else []
        step.readings = [all_of([*forward, node("implies", whole, premise)])]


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
