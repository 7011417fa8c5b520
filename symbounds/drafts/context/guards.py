"""Of what stood around a display, some puts no condition on its symbols."""

from collections.abc import Sequence

from symbounds.drafts.context.facts import Fact
from symbounds.drafts.context.formulas import INDICES


def without_idle(conditions: Sequence[Fact], said: Fact, supposed: Sequence[Fact]) -> list[Fact]:
    """Leaves out the definition of a symbol, and the range of an index, that nothing else has."""
    own = said.letters.union(*(guard.letters for guard in said.guards))

    def is_idle(fact: Fact) -> bool:
        named = {symbol.partition("^")[0].rstrip("_") for symbol in fact.subjects}
        if not named or not own.isdisjoint(named):
            return False
        if fact.defines:
            others = (f for f in supposed if f.origin is not fact.origin and f.quality != "true")
            return all(fact.subjects.isdisjoint(f.symbols - f.general) for f in others)
        others = (f for f in conditions if not (f.quantifies and f.subjects == fact.subjects))
        is_range = fact.quantifies and fact.subjects <= INDICES
        return is_range and all(named.isdisjoint(f.symbols - f.general) for f in others)

    return [fact for fact in conditions if not is_idle(fact)]
