"""Why a verdict has its status, in a sentence."""

from collections.abc import Sequence

from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status, Verdict


def reason(verdict: Verdict) -> str:
    said = _basis(verdict)
    if verdict.provisos:
        said = f"{said.rstrip('.')}, {proviso_in_words(verdict.provisos)}."
    return " ".join(filter(None, [said, verdict.remark]))


def proviso_in_words(provisos: Sequence[Term]) -> str:
    verb = "is" if len(provisos) == 1 else "are"
    return f"provided that {', '.join(map(str, provisos))} {verb} finite"


def _basis(verdict: Verdict) -> str:
    """Nothing where a search has said what it found, or why it found nothing."""
    match verdict.status:
        case Status.PROVED if verdict.is_line:
            return "The claim is defined and true wherever the hypotheses hold."
        case Status.PROVED if verdict.problem.assumptions:
            return "The claim is defined and true wherever the assumptions hold."
        case Status.PROVED:
            return "The claim is defined and true everywhere."
        case Status.CITED:
            return f"Taken from {verdict.source}."
        case Status.CONDITIONAL:
            return f"Proved, given {'; '.join(verdict.cites)}."
        case Status.VACUOUS | Status.UNKNOWN if verdict.proofs:
            return "The assumptions contradict each other."
    return ""
