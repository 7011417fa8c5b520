"""Choose the few facts that share a step's symbols."""

from collections.abc import Iterable

from symbounds.drafts.context.facts import Fact, Grade, symbols_in
from symbounds.drafts.context.formulas import INDICES
from symbounds.drafts.judging.instances import POINTS
from symbounds.drafts.reading.step import Step

_MAX_EARLIER, _MAX_OTHERS = 10, 30


def plain_letters(symbols: Iterable[str]) -> set[str]:
    return {symbol.partition("^")[0].rstrip("_") for symbol in symbols}


def without_passed_values(facts: list[Fact]) -> list[Fact]:
    """After "the base case t = 0", a later "for t >= 1" leaves that value behind."""
    ranged: set[str] = set()
    kept = []
    for said in reversed(facts):
        if len(said.symbols) == 1 and said.nodes and not (said.steps or said.quality):
            is_value = any(part.text == "eq" for part in said.nodes) and "dots" not in said.text
            if is_value and said.symbols <= ranged & INDICES:
                continue
            ranged |= said.symbols
        kept.append(said)
    return kept[::-1]


def _likeliest(earlier: list[Fact], symbols: frozenset[str]) -> list[Fact]:
    """The latest, and of the others those that are most like the step: a long chain hides none."""
    older = [f for f in earlier[:-_MAX_EARLIER] if f.grade < Grade.POSSIBLE]
    likeness = {f: len(f.symbols & symbols) / len(f.symbols | symbols) for f in older}
    best = sorted(older, key=lambda f: (likeness[f], len(f.steps)))[-_MAX_EARLIER // 2 :]
    return [*(f for f in older if f in best and 2 * likeness[f] >= 1), *earlier[-_MAX_EARLIER:]]


def bearing_on(step: Step) -> tuple[list[Fact], set[str]]:
    """The facts on the step's symbols, and on those that their definitions bring in."""
    facts = without_passed_values(list({fact.origin: fact for fact in step.facts}.values()))
    facts = [f for f in facts if not (f.depends_on and f.quality)]  # they state nothing
    symbols = set(symbols_in(step.nodes))
    facts = [f for f in facts if not (f.is_distant and plain_letters(f.subjects) & step.averaged)]
    for _ in range(3):
        symbols = symbols.union(*(f.symbols for f in facts if f.defines and f.subjects & symbols))
    facts = [f for f in facts if not (f.is_distant and f.subjects.isdisjoint(symbols))]
    own, cited = plain_letters(symbols), {fact.origin for fact in step.cites}

    def is_shared(fact: Fact) -> bool:
        fixed = fact.letters - plain_letters(fact.general) - (POINTS - own)
        return not own.isdisjoint(fact.letters) and 2 * len(fixed & own) >= len(fixed)

    earlier = [f for f in (*step.results, *facts) if f.steps and not f.defines and is_shared(f)]
    known = {fact.origin for fact in facts if not fact.steps or fact.defines}
    earlier = _likeliest([f for f in earlier if f.origin not in cited], symbols_in(step.nodes))
    earlier += [fact for fact in step.cites[-_MAX_EARLIER:] if fact.origin not in known]
    others = [f for f in facts if f.origin in known and not own.isdisjoint(f.letters)]
    wider = own.union(*(fact.letters for fact in (*others, *earlier)))
    others = [
        f
        for f in facts
        if f.origin in known
        and (not own.isdisjoint(f.letters) or (f.letters and f.letters <= wider))
    ]
    older = [
        f
        for f in others[:-_MAX_OTHERS]
        if f.grade == Grade.GIVEN or (f.defines and f.subjects & symbols_in(step.nodes))
    ]  # remarks hide no hypothesis, and no definition of the step's own symbols
    return [*older[-_MAX_OTHERS // 2 :], *others[-_MAX_OTHERS:], *earlier], symbols
