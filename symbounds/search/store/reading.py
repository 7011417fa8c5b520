"""In a worker: the rows of an entry as values again. The kernel makes each piece of evidence."""

from __future__ import annotations

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from types import UnionType
from typing import get_args, get_origin, get_type_hints

from symbounds.budget import Budget
from symbounds.kernel import revival
from symbounds.kernel.analysis import witness as analysis
from symbounds.kernel.certified import witness
from symbounds.kernel.certified.certificate import Example
from symbounds.kernel.core import Application, Goal, Refusal, Sentence, Theorem
from symbounds.kernel.finite.interpretation import Prover
from symbounds.kernel.finite.recursions import Recursion
from symbounds.kernel.finite.space import Coordinate, Local, Process, Source
from symbounds.kernel.finite.values import Table, Vector
from symbounds.kernel.problem import Problem
from symbounds.kernel.replay import checked, checked_all, reapply
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Verdict, annotated, proved, unknown, vacuous
from symbounds.search.models import Model
from symbounds.search.store.atoms import atom
from symbounds.search.store.writing import field_names

# The parent prints and walks what is read here, under no limit.
_LONGEST_TEXT = 32 * 2**20
_LARGEST_TERM, _DEEPEST_TERM, _MOST_STEPS = 200_000, 250, 10**6
_MODEL_PARTS = (Coordinate, Local, Process, Recursion, Table, Vector)
_MOST_REMEMBERED = 50_000
_replayed: dict[tuple[object, ...], Theorem] = {}  # entries share many of their steps


def read(
    data: bytes, budget: Budget, records: Sequence[type] = (), only: Sequence[int] | None = None
) -> list[object]:
    """What ``writing.to_bytes`` was given, with None for each value that does not come back.

    ``records`` are the further classes that it may hold. ``only`` picks values by position.
    """
    text = zlib.decompressobj().decompress(data, _LONGEST_TEXT)
    rows, roots = json.loads(text)
    reader = _Reader(budget, records)
    roots = roots if only is None else [roots[position] for position in only]
    for place in range(len(rows)) if only is None else _behind(rows, roots):
        try:
            reader.values[place] = reader.value(*rows[place])
        except MemoryError:
            raise
        except Exception:  # the rows that rest on this one fail in their turn
            if not budget.left:
                break
    values = [reader.values.get(root) for root in roots]
    vars(reader).clear()  # it refers to itself, and a worker seldom collects cycles
    return values


def _behind(rows: Sequence[Sequence[object]], roots: Sequence[int]) -> list[int]:
    needed = set(roots)
    for place in reversed(range(len(rows))):
        if place in needed:
            needed.update(part for part in rows[place] if type(part) is int)
    return sorted(needed)


def conforms(value: object, hint: object) -> bool:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return any(conforms(value, part) for part in parts)
    if origin is tuple and type(value) is tuple:
        kinds = parts[:1] * len(value) if parts[-1] is ... else parts
        return len(kinds) == len(value) and all(map(conforms, value, kinds))
    return origin is None and isinstance(hint, type) and isinstance(value, hint)


@cache
def _hints(record: type) -> list[object]:
    hints = get_type_hints(record)
    return [hints[name] for name in field_names(record) or ()]


def _prover(budget: Budget) -> Prover:
    """A model leaves a few claims about reals to the search, which is loaded only then."""

    @lru_cache(maxsize=256)
    def prove(goal: Goal) -> Theorem | None:
        from symbounds.search.prove.real import prove_real

        return prove_real(goal, budget.share(0.2, 1.0), quick=True)

    return prove


