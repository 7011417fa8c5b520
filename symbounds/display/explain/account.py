"""The explanation of one verdict as data: a summary, and details to any depth."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from symbounds.chain.context import Place, Proof, essential
from symbounds.chain.derivations import has_idea, is_about_integers, is_clerical
from symbounds.display.explain.arguments import (
    ASSUMED,
    BECOMES,
    FOLLOWS,
    GIVES,
    THAT,
    TO_GET,
    USE,
    Argument,
    Scope,
    distinct,
    stated,
)
from symbounds.display.explain.retelling import Teller
from symbounds.display.explain.uses import opened
from symbounds.display.explain.wording import Wording, chained, is_readable, listed, size_of
from symbounds.kernel.core import Sentence, Theorem
from symbounds.kernel.terms import MIRRORED, ZERO, Term, conjuncts, node
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.connectives import core

Line = tuple[int, Sentence]  # how far it is indented, and what it says

_MOST_LISTED = 6  # side conditions
_KEY_LEVELS, _MOST_KEYS = 4, 3
_MOST_QUOTED = 36  # nodes of hypotheses; with more, their names must do


@dataclass(frozen=True)
class Detail:
    """A claim with its reason, and what that rests on."""

    sentence: Sentence
    details: tuple[Detail, ...] = ()


@dataclass(frozen=True)
class Account:
    summary: Sentence  # one or two sentences: the idea, and what it needs
    details: tuple[Detail, ...] = ()
    routine: Sentence = ()  # the side conditions

    def lines(self, depth: int | None = None) -> list[Line]:
        """Down to ``depth`` levels of details, or all of them."""
        routine = [(1, self.routine)] * bool(self.routine and depth != 0)
        return [(0, self.summary), *_flattened(self.details, 1, depth), *routine]


def _flattened(details: Iterable[Detail], level: int, depth: int | None) -> Iterator[Line]:
    if depth is None or level <= depth:
        for detail in details:
            yield level, detail.sentence
            yield from _flattened(detail.details, level + 1, depth)


def place_of(verdict: Verdict) -> Place:
    """A verdict that stands alone is a proof of its own."""
    if isinstance(verdict.context, Place):
        return verdict.context
    return Place(Proof())


def wording_for(verdict: Verdict) -> Wording:
    place, problem = place_of(verdict), verdict.problem
    written = [*place.proof.written, *place.frame.variables]
    written += [] if place.label else [problem.claim, *problem.assumptions]
    return Wording(written, place.proof.definitions)


def account_of(verdict: Verdict, full: bool = False) -> Account:
    """Why a verdict that has proofs holds. With ``full`` the routine parts are told as well."""
    place = place_of(verdict)
    proof = place.proof if place.label else Proof(titles=place.proof.titles)
    sources = {fact: f"hypothesis “{name}”" for fact, name in proof.names.items() if name}
    at = Scope(wording_for(verdict), {**proof.labels, **sources})
    teller, theorems = Teller(proof.titles), essential(verdict.proofs)
    if verdict.source:
        needs, main = theorems, Argument((), (f"this is taken from {verdict.source}, unproved",))
        summary = _sentence(main.how)
    else:
        is_absurd = verdict.status in (Status.VACUOUS, Status.UNKNOWN)
        needs, theorem = ([], theorems[0]) if is_absurd else (theorems[:-1], theorems[-1])
        theorem, at = opened(theorem, at) if place.label else (theorem, at)
        main = teller.tell(theorem, at)
        used = [f for f in (*theorem.goal.facts, *theorem.goal.local) if f not in main.quoted]
        used = [f for f in used if (at.sources.get(f),) != main.source[:1]]
        if not place.label:  # a condition for being defined is no assumption
            used = _assumed(used, needs, verdict.problem.facts)
        summary = _summary(main, place, is_absurd, _needs(used, proof, at, bool(place.label)), at)
    defined = [(teller.tell(*opened(need, at)), has_idea(need)) for need in needs]
    lead = ("so that every term is defined",)
    parts = (*main.parts, *(replace(told, lead=lead) for told, is_deep in defined if is_deep))
    routine = (*main.routine, *(told for told, is_deep in defined if not is_deep))
    writer = _Writer(full)
    details = writer.details(replace(main, parts=parts, routine=routine), with_routine=full)
    details = (*_letters(at.wording, summary, details), *details)
    if full:
        return Account(summary, details)
    # A lemma's hypothesis may be one of the proof's own, which the summary has quoted.
    repeated = {
        writer.sentence(part)
        for part in parts
        if len(part.source) == 1 and not part.parts and _occurs(part.claim, summary)
    }
    routine += tuple(c for part in parts if not (part.parts or part.lead) for c in part.routine)
    met = at.wording.fixed  # any other name belongs to some inner part
    routine = tuple(c for c in routine if {leaf.value for leaf in _leaves(c.claim)} <= met)
    details = tuple(detail for detail in details if detail.sentence not in repeated)
    return Account(summary, details, _side_conditions(routine, summary))


def _letters(wording: Wording, summary: Sentence, details: Sequence[Detail]) -> list[Detail]:
    """What the letters that stand for a best index mean."""
    used = _leaves(summary).union(*(_leaves(said) for _, said in _flattened(details, 1, None)))
    meanings: list[Sentence] = []
    for best, letter in reversed(wording.letters.items()):
        if letter in used:
            used |= best.free
            meanings.insert(0, (letter, " is the ", best.args[1], " that maximises ", best.args[0]))
    return [Detail(("Here ", *listed(meanings), "."))] if meanings else []


def _leaves(sentence: Sentence) -> set[Term]:
    return {leaf for word in sentence if isinstance(word, Term) for leaf in word.free}


def _occurs(words: Sentence, sentence: Sentence) -> bool:
    return any(sentence[k : k + len(words)] == words for k in range(len(sentence)))


def _keys(argument: Argument) -> Iterator[str]:
    """The laws and lemmas further down, the nearest first."""
    level = argument.parts
    for _ in range(_KEY_LEVELS):
        yield from (part.name for part in level if part.is_key)
        level = distinct(inner for part in level for inner in part.parts)


def _assumed(used: Sequence[Term], needs: Sequence[Theorem], facts: Sequence[Term]) -> list[Term]:
    found = set(used)
    for need in reversed(needs):
        if not found.isdisjoint(conjuncts(need.goal.claim)):
            found.update(need.goal.facts)
    return [fact for fact in facts if fact in found]


def _summary(main: Argument, place: Place, is_absurd: bool, needs: Sentence, at: Scope) -> Sentence:
    how = main.how
    said = "".join(word for word in how if isinstance(word, str))
    keys = [key for key in dict.fromkeys(_keys(main)) if key not in said and key != main.name]
    if how and keys:
        how += ("; this rests on ", *listed(keys[:_MOST_KEYS]))
    if place.choice:
        values = listed((leaf, " = ", value) for leaf, value in place.choice)
        if not place.is_best:
            return ("Put ", *values, ", a value that the earlier steps allow.")
        best = ("Put ", *values, ". No value that is allowed gives a better bound")
        if _because(how):
            return (*best, *_because(how), ".")
        return (*best, ": ", *how, ".")
    if is_absurd:
        how = ("the assumptions contradict each other", *((": ", *how) if how else ()))
    elif main.source:
        is_assumed = main.source == ASSUMED
        how = (
            ("this is one of the assumptions",) if is_assumed else ("this holds by ", *main.source)
        )
    elif not how:
        return ("This follows by algebra", *((" from ", *needs) if needs else ()), ".")
    elif how[0] == FOLLOWS:
        how = ("this follows by algebra from ", *how[1:])
    elif how[0] == USE and not (main.name or main.parts or "; " in how or how[1] == THAT):
        how = ("this follows by algebra, using ", *how[1:])
    elif how[0] == USE and not (stated(how) or "; " in how or str(how[1]).startswith(THAT)):
        how = ("this follows by ", *how[1:])
    how = stated(how) or how
    return (*_sentence(how), *((" This needs ", *needs, ".") if needs else ()))


def _needs(facts: Sequence[Term], proof: Proof, at: Scope, in_proof: bool) -> Sentence:
    """The earlier steps, the hypotheses by name, and any other assumptions as formulas."""
    steps = dict.fromkeys(
        label for line, label in proof.labels.items() if line in facts and line not in proof.names
    )
    named: dict[str, list[Sentence]] = {name: [] for name in proof.in_order(facts)}
    others: list[Sentence] = []
    for fact in facts:
        if name := proof.names.get(fact):
            named[name].append(at.formula(fact))
        elif fact.op != "result" and (fact in proof.names or fact not in proof.labels):
            parts = [] if in_proof and is_clerical(fact) else conjuncts(fact)
            others += [_as_noun(part, at) for part in parts if not is_about_integers(part)]
    whole = [at.value(f.args[0]) for f in facts if f.op == "fact" and f.value == "integer"]
    if whole and not in_proof:
        others.append((*listed(whole), " being integers" if whole[1:] else " being an integer"))
    quoted = listed(formula for formulas in named.values() for formula in formulas)
    hypotheses: list[Sentence] = []
    if named:
        is_short = is_readable(quoted) and size_of(quoted) <= _MOST_QUOTED
        names = listed(
            (f"“{name}”", *((" (", *listed(chained(formulas), ", "), ")") if is_short else ()))
            for name, formulas in named.items()
        )
        hypotheses = [("the hypotheses " if len(named) > 1 else "the hypothesis ", *names)]
    return listed([*steps, *chained(filter(is_readable, others)), *hypotheses])


def _as_noun(fact: Term, at: Scope) -> Sentence:
    words = at.formula(fact)
    return ("the fact that ", *words) if core(fact).op == "fact" and words[1:] else words


def _sentence(words: Sentence) -> Sentence:
    first, *rest = words
    return (first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest, ".")


def _because(how: Sentence) -> Sentence:
    """A reason as the end of the sentence that states the claim, if it can be one."""
    if not how:
        return (", by algebra",)
    if "; " in how or "; for that, " in how or TO_GET in how:
        return ()
    if how[:2] == (USE, THAT):
        return (", since ", *how[2:])
    if how[0] == USE and str(how[1]).startswith(THAT):
        return (", using ", *how[1:])
    return (
        (", by " if how[0] == USE else ", by algebra from ", *how[1:])
        if how[0] in (USE, FOLLOWS)
        else ()
    )


def _side_conditions(conditions: Iterable[Argument], said_before: Sentence = ()) -> Sentence:
    shown = [c.claim for c in conditions if c.is_short and not c.is_clerical and c.claim]
    shown = list(dict.fromkeys(map(_mirrored, shown)))
    words = (word for sentence in (*shown, said_before) for word in sentence)
    terms = [word for word in words if isinstance(word, Term) and word.is_formula]
    signs = {_mirrored((part,))[0] for term in terms for part in conjuncts(term)}
    given = {
        _mirrored((part,))
        for word in said_before
        if isinstance(word, Term) and word.is_formula
        for part in conjuncts(word)
    }
    shown = [
        claim
        for claim in shown
        if not (claim in given or _occurs(claim, said_before) or _goes_without_saying(claim, signs))
    ]
    more = len(shown) - _MOST_LISTED
    said = listed([*shown[:_MOST_LISTED], *[f"and {more} more"] * (more > 0)], ", ")
    return ("Side conditions: ", *said, ".") if said else ()


def _mirrored(claim: Sentence) -> Sentence:
    """x > 0 for 0 < x."""
    formula = claim[0]
    if len(claim) == 1 and isinstance(formula, Term) and formula.op in MIRRORED:
        left, right = formula.args
        return (node(MIRRORED[formula.op], right, left),) if not left.free else claim
    return claim


def _goes_without_saying(claim: Sentence, others: set[str | Term]) -> bool:
    """A fact about numbers; a weaker sign than another; or a power's ways of being defined."""
    formula = claim[0]
    if claim[1:] or not isinstance(formula, Term):
        return formula == "either "
    is_weaker = False
    if formula.op in ("ne", "ge", "gt") and formula.args[1] is ZERO:
        stronger = {node("gt", formula.args[0], 0), node("ge", formula.args[0], 1)} - {formula}
        is_weaker = not stronger.isdisjoint(others)
    return not formula.free or is_weaker or formula.op == "or"


