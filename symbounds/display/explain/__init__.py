"""A verdict as a short indented argument that a person can follow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from symbounds.display.explain.abbreviations import Abbreviations
from symbounds.display.explain.retelling import Node, retell
from symbounds.display.explain.sentences import joined
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import Term, fact
from symbounds.kernel.verdict import Verdict
from symbounds.syntax.inputs import to_flag

Line = tuple[int, Sentence]

_MOST_LINES = 30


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

    def __reduce__(self) -> tuple[object, ...]:
        return Explanation, self._parts

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from symbounds.display.notebook import explanation

        return explanation(*self._parts)


def text(sentence: Sentence) -> str:
    return "".join(map(str, sentence))


def explain(verdict: Verdict, full: bool = False) -> Explanation:
    full = to_flag(full, "full")
    problem, status = verdict.problem, verdict.status.capitalize()
    heading: list[Line] = [(0, ("Claim: ", problem.claim))]
    if problem.assumptions:
        heading.append((0, ("Assuming: ", *for_each_in_words(problem.assumptions))))
    has_witness = verdict.counterexample is not None  # its description says what the reason does
    heading.append((0, (f"{status}." if has_witness else f"{status}. {verdict.reason}",)))
    body = lines(verdict, full) if has_witness or verdict.proofs else []
    return Explanation(verdict, heading, [(depth + 1, sentence) for depth, sentence in body])


def for_each_in_words(assumptions: Iterable[Term]) -> Sentence:
    parts: list[str | Term] = []
    for assumption in assumptions:
        indices = []
        while assumption.op == "forall" and len(assumption.args) == 2:
            body, index = assumption.args
            if body.op != "implies" or body.args[0] is not fact("integer", index):
                break
            assumption = body.args[1]
            indices.append(index)
        each = (" for each ", *joined(indices)) if indices else ()
        parts += [", ", assumption, *each]
    return tuple(parts[1:])


def lines(verdict: Verdict, full: bool = False, short: Abbreviations | None = None) -> list[Line]:
    """The proof, else the counterexample, else the reason, as (depth, sentence)."""
    short = short or Abbreviations()
    if verdict.counterexample is not None:
        from symbounds.syntax.witnesses import describe  # a proof does without Arb

        described = short.in_text(describe(verdict.counterexample), verdict.problem.claim)
        return [(0, (line,)) for line in described.splitlines()]
    if not verdict.proofs:
        return [(0, (verdict.reason,))]
    outline = list(_flattened(retell(verdict.problem.facts, verdict.proofs, full, short)))
    return outline if full else _capped(outline)


def _flattened(nodes: Iterable[Node], depth: int = 0) -> Iterator[Line]:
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
