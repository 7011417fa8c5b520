"""Walks the table of spellings, so that a function is tested by being added."""

import pytest
import sympy

import symbounds as sb
from symbounds.kernel.terms import FUNCTIONS, node, num, var
from symbounds.syntax import sympy_bridge
from symbounds.syntax.latex.read.formula import read_term
from symbounds.syntax.latex.write import formula, printer
from symbounds.syntax.spellings import BY_NAME, RESERVED, SPELLINGS
from symbounds.syntax.sympy_bridge import from_sympy
from symbounds.syntax.text import writer

RELEASED = "exp log ln sqrt abs floor ceil min max lambertw cosh sinh tanh"


def uses():
    for op, row in SPELLINGS.items():
        fewest, most = FUNCTIONS[op]
        for first in (var("x"), var("x") + 1):
            for count in range(fewest, min(most, 3) + 1):
                rest = [-num(1)] if row.branches else [var("y"), var("z")]
                yield node(op, first, *rest[: count - 1])


def test_each_function_of_the_kernel_has_one_row():
    assert set(SPELLINGS) == set(FUNCTIONS)
    assert len(BY_NAME) == sum(1 + len(row.aliases) for row in SPELLINGS.values())


@pytest.mark.parametrize("term", list(uses()), ids=str)
def test_round_trips(term):
    assert sb.parse(str(term)) is term
    for alias in SPELLINGS[term.op].aliases:
        assert sb.parse(str(term).replace(term.op, alias, 1)) is term
    assert read_term(formula(term)) is term
    back = from_sympy(term.to_sympy())[0]
    assert (back.to_sympy() - term.to_sympy()).expand() == 0
    assert (term.op in {part.op for part in back.walk()}) == bool(SPELLINGS[term.op].sympy)


def test_only_released_names_are_reserved():
    assert set(RELEASED.split()) == RESERVED
    for name in RESERVED:
        with pytest.raises(sb.InputError, match="is a function"):
            sb.parse(f"{name} + 1")


@pytest.mark.parametrize("name", sorted(BY_NAME.keys() - RESERVED))
def test_any_other_name_serves_as_a_variable_or_as_the_users_function(name):
    assert sb.parse(f"{name} + 1") is var(name) + 1
    own = node("call", var(name), var("x"))
    assert sb.parse(f"{name}(x)", functions=name) is own
    assert from_sympy(sympy.Function(name)(sympy.Symbol("x")))[0] is own
    assert sb.check(f"{name} >= 0", assume=f"{name} >= 1", integers=name).status == "proved"


def test_a_function_without_a_row_is_refused(monkeypatch):
    for table in (writer._HEADS, sympy_bridge._NATIVE, printer._FORMS):
        monkeypatch.delitem(table, "tanh")
    term = node("tanh", var("unspelled"))
    with pytest.raises(sb.InputError):
        sb.parse(str(term))
    with pytest.raises(sb.InputError, match="no counterpart"):
        term.to_sympy()
    with pytest.raises(sb.InputError, match="no spelling"):
        formula(term)
