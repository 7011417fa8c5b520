"""A verdict and its evidence, in a terminal."""

from rich.console import Console

from symbounds.display import explain
from symbounds.display.outline import Evidence, of_verdict
from symbounds.display.terminal import status_text, write
from symbounds.kernel.verdict import Verdict


def write_evidence(out: Console, evidence: Evidence, indent: int) -> None:
    for depth, sentence in evidence.lines():
        write(out, explain.text(sentence), indent + 2 * depth)


def write_verdict(out: Console, verdict: Verdict, with_proof: bool = False) -> None:
    claim = of_verdict(verdict)
    write(out, claim.claim, label=status_text(claim.status) + "  ")
    has_witness = claim.evidence and claim.evidence.is_counterexample
    if not has_witness:
        write(out, claim.reason, 2)
    if claim.evidence and (with_proof or has_witness):
        write_evidence(out, claim.evidence, 2)
