"""Which letters of a formula a sum or a supremum binds, and which stand free."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symbounds.syntax.latex.read import names
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    by_commas,
    letters,
    runs,
    solid,
    split,
    tex,
    walk,
)

_COUNTERS = {*"ijklmnst", "tau", "ell"}
_OVER_NUMBERS = re.compile(r".*\\le ?\S+?\\le|[a-z]\\in\[[^\]]*\]$|[a-z](=|<|>|\\[gl]e)")
_UNRANGED = re.compile(r"([ijkl](?:,[ijkl])*|[ijk](?:<|\\ne |\\le )[jkl])(?::.*)?")
_SIZE = re.compile(r"(?<!\\)\|(\\math\w+\{\w\}|\\?\w+)\|")


def binds(part: Node) -> bool:
    if part.kind != "op" or part.text not in words.BINDERS:
        return False
    return part.sub is not None or part.text not in ("max", "min")


def own_letters(part: Node) -> list[Node]:
    """The letters that a binder may bind: all but those of its limits."""
    script = solid(part.sub or ())
    sides = split(script, lambda piece: piece.kind == "relation")
    if len(sides) > 2 and not any(piece.is_sign(",", ":") for piece in script):
        heads = sum(sides[1:-1], ())
    elif _is_a_list(sides) or tex(script).startswith(("|", r"\|")):
        heads = sides[0]
    elif [piece.text for piece in script if piece.kind != "letter"] in (["ne"], ["lt"]):
        heads = script[:1] if script[0].text != "i" else script
    else:
        heads = tuple(item[0] for item in by_commas(script) if item)
    inner = (head if head.kind == "letter" else head.bare for head in heads)
    return [
        p
        for head in inner
        for p in ((head,) if head.kind == "letter" else walk([head]))
        if p.kind == "letter"
    ]


def _is_a_list(sides: list[Nodes]) -> bool:
    r"""As i = 1, \dots, n."""
    items = [tex(item) for item in by_commas(sides[-1])]
    return len(sides) == 2 and len(sides[0]) == 1 and items[-2:-1] == [r"\dots"]


def variables_of(part: Node) -> set[str]:
    return {letter.text for letter in own_letters(part)}


def loose_letters(nodes: Nodes, bound: frozenset[str] = frozenset()) -> Iterator[str]:
    """Those that stand outside the reach of each binder of theirs; x_ is x with a subscript."""
    inner = bound
    for part in nodes:
        if part.kind == "relation" or part.is_sign(","):
            inner = bound
        elif binds(part):
            inner |= variables_of(part)
        elif part.kind == "letter" and part.text not in inner and not names.marks(part)[0]:
            yield part.text + "_" * bool(part.sub)
        for below in filter(None, (*part.parts, part.sub, part.sup)):
            yield from loose_letters(below, inner)


def iterates_beside_points(nodes: Nodes) -> set[str]:
    """In f(w_t) - f(w), w_t is a point of its own and no entry of w, even where w is bound."""
    arguments = {solid(part.inside) for part in walk(nodes) if part.is_bracket("(")}
    alone = {own[0] for own in arguments if len(own) == 1 and own[0].kind == "letter"}
    found = {part for part in alone if part.sub and part.bare in alone}
    for run in runs(nodes):  # as in the event a_t = a
        triples = zip(run, run[1:], run[2:], strict=False)
        found |= {
            a for a, sign, b in triples if sign.text in ("eq", "ne") and a.sub and a.bare == b
        }
    return {part.text + "_" for part in found}


def points_of_their_own(nodes: Nodes) -> set[str]:
    r"""Symbols that are no entries of their bound letter: in x - x_0, \sum_{k=1}^n k_0 and i_t."""
    found = set()
    for run in runs(nodes):
        for first, sign, second in zip(run, run[1:], run[2:], strict=False):
            own, other = (first, second) if first.sub else (second, first)
            if not own.sub:
                continue
            is_round = letters(own.sub) <= set("stT") and tex(own.sub) != "1"
            is_counted = letters(own.sub) <= set("ijkstT")  # an f_n may be made from f
            is_beside = (sign.is_sign("-") and is_counted) or (sign.is_sign(",") and is_round)
            if is_beside and own.kind == "letter" and own.bare == other:
                found.add(own)
    for head in filter(binds, walk(nodes)):
        script = solid(head.sub or ())
        is_number = bool(head.sup) or bool(_OVER_NUMBERS.match(tex(script)))
        variables = {letter.text for letter in own_letters(head) if not letter.sub}
        for part in walk(nodes):
            if part.sub and part.kind == "letter" and part.text in variables:
                is_pick = part.text in "ija" and tex(part.sub) in ("s", "t")
                found |= {part} if is_pick or (is_number and part.text in _COUNTERS) else set()
    return {tex([replace(part, sup=None)]) for part in found}


def explicit_ranges(nodes: Nodes) -> dict[str, list[Node]]:
    """For each letter, the sums that give both of its limits."""
    found: dict[str, list[Node]] = {}
    for part in filter(binds, walk(nodes)):
        script = solid(part.sub or ())
        if part.sup and len(script) > 2 and script[1].text == "eq":
            found.setdefault(script[0].text, []).append(part)
    return found


def fellow_indices(letter: str, nodes: Nodes) -> set[str]:
    r"""The letters with no range that number the same things: the i and j of \sum_{i,j} a_i a_j."""
    scripts = (tex(part.sub or ()) for part in filter(binds, walk(nodes)) if not part.sup)
    found = [match[1] for script in scripts if (match := _UNRANGED.fullmatch(script))]
    bare = {name for own in found for name in re.findall("[ijkl]", own.replace(r"\le", ""))}
    groups = [{own[0], own[-1]} for own in found if "," not in own and {own[0], own[-1]} <= bare]
    slots: dict[tuple[str, int, int], set[str]] = {}
    for part in (part for part in walk(nodes) if part.kind == "letter" and part.sub):
        places = [own for own in solid(part.sub or ()) if not own.is_sign(",")]
        for k, place in enumerate(places if all(p.kind == "letter" for p in places) else ()):
            slots.setdefault((part.text, len(places), k), set()).update({place.text} & bare)
    kin = {letter} & bare
    for _ in bare:
        kin = kin.union(*(group for group in (*groups, *slots.values()) if group & kin))
    return kin


def counted_sets(nodes: Nodes) -> set[str]:
    """The sets that are summed over, or whose size is taken."""
    scripts = (solid(p.sub or ()) for p in walk(nodes) if p.kind == "op" and p.text == "sum")
    summed = {tex(script[2:]) for script in scripts if script[2:] and script[1].text == "in"}
    return summed | set(_SIZE.findall(tex(nodes)))


def bound_letters(nodes: Nodes) -> set[str]:
    return {name for part in walk(nodes) if binds(part) for name in variables_of(part)}
