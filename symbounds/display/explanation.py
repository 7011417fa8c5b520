"""What ``Verdict.explain()`` looks like in a notebook."""

from collections.abc import Sequence

from symbounds.display.explain import Line
from symbounds.display.html import STYLE, Markup
from symbounds.display.notebook import _WIDTH, _dollars
from symbounds.display.outline import terms_of
from symbounds.kernel.verdict import Verdict


def typeset(verdict: Verdict, heading: Sequence[Line], body: Sequence[Line]) -> str:
    markup = Markup(terms_of(verdict), _dollars, _WIDTH)
    is_table = verdict.counterexample is not None
    rows = [
        f'<div style="margin-left:{1.2 * depth:g}em">{markup.sentence(sentence)}</div>'
        for depth, sentence in (heading if is_table else [*heading, *body])
    ]
    table = markup.evidence(verdict) if is_table else ""
    return f'<style>{STYLE}</style>\n<div class="sb">{"".join(rows)}{table}</div>'
