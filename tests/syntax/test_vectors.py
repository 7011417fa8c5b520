"""Declaring vectors and matrices, and showing a counterexample that has them."""

import json

import pytest
import sympy

import symbounds as sb
from symbounds.budget import Budget
from symbounds.cli import main
from symbounds.search.decide import decide
from symbounds.syntax.inputs import make_problem

NAMES = {"vectors": "x y p", "matrices": "A B", "functions": "f p"}


def verdict_on(claim, *assume, **more):
    return decide(make_problem(claim, assume, **NAMES, **more), Budget(30))


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("norm(x) <= norm(x[1])", r"as a sequence of vectors and as a vector.*unit\(i\)"),
        ("norm(x[1]) <= norm(x[1, 2])", "with 2 subscripts"),
        ("norm(p(x)) <= norm(p(x, y))", "function of 1 argument"),
        ("f(x) <= f(1)", "of numbers or of vectors, not of both"),
        ("f(x) <= grad(f, 1)", "of numbers or of vectors, not of both"),
        ("f(x, y) <= 1 and convex(f)", "one number or one vector"),
        ("x <= y", "x is a vector, no number"),
        ("x*y == 1", "cannot join"),
        ("norm(A) <= 1", "A is a matrix, no vector"),
        ("norm(x, 3) >= 0", "1, 2 or oo"),
        ("convex(a) and a > 0", "a is a function"),
        ("same_law(x, a)", "compares a vector and a number"),
        ("dim(x) > 0", "with no argument"),
    ],
)
def test_a_sort_error_is_named(claim, cause):
    with pytest.raises(sb.InputError, match=cause):
        make_problem(claim, **NAMES)


def test_declarations_must_agree():
    with pytest.raises(sb.InputError, match="declared an integer"):
        make_problem("norm(x) >= 0", integers="x", vectors="x")
    with pytest.raises(sb.InputError, match="both a vector and a matrix"):
        make_problem("x == x", vectors="x", matrices="x")
    with pytest.raises(sb.InputError, match="is none in this formula"):
        make_problem(sb.parse("x >= 0"), vectors="x")


@pytest.mark.parametrize(
    "text", ["f[t](x) + norm(p(x, 1))", "dot(unit(2), (outer(x, y) + dim()*eye())@x)"]
)
def test_the_text_is_written_as_it_was_read(text):
    assert str(sb.parse(text, **NAMES)) == text


def test_a_bare_name_in_a_fact_is_the_whole_sequence():
    problem = make_problem("x[1] == y[1]", ["independent(x, y)", "iid(x)"], (), "x y", **NAMES)
    assert all(fact.free <= problem.claim.free for fact in problem.assumptions)


def test_a_witness_is_exact_and_names_its_dimension():
    verdict = verdict_on("A@B == B@A")
    found = verdict.witness
    assert found["dimension"] == 2
    assert found["A"] * found["B"] != found["B"] * found["A"]
    assert verdict.reason.startswith("In dimension 2, with A = ((")


def test_a_witness_has_a_real_function():
    found = verdict_on("f(x + y) <= f(x) + f(y)", "convex(f)").witness
    f, (x,), (y,) = found["f"], found["x"], found["y"]
    assert sympy.diff(f.expr, f.variables[0], 2) >= 0
    assert f(x + y) > f(x) + f(y)


def test_a_model_says_what_its_names_stand_for():
    verdict = verdict_on("E[dot(x, y)**2] == E[norm(x)**2]*norm(y)**2", random="x")
    assert "In dimension 2, with x = (x_1, x_2), y = (y_1, y_2):" in verdict.explain()
    assert "In dimension 2" in sb.latex(verdict)


def test_what_is_undefined_is_told_in_the_terms_of_the_claim():
    assert "x/norm(x) is undefined" in verdict_on("norm(x/norm(x)) == 1").reason


def test_the_command_line_declares_them(capsys):
    flags = ["--vector", "x,y", "--matrix", "A", "--json", "--timeout", "120"]
    assert main(["check", "dot(x, A@y) == dot(y, A@x)", *flags]) == 1
    witness = json.loads(capsys.readouterr().out)["witness"]
    assert (
        witness["dimension"] == len(witness["values"]["x"]) == len(witness["values"]["A"][0]) == 2
    )


def test_a_lemma_takes_vectors_for_vectors_alone():
    young = sb.Result("young", "2*dot(x, y) <= norm(x)**2 + norm(y)**2", vectors="x y")
    claim = "2*dot(u, A@y) <= norm(u)**2 + norm(A@y)**2"
    result = sb.Result("use", claim, vectors="u y", matrices="A")
    result.conclude(by=young.at(x="u", y="A@y"))
    assert result.check(timeout=120).status == "proved"
    result.conclude(by=young.at(x="1"))
    with pytest.raises(sb.InputError, match="x is a vector, unlike 1"):
        result.check()


def test_a_formula_with_vectors_has_no_number():
    with pytest.raises(sb.InputError, match="about vectors"):
        sb.evaluate(sb.parse("norm(x)", vectors="x"), at={"x": 1})


def test_the_coordinates_of_a_function_may_limit_each_other():
    verdict = verdict_on("norm(p(x)) <= norm(x)", "ForAll(norm(p(y) - B@x) <= norm(y - B@x), y)")
    assert verdict.status == "refuted"


def test_the_size_of_sympy_matrices_is_one_symbol_in_all_the_formulas():
    d, m = sympy.symbols("d m")
    first, second = (sympy.MatrixSymbol(name, d, d) for name in "AB")
    commute = sympy.Eq(first * second, second * first, evaluate=False)
    for one in ("d == 1", sympy.Eq(d, 1)):
        with pytest.raises(sb.InputError, match="write the dimension d"):
            make_problem(commute, [one])
    with pytest.raises(sb.InputError, match="write the dimension d"):
        sb.Chain(first * second, assume="d == 1").eq(second * first)
    wide, long = (sympy.Ge(sympy.Trace(sympy.Identity(k)), 2, evaluate=False) for k in (d, m))
    with pytest.raises(sb.InputError, match="sizes d and m differ"):
        make_problem(wide, [long])
    assert make_problem(commute, ["dim() == 1", sb.parse_latex(r"\|x\| \le 1")]).assumptions


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\langle \nabla f(x), y \rangle \le f(x + y)", "dot(grad(f, x), y) <= f(x + y)"),
        (r"\|x_{t+1}\| \le \|x_t\|", "norm(x[t + 1]) <= norm(x[t])"),
    ],
)
def test_a_relation_that_sympy_lacks_is_read_as_a_term(latex, text):
    assert sb.parse_latex(latex, vectors="x") is sb.parse(text, **NAMES)


def test_a_witness_says_that_it_took_a_norm_for_any_function():
    verdict = sb.check(sb.parse_latex(r"\|x\| \ge 0"), timeout=60)
    assert "norm is an unspecified function here" in verdict.reason
    assert sb.check(sb.parse_latex(r"\|x\| \ge 0", vectors="x"), timeout=60).status == "proved"
