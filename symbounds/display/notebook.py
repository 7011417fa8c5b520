"""What a notebook shows. Maths is left as $...$, which Jupyter sets offline."""

from html import escape
from typing import Any

from symbounds.chain.records import CheckedChain
from symbounds.display.html import STYLE, Markup, badge, text
from symbounds.kernel.verdict import Verdict
from symbounds.terms.tree import Term
from symbounds.tex.write.export import checked
from symbounds.tex.write.outline import Row, terms_of

_WIDTH = 36  # in ems: fits beside the status in a JupyterLab window of 1,280 pixels


def html(thing: Any) -> str:
    """For a formula, a verdict, a chain or a result; the last two are checked if need be."""
    subject = checked(thing)
    if isinstance(subject, Term):
        return Markup([subject], _dollars, _WIDTH).display(Row.of(subject))
    markup = Markup(terms_of(subject), _dollars, _WIDTH)
    if isinstance(subject, Verdict):
        body = markup.verdict(subject)
    elif isinstance(subject, CheckedChain):
        body = markup.chain(subject)
    else:
        statement = subject.statement
        origin = ", ".join(filter(None, [statement.id * bool(statement.title), statement.source]))
        title = f"<b>{text(statement.title or statement.id)}</b>&ensp;{badge(subject.status)}"
        body = f"<p>{title}<br><small>{text(origin)}</small></p>{markup.result(subject)}"
    return f'<style>{STYLE}</style>\n<div class="sb">{body}</div>'


def _dollars(tex: str, displayed: bool) -> str:
    style = r"\displaystyle " * displayed
    return f"${style}{escape(tex, quote=False)}$"
