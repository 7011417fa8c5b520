"""A real formula that is printed and read back means the same, on one line or broken."""

import json
import math
import random
import zlib
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.kernel.terms import E, Term
from symbounds.syntax.latex.read.formula import read_term
from tests.display.latex.samples import random_value

PRIME = 2**61 - 1
CORPUS = Path(__file__).parents[3] / "benchmarks" / "corpus" / "claims.jsonl"
SYNONYMS = {"eps": "varepsilon", "lam": "lambda"}


def scrambled(*parts):
    return zlib.crc32(repr(parts).encode()) ** 3 % PRIME


def meaning(term):
    """Its value modulo a prime, with every function left unspecified: only arithmetic may vary."""
    op, values = term.op, [meaning(part) for part in term.args]
    if op == "num":
        return term.value.numerator * pow(term.value.denominator, -1, PRIME) % PRIME
    if op == "var":
        return scrambled(SYNONYMS.get(term.value, term.value).replace("_", ""))
    if op == "add":
        return sum(values) % PRIME
    if op == "neg":
        return -values[0] % PRIME
    if op == "mul":
        return math.prod(values) % PRIME
    if op == "div":
        return values[0] * pow(values[1], PRIME - 2, PRIME) % PRIME
    if op == "pow":
        exponent = (values[1] + 1000) % PRIME - 1000
        if term.args[0] is E:
            return scrambled("exp", None, values[1])
        if 2 * values[1] % PRIME == 1:
            return scrambled("sqrt", None, values[0])
        if exponent < 1000:
            return pow(values[0], exponent % (PRIME - 1), PRIME)
    return scrambled(op, term.value, *values)


def test_the_measure_tells_formulas_apart():
    texts = ["1/(2*n)", "1/2*n", "log(x)**2", "log(x**2)", "a - (b - c)", "a - b - c", "-x**2"]
    assert len({meaning(sb.parse(text)) for text in [*texts, "(-x)**2"]}) == 8


@pytest.mark.parametrize("width", [None, 240])
def test_random_formulas(width):
    rng, faults = random.Random(width or 0), []
    for _ in range(500):
        value = random_value(rng, rng.randint(1, 4))
        claim = Term(rng.choice(["le", "gt", "eq"]), [value, random_value(rng, 2)])
        tex = sb.latex(claim, width=width)
        if "resizebox" in tex:
            continue
        try:
            if meaning(read_term(tex)) != meaning(claim):
                faults.append(f"{tex} is read as {read_term(tex)}")
        except sb.InputError as error:
            faults.append(f"{tex}: {error}")
    assert not faults, "\n".join(sorted(faults, key=len)[:12])


def test_the_claims_of_the_corpus():
    for line in CORPUS.read_text(encoding="utf-8").splitlines():
        claim = sb.parse(json.loads(line)["claim"])
        assert meaning(read_term(sb.latex(claim))) == meaning(claim), claim
