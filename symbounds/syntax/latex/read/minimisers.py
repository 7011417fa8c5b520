r"""\arg\min_w A = \arg\min_w B, as: A and B put any two points in the same order."""

import re
from typing import TYPE_CHECKING

from symbounds.kernel.terms import Term, all_of, implies, node, var
from symbounds.syntax.latex.read import marks
from symbounds.syntax.latex.read.context import is_opaque
from symbounds.syntax.latex.read.marks import marked
from symbounds.syntax.latex.read.nodes import Node, Nodes, Unread, letters, solid, tex, walk

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Reader

_LOSS = re.compile("([LJFf]|ell)(cal|hat)*(_.+)?")
_PROJECTION = re.compile("Pi|[Pp]roj")


def same_minimisers(reader: "Reader", left: Nodes, right: Nodes) -> Term | None:
    """One side may be a projection onto the set. None for any other equation."""
    sides = [solid(left), solid(right)]
    heads = [head for head in map(_head, sides) if head]
    if not (heads and reader.setting.opaque) or len({tex(head[0].sub or ()) for head in heads}) > 1:
        return None
    script = solid(heads[0][0].sub or ())
    if not script or script[0].kind != "letter" or script[0].has_scripts:
        return None
    if script[1:] and not (script[1].text == "in" and script[0].text not in letters(script[2:])):
        return None
    try:
        first, second = (_objective(reader, side, script) for side in sides)
    except Unread:
        return None
    point, other = var(script[0].text), var(script[0].text + "other")
    reader.letters[other.value] = script[0].text, False
    reader.remarks.add("two objectives that order all points alike to have the same minimisers")
    reader.hedges.add("the minimisers may agree though the objectives do not")
    a, b = (node("le", value, _at(value, point, other)) for value in (first, second))
    return all_of([implies(a, b), implies(b, a)])


def _head(side: Nodes) -> tuple[Node, Nodes] | None:
    is_apart = len(side) > 2 and side[0].text == "arg" and side[1].text in ("min", "max")
    is_joined = len(side) > 1 and side[0].text in ("argmin", "argmax")
    return (side[is_apart], side[is_apart + 1 :]) if is_apart or is_joined else None


def _objective(reader: "Reader", side: Nodes, script: Nodes) -> Term:
    """What is made least."""
    letter = script[0]
    if (found := _head(side)) is None:
        is_onto = len(side) == 2 and script[2:] and tex(side[0].sub or ()) == tex(script[2:])
        if not (is_onto and _PROJECTION.fullmatch(side[0].text) and side[1].is_bracket("(")):
            raise Unread(f"{tex(side)} is no minimiser")
        if side[0].sup or side[1].has_scripts or letter.text in map(_bare, walk(side[1:])):
            raise Unread(f"{tex(side)} is no plain projection")
        gap = reader.expression((letter,)) - reader.expression(side[1].inside)
        return marked(marks.ORDERS["2"], gap) ** 2
    head, body = found
    points = {id(p) for part in walk(body) if part.is_bracket("(") for p in part.inside[:1]}
    own = [p for p in walk(body) if p.kind == "letter" and p.text == letter.text]
    rounds = (
        set("tsT")
        if any(p.kind == "op" and "k" in letters(p.sub or ()) for p in walk(body))
        else set("tskT")
    )
    if any(p.sub and not letters(p.sub) & rounds and id(p) not in points for p in own):
        raise Unread(f"{tex(body)} may have entries of {tex([letter])}")
    value = reader.expression(body)
    hides = (reader.findings.opaque.get(name, ()) for name in value.names if is_opaque(name))
    is_hidden = any(letter.text in name.split("_")[1:] for name in value.names)  # as in p_\theta
    is_hidden |= any(p.op == "call" and p.args[0].value == letter.text for p in value.walk())
    is_hidden |= any(
        p.sup and p.sup[0].is_bracket("(") and not letters(p.sup) & rounds for p in own
    )
    is_hidden |= has_a_bare_loss(value)
    if (
        is_hidden
        or any(letter.text in hidden for hidden in hides)
        or not _has(value, var(letter.text))
    ):
        raise Unread(f"it is unclear how {tex(body)} depends on {tex([letter])}")
    return value if head.text.endswith("min") else -value


def has_a_bare_loss(objective: Term) -> bool:
    """As the L of L + |w|^2, whose argument is left out."""
    terms = objective.args if objective.op == "add" else ()
    return any(term.op == "var" and _LOSS.fullmatch(term.value) for term in terms)


def _bare(part: Node) -> str:
    return "" if part.has_scripts else part.text


def _has(term: Term, point: Term) -> bool:
    return _at(term, point, var("other")) is not term


def _at(term: Term, point: Term, other: Term) -> Term:
    """The w of w_t or of w(x) is another symbol."""
    if term is point or point not in term.free:
        return other if term is point else term
    kept = int(term.op in ("index", "call") and term.args[0] is point)
    return term.with_args([*term.args[:kept], *(_at(a, point, other) for a in term.args[kept:])])
