"""A subscript that every E of a formula has is dropped. But E_P says nothing of E_Q."""

import re
from collections.abc import Sequence
from functools import lru_cache

from symbounds.drafts.context.facts import Fact, Grade
from symbounds.syntax.latex.read.measures import common_measure, with_scripts_below
from symbounds.syntax.latex.read.nodes import Nodes, letters, tex, walk
from symbounds.syntax.latex.read.total_means import drawn_and_law, is_mean

_A_LAW = re.compile(r"(\\math\w+\{)?[PQD](?![a-z])|\\(pi|theta|mu|nu|rho)(?![a-z])|\d+$")
_IDLE = re.compile(r"\\math\w+|\^\{?(\\otimes ?)?[mn]\}?$|[{} ]")


def _scripts(nodes: Nodes) -> list[Nodes]:
    if not any(map(is_mean, walk(nodes))) or common_measure(nodes) is None:
        return []
    return [part.sub for part in walk(with_scripts_below(nodes)) if is_mean(part) and part.sub]


@lru_cache(maxsize=256)
def _scripts_of(said: Fact) -> list[Nodes]:
    """Each step of a passage asks this of the same facts."""
    return _scripts(said.nodes)


def _laws(scripts: Sequence[Nodes]) -> dict[str, str]:
    """By what is drawn; the law of everything, as in E_P, stands under no name."""
    found = {}
    for script in scripts:
        drawn, law = drawn_and_law(script)
        if law or _A_LAW.match(tex(script)):
            found[tex(drawn) if law else ""] = _IDLE.sub("", law or tex(script))
    return found


def of_other_laws(step: Nodes, facts: Sequence[Fact]) -> set[object]:
    """The origins of the facts whose law is not that of the step, or else of a later fact."""
    laws, found = _laws(_scripts(step)), set()
    for said in sorted(
        facts, key=lambda f: (f.grade == Grade.POSSIBLE, f.is_distant, -f.place.line)
    ):
        own = _laws(_scripts_of(said))
        if any(laws.get(drawn, law) != law for drawn, law in own.items()):
            found.add(said.origin)
        else:
            laws |= own
    return found


def in_laws(said: Fact) -> set[str]:
    """The letters of the laws that are dropped. No other value can be put for one of them."""
    found: set[str] = set()
    for script in _scripts_of(said):
        drawn, law = drawn_and_law(script)
        if law or _A_LAW.match(tex(script)):
            found |= letters(script) - letters(drawn if law else ())
    return found
