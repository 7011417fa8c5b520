"""Steps that are tested under less, or under more, than their context says."""

import pytest

import symbounds as sb


@pytest.fixture
def last(tmp_path):
    def last(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", jobs=1).steps[-1]

    return last


@pytest.mark.parametrize(("factor", "passes"), [("3", True), ("1", False)])
def test_a_norm_that_is_only_named_is_tested_as_the_norms_that_we_know(last, factor, passes):
    sizes = r"\|u\|_{t,w}^2 + \|v\|_{t,w}^2 + \|z\|_{t,w}^2"
    step = last(rf"\[ \|u + 2v - v + z\|_{{t,w}}^2 \le {factor} ({sizes}) \]")
    assert (bool(step.tested), step.slip) == (passes, None)


@pytest.mark.parametrize(("constant", "is_slip"), [("3", True), ("2", False)])
def test_a_slip_is_found_beside_a_fact_that_no_instance_meets(last, constant, is_slip):
    text = r"We have \[ \sin(x y) + x^2 y^2 + 2 = \cos(x + y) . \] Hence"
    step = last(rf"{text} \[ 0 \le (x + y)^2 = x^2 + {constant}xy + y^2 . \]")
    assert (bool(step.slip), step.status.holds) == (is_slip, not is_slip)


def test_each_round_is_counted_for_one_of_the_arms(last):
    text = r"Let $N_t(a) = \sum_{s=1}^t \mathbb{1}\{A_s = a\}$."
    step = last(rf"{text} \[ \sum_{{t=1}}^T N_t(A_t) = \sum_{{a=1}}^K \sum_{{n=1}}^{{N_T(a)}} n \]")
    assert step.tested and not step.slip


@pytest.mark.parametrize(("words", "holds"), [("", True), (r"We tune $\eta$ on the data.", False)])
def test_a_step_size_and_a_smooth_function_are_not_random(last, words, holds):
    mean = r"\mathbb{E}[\eta f(x) + f(0)] = \eta \mathbb{E}[f(x)] + f(0)"
    assert last(rf"Let $f$ be $L$-smooth. {words} \[ {mean} \]").status.holds == holds


@pytest.mark.parametrize(("last_step", "holds"), [("T", True), ("1", False)])
def test_norms_under_a_sum_are_a_sequence_of_numbers(last, last_step, holds):
    text = r"Let $c > 0$, and suppose that $\|x_t - u\|^2 \le c$ for all $t$."
    total = r"\sum_{t=1}^T t (\|x_t - u\|^2 - \|x_{t+1} - u\|^2)"
    step = last(rf"{text} \[ {total} \le c \cdot {last_step} \]")
    assert step.status.holds == holds


def test_an_opaque_value_that_has_the_round_is_not_one_for_all_rounds(last):
    step = last(r"Let $a_t = \operatorname{sort}(g_t \otimes b)$. \[ \sum_{t=1}^T a_t = T a_1 \]")
    assert step.witness and not (step.tested or step.slip)


@pytest.mark.parametrize(
    ("before", "claim"),
    [(r"Let $x_{t+1}^i = x_t^i - g_t^i$.", "xRound[i, t]"), ("", "x_t**i")],
)
def test_the_copy_of_an_iterate_on_one_machine_is_no_power(last, before, claim):
    assert claim in last(rf"{before} \[ \sum_{{i=1}}^n x_t^i \le \sum_{{i=1}}^n |x_t^i| \]").claim


@pytest.mark.parametrize(("first", "holds"), [("2", True), ("1", False)])
def test_the_condition_of_a_display_is_not_of_the_index_of_its_sum(last, first, holds):
    text = r"Assume that $a_t \le 1$ for all $t \ge 2$, and let $T \ge 1$."
    step = last(rf"{text} \[ b_t + \sum_{{t={first}}}^T a_t \le b_t + T, \quad t \ge 2 \]")
    assert step.status.holds == holds


@pytest.mark.parametrize(("rest", "holds"), [("", True), (" on the ball", False)])
def test_a_function_that_comes_with_its_minimiser(last, rest, holds):
    text = rf"Let $f$ be convex and $L$-smooth with minimizer $x^*${rest}."
    assert last(rf"{text} Then \[ f(x^*) \le f(y) . \]").status.holds == holds


@pytest.mark.parametrize(("factor", "holds"), [("", True), ("2", False)])
def test_a_display_in_an_abbreviation_is_summed(last, factor, holds):
    text = r"Let $x_{k+1} = x_k - g_k$, and write $d_k = f(x_k) - f(u)$. We have"
    text += r" \[ d_{k+1} \le d_k - \|g_k\|^2 . \] Summing,"
    step = last(rf"{text} \[ {factor}\sum_{{k=1}}^K \|g_k\|^2 \le f(x_1) - f(x_{{K+1}}) . \]")
    assert step.status.holds == holds


@pytest.mark.parametrize(("value", "holds"), [(r"\mathbb{E}[X^2]", True), ("X^2", False)])
def test_a_letter_is_random_by_a_definition_beside_the_step(last, value, holds):
    step = last(rf"\[ \mathbb{{E}}[\alpha X] = \alpha \mathbb{{E}}[X], \quad \alpha := {value} \]")
    assert step.status.holds == holds


def test_a_witness_follows_an_update_rule_from_the_round_0(last):
    step = last(r"Let $x_{k+1} = x_k + g_k^2$ and $K \ge 1$. \[ x_0^3 + 1 \le x_K^3 + 1 \]")
    assert step.witness is None and (step.tested or step.status.holds)
