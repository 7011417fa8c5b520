"""What a notebook shows. Maths is left as $...$, which Jupyter sets offline."""

from collections.abc import Iterable, Sequence
from html import escape

from symbounds.chain.records import Aside, CheckedChain, CheckedResult, Step
from symbounds.display import outline
from symbounds.display.explain import Line
from symbounds.display.html import STYLE, Markup, badge, text
from symbounds.display.latex.export import checked
from symbounds.display.outline import Evidence, Row, terms_of
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Verdict

_WIDTH = 36  # in ems: fits beside the status in a JupyterLab window of 1,280 pixels


def html(thing: object) -> str:
    """For a formula, a verdict, a step, an aside, a chain or a result, checked if need be."""
    if isinstance(thing, Step):
        terms = [thing.claim, *(terms_of(thing.verdict) if thing.verdict else ())]
        return page(markup_for(terms).step(outline.of_step(thing), thing.provisos))
    if isinstance(thing, Aside):
        terms = [*terms_of(thing.verdict), *(terms_of(thing.printed) if thing.printed else ())]
        return page(markup_for(terms).aside(outline.of_aside(thing)))
    subject = checked(thing)
    if isinstance(subject, Term):
        return markup_for([subject]).display(Row.of(subject))
    markup = markup_for(terms_of(subject))
    if isinstance(subject, Verdict):
        return page(markup.claim(outline.of_verdict(subject)))
    if isinstance(subject, CheckedChain):
        return page(markup.chain(outline.of_chain(subject)))
    return page(heading(subject) + markup.result(outline.of_result(subject)))


def explanation(heading: Sequence[Line], body: Sequence[Line], witness: Verdict | None) -> str:
    said = (part for _, sentence in (*heading, *body) for part in sentence)
    markup = markup_for([part for part in said if isinstance(part, Term)])
    shown = markup.indented(body) if witness is None else markup.evidence(Evidence(witness))
    return page(markup.indented(heading) + shown)


def minimum(place: Sequence[Term], least: Term, remarks: Sequence[str]) -> str:
    markup = markup_for([*place, least])
    rows = "".join(markup.display(Row.of(equation)) for equation in place)
    said = "<br>".join(map(text, remarks))
    return page(f"{rows}<div>gives the minimum</div>{markup.display(Row.of(least))}<p>{said}</p>")


def markup_for(terms: Iterable[Term]) -> Markup:
    return Markup(terms, _dollars, _WIDTH)


def heading(result: CheckedResult) -> str:
    statement = result.statement
    origin = ", ".join(filter(None, [statement.id * bool(statement.title), statement.source]))
    name = statement.title or statement.id
    if result.dropped:  # a title may have a qualifier of its own, as in "..., for independent data"
        name += f"{', checked' * (',' in name)} {outline.without(result.dropped)}"
    title = f"<b>{text(name)}</b>"
    return f"<p>{title}&ensp;{badge(result.status)}<br><small>{text(origin)}</small></p>"


def page(body: str) -> str:
    return f'<style>{STYLE}</style>\n<div class="sb">{body}</div>'


def _dollars(tex: str, displayed: bool) -> str:
    style = r"\displaystyle " * displayed
    return f"${style}{escape(tex, quote=False)}$"
