"""Under a sum, norm(x[t] - u) is mostly just a sequence of numbers, and far easier as one."""

import re
from collections.abc import Iterator
from functools import reduce

from symbounds.drafts.judging.instances import head_of, offset, sites, tidy
from symbounds.kernel.binding import canonical, substitute
from symbounds.kernel.defined import conditions
from symbounds.kernel.linear.shapes import is_linear
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import AVERAGES, Term, node, num, var
from symbounds.syntax.latex.read.context import is_opaque

_SLOTS = (var('"place 1"'), var('"place 2"'))
_MASS = re.compile(r'([pqPQ]|pi|mu|nu)(_of)?$|"[^"]*\\cdot\\mid')
_ALWAYS_GRANTED = ("index", "sum", "inverse", "sqrtm")  # each case assumes what these need


class Sequences:
    """Names the numbers that are made of vectors. What holds for all sequences holds for those."""

    def __init__(self, claim: Term) -> None:
        self.names: dict[Term, Term] = {}  # by the pattern, with slots for the indices
        for part, binders in sites(claim):
            if binders and (_is_a_number_of_vectors(part) or _is_a_mass(part)):
                self.named(part, tuple(binder.args[1] for binder in binders))

    def of(self, term: Term, indices: tuple[Term, ...] = ()) -> Term | None:
        """None if a vector is left."""
        if term.is_real or not any(p.sort in LINEAR or _is_a_mass(p) for p in term.walk()):
            return term
        if _is_a_number_of_vectors(term) or _is_a_mass(term):
            return self.named(term, indices)
        if term.sort in LINEAR or not term.args:
            return None
        inner = (*indices, *term.bound)
        parts = [self.of(part, indices if k else inner) for k, part in enumerate(term.args)]
        return None if None in parts else term.with_args(filter(None, parts))

    def named(self, part: Term, indices: tuple[Term, ...]) -> Term | None:
        own = [leaf for leaf in dict.fromkeys(part.walk()) if leaf in indices and leaf in part.free]
        needs = (need for need in conditions(part) if need.term.op not in _ALWAYS_GRANTED)
        if len(own) > len(_SLOTS) or any(needs):
            return None
        options = list(_patterns(part, own))
        pattern, places = next((o for o in options if o[0] in self.names), options[0])
        text = f'"{part if part.size < 40 else "a long term"} ({len(self.names) + 1})"'
        head = self.names.setdefault(pattern, Term("random" if part.is_random else "var", (), text))
        value = reduce(Term.__getitem__, places, head)
        return node("abs", value) if part.op in ("vector_norm", "opnorm") else value


def _is_a_number_of_vectors(term: Term) -> bool:
    is_number = not (term.sort in LINEAR or term.sort.parts or term.is_formula)
    is_plain = term.op not in (*AVERAGES, "index") and not term.bound
    return is_number and is_plain and any(part.sort in LINEAR for part in term.args)


def _is_a_mass(term: Term) -> bool:
    """As p(x), for the members x of a set: a trial can make a sequence sum to 1, and no table."""
    if term.op != "call" or term.sort in LINEAR or term.args[1].op != "index":
        return False
    return is_opaque(head_of(term.args[1])) and bool(_MASS.match(head_of(term)))


def has_sequences(claim: Term) -> bool:
    totals = (part for part in claim.walk() if part.op == "sum")
    return any(is_linear(total) or any(map(_is_a_mass, total.walk())) for total in totals)


def _patterns(part: Term, own: list[Term]) -> Iterator[tuple[Term, list[Term]]]:
    """Each gives the part again with its places in the slots."""
    positions = [p.args[1] for p in part.walk() if p.op == "index"]
    if len(own) == 1:
        shifts = [shift for base, shift in map(offset, positions) if base == (own[0],)]
        least = num(min(shifts, default=0))
        pattern = tidy(substitute(part, {own[0]: _SLOTS[0] + num(-least.value)}))
        yield canonical(pattern), [tidy(var("a")[own[0] + least]).args[1]]
        return
    yield canonical(substitute(part, dict(zip(own, _SLOTS, strict=False)))), own
    if not own and len({offset(position)[0] for position in positions}) == 1:
        first = min(positions, key=lambda position: offset(position)[1])
        if first.free <= part.free:
            yield canonical(_from(first, part)), [first]


def _from(first: Term, term: Term) -> Term:
    """With each subscript as the slot, plus how far it is past the first."""
    if term.op != "index":
        return term.with_args(_from(first, part) for part in term.args) if term.args else term
    later = _SLOTS[0] + num(offset(term.args[1])[1] - offset(first)[1])
    return tidy(term.with_args([_from(first, term.args[0]), later]))
