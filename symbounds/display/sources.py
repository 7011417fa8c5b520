"""What is known of a result beyond its own record: its title, and where it comes from."""

import re
from dataclasses import replace
from typing import TypeVar, cast

from symbounds import catalog
from symbounds.chain.records import CheckedChain, CheckedResult, Statement
from symbounds.display.mentions import typeset
from symbounds.display.outline import Checked
from symbounds.syntax.latex.write.names import Notation

_Checked = TypeVar("_Checked", bound=Checked)
_NUMBERED = re.compile(r"(?:(?:Theorem|Lemma) \d+\b|(?<![\w)])\(\d+\))(?! of|')")


def catalogued(id: str) -> Statement | None:
    return catalog.get(id).statement if id in catalog.ids() else None


def with_prose_set(thing: _Checked, notation: Notation, in_paper: bool = False) -> _Checked:
    """The catalogue's prose holds formulas as text. A user's plain strings are left as they are.

    Its "Theorem 6" and "(19)" are the preprint's, which a paper with its own numbers has to say.
    """

    def prose(words: str) -> str:
        if in_paper and "preprint" not in words:
            words = _NUMBERED.sub(r"\g<0> of the preprint", words)
        return typeset(words, notation)

    def chain(old: CheckedChain) -> CheckedChain:
        steps = tuple(replace(step, why=prose(step.why)) for step in old.steps)
        return replace(old, steps=steps, title=prose(old.title))

    if isinstance(thing, CheckedChain) and catalogued(thing.part_of):
        return cast(_Checked, chain(thing))
    if isinstance(thing, CheckedResult) and (said := thing.statement) == catalogued(said.id):
        return replace(
            thing,
            statement=replace(said, title=typeset(said.title, notation), note=prose(said.note)),
            chains=tuple(map(chain, thing.chains)),
            asides=tuple(replace(aside, why=prose(aside.why)) for aside in thing.asides),
        )
    return thing


def titles_of(thing: Checked) -> dict[str, str]:
    """By id, for the results that its steps apply and for its repair. One may have no title."""
    steps = thing.steps if isinstance(thing, CheckedChain | CheckedResult) else ()
    titles = {
        id: title
        for step in steps
        for id, title in zip(step.uses, step.titles, strict=True)
        if title != id
    }
    ids = [*titles]
    ids += [thing.statement.repair] if isinstance(thing, CheckedResult) else []
    ids += [thing.part_of] if isinstance(thing, CheckedChain) else []
    for id in ids:
        if (found := catalogued(id)) and titles.get(id, found.title) == found.title:
            titles[id] = typeset(found.title, Notation([]))
    return titles


def origin(statement: Statement) -> tuple[str, str]:
    """The work and the place in it, from a source such as "Lauer 2023, Theorem 2"."""
    work, _, place = statement.source.partition(", ")
    return work, place
