r"""Whether means with different subscripts are each over all that is random in them.

So it is in E_{z,z'}[f(z) - f(z')] = E_{\sigma,z,z'}[\sigma (f(z) - f(z'))], where a subscript only
lists the letters below it. Then the subscripts can be dropped.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symbounds.syntax.latex.read.bound import binds, bound_letters
from symbounds.syntax.latex.read.names import marks
from symbounds.syntax.latex.read.nodes import Node, Nodes, letters, solid, split, tex, walk
from symbounds.syntax.latex.read.probability import kind_of, plain_letters

SIGNS = re.compile(r".*\\\{(\\pm1|-1,\+?1|\+?1,-1)\\\}.*")
_FIXED = re.compile("[cdeijklmn]|lambda|gamma")
_FUNCTIONS = re.compile("[fgh]|ell|phi")


class _Symbol(NamedTuple):
    name: str  # with its primes
    label: str  # the i of z_i and of z^{(i)}


class _Mean(NamedTuple):
    scripts: tuple[Nodes, ...]  # those of E_z E_\sigma; an empty one for a plain E
    body: Nodes


class _Partial(Exception):
    """Some mean leaves a part of the chance alone, or may do so."""


def is_mean(part: Node) -> bool:
    return kind_of(part) not in (None, "indicator")


def label(letter: Node) -> Nodes:
    """The i of z_i and of z^{(i)}."""
    above = marks(letter)[1]
    is_bracketed = len(above) == 1 and above[0].is_bracket("(")
    return (*(letter.sub or ()), *(above[0].inside if is_bracketed else ()))


def variables(nodes: Nodes) -> Iterator[Node]:
    for part in solid(nodes):
        if part.kind in ("bracket", "group") and not part.has_scripts:
            yield from variables(part.inside)
        elif not part.is_sign(",", r"\dots"):
            yield part


def drawn_and_law(script: Nodes) -> tuple[Nodes, str]:
    """Fair signs need no name for their law, and P_x is the law that x has anyway."""
    drawn, *law = split(solid(script), lambda part: part.spelling in (r"\sim", r"\in"))
    text = "~".join(map(tex, law))
    return drawn, "" if SIGNS.fullmatch(text) or text == f"P_{tex(drawn)}" else text


def are_total(nodes: Nodes) -> bool:
    scripts = [part.sub for part in walk(nodes) if is_mean(part)]
    is_plain = bool(plain_letters(nodes))
    if not any(scripts) or is_plain or all(script and _is_a_draw(script) for script in scripts):
        return False
    survey = _Survey(nodes)
    try:
        survey.symbols(nodes)
    except _Partial:
        return False
    return all(len(ways) == 1 for ways in survey.ways.values()) and all(survey.is_seen.values())


def _is_a_draw(script: Nodes) -> bool:
    """As x ~ P, which binds x: such a mean is read as a sum with weights."""
    drawn, law = drawn_and_law(script)
    return bool(law) and len(drawn) == 1 and drawn[0].kind == "letter" and not drawn[0].has_scripts


def _symbol(letter: Node) -> _Symbol:
    return _Symbol(letter.text + marks(letter)[0], tex(label(letter)))


def _unwrapped(nodes: Nodes) -> Nodes:
    nodes = solid(nodes)
    is_wrapped = len(nodes) == 1 and nodes[0].kind == "group" and not nodes[0].has_scripts
    return _unwrapped(nodes[0].inside) if is_wrapped else nodes


def _mean_at(run: Nodes) -> tuple[_Mean, int]:
    """The mean that the run starts with, and its length. With no bracket it takes all the rest."""
    head = run[0]
    if head.sup or not run[1:]:
        raise _Partial
    if run[1].is_bracket("[", "(") and not run[1].has_scripts:
        body, length = _unwrapped(run[1].inside), 2
    else:
        length = next((k for k, part in enumerate(run) if part.kind == "relation"), len(run))
        body = run[1:length]
    own = (head.sub or (),)
    if body and head.sub and body[0].sub and kind_of(head) == kind_of(body[0]) == "expect":
        inner, size = _mean_at(body)
        if size == len(body) == 2 and not body[1].has_scripts:
            return _Mean((*own, *inner.scripts), inner.body), length
    return _Mean(own, body), length


class _Survey:
    """How the means of a formula treat each of its letters."""

    def __init__(self, nodes: Nodes) -> None:
        self.bound = bound_letters(nodes)
        sums = (part for part in walk(nodes) if binds(part) and part.text in ("sum", "prod"))
        self.ends = {tex(part.sup or ()) for part in sums}
        self.ways: dict[tuple[str, bool], set[object]] = {}  # by which law, or under which mean
        self.is_seen: dict[frozenset[str], bool] = {}  # a subscript, and whether its letters occur

    def symbols(self, nodes: Nodes, is_nested: bool = False) -> list[_Symbol]:
        """Those that may be random, and that no mean within the nodes has averaged over."""
        run, found, k = solid(nodes), list[_Symbol](), 0
        while k < len(run):
            part = run[k]
            if is_mean(part):
                mean, length = _mean_at(run[k:])
                if is_nested and length > 2:  # it may end before the letters that it would take
                    raise _Partial
                found += self.left_by(mean)
                k += length
                continue
            k += 1
            is_applied = k < len(run) and run[k].is_bracket("(")
            if part.kind in ("word", "text", "unknown") or (
                part.kind == "letter" and not self.is_fixed(part, is_applied)
            ):
                found.append(_symbol(part))
            for inner in () if binds(part) else (*part.parts, part.sub or (), part.sup or ()):
                found += self.symbols(inner, is_nested)
        return found

    def is_fixed(self, letter: Node, is_applied: bool) -> bool:
        is_usual = (_FUNCTIONS if is_applied else _FIXED).fullmatch(letter.text)
        is_plain = not marks(letter)[0] and (is_applied or not letter.sub)
        return is_plain and (letter.text in self.bound or bool(is_usual))

    def left_by(self, mean: _Mean) -> list[_Symbol]:
        bars = sum(part.kind == "bar" for part in mean.body)
        if bars % 2 or any(part.is_sign(r"\mid") for part in mean.body):
            return self.left_by_conditional(mean)
        inside = self.symbols(mean.body, is_nested=True)
        if not all(mean.scripts):
            for symbol in inside:
                self.note(symbol, "")
            return []
        spelling = frozenset(map(tex, mean.scripts))
        left = []
        for symbol in inside:
            laws = {
                law for script in mean.scripts for law in self.laws(script, symbol, mean, inside)
            }
            self.note(symbol, min(laws) if len(laws) == 1 else spelling)
            left += [] if laws else [symbol]
        self.is_seen[spelling] = self.is_seen.get(spelling, False) or len(left) < len(inside)
        return left

    def left_by_conditional(self, mean: _Mean) -> list[_Symbol]:
        """E[X | Y] is a function of Y, so E_Y of it is its whole mean."""
        body, *given = split(mean.body, lambda part: part.kind == "bar" or part.is_sign(r"\mid"))
        if any(mean.scripts) or len(given) != 1 or any(p.kind == "relation" for p in given[0]):
            raise _Partial
        conditions = self.symbols(given[0], is_nested=True)
        for symbol in (*self.symbols(body, is_nested=True), *conditions):
            self.note(symbol, "")
        return conditions

    def note(self, symbol: _Symbol, way: object) -> None:
        self.ways.setdefault((symbol.name, bool(symbol.label)), set()).add(way)

    def laws(self, script: Nodes, symbol: _Symbol, mean: _Mean, inside: list[_Symbol]) -> list[str]:
        """The law by which the subscript draws the symbol, if it does."""
        drawn, law = drawn_and_law(script)
        listed = list(variables(drawn))
        if any(part.kind != "letter" or part.text in self.bound for part in listed):
            raise _Partial
        if not self.bound.isdisjoint(letters(script) - letters(drawn)):
            raise _Partial
        labels = [own.label for own in map(_symbol, listed) if own.name == symbol.name]
        summed = bound_letters(mean.body)
        if any(part.is_sign(r"\dots") for part in walk(drawn)):
            is_whole = labels[:1] == ["1"] and labels[-1] in "nmN" and self.ends <= {labels[-1], ""}
        elif labels == [""]:
            is_whole = symbol._replace(label="") not in inside
        else:
            is_whole = bool(labels) and summed.issuperset(labels) and len(self.ends) == 1
        is_listed = symbol.label in labels and symbol.label not in summed
        return [law] * (is_listed or (is_whole and symbol.label in summed))
