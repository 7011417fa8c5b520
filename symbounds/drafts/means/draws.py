"""A mean over one draw I_t from the weights p_t is a sum over the arms."""

import re
from collections.abc import Iterator

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Question
from symbounds.drafts.judging.grounds import Ground, Version
from symbounds.drafts.judging.instances import head_of, offset, sites
from symbounds.drafts.linear.conventions import ALL_ARMS, DRAWS, NUMBERED
from symbounds.drafts.linear.simplices import are_all_arms, is_an_entry, size_of
from symbounds.kernel.binding import fresh, replace
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.terms import AVERAGES, ONE, Term, node, var

# Given the past, these are taken to be known before the draw. A reward or an estimate is not.
_KNOWN = re.compile(r"ell|[cgmpqw]|eta|gamma|beta|alpha|mu|Delta|[ijkstK]|[aij]star|[ai]_count")
_ESTIMATE = re.compile("hat|tilde")
_OF_THE_DRAW = re.compile(
    r"says \\?([A-Za-z]+)_(?:t|\{t,\w\}): (?:the|an?) .*"
    r"\b(played|pulled|chosen|drawn|observed|incurred|estimat\w+|importance|[aijAIJ]_t)\b"
)


def with_draws(version: Version, question: Question) -> Version | None:
    """With each such mean written out; None if it has none, or another mean is left."""
    known = question.conventions
    for action, weights, source in known.draws:
        said = _size_said(weights, question)
        last = said or _last_summed(version.claim, weights)
        sums = dict(_sums(version.claim, action, weights, last, question)) if last else {}
        claim = replace(version.claim, sums)
        if not (last and sums) or any(part.op in AVERAGES for part in claim.walk()):
            continue
        customs = (DRAWS, NUMBERED) if said else (DRAWS, NUMBERED, ALL_ARMS)
        sources = frozenset({source, *(known.sources[k] for k in customs)})
        arms = sorted({entry.args[1] for entry in _entries(claim, weights)} & claim.free, key=str)
        inside = (within(arm, ONE, last) for arm in arms)
        grounds = [*version.grounds, *(Ground(term, Grade.CLAIMED, sources) for term in inside)]
        return version.resting_on(sources, Grade.CLAIMED)._replace(claim=claim, grounds=grounds)
    return None


def _entries(claim: Term, weights: str) -> list[Term]:
    """Those with a round, as p_{t,i} and p_t(i)."""
    own = (part for part in claim.walk() if is_an_entry(part) and head_of(part) == weights)
    return [part for part in own if part.args[0].op == "index" and not part.args[0].args[0].args]


def _size_said(weights: str, question: Question) -> Term | None:
    """That of the simplex that the weights are in."""
    sets = (name for symbol, name, _ in question.conventions.members if symbol == weights + "_")
    sizes = set(filter(str.isalpha, map(size_of, sets)))
    return var(sizes.pop()) if len(sizes) == 1 else None


def _last_summed(claim: Term, weights: str) -> Term | None:
    """The end of the step's sums of them, if they agree and it is a usual number of arms."""
    own = set(_entries(claim, weights))
    ends = {
        binder.args[2:]
        for part, binders in sites(claim)
        for binder in binders
        if part in own and binder.args[1] is part.args[1]
    }
    end = ends.pop() if len(ends) == 1 else ()
    return end[1] if end and are_all_arms(end) else None


def _sums(
    claim: Term, action: str, weights: str, last: Term, question: Question
) -> Iterator[tuple[Term, Term]]:
    arm, examples = fresh("j", [claim]), _entries(claim, weights)
    for mean in (part for part in claim.walk() if part.op == "expect" and examples):
        body = mean.args[0]
        drawn = {part for part in body.walk() if part.op == "index" and head_of(part) == action}
        if len(drawn) == 1 and _is_over_the_draw(mean, draw := drawn.pop(), question):
            weight = examples[0].with_args([var(weights)[draw.args[1]], arm])
            yield mean, node("sum", weight * replace(body, {draw: arm}), arm, ONE, last)


def _is_over_the_draw(mean: Term, draw: Term, question: Question) -> bool:
    others = mean.args[0].names - {head_of(draw)}
    if _may_depend_on(draw, mean.args[0], question):
        return False
    if not mean.args[1:]:
        return head_of(draw) in question.averaged and draw.args[1].value == "t"
    given, now = mean.args[1], draw.args[1]
    if head_of(given) in ("Fcal", "Hcal") and given.op == "index":
        is_past = offset(given.args[1]) == ((now,), -1)
    else:
        is_past = head_of(given) == '"fixed under E_{#1}"' and given.args[-1] is now
    return is_past and all(map(_KNOWN.fullmatch, others)) and question.random.isdisjoint(others)


def _may_depend_on(draw: Term, body: Term, question: Question) -> bool:
    """Whether a part of the body that does not show the draw may change with it."""
    now, others = draw.args[1], body.names - {head_of(draw)}
    if now.op != "var" or any(now in part.bound for part in body.walk()):
        return True
    rounds = (offset(part.args[1]) for part in body.walk() if part.op == "index")
    rules = (premise.term.args for premise in question.premises if premise.defines)
    defined = {head_of(left) for left, right in rules if head_of(draw) in right.names}
    told = map(_OF_THE_DRAW.search, (*question.doubts, *question.descriptions))
    defined |= {found[1] + suffix for found in told if found for suffix in ("", "_t")}
    is_later = any(base == (now,) and shift > 0 for base, shift in rounds)
    return is_later or any(map(_ESTIMATE.search, others)) or not defined.isdisjoint(others)
