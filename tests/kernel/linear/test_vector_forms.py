"""The normal form and the lowering keep each value, and no rule takes a vector for a number."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

from symbounds.budget import Budget
from symbounds.errors import IllSorted
from symbounds.kernel.binding import binds_function, called_names, substitute
from symbounds.kernel.certified import consistency, exact, witness
from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.finite import certify
from symbounds.kernel.linear.families import FAMILIES, condition
from symbounds.kernel.linear.lowering import Lowering
from symbounds.kernel.linear.shapes import SPECTRAL
from symbounds.kernel.probability import logic
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.probability.pointwise import Abstraction
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import TRUE, node, num, var
from symbounds.search.prove.real.samples import Points
from symbounds.search.refute.consistency import find_example
from tests.fuzz.vectors import OUTCOMES, World, outcome_of, read, written

KNOWN = {read(text) for text in ("symmetric(S)", "integer(n)", "measurable(F, F)", "1 <= n")}


def normal(text, known=KNOWN):
    return Normaliser(known.__contains__).normal(read(text))


@pytest.mark.parametrize("kind", ["$r", "$v", "$m"])
def test_the_normal_form_keeps_the_value(kind):
    for seed in range(40):
        text, world = written(Random(seed), kind, 3), World(seed)
        assert world.holds(node("eq", read(text), normal(text))), text


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("norm(a*x - a*y)", "abs(a)*norm(y - x)"),
        ("dot(A@x, y)", "dot(x, transpose(A)@y)"),
        ("dot(S@x, y)", "dot(x, S@y)"),
        ("trace(outer(x, y)@A)", "dot(y, A@x)"),
        ("E[dot(F*x, G) | F]", "F*dot(x, E[G | F])"),
        ("Sum(A@v[i], (i, 1, n))", "A@Sum(v[i], (i, 1, n))"),
        ("dot(hadamard(x, y), z)", "dot(x, hadamard(z, y))"),
        ("dot(hadamard(x, y), unit(1))", "dot(x, unit(1))*dot(y, unit(1))"),
        ("opnorm(a*transpose(A))", "abs(a)*opnorm(A)"),
        ("eigmin(eye() - 2*A)", "1 - 2*eigmax(A)"),
    ],
)
def test_equal_terms_have_one_form(left, right):
    assert normal(left) is normal(right)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("dot(x, y)**2", "norm(x)**2*norm(y)**2"),
        ("dot(x, y)*z", "dot(x, z)*y"),
        ("A@B", "B@A"),
        ("inverse(A)@A", "eye()"),
        ("sqrtm(S)@sqrtm(S)", "S"),
        ("eigmax(a*A)", "a*eigmax(A)"),
        ("opnorm(A@B)", "opnorm(B@A)"),
        ("dot(A@x, y)", "dot(x, A@y)"),
        ("norm(x, 1)**2", "dot(x, x)"),
        ("E[dot(G, X[1])]", "dot(E[G], E[X[1]])"),
        ("E[dot(G, x)*G]", "dot(E[G], x)*E[G]"),
        ("convex(Lambda(floor(t), t))", "convex(Lambda(t, t))"),
    ],
)
def test_terms_that_agree_on_the_line_keep_apart(left, right):
    assert normal(left) is not normal(right)


@pytest.mark.parametrize("equation", ["transpose({0}) == {0}", "sqrtm({0})@sqrtm({0}) == {0}"])
@pytest.mark.parametrize(
    ("test", "values", "follows"),
    [("F == k", "k", False), ("F == k", "(k, 1, n)", True), ("a == k", "k", True)],
)
def test_symmetry_for_each_real_is_not_symmetry_for_all_at_once(equation, test, values, follows):
    """With a continuous F, the matrix is almost surely S for each k, but it is A at k = F."""
    claim = read(f"ForAll({equation.format(f'If({test}, A, S)')}, {values})")
    form = Normaliser(lambda formula: not formula.is_real and "If" in str(formula)).normal(claim)
    assert (form.args[0] is TRUE) == follows


DEFINITE = KNOWN | {read(text) for text in ("symmetric(P)", "det(P) != 0", "eigmin(P) >= 0")}
POWERS = ["P", "inverse(P)", "sqrtm(P)", "inverse(sqrtm(P))", "A", "inverse(3*n*A)", "inverse(A@P)"]


def test_powers_of_a_matrix_are_joined_and_keep_their_value():
    assert normal("inverse(sqrtm(P))@P@inverse(sqrtm(P))", DEFINITE) is read("eye()")
    for seed in range(40):
        draw, world = Random(seed), World(2 + 3 * (seed % 4), 2)
        word = "@".join(draw.choices(POWERS, k=3))
        for text in (f"dot({word}@x, {draw.choice(POWERS)}@y)", f"trace({word})", f"det(-{word})"):
            assert world.holds(node("eq", read(text), normal(text, DEFINITE))), text


@pytest.mark.parametrize("dimension", [1, 2])
@pytest.mark.parametrize(
    "text",
    ["opnorm(A)", "eigmin(A)", "eigmax(A)", "det(A)", "trace(B@inverse(A))", "trace(B@sqrtm(P))"],
)
def test_closed_forms_agree_with_numpy(text, dimension):
    world, term = World(2, dimension), read(text)
    lowering = Lowering(Problem(node("ge", term, 0), ()), dimension)
    values = {
        name: num(Fraction(entry))
        for leaf in term.free
        for name, entry in zip(
            lowering.coordinates(leaf), world.value(leaf, OUTCOMES[0], {}).flat, strict=True
        )
    }
    written_out = float(substitute(lowering.value(term), values).to_sympy())
    assert written_out == pytest.approx(world.value(term, OUTCOMES[0], {}))


def test_an_equation_of_vectors_is_no_equation_of_reals():
    goal = Abstraction(read("X[1] == a*G"), [read("G != 0")], lambda _: False, {}).goal
    assert goal.is_real
    assert var("a") not in goal.claim.free


def test_what_holds_of_all_reals_is_not_taken_at_a_vector():
    collinear = read("ForAll(implies(s != t, Exists(u == t + a*(s - t), a)), u)")
    with pytest.raises(IllSorted):
        logic.specialise(Goal((), TRUE), collinear, read("x"))
    lemma = Problem(read("Exists(u == a*s, a)"), (read("s != s - s"),))
    goal = Goal((logic.valid(lemma),), read("Exists(x == a*y, a)"))
    with pytest.raises(IllSorted):
        logic.by_result(goal, lemma, {var("u"): read("x"), var("s"): read("y")}, "the lemma")
    with pytest.raises(IllSorted):
        node("let", read("u + u == u"), var("u"), read("x"))


def test_a_finite_model_gives_no_vector():
    with pytest.raises(Refusal, match="no vectors"):
        certify.example(Problem(read("x == y")), certify.FiniteModel({"x": 1, "y": 2}), Budget(1))


def test_examples_in_two_dimensions_do_not_stand_side_by_side():
    plane, line = (read("norm(x, 1) > norm(x)"),), (read("dim() == 1"),)
    examples = [find_example(each, Budget(10)) for each in (plane, line)]
    assert None not in examples
    with pytest.raises(Refusal, match="share"):
        consistency.side_by_side(plane + line, examples)


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_the_lowering_keeps_the_value(dimension):
    compared = 0
    for seed in range(150):
        term, world = read(written(Random(seed), "$r", 3)), World(seed, dimension)
        if dimension > 2 and any(part.op in SPECTRAL for part in term.walk()):
            continue
        lowering = Lowering(Problem(node("ge", term, 0)), dimension)
        if lowering.problem.is_real and not lowering.functions:
            point = {}
            for leaf in term.free:
                names = lowering.coordinates(leaf) if leaf.declared else [leaf]
                values = np.ravel(world.values[OUTCOMES[0]][leaf.value])
                point |= {
                    x: (np.array([v]), np.zeros(1)) for x, v in zip(names, values, strict=True)
                }
            [found] = Points(point, 1).value(lowering.value(term))
            assert found == pytest.approx(world.value(term, OUTCOMES[0], {})), term
            compared += 1
    assert compared > 25


def test_only_a_counterexample_to_the_lowered_problem_is_lifted():
    lowering = Lowering(Problem(read("norm(x) >= 0")), 1)
    other = witness.counterexample(Problem(read("x_1 >= 0")), {var("x_1"): num(-1)})
    with pytest.raises(Refusal):
        lowering.lifted(other)
    with pytest.raises(Refusal):
        Lowering(Problem(TRUE, (read("norm(x) < 0"),)), 1).lifted_example(
            consistency.side_by_side((), [])
        )


def test_a_coordinate_gets_a_name_of_its_own():
    assert len(Lowering(Problem(read("norm(x) == x_1")), 1).problem.claim.free) == 2


def test_a_fact_about_a_random_matrix_speaks_of_all_outcomes():
    assert not Lowering(Problem(read("symmetric(M)")), 2).problem.claim.is_random


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("a", [Fraction(3, 2), Fraction(-1, 2), 0])
def test_a_family_has_its_gradient_and_just_its_stated_curvature(name, a):
    given = {"a": a, "a1": a, "a2": 0, "b": 1, "b1": 3, "b2": 4, "c": 1, "w": 2}
    family, x = FAMILIES[name](lambda label: num(given[label]), 2), [var("s"), var("t")]
    line, step = np.linspace(-7, 7, 2801), 1e-4

    def along(term, shift=(0, 0)):
        point = {leaf: (line + h, np.zeros(1)) for leaf, h in zip(x, shift, strict=True)}
        return Points(point, len(line)).value(term)

    def slopes(term):
        shifts = step * np.eye(2)
        return np.array([(along(term, h) - along(term, -h)) / (2 * step) for h in shifts])

    gradient = np.array(list(map(along, family.gradient(x))))
    assert np.allclose(gradient, slopes(family.value(x)), atol=1e-3)
    second = np.array([slopes(part)[k] for k, part in enumerate(family.gradient(x))])
    best = {"strongly_convex": second.min(), "smooth": np.abs(second).max()}
    if name != "quadratic" or not a:
        best["lipschitz"] = np.linalg.norm(gradient, axis=0).max()
    for fact, constant in best.items():
        for margin in (-0.01, 0.01):
            stated = condition(family, fact, num(Fraction(constant + margin)))
            assert exact.truth(stated) == ((margin > 0) != (fact == "strongly_convex"))
    assert exact.truth(condition(family, "convex")) == (second.min() > -1e-6)


def test_no_random_claim_is_proved_wrongly():
    outcomes = [outcome_of(seed) for seed in range(8)]
    assert set(outcomes) == {"open", "proved"}


def test_a_subscript_of_a_function_is_a_number_but_its_sequence_is_called():
    f, t, x = var("f"), var("t"), var("x")
    value = node("call", f[t], x)
    assert called_names(value) == {f}
    assert not binds_function(node("sum", value, t, 1, 3))
    assert binds_function(node("let", value, f, var("g")))
    chosen = node("if", node("gt", t, 0), f, var("g"))
    assert t in called_names(node("call", chosen[1], x))
