"""The entries and the norms of a member of a simplex or a cube."""

import re
from collections.abc import Iterator, Sequence

from symbounds.drafts.judging.instances import Binders, throughout
from symbounds.drafts.linear.conventions import (
    ALL_ARMS,
    ENTRIES,
    NUMBERED,
    Conventions,
    Derived,
    key_of,
)
from symbounds.drafts.linear.members import ANY_SIZE
from symbounds.kernel.linear.shapes import norm
from symbounds.kernel.sorts import LINEAR, VECTOR
from symbounds.kernel.terms import ONE, OO, ZERO, Term, all_of, literal, node, var

Site = tuple[Term, Binders]
_SIZE = r"\[?(\\mathcal\{[A-Z]\}|[a-su-zA-Z?])\]?"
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
            if known.placing(x, members) is None:
                continue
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
            is_apart = key_of(entry) in known.apart and key_of(entry) != symbol
            if is_apart or known.placing(entry.args[0], members) is None:
                continue
            least = -ONE if cube and cube[1] != "0" else ZERO
            yield Derived(throughout(between(entry, least, ONE), binders), sources)
            if simplex:
                yield from _of_totals(entry, binders, simplex[1], sources, known)


def _of_totals(
    entry: Term, binders: Binders, size: str, sources: frozenset[int], known: Conventions
) -> Iterator[Derived]:
    """The sum of the weights is 1 if it has them all, and else at most 1."""
    for total, others in totals_of(entry, binders):
        if has_all(total, size):
            customs = {known.sources[k] for k in (NUMBERED, *[ALL_ARMS] * (size == ANY_SIZE))}
            yield from (Derived(throughout(t, others), sources | customs) for t in is_one(total))
        elif entry.args[1] is total.args[1]:
            yield Derived(throughout(node("le", total, ONE), others), sources)


def between(value: Term, low: Term, high: Term) -> Term:
    return all_of([node("le", low, value), node("le", value, high)])


def is_an_entry(term: Term) -> bool:
    is_number = term.sort not in LINEAR and not term.sort.parts
    return term.op in ("index", "call") and len(term.args) == 2 and is_number


def totals_of(entry: Term, binders: Binders) -> Iterator[Site]:
    """Its sum over each range of arms that it is under, with the other binders."""
    whole, place = entry.args
    for k, binder in enumerate(binders):
        index = binder.args[1]
        if binder.op != "sum" or index in whole.free or _is_a_round(index, whole):
            continue
        if place is index or (
            place.op == "index" and place.args[1] is index and str(place)[0] == '"'
        ):
            yield node("sum", entry, *binder.args[1:]), binders[:k] + binders[k + 1 :]


def _is_a_round(index: Term, whole: Term) -> bool:
    """In p_{i,t} the arm comes first."""
    rounds = ("t", "tau", "s") if whole.names & set("aijk") else ("t", "tau")
    return bool(whole.args) and str(index.value).removesuffix("_index") in rounds


def are_all_arms(ends: Sequence[Term]) -> bool:
    return ends[0] is ONE and ends[1].value in ("K", "N", "d", "n")


def has_all(total: Term, size: str) -> bool:
    index, low, high = total.args[1:]
    ends = ("K", "N") if size == ANY_SIZE else (size, f'"|{size}|"')
    is_first = literal(low) == 1 or low.value == f'"first {index}"'
    return is_first and high.value in (*ends, f'"last {index}"')


def is_one(total: Term) -> list[Term]:
    return [node("eq", total, ONE), node("ge", total.args[3], total.args[2])]
