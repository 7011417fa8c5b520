"""What the printer asks about the shape of a term."""

from enum import IntEnum
from fractions import Fraction

from symbounds.kernel.terms import Term, mul_all, num

OPERATORS = {
    "sum": r"\sum",
    "series": r"\sum",
    "limit": r"\lim",
    "product": r"\prod",
    "sup": r"\sup",
    "inf": r"\inf",
    "argmax": r"\operatorname*{arg\,max}",
}


class Style(IntEnum):
    """From roomy to cramped."""

    DISPLAY = 0
    ARGUMENT = 1  # displayed, but a simple quotient takes a slash, as in log(1/delta)
    TEXT = 2  # in a fraction or a sentence
    SCRIPT = 3


def is_name(term: Term) -> bool:
    return term.op in ("var", "random")


def unfolded(term: Term) -> Term:
    """A number such as -1/2 or 3e-5, as the arithmetic that it is printed with."""
    if term.op != "num":
        return term
    digits, _, exponent = term.spelling.lower().partition("e")
    if exponent:
        power = num(10) ** int(exponent)
        return power if digits == "1" else Term("num", (), Fraction(digits), digits) * power
    if term.spelling:
        return term
    if term.value < 0:
        return -num(-term.value)
    return (
        term if term.value.denominator == 1 else num(term.value.numerator) / term.value.denominator
    )


def split_sign(term: Term) -> tuple[bool, Term]:
    """Whether the term starts with a minus, and the rest: (-a)*b/c gives a*b/c."""
    term = unfolded(term)
    if term.op == "neg":
        return True, term.args[0]
    if term.op in ("mul", "div"):
        negative, first = split_sign(term.args[0])
        if negative:
            return True, term.with_args([first, *term.args[1:]])
    return False, term


def factors(term: Term) -> list[Term]:
    term = unfolded(term)
    if term.op != "mul":
        return [term]
    parts: list[Term] = []
    for factor in term.args:
        parts += [unfolded(factor)] if split_sign(factor)[0] else factors(factor)
    return parts


def is_short(term: Term) -> bool:
    """A product of a few symbols and their powers."""
    parts = factors(term)
    bases = [unfolded(part.args[0]) if part.op in ("pow", "sqrt") else part for part in parts]
    simple = all(not base.args or base.op == "index" for base in bases)
    return simple and mul_all(parts).size <= 10


def takes_slash(top: Term, bottom: Term, style: Style) -> bool:
    if style == Style.SCRIPT:
        return not any(part.op in ("div", *OPERATORS) for part in [*factors(top), *factors(bottom)])
    return style > Style.DISPLAY and is_short(top) and is_short(bottom) and bottom.op != "mul"


def ends_in_operator(term: Term) -> Term | None:
    """The sum or supremum whose scope is still open at the right end of the term, if any."""
    last = factors(term)[-1]
    if last.op == "div" and is_short(last.args[1]):
        last = factors(last.args[0])[-1]
    return last if last.op in OPERATORS else None
