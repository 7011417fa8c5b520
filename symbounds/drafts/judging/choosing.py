"""Of the facts that were put at a step's terms, choose those that share most of them."""

from collections.abc import Sequence

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise, Question
from symbounds.drafts.judging.constants import is_hidden
from symbounds.drafts.judging.grounds import is_at_hand
from symbounds.drafts.judging.instances import Binders, Instance, atoms
from symbounds.drafts.linear.norms import oriented
from symbounds.kernel.binding import canonical
from symbounds.kernel.terms import Term

_MAX_EARLIER = 6
Pair = tuple[Premise, Instance]


def chosen_among(
    pairs: Sequence[Pair],
    targets: Sequence[tuple[Term, Binders]],
    question: Question,
    known: frozenset[str],
    defined: set[str],
) -> list[Pair]:
    """``known`` are the names of the step, and those that are ``defined``."""
    pool = {canonical(part) for part, _ in targets}
    pool |= set(map(oriented, pool))
    pool |= {part for given in question.givens for part in atoms(given)}
    candidates = [(premise, instance, atoms(instance.term)) for premise, instance in pairs]
    # What is supposed for all s bears on the step at the value that the text then gives s.
    chosen = {
        k: None
        for k, (premise, instance, _) in enumerate(candidates)
        if premise.general & defined and instance.term is premise.term
        if premise.term.is_real and premise.term.names <= known and not premise.defines
    }
    for is_first in (True, False):
        scores = {
            k: _share(instance.term, pool, premise, is_first)
            for k, (premise, instance, _) in enumerate(candidates)
            if k not in chosen
        }
        ranked = sorted((k for k in scores if scores[k] >= 0.5), key=lambda k: (-scores[k], -k))
        earlier = [k for k in ranked if candidates[k][0].is_earlier]
        room = _MAX_EARLIER - sum(candidates[k][0].is_earlier for k in chosen)
        chosen |= dict.fromkeys(k for k in ranked if k not in earlier[max(room, 0) :])
        pool = pool.union(*({*candidates[k][2], *map(oriented, candidates[k][2])} for k in chosen))
    if question.takes_all_near:
        near = (k for k, (premise, _) in enumerate(pairs) if is_at_hand(premise))
        chosen |= dict.fromkeys([k for k in near if k not in chosen][-_MAX_EARLIER:])
    return _without_idle([candidates[k][:2] for k in sorted(chosen)], known)


def _without_idle(pairs: Sequence[Pair], names: frozenset[str]) -> list[Pair]:
    """A fact that was put at the step's terms need not stand for a t that the step lacks, too."""
    placed = {premise for premise, instance in pairs if instance.term is not premise.term}
    placed |= {premise for premise, instance in pairs if instance.binders}
    return [
        (premise, instance)
        for premise, instance in pairs
        if instance.binders
        or instance.term is not premise.term
        or premise not in placed
        or (premise.general | premise.indices) & premise.term.names <= names
    ]


def _share(instance: Term, pool: set[Term], premise: Premise, is_first: bool) -> float:
    """How much of a fact is about terms that the step has; from a half on, it is taken."""
    own = {p if p in pool else oriented(p) for p in atoms(instance) if not is_hidden(p)}
    shared, foreign = len(own & pool), sum(bool(part.args) for part in own - pool)
    if not premise.is_earlier:
        names = frozenset().union(*(part.names for part in pool))
        subject = (
            instance.args[0].names & instance.names if instance.op in ("fact", "forall") else None
        )
        if subject is not None and (premise.grade < Grade.POSSIBLE or instance.op == "fact"):
            return float(not names.isdisjoint(subject))
        if instance.names and instance.names <= names and (is_first or not foreign):
            is_loose = premise.general or premise.indices
            if premise.grade == Grade.GIVEN and not (is_loose and foreign):
                return 1
            if (
                premise.grade == Grade.CLAIMED
                and not is_loose
                and sum(bool(part.free) for part in own) == 1 < len(instance.names)
            ):
                return 1
            if not is_loose and len(own) == 1 and all(part.reads_law for part in own):
                return 1  # as "with mean zero": a witness must meet it
    if not shared or (shared < len(own) and not is_first):
        return 0
    is_trusted = premise.is_near or not (premise.is_earlier or (premise.grade and foreign))
    if foreign > (2 if is_trusted else 0 if premise.general or premise.is_link else 1):
        return 0
    return shared / len(own) + 0.5 * is_trusted
