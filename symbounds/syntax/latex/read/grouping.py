"""Settle the grouping that TeX leaves open: bars, invisible braces, and runs of digits."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from symbounds.syntax.latex.read.choices import Choices
from symbounds.syntax.latex.read.nodes import AT, Node, Nodes, Unread, solid, tex
from symbounds.syntax.text.limits import MAX_DIGITS

_MAX_BARS = 200
_MAX_TRIALS = 5_000
_NUMBER = re.compile(r"[1-9]\d{0,2}(?:[ ,;]\d{3})+(?![\d])(?:\.\d+)?|\d*[.;]\d+|\d+")
_ENDS_A_NORM = re.compile(r"\|_[12](\^2)?")
_MARKS = {".": ".", ",": ",", "{,}": ";"}


def grouped(nodes: Nodes, choices: Choices, *, is_list: bool = False) -> Nodes:
    """Nodes with no spaces or bars, each number in one node, and only the braces that group."""
    if any(node.kind == "digit" for node in nodes):
        nodes = _scientific(solid(_numbers(nodes, is_list)), choices)
    else:
        nodes = solid(nodes)
    if any(node.kind == "group" for node in nodes):
        nodes = _without_idle_braces(nodes, choices)
    return _paired(nodes, choices) if any(node.kind == "bar" for node in nodes) else nodes


def _numbers(nodes: Nodes, is_list: bool) -> Iterator[Node]:
    def shape(node: Node) -> str:
        if node.kind == "digit" and len(node.text) == 1:
            return node.text
        if node.kind == "sign" and not (is_list and node.text == ","):
            return _MARKS.get(node.text, "x")
        return " " if node.kind == "thin" else "x"

    shapes, at = "".join(map(shape, nodes)), 0
    scripted = [k + 1 for k, node in enumerate(nodes) if node.has_scripts][::-1]
    while at < len(nodes):
        while scripted and scripted[-1] <= at:
            scripted.pop()
        found = _NUMBER.match(shapes, at, scripted[-1] if scripted else len(nodes))
        if not found or found.end() == at + 1:
            yield nodes[at]
            at += 1
            continue
        text, at = found.group(), found.end()
        if len(text) > MAX_DIGITS:
            raise Unread(f"a number may have at most {MAX_DIGITS:,} digits")
        thousands = re.match(r"[1-9]\d{0,2}([ ,;]\d{3})+(?!\d)", text)
        text = re.sub("[ ,;]", "", text) if thousands else text.replace(";", ".")
        yield replace(nodes[at - 1], text=text)


def _scientific(nodes: Nodes, choices: Choices) -> Nodes:
    """1e-3 is a thousandth to a programmer, and e - 3 in print."""
    for k in range(1, len(nodes) - 1):
        if nodes[k].text == "e" and nodes[k - 1].kind == "digit":
            end = k + (2 if nodes[k + 1].kind == "digit" else 3)
            text = tex(nodes[k - 1 : end])
            doubt = f"{text} is one number, or has Euler's e in it"
            if re.fullmatch(r"[\d.]+e[-+]?\d{1,3}", text) and not choices.choose(doubt):
                rest = _scientific(nodes[end:], choices)
                return (*nodes[: k - 1], replace(nodes[k - 1], text=text), *rest)
    return nodes


def is_sum(nodes: Nodes) -> bool:
    return any(node.is_sign("+", "-") for node in nodes)


def _without_idle_braces(nodes: Nodes, choices: Choices) -> Nodes:
    """Braces do not print. Where they would change the meaning, both meanings count."""
    result: list[Node] = []
    for k, node in enumerate(nodes):
        if node.kind != "group" or any(n.is_sign(r"\over", r"\choose") for n in node.inside):
            result.append(node)
            continue
        inside = grouped(node.inside, choices, is_list=True)
        before = result[-1] if result else None
        after = nodes[k + 1] if k + 1 < len(nodes) else None
        binds_left = before is not None and (before.kind == "op" or before.is_sign("/"))
        if is_sum(inside):
            is_fenced = bool(before and after and before.kind == after.kind == "bar")
            free_left = before is None or before.is_sign("+", ",") or before.kind == "relation"
            free_right = after is None or after.is_sign("+", "-", ",") or after.kind == "relation"
            free_left, free_right = free_left or is_fenced, free_right or is_fenced
            is_next_term = bool(before and before.ends_operand and inside[0].is_sign("+", "-"))
            matters = not ((free_left or is_next_term) and free_right) or node.has_scripts
        else:
            is_body = before is not None and before.text in ("sum", "prod") and after is None
            matters = len(inside) > 1 and ((binds_left and not is_body) or node.has_scripts)
        last = inside[-1] if inside else node
        clash = (node.sub and last.sub) or (node.sup and last.sup)
        doubt = f"the braces of {tex([node.bare])} do not show in print"
        if not inside or clash or (matters and not choices.choose(doubt)):
            result.append(replace(node, kind="bracket", text="{", spelling="}"))
        else:
            result += [
                *inside[:-1],
                replace(last, sub=last.sub or node.sub, sup=last.sup or node.sup),
            ]
    return tuple(result)


def _paired(nodes: Nodes, choices: Choices) -> Nodes:
    bars = [k for k, node in enumerate(nodes) if node.kind == "bar"]
    if len(bars) > _MAX_BARS:
        raise Unread(f"it has more than {_MAX_BARS} vertical bars")
    trials = iter(range(_MAX_TRIALS))
    ways = [_built(nodes, way) for way in islice(_pairings(nodes, bars, {}, (), trials), 3)]
    if not ways and any(nodes[k].spelling for k in bars) and not len(bars) % 2:
        plain = (replace(node, spelling="") if node.kind == "bar" else node for node in nodes)
        return _paired(tuple(plain), choices)  # \lVert and \rVert print alike
    ends = [k for k in bars[::-1] if k and nodes[k].sub and nodes[k].text == "|"]
    if not ways and ends and not _ENDS_A_NORM.fullmatch(tex([nodes[ends[0]]])):
        sign = replace(nodes[ends[0]], kind="sign", text=AT, spelling="")
        return _paired((*nodes[: ends[0]], sign, *nodes[ends[0] + 1 :]), choices)
    if not ways:
        raise Unread(f"the vertical bars of {tex(nodes)} do not pair up")
    first = [node.inside for node in ways[0] if node.is_bracket("|")]
    odd = any(part[0].is_sign("-") or all(n.kind == "digit" for n in part) for part in first)
    if len(ways) > 1 and (odd or len(bars) % 2):
        return ways[choices.choose(f"the bars of {tex(nodes)} pair up in several ways", len(ways))]
    return ways[0]


def _pairings(
    nodes: Nodes, bars: list[int], roles: dict[int, str], opened: tuple[str, ...], trials: Iterator
) -> Iterator[dict[int, str]]:
    """Each way to make every bar open, close, or (one at most) mean "given"."""
    if len(roles) == len(bars):
        if not opened:
            yield roles
        return
    if next(trials, None) is None or len(opened) > len(bars) - len(roles):
        return
    k = bars[len(roles)]
    bar = nodes[k]
    after_operand = k > 0 and (
        nodes[k - 1].ends_operand or roles.get(k - 1) == "close" or nodes[k - 1].is_sign("*")
    )
    following = nodes[k + 1] if k + 1 < len(nodes) else None
    if after_operand and opened[-1:] == (bar.text,) and bar.spelling != "open":
        yield from _pairings(nodes, bars, roles | {k: "close"}, opened[:-1], trials)
    if following is None or bar.has_scripts:
        return
    starts = following.starts_operand or following.kind == "bar"
    signed = following.is_sign("-", "*") and not (after_operand and opened and not bar.spelling)
    if (starts or signed) and bar.spelling != "close":
        yield from _pairings(nodes, bars, roles | {k: "open"}, (*opened, bar.text), trials)
    starts |= following.kind in ("logic", "text")
    if starts and after_operand and not opened and len(bars) % 2 and "given" not in roles.values():
        yield from _pairings(nodes, bars, roles | {k: "given"}, opened, trials)


def _built(nodes: Nodes, roles: dict[int, str]) -> Nodes:
    levels: list[list[Node]] = [[]]
    for k, node in enumerate(nodes):
        role = roles.get(k)
        if role == "open":
            levels.append([])
            continue
        if role == "given":
            node = replace(node, kind="sign", text=r"\mid", spelling="")
        elif role == "close":
            inside, sign = tuple(levels.pop()), node.text
            if len(inside) == 1 and inside[0].is_bracket("|") and not inside[0].has_scripts:
                inside, sign = inside[0].inside, r"\|"  # ||x||
            node = replace(node, kind="bracket", text=sign, parts=(inside,), spelling=sign)
        levels[-1].append(node)
    return tuple(levels[0])
