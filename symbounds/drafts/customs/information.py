"""Entropies and mutual informations, as sums of joint entropies of discrete variables."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, pairwise

from symbounds.drafts.customs.custom import Custom, Reading
from symbounds.drafts.english.described import said_of
from symbounds.kernel.terms import Term, add_all, node, var
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.grammar import Reader
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    Unread,
    by_commas,
    runs,
    solid,
    split,
    tex,
)

Variables = frozenset[str]
_HEAD = re.compile("([HI])(bb|rm|sf)?")
_CONTINUOUS = re.compile(
    r"continuous|density|gaussian|normal\b"
    r"|uniform\w* (\w+ )?(on|over) \[[^,\]]*,|\\sim ?(N|\\mathcal\{N\})\(",
    re.I,
)
_MOST = 3  # variables, for all of which Shannon's inequalities are stated
_ORDERED = "conditional entropy and information are not negative"


def customs(reading: Reading) -> Iterator[Custom]:
    found = {}
    for head, bracket in (pair for run in runs(reading.nodes) for pair in pairwise(run)):
        if (
            (kind := _HEAD.fullmatch(head.text))
            and bracket.is_bracket("(")
            and not head.has_scripts
        ):
            with suppress(Unread):
                parts = _parts(bracket, kind[1])
                [term], _ = readings(
                    Reader.expression, (head, bracket.bare), reading.setting, reading.findings
                )
                if term in reading.parts and not reading.is_summed_over(term):
                    found[term] = parts
    is_shown = any(len(parts) == 3 for parts in found.values())
    is_shown |= "H" in reading.setting.special and any(parts[-1] for parts in found.values())
    given = {name for parts in found.values() for name in parts[-1]}
    is_shown &= not re.search(r": (the|an) event", said_of(reading.facts, given))
    if not is_shown or "not Shannon" in reading.setting.special:
        return
    for term, parts in found.items():
        text = "H is the entropy of discrete variables, and I their mutual information"
        yield Custom(text, node("eq", term, _value(*parts)), True)
    every = frozenset().union(*(part for parts in found.values() for part in parts))
    for parts in dict.fromkeys([*found.values(), *_elemental(every)]):
        own = (name.partition("_")[0].partition("^")[0] for name in parts[0])
        said = said_of(reading.facts, own)
        is_continuous = "continuous" in reading.setting.special and "discrete" not in said
        if len(parts) == 2 and (is_continuous or _CONTINUOUS.search(said)):
            continue  # a differential entropy may be negative
        yield Custom(_ORDERED, node("ge", _value(*parts), 0))


def _parts(bracket: Node, kind: str) -> tuple[Variables, ...]:
    """The variables on each side of the semicolon, and those after the bar."""
    own, *given = split(solid(bracket.inside), lambda p: p.is_sign(r"\mid") or p.text == "|")
    sides = split(own, lambda part: part.is_sign(";"))
    if len(given) > 1 or len(sides) != (2 if kind == "I" else 1):
        raise Unread("it is no entropy or information")
    if kind == "H" and re.fullmatch("[PQ],[PQ]", tex(bracket.inside)):
        raise Unread("it is a cross entropy")
    return *map(_variables, sides), _variables(given[0]) if given else frozenset()


def _variables(nodes: Nodes) -> Variables:
    """A list with dots counts as one variable."""
    items = by_commas(solid(nodes))
    if any(tex(item) == r"\dots" for item in items):
        return frozenset({tex(nodes)})
    found: set[str] = set()
    for item in items:
        if len(item) == 1 and item[0].is_bracket("(") and not item[0].has_scripts:
            found |= _variables(item[0].inside)
        elif len(item) == 1 and item[0].kind == "letter" and item[0].text[0].isupper():
            found.add(tex(item))
        else:
            raise Unread("it may be a value or an event, and no variable")
    return frozenset(found)


def _value(*parts: Variables) -> Term:
    *sides, given = parts
    plus = [side | given for side in sides]
    minus = [given, given.union(*sides)][: len(sides)]
    return add_all([*map(_entropy, plus), *(-_entropy(joint) for joint in minus if joint)])


def _entropy(joint: Variables) -> Term:
    return var(f'"entropy of {", ".join(sorted(joint))}"')


def _elemental(every: Variables) -> Iterator[tuple[Variables, ...]]:
    for name in sorted(every) if len(every) <= _MOST else ():
        yield frozenset({name}), every - {name}
    for first, second in combinations(sorted(every), 2) if len(every) <= _MOST else ():
        for given in dict.fromkeys([frozenset(), every - {first, second}]):
            yield frozenset({first}), frozenset({second}), given
