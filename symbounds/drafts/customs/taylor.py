"""Taylor's theorem, where a step has f at one point, a derivative at another, and a remainder."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from symbounds.drafts.customs.custom import Custom, Reading
from symbounds.drafts.judging.constants import constants_in, magnitude
from symbounds.errors import InputError
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import Term, add_all, mul_all, node, var

_MOST = 6  # values of functions that are looked at
_KINK = re.compile(
    r"\||\\(max|min|sup|inf|sqrt|begin|lfloor|lceil|wedge|vee)|[_^]\+|\^\{([^}]*[/.]|\\frac)"
    r"|sgn|sign|relu|mathbb\{[1I]\}",
    re.I,
)
_ROUGH = re.compile(r"hinge|relu|absolute|piecewise|non-?(smooth|diff)|not (\w+ )?(twice|smooth)")
_FAR = re.compile(r"\\(to|rightarrow) ?\+?\\infty")
_STEPS = ("alpha", "gamma", "delta", "epsilon", "varepsilon", "eta", "h", "t")


def customs(reading: Reading) -> Iterator[Custom]:
    remainders = constants_in(reading.whole)
    if len(remainders) != 1:
        return
    values = [p for p in reading.parts if p.op in ("call", "grad") and len(p.args) == 2]
    values = [v for v in values if v.args[0].op == "var" and not reading.is_summed_over(v)]
    kind = "o" if remainders[0].value.startswith('"o ') else "O"
    for k, (value, other) in enumerate(permutations(values[:_MOST], 2)):
        is_alike = (value.args[1].sort is VECTOR) == (other.args[1].sort is VECTOR)
        if is_alike and value.op == other.op and value.args[0] is other.args[0]:
            with suppress(InputError):  # the draft's own numbers have no 0 in front
                yield from _expansion(reading, value, other.args[1], f'"{kind} no. 0{k}"')


def _expansion(reading: Reading, value: Term, centre: Term, constant: str) -> Iterator[Custom]:
    function, point = value.args
    step, slope = _difference(point, centre), node("grad", function, centre)
    curve = _second_derivative(reading, function, centre)
    if value.op == "grad":
        terms = [slope, _times(curve, step)] if curve else []
    elif slope in reading.parts:
        terms = [node("call", function, centre), _times(slope, step)]
        terms += [_times(step, _times(curve, step)) / 2] if curve else []
    else:
        terms = []
    sizes = (part for part in reading.parts if part.op == "abs")  # among them is that of the O(.)
    is_rough = any(_KINK.search(fact.text) for fact in reading.defining(function))
    is_rough |= bool(_ROUGH.search(reading.said_of(function)))
    if not terms or is_rough or all(s.free.isdisjoint(step.free) for s in sizes):
        return
    size, order = _size(reading, step), len(terms) - constant.startswith('"o')
    topics = {"once differentiable", "twice differentiable"}.intersection(reading.setting.special)
    if topics == {"once differentiable"} and order > 1 and not reading.defining(function):
        return
    if size.args[0].op == "var" and _FAR.search(reading.said_of(size)):
        return
    rest = size**order * var(constant, VECTOR if value.sort is VECTOR else None)
    text = f"Taylor's theorem holds for {function} near {centre}"
    yield Custom(text, node("eq", value, add_all([*terms, rest])))
    yield Custom(text, node("le", size, 1))


def _difference(point: Term, centre: Term) -> Term:
    if point.op == "add" and point.args[0] is centre:
        return add_all(point.args[1:])
    return point - centre


def _times(first: Term, second: Term) -> Term:
    if second.sort is not VECTOR:
        return first * second
    return node("dot" if first.sort is VECTOR else "matmul", first, second)


def _second_derivative(reading: Reading, function: Term, centre: Term) -> Term | None:
    for call in (call for call in reading.calls(1) if call.args[1] is centre):
        name = str(call.args[0].value)
        spelling = reading.findings.spellings.get(function.value)
        if name in (f"{function}primeprime", rf'"\nabla^2{spelling}"', rf'"\nabla^2 {spelling}"'):
            return call
    return None


def _size(reading: Reading, step: Term) -> Term:
    """Along a fixed direction, as in f(x + t v) = ... + O(t^2), only the length t counts."""
    product = step.args[0] if step.op == "neg" else step
    lengths = [a for a in product.args if product.op == "mul" and a.value in _STEPS]
    sizes = [p.args[0] for p in reading.parts if p.op == "abs"]
    length = mul_all([a for a in lengths if a.sort is not VECTOR])
    is_alone = length.free and any(size.free == length.free for size in sizes)
    return magnitude(length if is_alone else step)
