"""What the text says of a symbol in words. No proof rests on it, but a custom gives way to it."""

import re
from collections.abc import Iterable

from symbounds.drafts.facts import Fact

Ties = frozenset[tuple[str, str]]  # a name, and a letter that it may depend on
_LETTER = re.compile(r"(?:\\([a-zA-Z]+)|(?<![\w\\'.-])([b-zB-Z]))(?![\w^'-]|\.\w)")


def name_of(symbol: str) -> str:
    """The xstar of a term, for the x_^star of a fact."""
    return re.sub(r"[_^]", "", symbol)


def said_of(facts: Iterable[Fact], names: Iterable[str]) -> str:
    own = set(names)
    return "; ".join(f.text for f in facts if not own.isdisjoint(map(name_of, f.subjects)))


def ties_in(facts: Iterable[Fact]) -> Ties:
    """After "let y be the output at w", y changes with w. An optimum such as w^* does not."""
    told = (f for f in facts if not (f.nodes or f.is_distant))
    return frozenset(
        (name_of(subject), greek or latin)
        for fact in told
        for greek, latin in _LETTER.findall(fact.text.partition(": ")[2])
        for subject in fact.subjects
        if "star" not in subject and name_of(subject) != (greek or latin)
    )


def may_depend(names: Iterable[str], letters: Iterable[str], ties: Ties) -> bool:
    own, others = set(names), set(letters)
    return any(name in own and letter in others for name, letter in ties)
