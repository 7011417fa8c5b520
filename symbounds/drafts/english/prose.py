"""Read the sentences of a draft: what each supposes, defines or asserts, and of which symbols."""

import re
from contextlib import suppress
from dataclasses import replace

from symbounds.drafts.context.facts import (
    Fact,
    Grade,
    defining,
    is_named,
    sides_of,
    stating,
)
from symbounds.drafts.english.depending import dependences
from symbounds.drafts.english.describing import about
from symbounds.drafts.english.naming import namings
from symbounds.drafts.english.optima import facts_of_optimum
from symbounds.drafts.english.orderings import facts_of_ordering
from symbounds.drafts.english.relations import facts_in, kinds_in
from symbounds.drafts.english.sentences import SUPPOSING, Role, Sentence, cut
from symbounds.drafts.english.subjects import Subjects
from symbounds.drafts.reading.scan import Prose
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.nodes import Nodes, Unread, solid, tex

_LEFTWARDS = (r"\Leftarrow", r"\Longleftarrow", r"\impliedby")
_PIECES = re.compile(
    "|".join(rf"\b(?P<{role.name}>{role.value})\b" for role in Role)
    + r"|(?P<group>\$\d+\$(?:(?:, and|,| and) \$\d+\$(?!-))*)"
)
_RESTATES = ("i.e", "that is,", "namely")
_CONVENTION = re.compile(
    r"\b(arithmetic|operations|additions?|computations)\b"
    r".* (mod(ulo)?|finite field|field (with|of) \S+ elements)\b"
    r"|\blog\w* .*\bbase[- ](10|ten)\b|\bbase[- ](10|ten) log"
)
_WITH = re.compile(r"\bwith (?:(?:[-a-z]+ ){1,3}\$\d+\$,? and )?(?:[-a-z]+ ){0,4}$")
_IS_ACHIEVED = re.compile(r", $|\b(is|are) chosen $|^\W*(we )?(choose|pick|take|fix) [^,]*$")
_DEFINED_FOR = re.compile(r"\bdefined,? for (\w+ ){0,2}\$\d+\$,? $")
_GOES_ON_TO = re.compile(r",? ?((up )?to|through|until) \$|,? ?(…|%)")
_IS_NAMED = re.compile(r" (is|are|denotes?) (the|an?|our) ")
_IS_SUCH = re.compile(
    r" (is (sub-?gaussian|sub-?exponential|convex|concave|bounded|unbiased|\$\d+\$-)"
    r"|has (mean|variance))"
)
_NAMES = re.compile(r"\bthe [-a-z ]{1,50}(?:\$\d+\$ (?:[a-z]+ )?)?(?<= )(is|as|by):? $")
_CONDITION_THEN_CLAIM = re.compile(r"(\[[^]]*\])? ?(then,? )?(for|if|when(ever)?) .*, \$\d+\$")


def sentences(
    prose: Prose, follows_display: bool, leads_to_display: bool, are_hypotheses: bool
) -> list[Sentence]:
    found = cut(prose, follows_display, leads_to_display)
    return [_Reader(sentence, are_hypotheses).run() for sentence in found]


