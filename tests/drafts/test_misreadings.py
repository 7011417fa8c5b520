"""No token of a step is lost, no operator becomes a factor, and no two symbols become one."""

import pytest

import symbounds as sb
from symbounds.drafts.reading.steps import find_steps

REAL = "% symbounds real: $x$, $y$, $z$\n"


def last_step(folder, formula):
    (folder / "draft.tex").write_text(REAL + rf"\begin{{align}} {formula} \end{{align}}")
    return sb.check_draft(folder / "draft.tex", timeout=30, jobs=1).steps[-1]


@pytest.mark.parametrize(
    "name",
    [
        r"\operatorname{sgn}", r"\operatorname{T}", r"\mathop{T}", r"\mathrm{sgn}\,", r"\text{sgn}",
        r"{\rm sgn}", r"\mathsf{sgn}", r"\mathcal{T}", r"\mathrm{d}", r"\hat{\mathbb{E}}", "sgn",
        r"\overline{\lim}", r"\Delta", r"\Box", r"\text{sgn }", r"\foo", "d/dx",
        r"\partial/\partial x",
    ],
)  # fmt: skip
def test_an_operator_is_no_factor(tmp_path, name):
    step = last_step(tmp_path, rf"{name} \frac{{2x}}{{3}} = 2 {name} \frac{{x}}{{3}}")
    assert step.status == "unknown"
    assert not step.read or '"' in step.claim


# Each is false or open, and would be proved or refuted if a part were dropped or merged.
UNDECIDED = [
    r"\operatorname{sgn} -x = \operatorname{sgn} -2x + x",
    r"\sigma(2x + 2y) = 2\sigma(x + y)",
    r"\sigma^2(2x + 2y) = 2\sigma^2(x + y)",
    r"\sigma'(2x + 2y) + \sigma = 2\sigma'(x + y) + \sigma",
    r"\frac{\Delta y}{\Delta x} x = y",
    r"\nabla \exp(x) \exp(y) = \nabla \exp(y) \exp(x)",
    r"\frac{\partial}{\partial (x)} xy = x \frac{\partial}{\partial (x)} y",
    r"\frac{d \exp(x)}{d \exp(y)} = \frac{\delta \exp(x)}{\delta \exp(y)}",
    r"\mathbb{1}_A(2x) = 2 \mathbb{1}_A(x)",
    r"\mathbb{I}(X; Y) \le 1",
    r"\mathbf{P}(x + y) \le 1",
    r"\mathbb{P}(X > 0) = \mathbf{P}(X > 0)",
    r"\mathbb{E}[X] = \mathbf{E}[X]",
    r"\mathbb{E}_\mu[X] = \mathbb{E}_\nu[X]",
    r"\overline{x^2} = \bar{x}^2",
    r"\text{x} = x",
    r"\mathrm{alpha} = \alpha",
    r"\mathsf{err} = \mathrm{err}",
    r"u_{i_1} = u_{i,1}",
    r"u_{(i)} = u_i",
    r"\sum_{i=1}^n u_{1i} = \sum_{i=1}^n u_{i1}",
    r"x^{[2]} = x^2",
    r"\{x\} = x",
    r"\underset{a}{u_1} = \underset{a}{u_2}",
    r"\|\mathbf{a} \times \mathbf{b}\| = \|\mathbf{a} \cdot \mathbf{b}\|",
    r"0 \cdot \mathbf{a} \foo x = 0",
    r"x \mathbin{z} y = y \mathbin{z} x",
    r"x \% y = y \% x",
    r"1/3 = 0.333...",
    r"3 = 1 \quad (\text{mod } 2)",
    r"3 = 1 \text{ (mod 2)}",
    r"2 \overset{\sim}{<} 1",
    r"1 \le 2 (by + x)",
    r"1 \le 2 \\ \quad (1 + x)",
    r"1 \le 2 \\ [\alpha]",
    r"1 \le 2 \text{-} x",
    r"1 \le 2 \text{ divided by } x",
    r"1 \le 2 \quad \text{(by Jensen)} - x",
    r"\text{twice } 1 \le 1",
    r"1 \le 2 \quad - 1 \le 0",
    r"\text{test error} - 1 \le 0",
    r"1 \le 2 \text{ error on test}",
    r"2 \le 1 \quad \text{is false}",
    r"\mathrm{sgn} -x = \mathrm{sgn} -2x + x",
    r"\exp(\mathbf{A} + \mathbf{B}) = \exp(\mathbf{A}) \exp(\mathbf{B})",
    r"e^{\mathbf{A}} e^{\mathbf{B}} = e^{\mathbf{B}} e^{\mathbf{A}}",
    r"\frac{\mathbf{A}}{2} \frac{\mathbf{B}}{2} = \frac{\mathbf{B}}{2} \frac{\mathbf{A}}{2}",
    r"\left( \begin{aligned} x \\ y \end{aligned} \right) = xy",
    r"\sup_{h \in H} (A + B) = \sup_{h \in H} A + \sup_{h \in H} B",
    r"x &= 1 \intertext{Case 2.} &= 2",
    r"f * g = fg",
    r"f(\text{some words}) = f",
    r"p &\le \sum_j \mathbb{P}(\exists r : U_r > 1) \\ &\le \sum_j \mathbb{P}(\exists r : U_r > 2)",
]


