r"""Beside \sum_x p(x) g(x), a mean over x ~ p is such a sum too."""

import re
from dataclasses import replace
from itertools import pairwise

from symbounds.syntax.latex.read.nodes import Node, Nodes, runs, solid, tex, walk
from symbounds.syntax.latex.read.probability import kind_of

_WHOLE_RANGE = re.compile(r"(=1\^[dmnKN]|\\in\[[dmnKN]\]|\\in\\mathcal\{[AXYZ]\})?")


def as_weighted_sums(nodes: Nodes) -> Nodes:
    if not any(part.spelling == r"\sim" for part in walk(nodes)):
        return nodes
    return _rewritten(nodes, nodes)


def _rewritten(run: Nodes, whole: Nodes) -> Nodes:
    found: list[Node] = []
    for part in run:
        inner = replace(part, parts=tuple(_rewritten(own, whole) for own in part.parts))
        is_body = part.is_bracket("[") and not part.has_scripts
        is_body = is_body and not any(p.kind == "bar" or p.is_sign(r"\mid") for p in part.inside)
        if is_body and found and (weighted := _sum_for(found[-1], whole)):
            factor = replace(inner, text="(", spelling=")")
            times = Node("sign", "*", part.token)
            found[-1] = replace(factor, parts=((*weighted, times, factor),))
        else:
            found.append(inner)
    return run if tuple(found) == run else tuple(found)


def _sum_for(mean: Node, whole: Nodes) -> Nodes | None:
    """The sum over all values and the weight, as the formula itself writes them."""
    script = solid(mean.sub or ())
    if kind_of(mean) != "expect" or mean.sup or len(script) != 3 or script[1].spelling != r"\sim":
        return None
    variable, _, law = script
    own = tex([variable])
    sums = [p for p in walk(whole) if p.text == "sum" and solid(p.sub or ())[:1] == (variable,)]
    ranges = {
        tex(p.sub or ()).removeprefix(own) + "^" * bool(p.sup) + tex(p.sup or ()) for p in sums
    }
    if len(ranges) != 1 or not _WHOLE_RANGE.fullmatch(ranges.pop()) or law.kind != "letter":
        return None
    below = f"{tex(law.sub)},{own}" if law.sub else own
    for run in runs(whole):
        for part, following in pairwise((*run, mean)):
            if part == law and following.is_bracket("(") and tex(following.inside) == own:
                return sums[0], part, following.bare
            if part.bare == law.bare and tex(part.sub or ()) == below and part.sup == law.sup:
                return sums[0], part
    return None
