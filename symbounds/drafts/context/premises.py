"""Turn the facts that bear on a step into the premises of its question."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse
from math import inf

from symbounds.drafts.context import induction
from symbounds.drafts.context.assumed import reached
from symbounds.drafts.context.bearing import bearing_on, plain_letters
from symbounds.drafts.context.chance import NO_CHANCE, chance_in, has_a_mean
from symbounds.drafts.context.densities import KINDS, Law
from symbounds.drafts.context.facts import Fact, Grade, members_of
from symbounds.drafts.context.formulas import (
    INDICES,
    FactReader,
    sorted_as,
)
from symbounds.drafts.context.generality import Generality
from symbounds.drafts.context.implied import counts_in, may_imply, needs_of
from symbounds.drafts.context.memberships import as_a_condition
from symbounds.drafts.context.question import Premise, Question
from symbounds.drafts.context.shapes import (
    at_each_point,
    in_the_shapes_of,
    untied_arrays,
    untied_letters,
)
from symbounds.drafts.context.sorts import not_real
from symbounds.drafts.context.unused import Unused, explained_in, is_just_before, is_recent
from symbounds.drafts.english import qualities
from symbounds.drafts.english.contrary import is_overruled
from symbounds.drafts.english.described import letter_of, ties_in, tuned_in
from symbounds.drafts.judging.problems import is_range
from symbounds.drafts.linear.conventions import NO_CONVENTIONS, offered
from symbounds.drafts.linear.members import is_no_simplex
from symbounds.drafts.means.conventions import conventions
from symbounds.drafts.means.dropped import in_laws, of_other_laws
from symbounds.drafts.means.parameters import parameters_in
from symbounds.drafts.means.samples import held_in
from symbounds.drafts.reading.step import Step
from symbounds.errors import InputError
from symbounds.kernel.terms import (
    DIMENSION,
    MINUS_OO,
    OO,
    RELATIONS,
    Term,
    all_of,
    conjuncts,
    free_in,
    node,
    var,
)
from symbounds.syntax.inputs.counts import counting_names
from symbounds.syntax.latex.read.context import is_opaque
from symbounds.syntax.latex.read.measures import common_measure
from symbounds.syntax.latex.read.names import entry
from symbounds.syntax.latex.read.nodes import letters, tex

_MAX_WRITTEN = 12
_ENDS = {r"\infty": OO, r"+\infty": OO, r"-\infty": MINUS_OO}
_ALL_REALS = re.compile(r"\\in\\mathbb\{R\}$|: real( numbers?)?s?$")
_DIMENSION = re.compile(r"(?:\{R\}|\]|\\\})\^([a-zA-Z])\b")


def _letters_of(term: Term) -> set[str]:
    return {letter_of(name) for name in term.names if not is_opaque(name)} - INDICES


class Asking:
    """The question of one step, and the facts that its premises are numbered by."""

    def __init__(self, step: Step, reader: FactReader, doubted: set[Step]) -> None:
        """No premise comes from the steps in ``doubted``."""
        self.step, self.reader = step, reader
        self.setting = sorted_as(step.scope.setting, step.readings[0])
        facts, self.symbols = bearing_on(step)
        self.facts = [fact for fact in facts if doubted.isdisjoint(fact.steps)]
        self.around = [f for f in step.facts if not f.is_distant]
        self.chance = NO_CHANCE
        if any(map(has_a_mean, (step.nodes, *(f.nodes for f in self.facts if f.defines)))):
            self.chance = chance_in(step.nodes, self.around, self.setting.functions)
        self.generality, self.unused = Generality(step, self.chance), Unused(step, self.symbols)
        self.standing = self.generality.standing
        self.guards: dict[int, set[object]] = {}  # the origins of those of each earlier display
        self.foreign = of_other_laws(step.nodes, [*self.facts, *step.glossary])
        self.premises: list[Premise] = []
        self.random = tuned_in(step.prose)
        self.laws: list[Law] = []
        for source, said in enumerate(tuple(self.facts)):
            self.take(source, said)
        self.unused.note_untied()
        self.unused.note_unexplained(p.term for p in self.premises if not p.is_earlier)
        self.take_dimension()
        self.take_hypothesis()
        for said in step.glossary:
            term = self.reader.read(said, self.setting)
            if term is not None and doubted.isdisjoint(said.steps) and self.is_read(said):
                self.state(self.source(said), said, term)
        self.take_implied([fact for fact in step.facts if doubted.isdisjoint(fact.steps)])
        for said in conventions(step, tuple(self.premises), reader.findings):
            self.take(self.source(said), said)
        self.conventions = NO_CONVENTIONS
        if not all(
            r.is_real and r.free.isdisjoint(reader.findings.gradients) for r in step.readings
        ):
            self.conventions = offered(step.facts, step.text, step.sign, self.source)
        self.parameters = None
        if names := parameters_in(step):
            text = f"{', '.join(sorted(names))} not random (by custom)"
            self.parameters = names, self.source(Fact(step.sign, text, grade=Grade.CLAIMED))

    def take_dimension(self) -> None:
        """The d of R^d is the dimension. For a proof, the text must have no space but that one."""
        claim = self.step.readings[0]
        vectors = {letter_of(leaf.value) for leaf in claim.free if leaf.declared}
        spaces = {d for fact in self.step.facts for d in _DIMENSION.findall(fact.text)}
        letters = sorted(spaces & claim.names - set(counting_names(claim)))
        if not vectors or len(letters) != 1:
            return
        said = [f for f in self.facts if f.text.endswith(rf"\in\mathbb{{R}}^{letters[0]}")]
        said = [fact for fact in said if not vectors.isdisjoint(fact.letters)]
        is_sure = len(spaces) == 1 and vectors <= {x for fact in said for x in fact.letters}
        for fact in said[-1:]:
            grade = max(f.grade for f in said) if is_sure else Grade.POSSIBLE
            term = node("eq", var(letters[0]), DIMENSION)
            self.premises.append(Premise(self.source(fact), term, grade))

    def source(self, said: Fact) -> int:
        origins = [fact.origin for fact in self.facts]
        if said.origin in origins:
            return origins.index(said.origin)
        self.facts.append(said)
        self.guards[len(origins)] = set()
        return len(origins)

    def take_hypothesis(self) -> None:
        """Of an induction. It is claimed, and for no other round than the one before."""
        first = self.step.first
        if first is None or len(first.readings) != 1 or first.readings[0].op not in RELATIONS:
            return
        for aim in (f for f in self.step.aims if f.grade < Grade.POSSIBLE and not f.defines):
            statement = self.reader.read(aim, self.setting)
            if term := statement and induction.hypothesis(statement, first.readings[0].args[0]):
                said = replace(aim, text=f"{aim.text} (induction hypothesis)", origin=object())
                self.state_under(self.source(said), said, term, False, None, [])
                self.premises[-1] = self.premises[-1]._replace(is_near=True)

    def take_implied(self, around: list[Fact]) -> None:
        """A formula that is claimed, even the one being proved, holds only where it is defined."""
        own = plain_letters(self.symbols)
        aims = [replace(fact, general=frozenset()) for fact in self.step.aims]
        near = [fact for fact in (*around, *aims) if not own.isdisjoint(fact.letters)]
        written = [f for f in near if f.grade < Grade.POSSIBLE and may_imply(f.text)]
        hedged = [f for f in near if f.grade == Grade.POSSIBLE and f.steps and may_imply(f.text)]
        for said in (*hedged[-_MAX_WRITTEN // 2 :], *written[-_MAX_WRITTEN:]):
            term = self.reader.read(said, self.setting)
            if term is None or said.text == self.step.text or not self.is_read(said):
                continue
            if any(_letters_of(need) <= own for need in needs_of(term, ())):
                source = self.source(said)  # the x of an earlier section may be another
                said = said.at_most(Grade.POSSIBLE) if said.is_distant else said
                self.state(source, said, term, is_implied=True)
        near.sort(key=lambda fact: (not fact.is_distant, -fact.grade))
        counts = {count: said for said in near for count in counts_in(said.text)}
        for count, said in counts.items():
            if count.names <= own:
                grade = min(max(said.grade, Grade(bool(said.steps))), Grade.CLAIMED)
                self.premises.append(Premise(self.source(said), count, grade, is_implied=True))

    def take_law(self, source: int, said: Fact) -> None:
        count = len(self.unused.doubts)
        self.unused.note(said)
        with suppress(InputError, ValueError, RecursionError):
            values = tuple(
                _ENDS.get(tex(p)) or self.reader.one(p, self.setting) for p in said.parameters
            )
            doubt = "".join(self.unused.doubts[count:])
            self.laws += [Law(name, said.quality, values, source, doubt) for name in said.subjects]

    def take(self, source: int, said: Fact) -> None:
        if members := members_of(said.nodes):
            return self.unused.note(replace(said, defines=True, subjects=members))
        sets = (f.member_of for f in self.step.facts if f.subjects & said.of_entries)
        if any(is_no_simplex(members, self.step.facts) for members in sets):
            return None
        if said.quality in KINDS:
            return self.take_law(source, said)
        said, condition = as_a_condition(said, self.step.facts)
        if condition:  # the membership itself stays, for what is said of all members
            return self.take(self.source(condition), condition)
        term = self.reader.read(said, self.setting)
        if term is None and not (said.steps or self.step.readings[1:]):
            term = self.reader.read_like(said, self.setting, self.step.readings[0])
            self.facts[source] = said = said.at_most(Grade.CLAIMED) if term else said
        if term is None or (said.steps and not self.is_read(said)):
            return self.unused.note(said)
        claim = self.step.readings[0]
        said, term = at_each_point(said, term, claim)
        self.facts[source], term = said, in_the_shapes_of(claim, term, said.general)
        if said.is_distant:
            self.unused.note(said)
        elif letters := untied_letters(said, term, claim):
            self.unused.note_untied_letters(said, letters)
        elif self.generality.may_be_meant_elsewhere(said, term):
            self.unused.note(replace(said, steps=(), is_vague=False))
        if said.quality == qualities.RANDOM:
            self.random |= {entry(part.args[0])[0].value for part in conjuncts(_body(term))}
            return
        self.state(source, said, term)

    def state(self, source: int, said: Fact, term: Term, is_implied: bool = False) -> None:
        """An earlier display also holds as it stands, under what is supposed of the step too."""
        if said.origin in self.foreign:
            return None if is_implied else self.unused.note(replace(said, is_vague=True))
        general, conditions = self.generality.conditions(said)
        general -= in_laws(said) - INDICES
        self.state_under(source, said, term, is_implied, general, conditions)
        is_link = any(isinstance(s, Step) and s.display == self.step.display for s in said.steps)
        around = {fact.origin for fact in self.step.facts} if is_link else set()
        own = [
            c for c in conditions if c.origin not in around and not self.generality.still_stands(c)
        ]
        if said.steps and not said.defines and len(own) < len(conditions):
            self.state_under(source, said, term, is_implied, None, own)

    def state_under(
        self,
        source: int,
        said: Fact,
        term: Term,
        is_implied: bool,
        general: frozenset[str] | None,  # none if no letter may be changed
        conditions: list[Fact],
    ) -> None:
        guards = [self.reader.read(guard, self.setting) for guard in conditions]
        is_cited = any(said.origin is cite.origin for cite in self.step.cites)
        lost = [c for c, g in zip(conditions, guards, strict=True) if g is None and _restricts(c)]
        if lost and said.steps:
            return (
                None
                if is_implied or said in self.step.glossary
                else self.unused.note(replace(said, is_vague=not is_cited))
            )
        self.guards[source] = {condition.origin for condition in conditions}
        stated = [
            part for g in guards if g is not None for part in conjuncts(g) if not _is_idle(part)
        ]
        for step in said.steps:
            if isinstance(step, Step):
                extra = set(step.scope.assumptions) - set(self.step.scope.assumptions)
                stated += [*step.givens, *(t for t in step.scope.assumptions if t in extra)]
        names = frozenset(name for name in term.names if symbol_of(name) in (general or ()))
        domains = tuple(
            (s, c.member_of) for c in conditions if c.member_of for s in sorted(c.subjects)
        )
        is_near = is_cited or is_just_before(said, self.step)
        is_link = any(isinstance(s, Step) and s.display == self.step.display for s in said.steps)
        is_quotable = is_cited or any(said.origin is r.origin for r in self.step.results)
        is_quotable |= not said.steps and said.life == inf
        is_fixed = general is None or said.is_tentative
        if said.steps and not (said.defines or is_link or is_implied or is_fixed):
            names |= self.generality.arbitrary(said, term, is_quotable)
        pinned = self.generality.pinned(said, term)
        is_unsure = bool(lost) or self.is_of_another_law(said)
        is_unsure |= self.generality.is_put_at_chance(said, term, names)
        is_unsure |= self.generality.is_conditioned(said, term)
        is_unsure |= self.generality.has_a_random_parameter(said)
        grade = Grade.POSSIBLE if is_unsure else said.grade
        grade = max(grade, Grade.CLAIMED) if any(isinstance(s, Step) for s in said.steps) else grade
        parts = needs_of(term, names) if is_implied else filterfalse(_is_idle, conjuncts(term))
        names -= pinned
        count = len(self.premises)
        for part in parts:
            self.premises.append(
                Premise(
                    source,
                    part,
                    grade,
                    tuple(dict.fromkeys(stated)),
                    names,
                    frozenset()
                    if is_fixed
                    else self.generality.indices(said, part) - names - pinned,
                    domains,
                    said.defines and part.op == "eq" and not (is_implied or _is_a_symmetry(part)),
                    bool(said.steps),
                    said.is_distant and not is_cited,
                    is_near and not is_link,
                    is_link,
                    is_implied,
                    is_quotable,
                    said.place.line,
                    bool(said.steps) and not is_fixed and self.generality.is_generic(said, part),
                    said.is_faded and not is_unsure,
                    is_recent(said, self.step),
                )
            )
        for own in self.premises[count:]:  # a witness keeps the sign of a_t at the other rounds too
            if own.indices and said.quality and is_range(own.term):
                self.premises.append(own._replace(general=own.indices, grade=Grade.POSSIBLE))

    def is_of_another_law(self, said: Fact) -> bool:
        """A subscript that every E of a formula has is dropped, but E_x says nothing of E_y."""
        own = self.step.averaged
        return bool(own) and not own >= letters(common_measure(said.nodes) or ()) - INDICES

    def is_read(self, said: Fact) -> bool:
        return not any(isinstance(step, Step) and step.unread for step in said.steps[:1])

    def question(self) -> Question:
        step, findings = self.step, self.reader.findings
        terms = [*step.readings, *step.givens]
        said = [t for p in self.premises for t in (p.term, *p.guards)]
        near = [p.term for p in self.premises if p.defines or not (p.is_earlier or p.is_implied)]
        assumed = reached(step.scope.assumptions, [*terms, *near])
        leaves = free_in([*terms, *said, *assumed])
        names = sorted({leaf.value for leaf in leaves})
        letters = set(map(letter_of, names))
        introduced = frozenset().union(
            *(
                f.symbols if f.quality else f.subjects
                for f in self.facts
                if not (f.steps or f.defines)
                and (f.quality or (f.nodes and not any("_" in s for s in f.subjects)))
            ),
            step.general,
        )
        is_plain = not step.has_measure
        untied = sorted(untied_arrays(all_of(assumed), step.readings[0]))
        return Question(
            readings=tuple(step.readings),
            doubt=step.doubts[0] if step.doubts else "",
            givens=tuple(step.givens),
            assumed=tuple(t for t in assumed if is_plain or not any(p.reads_law for p in t.walk())),
            kinds=tuple(
                (s, k)
                for s, k in step.scope.kinds.items()
                if letter_of(entry(s)[0].value) in letters or k == {"random"}
            ),
            premises=tuple(self.premises),
            random=frozenset(self.random),
            introduced=frozenset(n for n in names if _is_among(n, introduced)),
            unbounded=frozenset(
                s for f in self.facts if _ALL_REALS.search(f.text) for s in f.subjects
            ),
            members=frozenset(
                (s, f.member_of) for f in self.facts if f.member_of for s in f.letters
            ),
            hedges=(*step.hedges, *(f"the draft says more of {x} than was used" for x in untied)),
            doubts=tuple(self.unused.doubts),
            doubted=tuple((doubt, self.unused.doubted[doubt]) for doubt in self.unused.doubts),
            chance=self.chance
            if self.chance is NO_CHANCE
            else self.chance.with_definitions(p.term for p in self.premises if p.defines),
            not_real=not_real(step, self.around, self.reader, self.setting),
            laws=tuple(self.laws),
            descriptions=tuple(self.unused.descriptions),
            is_strange=self.unused.is_strange,
            opaque=tuple((n, findings.opaque.get(n, frozenset())) for n in names if is_opaque(n)),
            notes=tuple((name, note) for name in names for note in findings.known_of(name, terms)),
            finite=tuple(
                (var(n), findings.finite[var(n)]) for n in names if var(n) in findings.finite
            ),
            spellings=tuple((n, findings.spellings[n]) for n in names if n in findings.spellings),
            averaged=step.averaged,
            parameters=self.parameters,
            held=held_in(step, [*terms, *said], findings),
            remarks=tuple(step.remarks),
            strangers=frozenset(n for n in step.readings[0].names if _is_among(n, step.strangers)),
            explained=explained_in(step),
            ties=frozenset(tie for tie in ties_in(step.facts) if tie[0] in names),
            has_root=step.has_root,
            may_define=step.may_define,
            is_link=step.links > 1,
            follows=step.follows or bool(step.cites),
            conventions=self.conventions._replace(
                gradients=tuple(
                    findings.gradients[leaf]
                    for leaf in sorted(free_in(terms), key=str)
                    if leaf in findings.gradients
                )
            ),
            overruled=frozenset(
                k for k, f in enumerate(self.facts) if is_overruled(f.text, step.prose)
            ),
            events=frozenset(k for k, f in enumerate(self.facts) if f.may_be_event),
            reasons=frozenset(k for k, f in enumerate(self.facts) if f.is_remark),
            dimensions=frozenset(d for f in step.facts for d in _DIMENSION.findall(f.text)),
        )


def _is_a_symmetry(equation: Term) -> bool:
    """As T_ab = T_ba, which defines nothing."""
    (head, own), (other, swapped) = map(entry, equation.args)
    return head is other and len(own) > 1 and set(own) == set(swapped)


def _restricts(said: Fact) -> bool:
    return said.is_strange or not said.is_vague


def symbol_of(name: str) -> str:
    """The symbol of a name; x^* and x' are particular points, unless they were brought in."""
    suffix = re.search("(prime|star|plus)+$", name)
    return f"{name[: suffix.start()]}^{suffix[0]}" if suffix and suffix.start() else name


def _is_among(name: str, symbols: Iterable[str]) -> bool:
    return symbol_of(name) in {symbol.replace("_", "") for symbol in symbols}


def _body(term: Term) -> Term:
    return all_of(part.args[0] if part.op == "forall" else part for part in conjuncts(term))


def _is_idle(formula: Term) -> bool:
    formula = _body(formula)
    return formula.op == "eq" and formula.args[0] is formula.args[1]
