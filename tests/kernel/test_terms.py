"""Interning: equal trees are one object, for as long as anything holds it."""

import weakref

from symbounds.kernel import terms


def test_a_term_that_nothing_holds_leaves_the_table():
    term = terms.node("exp", terms.var("forgotten") * 12345)
    probe = weakref.ref(term)
    terms._recent.clear()
    size = len(terms._interned)
    del term
    assert probe() is None and len(terms._interned) <= size - 2
    again = terms.node("exp", terms.var("forgotten") * 12345)
    assert again is terms.node("exp", terms.var("forgotten") * 12345)
