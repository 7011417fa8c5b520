r"""x \otimes x, as the matrix x x^\top."""

import re
from dataclasses import replace

from symbounds.syntax.latex.read.context import Setting, plain_letter
from symbounds.syntax.latex.read.nodes import Node, Nodes, solid, split, walk

SQUARE = r"\otimes_2"
_VECTOR = re.compile("[abefghkuvwxyz]|theta|(var)?phi|psi|xi|(var)?epsilon|eta|zeta|delta")
_MOST_FACTORS = 3


def with_outer_products(nodes: Nodes, setting: Setting) -> Nodes:
    """Not the product of two matrices or two measures, nor one of three factors."""
    if not any(part.is_sign(r"\otimes") for part in walk(nodes)):
        return nodes
    run = [
        replace(part, parts=tuple(with_outer_products(own, setting) for own in part.parts))
        for part in nodes
        if part.kind != "thin"
    ]
    for at in reversed([k for k, part in enumerate(run) if part.is_sign(r"\otimes")]):
        for size in range(1, min(at, _MOST_FACTORS) + 1):
            start, end = at - size, at + size + 1
            factor = tuple(run[start:at])
            if factor == tuple(run[at + 1 : end]) and not run[at].has_scripts:
                if _stands_alone(run, start, end) and _is_a_vector(factor, setting):
                    run[start:end] = [Node("command", SQUARE, run[at].token, (factor,))]
                break
    return tuple(run)


def _stands_alone(run: list[Node], start: int, end: int) -> bool:
    before, after = run[max(start - 1, 0) : start], run[end : end + 1]
    is_applied = bool(after) and after[0].is_bracket("(") and len(solid(after[0].inside)) == 1
    is_argument = bool(before) and before[0].kind == "letter" and run[start].kind == "bracket"
    return not (is_applied or is_argument or any(p.is_sign(r"\otimes") for p in (*before, *after)))


def _is_a_vector(product: Nodes, setting: Setting) -> bool:
    """By its last factor."""
    if not product or not all(part.kind in ("letter", "bracket") for part in product[-2:]):
        return False
    last = product[-1]
    if last.is_bracket("(", "[") and not last.has_scripts:
        terms = split(solid(last.inside), lambda part: part.is_sign("+", "-"))
        if len(terms) > 1 or len(product) == 1:
            return all(_is_a_vector(term, setting) for term in terms if term)
        last = product[-2]
    is_kernel = last.text == "K" and any(p.text in "xXz" for p in last.sub or ())
    is_usual = is_kernel or bool(_VECTOR.fullmatch(plain_letter(last.text)))
    return is_usual and last.text + "_" * bool(last.sub) not in setting.matrices
