"""The divergence between two laws that a step names, as in KL(N(a, s^2) || N(b, s^2))."""

import re
from collections.abc import Iterator
from contextlib import suppress

from symbounds.drafts.context.facts import typed
from symbounds.drafts.customs.custom import Custom, Reading
from symbounds.drafts.customs.divergences import is_kl
from symbounds.errors import InputError
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import ONE, Term, literal, node
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.grammar import Reader
from symbounds.syntax.latex.read.nodes import by_commas

_NORMAL = re.compile(r'"\\math\w+\{N(?:ormal)?\}(\(.*\))"')
_BERNOULLI = re.compile(r"Ber(n|noulli)?")


def customs(reading: Reading) -> Iterator[Custom]:
    for call in () if reading.setting.binary_logs else reading.calls(2):
        head, first, second = call.args
        if not is_kl(reading, head) or reading.is_summed_over(call):
            continue
        if (p := _bias(first)) and (q := _bias(second)):
            term = node("eq", call, node("kl", p, q))
            yield Custom("the divergence is that of Bernoulli laws", term, True)
        elif (own := _normal(first, reading)) and (other := _normal(second, reading)):
            term = node("eq", call, _between_normals(*own, *other))
            yield Custom("the divergence is that of normal laws on the line", term, True)


def _bias(law: Term) -> Term | None:
    is_named = law.op == "call" and _BERNOULLI.fullmatch(str(law.args[0].value))
    return law.args[1] if is_named and len(law.args) == 2 else None


def _normal(law: Term, reading: Reading) -> tuple[Term, Term] | None:
    """Its mean and variance. A second parameter that is no square may be a standard deviation."""
    found = _NORMAL.fullmatch(str(law.value)) if law.op == "var" else None
    with suppress(InputError, ValueError):
        [bracket] = typed(found[1], reading.nodes[0].token) if found else ()
        [mean], [variance] = (
            readings(Reader.expression, nodes, reading.setting, reading.findings)[0]
            for nodes in by_commas(bracket.inside)
        )
        is_square = variance is ONE or (variance.op == "pow" and literal(variance.args[1]) == 2)
        if is_square and mean.sort not in LINEAR and variance.is_real:
            return mean, variance
    return None


def _between_normals(mean: Term, variance: Term, other: Term, spread: Term) -> Term:
    shift = (mean - other) ** 2 / (2 * spread)
    ratio = variance / spread
    return shift if variance is spread else shift + (ratio - 1 - node("log", ratio)) / 2
