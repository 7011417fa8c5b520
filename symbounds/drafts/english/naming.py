"""Definitions with no equals sign: "write S for a + b", "where r is the ratio a/b"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symbounds.drafts.context.facts import is_named, key, symbols_in
from symbounds.drafts.english.sentences import Sentence
from symbounds.drafts.reading.scan import Display
from symbounds.syntax.latex.read import vocabulary
from symbounds.syntax.latex.read.nodes import Node, Nodes, solid, tex
from symbounds.syntax.latex.read.source import tokens_of

_F = r"\$\d+\$"
_NAMES, _VALUES = (
    rf"(?P<names>{_F}(?:(?:,| and|, and) {_F})*)",
    rf"(?P<values>{_F}(?:,? (?:and )?{_F})*?)",
)
_SORT = r"(?:the (?:(?!(?:of|to|in|on|at|for|from|over|with|by|and|than)\b)[-a-z]+ ){1,3})?"
_MEANS = r"(?:is|are|be) (?:defined|given) (?:as|by)|(?:is|are|be) equal to|be|is|are|denotes?"
_STOPS = (
    r"(?=,? respectively|\W*$|[,;] (?![,\s]*\$\d+\$[, ]*(?:and \$|resp))|,? (?:and|where|for) )"
)
_NAMINGS = [
    re.compile(rf"\b{pattern}{_STOPS}")
    for pattern in (
        rf"(?:let|where|here|and),? {_NAMES} (?:{_MEANS}) {_SORT}{_VALUES}",
        rf"(?:define|set|take|choose) {_NAMES} (?:as|to be) {_SORT}{_VALUES}",
        rf"(?:write|use) {_NAMES} (?:for|to denote) {_SORT}{_VALUES}",
        rf"denote by {_NAMES} {_SORT}{_VALUES}",
        rf"(?:denote|abbreviate) {_SORT}{_VALUES} (?:by|as) {_NAMES}",
    )
]
_BOUNDS = re.compile(
    rf"\b(?:let|where|here,?) ({_F}) (?:be|is|denotes?) (?:an|the) (upper|lower) bound "
    rf"(?:on|for|of) {_SORT}({_F})(?=\W*$|,? (?:and|for all|for every|from) )"
)
_NAMES_A_DISPLAY = re.compile(
    rf"(?:\b(?:define|set) (?:the [a-z ]{{1,30}})?({_F}) (?:as|by|to be)(?: follows)?"
    rf"|(?:^|\b(?:let|where) )(?:the (?:(?!of )[a-z]+ ){{1,3}})?({_F}) (?:{_MEANS})) ?[:,]?$"
)
# A law, a class of functions or a shape says what sort a symbol is, and not which value it has.
_NO_VALUE = re.compile(
    r"\\(times|pm|mp|dots|infty)\b|^\\?(math\w+|operatorname|text|Theta|Omega|[A-Zo])\W*\w*\W*[(^]"
)


def _is_value(nodes: Nodes) -> bool:
    is_lone = len(nodes) == 1 and nodes[0].kind in ("letter", "word") and not nodes[0].sup
    is_list = any(part.is_sign(",") or part.kind == "relation" for part in nodes)
    is_set = len(nodes) == 1 and nodes[0].is_bracket("[", r"\{")
    return bool(nodes) and not (is_lone or is_list or is_set or _NO_VALUE.search(tex(nodes)))


def namings(sentence: Sentence) -> Iterator[tuple[str, Nodes]]:
    """The formula of each symbol that the words give a value, with the relation that they mean."""
    for found in (m for pattern in _NAMINGS for m in pattern.finditer(sentence.text)):
        names, values = (re.findall(_F, found[group]) for group in ("names", "values"))
        if len(names) != len(values):
            continue
        for mark, other in zip(names, values, strict=True):
            name, value = solid(sentence.nodes(mark)), solid(sentence.nodes(other))
            if is_named(name) and _is_value(value) and key(name[0]) not in symbols_in(value):
                yield mark, (*name, Node("relation", "eq", name[0].token, spelling="="), *value)
    for bound, end, other in _BOUNDS.findall(sentence.text):
        name, value = solid(sentence.nodes(bound)), solid(sentence.nodes(other))
        if is_named(name) and _is_value(value):
            sign = "le" if end == "upper" else "ge"
            yield (
                bound,
                (*value, Node("relation", sign, name[0].token, spelling=f"\\{sign}"), *name),
            )


def with_its_name(display: Display, lead_in: Sentence) -> Display:
    """After "define S as", a display with no relation is the value of S."""
    found = _NAMES_A_DISPLAY.search(lead_in.text)
    if not found or any(token.text in vocabulary.RELATIONS for token in display.tokens):
        return display
    mark, start = found[1] or found[2], display.start
    if not is_named(solid(lead_in.nodes(mark))):
        return display
    name = lead_in.prose.formulas[int(mark[1:-1])]
    return replace(
        display, tokens=[*name, *tokens_of(" := ", start.file, start.line), *display.tokens]
    )
