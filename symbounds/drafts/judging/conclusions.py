"""The outcome of a step that is no finding: its reason, and what it rests on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.judging import offers, proving, usual
from symbounds.drafts.judging.grounds import Ground, is_same
from symbounds.drafts.judging.plans import Plan
from symbounds.drafts.judging.problems import Case
from symbounds.drafts.judging.proving import Proof
from symbounds.drafts.judging.versions import ENOUGH, HIDDEN, SEARCH, TRIAL, Versions
from symbounds.drafts.linear.conventions import HORIZON, SYMMETRIC, WHOLE_SPACE
from symbounds.drafts.linear.matrices import not_granted, presumes_symmetry
from symbounds.drafts.linear.spaces import may_mix_sizes
from symbounds.drafts.outcome import Outcome
from symbounds.errors import Refusal
from symbounds.kernel.defined import conditions
from symbounds.kernel.terms import ONE, RELATIONS, ZERO, conjuncts, node
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.refute.trials import try_out
from symbounds.syntax.latex.read.context import is_a_stand_in


def proved(step: Versions, proof: Proof) -> Outcome:
    case = proof.case
    if not case.proof_counts:
        reason = "It holds for a finite set, but a supremum need not be finite or attained."
        return Outcome(Status.UNKNOWN, reason)
    if _opens_an_integral(proof):
        return _as_finite_sums(step)
    if may_mix_sizes(case.claim, (ground.term for ground in proof.grounds)):
        return Outcome(Status.UNKNOWN, "It holds for square matrices, but these need not be.")
    if lacking := not_granted(case.claim, case.question):
        return Outcome(
            Status.UNKNOWN, "It holds if {} is {}, which it need not be.".format(*lacking)
        )
    proof = proof._replace(grounds=[_with_horizon(ground, case) for ground in proof.grounds])
    unsaid = left_unsaid(case, proof.grounds)
    unsaid += [str(case.needed.term)] * bool(case.needed.term.args)
    unsaid += [f"{term} is defined" for term in proof.hidden]
    if unsaid:
        return provided_that(step, proof, unsaid)
    if reason_given := proving.false_reason(proof, step.budget):
        return left_open(
            step, f"It rests on {reason_given}, which fails in the ranges of the text."
        )
    customs = _customs(case)
    sources = customs.union(*(g.sources for g in proof.used))
    if not sources.isdisjoint(case.question.overruled):
        return Outcome(Status.UNKNOWN, "It holds by a convention that the text speaks against.")
    is_sure = not (customs or any(g.grade for g in proof.used))
    return Outcome(
        Status.PROVED if is_sure else Status.CONDITIONAL,
        " ".join([proof.verdict.reason, *usual.granted(case)]),
        provided=proof.verdict.provided,
        sources=sources,
    )


def _opens_an_integral(proof: Proof) -> bool:
    terms = (proof.case.claim, *(ground.term for ground in proof.grounds))
    return not proof.is_outline and any(is_a_stand_in(n) for term in terms for n in term.names)


def _as_finite_sums(step: Versions) -> Outcome:
    """A measure may be signed, and a letter under it may vary. No rule checks that reading."""
    trials = step.trial(context := [*step.whole.grounds, *step.whole.tacit], 2)
    if trials.failure or trials.passed < ENOUGH:
        return Outcome(Status.UNKNOWN, "It holds for finite sums in place of its integrals.")
    return tested(step, step.whole, trials.passed, context)


def _with_horizon(ground: Ground, case: Case) -> Ground:
    """That a sum up to T has a term goes without saying, though it is only a custom."""
    sources = case.question.conventions.sources
    if ground.sources or not (sources and proving.is_a_horizon(ground.term, case)):
        return ground
    return ground._replace(sources=frozenset({sources[HORIZON]}))


def _customs(case: Case) -> frozenset[int]:
    """The sources of the conventions that its very reading rests on."""
    question = case.question
    gone = question.readings[0].names - case.claim.names
    is_closed = any("closed form" in remark for remark in case.remarks)
    kinds = [WHOLE_SPACE] * (is_closed and any(name.startswith('"range of') for name in gone))
    own = question.conventions.sources[WHOLE_SPACE:][:1]
    if is_closed and not question.overruled.isdisjoint(own) and any(">0" in name for name in gone):
        kinds.append(WHOLE_SPACE)  # the text narrows the half-line
    kinds += [SYMMETRIC] * presumes_symmetry(case.claim, question)
    return frozenset(question.conventions.sources[k] for k in kinds if question.conventions.sources)


def provided_that(step: Versions, proof: Proof, unsaid: list[str]) -> Outcome:
    """It has a proof, but only under a condition that the draft does not give."""
    case = proof.case
    wanted = [g.term for g in proof.grounds if not g.sources] + conjuncts(case.needed.term)
    wants = () if proof.hidden else offers.wants(case, wanted)
    reason = f"It is proved given {usual.listed(unsaid)}, which the draft does not say."
    reason += f" Add {offers.quoted(wants)}." if wants else ""
    plan = Plan(case, tuple(proof.grounds), proof.is_outline)
    trials = try_out(plan.problem() or case.under(proof.grounds), step.share(TRIAL))
    return Outcome(
        Status.UNKNOWN,
        reason,
        sources=frozenset().union(*(g.sources for g in proof.used)),
        unsaid=tuple(unsaid),
        tested=(not trials.failure and trials.passed) or None,
        wants=wants,
    )


def left_open(step: Versions, reason: str) -> Outcome:
    if terms := usual.listed(usual.opaque_terms(step.whole)):
        reason = f"It needs a fact about {terms}, which we cannot look inside. {reason.strip()}"
    return Outcome(Status.UNKNOWN, reason.strip() or "No proof was found.")


def tested(step: Versions, case: Case, passed: int, context: Sequence[Ground]) -> Outcome:
    if passed < ENOUGH and any(map(is_a_stand_in, case.opaque)):  # its weights are often all 0
        return left_open(step, "")
    if any(HIDDEN.search(name) for name in case.opaque):
        return left_open(step, "")
    if any(g.sources and is_same(g.term, case.claim) for g in context):
        return Outcome(Status.UNKNOWN, "The text says just this, so no instance could fail it.")
    sources = case.needed.sources.union(*(g.sources for g in context if not g.is_implied))
    if not sources.isdisjoint(case.question.overruled):
        return Outcome(Status.UNKNOWN, "It held under a convention that the text speaks against.")
    return Outcome(
        Status.UNKNOWN,
        f"It held on {passed} random instances of its context, which is no proof.",
        tested=passed,
        sources=sources,
        unsaid=tuple(left_unsaid(case, context)),
    )


def withheld(step: Versions, failure: Verdict, doubts: Sequence[str]) -> Outcome:
    case = step.whole
    first = "; ".join([d for d in dict.fromkeys(doubts) if not d.endswith(" is opaque")][:3])
    if case.opaque:  # the witness gives values to names that the draft does not have
        unfounded = "" if usual.opaque_terms(case) else "It does not follow from what was read."
        return left_open(step, unfounded + f" It may rest on this: {first}." * bool(first))
    sentences = [failure.reason, *usual.missing(case)]
    sentences += [f"That may be no error: {first}."] * bool(first)
    return Outcome(Status.UNKNOWN, " ".join(sentences), failure.counterexample)


def unsure(step: Versions, found: Outcome, context: list[Ground]) -> Outcome:
    """It held under facts that may not be meant here. A comment could say that they are."""
    proof = proving.prove_from(step.whole, context, step.budget, SEARCH * step.seconds)
    used = proof.grounds if proof else context
    said = [g.term for g in used if g.grade == Grade.POSSIBLE or (proof and not g.sources)]
    is_enough = proof and step.whole.needed.grade < Grade.POSSIBLE  # no definition is in doubt too
    wants = offers.wants(step.whole, said) if is_enough else ()
    reason = f"It may rest on {usual.listed(said)}, which may not be meant here." * bool(said)
    reason += f" It is proved with {offers.quoted(wants)}." * bool(wants)
    return replace(found, reason=f"{found.reason} {reason}".strip(), wants=wants)


def left_unsaid(case: Case, context: Sequence[Ground]) -> list[str]:
    """A condition with several cases is named by the term that needs it."""
    needs = {}
    with suppress(Refusal):
        needs = {c.formula: c.term for c in conditions(case.claim) if c.formula.op not in RELATIONS}
    terms = [g.term for g in context if not g.sources]
    counts = {t.args[0] for t in terms if t.op == "ge" and t.args[1] is ONE}
    positive = counts | {t.args[0] for t in terms if t.op == "gt" and t.args[1] is ZERO}
    weaker = {node("gt", x, 0) for x in counts}
    weaker |= {node(op, x, 0) for x in positive for op in ("ge", "ne")}
    terms = [term for term in terms if term not in weaker]
    return list(dict.fromkeys(f"{needs[t]} is defined" if t in needs else str(t) for t in terms))
