"""A short name for how a step was proved, read off its derivation."""

from symbounds.chain.plan import Line, UseFact, UseResult
from symbounds.kernel.analysis import laws as analysis
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.laws import LAWS
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Verdict

_MONOTONE = "monotonicity of expectation"
_REARRANGING = ("taking out what is known", "the tower property", "independence")
_NAMED = {title for title, _ in LAWS.values() if title} | {*_REARRANGING, "induction"}
_OF_ANALYSIS = {title for title, _ in analysis.LAWS.values() if title}
_ROUTINE = ("linearity", "an asymptotic expansion", "continuity and the growth at the ends")
_MINOR = ("congruence", "the definition of a supremum", "comparing sums term by term", _MONOTONE)


def rule_of(line: Line, verdict: Verdict) -> str:
    if line.source:
        return line.source
    results = [hint.id for hint in line.hints if isinstance(hint, UseResult)]
    if results or not verdict.status.holds:
        return ", ".join(dict.fromkeys(results)) or line.strategy
    if line.claim.is_real:
        return "real analysis" if _uses_calculus(verdict.proofs[-1]) else "algebra"
    names = [name for theorem in verdict.proofs[-1].walk() for name in theorem.rule.split(", ")]
    if analytic := [name for name in dict.fromkeys(names) if name in _OF_ANALYSIS]:
        return ", ".join(([name for name in analytic if name not in _ROUTINE] or analytic)[:2])
    laws = [name for name in dict.fromkeys(names) if name in _NAMED]
    if _MONOTONE in laws and (special := _tail_bound(line.claim)):
        return special
    major = [name for name in laws if name not in _MINOR]
    if major or laws:
        return ", ".join((major or laws[::-1])[:2])
    if line.claim.op == "fact" and line.claim.value != "integer":
        return {"measurable": "measurability", "same_law": "equality in law"}.get(
            line.claim.value, "independence"
        )
    if "pointwise" not in names and "rearrange" in names:
        return "linearity"
    earlier = any(isinstance(hint, UseFact) for hint in line.hints)
    return "earlier lines" if earlier else "algebra"


def _uses_calculus(theorem: Theorem) -> bool:
    return any("deriv" in part.rule or "interval" in part.rule for part in theorem.walk())


def _tail_bound(claim: Term) -> str:
    """The usual name of an inequality that bounds a probability by comparing integrands."""
    if claim.op not in ("le", "lt", "ge", "gt"):
        return ""
    small, large = claim.args if claim.op in ("le", "lt") else claim.args[::-1]
    means = [part for part in large.walk() if part.op in ("prob", "expect", "variance")]
    if small.op != "prob" or not means:
        return ""
    if large.op == "prob":
        return "event inclusion"
    if means[-1].op == "prob":
        return "the union bound" if large.op in ("add", "sum") else ""
    if means[-1].op == "variance":
        return "Chebyshev's inequality"
    return "Chernoff's method" if means[-1].args[0].op == "exp" else "Markov's inequality"
