"""An O(.) speaks of a large n and of a small epsilon."""

import re
from collections.abc import Iterator

from symbounds.drafts.customs.custom import Custom, Reading
from symbounds.drafts.judging.constants import constants_in
from symbounds.kernel.terms import ONE, node

_LARGE = re.compile("[mnKNT]")
_SMALL = re.compile("(var)?epsilon|delta|eta")
_NO_COUNT = re.compile(r"\\(to|rightarrow|downarrow) ?0|\\in\(0,|convex|temperature|modulus")
_NOT_SMALL = re.compile(r"\\(to|rightarrow) ?\+?\\infty|\b(large|big)\b|privacy")


def customs(reading: Reading) -> Iterator[Custom]:
    whole = reading.whole
    if not constants_in(whole):
        return
    bare = {a for p in reading.parts if p.op not in ("call", "index") for a in p.args if not a.args}
    for leaf in sorted(bare & whole.free, key=str):
        if leaf.declared or leaf.value in reading.valued:
            continue
        said = " ".join(fact.text for fact in reading.facts if leaf.value in fact.symbols)
        if _LARGE.fullmatch(leaf.value) and not _NO_COUNT.search(said):
            yield Custom(f"{leaf} is at least 2 where a constant is hidden", node("ge", leaf, 2))
        elif _SMALL.fullmatch(leaf.value) and not _NOT_SMALL.search(said):
            text = f"{leaf} is at most 1/2 in size where a constant is hidden"
            yield Custom(text, node("le", node("abs", leaf), ONE / 2))