@pytest.mark.parametrize("formula", UNDECIDED)
def test_nothing_is_dropped_or_merged(tmp_path, formula):
    assert last_step(tmp_path, formula).status == "unknown"


@pytest.mark.parametrize(
    "formula",
    [
        r"a(x + y) = ax + ay",
        r"\eta_t(x + y) = \eta_t x + \eta_t y",
        r"\Delta x + \Delta = (x + 1)\Delta",
        r"\mathrm{OPT} \cdot x = x \, \text{OPT}",
        r"\operatorname{sgn}(x + y) \le \mathrm{sgn}(x + y) + 1",
        r"\text{x}_{\max} = \mathrm{x}_{\text{max}}",
        r"\textbf{v}^\top u = \mathbf{v}^{\top} u",
        r"\hat{u_i} = \widehat{u}_{i}",
        r"\mathbb{P}(\exists r : U_r > 1) \le 1",
        r"\mathbb{P}(X > 0) = \Pr[X > 0]",
        r"x \le x + 1 \quad (\text{by Jensen}) \quad \square",
        r"x \le x + 1 \kern-\nulldelimiterspace + 1 \hskip 1cm (2)",
        r"0 &\le 1 && \text{definition of } f \\ &\le 2",
        r"1 &\le 4 && \text{by Jensen} \\ & - 1 \le 3",
    ],
)
def test_what_is_plain_is_still_proved(tmp_path, formula):
    assert last_step(tmp_path, formula).status == "proved"


HOST = r"\sqrt{ x } + \log ( y ) \le \frac{ 1 }{ 2 } \mathbb{E}[ z ] \\ = | x | y"
STRAYS = [
    "q", "7", "(q+1)", r"\quad q", r"\quad (q+1)", r"\quad - q", r"\\ q", r"\\ \quad (q+1)", "&& q",
    ", q", ": q", "^q", "_q", "'", "!", r"\dots", r"\foo", r"\nabla", r"\square q", r"\text{q}",
    r"\text{-} q", r"\text{$q$ $q$}", r"(\exists q)", r"(\text{not } q)", r"\operatorname{q}",
    r"\hskip 1cm q", r"\text{(see above)} - q", r"\top", "|",
]  # fmt: skip


@pytest.mark.parametrize("stray", STRAYS)
def test_a_stray_token_changes_a_reading_or_leaves_it_unread(tmp_path, stray):
    def read(pieces):
        (tmp_path / "draft.tex").write_text(r"\begin{align}" + " ".join(pieces) + r"\end{align}")
        return [step.readings for step in find_steps(tmp_path / "draft.tex")[0]]

    pieces = HOST.split()
    plain = read(pieces)
    assert len(plain) == 2
    assert all(plain)
    for at in range(1, len(pieces) + 1):
        own = plain[at >= pieces.index("=")]
        assert own not in read([*pieces[:at], stray, *pieces[at:]]), " ".join(pieces[:at])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"5\sqrt(3)", r"\sqrt{3}"),
        (r"\sqrt(2(x+1)) + 1", r"\sqrt{2(x+1)}"),
        (r"\frac(1)(2)", r"\frac{1}{2}"),
        ("x^(2)", "^{2}"),
        ("x_(i+1)", "_{i+1}"),
        (r"\hat(x)", r"\hat{x}"),
    ],
)
def test_round_brackets_in_place_of_braces(typed, meant):
    with pytest.raises(sb.InputError) as error:
        sb.parse_latex(typed)
    assert str(error.value).endswith("write " + meant)


