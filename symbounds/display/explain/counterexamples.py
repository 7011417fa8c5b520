"""A counterexample in the notation of its proof: the values, and by how much the claim fails."""

from symbounds.display.explain.wording import Wording, equation_of
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Verdict
from symbounds.syntax.models import text_of
from symbounds.syntax.witnesses import Exhibit, describe, exhibit, margin


def exhibit_of(verdict: Verdict, wording: Wording) -> Exhibit:
    """To be typeset."""
    assert verdict.counterexample is not None

    def written(term: Term) -> Term:
        if term.op == "eq" and term.args[1].op == "lambda":
            return equation_of(*term.args)
        return wording.abbreviated(term)

    shown, gap = exhibit(verdict.counterexample, written), margin(verdict.counterexample)
    return shown._replace(sentences=[*shown.sentences, gap]) if gap else shown


def in_lines(verdict: Verdict, wording: Wording) -> list[Sentence]:
    """As text, with a table's columns aligned."""
    found = verdict.counterexample
    assert found is not None
    described = describe(found)
    if "\n" not in described:
        said = wording.short.in_text(described, verdict.problem.claim)
        return [(said,), *filter(None, [margin(found)])]
    header, rows, sentences = exhibit_of(verdict, wording)
    cells = [list(map(str, row)) for row in (header, *rows) if row]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    table = ["  ".join(map(str.rjust, row, widths)) for row in cells]
    return [(line,) for line in (*table, *map(text_of, sentences))]
