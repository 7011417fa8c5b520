r"""Entries, basis vectors and partial derivatives, as inner products with a basis vector."""

import re
from collections.abc import Collection, Iterator, Sequence

from symbounds.drafts.facts import Grade
from symbounds.drafts.instances import head_of, sites
from symbounds.drafts.linear import conventions
from symbounds.drafts.linear.conventions import Derived, key_of
from symbounds.drafts.question import Premise, Question
from symbounds.kernel.linear.shapes import TWO, order_of
from symbounds.kernel.sorts import LINEAR, MATRIX, VECTOR
from symbounds.kernel.terms import DIMENSION, ONE, Term, fact, literal, node, var
from symbounds.syntax.latex.read.names import entry

_PARTIAL = re.compile(r'"\\(?:partial|nabla)_(?:\{?(?:[a-z]_)?)(\{#1\}|#1|[ij])\}?([a-zA-Z])"')
_COUNTS = frozenset("dmnpDKN")
_COORDINATES = frozenset("ijk")


def definitions(claim: Term, premises: Sequence[Premise], question: Question) -> list[Premise]:
    """One for each such term of the step. The whole may be what an update rule gives."""
    known = question.conventions
    if claim.is_real or not known.sources:
        return []
    parts = list(dict.fromkeys(sites(claim)))
    wholes = {part for part, _ in parts if part.sort in LINEAR}
    defined = {head_of(p.term.args[0]) for p in premises if p.defines}
    rules = [p.term for p in premises if p.term.op == "eq" and p.grade < Grade.POSSIBLE]
    if not wholes and not any(binders for _, binders in parts):
        stated = (rule for rule in rules if any(_places(p, rule.args[0]) for p, _ in parts))
        wholes = {p for rule in stated for p, _ in sites(rule) if p.sort is VECTOR}
    found = []
    for part, binders in parts if wholes else ():
        kind, value = _meaning(part, wholes, defined)
        if value is None:
            continue
        places = {p.args[0] for p in value.walk() if p.op == "unit"}
        ranges = [b.args[2:] for b in binders if b.args[1] in places]
        if all(len(ends) == 2 and _has_all(*ends, question.dimensions) for ends in ranges):
            bound = frozenset(leaf.value for leaf in part.free - claim.free)
            term, source = node("eq", part, value), known.sources[kind]
            found.append(Premise(source, term, Grade.CLAIMED, general=bound, defines=True))
    return list(dict.fromkeys(found))


def _has_all(low: Term, high: Term, letters: Collection[str]) -> bool:
    """Whether a range seems to be that of all the entries."""
    return str(high.value).startswith('"last ') or (
        low is ONE and high.value in (letters or _COUNTS)
    )


def _meaning(part: Term, wholes: set[Term], defined: set[str]) -> tuple[int, Term | None]:
    if part.op == "index" and part.sort is VECTOR and head_of(part) in ("e", "ebold", "ebm"):
        is_basis = _is_coordinate(part.args[1]) and head_of(part) not in defined
        return conventions.UNITS, node("unit", part.args[1]) if is_basis else None
    if part.op not in ("index", "call") or part.sort in LINEAR or part.sort.parts:
        return 0, None
    if part.op == "call" and (found := _PARTIAL.fullmatch(head_of(part))):
        *places, x = part.args[1:]
        place = places[0] if places else var(found[1])
        is_plain = x.sort is VECTOR and len(places) == ("#" in found[1])
        slope = node("grad", var(found[2]), x) if is_plain else None
        return conventions.PARTIALS, slope and node("dot", slope, node("unit", place))
    for whole in (w for w in wholes if w.op in ("var", "index")):
        places = _places(part, whole)
        if len(places) == 1 + (whole.sort is MATRIX) and all(map(_is_coordinate, places)):
            first, last = node("unit", places[0]), node("unit", places[-1])
            pair = (whole, first) if whole.sort is VECTOR else (first, node("matmul", whole, last))
            return conventions.ENTRIES, node("dot", *pair)
    return 0, None


def _is_coordinate(place: Term) -> bool:
    return place.value in _COORDINATES or (literal(place) or 0) >= 1


def _places(part: Term, whole: Term) -> list[Term]:
    """The i of x_i, x(i), x_{t,i} or x_t(i), beside x or x_t."""
    head, positions = entry(part.args[0] if part.op == "call" else part)
    positions += part.args[1:] if part.op == "call" else ()
    own, rounds = entry(whole)
    is_same = head.value == own.value and positions[: len(rounds)] == rounds
    return positions[len(rounds) :] if is_same else []


def of_dimension(claim: Term, question: Question) -> Iterator[Derived]:
    """The letter that stands for it, and that a free index of an entry is in range."""
    known, parts = question.conventions, list(dict.fromkeys(sites(claim)))
    units = {(part.args[0], binders) for part, binders in parts if part.op == "unit"}
    spaces = dict(known.spaces)
    keys = {key_of(part) for part, _ in parts if part.sort is VECTOR}
    letters = {spaces[key] for key in keys if key in spaces}
    ranges = {b.args[2:] for i, around in units for b in around if b.args[1] is i and b.args[3:]}
    counts = any(part.op == "vector_norm" and order_of(part) is not TWO for part, _ in parts)
    if len(letters) > 1 or len(ranges) > 1 or not known.sources:
        return
    found = []
    for low, high in ranges:
        if _has_all(low, high, letters or question.dimensions):
            found += [node("eq", high, DIMENSION), *[node("eq", low, 1)] * (low is not ONE)]
    if counts and not ranges and all(part.sort is not MATRIX for part, _ in parts):
        found += [node("eq", var(d), DIMENSION) for d in letters if var(d) in claim.free]
    for place in {place for place, _ in units if place.free <= claim.free}:
        found += [node("le", place, DIMENSION)]
        found += [node("ge", place, 1), fact("integer", place)] if place.free else []
    source = frozenset({known.sources[conventions.DIMENSION]})
    yield from (Derived(formula, source) for formula in sorted(found, key=str))
