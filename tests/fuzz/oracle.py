"""Holds what the product says of a statement against the fuzzer's evaluator."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from tests.fuzz.evaluate import INDICES, Evaluator, Truth, Unlisted, World, all_of, counted
from tests.fuzz.operators import NotWhole, Undefined, Unsure
from tests.fuzz.syntax import Node, node
from tests.fuzz.worlds import INTEGERS, draw_world, witness_world

_DRAWS, _ENOUGH = 100, 12
_FREE_INDEX = "i"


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
    context: Node = field(default=Node("list"))  # more text whose subscripts make names integers

    def __str__(self) -> str:
        return f"{self.claim} given {node('list', *self.assumptions)}"

    @property
    def names(self) -> frozenset[str]:
        return node("list", self.claim, *self.assumptions).free

    def met(self, world: World, first_index: int = 0) -> Truth:
        """A free index that also stands outside subscripts starts at 0 or at 1, by the claim."""
        evaluator = Evaluator(world, self.in_kernel, sampling=True)
        declared = () if self.in_kernel else sorted(self.names.intersection(INTEGERS))
        truths = []
        for formula in (*(node("integer", Node(name)) for name in declared), *self.assumptions):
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
        integers = (
            set()
            if self.in_kernel
            else {*INTEGERS, *counted(node("list", self.claim, self.context))}
        )
        facts = {(part.op, len(part.args)) for a in self.assumptions for part in a.walk()}
        endless = {("iid", 1), ("same_law", 1), ("rademacher", 1), ("ghost", 2), ("stationary", 1)}
        iid = not self.in_kernel and not facts.isdisjoint(endless)
        for _ in range(_DRAWS):
            world = draw_world(draw, self.names, integers, iid)
            if self.met(world):
                yield world
                found += 1
            if found == _ENOUGH:
                return

    def confirm_true(self) -> bool:
        compared = False
        # In Sum(1, (i, 1, 2*t)) it may be implied that 2*t is an integer, but not that t is.
        may_be_implied = bool(counted(self.claim, loosely=True) & self.claim.free - set(INTEGERS))
        for world in self.worlds():
            try:
                truth = Evaluator(world, self.in_kernel).holds(self.claim)
            except Unsure:
                continue
            except Undefined as error:
                if self.in_kernel or (may_be_implied and isinstance(error, NotWhole)):
                    continue
                raise Fault("proved but undefined", self.at(world)) from None
            if truth is False:
                raise Fault("proved but false", self.at(world))
            compared = True
        return compared

    def confirm_vacuous(self) -> bool:
        for world in self.worlds():
            raise Fault("vacuous but satisfiable", self.at(world))
        return True

    def confirm_witness(self, status: str, witness: dict[str, object]) -> bool:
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


def _at_each_index(evaluator: Evaluator, formula: Node, first: int) -> Truth:
    entries = {part: Node("0") for part in formula.walk() if part.op == "index"}
    stands_outside = _FREE_INDEX in formula.swap(entries).free
    truths = []
    for place in INDICES:
        with suppress(Undefined, Unlisted):
            if place >= first or not stands_outside:
                truths.append(evaluator.holds(formula, {_FREE_INDEX: place}))
    return all_of(truths)
