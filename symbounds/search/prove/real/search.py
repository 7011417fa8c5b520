"""Best-first search over goals and the ways to reduce them.

Each round walks from the root along the cheapest-looking way down to a move that has not been made,
and makes it. A way looks dearer the more rounds it has used, so that no dead end takes them all.
Nothing depends on the clock but when to stop.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import inf, sqrt

import numpy as np

from symbounds.budget import Budget, cost, meter
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.search.prove.real.plans import Move, Open, Plan, Step, close, open_parts

_PATIENCE = 0.12  # how fast a way grows dearer with the rounds spent on it
_OTHER_PARTS = 0.1  # how much the easier subgoals of a way count
_UNSEEN = 1.0  # a goal that looks easier has not had its forced steps yet, so it goes first
_BREADTH = 16  # every so many rounds a goal gets a new way, however good the others look
_MAX_DEPTH = 60


@dataclass(eq=False)
class _Way:
    move: Move
    estimate: float
    plan: Plan | None = None
    parts: list[_Node] = field(default_factory=list)
    rounds: float = 0


@dataclass(eq=False)
class _Node:
    task: Open
    ways: list[_Way]
    estimate: float = 0.0
    rounds: int = 0
    theorem: Theorem | None = None


def _urgency(node: _Node) -> tuple[bool, float]:
    return (True, -node.rounds) if node.estimate < _UNSEEN else (False, node.estimate)


class Search:
    def __init__(
        self,
        moves: Callable[[Open], Iterable[Move]],
        burdened: Callable[[Goal, float], float],
        budget: Budget,
    ) -> None:
        """``burdened`` adds the difficulty of a goal's facts to a guess about its claim."""
        self.moves, self.burdened, self.budget = moves, burdened, budget
        self.nodes: dict[object, _Node] = {}

    def node(self, task: Open) -> _Node:
        key = (frozenset(task.goal.facts), task.goal.claim, task.reduced)
        if key not in self.nodes:
            self.nodes[key] = _Node(task, [_Way(Move(0, 0, lambda: self.moves(task)), 0)])
        return self.nodes[key]

    def run(self, goal: Goal, rounds: float = inf) -> Theorem | None:
        root = self.node(Open(goal))
        with np.errstate(all="ignore"):  # the samples that guide the moves may overflow
            while root.ways and root.theorem is None and root.rounds < rounds:
                self.budget.check()
                self._advance(root, [])
        return root.theorem

    def stuck_at(self, goal: Goal) -> Goal:
        """The subgoal that the most promising line of attack came down to."""
        node, seen = self.node(Open(goal)), set()
        while node not in seen:
            seen.add(node)
            tried = [way for way in node.ways if way.parts]
            way = max(tried, key=lambda way: way.rounds, default=None)
            parts = [part for part in way.parts if not part.theorem] if way else []
            if not way or not parts or 2 * way.rounds < sum(other.rounds for other in tried):
                break
            node = max(parts, key=lambda part: part.rounds)
        return node.task.goal

    def _advance(self, node: _Node, path: list[_Node]) -> bool:
        """Make one move at or below this node, and tell whether it was a choice."""
        meter.work += cost.move
        node.rounds += 1
        chosen = False
        way = min(node.ways, key=lambda way: way.estimate)
        if node.task.reduced and node.rounds % _BREADTH == 0:
            waiting = [way for way in node.ways if way.plan is None and way.move.cost < 1]
            way = min(waiting, key=lambda way: way.move.cost, default=way)
        path.append(node)
        if way.plan is None:
            self._make(node, way)
            chosen = way.move.guess > 0
        elif parts := [part for part in way.parts if part.theorem is None]:
            if len(path) > _MAX_DEPTH or any(part in path or not part.ways for part in parts):
                way.estimate = inf
            else:
                chosen = self._advance(max(parts, key=_urgency), path)
                way.rounds += 1 if chosen else 0.1
        path.pop()
        if way.plan is not None and way.estimate < inf:
            self._review(node, way, way.plan)
        if way.estimate == inf:
            node.ways.remove(way)
        node.estimate = min((way.estimate for way in node.ways), default=inf)
        return chosen

    def _make(self, node: _Node, way: _Way) -> None:
        try:
            made = way.move.make()
            if isinstance(made, Theorem | Open | Step):
                derived = node.task.derived or node.task.reduced
                parts = [p._replace(derived=p.derived or derived) for p in open_parts(made)]
                way.plan, way.parts = made, list(map(self.node, parts))
                return
            for move in made or ():
                guess = move.guess
                if guess and not move.frees:
                    guess = self.burdened(node.task.goal, guess)
                node.ways.append(_Way(move, move.cost + guess))
        except Refusal:
            pass
        way.estimate = inf

    def _review(self, node: _Node, way: _Way, plan: Plan) -> None:
        left = [part.estimate for part in way.parts if part.theorem is None]
        if not left:
            try:
                node.theorem = close(plan, self._theorem)
            except Refusal:
                way.estimate = inf
        elif inf in left:
            way.estimate = inf
        else:
            ahead = max(left) + _OTHER_PARTS * (sum(left) - max(left))
            spent = (
                _PATIENCE * (sqrt(way.rounds) + way.rounds / 20)
                if way.move.guess or way.move.cost
                else 0
            )
            way.estimate = way.move.cost + ahead + spent

    def _theorem(self, task: Open) -> Theorem:
        theorem = self.node(task).theorem
        assert theorem is not None
        return theorem
