"""Tell a factor from an operator that stands before its argument without brackets."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from symbounds.syntax.latex.read import names, tensors
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    Unread,
    is_operator,
    letters,
    runs,
    solid,
    tex,
)

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Factor, Reader

_OPERATOR_FONT = re.compile(r"\\math(rm|cal|scr|frak|bb|sf|tt)\{(?![ei]\})")
_DIFFERENCES = ("Delta", "varDelta")
VARIED = {*"fgstuvwxyz", r"\theta", r"\mu", r"\phi"}


def symbol(letter: Node) -> str:
    """A letter with its subscript and its primes, but not its power."""
    if letter.sup is None:
        return letter.typed
    return replace(letter, sup=None).typed + names.marks(letter)[0]


def is_function(name: Node) -> bool:
    return is_operator(name.token) or (name.kind == "word" and name.text in words.UPRIGHT_FUNCTIONS)


def used_as_numbers(nodes: Nodes) -> dict[str, bool]:
    """The symbols that somewhere have no argument, and whether each is multiplied or squared."""
    found: dict[str, bool] = {}
    for run in runs(nodes):
        for before, part, after in zip((None, *run), run, (*run[1:], None), strict=False):
            is_followed = after is not None and after.starts_operand
            is_applied = after is not None and after.is_bracket("(", "[", r"\{")
            # In a norm, a composition or a gradient, a letter may be a function itself.
            is_whole = before is not None and before.text in (r"\|", r"\circ", r"\nabla")
            if part.kind not in ("letter", "word") or is_applied or is_whole:
                continue
            if not (is_followed and _looks_like_operator(part)):
                is_sure = is_followed or tex(part.sup or ()).isdigit()
                found[symbol(part)] = is_sure or found.get(symbol(part), False)
    return found


def is_number(reader: "Reader", letter: Node) -> bool:
    """Whether a comment declares it, or it counts in a sum."""
    return letter.text in reader.setting.numbers or letter.text in reader.bound


def _looks_like_operator(part: Node) -> bool:
    if part.kind == "command":  # a font or an accent over several signs
        is_styled = part.text not in (r"\frac", r"\sqrt", r"\binom", tensors.SQUARE)
        last = solid(part.inside)[-1:]
        if tex(last) == r"\nabla":
            return is_styled and not part.sup
        return is_styled and any(p.kind == "op" or _looks_like_operator(p) for p in last)
    if part.kind == "letter" and not is_operator(part.token):
        is_difference = part.text in _DIFFERENCES and not part.sub
        return is_difference or bool(_OPERATOR_FONT.search(part.spelling))
    return part.kind in ("letter", "word")


def _may_act(reader: "Reader", part: Node) -> bool:
    if not reader.setting.opaque:  # a lone formula gets no verdict, and cannot declare its names
        return is_function(part) or part.text == "drm"
    if part.kind == "letter" and symbol(part) in reader.prefixes:
        return not is_number(reader, part) and part.text not in reader.setting.scalars
    is_shown = (part.text in _DIFFERENCES or _is_titled(part)) and symbol(part) in reader.factors
    is_shown |= _is_titled(part) and bool(letters(part.sub or ()) & set("tT"))  # as Wealth_t
    is_shown |= part.text + "_" * bool(part.sub) in reader.setting.matrices
    is_known = (is_shown or is_number(reader, part)) and not is_function(part)
    return _looks_like_operator(part) and not (is_known or is_noun(reader, part))


def _is_titled(part: Node) -> bool:
    return part.kind == "word" and part.text.istitle() and len(part.text) > 5


def is_noun(reader: "Reader", part: Node) -> bool:
    """A word or a curly capital, even one set as an operator, that its section adds or compares."""
    is_curly = part.kind == "letter" and part.text.endswith(("cal", "scr"))
    is_named = is_curly or part.kind == "word"
    return is_named and part.text + "_" * bool(part.sub) in reader.setting.nouns


def used_as_prefixes(nodes: Nodes) -> set[str]:
    r"""The d of dx, the \delta of \delta x and the D_x of D_x y, if they stand nowhere else."""
    found: dict[str, bool] = {}
    for run in runs(nodes):
        for part, after in zip(run, (*run[1:], None), strict=False):
            is_variation = part.text in ("d", "delta") and not part.has_scripts
            is_partial = part.text == "D" and tex(part.sub or ()) in VARIED
            if part.kind == "letter" and (is_variation or is_partial):
                acts = after is not None and after.kind == "letter"
                acts = acts and after is not None and (is_partial or after.spelling in VARIED)
                found[symbol(part)] = acts and found.get(symbol(part), True)
    return {name for name, acts in found.items() if acts}


def acting(reader: "Reader", nodes: Nodes, at: int) -> "Factor":
    """What may be an operator is opaque, together with all that it may act on."""
    if not reader.setting.opaque:
        advice = r"put its argument in brackets, or write \cdot after it"
        raise Unread(f"{tex(nodes[at : at + 1])} may be an operator or a factor; {advice}")
    is_increment = nodes[at].text in _DIFFERENCES and nodes[at + 1].kind == "letter"
    if is_increment and (found := _increment(reader, nodes, at)):
        return found
    if is_increment and not any(part.starts_operand for part in nodes[at + 2 : at + 3]):
        return reader.opaque(nodes[at : at + 2]), at + 2
    return reader.rest_of_term(nodes, at)


def _increment(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    r"""\Delta x is one symbol, which may be squared, transposed or multiplied."""
    sign, letter, after = nodes[at], nodes[at + 1], nodes[at + 2 : at + 3]
    is_varied = letter.text.islower() and letter.text not in "fgh" and not sign.has_scripts
    above = solid(letter.sup or ())
    is_raised = tex(above) in ("2", r"\top", "T")
    if not is_varied or (after and after[0].is_bracket("(") and not is_raised):
        return None
    if not (is_raised or (after and after[0].starts_operand)):
        return None
    reader.remarks.add(f"{tex([sign, letter.bare])} as one symbol")
    whole = reader.opaque((sign, replace(letter, sup=None) if is_raised else letter))
    return reader.raised(whole, above if is_raised else ()), at + 2


def may_act_on_next(reader: "Reader", nodes: Nodes, at: int) -> bool:
    first, following = nodes[at], nodes[at + 1 : at + 2]
    # A letter before a bracket is read both as a function and as a factor.
    is_settled = first.kind != "command" and following and following[0].is_bracket("(", "[", r"\{")
    if following and following[0].starts_operand and not is_settled and _may_act(reader, first):
        return True
    inside = solid(first.inside) if first.is_bracket("[", r"\{") else ()
    if len(inside) == 1 and inside[0].kind == "letter" and not first.has_scripts:
        is_function = at and nodes[at - 1].kind in ("letter", "word")
        if not (is_function or inside[0].has_scripts):
            raise Unread(f"{tex([first])} may be a set, or a part of a number")
    return False


def refuse_leibniz(reader: "Reader", nodes: Nodes, at: int) -> None:
    """dy/dx and d/dx are no quotients."""
    first = nodes[at]
    if first.text not in ("d", "drm", r"\partial") or first.sub or is_number(reader, first):
        return
    for k in range(at + 1, min(len(nodes) - 2, at + 20)):
        is_below = nodes[k].is_sign("/") and nodes[k + 1].text == first.text
        if is_below and nodes[k + 2].starts_operand and not nodes[k + 1].has_scripts:
            raise Unread(rf"{tex(nodes[at:])} may be a derivative; write it with \frac")


def refuse_convolution(reader: "Reader", nodes: Nodes) -> None:
    """``nodes`` are a sign of multiplication and its neighbours."""
    names_functions = all(
        part.text in ("f", "g", "h", *reader.setting.functions) and not is_number(reader, part)
        for part in nodes[::2]
    )
    if reader.setting.opaque and nodes[1].token.text in ("*", r"\ast", "∗") and names_functions:
        raise Unread(f"{tex(nodes)} may be a convolution")
