"""An integral has the shape of a sum, but does not step through the integers."""

import pytest

from symbounds.kernel.binding import canonical, mark_random
from symbounds.kernel.probability.laws import instance_of
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.probability.support import support
from symbounds.kernel.provisos import means_in
from symbounds.syntax.text.reader import parse


def read(text):
    return mark_random(parse(text, functions=["g"]), ["X", "G"])


def test_congruence_asks_for_agreement_between_the_integers():
    sides = [read(f"Integral({body}, (x, 0, 1))") for body in ("floor(x)", "x")]
    premise = instance_of("congruence", sides).conclusion.args[0]
    assert premise is read("ForAll(floor(x) == x, x)")


def test_the_normal_form_leaves_the_body_as_written():
    normaliser = Normaliser(lambda _: False)
    term = read("Integral(Indicator(integer(x)), (x, 0, 1))")
    assert normaliser.normal(term) is canonical(term) and not normaliser.asked


def test_an_integral_is_known_only_from_all_that_it_reads():
    term = read("Integral(g(X, x), (x, 0, 1))")
    premises = instance_of("function_of", [term, read("G")]).premises
    assert list(map(str, premises)) == ["measurable(X, G)"]


def test_limits_in_reverse_order_hide_no_entry():
    assert str(support(read("Integral(X[x], (x, 2, 1))"))) == "X"


@pytest.mark.parametrize(
    ("binder", "scope", "reached"),
    [
        ("Sum", "(s, 1, oo)", "integer(s) and s >= 1"),
        ("Integral", "(s, a, b)", "(s >= a or s >= b) and (s <= a or s <= b)"),
        ("Integral", "(s, 0, oo)", "s >= 0"),
        ("Integral", "(s, 0, -oo)", "s <= 0"),
    ],
)
def test_a_mean_is_finite_where_its_binder_reaches(binder, scope, reached):
    (need,) = means_in(read(f"{binder}(E[exp(s*X)], {scope})"))
    assert len(need.args) == 2 and need.args[0].args[0] is read(reached)