class _Reader:
    def __init__(self, budget: Budget, records: Sequence[type]) -> None:
        self.budget = budget
        self.values: dict[int, object] = {}
        self.records = {kind.__name__: kind for kind in (Goal, Problem, *_MODEL_PARTS, *records)}
        self.typed = records
        self.steps: dict[Theorem, int] = {}  # of each derivation, written out as a tree
        self.makers: dict[str, Callable[..., object]] = {
            "tuple": lambda *parts: parts,
            "dict": lambda *pairs: dict(checked_all(pairs, tuple)),
            "fraction": lambda *parts: Fraction(*checked_all(parts, int)),
            "term": self.term,
            "sort": revival.sort_from,
            "source": lambda start, matrix, _: Source(start, matrix),
            "model": lambda values: Model._of(revival.model_values(values)),
            "theorem": self.theorem,
            "example": partial(revival.example_from, budget=budget, prover=_prover(budget)),
            "verdict": self.verdict,
        }

    def value(self, tag: str, *parts: int) -> object:
        known = self.values.__getitem__
        if tag == "op":
            return self.term(parts[0], None, "", None, *map(known, parts[1:]))
        if tag == "record":
            return self.record(self.records[str(parts[0])], *map(known, parts[1:]))
        if tag in ("plain", "int", "float"):
            return atom(tag, *parts)
        return self.makers[tag](*map(known, parts))

    def term(self, *parts: object) -> Term:
        term = revival.term_from(*parts)
        if term.size > _LARGEST_TERM or term.depth > _DEEPEST_TERM:
            raise Refusal("the term is too large")
        return term

    def record(self, kind: type, *parts: object) -> object:
        if kind in self.typed and not all(map(conforms, parts, _hints(kind))):
            raise Refusal(f"that is no {kind.__name__}")
        made = kind(*parts)
        return checked(made, kind) if kind in (Goal, Problem) else made

    def theorem(
        self, goal: Goal, rule: str, arguments: tuple[object, ...], *earlier: object
    ) -> Theorem:
        premises, signs = (checked_all(part, Theorem) for part in earlier)
        count = 1 + sum(map(self.steps.__getitem__, (*premises, *signs)))
        if count > _MOST_STEPS:
            raise Refusal("the derivation is too large")
        key = (goal, rule, arguments, premises, signs)
        if (theorem := _replayed.get(key)) is None:
            self.budget.check()
            inference = reapply(goal, Application(rule, arguments), signs, self.budget)
            if len(_replayed) > _MOST_REMEMBERED:
                _replayed.clear()
            theorem = _replayed[key] = inference.close(*premises)
        self.steps[theorem] = count
        return theorem

    def verdict(
        self, status: str, problem: Problem, origin: object, remark: str, *notes: object
    ) -> Verdict:
        """What it says is worked out again too, and must be what it said before."""
        verdict = self.made(checked(problem, Problem), origin, checked(remark, str), notes)
        if (verdict.status, verdict.problem, verdict.remark) != (status, problem, remark):
            raise Refusal("the verdict is another one now")
        return verdict

    def made(
        self, problem: Problem, origin: object, remark: str, notes: Sequence[object]
    ) -> Verdict:
        match origin:
            case "proofs", theorems, Example() as example, finiteness:
                proofs, finite = checked_all(theorems, Theorem), checked_all(finiteness, Theorem)
                return proved(problem, proofs, example, finite)
            case "contradiction", Theorem() as theorem, finiteness:
                return vacuous(problem, theorem, checked_all(finiteness, Theorem))
            case "nothing", bool(cut_short):
                return unknown(problem, remark, cut_short)
            case "point", pairs if not (remark or any(notes)):  # as the kernel gave it
                return witness.counterexample(problem, revival.values_from(pairs))
        return self.witnessed(problem, origin, notes)

    def witnessed(self, problem: Problem, origin: object, notes: Sequence[object]) -> Verdict:
        from symbounds.search.refute import findings, linear, normals
        from symbounds.syntax.witnesses import describe

        match origin:
            case "point", pairs:
                values, written = revival.values_from(pairs), witness.written_out(problem)
                told = findings.at_point(written, values)
                if written is problem:
                    return told
                return _told_as(witness.counterexample(problem, values), told)
            case "model", Model() as model:
                return findings.in_model(problem, model, self.budget, _prover(self.budget))
            case "dimension", Verdict() as special, dimension, family:
                return linear.lift(revival.lowering_from(problem, dimension, family), special)
            case "normals", Verdict() as special, pairs, sources, status:
                return normals.lift(revival.gaussian_from(problem, pairs, sources, status), special)
            case "consequence", Verdict() as simpler, Theorem() as theorem:
                return _told_as(analysis.by_consequence(problem, simpler, theorem), simpler)
            case "theorems", pairs, theorems:
                proofs = checked_all(theorems, Theorem)
                verdict = analysis.counterexample(problem, revival.values_from(pairs), proofs)
                finding, sides = _as_notes(*notes)  # the values of its integrals took a search
                assert verdict.counterexample is not None
                reason = describe(replace(verdict.counterexample, finding=finding))
                return annotated(verdict, reason, finding, sides)
        raise Refusal("no verdict is made in that way")


def _as_notes(finding: object, sides: object) -> tuple[Sentence, tuple[tuple[Term, Term], ...]]:
    if not (type(finding) is tuple and conforms(finding, Sentence)):
        raise Refusal("that is no sentence")
    return finding, revival.pairs_from(sides)


def _told_as(verdict: Verdict, other: Verdict) -> Verdict:
    found = other.counterexample
    assert found is not None
    return annotated(verdict, other.remark, found.finding, found.sides)
