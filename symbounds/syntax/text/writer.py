"""Write a term as text that the reader takes back."""

from functools import lru_cache
from itertools import pairwise

from symbounds.kernel.analysis.meaning import SUBJECTS, total_of
from symbounds.kernel.terms import FALSE, RELATIONS, TRUE, Term
from symbounds.syntax.spellings import SPELLINGS

NAMES = {
    "sum": "Sum", "product": "Product", "sup": "Sup", "inf": "Inf", "argmax": "ArgMax",
    "norm": "Norm", "seq": "Seq", "forall": "ForAll", "exists": "Exists", "lambda": "Lambda",
    "let": "Let", "indicator": "Indicator", "if": "If", "implies": "implies",
    "integral": "Integral", "limit": "Limit", "derivative": "Derivative", "dot": "dot",
    "vector_norm": "norm", "trace": "trace", "transpose": "transpose", "grad": "grad",
    "outer": "outer", "unit": "unit", "hadamard": "hadamard", "det": "det", "inverse": "inverse",
    "sqrtm": "sqrtm", "opnorm": "opnorm", "eigmin": "eigmin", "eigmax": "eigmax",
}  # fmt: skip
AVERAGES = {"expect": "E", "prob": "P", "variance": "Var"}
_HEADS = NAMES | {op: op for op in SPELLINGS} | {"tuple": ""}
_HEADS |= {"almost_all": "AlmostAll", "eventually": "Eventually"}
_OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)


def is_chained(formula: Term) -> bool:
    """Whether a conjunction reads as one chained relation, like 0 < x < 1."""
    parts = formula.args
    return (
        formula.op == "and"
        and len(parts) > 1
        and all(part.op in RELATIONS for part in parts)
        and all(first.args[1] is second.args[0] for first, second in pairwise(parts))
    )


def write(term: Term, floor: int = _OR) -> str:
    text, level = _remembered(term) if term.size < 300 else _written(term)
    return f"({text})" if level < floor else text


def _integer(value: int) -> str:
    """Decimal digits, past Python's limit on int-to-text conversion too."""
    if value.bit_length() < 10_000:
        return str(value)
    half = value.bit_length() * 3 // 20
    high, low = divmod(value, 10**half)
    return _integer(high) + _integer(low).zfill(half)


def _number(term: Term) -> tuple[str, int]:
    value = term.value
    if term.spelling:
        return term.spelling, _ATOM
    top = "-" * (value < 0) + _integer(abs(value.numerator))
    if value.denominator != 1:
        return f"{top}/{_integer(value.denominator)}", _PRODUCT
    return top, _SIGN if value < 0 else _ATOM


def _written(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op == "num":
        return _number(term)
    if term in (TRUE, FALSE):
        return "0 == 0" if term is TRUE else "0 == 1", _RELATION
    if op == "result":
        return f"valid({write(term.value.claim)})", _ATOM
    if not args:
        return term.value, _ATOM
    if op == "add":
        text = write(args[0], _PRODUCT)
        for part in args[1:]:
            minus = part.op == "neg"
            text += (" - " if minus else " + ") + write(part.args[0] if minus else part, _PRODUCT)
        return text, _SUM
    if op == "mul":
        first = write(args[0], _SIGN if args[0].op == "mul" else _PRODUCT)
        return "*".join([first, *[write(a, _POWER) for a in args[1:]]]), _PRODUCT
    if op == "div":
        return f"{write(args[0], _PRODUCT)}/{write(args[1], _POWER)}", _PRODUCT
    if op == "matmul":
        return f"{write(args[0], _PRODUCT)}@{write(args[1], _POWER)}", _PRODUCT
    if op == "neg":
        return "-" + write(args[0], _POWER), _SIGN
    if op == "pow":
        return f"{write(args[0], _ATOM)}**{write(args[1], _ATOM)}", _POWER
    if op in RELATIONS or is_chained(term):
        links = [term] if op in RELATIONS else args
        rest = "".join([f" {RELATIONS[link.op]} {write(link.args[1], _SUM)}" for link in links])
        return write(links[0].args[0], _SUM) + rest, _RELATION
    if op in ("and", "or"):
        level = _AND if op == "and" else _OR
        return f" {op} ".join([write(a, level + 1) for a in args]), level
    if op == "not":
        return "not " + write(args[0], _NOT), _NOT
    return _bracketed(term), _ATOM


_remembered = lru_cache(maxsize=20_000)(_written)  # normal forms sort terms by their text


def _bracketed(term: Term) -> str:
    op, args = term.op, term.args
    if op == "index":
        positions: list[str] = []
        while term.op == "index":
            positions.insert(0, write(term.args[1]))
            term = term.args[0]
        return f"{write(term, _ATOM)}[{', '.join(positions)}]"
    parts = list(map(write, args))
    if op in AVERAGES:
        return f"{AVERAGES[op]}[{' | '.join(parts)}]"
    if op == "call":
        return f"{parts[0]}({', '.join(parts[1:])})"
    if op in SUBJECTS:
        return f"{'exists' if op == 'differentiable' else 'converges'}({write(total_of(term))})"
    if op == "series":
        return f"Sum({parts[0]}, ({parts[1]}, {parts[2]}, oo))"
    if op == "derivative" and args[1] is args[2]:
        parts.pop()
    elif term.bound and op not in ("lambda", "limit") and len(args) > 2:
        parts = [parts[0], f"({', '.join(parts[1:])})"]
    # A message must be able to show any term, so one with no spelling gets a name that none reads.
    name = term.value if op == "fact" else _HEADS.get(op, f"<{op}>")
    return f"{name}({', '.join(parts)})"
