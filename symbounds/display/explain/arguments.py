"""A piece of reasoning as data, and what is known at the place where it is told."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from symbounds.display.explain.wording import Legend, Wording, chained, is_readable, listed, size_of
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import Term, conjuncts

SHORT = 45  # nodes: formulas that a sentence can quote and still be read at one go


@dataclass(frozen=True)
class Argument:
    """Why one claim holds."""

    claim: Sentence
    how: Sentence = ()  # clauses such as "apply ... with ..."; none for mere algebra
    parts: tuple[Argument, ...] = ()  # what it rests on
    routine: tuple[Argument, ...] = ()  # side conditions that take no idea
    name: str = ""  # of its law or lemma, if it applies just one
    source: Sentence = ()  # such as "step 2 at i = 1", if it only quotes what is known
    quoted: frozenset[Term] = frozenset()  # the known facts that ``how`` or ``source`` names
    lead: Sentence = ()  # such as "where x > 0"
    beside_claim: Sentence = ()  # for ``how``, where that would only repeat the claim
    is_clerical: bool = False
    known: tuple[Argument, ...] = ()  # if ``how`` only says that it follows from these
    is_direct: bool = False  # ``how`` is one law or lemma, and can go on "to get" the claim
    is_key: bool = False  # its law or lemma deserves a word in any summary above it

    @property
    def is_short(self) -> bool:
        return is_readable(self.claim) and size_of(self.claim) <= SHORT


ASSUMED: Sentence = ("assumption",)
THIS_CASE = "this case"
GIVES, BECOMES = "it gives", "it becomes"  # leads of lines that only state a formula
# The words that clauses are known by.
FOLLOWS, USE, THAT, TO_GET = "it follows from ", "use ", "that ", " to get "


@dataclass(frozen=True, eq=False)
class Scope:
    wording: Wording
    sources: Mapping[Term, str] = field(default_factory=dict)  # of known facts, such as "step 2"
    legend: Legend = field(default_factory=dict)

    def term(self, term: Term) -> Term:
        return self.wording.term(term, self.legend)

    def formula(self, formula: Term) -> Sentence:
        return self.wording.formula(formula, self.legend)

    def value(self, term: Term) -> Sentence:
        return self.wording.value(term, self.legend)

    def values(self, pairs: Iterable[tuple[Term, Term]]) -> Sentence:
        return self.wording.values(pairs, self.legend)

    def knowing(self, formula: Term, source: str) -> Scope:
        new = dict.fromkeys([formula, *conjuncts(formula)], source)
        return replace(self, sources={**self.sources, **new})


def clauses(*parts: Sentence, between: str = "; ") -> Sentence:
    said = [part for part in parts if part]
    return tuple(word for part in said for word in (between, *part))[1:]


def stated(how: Sentence) -> Sentence:
    """For "use that A to get B", "A, so B"; for "use A to get B", "by A, B". Else nothing."""
    if how[:2] == (USE, THAT):
        return tuple(", so " if word == TO_GET else word for word in how[2:])
    return ("by ", how[1], ", ", *how[3:]) if how[:1] == (USE,) and how[2:3] == (TO_GET,) else ()


def distinct(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    """One for each claim."""
    found: dict[tuple[Sentence, Sentence], Argument] = {}
    for argument in arguments:
        found.setdefault((argument.lead, argument.claim), argument)
    return tuple(found.values())


def combined(
    claim: Sentence, lemmas: Iterable[Argument], then: Argument, rewriting: Sentence = ()
) -> Argument:
    """From some lemmas, by ``rewriting`` and ``then`` an argument about real numbers."""
    lemmas = distinct(lemmas)
    known = tuple(lemma for lemma in lemmas if lemma.source and lemma.source != (THIS_CASE,))
    start = _opening(claim, [lemma for lemma in lemmas if not lemma.source])
    facts, unquoted = _quotations(known)
    laws = then.how[1:] if then.how[:1] == (USE,) and not then.name else ()
    how = clauses(start.how, rewriting, () if laws else then.how)
    if facts and start.how:
        how = clauses(
            start.how, ("combine this with ", *facts), rewriting, () if laws else then.how
        )
    elif facts:
        how = (*how, ", using ", *facts) if how else (FOLLOWS, *facts)
    if laws:
        how = (*how, ", and use " if ", using " in how else ", using ", *laws) if how else then.how
    return Argument(
        claim,
        how,
        (*start.parts, *unquoted, *then.parts),
        (*start.routine, *then.routine),
        start.name or then.name,
        quoted=then.quoted.union(start.quoted, *(lemma.quoted for lemma in known)),
        known=known if how == (FOLLOWS, *facts) else (),
        is_key=start.is_key or then.is_key,
    )


def _opening(claim: Sentence, ideas: Sequence[Argument]) -> Argument:
    """One law or lemma is told on the spot. Several are named, and told below."""
    if not ideas:
        return Argument(claim)
    if len(ideas) == 1 and (ideas[0].name or ideas[0].how):
        [idea] = ideas
        is_same = list(map(str, idea.claim)) == list(map(str, claim))
        if is_same or (
            idea.name and (idea.beside_claim or (TO_GET in idea.how and idea.how[0] == USE))
        ):
            return idea
        if idea.name and not is_readable(idea.claim):
            return idea
        if idea.is_short and idea.is_direct:
            return replace(idea, how=(*idea.how, TO_GET, *idea.claim))
        if idea.is_short:
            return replace(idea, how=("show ", *idea.claim, ": ", *(stated(idea.how) or idea.how)))
        if idea.is_direct and idea.how[0] != USE:  # a lemma with its values
            return replace(idea, parts=(Argument(idea.claim, lead=(GIVES,)), *idea.parts))
    names = list(dict.fromkeys(filter(None, map(_name_of, ideas))))
    unnamed = [idea for idea in ideas if not _name_of(idea)]
    if all(i.is_short for i in ideas) and sum(size_of(idea.claim) for idea in ideas) <= SHORT:
        by = (", by ", *listed(names)) if names and not unnamed else ()
        how = ("show ", *listed(idea.claim for idea in ideas), *by)
    else:
        below = ["the facts below" if unnamed[1:] else "the fact below"] * bool(unnamed)
        how = (USE, *listed([*names, *below]))
    return Argument(claim, how, tuple(ideas))


def _name_of(idea: Argument) -> str:
    """That of its law or lemma, or of the one basic law of a function that it uses."""
    match idea.how:
        case (verb, str() as law) if verb == USE and not law.startswith(THAT):
            return idea.name or law
    return idea.name


def _quotations(known: Sequence[Argument]) -> tuple[Sentence, tuple[Argument, ...]]:
    """Each fact with its source; or, if that would be long, the sources and the facts apart."""
    groups: dict[Sentence, list[Sentence]] = {}
    for lemma in known:
        groups.setdefault(lemma.source, []).append(lemma.claim)
    said = listed(
        (*listed(chained(claims)), *(() if source == ASSUMED else (" (", *source, ")")))
        for source, claims in groups.items()
    )
    if is_readable(said) and sum(size_of(lemma.claim) for lemma in known) <= SHORT:
        return said, ()
    names = ("the assumptions" if source[0] == ASSUMED[0] else source[0] for source in groups)
    return listed(dict.fromkeys(names)), tuple(known)
