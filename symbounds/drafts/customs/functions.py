"""Functions of one number that are known by their names."""

import re
from collections.abc import Iterator

from symbounds.drafts.customs.custom import Custom, Reading
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import node, var
from symbounds.syntax.text.reader import parse

_FORMULAS = {
    "relu": "max(x, 0)",
    "sigmoid": "1/(1 + exp(-x))",
    "softplus": "log(1 + exp(x))",
    "logit": "log(x/(1 - x))",
    **dict.fromkeys(("sgn", "sign"), "If(x > 0, 1, If(x < 0, -1, 0))"),
    **dict.fromkeys(("arcsinh", "arsinh", "asinh"), "log(x + sqrt(x**2 + 1))"),
    **dict.fromkeys(("arccosh", "arcosh", "acosh"), "log(x + sqrt(x**2 - 1))"),
    **dict.fromkeys(("arctanh", "artanh", "atanh"), "log((1 + x)/(1 - x))/2"),
    r'"\lfloor\cdot\rceil"': "floor(x + 1/2)",
}


def customs(reading: Reading) -> Iterator[Custom]:
    for head in dict.fromkeys(call.args[0] for call in reading.calls(1)):
        formula = _FORMULAS.get(re.sub("(sf|tt)$", "", str(head.value).lower()))
        is_of_numbers = all(
            c.args[1].sort not in LINEAR for c in reading.calls(1) if head in c.args
        )
        if formula and is_of_numbers and not (head.declared or reading.defining(head)):
            term = node("eq", node("call", head, var("x")), parse(formula))
            yield Custom(f"{head}(x) = {formula}", term, True, frozenset("x"))
