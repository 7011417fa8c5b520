"""Claims that hold on every finite space, and fail for Cauchy variables or on null sets."""

import json

import pytest

import symbounds as sb
from symbounds.cli import main
from symbounds.kernel.binding import canonical
from symbounds.kernel.probability.meaning import plain
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.provisos import means_in
from symbounds.syntax.inputs import make_problem

COUPLED = ["same_law(U, X)", "same_law(V, X)", "abs(U + V - 2*X) <= 1"]
CLAIM = "E[U + V - 2*X] == 0"
UNWRITTEN = {"E[U]", "E[V]", "E[X]"}


def lemma():
    return sb.Result("coupled", CLAIM, random="U V X", hypotheses=COUPLED)


def test_a_mean_that_nobody_wrote_is_a_proviso():
    verdict = sb.check(CLAIM, COUPLED, random="U V X", timeout=60)
    assert verdict.status == "proved"
    assert set(verdict.provided) == UNWRITTEN
    assert "provided that" in verdict.reason and "E[U]" in verdict.reason
    assert "provided that" in sb.latex(verdict)


def test_the_json_lists_the_provisos(capsys):
    conditions = [word for condition in COUPLED for word in ("-a", condition)]
    names = [word for name in "UVX" for word in ("--random", name)]
    assert main(["check", CLAIM, *conditions, *names, "--json", "--timeout", "60"]) == 0
    assert set(json.loads(capsys.readouterr().out)["provided"]) == UNWRITTEN


@pytest.mark.parametrize("more", ["E[X] == 0", "0 <= X <= 1", "Var[V] <= 1", "E[abs(U)] <= 1"])
def test_one_finite_mean_serves_for_its_copies(more):
    verdict = sb.check(CLAIM, [*COUPLED, more], random="U V X", timeout=60)
    assert (verdict.status, verdict.provided) == ("proved", ())


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("E[X + Y] == E[X] + E[Y]", []),
        ("E[(X - Y)**2] >= 0", []),
        ("E[X - Y] >= 0", ["X >= Y"]),
        ("Var[X - Y] <= 2*Var[X] + 2*Var[Y]", []),
        ("Var[X*Y] == Var[X]*Var[Y]", ["independent(X, Y)", "E[X] == 0", "E[Y] == 0"]),
        ("E[exp(X + Y)] <= (E[exp(2*X)] + E[exp(2*Y)])/2", []),
        ("P[X + Y >= 2] <= 1/2", ["X >= 0", "Y >= 0", "E[X] + E[Y] <= 1"]),
        ("E[X*Y] == 0", ["E[X | Y] == 0"]),
    ],
)
def test_an_ordinary_claim_has_none(claim, assume):
    verdict = sb.check(claim, assume, random="X Y", timeout=60)
    assert (verdict.status, verdict.provided) == ("proved", ())


@pytest.mark.parametrize(
    ("index", "written"),
    [(0, "Sum(E[X[i]], (i, 1, N)) <= 2"), (5, "Sum(E[X[i]], (i, 1, N)) <= 2 and N <= 2")],
)
def test_a_mean_is_not_written_beyond_a_random_limit(index, written):
    entry = f"X[{index}]"
    assume = [f"same_law({entry}, Y)", written]
    verdict = sb.check(f"E[{entry} - Y] == 0", assume, "N", "X Y N", timeout=60)
    assert (verdict.status, set(verdict.provided)) == ("proved", {f"E[{entry}]", "E[Y]"})


@pytest.mark.parametrize(("s", "provided"), [(1, {"E[exp(5*X)]", "E[exp(5*Y)]"}), (5, set())])
def test_the_mean_in_a_function_is_written_only_where_that_is_called(s, provided):
    assume = ["same_law(X, Y)", f"Let(g({s}), (g, Lambda(E[exp(s*X)], s))) <= 2"]
    claim = "E[exp(5*X) - exp(5*Y)] == 0"
    verdict = sb.check(claim, assume, random="X Y", functions="g", timeout=60)
    assert (verdict.status, set(verdict.provided)) == ("proved", provided)


def test_the_means_under_a_random_limit_need_no_proviso_in_their_own_claim():
    total = "Sum(E[X[i]], (i, 1, N))"
    claim = f"E[Y + Z] + {total} == E[Y] + E[Z] + {total}"
    verdict = sb.check(claim, random="X Y Z N", timeout=60)
    assert (verdict.status, verdict.provided) == ("proved", ())


def test_a_contradiction_that_needs_finite_means_is_no_vacuity():
    shifted = ["same_law(U, X)", "same_law(V, X)", "E[U + V - 2*X] == 1"]
    verdict = sb.check(CLAIM, shifted, random="U V X", timeout=20)
    assert verdict.status == "unknown" and set(verdict.provided) == UNWRITTEN
    bounded = sb.check(CLAIM, [*shifted, "0 <= X <= 1"], random="U V X", timeout=60)
    assert (bounded.status, bounded.provided) == ("vacuous", ())


