"""Gather the grounds of a step: the text's facts, at the step's own terms."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import starmap

from symbounds.budget import Budget
from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise, Question
from symbounds.drafts.judging import signs
from symbounds.drafts.judging.choosing import Pair, chosen_among
from symbounds.drafts.judging.coverage import partly_met
from symbounds.drafts.judging.derivatives import (
    as_derivatives,
    by_the_chain_rule,
    on_vectors,
    second_derivatives,
)
from symbounds.drafts.judging.derived import by_convention, of_curvature, on_a_domain
from symbounds.drafts.judging.grounds import Ground, Version, is_same
from symbounds.drafts.judging.instances import (
    Binders,
    Instance,
    Matcher,
    Unfolder,
    atoms,
    head_of,
    sites,
    tidy,
    within,
)
from symbounds.drafts.linear import entries, gradients
from symbounds.errors import InputError
from symbounds.kernel.binding import called_names, canonical
from symbounds.kernel.core import Goal
from symbounds.kernel.terms import ONE, ZERO, Term, all_of, fact, implies, node, var
from symbounds.syntax.latex.read.context import is_opaque, is_size
from symbounds.syntax.latex.read.names import entry

_MAX_IMPLIED = 8
_GUARD_SECONDS = 0.05


def _is_passed_zero(premise: Premise, question: Question) -> bool:
    """After "equality holds at x = 0": nobody carries a 0 through several links of a chain."""
    term = premise.term
    is_zero = term.op == "eq" and term.args[0].op == "var" and term.args[1] is ZERO
    if not is_zero or premise.grade < Grade.POSSIBLE:
        return False
    earlier = (p.term for p in question.premises if p.is_link and not p.is_implied)
    links = {*earlier, *question.readings[:1], *filter(None, question.neighbours)}
    return sum(all(term.args[0] in side.free for side in link.args) for link in links) > 1


def _names_an_optimum(premise: Premise, claim: Term) -> bool:
    """As x = argmin ..., whose opaque value adds nothing to the facts that are read off it."""
    value = premise.term.args[1] if premise.defines else ZERO
    is_optimum = value.op == "var" and value.value.startswith(r'"\arg')
    return is_optimum and not any(name.startswith(r'"\arg') for name in claim.names)


def _without_lone_extrema(premises: list[Premise], claim: Term) -> list[Premise]:
    """f(x) = min_K f says nothing if K stands nowhere else, and only flat instances meet it."""
    uses = Counter(name for term in (claim, *(p.term for p in premises)) for name in term.names)

    def is_lone(premise: Premise) -> bool:
        value = premise.term.args[1] if premise.term.op == "eq" and not premise.defines else ZERO
        ends = value.args[3:] if value.op in ("inf", "sup") else ()
        return any(is_size(name) and uses[name] == 1 for end in ends for name in end.names)

    return [premise for premise in premises if premise.is_earlier or not is_lone(premise)]


class Grounds:
    def __init__(
        self,
        question: Question,
        claim: Term,
        budget: Budget,
        far: bool = False,
        recalled: Sequence[Premise] = (),
    ) -> None:
        """With ``far``, definitions of earlier sections count. The ``recalled`` oust rivals."""
        self.question, self.claim, self.budget = question, tidy(claim), budget
        self.matcher = Matcher(question)
        ousted = {_shape(premise.term.args[0]) for premise in recalled}
        rest = (
            p for p in question.premises if not (p.defines and _shape(p.term.args[0]) in ousted)
        )
        self.premises = [
            premise._replace(term=tidy(premise.term))
            for premise in (*rest, *recalled)
            if (
                premise.is_quotable
                or (premise in recalled and question.is_link and premise.general)
                or not (premise.grade and is_same(tidy(premise.term), self.claim))
            )
            and (far or not premise.is_distant)
            and not premise.is_implied
            and not _is_passed_zero(premise, question)
        ]
        optima = [p for p in self.premises if _names_an_optimum(p, self.claim)]
        rest = (p for p in self.premises if p not in optima)
        self.premises = _without_lone_extrema(list(rest), self.claim)
        self.optima = [_shape(premise.term.args[0]) for premise in optima]
        self.premises += entries.definitions(self.claim, self.premises, question)
        self.premises += gradients.definitions(self.claim, question, self.matcher.hidden)
        self.needs = [p._replace(term=tidy(p.term)) for p in question.premises if p.is_implied]
        self.known = {
            premise.term: premise
            for premise in sorted(self.premises, key=lambda p: -p.grade)
            if premise.grade < Grade.POSSIBLE and not (premise.guards or premise.is_earlier)
        }
        self.defined = {head_of(p.term.args[0]) for p in self.premises if p.defines}
        self.is_captured = False

    def as_written(self) -> Version:
        own = list(self.question.givens), list(self.question.assumed)
        grounds = [*self.select([self.claim], self.premises), *self.implied([self.claim])]
        needed = Ground(all_of([]), Grade.GIVEN)
        loose = [*self.optimal_in(self.claim), *partly_met(self.premises, grounds, self.claim)]
        return Version(self.claim, *own, grounds, needed, loose)

    def optimal_in(self, claim: Term) -> list[str]:
        """A witness is held only to some instances of what makes these points the best."""
        return [shape[0] for shape in dict.fromkeys(self.optima) if shape in _shapes([claim])]

    def written_out(self, worst: Grade, only: Sequence[Premise] = ()) -> Version:
        """With the definitions of that grade or a better one; of those, ``only`` some."""
        definitions = [p for p in self.premises if p.defines and p.grade <= worst]
        needless = self.claim.names if only else ()  # the names that they bring in go too
        definitions = [
            p for p in definitions if p in only or head_of(p.term.args[0]) not in needless
        ]
        asked: list[Term] = []
        rounds: dict[Term, Ground] = {}
        stated = (*self.known, *self.question.givens, *self.question.assumed)
        ranged = {name for t in stated if t.is_real and t.op != "fact" for name in t.names}
        leaned_on: dict[int, Grade] = {}

        def is_met(premise: Premise, instance: Instance) -> bool:
            """A rule for t >= 1 is taken to hold at a subscript of which nothing is said."""
            left, slots = premise.term.args[0], premise.general
            is_call = left.op == "call"  # a subscript is an integer, but need not be even
            guards = [
                guard for guard, own in zip(instance.guards, premise.guards, strict=True)
                if not (own.names & slots and own.names & slots - left.names)
                and (own.op != "fact" or (own.value == "integer" and (is_call or own.args[0].args)))
            ]  # fmt: skip
            rest = [guard for guard in guards if not self.follows(guard, instance, leaned_on)]
            if left.op != "index" and not set(rest) <= set(premise.guards):  # as they were said
                return False
            for guard in rest:
                own = premise.guards[instance.guards.index(guard)]
                is_own = (guard is own or _is_later(guard, own)) and not instance.binders
                if is_own and ranged.isdisjoint(guard.names & slots):  # it is the rule's own t
                    rounds[own] = Ground(own, premise.grade, frozenset({premise.source}))
                else:
                    asked.append(instance.closed(guard))
            return True

        unfolder = Unfolder(self.matcher, definitions, self.claim, is_met)
        once = {head_of(p.term.args[0]) for p in definitions if p.term.args[0].op == "call"}
        known = once.union(leaf.value for leaf in called_names(self.claim))
        twice = {f for f in second_derivatives(self.claim) & known if f + "primeprime" not in once}

        def written_out(term: Term) -> Term:
            return tidy(by_the_chain_rule(unfolder.unfolded(as_derivatives(term, once, twice))))

        claim = written_out(on_vectors(self.claim, self.matcher.spellings, once))
        self.is_captured |= unfolder.is_captured
        givens, assumed = (
            [unfolder.unfolded(term) for term in terms]
            for terms in (self.question.givens, self.question.assumed)
        )
        used = {**unfolder.used, **leaned_on}
        grade = max([Grade.CLAIMED if asked else Grade.GIVEN, *used.values()])
        needed = Ground(all_of(dict.fromkeys(asked)), grade, frozenset(used))
        grounds = []
        others = [premise for premise in self.premises if premise not in definitions]
        for ground in (
            *self.select([self.claim, claim], others),
            *self.implied([self.claim, claim]),
        ):
            unfolder.used, count = {}, len(asked)
            term = written_out(ground.term)
            grade = max([ground.grade, *unfolder.used.values(), Grade(len(asked) > count)])
            sources = ground.sources.union(unfolder.used)
            if term.op != "eq" or term.args[0] is not term.args[1]:
                grounds.append(ground._replace(term=term, grade=grade, sources=sources))
        written = [claim, *(ground.term for ground in grounds if not ground.is_implied)]
        shapes, own = _shapes(written), _shapes([claim])
        loose = [*self.optimal_in(claim), *partly_met(others, grounds, claim)]
        for premise in definitions:
            if (shape := _shape(premise.term.args[0])) in shapes:
                whole = _for_each_round(premise, self.matcher.hidden, claim)
                grounds += (
                    [Ground(whole, premise.grade, frozenset({premise.source}))] if whole else []
                )
                loose += [] if whole or shape not in own else [shape[0]]
        grounds += [g._replace(is_earlier=True, is_implied=True) for g in rounds.values()]
        return Version(claim, givens, assumed, grounds, needed, loose)

    def follows(self, guard: Term, instance: Instance, used: dict[int, Grade]) -> bool:
        """Whether the ranges in force give it. Those that share its names are noted as used."""
        inner = {leaf for binder in instance.binders for leaf in binder.bound}
        is_own = guard.free.isdisjoint(inner)  # after "let t >= 2", the t of a sum is another
        if is_own and (premise := self.known.get(guard)):
            used[premise.source] = premise.grade
            return True
        if is_own and (guard in self.question.givens or guard in self.question.assumed):
            return True
        if not guard.is_real:
            return False
        ranges = [p for p in self.known.values() if p.term.is_real and p.term.names & guard.names]
        bound = {binder.args[1]: binder for binder in instance.binders if len(binder.args) == 4}
        facts = [t for t in (*self.question.givens, *self.question.assumed) if t.is_real]
        facts = [t for t in (*facts, *(p.term for p in ranges)) if t.free.isdisjoint(inner)]
        for leaf, binder in bound.items():
            facts += within(binder) + [fact("integer", leaf)] * (binder.op != "integral")
        goal = Goal(tuple(dict.fromkeys(t for t in facts if t.is_real)), guard)
        from symbounds.search.prove.real import prove_real  # only a worker loads Z3

        if not prove_real(goal, self.budget.share(0.2, _GUARD_SECONDS), quick=True):
            return False
        used |= {p.source: p.grade for p in ranges if p.term.free.isdisjoint(inner)}
        return True

    def select(self, claims: Sequence[Term], premises: Sequence[Premise]) -> list[Ground]:
        """What is supposed of the step's terms, and the displays that share most of them."""
        targets = list(dict.fromkeys(site for claim in claims for site in sites(claim)))[:400]
        best: dict[Term, Ground] = {}
        known = frozenset().union(*(claim.names for claim in claims)) | self.defined
        candidates = self.candidates(premises, targets)
        pairs = chosen_among(candidates, targets, self.question, known, self.defined)
        pairs += [
            (premise, instance._replace(term=sign))
            for premise, instance in pairs
            if premise.defines and premise.grade < Grade.POSSIBLE and instance.term.op == "eq"
            for sign in signs.shown_by(instance.term)
        ]
        for ground in filter(None, starmap(self.ground, pairs)):
            if ground.term not in best or ground.grade < best[ground.term].grade:
                best[ground.term] = ground
        found = on_a_domain(list(best.values()), targets)
        return [
            *found,
            *of_curvature(premises, claims[0], self.matcher),
            *by_convention(claims, targets, self.premises, self.matcher, self.question),
        ]

    def candidates(
        self, premises: Sequence[Premise], targets: Sequence[tuple[Term, Binders]]
    ) -> list[Pair]:
        return [
            (premise, instance)
            for premise in premises
            for instance in self.matcher.instances(premise, targets)
            if instance.binders or not (
                    premise.is_earlier and instance.term is premise.term and premise.general
                    and not premise.general & premise.term.names <= self.claim.names | self.defined)
        ]  # fmt: skip

    def implied(self, claims: Sequence[Term]) -> list[Ground]:
        """What other formulas of the draft need of the step's own terms."""
        targets = list(dict.fromkeys(site for claim in claims for site in sites(claim)))[:400]
        pool = {canonical(part) for part, _ in targets}
        names = frozenset().union(*(claim.names for claim in claims))
        found: dict[Term, Ground] = {}
        for premise in sorted(self.needs, key=lambda p: (p.grade, len(p.guards))):
            for instance in self.matcher.instances(premise, targets):
                is_own = atoms(instance.term) <= pool
                is_own |= instance.term.value == "integer" and instance.term.args[0] in pool
                is_own |= instance.term.op == "forall" and instance.term.names <= names
                ground = is_own and instance.term not in found and self.ground(premise, instance)
                if ground and (ground.term.op != "implies" or instance.term.op == "implies"):
                    found[instance.term] = ground._replace(is_earlier=True, is_implied=True)
        return list(found.values())[:_MAX_IMPLIED]

    def ground(self, premise: Premise, instance: Instance) -> Ground | None:
        used = {premise.source: premise.grade}
        guards = [guard for guard in instance.guards if not self.follows(guard, instance, used)]
        guards = [guard for guard in guards if not _is_subscript(guard, instance.term)]
        with suppress(InputError):
            term = instance.closed(implies(all_of(guards), instance.term))
            is_presumed = self.question.conventions.has_custom(instance.placing)
            grade = max([*used.values(), Grade(is_presumed)])
            if instance.term is not premise.term and not premise.indices.isdisjoint(
                premise.term.names
            ):
                grade = max(grade, Grade(premise.is_earlier))
            return Ground(
                term, grade, instance.placing.union(used), premise.is_earlier, instance.held
            )
        return None