@pytest.mark.parametrize("bad", [None, 3, b"x", ["x"], r"\iffalse x", "\\def\\a{" + "{" * 3000])
def test_parse_latex_refuses_bad_arguments(bad):
    for arguments in ((bad,), ("x", bad)):
        with pytest.raises(sb.InputError):
            sb.parse_latex(*arguments)


@pytest.mark.parametrize("sign", [r"\Pi_i", r"\Sigma_{i}"])
def test_a_greek_capital_may_be_a_sum_or_a_product(tmp_path, sign):
    step = last_step(tmp_path, rf"{sign} (a_i + 1) = {sign} a_i + {sign} 1")
    assert not step.read and "may stand for" in step.reason


def test_a_greek_capital_that_the_text_introduces_is_a_symbol(tmp_path):
    (tmp_path / "a.tex").write_text(r"Let $\Sigma_t > 0$ and $x_t > 0$. \[ \Sigma_t x_t \ge 0 \]")
    assert sb.check_draft(tmp_path / "a.tex", timeout=30, jobs=1).steps[-1].status == "proved"


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (r"Let $Z = a + b$.", r"\mathrm{Var}(Z) \ge 0", r"\mathrm{Var}(Z) \le 0"),
        (
            r"Let $S = \sum_{i=1}^n a_i$ and $Z = 2S$.",
            r"\mathbb{E}[Z^2] \ge \mathbb{E}[Z]^2",
            r"\mathbb{E}[Z^2] \le \mathbb{E}[Z]^2",
        ),
        (
            r"Let $f, w \in \mathbb{R}^d$. Define \[ L(f) := \mathbb{E}[(f(x) - y)^2]. \]",
            r"L(f) \ge 0",
            r"L(f) = L(w)",
        ),
    ],
)
def test_a_definition_makes_no_constant_of_what_varies(tmp_path, text, true, false):
    statuses = []
    for step in (true, false):
        (tmp_path / "draft.tex").write_text(rf"{text} Then \[ {step}. \]", encoding="utf-8")
        statuses.append(sb.check_draft(tmp_path / "draft.tex", jobs=1).steps[-1].status.holds)
    assert statuses == [True, False]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $Z = a + \mathbb{E}[X]$.",
        r"Let $p = a + b$. Let $q = 2p$. Let $r = 2q$. Let $u = 2r$. Let $Z = 2u$.",
    ],
)
def test_chance_reaches_all_that_a_variable_is_made_of(tmp_path, text):
    path = tmp_path / "draft.tex"
    path.write_text(rf"{text} Then \[ 0 \le \mathrm{{Var}}(Z) \le 0. \]", encoding="utf-8")
    assert [step.status.holds for step in sb.check_draft(path, jobs=1).steps] == [True, False]


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (
            r"Let $\Delta_K = \{p \ge 0 : \sum_i p_i @ 1\}$ and $p \in \Delta_K$."
            r" \[ \sum_{i=1}^K p_i = 1 \]",
            "=",
            r"\le",
        ),
        (
            r"Let $x_{t+1} = x_t - g$, where $g$ is the gradient at $@$. \[ x_t = x_{t-1} - g \]",
            "u",
            "x_t",
        ),
        (
            r"Let $x_{t+1} = x_t - c g_t$, where $c$ is the step size@."
            r" \[ x_t = x_{t-1} - c g_{t-1} \]",
            "",
            " in round $t$",
        ),
        (
            r"Let $x_{t+1} = \arg\min_{x \in K} \langle g, x \rangle + \|x - x_t\|^2$, where $g$ "
            r"is the gradient at $@$, and $u \in K$. \[ \langle g, x_t \rangle + "
            r"\|x_t - x_{t-1}\|^2 \le \langle g, u \rangle + \|u - x_{t-1}\|^2 \]",
            "w",
            "x_t",
        ),
    ],
)
def test_what_the_text_says_of_a_symbol_outweighs_its_usual_sense(tmp_path, text, true, false):
    statuses = []
    for words in (true, false):
        (tmp_path / "draft.tex").write_text(text.replace("@", words), encoding="utf-8")
        statuses.append(sb.check_draft(tmp_path / "draft.tex", jobs=1).steps[-1].status.holds)
    assert statuses == [True, False]
