"""From a(t + 1) <= q*a(t) + b at each round, the bound on a(t) by a(0) or a(1).

The induction is on a sequence of numbers alone, so it is the same for every step.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise
from symbounds.drafts.english.described import Ties, may_depend
from symbounds.drafts.judging.derivatives import gradient
from symbounds.drafts.judging.instances import Binders, Matcher, head_of, match, offset, tidy
from symbounds.drafts.linear.conventions import ROUNDS, Conventions, Derived
from symbounds.kernel.binding import fresh, replace, substitute
from symbounds.kernel.sorts import REAL, fits
from symbounds.kernel.terms import (
    ONE,
    Term,
    add_all,
    all_of,
    fact,
    implies,
    literal,
    node,
    num,
    var,
)

_SLOT = var('"slot"')
_MOST = 3


def unrolled(
    sites: Sequence[tuple[Term, Binders]],
    premises: Sequence[Premise],
    known: Conventions,
    matcher: Matcher,
    ties: Ties,
) -> Iterator[Derived]:
    parts = [part for part, binders in sites if not binders]
    if not any(part.op == "index" and literal(part.args[1]) is not None for part in parts):
        return
    usable = [p for p in premises if p.grade < Grade.POSSIBLE and p.term.op in ("le", "ge", "eq")]
    generic = [p for p in usable if p.is_generic or p.general & _rounds(p.term)]
    generic = [p for p in generic if not may_depend(_constants(p.term), _rounds(p.term), ties)]
    for links in [*([p] for p in generic[::-1]), _chain([p for p in generic if p.is_link])]:
        for formula in _of_recursion(links, parts, matcher) if links else ():
            sources = {known.sources[ROUNDS], *(link.source for link in links)}
            yield Derived(formula, frozenset(sources))


def _rounds(term: Term) -> frozenset[str]:
    return (
        frozenset(n for p in term.walk() if p.op == "index" for n in p.args[1].names) & term.names
    )


def _constants(term: Term) -> frozenset[str]:
    return term.names - {head_of(part) for part in term.walk() if part.op in ("index", "call")}


def _chain(links: Sequence[Premise]) -> list[Premise]:
    """The links of the step's own display that lead to it, if they all run one way."""
    found: list[Premise] = []
    for link in sorted(links, key=lambda link: (-link.source, len(link.guards))):
        if not found or link.term.args[1] is found[0].term.args[0]:
            found.insert(0, link)
    return found if found[1:] and len({link.term.op for link in found} - {"eq"}) < 2 else []


def _of_recursion(
    links: Sequence[Premise], parts: Sequence[Term], matcher: Matcher
) -> Iterator[Term]:
    op = next((link.term.op for link in links if link.term.op != "eq"), "eq")
    left, right = links[0].term.args[0], links[-1].term.args[1]
    names = _rounds(left).intersection(*(link.indices | link.general for link in links))
    if len(names) != 1 or not fits(left.sort, REAL):
        return
    t = var(min(names))
    if not all(matcher.instance(link, {t: t - ONE}, ()) for link in links):  # a name hides t
        return
    before = tidy(substitute(left, {t: t - ONE}))
    line = replace(right, {before: _SLOT})
    rate = gradient(line, _SLOT)
    if rate is None or _SLOT in rate.free or any(p.op in ("call", "grad") for p in rate.walk()):
        return
    terms = line.args if line.op == "add" else (line,)
    if any(_SLOT in part.free and part.op == "add" for term in terms for part in term.walk()):
        return
    rest = [term for term in terms if _SLOT not in term.free]
    places = {v[t]: None for part in parts if (v := match(before, part, names, {})) and t in v}
    guards = [guard for link in links for guard in link.guards]
    for first in sorted(p for p in map(literal, places) if p is not None)[:1]:
        for last in [p for p in places if _is_reached(p, t)][:_MOST]:
            span = t, node("add", last, -ONE), first
            needs = _at_both_ends(guards, *span)
            if needs is not None:
                yield from _bound(op, before, rate, rest, *span, needs)


def _is_reached(last: Term, t: Term) -> bool:
    """A recursion at t says nothing of the rounds after the next."""
    base, shift = offset(last)
    return len(base) == 1 and base[0].op == "var" and (base[0] is not t or shift <= 1)


def _at_both_ends(guards: Sequence[Term], t: Term, end: Term, first: Fraction) -> list[Term] | None:
    """What the guards ask of all the rounds. None unless those that they allow are an interval."""
    needs = []
    for guard in (guard for guard in guards if guard is not fact("integer", t)):
        moving = [side for side in guard.args if t in side.free]
        is_bound = guard.op in ("le", "lt", "ge", "gt") and [offset(s)[0] for s in moving] == [(t,)]
        if moving and not is_bound:
            return None
        ends = [substitute(guard, {t: num(first)}), substitute(guard, {t: end})]
        needs += ends if moving else [guard]
    return needs


def _bound(
    op: str,
    size: Term,
    rate: Term,
    rest: Sequence[Term],
    t: Term,
    end: Term,
    first: Fraction,
    needs: Sequence[Term],
) -> Iterator[Term]:
    """``size`` at t + 1 is at most ``rate`` times that at t, plus the rest, from first to end."""
    start, s = num(first), fresh("s", [size, rate, end, *rest])
    end, count = (_tidied(each) for each in (end, end - start + ONE))
    last, initial = (tidy(substitute(size, {t: place})) for place in (end + ONE, start))
    sign = node("ge", rate, 0)
    if t in rate.free:
        sign = node("forall", substitute(sign, {t: s}), s, start, end)
        bound = node("product", substitute(rate, {t: s}), s, start, end) * initial
    else:
        bound = initial if rate is ONE else rate**count * initial
    if rest and t in rate.free:
        return
    if rest:
        added = substitute(add_all(rest), {t: s})
        bound += node("sum", added if rate is ONE else rate ** (end - s) * added, s, start, end)
    signs = [] if op == "eq" or rate is ONE else [sign]
    yield implies(all_of([*signs, *needs]), node(op, last, tidy(bound)))
    [counter] = offset(end)[0]
    yield from (fact("integer", counter), node("ge", count, 0))


def _tidied(position: Term) -> Term:
    return tidy(var("a")[position]).args[1]
