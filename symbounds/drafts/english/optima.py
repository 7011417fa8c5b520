r"""What x^* = \arg\min_x f(x) says: the value there is the least."""

import re
from dataclasses import replace

from symbounds.drafts.context.facts import Fact, Grade, is_symbol, key, sides_of, stating, typed
from symbounds.syntax.latex.read.names import marks
from symbounds.syntax.latex.read.nodes import Node, Nodes, letters, solid, tex, walk
from symbounds.syntax.latex.read.source import Token

_EVERYWHERE = re.compile(r"|\\math(bb|bf)\{R\}(\^.*)?")


def facts_of_optimum(nodes: Nodes, place: Token) -> list[Fact]:
    r"""For x^* = \arg\min_{x \in S} f(x), or with \in; none for any other relation."""
    signs = [part.text for part in nodes if part.kind == "relation"]
    if signs not in (["eq"], ["in"], ["defines"]):
        return []
    point, right = sides_of(nodes)
    if right[1:] and right[0].text == "arg" and right[1].text in ("min", "max"):
        right = (replace(right[1], text="arg" + right[1].text), *right[2:])
    if not (is_symbol(point) and right[1:] and right[0].text in ("argmin", "argmax")):
        return []
    return _at_optimum(point[0], replace(right[0], text=right[0].text[3:]), right[1:], place)


def confines(formula: Nodes, function: Nodes) -> bool:
    r"""As f : K \to R does, where K is not the whole space: a minimum may lie on its edge."""
    name, colon, domain = tex(sides_of(solid(formula))[0]).replace(r"\colon", ":").partition(":")
    return bool(colon) and name == tex(function) and not _EVERYWHERE.fullmatch(domain.strip())


def facts_of_minimiser(
    point: Node, function: Nodes, members: Nodes, is_confined: bool
) -> list[Fact]:
    """For "x^* is a minimiser of f". The set that it is meant over may go unsaid."""
    place = point.token
    if not is_symbol(function) or point.text == function[0].text or key(point) == point.text:
        return []
    free = typed(point.bare.spelling, place)
    below = (*free, *typed(r"\in", place), *members) if members else free
    body = (*function, replace(typed("(x)", place)[0], parts=(free,)))
    found = _at_optimum(point, Node("op", "min", place, sub=below), body, place, is_confined)
    return [fact.at_most(Grade.GIVEN if members else Grade.CLAIMED) for fact in found]


def _at_optimum(
    point: Node, head: Node, body: Nodes, place: Token, is_confined: bool = False
) -> list[Fact]:
    script = solid(head.sub or ())
    if not script or script[0].kind != "letter" or script[0].has_scripts:
        return []
    free, members = script[0], script[2:]
    uses = [part for part in walk(body) if part.kind == "letter" and part.text == free.text]
    has_entries = any(use.sub and not letters(use.sub) & set("tskT") for use in uses)
    is_plain = not script[1:] or (script[1].text == "in" and members)
    if has_entries or not is_plain or key(point) == free.text or free.text not in map(key, uses):
        return []

    def said(*nodes: Node) -> Fact:
        return replace(stating(nodes, tex(nodes), place), subjects=frozenset())

    value, whole = _at(body, free.text, point), replace(typed("(x)", place)[0], parts=(body,))
    order = typed(r"\le" if head.text == "min" else r"\ge", place)
    rounds = letters(point.sub or ()) & set("tk")  # an update rule is for each round
    rounds -= letters(members)  # but what is in K_t need not be in the set of another
    other = free
    if free.text == point.text and point.sub:  # a letter that is also a sequence takes no value
        spare = (x for x in "zvyu" if x not in letters((*body, *members)))
        other = typed(next(spare, free.text), place)[0]
    least = said(*value, *order, *_at(body, free.text, other))
    least = replace(least, general=frozenset({other.text, *rounds}))
    found = [said(*value, *typed("=", place), head, whole)]
    if _EVERYWHERE.fullmatch(tex(members)):
        is_call = len(body) == 2 and body[1].is_bracket("(") and tex(body[1].inside) == tex([free])
        flat = said(*typed(r"\nabla", place), *value, *typed("=0", place))
        return [*found, least, *[flat.at_most(Grade.CLAIMED)] * (is_call and not is_confined)]
    inside, own = (
        Fact(place, tex((p, *script[1:])), symbols=names, subjects=names, is_vague=True)
        for p in (other, point)
        for names in [frozenset({key(p)})]
    )
    inside, own = (replace(fact, member_of=tex(members)) for fact in (inside, own))
    return [*found, replace(least, guards=(inside,)), own]


def _at(nodes: Nodes, letter: str, point: Node) -> Nodes:
    def put(part: Node) -> Node:
        if part.kind == "letter" and part.text == letter and not (part.sub or marks(part)[0]):
            inner = Node("bracket", "(", part.token, ((point,),), sup=part.sup, spelling=")")
            return inner if part.sup else point
        below, above = (script and _at(script, letter, point) for script in (part.sub, part.sup))
        parts = tuple(_at(inner, letter, point) for inner in part.parts)
        return replace(part, parts=parts, sub=below, sup=above)

    return tuple(map(put, nodes))
