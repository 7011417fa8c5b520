"""Holds what the product says of a statement against the fuzzer's evaluator."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from tests.fuzz.evaluate import (
    INDICES,
    MOST_STEPS,
    Evaluator,
    Truth,
    Unlisted,
    World,
    all_of,
    counts,
)
from tests.fuzz.operators import Undefined, Unsure
from tests.fuzz.syntax import Node, node
from tests.fuzz.worlds import INTEGERS, draw_world, witness_world

_DRAWS = 100
_WORK = 6_000  # worlds found times steps taken: a cheap statement is sampled more often
_FREE_INDEX = "i"
_ENDLESS = {("iid", 1), ("same_law", 1), ("rademacher", 1), ("ghost", 2), ("stationary", 1)}


class Fault(Exception):
    """The product is wrong. ``kind`` stays the same while a case is shrunk."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


@dataclass(frozen=True)
class Statement:
    """Each method raises a Fault, or says whether it had anything to compare.

    ``in_kernel`` is for goals: nothing is declared or implied, and no term need be defined.
    """

    claim: Node
    assumptions: Sequence[Node] = ()
    in_kernel: bool = False
    context: Node = field(default=Node("list"))  # more text whose subscripts are integers
    used: list[Evaluator] = field(default_factory=list)  # their work limits the sampling

    def __str__(self) -> str:
        return f"{self.claim} given {node('list', *self.assumptions)}"

    @cached_property
    def names(self) -> frozenset[str]:
        return node("list", self.claim, *self.assumptions).free

    @cached_property
    def conditions(self) -> list[Node]:
        """The quickest to evaluate come first."""
        declared = () if self.in_kernel else sorted(self.names.intersection(INTEGERS))
        whole = [node("integer", Node(name)) for name in declared]
        return whole + sorted(self.assumptions, key=lambda formula: len(str(formula)))

    @property
    def is_clear(self) -> bool:
        """In a shrunk claim the free index may be a parameter, which changes the assumptions."""
        return self.in_kernel or _FREE_INDEX not in self.claim.free

    def evaluator(self, world: World, sampling: bool = False) -> Evaluator:
        self.used.append(Evaluator(world, self.in_kernel, sampling))
        return self.used[-1]

    def met(self, world: World, first_index: int = 0) -> Truth:
        """A free index that also stands outside subscripts starts at 0 or at 1, by the claim."""
        evaluator, truths = self.evaluator(world, sampling=True), []
        for formula in self.conditions:
            try:
                if self.in_kernel or _FREE_INDEX not in formula.free:
                    truths.append(evaluator.holds(formula))
                else:
                    truths.append(_at_each_index(evaluator, formula, first_index))
            except Unsure:
                truths.append(None)
            except Undefined:
                truths.append(None if self.in_kernel else False)
            if truths[-1] is False:
                break
        return all_of(truths)

    def worlds(self) -> Iterator[World]:
        """Some that meet the assumptions; the same ones each time."""
        draw, found = Random(0), 0
        facts = {(part.op, len(part.args)) for a in self.assumptions for part in a.walk()}
        iid = not self.in_kernel and not facts.isdisjoint(_ENDLESS)
        # That a subscript such as 2*t is an integer goes without saying; that t is, does not.
        implied = [
            node("integer", count)
            for count in dict.fromkeys(counts(node("list", self.claim, self.context)))
            if count.free and count.free <= self.names - {_FREE_INDEX} and "/" not in str(count)
        ]
        for _ in range(_DRAWS if self.is_clear else 0):
            world = draw_world(draw, self.names, () if self.in_kernel else INTEGERS, iid)
            is_meant = self.in_kernel or not any(is_false(f, world) for f in implied)
            if is_meant and self.met(world):
                yield world
                found += 1
            steps = sum(evaluator.steps for evaluator in self.used)
            if max(found, 1) * steps > _WORK and (found > 4 or steps > MOST_STEPS // 2):
                return

    def confirm_true(self) -> bool:
        compared = False
        for world in self.worlds():
            try:
                truth = self.evaluator(world).holds(self.claim)
            except Unsure:
                continue
            except Undefined:
                if self.in_kernel:
                    continue
                raise Fault("proved but undefined", self.at(world)) from None
            if truth is False:
                raise Fault("proved but false", self.at(world))
            compared = True
        return compared

    def confirm_reading(self, facts: Sequence[Node], needs: Sequence[Node]) -> bool:
        """The kernel's facts follow from the assumptions, and its needs make the claim defined."""
        compared, defined = False, Statement(self.claim, needs, in_kernel=True)
        for world in self.worlds():
            compared = True
            for fact in facts:
                if is_false(fact, world):
                    raise Fault("a fact was never assumed", f"{fact} in {self.at(world)}")
            try:
                self.evaluator(world).holds(self.claim)
            except Unsure:
                continue
            except Undefined:
                if defined.met(world):
                    raise Fault(
                        "a condition for being defined is missing", self.at(world)
                    ) from None
        return compared

    def confirm_vacuous(self) -> bool:
        for world in self.worlds():
            raise Fault("vacuous but satisfiable", self.at(world))
        return True

    def confirm_witness(self, status: str, witness: dict[str, object]) -> bool:
        if not self.is_clear:
            return False
        with suppress(Unsure):
            world = witness_world(witness)
            if self.met(world, first_index=1) is False:
                raise Fault("the witness breaks an assumption", self.at(world))
            try:
                truth = Evaluator(world).holds(self.claim)
            except Undefined:
                if status == "refuted":
                    raise Fault("refuted where it is undefined", self.at(world)) from None
                return True
            # The product wants a lambda defined at every integer, read there or not.
            if status == "undefined" and all(part.op != "Lambda" for part in self.claim.walk()):
                raise Fault("undefined at a witness where it is defined", self.at(world))
            if status == "refuted" and truth:
                raise Fault("refuted at a witness where it is true", self.at(world))
            return status == "refuted" and truth is False
        return False

    def at(self, world: World) -> str:
        return f"{self}, at {world.describe(self.names)}"


def is_false(formula: Node, world: World) -> bool:
    """As the kernel reads it."""
    return Statement(formula, [formula], in_kernel=True).met(world) is False


def _at_each_index(evaluator: Evaluator, formula: Node, first: int) -> Truth:
    entries = {part: Node("0") for part in formula.walk() if part.op == "index"}
    stands_outside = _FREE_INDEX in formula.swap(entries).free
    truths = []
    for place in INDICES:
        with suppress(Undefined, Unlisted):
            if place >= first or not stands_outside:
                truths.append(evaluator.holds(formula, {_FREE_INDEX: place}))
    return all_of(truths)
