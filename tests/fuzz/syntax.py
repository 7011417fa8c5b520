"""The fuzzer's own trees. Python's parser reads them, so the product's reader is tested too."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

RELATIONS = {ast.LtE: "<=", ast.Lt: "<", ast.GtE: ">=", ast.Gt: ">", ast.Eq: "==", ast.NotEq: "!="}
ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
CHANCE = ("E", "P", "Var")
RANGED = ("Sum", "Product", "Sup", "Inf", "ArgMax", "Norm", "Seq", "ForAll", "Exists")
_INFIX = {*RELATIONS.values(), *ARITHMETIC.values(), "and", "or"}


@dataclass(frozen=True)
class Node:
    """A name or a number has no operands. ``list`` holds parts that a shrinker may drop."""

    op: str
    args: tuple[Node, ...] = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.args))

    @cached_property
    def bound(self) -> tuple[str, ...]:
        if self.op == "Lambda":
            return tuple(leaf.op for leaf in self.args[1:])
        if self.op in (*RANGED, "Let") and len(self.args) == 2:
            return ((self.args[1].args or self.args[1:])[0].op,)
        return ()

    @cached_property
    def free(self) -> frozenset[str]:
        if not self.args:
            is_name = self.op.isidentifier() and self.op not in ("list", "e", "pi")
            return frozenset([self.op] if is_name else [])
        if self.bound:
            outside = () if self.op == "Lambda" else self.args[1].args[1:]
            return self.args[0].free.difference(self.bound).union(*(a.free for a in outside))
        return frozenset().union(*(a.free for a in self.args))

    def walk(self) -> Iterator[Node]:
        yield self
        for operand in self.args:
            yield from operand.walk()

    def swap(self, parts: Mapping[Node, Node]) -> Node:
        """Heedless of binders: a captured name makes one more claim that is nearly true."""
        return parts.get(self) or Node(self.op, tuple(a.swap(parts) for a in self.args))

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        op, plain = self.op, [str(a) for a in self.args]
        tight = [f"({a})" if a.op in (*_INFIX, "neg", "not") else str(a) for a in self.args]
        if op in _INFIX:
            return f" {op} ".join(tight)
        if op in CHANCE and plain:
            return f"{op}[{' | '.join(plain)}]"
        match op:
            case "neg" | "not":
                return ("-" if op == "neg" else "not ") + tight[0]
            case "index":
                return f"{tight[0]}[{plain[1]}]"
            case "call":
                return f"{tight[0]}({', '.join(plain[1:])})"
            case "list":
                return f"[{', '.join(plain)}]"
        return f"{'' if op == 'tuple' else op}({', '.join(plain)})" if plain else op


def node(op: str, *args: Node) -> Node:
    return Node(op, args)


@lru_cache(maxsize=10_000)
def parse(text: str) -> Node:
    # The colon of a slice binds as loosely as the bar of P[X > 0 | G] does.
    return _tree(ast.parse(text.replace("|", ":").strip(), mode="eval").body)


def _tree(tree: ast.expr) -> Node:
    match tree:
        case ast.Name(name):
            return Node(name)
        case ast.Constant(value):
            return Node(repr(value))
        case ast.BinOp(left, op, right):
            return node(ARITHMETIC[type(op)], _tree(left), _tree(right))
        case ast.UnaryOp(op, operand):
            return node("not" if isinstance(op, ast.Not) else "neg", _tree(operand))
        case ast.BoolOp(op, parts):
            return node("and" if isinstance(op, ast.And) else "or", *map(_tree, parts))
        case ast.Compare(first, ops, rest):
            sides = [_tree(side) for side in (first, *rest)]
            links = [node(RELATIONS[type(op)], *sides[k : k + 2]) for k, op in enumerate(ops)]
            return node("and", *links) if links[1:] else links[0]
        case ast.Tuple(parts) | ast.List(parts):
            return node("tuple" if isinstance(tree, ast.Tuple) else "list", *map(_tree, parts))
        case ast.Call(ast.Name(name), parts) if re.match("[A-Za-z]{2}", name):
            return node(name, *map(_tree, parts))
        case ast.Call(head, parts):
            return node("call", _tree(head), *map(_tree, parts))
        case ast.Subscript(ast.Name(name), inside) if name in CHANCE:
            sides = (inside.lower, inside.upper) if isinstance(inside, ast.Slice) else (inside,)
            return node(name, *(_tree(side) for side in sides if side))
        case ast.Subscript(head, inside):
            found = _tree(head)
            places = _tree(inside).args if isinstance(inside, ast.Tuple) else (_tree(inside),)
            for place in places:
                found = node("index", found, place)
            return found
    raise SyntaxError(ast.unparse(tree))


def written_out(term: Node) -> Node:
    """With each lambda that is called or subscripted replaced by its body."""
    args = tuple(map(written_out, term.args))
    if term.op in ("call", "index") and args[0].op == "Lambda":
        body, *variables = args[0].args
        return written_out(body.swap(dict(zip(variables, args[1:], strict=False))))
    return Node(term.op, args)
