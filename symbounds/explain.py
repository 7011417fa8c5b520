"""A verdict as a short indented argument that a person can follow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from symbounds.kernel.core import Sentence, Theorem
from symbounds.kernel.verdict import Status, Verdict
from symbounds.terms.tree import FALSE, RELATIONS, Term, literal

Line = tuple[int, Sentence]

_MOST_LINES = 30
_MOST_LISTED = 6  # formulas in one folded line
_LARGEST_FORMULA = 150  # nodes; a longer one tells the reader nothing
_LARGEST_ROUTINE = 12


class Explanation(str):
    """Plain text that a notebook shows typeset."""

    _parts: tuple[Verdict, Sequence[Line], Sequence[Line]]

    def __new__(
        cls, verdict: Verdict, heading: Sequence[Line], body: Sequence[Line]
    ) -> Explanation:
        rows = ["  " * depth + text(sentence) for depth, sentence in (*heading, *body)]
        self = super().__new__(cls, "\n".join(rows))
        self._parts = verdict, heading, body
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Explanation, self._parts

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from symbounds.display.explanation import typeset

        return typeset(*self._parts)


def text(sentence: Sentence) -> str:
    return "".join(map(str, sentence))


def explain(verdict: Verdict, full: bool = False) -> Explanation:
    problem, status = verdict.problem, verdict.status.capitalize()
    heading: list[Line] = [(0, ("Claim: ", problem.claim))]
    if problem.assumptions:
        heading.append((0, ("Assuming: ", *_joined(problem.assumptions))))
    has_witness = verdict.counterexample is not None  # its description says what the reason does
    heading.append((0, (f"{status}." if has_witness else f"{status}. {verdict.reason}",)))
    body = lines(verdict, full) if has_witness or verdict.proofs else []
    return Explanation(verdict, heading, [(depth + 1, sentence) for depth, sentence in body])


def lines(verdict: Verdict, full: bool = False) -> list[Line]:
    """The proof, else the counterexample, else the reason, as (depth, sentence)."""
    if verdict.counterexample is not None:
        return [(0, (line,)) for line in verdict.counterexample.describe().splitlines()]
    if not verdict.proofs:
        return [(0, (verdict.reason,))]
    *definedness, main = verdict.proofs
    reader = _Reader(verdict.problem.facts, full)
    needs = [node for theorem in definedness for node in reader.nodes(theorem, reader.given)]
    opening = reader.folded(needs, "Every term is defined: ")
    given = reader.given.union(theorem.goal.claim for theorem in definedness)
    subject = main.goal.claim if verdict.status == Status.PROVED else FALSE
    argument = reader.nodes(main, given, subject) or [_Node(("By the assumptions.",))]
    outline = list(_flattened([*opening, *argument]))
    return outline if full else _capped(outline)


@dataclass
class _Node:
    sentence: Sentence
    children: list[_Node] = field(default_factory=list)
    routine: Term | None = None  # a side condition that may be folded into a list


class _Reader:
    """Turns a derivation into an outline, saying each thing once."""

    def __init__(self, facts: Iterable[Term], full: bool) -> None:
        self.given, self.full = frozenset(facts), full
        self.told: set[Theorem] = set()
        self.shown: set[Term] = set()

    def nodes(
        self, theorem: Theorem, given: frozenset[Term], subject: Term | None = None
    ) -> list[_Node]:
        """``given`` and ``subject`` are the facts and the claim that the reader has in mind."""
        claim, facts = theorem.goal.claim, theorem.goal.facts
        if theorem in self.told or (claim in given and claim is not subject):
            return []
        self.told.add(theorem)
        if not theorem.says:
            return [n for premise in theorem.premises for n in self.nodes(premise, given, subject)]
        new = [fact for fact in facts if fact not in given and fact not in self.shown]
        inner = given.union(facts)
        children = [n for premise in theorem.premises for n in self.nodes(premise, inner, claim)]
        self.shown.add(claim)
        opening: Sentence = ("Where ", *self.listed(new), ", ") if new else ()
        if claim is subject or not self.fits(claim):
            opening = (*opening[:-1], ": ") if new else ()
        elif claim is FALSE:
            opening += ("there is a contradiction. " if new else "There is a contradiction. ",)
        else:
            opening += (claim, ". ")
        is_routine = not children and not new and claim is not subject and _is_side_condition(claim)
        says = tuple(part if self.fits(part) else "(a long formula)" for part in theorem.says)
        folded = self.folded(children, "Side conditions: ")
        return [_Node((*opening, *says), folded, claim if is_routine else None)]

    def folded(self, nodes: list[_Node], label: str) -> list[_Node]:
        routine = list(dict.fromkeys(node.routine for node in nodes if node.routine is not None))
        if self.full or not routine:
            return nodes
        rest = [node for node in nodes if node.routine is None]
        return [*rest, _Node((label, *self.listed(routine), "."))]

    def fits(self, part: str | Term) -> bool:
        return self.full or isinstance(part, str) or part.size <= _LARGEST_FORMULA

    def listed(self, formulas: Sequence[Term]) -> Sentence:
        kept = [formula for formula in formulas if self.fits(formula)]
        kept = kept if self.full else kept[:_MOST_LISTED]
        more = len(formulas) - len(kept)
        return (*_joined(kept), *([f"{' and ' if kept else ''}{more} more"] if more else []))


def _is_side_condition(claim: Term) -> bool:
    has_sign = claim.op in RELATIONS and any(literal(side) is not None for side in claim.args)
    return (has_sign or claim.op in ("fact", "or")) and claim.size <= _LARGEST_ROUTINE


def _joined(formulas: Iterable[Term]) -> Sentence:
    return tuple(part for formula in formulas for part in (", ", formula))[1:]


def _flattened(nodes: Iterable[_Node], depth: int = 0) -> Iterator[Line]:
    for node in nodes:
        yield depth, node.sentence
        yield from _flattened(node.children, depth + 1)


def _capped(outline: list[Line]) -> list[Line]:
    """Leave out the deepest lines, so that the shape of the argument survives."""
    if len(outline) <= _MOST_LINES:
        return outline
    by_depth = sorted(range(len(outline)), key=lambda position: outline[position][0])
    kept = [outline[position] for position in sorted(by_depth[: _MOST_LINES - 1])]
    return [*kept, (0, (f"({len(outline) - len(kept)} inner steps are checked but not shown.)",))]
