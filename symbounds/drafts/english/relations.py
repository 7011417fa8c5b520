"""What one relation of the text says, and what it shows of the sorts of its symbols."""

import re
from dataclasses import replace

from symbounds.drafts.context.facts import (
    RANGED_OVER,
    Fact,
    is_symbol,
    key,
    listed_symbols,
    sides_of,
    stating,
    subject_of,
    typed,
)
from symbounds.drafts.english import qualities
from symbounds.drafts.linear.curvature import of_a_subgradient
from symbounds.drafts.reading.symbols import Kind
from symbounds.kernel.terms import RELATIONS
from symbounds.syntax.latex.read.linear import ORDERS_OF_FORMS
from symbounds.syntax.latex.read.matrices import has_matrix
from symbounds.syntax.latex.read.nodes import Node, Nodes, by_commas, letters, solid, tex
from symbounds.syntax.latex.read.source import Token

_SPACE = re.compile(
    r"\\math(?:bb|bf)\{[RC]\}(?:_\{?[^^]*)?\^(.*)|[\[(].*[])]\^(.+)|\\\{.*\\\}\^(.+)"
)
_NUMBERS = re.compile(r"\\math(?:bb|bf)\{[NZR]\}[^^]*|[\[(].*[])]|\\\{[^:|]*\\\}")
_ONLY_A_SPACE = re.compile(r"\\mathbb\{R\}\^(\w|\{[\w ]*(\\times[\w ]*)*\})")
_A_MEAN = re.compile(r"\\(math\w+|operatorname)\{(E|Var)\}|E\[")
_NOT_NEGATIVE = re.compile(r"\\mathbb\{R\}([_^]\+|_\{\\ge0\})|\[0,\+?\\infty\)")
_VALUES = re.compile(r"[\[(][-+\w./]+,[-+\w./]+[])]|\\\{(\\pm1|[-+\d]+,[-+\d]+)\\\}")
_SIMPLEX = re.compile(r"\\Delta(?:(?:_|\()([a-zA-Z])\)?)?")
_CUBE = re.compile(r"(\[[-\d.]+,[\d.]+\])\^[a-zA-Z]")
_LAWS = {
    "normal law": "n|normal",
    "uniform law": "u|unif|uniform",
    "exponential law": "exp|expo|exponential",
    "poisson law": "poi|pois|poisson",
    "binomial law": "bin|binom|binomial",
}
# The last parameter, where it might otherwise be a standard deviation or a scale.
_UNAMBIGUOUS = {"normal law": r"1|.*\^\{?2\}?", "exponential law": r"1|\\lambda"}


def kinds_in(nodes: Nodes) -> dict[str, Kind]:
    """What a relation shows of the sorts of its subjects."""
    signs = [part for part in nodes if part.kind == "relation"]
    sides, kind = sides_of(nodes), None
    if not signs:
        return {}
    if signs[0].spelling in (r"\to", r"\rightarrow", r"\mapsto"):
        kind = Kind.FUNCTION if any(part.is_sign(":") for part in sides[0]) else None
    elif signs[-1].text == "in" and (space := _SPACE.fullmatch(tex(sides[-1]))):
        kind = Kind.MATRIX if r"\times" in "".join(filter(None, space.groups())) else Kind.VECTOR
        kind = None if tex(sides[-1]).endswith(("^+", "^*")) else kind
    elif signs[0].text == "in":
        kind = Kind.NUMBER if _NUMBERS.fullmatch(tex(sides[1])) else None
    elif signs[0].spelling in (r"\succeq", r"\succ", r"\preceq"):
        kind = Kind.MATRIX
    elif len(signs) > 1 or tex(sides[1]) != "0" or signs[0].text == "gt":  # x >= 0 may be entrywise
        kind = Kind.NUMBER if all(s.text in ("le", "lt", "ge", "gt") for s in signs) else None
    return of_kind(listed_symbols(subject_of(nodes)), kind)


def of_kind(letters: list[Node], kind: Kind | None) -> dict[str, Kind]:
    return {letter.text + "_" * bool(letter.sub): kind for letter in letters} if kind else {}


def facts_in(nodes: Nodes, text: str, place: Token) -> list[Fact]:
    """What one relation says. One that has no formula says only that its symbols are restricted."""
    fact = stating(nodes, text, place)
    signs = [part for part in nodes if part.kind == "relation"]
    sides, unread = sides_of(nodes), replace(fact, nodes=())
    kind = next(iter(kinds_in(nodes).values()), None)
    if kind == Kind.FUNCTION:
        is_real = tex(sides[-1]).startswith(r"\mathbb{R}") and "+" not in tex(sides[-1])
        declared = replace(unread, symbols=fact.subjects)
        if values := _of_values(nodes, place):
            return [replace(declared, quality="true"), values]
        return [replace(declared, quality="true") if is_real else replace(declared, is_vague=True)]
    if _ONLY_A_SPACE.fullmatch(tex(sides[-1])) and len(signs) == 1 and not fact.subjects:
        return []
    if signs[-1].text == "lt" and tex(sides[-1]) in (r"\infty", r"+\infty"):
        if len(signs) == 2:
            return facts_in((*sides[0], signs[0], *sides[1]), text, place)
        if len(signs) == 1 and _A_MEAN.match(tex(sides[0])):  # it is finite in each finite model
            return []
    if signs[0].spelling == r"\sim" and fact.subjects:
        return _law(fact, sides[0], sides[1])
    if signs[0].text == "in" and fact.subjects:
        members = tex(sides[1])
        if tangent := of_a_subgradient(sides[0], sides[1], text, place):
            return [tangent]
        if entries := _of_entries(sides[0], members, place):
            return [replace(unread, symbols=fact.subjects, member_of=members), *entries]
        if kind in (Kind.VECTOR, Kind.MATRIX) and re.match(r"\\math\w+\{R\}\^", members):
            return [replace(unread, symbols=fact.subjects, quality="true")]
        if len(sides[1]) == 1 and sides[1][0].kind in ("letter", "word") and not kind:
            is_vague = not members.startswith((r"\Delta", "S^", r"\mathbb{S}", "B"))
            return [replace(unread, symbols=fact.subjects, member_of=members, is_vague=is_vague)]
    if all(sign.spelling in ORDERS_OF_FORMS for sign in signs) and has_matrix(nodes):
        return [fact]
    if all(sign.text in (*RELATIONS, "in", "defines", "defined", "independent") for sign in signs):
        return [fact]
    unread = replace(unread, depends_on=fact.symbols - fact.subjects - RANGED_OVER)
    return [replace(unread, symbols=fact.subjects or fact.symbols, is_vague=not fact.subjects)]