def test_a_chain_shows_its_provisos():
    chain = sb.Chain("E[U + V - 2*X]", assume=COUPLED, random="U V X").eq("0").le("1")
    assert chain.status == "proved" and set(chain.provided) == UNWRITTEN
    assert [bool(step.provided) for step in chain.steps] == [True, False]
    for shown in (str(chain), sb.latex(chain), chain._repr_html_(), chain.steps[0]._repr_html_()):
        assert "provided that" in shown


@pytest.mark.parametrize("is_written_in_lemma", [False, True])
@pytest.mark.parametrize(
    ("bound", "provided"), [([], {"E[A]", "E[B]", "E[C]"}), (["abs(C) <= 5"], set())]
)
def test_a_lemma_hands_its_finite_means_on(is_written_in_lemma, bound, provided):
    used = lemma()
    if is_written_in_lemma:
        used.chain("E[U + V - 2*X]").eq("E[U] + E[V] - 2*E[X]").eq("0")
    assert set(used.provided) == (set() if is_written_in_lemma else UNWRITTEN)
    hypotheses = ["same_law(A, C)", "same_law(B, C)", "abs(A + B - 2*C) <= 1", *bound]
    user = sb.Result("user", "E[A + B - 2*C] <= 1", random="A B C", hypotheses=hypotheses)
    user.have("E[A + B - 2*C] == 0", by=used.at(U="A", V="B", X="C"))
    assert (user.status, set(user.provided)) == ("proved", provided)
    assert ("provided that" in sb.latex(user)) == bool(provided)


@pytest.mark.parametrize(
    ("values", "first", "more", "provided"),
    [
        ({"X": "Lambda(A[i + 1], i)", "k": "m"}, "A[m + 1]", [], {"E[A[m + 1]]", "E[B[m]]"}),
        ({"X": "Lambda(1*A[i - 1 + 1], i)", "k": "m"}, "A[m]", [], {"E[A[m]]", "E[B[m]]"}),
        ({"X": "Lambda(A[i + 1], i)", "k": "m"}, "A[m + 1]", ["E[A[m + 1]] == 1"], set()),
    ],
)
def test_a_proviso_is_written_out_at_the_values_of_a_lemma(values, first, more, provided):
    hypotheses = "same_law(X[k], Y[k])"
    used = sb.Result("l", "E[X[k] - Y[k]] == 0", random="X Y", integers="k", hypotheses=hypotheses)
    claim, hypotheses = f"E[{first} - B[m]] == 0", [f"same_law({first}, B[m])", *more]
    user = sb.Result("user", claim, random="A B", integers="m", hypotheses=hypotheses)
    user.conclude(by=used.at(Y="B", **values))
    assert (user.status, set(user.provided)) == ("proved", provided)


def test_the_means_in_the_statement_of_a_lemma_are_handed_on():
    """It fails for a suitable A if B is a Cauchy variable."""
    linear = sb.Result("linear", "E[X] == 0", random="X Y", hypotheses="E[X + Y] == E[Y]")
    user = sb.Result("user", "E[A] == 0", random="A B", hypotheses="same_law(A + B, B)")
    user.conclude(by=linear.at(X="A", Y="B"))
    assert user.status == "proved" and "E[B]" in user.provided


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("Let(E[g(X, z) | G], (z, X)) == Let(E[g(X, z)], (z, X))", "independent(g(X, z), G)"),
        ("Let(E[g(X, z) | G], (z, X)) == g(X, X)", "measurable(g(X, z), G)"),
        ("Sup(min(1, E[g(X, z) | G]), z) == Sup(min(1, E[g(X, z)]), z)", "independent(g(X, z), G)"),
        ("Let(E[X | g(G, z)], (z, G)) == X", "measurable(X, g(G, z))"),
    ],
)
def test_null_sets_do_not_add_up_to_one(claim, assume):
    problem = make_problem(claim, f"ForAll({assume}, z)", random="X G", functions="g")
    stated = set(map(canonical, problem.facts))
    assert str(Normaliser(stated.__contains__).normal(problem.claim)) != "0 == 0"


def test_a_fact_about_all_that_is_read_serves_at_a_random_value():
    claim = "Let(E[g(X, z) | G], (z, G)) == Let(E[g(X, z)], (z, G))"
    verdict = sb.check(claim, "independent(X, G)", random="X G", functions="g", timeout=60)
    assert verdict.status == "proved"


@pytest.mark.parametrize(
    ("formula", "reached"),
    [
        ("ForAll(i <= 0 or E[X[i]] <= 1, (i, -3, 3))", "i > 0"),
        ("Exists(i >= 1 and E[X[i]] <= 1, (i, -3, 3))", "i >= 1"),
        ("Sum(If(N >= i, E[X[i]], 0), (i, 1, 9)) <= 1", "P[N >= i] > 0"),
    ],
)
def test_a_mean_behind_a_test_is_written_only_where_that_lets_it_be_reached(formula, reached):
    [need] = means_in(make_problem(formula, random="X N").claim)
    assert need.args[0].op == "implies"
    assert str(plain(need.args[0].args[0])) == str(plain(make_problem(reached, random="N").claim))
