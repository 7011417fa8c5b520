"""Read one display: which of its relations are claims, and under what conditions."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

from symbounds.drafts import customs
from symbounds.drafts.context.facts import (
    Fact,
    Grade,
    defining,
    is_named,
    key,
    left_side,
    listed_symbols,
    stating,
    subject_of,
)
from symbounds.drafts.context.standing import requantified
from symbounds.drafts.english import cues, unwritten
from symbounds.drafts.english.optima import facts_of_optimum
from symbounds.drafts.english.qualities import INDEPENDENT
from symbounds.drafts.english.relations import facts_in, kinds_in
from symbounds.drafts.linear.interchange import differentiated
from symbounds.drafts.linear.reasons import justifications, relied_on
from symbounds.drafts.reading import braces
from symbounds.drafts.reading.beside import NEAR, Beside
from symbounds.drafts.reading.equations import assigns, is_a_rule, is_new, names_a_set
from symbounds.drafts.reading.scan import Display
from symbounds.drafts.reading.scope import Scope
from symbounds.drafts.reading.step import Step
from symbounds.drafts.reading.walk import MAX_LATE, Walk
from symbounds.kernel.terms import AVERAGES, FUNCTIONS, Term
from symbounds.syntax.latex.read.context import is_opaque
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.layout import Layout, Statement
from symbounds.syntax.latex.read.logic import chain
from symbounds.syntax.latex.read.measures import common_measure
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

_SETTLES = ("definition", "hypothesis")
_NO_CLAIM = {"in": "membership", "other": "membership or limit", "independent": "independence"}


class DisplayReader:
    def __init__(self, so_far: Walk, display: Display, layout: Layout) -> None:
        self.so_far, self.display, self.layout = so_far, display, layout
        self.scopes, self.findings = so_far.scopes, so_far.findings
        cue = display.cue or cues.introduction(display.lead_in)
        is_added = so_far.is_assumed and cues.adds_to_the_last(display.lead_in)
        self.cue = "hypothesis" if self.scopes.is_given or is_added else cue
        so_far.is_assumed = self.cue == "hypothesis" or cues.assumes(display.lead_in)
        self.declarations = [c for c in display.comments if c.kind not in ("cite", "skip")]
        self.hedges = [f"the display says '{words}'" for words in layout.hedges]
        if display.lead_in.strip(" ,\n") != "and":
            so_far.limitation = cues.limitation(display.lead_in)
        if so_far.limitation:
            self.hedges.append(f"the text says '{so_far.limitation}'")
        self.spoken_of = so_far.unwritten.at(display.lead_in, so_far.displays)
        self.justifications = justifications(display)
        self.optima: list[Fact] = []
        self.beside = Beside(layout, self.findings)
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
        self.ranges = [
            fact for k in self.beside.sides[:NEAR] for fact in self.range_of(statements[k])
        ]
        for k, statement in enumerate(statements):
            follower = next((s for s in statements[k + 1 : k + 9] if s.role == "claim"), None)
            if statement.role != "claim":
                self.pass_over(statement, statement.role)
            elif not statement.signs:
                self.loose(statement, statements[k - 1] if k else None, follower)
            elif k in self.beside.premises and not self.may_be_asserted(k):
                self.pass_over(statement, "premise")
            else:
                self.chain(k)
        if self.optima:
            self.scopes.current = self.scopes.current.knowing(self.optima)

    def may_be_asserted(self, position: int) -> bool:
        """After "we have", what an arrow starts from may be the first line of a derivation."""
        own, *later = self.layout.statements[position : position + NEAR]
        arrow = next((statement for statement in later if statement.link), own)
        is_line = len(own.signs) > 1 or arrow.first_row > own.row
        is_drawn = is_line or cues.draws_a_consequence(self.display.lead_in)
        is_range = bool(subject_of(solid(own.nodes))) and not is_line
        is_derivation = len(own.signs) > 1 and own.row > own.first_row
        is_asserted = is_derivation or cues.asserts(self.display.lead_in)
        return is_drawn and not is_range and self.cue == "claim" and is_asserted

    def range_of(self, side: Statement) -> list[Fact]:
        """A side condition, as what the display's own relations are said under."""
        nodes = solid(side.nodes)
        if side.role != "condition" or not nodes:
            return []
        if not side.signs:
            named = frozenset(map(key, listed_symbols(nodes)))
            return [Fact(nodes[0].token, tex(nodes), (), Grade.GIVEN, named, named, "true")]
        self.scopes.current = self.scopes.current.sorting(kinds_in(nodes))
        return facts_in(nodes, tex(nodes), side.signs[0].token)

    def fact(self, step: Step, grade: Grade) -> Fact:
        fact = stating(step.nodes, step.text, step.sign, grade)
        around = [*self.ranges, *(self.so_far.quantifiers if step.passed_over else ())]
        ranges = tuple(r for r in around if not r.symbols.isdisjoint(fact.symbols))
        general = frozenset().union(*(r.subjects for r in ranges)) - fact.subjects
        return replace(fact, guards=ranges, general=general)

    def new_step(self, left: Nodes, sign: Node, right: Nodes) -> Step:
        lines = [part.token.line for part in (sign, *right) if part.token.file == sign.token.file]
        last = max([*lines, *(part.token.line for part in walk(right[-1:]))])
        text = f"{tex(left)} {tex([sign])} {tex(right)}".strip()
        step = Step(sign.token, text, self.scope(last), (sign.token.line, last))
        step.nodes, step.facts = (
            (*left, sign, *right),
            [*step.scope.facts, *self.so_far.asserted[-NEAR:]],
        )
        step.display = self.so_far.displays
        self.so_far.steps.append(step)
        return step

    def pass_over(self, statement: Statement, role: str) -> None:
        sides = statement.sides
        for k, sign in enumerate(statement.signs):
            step = self.new_step(sides[k], sign, sides[k + 1])
            step.passed_over = role
            if role == "reason" and sign.text == "eq" and not statement.any_fault:
                with suppress(Unread):  # an identity that is quoted may be quoted wrongly
                    step.readings, step.doubts = self.read(step.nodes, step.scope)
                    step.hedges += self.findings.doubted(step.readings[0])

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
        claims = []
        self.name_parts(statement)
        for k, sign in enumerate(statement.signs):
            left, right = sides[k], sides[k + 1]
            step = self.new_step(left, sign, right)
            step.links = len(statement.signs)
            step.first = self.so_far.steps[-1 - k] if self.so_far.is_inductive else None
            is_sure = not (statement.any_fault or statement.link or self.layout.hedges)
            defines = sign.text == "eq" and not k and is_named(solid(left))
            is_aim = self.scopes.place == "statement" or cues.is_aim(self.display.lead_in)
            if not k and is_sure and not self.hedges and (cue in _SETTLES or not is_aim):
                self.note_optimum(step, cue in _SETTLES or sign.text == "defines")
            if sign.text in _NO_CLAIM:
                step.passed_over = _NO_CLAIM[sign.text]
                self.suppose(step, Grade.GIVEN if cue in _SETTLES and is_sure else Grade.POSSIBLE)
            elif sign.text in ("defines", "defined") or (
                defines and cue in _SETTLES and not self.is_worked_out(step)
            ):
                step.passed_over = "definition"
                self.define(step, left, sign, right, is_sure)
            elif cue == "hypothesis":
                step.passed_over = "hypothesis"
                self.suppose(step, Grade.GIVEN if is_sure else Grade.POSSIBLE)
            else:
                step.unread = statement.cut_sides.get(k) or statement.cut_sides.get(k + 1, "")
                self.claim(step, left, sign, right, position)
                inner = (*(left if k else ()), *(right if k + 2 < len(sides) else ()))
                if any(part.is_sign(r"\wedge", r"\vee") for part in inner):
                    step.hedges.append("its \\wedge or \\vee may mean 'and' or 'or'")
                lefts = {r.args[0].op for r in step.readings if r.op == "eq"}
                is_known = not lefts.isdisjoint((*AVERAGES, *FUNCTIONS, "trace", "det"))
                is_rule = cues.gives_a_rule(self.display.lead_in) and is_a_rule(step)
                step.may_define = defines and not is_known and (is_rule or is_new(step))
                step.may_define &= not any(_gives_the_value(f, step) for f in step.facts)
                if defines and step.links == 1 and assigns(step, self.display.lead_in):
                    step.hedges.append("it may be an assignment")
                step.names_a_function = cues.names_a_function(self.display.lead_in)
                if position in self.beside.premises:
                    step.hedges.append("it may be only the premise of its arrow")
                    step.may_define = False
                elif cue == "condition" and cues.is_supposed(self.display.lead_in):
                    is_assumed = cues.assumes(self.display.lead_in)
                    is_hypothesis = is_sure and (is_assumed or self.scopes.place == "statement")
                    self.suppose(step, Grade.GIVEN if is_hypothesis else Grade.POSSIBLE)
                elif not cues.is_aim(self.display.lead_in) or self.scopes.place == "statement":
                    self.note_claim(step, is_sure or statement.is_spoken)
                    claims.append(step)
        if len(claims) == len(statement.signs) > 1 and not statement.any_fault:
            self.note_ends(claims, statement.signs, sides)
        self.so_far.last_side = () if statement.any_fault else sides[-1]

    def name_parts(self, statement: Statement) -> None:
        """A new name under a brace is claimed to be that of the part above it."""
        for nodes in () if statement.any_fault else braces.named_parts(tuple(statement.nodes)):
            known = (f.symbols for f in self.scopes.current.facts if not f.is_distant)
            is_reused = key(nodes[0]) in self.so_far.braced  # the next display may have an (I) too
            if is_reused or not any(key(nodes[0]) in symbols for symbols in known):
                self.so_far.braced.add(key(nodes[0]))
                fact = stating(nodes, tex(nodes), nodes[0].token, Grade.CLAIMED)
                self.scopes.current = self.scopes.current.defining(defining(fact))

    def is_worked_out(self, step: Step) -> bool:
        """As "hence S is given by", or a formula for f', after S or f has been defined."""
        if self.cue != "definition":
            return False
        symbol, *arguments = left_side(step.nodes)
        function, _, primes = key(symbol).partition("^")
        if arguments and primes.startswith("prime"):
            return any(fact.defines and function in fact.subjects for fact in step.scope.facts)
        return cues.derives_a_value(self.display.lead_in) and not is_new(step)

    def note_optimum(self, step: Step, is_given: bool) -> None:
        own = self.fact(step, Grade.GIVEN if is_given else Grade.CLAIMED)
        self.optima += [
            replace(f, general=f.general | own.general, guards=(*f.guards, *own.guards)).at_most(
                own.grade
            )
            for f in facts_of_optimum(step.nodes, step.sign)
        ]

    def note_claim(self, step: Step, is_sure: bool) -> None:
        is_equation = any(part.kind == "relation" and part.text == "eq" for part in step.nodes)
        is_limited = bool(self.hedges) or "approx" in step.text
        is_limited |= self.cue == "definition" and not is_equation
        grade = Grade.CLAIMED if is_sure and not is_limited else Grade.POSSIBLE
        fact = replace(self.fact(step, grade), steps=(step,))
        step.general |= fact.general
        if step.may_define:
            fact = defining(fact)
        self.so_far.asserted.append(fact)

    def note_ends(self, links: list[Step], signs: list[Node], sides: list[Nodes]) -> None:
        """A chain is mostly used for what it says of its two ends."""
        texts = {sign.text for sign in signs} - {"eq"}
        if texts <= {"le", "lt"} or texts <= {"ge", "gt"}:
            sign = max(signs, key=lambda s: (s.text in ("lt", "gt"), s.text != "eq"))
            nodes = (*sides[0], sign, *sides[-1])
            own = self.so_far.asserted[-len(links) :]
            fact = replace(
                stating(nodes, f"{tex(sides[0])} {tex([sign])} {tex(sides[-1])}", links[-1].sign),
                grade=max(link.grade for link in own), steps=tuple(links),
                guards=tuple({r: None for link in own for r in link.guards}),
                general=frozenset().union(*(link.general for link in own if not link.defines)),
            )  # fmt: skip
            self.so_far.asserted.append(fact)

    def suppose(self, step: Step, grade: Grade) -> None:
        own = self.fact(step, grade)
        facts = [
            replace(fact, grade=grade, guards=own.guards, general=own.general)
            for fact in facts_in(step.nodes, step.text, step.sign)
        ]
        scope = self.scopes.current.sorting(kinds_in(step.nodes))
        self.scopes.current = scope.knowing(
            f.at_most(grade, inf if not grade else 4) for f in facts
        )
        self.looking_back(facts)

    def looking_back(self, facts: list[Fact]) -> None:
        """As in "... where" and a display: it belongs to the display before."""
        if cues.qualifies(self.display.lead_in) and self.cue != "claim":
            for step in self.so_far.latest[-MAX_LATE:]:
                step.facts += facts

    def define(self, step: Step, left: Nodes, sign: Node, right: Nodes, is_sure: bool) -> None:
        if sign.text == "defined" or not is_named(solid(left)):
            left, right = right, left
        step.nodes = (*left, replace(sign, text="eq"), *right)
        is_sure = is_sure and sign.spelling != r"\equiv"
        fact = self.fact(step, Grade.GIVEN if is_sure else Grade.POSSIBLE)
        if not is_named(solid(left)):
            self.scopes.current = self.scopes.current.knowing([fact])
            return
        is_rule = sign.text != "eq" or self.cue == "definition" or self.scopes.is_given
        fact = defining(fact, is_rule)
        self.scopes.current = self.scopes.current.defining(fact)
        self.looking_back([fact])

    def claim(self, step: Step, left: Nodes, sign: Node, right: Nodes, position: int) -> None:
        nodes = (*left, sign, *right)
        try:
            if fault := step.unread or self.layout.statements[position].fault:
                raise Unread(fault)
            if not solid(left):
                raise Unread("the relation has no formula on its left")
            if names_a_set(left, sign, right) and is_new(step):
                nodes = (*left, sign, Node("command", "the set ", sign.token, (right,)))
            step.readings, step.doubts = self.read(nodes, step.scope)
        except Unread as error:
            step.unread, step.is_out_of_scope = str(error), isinstance(error, OutOfScope)
            return
        step.scope = step.scope.sorted_for(step.readings[0], self.findings)
        for own in self.ranges:
            step.facts = list(requantified(tuple(step.facts), own))
        step.has_measure = common_measure(nodes) is not None
        step.averaged = frozenset(letters(common_measure(nodes) or ()))
        step.has_root = any(part.text == r"\sqrt" and part.parts[1:] for part in walk(nodes))
        if any(part.reads_law for part in step.readings[0].walk()):
            if cues.speaks_of_laws(self.display.lead_in) and not any(
                fact.quality == INDEPENDENT for fact in step.facts
            ):
                step.hedges.append("the text speaks of independence or symmetry")
            if step.has_measure:
                step.hedges.append("we took its subscripted E and P to be over all that is random")
        step.hedges += unwritten.hedges_for(step.readings[0], self.spoken_of)
        step.hedges += unwritten.conditions_in(self.justifications)
        step.follows = cues.draws_a_consequence(self.display.lead_in)
        step.hedges += [*self.hedges, *(h for r in step.readings for h in self.findings.doubted(r))]
        step.remarks = self.findings.granted(step.readings[0])
        if self.cue == "condition" or (self.cue == "definition" and sign.text != "eq"):
            step.hedges.append("the text presents it as a condition")
        step.facts = relied_on(step.facts, self.justifications, nodes)
        step.facts += differentiated(nodes, step.facts)
        step.facts += customs.facts_for(nodes, step.readings, step.scope, self.findings)
        self.beside.side_conditions(step, position, letters(nodes))
        self.beside.notes(step, nodes, sign)
        self.beside.arrows(step, position)


def _gives_the_value(custom: Fact, step: Step) -> bool:
    """Whether it works out the step's left side for laws that this names: that is no new name."""
    if not (custom.defines and custom.term is not None and step.readings):
        return False
    left = custom.term.args[0]
    are_named = all(law.args or is_opaque(law.value) for law in left.args[1:])
    return are_named and left.op == "call" and left is step.readings[0].args[0]