class _Reader(Subjects):
    def __init__(self, sentence: Sentence, is_hypothesis: bool) -> None:
        super().__init__(sentence, is_hypothesis)
        self.ends_in_a_claim = sentence.has_ended and _CONDITION_THEN_CLAIM.fullmatch(self.text)
        self.named = dict(namings(sentence))

    def run(self) -> Sentence:
        text, sentence = self.text, self.sentence
        for k in re.findall(r"@(\d+)@", text):
            sentence.labels += [label.strip() for label in self.prose.labels[int(k)].split(",")]
        brackets, outer = (*sentence.parse.remarks, *sentence.parse.digressions), None
        for piece in _PIECES.finditer(text) if "$" in text else ():
            if any(piece.start() in bracket for bracket in brackets):
                outer = outer or self.role
            elif outer:
                self.role, outer = outer, None
            if piece.lastgroup == "group":
                self.group(piece)
            elif piece[0] == "by" and _DEFINED_FOR.search(text, 0, piece.start()):
                self.role = Role.DEFINE
            elif piece[0] in _RESTATES and self.role in (Role.LET, Role.ASSUME):
                self.role = Role.ASSUME
            elif text.startswith("so that", piece.start()) and self.is_a_purpose(piece.start()):
                self.role = Role.AIM
            elif piece.start() >= self.read_until:
                self.turn(Role[str(piece.lastgroup)])
        self.quantify()
        sentence.facts += dependences(sentence)
        if first := re.match(r"\W*?(\$\d+\$)", text):
            tokens = {token.text for token in self.prose.formulas[int(first[1][1:-1])]}
            sentence.is_converse = len(tokens) < 5 and not tokens.isdisjoint(_LEFTWARDS)
        place = self.prose.start if re.search(r"\b(mod|base|field)", text) else None
        if place and (found := _CONVENTION.search(self.spelled(text))):
            sentence.facts.append((Role.ASSUME, Fact(place, found[0], is_vague=True)))
        return sentence

    def is_a_purpose(self, at: int) -> bool:
        """Else "so that" draws a consequence, or says how something was chosen."""
        is_open = self.role in (Role.AIM, Role.IF, Role.SOME) or self.sentence.disowns
        return is_open or not _IS_ACHIEVED.search(self.text[:at])

    def turn(self, role: Role) -> None:
        is_weak = role in (Role.REASON, Role.FOR) and self.role is Role.AIM
        is_weak |= role is Role.WHERE and self.role is Role.CASE
        if not is_weak and not (role is Role.REASON and self.role is Role.DEFINE):  # "defined by"
            self.role = role

    def quantify(self) -> None:
        """What is supposed or defined "for all t" is so at each t that the sentence allows."""
        facts = self.sentence.facts
        ranges = [fact for role, fact in facts if role in (Role.ALL, Role.FOR)]
        for k, (role, fact) in enumerate(facts):
            own = [r for r in ranges if not r.subjects.isdisjoint(fact.symbols - fact.subjects)]
            if own and role not in (Role.ALL, Role.FOR):
                general = fact.general.union(*(r.subjects for r in own if r.quantifies))
                guards = tuple(r for r in ranges if not r.symbols.isdisjoint(fact.symbols))
                facts[k] = role, replace(fact, general=general, guards=guards)
        particular = {s for role, fact in facts if role is Role.SOME for s in fact.subjects}
        facts[:] = [
            (role, replace(f, general=f.general - particular) if f.general & particular else f)
            for role, f in facts
        ]

    def group(self, piece: re.Match[str]) -> None:
        marks, self.at = re.findall(r"\$\d+\$", piece[0]), piece.start()
        self.end, self.is_aside = piece.end(), int(marks[0][1:-1]) in self.prose.asides
        formulas = [nodes for nodes in map(self.nodes, marks) if nodes]
        for mark in filter(self.named.__contains__, marks):
            self.name(self.named[mark])
        is_first_of_many = _GOES_ON_TO.match(self.text, self.end) or any(
            tex(nodes) == r"\dots" or tex(nodes).isdigit() for nodes in formulas[1:]
        )
        for nodes in formulas:
            if is_first_of_many and re.fullmatch(r"[a-z]=\d+", tex(nodes)):  # as in "t = 1 to T"
                self.add(replace(about(nodes[:1], tex(nodes[:1])), quality="true"))
                continue
            is_last = nodes is formulas[-1] and piece.end() == len(self.text)
            if is_last and self.ends_in_a_claim and self.role in (Role.FOR, Role.ALL, Role.IF):
                self.role = Role.CLAIM
            if self.is_put_in(nodes):
                self.role = Role.CHOOSE
            if any(part.kind == "relation" for part in nodes):
                self.relations(nodes)
        if not self.text.startswith("-", self.end) and self.named.keys().isdisjoint(marks):
            self.read_subjects(formulas, piece)

    def is_put_in(self, nodes: Nodes) -> bool:
        """As the value in "by Lemma 2 with a = 1/x", or in "descent with step size 1/L"."""
        return (
            self.role in (Role.NONE, Role.REASON, Role.CLAIM)
            and self.sentence.is_new
            and [part.text for part in nodes if part.kind == "relation"] == ["eq"]
            and bool(_WITH.search(self.text[: self.at][-60:]))
        )

    def name(self, equation: Nodes) -> None:
        outer, self.role = self.role, self.role if self.role is Role.WHERE else Role.DEFINE
        self.relations(equation)
        self.role = outer

    def relations(self, nodes: Nodes) -> None:
        self.sentence.kinds |= kinds_in(nodes)
        for fact in facts_of_ordering(nodes):
            self.add(fact)
        whole, outer = [nodes], self.role
        conditions: list[Nodes] = []
        is_plain = any(part.is_sign(":") for part in nodes) or len(sides_of(nodes)) < 3
        if not is_plain or any(part.kind in ("logic", "text") for part in nodes):
            with suppress(Unread, RecursionError):
                layout = lay_out(nodes)
                if layout.hedges or any(s.link or s.any_fault for s in layout.statements):
                    return self.add(replace(stating(nodes, tex(nodes), nodes[0].token), nodes=()))
                parts = [(s.role, solid(s.nodes)) for s in layout.statements if s.nodes]
                is_quantified = any(part.text == "forall" for part in nodes)
                whole = [part for role, part in parts if role == "claim" or not is_quantified]
                conditions = [part for role, part in parts if role != "claim" and is_quantified]
        for part in whole:
            for fact in self.relation(part):
                self.add(fact)
        self.role = Role.ALL
        for part in conditions:
            for fact in self.relation(part) or [replace(about(part, ""), quality="true")]:
                self.add(fact)
        self.role = outer

    def relation(self, nodes: Nodes) -> list[Fact]:
        signs = [part for part in nodes if part.kind == "relation"]
        if not signs:
            return []
        self.sentence.kinds |= kinds_in(nodes)
        sides, place = sides_of(nodes), signs[0].token
        if signs[0].text == "defined" and len(signs) == 1:
            sides.reverse()
        for fact in facts_of_optimum(nodes, place):
            self.add(fact)
        is_marked = signs[0].text in ("defines", "defined")
        is_set = self.role in (*SUPPOSING, Role.CHOOSE, Role.NONE, Role.FOR, Role.REASON)
        is_set |= self.role is Role.CLAIM and self.is_subject()
        is_listed = len(sides) > 1 and any(part.is_sign(",") for part in sides[1])
        # f(u) = f(v) gives f no new value.
        is_set &= not (sides[0][1:] and is_named(sides[1]) and sides[0][0] == sides[1][0])
        if (
            (is_marked or (signs[0].text == "eq" and is_set))
            and is_named(sides[0])
            and not is_listed
        ):
            equation = (*sides[0], replace(signs[0], text="eq"), *sides[1])
            is_rule = is_marked or (self.role is not Role.ASSUME and "such that" not in self.text)
            definition = defining(stating(equation, tex(equation), place), is_rule)
            if is_marked and self.role in (Role.NONE, Role.CLAIM, Role.REASON):
                self.role = Role.DEFINE
            elif (
                self.role in (Role.NONE, Role.CLAIM)
                and self.is_naming()
                and len(definition.symbols) > 1
            ):
                self.role, definition = Role.DEFINE, definition.at_most(Grade.CLAIMED)
            if len(signs) == 1 or signs[1].text == "in":
                rest = (*sides[0], signs[1], *sides[2]) if signs[1:] else ()
                self.sentence.kinds |= kinds_in(rest)
                return [definition]
            rest = nodes[nodes.index(signs[0]) + 1 :]
            return [
                definition,
                *(f.at_most(Grade.CLAIMED) for f in facts_in(rest, tex(rest), place)),
            ]
        return facts_in(nodes, tex(nodes), place)

    def is_subject(self) -> bool:
        """As the sum in "then S = a + b is convex": the claim is about what the equation names."""
        return bool(_IS_SUCH.match(self.text, self.end))

    def is_naming(self) -> bool:
        """As "S = a + b is the total", and "the total is S = a + b"."""
        if self.role is Role.CLAIM:
            return self.is_subject()
        is_named_so = _IS_NAMED.match(self.text, self.end) or _NAMES.search(self.text[: self.at])
        return (self.is_understood or self.is_in(self.sentence.parse.namings)) and bool(is_named_so)
