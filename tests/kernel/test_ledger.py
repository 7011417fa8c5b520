import dataclasses

import pytest

from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.ledger import Ledger, Unsupported
from symbounds.kernel.probability.logic import assumption, valid
from symbounds.kernel.problem import Problem
from symbounds.kernel.verdict import unknown
from symbounds.syntax.text.reader import parse

A, B = parse("x > 0"), parse("y > 0")


def from_itself(formula):
    return assumption(Goal((formula,), formula)).close()


def test_a_line_stands_on_a_hypothesis():
    assert Ledger([A]).enter(A, [from_itself(A)]).status == "proved"


def test_a_line_cannot_stand_on_itself():
    with pytest.raises(Unsupported):
        Ledger([A]).enter(B, [from_itself(B)])


def test_a_theorem_of_something_else_is_refused():
    with pytest.raises(Refusal):
        Ledger([A]).enter(B, [from_itself(A)])


def test_a_local_supposition_is_refused():
    with pytest.raises(Refusal):
        Ledger([A]).enter(B, [assumption(Goal((), B, (B,))).close()])


def test_a_citation_shows_in_what_rests_on_it():
    ledger = Ledger([])
    assert ledger.enter(B, [], "a book").status == "cited"
    later = ledger.enter(B, [from_itself(B)])
    assert (later.status, later.cites) == ("conditional", ("a book",))


def test_a_cited_line_must_still_be_defined():
    with pytest.raises(Refusal):
        Ledger([]).enter(parse("log(x) < x"), [], "a book")


def test_a_result_that_does_not_hold_is_not_admitted():
    ledger = Ledger([])
    ledger.admit(unknown(Problem(B), "open"))
    with pytest.raises(Unsupported):
        ledger.basis([valid(Problem(B))])


def test_a_theorem_cannot_be_forged():
    with pytest.raises(TypeError):
        dataclasses.replace(from_itself(A), goal=Goal((), B))
