"""Clear away what mechanical steps leave behind, such as x**1, 1*x and -(-x). For display only."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from symbounds.kernel.binding import body_at, fresh
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, literal, mul_all, node, num


def tidy(term: Term) -> Term:
    """A term with the same value wherever the given one is defined."""
    return signs_inside(_cleared(term))


def signs_inside(term: Term, is_subtracted: bool = False) -> Term:
    """-2*x for -(2*x), except where the sign is the minus of a difference."""
    if term.op == "neg" and term.args[0].op in ("mul", "div") and not is_subtracted:
        first, *rest = term.args[0].args
        return signs_inside(term.args[0].with_args([-first, *rest]))
    is_sum = term.op == "add"
    return term.with_args([signs_inside(a, is_sum and k > 0) for k, a in enumerate(term.args)])


@lru_cache(maxsize=10_000)
def _cleared(term: Term) -> Term:
    if len(term.bound) == 1 and term.args[1].value.startswith("_"):
        name = fresh("i", [term.args[0]])
        term = term.with_args([body_at(term, name), name, *term.args[2:]])
    term = term.with_args(map(_cleared, term.args))
    args = term.args
    match term.op:
        case "add" | "neg":
            return _sum(term)
        case "mul" | "div":
            return _product(term)
        case "pow" if args[1] is ONE or (args[0] is ZERO and (literal(args[1]) or 0) > 0):
            return args[0]
        case "exp" if args[0].op == "log" and len(args[0].args) == 1:
            return args[0].args[0]
        case "log" if len(args) == 1 and args[0].op == "exp":
            return args[0].args[0]
        case "exp" if args[0] is ZERO:
            return ONE
        case "log" if args == (ONE,):
            return ZERO
        case "index" if args[0].op == "lambda" and len(args[0].bound) == 1:
            return _cleared(body_at(*args))
        case "if" if args[1:] == (ONE, ZERO):
            return node("indicator", args[0])
        case "expect" if args[0].op == "indicator":
            return node("prob", args[0].args[0], *args[1:])
    return term


def _signed(term: Term, sign: int) -> Term:
    return term if sign > 0 else -term


def signed_summands(term: Term, sign: int) -> list[tuple[Term, int]]:
    if term.op == "neg":
        return signed_summands(term.args[0], -sign)
    if term.op == "add":
        return [pair for part in term.args for pair in signed_summands(part, sign)]
    return [(term, sign)]


def _sum(term: Term) -> Term:
    """Equal summands and whole numbers gathered, with a positive summand in front."""
    counts: Counter[Term] = Counter()
    for part, sign in signed_summands(term, 1):
        is_whole = part.op == "num" and part.value.denominator == 1 and not part.spelling
        counts[ONE if is_whole else part] += sign * (int(part.value) if is_whole else 1)
    parts = [_product(num(count) * part) for part, count in counts.items() if count]
    first = next((k for k, part in enumerate(parts) if part.op != "neg"), 0)
    return add_all([*parts[first : first + 1], *parts[:first], *parts[first + 1 :]])


def _product(term: Term) -> Term:
    """One fraction, with its whole numbers and its sign in front and common factors cancelled."""
    number = Fraction(1)
    above: list[Term] = []
    below: list[Term] = []
    pending = [(term, True)]
    while pending:
        part, on_top = pending.pop()
        if part.op in ("mul", "div"):
            sides = [on_top, on_top == (part.op == "mul"), *[on_top] * (len(part.args) - 2)]
            pending += reversed(list(zip(part.args, sides, strict=True)))
        elif part.op == "neg":
            number = -number
            pending.append((part.args[0], on_top))
        elif part is ZERO:
            return ZERO if on_top else term
        elif part.op == "num" and not part.spelling:
            number *= part.value if on_top else 1 / part.value
        else:
            here, opposite = (above, below) if on_top else (below, above)
            if part in opposite:
                opposite.remove(part)
            else:
                here.append(part)
    top, bottom = (
        mul_all([num(whole)] * (whole != 1) + factors)
        for whole, factors in ((abs(number.numerator), above), (number.denominator, below))
    )
    return _signed(top if bottom is ONE else top / bottom, 1 if number > 0 else -1)
