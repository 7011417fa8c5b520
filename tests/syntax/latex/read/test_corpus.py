import json
from pathlib import Path

import pytest
import sympy

import symbounds as sb

CORPUS = Path(__file__).parents[3] / "benchmarks" / "corpus" / "latex.jsonl"
CASES = [json.loads(line) for line in CORPUS.read_text().splitlines()]


def same(found, text):
    wanted = sb.parse(text, functions=["h"]).to_sympy()
    if not isinstance(found, sympy.Basic):
        return sympy.expand(found.to_sympy() - wanted) == 0
    return found == wanted


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_corpus_is_read_or_flagged(case):
    arguments = case["latex"], case.get("preamble", "")
    if not case["ambiguous"]:
        assert same(sb.parse_latex(*arguments), case["means"])
        return
    with pytest.raises(sb.AmbiguousInput) as caught:
        sb.parse_latex(*arguments)
    assert len(caught.value.readings) == len(case["readings"])
    for text in case["readings"]:
        assert any(same(reading, text) for reading in caught.value.readings)
