import random
import re
from dataclasses import replace
from functools import partial

import pytest

import symbounds as sb
from symbounds.display.latex.displays import Typesetter
from symbounds.display.latex.documents import STYLES, document
from symbounds.kernel.terms import Term, num
from symbounds.syntax.latex.write.prose import escape
from tests.display.latex import samples
from tests.display.latex.samples import compile_tex, needs_tex

listing = partial(sb.latex, style="listing")


def test_a_chain_is_an_align_with_reasons_and_labels():
    assert listing(samples.short_chain(), label="tail").splitlines()[1:] == [
        r"\begin{align}",
        r"  \mathbb{P}[S \ge t] &\le e^{-\beta t}\,\mathbb{E}[e^{\beta S}] && \text{Markov}"
        r" \label{tail:1.1} \\",
        r"  &\le e^{-\beta t+\beta^2 c^2/8} && \text{by demo.lemma} \label{tail:1.2} \\",
        r"  &= e^{-2t^2/c^2}. && \text{the best rate} \label{tail:1.3}",
        r"\end{align}",
    ]


def test_two_chains_share_no_label():
    first, second = (
        set(re.findall(r"\\label\{(.*?)\}", listing(chain)))
        for chain in (samples.short_chain(), samples.chain(1, "x", ("le", "y", "", "proved")))
    )
    assert first and second and not first & second


def test_steps_that_are_not_proved_are_marked():
    tex = listing(samples.long_chain())
    assert r"\overset{\text{?}}{=}" in tex and r"\overset{\text{false}}{\le}" in tex
    assert "cited: Sauer's lemma" in tex and r"\textbf{Not proved.} It needs" in tex
    assert "overset" not in listing(samples.short_chain())


def test_a_refuted_result_says_so_inside_its_theorem():
    tex = listing(samples.result())
    theorem = tex[: tex.index(r"\end{theorem}")]
    assert "False as stated" in theorem and "demo.bound.repaired" in theorem
    assert r"\toprule" in tex and "Attempted proof" in tex
    sound = listing(samples.result(status="proved"))
    assert r"\begin{proof}" in sound and "False" not in sound and "Attempted" not in sound


def test_a_dropped_hypothesis_is_named_and_not_assumed():
    tex = listing(samples.result(dropped=("ghost",)))
    assert "False without ghost" in tex and "a ghost sample for" not in tex


def test_a_users_own_result():
    result = sb.Result(
        "mine",
        "total >= 0",
        integers="n",
        define={"square[i]": "a[i]**2", "total": "Sum(square[i], (i, 1, n))", "spare": "2*n"},
    )
    result.have("square[i] >= 0", each="(i, 1, n)", why="A square.")
    result.have("square[i] + 1 > 0", each="(i, 1, n)")
    theorem, _, proof = listing(result).partition(r"\end{theorem}")
    assert "a_i^2" in theorem and "spare" not in theorem and "spare" in proof
    assert r"n \in \mathbb{Z}" in theorem
    assert proof.count(r"For $1 \le i \le n$:") == 1


def test_a_chain_says_which_names_are_integers():
    tex = listing(sb.Chain("n", integers="n").le("n**2").check(timeout=60))
    assert r"Suppose $n \in \mathbb{Z}$." in tex


def test_a_verdict():
    assert r"\overset{\text{false}}" in listing(samples.false_claim())
    assert "Suppose $a > 0$. Then" in listing(samples.true_claim())


def test_breaking_keeps_every_symbol_and_pairs_its_brackets():
    rng = random.Random(7)

    def content(tex):
        layout = r"\\(left|right|middle|[bB]igg?[lmr]|times|q?quad|mid|,)|\\\\\*?|[&|\s]"
        return re.sub(layout, "", tex)

    for _ in range(60):
        value = Term("add", [samples.random_value(rng, 4, chance=True) for _ in range(3)])
        typesetter = Typesetter([value], None, 34.5)
        _, *lines, _ = typesetter.display([value]).splitlines()
        if "resizebox" not in "".join(lines):
            assert content("".join(lines)) == content(typesetter.printer.box(value).tex)
        assert all(line.count(r"\left") == line.count(r"\right") for line in lines)


@needs_tex
@pytest.mark.parametrize("width", [240, 345])
def test_long_rows_fit_the_page(tmp_path, width):
    rng = random.Random(width)
    passages = [sb.latex(samples.result(), width=width), sb.latex(num(7**300), width=width)]
    for k in range(40):
        sides = [str(samples.random_value(rng, rng.randint(1, 5), chance=True)) for _ in range(4)]
        why = rng.choice(["", "Jensen", samples.HOSTILE, "9" * 200])
        links = [("le", side, why, rng.choice(["proved", "unknown"])) for side in sides[1:3]]
        condition = samples.term(f"{sides[3]} > 0")
        chain = samples.chain(k, sides[0], *links, assumptions=(condition,))
        passages.append(sb.latex(chain, width=width, style=STYLES[k % 2]))
    compile_tex(tmp_path, document(passages, width=width))


@needs_tex
def test_a_standalone_document_with_macros_and_awkward_prose(tmp_path):
    result = samples.result()
    statement = replace(result.statement, title=samples.HOSTILE * 3, id="a b%c", source="[1]")
    preamble = r"\newcommand{\eps}{\epsilon}\newcommand{\ghost}{Z^{\dagger}_g}"
    source = sb.latex(
        replace(result, statement=statement),
        standalone=True,
        macros={"eps": r"\eps", "Zprime": r"\ghost"},
        preamble=preamble,
    )
    assert r"{\ghost}_i" in source and r"\input" not in source
    compile_tex(tmp_path, source)


def test_a_hypothesis_with_a_free_index_says_for_each():
    chain = sb.Chain("Sum(a[i], (i, 1, n))", assume=["a[i] <= 1", "n >= 1"]).le("n")
    assert r"$a_i \le 1 \text{ for each } i$" in listing(chain)
    assert r"$a_i \le 1$ for each $i$" in sb.latex(chain)
    fixed = sb.Chain("a[k]", assume=["a[k] <= 1"], integers=["k"]).le("1")
    assert "for each" not in sb.latex(fixed)


def test_prose_is_source_that_an_author_can_edit():
    assert escape("lauer.thm1.repaired.markov") == "lauer.thm1.repaired.markov"
    assert escape("[a] c[i] <= 1") == r"{[}a] c[i] \ensuremath{\le} 1"
    pieces = escape("some.considerably.longer.identifier").split(r"\allowbreak ")
    assert pieces == ["some.", "considerably.", "longer.", "identifier"]


@pytest.mark.parametrize(
    ("name", "tex"),
    [
        ("gaptilde", r"\widetilde{\mathrm{gap}}"),
        ("ratioprime_n", r"\mathrm{ratio}'_n"),
        ("Ltildehat", r"\hat{\tilde{L}}"),
        ("mu_hat_n", r"\hat{\mu}_n"),
        ("mu_hat + muhat", r"\mathit{mu\_hat} + \hat{\mu}"),
    ],
)
def test_words_take_accents_and_marks(name, tex):
    assert sb.latex(sb.parse(name)) == tex
