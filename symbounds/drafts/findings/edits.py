"""The small edits that mend real errors: a sign, a factor 2, a square, an index off by one."""

from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from itertools import chain, islice
from typing import NamedTuple

from symbounds.errors import IllSorted
from symbounds.kernel.binding import canonical, substitute
from symbounds.kernel.sorts import REAL, fits
from symbounds.kernel.terms import (
    FUNCTIONS,
    MIRRORED,
    NEGATED,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    add_all,
    literal,
    mul_all,
    num,
)
from symbounds.syntax.inputs.counts import counting_names
from symbounds.syntax.spellings import Layout, laid_out

_WITHOUT_FENCES = laid_out(Layout.OPERATOR, Layout.ROOT, Layout.EXPONENTIAL)
_MAX_EDITS = 600
_OTHER_STRICTNESS = {"le": "lt", "lt": "le", "ge": "gt", "gt": "ge"}
_TWO = num(2)


class Kind(StrEnum):
    SIGN = "a sign"
    BRACKET = "a bracket"
    FACTOR = "a factor 2"
    SQUARE = "a square"
    RATIO = "an inverted ratio"
    OFF_BY_ONE = "off by one"
    CONSTANT = "a constant"
    LOST_FACTOR = "a factor"
    LETTER = "a wrong letter"
    INDEX = "an index"
    SUBSCRIPT = "a lost subscript"
    STRAY_SUM = "a stray sum"
    EVENT = "the event"
    DIRECTION = "the direction"
    STRICTNESS = "strictness"
    INEQUALITY = "an inequality written as an equation"


class Edit(NamedTuple):
    term: Term
    kind: Kind


def edits(claim: Term) -> list[Edit]:
    """Of a relation, each once. None makes its two sides the same."""
    signs = {"eq": ("le", "ge"), "lt": ("eq", "le"), "gt": ("eq", "ge")}.get(claim.op, ())
    kind = Kind.INEQUALITY if claim.op == "eq" else Kind.STRICTNESS
    found = {Term(sign, claim.args): kind for sign in signs if fits(claim.args[0].sort, REAL)}
    if claim.op in _OTHER_STRICTNESS:
        found[Term(MIRRORED[claim.op], claim.args)] = Kind.DIRECTION
    counts = _counts(claim)
    letters = [leaf for leaf in sorted(claim.free, key=str) if leaf.value in counts]
    for edited, kind in islice(chain(_inside(claim, letters), _strangers(claim)), _MAX_EDITS):
        if edited is not claim and not is_trivial(edited, claim):
            found.setdefault(edited, kind)
    return [Edit(*pair) for pair in found.items()]


def is_trivial(edited: Term, claim: Term) -> bool:
    """Whether the edit has made the two sides the same, or the operands of a maximum or x - y."""

    def repeats(whole: Term) -> int:
        choices = (part for part in whole.walk() if part is whole or part.op in ("max", "min"))
        return sum(len(part.args) - len(set(map(canonical, part.args))) for part in choices)

    def nothings(whole: Term) -> int:
        pairs = (part.args for part in whole.walk() if part.op == "add" and len(part.args) == 2)
        return sum(second.op == "neg" and second.args[0] is first for first, second in pairs)

    is_emptied = repeats(edited) > repeats(claim) or nothings(edited) > nothings(claim)
    return len(set(map(canonical, edited.args))) < 2 or is_emptied


def _strangers(claim: Term) -> Iterator[Edit]:
    """Of an equation, with a letter that only its right side has changed to one of the left."""
    left, right = claim.args
    strangers = right.free - left.free
    functions = {part.args[0] for part in claim.walk() if part.op in ("call", "grad")}
    alike = (leaf for leaf in left.free if (leaf in functions) == (strangers <= functions))
    for leaf in sorted(alike, key=str) if claim.op == "eq" and len(strangers) == 1 else ():
        with suppress(IllSorted):
            edited = substitute(right, dict.fromkeys(strangers, leaf))
            yield Edit(claim.with_args((left, edited)), Kind.LETTER)


def _counts(claim: Term) -> set[str]:
    """The names in subscripts, limits and exponents."""
    exponents = [part.args[1] for part in claim.walk() if part.op == "pow"]
    limits = [part.args[2] for part in claim.walk() if part.op == "series"]
    return {*counting_names(claim), *(p.value for p in (*exponents, *limits) if p.op == "var")}


def _inside(term: Term, letters: list[Term]) -> Iterator[Edit]:
    """With one operand edited, at any depth."""
    for k, part in enumerate(term.args):
        if 0 < k <= len(term.bound) or (k == 0 and term.op in ("index", "call", "grad")):
            found = _inside(part, letters) if k == 0 else iter(())
        elif (term.op, k) == ("vector_norm", 1):  # another order is another norm
            continue
        elif term.op == "index" or (k > 0 and term.bound) or (term.op, k) == ("pow", 1):
            found = _of_a_count(part, term, letters)
        else:
            found = _of_an_operand(part, term.op, [*letters, *term.bound])
        for edited, kind in found:
            with suppress(IllSorted):
                is_dropped = (term.op, k, edited) == ("pow", 1, ONE)
                yield Edit(term.args[0] if is_dropped else _in_place(term, k, edited), kind)


def _of_a_count(count: Term, parent: Term, letters: list[Term]) -> Iterator[Edit]:
    """A subscript, a limit or an exponent."""
    if not fits(count.sort, REAL):
        return
    is_power = parent.op == "pow"
    if is_power and count is _TWO:
        yield Edit(ONE, Kind.SQUARE)
    yield from (Edit(_plus(count, step), Kind.OFF_BY_ONE) for step in (1, -1))
    if count.op == "var":
        yield from (Edit(leaf, Kind.LETTER) for leaf in letters if leaf is not count)
    if is_power and count.free:
        yield from _of_an_operand(count, "exp", letters)
    elif is_power:
        yield Edit(_negated(count), Kind.SIGN)


