"""Retell a derivation as an outline, from the sentences of its rules.

A step that leaves one thing to show is followed at the same depth; a step with several parts has
them below it. Side conditions that need no idea are listed without their proofs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from symbounds.display.explain.abbreviations import Abbreviations
from symbounds.display.explain.sentences import joined, says
from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Sentence, Theorem
from symbounds.kernel.terms import FALSE, RELATIONS, ZERO, Term, all_of, conjuncts, literal, node
from symbounds.syntax.text.tidy import tidy

_MOST_LISTED = 6  # formulas in one folded line
_LARGEST_FORMULA = 100  # nodes; a longer one tells the reader nothing
_LARGEST_ROUTINE = 14
# Names of rules. One that is not named here is still told, with all its premises.
_BY_CALCULUS = ("monotone", "towards infinity", "concave", "subdivide")
_HOLD_AN_IDEA = frozenset({*_BY_CALCULUS, "induct", "induction", "by result"})
_FIRST_PREMISE_GOES_ON = frozenset({"both sides", "compare inside", "contrapose"})
_LAST_PREMISE_GOES_ON = frozenset({"replace", "define", "have", "pointwise"})
_ABSTRACTION = "by algebra"


@dataclass
class Node:
    sentence: Sentence
    children: list[Node] = field(default_factory=list)
    names_its_claim: bool = False


@dataclass(frozen=True)
class _Context:
    """What the reader knows at a place in the proof."""

    given: frozenset[Term]
    legend: Mapping[Term, Term] = field(default_factory=dict)  # what made-up variables stand for

    def knowing(self, formulas: Iterable[Term]) -> _Context:
        parts = [part for formula in formulas for part in (formula, *conjuncts(formula))]
        return replace(self, given=self.given.union(parts))


def retell(
    facts: Iterable[Term], proofs: Sequence[Theorem], full: bool, short: Abbreviations
) -> list[Node]:
    """``proofs`` holds those of the conditions for being defined, then that of the claim."""
    *needs, main = proofs
    teller, context = _Teller(full, short), _Context(frozenset(facts))
    opening = teller.side_conditions(needs, context, "Every term is defined: ")
    context = context.knowing(need.goal.claim for need in needs)
    return [*opening, *(teller.argument(main, context) or [Node(("By the assumptions.",))])]


class _Teller:
    def __init__(self, full: bool, short: Abbreviations) -> None:
        self.full, self.short = full, short
        self.told: set[Theorem] = set()

    def argument(self, theorem: Theorem, context: _Context) -> list[Node]:
        """The lines that prove a claim which the reader has in mind."""
        if theorem in self.told and theorem.premises:
            return [Node(("As shown above.",))]
        self.told.add(theorem)
        context = context.knowing(theorem.goal.facts + theorem.goal.local)
        words = says(theorem)
        if not words or str(words[0]).startswith(_ABSTRACTION):
            return self.bookkeeping(theorem, context)
        sentence = self.sentence(theorem, context)
        onward = _onward(theorem)
        if onward is None:
            return [Node(sentence, self.parts(theorem, context))]
        sides = [premise for premise in theorem.premises if premise is not onward]
        while not self.full and theorem.rule == onward.rule == "rearrange":
            further = _onward(onward)
            if further is None:
                break
            sides += [premise for premise in onward.premises if premise is not further]
            sentence, onward = ("Rearrange.",), further
        below = self.side_conditions([] if theorem.rule == "replace" else sides, context)
        claim = onward.goal.claim
        if claim in context.given:
            return [
                Node(
                    (*sentence, " This gives ", self.show(claim, context), ", which we have."),
                    below,
                )
            ]
        if tidy(claim) is not tidy(theorem.goal.claim) and self.fits(claim):
            sentence += (" It remains to show ", self.show(claim, context), ".")
        return [Node(sentence, below), *self.argument(onward, context)]

    def bookkeeping(self, theorem: Theorem, context: _Context) -> list[Node]:
        """A step with nothing to say: tell its lemmas, then go on."""
        premises = list(theorem.premises)
        if theorem.rule == "modus ponens" and says(premises[0]):
            law = premises[0]
            below = self.titled_all([premises[1]], context, theorem)
            below += self.side_conditions(law.premises, context)
            return [Node(self.sentence(law, context), below)]
        if theorem.rule == "restate":
            return self.argument(premises[0], context)
        if not (says(theorem) or theorem.rule in _LAST_PREMISE_GOES_ON):
            return self.titled_all(premises, context, theorem)
        last = premises.pop()
        for lemma in premises:
            if tidy(lemma.goal.claim) is tidy(theorem.goal.claim) and not last.premises:
                return self.argument(lemma, context)
        lemmas = self.titled_all(premises, context, theorem)
        inner = replace(context, legend={**context.legend, **_legend(says(theorem))})
        rest = self.argument(last, inner)
        if lemmas and rest and not last.premises:
            first, *others = rest[0].sentence
            if isinstance(first, str) and first.startswith("By "):
                outcome = "A contradiction" if theorem.goal.claim is FALSE else "The claim"
                rest = [Node((f"{outcome} follows by " + first.removeprefix("By "), *others))]
        return [*lemmas, *rest]

    def parts(self, theorem: Theorem, context: _Context) -> list[Node]:
        premises = theorem.premises
        if theorem.rule == "induct" and not self.full:  # the rest is about the range
            return self.titled_all(premises[:2], context, theorem)
        if self.full or theorem.rule not in _BY_CALCULUS:
            return self.titled_all(premises, context, theorem)
        if theorem.rule == "subdivide":
            return []
        # The ends of the segment, then the derivative; the rest is smoothness along the segment.
        count = 2 if theorem.rule == "concave" else 1
        slope = premises[count].goal.claim.args[0]
        ends = [self.titled(end, context) for end in premises[:count] if not _is_evident(end)]
        return ends + [
            self.derivative(premise, context) if count == 1 else self.titled(premise, context)
            for premise in premises[count : count + 2]
            if premise.goal.claim.args[:1] == (slope,)
        ]

    def derivative(self, theorem: Theorem, context: _Context) -> Node:
        """Its sign; by its factored form alone, where the proof has one."""
        words, claim = says(theorem), theorem.goal.claim
        if theorem.premises or words[:1] != ("The two sides differ by ",):
            return self.titled(theorem, context)
        new, size = _supposed(theorem, context), words[1]
        assert isinstance(size, Term)
        sign = claim.with_args([size if claim.op in ("ge", "gt") else -size, ZERO])
        where = ("Where ", *self.listed(new, context), ", it is ") if new else ("It is ",)
        return Node((*where, self.show(sign, context), "."))

    def titled_all(self, premises: Sequence[Theorem], context: _Context, of: Theorem) -> list[Node]:
        nodes, routine = [], []
        for premise in _conjuncts_apart(premises):
            claim = premise.goal.claim
            is_case = claim is of.goal.claim
            is_known = _is_given(premise, context) or (_is_clerical(claim) and not self.full)
            if is_known and not is_case:
                continue
            is_plain = _is_small_sign(claim) and not _has_idea(premise) and not is_case
            if is_plain and not self.full and not _supposed(premise, context):
                routine.append(premise)
            else:
                nodes.append(self.titled(premise, context, is_case))
            context = context.knowing([] if is_case or _supposed(premise, context) else [claim])
        return nodes + self.listing(routine, context, "Plainly " if not nodes else "Also ")

    def titled(self, theorem: Theorem, context: _Context, is_case: bool = False) -> Node:
        """A claim of its own, with what it supposes and why it holds."""
        while theorem.rule in ("suppose", "generalise") and not self.full:
            theorem, is_case = theorem.premises[0], False
        new, claim = _supposed(theorem, context), theorem.goal.claim
        title: Sentence = ("Where ", *self.listed(new, context)) if new else ()
        if claim is FALSE:
            title += (", this is absurd" if new else "This is absurd",)
        elif not (is_case and new):
            title += (*[": "] * bool(new), self.show(claim, context))
        lines = self.argument(theorem, context)
        if len(lines) > 1 or (lines and lines[0].names_its_claim and new):
            return Node((*title, ", as follows."), lines, True)
        if lines and lines[0].names_its_claim:
            return lines[0]
        [line] = lines or [Node(("By assumption.",))]
        return Node((*title, ". ", *line.sentence), line.children, True)

    def side_conditions(
        self, theorems: Sequence[Theorem], context: _Context, label: str = "This needs "
    ) -> list[Node]:
        open_ = [theorem for theorem in theorems if not _is_given(theorem, context)]
        routine = []
        if not self.full:
            open_ = [theorem for theorem in open_ if not _is_clerical(theorem.goal.claim)]
            routine = [theorem for theorem in open_ if _is_routine(theorem)]
        told = [self.titled(theorem, context) for theorem in open_ if theorem not in routine]
        if label == "This needs " or not told:
            return [*self.listing(routine, context, label), *told]
        return [
            Node((label.rstrip(": ") + ".",), [*self.listing(routine, context, "Plainly "), *told])
        ]

    def listing(self, theorems: Sequence[Theorem], context: _Context, label: str) -> list[Node]:
        claims = dict.fromkeys(_core(theorem.goal.claim) for theorem in theorems)
        needs = [
            claim
            for claim in claims
            if claim.free and not (claim.op in ("ne", "ge") and Term("gt", claim.args) in claims)
        ]
        # A power's three ways of being defined would drown the rest.
        short = [claim for claim in needs if claim.op != "or"]
        if not short:
            return [Node((label.rstrip(": ") + ".",))] if needs and label.endswith(": ") else []
        return [Node((label, *self.listed(short, context), "."))]

    def listed(self, formulas: Sequence[Term], context: _Context) -> Sentence:
        kept = formulas if self.full else formulas[:_MOST_LISTED]
        more = len(formulas) - len(kept)
        parts = joined(self.show(formula, context) for formula in kept)
        return (*parts, *([f" and {more} more"] if more else []))

    def sentence(self, theorem: Theorem, context: _Context) -> Sentence:
        """What the rule says, as a whole sentence that does not repeat the claim."""
        parts = list(says(theorem))
        if len(parts) == 2 and isinstance(parts[0], str) and parts[0].endswith(": "):
            parts = [parts[0][:-2]]
        if isinstance(parts[0], str):
            parts[0] = parts[0][:1].upper() + parts[0][1:]
        if not str(parts[-1]).endswith("."):
            parts.append(".")
        return tuple(p if isinstance(p, str) else self.show(p, context) for p in parts)

    def fits(self, term: Term) -> bool:
        return self.full or self.short.restore(term).size <= _LARGEST_FORMULA

    def show(self, term: Term, context: _Context) -> str | Term:
        shown = self.short.restore(tidy(self.short.restore(substitute(term, context.legend))))
        return shown if self.fits(shown) else "(a long formula)"


def _onward(theorem: Theorem) -> Theorem | None:
    """The one premise to which the step reduces its claim, if it is a step of that kind."""
    premises = theorem.premises
    if premises and theorem.rule in _LAST_PREMISE_GOES_ON:
        return premises[-1]
    is_rewriting = theorem.rule == "rearrange" and str(says(theorem)[:1]).count("Simplify")
    return (
        premises[0]
        if premises and (is_rewriting or theorem.rule in _FIRST_PREMISE_GOES_ON)
        else None
    )


def _legend(words: Sentence) -> dict[Term, Term]:
    """From "writing u1 for E[X], ...": the reader is shown E[X], and never u1."""
    legend: dict[Term, Term] = {}
    for name, word, meaning in zip(words, words[1:], words[2:], strict=False):
        if word == " for " and isinstance(name, Term) and isinstance(meaning, Term):
            value = node("indicator", meaning) if meaning.is_formula else meaning
            legend[name.args[0] if name.args else name] = substitute(value, legend)
    return legend


def _supposed(theorem: Theorem, context: _Context) -> list[Term]:
    parts = conjuncts(all_of([*theorem.goal.facts, *theorem.goal.local]))
    new = [part for part in dict.fromkeys(parts) if part not in context.given]
    return [part for part in new if part.op != "result"]  # an earlier line is no supposition


def _core(claim: Term) -> Term:
    """What a claim says, without the ranges that it does not depend on."""
    while claim.op == "forall" and claim.args[0].free.isdisjoint(claim.bound):
        claim = claim.args[0]
    return claim


def _is_clerical(claim: Term) -> bool:
    """Whether it only says that an index is whole."""
    while claim.op in ("forall", "implies"):
        claim = claim.args[0 if claim.op == "forall" else 1]
    return claim.op == "fact" and claim.value == "integer"


def _is_given(theorem: Theorem, context: _Context) -> bool:
    """Whether the claim is a fact, or only a fact read out in other words."""
    return theorem.goal.claim in context.given or not any(says(step) for step in theorem.walk())


def _conjuncts_apart(theorems: Iterable[Theorem]) -> Iterator[Theorem]:
    for theorem in theorems:
        yield from (
            _conjuncts_apart(theorem.premises) if theorem.rule == "conjunction" else [theorem]
        )


def _is_evident(theorem: Theorem) -> bool:
    """Whether putting a value in leaves nothing to argue."""
    claim = tidy(theorem.goal.claim)
    is_identity = theorem.rule == "rearrange" and len(says(theorem)) == 1 and not theorem.premises
    return is_identity or not claim.free or claim.args[0] is claim.args[-1]


def _has_idea(theorem: Theorem) -> bool:
    return any(step.rule in _HOLD_AN_IDEA for step in theorem.walk())


def _is_routine(theorem: Theorem) -> bool:
    """A result that was applied stays in the derivation of conditions that it has no part in."""
    ideas = {step.rule for step in theorem.walk()} & _HOLD_AN_IDEA
    claim = _core(theorem.goal.claim)
    return not ideas or (ideas == {"by result"} and claim.is_real and _is_small_sign(claim))


def _is_small_sign(claim: Term) -> bool:
    if claim.op == "and":
        return all(map(_is_small_sign, claim.args))
    has_number = claim.op in RELATIONS and any(literal(side) is not None for side in claim.args)
    is_simple = claim.is_real or all(
        len(part.args) <= 2 and not part.reads_law for part in claim.walk()
    )
    return (has_number or claim.op == "fact") and is_simple and claim.size <= _LARGEST_ROUTINE
