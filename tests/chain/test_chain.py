import pytest
import sympy

import symbounds as sb


def statuses(chain):
    return [step.status for step in chain.check(timeout=60).steps]


def test_strictness_is_tracked():
    chain = sb.Chain("log(1 + x)", assume="x > 0").lt("x").le("exp(x) - 1")
    assert str(chain.conclusion) == "log(1 + x) < exp(x) - 1"
    assert statuses(chain) == ["proved", "proved"]
    assert str(sb.Chain("x").eq("1*x").ge("x - 1").conclusion) == "x >= x - 1"


def test_a_change_of_direction_is_an_error():
    with pytest.raises(sb.InputError, match=r"step 3.*changes direction"):
        sb.Chain("x").le("x + 1").eq("1 + x").gt("x")


def test_a_chain_is_not_changed_by_extending_it():
    start = sb.Chain("x").le("x + 1")
    start.le("x")
    assert statuses(start) == ["proved"]


def test_a_false_step_does_not_refute_a_true_conclusion():
    chain = sb.Chain("log(1 + x)", assume="x > 0").le("x/2").le("x")
    assert statuses(chain) == ["refuted", "proved"]
    assert chain.status == "unknown"
    assert not chain and not chain.check()
    assert "At x = 1" in str(chain)
    assert chain.steps[0].verdict.witness == {"x": 1}


def test_a_false_conclusion_is_refuted():
    chain = sb.Chain("x", assume="x > 0").le("x/2").le("2*x/3")
    assert chain.check(timeout=60).status == "refuted"


@pytest.mark.parametrize(
    ("assume", "status"), [([], "undefined"), (["x > 1", "x < 0"], "vacuous"), ("x > -1", "proved")]
)
def test_definedness_and_contradictions_come_first(assume, status):
    assert sb.Chain("log(1 + x)", assume=assume).le("x").check(timeout=60).status == status


def test_sympy_symbols_bring_their_assumptions():
    x = sympy.Symbol("x", positive=True)
    assert statuses(sb.Chain(sympy.log(x)).le(x - 1).lt(x)) == ["proved", "proved"]


@pytest.mark.parametrize(
    ("value", "optimal", "status", "words"),
    [
        ("1/sqrt(x)", True, "proved", ""),
        ("1", False, "proved", ""),
        ("1", True, "refuted", "is the best"),
        ("-1", False, "refuted", "is allowed"),
        ("1/(x - 1)**2", False, "undefined", "is allowed"),
    ],
)
def test_a_choice_must_be_allowed_and_if_asked_the_best(value, optimal, status, words):
    chain = sb.Chain("y", assume=["b > 0", "x > 0", "y <= 2*sqrt(x)"]).le("1/b + b*x")
    checked = chain.choose(b=value, optimal=optimal).check(timeout=60)
    assert checked.steps[1].status == status
    assert words in checked.steps[1].reason
    assert (checked.status == "proved") == (status == "proved")


def test_a_choice_inside_an_abbreviation_is_refused():
    chain = sb.Chain("b*exp(b)", assume="b > 0", define={"m": "exp(b)"}).le("b*m")
    with pytest.raises(sb.InputError, match="hidden in an abbreviation"):
        chain.choose(b=1)


def test_a_lemma_has_its_hypotheses_checked():
    lemma = sb.Chain("log(u)", assume="u > 0").le("u - 1")
    start = sb.Chain("log(x**2 + 1)")
    assert statuses(start.le("x**2", by=lemma.at(u="x**2 + 1"))) == ["proved"]
    [step] = start.le("x**2", by=lemma.at(u="x")).check(timeout=60).steps
    assert step.status == "unknown"
    assert "needs x > 0" in step.reason


def test_a_false_lemma_proves_nothing():
    lemma = sb.Chain("g(u)", functions="g").le("0")
    chain = sb.Chain("g(1)", functions="g").le("1", by=lemma.at(u=1))
    [step] = chain.check(timeout=60).steps
    assert step.status == "unknown" and "which is refuted" in step.reason


def test_a_citation_shows_in_the_chain():
    chain = sb.Chain("log(x)", assume="x > 0").le("x - 1", by=sb.cite("a textbook")).lt("x")
    assert statuses(chain) == ["cited", "proved"]
    assert (chain.status, chain.check().cites) == ("conditional", ("a textbook",))


@pytest.mark.parametrize(("right", "status"), [("x - 2", "refuted"), ("1/(x - 1)", "undefined")])
def test_a_citation_does_not_hide_a_bad_step(right, status):
    assert statuses(sb.Chain("log(x)", assume="x > 0").le(right, by=sb.cite("a book"))) == [status]


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: sb.Chain("x <= 1"), "must be a value"),
        (lambda: sb.Chain("x").le("x +"), "step 1"),
        (lambda: sb.Chain("x").check(), "no step"),
        (lambda: sb.Chain("x").le("y").choose(z=1), "not a fixed name"),
        (lambda: sb.Chain("x").le("x", by="magic").check(), "no rule 'magic'"),
        (lambda: sb.Chain("x").le("x", by=3).check(), "by takes"),
        (lambda: sb.Chain("E[X]").le("1").check(), "declared random"),
        (lambda: sb.Chain("x", define={"f(x, x)": "x"}), "must be a fixed name"),
        (lambda: sb.Chain("x", define={"a": "b", "b": "1"}), "before its definition"),
        (lambda: sb.law("magic"), "no law"),
        (lambda: sb.law("exchange", "Z"), "takes"),
        (lambda: sb.cite(""), "name of an outside result"),
    ],
)
def test_bad_input_names_its_cause(build, words):
    with pytest.raises(sb.InputError, match=words):
        build()


def test_a_limit_in_a_middle_step_does_not_make_its_name_an_integer():
    chain = sb.Chain("floor(x)", assume="x > 1").eq("Sum(1, (i, 1, x))").eq("x")
    first, second = chain.check(timeout=60).steps
    assert not first.status.holds and second.status == "undefined"