def _of_an_operand(term: Term, parent: str, letters: list[Term]) -> Iterator[Edit]:
    if term.is_formula:
        if term.op in _OTHER_STRICTNESS:
            signs = (_OTHER_STRICTNESS[term.op], NEGATED[term.op], MIRRORED[term.op])
            yield from (Edit(Term(sign, term.args), Kind.EVENT) for sign in signs)
    elif term is not ZERO:
        with suppress(IllSorted):
            yield from _of_a_value(term, parent)
    yield from _inside(term, letters)


def _of_a_value(term: Term, parent: str) -> Iterator[Edit]:
    # Turning a whole side of an inequality negative would mend far too many.
    is_argument = parent in FUNCTIONS or parent in ("call", "expect", "dot")
    if parent in ("add", "eq") or is_argument or (parent in RELATIONS and term.op == "neg"):
        yield Edit(_negated(term), Kind.SIGN)
    if parent not in ("mul", "div", "neg", "pow"):
        yield from (Edit(edited, Kind.FACTOR) for edited in _scaled(term))
    if term.op == "sum" and term.args[1] not in term.args[0].free:
        yield Edit(term.args[0], Kind.STRAY_SUM)
    if term.op == "add":
        yield from (Edit(edited, Kind.FACTOR) for edited in _two_scaled(term))
    if fits(term.sort, REAL):
        if parent != "pow" and term.op not in ("pow", "neg", "mul", "exp") and term.free:
            yield Edit(term.args[0] if term.op == "sqrt" else term**2, Kind.SQUARE)
        if term.op == "div":
            top, bottom = term.args
            yield Edit(bottom if top is ONE else _inverted(top, bottom), Kind.RATIO)
    yield from (Edit(edited, Kind.BRACKET) for edited in _brackets(term))


def _inverted(top: Term, bottom: Term) -> Term:
    """The reciprocal, with any minus sign left on top."""
    return -bottom / top.args[0] if top.op == "neg" else bottom / top


def _plus(count: Term, step: int) -> Term:
    parts = count.args if count.op == "add" else (count,)
    rest = [part for part in parts if literal(part) is None]
    total = step + sum(literal(part) or 0 for part in parts)
    number = -num(-total) if total < 0 else num(total)
    return add_all([*rest, number] if total else rest)


def _two_scaled(total: Term) -> Iterator[Term]:
    """With a difference in it doubled or halved, as when a bracket was multiplied out wrongly."""
    args = total.args
    for k in range(len(args) - 1) if len(args) > 2 else ():
        if args[k].op != "neg" and args[k + 1].op == "neg":
            for pair in zip(_scaled(args[k]), _scaled(args[k + 1]), strict=True):
                yield add_all([*args[:k], *pair, *args[k + 2 :]])


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else -term


def _in_place(term: Term, k: int, part: Term) -> Term:
    return term.with_args((*term.args[:k], part, *term.args[k + 1 :]))


def _doubled(term: Term) -> Term:
    first, *rest = term.args if term.op == "mul" else (term,)
    return mul_all([num(first.value * 2), *rest] if first.op == "num" else [_TWO, first, *rest])


def _halved(term: Term) -> Term | None:
    """Half of a product that starts with an even number."""
    first, *rest = term.args if term.op == "mul" else (term,)
    if first.op != "num" or first.value % 2:
        return None
    return mul_all(rest if first.value == 2 else [num(first.value / 2), *rest])


def _scaled(term: Term) -> list[Term]:
    """Twice the term and half of it, as its author would write them."""
    if term.op == "neg":
        return [-part for part in _scaled(term.args[0])]
    if term.op == "mul" and term.args[0].op == "div":
        return [
            mul_all([a for a in (part, *term.args[1:]) if a is not ONE])
            for part in _scaled(term.args[0])
        ]
    top, bottom = term.args if term.op == "div" else (term, ONE)
    half_top, half_bottom = _halved(top), _halved(bottom)
    twice = (_doubled(top), bottom) if half_bottom is None else (top, half_bottom)
    half = (top, _doubled(bottom)) if half_top is None else (half_top, bottom)
    return [above if below is ONE else above / below for above, below in (twice, half)]


def _brackets(term: Term) -> Iterator[Term]:
    args = term.args
    if term.op == "add":
        for k, part in enumerate(args[:-1]):
            sign, body = (-1, part.args[0]) if part.op == "neg" else (1, part)
            for end in range(k + 2, len(args) + 1):
                rest = args[k + 1 : end]
                wider = [add_all([body, *rest])] if sign < 0 else []
                if body.op == "mul":
                    wider += [
                        mul_all([*body.args[:cut], add_all([mul_all(body.args[cut:]), *rest])])
                        for cut in range(1, len(body.args))
                    ]
                elif body.op in _WITHOUT_FENCES:
                    wider.append(_in_place(body, 0, add_all([body.args[0], *rest])))
                elif body.op == "div":
                    wider.append(body.args[0] / add_all([body.args[1], *rest]))
                for whole in wider:
                    yield add_all([*args[:k], whole if sign > 0 else -whole, *args[end:]])
        if args[-1].op == "div":
            yield add_all([*args[:-1], args[-1].args[0]]) / args[-1].args[1]
    elif term.op == "mul" and args[-1].op == "add":
        yield add_all([mul_all([*args[:-1], args[-1].args[0]]), *args[-1].args[1:]])
    elif term.op == "mul" and args[-1].op == "pow":
        yield mul_all([*args[:-1], args[-1].args[0]]) ** args[-1].args[1]
