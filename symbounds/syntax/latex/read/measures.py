"""Whether the subscripts of a formula's E and P all say the same."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbounds.syntax.latex.read.bound import bound_letters, explicit_ranges, loose_letters
from symbounds.syntax.latex.read.names import marks
from symbounds.syntax.latex.read.nodes import Node, Nodes, letters, solid, split, tex, walk
from symbounds.syntax.latex.read.probability import is_round, kind_of, plain_letters
from symbounds.syntax.latex.read.total_means import (
    SIGNS,
    are_total,
    drawn_and_law,
    is_mean,
    label,
    variables,
)


def common_measure(nodes: Nodes) -> Nodes | None:
    r"""The subscript of each E and P, if they all have the same; or all of them, if each is total.

    Those of E_z E_\sigma count as one. Where i is only summed over, from 1 to n, it is all the same
    whether a subscript has \sigma, \sigma_i or \sigma_1, \dots, \sigma_n.
    """
    nodes = with_scripts_below(nodes)
    scripts = {part.sub or None for part in walk(nodes) if is_mean(part)}
    if len(scripts) > 1 and any(map(_is_out_of_order, _towers(solid(nodes)))):
        return None
    if len(scripts) > 1 and are_total(nodes):
        return sum(sorted(filter(None, scripts), key=tex), ())
    if not scripts or None in scripts or plain_letters(nodes):
        return None
    if any(is_round(script or ()) for script in scripts) and _has_rounds(nodes):
        return None
    if len(scripts) == 1:
        return scripts.pop()
    loose = set(loose_letters(_without_measures(nodes)))
    ends = {
        index: {tex(part.sup or ()) if tex(part.sub or ()) == f"{index}=1" else "" for part in sums}
        for index, sums in explicit_ranges(nodes).items()
        if index not in loose
    }
    towers = list(_towers(solid(nodes)))
    meanings = {frozenset(m for script in own for m in _meaning(script, ends)) for own in towers}
    return sum(towers[0], ()) if len(meanings) == 1 else None


def _is_out_of_order(tower: Sequence[Nodes]) -> bool:
    r"""As E_{h \sim Q_S} E_S, where the first law has an S that is not the second mean's."""
    laws = [letters(script) - letters(drawn_and_law(script)[0]) for script in tower]
    drawn = [letters(drawn_and_law(script)[0]) - set("ijn") for script in tower]
    return any(law & later for k, law in enumerate(laws) for later in drawn[k + 1 :])


def with_scripts_below(nodes: Nodes) -> Nodes:
    r"""Where each E and P has the same law above it, as \mathbb E^\pi has, that goes below."""
    scripts = {(part.sub, part.sup) for part in walk(nodes) if is_mean(part)}
    above = (scripts.pop()[1] if len(scripts) == 1 else None) or ()
    if len(above) != 1 or not above[0].text.startswith(("pi", "theta", "mu", "nu", *"wxz")):
        return nodes
    if above[0].text in bound_letters(nodes) or plain_letters(nodes):
        return nodes

    def lowered(part: Node) -> Node:
        if is_mean(part):
            return replace(part, sub=(*(part.sub or ()), *above), sup=None)
        return replace(part, parts=tuple(tuple(map(lowered, own)) for own in part.parts))

    return tuple(map(lowered, nodes))


def _has_rounds(nodes: Nodes) -> bool:
    """Whether t is the subscript of a letter, and so no variable that E_t averages over."""
    below = (part.sub or () for part in walk(nodes) if part.kind == "letter" and not is_mean(part))
    return any("t" in letters(script) for script in below)


def _without_measures(nodes: Nodes) -> Nodes:
    return tuple(
        part.bare
        if is_mean(part)
        else replace(part, parts=tuple(map(_without_measures, part.parts)))
        for part in nodes
    )


def _towers(run: Nodes, above: tuple[Nodes, ...] = ()) -> Iterator[tuple[Nodes, ...]]:
    """The subscripts of each E, with those of the E's that it is the whole argument of."""
    k = 0
    while k < len(run):
        part, k = run[k], k + 1
        if not is_mean(part):
            for inner in (*part.parts, part.sub or (), part.sup or ()):
                yield from _towers(solid(inner))
            continue
        above, following = (*above, part.sub or ()), run[k : k + 1]
        is_joined = kind_of(part) == "expect" and bool(following) and not part.sup
        if is_joined and kind_of(following[0]) == "expect":
            continue
        if is_joined and _is_one_mean(following[0]):
            yield from _towers(solid(following[0].inside), above)
            k += 1
        elif part.sup or _goes_on(run[k : k + 2]):
            yield from ((script,) for script in above)
        else:
            yield above
        above = ()


def _goes_on(rest: Nodes) -> bool:
    """Whether an outer E may cover more than this bracket, as in E_z E_y [X]^2."""
    is_product = any(part.starts_operand or part.is_sign("*", "/") for part in rest[1:])
    return bool(rest) and rest[0].kind == "bracket" and (rest[0].has_scripts or is_product)


def _is_one_mean(bracket: Node) -> bool:
    inside = solid(bracket.inside) if bracket.is_bracket("[", "(") else ()
    if len(inside) != 2 or bracket.has_scripts or any(part.sup for part in inside):
        return False
    return kind_of(inside[0]) == "expect" and inside[1].is_bracket("[", "(")


def _meaning(script: Nodes, ends: dict[str, set[str]]) -> list[str]:
    """Its variables and their law; or, if it may be of a part of a sample, its spelling."""
    drawn, *law = split(solid(script), lambda part: part.spelling == r"\sim")
    listed = list(variables(drawn))
    labels: dict[str, list[str]] = {}
    for part in listed:
        labels.setdefault(part.text + marks(part)[0], []).append(tex(_label(part)))
    lasts = {end for own in ends.values() for end in own}
    has_dots = any(part.is_sign(r"\dots") for part in walk(drawn))

    def is_whole(own: list[str]) -> bool:
        is_listed = has_dots and own[:-1] in (["1"], ["1", "2"]) and own[-1] in lasts
        is_summed = not has_dots and all(label in ends for label in own)
        return not any(own) or (len(lasts) == 1 and "" not in lasts and (is_listed or is_summed))

    are_letters = all(part.kind == "letter" for part in listed)
    if law[1:] or not (are_letters and all(map(is_whole, labels.values()))):
        return [tex(script)]
    laws = [tex(own) for own in law if letters(own) - lasts or not SIGNS.fullmatch(tex(own))]
    return [f"{name}~{''.join(laws)}" for name in labels]


def _label(letter: Node) -> Nodes:
    """The i of z_i, of z^{(i)} and of z^i."""
    return label(letter) or marks(letter)[1]
