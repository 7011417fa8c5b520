"""The c of "for each x there is a c" changes with x, though it is not written c(x)."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symbounds.drafts.context.facts import (
    ANY_LETTER,
    RANGED_OVER,
    Fact,
    key,
    listed_symbols,
    subject_of,
    symbols_in,
)
from symbounds.drafts.english.describing import about
from symbounds.drafts.english.sentences import Role, Sentence
from symbounds.syntax.latex.read.nodes import Node, tex

_BROUGHT_IN = re.compile(
    rf"\b(?:(?P<some>{Role.SOME.value})|let|pick|choose|take|select|set|put|define) "
    r"(?:[-a-z]+ ){0,4}?(?P<mark>\$\d+\$)"
)
_FOR_EACH = re.compile(r"\b(?:for|at|in) (?:all|any|every|each) (?:[-a-z]+ ){0,3}(\$\d+\$)")
_UNIFORMLY = re.compile(r"for all \$\d+\$,? (and )?for some .*|\$ for \w+ \$\d+\$,? and (?=let )")
_BY_A_CONDITION = re.compile(r",? (?:(?:so|such) that|(?:to )?(?:solve|satisfy)|if) (\$\d+\$)")


def dependences(sentence: Sentence) -> list[tuple[Role, Fact]]:
    return [
        (Role.SOME, replace(about((symbol,), tex((symbol,))), quality="true", depends_on=letters))
        for found in _BROUGHT_IN.finditer(sentence.text)
        for symbol, letters in _of_its_symbols(sentence, found)
        if letters
    ]


def _of_its_symbols(
    sentence: Sentence, found: re.Match[str]
) -> Iterator[tuple[Node, frozenset[str]]]:
    text, formula = sentence.text, sentence.nodes(found["mark"])
    symbols = listed_symbols(subject_of(formula))
    ranges = map(sentence.nodes, _FOR_EACH.findall(_UNIFORMLY.sub("", text[: found.end()])))
    each = {key(symbol) for nodes in ranges for symbol in listed_symbols(subject_of(nodes))}
    if found["some"]:
        each |= symbols_in(formula)
        if not sentence.is_new or text.startswith(" between", found.end()):
            each.add(ANY_LETTER)
    condition = _BY_A_CONDITION.match(text, found.end())
    data = symbols_in(sentence.nodes(condition[1])) - RANGED_OVER if condition else frozenset()
    for symbol in symbols:
        letters = data if symbol.sub else data | each
        yield symbol, letters - set(map(key, symbols))
