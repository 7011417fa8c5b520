"""Bregman divergences and convex conjugates, in a draft that speaks of them."""

import re
from collections.abc import Iterator

from symbounds.drafts.customs.custom import Custom, Reading
from symbounds.kernel.linear.shapes import inner
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import Term, fact, implies, node, var
from symbounds.syntax.latex.read.names import entry, flat_name

_BREGMAN = re.compile(r"(?:[BD](?:cal)?|Delta)_([A-Za-z]+)")


def customs(reading: Reading) -> Iterator[Custom]:
    if "Bregman" in reading.setting.special:
        yield from _divergences(reading)
    if "conjugate" in reading.setting.special:
        yield from _conjugates(reading)


def _divergences(reading: Reading) -> Iterator[Custom]:
    for call in (*reading.calls(2), *_in_update_rules(reading)):
        head, first, second = call.args
        found = _BREGMAN.fullmatch(flat_name(head))
        letter = flat_name(head).partition("_")[0]
        is_defined = any(letter + "_" in said.subjects for said in reading.facts if said.defines)
        is_vector = first.sort is VECTOR
        if not found or is_defined or is_vector != (second.sort is VECTOR) or first.sort is MATRIX:
            continue
        if found[1] in ("t", "k", "s", "i", "KL", "TV") or call.sort in (VECTOR, MATRIX):
            continue
        f, x, y = var(found[1]), *(var(name, VECTOR if is_vector else None) for name in "xy")
        value = node("call", f, x) - node("call", f, y) - inner(node("grad", f, y), x - y)
        term = node("eq", node("call", head, x, y), value)
        yield Custom(
            f"{flat_name(head)} is the Bregman divergence of {f}", term, True, frozenset("xy")
        )


def _in_update_rules(reading: Reading) -> Iterator[Term]:
    """A step with the gradients of psi may rest on an argmin that has its divergence."""
    slopes = {p.args[0]: p for p in reading.parts if p.op == "grad" and p.sort is VECTOR}
    rules = " ".join(said.text for said in reading.facts if said.defines and "arg" in said.text)
    for f, slope in slopes.items():
        for letter in re.findall(rf"([BD])_\{{?\\?{re.escape(str(f.value))}\}}?\(", rules)[:1]:
            yield node("call", var(f"{letter}_{f.value}"), slope.args[1], slope.args[1])


def _conjugates(reading: Reading) -> Iterator[Custom]:
    calls = [call for call in reading.calls(1) if call.sort not in (VECTOR, MATRIX)]
    for dual in (call for call in calls if _primal(call.args[0])):
        for primal in (call for call in calls if call.args[0] is _primal(dual.args[0])):
            (f, x), slope = primal.args, dual.args[1]
            if (x.sort is VECTOR) != (slope.sort is VECTOR) or MATRIX in (x.sort, slope.sort):
                continue
            if reading.is_summed_over(primal) or reading.is_summed_over(dual):
                continue
            text = f"{flat_name(dual.args[0])} is the convex conjugate of {flat_name(f)}"
            yield Custom(text, node("le", inner(slope, x), primal + dual))
            if slope is node("grad", f, x):
                tight = node("eq", inner(slope, x), primal + dual)
                yield Custom(text, implies(fact("convex", f), tight))


def _primal(function: Term) -> Term | None:
    head, positions = entry(function)
    name = str(head.value).removesuffix("star")
    if head.op != "var" or name == head.value:
        return None
    primal = var(name)
    for position in positions:
        primal = primal[position]
    return primal
