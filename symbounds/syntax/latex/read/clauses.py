"""The parts of the subscript of a sum or a supremum, before they have a meaning."""

from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    Unread,
    by_commas,
    letters,
    solid,
    split,
    tex,
)

_SUCH_THAT = ("s.t.", "such that")


def is_letter(nodes: Nodes) -> bool:
    return len(nodes) == 1 and nodes[0].kind == "letter" and not nodes[0].has_scripts


def sides_of(script: Nodes) -> tuple[list[Nodes], list[str]]:
    signs = [part.text for part in script if part.kind == "relation"]
    return split(script, lambda part: part.kind == "relation"), signs


def is_such_that(part: Node) -> bool:
    return part.is_sign(":", r"\mid") or (part.kind == "text" and part.text in _SUCH_THAT)


def clauses(script: Nodes) -> list[Nodes]:
    r"""The parts of i, j \in S, i \ne j. A list stays with its relation."""
    found: list[Nodes] = []
    is_open = False
    for item in by_commas(script):
        has_sign = any(part.kind in ("relation", "text") for part in item)
        is_list = bool(found) and (is_open or not has_sign) and not is_letter(item)
        if found and (is_open or is_list or found[-1][-1].is_sign(r"\dots")):
            found[-1] = joined([found[-1], item])
        elif item:
            found.append(item)
        is_open = bool(found) and not any(part.kind in ("relation", "text") for part in found[-1])
    return found or [script]


def with_shared_limits(parts: list[Nodes], body: Nodes) -> list[Nodes]:
    r"""1 \le i, j \le n is one range. In k \le i, j \le n, the k may count up to i instead."""
    if len(parts) < 2:
        return parts
    sides, signs = sides_of(whole := joined(parts[:2]))
    named = by_commas(sides[1]) if len(signs) == 2 and set(signs) <= {"le", "lt"} else []
    if len(named) < 2 or not all(map(is_letter, named)):
        return parts
    if low := letters(sides[0]):
        used = letters(body)
        if [item[0].text for item in named] != ["i", "j"] or not {"i", "j"} <= used:
            return parts
        if low & used:
            raise Unread(f"it is unclear which letters count in {tex(whole)}")
    return [whole, *parts[2:]]


def with_exclusions(parts: list[Nodes]) -> list[Nodes]:
    r"""The k \ne i, j of a sum is k \ne i, k \ne j."""
    if len(parts) != 2 or sides_of(parts[0])[1] != ["ne"] or not is_letter(parts[0][:1]):
        return parts
    rest = by_commas(parts[1])
    return [parts[0], *((*parts[0][:2], *x) for x in rest)] if all(map(is_letter, rest)) else parts


def joined(parts: list[Nodes]) -> Nodes:
    whole: Nodes = ()
    for part in filter(None, parts):
        whole += (Node("sign", ",", part[0].token), *part) if whole else part
    return whole


def is_a_number(letter: str, nodes: Nodes) -> bool:
    """Whether it stands anywhere but in a subscript, or alone as an argument."""
    before = None
    for part in solid(nodes):
        if part.kind == "letter" and part.text == letter:
            return True
        is_call = before is not None and before.kind in ("letter", "word") and part.is_bracket("(")
        items = by_commas(solid(part.inside)) if is_call else part.parts
        inner = (own for own in items if not (is_call and is_letter(own) and not part.sup))
        if any(is_a_number(letter, own) for own in (*inner, part.sup or ())):
            return True
        before = part
    return False