def _is_later(guard: Term, own: Term) -> bool:
    """As t + 1 >= 1 is to t >= 1."""
    is_alike = guard.op == own.op == "ge" and guard.args[1] is own.args[1]
    return is_alike and guard.args[0] is own.args[0] + ONE


def _shape(symbol: Term) -> tuple[str, int, bool]:
    """x, x_t and x(t) are three symbols."""
    function = symbol.args[0] if symbol.op in ("call", "grad") else symbol
    return head_of(function), len(entry(function)[1]), function is not symbol


def _shapes(terms: Sequence[Term]) -> set[tuple[str, int, bool]]:
    found = set()
    for term in terms:
        for part in term.walk():
            operands = part.args[1:] if part.op in ("index", "call", "grad") else part.args
            found |= {_shape(a) for a in operands if a.op in ("var", "index", "call", "grad")}
            found |= {(head_of(a), 0, True) for a in operands if part.op == "fact"}
    return found


def _is_subscript(guard: Term, term: Term) -> bool:
    """That a subscript is an integer goes without saying."""
    is_whole = guard.op == "fact" and guard.value == "integer"
    return is_whole and any(p.op == "index" and p.args[1] is guard.args[0] for p in term.walk())


def _for_each_round(
    definition: Premise, hidden: Mapping[str, frozenset[str]], claim: Term
) -> Term | None:
    """A definition as a formula, unless it is general in two subscripts, or a name hides one."""
    left, right = definition.term.args
    if not definition.general & left.names:
        return implies(all_of(definition.guards), definition.term)
    names = definition.general & left.names
    if left.op != "index" or left.args[0].args or len(names) > 1:
        return None
    opaque = filter(is_opaque, definition.term.names)
    if any(not names.isdisjoint(hidden.get(name, ())) for name in opaque):
        return None
    index = var(min(names))
    has_start = left.args[0][ZERO] in claim.walk() and left.args[0][index] in right.walk()
    is_from_zero = has_start and left.args[1] is index + ONE
    guards = [
        fact("integer", index),
        node("ge", index, 0 if is_from_zero else 1),
        *definition.guards,
    ]
    return node("forall", implies(all_of(dict.fromkeys(guards)), definition.term), index)
