"""A sum over some of the rounds is one over all of them, with a test in it."""

import re

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Question
from symbounds.drafts.judging.grounds import Version
from symbounds.kernel.binding import fresh, replace
from symbounds.kernel.terms import ONE, ZERO, Term, negate, node, var
from symbounds.syntax.latex.read.context import is_size

_REST = re.compile(r"\[([A-Za-z])\]\\(?:setminus|backslash) ?([A-Z]|\\mathcal\{[A-Z]\})")


def with_all_rounds(version: Version, question: Question) -> Version | None:
    r"""For S \subseteq [T], and for [T] \setminus S. None if another set is left."""
    said = {name: (last, source) for name, last, source in question.conventions.subsets}
    sources: set[int] = set()

    def written(term: Term) -> Term:
        term = term.with_args(map(written, term.args)) if term.args else term
        if term.op != "sum" or not is_size(str(term.args[3].value)):
            return term
        body, counter, _, size = term.args
        name, t = str(size.value)[2:-2], fresh("t", [term])
        members = {p for p in body.walk() if p.op == "index" and p.args[1] is counter}
        body = replace(body, dict.fromkeys(members, t))
        if counter in body.free or any(p.args[0].value != f'"{name}"' for p in members):
            return term
        if rest := _REST.fullmatch(name):
            last, test = rest[1], negate(_is_in(t, rest[2]))
        elif name in said:
            last, test = said[name][0], _is_in(t, name)
            sources.add(said[name][1])
        else:
            return term
        return node("sum", node("if", test, body, ZERO), t, ONE, var(last))

    claim = written(version.claim)
    if claim is version.claim or any(map(is_size, claim.names)):
        return None
    grounds = [ground._replace(term=written(ground.term)) for ground in version.grounds]
    return version.resting_on(sources, Grade(bool(sources)))._replace(claim=claim, grounds=grounds)


def _is_in(t: Term, name: str) -> Term:
    """As the reader writes that event."""
    return node("ne", node("call", var(rf'"event {{#1\in{" " * name[0].isalpha()}{name}}}"'), t), 0)
