r"""Entries, basis vectors and partial derivatives, as inner products with a basis vector."""

import re
from collections.abc import Collection, Iterator, Sequence

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise, Question
from symbounds.drafts.judging.instances import head_of, sites
from symbounds.drafts.linear import conventions
from symbounds.drafts.linear.conventions import Conventions, Derived, key_of
from symbounds.kernel.linear.shapes import TWO, order_of
from symbounds.kernel.sorts import LINEAR, MATRIX, VECTOR
from symbounds.kernel.terms import DIMENSION, ONE, Term, fact, literal, node, var
from symbounds.syntax.latex.read.names import entry

_PARTIAL = re.compile(r'"\\(?:partial|nabla)_(?:\{?(?:[a-z]_)?)(\{#1\}|#1|[ij])\}?([a-zA-Z])"')
_COUNTS = frozenset("dmnpDKN")
_FEATURES = ("phi", "varphi", "psi", "Phi")  # such a map leads into another space
_COORDINATES = frozenset("ijk")


def definitions(claim: Term, premises: Sequence[Premise], question: Question) -> list[Premise]:
    """One for each such term of the step. The whole may be what an update rule gives."""
    known = question.conventions
    if claim.is_real or not known.sources:
        return []
    parts = list(dict.fromkeys(sites(claim)))
    wholes = {part for part, _ in parts if part.sort in LINEAR}
    defined = {head_of(p.term.args[0]) for p in premises if p.defines}
    if not wholes and not any(binders for _, binders in parts):
        rules = (p.term for p in premises if p.term.op == "eq" and p.grade < Grade.POSSIBLE)
        stated = (rule for rule in rules if any(_places(p, rule.args[0]) for p, _ in parts))
        wholes = {p for rule in stated for p, _ in sites(rule) if p.sort is VECTOR}
    spaces = dict(known.spaces)
    letters = {spaces[key] for key in map(key_of, wholes) if key in spaces}
    letters = {letter for listed in letters for letter in listed.split(",")}
    found: dict[tuple[Term, Term], int] = {}
    ranges = set()
    for part, binders in parts if wholes else ():
        kind, value = _meaning(part, wholes, defined)
        if part.op == "index" and _is_another(part, binders, known):
            continue
        places = {p.args[0] for p in (value or part).walk() if p.op == "unit"}
        own = {binder.args[2:] for binder in binders if binder.args[1] in places}
        if value and all(_has_all(ends, letters or question.dimensions) for ends in own):
            found[part, value] = kind
            ranges |= own
    for part, binders in (site for site in parts if site[0].op == "unit"):
        own = {binder.args[2:] for binder in binders if binder.args[1] is part.args[0]}
        ranges |= {ends for ends in own if _has_all(ends, letters or question.dimensions)}
    if len(ranges) > 1:  # the vectors have several lengths
        return []
    sizes = _sizes(claim, ranges, letters) if len(letters) < 2 else []
    found |= {pair: conventions.DIMENSION for pair in sizes if pair[0].value not in defined}
    return [
        Premise(
            known.sources[kind],
            node("eq", part, value),
            Grade.CLAIMED,
            general=frozenset(leaf.value for leaf in part.free - claim.free),
            defines=True,
        )
        for (part, value), kind in found.items()
    ]


def _is_another(part: Term, binders: Sequence[Term], known: Conventions) -> bool:
    """As the iterate x_k and the error e_k, or an x_i that the text describes as something else."""
    place = part.args[1]
    is_round = place.value == "k" and all(place not in binder.bound for binder in binders)
    return (is_round and not part.args[0].args) or key_of(part) in known.apart


def _has_all(ends: Sequence[Term], letters: Collection[str]) -> bool:
    """Whether a range seems to be that of all the entries."""
    if len(ends) != 2:
        return False
    low, high = ends
    is_unsaid = str(high.value).startswith('"last ')
    return is_unsaid or (low is ONE and high.value in (letters or _COUNTS))


def _sizes(
    claim: Term, ranges: Collection[Sequence[Term]], letters: Collection[str]
) -> list[tuple[Term, Term]]:
    """The names of the first and the last place, with their values."""
    for low, high in ranges:
        return [(high, DIMENSION), *[(low, ONE)] * (low.op == "var")]
    parts = list(claim.walk())
    counts = any(part.op == "vector_norm" and order_of(part) is not TWO for part in parts)
    is_plain = counts and all(part.sort is not MATRIX for part in parts)
    is_plain &= not any(p.op == "call" and head_of(p) in _FEATURES for p in parts)
    is_plain |= any(part.op in ("trace", "det") for part in parts)
    return [(var(d), DIMENSION) for d in letters if is_plain and var(d) in claim.free]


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


def in_range(claim: Term, known: Conventions) -> Iterator[Derived]:
    """An entry that the step names is there."""
    source = frozenset({known.sources[conventions.DIMENSION]})
    for place in dict.fromkeys(part.args[0] for part in claim.walk() if part.op == "unit"):
        if place.free and place.free <= claim.free:
            yield from (Derived(f, source) for f in (node("ge", place, 1), fact("integer", place)))
        if place.free <= claim.free and place is not ONE:
            yield Derived(node("le", place, DIMENSION), source)
