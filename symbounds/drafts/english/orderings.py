r"""What a_1 \ge a_2 \ge \dots \ge a_n > 0 says of any two entries, and of each."""

import re
from dataclasses import replace

from symbounds.drafts.context.facts import Fact, sides_of, stating, typed
from symbounds.syntax.latex.read.nodes import Nodes, letters, solid, tex

_STARTS = ("0", "01", "012", "1", "12", "123")
_LAST = re.compile(r"\\?[a-zA-Z]+([-+]1)?")
_STRICT, _WEAK = ("lt", "gt"), ("le", "ge")


def facts_of_ordering(nodes: Nodes) -> list[Fact]:
    """One that is not of this plain form still restricts its entries, though with no formula."""
    parts = solid(nodes)
    is_listed = any(
        (a.kind, dots.text, b.kind) == ("relation", r"\dots", "relation")
        for a, dots, b in zip(parts, parts[1:], parts[2:], strict=False)
    )
    if not is_listed:
        return []
    unread = replace(stating(nodes, tex(nodes), nodes[0].token), nodes=())
    is_an_order = any(part.kind == "relation" and part.text != "eq" for part in parts)
    return _of_entries(nodes) or [unread] * is_an_order


def _of_entries(nodes: Nodes) -> list[Fact]:
    sides, signs = sides_of(nodes), [part for part in nodes if part.kind == "relation"]
    dots = [k for k, side in enumerate(sides) if tex(side) == r"\dots"]
    if len(dots) != 1 or not 0 < dots[0] < len(signs) or not letters(nodes).isdisjoint("ij"):
        return []
    sample, place = sides[dots[0] - 1], signs[0].token
    listed = [k for k, side in enumerate(sides) if _is_an_entry(side, sample)]
    if not listed or sorted([*listed, *dots]) != list(range(listed[0], listed[-1] + 1)):
        return []
    own = {sign.text for sign in signs[listed[0] : listed[-1]]}
    *start, last = (tex(sides[k][0].sub or ()) for k in listed)
    is_counted = "".join(start) in _STARTS and listed[-1] > dots[0] and _LAST.fullmatch(last)
    if len(own) != 1 or not own <= {*_STRICT, *_WEAK, "eq"} or not is_counted:
        return []
    first = start[0]
    letter, sign = tex([sample[0].bare]), signs[listed[0]]

    def stated(formula: str, span: str, indices: str) -> Fact:
        limits = replace(stating(typed(span, place), span, place), quantifies=True)
        fact = stating(typed(formula, place), tex(nodes), place)
        return replace(fact, general=frozenset(indices), guards=(limits,))

    between = "<" if sign.text in _STRICT else r"\le"
    pairs = rf"{first} \le i {between} j \le {last}"
    found = [stated(f"{letter}_i {tex([sign])} {letter}_j", pairs, "ij")]
    for k in (listed[0] - 1, listed[-1]):  # a bound at either end, if it runs the same way
        if 0 <= k < len(signs) and signs[k].text in (*_STRICT, *_WEAK):
            ends = [f"{letter}_i" if j in listed else tex(sides[j]) for j in (k, k + 1)]
            bound = f" {tex([signs[k]])} ".join(ends)
            is_alike = signs[k].text[0] == sign.text[0]
            found += [stated(bound, rf"{first} \le i \le {last}", "i")] * is_alike
    return found


def _is_an_entry(side: Nodes, sample: Nodes) -> bool:
    is_letter = len(side) == len(sample) == 1 and side[0].kind == "letter"
    return is_letter and bool(side[0].sub) and replace(side[0], sub=None) == sample[0].bare
