r"""\max\{a_i : i \in S\} as \max_{i \in S} a_i."""

from dataclasses import replace

from symbounds.syntax.latex.read.nodes import Node, Nodes, letters, solid, split, walk

_EXTREMES = ("max", "min", "sup", "inf")


def with_subscripts(nodes: Nodes) -> Nodes:
    if not any(part.text in _EXTREMES and part.sub is None for part in walk(nodes)):
        return nodes
    result: list[Node] = []
    for part in nodes:
        part = replace(part, parts=tuple(map(with_subscripts, part.parts)))
        head = result[-1] if result else part
        is_of_a_set = head.kind == "op" and head.text in _EXTREMES and part.is_bracket(r"\{")
        if is_of_a_set and not head.has_scripts and (found := _term_and_range(part.inside)):
            term = replace(part.bare, text="(", spelling=")", parts=(found[0],))
            whole = replace(head, sub=found[1]), term
            result[-1] = replace(part, text="(", spelling=")", parts=(whole,))
        elif not (part.kind == "thin" and head.kind == "op"):
            result.append(part)
    return tuple(result)


def _term_and_range(inside: Nodes) -> tuple[Nodes, Nodes] | None:
    pieces = split(solid(inside), lambda part: part.is_sign(":", r"\mid"))
    if len(pieces) != 2 or any(p.kind == "relation" or p.is_sign(",") for p in pieces[0]):
        return None
    term, members = pieces
    sides = split(members, lambda part: part.kind == "relation")
    signs = [part.text for part in members if part.kind == "relation"]
    if signs not in (["in"], ["eq"], ["le", "le"]) or any(p.kind == "text" for p in members):
        return None
    index = sides[len(signs) - 1]
    is_letter = len(index) == 1 and index[0].kind == "letter" and not index[0].has_scripts
    is_listed = signs != ["eq"] or any(part.is_sign(r"\dots") for part in members)
    return (term, members) if is_letter and is_listed and index[0].text in letters(term) else None
