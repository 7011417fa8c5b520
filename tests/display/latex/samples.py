"""Formulas and records to print. The statuses are set here, since only the printing is tested."""

import re
import shutil
import subprocess
from functools import cache

import pytest

import symbounds as sb
from symbounds.chain.records import Aside, CheckedChain, CheckedResult, Statement, Step
from symbounds.kernel.terms import Term, num, var
from symbounds.kernel.verdict import Status

FUNCTIONS = ["L", "Lhat", "Lhatprime", "loss", "g"]
HOSTILE = r"50% of $x_1$ & <b>y</b> \input{a} #1 ~^ [i] é δ ≤ 中 \(z\)"
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def term(text):
    return sb.parse(text, functions=FUNCTIONS)


def compile_tex(folder, source=None, name="paper"):
    """The log, which must show no error, no overfull line and no missing glyph."""
    if source is not None:
        (folder / f"{name}.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", name]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=600)
    log = (folder / f"{name}.log").read_text(encoding="latin-1")
    assert done.returncode == 0, log[-2000:]
    assert not re.findall(r"(?:Overfull \\[hv]box|Missing character|.*multiply defined).*", log)
    return log


def chain(number, first, *links, **fields):
    """Each link is (relation, right side, why, status, further fields of the step)."""
    steps, left = [], term(first)
    for k, (op, right, why, status, *extra) in enumerate(links, 1):
        claim = Term(op, [left, term(right)])
        reason = "It follows." if Status(status).holds else "It needs Z_1..Z_n independent."
        steps.append(
            Step(f"{number}.{k}", claim, Status(status), "algebra", reason, why, **dict(*extra))
        )
        left = claim.args[1]
    status = next((step.status for step in steps if not step.status.holds), Status.PROVED)
    return CheckedChain(Term("le", [term(first), left]), tuple(steps), status, **fields)


@cache
def false_claim():
    return sb.check("log(1 + x) <= x - x**2/4", assume=["x > 0"], timeout=60)


@cache
def true_claim():
    return sb.check("2*x*y <= x**2 + y**2 + a", assume=["a > 0"], timeout=60)


def short_chain():
    return chain(
        1,
        "P[S >= t]",
        ("le", "exp(-beta*t)*E[exp(beta*S)]", "Markov", "proved"),
        ("le", "exp(-beta*t + beta**2*c**2/8)", "", "proved", {"uses": ("demo.lemma",)}),
        ("eq", "exp(-2*t**2/c**2)", "the best rate", "proved", {"verdict": true_claim()}),
        choices=((term("beta"), term("4*t/c**2")),),
    )


def long_chain():
    difference = "(loss(k, Zprime[i]) - loss(k, Z[i]))"
    signed = f"Sup(Sum(sigma[i]*{difference}, (i, 1, n))/n, (k, 1, K))"
    return chain(
        2,
        "P[Sup(L(k) - Lhat(k), (k, 1, K)) >= eps]",
        ("le", f"2*P[Sup(Sum({difference}, (i, 1, n))/n, (k, 1, K)) >= eps/2]",
         "Replace the risk by its estimate on a ghost sample, which is close with chance 1/2",
         "cited", {"cites": ("Sauer's lemma",)}),
        ("eq", f"2*E[P[{signed} >= eps/2 | Z, Zprime]]", HOSTILE, "unknown"),
        ("le", f"2*E[exp(-beta*eps/2)*E[exp(beta*{signed} + beta*{signed}) | Z, Zprime]]", "",
         "refuted", {"verdict": false_claim()}),
        ("le", "2*Sum(exp(-n*eps**2/(8*B**2)), (k, 1, K)) + sqrt((d_VC*log(2*e*n/d_VC)"
         " + log(4/deltaprime) + 2*(mu - 1)*beta_a + Lhat(k)*log(1/delta)*log(n)**2 + log(K)"
         " + log(2*mu))/(2*n))", "", "proved"),
        title="Symmetrization",
        assumptions=(term("n*eps**2 >= 2*B**2"),),
    )  # fmt: skip


def result(name="demo.bound", status="refuted", chains=None, **fields):
    statement = Statement(
        name,
        "A uniform bound",
        "A preprint, Theorem 3",
        term("P[ForAll(L(k) <= Lhat(k) + 2*sqrt(2*(d_VC*log(2*e*n/d_VC) + log(2/delta))/n),"
             " (k, 1, K))] >= 1 - delta"),
        hypotheses=(
            ("stationary", term("stationary(Z)")),
            ("ghost", term("ghost(Zprime, Z)")),
            ("bounded", term("ForAll(ForAll(0 <= loss(k, z) <= B, z), (k, 1, K))")),
            ("centred", term("ForAll(implies(integer(i), E[W[i] | A[i-1]] == 0), i)")),
            ("centred", term("adapted(W, A)")),
            ("", term("0 < delta < 1")),
            ("", term("integer(n)")),
        ),
        definitions=(
            (term("L(k)"), term("E[loss(k, Z[1])]")),
            (term("Lhat(k)"), term("Sum(loss(k, Z[i]), (i, 1, n))/n")),
        ),
        note=HOSTILE,
        repair=f"{name}.repaired" if status == "refuted" else "",
    )  # fmt: skip
    if status == "refuted":
        fields |= {"refutations": (false_claim(),)}
        fields |= {"asides": (Aside("The square has the wrong sign", true_claim(), false_claim()),)}
    if chains is None:
        chains = (short_chain(), long_chain()) if status == "refuted" else (short_chain(),)
    return CheckedResult(statement, Status(status), "A model breaks it.", tuple(chains), **fields)


NAMES = ["x", "y", "n", "d", "h", "B", "delta", "d_VC", "mustar", "Lhat_n", "deltaprime", "rate"]
NUMBERS = ["1", "2", "3", "10", "0.5", "1e-3", "2.5e2", "e", "pi"]


def random_value(rng, depth, chance=False):
    """A random term in real variables; with ``chance``, over the whole language."""
    if depth == 0 or rng.random() < 0.1:
        return var(rng.choice(NAMES)) if rng.random() < 0.65 else term(rng.choice(NUMBERS))

    def part():
        return random_value(rng, depth - 1, chance)

    def small():
        return random_value(rng, min(depth - 1, 1))

    ops = ["add", "mul", "div"] * 4 + ["neg", "pow", "log", "sqrt", "exp", "abs"] * 2
    ops += ["min", "max", "floor", "ceil", "cosh", "tanh", "logbase"]
    if chance:
        ops += ["sum", "sup", "expect"] * 2 + ["product", "prob", "norm", "if", "index", "call"]
    op = rng.choice(ops)
    if op in ("add", "mul"):
        return Term(op, [part() for _ in range(rng.choice([2, 2, 3]))])
    if op in ("div", "min", "max", "expect"):
        return Term(op, [part(), part()])
    if op == "pow":
        return part() ** rng.choice([num(2), num(-1), small()])
    if op == "logbase":
        return Term("log", [part(), num(2)])
    if op in ("sum", "sup", "product", "norm"):
        return Term(op, [part(), var("i"), num(1), small()])
    if op in ("prob", "if"):
        event = Term("le", [part(), small()])
        return Term(op, [event] if op == "prob" else [event, part(), small()])
    if op in ("index", "call"):
        return var("Z")[small()] if op == "index" else Term(op, [var("g"), part()])
    return Term(op, [part()])
