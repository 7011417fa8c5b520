"""The default style: passages as an author writes them."""

import re
from dataclasses import replace
from html import unescape

import pytest

import symbounds as sb
from symbounds.chain.records import CheckedResult
from symbounds.display.latex import reasons
from symbounds.display.latex.documents import passage
from symbounds.display.mentions import typeset
from symbounds.kernel.verdict import Status
from symbounds.syntax.latex.write.names import Notation
from tests.display.latex import samples

TAIL = "P[Sum(X[i], (i, 1, n)) >= t] <= p"


def stated(claim, *hypotheses, **names):
    """The words of the theorem before its display. Nothing is checked."""
    statement = sb.Result("mine", claim, hypotheses=hypotheses, **names).statement
    tex = sb.latex(CheckedResult(statement, Status.PROVED, "", ()), width=1000)
    return " ".join(tex.split("\n\\[")[0].splitlines()[1:])


@pytest.mark.parametrize(
    ("claim", "hypotheses", "names", "words"),
    [
        (
            "P[Sum(X[i], (i, 1, n)) >= t] <= exp(-c*t)",
            [
                "integer(n)",
                "n >= 1",
                "independent(X)",
                "t > 0",
                "c > 0",
                "ForAll(X[i] <= c, (i, 1, n))",
            ],
            {"random": "X"},
            r"Let $n \ge 1$ be an integer, let $t, c > 0$, and let $X_1, \ldots, X_n$ be "
            r"independent random variables. Suppose that $X_i \le c$ almost surely "
            r"for $i = 1, \ldots, n$. Then",
        ),
        (
            "x <= x + m",
            ["integer(m)"],
            {},
            "Let $m$ be an integer, and let $x$ be a real number. Then",
        ),
        (
            "f(y) >= f(x)",
            ["convex(f)", "smooth(f, L)", "L > 0"],
            {"functions": "f", "vectors": "x y"},
            r"Let $L > 0$, let $y, x \in \mathbb{R}^d$, and let "
            r"$f\colon \mathbb{R}^d \to \mathbb{R}$ be convex and $L$-smooth. Then",
        ),
        (
            "trace(A) <= d",
            ["symmetric(A)", "0 < d < 1"],
            {"matrices": "A"},
            r"Let $0 < d < 1$, and let $A \in \mathbb{R}^{p \times p}$. "
            "Suppose that $A$ is symmetric. Then",
        ),
        (
            "X <= Y",
            ["independent(X, Y)", "X == 0 or X == 1", "E[Y] == 0"],
            {"random": "X Y"},
            r"Let $X$ and $Y$ be independent random variables. Suppose that $X \in \{0, 1\}$ "
            r"almost surely, and that $\mathbb{E}[Y] = 0$. Then, almost surely,",
        ),
        (
            "V >= 0",
            ["V != 1"],
            {"define": {"V": "x**2"}},
            r"Let $x$ be a real number. Define $V = x^2$. Suppose that $V \ne 1$. Then",
        ),
        ("1 < 2", [], {}, "We have"),
    ],
)
def test_hypotheses_become_sentences(claim, hypotheses, names, words):
    assert stated(claim, *hypotheses, **names) == words


@pytest.mark.parametrize(
    ("claim", "hypothesis"),
    [
        ("E[Sum(X[i]*X[i + 1], (i, 1, n))] <= p", "p > 0"),
        ("E[X[0] + Sum(X[i], (i, 1, n))] <= p", "p > 0"),
        ("E[Sum(X[i], (i, 1, n))] <= E[Sum(X[i], (i, 1, m))]", "m > 0"),
        (TAIL, "ForAll(X[i] <= 1, (i, 1, n + 1))"),
        (TAIL, "ForAll(implies(integer(i) and i >= 1, X[i] <= 1/i), i)"),
        (TAIL, "mixing(X, 1, p)"),
    ],
)
def test_a_sequence_is_not_cut_short_if_other_entries_matter(claim, hypothesis):
    words = stated(claim, "iid(X)", hypothesis, random="X")
    assert "$(X_i)$ be a sequence of i.i.d. random variables" in words and "X_1" not in words


def test_independence_is_said_of_what_it_was_stated_for():
    claim = "E[Sum(X[i]*Y[i], (i, 1, n))] <= 1"
    apart = stated(claim, "independent(X)", "independent(Y)", random="X Y")
    assert apart.count("be independent random variables") == 2 and "one another" not in apart
    pair = stated("E[X*Y*Z] <= 1", "independent(X, Y)", random="X Y Z")
    assert "be random variables. Suppose that $X$ and $Y$ are independent" in pair
    assert "distributed random" in stated(TAIL, "same_law(X)", random="X")


def test_a_chain_in_a_proof_says_in_words_what_it_is_for():
    scope = tuple(map(sb.parse, ["integer(M)", "M >= 1", "t > 0"]))
    chain = samples.chain(1, "x", ("le", "y", "", "proved"), assumptions=scope)
    tex = sb.latex(samples.result(status="proved", chains=[chain]))
    assert r"For integer $M \ge 1$ and $t > 0$," in tex


def test_steps_take_the_papers_numbers_and_keep_their_labels():
    result = replace(samples.result(), reason="Step 2.2 is unknown.")
    tex, old = sb.latex(result), sb.latex(result, style="listing")
    labels = re.findall(r"\\label\{(.*?)\}", tex)
    assert labels == re.findall(r"\\label\{(.*?)\}", old) and "demo.bound:2.3" in labels
    assert r"\tag" in old and r"\item" in old and not re.search(r"\\tag|\\item|mathbb\{Z\}", tex)
    assert r"Step~\eqref{demo.bound:2.2} is unknown" in tex