def _of_values(nodes: Nodes, place: Token) -> Fact | None:
    """What f : X -> [0, 1] says of each value of f. A product of sets gives as many arguments."""
    sides = sides_of(nodes)
    left, values = sides[0], tex(sides[-1])
    if len(sides) != 2 or not (is_symbol(left[:1]) and left[1].is_sign(":")):
        return None
    is_signed = _NOT_NEGATIVE.fullmatch(values)
    if not (is_signed or _VALUES.fullmatch(values)):
        return None
    bound = r"\ge 0" if is_signed else rf"\in {values}"
    count = 1 + sum(part.spelling == r"\times" for part in left)
    points = [x for x in "xyzuvw" if x not in letters(nodes)][:count]
    stated = (left[0], *typed(rf"({','.join(points)}){bound}", place))
    said = stating(stated, tex(nodes), place)
    return replace(said, general=frozenset(points), subjects=frozenset(), origin=object())


def _of_entries(subject: Nodes, members: str, place: Token) -> list[Fact]:
    """What a simplex or a cube says of the entries p_i, or p_{t,i}, of its members."""
    simplex, cube = _SIMPLEX.fullmatch(members), _CUBE.fullmatch(members)
    found = []
    for letter in listed_symbols(subject) if simplex or cube else ():
        if letter.sup or not letters(letter.sub or ()) <= set("st"):
            continue
        entry = f"{letter.bare.spelling}_{{{tex(letter.sub or ())}{',' * bool(letter.sub)}i}}"
        texts = [rf"{entry}\in {cube[1]}" if cube else rf"{entry}\ge 0"]
        texts += [rf"\sum_{{i=1}}^{simplex[1]} {entry}=1"] if simplex and simplex[1] else []
        for text in texts:
            nodes = typed(text, place)
            said = stating(nodes, tex(nodes), place)
            said = replace(said, subjects=frozenset(), of_entries=frozenset({key(letter)}))
            found.append(replace(said, general=frozenset("i")))
    return found


def with_law(fact: Fact, kind: str, parameters: tuple[Nodes, ...]) -> Fact:
    """It has no formula, so it stays a doubt for any witness that is a finite model."""
    if kind == "uniform law":
        interval = solid(parameters[0])
        is_interval = len(interval) == 1 and interval[0].is_bracket("(", "[")
        parameters = tuple(by_commas(interval[0].inside)) if is_interval else ()
    count = 1 if kind in ("exponential law", "poisson law") else 2
    if len(parameters) != count:
        return replace(fact, nodes=())
    bounds = tuple(subject_of(p) if len(sides_of(p)) > 1 else p for p in parameters)
    return replace(fact, nodes=(), quality=kind, parameters=bounds)


def _law(fact: Fact, subject: Nodes, law: Nodes) -> list[Fact]:
    """X ~ N(m, v), X ~ Bernoulli(p), or a law that we know only by its name."""
    fact = replace(fact, nodes=subject)
    random = replace(fact, quality=qualities.RANDOM, symbols=fact.subjects)
    given = tuple(by_commas(law[-1].inside)) if law and law[-1].is_bracket("(") else ()
    name = re.sub(r"\\math\w+|\\text|\W", "", tex(law[:-1])).lower()
    unread = replace(random, nodes=(), quality="", is_vague=len(law) == 1, origin=object())
    if kind := next((k for k, names in _LAWS.items() if re.fullmatch(names, name)), None):
        is_interval = kind == "uniform law" and len(given) != 1
        if re.fullmatch(_UNAMBIGUOUS.get(kind, ".*"), tex(given[-1]) if given else ""):
            unread = with_law(unread, kind, (law[-1:],) if is_interval else given)
    if name in ("n", "normal") and len(given) == 2 and not re.search("I|Sigma", tex(given[1])):
        formulas = ["normal(x, a, b)", "E[x] == a", "Var[x] == b"]
    elif name.startswith("ber") and len(given) == 1:
        formulas = ["bernoulli(x, a)", "x*(1 - x) == 0", "E[x] == a"]
    else:
        return [random, unread]
    return [
        random,
        *[unread] * bool(unread.quality),
        *(replace(fact, quality=f, parameters=given, origin=object()) for f in formulas),
    ]
