"""The notation of a whole draft. It outlasts the facts in force, for steps that spell it out."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf

from symbounds.drafts.context.facts import Fact, Grade

_KEPT = 4  # definitions of one symbol


class Glossary:
    def __init__(self) -> None:
        self.entries: dict[frozenset[str], dict[object, Fact]] = {}  # by symbol, then by origin

    def note(self, facts: Iterable[Fact]) -> None:
        """Each as it last stood, so that one which the text took back is gone."""
        for fact in facts:
            if not (fact.is_lasting_notation and fact.general):
                continue
            own = self.entries.setdefault(fact.subjects, {})
            if fact.grade == Grade.POSSIBLE and not fact.is_faded:
                own.pop(fact.origin, None)
            elif fact.origin in own or len(own) < _KEPT:
                own[fact.origin] = fact

    def forget(self, symbols: Iterable[str]) -> None:
        for symbol in symbols:
            self.entries.pop(frozenset({symbol}), None)

    def on(self, symbols: frozenset[str], standing: Iterable[Fact]) -> list[Fact]:
        """The definitions of those symbols that no longer stand."""
        origins = {fact.origin for fact in standing}
        return [
            replace(fact.faded(), is_distant=True, life=inf)
            for symbol in sorted(symbols)
            for fact in self.entries.get(frozenset({symbol}), {}).values()
            if fact.origin not in origins
        ]