def test_what_does_not_hold_is_never_passed_off():
    theorem, _, proof = sb.latex(samples.result()).partition(r"\end{theorem}")
    assert "False as stated" in theorem and "The claim is that" in theorem
    assert "Attempted proof" in proof and "This is the claim" not in proof
    assert r"Step~\eqref{demo.bound:2.2} is not proved" in proof and r"\text{false}" in proof
    assert "Sauer's lemma, cited without proof" in proof
    cited = samples.result(status="conditional", cites=("Zorn's lemma",))
    assert "relies on Zorn's lemma, which we cite and do not prove" in sb.latex(cited)
    assert "ghost sample for" not in sb.latex(samples.result(dropped=("ghost",)))
    assert "Take $x = " in sb.latex(samples.false_claim())


def test_a_lemma_is_cited_by_its_title_or_by_its_number_beside_it():
    lemma = sb.Result("mine.square", "x**2 >= 0", title=sb.TeX(r"The $L^2$ lemma"))
    user = sb.Result("mine.user", "(y - 1)**2 + 1 >= 1")
    user.chain("(y - 1)**2 + 1").ge("1", by=lemma.at(x="y - 1"))
    checked = user.check(timeout=60)
    assert "By the $L^2$ lemma," in sb.latex(checked) and "mine.square" not in sb.latex(checked)
    assert r"By Theorem~\ref{mine.square}," in passage(checked, beside=["mine.square"])


@pytest.mark.parametrize(
    ("reason", "sentence"),
    [
        ("Multiply by n.", "In~(1), multiply by n."),
        ("Bousquet gives this.", "In~(1), Bousquet gives this."),
        ("A is symmetric.", "In~(1), A is symmetric."),
        ("By convexity.", "Step~(1) holds by convexity."),
        ("Markov's inequality", "Step~(1) uses Markov's inequality."),
        ("the tangent at 0", "Step~(1) uses the tangent at 0."),
        ("x is positive", "Step~(1) holds since x is positive."),
        ("expand", "In~(1), expand."),
        ("Jensen, then Fubini", "For~(1): Jensen, then Fubini."),
    ],
)
def test_a_reason_is_fitted_into_a_sentence(reason, sentence):
    assert reasons.in_a_sentence("(1)", reason) == sentence


@pytest.mark.parametrize(
    ("words", "tex"),
    [
        (
            "It moves by c[i], or 2 (mu - 1) eps/2.",
            r"It moves by $c_i$, or $2 (\mu - 1) \varepsilon/2$.",
        ),
        (
            "Zprime is a K-fold loss, as theta**(j - i) <= 1",
            r"$Z'$ is a $K$-fold loss, as $\theta^{j - i} \le 1$",
        ),
        ("phi(1) is in [0, M], a apart", r"$\phi(1)$ is in $[0, M]$, $a$ apart"),
        ("Sum(a[i], (i, 1, n)) <= 1 fails", r"$\sum_{i=1}^{n} a_i \le 1$ fails"),
        ("A member of Appendix E, that is (20), is i.i.d.", None),
        ("What is left of lauer.thm9 is Yu's 5%", None),
    ],
)
def test_the_formulas_in_the_catalogues_prose_are_typeset(words, tex):
    assert typeset(words, Notation([])) == (tex or words)


def test_a_notebook_shows_the_source_to_copy():
    source = sb.latex("x < y")
    assert isinstance(source, str) and source == "x < y" and not hasattr(source, "_repr_latex_")
    page = source._repr_html_()
    assert "x < y" not in page and unescape(re.search("<pre.*?>(.*)</pre>", page)[1]) == source
    assert "<button" in page


def test_an_unknown_style_is_refused():
    with pytest.raises(sb.InputError, match="'paper' or 'listing'"):
        sb.latex("x", style="old")


@pytest.mark.parametrize(
    ("hypotheses", "is_finite"),
    [
        (["n >= 1", "ForAll(implies(integer(i), 0 <= X[i] <= c), i)"], True),
        (["0 < n", "E[X[1]] == c"], True),
        (["n >= 1", "ForAll(implies(integer(i), X[i] <= Y), i)"], False),
        (["n >= 1", "ForAll(implies(integer(i), X[i] <= X[1]), i)"], False),
        (["n >= 0", "ForAll(implies(integer(i), 0 <= X[i] <= c), i)"], False),
        (["E[X[1]] == c"], False),
    ],
)
def test_finitely_many_variables_are_named_only_where_that_says_no_more(hypotheses, is_finite):
    words = stated(TAIL, "iid(X)", "integer(n)", *hypotheses, random="X Y")
    assert (r"X_1, \ldots, X_n" in words) == is_finite


def test_steps_before_a_choice_keep_their_condition():
    result = sb.Result("mine", "2*t <= 1 + t**2")
    chain = result.chain("2*t", assume="s > 0").le("s + t**2/s").choose(s="1").eq("1 + t**2")
    assert "For $s > 0$," in sb.latex(result)
    assert "$s > 0$" in sb.latex(chain)
    assert str(result.steps[1].explain()).partition("\n")[0].endswith(", where s = 1")


@pytest.mark.parametrize("middle", ["E[X + Y] - E[Y]", "2*E[X] - E[X]"])
def test_a_theorem_says_if_a_mean_in_its_proof_must_be_finite(middle):
    result = sb.Result("mine", "E[X] <= E[X] + 1", random="X Y")
    result.chain("E[X]").eq(middle).le("E[X] + 1")
    theorem = sb.latex(result).partition(r"\end{theorem}")[0]
    assert result.status == "proved"
    assert ("taken to be finite" in theorem) == ("Y" in middle)
