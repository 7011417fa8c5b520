"""What a definition of f says of f'(x), f''(x), and the gradient and the Hessian of f."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

from symbounds.errors import InputError
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.linear.shapes import MULTILINEAR, inner
from symbounds.kernel.sorts import LINEAR, REAL, VECTOR, fits
from symbounds.kernel.terms import (
    IDENTITY,
    ONE,
    Term,
    add_all,
    free_in,
    literal,
    mul_all,
    node,
    num,
    var,
)

_HESSIAN = re.compile(r'"\\nabla\^2(.+)"')
_TWICE = "primeprime"


def moves_on_a_path(term: Term) -> bool:
    """Whether it has the derivative of a formula in a vector w(t)."""
    parts = [] if term.is_real else [part for part in term.walk() if part.op == "derivative"]
    return any(p.op == "call" and p.sort is VECTOR for part in parts for p in part.walk())


def second_derivatives(term: Term) -> set[str]:
    """The f of each f''(x)."""
    names = (part.args[0].value for part in term.walk() if part.op == "call")
    return {name.removesuffix(_TWICE) for name in names if str(name).endswith(_TWICE)}


def as_derivatives(term: Term, once: Collection[str], twice: Collection[str]) -> Term:
    """With the first derivatives of the functions ``once``, and the second ones of ``twice``."""
    if not (term.args and (once or twice)):
        return term
    term = term.with_args(as_derivatives(part, once, twice) for part in term.args)
    if term.op not in ("grad", "call") or len(term.args) != 2 or term.args[0].op != "var":
        return term
    name, point = term.args[0].value, term.args[1]
    is_second = term.op == "call" and name.endswith(_TWICE) and name.removesuffix(_TWICE) in twice
    if term.op == "call" and name == "hprime" and name not in once:  # an h with a formula
        term, name = node("grad", var("h"), point) if "h" in once else term, "h"
    if not (is_second or (term.op == "grad" and name in once)) or not fits(point.sort, REAL):
        return term
    x = point if point.op == "var" else fresh("u", [term])
    body = node("call", var(name.removesuffix(_TWICE)), x)
    return node("derivative", node("derivative", body, x, x) if is_second else body, x, point)


def hessian_of(matrix: Term, spellings: Mapping[str, str]) -> Term | None:
    """The function, if the matrix is its Hessian at a vector."""
    is_call = matrix.op == "call" and len(matrix.args) == 2 and matrix.args[1].sort is VECTOR
    found = is_call and _HESSIAN.fullmatch(str(matrix.args[0].value))
    names = [name for name, spelled in spellings.items() if found and spelled == found[1]]
    return var(min(names)) if names else None


def on_vectors(claim: Term, spellings: Mapping[str, str], defined: Collection[str]) -> Term:
    """An equation for the Hessian of a defined function, as one for its image of any vector."""
    functions = (
        hessian_of(side, spellings)
        for side in claim.args
        if side.args and side.args[0].value not in defined
    )
    if claim.op != "eq" or not any(f and f.value in defined for f in functions):
        return claim
    direction = var("anyvector", VECTOR)
    return claim.with_args(node("matmul", side, direction) for side in claim.args)


def by_the_chain_rule(term: Term) -> Term:
    """With each derivative of a formula in unknown functions written in their derivatives."""
    if term.is_real or not term.args:
        return term
    term = term.with_args(map(by_the_chain_rule, term.args))
    if term.op != "derivative" or not any(part.op == "call" for part in term.args[0].walk()):
        return term
    body, x, point = term.args
    found = gradient(body, x)
    return term if found is None else substitute(found, {x: point})


def gradient(body: Term, x: Term) -> Term | None:
    """Of a number, in a number or a vector. None unless each part has a rule, or has no x."""
    with suppress(InputError):
        return _pulled_back(body, ONE, x) if x in body.free and not body.is_random else None
    return None


def _pulled_back(term: Term, weight: Term, x: Term) -> Term:
    """The gradient of the product of a term that has x with a weight that is held fixed."""
    if term is x:
        return weight
    if term.op == "sum" and x not in free_in(term.args[1:]) and term.args[1] not in weight.free:
        return term.with_args([_pulled_back(term.args[0], weight, x), *term.args[1:]])
    if term.op == "pow" and term.args[0].op == "vector_norm" and literal(term.args[1]) == 2:
        vector, *order = term.args[0].args
        if not order:
            return _pulled_back(vector, mul_all([num(2), weight, vector]), x)
    if term.op == "pow" and term.args[0].op == "sqrt" and literal(term.args[1]) == 2:
        square = term.args[0].args[0]
        if square.op == "trace":  # a Frobenius norm
            return _pulled_back(square, weight, x)
    varying = (k for k, part in enumerate(term.args) if x in part.free)
    return add_all(_pulled_back(term.args[k], _weight(term, k, weight), x) for k in varying)


def _weight(term: Term, k: int, weight: Term) -> Term:
    """That of operand k, from that of the term."""
    op, own, others = term.op, term.args[k], [*term.args[:k], *term.args[k + 1 :]]
    if op in ("add", "neg"):
        return weight if op == "add" else -weight
    if op == "mul" and term.sort in LINEAR and own.sort not in LINEAR:
        return inner(weight, mul_all(others))
    if op in ("mul", "dot"):
        return _scaled(weight, mul_all(others))
    if op == "div" and not k:
        return weight / others[0]
    if op in MULTILINEAR:
        return _of_a_product(term, k, weight)
    if op == "call" and k == 1 and len(term.args) == 2 and term.sort not in LINEAR:
        return _scaled(weight, node("grad", *term.args))
    if op == "call" and k == 1 and len(term.args) == 2 and term.sort is VECTOR is not own.sort:
        return node("dot", weight, velocity(term))
    if op == "div":
        return -(inner(weight, term / own) if term.sort in LINEAR else _scaled(weight, term / own))
    if op == "vector_norm" and not others:
        return _scaled(weight, own / term)
    if op == "pow" and not k and (power := literal(others[0])):
        return _scaled(weight, others[0] * (own if power == 2 else own ** num(power - 1)))
    slopes = {"exp": term, "log": 1 / own, "sqrt": 1 / (2 * term)} if own.sort not in LINEAR else {}
    if op in slopes and not others:
        return _scaled(weight, slopes[op])
    raise InputError(f"{op} has no rule here")


def _of_a_product(term: Term, k: int, weight: Term) -> Term:
    other = term.args[1 - k] if term.args[1:] else weight
    match term.op, k:
        case "trace", _:
            return _scaled(weight, IDENTITY)
        case "transpose", _:
            return node("transpose", weight)
        case "hadamard", _:
            return node("hadamard", weight, other)
        case "outer", _:
            return node("matmul", node("transpose", weight) if k else weight, other)
        case "matmul", 1:
            return node("matmul", node("transpose", other), weight)
    if other.sort is VECTOR:
        return node("outer", weight, other)
    return node("matmul", weight, node("transpose", other))


def velocity(path: Term) -> Term:
    """The derivative of w(t), by the name that a dot gives it."""
    head, time = path.args
    if head.op != "var":
        raise InputError("the path has no name")
    return node("call", var(head.value + "dot", head.declared), time)


def _scaled(weight: Term, factor: Term) -> Term:
    return factor if weight is ONE else weight * factor
