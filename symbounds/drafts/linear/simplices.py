"""The entries and the norms of a member of a simplex or a cube."""

import re
from collections.abc import Iterator, Sequence

from symbounds.drafts.judging.instances import Binders, throughout
from symbounds.drafts.linear.conventions import ENTRIES, Conventions, Derived, key_of
from symbounds.drafts.linear.members import ANY_SIZE
from symbounds.kernel.linear.shapes import norm
from symbounds.kernel.sorts import LINEAR, VECTOR
from symbounds.kernel.terms import ONE, OO, ZERO, Term, all_of, literal, node, var

Site = tuple[Term, Binders]
_SIZE = r"\[?(\\mathcal\{[A-Z]\}|[a-zA-Z?])\]?"
_SIMPLEX = re.compile(rf"\\Delta[_^(]\{{?{_SIZE}(?:-1)?[)}}]?")
_CUBE = re.compile(r"\[(0|-1),\+?1\]\^([a-zA-Z])")


def size_of(members: str) -> str:
    """The K of a simplex; none for another set."""
    return found[1] if (found := _SIMPLEX.fullmatch(members)) else ""


def of_sizes(sites: Sequence[Site], known: Conventions) -> Iterator[Derived]:
    ones = [part for part, _ in sites if part.value == r'"\mathbb{1}"' and part.sort is VECTOR]
    names = {part.value for part, _ in sites if part.op == "var"}
    for symbol, members, source in known.members:
        cube, simplex = _CUBE.fullmatch(members), _SIMPLEX.fullmatch(members)
        for x, binders in (s for s in sites if s[0].sort is VECTOR and key_of(s[0]) == symbol):
            bounds = []
            if cube:
                d = var(cube[2])
                bounds = [node("le", norm(x, OO), ONE)]
                if d.value in names:
                    bounds += [node("le", norm(x) ** 2, d), node("le", norm(x, ONE), d)]
            elif simplex:
                bounds = [node("eq", norm(x, ONE), ONE)]
                bounds += [node("eq", node("dot", x, one), ONE) for one in ones[:1]]
                if ones and re.fullmatch(r"\\Delta[_(][a-zA-Z]\)?", members):
                    bounds.append(node("eq", norm(ones[0], ONE), var(simplex[1])))
            yield from (Derived(throughout(b, binders), frozenset({source})) for b in bounds)


def of_entries(sites: Sequence[Site], known: Conventions) -> Iterator[Derived]:
    """For p_{t,i} or p_t(i), where p_t is the member."""
    entries = [site for site in sites if is_an_entry(site[0])]
    for symbol, members, source in known.members if entries else ():
        cube, simplex = _CUBE.fullmatch(members), _SIMPLEX.fullmatch(members)
        sources = frozenset({source, known.sources[ENTRIES]})
        own = (site for site in entries if key_of(site[0].args[0]) == symbol)
        for entry, binders in own if cube or simplex else ():
            if key_of(entry) in known.apart and key_of(entry) != symbol:
                continue
            least = -ONE if cube and cube[1] != "0" else ZERO
            yield Derived(throughout(between(entry, least, ONE), binders), sources)
            for k, binder in enumerate(binders):
                others = binders[:k] + binders[k + 1 :]
                totals = of_the_total(entry, binder, simplex[1]) if simplex else []
                yield from (Derived(throughout(total, others), sources) for total in totals)


def between(value: Term, low: Term, high: Term) -> Term:
    return all_of([node("le", low, value), node("le", value, high)])


def is_an_entry(term: Term) -> bool:
    is_number = term.sort not in LINEAR and not term.sort.parts
    return term.op in ("index", "call") and len(term.args) == 2 and is_number


def of_the_total(entry: Term, binder: Term, size: str) -> list[Term]:
    """The sum of the weights is 1 if it has them all, and else at most 1."""
    whole, place = entry.args
    if binder.op != "sum" or binder.args[1] in whole.free:
        return []
    index, low, high = binder.args[1:]
    is_member = place.op == "index" and place.args[1] is index and str(place)[0] == '"'
    if place is not index and not is_member:
        return []
    is_all = literal(low) == 1 and high.value in (size, f'"|{size}|"')
    is_all |= high.value == f'"last {index}"'
    is_all |= size == ANY_SIZE and literal(low) == 1 and high.value in ("K", "N")
    total = node("sum", entry, index, low, high)
    if is_all:
        return [node("eq", total, ONE), node("ge", high, low)]
    return [] if is_member else [node("le", total, ONE)]