class _Writer:
    def __init__(self, full: bool) -> None:
        self.full = full
        self.seen: set[int] = set()  # an argument that serves twice has its details told once

    def details(self, argument: Argument, with_routine: bool = True) -> tuple[Detail, ...]:
        parts = [*argument.parts, *(argument.routine if self.full else ())]
        details = [detail for part in distinct(parts) for detail in self._detail(part)]
        if details and with_routine and not self.full:
            details += [Detail(said) for said in [_side_conditions(argument.routine)] if said]
        return tuple(dict.fromkeys(details))

    def _detail(self, argument: Argument) -> tuple[Detail, ...]:
        is_new = id(argument.parts) not in self.seen or not argument.parts
        self.seen.add(id(argument.parts))
        below = self.details(argument) if is_new else ()
        sentence = self.sentence(argument)
        return (Detail(sentence, below),) if sentence else below

    def sentence(self, argument: Argument) -> Sentence:
        """Nothing for a claim that cannot be shown, and has no reason of its own."""
        lead = argument.lead
        is_idle = argument.is_clerical and bool(lead)  # the lead says where, and it reads 0 >= 0
        claim = argument.claim if self.full or (is_readable(argument.claim) and not is_idle) else ()
        how = (USE, *argument.source) if argument.source else argument.how
        how = (claim and argument.beside_claim) or how
        head = (*lead, *((": ",) if lead and claim else ()), *claim)
        if not head:
            is_quoted = argument.source or argument.known  # the summary has named the source
            return () if is_quoted or not how else _sentence(stated(how) or how)
        if lead and lead[0] in (GIVES, BECOMES):
            return _sentence((*lead, " ", *claim)) if claim else ()
        if is_idle and not claim and lead[0] == "at ":
            return _sentence((*lead, " the two sides are equal"))
        if because := _because(how):
            return _sentence((*head, *because))
        how = stated(how) or how
        return (*_sentence(head), " ", *_sentence(how)) if claim else _sentence((*head, ": ", *how))
