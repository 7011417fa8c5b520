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
