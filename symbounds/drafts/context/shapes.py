"""A fact may have a letter in another shape than the step has: f for f(x), or x_i for x."""

import dataclasses
import re
from collections.abc import Collection
from contextlib import suppress
from functools import reduce
from operator import getitem

from symbounds.drafts.context.facts import Fact, Grade
from symbounds.errors import InputError
from symbounds.kernel.binding import called_names, replace, substitute
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import OO, RELATIONS, Term, all_of, conjuncts, node, var
from symbounds.syntax.latex.read.names import entry

_POINT = "z"
_OF_A_POINT = re.compile(r'"\|range of ([u-z]|theta)\|"')
_OF_A_TABLE = re.compile("[A-Z]_[ijk]{2}")
Shape = tuple[str, int, bool]  # a name, its number of subscripts, and whether it is called


def in_the_shapes_of(claim: Term, term: Term, general: Collection[str]) -> Term:
    return _with_functions(_with_entries(term, general, claim), claim)


def _with_entries(term: Term, general: Collection[str], claim: Term) -> Term:
    """The reader takes T_{ab} for one name. Said for all a and b, it is an entry of T."""
    parts = list(map(entry, claim.walk()))
    shapes = {(head, len(own)) for head, own in parts if own}
    entries = {}
    for leaf in term.free:
        stem, _, below = str(leaf.value).partition("_")
        if leaf.op == "var" and (var(stem), len(below)) in shapes and set(below) <= set(general):
            entries[leaf] = reduce(getitem, map(var, below), var(stem))
        elif leaf.op == "var" and below[1:2] == "_" and below[2:] in general:  # as h_{T_l}
            inner = var(below[0])
            heads = (h for h, own in parts if h.value == stem and own and entry(own[0])[0] is inner)
            if head := next(heads, None):
                entries[leaf] = head[inner[var(below[2:])]]
    with suppress(InputError):
        return substitute(term, entries) if entries else term
    return term


def _with_functions(term: Term, claim: Term) -> Term:
    """G(u) = G(v) does not show that G has vectors for its values, but the step may."""
    typed = {f.value: f for f in claim.free if f.declared and f.sort.kind == "function"}
    own = {f: typed[f.value] for f in called_names(term) if not f.declared and f.value in typed}

    def retyped(part: Term) -> Term:
        return own.get(part) or (part.with_args(map(retyped, part.args)) if part.args else part)

    with suppress(InputError):
        return retyped(term) if own else term
    return term


def at_each_point(said: Fact, term: Term, claim: Term) -> tuple[Fact, Term]:
    """What 0 <= f <= 1, or a bound on the supremum of f, says of each f(z). Others stay as is."""
    names = "fg" if said.is_introduced else "fgh"  # "let h > 0" brings in a number
    calls = (p for p in claim.walk() if p.op == "call" and len(p.args) == 2)
    values = {p.args[0].value: p for p in calls if p.args[0].value in {*names}}
    own = _shapes(claim)
    values = {f: p for f, p in values.items() if (f, 0, False) not in own and p.sort not in LINEAR}
    is_plain = not (said.steps or said.defines or said.quality or _POINT in term.names)
    if term.names.isdisjoint(values) or not is_plain:
        return said, term
    sort = next(p.args[1].sort for f, p in values.items() if f in term.names)
    point = var(_POINT, sort if sort in LINEAR else None)
    at = {f: node("call", p.args[0], point) for f, p in values.items() if p.args[1].sort is sort}
    with suppress(InputError):
        parts = [_pointwise(part, at, point) for part in conjuncts(term)]
        if all(parts):
            said = dataclasses.replace(said, general=said.general | {_POINT})
            return said.at_most(Grade.CLAIMED), all_of(filter(None, parts))
    return said, term


def _pointwise(part: Term, at: dict[str, Term], point: Term) -> Term | None:
    if part.op not in RELATIONS or part.op == "ne":
        return None
    left, right = part.args
    if part.op in ("le", "lt") and right.names.isdisjoint(at):
        if left.op == "vector_norm" and left.args[1:] == (OO,) and left.args[0].value in at:
            return part.with_args((node("abs", at[left.args[0].value]), right))
        if left.op == "sup" and _OF_A_POINT.fullmatch(str(left.args[-1].value)):
            members = [p for p in left.walk() if p.op == "index" and p.args[1] is left.args[1]]
            is_plain = len(members) == 1 and str(members[0].args[0].value).startswith('"range')
            body = replace(left.args[0], {members[0]: point}) if is_plain else left
            return part.with_args((body, right)) if is_plain else None
    sides = (side.names <= at.keys() or side.names.isdisjoint(at) for side in part.args)
    is_bare = part.is_real and all(sides) and not part.names.isdisjoint(at)
    return substitute(part, {var(f): value for f, value in at.items()}) if is_bare else None


def untied_letters(said: Fact, term: Term, claim: Term) -> set[str]:
    """Those that the fact has only in other shapes than the step: no witness is held to it."""
    if said.steps or not (said.is_restriction or said.defines):
        return set()
    if said.defines:  # only x_i or A_ij gives a value to a part of x or A, and x_{t+1} does not
        entries = [side for side in term.args[:1] if _is_an_entry(side)]
        return untied_arrays(Term("tuple", entries), claim) if entries else set()
    return _untied(term, claim) - said.general


def _is_an_entry(term: Term) -> bool:
    is_placed = term.op == "index" and term.args[1].value in ("i", "j")
    return is_placed or bool(_OF_A_TABLE.fullmatch(str(term.value)))


def untied_arrays(term: Term, claim: Term) -> set[str]:
    return _untied(term, claim) & {leaf.value for leaf in claim.free if leaf.declared}


def _untied(term: Term, claim: Term) -> set[str]:
    own, other = _shapes(claim), _shapes(term)
    other |= {(name[0], 2, False) for name in term.names if _OF_A_TABLE.fullmatch(name)}
    return {name for name, _, _ in other - own} & {name for name, _, _ in own - other}


def _shapes(term: Term) -> set[Shape]:
    found = set()
    for part in term.walk():
        is_named = part.op in ("index", "call", "grad", "fact")
        for operand in part.args[is_named:]:
            is_called = operand.op in ("call", "grad")
            head, places = entry(operand.args[0] if is_called else operand)
            if head.op in ("var", "random"):
                found.add((str(head.value), len(places), is_called))
    return found
