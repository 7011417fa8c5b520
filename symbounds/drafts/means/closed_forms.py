"""Suprema over infinite sets that have a value in closed form.

No finite set of members shows that value. So a step is also read with it: for an inner product over
a ball, for a quadratic, and for a/x + bx over x > 0.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symbounds.drafts.context.question import Question
from symbounds.drafts.english.described import may_depend
from symbounds.drafts.judging.derivatives import gradient
from symbounds.kernel.binding import replace, substitute
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import ONE, OO, ZERO, Term, add_all, all_of, mul_all, node, var
from symbounds.syntax.latex.read.vertices import coefficients

_DUALS: dict[tuple[Term, ...], tuple[Term, ...]] = {(): (), (ONE,): (OO,), (OO,): (ONE,)}
_OF_A_VECTOR = re.compile(r"\\\|(\\\w+\{)?(?!\\math|\\le)[a-z\\]")  # a capital may be a matrix
_COUNT = "(?![dijklmnKMNT]\\b)"
_SIGNED = r"(?!(p|eta|delta|sigma)\b)"  # hardly anyone lets these be negative
_SPACE = re.compile(rf'"(range of {_COUNT}{_SIGNED}\w+|\\mathbb\{{R\}}(\^\w)?)"')
_HALF_LINE = re.compile(rf'"{_COUNT}\\?[a-z]+ ?(>|\\geq?)0"')


class _Ball(NamedTuple):
    members: Term
    radius: Term
    dual: tuple[Term, ...]  # the order of the dual norm; none for Euclid's


def _balls_in(notes: Iterable[Term]) -> Iterator[_Ball]:
    """The sets whose whole condition is that a norm is at most, or equal to, some radius."""
    for note in notes:
        if note.op != "forall" or note.args[0].op not in ("le", "eq"):
            continue
        size, radius = note.args[0].args
        if size.op != "vector_norm" or size.args[1:] not in _DUALS or note.args[1] in radius.free:
            continue
        member = size.args[0]
        if member.op == "index" and _OF_A_VECTOR.search(str(member.args[0].value)):
            yield _Ball(member.args[0], radius, _DUALS[size.args[1:]])


def in_closed_form(term: Term, question: Question, is_bound: bool = False) -> Term:
    if term.is_real or not any(part.op in ("sup", "inf") for part in term.walk()):
        return term
    inner = is_bound or bool(term.bound)
    term = term.with_args([in_closed_form(part, question, inner) for part in term.args])
    if term.op not in ("sup", "inf") or not term.args[3:]:
        return term
    body, counter = term.args[:2]
    members = {part for part in body.walk() if part.op == "index" and part.args[1] is counter}
    if len(members) != 1 or (member := members.pop()).sort is MATRIX:
        return term
    point = var('"member"', VECTOR if member.sort is VECTOR else None)
    if member.sort.kind == "sequence" or counter in (body := replace(body, {member: point})).free:
        return term
    sign = ONE if term.op == "inf" else -ONE
    if any(str(counter.value) == f"{letter}_index" for letter, _ in question.members):
        return term  # the text keeps the letter in a set of its own
    if may_depend(body.names, [str(counter.value).removesuffix("_index")], question.ties):
        return term
    balls = _balls_in(note for _, note in question.notes)
    if ball := next((ball for ball in balls if ball.members is member.args[0]), None):
        return _on_a_ball(body, point, ball, term.op == "sup") or term
    name = str(member.args[0].value)
    found = name not in narrowed(question) and _at_the_vertex(body, point, name, sign)
    if not found:
        return term
    value, condition = found
    if is_bound and condition.free:
        return term
    return node("if", condition, value, var(f'"{str(term).replace(chr(34), "")}"'))


def is_closed_form(term: Term) -> bool:
    """Whether it is such a value under its condition, and else the extremum itself."""
    return term.op == "if" and str(term.args[2].value).startswith(('"Sup(', '"Inf('))


def narrowed(question: Question) -> set[str]:
    r"""After "let p be in [0, 1]", the p of \min_p may be meant to stay there."""
    said = (p.term for p in question.premises if not (p.is_earlier or p.defines or p.is_implied))
    letters = {name for term in said for name in term.names}
    letters |= {name for _, names in question.doubted for name in names}
    counts = (p.term.args[0] for p in question.premises if p.term.value == "integer")
    lines = {f'"{count}{sign}0"' for count in counts for sign in (">", r"\ge", r"\geq")}
    return lines | {f'"range of {letter}"' for letter in letters}


def _on_a_ball(body: Term, point: Term, ball: _Ball, is_greatest: bool) -> Term | None:
    is_absolute = body.op == "abs" and is_greatest
    parts = body.args if body.op == "add" else (body.args[0] if is_absolute else body,)
    fixed = [part for part in parts if point not in part.free]
    if not (slope := _slope(add_all(part for part in parts if part not in fixed), point)):
        return None
    value = ball.radius * node("vector_norm", slope, *ball.dual)
    return add_all([*fixed, value if is_greatest else -value])


def _slope(term: Term, point: Term) -> Term | None:
    """The v for which the term is the inner product of the point and v."""
    varying = [part for part in term.args if point in part.free]
    others = [part for part in term.args if point not in part.free]
    if term.op == "dot" and varying == [point]:
        return others[0]
    slopes = [slope for part in varying if (slope := _slope(part, point))]
    if not slopes or len(slopes) < len(varying) or term.sort is VECTOR:
        return None
    if term.op == "mul" and len(slopes) == 1:
        return mul_all([*others, *slopes])
    if term.op == "add" and not others:
        return add_all(slopes)
    if term.op in ("neg", "div", "sum") and varying == [term.args[0]]:
        return term.with_args([*slopes, *term.args[1:]])
    return None


def _at_the_vertex(body: Term, point: Term, members: str, sign: Term) -> tuple[Term, Term] | None:
    """The least value, or for a negative sign the greatest; and where that is right."""
    is_half = bool(_HALF_LINE.fullmatch(members))
    if not (is_half or _SPACE.fullmatch(members)):
        return None
    if body.op == "exp":
        found = _at_the_vertex(body.args[0], point, members, sign)
        return found and (node("exp", found[0]), found[1])
    if point.sort is VECTOR:
        slope = None if is_half else gradient(body, point)
        rate, rest = (slope and _affine(slope, point)) or (None, None)
        if not (rate and rest):
            return None
        return substitute(body, {point: -(rest / rate)}), node("gt", sign * rate, 0)
    powers = coefficients(body, point) or {}
    constant, linear = powers.get(0, ZERO), powers.get(1, ZERO)
    if powers.keys() - {0} == {1, 2}:
        conditions = [node("gt", sign * powers[2], 0), *[node("le", sign * linear, 0)] * is_half]
        return constant - linear**2 / (4 * powers[2]), all_of(conditions)
    if powers.keys() - {0} == {-1, 1} and is_half:
        signs = all_of(node("ge", sign * powers[k], 0) for k in (-1, 1))
        return constant + sign * 2 * node("sqrt", powers[-1] * linear), signs
    return None


def _affine(vector: Term, point: Term) -> tuple[Term | None, Term | None] | None:
    """The number a and the vector b of a*point + b, each None if it is absent."""
    if point not in vector.free:
        return None, vector
    if vector is point:
        return ONE, None
    own = [part for part in vector.args if vector.op == "add" or point in part.free]
    parts = [found for part in own if part.sort is VECTOR and (found := _affine(part, point))]
    if len(parts) < len(own) or vector.op not in ("add", "neg", "mul", "div"):
        return None
    if vector.op == "add":
        rates, rests = (list(filter(None, column)) for column in zip(*parts, strict=True))
        return add_all(rates) if rates else None, add_all(rests) if rests else None
    rate, rest = (
        value and vector.with_args(value if part is own[0] else part for part in vector.args)
        for value in parts[0]
    )
    return rate, rest
