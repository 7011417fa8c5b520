r"""Sums and products with terms left out: a_1 + \dots + a_n."""

from collections.abc import Sequence
from fractions import Fraction

from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.terms import ONE, Term, add_all, literal, node, num, var
from symbounds.syntax.latex.read.nodes import Unread

DOTS = var("#dots")  # stands for the dots among the other terms
LEFT_OUT = "dots leave terms out; write a sum or a product with its limits"
Linear = dict[Term, Fraction]  # coefficients, with the constant under ONE


def filled(op: str, terms: Sequence[Term]) -> list[Term]:
    """The terms, with a ``sum`` or ``product`` in place of each run that has dots in it."""
    parts = list(terms)
    while gaps := [k for k, part in enumerate(parts) if part in (DOTS, -DOTS)]:
        k = gaps[0]
        if not 0 < k < len(parts) - 1 or (parts[k].op == "neg") != (parts[k + 1].op == "neg"):
            raise Unread(LEFT_OUT)
        index = fresh("i", parts)
        body, first, last = _pattern(parts[k - 1], parts[k + 1], index)
        before = [_position(part, body, index) for part in reversed(parts[: k - 1])]
        after = [_position(part, body, index) for part in parts[k + 2 :]]
        step = _step(first, last, before, after)
        ahead, behind = _run(first, -step, before), _run(last, step, after)
        ends = _term(_shifted(first, -step * ahead)), _term(_shifted(last, step * behind))
        neighbours = [*parts[: k - 1 - ahead][-1:], *parts[k + 2 + behind :][:1]]
        if not (ahead or behind) and any(_is_alike(part, body, index) for part in neighbours):
            raise Unread(LEFT_OUT)  # it goes in other steps, or its signs alternate
        parts[k - 1 - ahead : k + 2 + behind] = [node(op, body, index, *ends[::step])]
    return parts


def without_end(terms: Sequence[Term]) -> list[Term] | None:
    """The terms before a last + ..., as a series if three of them show its pattern."""
    index = fresh("i", terms)
    try:
        body, first, last = _pattern(terms[-2], terms[-1], index) if terms[2:] else (index, {}, {})
    except Unread:
        return None
    ahead = _run(first, -1, [_position(part, body, index) for part in reversed(terms[:-2])])
    if not ahead or last != _shifted(first, 1):
        return None
    return [*terms[: -2 - ahead], node("series", body, index, _term(_shifted(first, -ahead)))]


def listed(first: Term, last: Term) -> Term:
    r"""X_1, \dots, X_n as one sequence."""
    index = fresh("i", [first, last])
    body, low, high = _pattern(first, last, index)
    return node(
        "seq", body, index, *(_term(end) for end in (low, high)[:: _step(low, high, [], [])])
    )


def _linear(term: Term) -> Linear | None:
    if (value := literal(term)) is not None:
        return _plus({}, {ONE: value}, 1) if value.denominator == 1 else None
    if term.op == "var":
        return {term: Fraction(1)}
    parts = [_linear(part) for part in term.args] if term.op in ("add", "neg") else [None]
    total: Linear = {}
    for part in parts:
        if part is None:
            return None
        total = _plus(total, part, -1 if term.op == "neg" else 1)
    return total


def _plus(first: Linear, second: Linear, sign: int) -> Linear:
    sums = {key: first.get(key, 0) + sign * second.get(key, Fraction(0)) for key in first | second}
    return {key: value for key, value in sums.items() if value}


def _shifted(form: Linear, by: int) -> Linear:
    return _plus(form, {ONE: Fraction(by)}, 1)


def _term(form: Linear) -> Term:
    parts = []
    for key, value in sorted(form.items(), key=lambda item: (item[0] is ONE, item[1] < 0)):
        size = num(abs(value)) if key is ONE else key if abs(value) == 1 else abs(value) * key
        parts.append(size if value > 0 else -size)
    return add_all(parts)


def _pattern(first: Term, last: Term, index: Term) -> tuple[Term, Linear, Linear]:
    """A body of which both terms are instances, and the values of its index that give them."""
    ends: list[Linear] = []

    def common(a: Term, b: Term, is_position: bool) -> Term:
        if a is b:
            return a
        low, high = _linear(a), _linear(b)
        if low is not None and high is not None:
            if not (is_position or a.names & b.names or not (a.names and b.names)):
                raise Unread(LEFT_OUT)
            ends.extend(() if ends else (low, high))
            for sign in (1, -1):
                if (shift := _plus(low, ends[0], -sign)) == _plus(high, ends[1], -sign):
                    return _term(_plus({index: Fraction(sign)}, shift, 1))
            raise Unread(LEFT_OUT)
        if "pow" in (a.op, b.op) and a.op != b.op:
            a, b = (part if part.op == "pow" else part**1 for part in (a, b))
        is_named = a.op in ("index", "call") and not a.args[0].args
        if (a.op, a.value, len(a.args)) != (b.op, b.value, len(b.args)) or a.bound or (
            is_named and a.args[0] is not b.args[0]
        ):  # fmt: skip
            raise Unread(LEFT_OUT)
        return a.with_args(
            common(x, y, a.op == "index") for x, y in zip(a.args, b.args, strict=True)
        )

    body = common(first, last, False)
    if not ends:
        raise Unread(LEFT_OUT)
    return body, ends[0], ends[1]


def _position(term: Term, body: Term, index: Term) -> Linear | None:
    """The value of the index at which the body is this term, if there is one."""
    probe = var("#probe")
    try:
        found, value, own = _pattern(term, substitute(body, {index: probe}), index)
    except Unread:
        return None
    if own.get(probe) != 1 or probe in found.free:
        return None
    return _plus(value, _plus(own, {probe: Fraction(1)}, -1), -1)


def _is_alike(term: Term, body: Term, index: Term) -> bool:
    term, body = (part.args[0] if part.op == "neg" else part for part in (term, body))
    return _position(term, body, index) is not None


def _step(
    first: Linear, last: Linear, before: list[Linear | None], after: list[Linear | None]
) -> int:
    """1 if the index counts up, and -1 if it counts down."""
    for step in (1, -1):
        if _run(first, -step, before) or _run(last, step, after):
            return step
    span = _plus(last, first, -1)
    signs = {value > 0 for key, value in span.items() if key is not ONE or len(span) == 1}
    if len(signs) != 1:
        if (
            first.keys() - {ONE}
            and last.keys() - {ONE}
            and first.keys().isdisjoint(last.keys() - {ONE})
        ):
            return 1  # as from m to n
        raise Unread(LEFT_OUT)
    return 1 if signs.pop() else -1


def _run(start: Linear, step: int, positions: list[Linear | None]) -> int:
    """How many of the positions go on from the start in such steps."""
    misses = (k for k, found in enumerate(positions) if found != _shifted(start, step * (k + 1)))
    return next(misses, len(positions))
