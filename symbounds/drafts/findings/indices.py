"""A step that fails with an index out of place is a finding, whatever stands unread near it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symbounds.drafts.findings import loose
from symbounds.drafts.findings.edits import Edit, Kind, is_trivial
from symbounds.drafts.findings.strangers import proved_as
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.instances import within
from symbounds.drafts.judging.versions import ENOUGH, TRIAL, Versions
from symbounds.drafts.outcome import Outcome
from symbounds.errors import InputError
from symbounds.kernel import binding
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, add_all
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.refute.trials import try_out
from symbounds.syntax.latex.read.context import is_opaque

_MOST_EDITS = 4


def misindexed(step: Versions, failure: Verdict, context: list[Ground]) -> Outcome | None:
    claim, question = step.reading, step.question
    if question.may_define or not (witnessed := _within_its_sums(step, failure)):
        return None

    def finding(cause: str, repair: str | None = None) -> Outcome:
        found = Outcome.of_a_slip(cause, witnessed)
        return replace(found, repair=repair, sources=step.sources(context))

    with suppress(InputError):
        suspects = ((cause, e) for cause, e in _suspects(step) if not is_trivial(e.term, claim))
        for cause, edit in islice(suspects, _MOST_EDITS):
            if shown := proved_as(step, edit.term):
                is_meant = claim.op == "eq" or edit.term.size == claim.size  # more may be true too
                return finding(cause, f"{edit.kind}: {shown} is proved" if is_meant else None)
            if claim.op == "eq" and _passes(step, edit.term):
                return finding(cause)
        for escape in loose.escapes(claim, question.explained):
            if not (_is_the_smaller(claim, escape.side) or _stands_for_all(step, escape)):
                return finding(escape.told(step.plain.spelling(escape.letter.value)))
    return None


def _within_its_sums(step: Versions, failure: Verdict) -> Verdict | None:
    """The failure, with each loose index among the values that its sum runs over."""
    claim, explained, problem = step.reading, step.question.explained, failure.problem
    pairs = [(each.letter, each.total) for each in loose.escapes(claim, explained)]
    pairs += [(each.letter, each.total) for each in loose.idle_sums(claim, explained)]
    bounds = [
        substitute(bound, {total.args[1]: letter})
        for letter, total in pairs
        for bound in (within(total) if total.op != "series" else ())
    ]
    if not (bounds := [bound for bound in bounds if bound.free <= problem.claim.free]):
        return failure
    narrower = Problem(problem.claim, (*problem.assumptions, *dict.fromkeys(bounds)))
    found = try_out(narrower, step.share(2 * TRIAL)).failure
    return found if found and found.status == Status.REFUTED else None


def may_mean_its_index(step: Versions, is_mended: bool) -> bool:
    """Whether the text gives a loose index a meaning, or one term may stand for them all."""
    claim, explained = step.reading, step.question.explained
    escapes = list(loose.escapes(claim, (), under_means=True))
    letters = {escape.letter.value for escape in escapes}
    letters |= {idle.letter.value for idle in loose.idle_sums(claim, ())}
    if is_mended or letters & explained:
        return bool(letters & explained)
    with suppress(InputError):
        return any(_stands_for_all(step, escape) for escape in escapes)
    return False


def _suspects(step: Versions) -> Iterator[tuple[str, Edit]]:
    """What is out of place, with an edit that would put it right."""
    claim, explained, spelling = step.reading, step.question.explained, step.plain.spelling
    sums = list(loose.idle_sums(claim, explained))
    for letter, idle in {each.letter: each for each in reversed(sums)}.items():
        mended = {each.total: _with_its_index(each) for each in sums if each.letter is letter}
        edit = Edit(binding.replace(claim, mended), Kind.INDEX)
        yield idle.told(spelling(idle.total.args[1].value), spelling(letter.value)), edit
    for escape in loose.escapes(claim, explained):
        cause = escape.told(spelling(escape.letter.value))
        yield from ((cause, Edit(edited, Kind.INDEX)) for edited in _rebound(claim, escape))
    # In a bound, a bare L may well be the largest of the L_i.
    for letter, edited in loose.lost_subscripts(claim, explained) if claim.op == "eq" else ():
        cause = f"The text does not say what {spelling(letter.value)} is with no subscript."
        yield cause, Edit(edited, Kind.SUBSCRIPT)


def _with_its_index(idle: loose.IdleSum) -> Term:
    body, index, *limits = idle.total.args
    return idle.total.with_args((substitute(body, {idle.letter: index}), index, *limits))


def _rebound(claim: Term, escape: loose.Escape) -> Iterator[Term]:
    """With the loose index under its sum again, or at its last value."""
    own, index, total = claim.args[escape.side], escape.letter, escape.total
    terms = own.args if own.op == "add" else (own,)
    inside = add_all(term for term in terms if index in term.free)
    outside = [term for term in terms if index not in term.free]
    sides = [add_all([total.with_args((inside, *total.args[1:])), *outside])]
    sides += [substitute(own, {index: total.args[3]})] if total.op in ("sum", "product") else []
    for side in sides:
        yield claim.with_args((claim.args[0], side) if escape.side else (side, claim.args[1]))


def _is_the_smaller(claim: Term, side: int) -> bool:
    """Any one term may be bounded by the whole sum."""
    return claim.op in (("le", "lt"), ("ge", "gt"))[side]


def _stands_for_all(step: Versions, escape: loose.Escape) -> bool:
    """Whether it may hold where all the terms are alike: the sum of the a_i is then n a_i."""
    counter = fresh(escape.letter.value, [step.reading])

    def with_equal_terms(term: Term) -> Term:
        args = [with_equal_terms(part) for part in term.args]
        if term.op in loose.TOTALS and term.args[1] is escape.letter:
            args[1] = counter
        return term.with_args(args)

    is_uncounted = any(map(is_opaque, escape.total.args[-1].names))
    return is_uncounted or _passes(step, with_equal_terms(step.reading))


def _passes(step: Versions, edited: Term) -> bool:
    other = Versions(step.question, edited, step.budget, step.seconds)
    trials = other.trial([*filter(other.restricts, other.whole.grounds), *other.whole.tacit])
    return not trials.failure and trials.passed >= ENOUGH
