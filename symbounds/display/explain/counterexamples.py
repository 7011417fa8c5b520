"""A counterexample in the notation of its proof: the values, and by how much the claim fails."""

from dataclasses import replace

from symbounds.budget import CpuSeconds
from symbounds.display.explain.wording import Wording, equation_of
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.core import Refusal, Sentence
from symbounds.kernel.linear.lowering import InDimension
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Verdict, Witness
from symbounds.search import worker
from symbounds.syntax.models import text_of
from symbounds.syntax.witnesses import Exhibit, describe, exhibit, margin

_SECONDS = CpuSeconds(10)


def _evaluated(problem: Problem, point: Point) -> Witness | None:
    from symbounds.search.refute.findings import at_point  # only a worker loads the searches

    return at_point(problem, dict(point.values)).counterexample


def _noted(verdict: Verdict) -> Witness:
    """A point that no search found, such as that of a best constant, has no notes yet."""
    found = verdict.counterexample
    assert found is not None
    if found.finding or not isinstance(found, Point):
        return found
    try:
        return worker.run(_evaluated, verdict.problem, found, timeout=_SECONDS) or found
    except (worker.Stopped, Refusal):
        return replace(found, finding=("the claim fails",))


def exhibit_of(verdict: Verdict, wording: Wording) -> Exhibit:
    """To be typeset."""
    found = _noted(verdict)

    def written(term: Term) -> Term:
        if term.op == "eq" and term.args[1].op == "lambda":
            return equation_of(*term.args)
        return wording.abbreviated(term)

    shown, gap = exhibit(found, written), margin(found)
    return shown._replace(sentences=[*shown.sentences, gap]) if gap else shown


def in_lines(verdict: Verdict, wording: Wording) -> list[Sentence]:
    """As text, with a table's columns aligned."""
    found = _noted(verdict)
    described = describe(found)
    if "\n" not in described:
        said = wording.short.in_text(described, verdict.problem.claim)
        return [(said,), *filter(None, [margin(found)])]
    header, rows, sentences = exhibit_of(verdict, wording)
    cells = [list(map(str, row)) for row in (header, *rows) if row]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    table = ["  ".join(map(str.rjust, row, widths)) for row in cells]
    if isinstance(found, InDimension):  # the table's names are those that it brings in
        table, sentences = [described.partition("\n")[0], *table], sentences[1:]
    return [(line,) for line in (*table, *map(text_of, sentences))]
