"""What is true of a step's opaque norms and suprema, by their kind."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice, permutations

from symbounds.drafts.instances import head_of, match, sites
from symbounds.errors import InputError
from symbounds.kernel.binding import replace as with_parts
from symbounds.kernel.binding import substitute
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import Term, mul_all, node, var

_NORM = re.compile(
    r'"(norm|matrix norm\w*|\\\|\\cdot\\\|_(\*|[pqA-Z]|\{\\mathcal\{[A-Z]\}\})'
    r'(\^\*)?)"'
)
_ANY, _DUAL = '"norm"', r'"\|\cdot\|_*"'
_MOST = 8


def _is_norm(term: Term) -> bool:
    inner = term.args[0] if term.op == "abs" else term
    return inner is not term and inner.op == "call" and bool(_NORM.fullmatch(head_of(inner)))


def _operand(norm: Term) -> Term:
    return norm.args[0].args[-1]


def _of(norm: Term, operand: Term) -> Term:
    return node("abs", norm.args[0].with_args([*norm.args[0].args[:-1], operand]))


def of_norms(claim: Term) -> list[Term]:
    """The axioms of a norm, and the bounds that a dual norm gives."""
    parts = list(dict.fromkeys(part for part, binders in sites(claim) if not binders))
    norms = list(filter(_is_norm, parts))[:_MOST]
    with suppress(InputError):
        return list(dict.fromkeys([*_axioms(norms), *_bounds(norms, parts)]))[:_MOST]
    return []


def _axioms(norms: list[Term]) -> Iterator[Term]:
    for norm in norms:
        inside = _operand(norm)
        arrays = [part for part in inside.args if part.sort in (VECTOR, MATRIX)]
        if inside.op == "mul" and len(arrays) == 1:
            scale = mul_all(part for part in inside.args if part is not arrays[0])
            yield node("eq", norm, node("abs", scale) * _of(norm, arrays[0]))
        elif inside.op == "neg":
            yield node("eq", norm, _of(norm, inside.args[0]))
    alike = [(a, b) for a, b in permutations(norms, 2) if _of(a, _operand(a)) is _of_as(b, a)]
    for first, second in alike:
        if _signed(_operand(first)) == _signed(-_operand(second)) and str(first) < str(second):
            yield node("eq", first, second)
    for whole, first, second in islice(permutations(norms, 3), 200):
        if (whole, first) in alike and (whole, second) in alike and str(first) < str(second):
            a, b = _operand(first), _operand(second)
            if _signed(_operand(whole)) in map(_signed, (a + b, a - b, b - a, -a - b)):
                yield node("le", whole, first + second)


def _of_as(norm: Term, other: Term) -> Term | None:
    """The one's norm of the other's operand."""
    return _of(norm, _operand(other)) if _operand(norm).sort is _operand(other).sort else None


def _signed(term: Term) -> dict[Term, int]:
    """How often each term of a sum is added."""
    if term.op == "neg":
        return {part: -count for part, count in _signed(term.args[0]).items()}
    if term.op != "add":
        return {term: 1}
    counts: dict[Term, int] = {}
    for part, count in (item for operand in term.args for item in _signed(operand).items()):
        counts[part] = counts.get(part, 0) + count
    return {part: count for part, count in counts.items() if count}


def _bounds(norms: list[Term], parts: list[Term]) -> Iterator[Term]:
    def named(names: Collection[str], operand: Term) -> Term | None:
        signs = _signed(operand), _signed(-operand)
        own = (n for n in norms if head_of(n.args[0]) in names and _signed(_operand(n)) in signs)
        return next(own, None)

    for part in parts:
        if part.op == "dot":
            for first, second in permutations(part.args):
                if (dual := named([_DUAL], first)) and (norm := named([_ANY], second)):
                    yield node("le", node("abs", part), dual * norm)
                for name in dict.fromkeys(head_of(norm.args[0]) for norm in norms):
                    dual, norm = named([name[:-1] + '^*"'], first), named([name], second)
                    yield from [node("le", node("abs", part), dual * norm)] if dual and norm else []


def of_extremes(claim: Term, members: Collection[tuple[str, str]]) -> dict[Term, str]:
    """An infimum is at most the value at a member of its set; with what that takes for granted."""
    parts = list(dict.fromkeys(part for part, binders in sites(claim) if not binders))
    found = {}
    for extreme in (part for part in parts if part.op in ("sup", "inf") and part.args[3:]):
        body, counter = extreme.args[:2]
        uses = {p for p in body.walk() if p.op == "index" and p.args[1] is counter}
        if len(uses) != 1 or not head_of(member := uses.pop()).startswith('"'):
            continue
        if any(p.op == "index" and p.args[0] is member for p in body.walk()):
            continue
        name, slot = head_of(member).strip('"'), _slot(member)
        pattern = with_parts(body, {member: slot})
        triggers = [p for p, inner in sites(pattern) if p.op == "call" and slot in p.free]
        matches = (match(t, p, [slot.value], {}) for t in triggers[:2] for p, _ in sites(claim))
        points = dict.fromkeys(values[slot] for values in matches if values)
        for point in points if counter not in pattern.free else ():
            letter = str(counter.value).removesuffix("_index")
            is_anywhere = name.startswith(r"\mathbb{R}") and "+" not in name and "_" not in name
            is_anywhere |= name.startswith("range of") and head_of(point).startswith(letter)
            is_member = any(head_of(point).startswith(m) and s == name for m, s in members)
            if (is_anywhere or is_member) and point.free <= claim.free and point.op != "call":
                order = "le" if extreme.op == "inf" else "ge"
                with suppress(InputError):
                    bound = node(order, extreme, substitute(pattern, {slot: point}))
                    found[bound] = f"{point} to be in {name.replace('range of', 'the range of')}"
    return found


def _slot(member: Term) -> Term:
    return var('"member"', member.sort if member.sort in (VECTOR, MATRIX) else None)
