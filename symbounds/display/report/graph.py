"""What rests on what, laid out as a version history is: a line for each result.

A result stands below and to the right of all that it uses. Its own lane runs down as far as the
last result that uses it. Labels never collide, however many results and links there are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from symbounds.chain.records import CheckedResult
from symbounds.kernel.verdict import Status


@dataclass(frozen=True)
class Node:
    name: str
    title: str
    status: Status | None  # None for a result that is used, but is not in this report
    row: int
    lane: int
    sources: tuple["Node", ...]


def _sources(result: CheckedResult) -> list[str]:
    """What its own steps apply or cite."""
    names = [name for step in result.steps for name in step.uses]
    citing = [step for step in result.steps if step.status == Status.CITED and not step.uses]
    names += [name for step in citing for name in step.cites]
    if not result.steps:
        names = [*result.uses, *result.cites]
    return [name for name in dict.fromkeys(names) if name != result.statement.id]


def _groups(sources: dict[str, list[str]]) -> list[list[str]]:
    """The connected parts, each with a result after all that it uses."""
    order: dict[str, None] = {}
    seen: set[str] = set()

    def visit(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for source in sources.get(name, ()):
                visit(source)
            order[name] = None

    for name in sources:
        visit(name)
    part = {name: {name} for name in order}
    for name, used in sources.items():
        merged = part[name].union(*(part[source] for source in used))
        part.update(dict.fromkeys(merged, merged))
    groups: dict[int, list[str]] = {}
    for name in order:
        groups.setdefault(id(part[name]) if len(part[name]) > 1 else 0, []).append(name)
    alone = groups.pop(0, [])
    return [*sorted(groups.values(), key=len, reverse=True), alone]


def layout(results: Sequence[CheckedResult]) -> list[Node]:
    by_id = {result.statement.id: result for result in results}
    cited = {name for result in results for name in result.cites}
    sources = {name: _sources(result) for name, result in by_id.items()}
    order = [name for group in _groups(sources) for name in group]
    last_use = {source: row for row, name in enumerate(order) for source in sources.get(name, ())}
    busy_until: dict[int, int] = {}
    nodes: dict[str, Node] = {}
    for row, name in enumerate(order):
        above = tuple(nodes[source] for source in sources.get(name, ()) if source in nodes)
        first = max((node.lane + 1 for node in above), default=0)
        lane = next(k for k in count(first) if busy_until.get(k, -1) < row)
        busy_until[lane] = last_use.get(name, row)
        if name in by_id:
            nodes[name] = Node(
                name, by_id[name].statement.title, by_id[name].status, row, lane, above
            )
        else:
            nodes[name] = Node(name, "", Status.CITED if name in cited else None, row, lane, above)
    return list(nodes.values())
