"""Whether the bracket after a letter holds its arguments or a factor, and what those are."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from symbounds.syntax.latex.read import linear, names, operators
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.context import pattern_of
from symbounds.syntax.latex.read.grouping import grouped, is_sum
from symbounds.syntax.latex.read.matrices import has_matrix
from symbounds.syntax.latex.read.nodes import (
    OF_SETS,
    Node,
    Nodes,
    by_commas,
    letters,
    solid,
    split,
    tex,
)

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Reader

FUNCTION_LETTER = re.compile(
    r"([fghFGH]|ell|(var)?[pP]hi|[pP]si|Gamma)(hat|bar|tilde)*|.+(cal|scr|frak|bb|sf|rm).*"
)
_ACCENT = re.compile("(?<=.)(hat|bar|tilde)+$")
_SEPARATORS = (",", ";", ":", r"\mid")


def parted(inside: Nodes) -> list[Nodes]:
    r"""The arguments of (q, p), (q \| p) or (q || p)."""
    bars = [k for k, part in enumerate(inside) if part.kind == "bar"]
    if "".join(inside[k].text for k in bars) in (r"\|", "||") and bars[-1] - bars[0] < 2:
        return [side for side in split(inside, lambda part: part.kind == "bar") if solid(side)]
    return by_commas(inside)


def separated(reader: "Reader", bracket: Node) -> tuple[list[Nodes], Node | None]:
    r"""The arguments; and if not only commas part them, the pattern, as (\cdot\|\cdot)."""
    inside = solid(bracket.inside)
    if len(items := parted(inside)) == 2 and len(by_commas(inside)) == 1:
        return items, _pattern(bracket, [r"\|"])
    inside = grouped(bracket.inside, reader.choices, is_list=True)
    signs = [part.text for part in inside if part.is_sign(",", ";", r"\mid")]
    # H(X | Y) and I(X; Y) are functions of a law, and not of the values of X and Y.
    is_of_laws = any(name[0].isupper() or name in reader.setting.random for name in letters(inside))
    if set(signs) <= {","} or is_of_laws:
        return by_commas(inside), None
    return split(inside, lambda part: part.is_sign(*signs)), _pattern(bracket, signs)


def _pattern(bracket: Node, signs: list[str]) -> Node:
    texts = [r"\cdot", *(text for sign in signs for text in (sign, r"\cdot"))]
    return replace(bracket.bare, parts=(tuple(Node("sign", t, bracket.token) for t in texts),))


def is_argument_list(bracket: Node) -> bool:
    """Whether a product would not have needed these brackets."""
    inside = solid(bracket.inside)
    if len(inside) == 1 and inside[0].kind == "letter" and not names.marks(inside[0])[1]:
        return not (inside[0].sup and bracket.sup)  # the square of x^* needs them
    simple = all(part.kind in ("letter", "digit", "word", "bracket") for part in inside)
    return simple and (not bracket.sup or all(part.kind == "digit" for part in inside))


def is_applied(reader: "Reader", head: Node, bracket: Node) -> bool:
    setting = reader.setting
    if (
        head.text == "Pi"
        and not head.sup
        and len(head.sub or ()) == 1
        and has_matrix(head.sub or ())
    ):
        return True  # a projection onto a set
    if parted(bracket.inside)[1:] and any(part.kind == "bar" for part in bracket.inside):
        return True
    inside = grouped(bracket.inside, reader.choices, is_list=True)
    listed = any(part.is_sign(*_SEPARATORS, *OF_SETS) or part.kind == "relation" for part in inside)
    if listed or not inside or (len(inside) == 1 and inside[0].is_sign("*")):
        return True
    needless = is_argument_list(bracket)
    if setting.opaque and not needless and operators.is_noun(reader, head):
        return False
    is_declared = head.text in setting.functions and not setting.opaque
    if is_declared or operators.is_function(head):
        return True
    if bracket.text == "[" and "+" in (tex(bracket.sub or ()), tex(bracket.sup or ())):
        return False
    is_matrix = head.text in setting.matrices and head.text not in setting.functions
    is_array = head.text in setting.vectors and head.text[0].isupper()
    is_array &= operators.symbol(head) in reader.factors
    is_matrix |= is_array and setting.opaque and not needless and head.text not in setting.applied
    is_point = needless and not bracket.has_scripts and tex(inside).islower()
    if (linear.is_transposed(head) and not is_point) or (is_matrix and not head.sub):
        return False
    doubt = (
        f"{tex([head.bare])}{bracket.text}...{bracket.spelling} is a product or a function value"
    )
    is_derivative = "prime" in names.marks(head)[0] and head.text in setting.functions
    if (
        is_derivative
        and needless
        and setting.opaque
        and operators.symbol(head) not in reader.factors
    ):
        return True
    is_counter = head.text in reader.bound and reader.bound[head.text].op == "var"
    if head.text in setting.numbers or is_counter or (head.text == "erm"):
        is_lone = needless and len(inside) == 1 and not head.sup
        if needless and inside[0].kind == "letter" and head.sub and head.sup and setting.opaque:
            return True  # as the mass p_i^n(x)
        is_shown = setting.opaque and bool(head.sub) and head.text + "_" in setting.applied
        return is_lone and (is_shown or bool(reader.choose(doubt)))
    named = head.kind == "word" or bool(FUNCTION_LETTER.fullmatch(head.text))
    is_constant = head.text in ("e", "pi") and not (head.sub or names.marks(head)[0])
    if is_constant and (head.sup or not needless):
        return False
    is_own_term = is_sum(inside) and not named and any(p == head for p in inside)  # as p(1 - p)
    if setting.opaque and is_own_term and not any(p.is_bracket("(") for p in inside):
        return False
    if setting.opaque:
        # What holds for every function holds for a product, so this reading is the safe one.
        verdict = needless or _by_its_uses(reader, head, bracket, inside, named)
        return bool(reader.choose(doubt)) if verdict is None else verdict
    if needless and (head.kind == "word" or head.spelling.endswith("}")):
        return True
    if names.marks(head)[1] and not named:
        return False
    return (needless or named) and bool(reader.choose(doubt))


def _by_its_uses(
    reader: "Reader", head: Node, bracket: Node, inside: Nodes, named: bool
) -> bool | None:
    """Whether the rest of the step and of the draft show a function; None if they leave it open."""
    setting, letter = reader.setting, _ACCENT.sub("", head.text)
    key = letter + "_" * bool(head.sub)
    if head.text + "_" * bool(head.sub) in setting.factors and not named:
        return False
    is_factor = reader.factors.get(operators.symbol(head))
    is_compound = is_sum(inside) or bool(bracket.sup) or inside[0].text in (r"\frac", "sum")
    is_plain = not (names.marks(head)[0] or head.text in reader.bound)
    pattern = pattern_of(tex([replace(head, sup=None)]))
    if is_compound and is_plain and pattern in setting.coefficients:
        return False
    if head.text in setting.appliers and is_factor is None and bracket.text == "(":
        return True
    is_usual = head.text in words.COEFFICIENTS
    is_local = (is_usual or bool(head.sub)) and is_factor is not None
    applied = setting.applied if is_local else setting.functions
    likely = head.text in reader.bound or (key in applied and bool(head.sub))
    likely |= letter in applied and not is_factor
    likely |= named and not (head.sub and head.text in "gG" and is_factor)
    has_power = tex(head.sup or ()) not in ("", "+", "-")
    is_known = key in setting.functions and (named or not (has_power or is_usual))
    is_known |= head.text in ("f", "F", "ell", "Phi", "Psi", "phi", "psi") and not head.sup
    is_word = head.kind == "word" or head.spelling.startswith(r"\mathtt")
    is_known |= is_word and head.text.islower() and len(head.text) > 3
    if is_usual and head.text in reader.bound and is_sum(inside):
        return False  # a multiplier
    if is_factor is None and (is_known or head.text in reader.bound):
        return True
    is_product = (is_factor is not None or is_usual) and is_compound and not likely
    return False if is_product else None
