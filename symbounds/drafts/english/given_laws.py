"""A law that a sentence gives by a formula: a density, or the probability of each integer."""

import re
from collections.abc import Callable
from dataclasses import replace

from symbounds.drafts.context.densities import BY_DENSITY, BY_MASSES
from symbounds.drafts.context.facts import Fact, is_symbol, sides_of, typed
from symbounds.syntax.latex.read.nodes import Nodes, by_commas, solid, tex

_FORMULA = r"(\$\d+\$)"
_SUBJECT = r" (?:(?:be|is) an? (?:\w+ )?random variable )?"
_MASSES = re.compile(
    rf"{_SUBJECT}(?:takes?|taking|equals?) (?:each|every|the) (non-?negative |positive )?"
    rf"integer(?: value)? {_FORMULA} with probability {_FORMULA}$"
)
_DENSITY = re.compile(
    rf"{_SUBJECT}(?:has|have|with) (?:the )?(?:probability )?(?:density|pdf)(?: function)? "
    rf"{_FORMULA},? (?:on|for) (?:{_FORMULA}|the real line)$"
)


def given_law(said: Fact, words: str, nodes: Callable[[str], Nodes]) -> Fact | None:
    """``words`` follow the variable that ``said`` is about, and ``nodes`` gives their formulas."""
    words = re.split(r", (?:and|where|so|then)\b|;", words)[0]
    infinite = typed(r"-\infty", said.place), typed(r"\infty", said.place)
    if found := _MASSES.match(words):
        low = typed("1" if found[1] == "positive " else "0", said.place) if found[1] else None
        parameters = nodes(found[3]), nodes(found[2]), low or infinite[0], infinite[1]
        is_read = is_symbol(solid(parameters[1]))
        return replace(said, quality=BY_MASSES, parameters=parameters) if is_read else None
    if not (found := _DENSITY.match(words)):
        return None
    sides = sides_of(nodes(found[1]))
    ends = _ends(nodes(found[2]), infinite) if found[2] else infinite
    if len(sides) != 2 or len(sides[0]) != 2 or len(ends) != 2:
        return None
    letter = solid(sides[0][1].inside) if sides[0][1].is_bracket("(") else ()
    law = replace(said, quality=BY_DENSITY, parameters=(sides[1], letter, *ends))
    return law if is_symbol(letter) else None


def _ends(support: Nodes, infinite: tuple[Nodes, Nodes]) -> tuple[Nodes, ...]:
    r"""Of [a, b], x \in [a, b], a < x < b, x \ge a or \mathbb{R}."""
    sides = sides_of(support)
    signs = {part.text for part in support if part.kind == "relation"}
    if signs <= {"in"} and tex(sides[-1]) == r"\mathbb{R}":
        return infinite
    if signs <= {"in"} and len(sides[-1]) == 1 and sides[-1][0].is_bracket("(", "["):
        return tuple(map(solid, by_commas(sides[-1][0].inside)))
    if len(sides) == 3 and signs <= {"le", "lt"}:
        return sides[0], sides[2]
    return (sides[1], infinite[1]) if len(sides) == 2 and signs <= {"ge", "gt"} else ()
